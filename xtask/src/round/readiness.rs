//! The one line that ends a round.

use std::io::Write;

use crate::console::{Console, Report};

#[derive(Default)]
pub struct Readiness {
    /// Such as `8 large inputs`.
    pub passed: Vec<String>,
    /// Such as `no reference`.
    pub unchecked: Vec<String>,
    /// What else the user should know, such as what the clipboard holds.
    pub remarks: Vec<String>,
}

impl Readiness {
    pub fn say_ready(&self, label: &str) {
        let lists = [("passed", &self.passed), ("not checked:", &self.unchecked)];
        let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
        let parts = lists.map(|(heading, items)| format!("{heading} {}", items.join(", ")));
        say(label, true, parts.chain(self.remarks.clone()).collect());
    }

    pub fn say_not_ready(&self, label: &str, why: &str) {
        say(label, false, [&[why.to_owned()], &self.remarks[..]].concat());
    }
}

fn say(label: &str, is_ready: bool, parts: Vec<String>) {
    let result = Console::Stdout.paint(if is_ready { "ready" } else { "not ready" }, is_ready);
    let _ = writeln!(Console::Stdout, "{label}: {result}: {}", parts.join("; "));
}
