//! Every search against relaxing all edges until nothing changes, on seeded graphs and grids.

use std::fmt::Debug;

use fastrand::Rng;
use grid_core::prelude::*;
use rstest::rstest;

/// From, to and cost, with states known by their indexes.
type Edge = (usize, usize, u64);

fn least_costs(count: usize, starts: &[usize], edges: &[Edge]) -> Vec<Option<u64>> {
    let mut best: Vec<_> = (0..count).map(|state| starts.contains(&state).then_some(0)).collect();
    loop {
        let before = best.clone();
        for &(from, to, cost) in edges {
            let by_edge = best[from].map(|so_far: u64| so_far + cost);
            best[to] = best[to].into_iter().chain(by_edge).min();
        }
        if best == before {
            return best;
        }
    }
}

/// Checks each distance and route. A search that met a goal may leave out what is no nearer.
fn check<S: Space, D: TryFrom<u64> + Into<u64>>(
    (space, search): (S, &Search<S, D>),
    (starts, edges): (&[usize], &[Edge]),
    goals: &[usize],
) {
    let best = least_costs(space.state_count(), starts, edges);
    let nearest = goals.iter().filter_map(|&goal| best[goal]).min();
    let goal = search.goal().map(|goal| space.index_of(goal));
    assert_eq!(goal.map(|goal| best[goal].unwrap()), nearest);
    assert!(goal.iter().all(|goal| goals.contains(goal)));
    let mut reached = Vec::new();
    for (index, &expected) in best.iter().enumerate() {
        let state = space.state_at(index);
        let Some(distance) = search.distance(state).map(D::into) else {
            assert!(expected.is_none() || nearest.is_some() && expected >= nearest);
            assert!(goal != Some(index) && search.route(state).is_none());
            continue;
        };
        assert_eq!(Some(distance), expected);
        let route: Vec<_> =
            search.route(state).unwrap().iter().map(|&s| space.index_of(s)).collect();
        assert!(starts.contains(&route[0]) && route.ends_with(&[index]));
        let cost = |hop: &[usize]| {
            edges.iter().filter(|edge| [edge.0, edge.1] == hop).map(|edge| edge.2).min().unwrap()
        };
        assert_eq!(route.windows(2).map(cost).sum::<u64>(), distance);
        reached.push((index, distance));
    }
    assert!(search.reached().map(|(state, d)| (space.index_of(state), d.into())).eq(reached));
}

fn some_below(rng: &mut Rng, count: usize) -> Vec<usize> {
    (0..rng.usize(..=3)).map(|_| rng.usize(..count)).collect()
}

fn random_edges(rng: &mut Rng, count: usize, cost: fn(&mut Rng) -> u64) -> Vec<Edge> {
    (0..rng.usize(..=3 * count))
        .map(|_| (rng.usize(..count), rng.usize(..count), cost(rng)))
        .collect()
}

#[rstest]
#[case::one(|_: &mut Rng| 1)]
#[case::zero_or_one(|rng: &mut Rng| rng.u64(..=1))]
#[case::small(|rng: &mut Rng| rng.u64(..100))]
#[case::of_every_width(|rng: &mut Rng| rng.u64(..) >> rng.u32(6..64))]
fn searches_of_a_graph_agree_with_the_reference(#[case] cost: fn(&mut Rng) -> u64) {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..400 {
        let count = rng.usize(1..=40);
        let edges = random_edges(rng, count, cost);
        let (starts, goals) = (some_below(rng, count), some_below(rng, count));
        let out_of = |from| edges.iter().filter(move |e| e.0 == from).map(|e| (e.1, e.2));
        let costed = |from, next: &mut Vec<_>| next.extend(out_of(from));
        let is_goal = |state| goals.contains(&state);

        let search = dijkstra(count, starts.clone(), costed, is_goal);
        check((count, &search), (&starts, &edges), &goals);
        assert_eq!(search.cost(), search.goal().and_then(|goal| search.distance(goal)));
        if edges.iter().all(|edge| edge.2 <= 1) {
            let search = zero_one_bfs(count, starts.clone(), costed, is_goal);
            check((count, &search), (&starts, &edges), &goals);
        }
        if edges.iter().all(|edge| edge.2 == 1) {
            let plain = |from, next: &mut Vec<_>| next.extend(out_of(from).map(|(to, _)| to));
            check((count, &bfs(count, starts.clone(), plain, is_goal)), (&starts, &edges), &goals);
        }
    }
}

/// Cells from 0 to 3, where 0 is a wall.
fn random_grid(rng: &mut Rng) -> Grid<u64> {
    Grid::from_fn(Size { rows: rng.usize(1..=7), cols: rng.usize(1..=7) }, |_| rng.u64(..4))
}

