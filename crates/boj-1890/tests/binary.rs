//! The binary on the testdata, on odd input and on bad input.

#[path = "../../../testdata/harness.rs"]
mod harness;

use harness::transcript;

#[test]
fn answers() {
    insta::assert_snapshot!(transcript(&["1\n0\n", "2\n1 1\n1 0\n", "2\n2 1\n1 0\n"]));
}

#[test]
fn warnings() {
    insta::assert_snapshot!(transcript(&["2\n1 1\n1 0 0\n"]));
}

#[test]
fn errors() {
    insta::assert_snapshot!(transcript(&[
        "\n\n",
        "2001\n",
        "2\n1 1\n1\n",
        "2\n1 10\n1 0\n",
        "2\n1 -1\n1 0\n",
        "2\n1 1\n1 1\n",
        "2\r1 1\r1.0 0\r"
    ]));
}
