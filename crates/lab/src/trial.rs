//! Tries one input on a program and on the reference.

use std::fs::File;
use std::io::{Seek, Write};
use std::time::Duration;

use anyhow::{Result, bail};
use gridjump_judge::{Execution, Limits, Program, Rules, Verdict};

/// How a program went wrong on an input.
#[derive(Clone)]
pub(crate) struct Fault {
    pub verdict: Verdict,
    pub details: Vec<String>,
    /// What it printed, if it ran to its end.
    pub output: Option<String>,
    pub answer: String,
}

pub(crate) enum Trial {
    Passed,
    Failed(Fault),
    /// The reference ran out of time or memory.
    Unanswered,
}

/// How long a program gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Patience {
    /// A few times its quickest run, which is enough to tell a hang.
    Brief,
    /// The problem's limit.
    Usual,
    /// Half as much again, so that a time-out will show again on the next run.
    Long,
}

/// A program under test.
pub(crate) trait Subject {
    fn try_on(&mut self, input: &str, patience: Patience) -> Result<Trial>;

    /// Whether it has failed on an input so small that shrinking may stop.
    fn is_satisfied(&self) -> bool {
        false
    }
}

/// A real program. The reference is a process too, so it cannot hang or exhaust the lab.
pub(crate) struct Process {
    program: Program,
    reference: Program,
    rules: Rules,
    reference_rules: Rules,
    quickest: Option<Duration>,
    input: File,
}

impl Process {
    pub fn new(program: Program, reference: Program, rules: Rules, scale: usize) -> Result<Self> {
        let mut reference_rules = rules.clone();
        let time = rules.limits.time.max(Duration::from_secs(2)) * scale.min(30) as u32;
        reference_rules.limits = Limits { time, memory_bytes: 2 << 30 };
        let input = tempfile::tempfile()?;
        Ok(Self { program, reference, rules, reference_rules, quickest: None, input })
    }

    fn stdin(&self, input: &str) -> Result<File> {
        let mut file = self.input.try_clone()?;
        file.rewind()?;
        file.write_all(input.as_bytes())?;
        file.set_len(input.len() as u64)?;
        file.rewind()?;
        Ok(file)
    }

    fn answer(&self, input: &str) -> Result<Option<Vec<u8>>> {
        match self.reference_rules.execute(&self.reference, self.stdin(input)?)? {
            Execution::Finished { output, .. } => Ok(Some(output)),
            Execution::Failed(crash) if crash.verdict == Verdict::RuntimeError => {
                let start: String = input.chars().take(200).collect();
                bail!("the reference crashed on {start:?}\n    {}", crash.details.join("\n    "))
            }
            Execution::Failed(_) => Ok(None),
        }
    }
}

impl Subject for Process {
    fn try_on(&mut self, input: &str, patience: Patience) -> Result<Trial> {
        let Some(answer) = self.answer(input)? else { return Ok(Trial::Unanswered) };
        let mut rules = self.rules.clone();
        let usual = rules.limits.time;
        let brief = Duration::from_millis(40) + 3 * self.quickest.unwrap_or_default();
        rules.limits.time = match patience {
            Patience::Brief => usual.min(brief),
            Patience::Usual => usual,
            Patience::Long => usual * 3 / 2,
        };
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let (verdict, details, output) = match rules.execute(&self.program, self.stdin(input)?)? {
            Execution::Finished { output, usage } => {
                self.quickest = Some(self.quickest.map_or(usage.time, |time| time.min(usage.time)));
                match rules.compare(input.as_bytes(), &output, &answer)? {
                    None => return Ok(Trial::Passed),
                    Some(details) => (Verdict::WrongAnswer, details, Some(text(&output))),
                }
            }
            Execution::Failed(judgement) => (judgement.verdict, judgement.details, None),
        };
        Ok(Trial::Failed(Fault { verdict, details, output, answer: text(&answer) }))
    }
}
