//! `bundle --why NAME`

use std::io::Write;

use anyhow::Result;
use gridjump_bundler::{Error, Options};

use crate::console::{Console, note};
use crate::outcome::Outcome;

pub fn print(options: &Options, name: &str, problem: &str) -> Result<Outcome> {
    match gridjump_bundler::why(options, name) {
        Ok(chains) => {
            write!(Console::Stdout, "{chains}")?;
            Ok(Outcome::Passed)
        }
        Err(Error::Refused(cause)) => {
            note!("error: {problem}: {cause}");
            Ok(Outcome::Failed)
        }
        Err(error) => Err(error.into()),
    }
}
