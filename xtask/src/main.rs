//! The workspace's commands. This file parses arguments and turns results into exit codes.

mod clipboard;
mod commands;
mod compile;
mod console;
mod description;
mod files;
mod home;
mod invocation;
mod judging;
mod lab;
mod new_case;
mod outcome;
mod round;
mod search;
mod selection;
mod stdin;
mod user_command;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::outcome::Outcome;

/// Start, judge, stress, explain, time and bundle solutions to online-judge problems.
///
/// A problem is a package (boj-1600, or 1600), one of its binaries (abc300/a), or a path in either;
/// or give its URL, or a word of its title.
/// Exit status: 0 on success, 1 when the thing checked fails, 2 on wrong usage or set-up.
#[derive(Parser)]
#[command(name = "xtask", bin_name = usual_name(), version, verbatim_doc_comment)]
enum Command {
    Init(commands::init::Args),
    New(commands::new::Args),
    Watch(commands::watch::Args),
    Describe(commands::describe::Args),
    Judge(commands::judge::Args),
    Bundle(commands::bundle::Args),
    Submit(commands::submit::Args),
    List(commands::list::Args),
    AddCase(commands::add_case::Args),
    Stress(commands::stress::Args),
    Explain(commands::explain::Args),
    Bench(commands::bench::Args),
    #[command(hide = true)]
    WatchRound {
        /// The folder for its temporary files
        scratch: std::path::PathBuf,
        #[command(flatten)]
        flags: commands::watch::worker::RoundArgs,
    },
}

impl Command {
    fn run(self) -> Result<Outcome> {
        match self {
            Self::Init(args) => commands::init::run(args),
            Self::New(args) => commands::new::run(args),
            Self::Watch(args) => commands::watch::run(args),
            Self::Describe(args) => commands::describe::run(args),
            Self::Judge(args) => commands::judge::run(args),
            Self::Bundle(args) => commands::bundle::run(args),
            Self::Submit(args) => commands::submit::run(args),
            Self::List(args) => commands::list::run(args),
            Self::AddCase(args) => commands::add_case::run(args),
            Self::Stress(args) => commands::stress::run(args),
            Self::Explain(args) => commands::explain::run(args),
            Self::Bench(args) => commands::bench::run(args),
            Self::WatchRound { scratch, flags } => commands::watch::worker::run(&scratch, flags),
        }
    }
}

fn usual_name() -> &'static str {
    if invocation::source_folder().is_some() { "cargo xtask" } else { "xtask" }
}

fn main() -> ExitCode {
    match Command::parse().run() {
        Ok(Outcome::Passed) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::from(1),
        Err(error) => {
            console::note!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
