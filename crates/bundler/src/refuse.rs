//! Refuses a program that uses what one file cannot carry. Dead code may hold anything.

use crate::error::Result;
use crate::graph::Graph;
use crate::load::leftover;
use crate::names::Program;
use crate::shake::Marks;

pub fn check(program: &Program, marks: &Marks, graph: &Graph) -> Result<()> {
    let mut reached = program.units().filter(|&(id, _)| marks.is_reached(id));
    reached.try_for_each(|(id, _)| leftover(program, id, graph))
}
