//! Shows how many of the routes pass through each cell.

use boj_1890::Board;
use grid_core::{Grid, Pos};
use gridjump_lab::{Explanation, Picture, Tile, columns};
use num_bigint::BigUint;

const MAX_SIDE: usize = 500;
/// Longer counts are cut to their first digits and a power of ten.
const DIGITS_IN_TEXT: usize = 20;
const DIGITS_IN_PICTURE: usize = 5;

/// The cells that a hop from this one lands on.
pub fn targets(hops: &Grid<u8>, from: Pos) -> impl Iterator<Item = Pos> {
    let (hop, side) = (usize::from(hops[from]), hops.size().rows);
    let targets = [Pos::new(from.row, from.col + hop), Pos::new(from.row + hop, from.col)];
    targets.into_iter().filter(move |to| hop > 0 && to.row.max(to.col) < side)
}

pub fn explain(board: &Board) -> Explanation {
    let (hops, size) = (&board.hops, board.hops.size());
    if size.rows > MAX_SIDE {
        return Explanation::too_large(boj_1890::solve(board), &format!("N = {MAX_SIDE}"));
    }
    let (arriving, leaving) = count_both_ways(hops);
    let total = &leaving[Pos::ORIGIN];
    let (counts, summary) = if *total == BigUint::ZERO {
        (arriving, "No route reaches the goal. The routes from the start to each cell:")
    } else {
        let through = Grid::from_fn(size, |pos| &arriving[pos] * &leaving[pos]);
        (through, "The routes from the start to the goal that pass through each cell:")
    };

    let written = |digits, none| Grid::from_fn(size, |pos| abbreviate(&counts[pos], digits, none));
    let reason = format!("{summary}\n\n{}", columns(&written(DIGITS_IN_TEXT, ".")));
    // The counts span many orders of magnitude, so the colour follows their length.
    let most_bits = counts.rows().flatten().map(BigUint::bits).max().unwrap_or(1);
    let tiles = Grid::from_fn(size, |pos| match counts[pos].bits() {
        0 => Tile::Plain,
        bits => Tile::Lit((bits as f64 / most_bits as f64).powi(2)),
    });
    let key = "The greener, the more; white has none.";
    let caption = vec![
        summary.into(),
        format!("{key} The answer is {}.", abbreviate(total, DIGITS_IN_TEXT, "0")),
    ];
    let labels = Some(written(DIGITS_IN_PICTURE, ""));
    let picture = Picture { caption, tiles, labels, route: Vec::new() };
    Explanation { answer: total.to_string(), reason, picture: Some(picture) }
}

/// For each cell, the routes to it from the start, and those from it to the goal.
fn count_both_ways(hops: &Grid<u8>) -> (Grid<BigUint>, Grid<BigUint>) {
    let size = hops.size();
    let cells: Vec<_> = size.positions().collect();
    let [mut arriving, mut leaving] = [Pos::ORIGIN, size.bottom_right()]
        .map(|end| Grid::from_fn(size, |pos| BigUint::from(pos == end)));
    for &from in &cells {
        targets(hops, from).for_each(|to| arriving[to] = &arriving[to] + &arriving[from]);
    }
    for &from in cells.iter().rev() {
        targets(hops, from).for_each(|to| leaving[from] = &leaving[from] + &leaving[to]);
    }
    (arriving, leaving)
}

fn abbreviate(count: &BigUint, max_digits: usize, none: &str) -> String {
    match count.to_string() {
        digits if digits == "0" => none.to_owned(),
        digits if digits.len() <= max_digits => digits,
        digits => format!("{}.{}e{}", &digits[..1], &digits[1..2], digits.len() - 1),
    }
}

#[cfg(test)]
mod tests {
    use grid_core::Input;
    use gridjump_lab::testdata;
    use rstest::rstest;

    use super::*;
    use crate::lab::reference;

    fn board(input: &str) -> Board {
        boj_1890::parse(&mut Input::new(input)).unwrap()
    }

    /// Walks every route from `at`, tallies the cells of those that arrive, and counts them.
    fn walk(hops: &Grid<u8>, at: Pos, tally: &mut Grid<u64>) -> u64 {
        let onwards: u64 = targets(hops, at).map(|to| walk(hops, to, tally)).sum();
        let arrivals = onwards + u64::from(at == hops.size().bottom_right());
        tally[at] += arrivals;
        arrivals
    }

    #[test]
    fn the_counts_are_those_of_walking_every_route() {
        let generated = crate::lab().inputs(200).map(|input| (reference::answer(&input), input));
        for (answer, input) in generated.chain(testdata().map(|(input, answer)| (answer, input))) {
            let (Board { hops }, shown) = (board(&input), explain(&board(&input)));
            assert_eq!(shown.answer, answer, "{input}");
            if hops.size().rows <= 8 && answer != "0" {
                let mut tally = Grid::filled(hops.size(), 0);
                walk(&hops, Pos::ORIGIN, &mut tally);
                let table = shown.reason.split("\n\n").nth(1).unwrap().replace('.', "0");
                let counts = table.split_whitespace().map(|count| count.parse::<u64>().unwrap());
                assert!(counts.eq(tally.rows().flatten().copied()), "{input}");
            }
        }
    }

    #[test]
    fn a_long_count_keeps_its_magnitude() {
        assert_eq!(abbreviate(&BigUint::from(1_234_567_u32), 5, ""), "1.2e6");
    }

    #[rstest]
    #[case::routes("routes", "4  1 1 1 3  2 1 2 1  1 9 1 1  1 2 1 0")]
    #[case::reach("reach", "4  1 1 1 0  1 1 9 1  1 0 1 1  0 1 1 0")]
    fn drawings(#[case] name: &str, #[case] input: &str) {
        let shown = explain(&board(input));
        insta::assert_snapshot!(
            name,
            format!("{shown}\n{}", shown.picture.as_ref().unwrap().to_svg())
        );
    }
}
