//! Compares an output with the answer, by lines or by words.
//!
//! In go an output and an answer, and out comes the first [`Mismatch`], if any. By lines, `1 2 ` matches
//! `1 2`, and `1  2` does not; by words, both do.

use crate::text::{decode, excerpt, plain};

const SHOWN_BYTES: usize = 60;

/// The `compare` key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Strictness {
    #[default]
    Lines,
    Words,
    WordsAnyCase,
}

impl Strictness {
    /// Each is looser than the one before.
    pub const NAMED: [(&str, Self); 3] =
        [("lines", Self::Lines), ("words", Self::Words), ("words-any-case", Self::WordsAnyCase)];
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Matching {
    pub strictness: Strictness,
    pub tolerance: Option<f64>,
}

/// The first difference that counts.
#[derive(Debug, PartialEq)]
pub(crate) struct Mismatch {
    /// Counted from 0.
    pub output_line: usize,
    pub answer_line: usize,
    pub details: Vec<String>,
}

/// A place in a text. Past its end, there is no line.
#[derive(Clone, Copy)]
struct Position<'a> {
    row: usize,
    line: Option<&'a [u8]>,
    offset: usize,
}

impl Matching {
    pub fn difference(self, output: &[u8], answer: &[u8]) -> Option<Mismatch> {
        if output == answer {
            return None;
        }
        let (output, answer) = (decode(output), decode(answer));
        let (found, expected) = self.first_places(&output, &answer)?;
        // The program got its input as plain text, and may only be repeating that.
        if !answer.is_ascii() {
            self.first_places(&output, &plain(&answer))?;
        }
        let before = &found.line.unwrap_or_default()[..found.offset];
        let column = 1 + String::from_utf8_lossy(before).chars().count();
        let show = |place: Position| match place.line {
            Some(line) => format!("\"{}\"", excerpt(line, place.offset, SHOWN_BYTES)),
            None => "the end of the output".to_owned(),
        };
        let mut details = vec![
            format!("line {}, column {column}", found.row + 1),
            format!("expected {}", show(expected)),
            format!("found    {}", show(found)),
        ];
        let has_reals =
            [found, expected].iter().any(|it| it.line.is_some_and(|it| it.contains(&b'.')));
        let mut looser = self.looser(has_reals);
        let passing = looser.find(|(_, looser)| looser.first_places(&output, &answer).is_none());
        details.extend(passing.map(|(key, _)| format!("{key} would pass it")));
        Some(Mismatch { output_line: found.row, answer_line: expected.row, details })
    }

    /// Each key that would pass more, as it is written.
    fn looser(self, has_reals: bool) -> impl Iterator<Item = (String, Self)> {
        let named = Strictness::NAMED.into_iter().skip(self.strictness as usize + 1);
        let named = named.map(move |(name, it)| {
            (format!("compare = \"{name}\""), Self { strictness: it, ..self })
        });
        let usual = ("tolerance = 1e-6".to_owned(), Self { tolerance: Some(1e-6), ..self });
        named.chain((has_reals && self.tolerance.is_none()).then_some(usual))
    }

    fn first_places<'a>(
        self,
        output: &'a [u8],
        answer: &'a [u8],
    ) -> Option<(Position<'a>, Position<'a>)> {
        let (mut found, mut expected) = (lines(output), lines(answer));
        if self.strictness != Strictness::Lines {
            let end = |text| Position { row: lines(text).count(), line: None, offset: 0 };
            let (a, b) = self.differing_words(found.flat_map(words), expected.flat_map(words))?;
            return Some((a.unwrap_or_else(|| end(output)), b.unwrap_or_else(|| end(answer))));
        }
        for row in 0.. {
            let (a, b) = match (found.next(), expected.next()) {
                (None, None) => break,
                (Some(a), Some(b)) => (a, b),
                (a, b) => {
                    let end = Position { row, line: None, offset: 0 };
                    return Some((a.unwrap_or(end), b.unwrap_or(end)));
                }
            };
            if let Some(places) = self.within_lines(a, b) {
                return Some(places);
            }
        }
        None
    }

    fn within_lines<'a>(
        self,
        a: Position<'a>,
        b: Position<'a>,
    ) -> Option<(Position<'a>, Position<'a>)> {
        let (found, expected) = a.line.zip(b.line).filter(|(found, expected)| found != expected)?;
        if self.tolerance.is_none() {
            let offset = found.iter().zip(expected).take_while(|(a, b)| a == b).count();
            return Some((Position { offset, ..a }, Position { offset, ..b }));
        }
        let (in_a, in_b) = self.differing_words(words(a), words(b))?;
        let ends =
            (Position { offset: found.len(), ..a }, Position { offset: expected.len(), ..b });
        Some((in_a.unwrap_or(ends.0), in_b.unwrap_or(ends.1)))
    }

    fn differing_words<'a>(
        self,
        mut found: impl Iterator<Item = (Position<'a>, &'a [u8])>,
        mut expected: impl Iterator<Item = (Position<'a>, &'a [u8])>,
    ) -> Option<(Option<Position<'a>>, Option<Position<'a>>)> {
        loop {
            match (found.next(), expected.next()) {
                (None, None) => return None,
                (Some((_, a)), Some((_, b))) if self.is_same_word(a, b) => {}
                (a, b) => return Some((a.map(|a| a.0), b.map(|b| b.0))),
            }
        }
    }

    fn is_same_word(self, found: &[u8], expected: &[u8]) -> bool {
        if found == expected {
            return true;
        }
        let (Ok(found), Ok(expected)) = (str::from_utf8(found), str::from_utf8(expected)) else {
            return false;
        };
        let is_any_case = self.strictness == Strictness::WordsAnyCase;
        is_any_case && found.to_lowercase() == expected.to_lowercase()
            || self.tolerance.is_some_and(|tolerance| is_close(found, expected, tolerance))
    }
}

