//! Shows what a program was given and what it gave, in about a screen however large those are.

use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use gridjump_judge::messages::{Panic, gist};
use gridjump_judge::{Case, Observation, Verdict, abridged, plain, visible};

use super::failed_test::{FailedTest, Search};
use crate::console::short;
use crate::files;

const INPUT_LINES: usize = 8;
const OUTPUT_LINES: usize = 5;
const DIALOGUE_LINES: usize = 10;

/// The cause, then each stream under the name of a file in `folder` that holds it whole.
pub fn in_full(case: &Case, seen: &Observation, search: &Search, folder: &Path) -> Result<String> {
    let mut lines = seen.judgement.details.clone();
    let mut exhibit = |name: &str, bytes: &[u8], excerpt: Vec<String>| {
        let path = folder.join(format!("{}.{name}", case.name));
        let kept = files::replace(&path, bytes).map(|()| short(&path).to_string());
        let kept = kept.unwrap_or_else(|error| format!("{error:#}"));
        lines.push(format!("{name}{}: {}", size(bytes), visible(kept.as_bytes())));
        lines.extend(excerpt);
    };

    let (input, answer) = (read(&case.input)?, case.answer.as_deref().map(read).transpose()?);
    let was_compared =
        seen.judgement.verdict == Verdict::WrongAnswer && search.rules.needs_answer();
    let compared = str::from_utf8(&input).ok().zip(answer.as_ref()).filter(|_| was_compared);
    let excerpt = match compared.and_then(|(input, answer)| search.find(input, answer, seen)) {
        Some(test) => failed_test(&input, test),
        None => numbered(&input, 0, INPUT_LINES),
    };
    exhibit("input", &input, excerpt);
    if let Some(answer) = answer {
        exhibit("expected", &answer, numbered(&answer, seen.answer_line, OUTPUT_LINES));
    }
    match seen.dialogue.as_ref().map(|dialogue| dialogue.text()) {
        Some(dialogue) => exhibit("dialogue", &dialogue, ending(&dialogue)),
        None => {
            exhibit("output", &seen.output, numbered(&seen.output, seen.output_line, OUTPUT_LINES));
        }
    }
    if !seen.stderr.is_empty() {
        exhibit("stderr", &seen.stderr, gist(&seen.stderr).iter().map(unnumbered).collect());
    }
    Ok(lines.iter().map(|line| format!("    {}\n", line.trim_end())).collect())
}

/// A panic's place and message, or else the start of the cause or of the checker's message.
pub fn in_brief(seen: &Observation) -> String {
    if seen.judgement.verdict == Verdict::Accepted && seen.dialogue.is_some() {
        // An interactor may log every query before its conclusion.
        return seen.judgement.details.last().cloned().unwrap_or_default();
    }
    if seen.judgement.verdict != Verdict::Accepted
        && let Some(Panic { place, message, .. }) = Panic::first_in(&seen.stderr)
    {
        return format!("{place}: {}", message.first().map_or("", String::as_str));
    }
    let words = seen.judgement.details.iter().take(3).map(|line| line.replacen("    ", " ", 1));
    abridged(words.collect::<Vec<_>>().join("; ").as_bytes())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let saved = fs::read(path).with_context(|| format!("cannot read {}", short(path)))?;
    Ok(plain(&saved))
}

/// The size, where it is worth a mention.
fn size(bytes: &[u8]) -> String {
    match bytes.len() {
        0 => " (empty)".to_owned(),
        1..1000 => String::new(),
        length => format!(" ({} kB)", length / 1000),
    }
}

/// Up to `count` lines around the one with the index `focus`.
fn numbered(text: &[u8], focus: usize, count: usize) -> Vec<String> {
    let first = if focus < count { 0 } else { focus - count / 2 };
    numbered_within(text, first..usize::MAX, count)
}

fn failed_test(
    input: &[u8],
    FailedTest { number, count, lines, is_guess }: FailedTest,
) -> Vec<String> {
    let guess = if is_guess { ", if all have equally many lines" } else { "" };
    let heading = format!("  test {number} of {count}{guess}:");
    [vec![heading], numbered_within(input, lines, INPUT_LINES)].concat()
}

/// The first `count` of the lines with these indexes.
fn numbered_within(text: &[u8], indexes: Range<usize>, count: usize) -> Vec<String> {
    let lines = (1..).zip(text.split_inclusive(|&byte| byte == b'\n'));
    let mut lines = lines.take(indexes.end).skip(indexes.start);
    let show = |(number, line): (usize, &[u8])| {
        format!("{number:>5} | {}", abridged(line.trim_ascii_end()))
    };
    let mut shown: Vec<_> = lines.by_ref().take(count).map(show).collect();
    shown.extend(lines.next().map(|_| unnumbered("…")));
    shown
}

fn ending(text: &[u8]) -> Vec<String> {
    let mut lines = text.split_inclusive(|&byte| byte == b'\n').rev();
    let show = |line: &[u8]| unnumbered(abridged(line.trim_ascii_end()));
    let mut shown: Vec<_> = lines.by_ref().take(DIALOGUE_LINES).map(show).collect();
    shown.extend(lines.next().map(|_| unnumbered("…")));
    shown.reverse();
    shown
}

fn unnumbered(line: impl AsRef<str>) -> String {
    format!("      | {}", line.as_ref())
}
