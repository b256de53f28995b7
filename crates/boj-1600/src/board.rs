//! The maze inside a border of walls, so that a move is one addition and needs no edge test.

use crate::Maze;

/// An index in reading order.
pub type Cell = usize;

pub struct Board {
    pub open: Vec<bool>,
    /// The length of a row, with its border.
    pub stride: usize,
    pub start: Cell,
    pub goal: Cell,
    pub max_leaps: u8,
}

impl Board {
    pub fn new(maze: &Maze) -> Board {
        // Two walls at the end of a row also stop a leap off the start of the next.
        let stride = maze.cells.size().cols + 2;
        let start = 2 * stride + 1;
        let mut open = Vec::with_capacity(2 * start + maze.cells.size().rows * stride);
        open.resize(start, false);
        for row in maze.cells.rows() {
            open.extend(row.iter().map(|&cell| cell == 0));
            open.extend([false; 2]);
        }
        let goal = open.len() - 3;
        open.resize(open.len() + start, false);
        open[start] = true; // a wall there is ignored
        Board { open, stride, start, goal, max_leaps: maze.leaps }
    }

    pub fn width(&self) -> usize {
        self.stride - 2
    }

    /// The first cell of each row.
    pub fn row_starts(&self) -> impl DoubleEndedIterator<Item = Cell> {
        (self.start..self.goal + 1).step_by(self.stride)
    }

    pub fn steps(&self, from: Cell) -> [Cell; 4] {
        [from - self.stride, from - 1, from + 1, from + self.stride]
    }

    pub fn leaps(&self, from: Cell) -> [Cell; 8] {
        let (up, down) = (from - self.stride, from + self.stride);
        let (up2, down2) = (up - self.stride, down + self.stride);
        [up2 - 1, up2 + 1, up - 2, up + 2, down - 2, down + 2, down2 - 1, down2 + 1]
    }

    /// Whether the goal is a wall, or lies in a small pocket that no move from outside can enter.
    pub fn is_goal_walled_in(&self) -> bool {
        const LARGEST_POCKET: usize = 64;
        let (mut pocket, mut explored) = (vec![self.goal], 0);
        while explored < pocket.len() && pocket.len() <= LARGEST_POCKET {
            let from = pocket[explored];
            for &to in self.steps(from).iter().chain(&self.leaps(from)) {
                if self.open[to] && !pocket.contains(&to) {
                    pocket.push(to);
                }
            }
            explored += 1;
        }
        !self.open[self.goal] || (explored == pocket.len() && !pocket.contains(&self.start))
    }
}
