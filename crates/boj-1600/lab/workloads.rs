//! What `bench` times: 200 by 200 at scale 1, and mostly K = 30.

use grid_core::{Pos, Size};
use gridjump_lab::{Dice, Lab};

use super::boards::{self, Board, comb, input, leaps_needed, sealed, snake, spiral, walled};

pub fn add_to(lab: Lab) -> Lab {
    lab.workload("open", |dice| input(30, &walls(dice, 0.0)))
        .workload("walls-20", |dice| input(30, &walls(dice, 0.2)))
        .workload("walls-30", |dice| input(30, &walls(dice, 0.3)))
        .workload("walls-40", |dice| input(30, &walls(dice, 0.4)))
        .workload("snake-thin", |dice| input(30, &snake(size(dice), 1, 1)))
        .workload("snake-thick", |dice| input(30, &snake(size(dice), 1, 2)))
        .workload("sealed", |dice| input(30, &sealed(&walls(dice, 0.0))))
        .workload("sealed-30", |dice| input(30, &sealed(&walls(dice, 0.3))))
        .workload("walls-50", |dice| input(30, &walls(dice, 0.5)))
        .workload("walls-30-k0", |dice| input(0, &walls(dice, 0.3)))
        .workload("walls-30-k1", |dice| input(1, &walls(dice, 0.3)))
        .workload("spiral-thin", |dice| input(30, &spiral(size(dice), 1)))
        .workload("spiral-thick", |dice| input(30, &spiral(size(dice), 2)))
        .workload("comb", |dice| input(30, &comb(size(dice))))
        .workload("snake-wide", |dice| input(30, &snake(size(dice), 4, 1)))
        .workload("snake-noisy", |dice| input(30, &noisy_snake(dice)))
        .workload("stepping-stones", |dice| input(29, &stones(dice)))
        .workload("false-shortcut", |dice| input(30, &false_shortcut(size(dice), 30)))
        .workload("late-stones", |dice| input(30, &late_stones(size(dice), 30)))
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

fn stones(dice: &mut Dice) -> Board {
    boards::stepping_stones(dice, size(dice))
}

fn noisy_snake(dice: &mut Dice) -> Board {
    let (snake, noise) = (snake(size(dice), 5, 1), walls(dice, 0.15));
    walled(size(dice), |pos| snake[pos] + noise[pos] > 0)
}

/// A long way round, beside a straight chain of stones that takes a few leaps more than there are.
fn false_shortcut(size: Size, leaps: usize) -> Board {
    let (last, hook) = (size.rows - 1, size.rows / 4);
    let shore = last - 2 * (leaps + 6);
    walled(size, |Pos { row, col }| {
        let is_hook = [0, 1, 9, 10].contains(&row.wrapping_sub(hook)) && col < last;
        let is_stone = (last - row) % 2 == 0 && last - col == (last - row) / 2 % 2;
        is_hook || shore < row && row < last && col > 0 && !is_stone
    })
}

/// An open field, and then a choice beside the goal: a bend, or a chain of stones that takes a few
/// leaps more than there are. Until then, no number of leaps left can be ruled out.
fn late_stones(size: Size, leaps: usize) -> Board {
    const BEND: usize = 24;
    walled(size, |pos| {
        let (up, left) = (size.rows - 1 - pos.row, size.cols - 1 - pos.col);
        let is_field = up > 9 || left >= 2 * (leaps + 6);
        let is_stone = left % 2 == 0 && up == left / 2 % 2;
        let is_bend = match up {
            4 | 7 => left <= BEND,
            5 | 6 => left == BEND,
            _ => left == 0,
        };
        !(is_field || is_stone || is_bend)
    })
}

fn short_of_enough(missing: usize, board: &Board) -> String {
    input(leaps_needed(board).expect("leaps join the rooms") - missing, board)
}
