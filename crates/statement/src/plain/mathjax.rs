//! MathJax, as on Codeforces. A line break ends each formula, and its scripts come down to the line.

use regex_lite::Captures;

use super::Flattening;
use super::formulas::{END, marked};

pub fn plain(text: &str, flattening: Flattening) -> String {
    let mut text = regex!(r#"([^\n ])\n([ .,;:)?'"†‡—–-]|th\b)"#)
        .replace_all(text, format!("${{1}}{END}$2"))
        .into_owned();
    // Older browsers copy each formula twice, with nothing between.
    let words = regex!(r"[^\s(\x02]\S*[^\s).,;:\x02]");
    if words.find_iter(&text).any(|it| it.as_str().contains('≤') && half(it.as_str()).is_some()) {
        let once =
            |it: &Captures| half(&it[0]).map_or(it[0].to_owned(), |half| format!("{half}{END}"));
        text = words.replace_all(&text, once).into_owned();
    }
    let line = |line: &str| {
        let formula = |it: &Captures| format!("${}$", with_scripts(&it[1], flattening));
        let line = if line.contains(' ') || line.contains('≤') {
            marked(line)
        } else {
            line.replace(END, "")
        };
        regex!(r"\$([^$]+)\$").replace_all(&line, formula).into_owned() + "\n"
    };
    text.lines().map(line).collect()
}

fn half(word: &str) -> Option<&str> {
    let (first, second) = word.split_at_checked(word.len() / 2)?;
    (first == second).then_some(first)
}

/// Puts back what a setter has most likely raised or lowered.
fn with_scripts(flat: &str, flattening: Flattening) -> String {
    let list = regex!(
        r"([A-Za-z]+?)(i,?)?(\d)(?:[,<≤>≥+]?[A-Za-z]+,?\d)*([,<≤>≥+]?)…[,<≤>≥+]?([A-Za-z]+(?:,[a-z]\b)?(?:[\w*]|[+-][\da-z]\b)*)"
    );
    let mut formula = list
        .replace_all(flat, |it: &Captures| {
            let Some(last) = it[5].strip_prefix(&it[1]) else { return it[0].to_owned() };
            let (row, last) = match it.get(2) {
                Some(_) => ("i,", last.trim_start_matches(['i', ','])),
                None => ("", last),
            };
            let (name, first, sign) = (&it[1], &it[3], if it[4].is_empty() { "," } else { &it[4] });
            format!("{name}_{{{row}{first}}}{sign}…{sign}{name}_{{{row}{last}}}")
        })
        .into_owned();
    let rules = [
        (regex!(r"\b10([2-9]|1[0-8]|[1-9]\d*00|-\d+)\b"), "10^{$1}"),
        (regex!(r"(^|[≤<-])2(1[0-9]|2[0-9]|3[0-2]|6[0-4])\b"), "${1}2^{$2}"),
        (regex!(r"<2([a-z])$"), "<2^{$1}"),
        (regex!(r"\)(\d)"), ")/$1"),
        (regex!(r"⌊([a-z])(\d)⌋"), "$1/$2"),
        (regex!(r"⌊([a-z][^⌋/]*)(\d)⌋"), "($1)/$2"),
        (regex!(r"([A-Za-z])([ij]),?([ij])\b"), "${1}_{$2,$3}"),
        (regex!(r"([A-Za-z])([ij])\b"), "${1}_{$2}"),
        (regex!(r"(^|[^{\w])([A-Za-z]{1,2})(\d)\b"), "$1${2}_{$3}"),
        (regex!(r"(\w_\{i\}[≤<≥>≠=]\w)_\{i\}([+-]1)\b"), "${1}_{i$2}"),
        (regex!(r"(\w)_\{i\}([+-]1)([≤<≥>≠=]\w_\{i\})"), "${1}_{i$2}$3"),
    ];
    for (pattern, replacement) in rules {
        formula = pattern.replace_all(&formula, replacement).into_owned();
    }
    match flattening {
        Flattening::Products => formula,
        Flattening::Powers => regex!(r"\b2([a-z])\b").replace_all(&formula, "2^$1").into_owned(),
    }
}
