//! Splits a description into tokens.

use crate::error::{Error, Place};

/// It bounds how deep an expression can be, and so the stack.
const MAX_TOKENS: usize = 2000;
pub(super) const MAX_DECIMALS: u32 = 18;

/// Longer ones come first.
const SYMBOLS: [&str; 27] = [
    "..=", "..", "<<", "<=", ">=", "==", "!=", "&&", "||", "<", ">", "!", "+", "-", "*", "/", "%",
    "^", "(", ")", "[", "]", "{", "}", ",", ":", ";",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// `value` over ten to the power of `decimals`.
    Number {
        value: i128,
        decimals: u32,
    },
    Name,
    Quoted,
    Symbol,
    Newline,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    /// As it is written, with any quotes.
    pub text: &'a str,
    pub place: Place,
}

/// The last token is the end.
pub(super) fn tokens(description: &str) -> Result<Vec<Token<'_>>, Error> {
    let mut tokens = Vec::new();
    let mut rest = description;
    let mut open_brackets = 0_usize;
    while let Some(first) = rest.chars().next() {
        let place = Place(description.len() - rest.len());
        let error = |cause: String| Error::new(description, place, cause);
        let until = |ends: fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
        let (kind, length) = match first {
            '\n' if open_brackets == 0 => (Some(Kind::Newline), 1),
            _ if first.is_whitespace() => (None, first.len_utf8()),
            '#' => (None, until(|c| c == '\n')),
            '"' | '\'' => match rest[1..].find([first, '\n']) {
                Some(end) if rest[1 + end..].starts_with(first) => (Some(Kind::Quoted), end + 2),
                _ => return Err(error(format!("this `{first}` is never closed"))),
            },
            '0'..='9' => {
                let word = &rest[..number_length(rest)];
                if let Some(grouped) = grouped_number(rest, open_brackets > 0) {
                    return Err(error(grouping_advice(grouped)));
                }
                let cause = || error(format!("`{word}` is no number, or has too many digits"));
                (Some(number(word).ok_or_else(cause)?), word.len())
            }
            _ if first.is_alphabetic() || first == '_' => {
                (Some(Kind::Name), until(|c| !c.is_alphanumeric() && c != '_'))
            }
            _ => match SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
                Some(symbol) => (Some(Kind::Symbol), symbol.len()),
                None if "≤≥≠×⋅…−∣".contains(first) => {
                    let advice = "`xtask describe` makes a description from a copied statement";
                    return Err(error(format!("`{first}` has no meaning here; {advice}")));
                }
                None => {
                    return Err(error(format!("`{}` has no meaning here", first.escape_debug())));
                }
            },
        };
        match first {
            '(' | '[' => open_brackets += 1,
            ')' | ']' => open_brackets = open_brackets.saturating_sub(1),
            _ => {}
        }
        tokens.extend(kind.map(|kind| Token { kind, text: &rest[..length], place }));
        if tokens.len() > MAX_TOKENS {
            return Err(error(format!("a description has at most {MAX_TOKENS} words and signs")));
        }
        rest = &rest[length..];
    }
    tokens.push(Token { kind: Kind::End, text: "", place: Place(description.trim_end().len()) });
    Ok(tokens)
}

/// The `200,000` or `1.000.000` at the start of `text`. Between brackets, `100,200` is two numbers.
fn grouped_number(text: &str, is_in_brackets: bool) -> Option<&str> {
    let end =
        text.find(|c: char| !c.is_ascii_digit() && c != ',' && c != '.').unwrap_or(text.len());
    let (number, is_range) =
        text[..end].split_once("..").map_or((&text[..end], false), |it| (it.0, true));
    let number = number.trim_end_matches([',', '.']);
    let groups: Vec<_> = number.split([',', '.']).collect();
    let is_grouped = groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
    let is_ambiguous = match (number.matches(',').count(), number.matches('.').count()) {
        (0, points) => points > 1,
        (_, 0) => number.contains(",0") || !is_in_brackets && !is_range,
        _ => false,
    };
    (is_grouped && is_ambiguous).then_some(number)
}

pub(super) fn grouping_advice(number: &str) -> String {
    format!("if `{number}` is one whole number, write `{}`", number.replace([',', '.'], "_"))
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let belongs = |&at: &usize| match bytes[at] {
        b'.' => bytes.get(at + 1).is_some_and(u8::is_ascii_digit),
        b'-' | b'+' => matches!(bytes[at - 1], b'e' | b'E'),
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    (0..bytes.len()).take_while(belongs).count()
}

fn number(word: &str) -> Option<Kind> {
    let word = word.replace('_', "");
    let (mantissa, exponent) = word.split_once(['e', 'E']).unwrap_or((&word, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let shift = i64::from(exponent.parse::<i16>().ok()?) - fraction.len() as i64;
    let value = digits.checked_mul(10_i128.checked_pow(shift.max(0) as u32)?)?;
    let decimals = u32::try_from(-shift.min(0)).ok().filter(|&count| count <= MAX_DECIMALS)?;
    Some(Kind::Number { value, decimals })
}
