//! N numbers, then Q ranges counted from 1: the sum of each range.

use grid_core::prelude::*;

fn solve(input: &mut Input, out: &mut Output) -> Result<()> {
    let count: usize = input.number("N", 1..)?;
    let queries = input.number("Q", ..)?;
    let mut sums = vec![0];
    for index in 0..count {
        sums.push(sums[index] + input.number::<i64>("a number", ..)?);
    }
    let ranges = input.repeat(queries, |input| {
        let first = input.number("L", 1..=count)?;
        Ok((first, input.number("R", first..=count)?))
    })?;
    out.lines(ranges.iter().map(|&(first, last)| sums[last] - sums[first - 1]));
    Ok(())
}

fn main() -> ExitCode {
    run_batch(solve)
}
