//! For a problem's own tests.

use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result};
use gridjump_judge::{Problem, Program, Verdict, Workspace, plain};
use gridjump_stress::{Fault, SmallSearch, Subject, Timeout, Trial, shrink};

use crate::Lab;

/// Fewer than `stress` tries on a native program in its default time.
const MAX_INPUTS: usize = 3000;

/// Judges `executable` on every case in the testdata of the package under test.
///
/// The folder is read on each run, so a new case needs no rebuild. Cases and verdicts are those of
/// `xtask judge`, but a debug build gets twenty times the time limit.
///
/// ```ignore
/// gridjump_lab::assert_passes_testdata(env!("CARGO_BIN_EXE_boj-1600"));
/// ```
///
/// # Panics
/// If a case fails. With no cases, it passes.
#[track_caller]
pub fn assert_passes_testdata(executable: impl AsRef<Path>) {
    let judge_all = || -> Result<String> {
        let package = problem_under_test()?;
        let binary = executable.as_ref().file_stem().unwrap_or_default().to_string_lossy();
        let problem = package.with_binary(&binary).unwrap_or(package);
        let mut rules = problem.metadata()?.rules;
        rules.limits.time *= if cfg!(debug_assertions) { 20 } else { 1 };
        let mut faults = String::new();
        for case in problem.cases()?.list {
            let judgement =
                rules.observe(&Program::executable(executable.as_ref()), &case)?.into_judgement();
            if !matches!(judgement.verdict, Verdict::Accepted | Verdict::ByEye) {
                let details = judgement.details.join("\n    ");
                faults += &format!("{}: {}\n    {details}\n", case.name, judgement.verdict);
            }
        }
        Ok(faults)
    };
    let faults = judge_all().unwrap_or_else(|error| format!("{error:#}"));
    assert!(faults.is_empty(), "{faults}");
}

/// The input and the answer, without its final newline, of each case of the package under test.
///
/// # Panics
/// If the cases cannot be read.
pub fn testdata() -> impl Iterator<Item = (String, String)> {
    let problem = problem_under_test().expect("the workspace is readable");
    let read = |path: &Path| {
        String::from_utf8_lossy(&plain(&fs::read(path).expect("a case is readable"))).into_owned()
    };
    let cases = problem.cases().expect("the testdata is readable").list.into_iter();
    cases.filter_map(move |case| Some((read(&case.input), read(&case.answer?).trim_end().into())))
}

fn problem_under_test() -> Result<Problem> {
    let name = env::var("CARGO_PKG_NAME").context("run this test through Cargo")?;
    Workspace::discover(None)?.problem(&name).cloned()
}

impl Lab {
    /// Some small inputs from every generator, the same ones each time.
    pub fn inputs(&self, count: usize) -> impl Iterator<Item = String> + use<> {
        let draws = (0..count).zip(self.recipes.clone().into_iter().cycle());
        draws.filter_map(move |(index, recipe)| {
            recipe.make(index as u64, 0.6 * index as f64 / count as f64, 1).1
        })
    }

    /// Proves that the testdata rejects a wrong solver, and that `stress` finds it out and shrinks
    /// the input until it `is_small`.
    ///
    /// # Panics
    /// If not.
    #[track_caller]
    pub fn assert_catches(&self, solver: impl Fn(&str) -> String, is_small: impl Fn(&str) -> bool) {
        let input = self.counterexample(&solver, &is_small).expect("stress finds no fault");
        assert!(is_small(&input), "shrinking ends at\n{input}");
        let is_rejected = testdata().any(|(input, answer)| solver(&input).trim_end() != answer);
        assert!(is_rejected, "the testdata lets the solver pass; this case would not:\n{input}");
    }

    pub(crate) fn counterexample(
        &self,
        solver: Solver,
        is_small: &dyn Fn(&str) -> bool,
    ) -> Option<String> {
        let mut subject =
            Function { solver, reference: self.reference, is_small, is_satisfied: false };
        let sources = self.sources(1);
        assert!(!sources.is_empty(), "the lab has no generator");
        let mut search = SmallSearch::new(&sources, &mut subject, 1);
        let found = (0..MAX_INPUTS).find_map(|_| search.step().unwrap())?;
        let shrunk = shrink(&mut search, found, Duration::from_secs(3600)).unwrap();
        String::from_utf8(shrunk.input).ok()
    }

    /// Compares a solver with the reference on some small inputs.
    ///
    /// # Panics
    /// If they differ.
    #[track_caller]
    pub fn assert_accepts(&self, solver: impl Fn(&str) -> String) {
        for input in self.inputs(200) {
            assert_eq!(solver(&input).trim_end(), (self.reference)(&input).trim_end(), "{input}");
        }
    }
}

type Solver<'a> = &'a dyn Fn(&str) -> String;

struct Function<'a> {
    solver: Solver<'a>,
    reference: fn(&str) -> String,
    is_small: &'a dyn Fn(&str) -> bool,
    is_satisfied: bool,
}

impl Subject for Function<'_> {
    fn is_satisfied(&self) -> bool {
        self.is_satisfied
    }

    fn try_on(&mut self, input: &[u8], _: Timeout) -> Result<Trial> {
        let input = str::from_utf8(input)?;
        let (output, answer) = ((self.solver)(input), (self.reference)(input));
        if output.trim_end() == answer.trim_end() {
            return Ok(Trial::Passed(output.into()));
        }
        self.is_satisfied |= (self.is_small)(input);
        let (verdict, details, answer) = (Verdict::WrongAnswer, Vec::new(), Some(answer.into()));
        Ok(Trial::Failed(Fault { verdict, details, output: Some(output), answer }))
    }
}
