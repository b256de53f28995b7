//! What is known about a problem before it is solved.

use gridjump_judge::{Page, plain};

#[derive(Default)]
pub struct ProblemInfo {
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit_ms: Option<i64>,
    pub memory_limit_mb: Option<i64>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub is_interactive: bool,
    pub samples: Vec<SampleCase>,
}

impl ProblemInfo {
    pub fn site(&self) -> Option<&'static str> {
        Page::at(self.url.as_deref()?).site()
    }
}

#[derive(serde::Deserialize)]
pub struct SampleCase {
    pub input: String,
    pub output: String,
}

impl SampleCase {
    /// The input and the answer, as they are saved.
    pub fn files(&self) -> [Vec<u8>; 2] {
        [&self.input, &self.output].map(|text| {
            let mut text = plain(text.as_bytes());
            text.extend(text.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
            text
        })
    }
}
