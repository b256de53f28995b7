//! Boards with exactly one route, so that a solver that lacks any of its moves finds none.

use grid_core::{Grid, Move, Pos, Size};
use gridjump_lab::Dice;

use super::boards::{Board, walled};

pub struct Trail {
    /// Walls everywhere but on the route.
    pub board: Board,
    pub moves: Vec<Move>,
}

/// A cell of the walk, the move that led to it, and the moves from it that are left to try.
struct Stop {
    pos: Pos,
    came_by: Option<Move>,
    untried: Vec<(Move, Pos)>,
}

impl Trail {
    /// Walks at random to the goal, and never within a move of an earlier cell: so no short cut.
    pub fn lay(dice: &mut Dice, size: Size, leap_share: f64) -> Self {
        let goal = size.bottom_right();
        let mut is_taken = Grid::from_fn(size, |pos| pos == Pos::ORIGIN);
        let mut arrive = |pos, came_by| {
            let moves = Move::SIDES.into_iter().chain(Move::KNIGHT);
            let targets = moves.filter_map(|by| Some((by, size.step(pos, by)?)));
            let untried = targets.filter(|&(_, to)| !std::mem::replace(&mut is_taken[to], true));
            Stop { pos, came_by, untried: untried.collect() }
        };
        let mut walk = vec![arrive(Pos::ORIGIN, None)];
        while let Some(Stop { untried, .. }) = walk.last_mut().filter(|stop| stop.pos != goal) {
            if untried.is_empty() {
                walk.pop();
                continue;
            }
            let (wants_leap, first) = (dice.chance(leap_share), dice.below(untried.len()));
            untried.rotate_left(first);
            untried.sort_by_key(|&(by, to)| (to != goal, is_leap(by) != wants_leap));
            let (by, to) = untried.remove(0);
            walk.push(arrive(to, Some(by)));
        }
        let mut board = walled(size, |_| true);
        walk.iter().for_each(|stop| board[stop.pos] = 0);
        Self { board, moves: walk.iter().filter_map(|stop| stop.came_by).collect() }
    }

    pub fn leaps(&self) -> usize {
        self.moves.iter().filter(|&&by| is_leap(by)).count()
    }
}

fn is_leap(by: Move) -> bool {
    by.down != 0 && by.right != 0
}
