//! Refuses a program that uses what one file cannot carry. Dead code may hold anything.

use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::load::leftover;
use crate::names::{Mention, Program, Resolution, UnitId, UnitKind};
use crate::shake::Marks;
use crate::syntax::Token;

pub fn check(program: &Program, marks: &Marks, graph: &Graph) -> Result<()> {
    let has_proc_macros = program.crates.iter().any(|krate| krate.target.is_proc_macro);
    for (id, _) in program.units().filter(|&(id, _)| has_proc_macros && marks.is_live(id)) {
        proc_macros_in(program, id)?;
    }
    let mut reached = program.units().filter(|&(id, _)| marks.is_reached(id));
    reached.try_for_each(|(id, _)| leftover(program, id, graph))
}

fn proc_macros_in(program: &Program, id: UnitId) -> Result<()> {
    let unit = &program[id];
    for mention in &unit.mentions {
        if let Mention::Path(path, namespace, site) = mention
            && let Some(name) = path.segments.last()
        {
            proc_macro(program, &program.resolve(path, *namespace, *site), name)?;
        }
    }
    // An import that a macro writes cannot be dropped.
    if let Some(import) = unit.as_import().filter(|_| unit.is_expanded) {
        for found in program.imported(id) {
            proc_macro(program, found, &import.path.segments[0])?;
        }
    }
    Ok(())
}

fn proc_macro(program: &Program, found: &Resolution, name: &Token) -> Result<()> {
    let macros = found.units().filter(|&id| matches!(program[id].kind, UnitKind::Macro { .. }));
    let mut homes = macros.map(|id| &program.crate_of(id).target);
    let Some(home) = homes.find(|target| target.is_proc_macro) else { return Ok(()) };
    let cause = format!(
        "`{}` is a procedural macro from the crate {}, and a single file cannot hold one",
        name.text, home.package.name
    );
    Err(Error::at(&program.place(name), cause))
}
