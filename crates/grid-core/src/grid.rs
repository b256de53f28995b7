//! A rectangle of cells in one `Vec`.

pub mod sums;
mod turns;

use std::any::TypeId;
use std::fmt::{self, Display};
use std::ops::{Index, IndexMut};

use crate::{Pos, Size};

/// A rectangle of cells, indexed by [`Pos`]. An index outside it panics with your line, the
/// position and the size; it never wraps into the next row.
///
/// It prints a row to a line, with a space between cells unless they are `char`s.
///
/// ```
/// # use grid_core::{Grid, Pos, Size};
/// let mut grid = Grid::filled(Size { rows: 2, cols: 3 }, '.');
/// grid[Pos::new(1, 0)] = '#';
/// assert_eq!(grid.find('#'), Some(Pos::new(1, 0)));
/// assert_eq!(grid.to_string(), "...\n#..");
/// assert_eq!(grid.map(|&cell| u8::from(cell == '#')).to_string(), "0 0 0\n1 0 0");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    size: Size,
    /// In reading order.
    pub(crate) cells: Vec<T>,
}

impl<T> Grid<T> {
    /// A grid of the given cells, in reading order.
    ///
    /// # Panics
    /// If their number is not the size's area.
    #[track_caller]
    pub fn from_vec(size: Size, cells: Vec<T>) -> Self {
        assert!(cells.len() == size.area(), "{} cells do not fill {:?}", cells.len(), size);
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

    /// A grid of these rows, as proconio reads them.
    ///
    /// # Panics
    /// If they differ in length.
    #[track_caller]
    pub fn from_rows(rows: Vec<Vec<T>>) -> Self {
        let size = Size { rows: rows.len(), cols: rows.first().map_or(0, Vec::len) };
        if let Some(odd) = rows.iter().position(|row| row.len() != size.cols) {
            panic!("row {} has {} cells, but row 0 has {}", odd, rows[odd].len(), size.cols);
        }
        Grid { size, cells: rows.into_iter().flatten().collect() }
    }

    /// The reverse of [`from_rows`](Grid::from_rows).
    pub fn into_rows(self) -> Vec<Vec<T>> {
        let (size, mut cells) = (self.size, self.cells.into_iter());
        (0..size.rows).map(|_| cells.by_ref().take(size.cols).collect()).collect()
    }

    /// The height and width.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The rows, from the top.
    pub fn rows(&self) -> std::slice::Chunks<'_, T> {
        self.cells.chunks(self.size.cols.max(1))
    }

    /// One row. It panics outside the grid.
    #[track_caller]
    pub fn row(&self, row: usize) -> &[T] {
        &self.cells[self.span_of_row(row)]
    }

    /// One row, to change. It panics outside the grid.
    #[track_caller]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        let span = self.span_of_row(row);
        &mut self.cells[span]
    }

    #[track_caller]
    fn span_of_row(&self, row: usize) -> std::ops::Range<usize> {
        assert!(row < self.size.rows, "row {} is outside {:?}", row, self.size);
        row * self.size.cols..(row + 1) * self.size.cols
    }

    /// Short for `grid[Pos::new(row, col)]`.
    #[inline]
    #[track_caller]
    pub fn at(&self, row: usize, col: usize) -> &T {
        &self[Pos { row, col }]
    }

    /// Short for `&mut grid[Pos::new(row, col)]`.
    #[inline]
    #[track_caller]
    pub fn at_mut(&mut self, row: usize, col: usize) -> &mut T {
        &mut self[Pos { row, col }]
    }

    /// The cell at a position, or `None` off the edge.
    pub fn get(&self, pos: Pos) -> Option<&T> {
        self.size.encloses(pos).then(|| &self[pos])
    }

    /// The cell at a position, to change, or `None` off the edge.
    pub fn get_mut(&mut self, pos: Pos) -> Option<&mut T> {
        self.size.encloses(pos).then(move || &mut self[pos])
    }

    /// Every position with its cell, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (Pos, &T)> {
        self.rows().enumerate().flat_map(|(row, cells)| {
            cells.iter().enumerate().map(move |(col, cell)| (Pos { row, col }, cell))
        })
    }

    /// A grid of the same size, with `convert` of each cell, called in reading order.
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { size: self.size, cells: self.cells.iter().map(convert).collect() }
    }
}

impl<T: 'static> Grid<T> {
    /// What is printed between the cells of a row.
    pub(crate) fn cell_separator() -> &'static str {
        if TypeId::of::<T>() == TypeId::of::<char>() { "" } else { " " }
    }
}

impl<T: PartialEq> Grid<T> {
    /// The first cell in reading order that holds the value.
    pub fn find(&self, value: T) -> Option<Pos> {
        self.rows().enumerate().find_map(|(row, cells)| {
            Some(Pos { row, col: cells.iter().position(|cell| *cell == value)? })
        })
    }

    /// Every cell that holds the value, in reading order.
    pub fn find_all(&self, value: T) -> Vec<Pos> {
        self.iter().filter(|(_, cell)| **cell == value).map(|(pos, _)| pos).collect()
    }
}

impl<T> Index<Pos> for Grid<T> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, pos: Pos) -> &T {
        &self.cells[self.size.offset(pos)]
    }
}

impl<T> IndexMut<Pos> for Grid<T> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, pos: Pos) -> &mut T {
        &mut self.cells[self.size.offset(pos)]
    }
}

impl<T: Display + 'static> Display for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (pos, cell) in self.iter() {
            if pos != Pos::ORIGIN {
                f.write_str(if pos.col == 0 { "\n" } else { Self::cell_separator() })?;
            }
            cell.fmt(f)?;
        }
        Ok(())
    }
}
