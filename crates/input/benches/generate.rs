//! Generating an input, beside a Rust program's reading of it: `cargo bench -p gridjump-input`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use gridjump_input::{Description, Shape};

const RUNS: usize = 21;

fn main() {
    println!("{:<16} {:>10} {:>10} {:>6}", "input", "generate", "read", "ratio");
    for (name, description) in [
        ("200,000 numbers", "n: 1..=2e5\n[1..=1e9; n]"),
        ("a permutation", "n: 1..=2e5\n[1..=n; n] distinct"),
        ("a tree", "n: 1..=2e5\ntree(1..=n)"),
        ("a graph", "n: 1..=2e5, m: 0..=4e5\ngraph(1..=n, m, 1..=1e9) connected"),
        ("queries", "n: 1..=2e5, q: 1..=2e5\nrepeat q { l: 1..=n, r: l..=n }"),
        ("two kinds", "repeat 5e5 { either { 1, 1..=1e9 } or { 2, l: 1..=2e5, l..=2e5 } }"),
        ("two vertices", "repeat 5e5 { u: 1..=2e5, v: 1..=2e5, require u != v }"),
        ("many tests", "t: 5e4\nrepeat t {\nn: 1..=2e5, k: 1..=n\n[1..=1e9; n]\n}\nsum(n) <= 2e5"),
    ] {
        let description: Description = description.parse().unwrap();
        let generate = || description.generate(&Shape::default(), 1).unwrap().unwrap().text;
        let input = generate();
        let (generating, reading) = (median(generate), median(|| read(&input)));
        let ratio = generating.div_duration_f64(reading);
        println!("{name:<16} {generating:>10.1?} {reading:>10.1?} {ratio:>6.1}");
    }
}

/// As most solutions do, from memory.
fn read(input: &[u8]) -> Vec<i64> {
    let words = str::from_utf8(black_box(input)).unwrap().split_ascii_whitespace();
    words.map(|word| word.parse().unwrap()).collect()
}

fn median<T>(run: impl Fn() -> T) -> Duration {
    let mut times = [(); RUNS].map(|()| {
        let start = Instant::now();
        black_box(run());
        start.elapsed()
    });
    times.sort();
    times[RUNS / 2]
}
