//! Lists and grids as text.

use std::fmt::{Display, Write};

use grid_core::Grid;

/// "1 move", or "2 moves".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The items with spaces between them, and a newline.
pub fn line(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut text = String::new();
    for item in items {
        let _ = write!(text, "{item} ");
    }
    text.pop();
    text + "\n"
}

/// A [`line()`] for each row, as a judge's input has them.
pub fn lines(grid: &Grid<impl Display>) -> String {
    grid.rows().map(line).collect()
}

/// As [`lines`], with every cell right-aligned to the same width.
pub fn columns(grid: &Grid<String>) -> String {
    let width = grid.rows().flatten().map(|cell| cell.chars().count()).max().unwrap_or(0);
    grid.rows().map(|row| line(row.iter().map(|cell| format!("{cell:>width$}")))).collect()
}
