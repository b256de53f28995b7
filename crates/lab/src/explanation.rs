//! What `cargo xtask explain` shows.

use crate::Picture;

/// An answer, and why it is right.
pub struct Explanation {
    /// What the judge expects.
    pub answer: String,
    /// Whole lines, shown under the answer.
    pub reason: String,
    /// What `--svg` draws.
    pub picture: Option<Picture>,
}

impl Explanation {
    /// Only the answer, for an input past `limit`, such as "500 by 500".
    pub fn too_large(answer: impl ToString, limit: &str) -> Self {
        let reason = format!("Too large to show why: the limit is {limit}.\n");
        Self { answer: answer.to_string(), reason, picture: None }
    }
}

impl std::fmt::Display for Explanation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Answer: {}\n\n{}", self.answer, self.reason)
    }
}
