//! The names that a program gets by a glob.

use grid_core::*;
use own::*;

/// What a contestant's own library may well export. A name that grid-core's root also had would
/// be ambiguous.
#[allow(non_camel_case_types)]
mod own {
    macro_rules! structs {
        ($($name:ident)*) => { $(pub struct $name;)* };
    }
    structs!(dijkstra zero_one_bfs components run_batch run_interactive search output);
    structs!(Components Dialogue Lines Output Print);
}

/// The check is that this compiles.
#[test]
fn other_globs_do_not_clash() {
    let _: Option<Pos> = None;
    type Named = (search, output, Components, Dialogue, Lines, Output, Print);
    let _: Option<Named> = None;
    let _ = (dijkstra, zero_one_bfs, components, run_batch, run_interactive);
}
