//! Turns a Cargo package and the crates that it uses into one source file.
