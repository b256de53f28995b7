//! Reads a licence expression, such as `(MIT OR Apache-2.0) AND BSD-3-Clause`.

use std::iter::Peekable;

/// From those that ask least of a bundle. MIT's text is shared with other crates.
const PREFERRED: [&str; 7] =
    ["MIT", "MIT-0", "0BSD", "CC0-1.0", "Unlicense", "BSL-1.0", "Apache-2.0"];

/// Every licence and exception that it names.
pub fn all(expression: &str) -> impl Iterator<Item = &str> {
    words(expression).filter(|word| !matches!(*word, "(" | ")" | "/" | "OR" | "AND" | "WITH"))
}

/// The licences to comply with, taking the easier wherever there is a choice.
pub fn lightest(expression: &str) -> Vec<&str> {
    either(&mut words(expression).peekable())
}

fn words(expression: &str) -> impl Iterator<Item = &str> {
    let pieces = expression.split([' ', '+']).flat_map(|it| it.split_inclusive(['(', ')', '/']));
    let split = pieces.map(|it| it.split_at(it.trim_end_matches(['(', ')', '/']).len()));
    split.flat_map(|(word, sign)| [word, sign]).filter(|word| !word.is_empty())
}

fn either<'e>(words: &mut Peekable<impl Iterator<Item = &'e str>>) -> Vec<&'e str> {
    let mut choices = vec![both(words)];
    while words.next_if(|&word| word == "OR" || word == "/").is_some() {
        choices.push(both(words));
    }
    let burden = |id: &&str| PREFERRED.iter().position(|it| it == id).unwrap_or(PREFERRED.len());
    choices.into_iter().min_by_key(|ids| ids.iter().map(burden).sum::<usize>()).unwrap_or_default()
}

fn both<'e>(words: &mut Peekable<impl Iterator<Item = &'e str>>) -> Vec<&'e str> {
    let mut ids = Vec::new();
    while let Some(word) = words.next_if(|&word| !matches!(word, "OR" | "/" | ")")) {
        match word {
            "AND" => {}
            "WITH" => drop(words.next()),
            "(" => {
                ids.extend(either(words));
                words.next();
            }
            id => ids.push(id),
        }
    }
    ids
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("", "")]
    #[case("BSD-2-Clause OR Apache-2.0 OR MIT", "MIT")]
    #[case("Zlib/Apache-2.0", "Apache-2.0")]
    #[case("MPL-2.0+", "MPL-2.0")]
    #[case("(Apache-2.0 OR MIT) AND BSD-3-Clause", "MIT BSD-3-Clause")]
    #[case("Apache-2.0 WITH LLVM-exception OR Zlib AND MIT", "Apache-2.0")]
    fn the_easier_licence_is_taken(#[case] expression: &str, #[case] taken: &str) {
        assert_eq!(super::lightest(expression).join(" "), taken);
    }
}
