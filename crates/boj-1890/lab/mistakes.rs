//! Typical wrong solvers. The testdata must reject each, and stress must find and shrink it.

use rstest::rstest;

/// Stands in for the time limit, so that no test depends on a clock.
const MAX_CALLS: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    None,
    CountsIn32Bits,
    CountsInDoubles,
    HopsOnFromTheGoal,
    MemoTakesZeroForUnknown,
    OverflowOnTheWayIsAnError,
}

fn parse(input: &str) -> (usize, Vec<usize>) {
    let mut numbers = input.split_whitespace().map(|word| word.parse().unwrap());
    (numbers.next().unwrap(), numbers.collect())
}

fn targets(side: usize, hops: &[usize], cell: usize) -> impl Iterator<Item = usize> {
    let hop = hops[cell];
    let down = (cell / side + hop < side).then_some(cell + hop * side);
    down.into_iter().chain((cell % side + hop < side).then_some(cell + hop))
}

fn solve(mistake: Mistake, input: &str) -> String {
    let (side, hops) = parse(input);
    let routes = match mistake {
        Mistake::MemoTakesZeroForUnknown => {
            recurse(side, &hops, 0, &mut vec![0; hops.len()], &mut 0)
        }
        _ => sweep(mistake, side, &hops),
    };
    routes.map_or("no answer".into(), |routes| routes.to_string())
}

fn sweep(mistake: Mistake, side: usize, hops: &[usize]) -> Option<u128> {
    let add = |a: u128, b: u128| match mistake {
        Mistake::CountsIn32Bits => Some((a + b) as u32 as u128),
        Mistake::CountsInDoubles => Some((a as f64 + b as f64) as u128),
        Mistake::OverflowOnTheWayIsAnError => (a as u64).checked_add(b as u64).map(u128::from),
        _ => Some(a.saturating_add(b)),
    };
    let mut routes = vec![0; hops.len()];
    routes[0] = 1;
    for cell in 0..hops.len() {
        if hops[cell] > 0 || cell + 1 == hops.len() && mistake == Mistake::HopsOnFromTheGoal {
            for to in targets(side, hops, cell) {
                routes[to] = add(routes[to], routes[cell])?;
            }
        }
    }
    routes.pop()
}

fn recurse(
    side: usize,
    hops: &[usize],
    cell: usize,
    memo: &mut [u128],
    calls: &mut usize,
) -> Option<u128> {
    *calls += 1;
    if memo[cell] == 0 && hops[cell] > 0 {
        for to in targets(side, hops, cell) {
            memo[cell] = memo[cell].saturating_add(recurse(side, hops, to, memo, calls)?);
        }
    }
    (*calls < MAX_CALLS).then_some(memo[cell] + u128::from(cell + 1 == hops.len()))
}

/// The bounds are a little over the sides at which a board of ones first shows each mistake.
#[rstest]
#[case(Mistake::CountsIn32Bits, 20)]
#[case(Mistake::CountsInDoubles, 33)]
#[case(Mistake::HopsOnFromTheGoal, 4)]
#[case(Mistake::MemoTakesZeroForUnknown, 11)]
#[case(Mistake::OverflowOnTheWayIsAnError, 38)]
fn each_trap_is_caught(#[case] mistake: Mistake, #[case] max_side: usize) {
    crate::lab().assert_catches(|input| solve(mistake, input), |input| parse(input).0 <= max_side);
}

#[test]
fn without_a_mistake_it_is_right() {
    crate::lab().assert_accepts(|input| solve(Mistake::None, input));
}
