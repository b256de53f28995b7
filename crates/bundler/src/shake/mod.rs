//! Stage 3: drops what the program cannot reach, and refuses what it reaches but we cannot carry.

mod impls;
mod mark;
mod std_traits;
mod sweep;
mod templates;

use mark::Marker;

use crate::error::Result;
use crate::krate::Crate;
use crate::load::leftover;
use crate::names::{Forest, Program};

/// With `keep_all`, only the imports of procedural macros go, which could not compile.
pub fn shake(crates: &mut [Crate], keep_all: bool) -> Result<()> {
    let forest = Forest::default();
    let program = Program::index(crates, &forest)?;
    let mut marker = Marker::new(&program);
    marker.mark_roots();
    marker.spread()?;
    for (id, _) in program.units().filter(|&(id, _)| marker.is_live(id)) {
        leftover(&program, id).map_or(Ok(()), Err)?;
    }
    if keep_all {
        marker.mark_all_but_proc_macros();
        marker.spread()?;
    }
    let edits = sweep::sweep(&program, &marker);
    let is_needed = |krate: &Crate| program.root(krate.id).is_some_and(|root| marker.is_live(root));
    let needed: Vec<bool> = program.crates.iter().map(is_needed).collect();
    edits.apply(crates);
    for krate in crates {
        krate.needed = needed[krate.id.0];
        krate.dependencies.retain(|_, dependency| needed[dependency.0]);
    }
    Ok(())
}
