//! Shows what a search has found, and saves it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use gridjump_input::Description;
use gridjump_judge::{Problem, Rules, Verdict, abridged, visible};
use gridjump_stress::{Compared, Extremes, Finding, Step};

use crate::console::{Console, Report, short};
use crate::files::{self, stable_hash};
use crate::invocation::{self, quoted};
use crate::judging::time;
use crate::new_case::NewCase;

const WRAPPING: &str = "if it is meant to wrap around, say so with `wrapping_add`, `wrapping_mul` or another `wrapping_*`";

/// Such as `12 large inputs`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Such as `12 shapes up to size 2048`.
pub fn compared(Compared { inputs, up_to_size }: Compared) -> String {
    let size = up_to_size.map_or("at full size".to_owned(), |size| format!("up to size {size}"));
    format!("{} {size}", counted(inputs, "shape"))
}

/// One remark for each condition that the description leaves out.
pub fn unread(description: &Description) -> Vec<String> {
    let remark = |condition: &&str| {
        format!("unread, so inputs may break it: {}", visible(condition.as_bytes()))
    };
    description.unread().iter().map(remark).collect()
}

/// What fails no run here, but may on a judge.
pub fn remarks(extremes: &Extremes, rules: &Rules) -> Vec<String> {
    /// A judge's machine may well be half as slow again.
    const SAFE_SHARE_OF_LIMIT: f64 = 2.0 / 3.0;
    const MUCH_STDERR_BYTES: usize = 50_000;
    let Extremes { time: slowest, stderr_bytes: stderr, leaves_input_unread: unread, .. } =
        extremes;
    let mut remarks = Vec::new();
    if slowest.value > rules.limits.time.mul_f64(SAFE_SHARE_OF_LIMIT) {
        let (time, limit) = (time(slowest.value), time(rules.limits.time));
        remarks.push(format!(
            "it takes {time} on {}, over two thirds of the limit of {limit}",
            slowest.on
        ));
    }
    if stderr.value > MUCH_STDERR_BYTES {
        remarks.push(format!("it writes {} kB to stderr on {}", stderr.value / 1000, stderr.on));
    }
    if unread.value {
        remarks.push(format!("it leaves input unread on {}", unread.on));
    }
    remarks
}

/// The verdict with its cause; and a small input itself, with what was printed for it.
pub fn finding(label: &str, finding: &Finding) -> Result<()> {
    let (out, Finding { fault, origin, .. }) = (&mut Console::Stdout, finding);
    let has_shown_input = finding.is_shrunk();
    writeln!(out, "{label}: {} on {origin}", Console::Stdout.paint(finding.kind(), false))?;
    if has_shown_input {
        writeln!(out, "\ninput:\n{}", screenful(&String::from_utf8_lossy(&finding.input)))?;
        if let Some(answer) = &fault.answer {
            write!(out, "{}", labelled("expected", &String::from_utf8_lossy(answer)))?;
        }
        if let Some(output) = &fault.output {
            write!(out, "{}", labelled("found", output))?;
        }
        writeln!(out, "verdict: {}", finding.kind())?;
    }
    fault.details.iter().try_for_each(|line| writeln!(out, "    {line}"))?;
    if let Some(panic) = &finding.panic {
        writeln!(out, "    it {panic}")?;
    }
    if finding.step == Step::Overflow {
        writeln!(out, "    {WRAPPING}")?;
    }
    if finding.is_half_shrunk {
        writeln!(out, "the time for shrinking ran out, so another run may end elsewhere")?;
    }
    Ok(write!(out, "{}", if has_shown_input { "\n" } else { "" })?)
}

/// Saves it under `target`, in place of the last one that its step found. Gives its case's name.
pub fn save_aside(problem: &Problem, finding: &Finding) -> Result<String> {
    let folder = aside(problem);
    if finding.step == Step::Small {
        return save(&folder, &finding.input, finding.fault.answer.as_deref());
    }
    let path = folder.join(format!("{}.in", finding.step.name()));
    let _ = fs::remove_file(path.with_extension("out"));
    files::replace(&path, &finding.input)?;
    if let Some(answer) = &finding.fault.answer {
        files::replace(&path.with_extension("out"), answer)?;
    }
    writeln!(Console::Stdout, "saved: {}", short(&path))?;
    Ok(finding.step.name().to_owned())
}

/// Where inputs go that are not for the testdata.
pub fn aside(problem: &Problem) -> PathBuf {
    problem.target_dir().join("stress").join(problem.label())
}

/// Whether `judge` could find an output for this input right.
pub fn can_pass(finding: &Finding, rules: &Rules) -> bool {
    let is_judged = rules.has_validator() && finding.fault.verdict == Verdict::WrongAnswer;
    finding.fault.answer.is_some() || is_judged || rules.is_interactive()
}

/// A wrong answer that was seen without the right one shows only in a search.
pub fn shows_in_judge(finding: &Finding, rules: &Rules) -> bool {
    finding.fault.verdict != Verdict::WrongAnswer || can_pass(finding, rules)
}

/// Prints one of xtask's commands, with the options that have a value.
pub fn say_how_to_repeat(
    command: &str,
    problem: &str,
    options: &[(&str, Option<String>)],
) -> Result<()> {
    let show = |(flag, value): &(&str, Option<String>)| {
        Some(format!(" --{flag} {}", quoted(value.as_ref()?)))
    };
    let options: String = options.iter().filter_map(show).collect();
    Ok(writeln!(
        Console::Stdout,
        "repeat: {} {command} {}{options}",
        invocation::xtask(),
        quoted(problem)
    )?)
}

fn labelled(label: &str, text: &str) -> String {
    let separator = if text.trim_end().contains('\n') { '\n' } else { ' ' };
    format!("{label}:{separator}{}", screenful(text))
}

/// As much of the text as suits a terminal, in whole lines.
fn screenful(text: &str) -> String {
    const LINES: usize = 40;
    let show = |line: &str| abridged(line.as_bytes()) + "\n";
    match text.lines().count() {
        0 => "(nothing)\n".to_owned(),
        1..=LINES => text.lines().map(show).collect(),
        count => {
            let rest = format!("… and {} more lines\n", count - LINES);
            text.lines().take(LINES).map(show).chain([rest]).collect()
        }
    }
}

/// The case is named for its input, so that a repeated run saves no twin. Gives that name.
pub fn save(folder: &Path, input: &[u8], answer: Option<&[u8]>) -> Result<String> {
    let mut number = stable_hash(input);
    loop {
        let name = format!("stress-{number:08x}");
        let case = NewCase::named(folder, &name)?;
        let holds = |path, bytes| fs::read(path).ok().as_deref() == bytes;
        if holds(&case.input, Some(input)) && holds(&case.answer, answer) {
            writeln!(Console::Stdout, "already saved: {}", case.files(answer.is_some()))?;
            return Ok(name);
        }
        if case.ensure_is_free().is_ok() {
            writeln!(Console::Stdout, "saved: {}", case.save(input, answer)?)?;
            return Ok(name);
        }
        number = number.wrapping_add(1);
    }
}
