//! What `bench` times: 200 by 200 at scale 1, with K = 30 unless the name says otherwise.

use grid_core::Size;
use gridjump_lab::{Dice, Lab};

use super::boards::{self, Board, comb, input, leaps_needed, sealed, snake, spiral};

pub fn add_to(lab: Lab) -> Lab {
    lab.workload("open", |dice| input(30, &walls(dice, 0.0)))
        .workload("walls-20", |dice| input(30, &walls(dice, 0.2)))
        .workload("walls-30", |dice| input(30, &walls(dice, 0.3)))
        .workload("walls-40", |dice| input(30, &walls(dice, 0.4)))
        .workload("snake-thin", |dice| input(30, &snake(size(dice), 1)))
        .workload("snake-thick", |dice| input(30, &snake(size(dice), 2)))
        .workload("sealed", |dice| input(30, &sealed(&walls(dice, 0.0))))
        .workload("sealed-30", |dice| input(30, &sealed(&walls(dice, 0.3))))
        .workload("walls-50", |dice| input(30, &walls(dice, 0.5)))
        .workload("walls-30-k0", |dice| input(0, &walls(dice, 0.3)))
        .workload("walls-30-k1", |dice| input(1, &walls(dice, 0.3)))
        .workload("spiral-thin", |dice| input(30, &spiral(size(dice), 1)))
        .workload("spiral-thick", |dice| input(30, &spiral(size(dice), 2)))
        .workload("comb", |dice| input(30, &comb(size(dice))))
        .workload("rooms", |dice| input(30, &rooms(dice)))
        .workload("rooms-just-enough", |dice| short_of_enough(0, &rooms(dice)))
        .workload("rooms-one-short", |dice| short_of_enough(1, &rooms(dice)))
}

fn size(dice: &Dice) -> Size {
    let side = dice.scaled_side(200);
    Size { rows: side, cols: side }
}

fn walls(dice: &mut Dice, share: f64) -> Board {
    boards::scattered(dice, size(dice), share)
}

fn rooms(dice: &Dice) -> Board {
    boards::rooms(size(dice), dice.scaled_side(14))
}

fn short_of_enough(missing: usize, board: &Board) -> String {
    input(leaps_needed(board).expect("leaps join the rooms") - missing, board)
}
