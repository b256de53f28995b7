//! The naive reference: a depth-first search with a visited flag for each cell.

/// The answer to a legal input.
pub fn answer(input: &str) -> String {
    let numbers: Vec<i32> = input.split_whitespace().map(|token| token.parse().unwrap()).collect();
    let (side, cells) = (numbers[0] as usize, &numbers[1..]);
    let mut visited = vec![vec![false; side]; side];
    let mut stack = vec![(0, 0)];
    while let Some((row, col)) = stack.pop() {
        if row >= side || col >= side || visited[row][col] {
            continue;
        }
        visited[row][col] = true;
        match cells[row * side + col] {
            -1 => return "HaruHaru".to_string(),
            hop => stack.extend([(row + hop as usize, col), (row, col + hop as usize)]),
        }
    }
    "Hing".to_string()
}
