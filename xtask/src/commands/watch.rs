//! `xtask watch`
//!
//! This process only watches files, the browser's port and stdin. `focus` says which problem a change
//! bears on, and a `worker`, a process of its own, does the work: saving `crates/a/src/main.rs` ends
//! the round in progress, and starts one for `a`.

mod arrivals;
mod brute_force;
mod focus;
mod keys;
mod observer;
mod poller;
mod submission;
pub mod worker;

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use gridjump_judge::{Problem, RunGuard, Workspace, has_writer};

use self::arrivals::Arrivals;
use self::focus::{Effect, Focus};
use self::keys::Key;
use self::observer::Observer;
use self::poller::Poller;
use self::submission::Submission;
use self::worker::{RoundArgs, Task, Worker};
use super::new::companion::{self, Posting};
use super::{bundle, describe};
use crate::console::{Console, note, short};
use crate::outcome::Outcome;
use crate::search::remembered::Remembered;
use crate::{clipboard, home};

/// One save is several events, such as a write and a rename.
const EVENT_GAP: Duration = Duration::from_millis(8);
/// How often to look for Ctrl-C, and for the end of a round.
const HEARTBEAT: Duration = Duration::from_millis(50);
/// Changes with no longer a pause between them are one action, such as a `git checkout`.
const BURST_GAP: Duration = Duration::from_millis(120);
/// A case that has rested for this long, and is not open for writing, is whole.
const CASE_REST: Duration = Duration::from_millis(300);

/// On every save, judge, bundle and search for a failing input, and say whether it is ready
#[derive(clap::Args)]
pub struct Args {
    /// A name (boj-1600, 1600, abc300/a), a path, a URL or a word of a title [default: whichever was saved last]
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
    Typed(Key),
}

struct Watch {
    flags: RoundArgs,
    focus: Focus,
    observer: Observer,
    poller: Poller,
    pending: Pending,
    round: RoundState,
    /// It has read the workspace already, so a save need not wait for that.
    next: Option<Worker>,
    /// For `c!`.
    copying: Option<Worker>,
    making_inputs: Option<Worker>,
    arrivals: Arrivals,
    submission: Submission,
}

/// The round for the last save.
#[derive(Default)]
enum RoundState {
    #[default]
    NotStarted,
    Running(Worker),
    /// With the bundle, if it is ready.
    Ended(Option<Vec<u8>>),
}

/// The changes that are acted on only when the files have come to rest.
#[derive(Default)]
struct Pending {
    latest: Option<Instant>,
    /// By their labels, the problems other than the current one that have changed.
    others: BTreeMap<String, Problem>,
    touches_current: bool,
    cases: BTreeSet<PathBuf>,
    has_new_case: bool,
    has_said_so: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let root = home::root_around(Path::new("."))?;
    let (sender, events) = mpsc::channel();
    let (changes, typed) = (sender.clone(), sender.clone());
    keys::read(move |key| drop(typed.send(Event::Typed(key))));
    let observer = Observer::new(move |path| drop(changes.send(Event::Changed(path))));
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
    let turn = RunGuard::take();
    if let Some(folder) = focus.target_dir() {
        clipboard::forget(folder);
        bundle::forget_said(folder);
    }
    let mut watch = Watch {
        flags: args.flags,
        poller: Poller::new(&focus),
        focus,
        observer,
        pending: Pending::default(),
        round: RoundState::NotStarted,
        next: None,
        copying: None,
        making_inputs: None,
        arrivals: Arrivals::default(),
        submission: Submission::default(),
    };
    watch.observer.cover(&watch.focus);
    note!("Watching for saves. {}", keys::HELP);
    watch.start_round()?;
    while !turn.is_interrupted() {
        watch.step(&events)?;
    }
    Ok(Outcome::Passed)
}

