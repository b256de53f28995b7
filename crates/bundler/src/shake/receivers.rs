//! Tells the type of `value` in `value.name()`, where a signature spells it out.
//!
//! That is so for `self`, for a parameter with a type, and for the parameter of a closure that is
//! passed as an `impl Fn`. With `out: &mut Output`, `out.line(..)` does not keep `Input::line`.

use super::impls::head;
use crate::names::{Callee, Namespace, Path, ProgramIndex, UnitId, UnitKind};
use crate::syntax::{Kind, Node};

/// The receiver's type, behind any references, if `call` in the function `user` shows it.
pub fn type_of(program: &ProgramIndex, user: UnitId, call: Node) -> Option<UnitId> {
    let function = &program[user];
    let [name] = call.children().next()?.tokens() else { return None };
    if function.is_expanded || function.node.kind() != Kind::FN {
        return None;
    }
    if name.text == "self" {
        let parameter = function.node.child(Kind::PARAM_LIST)?.child(Kind::SELF_PARAM)?;
        let owner = function.owner.filter(|&it| matches!(program[it].kind, UnitKind::Impl))?;
        // `self: Box<Self>` has methods of its own.
        if parameter.own_token(Kind::COLON).is_some() {
            return None;
        }
        return named_type(program, owner, program[owner].impl_header().1?);
    }
    let [binding] = bindings(program, user, name.text)?[..] else { return None };
    let parameter = binding.parent().filter(|it| it.kind() == Kind::PARAM)?;
    let (list, owner) = (parameter.parent()?, parameter.parent()?.parent()?);
    if !owner.range().contains(&name.start) {
        return None;
    }
    match parameter.children().nth(1) {
        Some(declared) => named_type(program, user, declared),
        None => expected_type(program, user, owner, position(list, parameter)?),
    }
}

/// The patterns in `user` that bind this name. `None` if a macro may bind it too.
fn bindings<'a>(program: &ProgramIndex<'a>, user: UnitId, name: &str) -> Option<Vec<Node<'a>>> {
    let function = &program[user];
    let may_bind = |child: &UnitId| {
        let child = &program[*child];
        matches!(child.kind, UnitKind::Call(callee) if !matches!(callee, Callee::Std(_)))
            && child.arguments().iter().any(|token| token.text == name)
    };
    if function.children.iter().any(may_bind) {
        return None;
    }
    let patterns = function.node.descendants().filter(|node| node.kind() == Kind::IDENT_PAT);
    Some(patterns.filter(|node| node.name().is_some_and(|it| it.text == name)).collect())
}

/// What the function that gets `closure` says of the closure's parameter with this index.
fn expected_type(
    program: &ProgramIndex,
    user: UnitId,
    closure: Node,
    index: usize,
) -> Option<UnitId> {
    let arguments = closure.parent().filter(|it| it.kind() == Kind::ARG_LIST)?;
    let call = arguments.parent().filter(|it| it.kind() == Kind::CALL_EXPR)?;
    let path = Path::of(call.child(Kind::PATH_EXPR)?.child(Kind::PATH)?);
    let found = program.resolve(&path, Namespace::Value, program[user].site);
    let is_variable = !bindings(program, user, path.segments.first()?.text)?.is_empty();
    if is_variable || found.members > 0 || found.definitions.len() != 1 {
        return None;
    }
    let callee = found.units().next()?;
    let parameter = program[callee]
        .node
        .child(Kind::PARAM_LIST)?
        .children()
        .nth(position(arguments, closure)?)?;
    let bound = parameter.child(Kind::IMPL_TRAIT_TYPE)?;
    let inputs = bound.descendants().find(|node| node.kind() == Kind::PARENTHESIZED_ARG_LIST)?;
    named_type(program, callee, inputs.children().nth(index)?.children().next()?)
}

/// The one struct or enum that `node`, within this unit, stands for.
fn named_type(program: &ProgramIndex, within: UnitId, node: Node) -> Option<UnitId> {
    let [named] = head(program, within, node, 0)[..] else { return None };
    let outward = program.outward(within).map(|id| &program[id]);
    let is_hidden =
        outward.flat_map(|unit| unit.parameters()).any(|it| Some(it) == program[named].name);
    (matches!(program[named].kind, UnitKind::Type(_)) && !is_hidden).then_some(named)
}

fn position(list: Node, item: Node) -> Option<usize> {
    list.children().position(|child| child.range() == item.range())
}
