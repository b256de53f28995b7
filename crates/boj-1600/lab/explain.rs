//! Shows a shortest route, or all that can be reached.

use boj_1600::Maze;
use grid_core::{Grid, Move, Pos, Size, bfs};
use gridjump_lab::{Explanation, Picture, Stroke, Tile, columns, counted};

const MAX_STATES: usize = 32_000_000;
const MAX_CELLS: usize = 1_000_000;

pub fn explain(maze: &Maze) -> Explanation {
    let (size, leaps) = (maze.cells.size(), usize::from(maze.leaps));
    if size.area() > MAX_CELLS || size.area() * (leaps + 1) > MAX_STATES {
        let limit = format!("{MAX_CELLS} cells, and {MAX_STATES} for the cells times K + 1");
        return Explanation::too_large(boj_1600::solve(maze), &limit);
    }
    let successors = |(pos, used): (Pos, usize), next: &mut Vec<_>| {
        let steps = size.neighbours(pos, Move::SIDES).map(|to| (to, used));
        let far = size.neighbours(pos, Move::KNIGHT).map(|to| (to, used + 1));
        next.extend(steps.chain(far).filter(|&(to, used)| used <= leaps && maze.is_open(to)));
    };
    let is_goal = |(pos, _)| pos == size.bottom_right();
    let search = bfs((size, leaps + 1), [(Pos::ORIGIN, 0)], successors, is_goal);
    match search.goal().and_then(|goal| search.route(goal)) {
        Some(states) => {
            let stroke = |is_leap| if is_leap { Stroke::Leap } else { Stroke::Step };
            let moves = states.windows(2).map(|pair| (stroke(pair[1].1 > pair[0].1), pair[1].0));
            show_route(maze, moves.collect())
        }
        None => {
            let mut fewest_leaps = Grid::filled(size, None);
            for ((pos, used), _) in search.reached() {
                fewest_leaps[pos].get_or_insert(used);
            }
            show_reach(maze, &fewest_leaps)
        }
    }
}

fn show_route(maze: &Maze, route: Vec<(Stroke, Pos)>) -> Explanation {
    let (mut marks, tiles) = (bare_marks(maze), bare_tiles(maze));
    marks[Pos::ORIGIN] = "S".into();
    for (number, &(stroke, to)) in (1..).zip(&route) {
        marks[to] = format!("{}{number}", if stroke == Stroke::Leap { "*" } else { "" });
    }
    let leaps = route.iter().filter(|(stroke, _)| *stroke == Stroke::Leap).count();
    let (moves, leaps) = (counted(route.len(), "move"), counted(leaps, "leap"));
    let summary = format!("{moves}, with {leaps} of the {} allowed.", maze.leaps);
    let key = "S start, # wall, 1 2 3 the moves, * reached by a leap";
    let answer = route.len().to_string();
    let reason = format!("{summary}\n\n{}\n{key}\n", columns(&marks));
    let caption = vec![summary, "Steps are blue, leaps orange, walls grey.".into()];
    Explanation { answer, reason, picture: Some(Picture { caption, tiles, labels: None, route }) }
}

fn show_reach(maze: &Maze, fewest_leaps: &Grid<Option<usize>>) -> Explanation {
    let size: Size = maze.cells.size();
    let (mut marks, mut tiles) = (bare_marks(maze), bare_tiles(maze));
    let mut labels = Grid::filled(size, String::new());
    let reached: Vec<_> =
        size.positions().filter_map(|pos| Some((pos, fewest_leaps[pos]?))).collect();
    for &(pos, leaps) in &reached {
        marks[pos] = leaps.to_string();
        labels[pos] = leaps.to_string();
        tiles[pos] = Tile::Lit(1.0 - 0.8 * (leaps as f64 / f64::from(maze.leaps.max(1))));
    }
    let (leaps, cells) = (counted(maze.leaps.into(), "leap"), counted(reached.len(), "cell"));
    let summary = format!("With {leaps}, {cells} can be reached, but not the goal.");
    let key = "# wall, . out of reach, 0 1 2 the fewest leaps that reach the cell";
    let reason = format!("{summary}\n\n{}\n{key}\n", columns(&marks));
    let caption = vec![
        summary,
        "Green is in reach, and paler for each leap it takes. Walls are grey.".into(),
    ];
    let picture = Picture { caption, tiles, labels: Some(labels), route: Vec::new() };
    Explanation { answer: "-1".into(), reason, picture: Some(picture) }
}

fn bare_marks(maze: &Maze) -> Grid<String> {
    Grid::from_fn(maze.cells.size(), |pos| if maze.is_open(pos) { "." } else { "#" }.to_owned())
}

fn bare_tiles(maze: &Maze) -> Grid<Tile> {
    Grid::from_fn(maze.cells.size(), |pos| if maze.is_open(pos) { Tile::Plain } else { Tile::Wall })
}

#[cfg(test)]
mod tests {
    use grid_core::Input;
    use gridjump_lab::testdata;
    use rstest::rstest;

    use super::*;
    use crate::lab::reference;

    fn maze(input: &str) -> Maze {
        boj_1600::parse(&mut Input::new(input)).unwrap()
    }

    /// Follows the numbers on the printed board, and returns how many moves they make.
    fn replay(maze: &Maze, shown: &str) -> usize {
        let size = maze.cells.size();
        let marks: Vec<_> = shown.split("\n\n").nth(1).unwrap().split_whitespace().collect();
        let marks = Grid::from_vec(size, marks);
        let (mut at, mut leaps, mut moves) = (marks.find("S").unwrap(), 0, 0);
        assert_eq!(at, Pos::ORIGIN);
        while at != size.bottom_right() {
            moves += 1;
            let step = size.neighbours(at, Move::SIDES).find(|&to| marks[to] == moves.to_string());
            let leap =
                size.neighbours(at, Move::KNIGHT).find(|&to| marks[to] == format!("*{moves}"));
            at = step.or(leap).expect("the next number is one move away");
            leaps += u8::from(leap.is_some());
            assert!(maze.is_open(at) && leaps <= maze.leaps);
        }
        moves
    }

    #[test]
    fn each_route_is_legal_and_as_long_as_the_answer() {
        let generated = crate::lab().inputs(300).map(|input| (reference::answer(&input), input));
        for (answer, input) in generated.chain(testdata().map(|(input, answer)| (answer, input))) {
            let (maze, shown) = (maze(&input), explain(&maze(&input)));
            assert_eq!(shown.answer, answer, "{input}");
            if answer != "-1" && shown.picture.is_some() {
                assert_eq!(replay(&maze, &shown.reason).to_string(), answer, "{input}");
            }
        }
    }

    #[rstest]
    #[case::route("route", "1  5 4  0 0 0 0 0  0 0 0 0 0  0 0 0 1 1  0 0 0 1 0")]
    #[case::reach("reach", "1  5 2  0 1 0 1 1  1 1 0 1 0")]
    fn drawings(#[case] name: &str, #[case] input: &str) {
        let shown = explain(&maze(input));
        insta::assert_snapshot!(
            name,
            format!("{shown}\n{}", shown.picture.as_ref().unwrap().to_svg())
        );
    }
}
