//! Asks a reference, and tries it on the problem's own cases before its answer is believed.

use std::fmt;
use std::fs::File;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use gridjump_judge::{Case, Data, Execution, Limits, Program, Rules, file_of, plain, visible};

/// A brute force is slow, so it gets only the smallest cases, and little time for them.
const MOST_CASES: usize = 10;
const CASE_TIME: Duration = Duration::from_secs(2);
const MEMORY_BYTES: u64 = 2 << 30;

pub struct Reference {
    pub program: Program,
    /// For one input.
    pub time: Duration,
    /// Whether it always gets that time, and not only until it has shown how quickly it starts.
    pub is_patient: bool,
}

/// The error for a reference that is of no use. A search could go on without it.
#[derive(Debug)]
pub struct BadReference(pub String);

impl fmt::Display for BadReference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadReference {}

impl Reference {
    /// For an input that someone has asked about, and so will wait for.
    pub fn patient(program: Program) -> Self {
        Self { program, time: Duration::from_secs(60), is_patient: true }
    }

    pub(crate) fn rules(&self, problem: &Rules) -> Rules {
        problem.for_reference(Limits { time: self.time, memory_bytes: MEMORY_BYTES })
    }

    pub fn answer(&self, rules: &Rules, input: File) -> Result<Vec<u8>> {
        match self.rules(rules).execute(&self.program, input)? {
            Execution::Finished { output, .. } => Ok(output),
            Execution::Failed(run) => {
                bail!(
                    "the reference gave no answer: {}, {}",
                    run.verdict,
                    run.details.join("\n    ")
                )
            }
        }
    }

    /// Fails unless an `answer` that it gave is fit to blame the solver with.
    pub(crate) fn ensure_trusted(
        &self,
        rules: &Rules,
        cases: &[Case],
        answer: &[u8],
    ) -> Result<()> {
        let is_blank = answer.trim_ascii().is_empty() && rules.needs_answer();
        let advice =
            "the reference prints nothing; if that can be right, first add a case that it answers";
        ensure!(self.confirm(rules, cases)? || !is_blank, BadReference(advice.to_owned()));
        Ok(())
    }

    /// Fails if it gets a small case wrong. Returns whether it got any right.
    pub fn confirm(&self, rules: &Rules, cases: &[Case]) -> Result<bool> {
        // Its cases' answers are an interactor's own business.
        let mut cases: Vec<_> =
            cases.iter().filter(|it| it.answer.is_some() && !rules.is_interactive()).collect();
        cases.sort_by_cached_key(|case| case.input.metadata().map_or(u64::MAX, |it| it.len()));
        let own_rules = rules.for_reference(Limits { time: CASE_TIME, memory_bytes: MEMORY_BYTES });

        let mut is_confirmed = false;
        for case in cases.into_iter().take(MOST_CASES) {
            let (input, answer) =
                (Data::Stored(case).input()?, Data::Stored(case).answer()?.unwrap_or_default());
            let (input, answer) = (plain(&input), plain(&answer));
            let run = own_rules.execute(&self.program, file_of(&input)?)?;
            // This case is beyond it, and the larger ones will be too.
            let Execution::Finished { output, .. } = run else { break };
            if let Some(difference) = rules.compare(&input, &output, &answer)? {
                let (name, difference) = (visible(case.name.as_bytes()), difference.join("\n    "));
                bail!(BadReference(format!(
                    "the reference gets the case {name} wrong:\n    {difference}"
                )));
            }
            is_confirmed = true;
        }
        Ok(is_confirmed)
    }
}
