//! Input, output, grids and search for online-judge problems.
//!
//! A solution imports the [`prelude`], and its `main` hands a `solve` to
//! [`run_batch`](prelude::run_batch) or [`run_interactive`](prelude::run_interactive). Positions
//! are (row, column) everywhere, and a step off the edge is `None`.
//!
//! New names go into the prelude. One here could clash with another glob's in a program that says
//! `use grid_core::*`.
//!
//! ```no_run
//! use grid_core::prelude::*;
//!
//! fn solve(input: &mut Input, out: &mut Output) -> Result<()> {
//!     let size = input.read()?;
//!     let maze = input.char_grid(size)?;
//!     let search = maze.flood([Pos::ORIGIN], Move::SIDES, |&cell| cell == '.');
//!     out.line(or_else(search.distance(size.bottom_right()), -1));
//!     Ok(())
//! }
//!
//! fn main() -> ExitCode {
//!     run_batch(solve)
//! }
//! ```

mod dialogue;
mod grid;
mod input;
mod output;
mod position;
pub mod prelude;
mod run;
mod search;
mod space;
mod sweep;

pub use grid::Grid;
pub use input::{Input, InputError, Result};
pub use position::{Move, Pos, Size};
pub use run::run;
pub use search::Search;
pub use search::breadth_first::bfs;
pub use space::Space;
pub use sweep::sweep;

#[cfg(feature = "source")]
#[doc(hidden)]
pub mod source;
