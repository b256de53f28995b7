//! Lays out what a macro wrote, which comes as one run of tokens, so that a person can read it.

use crate::syntax::{Kind, Token, macro_arguments};

/// `tokens` are those of `text`. Tokens that touch there still do, and `indent` opens each new line.
pub fn lay_out(text: &str, tokens: &[Token], indent: &str) -> String {
    let quoted = macro_arguments(tokens, |name| name == "stringify");
    let (mut out, mut open) = (String::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let is_in_block = open.last().is_none_or(|&kind| kind == Kind::L_CURLY);
        if token.closes() {
            open.pop();
        }
        if let Some(last) = tokens[..at].last() {
            let gap = &text[last.range().end..token.start];
            if quoted.iter().any(|range| range.start < token.start && token.start < range.end) {
                out.push_str(gap);
            } else if is_in_block && ends_line(last, token) {
                let depth = open.iter().filter(|&&kind| kind == Kind::L_CURLY).count();
                out.extend(["\n", indent, &"    ".repeat(depth)]);
            } else if !gap.is_empty() && !belong_together(&tokens[..at], token) {
                out.push(' ');
            }
        }
        out.push_str(token.text);
        open.extend(token.opens().then_some(token.kind));
    }
    out
}

fn ends_line(last: &Token, next: &Token) -> bool {
    match (last.kind, next.kind) {
        (Kind::L_CURLY, Kind::R_CURLY) | (Kind::R_CURLY, Kind::ELSE_KW) => false,
        (Kind::L_CURLY | Kind::SEMICOLON, _) | (_, Kind::R_CURLY) => true,
        (Kind::R_CURLY, _) => next.is_word() || next.kind == Kind::POUND,
        _ => false,
    }
}

/// Only where one side is a word or a bracket, since two signs could join into another.
fn belong_together(before: &[Token], next: &Token) -> bool {
    let [earlier @ .., last] = before else { return false };
    let ends_operand =
        last.kind == Kind::IDENT || last.closes() || matches!(last.text, "self" | "Self" | "crate");
    let follows_colons =
        last.text == ":" && earlier.last().is_some_and(|it| it.joint && it.text == ":");
    match (last.text, next.text) {
        ("(" | "[", _)
        | (_, ")" | "]" | "," | ";")
        | ("#", "[")
        | ("$", "(")
        | ("!", "(" | "[") => true,
        (_, "(" | "[" | "." | ":" | "?") => ends_operand,
        (_, "!") => ends_operand && !next.joint,
        ("." | "$", _) => next.is_word(),
        ("&", _) if next.is_word() || next.kind == Kind::LIFETIME_IDENT => {
            earlier.last().is_some_and(|it| matches!(it.text, "(" | "," | ":" | "="))
        }
        _ => follows_colons && next.is_word(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Edition;
    use crate::krate::CrateId;
    use crate::syntax::lex;

    #[test]
    fn a_run_of_tokens_becomes_lines() {
        let text = "fn f (a : [u8 ; 2]) { if a [0] != 1 { std :: println ! (\"{}\" , 1 . max (2)) ; } \
                    else {} stringify ! (a :: b) }";
        let lines = [
            "fn f(a: [u8; 2]) {",
            "     if a[0] != 1 {",
            "         std::println!(\"{}\", 1 .max(2));",
            "     } else {}",
            "     stringify!(a :: b)",
            " }",
        ];
        let tokens = lex(text, CrateId(0), Edition::E2021).unwrap();
        assert_eq!(lay_out(text, &tokens, " "), lines.join("\n"));
    }
}
