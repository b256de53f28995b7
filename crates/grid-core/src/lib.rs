//! Input, positions, grids and search for online-judge problems.
//!
//! A solution is a `parse` that reads an [`Input`], a pure `solve`, and a `main` that hands
//! both to [`run`]. Positions are (row, column) everywhere, and a step off the edge is `None`.
//! [`Grid::flood`] searches a maze, and [`bfs`] any states that can be numbered.
//!
//! ```
//! use grid_core::{Input, Move, Pos, Size};
//!
//! let mut input = Input::new("2 3\n.#.\n...\n");
//! let size = Size { rows: input.number("H", 1..=100)?, cols: input.number("W", 1..=100)? };
//! let maze = input.char_grid(size)?;
//! let search = maze.flood([Pos::ORIGIN], Move::SIDES, |&cell| cell == '.');
//! assert_eq!(search.distance(Pos::new(0, 2)), Some(4));
//! # Ok::<(), grid_core::InputError>(())
//! ```

mod grid;
mod input;
mod position;
mod run;
mod search;
mod sweep;
mod text;

pub use grid::Grid;
pub use input::{Input, InputError, Result};
pub use position::{Move, Pos, Size};
pub use run::run;
pub use search::{Search, Space, bfs};
pub use sweep::sweep;
