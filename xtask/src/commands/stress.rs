//! `cargo xtask stress`

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{fs, iter};

use anyhow::{Context, Result, ensure};
use gridjump_judge::{Program, Workspace, visible};
use serde::Deserialize;
use serde_json::json;

use crate::compile;
use crate::console::{Console, Progress, Report, note, short};
use crate::lab::Lab;
use crate::new_case::NewCase;
use crate::outcome::Outcome;
use crate::selection::Single;

const DEFAULT_SECONDS: f64 = 10.0;

/// Compare the solver with a naive reference on generated inputs, and shrink one that fails
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: Single,

    /// Stress this shell command in the solver's place
    #[arg(long, value_name = "CMD")]
    command: Option<String>,

    /// Repeat an earlier run [default: a new seed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// How long to look for a failing input
    #[arg(long, value_name = "T", default_value_t = DEFAULT_SECONDS, value_parser = seconds)]
    seconds: f64,

    /// Let each size grow to N times the judge's limit
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    scale: u32,

    /// Save a failing case here, and not in the problem's testdata
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= 1e6);
    seconds.ok_or("expected a number above 0, up to 1000000")
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply {
    /// Seconds spent.
    Progress(usize),
    Search(Search),
    Shrunk(Shrunk),
}

#[derive(Deserialize)]
struct Search {
    tried: usize,
    seconds: f64,
    scale: u32,
    largest_bytes: usize,
    generators: Vec<String>,
    is_reference_slow: bool,
    found: Option<Found>,
}

#[derive(Deserialize)]
struct Found {
    verdict: String,
    generator: String,
    bytes: usize,
}

#[derive(Deserialize)]
struct Shrunk {
    input: String,
    answer: String,
    output: Option<String>,
    verdict: String,
    details: Vec<String>,
    ran_out_of_time: bool,
}

pub fn run(mut args: Args) -> Result<Outcome> {
    let workspace = Workspace::discover(None)?;
    let problem = &args.problem.resolve(&workspace)?;
    let folder = args.save.clone().unwrap_or_else(|| problem.testdata.clone());
    // Find faults of the set-up now, and not after a build and a search.
    ensure!(!folder.ancestors().any(Path::is_file), "{} is not a folder", short(&folder));
    problem.metadata()?;
    args.command.as_deref().map(Program::command_line).transpose()?;

    let mut solver = None;
    if args.command.is_none() && problem.lab.is_some() {
        let Some(executable) = compile::solver(problem)? else { return Ok(Outcome::Failed) };
        solver = Some(executable.to_string_lossy().into_owned());
    }
    let lab = Lab::build(problem)?;
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
    let request = json!({
        "do": "stress", "problem": problem.name, "executable": solver, "command": args.command,
        "seed": seed, "millis": (args.seconds * 1e3) as u64, "scale": args.scale,
    });

    let (mut outcome, mut progress) = (None, None);
    lab.converse(&request, Stdio::null(), |reply| {
        progress = None;
        match reply {
            Reply::Progress(done) => {
                progress = Some(Progress::show(done, args.seconds.ceil() as usize));
            }
            Reply::Search(search) => {
                report_search(&problem.name, seed, args.scale, &search)?;
                // A busier machine needs longer to reach the same input.
                args.seconds = args.seconds.max((2.0 * search.seconds).ceil());
                outcome = Some(search.found.map_or(Outcome::Passed, |_| Outcome::Failed));
            }
            Reply::Shrunk(shrunk) => {
                report_failure(&shrunk)?;
                writeln!(
                    Console::Stdout,
                    "repeat: {}",
                    repeat_command(&problem.name, seed, &args)
                )?;
                save(&folder, &shrunk)?;
            }
        }
        Ok(())
    })?;
    outcome.context("the lab did not reply; its `main` must return `Lab::main`")
}