/// Each move into a cell that is no wall, as the two indexes and that cell.
fn grid_edges(grid: &Grid<u64>, moves: &[Move]) -> Vec<Edge> {
    let size = grid.size();
    let pairs = size.positions().flat_map(|from| size.positions().map(move |to| (from, to)));
    let way = |from: usize, to: usize| to as isize - from as isize;
    pairs
        .filter(|(from, to)| {
            moves.contains(&Move::new(way(from.row, to.row), way(from.col, to.col)))
        })
        .filter(|&(_, to)| grid[to] > 0)
        .map(|(from, to)| (size.index_of(from), size.index_of(to), grid[to]))
        .collect()
}

fn with_costs(edges: &[Edge], cost: impl Fn(u64) -> u64) -> Vec<Edge> {
    edges.iter().map(|&(from, to, cell)| (from, to, cost(cell))).collect()
}

/// More moves than a cell's mark can tell apart: many too long for any grid, then a knight's.
fn very_many_moves() -> [Move; 140] {
    let too_long = [Move::new(isize::MIN, 0), Move::new(isize::MAX, 1), Move::new(0, isize::MIN)];
    std::array::from_fn(|n| if n < 132 { too_long[n % 3] } else { Move::KNIGHT[n - 132] })
}

#[rstest]
#[case::sides(Move::SIDES)]
#[case::king(Move::KING)]
#[case::knight(Move::KNIGHT)]
#[case::one_way([Move::new(0, 0), Move::new(3, -1), Move::new(-1, 0), Move::new(0, 5)])]
#[case::wrapping([Move::new(isize::MIN, 1), Move::new(isize::MAX, 0), Move::new(1, 0)])]
#[case::very_many(very_many_moves())]
fn searches_of_a_grid_agree_with_the_reference<const N: usize>(#[case] moves: [Move; N]) {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..100 {
        let grid = random_grid(rng);
        let (size, edges) = (grid.size(), grid_edges(&grid, &moves));
        let starts = some_below(rng, size.area());
        let positions = || starts.iter().map(|&start| size.state_at(start));

        let flood = grid.flood(positions(), moves, |&cell| cell > 0);
        check((size, &flood), (&starts, &with_costs(&edges, |_| 1)), &[]);

        let costs: [fn(u64) -> u64; 3] =
            [|cell| cell % 2, |cell| 40 * (cell - 1), |cell| 1 << (18 * cell)];
        for cost in costs {
            let search = grid.flood_by_cost(positions(), moves, |&c| (c > 0).then(|| cost(c)));
            check((size, &search), (&starts, &with_costs(&edges, cost)), &[]);
        }

        // The load is the sum of the cells entered, which must stay below 5, and a 3 clears it.
        let enter = |load, cell| {
            if cell == 3 { Some(0) } else { Some(load + cell as usize).filter(|&sum| sum < 5) }
        };
        let carried = |&(from, to, cell): &Edge| {
            (0..5).filter_map(move |load| Some((5 * from + load, 5 * to + enter(load, cell)?, 1)))
        };
        let (space, goals) = ((size, 5), some_below(rng, 5 * size.area()));
        let search = grid.flood_carrying(
            5,
            positions().map(|pos| (pos, 0)),
            moves,
            |load, &cell| enter(load, cell).filter(|_| cell > 0),
            |state| goals.contains(&space.index_of(state)),
        );
        let starts: Vec<_> = starts.iter().map(|start| 5 * start).collect();
        let edges: Vec<_> = edges.iter().flat_map(carried).collect();
        check((space, &search), (&starts, &edges), &goals);
    }
}

/// `members` are the starts, in order, and every edge has its reverse.
fn check_components<S: Space>(space: S, found: &Components<S>, members: &[usize], edges: &[Edge]) {
    let mut labels = vec![None; space.state_count()];
    let (mut firsts, mut sizes) = (Vec::new(), Vec::new());
    for &member in members {
        if labels[member].is_none() {
            let costs = least_costs(labels.len(), &[member], edges);
            (0..costs.len())
                .filter(|&i| costs[i].is_some())
                .for_each(|i| labels[i] = Some(sizes.len()));
            sizes.push(costs.iter().flatten().count());
            firsts.push(member);
        }
    }
    assert_eq!((found.count(), found.sizes().collect()), (sizes.len(), sizes.clone()));
    for (index, label) in labels.into_iter().enumerate() {
        assert_eq!(found.label(space.state_at(index)), label);
        assert_eq!(found.size_at(space.state_at(index)), label.map_or(0, |label| sizes[label]));
    }
    check((space, found.search()), (&firsts, edges), &[]);
}

