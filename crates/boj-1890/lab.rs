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

const MAX_SIDE: usize = 100;
/// The judge promises an answer below this.
const MAX_ANSWER: u64 = 1 << 63;

fn lab() -> Lab {
    Lab::new(reference::answer)
        .generator("random", random)
        .shape("short-hops", |dice| choices(&short_hops(dice)))
        .shape("near-2^63", near_the_limit)
        .shape("dead-end", |dice| choices(&dead_end(size(dice))))
        .shape("narrow-pass", narrow_pass)
        .workload("random", |dice| {
            input(&Grid::from_fn(timed_size(dice), |_| 3 + dice.below(7) as u8))
        })
        .workload("dead-end", |dice| input(&dead_end(timed_size(dice))))
        .max_scale(20)
        .explain(boj_1890::parse, explain::explain)
}

fn main() -> std::process::ExitCode {
    lab().main()
}

fn random(dice: &mut Dice) -> String {
    let size = size(dice);
    let hops = dice.grid(size, 0..=9);
    dice.require(dice.scale() > 1 || routes(&hops) < MAX_ANSWER);
    input(&hops)
}

/// What `random` must draw to make this board.
fn choices(hops: &Grid<u8>) -> Choices {
    Choices::default().number(hops.size().rows).grid(hops)
}

fn input(hops: &Grid<u8>) -> String {
    let mut hops = hops.clone();
    let size = hops.size();
    hops[size.bottom_right()] = 0;
    format!("{}\n{}", size.rows, lines(&hops))
}

fn size(dice: &mut Dice) -> Size {
    let side = dice.size(4..=MAX_SIDE);
    Size { rows: side, cols: side }
}

fn timed_size(dice: &Dice) -> Size {
    let side = dice.scaled_side(MAX_SIDE);
    Size { rows: side, cols: side }
}

/// The answer, or `u64::MAX` if it is larger.
fn routes(hops: &Grid<u8>) -> u64 {
    let mut routes = Grid::filled(hops.size(), 0_u64);
    routes[Pos::ORIGIN] = 1;
    for from in hops.size().positions() {
        for to in explain::targets(hops, from) {
            routes[to] = routes[to].saturating_add(routes[from]);
        }
    }
    routes[hops.size().bottom_right()]
}

/// Mostly hops up to some length, with a few dead ends and long ones.
fn short_hops(dice: &mut Dice) -> Grid<u8> {
    let (size, longest) = (size(dice), dice.pick(&[1, 1, 2, 3, 5, 9]));
    let wild_share = dice.pick(&[0.0, 0.02, 0.1, 0.3]);
    let mut hop =
        |_| if dice.chance(wild_share) { dice.below(10) } else { 1 + dice.below(longest) };
    Grid::from_fn(size, |pos| hop(pos) as u8)
}

/// As many routes as the size and the judge allow: dead ends are added until there are few enough.
fn near_the_limit(dice: &mut Dice) -> Choices {
    let (size, share_of_twos) = (size(dice), dice.pick(&[0.0, 0.05, 0.3]));
    let mut hops = Grid::from_fn(size, |_| 1 + u8::from(dice.chance(share_of_twos)));
    // Blocking cells in batches is quick; after one that takes too many routes comes a smaller.
    let mut batch = size.rows;
    for _ in 0..60 {
        if routes(&hops) < MAX_ANSWER {
            break;
        }
        let mut fewer = hops.clone();
        (0..batch).for_each(|_| fewer[Pos::new(dice.below(size.rows), dice.below(size.cols))] = 0);
        if routes(&fewer) >= MAX_ANSWER / 2 {
            hops = fewer;
            batch += batch / 2;
        } else {
            batch = (batch / 3).max(2);
        }
    }
    choices(&hops)
}

/// As many routes as can be, of which none arrives.
fn dead_end(size: Size) -> Grid<u8> {
    Grid::from_fn(size, |pos| if pos.row + pos.col + 3 == 2 * size.rows { 2 } else { 1 })
}

/// Counts overflow on the way, but only the few routes near one edge get past a line of dead ends.
fn narrow_pass(dice: &mut Dice) -> Choices {
    let size = size(dice);
    let (width, is_mirrored) = (1 + dice.below(size.rows.min(12)), dice.chance(0.5));
    choices(&Grid::from_fn(size, |Pos { row, col }| {
        let (along, across) = if is_mirrored { (row, col) } else { (col, row) };
        u8::from(along + 2 != size.rows || across < width)
    }))
}
