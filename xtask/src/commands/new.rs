//! `xtask new`

pub mod companion;
mod contest;
mod dependencies;
mod existing;
mod http;
mod info;
pub mod manifest;
mod name;
mod placeholders;
pub mod scaffold;
mod template;

use std::io::Write;
use std::path::PathBuf;
use std::sync::mpsc;

use anyhow::{Context, Result, ensure};
use gridjump_judge::Page;

use self::info::ProblemInfo;
use self::scaffold::Scaffold;
use crate::console::{Console, note, short};
use crate::invocation;
use crate::outcome::Outcome;

/// Start a problem, or a whole contest: a crate that builds, and a folder for its cases
#[derive(clap::Args)]
pub struct Args {
    /// The problem's URL, a package's name, or a number for boj-<NAME>
    #[arg(required_unless_present = "listen")]
    name: Option<String>,

    /// Take what the Competitive Companion browser extension sends: with no name, a whole contest
    #[arg(long)]
    listen: bool,

    /// Start from these files [default: `template` in the workspace's judge metadata]
    #[arg(long, value_name = "DIR")]
    template: Option<PathBuf>,

    /// Start from a `main` that reads line by line and flushes
    #[arg(long)]
    interactive: bool,

    /// The problem's title
    #[arg(long, allow_hyphen_values = true, requires = "name")]
    title: Option<String>,

    /// The problem's page
    #[arg(long, requires = "name")]
    url: Option<String>,

    /// The loopback port to listen on; 0 picks a free one [default: one that the extension uses]
    #[arg(long, requires = "listen")]
    port: Option<u16>,
}

pub fn run(args: Args) -> Result<Outcome> {
    let mut scaffold = Scaffold::new(args.template.as_deref())?;
    let is_contest = |given: &&String| Page::is_url(given) && Page::at(given).is_contest();
    let Some(given) = args.name.as_ref().filter(|given| !is_contest(given)) else {
        ensure!(
            args.listen,
            "that is a contest's page; run `{} new --listen`, and click Competitive Companion's \
             button there",
            invocation::xtask()
        );
        return contest::receive(&mut scaffold, args.port, args.interactive);
    };
    let given_url = Page::is_url(given).then(|| given.clone());
    let package = match &given_url {
        Some(url) => scaffold.name_for(url, args.title.as_deref(), true),
        None => name::package_for(given)?,
    };
    scaffold.ensure_room_for(&package)?;

    let mut facts = if args.listen { receive_one(args.port)? } else { ProblemInfo::default() };
    facts.title = args.title.or(facts.title);
    facts.url = args.url.or(given_url).or(facts.url);
    facts.is_interactive |= args.interactive;
    scaffold.create(&package, &facts)?;
    scaffold.open(&package, &facts);
    print_next_steps(&package, &scaffold, &facts)?;
    Ok(Outcome::Passed)
}

fn receive_one(port: Option<u16>) -> Result<ProblemInfo> {
    let (sender, postings) = mpsc::channel();
    companion::listen(port, move |posting| drop(sender.send(posting)))?;
    let posting = postings.recv()?.context("cannot take the posted problem")?;
    if posting.batch.size > 1 {
        note!(
            "warning: a whole contest was sent; taking only {:?}, as it has a name",
            posting.name
        );
    }
    Ok(posting.into_facts())
}

fn print_next_steps(package: &str, scaffold: &Scaffold, facts: &ProblemInfo) -> Result<()> {
    let (folder, testdata) = (scaffold.folder_of(package), scaffold.testdata_of(package));
    let (main, xtask) = (scaffold.source_of(package), invocation::xtask());
    let (folder, testdata, out) = (short(&folder), short(&testdata), &mut Console::Stdout);
    writeln!(out, "Created {folder} and {testdata}. Next:")?;
    writeln!(out, "  1. Solve it in {}", short(&main))?;
    match facts.samples.len() {
        0 if facts.is_interactive => writeln!(out, "  2. {xtask} add-case {package}")?,
        0 => writeln!(out, "  2. {xtask} add-case {package} --answer TEXT")?,
        count => writeln!(out, "  2. Look over the {count} saved sample(s) in {testdata}")?,
    }
    Ok(writeln!(out, "  3. {xtask} watch {package} --copy")?)
}
