//! What a right output must be, whatever the answer. These need no reference.
//!
//! Each rule is tried on the problem's own cases, and dropped if they break it.

use std::sync::OnceLock;
use std::time::Duration;

use anyhow::Result;
use gridjump_judge::{Execution, abridged, file_of};

use crate::Plan;

/// Only a quick run on an input of this size is repeated.
const QUICK_RUN: Duration = Duration::from_millis(100);
const MAX_REPEATED_BYTES: usize = 100_000;
/// How often each case is run, before a solver is expected to print one answer.
const CASE_RUNS: usize = 6;
/// Of each case. Each takes a run.
const MAX_TESTS: usize = 30;
const NOT_NUMBERS: [&str; 5] = ["NaN", "nan", "-nan", "inf", "-inf"];

pub(crate) struct Invariants<'a> {
    plan: &'a Plan<'a>,
    modulus: Option<u64>,
    has_numeric_answers: bool,
    /// These two take runs of the solver, so they are found out only when they are first needed.
    is_repeatable: OnceLock<bool>,
    has_independent_tests: OnceLock<bool>,
}

impl<'a> Invariants<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let answers = || plan.samples.iter().filter_map(|sample| sample.answer.as_deref());
        let is_number = |word: &str| word.parse::<f64>().is_ok() && !word.contains(['n', 'N']);
        let is_kept = |&modulus: &u64| answers().all(|it| unreduced(it, modulus).is_none());
        Self {
            plan,
            modulus: plan.modulus.filter(is_kept),
            has_numeric_answers: answers().next().is_some()
                && answers().flat_map(words).all(is_number),
            is_repeatable: OnceLock::new(),
            has_independent_tests: OnceLock::new(),
        }
    }

    /// What is wrong with the output by itself.
    pub fn broken_by(&self, output: &[u8]) -> Option<String> {
        if self.plan.rules.is_interactive() || self.plan.rules.accepts_any_output() {
            return None;
        }
        if let Some(modulus) = self.modulus
            && let Some(number) = unreduced(output, modulus)
        {
            let number = abridged(number.as_bytes());
            return Some(format!(
                "it prints {number}, which is not reduced by the modulus {modulus}"
            ));
        }
        let is_meant = |word: &str| self.plan.may_print_inf && word.ends_with("inf");
        if self.has_numeric_answers
            && (output.contains(&b'n') || output.contains(&b'N'))
            && let Some(word) = words(output).find(|it| NOT_NUMBERS.contains(it) && !is_meant(it))
        {
            return Some(format!("it prints {word}, where the cases' answers are numbers"));
        }
        None
    }

    /// What further runs show to be wrong: up to `repeats` on this input, and one on its last test.
    /// `time` is that of the first run.
    pub fn broken_by_reruns(
        &self,
        input: &[u8],
        output: &[u8],
        time: Duration,
        repeats: usize,
    ) -> Result<Option<Vec<String>>> {
        let rules = self.plan.rules;
        if !rules.needs_answer() || time > QUICK_RUN || input.len() > MAX_REPEATED_BYTES {
            return Ok(None);
        }
        if self.is_repeatable.get() != Some(&false)
            && let Some(other) = self.other_output(input, output, repeats)?
        {
            let details =
                ["two runs on this input print different answers, as iterating a `HashMap` does"
                    .to_owned()];
            let details = [&details[..], &shown(["one run", "another"], [output, &other])].concat();
            return Ok(self.is_repeatable().then_some(details));
        }
        if self.has_independent_tests.get() != Some(&false)
            && let [_, .., last] = &self.tests_of(input)[..]
            && let Some(alone) = self.output(last)?
            && let among_others = last_lines(output, lines(&alone).count())
            && !self.is_same(&among_others, alone.trim_ascii())?
            && self.has_independent_tests()
        {
            let cause =
                "the last test gets another answer alone, so something is not reset between tests";
            let outputs = shown(["among the others", "alone"], [&among_others, &alone]);
            return Ok(Some([&[cause.to_owned()], &outputs[..]].concat()));
        }
        Ok(None)
    }

    fn is_repeatable(&self) -> bool {
        let is_repeatable = |input: &[u8]| -> Result<bool> {
            let Some(output) = self.output(input)? else { return Ok(true) };
            Ok(self.other_output(input, &output, CASE_RUNS)?.is_none())
        };
        let inputs = self.plan.samples.iter().map(|sample| &sample.input);
        let mut inputs = inputs.filter(|input| input.len() <= MAX_REPEATED_BYTES);
        *self.is_repeatable.get_or_init(|| inputs.all(|it| is_repeatable(it).unwrap_or(false)))
    }

    /// Whether there are cases of several tests, and each one's answer is its tests' outputs in a row.
    fn has_independent_tests(&self) -> bool {
        let confirm = || -> Result<bool> {
            let mut is_confirmed = false;
            for sample in self.plan.samples {
                let tests = self.tests_of(&sample.input);
                let (2..=MAX_TESTS, Some(answer)) = (tests.len(), &sample.answer) else { continue };
                let outputs = tests.iter().map(|test| Ok(self.output(test)?.unwrap_or_default()));
                if !self.is_same(&outputs.collect::<Result<Vec<_>>>()?.concat(), answer)? {
                    return Ok(false);
                }
                is_confirmed = true;
            }
            Ok(is_confirmed)
        };
        *self.has_independent_tests.get_or_init(|| confirm().unwrap_or(false))
    }

    fn other_output(&self, input: &[u8], output: &[u8], runs: usize) -> Result<Option<Vec<u8>>> {
        for _ in 0..runs {
            if let Some(other) = self.output(input)?
                && !self.is_same(&other, output)?
            {
                return Ok(Some(other));
            }
        }
        Ok(None)
    }

    fn tests_of(&self, input: &[u8]) -> Vec<Vec<u8>> {
        self.plan.large.as_ref().map_or(Vec::new(), |it| it.description.tests_apart(input))
    }

    fn output(&self, input: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(match self.plan.rules.execute(&self.plan.solver, file_of(input)?)? {
            Execution::Finished { output, .. } => Some(output),
            Execution::Failed(_) => None,
        })
    }

    /// Both may be right, each as far from the answer as the tolerance allows.
    fn is_same(&self, a: &[u8], b: &[u8]) -> Result<bool> {
        Ok(a == b || self.plan.rules.with_twice_the_tolerance().compare(b"", a, b)?.is_none())
    }
}

/// The first integer that is at or past the modulus, or below the -1 that stands for "none".
fn unreduced(output: &[u8], modulus: u64) -> Option<&str> {
    words(output).find(|word| match word.parse::<i128>() {
        Ok(number) => !(-1..modulus.into()).contains(&number),
        Err(_) => word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_digit()),
    })
}

fn words(text: &[u8]) -> impl Iterator<Item = &str> {
    str::from_utf8(text).unwrap_or_default().split_ascii_whitespace()
}

fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.trim_ascii().split_inclusive(|&byte| byte == b'\n')
}

fn last_lines(text: &[u8], count: usize) -> Vec<u8> {
    let lines: Vec<_> = lines(text).collect();
    lines[lines.len().saturating_sub(count)..].concat()
}

/// The first line on which two outputs differ.
fn shown(labels: [&str; 2], [a, b]: [&[u8]; 2]) -> [String; 2] {
    let same = lines(a).zip(lines(b)).take_while(|(a, b)| a == b).count();
    let line = |text| abridged(lines(text).nth(same).unwrap_or(b"(nothing)").trim_ascii());
    [format!("{}: {}", labels[0], line(a)), format!("{}: {}", labels[1], line(b))]
}
