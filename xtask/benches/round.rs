//! How long `watch` takes from a save to the clipboard, and on to `ready`.
//!
//! `cargo bench -p xtask [-- OTHER-XTASK]` times this xtask, and another beside it. The solution adds
//! up 200,000 numbers with grid-core. It needs a Unix shell.

use std::io::{BufRead, BufReader, Lines, PipeReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

const SAVES: usize = 7;
const SOLUTION: &str = "use grid_core::prelude::*;
fn main() -> ExitCode {
    run_batch(|input, out| {
        let mut sum = 0_i64;
        for _ in 0..input.read::<usize>()? { sum += input.read::<i64>()?.max(-SAVE); }
        Ok(out.line(sum))
    })
}";
const KEYS: &str = "[package.metadata.judge]\ninput = 'n: 1..=2e5, a: [1..=1e9; n]'";

struct Watch {
    folder: TempDir,
    child: Child,
    lines: Lines<BufReader<PipeReader>>,
}

fn main() -> Result<()> {
    let others = env::args().skip(1).filter(|arg| !arg.starts_with("--")).map(PathBuf::from);
    let xtasks: Vec<_> = [env!("CARGO_BIN_EXE_xtask").into()].into_iter().chain(others).collect();
    let mut watches: Vec<_> = xtasks.iter().map(|it| Watch::start(it)).collect::<Result<_>>()?;
    let mut times = vec![[Vec::new(), Vec::new()]; xtasks.len()];
    for save in 1..=SAVES {
        for (watch, [to_clipboard, to_end]) in watches.iter_mut().zip(&mut times) {
            thread::sleep(Duration::from_millis(500));
            let start = Instant::now();
            write_solution(watch.folder.path(), save)?;
            watch.wait_for(&["copied to the clipboard"])?;
            to_clipboard.push(start.elapsed());
            watch.wait_for_end()?;
            to_end.push(start.elapsed());
        }
    }
    for (xtask, times) in xtasks.iter().zip(times) {
        let [to_clipboard, to_end] = times.map(|mut times| {
            times.sort();
            times[SAVES / 2].as_secs_f64()
        });
        let ratio = to_end / to_clipboard;
        println!(
            "{}: clipboard {to_clipboard:.2} s, last line {to_end:.2} s ({ratio:.1} x)",
            xtask.display()
        );
    }
    Ok(())
}

fn write_solution(workspace: &Path, save: usize) -> Result<()> {
    let text = SOLUTION.replace("SAVE", &save.to_string());
    Ok(fs::write(workspace.join("crates/p/src/main.rs"), text)?)
}

impl Watch {
    fn start(xtask: &Path) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("round").tempdir()?;
        let root = folder.path();
        let set_up = "\"$0\" init && \"$0\" new p && echo 1 5 | \"$0\" add-case p --answer 5 \
            && printf '#!/bin/sh\\n' > xclip && chmod +x xclip";
        let mut shell = Command::new("sh");
        shell.args(["-c", set_up]).arg(xtask).current_dir(root).stdout(Stdio::null());
        ensure!(shell.env_remove("CARGO_PKG_NAME").status()?.success(), "cannot make a workspace");
        let manifest = root.join("crates/p/Cargo.toml");
        fs::write(
            &manifest,
            fs::read_to_string(&manifest)?.replace("[package.metadata.judge]", KEYS),
        )?;
        write_solution(root, SAVES + 1)?;

        let (reader, writer) = std::io::pipe()?;
        let mut command = Command::new(xtask);
        command.args(["watch", "p", "--copy"]).current_dir(root).stdin(Stdio::null());
        command.env("PATH", format!("{}:{}", root.display(), env::var("PATH")?));
        command.env_remove("CARGO_TARGET_DIR").env_remove("WAYLAND_DISPLAY");
        let child = command.stdout(writer.try_clone()?).stderr(writer).spawn()?;
        let mut watch = Self { folder, child, lines: BufReader::new(reader).lines() };
        watch.wait_for_end()?;
        Ok(watch)
    }

    /// An xtask that has no `ready` ends a round with `passed`.
    fn wait_for_end(&mut self) -> Result<()> {
        self.wait_for(&["p: ready", "p: passed"])
    }

    fn wait_for(&mut self, phrases: &[&str]) -> Result<()> {
        loop {
            let line = self.lines.next().context("`watch` has ended")??;
            ensure!(!line.starts_with("p: not ready"), line);
            if phrases.iter().any(|phrase| line.contains(phrase)) {
                return Ok(());
            }
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
