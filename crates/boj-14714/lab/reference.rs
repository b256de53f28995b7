//! The naive reference: a breadth-first search over the gap between the tokens and whose turn
//! it is.

use std::collections::VecDeque;

/// The answer to a legal input.
pub fn answer(input: &str) -> String {
    let numbers: Vec<usize> =
        input.split_whitespace().map(|token| token.parse().unwrap()).collect();
    let (seats, a, b, steps) = (numbers[0], numbers[1], numbers[2], &numbers[3..5]);
    let mut visited = vec![[false; 2]; seats];
    let mut queue = VecDeque::from([((seats + b - a) % seats, 0)]);
    while let Some((gap, moves)) = queue.pop_front() {
        if gap == 0 {
            return moves.to_string();
        }
        let turn: usize = moves % 2;
        if !visited[gap][turn] {
            visited[gap][turn] = true;
            queue.push_back(((gap + steps[turn]) % seats, moves + 1));
            queue.push_back(((gap + seats - steps[turn]) % seats, moves + 1));
        }
    }
    "Evil Galazy".to_string()
}
