//! A program to run.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::run::os;
use crate::run::{self, Run};
use crate::{Limits, messages};

/// An executable file, or a command line in any language.
#[derive(Clone, Debug)]
pub struct Program {
    kind: Kind,
    variables: Vec<(&'static str, &'static str)>,
    /// Where it runs. Empty for the current folder.
    folder: PathBuf,
}

#[derive(Clone, Debug)]
enum Kind {
    Direct { executable: PathBuf, args: Vec<OsString> },
    Shell(String),
}

impl Program {
    /// The executable at `path`, with no arguments.
    pub fn executable(path: impl Into<PathBuf>) -> Self {
        Self::new(Kind::Direct { executable: path.into(), args: Vec::new() })
    }

    /// Adds a last argument. A command line gets it unquoted, so it must be one plain word.
    pub fn arg(mut self, word: &str) -> Self {
        match &mut self.kind {
            Kind::Direct { args, .. } => args.push(word.into()),
            Kind::Shell(line) => *line = format!("{} {word}", line.trim_end()),
        }
        self
    }

    /// A line for the system's shell. Plain words run without one, so that its time is not counted.
    pub fn command_line(line: &str) -> Result<Self> {
        Self::command_line_in(line, Path::new(""))
    }

    /// Its paths start from `folder`.
    pub(crate) fn command_line_in(line: &str, folder: &Path) -> Result<Self> {
        let is_plain = |letter: char| {
            letter.is_alphanumeric() || " ._-+,:@".contains(letter) || path::is_separator(letter)
        };
        let mut words = line.split_whitespace();
        let Some(first) = words.next() else { bail!("the command is empty") };
        let is_path = |text: &str| Path::new(text).components().count() > 1;
        let first =
            if is_path(first) { &folder.join(first).to_string_lossy().into_owned() } else { first };
        Ok(if is_path(line) && folder.join(line).is_file() {
            Self::executable(folder.join(line))
        } else if let Some(executable) = os::locate(first).filter(|_| line.chars().all(is_plain)) {
            Self::new(Kind::Direct { executable, args: words.map(OsString::from).collect() })
        } else {
            Self::new(Kind::Shell(line.to_owned()))
        })
    }

    /// Times one run with as little overhead as can be, for a program that has been judged on
    /// this input before: its output is dropped and its memory is not watched.
    pub fn time(&self, stdin: File, limits: Limits) -> Result<Duration> {
        let mut command = self.command();
        command.stdin(stdin);
        run::time(command, limits)?.with_context(|| format!("`{self}` failed while it was timed"))
    }

    pub fn with_variable(mut self, name: &'static str, value: &'static str) -> Self {
        self.variables.push((name, value));
        self
    }

    pub(crate) fn in_folder(self, folder: &Path) -> Self {
        Self { folder: folder.to_owned(), ..self }
    }

    fn new(kind: Kind) -> Self {
        Self { kind, variables: Vec::new(), folder: PathBuf::new() }
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = match &self.kind {
            Kind::Direct { executable, args } => {
                let mut command = Command::new(executable);
                command.args(args);
                command
            }
            Kind::Shell(line) => os::shell(line, &[]),
        };
        command.envs(self.variables.iter().copied());
        if !self.folder.as_os_str().is_empty() {
            command.current_dir(&self.folder);
        }
        command
    }

    /// The same program for another folder: words that name files here get their whole paths,
    /// unless they are among the names that are `meant_there`.
    pub(crate) fn for_elsewhere(&self, meant_there: &[&str]) -> Self {
        let whole = |word: &Path| {
            let file = self.folder.join(word);
            let is_here = file.is_file() && !meant_there.iter().any(|name| word == *name);
            path::absolute(file).ok().filter(|_| is_here)
        };
        let kind = match &self.kind {
            Kind::Direct { executable, args } => {
                let arg = |arg: &OsString| whole(arg.as_ref()).map_or(arg.clone(), OsString::from);
                let executable = whole(executable).unwrap_or(executable.clone());
                Kind::Direct { executable, args: args.iter().map(arg).collect() }
            }
            Kind::Shell(line) => {
                let word = |word: &str| match whole(word.as_ref()) {
                    Some(path) => os::quote(&path.to_string_lossy()),
                    None => word.to_owned(),
                };
                Kind::Shell(line.split(' ').map(word).collect::<Vec<_>>().join(" "))
            }
        };
        Self { kind, ..self.clone() }
    }

    /// Takes a shell's complaint that it has no such program as an error.
    pub(crate) fn ensure_started(&self, run: &Run) -> Result<()> {
        if let Kind::Shell(line) = &self.kind
            && run.stop.is_none()
            && os::shell_could_not_start(
                line,
                &Path::new(".").join(&self.folder),
                run.status,
                &run.stderr,
            )
        {
            bail!("{}: {}", self.cannot_run(), messages::gist(&run.stderr).join("; "));
        }
        Ok(())
    }

    pub(crate) fn cannot_run(&self) -> String {
        format!("cannot run `{self}`")
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Direct { executable, args } => {
                executable.display().fmt(f)?;
                args.iter().try_for_each(|arg| write!(f, " {}", arg.display()))
            }
            Kind::Shell(line) => f.write_str(line),
        }
    }
}