impl Watch {
    fn step(&mut self, events: &Receiver<Event>) -> Result<()> {
        let changed = self.gather(events);
        let is_saved = if changed.iter().any(|path| self.focus.is_outdated_by(path)) {
            self.reread(&changed)
        } else {
            self.notice(&changed)
        };
        if is_saved {
            self.submission.on_save(&changed);
        }
        if let RoundState::Running(worker) = &mut self.round
            && worker.has_ended()
        {
            self.round = RoundState::Ended(worker.bundle());
            self.end_round()?;
        }
        if is_saved || self.debounce() {
            return self.start_round();
        }
        report(self.submission.poll());
        if self.submission.awaits_round() && self.pending.latest.is_none() {
            self.answer_submit_key()?;
        }
        if !matches!(self.round, RoundState::Running(_)) && self.next.is_none() {
            self.next = Some(Worker::prepare(&self.flags)?);
        }
        Ok(())
    }

    fn end_round(&mut self) -> Result<()> {
        self.focus.find_dependencies();
        self.poller.cover(&self.focus);
        // Until the cases pass, the user is still writing, and there is time to spare.
        if let (RoundState::Ended(None), Some(problem)) = (&self.round, self.focus.current())
            && matches!(problem.input(), Ok(Some(_)))
            && self.making_inputs.as_mut().is_none_or(Worker::has_ended)
        {
            let worker = Worker::prepare_silent(&self.flags)?;
            self.making_inputs = Some(worker.start(Task::MakeInputs, &problem.label()));
        }
        Ok(())
    }

    fn answer_submit_key(&mut self) -> Result<()> {
        // `stress` may have found something since.
        let has_known_failure =
            || self.focus.current().is_some_and(|it| !Remembered::of(it).is_empty());
        match &self.round {
            RoundState::Running(_) => {}
            RoundState::Ended(Some(_)) if has_known_failure() => self.start_round()?,
            RoundState::Ended(bundle) => report(self.submission.on_result(bundle.as_deref())),
            RoundState::NotStarted => self.start_round()?,
        }
        Ok(())
    }

    fn press(&mut self, key: Key) -> Result<()> {
        // A save just before the key must be seen before anything is handed in.
        if matches!(key, Key::Submit | Key::SubmitAnyway | Key::CopyAnyway) {
            self.poller.hurry();
        }
        let problem = self.focus.current().context("there is no problem yet; save one first");
        match key {
            Key::Submit => self.submission.ask(problem?)?,
            Key::SubmitAnyway => self.submission.force(problem?, &self.flags)?,
            Key::CopyAnyway => {
                let label = problem?.label();
                self.copying =
                    Some(Worker::prepare(&self.flags)?.start(Task::ForceAndCopy, &label));
            }
            // These write a file, and that starts the round again.
            Key::Describe | Key::DescribeAnew => {
                let problem = problem?;
                if let Key::Describe = key {
                    describe::ensure_undescribed(problem, "d!")?;
                }
                if describe::describe(problem, clipboard::paste()?)? == Outcome::Passed {
                    clipboard::forget(problem.target_dir());
                }
            }
            Key::BruteForce => brute_force::start(problem?)?,
            Key::Help => note!("{}", keys::HELP),
        }
        Ok(())
    }

