//! The binary on the testdata, on odd input and on bad input.

#[path = "../../../testdata/harness.rs"]
mod harness;

use harness::transcript;

#[test]
fn answers() {
    insta::assert_snapshot!(transcript(&["12 1 3 4 3\n", "5 2 2 1 1\n", "12 1 2 4 6\n"]));
}

#[test]
fn warnings() {
    insta::assert_snapshot!(transcript(&["12 1 3 4 3 9\n"]));
}

#[test]
fn errors() {
    insta::assert_snapshot!(transcript(&[
        "12 1 3 4\n",
        "1 1 1 1 1\n",
        "100000001 1 2 1 1\n",
        "12 0 3 4 3\n",
        "12 1 13 4 3\n",
        "12 1 3 12 3\n",
        "12 1 3 4 0\n",
        "12,1,3,4,3\n",
        "12\u{A0}하나 3 4 3\n",
        "12 1 3 4 \u{1B}[2J\n",
        "123456789012345678901234567890123456789012345678901234567890 1 2 1 1\n"
    ]));
}

#[test]
#[ignore = "takes seconds in a debug build"]
fn spaces_that_are_endless_are_refused() {
    let refused = harness::run(vec![b' '; 65 << 20]);
    assert_eq!((refused.status.code(), refused.stdout.len()), (Some(1), 0));
    assert!(String::from_utf8(refused.stderr).unwrap().contains("over 64 MB"));
}
