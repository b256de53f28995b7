//! The workspace's commands. This file parses arguments and turns results into exit codes.

mod commands;
mod compile;
mod console;
mod files;
mod judging;
mod lab;
mod new_case;
mod outcome;
mod selection;
mod stdin;

use std::process::ExitCode;

use clap::Parser;

use crate::outcome::Outcome;

/// Start, judge, stress, explain, time and bundle solutions to online-judge problems.
///
/// A problem is a package's name (boj-1600) or its number alone (1600).
/// Exit status: 0 on success, 1 when the thing checked fails, 2 on wrong usage or set-up.
#[derive(Parser)]
#[command(name = "xtask", bin_name = "cargo xtask", version, verbatim_doc_comment)]
enum Command {
    New(commands::new::Args),
    AddCase(commands::add_case::Args),
    Judge(commands::judge::Args),
    Stress(commands::stress::Args),
    Explain(commands::explain::Args),
    Bench(commands::bench::Args),
    Bundle(commands::bundle::Args),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::New(args) => commands::new::run(args),
        Command::AddCase(args) => commands::add_case::run(args),
        Command::Judge(args) => commands::judge::run(args),
        Command::Stress(args) => commands::stress::run(args),
        Command::Explain(args) => commands::explain::run(args),
        Command::Bench(args) => commands::bench::run(args),
        Command::Bundle(args) => commands::bundle::run(args),
    };
    match result {
        Ok(Outcome::Passed) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::from(1),
        Err(error) => {
            console::note!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
