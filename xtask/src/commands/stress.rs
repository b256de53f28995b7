//! `xtask stress`

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use gridjump_judge::{Problem, Program, Rules, Workspace};
use gridjump_stress::{Event, Extremes, Finding, SmallStats, Step};

use super::bundle;
use crate::console::{Console, ProgressLine, Report, note, short};
use crate::judging::{Session, memory, time};
use crate::outcome::Outcome;
use crate::search::remembered::Remembered;
use crate::search::{Attempt, Helpers, Overrides, Solver, report};
use crate::selection::Single;
use crate::{description, lab};

const DEFAULT_SECONDS: f64 = 10.0;
/// The time that shrinking gets, however short the search was.
const SHRINK_TIME: Duration = Duration::from_secs(15);
/// The same for a generator's inputs, where it can only draw more.
const REDRAW_TIME: Duration = Duration::from_secs(3);

const NO_INPUTS: &str = "copy its statement, and run `xtask describe`.
Or describe its input in its Cargo.toml, under [package.metadata.judge]:

    input = \"\"\"
    n: 1..=2e5
    a: [1..=1e9; n]
    \"\"\"

Or give a program that prints inputs, and one that answers them:

    --generator 'python3 gen.py' --reference 'python3 brute.py'";

/// Try the largest inputs, then compare with a reference on small ones, and save one that fails
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: Single,

    /// This command or source file prints an input for the seed that is put after it
    #[arg(long, value_name = "CMD")]
    generator: Option<String>,

    /// This command or source file prints the right answer
    #[arg(long, value_name = "CMD")]
    reference: Option<String>,

    /// How long to look for a failing input among small ones
    #[arg(long, value_name = "T", default_value_t = DEFAULT_SECONDS, value_parser = seconds)]
    seconds: f64,

    /// Repeat an earlier run [default: a new seed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Stress this shell command in the solver's place
    #[arg(long, value_name = "CMD")]
    command: Option<String>,

    /// Let each of the lab's sizes grow to N times the judge's limit
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "generator")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    scale: u32,

    /// Save a failing case here, and not in the problem's testdata
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= 1e6);
    seconds.ok_or("expected a number above 0, up to 1000000")
}

pub fn run(args: Args) -> Result<Outcome> {
    let problem = args.problem.resolve(&Workspace::discover(None)?)?;
    // Find faults of the set-up now, and not after a build and a search.
    let folder = args.save.as_ref().unwrap_or(&problem.testdata);
    ensure!(!folder.ancestors().any(Path::is_file), "{} is not a folder", short(folder));
    let rules = Session::new(&problem)?.rules;
    let command = args.command.as_deref().map(Program::command_line).transpose()?;
    let description = match args.generator {
        Some(_) => None,
        None => description::checked(&problem)?.map(|checked| checked.description),
    };
    let (generator, reference) = (args.generator.as_deref(), args.reference.as_deref());
    let overrides = Overrides { generator, reference, scale: args.scale };
    let helpers = Helpers::of(&problem, description.as_ref(), overrides)?;
    ensure!(helpers.has_inputs() || reference.is_none(), "--reference needs inputs; {NO_INPUTS}");
    ensure!(helpers.has_inputs(), "{NO_INPUTS}\n\n{}", lab::advice(&problem));
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
    helpers.warn_of_unused_seed(seed)?;

    let bundled;
    let solver = match &command {
        Some(program) => Solver::Command(program),
        None => {
            let Some(verified) = bundle::judges_build(&problem)? else {
                return Ok(Outcome::Failed);
            };
            bundled = verified;
            Solver::Bundle(&bundled)
        }
    };
    if helpers.reference.is_none() && rules.needs_answer() {
        note!("note: with no `reference`, no output is compared");
    }
    let search_time = Duration::from_secs_f64(args.seconds);
    let has_generator = generator.is_some() || problem.generator()?.is_some();
    let shrink_time = if has_generator { REDRAW_TIME } else { search_time.max(SHRINK_TIME) };
    let attempt = Attempt {
        problem: &problem,
        rules: &rules,
        solver,
        unconfirmed_cases: &[],
        seed,
        search_time,
        shrink_time,
    };

    let mut printer = Printer {
        problem: &problem,
        rules: &rules,
        args: &args,
        seed,
        spent: Duration::ZERO,
        has_failed: false,
        has_unread: description.as_ref().is_some_and(|it| !it.unread().is_empty()),
        progress: ProgressLine::default(),
    };
    let summary = helpers
        .with_plan(&attempt, |plan| gridjump_stress::search(plan, |event| printer.hear(event)));
    drop(printer);
    let summary = summary.map_err(|error| description::with_place(error, &problem))?;
    for remark in description.iter().flat_map(report::unread) {
        writeln!(Console::Stdout, "{remark}")?;
    }
    if summary.lacks_overflow_checks {
        note!("warning: it does not build with overflow checks, so none were made");
    }
    if rules.has_validator() && summary.findings.is_empty() && !summary.has_judged_outputs {
        note!("note: the checker needs an answer, so with no `reference` no output was checked");
    }
    Ok(if summary.findings.is_empty() { Outcome::Passed } else { Outcome::Failed })
}

/// Shows each event, and saves what fails.
struct Printer<'a> {
    problem: &'a Problem,
    rules: &'a Rules,
    args: &'a Args,
    seed: u64,
    /// On small inputs.
    spent: Duration,
    has_failed: bool,
    has_unread: bool,
    progress: ProgressLine,
}

