//! Tries one input on a program and on the reference.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use gridjump_judge::{Case, Execution, Judgement, Limits, Program, Rules, Verdict};
use tempfile::TempDir;

/// How a program went wrong on an input.
#[derive(Clone)]
pub(crate) struct Misbehaviour {
    pub verdict: Verdict,
    pub details: Vec<String>,
    /// What it printed, if it ran to its end.
    pub output: Option<String>,
    pub answer: String,
}

pub(crate) enum Trial {
    Passed,
    Failed(Misbehaviour),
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

    /// How many runs of a native program one of its runs is worth. It moves in coarse steps, so
    /// that one seed still gives one result.
    fn slowness(&self) -> usize {
        1
    }
}

/// A real program. The reference is a process too, so it cannot hang or exhaust the lab.
pub(crate) struct Process {
    program: Program,
    reference: Program,
    rules: Rules,
    reference_rules: Rules,
    quickest: Option<Duration>,
    folder: TempDir,
}

impl Process {
    pub fn new(program: Program, reference: Program, rules: Rules, scale: usize) -> Result<Self> {
        let time = rules.limits.time.max(Duration::from_secs(2)) * scale.min(30) as u32;
        let reference_rules = Rules::new(Limits { time, memory_bytes: 2 << 30 });
        let folder = tempfile::tempdir()?;
        Ok(Self { program, reference, rules, reference_rules, quickest: None, folder })
    }

    fn answer(&self, input: &str, case: &Case) -> Result<Option<Vec<u8>>> {
        match self.reference_rules.execute(&self.reference, File::open(&case.input)?)? {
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
        let [input_path, answer_path] = ["in", "ans"].map(|name| self.folder.path().join(name));
        let case =
            Case { name: String::new(), input: input_path, answer: Some(answer_path.clone()) };
        overwrite(&case.input, input.as_bytes())?;
        let Some(answer) = self.answer(input, &case)? else { return Ok(Trial::Unanswered) };
        overwrite(&answer_path, &answer)?;

        let mut rules = self.rules.clone();
        let usual = rules.limits.time;
        let brief = Duration::from_millis(40) + 3 * self.quickest.unwrap_or_default();
        rules.limits.time = match patience {
            Patience::Brief => usual.min(brief),
            Patience::Usual => usual,
            Patience::Long => usual * 3 / 2,
        };
        let seen = rules.observe(&self.program, &case)?;
        let Judgement { verdict, usage, .. } = seen.judgement;
        if matches!(verdict, Verdict::Accepted | Verdict::WrongAnswer) {
            self.quickest = Some(self.quickest.map_or(usage.time, |time| time.min(usage.time)));
        }
        if verdict == Verdict::Accepted {
            return Ok(Trial::Passed);
        }
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let has_output = verdict == Verdict::WrongAnswer && seen.dialogue.is_none();
        let output = has_output.then(|| text(&seen.output));
        let details = seen.into_judgement().details;
        Ok(Trial::Failed(Misbehaviour { verdict, details, output, answer: text(&answer) }))
    }

    fn slowness(&self) -> usize {
        // Native code, Python, Java.
        match self.quickest.unwrap_or_default().as_millis() {
            ..5 => 1,
            5..50 => 6,
            50.. => 40,
        }
    }
}

/// Emptying a file first would have some file systems write it to the disk when it is closed.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)
}
