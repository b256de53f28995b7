//! Positions, the moves between them, and the size that bounds both.

/// A cell of a grid, counted from 0 at the top left. Positions sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    /// Rows from the top.
    pub row: usize,
    /// Columns from the left.
    pub col: usize,
}

impl Pos {
    /// The top-left cell.
    pub const ORIGIN: Pos = Pos::new(0, 0);

    /// The cell in that row and column.
    pub const fn new(row: usize, col: usize) -> Pos {
        Pos { row, col }
    }
}

/// The way from one cell to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// Rows down; negative is up.
    pub down: isize,
    /// Columns to the right; negative is left.
    pub right: isize,
}

impl Move {
    /// To the four side neighbours, clockwise from up.
    pub const SIDES: [Move; 4] =
        [Move::new(-1, 0), Move::new(0, 1), Move::new(1, 0), Move::new(0, -1)];

    /// To the eight side and corner neighbours, clockwise from up.
    pub const KING: [Move; 8] = [
        Move::new(-1, 0),
        Move::new(-1, 1),
        Move::new(0, 1),
        Move::new(1, 1),
        Move::new(1, 0),
        Move::new(1, -1),
        Move::new(0, -1),
        Move::new(-1, -1),
    ];

    /// A knight's eight leaps, clockwise from up.
    pub const KNIGHT: [Move; 8] = [
        Move::new(-2, 1),
        Move::new(-1, 2),
        Move::new(1, 2),
        Move::new(2, 1),
        Move::new(2, -1),
        Move::new(1, -2),
        Move::new(-1, -2),
        Move::new(-2, -1),
    ];

    /// The move that goes that far down and that far to the right.
    pub const fn new(down: isize, right: isize) -> Move {
        Move { down, right }
    }
}

/// The height and width of a grid. It has no constructor: naming the fields keeps them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The height.
    pub rows: usize,
    /// The width.
    pub cols: usize,
}

impl Size {
    /// The number of cells.
    pub fn area(self) -> usize {
        self.rows * self.cols
    }

    /// The bottom-right cell. The size must not be empty.
    pub fn bottom_right(self) -> Pos {
        Pos::new(self.rows - 1, self.cols - 1)
    }

    /// Every cell, in reading order.
    pub fn positions(self) -> impl Iterator<Item = Pos> {
        (0..self.rows).flat_map(move |row| (0..self.cols).map(move |col| Pos::new(row, col)))
    }

    /// Where a move lands, or `None` off the edge.
    ///
    /// ```
    /// # use grid_core::{Move, Pos, Size};
    /// let size = Size { rows: 2, cols: 3 };
    /// assert_eq!(size.step(Pos::ORIGIN, Move::new(1, 2)), Some(Pos::new(1, 2)));
    /// assert_eq!(size.step(Pos::ORIGIN, Move::new(0, 3)), None);
    /// ```
    #[inline]
    pub fn step(self, from: Pos, by: Move) -> Option<Pos> {
        let row = from.row.wrapping_add_signed(by.down);
        let col = from.col.wrapping_add_signed(by.right);
        Some(Pos { row, col }).filter(|&to| self.encloses(to))
    }

    /// Where each of the moves lands, without those that leave the grid.
    ///
    /// ```
    /// # use grid_core::{Move, Pos, Size};
    /// let leaps = Size { rows: 2, cols: 3 }.neighbours(Pos::ORIGIN, Move::KNIGHT);
    /// assert!(leaps.eq([Pos::new(1, 2)]));
    /// ```
    pub fn neighbours(
        self,
        from: Pos,
        moves: impl IntoIterator<Item = Move>,
    ) -> impl Iterator<Item = Pos> {
        moves.into_iter().filter_map(move |by| self.step(from, by))
    }

    /// A cell's place in reading order. The message takes copies, so that it costs an index nothing.
    #[inline]
    #[track_caller]
    pub(crate) fn offset(self, pos: Pos) -> usize {
        assert!(self.encloses(pos), "{:?} is outside {:?}", { pos }, { self });
        pos.row * self.cols + pos.col
    }

    #[inline]
    pub(crate) fn encloses(self, pos: Pos) -> bool {
        pos.row < self.rows && pos.col < self.cols
    }
}
