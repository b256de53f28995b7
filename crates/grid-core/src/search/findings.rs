//! For each state that a search has reached, its distance and its parent: the state before it on
//! a shortest route, or itself for a start.

use super::tables::Numbers;

/// A parent is stored as the gap between the two indexes, which takes fewer bytes.
#[derive(Clone, Debug)]
pub enum Findings {
    OfStates(StateTable),
    /// On a grid only a few gaps occur, one for each move, so a cell's mark can name its own.
    OfCells {
        marks: Vec<u8>,
        /// A move's number divided by `MARKED_MOVES`. Nearly always this stays untouched.
        laps: Numbers,
        gaps: Vec<isize>,
        distances: Numbers,
    },
}

/// A cell's marks. Only `OPEN` is odd, so its lowest bit says whether the cell may be entered.
pub const WALL: u8 = 0;
pub const OPEN: u8 = 1;
pub const START: u8 = 2;

/// How many moves the marks can tell apart.
pub const MARKED_MOVES: usize = 126;

/// The mark of a cell that was entered by the move with this number.
#[inline]
pub fn entered_by(move_number: usize) -> u8 {
    2 * ((move_number % MARKED_MOVES) as u8 + 2)
}

impl Findings {
    #[inline]
    pub fn parent(&self, index: usize) -> Option<usize> {
        let gap = match self {
            Findings::OfStates(table) => table.gap(index)?,
            Findings::OfCells { marks, laps, gaps, .. } => match marks[index] {
                WALL | OPEN => return None,
                START => 0,
                mark => gaps[usize::from(mark / 2 - 2) + MARKED_MOVES * laps.get(index) as usize],
            },
        };
        Some(index.wrapping_sub(gap as usize))
    }

    #[inline]
    pub fn distance(&self, index: usize) -> Option<u64> {
        match self {
            Findings::OfStates(StateTable(pairs)) => {
                (pairs.get(2 * index + 1) > 0).then(|| pairs.get(2 * index))
            }
            Findings::OfCells { marks, distances, .. } => {
                (marks[index] > OPEN).then(|| distances.get(index))
            }
        }
    }
}

/// Each state's distance and then its gap, side by side so that one fetch from memory brings both.
/// Gaps of 0, -1, 1, -2 and so on are stored as 1, 2, 3, 4; a state that was not reached has 0.
#[derive(Clone, Debug)]
pub struct StateTable(Numbers);

impl StateTable {
    pub fn new(state_count: usize) -> StateTable {
        StateTable(Numbers::new(2 * state_count))
    }

    /// Counts a state as reached.
    #[inline(always)]
    pub fn record(&mut self, index: u32, parent: u32, distance: u64) {
        let gap = i64::from(index) - i64::from(parent);
        let folded = if gap < 0 { !(2 * gap) } else { 2 * gap };
        self.0.store_pair(2 * index as usize, [distance, folded as u64 + 1]);
    }

    #[inline]
    fn gap(&self, index: usize) -> Option<isize> {
        let folded = self.0.get(2 * index + 1).checked_sub(1)?;
        let half = (folded / 2) as isize;
        Some(if folded % 2 == 1 { !half } else { half })
    }
}
