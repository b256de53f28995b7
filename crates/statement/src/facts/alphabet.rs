//! The characters of a word: "consisting of lowercase English letters", or "is `#` or `.`".

use std::ops::Range;

/// Words that name many characters at once.
const CLASSES: [(&str, &str); 13] = [
    ("lowercase", "a-z"),
    ("lower-case", "a-z"),
    ("small", "a-z"),
    ("a-z", "a-z"),
    ("uppercase", "A-Z"),
    ("upper-case", "A-Z"),
    ("capital", "A-Z"),
    ("digits", "0-9"),
    ("binary", "01"),
    ("bit", "01"),
    ("zeros", "0"),
    ("ones", "1"),
    ("parentheses", "()"),
];
/// A list of single characters counts only after one of these.
const OPENERS: &str = "is are be either consists consisting consist composed containing only characters letters symbols";
const FILLERS: &str = "of the a an and or and/or one each which english latin alphabet letter character symbol between from following solely";
/// One of these must be near a class, which may be an everyday word too.
const NOUNS: [&str; 8] =
    ["letter", "string", "character", "digit", "sequence", "matrix", "grid", "word"];

pub struct Alphabet {
    /// Where the sentence says it.
    pub place: Range<usize>,
    pub classes: String,
    pub tokens: Vec<String>,
}

/// The first run of words that lists characters. A letter that `is_variable` counts only in quotes.
pub fn find(text: &str, sentence: &str, is_variable: &dyn Fn(&str) -> bool) -> Option<Alphabet> {
    let words: Vec<_> = regex!(r"\([a-z][a-z ]+\),?|\S+").find_iter(text).collect();
    let has_noun = NOUNS.iter().any(|noun| sentence.contains(noun));
    let has = |list: &str, word: &str| list.split(' ').any(|it| it == word);
    let (mut run, mut is_open) =
        (Alphabet { place: 0..0, classes: String::new(), tokens: Vec::new() }, false);
    for (at, word) in words.iter().enumerate() {
        let next = words.get(at + 1).map_or("", |it| it.as_str());
        let plain = word.as_str().replace('$', "").replace("A-Z", "capital").to_lowercase();
        let plain = plain.trim_end_matches([',', '.', ':', ')']).trim_start_matches('(');
        let class = if plain.ends_with("-digit") {
            Some("0-9")
        } else {
            CLASSES.iter().find(|it| has_noun && it.0 == plain).map(|it| it.1)
        };
        let is_count =
            NOUNS.iter().chain(&["lowercase", "uppercase"]).any(|noun| next.starts_with(noun));
        let is_article = word.as_str() == "a" && !matches!(next, "or" | "and");
        // The full stop after a phrase that has been taken out.
        let is_left_behind =
            text[..word.start()].ends_with("  ") && word.as_str().starts_with(['.', ',']);
        let is_aside = regex!(r"^\([^≤<]*\)").is_match(word.as_str());
        let may_be_token = is_open && !is_count && !is_article && !is_left_behind;
        let token = if may_be_token { token(word.as_str(), next.is_empty()) } else { None };
        if let Some(class) = class {
            run.classes += if run.classes.contains(class) { "" } else { class };
            is_open = true;
        } else if let Some(token) =
            token.filter(|it| word.as_str().contains(['"', '\'', '`']) || !is_variable(it))
        {
            run.tokens.push(token);
        } else if has(OPENERS, plain) {
            is_open = true;
        } else if !(has(FILLERS, plain) || is_open && (is_count || is_aside)) {
            if run.is_whole() {
                return Some(run);
            }
            (run, is_open) = (
                Alphabet {
                    place: word.end()..word.end(),
                    classes: String::new(),
                    tokens: Vec::new(),
                },
                false,
            );
        }
        run.place.end = word.end();
    }
    run.is_whole().then_some(run)
}

impl Alphabet {
    fn is_whole(&self) -> bool {
        !self.classes.is_empty() || self.tokens.len() > 1
    }

    /// `None` if a token has several characters.
    pub fn written(&self) -> Option<String> {
        let characters: Option<Vec<char>> = self.tokens.iter().map(|it| it.parse().ok()).collect();
        // "a binary string of 0 and 1"
        let characters: Vec<_> =
            characters?.into_iter().filter(|&it| it == '-' || !self.classes.contains(it)).collect();
        Some(format!("{}{}", self.classes, written(&characters)))
    }
}

/// One character, a number, or a word in quotes or capitals.
fn token(word: &str, is_last: bool) -> Option<String> {
    let word = word.replace('$', "");
    let end = if is_last { regex!(r"^(.+?)\)?[,.;]?$") } else { regex!(r"^(.+?)\)?,?$") };
    let word = end.captures(&word)?.get(1)?.as_str();
    let found =
        regex!(r#"^(?:["'`]([!-~]+)["'`]\)?|([!-~]|-?\d+|[A-Z][A-Za-z]+))$"#).captures(word)?;
    Some(found.get(1).or(found.get(2))?.as_str().to_owned())
}

pub fn quoted(text: &str) -> Vec<char> {
    let text = text.replace('$', "");
    regex!(r#""([!-~])"|'([!-~])'|`([!-~])`"#)
        .find_iter(&text)
        .filter_map(|it| it.as_str().chars().nth(1))
        .collect()
}

/// The floor and the wall come first, and a `-` last, where it makes no range.
pub fn written(characters: &[char]) -> String {
    let mut sorted: Vec<char> = Vec::new();
    for &character in characters.iter().filter(|it| it.is_ascii_graphic() && **it != '"') {
        if !sorted.contains(&character) {
            sorted.push(character);
        }
    }
    sorted.sort_by_key(|&it| (it == '-', it != '.', it != '#'));
    sorted.into_iter().collect()
}
