//! Turns a run into a verdict.

use std::fs::{self, File};

use anyhow::{Result, ensure};
use gridjump_driver::CpuLock;

use crate::run::Run;
use crate::run::limits::Allowance;
use crate::run::os::RunGuard;
use crate::run::streams::Streams;
use crate::verdict::compare::Matching;
use crate::verdict::data::Data;
use crate::verdict::validator::{Convention, Transcript, Validator, ValidatorFiles};
use crate::{Judgement, Limits, Program, Usage, Verdict, messages};

const UNREAD_LOG: &str = "the interactor writes a log that nothing reads, so it may accept \
    anything; set the `checker` that goes with it";

const DIFFERS_BY_EYE: &str =
    "it differs from the stored answer; see for yourself whether it is right";

/// A problem's limits, and how its outputs are compared.
#[derive(Clone, Debug)]
pub struct Rules {
    pub limits: Limits,
    /// The site's, where that is known.
    pub(crate) stack_bytes: Option<u64>,
    pub(crate) streams: Streams,
    pub(crate) matching: Matching,
    /// `compare = "by-eye"`, which a checker or an interactor overrules.
    pub(crate) is_by_eye: bool,
    /// Whether nothing that a program prints can fail it, whoever objects.
    accepts_any_output: bool,
    pub(crate) convention: Convention,
    pub(crate) checker: Option<Validator>,
    pub(crate) interactor: Option<Validator>,
}

/// A run whose output has not been compared yet.
pub enum Execution {
    Finished {
        output: Vec<u8>,
        usage: Usage,
    },
    /// It crashed or passed a limit.
    Failed(Judgement),
}

/// A verdict, with all that was seen on the way to it.
pub struct Observation {
    /// Its details give the cause alone, and repeat nothing of the streams.
    pub judgement: Judgement,
    pub output: Vec<u8>,
    pub stderr: Vec<u8>,
    pub dialogue: Option<Transcript>,
    /// What is legal in the set-up, but hardly meant.
    pub warning: Option<&'static str>,
    /// Where the output and the answer first differ, counted from 0.
    pub output_line: usize,
    pub answer_line: usize,
}

impl Rules {
    /// Runs `program` under the limits, with `input` as its standard input or its input file.
    pub fn execute(&self, program: &Program, input: File) -> Result<Execution> {
        let seen = self.run(program, input, self.allowance())?;
        Ok(match seen.judgement {
            Judgement { verdict: Verdict::Accepted, usage, .. } => {
                Execution::Finished { output: seen.output, usage }
            }
            _ => Execution::Failed(seen.into_judgement()),
        })
    }

    /// Says what is wrong with `output`, if anything is.
    pub fn compare(
        &self,
        input: &[u8],
        output: &[u8],
        answer: &[u8],
    ) -> Result<Option<Vec<String>>> {
        let Some(checker) = &self.checker else {
            let difference =
                if self.is_by_eye { None } else { self.matching.difference(output, answer) };
            return Ok(difference.map(|it| it.details));
        };
        let files = ValidatorFiles::new(self.convention, input, Some(answer))?;
        let decision = checker.check(&files, output)?;
        Ok((decision.verdict != Verdict::Accepted).then_some(decision.details))
    }

    pub(crate) fn ensure_coherent(&self) -> Result<()> {
        if self.interactor.is_some() {
            ensure!(
                self.streams.names().is_empty(),
                "an `interactor` talks through stdin and stdout, so there can be no `input-file` \
                 or `output-file`"
            );
            ensure!(
                self.checker.is_none() || self.convention == Convention::Testlib,
                "under the kattis convention the `interactor` decides, so there can be no `checker`"
            );
        }
        Ok(())
    }

    /// A run that ends well is accepted for now.
    fn run(&self, program: &Program, input: File, allowance: Allowance) -> Result<Observation> {
        let (run, unwritten) = self.streams.run(program, input, allowance)?;
        let unwritten = unwritten.map(|name| (Verdict::WrongAnswer, format!("it wrote no {name}")));
        let failure = run.fault().or(unwritten);
        let mut seen = Observation::new(run);
        if let Some((verdict, cause)) = failure {
            seen.conclude(verdict, vec![cause]);
        }
        Ok(seen)
    }

