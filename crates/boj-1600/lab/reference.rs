//! The naive reference: a breadth-first search over every pair of a cell and the leaps used.

use std::collections::VecDeque;

/// The answer to a legal input.
pub fn answer(input: &str) -> String {
    let numbers: Vec<i32> = input.split_whitespace().map(|token| token.parse().unwrap()).collect();
    let (max_leaps, width, height, cells) = (numbers[0], numbers[1], numbers[2], &numbers[3..]);
    // Each move is rows down, columns right, and the leaps that it takes.
    let mut moves = Vec::new();
    for down in -2..=2 {
        for right in -2..=2 {
            match down * down + right * right {
                1 => moves.push((down, right, 0)),
                5 => moves.push((down, right, 1)),
                _ => {}
            }
        }
    }
    let mut visited = vec![vec![false; cells.len()]; max_leaps as usize + 1];
    let mut queue = VecDeque::from([(0, 0, 0, 0)]);
    while let Some((row, col, leaps, taken)) = queue.pop_front() {
        if (row, col) == (height - 1, width - 1) {
            return taken.to_string();
        }
        for &(down, right, cost) in &moves {
            let (row, col, leaps) = (row + down, col + right, leaps + cost);
            if row < 0 || row >= height || col < 0 || col >= width || leaps > max_leaps {
                continue;
            }
            let cell = (row * width + col) as usize;
            if cells[cell] == 0 && !visited[leaps as usize][cell] {
                visited[leaps as usize][cell] = true;
                queue.push_back((row, col, leaps, taken + 1));
            }
        }
    }
    "-1".to_string()
}
