//! The differences that do not count. `docs/same-program.md` lists them, each with its reason.

pub mod array_iter;
pub mod captures;
pub mod closures;
pub mod frees;
pub mod messages;
pub mod panics;
