//! Adds problems to a workspace, and overwrites nothing.

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use gridjump_judge::{Page, Site, visible};

use super::existing::Existing;
use super::info::{ProblemInfo, SampleCase};
use super::name::{self, clash};
use super::template::Template;
use crate::console::{Console, note, short};
use crate::files::{self, FileSet};
use crate::home::{Home, Member};
use crate::invocation;
use crate::user_command::{UserCommand, workspace_key};

pub struct Scaffold {
    home: Home,
    /// From the flag.
    template: Option<PathBuf>,
    dependencies: Vec<String>,
}

/// What has become of a posted problem.
#[derive(PartialEq, Eq)]
pub enum Taken {
    Created,
    WasHere,
}

impl Scaffold {
    /// For the workspace around the current folder.
    pub fn new(template: Option<&Path>) -> Result<Self> {
        let home = Home::find()?;
        // Find a fault of it now, and not after the click.
        Template::choose(template, None, &home)?;
        Ok(Self { dependencies: home.dependency_names(), home, template: template.map(Into::into) })
    }

    pub fn folder_of(&self, package: &str) -> PathBuf {
        self.home.root.join("crates").join(package)
    }

    pub fn testdata_of(&self, package: &str) -> PathBuf {
        self.home.root.join("testdata").join(package)
    }

    /// A valid name. It is taken only if this very problem is here already.
    ///
    /// Some judges have one page for a whole contest. Then only a `title` tells its problems apart,
    /// which is otherwise the user's to change.
    pub fn name_for(&self, url: &str, title: Option<&str>, may_share_url: bool) -> String {
        let page = Page::at(url);
        let usual = page.usual_name().map(|usual| name::made_from(&usual));
        let mut existing: Vec<_> = Existing::at(url, &self.home).collect();
        let is_other =
            |it: &Existing| it.title().zip(title).is_some_and(|(ours, sent)| ours != sent);
        existing.retain(|it| usual.is_some() || !may_share_url || !is_other(it));
        let likeliest = existing.iter().min_by_key(|it| (is_other(it), Some(it.label()) != usual));
        if let Some(name) = likeliest.map(Existing::label).or(usual) {
            return name;
        }
        // A title in another script leaves too little for a package's name.
        let title = title.filter(|it| it.bytes().filter(u8::is_ascii_alphabetic).count() >= 3);
        let stem = name::made_from(title.unwrap_or(&page.rough_name()));
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let mut candidates = [stem.clone()].into_iter().chain(numbered);
        candidates.find(|name| self.ensure_is_free(name).is_ok()).unwrap_or_default()
    }

    /// Creates a posted problem or else completes it, and says so in a line. Also returns its name.
    pub fn take(&mut self, facts: &ProblemInfo, is_one_of_many: bool) -> (String, Result<Taken>) {
        let url = facts.url.as_deref().unwrap_or_default();
        let package = self.name_for(url, facts.title.as_deref(), is_one_of_many);
        let mut take = || {
            if self.has(&package) {
                return self.complete(&package, facts).map(|()| Taken::WasHere);
            }
            self.create(&package, facts)?;
            let title = visible(facts.title.as_deref().unwrap_or_default().as_bytes());
            let (main, samples) = (self.source_of(&package), facts.samples.len());
            writeln!(Console::Stdout, "{}: {title}, {samples} sample(s)", short(&main))?;
            Ok(Taken::Created)
        };
        let taken = take();
        (package, taken)
    }

    /// `label` is a package's name, or `package/binary`.
    fn has(&self, label: &str) -> bool {
        self.existing(label).is_some() || self.folder_of(label).exists()
    }

    /// Gives a problem that is here what it lacks, unless it is another problem of the same name.
    fn complete(&self, label: &str, facts: &ProblemInfo) -> Result<()> {
        let sent = Page::at(facts.url.as_deref().unwrap_or_default());
        let is_it = |it: &Existing| {
            it.keys()["url"].as_str().is_none_or(|url| sent.is_same_problem(&Page::at(url)))
        };
        let added = self
            .existing(label)
            .filter(is_it)
            .map(|it| it.complete(facts, &self.home))
            .transpose()?;
        Ok(match added.unwrap_or_default().join(", ").as_str() {
            "" => writeln!(Console::Stdout, "{label} already exists, and is left alone"),
            added => writeln!(Console::Stdout, "{label} already exists, and has gained {added}"),
        }?)
    }

