//! All that stands between a saved file and a submission, for `watch` and `submit` alike.
//!
//! The cases, the bundle, the inputs that failed before, the copy, and then the search. The first
//! failure ends the round, and one line says whether the problem is ready.

mod readiness;
mod searching;

use std::fs;
use std::io::Write;

use anyhow::Result;
use gridjump_bundler::Comparison;
use gridjump_judge::{Problem, Verdict, Workspace};

pub use self::readiness::Readiness;
use self::searching::Searcher;
pub use self::searching::earlier_failure;
use crate::clipboard;
use crate::commands::bundle::{self, Made, Verification};
use crate::commands::judge::{self, JudgeOptions, JudgeOutcome};
use crate::compile::{self, Profile};
use crate::console::{Console, note};
use crate::judging::{self, overflow};
use crate::search::report::{self, counted};

/// What makes the judge's build another program than Cargo's.
const LOCAL_SWITCHES: [&str; 3] = ["ONLINE_JUDGE", "option_env!", "atcoder)"];

pub struct Round<'a> {
    pub problem: &'a Problem,
    pub workspace: &'a Workspace,
    pub copies: bool,
    /// Whether it is one of many, which need not all say the same of their bundles.
    pub is_repeated: bool,
    pub accepts_any_output: bool,
    /// Ends the line if the problem is not ready.
    pub way_out: Option<&'a str>,
}

/// Why a problem is not ready.
type Obstacle = String;

impl Round<'_> {
    /// The bundle, if the problem is ready.
    pub fn run(&self) -> Option<String> {
        let (mut readiness, mut is_copied) = (Readiness::default(), false);
        let result = self.steps(&mut readiness, &mut is_copied).unwrap_or_else(|error| {
            note!("error: {error:#}");
            Err("see the error above".to_owned())
        });
        if self.copies && !is_copied {
            readiness.remarks.push(clipboard::earlier_contents(&self.workspace.target_dir));
        } else if is_copied && result.is_err() {
            readiness.remarks.push("the clipboard holds this bundle".to_owned());
        }
        match &result {
            Ok(_) => readiness.say_ready(&self.problem.label()),
            Err(why) => {
                readiness.remarks.extend(self.way_out.map(str::to_owned));
                readiness.say_not_ready(&self.problem.label(), why);
            }
        }
        result.ok()
    }

    /// The bundle, if it compiles and fits.
    pub fn force(&self) -> Result<Option<String>> {
        let Ok(made) = self.bundle(Verification::Forced)? else { return Ok(None) };
        self.hand_over(&made)?;
        Ok(Some(made.bundle.source))
    }

    fn steps(
        &self,
        readiness: &mut Readiness,
        is_copied: &mut bool,
    ) -> Result<Result<String, Obstacle>> {
        let made = match self.judge_and_bundle()? {
            Ok(made) => made,
            Err(why) => return Ok(Err(why)),
        };
        let Some(verified) = &made.verified else { unreachable!("a round verifies its bundle") };
        let mut rules = self.problem.metadata()?.rules;
        if self.accepts_any_output {
            rules = rules.without_comparing();
        }
        let unconfirmed =
            made.verdicts.with(&[Verdict::NoAnswer, Verdict::ByEye]).cloned().collect();
        let mut searcher = Searcher::new(self.problem, &rules, verified, unconfirmed);
        if let Some(why) = searcher.retry()? {
            let unread = searching::unread(self.problem);
            if !unread.is_empty() {
                *is_copied = self.hand_over(&made)?;
            } else if self.copies {
                readiness.remarks.push("`c!` copies this one anyway".to_owned());
            }
            readiness.remarks.extend(unread);
            return Ok(Err(why));
        }
        *is_copied = self.hand_over(&made)?;

        self.account_for_cases(&made, rules.compares_outputs(), readiness);
        let mut extremes = made.verdicts.extremes.clone();
        let obstacle = searcher.search(readiness, &mut extremes)?;
        if let Comparison::Unknown(_) = verified.comparison {
            readiness
                .unchecked
                .push("rustc could not compare the bundle with the source".to_owned());
        }
        if obstacle.is_none()
            && let Some(last) = readiness.passed.last_mut()
        {
            *last += &format!(" in {}", judging::at_most(&extremes));
        }
        readiness.remarks.extend(report::remarks(&extremes, &rules));
        Ok(obstacle.map_or(Ok(made.bundle.source.clone()), Err))
    }

    /// Cargo's build comes first: it is quicker, and its messages name the user's own lines.
    fn judge_and_bundle(&self) -> Result<Result<Made, Obstacle>> {
        let (problem, does_not_compile) =
            (self.problem, || Ok(Err("it does not compile".to_owned())));
        let verification =
            if self.accepts_any_output { Verification::WithAnyOutput } else { Verification::Full };
        match judge::judge_problem(
            problem,
            &JudgeOptions::accepting_any_output(self.accepts_any_output),
        )? {
            JudgeOutcome::DoesNotCompile => does_not_compile(),
            JudgeOutcome::NoCases if compile::solver(problem, Profile::Release)?.is_none() => {
                does_not_compile()
            }
            JudgeOutcome::Failed(suspects) => {
                if self.has_local_switch()
                    && let Ok(made) = bundle::by_default(problem, verification)?
                {
                    note!("note: built as the judge builds it, it fails no case");
                    return Ok(Ok(made));
                }
                overflow::check(problem, &suspects)?;
                Ok(Err("a case fails".to_owned()))
            }
            _ => self.bundle(verification),
        }
    }

    fn has_local_switch(&self) -> bool {
        let mut texts = compile::sources(self.problem).into_iter().flat_map(fs::read_to_string);
        texts.any(|text| LOCAL_SWITCHES.iter().any(|switch| text.contains(switch)))
    }

    fn bundle(&self, verification: Verification) -> Result<Result<Made, Obstacle>> {
        Ok(bundle::by_default(self.problem, verification)?.map_err(|why| {
            note!("error: {}: {why}", self.problem.label());
            why.lines().next().unwrap_or_default().trim_end_matches(':').to_owned()
        }))
    }

    /// Writes the bundle. Returns whether it was copied too.
    fn hand_over(&self, made: &Made) -> Result<bool> {
        let line = bundle::write(made, self.problem, self.is_repeated)?;
        let (label, target_dir) = (self.problem.label(), &self.workspace.target_dir);
        let done = if self.copies {
            clipboard::copy_bundle(&made.bundle.source, &label, target_dir)
        } else {
            None
        };
        writeln!(
            Console::Stdout,
            "{line}{}",
            done.map_or(String::new(), |done| format!("; {done}"))
        )?;
        Ok(done.is_some())
    }

    fn account_for_cases(&self, made: &Made, compares_outputs: bool, readiness: &mut Readiness) {
        match made.verdicts.passes() {
            _ if made.verdicts.list.is_empty() => readiness.unchecked.push("no cases".to_owned()),
            0 => {}
            passes => readiness.passed.push(counted(passes, "case")),
        }
        let unanswered = made.verdicts.unanswered();
        readiness.unchecked.extend(unanswered.strip_prefix("; ").map(str::to_owned));
        if !compares_outputs {
            readiness.unchecked.push("outputs not compared".to_owned());
        }
    }
}
