//! A block's last expression `E`, on the way down from edition 2024.
//!
//! It becomes `match () { _ => E }`, since an arm drops its temporaries when it ends, in every
//! edition. `let value = E; value` would do so too, but `E` would lose the type that is expected of it.

use super::{Rewrite, is_beside, temporaries};
use crate::syntax::{Kind, Node};

/// These macros of std leave their arguments' temporaries to the code around them.
const LENDING_MACROS: [&str; 6] = ["dbg", "format", "matches", "vec", "write", "writeln"];

/// The temporaries that an older edition would drop after something else.
pub fn temporaries_that_move(tail: Node) -> Vec<Node> {
    use Kind::*;
    let Some((list, block)) = tail.parent().and_then(|it| Some((it, it.parent()?))) else {
        return Vec::new();
    };
    // These drop all temporaries when their block ends.
    let is_scope = block.parent().is_some_and(|owner| {
        matches!(owner.kind(), FN | CLOSURE_EXPR | MATCH_ARM | EXPR_STMT)
            || matches!(owner.kind(), IF_EXPR | LOOP_EXPR | WHILE_EXPR | FOR_EXPR)
    });
    let may_declare = |statement: Node| {
        statement.kind() == LET_STMT
            || statement.kind() == EXPR_STMT && statement.child(MACRO_EXPR).is_some()
    };
    // `let x = { &make() };` keeps the value for as long as `x`.
    let is_extended =
        matches!(tail.kind(), REF_EXPR | TUPLE_EXPR | ARRAY_EXPR | RECORD_EXPR | CAST_EXPR)
            && tail.descendants().chain([tail]).any(|node| node.kind() == REF_EXPR);
    let can_show = if is_scope { list.children().any(may_declare) } else { !is_extended };
    if !can_show || !is_expression_with_operands(tail) || tail.attributes().next().is_some() {
        return Vec::new();
    }
    let mut found = temporaries::of_value(tail);
    found.retain(|node| node.kind() != MACRO_EXPR || may_lend(*node));
    found
}

/// Loops drop their own temporaries, and a nested block or an item is looked at by itself.
fn is_expression_with_operands(node: Node) -> bool {
    use Kind::*;
    matches!(
        node.kind(),
        CALL_EXPR
            | METHOD_CALL_EXPR
            | FIELD_EXPR
            | INDEX_EXPR
            | MATCH_EXPR
            | TRY_EXPR
            | AWAIT_EXPR
            | BIN_EXPR
            | PREFIX_EXPR
            | REF_EXPR
            | CAST_EXPR
            | RANGE_EXPR
            | PAREN_EXPR
            | TUPLE_EXPR
            | ARRAY_EXPR
            | RECORD_EXPR
            | RETURN_EXPR
            | BREAK_EXPR
            | MACRO_EXPR
    )
}

/// Whether it is such a macro, with a call among its arguments.
fn may_lend(call: Node) -> bool {
    let tokens = call.tokens();
    let Some(bang) = tokens.iter().position(|token| token.kind == Kind::BANG) else { return false };
    LENDING_MACROS.contains(&tokens[bang - 1].text)
        && tokens[bang + 2..].iter().any(|token| token.kind == Kind::L_PAREN)
}

/// `None` if it is put together by a macro, and so is no one stretch of `text`.
pub fn in_own_scope(tail: Node, is_in_macro: bool, text: &str) -> Option<Rewrite> {
    let (first, last) = (tail.tokens().first()?, tail.tokens().last()?);
    let (start, end) = (first.start, last.range().end);
    let is_whole = || {
        is_beside(first, last)
            && start < end
            && text[..start].trim_end().ends_with(['{', ';', '}'])
            && text[end..].trim_start().starts_with('}')
    };
    if is_in_macro && !is_whole() {
        return None;
    }
    let opening = (start..start, "match () { _ => ".to_owned());
    Some(Rewrite { replacements: vec![opening], closing: (end, " }".to_owned()) })
}
