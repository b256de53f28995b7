//! The first stage: from what a browser has copied to sentences with plain formulas.
//!
//! Whatever the site, `1 ≤ Aᵢ ≤ 2 × 10⁵` comes out as `$1≤A_{i}≤2*10^{5}$`.

mod formulas;
mod katex;
mod mathjax;
mod tex;

use unicode_normalization::UnicodeNormalization;

/// A section is cut off here. Real ones are far shorter.
const MAX_SECTION_BYTES: usize = 12_000;
const MAX_LINE_BYTES: usize = 3000;
/// The text that is read on either side of the heading of the input.
const CONTEXT_BYTES: usize = 30_000;

/// MathJax copies 2ⁿ as `2n`, and both n² and the fraction n/2 as `n2`. The samples tell which.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flattening {
    Products,
    Powers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Story,
    Constraints,
    Input,
    Output,
}

#[derive(Debug)]
pub struct Sentence {
    pub section: Section,
    pub text: String,
}

pub struct Statement {
    pub sentences: Vec<Sentence>,
    pub is_interactive: bool,
    pub flattening: Flattening,
}

/// `None` ends what is read.
const HEADINGS: [(&str, Option<Section>); 16] = [
    ("Constraints", Some(Section::Constraints)),
    ("制約", Some(Section::Constraints)),
    ("Input", Some(Section::Input)),
    ("Input format", Some(Section::Input)),
    ("入力", Some(Section::Input)),
    ("Output", Some(Section::Output)),
    ("Output format", Some(Section::Output)),
    ("出力", Some(Section::Output)),
    ("Interaction", Some(Section::Output)),
    ("Example", None),
    ("Examples", None),
    ("Sample Input", None),
    ("入力例", None),
    ("Scoring", None),
    ("Note", None),
    ("InputCopy", None),
];

impl Statement {
    /// `None` if the text has no section on input.
    pub fn of(copied: &str, flattening: Flattening) -> Option<Self> {
        let text = plain_characters(copied);
        let is_interactive = regex!(
            r"(?m)^(Interaction|Input and Output|入出力) *$|is an interactive (problem|task)|problem is interactive|インタラクティブ"
        )
        .is_match(&text);
        let input = regex!(
            r"(?m)^ *(Input( [Ff]ormat| and Output)?|入出?力) *$|[Tt]he (first|only) (input )?line"
        )
        .find(&text)?;
        let start = text.floor_char_boundary(input.start().saturating_sub(CONTEXT_BYTES));
        let text = &text[start..text.floor_char_boundary(input.start() + CONTEXT_BYTES)];
        let text = if tex::is_used_in(text) {
            tex::plain(text)
        } else if katex::is_used_in(text) {
            katex::plain(text)
        } else {
            mathjax::plain(text, flattening)
        };
        let sentences = sentences(&text);
        let has_formula =
            sentences.iter().any(|it| it.section != Section::Story && it.text.contains('$'));
        (has_formula || is_interactive).then_some(Self { sentences, is_interactive, flattening })
    }

    /// Each with its index among all sentences.
    pub fn section(&self, section: Section) -> impl Iterator<Item = (usize, &str)> {
        let all = self.sentences.iter().enumerate();
        all.filter(move |(_, it)| it.section == section).map(|(index, it)| (index, &it.text[..]))
    }

    pub fn mentions(&self, words: &regex_lite::Regex) -> bool {
        self.sentences.iter().any(|it| it.section != Section::Output && words.is_match(&it.text))
    }
}

