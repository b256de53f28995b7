//! The keys example, by `bfs` with a function that lists successors.

use grid_core::*;

fn parse(input: &mut Input) -> Result<Grid<char>> {
    let size = Size { rows: input.number("H", 1..)?, cols: input.number("W", 1..)? };
    input.char_grid(size)
}

fn solve(maze: &Grid<char>) -> i64 {
    let bit = |letter: char| 1 << (letter.to_ascii_lowercase() as u8 - b'a');
    let search = bfs(
        (maze.size(), 1 << 6),
        [(maze.find('@').unwrap(), 0)],
        |(pos, keys), next| {
            for to in maze.size().neighbours(pos, Move::SIDES) {
                match maze[to] {
                    '#' => {}
                    door @ 'A'..='F' if keys & bit(door) == 0 => {}
                    key @ 'a'..='f' => next.push((to, keys | bit(key))),
                    _ => next.push((to, keys)),
                }
            }
        },
        |(pos, _)| maze[pos] == '>',
    );
    search.moves().map_or(-1, i64::from)
}

fn main() -> std::process::ExitCode {
    run(parse, solve)
}
