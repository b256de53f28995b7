//! How a command ends. Wrong usage or set-up is an `Err` beside these.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    /// The thing checked failed, and the command has said why.
    Failed,
}
