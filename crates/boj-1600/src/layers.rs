//! One layer for each number of leaps: the fewest moves to every cell with at most that many.
//!
//! A route with one more leap has a last leap, and after it only steps. So the next layer comes
//! from trying one leap into every cell, and then steps until no cell gets nearer. The leap and the
//! first steps are plain passes, which vectorise. A search finishes what they leave.

use crate::board::{Board, Cell};

/// A whole number of moves. It is a float because x86-64 has a vector minimum for `f32` and none
/// for `u32`, and it is exact because no route has 2^24 moves.
pub type Moves = f32;

const UNREACHED: Moves = Moves::INFINITY;
/// Every comparison with this is false, so a wall is never entered or left.
const WALL: Moves = Moves::NAN;

pub struct Layer<'a> {
    board: &'a Board,
    pub moves: Vec<Moves>,
    queue: Vec<u32>,
}

impl<'a> Layer<'a> {
    pub fn without_leaps(board: &'a Board) -> Self {
        let moves = board.open.iter().map(|&open| if open { UNREACHED } else { WALL }).collect();
        let mut layer = Layer { board, moves, queue: vec![0; board.open.len()] };
        layer.spread(vec![(0.0, board.start as u32)]);
        layer
    }

    /// The most that one more leap brings any cell nearer.
    pub fn best_saving(&self) -> Moves {
        let (mut row, mut changes) =
            (vec![WALL; self.board.width()], vec![0.0; self.board.width()]);
        for first in self.board.row_starts() {
            try_move(&self.moves, first, self.board.leaps(first), &mut row);
            for (least, (new, old)) in changes.iter_mut().zip(row.iter().zip(&self.moves[first..]))
            {
                *least = lesser(new - old, *least);
            }
        }
        -changes.into_iter().fold(0.0, lesser)
    }

    /// Takes the layer without leaps to the one with all.
    pub fn fewest_moves(mut self) -> Option<u32> {
        let board @ &Board { start, goal, .. } = self.board;
        let (mut spare, mut row) = (self.moves.clone(), vec![WALL; board.width()]);
        let mut steps_per_row = 1;
        for _ in 0..board.max_leaps {
            try_move(&self.moves, start, board.leaps(start), &mut spare[start..=goal]);
            std::mem::swap(&mut self.moves, &mut spare);
            // Row by row, so that one pass carries a gain all the way down.
            for first in board.row_starts() {
                for _ in 0..steps_per_row {
                    try_move(&self.moves, first, board.steps(first), &mut row);
                    self.moves[first..first + row.len()].copy_from_slice(&row);
                }
            }
            let seeds = self.seeds();
            // Where one step leaves much to the search, it is cheaper to take more in the pass.
            steps_per_row = if seeds.len() > board.stride { 2 } else { 1 };
            self.spread(seeds);
        }
        self.moves[goal].is_finite().then_some(self.moves[goal] as u32)
    }

    /// Every cell that a step would still bring nearer.
    fn seeds(&self) -> Vec<Seed> {
        let (width, mut seeds) = (self.board.width(), Vec::new());
        let (mut row, mut is_nearer) = (vec![WALL; width], vec![0; width + 7]);
        for first in self.board.row_starts() {
            try_move(&self.moves, first, self.board.steps(first), &mut row);
            for (flag, (new, old)) in is_nearer.iter_mut().zip(row.iter().zip(&self.moves[first..]))
            {
                *flag = u8::from(new < old);
            }
            for_each_one(&is_nearer, |col| seeds.push((row[col], (first + col) as u32)));
        }
        seeds
    }

    /// A breadth-first search by steps. Each seed joins in when the search has come as far as its
    /// distance. So cells are taken nearest first, and none enters the queue twice.
    fn spread(&mut self, mut seeds: Vec<Seed>) {
        let (board, moves, queue) = (self.board, &mut self.moves[..], &mut self.queue[..]);
        // Many seeds mean a ragged board, where it is hard to predict which steps help.
        let avoids_branches = seeds.len() > board.stride;
        seeds.sort_unstable_by_key(|&(distance, _)| distance.to_bits());
        seeds.iter().for_each(|&(distance, cell)| moves[cell as Cell] = distance);
        let (mut head, mut tail) = (0, 0);
        for index in 0..seeds.len() {
            let mut from = seeds[index].1 as Cell;
            let next_seed = seeds.get(index + 1).map_or(UNREACHED, |seed| seed.0);
            loop {
                let further = moves[from] + 1.0;
                for to in board.steps(from) {
                    let old = moves[to];
                    if avoids_branches || further < old {
                        moves[to] = lesser(further, old);
                        queue[tail] = to as u32;
                        tail += usize::from(further < old);
                    }
                }
                from = queue[head] as Cell;
                if head == tail || moves[from] >= next_seed {
                    break;
                }
                head += 1;
            }
        }
    }
}

/// A new distance for a cell, and that cell. The bits of such floats sort as they do.
type Seed = (Moves, u32);

/// Fills `new` with the distances of the cells from `first` on, if each may also be entered by one
/// more move. `sources` are where such a move into `first` can come from.
#[inline(never)] // only in a function of its own does the loop always vectorise
fn try_move<const N: usize>(old: &[Moves], first: Cell, sources: [Cell; N], new: &mut [Moves]) {
    let run_from = |cell: Cell| &old[cell..][..new.len()];
    let (own, sources) = (run_from(first), sources.map(run_from));
    for (i, new) in new.iter_mut().enumerate() {
        let nearest = sources.iter().fold(UNREACHED, |least, source| lesser(source[i], least));
        *new = lesser(nearest + 1.0, own[i]);
    }
}

/// `current`, unless `offer` is less. So a wall as `offer` is ignored, and as `current` it stays.
fn lesser(offer: Moves, current: Moves) -> Moves {
    if offer < current { offer } else { current }
}

/// Calls `visit` with the index of each 1 among whole groups of eight flags, which are mostly 0.
fn for_each_one(flags: &[u8], mut visit: impl FnMut(usize)) {
    for (group, flags) in flags.chunks_exact(8).enumerate() {
        let mut ones = u64::from_le_bytes(std::array::from_fn(|i| flags[i]));
        while ones != 0 {
            visit(8 * group + ones.trailing_zeros() as usize / 8);
            ones &= ones - 1;
        }
    }
}
