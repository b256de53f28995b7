//! Shows the hops to the goal, or all that can be reached.

use boj_16173::{Answer, Board};
use grid_core::{Grid, Pos, bfs};
use gridjump_lab::{Explanation, Picture, Stroke, Tile, columns, counted};

const MAX_SIDE: usize = 1000;

pub fn explain(board: &Board) -> Explanation {
    let (hops, size) = (&board.hops, board.hops.size());
    if size.rows > MAX_SIDE {
        return Explanation::too_large(boj_16173::solve(board), &format!("N = {MAX_SIDE}"));
    }
    let successors = |pos: Pos, next: &mut Vec<_>| {
        let hop = usize::from(hops[pos]);
        let targets = [Pos::new(pos.row, pos.col + hop), Pos::new(pos.row + hop, pos.col)];
        next.extend(targets.into_iter().filter(|to| to.row.max(to.col) < size.rows));
    };
    let goal = size.bottom_right();
    let search = bfs(size, [Pos::ORIGIN], successors, |pos| pos == goal);
    let route = search.route(goal);
    let (answer, lit, summary, what) = match &route {
        Some(cells) => {
            let summary = format!("The goal is {} away.", counted(cells.len() - 1, "hop"));
            (Answer::Reachable, cells.clone(), summary, "on the route")
        }
        None => {
            let cells: Vec<_> = search.reached().map(|(pos, _)| pos).collect();
            let summary =
                format!("{} can be reached, but not the goal.", counted(cells.len(), "cell"));
            (Answer::Unreachable, cells, summary, "in reach")
        }
    };
    let route = route.unwrap_or_default();

    let labels =
        Grid::from_fn(size, |pos| if pos == goal { "-1".into() } else { hops[pos].to_string() });
    let mut marks = Grid::from_fn(size, |pos| format!("{} ", labels[pos]));
    let mut tiles = Grid::filled(size, Tile::Plain);
    for pos in lit {
        marks[pos] = format!("[{}]", labels[pos]);
        tiles[pos] = Tile::Lit(0.5);
    }
    let listed: String =
        (1..).zip(route.windows(2)).map(|(n, pair)| describe(n, pair[0], pair[1])).collect();
    let reason = format!("{summary}\n{listed}\n{}\n[ ] {what}\n", columns(&marks));
    let caption = vec![summary, format!("Green cells are {what}.")];
    let route = route.iter().skip(1).map(|&to| (Stroke::Leap, to)).collect();
    let picture = Picture { caption, tiles, labels: Some(labels), route };
    Explanation { answer: answer.to_string(), reason, picture: Some(picture) }
}

fn describe(number: usize, from: Pos, to: Pos) -> String {
    let way = if to.row > from.row { "down" } else { "right" };
    let length = to.row + to.col - from.row - from.col;
    format!("{number:3}. {way} {length} to row {}, column {}\n", to.row + 1, to.col + 1)
}

#[cfg(test)]
mod tests {
    use grid_core::Input;
    use gridjump_lab::testdata;
    use rstest::rstest;

    use super::*;
    use crate::lab::reference;

    fn board(input: &str) -> Board {
        boj_16173::parse(&mut Input::new(input)).unwrap()
    }

    /// Follows the printed hops, and returns where they end.
    fn replay(board: &Board, shown: &str) -> Pos {
        let mut at = Pos::ORIGIN;
        for line in shown.lines().skip(1).take_while(|line| !line.is_empty()) {
            let hop = usize::from(board.hops[at]);
            let way = if line.contains("down") { "down" } else { "right" };
            *(if way == "down" { &mut at.row } else { &mut at.col }) += hop;
            let expected = format!(". {way} {hop} to row {}, column {}", at.row + 1, at.col + 1);
            assert!(line.ends_with(&expected), "{line}");
        }
        at
    }

    #[test]
    fn the_hops_are_legal_and_end_at_the_goal_if_it_is_in_reach() {
        let generated = crate::lab().inputs(300).map(|input| (reference::answer(&input), input));
        for (answer, input) in generated.chain(testdata().map(|(input, answer)| (answer, input))) {
            let (board, shown) = (board(&input), explain(&board(&input)));
            assert_eq!(shown.answer, answer, "{input}");
            let arrives = replay(&board, &shown.reason) == board.hops.size().bottom_right();
            assert!(shown.picture.is_none() || arrives == (answer == "HaruHaru"), "{input}");
        }
    }

    #[rstest]
    #[case::route("route", "3  1 2 9  2 5 1  7 1 -1")]
    #[case::reach("reach", "3  2 1 0  1 1 1  100 1 -1")]
    fn drawings(#[case] name: &str, #[case] input: &str) {
        let shown = explain(&board(input));
        insta::assert_snapshot!(
            name,
            format!("{shown}\n{}", shown.picture.as_ref().unwrap().to_svg())
        );
    }
}
