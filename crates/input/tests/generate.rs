//! What is generated passes the description's own check, and has the shape that it is said to have.

use std::collections::HashSet;

use gridjump_input::{Description, Sample, Shape};
use rstest::rstest;

/// The language's corners, at sizes that keep the test quick.
const CORNERS: [&str; 62] = [
    "x: -1.000..=1.000, y: 0.5..=x + 2",
    "-9223372036854775808..=9223372036854775807",
    "n: 0..=50\n[-9223372036854775808..=9223372036854775807; n] distinct",
    "p: 2..=1e18 prime, \"ADD\", 2",
    "n: 0..=90, [2..=1e9 prime; n] sorted, 7",
    "n: 1..=20\n[2..=100 prime; n] distinct",
    "n: 1..=300\n[1..=n; n] distinct\n[1..=n; n] distinct sorted",
    "n: 1..=300\n[1..=i; n - 1]\n[i..=n; n] sorted",
    "h: 0..=20, w: 0..=20\n[[1..=h * w; w]; h] distinct",
    "n: 1..=20\n[[1..=n; n] distinct; n]",
    "n: 1..=20\n[[0..=9; i]; n]",
    "s: word(\"a-z\", 1..=300)\nword(\"01\", s)\nk: 1..=s",
    "n: 1..=100\nrepeat n { word(\"a-c\", 1..=5) distinct }",
    "n: 1..=100\nrepeat n { word(\"ba\", 1..=9) sorted }",
    "n: 1..=26\n[word(\"a-z\", 1); n] distinct sorted",
    "n: 1..=300\ns: word(\"()\", n)\nrequire count(s, \"(\") == count(s, \")\")",
    "s: word(\"ox-\", 1..=300)\nrequire count(s, \"x\") >= 1 && count(s, \"o\") == 2",
    "n: 1..=300\na: [0..=1e9; n]\nrequire count(a, 0) == 1",
    "n: 1..=300\na: [1..=1e9; n]\nsum(a) <= 1000",
    "h: 1..=30, w: 1..=30\ng: grid(\".#o\", h, w, \"SG\")\nrequire count(g, \"o\") <= 3",
    "h: 1..=300, w: 1..=300, require h * w <= 300\ngrid(\".#\", h, w)",
    "n: 1..=300\ntree(0..n, -5..=5, 1..=n distinct)",
    "n: 1..=300\nparents(1..=n)\ntree(1..=n) sorted",
    "n: 1..=30, m: 0..=1000\ngraph(1..=n, m)",
    "n: 1..=30, m: 0..=1000\ngraph(1..=n, m) directed connected",
    "n: 1..=300, m: 0..=400\ngraph(1..=n, m, 1..=9) connected",
    "n: 1..=300, m: 0..=100\ngraph(1..=n, m) connected",
    "n: 1..=300, m: 0..=400\ngraph(1..=n, m) directed acyclic connected",
    "n: 1..=300, m: 0..=400\ngraph(1..=n, m) directed sorted",
    "n: 1..=300, m: 0..=200\ngraph(1..=n, m) acyclic",
    "n: 1..=9, m: 0..=400\ngraph(1..=n, m) multi\ngraph(0..n, m) multi directed acyclic",
    "n: 1..=1e9, m: 0..=100\ngraph(1..=n, m)",
    "n: 1..=300, q: 1..=300\nrepeat q { u: 1..=n, v: 1..=n, require u != v }",
    "n: 1..=300\nrepeat n { x: 1..=n distinct, t: 0..=1e9 sorted distinct }",
    "h: 1..=9, w: 1..=9, n: 0..=300\nrepeat n { 1..=h, 1..=w } distinct",
    "n: 1..=9, q: 1..=99\nrepeat q {\neither { 1, 1..n } or { \"ask\", l: 1..=n, l..=n }\n}",
    "tests 1..=100\nn: 2..=300, k: 1..=n\n[1..=1e9; n]\nsum(n) <= 300",
    "tests 1..=100\nh: 1..=300, w: 1..=300\ngrid(\"01\", h, w)\nsum(h * w) <= 300",
    "tests 1..=100\ns: word(\"a-z\", 1..=300)\nsum(s) <= 500",
    "n: 1..=300, q: 1..=300\nrepeat q { k: 1..=n, [1..=n; k] distinct }\nsum(k) <= 400",
    "tests 1..=9\nn: 1..=50, q: 1..=50\nrepeat q { k: 1..=n }\nsum(k) <= n",
    "n: 1..=300, require n % 7 == 3\n[0..=1; 2 * n]",
    "a: 1..=1e9, b: 1..=1e9, c: 1..=1e9\nrequire a + b + c == 1e9 && a < b",
    "n: 0..=8\n[0..1 << n; 2^n]",
    "n: 2..=300\na: [1..=2; n]\nrequire a[i] != a[i + 1]",
    "n: 1..=300\na: [1..=400; n]\nrequire a[i - 1] < a[i]",
    "n: 1..=300, m: 1..=n\na: [1..=n; m] distinct sorted\nrequire a[m] == n",
    "n: 2..=300\np: [1..=n; n] distinct\nrequire p[i] != i",
    "n: 1..=300\np: [1..=n; n] distinct\nrequire p[1] == 1",
    "n: 1..=300\na: [0..=99; n]\nb: [1..=50; n]\nrequire a[i] <= b[i]",
    "n: 1..=300\na: [1..=99; n]\nx: 1..=99\nrequire a[i] <= x",
    "n: 1..=30\ng: [[0..=9; n]; n]\nrequire g[i][j] == g[j][i], require g[i][i] == 0",
    "h: 2..=30, w: 2..=30\ng: grid(\".#\", h, w)\nrequire g[1][1] == \".\" && g[h][w] == \".\"",
    "s: word(\"0-9\", 1..=300)\nrequire s[1] != \"0\", require s[i] == s[s + 1 - i]",
    "tests 1..=9\nn: 2..=99\na: [1..=9; n]\nrequire a[i] != a[i + 1]\nsum(n) <= 300",
    "n: 1..=300\na: [a[i - 1] + 1..=a[i - 1] + 9; n]\nb: [1..=a[i]; n]\nrequire b[i] != 2",
    "n: 1..=300\na: [1..=9; n]\nrepeat n { 1..=a[i] }",
    "n: 1..=300, s: 0..=1e9\na: [-5..=1e6; n]\nrequire sum(a) == s",
    "n: 1..=300\na: [0..=9; n]\nrequire sum(a) % 2 == 0 && sum(a) > 0",
    "n: 2..=300\na: [1..=9; n]\nrequire sum(a) == 4 * n, require a[1] == 1",
    "q: 1..=99\nrepeat q { either { 1, 1..=9 } or { 2 } required or { 3 } required }",
    "n: 1..=9\nrepeat n { 1..=9, word(\"ab\", 0..=2) }",
];

