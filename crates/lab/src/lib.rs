//! What every problem's `lab.rs` shares: random choices, shrinking and drawing.
//!
//! A lab file is a Cargo example, so none of it reaches a bundle. It describes its problem with a
//! [`Lab`], which `cargo xtask stress`, `explain`, `bench` and `add-case` then put to work.
//!
//! ```no_run
//! use gridjump_lab::{Dice, Lab, line};
//!
//! fn main() -> std::process::ExitCode {
//!     Lab::new(reference).generator("random", random).main()
//! }
//!
//! fn reference(input: &str) -> String {
//!     let numbers = input.split_whitespace().skip(1).map(|word| word.parse::<i64>().unwrap());
//!     numbers.sum::<i64>().to_string()
//! }
//!
//! fn random(dice: &mut Dice) -> String {
//!     let count = dice.size(1..=1000);
//!     format!("{count}\n{}", line(dice.numbers(count, -100..=100)))
//! }
//! ```

mod dice;
mod explanation;
mod lab;
mod layout;
mod picture;
#[cfg(test)]
mod search_tests;
mod serve;
mod testing;

pub use dice::Dice;
pub use explanation::Explanation;
pub use gridjump_input::{Choices, Integer};
pub use lab::Lab;
pub use layout::{columns, counted, line, lines};
pub use picture::{Picture, Stroke, Tile};
pub use testing::{assert_passes_testdata, testdata};
