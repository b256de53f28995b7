//! All that a solution needs, for `use grid_core::prelude::*`.

pub use std::process::ExitCode;

pub use crate::dialogue::Dialogue;
pub use crate::output::{Output, Print};
pub use crate::run::{run_batch, run_interactive};
pub use crate::search::components::{Components, components};
pub use crate::search::weighted::{dijkstra, zero_one_bfs};
pub use crate::{Grid, Input, InputError, Move, Pos, Result, Search, Size, Space, bfs, run, sweep};
