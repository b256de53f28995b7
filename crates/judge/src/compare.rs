//! Compares an output with the answer, line by line.

use crate::text::{decode, excerpt};

const SHOWN_BYTES: usize = 60;

/// Describes the first difference that counts, if there is one.
pub(crate) fn first_difference(
    output: &[u8],
    answer: &[u8],
    tolerance: Option<f64>,
) -> Option<Vec<String>> {
    if output == answer {
        return None;
    }
    let (output, answer) = (decode(output), decode(answer));
    let (mut found_lines, mut expected_lines) = (lines(&output), lines(&answer));
    let mut number = 0;
    loop {
        number += 1;
        let (found, expected) = (found_lines.next(), expected_lines.next());
        let offsets = match (found, expected, tolerance) {
            (None, None, _) => return None,
            (Some(found), Some(expected), None) => differing_byte(found, expected),
            (Some(found), Some(expected), Some(error)) => differing_word(found, expected, error),
            _ => Some((0, 0)),
        };
        let Some((found_at, expected_at)) = offsets else { continue };
        let column = 1 + String::from_utf8_lossy(&found.unwrap_or(b"")[..found_at]).chars().count();
        let show = |line: Option<&[u8]>, at| match line {
            Some(line) => format!("\"{}\"", excerpt(line, at, SHOWN_BYTES)),
            None => "the end of the output".to_owned(),
        };
        return Some(vec![
            format!("line {number}, column {column}"),
            format!("expected {}", show(expected, expected_at)),
            format!("found    {}", show(found, found_at)),
        ]);
    }
}

/// The lines without their trailing spaces, and without blank ones at the end.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let text = text.trim_ascii_end();
    let line_end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = text.split(move |&byte| byte == line_end).map(<[u8]>::trim_ascii_end);
    lines.skip(usize::from(text.is_empty()))
}

fn differing_byte(found: &[u8], expected: &[u8]) -> Option<(usize, usize)> {
    let common = || found.iter().zip(expected).take_while(|(a, b)| a == b).count();
    (found != expected).then(common).map(|at| (at, at))
}

fn differing_word(found: &[u8], expected: &[u8], tolerance: f64) -> Option<(usize, usize)> {
    let (mut found_words, mut expected_words) = (words(found), words(expected));
    loop {
        match (found_words.next(), expected_words.next()) {
            (None, None) => return None,
            (Some((_, a)), Some((_, b))) if a == b || is_close(a, b, tolerance) => {}
            (a, b) => {
                return Some((a.map_or(found.len(), |a| a.0), b.map_or(expected.len(), |b| b.0)));
            }
        }
    }
}

/// Each word with its offset.
fn words(line: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words.map(|word| (word.as_ptr().addr() - line.as_ptr().addr(), word))
}

/// Whether the absolute or the relative error is within the tolerance.
fn is_close(found: &[u8], expected: &[u8], tolerance: f64) -> bool {
    let real = |word| str::from_utf8(word).ok()?.parse::<f64>().ok().filter(|x| x.is_finite());
    let (Some(found), Some(expected)) = (real(found), real(expected)) else { return false };
    // The epsilon lets a decimal that is off by exactly the tolerance pass, however it rounds.
    (found - expected).abs() <= (tolerance + f64::EPSILON) * expected.abs().max(1.0)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::trailing_spaces(b"1 2 \t\n3 \n")]
    #[case::no_final_newline(b"1 2\n3")]
    #[case::blank_lines_at_the_end(b"1 2\n3\n\n \n")]
    #[case::crlf(b"1 2\r\n3\r\n")]
    #[case::cr(b"1 2\r3\r")]
    #[case::byte_order_mark(b"\xef\xbb\xbf1 2\n3\n")]
    #[case::utf16(b"\xff\xfe1\0 \x002\0\r\0\n\x003\0")]
    #[case::ctrl_z(b"1 2\r\n3\r\n\x1a")]
    fn the_way_of_saving_makes_no_difference(#[case] saved: &[u8]) {
        assert_eq!(first_difference(saved, b"1 2\n3\n", None), None);
        assert_eq!(first_difference(b"1 2\n3\n", saved, None), None);
    }

    #[rstest]
    #[case::absolute("0.0000005", "0", true)]
    #[case::relative("1000000.5", "1000000", true)]
    #[case::exactly_the_tolerance("0.300001", "0.3", true)]
    #[case::other_spelling("x 1e0  -0.0", "x 1 0", true)]
    #[case::too_far("1.00001", "1", false)]
    #[case::not_a_number("NaN", "1", false)]
    #[case::infinite("inf", "1e999", false)]
    #[case::other_word("no 1", "yes 1", false)]
    #[case::extra_number("1 1", "1", false)]
    #[case::missing_number("1", "1 1", false)]
    fn tolerance_compares_reals(#[case] output: &str, #[case] answer: &str, #[case] same: bool) {
        let difference = first_difference(output.as_bytes(), answer.as_bytes(), Some(1e-6));
        assert_eq!(difference.is_none(), same);
    }

    #[test]
    fn shows_the_first_difference() {
        let long = |middle| format!("{}{middle}{}", "가".repeat(500), "b".repeat(500));
        let (long_output, long_answer) = (long("X"), long("Y"));
        let pairs: [(&[u8], &[u8]); 7] = [
            (b"1\n2\n4\n", b"1\n2\n3\n"),
            (b"", b"0\n"),
            (b"1\n2\n", b"1\n"),
            (b" 1", b"1"),
            ("a\u{a0}b\u{200b}\t\x1b[0m\0".as_bytes(), b"a b"),
            (b"ok\xff\x80", b"ok"),
            (long_output.as_bytes(), long_answer.as_bytes()),
        ];
        let shown = pairs.map(|(a, b)| first_difference(a, b, None).unwrap().join("\n"));
        insta::assert_snapshot!(shown.join("\n\n"));
    }
}