fn real_problems() -> impl Iterator<Item = (&'static str, bool)> {
    include_str!("problems.txt").split("\n== ").skip(1).map(|problem| {
        let text = problem.split_once('\n').unwrap().1;
        let lack = text.strip_prefix("lacks:").map(|rest| rest.split_once('\n').unwrap().1);
        (lack.unwrap_or(text).trim(), lack.is_none())
    })
}

fn parse(text: &str) -> Description {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

fn assert_legal(text: &str, description: &Description, input: &[u8]) {
    let input = str::from_utf8(input).unwrap();
    let fault = description.check(input).map_or_else(Some, |fit| fit.warning);
    assert!(fault.is_none(), "{text}\n{}\n{input:.400}", fault.unwrap());
    let is_tidy = |line: &str| line.trim() == line && !line.contains("  ");
    assert!(input.ends_with('\n') && input.lines().all(is_tidy), "{text}\n{input:.400}");
}

fn assert_shapes_are_legal(text: &str, most: usize) {
    let description = parse(text);
    description.ensure_satisfiable().unwrap();
    for shape in description.shapes().iter().take(most) {
        let input = description.generate(shape, 1).unwrap();
        let input =
            input.unwrap_or_else(|| panic!("{text}\nskips {}", description.in_words(shape)));
        assert_legal(text, &description, &input.text);
    }
}

#[test]
fn every_shape_is_legal() {
    CORNERS.into_iter().for_each(|text| assert_shapes_are_legal(text, 50));
}

#[test]
#[ignore = "slow"]
fn every_shape_of_real_problems_is_legal() {
    real_problems().for_each(|(text, _)| assert_shapes_are_legal(text, 50));
}

#[test]
fn small_inputs_are_legal_and_replay_as_they_are() {
    for text in CORNERS.into_iter().chain(real_problems().map(|(text, _)| text)) {
        let description = parse(text);
        for generator in description.sources(&[]).iter().take(2) {
            let made =
                (0..60).filter_map(|seed| generator.make(seed, seed as f64 / 200.0).unwrap());
            let cases: Vec<_> = made.collect();
            assert!(cases.len() >= 54, "{text}\nonly {} of 60 are made", cases.len());
            for (case, other) in cases.iter().zip(cases.iter().rev()) {
                assert_legal(text, &description, &case.text);
                assert_eq!(
                    generator.replay(&case.choices).unwrap().1.as_ref(),
                    Some(&case.text),
                    "{text}"
                );
                assert_eq!(description.case_of(&case.text).unwrap().text, case.text, "{text}");
                // Any other choices give a legal input too, or none.
                let foreign = parse(CORNERS[other.seed as usize % CORNERS.len()]);
                let foreign = foreign.sources(&[])[1].make(case.seed, 0.2).unwrap();
                let replayed =
                    foreign.and_then(|foreign| generator.replay(&foreign.choices).unwrap().1);
                replayed.inspect(|input| assert_legal(text, &description, input));
            }
        }
    }
}

#[test]
fn changed_samples_are_legal() {
    for text in CORNERS {
        let description = parse(text);
        let Some(sample) = description.sources(&[])[1].make(1, 0.1).unwrap() else { continue };
        let sources = description.sources(&[Sample { input: sample.text, answer: None }]);
        let cases = (0..60).filter_map(|seed| sources[2].make(seed, 0.1).unwrap());
        let texts = cases.inspect(|case| sources[2].learn(case, Some(b""))).map(|case| case.text);
        let texts: HashSet<_> = texts.collect();
        texts.iter().for_each(|input| assert_legal(text, &description, input));
        assert!(texts.len() > 4, "{text}");
    }
}

/// Checked here by plain code, since the description's own check shares its evaluation.
#[rstest]
#[case("require a[i] != a[i + 1]", |a: &[i64]| a.windows(2).all(|it| it[0] != it[1]))]
#[case("require a[i] == a[n + 1 - i]", |a: &[i64]| a.iter().eq(a.iter().rev()))]
#[case("require a[1] < a[n]", |a: &[i64]| a.first() < a.last())]
#[case("require sum(a) == 8 * n", |a: &[i64]| a.iter().sum::<i64>() == 8 * a.len() as i64)]
fn rules_on_elements_hold_at_the_largest_size(
    #[case] rule: &str,
    #[case] holds: fn(&[i64]) -> bool,
) {
    let description = parse(&format!("n: 2..=2e4\na: [1..=9; n]\n{rule}"));
    for shape in description.shapes() {
        let text =
            String::from_utf8(description.generate(&shape, 1).unwrap().unwrap().text).unwrap();
        let a: Vec<i64> = text.split_whitespace().skip(1).map(|it| it.parse().unwrap()).collect();
        assert!(a.len() == 20_000 && holds(&a), "{}", description.in_words(&shape));
    }
}

#[rstest]
#[case("a: [1..=9; 3]\nrequire a[i] != a[i + 1]", "1 2 2")]
#[case("a: [1..=9; 3]\nrequire i == j || a[i] != a[j]", "1 2 1")]
#[case("a: [1..=9; 3]\nrequire sum(a) == 5", "1 2 3")]
#[case("a: [a[i - 1]..=9; 3]", "1 3 2")]
#[case("g: [[0..=9; 2]; 2]\nrequire g[i][j] == g[j][i]", "0 1\n2 0")]
#[case("repeat 2 { either { 1 } or { 2 } required }", "1\n1")]
fn a_broken_rule_on_elements_is_seen(#[case] text: &str, #[case] input: &str) {
    assert!(parse(text).check(input).unwrap().warning.is_some());
}

#[test]
fn a_large_input_tells_its_tests() {
    let description = parse("tests 1..=9\nn: 1..=3, k: 7..=8\n[0; n]\nsum(n) <= 7");
    let input = description.generate(&Shape::default(), 1).unwrap().unwrap();
    assert_eq!(input.numbers, "2 tests, the first with n = 3, k = 8");
}

#[test]
fn nine_in_ten_real_problems_fit_in_few_lines() {
    let fitting = real_problems().filter(|&(_, fits)| fits);
    let mut lines: Vec<_> = fitting.map(|(text, _)| text.lines().count()).collect();
    lines.sort_unstable();
    assert_eq!((real_problems().count(), lines.len(), lines[lines.len() / 2]), (30, 27, 3));
}

fn shaped(text: &str, words: &str) -> String {
    let description = parse(text);
    let shapes = description.shapes();
    let shape = shapes.iter().find(|shape| description.in_words(shape) == words);
    let all: Vec<_> = shapes.iter().map(|shape| description.in_words(shape)).collect();
    let input = description.generate(shape.unwrap_or_else(|| panic!("{all:#?}")), 1);
    String::from_utf8(input.unwrap().unwrap().text).unwrap()
}

#[rstest]
#[case("n: 1..=4\n[1..=n; n] distinct", "a sorted permutation", "4\n1 2 3 4\n")]
#[case("n: 1..=4\n[1..=n; n] distinct", "a reversed permutation", "4\n4 3 2 1\n")]
#[case(
    "n: 1..=3\n[1..=1e9; n]",
    "the largest prime throughout",
    "3\n999999937 999999937 999999937\n"
)]
#[case("n: 1..=4\n[1..=9; n]", "two values in turn", "4\n1 9 1 9\n")]
#[case("1..=100", "numbers with many divisors", "96\n")]
#[case("1..=9, 1..=9", "numbers at opposite ends of their ranges", "1 9\n")]
#[case("word(\"a-z\", 1..=4)", "a string of one character but for the last", "aaab\n")]
#[case("n: 1..=4\ntree(1..=n)", "a path in order", "4\n1 2\n2 3\n3 4\n")]
#[case("n: 1..=4\nparents(1..=n)", "a star in order", "4\n1 1 1\n")]
#[case("grid(\".#\", 5, 3, \"SG\")", "one winding corridor", "S..\n##.\n...\n.##\n..G\n")]
#[case("repeat 2 { l: 1..=9, l..=9 }", "whole ranges", "1 9\n1 9\n")]
#[case("repeat 4 { either { 1 } or { 2 } }", "all of the last branch first", "2\n2\n1\n1\n")]
#[case("tests 1..=3\nn: 1..=6\n[0; n]\nsum(n) <= 6", "random values", "1\n6\n0 0 0 0 0 0\n")]
#[case("tests 1..=9\nn: 1..=3\n[0; n]\nsum(n) <= 6", "random values", "2\n3\n0 0 0\n3\n0 0 0\n")]
#[case(
    "tests 1..=3\nn: 1..=6\n[0; n]\nsum(n) <= 6",
    "as many tests as allowed",
    "3\n2\n0 0\n2\n0 0\n2\n0 0\n"
)]
#[case("h: 1..=4, w: 1..=4, require h * w <= 4\ngrid(\"x\", h, w)", "equal sizes", "2 2\nxx\nxx\n")]
#[case(
    "h: 1..=4, w: 1..=4, require h * w <= 4\ngrid(\"x\", h, w)",
    "h at its smallest",
    "1 4\nxxxx\n"
)]
#[case("n: 1..=5\n[1..=5; n]", "values that rise and then fall", "5\n1 3 5 3 1\n")]
#[case(
    "n: 1..=3\nrepeat n { k: 1..=9, [0; k] }\nsum(k) <= 6",
    "one long round among many",
    "3\n4 0 0 0 0\n1 0\n1 0\n"
)]
#[case("graph(1..=3, 2) directed", "a star whose edges lead in", "2 1\n3 1\n")]
#[case(
    "graph(1..=6, 7, 1..=99) directed connected",
    "a hub that ever cheaper paths reach",
    "1 2 1\n2 3 1\n3 4 3\n4 5 99\n4 6 99\n1 4 7\n2 4 5\n"
)]
#[case("k: 1..=9\n[1..=9; 2]", "the smallest values in the list", "9\n1 1\n")]
#[case("n: 0\n[1..=9; n]\n5", "random values", "0\n\n5\n")]
fn a_shape_is_what_its_words_say(#[case] text: &str, #[case] words: &str, #[case] input: &str) {
    assert_eq!(shaped(text, words), input);
}

