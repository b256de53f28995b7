//! What is said of a mistake in a description, and of a case that does not fit one.

use gridjump_input::Description;

#[test]
fn a_mistake_is_shown_in_its_place() {
    let mistakes = [
        "",
        "n: 1..=2e5\na: [1..=1e9; m]",
        "n: 1..=2e5 k: 1..=n",
        "n: 1..=2e5\na: [1..=1e9, n]",
        "n: 1..=2e5\na: [1..=1e9; n] distnct",
        "n: 9..=1",
        "n: 1..=1e19",
        "n: 1 ≤ 5",
        "n: 1..=2x5",
        "word(\"a-z, 5)",
        "n: 1..=9\ntree(n)",
        "n: 1..=9 distinct",
        "repeat 3 { x: 1..=9 }\ny: 1..=x",
        "repeat 3 { 1..=9",
        "either { 1 }",
        "n: 1..=9\nsum(m) <= 5",
        "n: 1..=9\nrequire n",
        "a: [1..=9; 3]\nb: 1..=a",
        "1..=sqrt(4)",
        "n: 1..=200,000",
        "n: 1..=2,500",
        "[1..=1.000.000; 3]",
        "n: 1..=200.000\n[1..=9; n]",
        "word(\"[a-z]\", 5)",
        "word(\"a..z\", 5)",
        "a: [1..=9; 3]\nrequire a[0] == 1",
        "g: grid(\".#\", 2, 2)\nrequire g[1] == \".\"",
        "either { 1 } required or { 2 }",
    ];
    let shown = mistakes.map(|text| text.parse::<Description>().unwrap_err().to_string());
    insta::assert_snapshot!(shown.join("\n"));
}

#[test]
fn tokens_are_errors_and_other_rules_warnings() {
    let list = "n: 1..=3\na: [1..=9; n] distinct";
    let cases = [
        (list, "2 4\r\n\r\n5"),
        (list, "2\n4\n"),
        (list, "2\n4 5 6\n"),
        (list, "2\n4 x\n"),
        (list, "2\n4 5.5\n"),
        (list, "2\n4 10\n"),
        (list, "2\n4 4\n"),
        (list, "99999999999999999999999999999999999999999999 1"),
        ("n: 1..=9\ntree(1..=n)", "4\n1 2\n2 3\n3 1\n"),
        ("grid(\".#\", 2, 2, \"S\")", "S.\n.S\n"),
        ("tests 1..=9\nn: 1..=9\nsum(n) <= 9", "2\n5\n5\n"),
        ("repeat 2 { either { 1, 1..=9 } or { 2, 1..=9, 1..=9 } }", "2 3 10\n1 4\n"),
    ];
    let shown =
        cases.map(|(text, input)| match text.parse::<Description>().unwrap().check(input) {
            Ok(fit) => fit.warning.map_or("fits".into(), |warning| format!("warning: {warning}")),
            Err(error) => format!("error: {error}"),
        });
    insta::assert_snapshot!(shown.join("\n"));
}

#[test]
fn each_test_is_found() {
    let description: Description = "tests 1..=9\nn: 1..=9\n[1..=9; n]".parse().unwrap();
    let input = "2\n1\n7\n2\n8 9\n";
    let tests = description.check(input).unwrap().tests;
    assert_eq!(tests.into_iter().map(|test| &input[test]).collect::<Vec<_>>(), ["1\n7", "2\n8 9"]);
}