    fn converse(
        &self,
        interactor: &Validator,
        program: &Program,
        data: Data,
    ) -> Result<Observation> {
        let files = self.files(data)?;
        let talk = interactor.interact(&files, program, self.allowance_for(data))?;
        let mut seen = Observation { dialogue: Some(talk.dialogue), ..Observation::new(talk.run) };
        seen.conclude(talk.verdict, talk.details);
        if talk.verdict != Verdict::Accepted {
            return Ok(seen);
        }
        let log = fs::read(files.output()).unwrap_or_default();
        if let Some(checker) = &self.checker {
            let decision = checker.check(&files, &log)?;
            seen.conclude(decision.verdict, decision.details);
        } else if self.convention == Convention::Testlib && !log.trim_ascii().is_empty() {
            seen.warning = Some(UNREAD_LOG);
        }
        Ok(seen)
    }

    fn run_and_compare(&self, program: &Program, data: Data) -> Result<Observation> {
        let mut seen = self.run(program, data.open_input()?, self.allowance_for(data))?;
        if seen.judgement.verdict != Verdict::Accepted {
            return Ok(seen);
        }
        if let Some(checker) = &self.checker {
            let decision = checker.check(&self.files(data)?, &seen.output)?;
            seen.conclude(decision.verdict, decision.details);
        } else if let Some(answer) = data.answer()? {
            if let Some(difference) = self.matching.difference(&seen.output, &answer) {
                (seen.output_line, seen.answer_line) =
                    (difference.output_line, difference.answer_line);
                seen.conclude(Verdict::WrongAnswer, difference.details);
                if self.is_by_eye {
                    seen.conclude(Verdict::ByEye, vec![DIFFERS_BY_EYE.to_owned()]);
                }
            }
        } else if self.is_by_eye {
            seen.conclude(Verdict::ByEye, Vec::new());
        } else {
            seen.conclude(Verdict::NoAnswer, vec![data.lack_of_answer()]);
        }
        Ok(seen)
    }

    fn files(&self, data: Data) -> Result<ValidatorFiles> {
        // Kattis always has an answer file, so its interactors open one that they never read.
        let always_opens = self.convention == Convention::Kattis && self.is_interactive();
        let answer = match data.answer()? {
            None if always_opens => Some(Default::default()),
            answer => answer,
        };
        Ok(ValidatorFiles::new(self.convention, &data.input()?, answer.as_deref())?)
    }

    fn allowance_for(&self, data: Data) -> Allowance {
        self.allowance().for_answer_of(data.answer_bytes())
    }

    fn allowance(&self) -> Allowance {
        Allowance::new(self.limits, self.stack_bytes)
    }

