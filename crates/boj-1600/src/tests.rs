//! The solver, and each of its stages alone, against the naive reference.

use fastrand::Rng;
use rstest::rstest;

use crate::table::{Price, Route, Table};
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

#[rstest]
#[case::whole(|maze: &Maze| solve(maze).0)]
#[case::priced(|maze: &Maze| priced::fewest_moves(&Board::new(maze)))]
#[case::exact(|maze: &Maze| exact::fewest_moves(&Board::new(maze), |_, _, _| true))]
fn complete_searches_are_right(#[case] search: fn(&Maze) -> Option<u32>) {
    for maze in random_mazes(3000) {
        assert_eq!(search(&maze), expected(&maze), "for {}", text(&maze));
    }
}

#[test]
fn the_direct_route_is_right_when_there_is_one() {
    let mut found = 0;
    for maze in random_mazes(3000) {
        if let Some(moves) = direct::fewest_moves(&Board::new(&maze)) {
            assert_eq!(Some(moves), expected(&maze), "for {}", text(&maze));
            found += 1;
        }
    }
    assert!(found > 300, "only {found} mazes had one");
}

#[test]
fn the_best_price_brackets_the_answer() {
    let (mut proven, mut improvable) = (0, 0);
    for maze in random_mazes(3000) {
        let board = Board::new(&maze);
        let (found, answer) = (priced::find_price(&board), expected(&maze));
        assert_eq!(found.is_some(), answer.is_some(), "for {}", text(&maze));
        if let Some(((table, known), answer)) = found.zip(answer) {
            let bound = priced::lower_bound(&board, &table);
            assert!((bound..=known).contains(&answer), "for {}", text(&maze));
            proven += u32::from(bound == known);
            improvable += u32::from(answer < known);
        }
    }
    // The bound must earn its keep, and these mazes must reach the last stage too.
    assert!(proven > 1500 && improvable > 5, "{proven} proven, {improvable} improvable");
}

#[rstest]
fn any_price_finds_the_cheapest_route_and_prunes_no_shortest_one(
    #[values(Price::FREE, Price { moves: 2, leaps: 3 }, Price::USUAL, Price::PROHIBITIVE)]
    price: Price,
) {
    for maze in random_mazes(250) {
        let board = Board::new(&maze);
        let Some(table) = Table::new(&board, price, None) else { continue };
        let best_with = |leaps: u32| {
            let maze = Maze { leaps: leaps as u8, cells: maze.cells.clone() };
            Some(Route { moves: expected(&maze)?, leaps })
        };
        let routes = (0..=table.whole.leaps + 2).filter_map(best_with);
        assert_eq!(routes.min_by_key(|&route| price.of(route)), Some(table.whole));

        let Some(answer) = expected(&maze) else { continue };
        let within = |limit| priced::search_within(&board, &table, limit);
        assert_eq!([within(answer), within(answer + 6)], [Some(answer); 2], "for {}", text(&maze));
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
