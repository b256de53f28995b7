//! Single wordings, each in the least statement that can hold it.

use gridjump_statement::{Sample, read};
use rstest::rstest;

const SIZES: &str = r"The first line contains two integers $n$ and $m$ ($1 \le n, m \le 50$).";
const LIST: &str = r"The second line contains $n$ integers $a_1, \ldots, a_n$ ($0 \le a_i \le 50$)";
const WORD: &str = "The second line contains a string $s$ of length $n$, consisting of";

fn described(input_section: &str, sample: &str) -> String {
    let sample = Sample { name: "one".into(), input: sample.into(), answer: None };
    read(&format!("Input\n{input_section}\nOutput\n"), &[sample], false).unwrap().description
}

#[rstest]
#[case(" in non-increasing order.", "a: [0..=50; n]\nrequire a[i + 1] <= a[i]")]
#[case(". No number appears twice.", "a: [0..=50; n] distinct")]
#[case(". The sums of $n$ and $m$ do not exceed $50$.", "sum(n) <= 50\nsum(m) <= 50")]
#[case(". The sum of $n$ does not exceed $50$, and so does $m$.", "sum(n) <= 50\nsum(m) <= 50")]
fn of_a_list(#[case] ending: &str, #[case] expected: &str) {
    let description = described(&format!("{SIZES} {LIST}{ending}"), "2 1\n2 1\n");
    assert!(description.contains(expected) && !description.contains("# unread"), "{description}");
}

#[rstest]
#[case("lowercase letters from 'a' to 'e'.", "ab", "a-e")]
#[case("uppercase Latin letters A to G.", "AB", "A-G")]
#[case("digits from $1$ to $9$.", "12", "1-9")]
#[case("characters 0 and/or 1.", "00", "01")]
fn an_alphabet(#[case] characters: &str, #[case] word: &str, #[case] alphabet: &str) {
    assert_eq!(
        described(&format!("{SIZES} {WORD} {characters}"), &format!("2 1\n{word}\n")),
        format!("n: 1..=50, m: 1..=50\ns: word(\"{alphabet}\", n)\n")
    );
}

#[rstest]
fn a_condition_needs_no_guarantee_to_be_shown(
    #[values(
        (LIST, ", not all of them zero.", "2 1"),
        (LIST, " whose sum is $3$.", "2 1"),
        (LIST, ", ordered by value.", "1 2"),
        (LIST, ", all of the same parity.", "3 1"),
        (LIST, ". The last element equals $1$.", "2 1"),
        (LIST, ". The total is a multiple of $n$.", "3 1"),
        (LIST, ", except $7$.", "2 1"),
        (WORD, " letters A and B, with equal numbers of both.", "AB"),
        (WORD, " lowercase letters. It contains both a and b.", "ab"),
        (WORD, " the first $m$ lowercase letters.", "aa")
    )]
    wording: (&str, &str, &str),
) {
    let (start, ending, line) = wording;
    let description = described(&format!("{SIZES} {start}{ending}"), &format!("2 1\n{line}\n"));
    assert!(description.contains("# unread: "), "{description}");
}

/// Each sample also fits a wrong reading.
#[rstest]
#[case::one_test(
    r"The first line has an integer $t$ ($1 \le t \le 9$). Then $t$ test cases follow. Each test case contains an integer $x$ ($1 \le x \le 5$).",
    "1\n4\n",
    "tests 1..=9\nx: 1..=5\n"
)]
#[case::two_lengths(
    r"The first line contains $n$ and $m$ ($1 \le n, m \le 9$) — the lengths of the words. The second line contains a binary string $a$. The third line contains a binary string $b$.",
    "2 2\n01\n11\n",
    "n: 1..=9, m: 1..=9\na: word(\"01\", n)\nb: word(\"01\", m)\n"
)]
#[case::one_length(
    r"The first line contains a binary string $a$ ($1 \le |a| \le 9$). The second line contains a binary string $b$ of the same length.",
    "01\n11\n",
    "a: word(\"01\", 1..=9)\nb: word(\"01\", a)\n"
)]
#[case::only_a_product_is_bounded(
    r"The only line contains two integers $h$ and $w$ ($1 \le h, w$; $h \cdot w \le 5000$).",
    "2 3\n",
    "h: 1..=5000, w: 1..=5000\nrequire h * w <= 5000\n"
)]
#[case::a_flattened_fraction(
    "The only line contains two integers n\n and k\n (1≤n≤50\n, 1≤k≤⌊n+12⌋\n).\n",
    "5 3\n",
    "n: 1..=50, k: 1..=(n + 1) / 2\n"
)]
#[case::rounds(
    r"The first line contains $n$ ($1 \le n \le 9$). Each shelf takes two lines. The first line contains $k_i$ ($1 \le k_i \le 5$). The second line contains exactly $k_i$ distinct integers $c_{i,1}, \ldots, c_{i,k_i}$ ($1 \le c_{i,j} \le 7$).",
    "1\n2\n3 4\n",
    "n: 1..=9\nrepeat n {\n    k: 1..=5\n    c: [1..=7; k] distinct\n}\n"
)]
fn a_whole_input(#[case] section: &str, #[case] sample: &str, #[case] expected: &str) {
    assert_eq!(described(section, sample), expected);
}
