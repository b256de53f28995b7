//! Asks a checker about an output.

use std::fs::{self, File};

use anyhow::Result;

use super::{Convention, Juror, Objection, Papers};
use crate::plain;
use crate::run::Run;

impl Juror {
    /// Says what is wrong with `output`, if anything is. An error means that the checker is broken.
    pub fn check(&self, papers: &Papers, output: &[u8]) -> Result<Option<Objection>> {
        let Some(objection) = self.consult(papers, output)? else { return Ok(None) };
        // If even the answer makes it crash at that place, the output was not the cause.
        if objection.crash_site.is_some()
            && let Some(answer) = papers.read_answer()
            && let Ok(Some(again)) = self.consult(papers, &answer)
            && again.crash_site == objection.crash_site
        {
            return Err(self.broken("it crashes on the answer itself", &again.details[1..]));
        }
        Ok(Some(objection))
    }

    fn consult(&self, papers: &Papers, output: &[u8]) -> Result<Option<Objection>> {
        fs::write(papers.output(), plain(output))?;
        let (mut command, allowance) = self.command(&papers.for_checker());
        command.stdin(match papers.convention {
            Convention::Testlib => tempfile::tempfile()?,
            Convention::Kattis => File::open(papers.output())?,
        });
        let run = Run::of(command, allowance, || false);
        self.ruling(&run.map_err(|error| self.broken(&error.to_string(), &[]))?, papers)
    }
}
