//! Edition 2015 lets a trait's method leave its parameters unnamed. The parser does not, nor does
//! any later edition, so they are named `_`.

use crate::source::Edits;
use crate::syntax::{Kind, Token, tree_len};

pub fn name_parameters(tokens: &[Token]) -> Edits {
    let mut edits = Edits::default();
    for start in (0..tokens.len()).filter(|&at| tokens[at].kind == Kind::TRAIT_KW) {
        let body = first_group(&tokens[start..], Kind::L_CURLY);
        for at in
            (1..body.len()).filter(|&at| body[at - 1].kind == Kind::FN_KW && body[at].is_word())
        {
            let mut parameters = first_group(&body[at..], Kind::L_PAREN);
            while let Some(first) = parameters.first() {
                let len = find_outside_angles(parameters, Kind::COMMA).unwrap_or(parameters.len());
                let has = |kind| find_outside_angles(&parameters[..len], kind).is_some();
                if !has(Kind::COLON) && !has(Kind::SELF_KW) && !has(Kind::DOLLAR) {
                    edits.insert(first.start, "_: ");
                }
                parameters = parameters.get(len + 1..).unwrap_or_default();
            }
        }
    }
    edits
}

/// What is between the first brackets of a kind.
fn first_group<'t, 'a>(tokens: &'t [Token<'a>], open: Kind) -> &'t [Token<'a>] {
    let group = find_outside_angles(tokens, open).map_or(&[][..], |at| &tokens[at..]);
    group.get(1..tree_len(group).saturating_sub(1)).unwrap_or_default()
}

/// The first token of a kind that is in no brackets, and is no part of `::` or `->`.
fn find_outside_angles(tokens: &[Token], kind: Kind) -> Option<usize> {
    let (mut at, mut angles) = (0, 0);
    while let Some(token) = tokens.get(at) {
        let is_operator = token.joint && matches!(token.kind, Kind::COLON | Kind::MINUS);
        let len = if token.opens() || is_operator { tree_len(&tokens[at..]) } else { 1 };
        if token.kind == kind && angles == 0 && (len == 1 || token.opens()) {
            return Some(at);
        }
        angles += i32::from(token.kind == Kind::L_ANGLE) - i32::from(token.kind == Kind::R_ANGLE);
        at += len;
    }
    None
}