#[test]
fn components_of_a_graph_agree_with_the_reference() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..300 {
        let count = rng.usize(1..=30);
        let mut edges = random_edges(rng, count, |_| 1);
        edges.truncate(2 * count / 3);
        edges.extend(edges.clone().iter().map(|&(from, to, cost)| (to, from, cost)));
        let starts: Vec<_> = (0..count).map(|_| rng.usize(..count)).collect();
        let found = components(count, starts.clone(), |from, next| {
            next.extend(edges.iter().filter(|edge| edge.0 == from).map(|edge| edge.1));
        });
        check_components(count, &found, &starts, &edges);
    }
}

#[rstest]
#[case::sides(Move::SIDES)]
#[case::king(Move::KING)]
#[case::very_many(very_many_moves())]
fn components_of_a_grid_agree_with_the_reference<const N: usize>(#[case] moves: [Move; N]) {
    let rng = &mut Rng::with_seed(4);
    for _ in 0..150 {
        let grid = random_grid(rng).map(|&cell| cell / 2);
        let size = grid.size();
        let land: Vec<_> = grid.find_all(1).into_iter().map(|pos| size.index_of(pos)).collect();
        let found = grid.components(moves, |&cell| cell == 1);
        check_components(size, &found, &land, &grid_edges(&grid, &moves));
    }
}

/// The reference is too slow for grids that outgrow the queues' first buffers and 16-bit tables.
#[test]
fn large_grids_have_the_distances_and_labels_of_their_formulas() {
    let field = Grid::filled(Size { rows: 300, cols: 400 }, ());
    let manhattan = |pos: Pos| (pos.row + pos.col) as u32;
    let flood = field.flood([Pos::ORIGIN], Move::SIDES, |_| true);
    assert!(field.iter().all(|(pos, _)| flood.distance(pos) == Some(manhattan(pos))));
    let carry = field.flood_carrying(1, [(Pos::ORIGIN, 0)], Move::SIDES, |_, _| Some(0), |_| false);
    assert!(field.iter().all(|(pos, _)| carry.distance((pos, 0)) == Some(manhattan(pos))));

    let corridor = Grid::filled(Size { rows: 1, cols: 70_000 }, ());
    let flood = corridor.flood([Pos::ORIGIN], Move::SIDES, |_| true);
    assert!(flood.reached().map(|(_, distance)| distance).eq(0..70_000));
    let apart = corridor.components([Move::new(1, 0)], |_| true);
    assert!(corridor.iter().all(|(pos, _)| apart.label(pos) == Some(pos.col)));
}

#[test]
fn a_route_may_jump_far_in_the_space() {
    let route = [20_000_000, 3, 40_000, 2, 19_999_999];
    let after = |state| route.iter().skip_while(move |&&stop| stop != state).nth(1);
    let search = bfs(20_000_001, [route[0]], |state, next| next.extend(after(state)), |_| false);
    assert_eq!(search.route(route[4]).unwrap(), route);
}

fn along(roads: &[Edge], is_goal: fn(usize) -> bool) -> Search<usize, u64> {
    let out_of = |from| roads.iter().filter(move |e| e.0 == from).map(|e| (e.1, e.2));
    dijkstra(4, [0], |from, next| next.extend(out_of(from)), is_goal)
}

#[test]
fn a_sum_that_overflows_is_harmless_off_the_cheapest_routes() {
    let roads = [(0, 1, 5), (1, 0, u64::MAX), (1, 2, u64::MAX), (0, 2, u64::MAX)];
    assert_eq!(along(&roads, |_| false).distance(2), Some(u64::MAX));
    assert_eq!(along(&[(0, 1, 5), (1, 3, u64::MAX), (1, 2, 1)], |town| town == 2).cost(), Some(6));
}

#[test]
#[should_panic(expected = "does not fit 64 bits")]
fn a_least_cost_never_wraps() {
    along(&[(0, 1, u64::MAX), (1, 2, 1)], |_| false);
}

#[test]
#[should_panic(expected = "does not fit 64 bits")]
fn a_least_cost_on_a_grid_never_wraps() {
    let tolls = Grid::filled(Size { rows: 1, cols: 3 }, 1 << 63);
    tolls.flood_by_cost([Pos::ORIGIN], Move::SIDES, |&toll| Some(toll));
}

#[test]
#[should_panic(expected = "a move costs 2")]
fn a_zero_one_search_refuses_other_costs() {
    zero_one_bfs(2, [0], |_, next| next.push((1, 2)), |_| false);
}

#[test]
fn public_types_have_the_usual_traits() {
    fn assert_all<T: Debug + Clone + Send + Sync>() {}
    assert_all::<(Search<Size>, Search<(Size, usize), u64>, Components<Size>, Grid<char>)>();
    assert_all::<(InputError, Pos, Move, Size)>();
    // A solution with deep recursion runs in a thread of its own.
    fn assert_send<T: Send>() {}
    assert_send::<(Input, Output, Dialogue)>();
}
