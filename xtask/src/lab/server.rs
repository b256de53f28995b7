//! A running lab, whose generators serve as sources of inputs.

use std::io::Write;
use std::process::Stdio;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use gridjump_input::{Choices, Sizing, Source, TestCase};
use gridjump_stress::BadReference;
use gridjump_stress::lab_messages::{Draw, Drawn, Request, Sources};

use super::{LabBinary, RunningLab};

pub struct LabServer {
    /// What was asked for, or the most that the lab allows.
    pub scale: u32,
    names: Vec<String>,
    lab: Mutex<RunningLab>,
}

impl LabBinary {
    pub fn serve(&self, scale: u32) -> Result<LabServer> {
        let mut lab = self.start(&Request::Sources { scale }, Stdio::piped())?;
        let Sources { names, scale } = lab.reply()?;
        Ok(LabServer { scale, names, lab: lab.into() })
    }
}

impl LabServer {
    pub fn sources(&self) -> Vec<Box<dyn Source + '_>> {
        (0..self.names.len())
            .map(|index| Box::new(Generator { server: self, index }) as _)
            .collect()
    }

    fn draw(&self, draw: &Draw) -> Result<Drawn> {
        let mut lab = self.lab.lock().unwrap_or_else(PoisonError::into_inner);
        let line = serde_json::to_string(draw)? + "\n";
        // If it has gone, the missing reply says so.
        let _ = lab.child.stdin.as_mut().context("the lab has ended")?.write_all(line.as_bytes());
        Ok(lab.reply().map_err(|error| BadReference(format!("{error:#}")))?)
    }
}

struct Generator<'a> {
    server: &'a LabServer,
    index: usize,
}

impl Source for Generator<'_> {
    fn name(&self) -> &str {
        &self.server.names[self.index]
    }

    fn sizing(&self) -> Sizing {
        Sizing::Free
    }

    fn make(&self, seed: u64, growth: f64) -> Result<Option<TestCase>> {
        let Drawn { choices, text } =
            self.server.draw(&Draw::Make { source: self.index, seed, growth })?;
        Ok(text.map(|text| TestCase { text: text.into(), choices, seed }))
    }

    fn replay(&self, edited: &Choices) -> Result<(Choices, Option<Vec<u8>>)> {
        let drawn =
            self.server.draw(&Draw::Replay { source: self.index, choices: edited.clone() })?;
        Ok((drawn.choices, drawn.text.map(Into::into)))
    }
}
