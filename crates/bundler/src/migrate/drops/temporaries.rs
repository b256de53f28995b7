//! Which parts of an expression may leave a value behind that has to be dropped.

use crate::syntax::{Kind, Node};

/// For `let pattern = value` in a condition; outer ones come before those inside them.
/// With `spare_none`, the value itself does not count if `else` could get only a `None` of it.
pub fn of_condition(condition: Node, spare_none: bool) -> Vec<Node> {
    let (Some(pattern), Some(value)) = (condition.children().next(), condition.children().last())
    else {
        return Vec::new();
    };
    let mut found = Vec::new();
    collect(value, !(spare_none && takes_any_some(pattern)), &mut found);
    found
}

/// For an expression whose value is moved on.
pub fn of_value(value: Node) -> Vec<Node> {
    let mut found = Vec::new();
    collect(value, false, &mut found);
    found
}

fn takes_any_some(pattern: Node) -> bool {
    let is_variable =
        |node: Node| node.name().is_some_and(|name| !name.name().starts_with(char::is_uppercase));
    let mut inside = pattern.children().skip(1).flat_map(Node::descendants);
    pattern.kind() == Kind::TUPLE_STRUCT_PAT
        && pattern.tokens()[0].text == "Some"
        && inside.all(|node| match node.kind() {
            Kind::IDENT_PAT => is_variable(node),
            kind => {
                matches!(kind, Kind::NAME | Kind::REF_PAT | Kind::TUPLE_PAT | Kind::WILDCARD_PAT)
            }
        })
}

/// `is_held` is false where the value is moved on, as an argument is.
fn collect<'a>(node: Node<'a>, is_held: bool, found: &mut Vec<Node<'a>>) {
    use Kind::*;
    let is_value = match node.kind() {
        CALL_EXPR | METHOD_CALL_EXPR | RECORD_EXPR | TUPLE_EXPR | ARRAY_EXPR => true,
        AWAIT_EXPR | TRY_EXPR | BIN_EXPR | BLOCK_EXPR | IF_EXPR | MATCH_EXPR => true,
        // A unit struct, but no variable and no static.
        PATH_EXPR => node.tokens().last().is_some_and(|name| {
            name.text.starts_with(char::is_uppercase) && name.text.contains(char::is_lowercase)
        }),
        _ => false,
    };
    // Whatever becomes of a macro's value, its expansion may have temporaries of its own.
    found.extend((is_held && is_value || node.kind() == MACRO_EXPR).then_some(node));
    for (index, child) in node.children().enumerate() {
        let is_held = match node.kind() {
            CLOSURE_EXPR | BLOCK_EXPR | IF_EXPR | MACRO_EXPR | PATH_EXPR => return,
            PAREN_EXPR => is_held,
            CALL_EXPR => index == 0 && child.kind() != PATH_EXPR,
            METHOD_CALL_EXPR | FIELD_EXPR | INDEX_EXPR | MATCH_EXPR => index == 0,
            // What is left of the base in `..make()`.
            RECORD_EXPR_FIELD_LIST => child.kind() != RECORD_EXPR_FIELD,
            REF_EXPR | PREFIX_EXPR | BIN_EXPR => true,
            _ => false,
        };
        collect(child, is_held, found);
    }
}
