//! Runs one program on one input under limits, to a verdict.
