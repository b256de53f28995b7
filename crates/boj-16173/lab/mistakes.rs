//! Typical wrong solvers. The testdata must reject each, and stress must find and shrink it.

use std::collections::{HashSet, VecDeque};

use gridjump_lab::testdata;
use rstest::rstest;

/// Stands in for the time and memory limits, so that no test depends on a clock.
const MAX_STEPS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    None,
    ZeroLoopsForEver,
    NoVisitedSet,
    HopWrapsIntoNextRow,
    HopStopsAtTheEdge,
}

fn solve(mistake: Mistake, input: &str) -> String {
    let numbers: Vec<i32> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (side, cells) = (numbers[0] as usize, &numbers[1..]);
    let mut visited = HashSet::new();
    let mut queue = VecDeque::from([(0, 0)]);
    for _ in 0..MAX_STEPS {
        let Some((row, col)) = queue.pop_front() else { return "Hing".into() };
        let Ok(hop) = usize::try_from(cells[row * side + col]) else { return "HaruHaru".into() };
        let goes_on = match mistake {
            Mistake::ZeroLoopsForEver => hop == 0 || visited.insert((row, col)),
            Mistake::NoVisitedSet => hop > 0,
            _ => visited.insert((row, col)),
        };
        let targets = [(row + hop, col), (row, col + hop)].map(|(row, col)| match mistake {
            Mistake::HopWrapsIntoNextRow => (row + col / side, col % side),
            Mistake::HopStopsAtTheEdge => (row.min(side - 1), col.min(side - 1)),
            _ => (row, col),
        });
        queue.extend(targets.into_iter().filter(|&(row, col)| goes_on && row.max(col) < side));
    }
    "out of time".into()
}

#[rstest]
fn each_trap_is_caught(
    #[values(Mistake::ZeroLoopsForEver, Mistake::HopWrapsIntoNextRow, Mistake::HopStopsAtTheEdge)]
    mistake: Mistake,
) {
    crate::lab().assert_catches(|input| solve(mistake, input), |input| input.starts_with("2\n"));
}

/// It shows only past the judge's sizes.
#[test]
fn the_testdata_rejects_a_search_with_no_visited_set() {
    assert!(testdata().any(|(input, answer)| solve(Mistake::NoVisitedSet, &input) != answer));
}

#[test]
fn without_a_mistake_it_is_right() {
    crate::lab().assert_accepts(|input| solve(Mistake::None, input));
}
