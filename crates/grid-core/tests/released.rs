//! A program as it was written for the release bc28602. It must compile and pass unchanged.

use std::collections::HashSet;
use std::fmt::Debug;
use std::process::ExitCode;

use grid_core::*;
use own::*;

/// What a contestant's own library may well export. A name that grid-core's root also had would
/// be ambiguous.
#[allow(non_camel_case_types)]
mod own {
    macro_rules! structs {
        ($($name:ident)*) => { $(pub struct $name;)* };
    }
    structs!(dijkstra zero_one_bfs components run_batch run_interactive search output);
    structs!(Components Dialogue Lines Output Print);
}

/// The check is that this compiles.
#[test]
fn other_globs_do_not_clash() {
    type Named = (search, output, Components, Dialogue, Lines, Output, Print);
    let _: Option<Named> = None;
    let _ = (dijkstra, zero_one_bfs, components, run_batch, run_interactive);
}

/// The check is that this compiles.
#[test]
fn signatures_and_traits_stay() {
    type Parse = fn(&mut Input) -> Result<u8>;
    type Solve = fn(&u8) -> String;
    let _: fn(Parse, Solve) -> ExitCode = run::<u8, String>;
    let _: fn(&Search<Size>) -> Option<u32> = Search::moves;
    let _: fn(&Search<usize>, usize) -> Option<u32> = Search::distance;
    let _: fn(&Grid<u8>) -> std::slice::Chunks<'_, u8> = Grid::rows;
    let _: fn(InputError) -> Box<dyn std::error::Error + Send + Sync> = Box::from;

    fn shared<T: Send + Sync + std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    fn compared<T: Clone + Debug + Eq>() {}
    shared::<(Input, InputError, Grid<u8>, Search<(Size, usize, usize)>)>();
    compared::<(InputError, Grid<u8>, Pos, Move, Size)>();
}

#[test]
fn positions_are_built_and_matched_whole() {
    let size @ Size { rows, cols } = Size { rows: 2, cols: 3 };
    let (Pos { row, col }, Move { down, right }) = (size.bottom_right(), Move::KNIGHT[2]);
    assert_eq!((size.area(), row, col, down, right), (rows * cols, 1, 2, 1, 2));
    assert_eq!(size.step(Pos::ORIGIN, Move::new(1, 2)), Some(Pos { row, col }));
    assert_eq!(size.neighbours(Pos::new(0, 1), Move::KING).collect::<HashSet<_>>().len(), 5);
    assert_eq!(size.positions().max(), Some(size.bottom_right()));
}

#[test]
fn input_is_read_as_before() -> Result<()> {
    /// Asks no more of a number than `number` did.
    fn any<T: std::str::FromStr + PartialOrd + std::fmt::Display>(input: &mut Input) -> Result<T> {
        input.number("x", ..)
    }
    let size = Size { rows: 1, cols: 2 };
    let (hops, warnings) = Input::new("0.5 ada .# 1 2 3 4 1 1 left").read_all(|input| {
        assert_eq!((any::<f64>(input)?, input.word("a name")?), (0.5, "ada".to_string()));
        assert_eq!(input.char_grid(size)?, Grid::from_vec(size, vec!['.', '#']));
        assert_eq!([input.numbers(2, "x", 1..=2)?, input.repeat(2, any::<u8>)?], [[1, 2], [3, 4]]);
        assert_eq!(
            input.error("more").to_string(),
            r#"line 1, column 18: expected more, found "4""#
        );
        assert!(!input.is_at_end());
        input.grid(size, "a hop", 0..=9)
    })?;
    assert_eq!((sweep(&hops, 1, |sum, more| *sum += more), warnings.len()), (1, 1));
    Ok(())
}

/// Of equally short routes, a search takes the first in the order of its starts and moves.
#[test]
fn searches_break_ties_as_before() {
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