impl Printer<'_> {
    fn hear(&mut self, event: Event) -> Result<()> {
        if let Event::Progress { done, total } = event {
            self.progress.show(done, total);
            return Ok(());
        }
        self.progress.clear();
        match event {
            Event::LargePassed(extremes) => self.large_passed(extremes),
            Event::NoOverflow => self.say("no overflow", true, "found"),
            Event::Compared(compared) => {
                self.say("right answers", true, &format!("on {}", report::compared(compared)))
            }
            Event::SmallSearched(stats) => self.small_searched(stats),
            Event::Found(finding) => self.found(finding),
            Event::Progress { .. } => Ok(()),
        }
    }

    fn say(&self, result: &str, is_good: bool, rest: &str) -> Result<()> {
        let result = Console::Stdout.paint(result, is_good);
        Ok(writeln!(Console::Stdout, "{}: {result} {rest}", self.problem.label())?)
    }

    fn large_passed(&self, extremes: &Extremes) -> Result<()> {
        let (Extremes { time: slowest, memory_bytes: peak, .. }, out) =
            (extremes, &mut Console::Stdout);
        self.say(
            "within the limits",
            true,
            &format!("on {}", report::counted(extremes.runs, "large input")),
        )?;
        writeln!(out, "    slowest: {}, on {}", time(slowest.value), slowest.on)?;
        writeln!(out, "    peak: {}, on {}", memory(peak.value), peak.on)?;
        let remarks = report::remarks(extremes, self.rules);
        Ok(remarks.iter().try_for_each(|remark| writeln!(out, "    {remark}"))?)
    }

    fn small_searched(&mut self, stats: &SmallStats) -> Result<()> {
        self.spent = stats.time;
        if let Some(cause) = &stats.first_unanswered {
            note!("note: inputs were kept to what the reference answers; it got {cause}");
        }
        let (inputs, seconds) =
            (report::counted(stats.tried, "distinct input"), stats.time.as_secs_f64());
        let effort = format!("{inputs} in {seconds:.1} s, seed {}", self.seed);
        let Some((verdict, bytes, source)) = &stats.failure else {
            let result = if self.has_failed { "no other failure" } else { "no fault" };
            self.say(result, !self.has_failed, &format!("in {effort}"))?;
            let (bytes, sources) = (stats.largest_bytes, stats.sources.join(", "));
            return Ok(writeln!(Console::Stdout, "up to {bytes} bytes, from {sources}")?);
        };
        Ok(writeln!(
            Console::Stdout,
            "{verdict} after {effort}; shrinking {bytes} bytes from {source}"
        )?)
    }

    fn found(&mut self, finding: &Finding) -> Result<()> {
        let Self { problem, args, .. } = *self;
        self.has_failed = true;
        report::finding(&problem.label(), finding)?;
        if args.command.is_none() && args.scale == 1 {
            Remembered::of(problem).keep(finding)?;
        }
        let answer = finding.fault.answer.as_deref();
        // A case that can never pass would only be in the testdata's way.
        let can_pass = report::can_pass(finding, self.rules);
        // Nor does one belong there that may be illegal.
        let is_for_testdata = finding.step == Step::Small && can_pass && !self.has_unread;
        if finding.step == Step::Small {
            self.say_how_to_search_again(finding)?;
        }
        let default = if is_for_testdata { Some(&problem.testdata) } else { None };
        let (folder, case) = match args.save.as_ref().or(default) {
            Some(folder) => (folder.clone(), report::save(folder, &finding.input, answer)?),
            None => (report::aside(problem), report::save_aside(problem, finding)?),
        };
        if finding.step == Step::Small {
            return Ok(());
        }
        if !report::shows_in_judge(finding, self.rules) {
            return self.say_how_to_search_again(finding);
        }
        self.say_how_to_repeat(
            "judge",
            &[("cases", Some(short(&folder).to_string())), ("case", Some(case))],
        )
    }

    fn say_how_to_search_again(&self, finding: &Finding) -> Result<()> {
        let Args { generator, reference, scale, save, seconds, .. } = self.args;
        if let Some(seed) = finding.generator_seed {
            writeln!(Console::Stdout, "the smallest is from seed {seed}")?;
        }
        // A busier machine needs longer to reach the same input.
        let seconds = seconds.max((2.0 * self.spent.as_secs_f64()).ceil());
        let options = [
            ("generator", generator.clone()),
            ("reference", reference.clone()),
            ("seed", Some(finding.generator_seed.unwrap_or(self.seed).to_string())),
            ("seconds", (seconds != DEFAULT_SECONDS).then(|| seconds.to_string())),
            ("scale", (*scale != 1).then(|| scale.to_string())),
            ("save", save.as_ref().map(|folder| folder.display().to_string())),
        ];
        self.say_how_to_repeat("stress", &options)
    }

    fn say_how_to_repeat(&self, command: &str, options: &[(&str, Option<String>)]) -> Result<()> {
        let Args { problem: named, command: program, .. } = self.args;
        let options =
            [&[("bin", named.bin.clone())], options, &[("command", program.clone())]].concat();
        report::say_how_to_repeat(
            command,
            &named.problem.clone().unwrap_or(self.problem.label()),
            &options,
        )
    }
}
