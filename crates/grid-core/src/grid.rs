//! A rectangle of cells in one `Vec`.

use std::ops::{Index, IndexMut};

use crate::{Pos, Size};

/// A rectangle of cells, indexed by [`Pos`]. An index outside it panics; it never wraps into
/// the next row.
///
/// ```
/// # use grid_core::{Grid, Pos, Size};
/// let mut grid = Grid::filled(Size { rows: 2, cols: 3 }, '.');
/// grid[Pos::new(1, 0)] = '#';
/// assert_eq!(grid.find('#'), Some(Pos::new(1, 0)));
/// assert!(grid.rows().map(String::from_iter).eq(["...", "#.."]));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    size: Size,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// A grid of the given cells, in reading order.
    ///
    /// # Panics
    /// If their number is not the size's area.
    pub fn from_vec(size: Size, cells: Vec<T>) -> Self {
        assert_eq!(cells.len(), size.area());
        Grid { size, cells }
    }

    /// A grid with `cell(pos)` at each position, called in reading order.
    pub fn from_fn(size: Size, cell: impl FnMut(Pos) -> T) -> Self {
        Grid { size, cells: size.positions().map(cell).collect() }
    }

    /// A grid with the same value in every cell.
    pub fn filled(size: Size, value: T) -> Self
    where
        T: Clone,
    {
        Grid { size, cells: vec![value; size.area()] }
    }

    /// The height and width.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The rows, from the top.
    pub fn rows(&self) -> std::slice::Chunks<'_, T> {
        self.cells.chunks(self.size.cols.max(1))
    }
}

impl<T: PartialEq> Grid<T> {
    /// The first cell in reading order that holds the value.
    pub fn find(&self, value: T) -> Option<Pos> {
        self.size.positions().find(|&pos| self[pos] == value)
    }

    /// Every cell that holds the value, in reading order.
    pub fn find_all(&self, value: T) -> Vec<Pos> {
        self.size.positions().filter(|&pos| self[pos] == value).collect()
    }
}

impl<T> Index<Pos> for Grid<T> {
    type Output = T;

    fn index(&self, pos: Pos) -> &T {
        &self.cells[self.size.offset(pos)]
    }
}

impl<T> IndexMut<Pos> for Grid<T> {
    fn index_mut(&mut self, pos: Pos) -> &mut T {
        &mut self.cells[self.size.offset(pos)]
    }
}
