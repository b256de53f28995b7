//! Typical wrong solvers. The testdata must reject each, and stress must find and shrink it.

use std::collections::{HashSet, VecDeque};

use grid_core::Move;
use rstest::rstest;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    None,
    OneFlagPerCell,
    LeapsSpentFirst,
    WidthAndHeightSwapped,
    GoalTestedOnArrivalOnly,
    OneLeapTooMany,
    OneLeapTooFew,
    LeapsLandOnWalls,
    Lacks(Move),
}

fn solve(mistake: Mistake, input: &str) -> String {
    let numbers: Vec<isize> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (mut leaps, mut width, mut height, cells) =
        (numbers[0], numbers[1], numbers[2], &numbers[3..]);
    match mistake {
        Mistake::WidthAndHeightSwapped => (width, height) = (height, width),
        Mistake::OneLeapTooMany => leaps += 1,
        Mistake::OneLeapTooFew => leaps = 0.max(leaps - 1),
        _ => {}
    }
    let mut visited = HashSet::new();
    let mut queue = VecDeque::from([(0, 0, leaps, 0)]);
    while let Some((row, col, left, moves)) = queue.pop_front() {
        if (row, col) == (height - 1, width - 1)
            && (moves > 0 || mistake != Mistake::GoalTestedOnArrivalOnly)
        {
            return moves.to_string();
        }
        let targets = |kind: &[Move], cost: isize| -> Vec<_> {
            let known = kind.iter().filter(|&&by| mistake != Mistake::Lacks(by) && cost <= left);
            known
                .map(|by| (row + by.down, col + by.right, left - cost))
                .filter(|(row, col, _)| (0..height).contains(row) && (0..width).contains(col))
                .filter(|(row, col, _)| {
                    cells[(row * width + col) as usize] == 0
                        || cost == 1 && mistake == Mistake::LeapsLandOnWalls
                })
                .collect()
        };
        let mut next = targets(&Move::KNIGHT, 1);
        if next.is_empty() || mistake != Mistake::LeapsSpentFirst {
            next.extend(targets(&Move::SIDES, 0));
        }
        for (row, col, left) in next {
            if visited.insert((row, col, if mistake == Mistake::OneFlagPerCell { 0 } else { left }))
            {
                queue.push_back((row, col, left, moves + 1));
            }
        }
    }
    "-1".into()
}

fn assert_is_caught(mistake: Mistake) {
    let has_few_cells = |input: &str| input.split_whitespace().count() - 3 <= 25;
    crate::lab().assert_catches(|input| solve(mistake, input), has_few_cells);
}

#[rstest]
fn each_trap_is_caught(
    #[values(
        Mistake::OneFlagPerCell,
        Mistake::LeapsSpentFirst,
        Mistake::WidthAndHeightSwapped,
        Mistake::GoalTestedOnArrivalOnly,
        Mistake::OneLeapTooMany,
        Mistake::OneLeapTooFew,
        Mistake::LeapsLandOnWalls
    )]
    mistake: Mistake,
) {
    assert_is_caught(mistake);
}

#[test]
fn each_missing_move_is_caught() {
    Move::SIDES.into_iter().chain(Move::KNIGHT).map(Mistake::Lacks).for_each(assert_is_caught);
}

#[test]
fn without_a_mistake_it_is_right() {
    crate::lab().assert_accepts(|input| solve(Mistake::None, input));
}
