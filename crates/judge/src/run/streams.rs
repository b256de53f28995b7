//! How a program gets its input and gives its output: by the standard streams, or by named files.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::mem;
use std::path::Path;

use anyhow::{Context, Result};

use crate::run::Run;
use crate::run::limits::Allowance;
use crate::{Program, plain};

/// The `input-file` and `output-file` keys.
#[derive(Clone, Debug, Default)]
pub(crate) struct Streams {
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// Whether the standard streams serve too, as they may for a brute force.
    pub is_lenient: bool,
}

impl Streams {
    pub fn names(&self) -> Vec<&str> {
        self.input_file.iter().chain(&self.output_file).map(String::as_str).collect()
    }

    /// The run, and the name of the file that it should have written but did not.
    pub fn run(
        &self,
        program: &Program,
        input: File,
        allowance: Allowance,
    ) -> Result<(Run, Option<&str>)> {
        let ran = if self.names().is_empty() {
            let mut command = program.command();
            command.stdin(input);
            Run::of(command, allowance, || false).map(|run| (run, None))
        } else {
            self.run_among_files(program, input, allowance)
        };
        let (run, unwritten) = ran.with_context(|| program.cannot_run())?;
        program.ensure_started(&run)?;
        Ok((run, unwritten))
    }

    fn run_among_files(
        &self,
        program: &Program,
        mut input: File,
        allowance: Allowance,
    ) -> io::Result<(Run, Option<&str>)> {
        let scratch = tempfile::tempdir()?;
        if let Some(name) = &self.input_file {
            let path = scratch.path().join(name);
            io::copy(&mut input, &mut File::create(&path)?)?;
            input = if self.is_lenient { File::open(path)? } else { tempfile::tempfile()? };
        }
        let mut command = program.for_elsewhere(&self.names()).command();
        command.current_dir(scratch.path()).stdin(input);

        let output = self.output_file.as_ref().map(|name| scratch.path().join(name));
        let most = allowance.output_bytes as u64;
        let size = || output.as_ref()?.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
        let mut run = Run::of(command, allowance, || size() > Some(most))?;
        let Some(path) = output.as_ref().filter(|_| size().is_some()) else {
            return Ok((run, self.output_file.as_deref().filter(|_| !self.is_lenient)));
        };
        // Here, what it prints can only be for debugging.
        run.stderr = [mem::take(&mut run.output), run.stderr].concat();
        File::open(path)?.take(most + 1).read_to_end(&mut run.output)?;
        Ok((run, None))
    }
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The file at `path`, or a copy if it is not saved as a judge would give it.
pub(crate) fn open_plain(path: &Path) -> Result<File> {
    let saved = read(path)?;
    let plain = plain(&saved);
    Ok(if plain == saved { File::open(path)? } else { file_of(&plain)? })
}

/// A nameless file of these bytes, to be a program's standard input.
pub fn file_of(bytes: &[u8]) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}
