//! The naive reference: from the goal backwards, the routes out of a cell are the sum of those
//! out of the two cells that it hops to, always in long arithmetic.

/// Groups of nine decimal digits, lowest first; empty is 0.
type Count = Vec<u32>;

/// The answer to a legal input.
pub fn answer(input: &str) -> String {
    let numbers: Vec<usize> =
        input.split_whitespace().map(|token| token.parse().unwrap()).collect();
    let (side, cells) = (numbers[0], &numbers[1..]);
    let mut routes: Vec<Vec<Count>> = vec![Vec::new(); side];
    for row in (0..side).rev() {
        routes[row] = vec![Count::new(); side];
        for col in (0..side).rev() {
            let hop = cells[row * side + col];
            if (row, col) == (side - 1, side - 1) {
                routes[row][col] = vec![1];
            } else if hop > 0 {
                let down = routes.get(row + hop).map_or(&[][..], |below| &below[col]);
                let right = routes[row].get(col + hop).map_or(&[][..], |count| count);
                routes[row][col] = sum(down, right);
            }
        }
        if let Some(out_of_reach) = routes.get_mut(row + 9) {
            out_of_reach.clear();
        }
    }
    let digits: String = routes[0][0].iter().rev().map(|group| format!("{group:09}")).collect();
    format!("{:0>1}", digits.trim_start_matches('0'))
}

fn sum(a: &[u32], b: &[u32]) -> Count {
    let mut total = Count::with_capacity(a.len().max(b.len()) + 1);
    let mut carry = 0;
    while total.len() < a.len().max(b.len()) || carry > 0 {
        carry += a.get(total.len()).unwrap_or(&0) + b.get(total.len()).unwrap_or(&0);
        total.push(carry % 1_000_000_000);
        carry /= 1_000_000_000;
    }
    total
}
