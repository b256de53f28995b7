//! A lab binary's `main`: the other end of xtask's `lab` module.
//!
//! The one argument is a request in JSON, and the replies are lines of JSON on stdout. Only
//! `reference` is plain, so that it can be judged like any program. None of this is a promise.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{env, fs, panic, process};

use anyhow::{Context, Result, bail, ensure};
use gridjump_judge::{Program, Workspace};
use serde_json::{Value, json};

use crate::lab::Source;
use crate::shrink::{LEAST_TIME, shrink};
use crate::stress::Stress;
use crate::trial::Process;
use crate::{Dice, Lab};

const REFERENCE: &str = "reference";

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
        let request = serde_json::from_str(argument).unwrap_or(Value::Null);
        let served = match request["do"].as_str() {
            Some("check") => self.serve_check(),
            Some("explain") => self.serve_explain(request["svg"] == true),
            Some("stress") => self.serve_stress(&request),
            Some("workloads") => self.serve_workloads(&request),
            _ => bail!("a lab is run by `cargo xtask stress`, `explain`, `bench` and `add-case`"),
        };
        reply(served.unwrap_or_else(|error| json!({ "error": format!("{error:#}") })))
    }

    fn serve_check(&self) -> Result<Value> {
        let input = read_stdin()?;
        Ok(match self.check.as_ref().map(|check| check(input)).transpose() {
            Ok(checked) => json!({ "warnings": checked.map(|((), warnings)| warnings) }),
            Err(error) => json!({ "illegal": error.to_string() }),
        })
    }

    fn serve_explain(&self, wants_svg: bool) -> Result<Value> {
        let missing = "the lab has no explanation; add `.explain(parse, function)`";
        Ok(match self.explain.as_ref().context(missing)?(read_stdin()?) {
            Ok((explanation, warnings)) => {
                let svg = explanation.picture.as_ref().filter(|_| wants_svg).map(|p| p.to_svg());
                json!({ "text": explanation.to_string(), "svg": svg, "warnings": warnings })
            }
            Err(error) => json!({ "illegal": error.to_string() }),
        })
    }

    fn serve_workloads(&self, request: &Value) -> Result<Value> {
        let (folder, scale) = (Path::new(text(request, "folder")?), number(request, "scale")?);
        let mut names = Vec::new();
        let mut save = |name, input: String| {
            names.push(name);
            fs::write(folder.join(format!("{}.in", names.len() - 1)), input)
        };
        for (name, workload) in &self.workloads {
            save(*name, workload(&mut Dice::random(1, Source::LARGEST, scale as usize)))?;
        }
        for source in self.sources.iter().filter(|_| self.workloads.is_empty()) {
            let scale = self.max_scale.min(scale as usize);
            if let Some(sample) = (1..100).find_map(|s| source.sample(s, Source::LARGEST, scale)) {
                save(source.name, sample.text)?;
            }
        }
        ensure!(!names.is_empty(), "the lab makes no inputs; add `.generator(name, function)`");
        Ok(json!({ "names": names }))
    }

    fn serve_stress(&self, request: &Value) -> Result<Value> {
        let scale = self.max_scale.min(number(request, "scale")? as usize);
        let program = match request["executable"].as_str() {
            Some(path) => Program::executable(path),
            None => Program::command_line(text(request, "command")?)?,
        };
        let rules =
            Workspace::discover(None)?.problem(text(request, "problem")?)?.metadata()?.rules;
        let reference = Program::executable(env::current_exe()?).arg(REFERENCE);
        let mut subject = Process::new(program, reference, rules, scale)?;
        let mut stress = Stress::new(&self.sources, &mut subject, number(request, "seed")?, scale)?;

        let (start, time) = (Instant::now(), Duration::from_millis(number(request, "millis")?));
        let mut next_progress = Duration::ZERO;
        let found = loop {
            let found = stress.step()?;
            if found.is_some() || start.elapsed() >= time {
                break found;
            }
            if start.elapsed() >= next_progress {
                next_progress = start.elapsed() + Duration::from_millis(200);
                reply(json!({ "progress": start.elapsed().as_secs() }))?;
            }
        };
        ensure!(stress.tried > 0, "no input was both legal and answered by the reference in time");
        let search = json!({
            "tried": stress.tried,
            "seconds": start.elapsed().as_secs_f64(),
            "scale": scale,
            "largest_bytes": stress.largest_bytes,
            "generators": self.sources.iter().map(|source| source.name).collect::<Vec<_>>(),
            "is_reference_slow": stress.ceiling.is_some(),
            "found": found.as_ref().map(|found| json!({
                "verdict": found.fault.verdict.to_string(),
                "generator": found.sample.source.name,
                "bytes": found.sample.text.len(),
            })),
        });
        let Some(found) = found else { return Ok(json!({ "search": search })) };
        reply(json!({ "search": search }))?;

        let shrunk = shrink(&mut stress, found, time.max(LEAST_TIME))?;
        let fault = shrunk.failure.fault;
        Ok(json!({ "shrunk": {
            "input": shrunk.failure.sample.text,
            "answer": fault.answer,
            "output": fault.output,
            "verdict": fault.verdict.to_string(),
            "details": fault.details,
            "ran_out_of_time": shrunk.ran_out_of_time,
        } }))
    }
}

/// A `todo!` is a part of the lab still to write, so it gets one line. Other panics are bugs.
fn report_todos(is_reference: bool) {
    let report_bug = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let todo = panic.payload_as_str().filter(|text| text.starts_with("not yet implemented"));
        let Some((todo, place)) = todo.zip(panic.location()) else { return report_bug(panic) };
        let error = format!("{}:{}: {todo}", place.file(), place.line());
        if is_reference || reply(json!({ "error": error })).is_err() {
            let _ = writeln!(io::stderr(), "{error}");
        }
        process::exit(2);
    }));
}

/// The newline before it ends whatever a generator has printed.
fn reply(message: Value) -> Result<()> {
    Ok(writeln!(io::stdout(), "\n{message}")?)
}

fn read_stdin() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}

const MISMATCH: &str = "xtask and gridjump-lab are of different versions";

fn text<'a>(request: &'a Value, key: &str) -> Result<&'a str> {
    request[key].as_str().context(MISMATCH)
}

fn number(request: &Value, key: &str) -> Result<u64> {
    request[key].as_u64().context(MISMATCH)
}
