//! The public items of the release bc28602, used as a program of that time would.

use boj_16173::{Answer, Board, parse, solve};
use grid_core::{Grid, Input};

#[test]
fn they_are_built_and_matched_whole() {
    let Board { hops } = parse(&mut Input::new("2  1 1  1 -1")).unwrap();
    let hops: Grid<u8> = hops;
    match solve(&Board { hops }) {
        answer @ Answer::Reachable => assert_eq!(answer.to_string(), "HaruHaru"),
        Answer::Unreachable => panic!("two hops reach the goal"),
    }
}
