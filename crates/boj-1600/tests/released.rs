//! The public items of the release bc28602, used as a program of that time would.

use boj_1600::{Answer, Maze, parse, solve};
use grid_core::{Input, Pos};

#[test]
fn they_are_built_and_matched_whole() {
    let Maze { leaps, cells } = parse(&mut Input::new("1  3 2  0 1 0  1 1 0")).unwrap();
    let maze = Maze { leaps, cells };
    assert!(!maze.is_open(Pos::new(0, 1)));
    assert_eq!(solve(&maze), Answer(Some(1_u32)));
    assert_eq!(Answer(None).to_string(), "-1");
}
