//! Drops every comment and space that the token stream does not depend on.

use super::sensitive::{Sensitivity, covers, quoted};
use crate::Edition;
use crate::krate::CrateId;
use crate::syntax::{Comment, Kind, SyntaxError, Token, comments, lex};

/// Past this, a space that has to stay becomes a line break: some editors choke on one long line.
const LINE_LENGTH: usize = 160;

/// Two operator characters that would lex as one token, or start a comment, if they touched.
const GLUED: &str = ":: -> <- => == != <= >= && || << >> .. .= += -= *= /= %= ^= &= |= // /* ##";

pub fn minify(
    text: &str,
    edition: Edition,
    sensitivity: &Sensitivity,
) -> Result<String, SyntaxError> {
    let tokens = lex(text, CrateId(0), edition)?;
    let (keeps_docs, keeps_spaces) = (quoted(&tokens), sensitivity.to_spaces(&tokens));
    let mut out = String::with_capacity(text.len() / 2);
    let mut line_start = 0;
    for (at, token) in tokens.iter().enumerate() {
        if let Some(previous) = tokens[..at].last() {
            let gap = previous.range().end..token.start;
            let docs =
                if covers(&keeps_docs, &gap) { comments(text, gap.clone()) } else { Vec::new() };
            for (_, range) in docs.into_iter().filter(|(kind, _)| *kind != Comment::Plain) {
                out.extend([" ", &text[range], "\n"]);
            }
            if !gap.is_empty() && (covers(&keeps_spaces, &gap) || must_stay_apart(previous, token))
            {
                let is_long = out.len() - line_start > LINE_LENGTH;
                line_start = if is_long { out.len() } else { line_start };
                out.push(if is_long { '\n' } else { ' ' });
            }
        }
        out.push_str(token.text);
    }
    Ok(out)
}

fn must_stay_apart(left: &Token, right: &Token) -> bool {
    let is_wordy = |c: char| c.is_alphanumeric() || c == '_' || !c.is_ascii();
    let is_number = |token: &Token| matches!(token.kind, Kind::INT_NUMBER | Kind::FLOAT_NUMBER);
    let (Some(last), Some(first)) = (left.text.chars().next_back(), right.text.chars().next())
    else {
        return false;
    };
    // A word before a quote or `#` is a prefix, and one after a literal is a suffix.
    let ends_open = is_wordy(last) || left.kind.is_literal();
    ends_open && (is_wordy(first) || matches!(first, '"' | '\'' | '#'))
        || is_number(left) && first == '.'
        || last == '#' && first == '"'
        || GLUED.split(' ').any(|pair| pair.chars().eq([last, first]))
}

#[cfg(test)]
mod tests {
    use proc_macro2::{Spacing, TokenStream, TokenTree};

    use super::*;

    const PIECES: &str = r##"a r b br c k _ é r#if if 1 1. 1.0 0x1e 1e3 1u8 'a' b'x' 'a 'static "s" r"s" r#"s"# b"s"
        + - * / % ^ ! & | && || << >> += -= <<= >>= = == != < > <= >= @ . .. ... ..= , ; : :: -> => <- # $ ? ~
        () [x] {1}"##;
    const GAPS: [&str; 5] = [" ", "\n", "  \t", " /* a /* b */ */ ", " // c\n"];

    /// The tokens that an independent lexer sees, with operators glued as rustc glues them.
    fn tokens_of(text: &str) -> Vec<String> {
        let operators: Vec<&str> =
            PIECES.split_whitespace().chain(["*=", "/=", "%=", "^=", "&=", "|="]).collect();
        let mut tokens: Vec<String> = Vec::new();
        let mut touches = false;
        for tree in text.parse::<TokenStream>().unwrap_or_else(|_| panic!("cannot lex {text}")) {
            let joint = matches!(&tree, TokenTree::Punct(p) if p.spacing() == Spacing::Joint);
            match tokens.last_mut() {
                Some(last) if touches && operators.contains(&format!("{last}{tree}").as_str()) => {
                    last.push_str(&tree.to_string());
                }
                _ => tokens.push(tree.to_string()),
            }
            touches = joint;
        }
        tokens
    }

    #[test]
    fn minifying_keeps_the_token_stream() {
        let pieces: Vec<&str> = PIECES.split_whitespace().collect();
        let mut random = fastrand::Rng::with_seed(14714);
        for _ in 0..5_000 {
            let mut text = String::new();
            for _ in 0..random.usize(2..12) {
                text.extend([
                    pieces[random.usize(..pieces.len())],
                    GAPS[random.usize(..GAPS.len())],
                ]);
            }
            let small = minify(&text, Edition::E2024, &Sensitivity::default()).unwrap();
            assert_eq!(tokens_of(&small), tokens_of(&text), "{text:?} became {small:?}");
            assert!(small.len() < text.len() && !small.contains("  "));
        }
    }

    #[test]
    fn only_spaces_that_matter_stay() {
        let text = "fn f(a: &i32) -> i32 { /// doc\n 1 / *a + stringify!(a + b).len() as i32 }";
        let small = minify(text, Edition::E2021, &Sensitivity::default()).unwrap();
        assert_eq!(small, "fn f(a:&i32)->i32{1/ *a+stringify!(a + b).len()as i32}");
    }
}
