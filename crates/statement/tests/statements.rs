//! From made-up statements to descriptions and keys.

use gridjump_input::Description;
use gridjump_statement::{OutputKeys, Refusal, Sample, read};
use rstest::rstest;

/// Each one's name, its text as a browser copies it, and its sample.
fn statements() -> impl Iterator<Item = (&'static str, String, Sample)> {
    include_str!("statements.txt").split("\n== ").skip(1).map(|entry| {
        let (name, rest) = entry.split_once('\n').unwrap();
        let (text, input) = rest.split_once("\n--\n").unwrap();
        let text = if name.starts_with("drawn") { as_katex(text) } else { text.replace('~', "\n") };
        (name, text + "\n", sample(input, ""))
    })
}

fn as_katex(text: &str) -> String {
    let mut copied = text.to_owned();
    for (start, end) in [("_{", "\n\u{200B}\n "), ("^{", "\n ")] {
        while let Some(at) = copied.find(start) {
            copied = copied[..at].to_owned() + " \n" + &copied[at + 2..].replacen('}', end, 1);
        }
    }
    copied.replace('≠', "\n\u{E020}\n=")
}

fn sample(input: &str, answer: &str) -> Sample {
    Sample { name: "one".into(), input: input.into(), answer: Some(answer.into()) }
}

#[test]
fn descriptions() {
    let shown = statements().map(|(name, text, sample)| match read(&text, &[sample], false) {
        Ok(reading) => format!("== {name}\n{}", reading.description),
        Err(refusal) => format!("== {name}\nrefused: {refusal}\n"),
    });
    insta::assert_snapshot!(shown.collect::<Vec<_>>().join("\n"));
}

const LIST: &str = "Input\nThe first line contains n\n (1≤n≤9\n).\n\n\
    The second line contains n\n integers a1,…,an\n (1≤ai≤9\n).\n\nOutput\n";

#[rstest]
#[case("Print the sum.", "3", None, None, None)]
#[case("An absolute error of up to 10−9\n is accepted.", "3", Some(9), None, None)]
#[case("Print the sum modulo 998244353\n.", "3", None, None, Some(998_244_353))]
#[case("Print two integers: the size, and the sum modulo 109+7\n.", "1 3", None, None, None)]
#[case("Print the sum modulo 109+7\n.", "2000000000", None, None, None)]
#[case("If there are many ways, you may print any.", "3", None, Some("by-eye"), None)]
#[case("If any plum is left, print the sum.", "3", None, None, None)]
#[case("You may print YES and NO in any case.", "NO", None, Some("words-any-case"), None)]
fn output_keys(
    #[case] sentence: &str,
    #[case] answer: &str,
    #[case] decimals: Option<u32>,
    #[case] compare: Option<&'static str>,
    #[case] modulus: Option<u64>,
) {
    let reading = read(&format!("{LIST}{sentence}\n"), &[sample("2\n1 2\n", answer)], false);
    assert_eq!(reading.unwrap().output, OutputKeys { decimals, compare, modulus });
}

#[rstest]
#[case::a_token_too_many("2 5\n1 2\n", "is left over")]
#[case::out_of_range("2\n1 10\n", "line 2: `10` in a is outside 1..=9")]
#[case::other_lines("2 1\n2\n", "line 1: it has 2 tokens, and not 1")]
fn another_problems_sample_is_named(#[case] input: &str, #[case] cause: &str) {
    let refusal = read(LIST, &[sample(input, "")], false).unwrap_err().to_string();
    assert!(refusal.contains("the sample one") && refusal.contains(cause), "{refusal}");
}

#[test]
fn what_is_no_statement_is_refused() {
    assert_eq!(read("hunter2", &[], false).unwrap_err(), Refusal::NoStatement);
    assert_eq!(read(&LIST.repeat(20_000), &[], false).unwrap_err(), Refusal::TooLong);
    let interactive = format!("This is an interactive problem.\n{LIST}");
    assert_eq!(read(&interactive, &[], false).unwrap_err(), Refusal::Interactive);
    assert!(read(&interactive, &[], true).is_ok());
}

#[test]
fn a_sites_menus_change_nothing() {
    let page = format!(
        "Home\nContests\ninput\nstandard input\noutput\nstandard output\n{LIST}Print it.\n\
         Example\nInputCopy\n2\n1 2\nOutputCopy\n3\nIt is guaranteed to be fun. Privacy Policy\n"
    );
    assert_eq!(read(&page, &[], false).unwrap().description, "n: 1..=9\na: [1..=9; n]\n");
}

/// Pieces of one statement are put into another. Whatever comes of it must read the sample.
fn assert_edits_are_safe(count: usize) {
    let all: Vec<_> = statements().collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let pieces = |text: &str| {
        text.split_inclusive([' ', '\n', '(', '≤', ',']).map(String::from).collect::<Vec<_>>()
    };
    let odd = [
        "$",
        "_{",
        "}",
        "^",
        "|",
        "…",
        "∑",
        "é",
        "\"",
        "999999999999999999999999999999999999999999",
        "0",
        "-",
        "\u{2}",
    ];
    let mut described = 0;
    for _ in 0..count {
        let (_, text, sample) = rng.choice(&all).unwrap();
        let (mut own, foreign) = (pieces(text), pieces(&rng.choice(&all).unwrap().1));
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..own.len());
            let new =
                if rng.bool() { rng.choice(&foreign).unwrap() } else { *rng.choice(&odd).unwrap() };
            own.splice(at..at + rng.usize(..2), [new.to_owned()]);
        }
        // Smaller limits keep the test quick.
        let text = own
            .concat()
            .replace("105", "102")
            .replace("106", "102")
            .replace("\n5\n ", "\n2\n ")
            .replace("^5", "^2");
        if let Ok(reading) = read(&text, std::slice::from_ref(sample), false) {
            let description: Description = reading.description.parse().unwrap();
            assert!(description.allows(sample.input.as_bytes()), "{text}");
            described += 1;
        }
    }
    assert!(described > count / 4, "{described}");
}

#[test]
fn no_edit_of_a_statement_panics_or_misreads_its_sample() {
    assert_edits_are_safe(150);
}

#[test]
#[ignore = "slow"]
fn nor_does_any_of_many_more() {
    assert_edits_are_safe(3000);
}
