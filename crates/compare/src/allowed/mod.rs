//! The differences that do not count. `docs/internals/same-program.md` lists them, with reasons.

pub mod captures;
pub mod frees;
pub mod messages;
pub mod observed;
pub mod panics;
pub mod slice_iter;
pub mod types;

use crate::BUNDLE_CRATE;

/// Whether a function of the bundle is surely std's, and so the same in every edition.
pub fn is_stds(path: &str) -> bool {
    let start = path.trim_start_matches('<');
    ["core::", "alloc::", "std::", "hashbrown::"].iter().any(|name| start.starts_with(name))
        && !(path.starts_with('<') && path.contains(&format!("{BUNDLE_CRATE}::")))
}
