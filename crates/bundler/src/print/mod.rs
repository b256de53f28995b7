//! Stage 7: lays the linked crates out as one file, as readable as the size limit allows.
//!
//! In go the crates and their layout, and out comes the text: the solution, and then
//! `pub mod kit { … }` without its doc comments. Past the limit the libraries are minified, and then all.

mod licence;
mod minify;
mod sensitive;
mod tidy;

use std::fmt::Write;

use sensitive::Sensitivity;

use crate::error::{Error, Result};
use crate::krate::{Crate, Role};
use crate::link::Layout;
use crate::source::SourceText;

/// Which crates are minified.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Minified {
    Nothing,
    ThirdParty,
    Libraries,
    Everything,
}

impl Minified {
    fn covers(self, role: Role) -> bool {
        self >= match role {
            Role::ThirdParty => Self::ThirdParty,
            Role::OwnLibrary => Self::Libraries,
            Role::Solution => Self::Everything,
        }
    }
}

/// A judge's limit on the size of a file.
pub struct Limit {
    most: usize,
    unit: &'static str,
    measure: fn(&str) -> usize,
}

impl Limit {
    pub fn bytes(most: usize) -> Self {
        Self { most, unit: "bytes", measure: str::len }
    }

    pub fn characters(most: usize) -> Self {
        Self { most, unit: "characters", measure: |text| text.chars().count() }
    }

    /// Whether these texts would fit, together and without their spaces and lines of comment.
    pub fn admits<'t>(&self, texts: impl Iterator<Item = &'t str>) -> bool {
        let code = texts.flat_map(str::lines).filter(|line| !line.trim_start().starts_with("//"));
        code.flat_map(str::split_whitespace).map(self.measure).sum::<usize>() <= self.most
    }
}

#[derive(Clone)]
pub struct Printer<'p> {
    /// The binary, then the libraries in the order in which they are shown.
    crates: Vec<&'p Crate>,
    layout: &'p Layout,
    heading: &'p [String],
    sensitivity: Sensitivity,
}

impl<'p> Printer<'p> {
    pub fn new(crates: &'p [Crate], layout: &'p Layout, heading: &'p [String]) -> Result<Self> {
        let mut crates: Vec<&Crate> = crates.iter().rev().filter(|krate| krate.needed).collect();
        crates.sort_by_key(|krate| krate.target.role);
        Ok(Self { sensitivity: Sensitivity::of(&crates)?, crates, layout, heading })
    }

    /// Leaves out the crates that the site's platform does not use, if there are any. All code that
    /// names them is under a cfg that the judge does not set.
    pub fn without_local_crates(&self) -> Option<Self> {
        let is_used = |krate: &&Crate| krate.target.only_on != Some(std::env::consts::OS);
        let crates: Vec<_> = self.crates.iter().copied().filter(is_used).collect();
        (crates.len() < self.crates.len()).then(|| Self { crates, ..self.clone() })
    }

    /// The most readable text, from `least` on, that fits.
    pub fn fit(&self, least: Minified, limits: &[Limit]) -> Result<String> {
        let levels =
            [Minified::Nothing, Minified::ThirdParty, Minified::Libraries, Minified::Everything];
        let mut excess = None;
        for level in levels.into_iter().filter(|&level| level >= least) {
            let file = self.file(level)?;
            let mut sizes = limits.iter().map(|limit| (limit, (limit.measure)(file.text())));
            excess = sizes.find(|(limit, size)| *size > limit.most);
            if excess.is_none() {
                return Ok(file.text().to_owned());
            }
        }
        let (Limit { most, unit, measure }, mut size) = excess.expect("a level was tried");
        let mut message =
            format!("the bundle is {size} {unit} even when minified, and the limit is {most}:");
        for krate in &self.crates {
            let share = measure(self.section(krate, Minified::Everything)?.text());
            let kind = if krate.target.is_binary { " (binary)" } else { "" };
            let _ = write!(message, "\n{share:>9}  {}{kind}", krate.target.package.name);
            size -= share.min(size);
        }
        let _ = write!(message, "\n{size:>9}  heading and licence text");
        Err(Error::TooLarge(message))
    }

    pub fn file(&self, minified: Minified) -> Result<SourceText> {
        let mut file = SourceText::from(comment(self.heading));
        let gap = if minified == Minified::Everything { "" } else { "\n" };
        file.push(if self.heading.is_empty() { "" } else { gap });
        for attribute in &self.layout.crate_attributes {
            file.push(format!("{attribute}\n"));
        }
        let mut libraries = SourceText::default();
        for import in &self.layout.macro_imports {
            libraries.push(format!("{gap}{import}\n"));
        }
        for library in &self.crates[1..] {
            libraries.push(gap);
            libraries.push(self.section(library, minified)?);
        }
        let third_party = self.crates.iter().filter(|krate| krate.target.role == Role::ThirdParty);
        if third_party.into_iter().any(|krate| licence::offers_mit(&krate.target.package)) {
            libraries.push(format!("{gap}{}", comment(licence::MIT.lines())));
        }
        let binary = self.section(self.crates[0], minified)?;
        let (end, mut split) = (binary.text().len(), binary.text().len());
        if self.layout.libraries_first {
            let tree =
                crate::syntax::Tree::of_file(&binary, self.crates[0].id, self.crates[0].edition)?;
            split = tree.root().start_of_items(binary.text());
            libraries.push(gap);
        }
        file.push(binary.part(0..split));
        file.push(libraries);
        file.push(binary.part(split..end));
        Ok(file)
    }

    fn section(&self, krate: &Crate, minified: Minified) -> Result<SourceText> {
        let role = krate.target.role;
        let is_minified = minified.covers(role);
        let mut body = tidy::tidy(krate)?;
        if is_minified {
            let text = minify::minify(body.text(), krate.edition, &self.sensitivity);
            body = text.map_err(|error| error.within(&body))?.into();
        }
        let Some(module) = self.layout.modules.get(&krate.id) else {
            body.push("\n");
            return Ok(body);
        };
        let mut notice =
            if role == Role::ThirdParty { licence::notice(&krate.target) } else { Vec::new() };
        // Contests ask where a library was published.
        if let Some(repository) = &krate.target.package.repository
            && role != Role::Solution
            && !notice.iter().any(|line| line.contains(repository))
        {
            notice.insert(notice.len().min(1), repository.clone());
        }
        let mut section = SourceText::from(comment(notice));
        let (line, space) = if is_minified { ("", "") } else { ("\n", " ") };
        // A library's own build shows its warnings. Here they would bury the solution's.
        section.push(format!("#[allow(warnings)]{line}pub mod {module}{space}{{{line}"));
        section.push(body);
        section.push(if is_minified {
            "}\n".to_owned()
        } else {
            format!("\n}} // mod {module}\n")
        });
        Ok(section)
    }
}

/// Line comments that stay comments whatever the text holds.
fn comment(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    // rustc rejects characters that change the direction of text.
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let each =
        lines.into_iter().map(|line| format!("// {}", line.as_ref().replace(is_unsafe, " ")));
    each.map(|line| format!("{}\n", line.trim_end())).collect()
}
