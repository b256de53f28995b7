//! A maze with keys `a` to `f` for doors `A` to `F`: the fewest moves from `@` to `>`, or -1.

use grid_core::prelude::*;

fn solve(input: &mut Input, out: &mut Output) -> Result<()> {
    let size = Size { rows: input.number("H", 1..)?, cols: input.number("W", 1..)? };
    let maze = input.char_grid(size)?;
    let start = maze.find('@').ok_or_else(|| input.error("a maze with an @"))?;
    let bit = |letter: char| 1 << (letter.to_ascii_lowercase() as u8 - b'a');
    let search = bfs(
        (size, 1 << 6),
        [(start, 0)],
        |(pos, keys), next| {
            for to in size.neighbours(pos, Move::SIDES) {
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
    out.line(search.moves().map_or(-1, i64::from));
    Ok(())
}

fn main() -> ExitCode {
    run_batch(solve)
}
