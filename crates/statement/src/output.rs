//! What the statement says of the output.

use crate::Sample;
use crate::formula::{Expr, expression};
use crate::plain::{Section, Statement};

/// The keys of a problem's manifest.
#[derive(Debug, Default, PartialEq)]
pub struct OutputKeys {
    /// The tolerance is ten to the minus this.
    pub decimals: Option<u32>,
    pub compare: Option<&'static str>,
    pub modulus: Option<u64>,
}

pub fn keys(statement: &Statement, samples: &[Sample]) -> OutputKeys {
    let of =
        |section| statement.section(section).map(|(_, text)| text).collect::<Vec<_>>().join("\n");
    let (output, story) = (of(Section::Output), of(Section::Story));
    let any_answer = regex!(
        r"(?i)(multiple|several|many|more than one)\b[^\n]*\b(any\b|whichever|arbitrary)|(print|output)(ing)? any (valid|of|one|such|correct|possible|solution|answer)|(print|output) (them|the \w+|these \w+) in any order|any (valid|such|correct) \w+ (will|is)|(not|n't) (need|have|required) to minimi|複数[^\n]*(どれ|いずれ|どの)"
    );
    let any_case = regex!(
        r"(?i)in any (letter )?(case|register)\b|case[- ]insensitive|(upper|lower)(case)? or (upper|lower)"
    );
    let compare = if any_answer.is_match(&output) {
        Some("by-eye")
    } else if any_case.is_match(&output) {
        Some("words-any-case")
    } else {
        None
    };
    let error = regex!(
        r"(?:error|誤差|accura|precision)[^\n]*?10\^\{-(\d\d?)\}|10\^\{-(\d\d?)\}[^\n]*(?:error|誤差)"
    );
    let decimals = [&output, &story].iter().find_map(|text| {
        error.captures(text)?.iter().skip(1).flatten().next()?.as_str().parse().ok()
    });
    OutputKeys {
        decimals,
        compare,
        modulus: if compare == Some("by-eye") { None } else { modulus(&output, &story, samples) },
    }
}

/// Only where each line of an answer holds what the sentence on the modulus speaks of.
fn modulus(output: &str, story: &str, samples: &[Sample]) -> Option<u64> {
    let modulo =
        regex!(r"(?:modulo|mod) ?\$?\(?(\d[\d^{}+]*)|\$(\d[\d^{}+]*)\$ ?で割った(?:余り|あまり)");
    let is_bare = regex!(r"(?i)answer|答え").is_match(output) && output.lines().count() <= 2;
    let found = match modulo.captures(output) {
        None if is_bare => modulo.captures(story)?,
        found => found?,
    };
    let value =
        expression(found.iter().skip(1).flatten().next()?.as_str(), &Expr::Variable)?.value()?;
    let modulus = u64::try_from(value).ok().filter(|&it| it > 1000)?;
    let has_other_numbers = regex!(
        r"(?i)\b(two|three|four|\$[2-4]\$) (\S+ )?(integers|numbers|values|lines)|\b(first|second) (line|number|integer)|\b(type|kind)\b|\band (then )?the (number|count|sum)"
    );
    let answers = samples.iter().filter_map(|sample| sample.answer.as_deref());
    let mut numbers =
        answers.flat_map(str::split_whitespace).filter_map(|it| it.parse::<i128>().ok());
    (!has_other_numbers.is_match(output) && numbers.all(|it| (-1..value).contains(&it)))
        .then_some(modulus)
}