/// The lines without their trailing spaces, and without blank ones at the end.
fn lines(text: &[u8]) -> impl Iterator<Item = Position<'_>> {
    let text = text.trim_ascii_end();
    let line_end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = text.split(move |&byte| byte == line_end).map(<[u8]>::trim_ascii_end);
    let lines = lines.skip(usize::from(text.is_empty())).enumerate();
    lines.map(|(row, line)| Position { row, line: Some(line), offset: 0 })
}

fn words(start: Position<'_>) -> impl Iterator<Item = (Position<'_>, &[u8])> {
    let line = start.line.unwrap_or_default();
    let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words.map(move |word| {
        (Position { offset: word.as_ptr().addr() - line.as_ptr().addr(), ..start }, word)
    })
}

/// Whether the absolute or the relative error is within the tolerance.
fn is_close(found: &str, expected: &str, tolerance: f64) -> bool {
    let real = |word: &str| word.parse::<f64>().ok().filter(|x| x.is_finite());
    let (Some(a), Some(b)) = (real(found), real(expected)) else { return false };
    let scale = b.abs().max(1.0);
    // Past 2^53, one `f64` stands for several integers.
    if tolerance == 0.0 {
        return a == b && significant_digits(found).eq(significant_digits(expected));
    }
    if let (Ok(found), Ok(expected)) = (found.parse::<i128>(), expected.parse::<i128>()) {
        return found.abs_diff(expected) as f64 <= tolerance * (1.0 + f64::EPSILON) * scale;
    }
    // The epsilon lets a decimal that is off by exactly the tolerance pass, however it rounds.
    (a - b).abs() <= (tolerance + f64::EPSILON) * scale
}

fn significant_digits(number: &str) -> impl Iterator<Item = char> {
    let mantissa = number.split(['e', 'E']).next().unwrap_or(number);
    mantissa.trim_matches(['+', '-', '0', '.']).chars().filter(char::is_ascii_digit)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn first_difference(
        output: &[u8],
        answer: &[u8],
        tolerance: Option<f64>,
    ) -> Option<Vec<String>> {
        let matching = Matching { strictness: Strictness::Lines, tolerance };
        matching.difference(output, answer).map(|difference| difference.details)
    }

    #[rstest]
    #[case::large_integers("9007199254740993", "9007199254740992", 0.0, false)]
    #[case::one_with_a_point("9007199254740993", "9007199254740992.0", 0.0, false)]
    #[case::huge_integers(&format!("1{:060}", 1), &format!("1{:060}", 2), 0.0, false)]
    #[case::other_spellings("1.50 -0 1e3", "1.5 0.0 1000", 0.0, true)]
    #[case::tiny_tolerance("9007199254740993", "9007199254740992", 1e-18, false)]
    fn a_strict_tolerance_is_exact(
        #[case] output: &str,
        #[case] answer: &str,
        #[case] tolerance: f64,
        #[case] same: bool,
    ) {
        let difference = first_difference(output.as_bytes(), answer.as_bytes(), Some(tolerance));
        assert_eq!(difference.is_none(), same);
    }

    #[rstest]
    #[case::other_layout("YES 1\n\n 2", [false, true, true])]
    #[case::other_case("Yes\n1 2", [false, false, true])]
    #[case::joined_words("YES\n12", [false; 3])]
    #[case::extra_word("YES\n1 2 3", [false; 3])]
    #[case::missing_word("YES\n1", [false; 3])]
    fn each_strictness_passes_more(#[case] output: &str, #[case] passes: [bool; 3]) {
        let differences = Strictness::NAMED.map(|(_, strictness)| {
            Matching { strictness, tolerance: None }.difference(output.as_bytes(), b"YES\n1 2\n")
        });
        assert_eq!(differences.each_ref().map(Option::is_none), passes);
        let advice = differences[0].as_ref().unwrap().details.get(3).cloned();
        let loosest = passes.iter().position(|&passes| passes).map(|at| Strictness::NAMED[at].0);
        assert_eq!(advice, loosest.map(|key| format!("compare = \"{key}\" would pass it")));
    }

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

    #[rstest]
    #[case::reals("0.3333333333", "0.333333", true)]
    #[case::large_integers("10000001", "10000000", false)]
    fn a_tolerance_is_suggested_for(#[case] output: &str, #[case] answer: &str, #[case] is: bool) {
        let details = first_difference(output.as_bytes(), answer.as_bytes(), None).unwrap();
        assert_eq!(details.contains(&"tolerance = 1e-6 would pass it".to_owned()), is);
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
