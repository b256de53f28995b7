//! Before 2021, an array's `into_iter()` is its `iter()`, and rustc's fix writes that.

use crate::compare::ir::{Body, Instruction, Token};
use crate::compare::pairing::Both;

/// The array that each call is given, if the two are those calls.
pub fn operands<'t>(calls: Both<(&Body<'t>, &Instruction<'t>)>) -> Option<Both<Vec<Token<'t>>>> {
    let tokens = calls.map(|(_, call)| &call.tokens[..]);
    if tokens.original.len() + 2 != tokens.bundle.len() {
        return None;
    }
    let paths = calls.try_map(|(body, call)| Some(body.callee(call)?.path()))?;
    let array = paths.original.strip_prefix("<&[")?;
    let array = array.strip_suffix("] as core::iter::traits::collect::IntoIterator>::into_iter")?;
    let [.., Token::Word(length), Token::Word(")")] = *tokens.bundle else { return None };
    let is_iter = paths.bundle.starts_with("<[") && paths.bundle.ends_with("]>::iter");
    let original = tokens.original[tokens.original.len() - 2];
    let bundle = tokens.bundle[tokens.bundle.len() - 4];
    (is_iter && array.rsplit_once("; ")?.1 == length)
        .then(|| Both { original: vec![original], bundle: vec![bundle] })
}