/// One spelling for each sign.
fn plain_characters(copied: &str) -> String {
    const SPELLINGS: [(&str, &str); 12] = [
        ("a...z", "a-z"),
        ("a–z", "a-z"),
        ("A–Z", "A-Z"),
        ("\r\n", "\n"),
        ("\r", "\n"),
        ("\u{200B}\t", "\u{200B}"),
        ("\n\u{E020}\n=", "≠"),
        ("\u{E020}=", "≠"),
        ("...", "…"),
        ("<=", "≤"),
        (">=", "≥"),
        ("$$$", "$"),
    ];
    let thin = ['\u{2009}', '\u{200A}', '\u{2006}', '\u{202F}', '\u{2061}', '\u{FEFF}'];
    let text: String = copied.replace(thin, "").replace('²', "^{2}").nfkc().collect();
    let text = SPELLINGS.iter().fold(text, |text, (from, to)| text.replace(from, to));
    let sign = |sign| match sign {
        '−' => '-',
        '⋅' | '×' | '·' | '∗' => '*',
        '∣' => '|',
        '⩽' | '≦' => '≤',
        '⩾' | '≧' => '≥',
        '⋯' => '…',
        '’' | '‘' => '\'',
        '“' | '”' | '«' | '»' => '"',
        'ℓ' => 'l',
        '\n' => '\n',
        _ if char::is_control(sign) => ' ',
        _ => sign,
    };
    text.chars().map(sign).collect()
}

fn sentences(text: &str) -> Vec<Sentence> {
    let heading = |line: &str| {
        let title = regex!(r"( ?\d+(Copy)?)?:?$").replace(line, "");
        HEADINGS.iter().find(|(name, _)| {
            name.eq_ignore_ascii_case(&title) && !title.starts_with(char::is_lowercase)
        })
    };
    let lines =
        text.lines().map(str::trim).filter(|line| (1..MAX_LINE_BYTES).contains(&line.len()));
    let has_heading =
        lines.clone().any(|line| matches!(heading(line), Some((_, Some(Section::Input)))));
    let (mut all, mut seen, mut bytes) = (Vec::new(), Vec::new(), 0);
    let mut section = if has_heading { Section::Story } else { Section::Input };
    for line in lines {
        match heading(line) {
            Some((_, Some(next))) if !seen.contains(next) => (section, bytes) = (*next, 0),
            Some(_) if seen.contains(&Section::Input) => break,
            _ if bytes > MAX_SECTION_BYTES => {}
            _ => {
                bytes += line.len();
                let line = formulas::marked(line);
                all.extend(split(&line).map(|text| Sentence { section, text: text.to_owned() }));
            }
        }
        seen.push(section);
        seen.dedup();
    }
    all
}

/// A full stop after a space is one of a grid's characters, and ends nothing.
fn split(line: &str) -> impl Iterator<Item = &str> {
    let ends = regex!(
        r#"([^ ][.?!]) (?:[A-Z][a-z ]|\$)|(。).|([;,]) (?:and |while )?(?:the|in the) (?:second|third|fourth|next|last) (?:input )?(?:line|one)"#
    );
    let mut start = 0;
    let ends =
        ends.captures_iter(line).filter_map(|it| Some(it.iter().skip(1).flatten().next()?.end()));
    let ends =
        ends.filter(|&end| !["i.e.", "e.g."].iter().any(|short| line[..end].ends_with(short)));
    ends.chain([line.len()]).map(move |end| line[std::mem::replace(&mut start, end)..end].trim())
}

/// A sentence as a person would type it.
pub fn readable(sentence: &str) -> String {
    regex!(r"([_^])\{(\w+)\}").replace_all(&sentence.replace('$', ""), "$1$2").into_owned()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::katex("1≤A \ni\n\u{200B}\n ≤2×10 \n5\n ")]
    #[case::katex_with_a_tab("1≤A \r\ni\r\n\u{200B}\t\r\n ≤2×10 \r\n5\r\n ")]
    #[case::katex_with_mathml("1\n≤\nA\ni\n≤\n2\n×\n10\n5\n1≤A \ni\n\u{200B}\n ≤2×10 \n5\n ")]
    #[case::mathjax("1≤Ai≤2⋅105\n")]
    #[case::mathjax_in_other_fonts("1≤𝐴𝑖≤2⋅105\n")]
    #[case::mathjax_twice("1≤Ai≤2⋅1051≤Ai≤2⋅105")]
    #[case::tex(r"$1 \le A_i \le 2 \times 10^5$")]
    fn every_form_gives_one_formula(#[case] formula: &str) {
        let statement = Statement::of(&format!("Input\n{formula}\nOutput\n"), Flattening::Products);
        assert_eq!(statement.unwrap().sentences[0].text, "$1≤A_{i}≤2*10^{5}$");
    }
}
