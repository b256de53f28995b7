//! `xtask bench`

mod inputs;
mod table;

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use gridjump_driver::{Compiled, CrateType, Driver, Goal, Root, Toolchain, Unit};
use gridjump_judge::{Case, Problem, Program, Rules, Verdict, Workspace};

use self::inputs::Source;
use self::table::{Measurement, Table, Timing};
use crate::commands::bundle;
use crate::console::{Console, Progress, note};
use crate::outcome::Outcome;
use crate::selection::{self, Selection};

/// The yardstick: it only reads its input.
const FLOOR: &str = r#"fn main() {
    let mut input = Vec::new();
    std::io::Read::read_to_end(&mut std::io::stdin(), &mut input).unwrap();
    println!("{}", input.len());
}"#;

/// Each input gets as many rounds as fit in this time, within these bounds.
const TIME_PER_INPUT: Duration = Duration::from_millis(600);
const MIN_ROUNDS: usize = 5;
const MAX_ROUNDS: usize = 201;

/// Time a problem's bundle on hard inputs, beside a program that only reads them
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,

    /// Make the inputs N times as large, up to 100
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100))]
    scale: u32,

    /// Also time this shell command
    #[arg(long, value_name = "CMD")]
    against: Option<String>,
}

pub fn run(args: Args) -> Result<Outcome> {
    let workspace = Workspace::discover(None)?;
    let problems = args.selection.resolve(&workspace)?;
    let other = args.against.as_deref().map(Program::command_line).transpose()?;
    let floor = compile_floor(&workspace)?;
    let bench = Bench { floor: Program::executable(floor.executable()), other, scale: args.scale };
    selection::for_each(&problems, |problem| bench.run(problem))
}

fn compile_floor(workspace: &Workspace) -> Result<Compiled> {
    let Workspace { root, target_dir, .. } = workspace;
    let driver = Driver::new(Toolchain::of_folder(root)?, root, target_dir)?;
    let unit = Unit::new("floor", CrateType::Binary, 2021, Root::Text(FLOOR.to_owned()));
    let compiled = driver.compile(&unit, &Goal::Executable { stack_bytes: 8 << 20 })?;
    ensure!(compiled.has_succeeded, compiled.report());
    Ok(compiled)
}

struct Bench {
    floor: Program,
    other: Option<Program>,
    scale: u32,
}

impl Bench {
    fn run(&self, problem: &Problem) -> Result<Outcome> {
        let mut rules = problem.metadata()?.rules;
        ensure!(
            !rules.is_interactive() && !rules.uses_files(),
            "only a program that reads stdin to its end can be timed"
        );
        rules.limits.time *= self.scale;
        let source = Source::of(problem, self.scale)?;
        if let Source::Description(_) = source {
            note!("note: these inputs have no answers, so outputs are not compared");
            rules = rules.without_checker();
        }
        let Some(bundle) = bundle::judges_build(problem)? else {
            return Ok(Outcome::Failed);
        };
        let solver = Program::executable(&bundle.executable.path);
        let contenders: Vec<_> = [&solver].into_iter().chain(&self.other).collect();

        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let cases = source.cases(problem, folder.path(), self.scale)?;
        let names: Vec<_> = cases.iter().map(|case| case.name.clone()).collect();
        let mut table = Table::new(&names, contenders.len());
        write!(Console::Stdout, "{}, scale {}\n{}", problem.label(), self.scale, table.heading())?;
        for (index, mut case) in cases.into_iter().enumerate() {
            let progress = Progress::show(index, names.len());
            source.answer(problem, &mut case)?;
            let (floor, entries) = self.measure(&contenders, &case, &rules)?;
            drop(progress);
            write!(Console::Stdout, "{}", table.row(&case.name, &floor, &entries))?;
        }
        writeln!(Console::Stdout, "{}", table.summary())?;
        Ok(if table.is_complete() { Outcome::Passed } else { Outcome::Failed })
    }

    /// Judges each contender, then times those that are right.
    fn measure(
        &self,
        contenders: &[&Program],
        case: &Case,
        rules: &Rules,
    ) -> Result<(Timing, Vec<Measurement>)> {
        let judgements: Vec<_> = contenders
            .iter()
            .map(|program| Ok(rules.observe(program, case)?.into_judgement()))
            .collect::<Result<_>>()?;
        let is_right = |verdict: Verdict| !verdict.is_failure();
        let right = contenders.iter().zip(&judgements).filter(|(_, j)| is_right(j.verdict));
        let programs: Vec<_> = [&self.floor].into_iter().chain(right.map(|(p, _)| *p)).collect();
        let mut timings = self.time_in_turns(&programs, &case.input, rules)?.into_iter();
        let floor = timings.next().context("the floor is always timed")?;
        let entries = judgements.into_iter().map(|judgement| {
            let timing = is_right(judgement.verdict).then(|| timings.next());
            Measurement { timing: timing.flatten(), judgement }
        });
        Ok((floor, entries.collect()))
    }

    fn time_in_turns(
        &self,
        programs: &[&Program],
        input: &Path,
        rules: &Rules,
    ) -> Result<Vec<Timing>> {
        let time = |program: &Program| program.time(File::open(input)?, rules.limits);
        let mut times = vec![Vec::new(); programs.len()];
        let deadline = Instant::now() + TIME_PER_INPUT;
        for round in
            (0..MAX_ROUNDS).take_while(|&round| round < MIN_ROUNDS || Instant::now() < deadline)
        {
            // A heavy run leaves the caches cold, which a run that does not count makes good.
            time(&self.floor)?;
            let mut order: Vec<_> = (0..programs.len()).collect();
            order[..programs.len().min(2)].rotate_left(round % 2);
            for index in order {
                times[index].push(time(programs[index])?);
            }
        }
        Ok(times.into_iter().map(Timing::of).collect())
    }
}
