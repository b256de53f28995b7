//! A generator in any language: a command that prints the input for the seed that follows it.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use anyhow::{Result, bail};
use gridjump_input::{Choices, Sizing, Source, TestCase};
use gridjump_judge::{Execution, Limits, Program, Rules, file_of, plain};

pub struct CommandSource {
    program: Program,
    /// Its seeds count up, so that the one that fails can be given to `--seed`.
    next_seed: AtomicU64,
}

impl CommandSource {
    /// For one input, and for a reference's answer to it.
    pub const TIME: Duration = Duration::from_secs(20);

    pub fn new(program: Program, first_seed: u64) -> Self {
        Self { program, next_seed: first_seed.into() }
    }

    /// What shows that the program does not go by its seed, if anything does.
    pub fn ignores_seed(&self) -> Result<Option<String>> {
        const SEEDS: u64 = 30;
        let seed = self.next_seed.load(SeqCst);
        let first = self.input(seed)?;
        let is_alike = |step| self.input(seed.wrapping_add(step)).is_ok_and(|it| it == first);
        Ok(if !is_alike(0) {
            Some("one seed gave two inputs".to_owned())
        } else if (1..SEEDS).all(is_alike) {
            Some(format!("{SEEDS} seeds gave one input"))
        } else {
            None
        })
    }

    fn input(&self, seed: u64) -> Result<Vec<u8>> {
        let program = self.program.clone().arg(&seed.to_string());
        let rules = Rules::new(Limits { time: Self::TIME, memory_bytes: 2 << 30 });
        match rules.execute(&program, file_of(b"")?)? {
            Execution::Finished { output, .. } => Ok(plain(&output)),
            Execution::Failed(run) => {
                let details = run.details.join("\n    ");
                bail!("the generator `{program}` failed: {}, {details}", run.verdict)
            }
        }
    }
}

impl Source for CommandSource {
    fn name(&self) -> &str {
        "the generator"
    }

    fn sizing(&self) -> Sizing {
        Sizing::Fixed
    }

    fn make(&self, _: u64, _: f64) -> Result<Option<TestCase>> {
        let seed = self.next_seed.fetch_add(1, SeqCst);
        Ok(Some(TestCase { text: self.input(seed)?, choices: Choices::default(), seed }))
    }

    /// Its inputs cannot be edited, so the shrinker can only draw more, and keep the smallest.
    fn replay(&self, _: &Choices) -> Result<(Choices, Option<Vec<u8>>)> {
        Ok((Choices::default(), None))
    }
}