    fn existing<'s>(&'s self, label: &'s str) -> Option<Existing<'s>> {
        let (package, binary) = label.split_once('/').map_or((label, None), |(a, b)| (a, Some(b)));
        Some(Existing { member: self.home.member(package)?, binary })
    }

    pub fn open(&self, package: &str, facts: &ProblemInfo) {
        let url = facts.url.clone().or_else(|| name::url_of(package));
        let command = |line| UserCommand::new(line, package, url.as_deref(), &self.home.root);
        let line = workspace_key(self.home.judge_keys(), self.site_of(facts), "open");
        let opened = line
            .and_then(|line| line.map_or(Ok(()), |it| command(it)?.open(&self.source_of(package))));
        opened.unwrap_or_else(|error| note!("warning: cannot open {package}: {error:#}"));
    }

    pub fn source_of(&self, package: &str) -> PathBuf {
        self.folder_of(package).join("src").join("main.rs")
    }

    fn site_of(&self, facts: &ProblemInfo) -> Option<&str> {
        facts.site().or(self.home.judge_keys()["site"].as_str())
    }

    /// Fails if the name or its folders are taken, or if the crate would not be a member.
    pub fn ensure_room_for(&self, package: &str) -> Result<()> {
        self.ensure_is_free(package)?;
        self.home.ensure_takes_in(package)
    }

    /// Creates the problem's two folders, or else nothing.
    pub fn create(&mut self, package: &str, facts: &ProblemInfo) -> Result<()> {
        self.ensure_room_for(package)?;
        let (folder, testdata) = (self.folder_of(package), self.testdata_of(package));
        let name = self.site_of(facts);
        let site =
            name.map(|name| Site::named(name, &self.home.judge_keys()["sites"])).transpose()?;
        let template = Template::choose(self.template.as_deref(), name, &self.home)?;
        let sources = template.files(package, &folder, facts, site.as_ref(), &self.home)?;
        let samples = sample_files(&facts.samples);
        files::create_folders(&self.home.root, &[(&folder, &sources), (&testdata, &samples)])?;
        // For the problem's test. People commit that, so it holds no path of this computer.
        let target =
            env::var_os("CARGO_TARGET_DIR").map_or(self.home.root.join("target"), PathBuf::from);
        let xtask = invocation::executable();
        if xtask.is_absolute() {
            let _ =
                files::replace(&target.join("tmp/xtask-path"), xtask.to_string_lossy().as_bytes());
        }
        self.home.members.push(Member::read(package, &folder)?);
        if facts.is_interactive {
            let manifest = folder.join("Cargo.toml");
            note!(
                "note: {package} is interactive; to judge it, see `interactor` in {}",
                short(&manifest)
            );
        }
        Ok(())
    }

    fn ensure_is_free(&self, package: &str) -> Result<()> {
        if let Some(member) = self.home.members.iter().find(|it| clash(&it.name, package)) {
            bail!("{} already exists, in {}", member.name, short(&member.folder));
        }
        for path in [self.folder_of(package), self.testdata_of(package)] {
            ensure!(path.symlink_metadata().is_err(), "{} already exists", short(&path));
        }
        if let Some(name) = self.dependencies.iter().find(|name| clash(name, package)) {
            bail!("`{package}` is reserved: the workspace depends on {name}");
        }
        Ok(())
    }
}

fn sample_files(samples: &[SampleCase]) -> FileSet {
    let mut files = FileSet::new();
    for (number, sample) in (1..).zip(samples) {
        for (extension, text) in ["in", "out"].into_iter().zip(sample.files()) {
            files.insert(format!("sample-{number}.{extension}"), text);
        }
    }
    files
}