    /// The paths of one save, or none after a heartbeat. Posted problems are taken on the way.
    fn gather(&mut self, events: &Receiver<Event>) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        self.receive(events, HEARTBEAT, &mut changed);
        let start = Instant::now();
        // A file that never rests, such as a log, must not keep us here.
        while !changed.is_empty() && start.elapsed() < HEARTBEAT {
            if !self.receive(events, EVENT_GAP, &mut changed) {
                break;
            }
        }
        changed.iter().for_each(|path| self.poller.record(path, &self.focus));
        changed.extend(self.poller.poll(&self.focus));
        changed.sort();
        changed.dedup();
        changed
    }

    /// Takes one event, if one comes in time.
    fn receive(
        &mut self,
        events: &Receiver<Event>,
        time: Duration,
        changed: &mut Vec<PathBuf>,
    ) -> bool {
        match events.recv_timeout(time) {
            Ok(Event::Changed(path)) => {
                changed.extend(self.focus.may_matter(&path).then_some(path))
            }
            Ok(Event::Posted(posting)) => {
                report(posting.and_then(|posting| self.arrivals.take(*posting, &self.flags)));
            }
            Ok(Event::Typed(key)) => report(self.press(key)),
            Err(_) => return false,
        }
        true
    }

    /// Whether the changes call for a round at once.
    fn notice(&mut self, changed: &[PathBuf]) -> bool {
        let (pending, mut is_saved) = (&mut self.pending, false);
        for path in changed {
            let Some(effect) = self.focus.effect_of(path) else { continue };
            let is_case = self.focus.is_case(path);
            pending.latest = Some(Instant::now());
            pending.cases.extend(is_case.then(|| path.clone()));
            match effect {
                Effect::Current if is_case => pending.has_new_case = true,
                Effect::Current => (is_saved, pending.touches_current) = (true, true),
                Effect::Shared => is_saved = true,
                Effect::Other(problem) => drop(pending.others.insert(problem.label(), *problem)),
            }
        }
        is_saved
    }

    /// Whether changes have come to rest that call for a round.
    fn debounce(&mut self) -> bool {
        let pending = &mut self.pending;
        let rest = if pending.cases.is_empty() { BURST_GAP } else { CASE_REST };
        if pending.latest.is_none_or(|latest| latest.elapsed() < rest) {
            return false;
        }
        // A save in another problem does not wait for a case of this one.
        let is_awaited = |case: &&PathBuf| {
            let is_left = matches!(self.focus.effect_of(case), Some(Effect::Current));
            (pending.others.is_empty() || !is_left) && has_writer(case)
        };
        if let Some(case) = pending.cases.iter().find(is_awaited) {
            if !mem::replace(&mut pending.has_said_so, true) {
                note!("waiting until {} is written", short(case));
            }
            (pending.latest, pending.touches_current) = (Some(Instant::now()), false);
            return false;
        }
        let Pending { mut others, touches_current, has_new_case, .. } = mem::take(pending);
        match others.pop_first().filter(|_| others.is_empty() && !touches_current) {
            Some((_, only)) => {
                self.focus.move_to(only);
                true
            }
            None => has_new_case,
        }
    }

    /// Reads the workspace again, and says whether the changes call for a round at once.
    fn reread(&mut self, changed: &[PathBuf]) -> bool {
        let is_saved = self.notice(changed);
        if is_saved {
            self.round = RoundState::NotStarted;
        }
        self.next = None;
        changed.iter().for_each(|path| self.observer.forget(path));
        let read = Workspace::discover(None).and_then(|workspace| self.focus.refresh(workspace));
        self.observer.cover(&self.focus);
        self.poller.cover(&self.focus);
        if let Err(error) = read {
            note!("error: {error:#}");
            self.pending = Pending::default();
            self.round = RoundState::NotStarted;
            self.submission.cancel("the workspace cannot be read");
            if let Some(label) = self.focus.label() {
                let copied_in = if self.flags.copy { self.focus.target_dir() } else { None };
                worker::say_unreadable(&label, copied_in);
            }
            return false;
        }
        // The save may have been in a problem that we know only now.
        is_saved | self.notice(changed)
    }

    fn start_round(&mut self) -> Result<()> {
        let Some(label) = self.focus.label() else { return Ok(()) };
        self.round = RoundState::NotStarted;
        self.submission.on_round_start(&label);
        writeln!(Console::Stdout, "\n== {label}")?;
        let worker = self.next.take().map_or_else(|| Worker::prepare(&self.flags), Ok)?;
        self.round = RoundState::Running(worker.start(Task::Round, &label));
        Ok(())
    }
}

/// For what must not end the watch.
fn report(result: Result<()>) {
    result.unwrap_or_else(|error| note!("error: {error:#}"));
}