fn report_search(name: &str, seed: u64, scale: u32, search: &Search) -> Result<()> {
    let Search { tried, seconds, largest_bytes, .. } = search;
    if search.scale < scale {
        note!("warning: {name} takes inputs up to --scale {}, so that was used", search.scale);
    }
    if search.is_reference_slow {
        note!("warning: the reference ran out of time or memory, so inputs were kept smaller");
    }
    let out = &mut Console::Stdout;
    let inputs = if *tried == 1 { "input" } else { "inputs" };
    let effort = format!("{tried} distinct {inputs} in {seconds:.1} s, seed {seed}");
    match &search.found {
        None => {
            writeln!(out, "{name}: {} in {effort}", Console::Stdout.paint("no fault", true))?;
            writeln!(out, "up to {largest_bytes} bytes, from {}", search.generators.join(", "))?;
        }
        Some(Found { verdict, generator, bytes }) => {
            writeln!(out, "{name}: {} after {effort}", Console::Stdout.paint(verdict, false))?;
            writeln!(out, "shrinking {bytes} bytes from {generator}")?;
        }
    }
    Ok(())
}

fn report_failure(shrunk: &Shrunk) -> Result<()> {
    let out = &mut Console::Stdout;
    if shrunk.ran_out_of_time {
        writeln!(out, "the time for shrinking ran out, so another run may end elsewhere")?;
    }
    writeln!(out, "\ninput:\n{}", abridged(&shrunk.input))?;
    let labelled = |label, text: &str| {
        let separator = if text.trim_end().contains('\n') { '\n' } else { ' ' };
        format!("{label}:{separator}{}", abridged(text))
    };
    write!(out, "{}", labelled("expected", &shrunk.answer))?;
    if let Some(output) = &shrunk.output {
        write!(out, "{}", labelled("found", output))?;
    }
    writeln!(out, "verdict: {}", shrunk.verdict)?;
    shrunk.details.iter().try_for_each(|line| writeln!(out, "    {line}"))?;
    Ok(writeln!(out)?)
}

/// As much of the text as suits a terminal, in whole lines.
fn abridged(text: &str) -> String {
    const LINES: usize = 40;
    const COLUMNS: usize = 160;
    let show = |line: &str| {
        let start: String = line.chars().take(COLUMNS).collect();
        visible(start.as_bytes()) + if start.len() < line.len() { "…\n" } else { "\n" }
    };
    match text.lines().count() {
        0 => "(nothing)\n".to_owned(),
        1..=LINES => text.lines().map(show).collect(),
        count => {
            let rest = format!("… and {} more lines\n", count - LINES);
            text.lines().take(LINES).map(show).chain([rest]).collect()
        }
    }
}

fn repeat_command(name: &str, seed: u64, args: &Args) -> String {
    let options = [
        ("seed", Some(seed.to_string())),
        ("command", args.command.clone()),
        ("seconds", (args.seconds != DEFAULT_SECONDS).then(|| args.seconds.to_string())),
        ("scale", (args.scale != 1).then(|| args.scale.to_string())),
        ("save", args.save.as_ref().map(|folder| folder.display().to_string())),
    ];
    let show =
        |(flag, value): (&str, Option<String>)| Some(format!(" --{flag} {}", quoted(&value?)));
    iter::once(format!("cargo xtask stress {name}"))
        .chain(options.into_iter().filter_map(show))
        .collect()
}

/// One word for a POSIX shell.
fn quoted(text: &str) -> String {
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "/._-".contains(letter));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// The case is named for its input, so that a repeated run saves no twin.
fn save(folder: &Path, shrunk: &Shrunk) -> Result<()> {
    let fnv = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let mut number = shrunk.input.bytes().fold(0x811c_9dc5, fnv);
    let (case, verb) = loop {
        let case = NewCase::named(folder, &format!("stress-{number:08x}"))?;
        let holds = |path, text: &str| fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes());
        if holds(&case.input, &shrunk.input) && holds(&case.answer, &shrunk.answer) {
            break (case, "already saved");
        }
        if case.ensure_is_free().is_ok() {
            case.save(&shrunk.input, &shrunk.answer)?;
            break (case, "saved");
        }
        number = number.wrapping_add(1);
    };
    Ok(writeln!(Console::Stdout, "{verb}: {} and {}", short(&case.input), short(&case.answer))?)
}
