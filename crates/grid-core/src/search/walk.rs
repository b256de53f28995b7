//! The inner loop of a search over a grid's cells, each known by its place in reading order.
//!
//! All of it is inlined, and the moves are passed and not stored. So the compiler sees them as
//! constants.

use super::checked_count;
use super::fifo::Fifo;
use super::findings::{Findings, MARKED_MOVES, OPEN, START, WALL, entered_by};
use super::tables::Numbers;
use crate::{Grid, Move, Pos, Search, Size};

/// A search under way. Every call must pass it the same moves.
pub struct Walk {
    size: Size,
    /// These two are as in `Findings::OfCells`.
    marks: Vec<u8>,
    laps: Numbers,
    /// The cells whose own neighbours have yet to be tried.
    pub entered: Fifo<u32>,
}

impl Walk {
    #[inline(always)]
    #[track_caller]
    pub fn new<T>(grid: &Grid<T>, is_open: impl Fn(&T) -> bool) -> Self {
        let area = checked_count(grid.size());
        let mark = |cell| if is_open(cell) { OPEN } else { WALL };
        Walk {
            size: grid.size(),
            marks: grid.cells.iter().map(mark).collect(),
            laps: Numbers::new(area),
            entered: Fifo::new(),
        }
    }

    /// Marks a cell as a start if it is open, and says whether it was.
    #[inline(always)]
    pub fn start_if_open(&mut self, cell: usize) -> bool {
        let is_open = self.marks[cell] == OPEN;
        if is_open {
            self.marks[cell] = START;
        }
        is_open
    }

    /// Marks each position as a start, even a wall, and returns their cells.
    #[track_caller]
    pub fn mark_starts(&mut self, starts: impl IntoIterator<Item = Pos>) -> Vec<usize> {
        let mut cells = Vec::new();
        for start in starts {
            let cell = self.size.offset(start);
            self.marks[cell] = START;
            cells.push(cell);
        }
        cells
    }

    /// Goes on from the starts' neighbours, once those are entered. It visits them and all that
    /// they lead to, each cell with its distance. `visit` says whether to go on from that cell.
    #[inline(always)]
    pub fn spread(
        &mut self,
        moves: impl IntoIterator<Item = Move> + Copy,
        mut visit: impl FnMut(usize, u64) -> bool,
    ) {
        let (mut distance, mut left_in_layer) = (1, self.entered.len());
        while let Some(cell) = self.entered.pop() {
            if visit(cell as usize, distance) {
                self.enter_neighbours(cell as usize, moves);
            }
            left_in_layer -= 1;
            if left_in_layer == 0 {
                (distance, left_in_layer) = (distance + 1, self.entered.len());
            }
        }
    }

    /// It uses arithmetic in place of a branch: any mark but `OPEN` stays as it is.
    #[inline(always)]
    pub fn enter_neighbours(&mut self, cell: usize, moves: impl IntoIterator<Item = Move> + Copy) {
        let Walk { size, marks, laps, entered } = self;
        let (marks, mut room) = (marks.as_mut_slice(), entered.room(moves.into_iter().count()));
        let from = Place::of(cell, *size);
        for_each_move(
            moves,
            #[inline(always)]
            |move_number, by| {
                let Some(to) = from.landing(by, marks.len()) else { return };
                let was_open = marks[to] & OPEN;
                marks[to] += was_open * (entered_by(move_number) - OPEN);
                room.push_if(to as u32, was_open == OPEN);
                if move_number >= MARKED_MOVES && was_open == OPEN {
                    laps.store(to, (move_number / MARKED_MOVES) as u64);
                }
            },
        );
    }

    #[inline(always)]
    pub fn finish<Distance>(
        self,
        moves: impl IntoIterator<Item = Move>,
        distances: Numbers,
        goal: Option<Pos>,
    ) -> Search<Size, Distance> {
        let Walk { size, marks, laps, .. } = self;
        let gaps = moves.into_iter().map(|by| gap(size, by)).collect();
        Search::new(size, Findings::OfCells { marks, laps, gaps, distances }, goal)
    }
}

/// Calls `visit` with each move and its number. The first eight turns are written out, because
/// the compiler does not unroll so long a body, and only then do the moves become constants.
#[inline(always)]
pub fn for_each_move(moves: impl IntoIterator<Item = Move>, mut visit: impl FnMut(usize, Move)) {
    let mut moves = moves.into_iter();
    macro_rules! turns {
        ($($number:literal)*) => {$(
            let Some(by) = moves.next() else { return };
            visit($number, by);
        )*};
    }
    turns!(0 1 2 3 4 5 6 7);
    for (number, by) in (8..).zip(moves) {
        visit(number, by);
    }
}

/// A cell, known both ways.
#[derive(Clone, Copy)]
pub struct Place {
    cell: usize,
    pub pos: Pos,
    size: Size,
}

impl Place {
    /// A search has few enough cells for 32 bits, in which division is faster.
    #[inline]
    pub fn of(cell: usize, size: Size) -> Place {
        let (row, col) = (cell as u32 / size.cols as u32, cell as u32 % size.cols as u32);
        Place { cell, pos: Pos::new(row as usize, col as usize), size }
    }

    /// The cell where a move lands, or `None` off the edge. `area` is the length of the table that
    /// the caller will index, so that the test for the top and bottom is also its bounds check.
    /// A very long move's gap might wrap around; for the usual moves, that test folds away.
    #[inline(always)]
    pub fn landing(self, by: Move, area: usize) -> Option<usize> {
        let Size { rows, cols } = self.size;
        let is_short = by.down.unsigned_abs() <= 2 || by.down.unsigned_abs() < rows;
        let keeps_between_sides =
            by.right == 0 || self.pos.col.wrapping_add_signed(by.right) < cols;
        let to = self.cell.wrapping_add_signed(gap(self.size, by));
        if is_short && keeps_between_sides && to < area { Some(to) } else { None }
    }
}

/// How far a move goes in reading order.
#[inline]
fn gap(size: Size, by: Move) -> isize {
    by.down.wrapping_mul(size.cols as isize).wrapping_add(by.right)
}
