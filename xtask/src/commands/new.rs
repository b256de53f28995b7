//! `cargo xtask new`

mod companion;
mod home;
mod name;
mod template;

use std::io::Write;

use anyhow::Result;

use self::home::Home;
use self::template::Facts;
use crate::console::{Console, note, short};
use crate::outcome::Outcome;

/// Start a problem: a crate that builds, and a folder for its cases
#[derive(clap::Args)]
pub struct Args {
    /// A number makes boj-<NAME>; any other package name is taken as it is
    name: String,

    /// The problem's title
    #[arg(long, allow_hyphen_values = true)]
    title: Option<String>,

    /// The problem's page
    #[arg(long)]
    url: Option<String>,

    /// Wait for the Competitive Companion browser extension to send the title, limits and samples
    #[arg(long)]
    listen: bool,

    /// The loopback port to listen on; 0 picks a free one
    #[arg(long, requires = "listen", default_value_t = 27121)]
    port: u16,
}

pub fn run(args: Args) -> Result<Outcome> {
    let package = name::package_for(&args.name)?;
    let home = Home::find()?;
    home.ensure_room_for(&package)?;

    let mut facts = if args.listen { companion::receive(args.port)? } else { Facts::default() };
    facts.title = args.title.or(facts.title);
    facts.url = args.url.or(facts.url).or_else(|| name::page_of(&package));

    let folder = template::crate_files(&package, &facts, &home);
    home.add(&package, &folder, &template::sample_files(&facts))?;
    for missing in ["grid-core", "gridjump-lab"].iter().filter(|name| !home.offers(name)) {
        note!("note: this workspace has no {missing}, so the crate does without it");
    }
    print_next_steps(&package, &home, facts.samples.len())?;
    Ok(Outcome::Passed)
}

fn print_next_steps(package: &str, home: &Home, samples: usize) -> Result<()> {
    let (folder, testdata) = (home.folder_of(package), home.testdata_of(package));
    let (folder, testdata) = (short(&folder), short(&testdata));
    let mut out = Console::Stdout;
    writeln!(out, "Created {folder} and {testdata}. Next:")?;
    writeln!(out, "  1. Write `parse` and `solve` in {folder}/src/main.rs")?;
    if samples == 0 {
        writeln!(out, "  2. cargo xtask add-case {package} sample-1 --answer TEXT < input")?;
    } else {
        writeln!(out, "  2. Look over the {samples} saved sample(s) in {testdata}")?;
    }
    writeln!(out, "  3. cargo xtask judge {package}")?;
    writeln!(out, "  4. cargo xtask bundle {package}")?;
    Ok(())
}
