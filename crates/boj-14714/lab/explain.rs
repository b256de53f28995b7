//! Shows the tokens' seats move by move, or why they never meet.

use std::fmt::Write;

use boj_14714::{Answer, Ring};
use grid_core::bfs;
use gridjump_lab::{Explanation, counted};

const MAX_SEATS: u32 = 5_000_000;
const MAX_LISTED_SEATS: usize = 20;

pub fn explain(ring: &Ring) -> Explanation {
    if ring.seats > MAX_SEATS {
        return Explanation::too_large(boj_14714::solve(ring), &format!("N = {MAX_SEATS}"));
    }
    let seats = ring.seats as usize;
    let [starts, steps] =
        [[ring.a, ring.b], [ring.step_a, ring.step_b]].map(|pair| pair.map(|n| n as usize));
    // A state is how far B sits after A, and whose turn it is.
    let successors = |(gap, turn): (usize, usize), next: &mut Vec<_>| {
        next.extend(
            [steps[turn], seats - steps[turn]].map(|step| ((gap + step) % seats, 1 - turn)),
        );
    };
    let start = ((seats + starts[1] - starts[0]) % seats, 0);
    let search = bfs((seats, 2), [start], successors, |(gap, _)| gap == 0);
    let reason = match search.goal().and_then(|goal| search.route(goal)) {
        Some(route) => show_moves(seats, starts, steps, &route),
        None => show_reach(seats, starts, steps),
    };
    Explanation { answer: Answer(search.moves()).to_string(), reason, picture: None }
}

fn show_moves(
    seats: usize,
    mut at: [usize; 2],
    steps: [usize; 2],
    route: &[(usize, usize)],
) -> String {
    let width = seats.to_string().len().max(4);
    let mut table = String::new();
    let mut row = |number: &str, token: &str, step: &str, [a, b]: [String; 2]| {
        let _ = writeln!(
            table,
            "{number:>width$}  {token:>5}  {step:>0$}  {a:>width$}  {b:>width$}",
            width + 1
        );
    };
    row("move", "token", "goes", ["A at".into(), "B at".into()]);
    row("0", "", "", at.map(|seat| seat.to_string()));
    for (number, pair) in (1_usize..).zip(route.windows(2)) {
        let ((gap, turn), (new_gap, _)) = (pair[0], pair[1]);
        // The gap grows when B goes up, or A down.
        let goes_up = (new_gap == (gap + steps[turn]) % seats) == (turn == 1);
        let step = if goes_up { steps[turn] } else { seats - steps[turn] };
        at[turn] = (at[turn] - 1 + step) % seats + 1;
        let step = format!("{}{}", if goes_up { '+' } else { '-' }, steps[turn]);
        row(&number.to_string(), ["A", "B"][turn], &step, at.map(|seat| seat.to_string()));
    }
    let moves = counted(route.len() - 1, "move");
    format!("On a ring of {seats}, the tokens meet at seat {} after {moves}.\n\n{table}", at[0])
}

fn show_reach(seats: usize, starts: [usize; 2], steps: [usize; 2]) -> String {
    let [a, b] = [0, 1].map(|token| {
        let stride = gcd(steps[token], seats);
        let reach = ((starts[token] - 1) % stride + 1..=seats).step_by(stride);
        let listed: Vec<_> = reach.take(MAX_LISTED_SEATS).map(|seat| seat.to_string()).collect();
        let more = if seats / stride > MAX_LISTED_SEATS { ", …" } else { "" };
        format!("{}: {}{more}", counted(seats / stride, "seat"), listed.join(", "))
    });
    let (divisor, gap) = (gcd(gcd(steps[0], steps[1]), seats), starts[0].abs_diff(starts[1]));
    format!(
        "N, DA and DB are all multiples of {divisor}, but the tokens are {gap} apart, so they never meet.\n\n\
         A can reach {a}\nB can reach {b}\n"
    )
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[cfg(test)]
mod tests {
    use grid_core::Input;
    use gridjump_lab::testdata;
    use rstest::rstest;

    use super::*;
    use crate::lab::reference;

    fn ring(input: &str) -> Ring {
        boj_14714::parse(&mut Input::new(input)).unwrap()
    }

    /// Plays the printed moves until the tokens meet, and returns how many there were.
    fn replay(ring: &Ring, shown: &str) -> usize {
        let mut at = [ring.a, ring.b].map(i64::from);
        let rows: Vec<Vec<_>> =
            shown.lines().skip(4).map(|row| row.split_whitespace().collect()).collect();
        for (index, row) in rows.iter().enumerate() {
            let (turn, step) = (index % 2, row[2].parse::<i64>().unwrap());
            assert_eq!(step.abs(), i64::from([ring.step_a, ring.step_b][turn]));
            at[turn] = (at[turn] - 1 + step).rem_euclid(ring.seats.into()) + 1;
            assert_eq!(
                [row[1], row[3], row[4]],
                [["A", "B"][turn], &at[0].to_string(), &at[1].to_string()]
            );
        }
        assert_eq!(at[0], at[1]);
        rows.len()
    }

    #[test]
    fn the_moves_are_legal_and_as_many_as_the_answer() {
        let generated = crate::lab().inputs(500).map(|input| (reference::answer(&input), input));
        for (answer, input) in generated.chain(testdata().map(|(input, answer)| (answer, input))) {
            let (ring, shown) = (ring(&input), explain(&ring(&input)));
            assert_eq!(shown.answer, answer, "{input}");
            if answer != "Evil Galazy" && ring.seats <= MAX_SEATS {
                assert_eq!(replay(&ring, &shown.reason).to_string(), answer, "{input}");
            }
        }
    }

    #[rstest]
    #[case::meeting("meeting", "12 1 3 4 3")]
    #[case::never("never", "12 1 2 4 6")]
    #[case::too_large("too_large", "100000000 1 2 1 1")]
    fn tables(#[case] name: &str, #[case] input: &str) {
        insta::assert_snapshot!(name, explain(&ring(input)));
    }
}
