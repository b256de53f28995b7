//! Finds the formulas in a line, and puts each between dollar signs.

use regex_lite::Captures;

/// Follows a word that is known to be a formula.
pub const END: char = '\u{2}';

pub fn marked(line: &str) -> String {
    let line = regex!(r" [–-] (the|an?) |–( |the)").replace_all(line, " — $1$2 ");
    let line = regex!(r"(_\{[^{}]*)([_^])\{([^{}]*)\}").replace_all(&line, "$1$2$3");
    let line = regex!(r"([_^]\{[^{}]*) ([^{}]*\})").replace_all(&line, "$1$2");
    let part = |it: &Captures| if it[0].starts_with('$') { it[0].to_owned() } else { mark(&it[0]) };
    let line = regex!(r"\$[^$]+\$|[^$]+").replace_all(&line, part);
    regex!(" +").replace_all(&line, " ").into_owned()
}

fn mark(text: &str) -> String {
    let mut text = text.to_owned();
    let rules = [
        (regex!(r" *([≤≥≠∈]) *"), "$1"),
        (regex!(r"([\d})|]|\b[A-Za-z]) *([<>=+*]) *([\d(|]|[A-Za-z](\b|_))"), "$1$2$3"),
        (regex!(r"(\d)[ ,](000)(?:[ ,](00\d))?\b"), "$1$2$3"),
        (regex!(r"((?:min|max)[({]|∈\{) *([^ ]*,) +"), "$1$2"),
        (regex!(r"(∑\S*) +"), "$1"),
        (
            regex!(r"([(,][\w{}]+,|\([\w{}]+,|[≤<][A-Za-z][\w{}]*,) +([A-Za-z][\w{}]*[≤<),])"),
            "$1$2",
        ),
        (regex!(r"([\w})])(\([^()]*[≤<≠])"), "$1 $2"),
    ];
    for (pattern, replacement) in rules {
        text = pattern.replace_all(&text, replacement).into_owned();
    }
    let word = regex!(r"[!-~≤≥≠∈∑∏…±⌊⌋⌈⌉√⊕′]+\x02?");
    let marked = word.replace_all(&text, |it: &Captures| {
        let rest = &text[it.get(0).map_or(0, |it| it.end())..];
        let (word, is_known) = (it[0].trim_end_matches(END), it[0].ends_with(END));
        let formula = without_punctuation(word);
        if formula.is_empty() || !is_known && !is_formula(formula, rest) {
            return word.to_owned();
        }
        word.replacen(formula, &format!("${formula}$"), 1)
    });
    marked.replace(END, "")
}

/// Takes off what belongs to the sentence: commas, quotes, and brackets that are no tuple's.
fn without_punctuation(mut word: &str) -> &str {
    loop {
        let before = word;
        word = word
            .trim_end_matches(['.', ',', ';', ':', '?', '"', '\''])
            .trim_start_matches(['"', '\'', ',', ';']);
        let (opened, closed) = (word.matches('(').count(), word.matches(')').count());
        let is_bracketed =
            regex!(r"^\((?:[^()]|\([^()]*(?:\([^()]*\)[^()]*)*\))*\)$").is_match(word);
        if is_bracketed && word.contains(['≤', '<', '≥', '>', '=', '≠', '∈']) {
            word = &word[1..word.len() - 1];
        } else if opened > closed {
            word = word.strip_prefix('(').unwrap_or(word);
        } else if closed > opened {
            word = word.strip_suffix(')').unwrap_or(word);
        }
        if word == before {
            return word;
        }
    }
}

/// `rest` follows the word, and tells the article from the variable `a`.
fn is_formula(word: &str, rest: &str) -> bool {
    if matches!(word, "a" | "A" | "I") {
        let is_article = regex!(r"^ +[a-z$\d]").is_match(rest);
        return !is_article
            || regex!(r"^ (is|and|are|or|of|in|has|exactly|contains|consists|satisfies)\b")
                .is_match(rest);
    }
    let has_value = word.contains(|c: char| c.is_ascii_alphanumeric());
    let has_sign = word.contains(['≤', '≥', '≠', '∈', '∑', '<', '>', '=', '{', '|', '…']);
    has_value && has_sign
        || regex!(r"^-?(\d+(\.\d+)?[A-Za-z]?|[A-Za-z])([,+*-](\d+|[A-Za-z]))*$").is_match(word)
}
