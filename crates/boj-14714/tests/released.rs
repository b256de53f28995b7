//! The public items of the release bc28602, used as a program of that time would.

use boj_14714::{Answer, Ring, parse, solve};
use grid_core::Input;

#[test]
fn they_are_built_and_matched_whole() {
    let Ring { seats, a, b, step_a, step_b } = parse(&mut Input::new("6 1 3 2 5")).unwrap();
    assert_eq!([seats, a, b, step_a, step_b], [6_u32, 1, 3, 2, 5]);
    assert_eq!(solve(&Ring { seats, a, b, step_a, step_b }), Answer(Some(1_u32)));
    assert_eq!(Answer(None).to_string(), "Evil Galazy");
}
