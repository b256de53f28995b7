//! The solver, and each of its stages alone, against the naive reference.

use fastrand::Rng;
use rstest::rstest;

use crate::*;

#[path = "../lab/reference.rs"]
mod reference;

fn text(maze: &Maze) -> String {
    let Size { rows, cols } = maze.cells.size();
    let cells: String = maze.cells.rows().flatten().map(|&c| [" 0", " 1"][c as usize]).collect();
    format!("{} {cols} {rows}{cells}", maze.leaps)
}

fn expected(maze: &Maze) -> Option<u32> {
    reference::answer(&text(maze)).parse().ok()
}

/// Scattered walls, or corridors with gaps in their walls, where leaps differ most in worth.
fn random_mazes(count: usize) -> impl Iterator<Item = Maze> {
    let mut rng = Rng::with_seed(1600);
    (0..count).map(move |_| {
        let size = Size { rows: rng.usize(1..=18), cols: rng.usize(1..=18) };
        let (period, thickness) = (rng.usize(3..=5), rng.usize(..=2));
        let scatter = rng.u8(..if thickness == 0 { 60 } else { 20 });
        let is_wall = |pos: Pos| {
            let is_door = pos.col == [size.cols - 1, 0][pos.row / period % 2];
            let is_barrier = pos.row % period >= period - thickness && !is_door;
            u8::from(is_barrier != (rng.u8(..100) < scatter) && pos != size.bottom_right())
        };
        let cells = Grid::from_fn(size, is_wall);
        Maze { leaps: rng.u8(..=6), cells }
    })
}

#[rstest]
fn every_small_maze(
    #[values((1, 1), (1, 5), (5, 1), (2, 5), (5, 2), (3, 3), (3, 4), (4, 3))] shape: (usize, usize),
) {
    let size = Size { rows: shape.0, cols: shape.1 };
    for walls in 0..1_u32 << size.area() {
        for leaps in 0..=3 {
            let cells = (0..size.area()).map(|bit| (walls >> bit & 1) as u8).collect();
            let maze = Maze { leaps, cells: Grid::from_vec(size, cells) };
            assert_eq!(solve(&maze).0, expected(&maze), "for {}", text(&maze));
        }
    }
}

fn by_layers(maze: &Maze) -> Option<u32> {
    Layer::without_leaps(&Board::new(maze)).fewest_moves()
}

#[rstest]
#[case::whole(|maze: &Maze| solve(maze).0)]
#[case::layers(by_layers)]
fn complete_searches_are_right(#[case] search: fn(&Maze) -> Option<u32>) {
    for maze in random_mazes(3000) {
        assert_eq!(search(&maze), expected(&maze), "for {}", text(&maze));
    }
}

fn by_shortcuts(board: &Board) -> Option<Option<u32>> {
    shortcuts::fewest_moves(board, &Layer::without_leaps(board)).map(Some)
}

/// A stage that may give up returns `None` for that, and must settle its share of the mazes.
#[rstest]
#[case::direct(|board: &Board| direct::fewest_moves(board).map(Some), 300)]
#[case::shortcuts(by_shortcuts, 300)]
#[case::walled_in(|board: &Board| board.is_goal_walled_in().then_some(None), 100)]
fn quick_answers_are_right(#[case] stage: fn(&Board) -> Option<Option<u32>>, #[case] least: u32) {
    let mut settled = 0;
    for maze in random_mazes(3000) {
        if let Some(answer) = stage(&Board::new(&maze)) {
            assert_eq!(answer, expected(&maze), "for {}", text(&maze));
            settled += 1;
        }
    }
    assert!(settled > least, "only {settled} mazes were settled");
}

/// Only these have so many seeds that the search goes without branches.
#[test]
fn large_ragged_mazes_are_right() {
    let mut rng = Rng::with_seed(1);
    for walls in (30..60).step_by(2) {
        let size = Size { rows: rng.usize(60..=90), cols: rng.usize(20..=50) };
        let is_wall = |pos| u8::from(rng.u8(..100) < walls && pos != size.bottom_right());
        let maze = Maze { leaps: 12, cells: Grid::from_fn(size, is_wall) };
        assert_eq!(by_layers(&maze), expected(&maze), "for {}", text(&maze));
    }
}

#[test]
fn the_most_leaps_fit_every_counter() {
    // Only leaps get through these walls, and 200 of them cross 401 columns.
    for (cols, answer) in [(401, Some(200)), (405, None)] {
        let size = Size { rows: 3, cols };
        let is_open = |pos: Pos| [(0, 0), (1, 2), (2, 0)].contains(&(pos.row, pos.col % 4));
        let cells = Grid::from_fn(size, |pos| u8::from(!is_open(pos)));
        let maze = Maze { leaps: MAX_LEAPS, cells };
        assert_eq!(solve(&maze).0, answer);
    }
}
