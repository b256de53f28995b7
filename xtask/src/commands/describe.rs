//! `xtask describe`

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use gridjump_input::UNREAD;
use gridjump_judge::{Problem, Workspace, decode, visible};
use gridjump_statement::{MAX_BYTES, OutputKeys, Reading, Refusal, Sample};
use toml_edit::Value;

use super::new::manifest;
use crate::console::{Console, note, short};
use crate::outcome::Outcome;
use crate::selection::Single;
use crate::{clipboard, search};

/// Write a problem's `input` key from its statement, which you have copied in the browser
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: Single,

    /// Read the statement from this file, or from stdin for `-` [default: the clipboard]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,

    /// Replace an `input` key that is there
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let problem = args.problem.resolve(&Workspace::discover(None)?)?;
    if !args.force {
        ensure_undescribed(&problem, "--force")?;
    }
    let source: Box<dyn Read> = match &args.from {
        None => Box::new(clipboard::paste()?),
        Some(path) if path.as_os_str() == "-" => Box::new(io::stdin()),
        Some(path) => {
            Box::new(File::open(path).with_context(|| format!("cannot read {}", short(path)))?)
        }
    };
    describe(&problem, source)
}

/// `way_out` replaces it.
pub fn ensure_undescribed(problem: &Problem, way_out: &str) -> Result<()> {
    ensure!(
        !problem.has_key("input"),
        "{} has an `input` key; `{way_out}` replaces it",
        problem.label()
    );
    Ok(())
}

pub fn describe(problem: &Problem, statement: impl Read) -> Result<Outcome> {
    let mut bytes = Vec::new();
    statement
        .take(MAX_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .context("cannot read the statement")?;
    let (rules, samples) = (problem.metadata()?.rules, samples(problem)?);
    let reading = if bytes.len() > MAX_BYTES {
        Err(Refusal::TooLong)
    } else {
        gridjump_statement::read(&text(&decode(&bytes)), &samples, rules.is_interactive())
    };
    let Reading { description, output: OutputKeys { decimals, compare, modulus } } = match reading {
        Ok(reading) => reading,
        Err(refusal) => {
            note!("error: {} was not described: {refusal}", problem.label());
            return Ok(Outcome::Failed);
        }
    };

    let output = [
        ("tolerance", decimals.and_then(|decimals| format!("1e-{decimals}").parse().ok())),
        ("compare", if rules.has_validator() { None } else { compare.map(Value::from) }),
        ("modulus", modulus.and_then(|it| i64::try_from(it).ok()).map(Value::from)),
    ];
    let output = output.into_iter().filter(|(key, _)| !problem.has_key(key));
    let mut keys: Vec<_> = output.filter_map(|(key, value)| Some((key, value?))).collect();
    keys.push(("input", Value::from(&description)));
    let label = problem.label();
    let binary = problem.binary_table().or(label.split_once('/').map(|(_, binary)| binary));
    manifest::set_keys(&problem.manifest_path, binary, &keys)?;

    let out = &mut Console::Stdout;
    writeln!(out, "{label}: described in {}\n", short(&problem.manifest_path))?;
    keys.iter().try_for_each(|(key, value)| writeln!(out, "{key} = {value}"))?;
    if description.contains(UNREAD) {
        note!(
            "\nInputs may break what is unread. Say it in the description, or delete its line if it does not matter."
        );
    }
    if samples.is_empty() {
        note!("\nThere is no sample to try it on, so compare it with the statement.");
    }
    Ok(Outcome::Passed)
}

/// The judge's own, where there are any. A case of the user's may be illegal on purpose.
fn samples(problem: &Problem) -> Result<Vec<Sample>> {
    let mut cases = problem.cases()?.list;
    if cases.iter().any(|case| case.name.contains("sample")) {
        cases.retain(|case| case.name.contains("sample"));
    }
    let mut samples = Vec::new();
    for case in cases.chunks(1).take(search::MAX_SAMPLES) {
        samples.extend(search::samples(case)?.into_iter().map(|sample| Sample {
            name: visible(case[0].name.as_bytes()).to_string(),
            input: text(&sample.input),
            answer: sample.answer.as_deref().map(text),
        }));
    }
    Ok(samples)
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
