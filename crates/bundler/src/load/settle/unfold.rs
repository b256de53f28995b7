//! Replaces a macro call by its expansion, so that what it writes can be edited for this call alone.

use std::collections::BTreeSet;

use crate::krate::{CrateEdits, CrateId};
use crate::names::{Callee, ProgramIndex, UnitId, UnitKind};
use crate::source::SourceText;
use crate::splice::{Hole, Written};

/// The edits, and the crates that they change. A call that cannot be written out is left.
pub fn calls_leading_to(
    program: &ProgramIndex,
    units: &BTreeSet<UnitId>,
) -> (CrateEdits, BTreeSet<CrateId>) {
    let is_expanded_call =
        |&id: &UnitId| matches!(program[id].kind, UnitKind::Call(Callee::Expanded));
    let outermost =
        units.iter().filter_map(|&id| program.outward(id).filter(is_expanded_call).last());
    let (mut edits, mut changed) = (CrateEdits::default(), BTreeSet::new());
    for call in outermost.collect::<BTreeSet<_>>() {
        let krate = program.crate_of(call);
        let hole = Hole::of_call(program[call].node, krate.source.text());
        if let Some(text) = written_out(program, call, &hole) {
            edits.of(krate.id).replace(hole.range, text);
            changed.insert(krate.id);
        }
    }
    (edits, changed)
}

fn written_out(program: &ProgramIndex, call: UnitId, hole: &Hole) -> Option<SourceText> {
    let krate = program.crate_of(call);
    let &[expansion] = &program[call].children[..] else { return None };
    let root = |home: CrateId| match krate.dependencies.iter().find(|&(_, &id)| id == home) {
        Some((name, _)) => Some(format!("::{name}")),
        None => (home == krate.id).then(|| "crate".to_owned()),
    };
    hole.fill(Written::of_expansion(program[expansion].node.tokens(), root)?, krate).ok()
}
