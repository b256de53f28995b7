//! Typical wrong solvers. The testdata must reject each, and stress must find and shrink it.

use std::collections::VecDeque;

use rstest::rstest;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    None,
    TurnLeftOutOfTheState,
    MeetingSoughtAfterBOnly,
    BMovesFirst,
}

fn solve(mistake: Mistake, input: &str) -> String {
    let numbers: Vec<usize> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (seats, steps) = (numbers[0], &numbers[3..]);
    if seats > 500 {
        // A table of all pairs of seats is too large, and no mistake is to be caught for that.
        return crate::reference::answer(input);
    }
    let mut visited = vec![[false; 2]; seats * seats];
    let mut queue = VecDeque::from([([numbers[1] - 1, numbers[2] - 1], 0)]);
    while let Some((at, moves)) = queue.pop_front() {
        let turn = (moves + usize::from(mistake == Mistake::BMovesFirst)) % 2;
        if at[0] == at[1] && (turn == 0 || mistake != Mistake::MeetingSoughtAfterBOnly) {
            return moves.to_string();
        }
        let remembered_turn = if mistake == Mistake::TurnLeftOutOfTheState { 0 } else { turn };
        if !std::mem::replace(&mut visited[at[0] * seats + at[1]][remembered_turn], true) {
            for step in [seats - steps[turn], steps[turn]] {
                let mut next = at;
                next[turn] = (at[turn] + step) % seats;
                queue.push_back((next, moves + 1));
            }
        }
    }
    "Evil Galazy".into()
}

#[rstest]
#[case(Mistake::TurnLeftOutOfTheState, 16)]
#[case(Mistake::MeetingSoughtAfterBOnly, 2)]
#[case(Mistake::BMovesFirst, 4)]
fn each_trap_is_caught(#[case] mistake: Mistake, #[case] max_seats: usize) {
    let seats = |input: &str| input.split(' ').next().unwrap().parse::<usize>().unwrap();
    crate::lab().assert_catches(|input| solve(mistake, input), |input| seats(input) <= max_seats);
}

#[test]
fn without_a_mistake_it_is_right() {
    crate::lab().assert_accepts(|input| solve(Mistake::None, input));
}
