//! The binary on the testdata, on odd input and on bad input.

#[path = "../../../testdata/harness.rs"]
mod harness;

use harness::transcript;

#[test]
fn answers() {
    insta::assert_snapshot!(transcript(&[
        "0\n1 1\n0\n",
        "1\n3 2\n0 1 1\n1 1 0\n",
        "0\n3 2\n0 1 1\n1 1 0\n",
        "0 1 3 0 0 0"
    ]));
}

#[test]
fn warnings() {
    insta::assert_snapshot!(transcript(&[
        "0\n2 1\n0 0\n0 0\n",
        "1\n2 3\n0 0 0\n0 0 0\n",
        "1\r\n3 1\r\n0\r\n\r\n0\r\n0\r\n"
    ]));
}

#[test]
fn errors() {
    insta::assert_snapshot!(transcript(&[
        "",
        "201\n1 1\n0\n",
        "-1\n1 1\n0\n",
        "1\n0 1\n",
        "1\n2000 2001\n",
        "1\n2000 2000\n0 0\n",
        "1\n3 2\n0 0 0\n0 2 0\n",
        "1\n3 2\n000\n000\n",
        "1\n2 1\n0, 0\n",
        "1\n2 3\n0 0 0\n0 0 0\nx\n"
    ]));
}
