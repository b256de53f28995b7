//! Compares a solver with its reference. The test that includes this file supplies `parse`,
//! `solve` and `reference`.

use grid_core::Input;

use super::{parse, reference, solve};

pub fn answer(input: &str) -> String {
    solve(&parse(&mut Input::new(input)).unwrap()).to_string()
}

pub fn check(input: &str) -> String {
    let expected = reference::answer(input);
    assert_eq!(answer(input), expected, "for\n{input}");
    expected
}
