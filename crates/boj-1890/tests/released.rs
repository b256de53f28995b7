//! The public items of the release bc28602, used as a program of that time would.

use boj_1890::{Board, Natural, parse, solve};
use grid_core::{Grid, Input};

#[test]
fn they_are_built_and_matched_whole() {
    let Board { hops } = parse(&mut Input::new("2  1 1  1 0")).unwrap();
    let hops: Grid<u8> = hops;
    let mut routes = solve(&Board { hops });
    routes += &routes.clone();
    assert_eq!(routes, Natural::from(4_u128));
    assert_eq!(Natural::default().to_string(), "0");
}
