//! Checks brackets and depth before parsing, since the parser recurses without a limit.

use super::{Kind, SyntaxError, Token};

const MAX_BRACKETS: usize = 1_000;
/// `!!!!x`, `A<A<A<..>>>` and `else if` nest without brackets, at most one level a token.
const MAX_CHAIN: usize = 40_000;

struct OpenBracket<'t, 'a> {
    open: &'t Token<'a>,
    outer_chain: usize,
    outer_angles: usize,
}

pub fn check(tokens: &[Token]) -> Result<(), SyntaxError> {
    let fail = |token: &Token, message: String| Err(SyntaxError { offset: token.start, message });
    let mut levels: Vec<OpenBracket> = Vec::new();
    let (mut chain, mut angles) = (0, 0_usize);
    for (index, token) in tokens.iter().enumerate() {
        chain += usize::from(!token.kind.is_literal());
        if token.opens() {
            levels.push(OpenBracket { open: token, outer_chain: chain, outer_angles: angles });
            angles = 0;
        } else if token.closes() {
            let Some(level) = levels.pop() else {
                return fail(token, format!("`{}` closes nothing", token.text));
            };
            if !matches!((level.open.text, token.text), ("(", ")") | ("[", "]") | ("{", "}")) {
                let (open, close) = (level.open.text, token.text);
                return fail(level.open, format!("this `{open}` is closed by `{close}`"));
            }
            (chain, angles) = (level.outer_chain, level.outer_angles);
        }
        let chain_ends = match token.kind {
            Kind::SEMICOLON => true,
            Kind::COMMA => angles == 0,
            Kind::R_CURLY => tokens.get(index + 1).is_none_or(|next| next.kind != Kind::ELSE_KW),
            _ => false,
        };
        match token.kind {
            _ if chain_ends => (chain, angles) = (levels.last().map_or(0, |l| l.outer_chain), 0),
            Kind::L_ANGLE => angles += 1,
            Kind::R_ANGLE => angles = angles.saturating_sub(1),
            _ => {}
        }
        if levels.len() > MAX_BRACKETS {
            return fail(token, format!("brackets are nested more than {MAX_BRACKETS} deep"));
        }
        if chain > MAX_CHAIN {
            return fail(token, format!("nested too deeply: a chain of over {MAX_CHAIN} tokens"));
        }
    }
    match levels.last() {
        Some(level) => fail(level.open, format!("this `{}` is never closed", level.open.text)),
        None => Ok(()),
    }
}
