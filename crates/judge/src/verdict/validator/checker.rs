//! Asks a checker about an output.

use std::fs::{self, File};

use anyhow::Result;

use super::{Convention, Decision, Validator, ValidatorFiles};
use crate::run::Run;
use crate::text::with_plain_line_ends;

impl Validator {
    /// An error means that the checker is broken.
    pub fn check(&self, files: &ValidatorFiles, output: &[u8]) -> Result<Decision> {
        let decision = self.run_checker(files, output)?;
        // If even the answer makes it crash at that place, the output was not the cause.
        if decision.crash_site.is_some()
            && let Some(answer) = files.read_answer()
            && let Ok(again) = self.run_checker(files, &answer)
            && again.crash_site == decision.crash_site
        {
            return Err(self.broken("it crashes on the answer itself", &again.details[1..]));
        }
        Ok(decision)
    }

    fn run_checker(&self, files: &ValidatorFiles, output: &[u8]) -> Result<Decision> {
        fs::write(files.output(), with_plain_line_ends(output))?;
        let (mut command, allowance) = self.command(files, &files.for_checker())?;
        command.stdin(match files.convention {
            Convention::Testlib => tempfile::tempfile()?,
            Convention::Kattis => File::open(files.output())?,
        });
        let run = Run::of(command, allowance, || false);
        self.decision(&run.map_err(|error| self.broken(&error.to_string(), &[]))?, files)
    }
}
