//! A program written against the first release. It must compile and pass as it is.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use gridjump_judge::*;

fn is_shareable<T: Send + Sync>() {}

#[test]
fn its_types_are_built_and_matched_whole() {
    let Metadata { title, url, mut rules, edition, max_bytes } = Metadata::default();
    rules.limits = Limits { time: Duration::from_secs(1), memory_bytes: 1 << 30 };
    let _ = Metadata { title, url, rules, edition, max_bytes };
    let _ = Workspace { root: PathBuf::new(), target_dir: PathBuf::new(), packages: Vec::new() };
    let _ = Target { name: String::new(), source: PathBuf::new() };
    let _ = Case { name: String::new(), input: PathBuf::new(), answer: None };
    let usage = Usage { time: Duration::ZERO, memory_bytes: None };
    let failed =
        Execution::Failed(Judgement { verdict: Verdict::NoAnswer, details: vec![], usage });
    let verdict = match failed {
        Execution::Finished { output: _, usage: _ } => Verdict::Accepted,
        Execution::Failed(judgement) => judgement.verdict,
    };
    let name = match verdict {
        Verdict::Accepted | Verdict::WrongAnswer | Verdict::RuntimeError => "",
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => "",
        Verdict::NoAnswer => "??",
        Verdict::ByEye => "EYE",
    };
    assert_eq!(verdict.to_string(), name);
    is_shareable::<(Workspace, Problem, Metadata, Rules, Program, Case, Execution, Judgement)>();
}

#[test]
fn its_functions_keep_their_signatures() -> Result<()> {
    let _: fn(Option<&Path>) -> Result<Workspace> = Workspace::discover;
    let _: for<'a> fn(&'a Workspace, &str) -> Result<&'a Problem> = Workspace::problem;
    let _: for<'a> fn(&'a Problem, Option<&str>) -> Result<&'a Target> = Problem::binary;
    let _: fn(&Problem) -> Result<Metadata> = Problem::metadata;
    let _: fn(&Problem) -> &Path = Problem::folder;
    let _: fn(&Workspace) -> Vec<&Problem> = |workspace| workspace.problems().collect();
    let _: fn(Problem) -> (String, PathBuf, PathBuf) =
        |it| (it.name, it.manifest_path, it.testdata);
    let _: fn(Problem) -> (Vec<Target>, Option<Target>) = |it| (it.binaries, it.lab);
    let _: fn(&Rules, &Program, &Case) -> Result<Judgement> = Rules::judge;
    let _: fn(&Rules, &Program, File) -> Result<Execution> = Rules::execute;
    let _: fn(&Program, File, Limits) -> Result<Duration> = Program::time;
    let _: fn(&mut Command) -> &mut Command = tether;
    let _: Command = cargo();

    assert_eq!(Program::executable("a").arg("b").to_string(), "a b");
    assert!(Program::command_line(" ").is_err());
    assert_eq!(visible(&decode(b"\xef\xbb\xbfa\n")), r"a\n");
    assert_eq!(Metadata::default().rules.compare(b"", b"7 \r\n", b"7")?, None);
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("a.in"), "")?;
    assert_eq!(Case::all_in(folder.path())?[0].name, "a");
    Ok(())
}