#[rstest]
#[case("n: 1..=10\nrequire n > 20", 2)]
#[case("n: 1..=1e18\nm: 1..=1e18\nrequire n * 2 == m * 2 + 1", 3)]
#[case("n: 5..=9\n[1..=3; n] distinct", 2)]
#[case("24..=28 prime", 1)]
#[case("n: 1..=3, m: 9..=20\ngraph(1..=n, m)", 2)]
#[case("tests 5..=9\nn: 3..=9\nsum(n) <= 10", 3)]
#[case("1\nrepeat 9 { either { 1 } or { 2 } } distinct", 2)]
fn what_nothing_satisfies_is_refused_at_its_line(#[case] text: &str, #[case] line: usize) {
    let error = parse(text).ensure_satisfiable().unwrap_err().to_string();
    assert!(error.starts_with(&format!("line {line},")) && error.contains("satisfies"), "{error}");
}

#[rstest]
#[case("n: 1..=1e18\n[1..=9; n]")]
#[case("n: 1..=1e6\n[[1..=9; n]; n]")]
#[case("n: 1..=1e9\ntree(1..=n)")]
#[case("n: 1..=1e9\nrepeat n { 1 }")]
#[case("tests 1..=1e4\nword(\"a\", 1..=1e6)")]
fn what_is_too_large_is_refused(#[case] text: &str) {
    let error = parse(text).generate(&Shape::default(), 1).unwrap_err().to_string();
    assert!(error.contains("would pass 64 MB"), "{error}");
}

#[test]
fn no_edit_of_a_description_panics_or_makes_an_illegal_input() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pieces = |text: &'static str| text.split_inclusive([' ', '\n', '(', '[', ',', '=']);
    let all: Vec<_> = CORNERS.into_iter().flat_map(pieces).chain(["é", "\"", "0 ", "-"]).collect();
    let mut usable = 0;
    for _ in 0..6000 {
        let mut edited: Vec<_> = pieces(CORNERS[rng.usize(..CORNERS.len())]).collect();
        let at = rng.usize(..edited.len());
        edited
            .splice(at..at + rng.usize(..2), rng.choice(&all).copied().filter(|_| rng.u8(..4) > 0));
        let text = edited.concat();
        let Ok(description) = text.parse::<Description>() else { continue };
        if let Some(case) = description.sources(&[])[1].make(1, 0.1).unwrap() {
            usable += 1;
            let input = String::from_utf8(case.text).unwrap();
            let fault = description.check(&input).map_or_else(Some, |fit| fit.warning);
            assert!(fault.is_none(), "{text}\n{}\n{input:.400}", fault.unwrap());
        }
    }
    assert!(usable > 300, "{usable}");
}
