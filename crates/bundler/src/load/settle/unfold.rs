//! Replaces a macro call by its expansion, so that what it writes can be edited for this call alone.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::krate::{CrateEdits, CrateId};
use crate::macros;
use crate::names::{Callee, Program, UnitId, UnitKind};
use crate::syntax::{Kind, Node, span};

/// The edits, and the crates that they change. A call that cannot be written out is left.
pub fn calls_leading_to(
    program: &Program,
    units: &BTreeSet<UnitId>,
) -> (CrateEdits, BTreeSet<CrateId>) {
    let is_expanded_call =
        |&id: &UnitId| matches!(program[id].kind, UnitKind::Call(Callee::Expanded));
    let outermost =
        units.iter().filter_map(|&id| program.outward(id).filter(is_expanded_call).last());
    let (mut edits, mut changed) = (CrateEdits::default(), BTreeSet::new());
    for call in outermost.collect::<BTreeSet<_>>() {
        if let Some((range, text)) = written_out(program, call) {
            edits.of(program[call].krate).replace(range, text);
            changed.insert(program[call].krate);
        }
    }
    (edits, changed)
}

fn written_out(program: &Program, call: UnitId) -> Option<(Range<usize>, String)> {
    let (unit, krate) = (&program[call], program.crate_of(call));
    let &[expansion] = &unit.children[..] else { return None };
    let expansion = program[expansion].node;
    let text = macros::as_text(expansion.tokens(), |home| {
        let dependency = krate.dependencies.iter().find(|&(_, &id)| id == home);
        dependency
            .map(|(name, _)| format!("::{name}"))
            .or((home == krate.id).then(|| "crate".into()))
    })?;

    let parent = unit.node.parent()?;
    let place = parent.parent().filter(|_| parent.kind() == Kind::MACRO_EXPR);
    let has = |test: fn(Kind) -> bool| expansion.children().any(|child| test(child.kind()));
    if expansion.kind() == Kind::MACRO_ITEMS || has(crate::names::is_item) {
        // An attribute would reach only the first item, and a variable would outlive the call.
        let whole = place.filter(|outer| outer.kind() == Kind::EXPR_STMT).unwrap_or(unit.node);
        let is_plain = whole.tokens()[0].kind != Kind::POUND && !has(|kind| kind == Kind::LET_STMT);
        let is_closed =
            expansion.tokens().last().is_some_and(|last| matches!(last.text, ";" | "}"));
        let range = if is_closed { whole.range() } else { span(unit.bare_call()) };
        return is_plain.then_some((range, text));
    }
    if expansion.children().any(declares_callers_variable) {
        return None;
    }
    let is_one = expansion.children().count() == 1
        && !has(|kind| matches!(kind, Kind::LET_STMT | Kind::EXPR_STMT));
    let text = if is_one { text } else { format!("{{ {text} }}") };
    use Kind::{ARG_LIST, ARRAY_EXPR, CONST, EXPR_STMT, LET_STMT, STATIC, STMT_LIST};
    let stands_alone = place.is_some_and(|outer| {
        matches!(
            outer.kind(),
            ARG_LIST | ARRAY_EXPR | CONST | EXPR_STMT | LET_STMT | STATIC | STMT_LIST
        )
    });
    // A call in braces needs no semicolon before the next statement.
    let is_open_statement = place.is_some_and(|outer| {
        outer.kind() == EXPR_STMT && outer.own_token(Kind::SEMICOLON).is_none()
    });
    let text = match (stands_alone, is_open_statement) {
        (_, true) => format!("{text};"),
        (true, false) => text,
        (false, false) => format!("({text})"),
    };
    Some((span(unit.bare_call()), text))
}

/// Such a variable is in sight after the call, which braces around the expansion would end.
fn declares_callers_variable(statement: Node) -> bool {
    let pattern = statement.children().find(|child| child.kind() != Kind::ATTR);
    statement.kind() == Kind::LET_STMT
        && pattern.is_some_and(|pattern| pattern.tokens().iter().any(|token| token.captured))
}
