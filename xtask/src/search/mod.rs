//! Turns a problem's keys, helpers and lab into a plan for `gridjump-stress`.

pub mod remembered;
pub mod report;

use std::fs;
use std::time::Duration;

use anyhow::{Result, ensure};
use gridjump_bundler::Verified;
use gridjump_driver::CpuLock;
use gridjump_input::{Description, Sample, Source};
use gridjump_judge::{Case, Data, Problem, Program, Role, Rules, plain};
use gridjump_stress::{BadReference, CheckedSolver, CommandSource, LargeInputs, Plan, Reference};

use crate::compile;
use crate::console::note;
use crate::lab::{self, LabBinary, LabServer};

/// What a reference gets for a description's first input, which tells how long it takes to start.
const FIRST_ANSWER_TIME: Duration = Duration::from_secs(2);
/// A lab's reference gets more time under `--scale`, but at most this many times as much.
const MAX_TIME_SCALE: u32 = 30;

pub const MAX_SAMPLES: usize = 30;

/// What `stress` can be told in place of the problem's keys.
#[derive(Clone, Copy)]
pub struct Overrides<'a> {
    pub generator: Option<&'a str>,
    pub reference: Option<&'a str>,
    pub scale: u32,
}

impl Overrides<'_> {
    pub const NONE: Self = Self { generator: None, reference: None, scale: 1 };
}

/// Where a search's inputs and answers come from.
pub struct Helpers<'a> {
    pub description: Option<&'a Description>,
    pub reference: Option<Reference>,
    /// A generator makes the small inputs, or else a lab, or else the description.
    generator: Option<Program>,
    lab: Option<LabServer>,
}

/// The program that is tried, and for how long.
pub struct Attempt<'a> {
    pub problem: &'a Problem,
    pub rules: &'a Rules,
    pub solver: Solver<'a>,
    pub unconfirmed_cases: &'a [Case],
    pub seed: u64,
    pub search_time: Duration,
    pub shrink_time: Duration,
}

#[derive(Clone, Copy)]
pub enum Solver<'a> {
    /// The very executable that a judge would make.
    Bundle(&'a Verified),
    Command(&'a Program),
}

impl<'a> Helpers<'a> {
    /// Builds them. What is wrong with the reference or the lab is a [`BadReference`].
    pub fn of(
        problem: &Problem,
        description: Option<&'a Description>,
        overrides: Overrides,
    ) -> Result<Self> {
        let mut helpers = Self::without_reference(problem, description, overrides)?;
        let uses_lab = helpers.generator.is_none()
            && overrides.reference.is_none()
            && lab::is_filled_in(problem);
        ensure!(uses_lab || overrides.scale == 1, "--scale is for a lab");
        let rules = problem.metadata()?.rules;
        let added = if uses_lab {
            helpers.add_lab(problem, &rules, overrides.scale)
        } else {
            helpers.add_reference(problem, overrides.reference)
        };
        added.map_err(|error| BadReference(format!("{error:#}")))?;
        Ok(helpers)
    }

    pub fn without_reference(
        problem: &Problem,
        description: Option<&'a Description>,
        overrides: Overrides,
    ) -> Result<Self> {
        let generator = match overrides.generator {
            Some(line) => Some(problem.helper(Role::Generator, line)?),
            None => problem.generator()?,
        };
        let generator = generator.as_ref().map(compile::helper).transpose()?;
        Ok(Self { description, reference: None, generator, lab: None })
    }

    pub fn has_inputs(&self) -> bool {
        self.description.is_some() || self.generator.is_some() || self.lab.is_some()
    }

    /// A seed that means nothing makes a failure hard to repeat.
    pub fn warn_of_unused_seed(&self, seed: u64) -> Result<()> {
        if let Some(program) = &self.generator
            && let Some(sign) = CommandSource::new(program.clone(), seed).ignores_seed()?
        {
            note!("warning: the generator ignores its seed: {sign}");
        }
        Ok(())
    }

    /// Lends `run` the plan, which borrows from values that are made here.
    pub fn with_plan<T>(
        &self,
        attempt: &Attempt,
        run: impl FnOnce(&Plan) -> Result<T>,
    ) -> Result<T> {
        let Attempt { problem, rules, unconfirmed_cases, seed, search_time, shrink_time, .. } =
            *attempt;
        let (solver, checked) = match attempt.solver {
            Solver::Command(program) => (program.clone(), None),
            Solver::Bundle(verified) => {
                let build = || Some(Program::executable(verified.with_overflow_checks()?));
                (
                    Program::executable(&verified.executable.path),
                    Some(CheckedSolver::new(rules, build)),
                )
            }
        };
        let cases = problem.cases()?.list;
        let samples = samples(&cases)?;
        let mut sources = compile::sources(problem).into_iter().flat_map(fs::read_to_string);
        run(&Plan {
            rules,
            solver,
            checked: checked.as_ref(),
            reference: if rules.compares_outputs() { self.reference.as_ref() } else { None },
            cases: &cases,
            samples: &samples,
            modulus: problem.metadata()?.modulus,
            may_print_inf: sources.any(|text| text.contains("inf\"")),
            unconfirmed_cases,
            large: self.description.map(|it| LargeInputs::new(it, problem.target_dir())),
            sources: &self.sources(seed, &samples),
            seed,
            search_time,
            shrink_time,
            cpu: CpuLock::of(problem.target_dir()),
        })
    }

    fn sources(&self, seed: u64, samples: &[Sample]) -> Vec<Box<dyn Source + '_>> {
        match (&self.generator, &self.lab) {
            (Some(program), _) => vec![Box::new(CommandSource::new(program.clone(), seed))],
            (None, Some(lab)) => lab.sources(),
            (None, None) => self.description.map(|it| it.sources(samples)).unwrap_or_default(),
        }
    }

    fn add_reference(&mut self, problem: &Problem, flag: Option<&str>) -> Result<()> {
        let helper = match flag {
            Some(line) => Some(problem.helper(Role::Reference, line)?),
            None => problem.reference()?,
        };
        let is_patient = self.generator.is_some();
        let time = if is_patient { CommandSource::TIME } else { FIRST_ANSWER_TIME };
        let program = helper.as_ref().map(compile::helper).transpose()?;
        self.reference = program.map(|program| Reference { program, time, is_patient });
        Ok(())
    }

    fn add_lab(&mut self, problem: &Problem, rules: &Rules, scale: u32) -> Result<()> {
        let binary = LabBinary::build(problem)?;
        let lab = binary.serve(scale)?;
        if lab.scale < scale {
            note!(
                "warning: {} takes inputs up to --scale {}, so that was used",
                problem.label(),
                lab.scale
            );
        }
        let time = rules.limits.time.max(FIRST_ANSWER_TIME) * lab.scale.min(MAX_TIME_SCALE);
        self.reference = Some(Reference { program: binary.reference(), time, is_patient: true });
        self.lab = Some(lab);
        Ok(())
    }
}

/// The texts of the cases that are not large, the shortest first.
pub fn samples(cases: &[Case]) -> Result<Vec<Sample>> {
    const MAX_BYTES: u64 = 100_000;
    let bytes = |case: &&Case| case.input.metadata().map_or(0, |it| it.len());
    let mut cases: Vec<_> = cases.iter().filter(|case| bytes(case) <= MAX_BYTES).collect();
    cases.sort_by_cached_key(bytes);
    let read = |case: &Case| {
        let answer = Data::Stored(case).answer()?.map(|answer| plain(&answer));
        Ok(Sample { input: plain(&Data::Stored(case).input()?), answer })
    };
    cases.into_iter().take(MAX_SAMPLES).map(read).collect()
}
