//! KaTeX, as on AtCoder. It puts each subscript and exponent on a line of its own.

/// Follows a subscript, and no exponent.
const ZERO_WIDTH: char = '\u{200B}';
/// Stands where a formula's MathML was, which starts a line even within a sentence.
const REMOVED: char = '\u{1}';
const MAX_SYMBOLS: usize = 120;
const MAX_NESTING: usize = 3;

pub fn is_used_in(text: &str) -> bool {
    regex!("\n\u{200B}\n |[≤<*]10 \n\\d+\n|from Standard Input|標準入力").is_match(text)
}

pub fn plain(text: &str) -> String {
    let has_mathml = regex!(r"(?m)^≤$").is_match(text);
    let mut text = if has_mathml { without_mathml(text) } else { format!("{text}\n ") };
    for _ in 0..MAX_NESTING {
        for _ in 0..MAX_NESTING {
            let lowered = regex!(" \n([^\n\u{200B}]+)\n\u{200B}\n ").replace_all(&text, "_{$1}");
            text =
                regex!(" \n([^\n \u{200B}]{1,24})\n ").replace_all(&lowered, "^{$1}").into_owned();
        }
        // Two things above each other, of which the lower comes first.
        let stacked = regex!("(.?) \n([^\n\u{200B}]+)\n([^\n\u{200B}]+)\n\u{200B}\n (\\)?)");
        text = stacked
            .replace_all(&text, |it: &regex_lite::Captures| {
                let (before, lower, upper, after) = (&it[1], &it[2], &it[3], &it[4]);
                match before {
                    "(" if after == ")" => format!("binomial({upper},{lower})"),
                    _ if before
                        .starts_with(|c: char| c.is_ascii_alphabetic() || "∑∏".contains(c)) =>
                    {
                        format!("{before}_{{{lower}}}^{{{upper}}}{after}")
                    }
                    _ => format!("{before}({upper})/({lower}){after}"),
                }
            })
            .into_owned();
    }
    let joined = regex!("([ (、]|[ぁ-ん])\u{1}").replace_all(&text, "$1");
    joined.replace(REMOVED, "\n").replace(ZERO_WIDTH, "")
}

/// On some pages each formula comes twice: first a symbol to a line, and then as usual.
fn without_mathml(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((line, after)) = rest.split_once('\n') {
        kept += line;
        let length = mathml_length(after);
        kept.push(if length > 0 { REMOVED } else { '\n' });
        // The second copy is kept whole, so that none of its lines is taken for MathML.
        let count = visible(&after[..length]).count();
        let last = visible(&after[length..]).take(count).last();
        let end = length + last.map_or(0, |(at, character)| at + character.len_utf8());
        kept += &after[length..end];
        rest = &after[end..];
    }
    kept + rest + "\n "
}

/// The most lines at the start whose characters come again right after them, in any order.
fn mathml_length(text: &str) -> usize {
    let is_symbol = |line: &&str| {
        regex!("^([^ \u{200B}\n\u{3000}-\u{9FFF}]{1,19}| )\n$").is_match(line) && *line != "Input\n"
    };
    let sorted = |text: &str, count| {
        let mut characters: Vec<_> = visible(text).map(|it| it.1).take(count).collect();
        characters.sort_unstable();
        characters
    };
    if text.starts_with(' ') {
        return 0;
    }
    let (mut end, mut longest) = (0, 0);
    for line in text.split_inclusive('\n').take_while(is_symbol).take(MAX_SYMBOLS) {
        end += line.len();
        let symbols = sorted(&text[..end], usize::MAX);
        if symbols == sorted(&text[end..], symbols.len()) {
            longest = end;
        }
    }
    longest
}

fn visible(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().filter(|&(_, it)| !it.is_whitespace() && it != ZERO_WIDTH)
}
