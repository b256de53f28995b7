//! `xtask watch`

mod focus;
mod observer;
pub mod round;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::Result;
use gridjump_judge::{Turn, Workspace};

use self::focus::Focus;
use self::observer::Observer;
use self::round::{Round, RoundArgs};
use super::new::companion::{self, Posting};
use super::new::scaffold::Scaffold;
use crate::console::{Console, note};
use crate::home;
use crate::outcome::Outcome;

/// One save is several events, such as a write and a rename.
const SETTLING: Duration = Duration::from_millis(8);
/// How often to look for Ctrl-C, and for the end of a round.
const HEARTBEAT: Duration = Duration::from_millis(50);

/// Judge on every save, and bundle when all cases pass
#[derive(clap::Args)]
pub struct Args {
    /// A name (boj-1600, 1600, abc300/a) or a path [default: whichever was saved last]
    problem: Option<String>,

    /// Meanwhile, take the problems that the Competitive Companion browser extension sends
    #[arg(long)]
    listen: bool,

    #[command(flatten)]
    flags: RoundArgs,

    /// The loopback port to listen on; 0 picks a free one [default: one that the extension uses]
    #[arg(long, requires = "listen")]
    port: Option<u16>,
}

enum Event {
    Changed(PathBuf),
    Posted(Result<Box<Posting>>),
}

struct Watch {
    flags: RoundArgs,
    focus: Focus,
    observer: Observer,
    running: Option<Round>,
    /// It has read the workspace already, so a save need not wait for that.
    next: Option<Round>,
}

pub fn run(args: Args) -> Result<Outcome> {
    let root = home::root_around(Path::new("."))?;
    let (sender, events) = mpsc::channel();
    let changes = sender.clone();
    let observer = Observer::new(move |path| drop(changes.send(Event::Changed(path))))?;
    let mut focus = Focus::new(root, args.problem, args.flags.bin.clone());
    // A manifest may be half-written even now, but a wrong name will not mend itself.
    match Workspace::discover(None) {
        Ok(workspace) => focus.refresh(workspace)?,
        Err(error) => note!("error: {error:#}"),
    }
    if args.listen {
        let deliver = move |it: Result<_>| drop(sender.send(Event::Posted(it.map(Box::new))));
        companion::listen(args.port, deliver)?;
    }

    // Declared first and so dropped last: Ctrl-C ends us only after the rounds have ended.
    let turn = Turn::take();
    let mut watch = Watch { flags: args.flags, focus, observer, running: None, next: None };
    watch.observer.cover(&watch.focus)?;
    note!("Watching for saves. Ctrl-C stops.");
    watch.start_round()?;
    while !turn.is_interrupted() {
        watch.step(&events)?;
    }
    Ok(Outcome::Passed)
}

impl Watch {
    fn step(&mut self, events: &Receiver<Event>) -> Result<()> {
        let changed = self.gather(events);
        let mut is_saved = self.focus.notice(&changed);
        if is_saved || self.running.as_mut().is_some_and(Round::has_ended) {
            self.running = None;
        }
        if changed.iter().any(|path| self.focus.is_outdated_by(path)) {
            let reread = self.reread(&changed).inspect_err(|error| note!("error: {error:#}"));
            // The save may have been in a problem that we know only now.
            is_saved = reread.is_ok() && (is_saved | self.focus.notice(&changed));
        }
        if is_saved {
            self.start_round()?;
        } else if self.running.is_none() && self.next.is_none() {
            self.next = Some(Round::prepare(&self.flags)?);
        }
        Ok(())
    }

    /// The paths of one save, or none after a heartbeat. Posted problems are taken on the way.
    fn gather(&self, events: &Receiver<Event>) -> Vec<PathBuf> {
        let (mut changed, mut patience) = (Vec::new(), HEARTBEAT);
        while let Ok(event) = events.recv_timeout(patience) {
            match event {
                Event::Changed(path) if self.focus.may_matter(&path) => changed.push(path),
                Event::Changed(_) => {}
                Event::Posted(posting) => take(posting).unwrap_or_else(|it| note!("error: {it:#}")),
            }
            // A file that never rests, such as a log, must not keep us here.
            if changed.is_empty() || changed.len() > 10_000 {
                break;
            }
            patience = SETTLING;
        }
        changed.dedup();
        changed
    }

    fn reread(&mut self, changed: &[PathBuf]) -> Result<()> {
        self.next = None;
        changed.iter().for_each(|path| self.observer.forget(path));
        let read = Workspace::discover(None).and_then(|workspace| self.focus.refresh(workspace));
        self.observer.cover(&self.focus).and(read)
    }

    fn start_round(&mut self) -> Result<()> {
        let Some(label) = self.focus.label() else { return Ok(()) };
        self.running = None;
        writeln!(Console::Stdout, "\n== {label}")?;
        let round = self.next.take().map_or_else(|| Round::prepare(&self.flags), Ok)?;
        self.running = Some(round.start(&label));
        Ok(())
    }
}

fn take(posting: Result<Box<Posting>>) -> Result<()> {
    Scaffold::new(None)?.take(&posting?.into_facts()).1
}
