//! Moves crates to a newer edition one step at a time, each compiled alone as Cargo would.

use std::collections::BTreeSet;

use gridjump_driver::{Compiled, Diagnostic, Goal, Library};

use super::checker::Checker;
use super::drops::MovedDrops;
use super::{CHANGES_MEANING, DROP_ORDER, exported, fixes, has_destructors};
use crate::Edition;
use crate::error::{Error, Result};
use crate::krate::{Crate, Role};
use crate::source::Edits;
use crate::syntax::Kind;

/// Fixes that overlap take another round, and so does a lint that hid behind another.
const MAX_ROUNDS: usize = 8;

/// Returns warnings about what rustc cannot see. A crate of a newer edition keeps that, but its
/// temporaries are made to drop at the same points in the older one.
pub fn upgrade(
    crates: &mut [Crate],
    edition: Edition,
    checker: &mut Checker,
) -> Result<Vec<String>> {
    let warnings = exported::upgrade(crates, edition)?;
    let drops = MovedDrops::find(crates, edition)?;
    // Cargo silences lints in other people's crates, so those are checked in any edition.
    let (mut checked, mut depended_on) = (BTreeSet::new(), BTreeSet::new());
    for krate in crates.iter().rev().filter(|krate| krate.needed) {
        if krate.edition < edition
            || krate.target.role == Role::ThirdParty
            || depended_on.contains(&krate.id)
        {
            checked.insert(krate.id);
        }
        if checked.contains(&krate.id) || drops.need_rustc_for(krate.id) {
            depended_on.extend(krate.dependencies.values().copied());
        }
    }
    let mut upgrader = Upgrader { checker, has_destructors: has_destructors(crates), warnings };
    for krate in crates.iter_mut().filter(|krate| krate.needed) {
        upgrader.warnings.extend(drops.rewrite(krate, upgrader.checker, edition)?);
        while let Some(next) = krate.edition.next().filter(|&next| next <= edition) {
            upgrader.step(krate, next)?;
        }
        if checked.contains(&krate.id) {
            let library = upgrader.finish(krate)?;
            upgrader.checker.finish(krate, library);
        }
    }
    upgrader.warnings.dedup();
    Ok(upgrader.warnings)
}

struct Upgrader<'u, 'c> {
    checker: &'u mut Checker<'c>,
    has_destructors: bool,
    warnings: Vec<String>,
}

impl Upgrader<'_, '_> {
    fn check(&self, krate: &Crate, goal: &Goal, cfg: Option<&str>) -> Result<Compiled> {
        let mut unit = self.checker.unit(krate, krate.source.text())?;
        unit.cfgs.extend(cfg.map(str::to_owned));
        self.checker.check(unit, goal)
    }

    fn step(&mut self, krate: &mut Crate, next: Edition) -> Result<()> {
        let group = Goal::Lint(vec![format!("rust-{next}-compatibility")]);
        for _ in 0..MAX_ROUNDS {
            let report = self.check(krate, &group, None)?;
            if let Some(error) = report.errors().next() {
                return Err(Error::at(&krate.source.place(error.offset()), error.message()));
            }
            let mut found = report.diagnostics;
            if !self.checker.knows_cfgs() && krate.source.text().contains("ONLINE_JUDGE") {
                let on_judge = self.check(krate, &group, Some("ONLINE_JUDGE"))?;
                found.extend(on_judge.diagnostics);
            }
            let (fixes, unfixed) = fixes::find(krate, &found);
            unfixed
                .into_iter()
                .try_for_each(|diagnostic| self.refuse_or_warn(krate, diagnostic, next))?;
            if fixes::apply(krate, &fixes)? {
                break;
            }
        }
        if next == Edition::E2021 {
            krate.edit(pin_pattern_fragments(krate)?)?;
        }
        krate.edition = next;
        Ok(())
    }

    /// Refuses a change of meaning that rustc cannot fix, or warns if it is unlikely to show.
    fn refuse_or_warn(&mut self, krate: &Crate, unfixed: &Diagnostic, next: Edition) -> Result<()> {
        let change = CHANGES_MEANING.iter().find(|(lint, ..)| unfixed.lint() == Some(lint));
        let Some((lint, _, what)) = change else { return Ok(()) };
        let (place, old) = (krate.source.place(unfixed.offset()), krate.edition);
        let difference = format!("editions {old} and {next} differ in {what}");
        // Nobody can rewrite other people's crates, and their destructors mostly just free memory.
        let is_users = krate.target.role != Role::ThirdParty;
        let is_about_drops = [DROP_ORDER, "if_let_rescope"].contains(lint);
        if !is_about_drops || is_users && unfixed.names_a_destructor() {
            return Err(Error::at(
                &place,
                format!("{difference}; rewrite it, or use --edition {old}"),
            ));
        }
        let may_show = self.has_destructors || unfixed.names_a_destructor();
        self.warnings.extend(may_show.then(|| format!("{place}: {difference}")));
        Ok(())
    }

    /// Compiles a crate in its last edition, and allows the lints that are errors only here.
    fn finish(&self, krate: &mut Crate) -> Result<Library> {
        let was_upgraded = krate.edition > krate.target.edition;
        let may_allow = was_upgraded || krate.target.role == Role::ThirdParty;
        let mut rounds_left = if may_allow { MAX_ROUNDS } else { 0 };
        loop {
            let report = self.check(krate, &Goal::Check, None)?;
            let Some(error) = report.errors().next() else { return Ok(report.library()) };
            if error.lint().is_none() || rounds_left == 0 {
                let context = format!("this cannot be migrated to edition {}: ", krate.edition);
                let cause =
                    format!("{}{}", if was_upgraded { &context } else { "" }, error.message());
                return Err(Error::at(&krate.source.place(error.offset()), cause));
            }
            krate.edit(allowances(krate, &report)?)?;
            rounds_left -= 1;
        }
    }
}

/// Since 2021 `$p:pat` also takes `a | b`, which can change the rule that matches. rustc's lint
/// reports only the macros that would stop compiling.
fn pin_pattern_fragments(krate: &Crate) -> Result<Edits> {
    let mut edits = Edits::default();
    for variable in krate.tokens()?.windows(4) {
        if let ("$", ":", "pat") = (variable[0].text, variable[2].text, variable[3].text) {
            edits.replace(variable[3].range(), "pat_param");
        }
    }
    Ok(edits)
}

/// A library allows a lint as a whole; the binary, which becomes the file, only on the item.
fn allowances(krate: &Crate, report: &Compiled) -> Result<Edits> {
    let tree = krate.parse()?;
    let mut allowed = BTreeSet::new();
    for error in report.errors() {
        let Some(lint) = error.lint() else { continue };
        let mut items = tree.root().children().filter(|item| item.kind() != Kind::MACRO_RULES);
        allowed.insert(match items.find(|item| item.range().contains(&error.offset())) {
            Some(item) if krate.target.is_binary => {
                (item.range().start, format!("#[allow({lint})]\n"))
            }
            _ => (0, format!("#![allow({lint})]\n")),
        });
    }
    let mut edits = Edits::default();
    allowed.into_iter().for_each(|(offset, attribute)| edits.insert(offset, attribute));
    Ok(edits)
}
