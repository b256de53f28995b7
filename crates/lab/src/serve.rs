//! A lab binary's `main`: it meets the requests that gridjump-stress's `lab_messages` defines.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, panic, process};

use anyhow::{Context, Result, anyhow, bail, ensure};
use gridjump_input::LARGEST_GROWTH;
use gridjump_stress::lab_messages::{
    Draw, Drawn, InputReport, REFERENCE, Refusal, Request, Sources, UNKNOWN_REQUEST, Workloads,
};
use serde::Serialize;

use crate::{Dice, Lab};

impl Lab {
    /// Does what xtask asks. A lab file's `main` returns this.
    pub fn main(self) -> ExitCode {
        let argument = env::args().nth(1).unwrap_or_default();
        report_todos(argument == REFERENCE);
        match self.serve(&argument) {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                let _ = writeln!(io::stderr(), "error: {error:#}");
                ExitCode::from(2)
            }
        }
    }

    fn serve(&self, argument: &str) -> Result<()> {
        if argument == REFERENCE {
            let answer = (self.reference)(&io::read_to_string(io::stdin())?);
            return Ok(writeln!(io::stdout(), "{}", answer.trim_end())?);
        }
        let served = match serde_json::from_str(argument) {
            Ok(Request::Check) => self.serve_check(),
            Ok(Request::Explain { svg }) => self.serve_explain(svg),
            Ok(Request::Sources { scale }) => self.serve_sources(scale),
            Ok(Request::Workloads { folder, scale }) => self.serve_workloads(&folder, scale),
            Err(_) if argument.starts_with('{') => Err(anyhow!(UNKNOWN_REQUEST)),
            Err(_) => bail!("a lab is run by xtask's `stress`, `explain`, `bench` and `add-case`"),
        };
        served.or_else(|error| reply(Refusal { error: format!("{error:#}") }))
    }

    fn serve_check(&self) -> Result<()> {
        let input = read_stdin()?;
        reply(match self.check.as_ref().map(|check| check(input)).transpose() {
            Ok(checked) => {
                InputReport { warnings: checked.map(|it| it.1), ..InputReport::default() }
            }
            Err(error) => {
                InputReport { illegal: Some(error.to_string()), ..InputReport::default() }
            }
        })
    }

    fn serve_explain(&self, wants_svg: bool) -> Result<()> {
        let missing = "the lab has no explanation; add `.explain(parse, function)`";
        reply(match self.explain.as_ref().context(missing)?(read_stdin()?) {
            Ok((explanation, warnings)) => InputReport {
                illegal: None,
                warnings: Some(warnings),
                text: Some(explanation.to_string()),
                svg: explanation.picture.as_ref().filter(|_| wants_svg).map(|it| it.to_svg()),
            },
            Err(error) => {
                InputReport { illegal: Some(error.to_string()), ..InputReport::default() }
            }
        })
    }

    fn serve_workloads(&self, folder: &Path, scale: u32) -> Result<()> {
        let mut names = Vec::new();
        let mut save = |name: &str, input: String| {
            names.push(name.to_owned());
            fs::write(folder.join(format!("{}.in", names.len() - 1)), input)
        };
        for (name, workload) in &self.workloads {
            save(name, workload(&mut Dice::random(1, LARGEST_GROWTH, scale as usize)))?;
        }
        for recipe in self.recipes.iter().filter(|_| self.workloads.is_empty()) {
            let scale = self.max_scale.min(scale as usize);
            if let Some(input) = (1..100).find_map(|s| recipe.make(s, LARGEST_GROWTH, scale).1) {
                save(recipe.name, input)?;
            }
        }
        ensure!(!names.is_empty(), "the lab makes no inputs; add `.generator(name, function)`");
        reply(Workloads { names })
    }

    fn serve_sources(&self, scale: u32) -> Result<()> {
        let scale = self.max_scale.min(scale as usize);
        let names: Vec<_> = self.recipes.iter().map(|recipe| recipe.name.to_owned()).collect();
        ensure!(!names.is_empty(), "the lab has no generator; add `.generator(name, function)`");
        reply(Sources { names, scale: scale as u32 })?;
        for line in io::stdin().lines() {
            let (choices, text) = match serde_json::from_str(&line?)? {
                Draw::Make { source, seed, growth } => {
                    self.recipes[source].make(seed, growth, scale)
                }
                Draw::Replay { source, choices } => self.recipes[source].replay(&choices, scale),
            };
            reply(Drawn { choices, text })?;
        }
        Ok(())
    }
}

/// A `todo!` is a part of the lab still to write, so it gets one line. Other panics are bugs.
fn report_todos(is_reference: bool) {
    let report_bug = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let todo = panic.payload_as_str().filter(|text| text.starts_with("not yet implemented"));
        let Some((todo, place)) = todo.zip(panic.location()) else { return report_bug(panic) };
        let error = format!("{}:{}: {todo}", place.file(), place.line());
        if is_reference || reply(Refusal { error: error.clone() }).is_err() {
            let _ = writeln!(io::stderr(), "{error}");
        }
        process::exit(2);
    }));
}

/// The newline before it ends whatever a generator has printed.
fn reply(message: impl Serialize) -> Result<()> {
    Ok(writeln!(io::stdout(), "\n{}", serde_json::to_string(&message)?)?)
}

fn read_stdin() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}
