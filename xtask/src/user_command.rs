//! The keys `open` and `submit`: shell commands of the user's own, for one problem's file.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use anyhow::{Context, Result, ensure};
use gridjump_judge::{Problem, detach, shell_command};
use serde_json::Value;

use crate::console::note;

/// A key of the site's table, or else of `keys`, which is `[workspace.metadata.judge]`.
pub fn workspace_key<'k>(
    keys: &'k Value,
    site: Option<&str>,
    key: &str,
) -> Result<Option<&'k str>> {
    let value = site.and_then(|site| keys["sites"][site].get(key)).or(keys.get(key));
    let text = |value: &'k Value| {
        let text = value.as_str().filter(|text| !text.trim().is_empty());
        text.with_context(|| {
            format!("[workspace.metadata.judge]: `{key}` must be a string, but is {value}")
        })
    };
    value.map(text).transpose()
}

/// A command that lacks only its file.
pub struct UserCommand {
    line: String,
    name: String,
    url: String,
    root: PathBuf,
}

impl UserCommand {
    pub fn new(line: &str, name: &str, url: Option<&str>, root: &Path) -> Result<Self> {
        // A URL that starts with a hyphen would be taken for a flag.
        let url = url.filter(|url| !url.is_empty() && !url.starts_with('-'));
        ensure!(url.is_some() || !line.contains("{{url}}"), "{name} has no `url` for `{line}`");
        let url = url.unwrap_or_default().into();
        Ok(Self { line: line.into(), name: name.into(), url, root: root.into() })
    }

    /// The command that `key` names for this problem, if it names one.
    pub fn of(problem: &Problem, key: &str) -> Result<Option<Self>> {
        let site = problem.site()?.map(|site| site.name);
        let line = workspace_key(problem.workspace_keys(), site.as_deref(), key)?;
        let (url, root) = (problem.text_key("url"), problem.workspace_root());
        line.map(|line| Self::new(line, &problem.label(), url, root)).transpose()
    }

    /// Starts it as an editor, and does not wait for it.
    pub fn open(&self, file: &Path) -> Result<()> {
        let mut command = self.with_file(file);
        // Whoever reads our output would wait for an editor that held it open.
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = detach(&mut command).spawn()?;
        thread::spawn(move || {
            if let Some(status) = child.wait().ok().filter(|status| !status.success()) {
                note!("warning: the `open` command failed ({status})");
            }
        });
        Ok(())
    }

    /// It runs in the workspace's root.
    pub fn with_file(&self, file: &Path) -> Command {
        let values =
            [("file", file.as_os_str()), ("url", self.url.as_ref()), ("name", self.name.as_ref())];
        let mut command = shell_command(&self.line, &values);
        command.current_dir(&self.root);
        command
    }
}
