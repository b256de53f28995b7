//! Generators, shrinking and drawing for online-judge problems.
