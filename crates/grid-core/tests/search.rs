use grid_core::{Grid, Move, Pos, Size, Space, bfs, sweep};
use rstest::rstest;

const SIZE: Size = Size { rows: 5, cols: 7 };

#[rstest]
#[case(4, 4)]
#[case(SIZE, 35)]
#[case((SIZE, 3), 105)]
#[case((2, SIZE, SIZE), 2450)]
fn a_space_numbers_each_state_once(#[case] space: impl Space, #[case] count: usize) {
    assert_eq!(space.state_count(), count);
    assert!((0..count).all(|index| space.index_of(space.state_at(index)) == index));
}

#[rstest]
#[case::sides(&Move::SIDES, |rows, cols| rows + cols)]
#[case::king(&Move::KING, usize::max)]
fn distance_is_to_the_nearest_start(
    #[case] moves: &[Move],
    #[case] metric: fn(usize, usize) -> usize,
) {
    let starts = [Pos::new(0, 1), Pos::new(4, 5), Pos::new(0, 1)];
    let neighbours = |pos| SIZE.neighbours(pos, moves.iter().copied());
    let search = bfs(SIZE, starts, |pos, next| next.extend(neighbours(pos)), |_| false);
    assert_eq!((search.moves(), search.reached().count()), (None, SIZE.area()));
    for (pos, distance) in search.reached() {
        let from = |start: Pos| metric(start.row.abs_diff(pos.row), start.col.abs_diff(pos.col));
        assert_eq!(starts.map(from).into_iter().min(), Some(distance as usize));

        let route = search.route(pos).unwrap();
        assert!(starts.contains(&route[0]));
        assert_eq!(route[distance as usize..], [pos]);
        assert!(route.windows(2).all(|pair| neighbours(pair[0]).any(|to| to == pair[1])));
    }
}

#[rstest]
#[case::the_start(Pos::ORIGIN, Some(0))]
#[case::the_far_corner(Pos::new(2, 2), Some(4))]
#[case::the_centre(Pos::new(1, 1), None)]
fn a_knight_on_three_by_three_reaches(#[case] goal: Pos, #[case] moves: Option<u32>) {
    let size = Size { rows: 3, cols: 3 };
    let leaps = |pos, next: &mut Vec<_>| next.extend(size.neighbours(pos, Move::KNIGHT));
    let search = bfs(size, [Pos::ORIGIN], leaps, |pos| pos == goal);
    assert_eq!((search.moves(), search.goal()), (moves, moves.map(|_| goal)));
    assert_eq!(search.route(goal).is_some(), moves.is_some());
}

#[test]
#[should_panic(expected = "is outside")]
fn a_state_never_wraps_into_the_next_cell() {
    bfs((SIZE, 2), [(Pos::ORIGIN, 2)], |_, _| {}, |_| false);
}

#[rstest]
#[case(2, 5, 5)]
#[case(5, 2, 5)]
#[case(1, 1, 1)]
#[case(0, 3, 0)]
#[case(3, 0, 0)]
fn a_sweep_takes_any_rectangle(#[case] rows: usize, #[case] cols: usize, #[case] routes: u32) {
    let hops = Grid::filled(Size { rows, cols }, 1);
    assert_eq!(sweep(&hops, 1, |sum, more| *sum += more), routes);
}

/// The whole floods are checked against a naive reference, in `reference.rs`.
#[test]
fn a_flood_to_a_goal_agrees_with_the_whole_flood() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let size = Size { rows: rng.usize(1..8), cols: rng.usize(1..8) };
        let (grid, goals) =
            (Grid::from_fn(size, |_| rng.u64(..5)), Grid::from_fn(size, |_| rng.u8(..15) == 0));
        let (is_open, cost) = (|&cell: &u64| cell < 4, |&cell: &u64| (cell < 4).then_some(cell));

        let whole = grid.flood([Pos::ORIGIN], Move::SIDES, is_open);
        let part = grid.flood_to([Pos::ORIGIN], Move::SIDES, is_open, |pos| goals[pos]);
        assert_eq!(part.moves(), whole.reached().filter(|it| goals[it.0]).map(|it| it.1).min());
        assert!(part.reached().all(|(pos, moves)| whole.distance(pos) == Some(moves)));
        assert!(part.reached().all(|(_, moves)| moves <= part.moves().unwrap_or(moves) + 1));

        let whole = grid.flood_by_cost([Pos::ORIGIN], Move::SIDES, cost);
        let part = grid.flood_by_cost_to([Pos::ORIGIN], Move::SIDES, cost, |pos| goals[pos]);
        assert_eq!(part.cost(), whole.reached().filter(|it| goals[it.0]).map(|it| it.1).min());
        assert!(part.reached().all(|(pos, cost)| whole.distance(pos) == Some(cost)));
    }
}

/// Of equally short routes, a search takes the first in the order of its starts and moves.
#[test]
fn ties_go_to_the_earlier_move() {
    let mut maze = Grid::from_fn(Size { rows: 3, cols: 3 }, |_| '.');
    maze[Pos::new(1, 2)] = '#';
    assert_eq!(maze.find('#'), maze.find_all('#').pop());
    let flood = maze.flood([Pos::ORIGIN], Move::SIDES, |&cell| cell == '.');
    let route = [(0, 0), (0, 1), (1, 1), (2, 1), (2, 2)].map(|(row, col)| Pos::new(row, col));
    assert_eq!(flood.route(maze.size().bottom_right()).unwrap(), route);

    let three_more = |n: usize, next: &mut Vec<usize>| *next = vec![n + 3, n + 1, n + 2];
    let found = bfs(9, [0], three_more, |n| n == 4);
    assert_eq!((found.goal(), found.route(4)), (Some(4), Some(vec![0, 3, 4])));
    assert!(found.reached().eq([(0, 0), (1, 1), (2, 1), (3, 1), (4, 2), (6, 2)]));
}

/// A state may hold more than its number does, and need be neither `Debug` nor `Default`.
#[test]
fn a_space_of_ones_own_is_searched() {
    #[derive(Clone, Copy)]
    struct Floors;
    #[derive(Clone, Copy)]
    struct Ride {
        floor: usize,
        fare: u32,
    }
    impl Space for Floors {
        type State = Ride;
        fn state_count(self) -> usize {
            4
        }
        fn index_of(self, ride: Ride) -> usize {
            ride.floor
        }
        fn state_at(self, floor: usize) -> Ride {
            Ride { floor, fare: 0 }
        }
    }
    let up = |Ride { floor, fare }, next: &mut Vec<_>| {
        next.push(Ride { floor: floor + 1, fare: fare + 5 })
    };
    let found = bfs(Floors, [Ride { floor: 0, fare: 0 }], up, |ride| ride.floor == 3);
    assert_eq!(found.goal().map(|ride| ride.fare), Some(15));
}
