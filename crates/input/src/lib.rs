//! The language of a problem's `input` key. docs/input.md is its manual.
//!
//! A description checks inputs and makes them. Like a lab, it is a [`Source`] of small ones, whose
//! [`Choices`] can be edited. This crate starts no process.
//!
//! ```
//! use gridjump_input::Description;
//!
//! let description: Description = "n: 1..=2e5\na: [1..=n; n] distinct".parse()?;
//! assert!(description.check("3\n2 3 1\n")?.warning.is_none());
//! for shape in description.shapes().iter().take(2) {
//!     let input = description.generate(shape, 1)?.expect("every shape suits a permutation");
//!     assert!(input.text.starts_with(b"200000\n"));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod choices;
mod decimal;
mod elements;
mod error;
mod expr;
mod generate;
mod mutate;
mod parse;
mod primes;
mod recorder;
mod shape;
mod source;
mod syntax;

pub use check::{Fit, Mismatch};
pub use choices::{Choice, Choices, Count, Extent, Integer};
pub use error::Error;
pub use generate::LargeInput;
pub use mutate::Sample;
pub use shape::Shape;
pub use source::{LARGEST_GROWTH, Sizing, Source, TestCase};
pub use syntax::{Description, UNREAD};
