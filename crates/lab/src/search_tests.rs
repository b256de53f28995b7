//! The search and the shrinker, on generators that are written with dice.

use std::collections::{HashSet, VecDeque};

use anyhow::Result;
use grid_core::Size;
use gridjump_judge::Verdict;
use gridjump_stress::{Fault, SmallSearch, Subject, Timeout, Trial};
use rstest::rstest;

use crate::{Dice, Lab, line, lines};

fn list(dice: &mut Dice) -> String {
    let count = dice.size(1..=300);
    line([count]) + &line(dice.numbers(count, -1000..=1000))
}

/// Draws in a loop, and each pair's range depends on what came before.
fn intervals(dice: &mut Dice) -> String {
    let count = dice.size(1..=300);
    let interval = |_| {
        let start = dice.number(5..=1000);
        line([start, dice.number(start..=1000)])
    };
    line([count]) + &(0..count).map(interval).collect::<String>()
}

fn board(dice: &mut Dice) -> String {
    let size = Size { rows: dice.size(1..=60), cols: dice.size(1..=60) };
    line([size.rows, size.cols]) + &lines(&dice.grid(size, 0..=9))
}

fn odd_number(dice: &mut Dice) -> String {
    let number = dice.number(0..=i64::MAX);
    dice.require(number % 2 == 1);
    line([number])
}

fn widest_number(dice: &mut Dice) -> String {
    line([dice.number(i64::MIN..=i64::MAX)])
}

/// The shrunk input for a program that fails when `fails` holds of the input's numbers.
fn shrunk(
    generator: fn(&mut Dice) -> String,
    fails: impl Fn(&[i64]) -> bool,
    smallest: &str,
) -> String {
    let solver = |input: &str| {
        let numbers: Vec<_> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
        fails(&numbers).to_string()
    };
    Lab::new(|_| "false".into())
        .generator("only", generator)
        .counterexample(&solver, &|input| input == smallest)
        .unwrap()
}

#[rstest]
#[case::one_large_item(list, |n: &[i64]| n[1..].iter().any(|&x| x >= 900), "1\n900\n")]
#[case::one_negative_item(list, |n: &[i64]| n[1..].iter().any(|&x| x < -5), "1\n-6\n")]
#[case::a_long_list(list, |n: &[i64]| n[0] > 4, "5\n0 0 0 0 0\n")]
#[case::a_loop(intervals, |n: &[i64]| n[1..].chunks(2).any(|p| p[1] - p[0] > 99), "1\n5 105\n")]
#[case::a_cell(board, |n: &[i64]| n[0] > 1 && n[1] > 2 && n.ends_with(&[7]), "2 3\n0 0 0\n0 0 7\n")]
#[case::a_requirement(odd_number, |n: &[i64]| n[0] >= 1000, "1001\n")]
#[case::the_whole_range(widest_number, |n: &[i64]| n[0] < -1, "-2\n")]
fn ends_at_the_smallest_legal_input(
    #[case] generator: fn(&mut Dice) -> String,
    #[case] fails: fn(&[i64]) -> bool,
    #[case] smallest: &str,
) {
    assert_eq!(shrunk(generator, fails, smallest), smallest);
}

#[test]
fn reaches_the_limits_and_never_passes_them() {
    let fails = |n: &[i64]| {
        assert!(n[0].max(n[1]) <= 60 && n.len() as i64 == 2 + n[0] * n[1]);
        n[0] == 60 && n[1] == 60
    };
    let smallest = "60 60\n".to_owned() + &line([0; 60]).repeat(60);
    assert_eq!(shrunk(board, fails, &smallest), smallest);
}

fn maze(dice: &mut Dice) -> String {
    let size = Size { rows: dice.size(1..=1000), cols: dice.size(1..=1000) };
    lines(&dice.grid(size, 0..=1)).replace(' ', "")
}

/// The moves from corner to corner, through at most one wall. It takes two flags for each cell.
fn moves(maze: &str, flags: usize) -> Option<usize> {
    let rows: Vec<_> = maze.lines().map(str::as_bytes).collect();
    let (mut seen, mut queue) = (HashSet::new(), VecDeque::from([(0usize, 0usize, 0, 0)]));
    while let Some((row, col, broken, moves)) = queue.pop_front() {
        let Some(&cell) = rows.get(row).and_then(|cells| cells.get(col)) else { continue };
        let broken = broken + usize::from(cell == b'1' && moves > 0);
        if broken > 1 || !seen.insert((row, col, broken % flags)) {
            continue;
        } else if (row + 1, col + 1) == (rows.len(), rows[0].len()) {
            return Some(moves);
        }
        let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
        let around = [(row + 1, col), (row, col + 1), (up, col), (row, left)];
        queue.extend(around.map(|(row, col)| (row, col, broken, moves + 1)));
    }
    None
}

struct OneFlag;

impl Subject for OneFlag {
    fn try_on(&mut self, input: &[u8], _: Timeout) -> Result<Trial> {
        let input = str::from_utf8(input)?;
        anyhow::ensure!(input.len() <= 2000, "a slow reference would have spent its time here");
        let (verdict, (details, output, answer)) = (Verdict::WrongAnswer, Default::default());
        let fault = Fault { verdict, details, output, answer };
        Ok(if moves(input, 1) == moves(input, 2) {
            Trial::Passed(vec![])
        } else {
            Trial::Failed(fault)
        })
    }
}

#[test]
fn an_everyday_bug_is_found_before_any_large_input() {
    let sources = Lab::new(|_| String::new()).generator("maze", maze).sources(1);
    for seed in 0..100 {
        let subject = &mut OneFlag;
        let mut search = SmallSearch::new(&sources, subject, seed);
        assert!((0..300).any(|_| search.step().unwrap().is_some()), "seed {seed}");
    }
}
