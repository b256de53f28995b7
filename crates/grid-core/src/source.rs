//! The library's own text, for `xtask init` to copy into a workspace. The copy lacks this module.
#![allow(clippy::incompatible_msrv, reason = "no bundle holds this")]

/// How `lib.rs` ends here, and not in the copy.
const DECLARATION: &str = "\n#[cfg(feature = \"source\")]\n#[doc(hidden)]\npub mod source;\n";
const LIB: &str = include_str!("lib.rs");

macro_rules! entry {
    ($path:literal) => {
        (concat!("src/", $path), include_str!($path))
    };
}

/// Each file's path from the crate's folder, and its text. They need no dependency, even to test.
pub const FILES: &[(&str, &str)] = &[
    ("src/lib.rs", LIB.split_at(LIB.len() - DECLARATION.len()).0),
    entry!("dialogue.rs"),
    entry!("grid.rs"),
    entry!("grid/sums.rs"),
    entry!("grid/turns.rs"),
    entry!("input.rs"),
    entry!("input/lines.rs"),
    entry!("input/numbers.rs"),
    entry!("input/values.rs"),
    entry!("input/whole.rs"),
    entry!("output.rs"),
    entry!("output/print.rs"),
    entry!("position.rs"),
    entry!("prelude.rs"),
    entry!("run.rs"),
    entry!("search.rs"),
    entry!("search/breadth_first.rs"),
    entry!("search/carrying.rs"),
    entry!("search/components.rs"),
    entry!("search/fifo.rs"),
    entry!("search/findings.rs"),
    entry!("search/on_grid.rs"),
    entry!("search/radix_queue.rs"),
    entry!("search/tables.rs"),
    entry!("search/walk.rs"),
    entry!("search/weighted.rs"),
    entry!("space.rs"),
    entry!("sweep.rs"),
];
