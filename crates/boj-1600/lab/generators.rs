//! One generator of every legal input, and shapes that steer it into the hard corners.

use grid_core::{Move, Size};
use gridjump_lab::{Choices, Dice};

use super::boards::{self, Board, leaps_needed, walled};
use super::trail::Trail;

/// Past the judge's sizes, this many pairs of a cell and a leap count keep the reference in time.
const MAX_STATES: usize = 25_000_000;

pub fn random(dice: &mut Dice) -> String {
    let size = size(dice);
    let leaps = dice.number(0..=max_leaps(dice).min(MAX_STATES / size.area()));
    let cells = dice.grid(size, 0..=1);
    boards::input(leaps, &walled(size, |pos| cells[pos] == 1))
}

fn size(dice: &mut Dice) -> Size {
    Size { rows: dice.size(1..=200), cols: dice.size(1..=200) }
}

fn max_leaps(dice: &Dice) -> usize {
    (30 * dice.scale()).min(200)
}

/// What `random` must draw to make this input.
fn choices(leaps: usize, board: &Board) -> Choices {
    let Size { rows, cols } = board.size();
    Choices::default().number(rows).number(cols).number(leaps).grid(board)
}

/// The board with a K that matters: mostly just enough, or one more or less.
fn with_tight_leaps(dice: &mut Dice, board: &Board) -> Choices {
    let (needed, most) = (leaps_needed(board).unwrap_or(1), max_leaps(dice));
    let any = dice.number(0..=most);
    let leaps = dice.pick(&[needed, needed, needed.saturating_sub(1), needed + 1, any, most]);
    choices(leaps, board)
}

pub fn scatter(dice: &mut Dice) -> Choices {
    let (size, share) = (size(dice), dice.pick(&[0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]));
    let board = boards::scattered(dice, size, share);
    with_tight_leaps(dice, &board)
}

/// As many states as can be: for queues, arrays and slow searches.
pub fn open(dice: &mut Dice) -> Choices {
    let board = walled(size(dice), |_| false);
    let board = if dice.chance(0.4) { boards::sealed(&board) } else { board };
    let most = max_leaps(dice);
    let leaps = if dice.chance(0.7) { most } else { dice.number(0..=most) };
    choices(leaps, &board)
}

/// A small board whose only route takes one chosen step or leap, of the twelve.
pub fn one_move(dice: &mut Dice) -> Choices {
    let wanted = dice.pick(&[&Move::SIDES[..], &Move::KNIGHT[..]].concat());
    let mut lay = || {
        // A leap straight away from the goal needs a longer board than any other move.
        let (rows, cols) = match (wanted.down, wanted.right) {
            (-2, -1) => (3, 8),
            (-1, -2) => (8, 3),
            _ => (2 + dice.below(4), 2 + dice.below(4)),
        };
        Trail::lay(dice, Size { rows, cols }, 0.7)
    };
    let found = (0..40).map(|_| lay()).find(|trail| trail.moves.contains(&wanted));
    let trail = found.unwrap_or_else(lay);
    choices(trail.leaps(), &trail.board)
}

/// A board whose only route takes as many of the twelve moves as it can, and as the size allows.
pub fn every_move(dice: &mut Dice) -> Choices {
    let Size { rows, cols } = size(dice);
    let size = Size { rows: rows.min(7) + dice.below(6), cols: cols.min(7) + dice.below(6) };
    let variety = |trail: &Trail| {
        Move::SIDES.iter().chain(&Move::KNIGHT).filter(|by| trail.moves.contains(by)).count()
    };
    let best = (0..6).map(|_| Trail::lay(dice, size, 0.7)).max_by_key(variety);
    best.map(|trail| choices(trail.leaps(), &trail.board)).expect("there are trails")
}

/// A single winding route of any length.
pub fn trail(dice: &mut Dice) -> Choices {
    let (size, leap_share) = (size(dice), dice.pick(&[0.02, 0.2, 0.5, 0.9]));
    let board = Trail::lay(dice, size, leap_share).board;
    with_tight_leaps(dice, &board)
}

/// Leaps pay early on, but the last walls take all there are.
pub fn saved_leap(dice: &mut Dice) -> Choices {
    let (size, share) = (size(dice), dice.pick(&[0.0, 0.0, 0.1, 0.25]));
    let room = size.rows.max(size.cols).saturating_sub(2) / 2;
    let walls = dice.number(1..=room.clamp(1, max_leaps(dice) + 1));
    let board = walled(size, |pos| {
        let ring = boards::rings_from_goal(size, pos);
        if ring <= 2 * walls { ring % 2 == 1 } else { dice.chance(share) }
    });
    with_tight_leaps(dice, &board)
}

pub fn rooms(dice: &mut Dice) -> Choices {
    let size = size(dice);
    let side = dice.number(1..=size.rows.max(size.cols).div_ceil(4));
    with_tight_leaps(dice, &boards::rooms(size, side))
}

/// Long routes, and large answers.
pub fn corridors(dice: &mut Dice) -> Choices {
    let (size, thickness) = (size(dice), 1 + dice.below(2));
    let board = match dice.below(6) {
        0 => boards::comb(size),
        1 => boards::spiral(size, thickness),
        2 => boards::stepping_stones(dice, size),
        _ => boards::snake(size, dice.pick(&[1, 1, 4]), thickness),
    };
    let board = if dice.chance(0.5) { board.transposed() } else { board };
    with_tight_leaps(dice, &board)
}