    /// Standard streams, compared by lines.
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            stack_bytes: None,
            streams: Streams::default(),
            matching: Matching::default(),
            is_by_eye: false,
            accepts_any_output: false,
            convention: Convention::default(),
            checker: None,
            interactor: None,
        }
    }

    /// For a brute force, which may use the problem's files or the standard streams.
    pub fn for_reference(&self, limits: Limits) -> Self {
        Self { streams: Streams { is_lenient: true, ..self.streams.clone() }, ..Self::new(limits) }
    }

    /// Runs `program` on a case or on a generated input, and judges what it prints.
    ///
    /// An error is a fault of the set-up, such as a missing program or a broken checker.
    pub fn observe<'d>(&self, program: &Program, data: impl Into<Data<'d>>) -> Result<Observation> {
        // So that Ctrl-C ends us only once the helpers' files are removed.
        let _turn = RunGuard::take();
        let mut seen = match &self.interactor {
            Some(interactor) => self.converse(interactor, program, data.into())?,
            None => self.run_and_compare(program, data.into())?,
        };
        if self.accepts_any_output && seen.judgement.verdict == Verdict::WrongAnswer {
            seen.judgement.verdict = Verdict::ByEye;
        }
        Ok(seen)
    }

    /// As [`Self::observe`], but a time-out that other work of ours may have caused does not count.
    pub fn observe_confirmed(
        &self,
        program: &Program,
        data: Data,
        cpu: &CpuLock,
    ) -> Result<Observation> {
        let was_busy = cpu.is_held();
        let seen = self.observe(program, data)?;
        if seen.judgement.verdict != Verdict::TimeLimit || !was_busy && !cpu.is_held() {
            return Ok(seen);
        }
        let _alone = cpu.exclusive();
        self.observe(program, data)
    }

    /// Only a crash or a limit fails a program under these.
    pub fn without_comparing(&self) -> Self {
        Self { is_by_eye: true, accepts_any_output: true, ..self.without_checker() }
    }

    pub fn accepts_any_output(&self) -> bool {
        self.accepts_any_output
    }

    /// For comparing two outputs with each other.
    pub fn with_twice_the_tolerance(&self) -> Self {
        let tolerance = self.matching.tolerance.map(|tolerance| 2.0 * tolerance);
        Self { matching: Matching { tolerance, ..self.matching }, ..self.clone() }
    }

    /// Whether an output can be found wrong, given an answer.
    pub fn compares_outputs(&self) -> bool {
        !self.accepts_any_output && (!self.is_by_eye || self.has_validator())
    }

    /// Whether a checker or an interactor decides.
    pub fn has_validator(&self) -> bool {
        self.checker.is_some() || self.interactor.is_some()
    }

    /// For inputs whose outputs nothing needs to look at. An interactor still decides.
    pub fn without_checker(&self) -> Self {
        Self { checker: self.checker.clone().filter(|_| self.is_interactive()), ..self.clone() }
    }

    /// Builds the checker and the interactor now, and not when they first run.
    pub fn build_helpers(&self) -> Result<()> {
        self.checker.iter().chain(&self.interactor).try_for_each(|it| it.0.shell_line().map(drop))
    }

    /// Whether a case can pass only if it has an answer.
    pub fn needs_answer(&self) -> bool {
        !self.is_by_eye && !self.has_validator()
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    pub fn uses_files(&self) -> bool {
        !self.streams.names().is_empty()
    }

    /// What is legal, but hardly meant.
    pub fn warning(&self) -> Option<String> {
        let tolerance = self.matching.tolerance.filter(|&tolerance| tolerance >= 1.0)?;
        Some(format!("a tolerance of {tolerance} passes almost any number; 1e-6 has a minus sign"))
    }

    pub fn stack_bytes(&self) -> u64 {
        self.allowance().stack_bytes
    }
}

impl Observation {
    /// The verdict, with what best explains it among its details.
    pub fn into_judgement(mut self) -> Judgement {
        let details = &mut self.judgement.details;
        match (self.judgement.verdict, &self.dialogue) {
            (Verdict::Accepted, _) => {}
            (Verdict::RuntimeError | Verdict::MemoryLimit, _) => {
                details.extend(messages::gist(&self.stderr));
            }
            (_, Some(dialogue)) => details.extend(messages::gist(&dialogue.text())),
            (Verdict::NoAnswer, None) => {
                details.push("it printed:".to_owned());
                details.extend(messages::gist(&self.output));
            }
            _ => {}
        }
        self.judgement
    }

    /// The run is accepted for now.
    fn new(run: Run) -> Self {
        Self {
            judgement: Judgement {
                verdict: Verdict::Accepted,
                details: Vec::new(),
                usage: run.usage,
            },
            output: run.output,
            stderr: run.stderr,
            dialogue: None,
            warning: None,
            output_line: 0,
            answer_line: 0,
        }
    }

    pub fn conclude(&mut self, verdict: Verdict, details: Vec<String>) {
        (self.judgement.verdict, self.judgement.details) = (verdict, details);
    }
}
