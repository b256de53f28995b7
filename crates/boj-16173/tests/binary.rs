//! The binary on the testdata, on odd input and on bad input.

#[path = "../../../testdata/harness.rs"]
mod harness;

use harness::transcript;

#[test]
fn answers() {
    insta::assert_snapshot!(transcript(&["1\n-1\n", "2\n1 1\n0 -1\n", "2\n1 0\n0 -1\n"]));
}

#[test]
fn warnings() {
    insta::assert_snapshot!(transcript(&["2\n1 1\n1 -1\n7 -1\n"]));
}

#[test]
fn errors() {
    insta::assert_snapshot!(transcript(&[
        "",
        "0\n",
        "2001\n",
        "2\n1 1\n",
        "2\n1 101\n1 -1\n",
        "2\n-1 1\n1 -1\n",
        "2\n1 1\n1 0\n",
        "2\n1,1\n1,-1\n",
        "2\n1 1\n1 -1\nend\n"
    ]));
}
