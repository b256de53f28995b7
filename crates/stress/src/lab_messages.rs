//! What xtask and a problem's lab say to each other.
//!
//! The lab's one argument is a [`Request`] in JSON, and each line of its stdout a reply. A workspace
//! may have an older lab locked, which answers a request that it does not know with [`UNKNOWN_REQUEST`].

use std::path::PathBuf;

use gridjump_input::Choices;
use serde::{Deserialize, Serialize};

/// In place of a request, this has the lab answer its input as any program would.
pub const REFERENCE: &str = "reference";
pub const UNKNOWN_REQUEST: &str = "xtask and gridjump-lab are of different versions";

#[derive(Debug, Deserialize, PartialEq, Serialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Request {
    /// Is the input on stdin legal? The reply is an [`InputReport`].
    Check,
    /// Why is the answer to the input on stdin right? The reply is an [`InputReport`].
    Explain { svg: bool },
    /// Write `0.in`, `1.in` and so on into the folder. The reply is [`Workloads`].
    Workloads { folder: PathBuf, scale: u32 },
    /// The first reply is [`Sources`]. Then each line of stdin is a [`Draw`], and gets a [`Drawn`].
    Sources { scale: u32 },
}

/// The reply to any request that the lab cannot meet.
#[derive(Deserialize, Serialize)]
pub struct Refusal {
    pub error: String,
}

/// What a lab makes of an input that the user gave.
#[derive(Default, Deserialize, Serialize)]
pub struct InputReport {
    /// The parser's error.
    pub illegal: Option<String>,
    pub warnings: Option<Vec<String>>,
    pub text: Option<String>,
    pub svg: Option<String>,
}

#[derive(Deserialize, Serialize)]
pub struct Workloads {
    pub names: Vec<String>,
}

#[derive(Deserialize, Serialize)]
pub struct Sources {
    pub names: Vec<String>,
    /// What was asked for, or the most that the lab allows.
    pub scale: u32,
}

/// A call of a [`gridjump_input::Source`], which is an index into [`Sources::names`].
#[derive(Deserialize, Serialize)]
pub enum Draw {
    Make { source: usize, seed: u64, growth: f64 },
    Replay { source: usize, choices: Choices },
}

#[derive(Deserialize, Serialize)]
pub struct Drawn {
    pub choices: Choices,
    /// `None` if the generator throws it away.
    pub text: Option<String>,
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::{Value, json};

    use super::*;

    #[rstest]
    #[case(json!({ "do": "check" }))]
    #[case(json!({ "do": "explain", "svg": true }))]
    #[case(json!({ "do": "workloads", "folder": "w", "scale": 2 }))]
    fn an_older_lab_still_knows_these_requests(#[case] wire: Value) {
        let request = Request::deserialize(&wire).unwrap();
        assert_eq!(serde_json::to_value(request).unwrap(), wire);
    }
}
