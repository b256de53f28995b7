//! Generators, workloads and the explanation for `cargo xtask`. None of this is submitted.

#[path = "lab"]
mod lab {
    pub mod explain;
    #[cfg(test)]
    mod mistakes;
    pub mod reference;
}

use grid_core::{Grid, Pos, Size};
use gridjump_lab::{Choices, Dice, Lab, lines};

use crate::lab::{explain, reference};

/// The limit of the larger sibling, 16174.
const TIMED_SIDE: usize = 64;

fn lab() -> Lab {
    Lab::new(reference::answer)
        .generator("random", random)
        .shape("short-hops", |dice| choices(&short_hops(dice)))
        .shape("planted-route", planted_route)
        .shape("dead-end", |dice| choices(&dead_end(size(dice))))
        .workload("dead-end", |dice| input(&dead_end(timed_size(dice))))
        .workload("short-hops", |dice| {
            input(&Grid::from_fn(timed_size(dice), |_| dice.pick(&[1, 2, 3])))
        })
        .workload("long-hops", |dice| input(&Grid::from_fn(timed_size(dice), |_| dice.below(101))))
        .max_scale(666)
        .explain(boj_16173::parse, explain::explain)
}

fn main() -> std::process::ExitCode {
    lab().main()
}

fn random(dice: &mut Dice) -> String {
    let size = size(dice);
    input(&dice.grid(size, 0..=100))
}

/// What `random` must draw to make this board.
fn choices(hops: &Grid<usize>) -> Choices {
    Choices::default().number(hops.size().rows).grid(hops)
}

fn input(hops: &Grid<usize>) -> String {
    let size = hops.size();
    let cells =
        Grid::from_fn(size, |pos| if pos == size.bottom_right() { -1 } else { hops[pos] as i8 });
    format!("{}\n{}", size.rows, lines(&cells))
}

fn size(dice: &mut Dice) -> Size {
    let side = dice.size(2..=3);
    Size { rows: side, cols: side }
}

fn timed_size(dice: &Dice) -> Size {
    let side = dice.scaled_side(TIMED_SIDE);
    Size { rows: side, cols: side }
}

/// Hops that mostly stay on the board, or only just leave it.
fn short_hops(dice: &mut Dice) -> Grid<usize> {
    let (size, wild_share) = (size(dice), dice.pick(&[0.0, 0.1, 0.4]));
    let longest = (1 + dice.below(size.rows + 1)).min(100);
    Grid::from_fn(size, |_| {
        if dice.chance(wild_share) { dice.number(0..=100) } else { dice.below(longest + 1) }
    })
}

/// A route to the goal, or one that a single changed cell has broken.
fn planted_route(dice: &mut Dice) -> Choices {
    let mut hops = short_hops(dice);
    let (mut at, goal) = (Pos::ORIGIN, hops.size().bottom_right());
    let mut route = Vec::new();
    while at != goal {
        route.push(at);
        let goes_down = at.col == goal.col || at.row < goal.row && dice.chance(0.5);
        let room = if goes_down { goal.row - at.row } else { goal.col - at.col };
        let hop = 1 + dice.below(room.min(100));
        hops[at] = hop;
        *(if goes_down { &mut at.row } else { &mut at.col }) += hop;
    }
    if dice.chance(0.5) {
        let cell = dice.pick(&route);
        hops[cell] = dice.number(0..=100);
    }
    choices(&hops)
}

/// As many routes as can be, of which none arrives.
fn dead_end(size: Size) -> Grid<usize> {
    Grid::from_fn(size, |pos| if pos.row + pos.col + 3 == 2 * size.rows { 100 } else { 1 })
}
