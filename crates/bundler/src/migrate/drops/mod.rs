//! Edition 2024 drops two kinds of temporary sooner. Those of an `if let` go before its `else`, and
//! those of a block's last expression go before the block's variables. With `cell.borrow().get(k)`,
//! that decides whether the code after it may borrow.
//!
//! rustc's lints miss a guard behind `Deref`, and have no fix for the way down. So we find the
//! temporaries ourselves, ask rustc which have destructors, and give those expressions a form that
//! means the same in every edition.

mod if_let;
mod tail;
mod temporaries;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use gridjump_driver::Goal;
use if_let::Rewriter;

use super::checker::Checker;
use crate::Edition;
use crate::error::Result;
use crate::krate::{Crate, CrateId, Role};
use crate::names::{Arenas, ProgramIndex, Unit, UnitKind};
use crate::source::Edits;
use crate::syntax::{Kind, Node, Token};

struct Rewrite {
    replacements: Vec<(Range<usize>, String)>,
    /// Where it ends, and what closes it. All of an `else if` chain end together.
    closing: (usize, String),
}

impl Rewrite {
    /// `rewrites` come in the order in which they start.
    fn combined(rewrites: &[&Self]) -> Edits {
        let mut edits = Edits::default();
        let mut closings: BTreeMap<usize, String> = BTreeMap::new();
        for Self { replacements, closing: (end, text) } in rewrites {
            replacements.iter().for_each(|(range, text)| edits.replace(range.clone(), &**text));
            closings.entry(*end).or_default().insert_str(0, text);
        }
        closings.into_iter().for_each(|(end, text)| edits.insert(end, text));
        edits
    }
}

/// An expression that has temporaries, and changes its edition.
struct Candidate {
    /// `None` if we know no way to write it.
    rewrite: Option<Rewrite>,
    /// The temporaries to ask rustc about. Without any, it is rewritten unasked.
    probes: Vec<Range<usize>>,
}

struct Setting {
    is_up: bool,
    is_in_macro: bool,
    is_third_party: bool,
}

impl Candidate {
    fn of_if<'a>(node: Node<'a>, setting: Setting, rewriter: &Rewriter<'_, 'a>) -> Option<Self> {
        let Setting { is_up, is_in_macro, is_third_party } = setting;
        let parts = condition_parts(node);
        let first = *parts.iter().find(|part| part.kind() == Kind::LET_EXPR)?;
        let is_chain = parts.len() > 1;
        // In a macro, rustc's lint would report even a `None`, and offer no fix.
        let temporaries = temporaries::of_condition(first, !(is_up && is_in_macro));
        let can_show = node.own_token(Kind::ELSE_KW).is_some() || !is_up && is_tail(node);
        if !is_chain && (temporaries.is_empty() || !can_show) {
            return None;
        }
        // A `match` is as good as an `if let` in code that nobody reads.
        let is_worth_asking = !(is_up && is_third_party);
        let should_ask = is_worth_asking && !is_chain && !is_in_macro;
        Some(Self {
            rewrite: if is_up {
                rewriter.as_match(node, first)
            } else {
                rewriter.as_block(node, &parts)
            },
            probes: if should_ask { probes(node, &temporaries) } else { Vec::new() },
        })
    }

    /// Going down, for a block's last expression. `text` is that of the crate that it stands in.
    fn of_tail(node: Node, is_in_macro: bool, text: &str) -> Option<Self> {
        let temporaries = tail::temporaries_that_move(node);
        if temporaries.is_empty() {
            return None;
        }
        let probes = if is_in_macro { Vec::new() } else { probes(node, &temporaries) };
        Some(Self { rewrite: Some(tail::in_own_scope(node, is_in_macro, text)?), probes })
    }
}

/// None if rustc may not compile `node`, or if a macro may hide some of its temporaries.
fn probes(node: Node, temporaries: &[Node]) -> Vec<Range<usize>> {
    let is_compiled = node.ancestors().chain([node]).all(|it| it.attribute("cfg").is_none());
    if !is_compiled || temporaries.iter().any(|node| node.kind() == Kind::MACRO_EXPR) {
        return Vec::new();
    }
    temporaries.iter().map(|node| node.range()).collect()
}

/// By crate and the expression's offset.
#[derive(Default)]
pub struct MovedDrops(BTreeMap<CrateId, BTreeMap<usize, Candidate>>);

impl MovedDrops {
    pub fn find(crates: &[Crate], edition: Edition) -> Result<Self> {
        let crosses = |own: Edition| (own < Edition::E2024) != (edition < Edition::E2024);
        let may_have_some = |krate: &Crate| krate.edition > edition || has_let_in_condition(krate);
        let mut found = Self::default();
        if !crates.iter().any(|it| it.needed && crosses(it.edition) && may_have_some(it)) {
            return Ok(found);
        }
        let arenas = Arenas::default();
        let program = ProgramIndex::index(crates, &arenas)?;
        let rewriter = Rewriter::new(&program);
        let is_tree =
            |unit: &&Unit| unit.parent.is_none() || matches!(unit.kind, UnitKind::Expansion);
        for unit in program.units().map(|(_, unit)| unit).filter(is_tree) {
            for node in unit.node.descendants() {
                let is_if = node.kind() == Kind::IF_EXPR;
                let first = if is_if { node.own_token(Kind::IF_KW) } else { node.tokens().first() };
                let Some(first) = first.filter(|it| crosses(it.edition)) else { continue };
                let krate = &crates[first.krate.0];
                let setting = Setting {
                    is_up: first.edition < edition,
                    is_in_macro: unit.is_expanded,
                    is_third_party: krate.target.role == Role::ThirdParty,
                };
                let candidate = if is_if {
                    Candidate::of_if(node, setting, &rewriter)
                } else if !setting.is_up && is_tail(node) {
                    Candidate::of_tail(node, setting.is_in_macro, krate.source.text())
                } else {
                    None
                };
                if let Some(candidate) = candidate {
                    found.0.entry(krate.id).or_default().entry(first.start).or_insert(candidate);
                }
            }
        }
        Ok(found)
    }

    pub fn need_rustc_for(&self, krate: CrateId) -> bool {
        self.of(krate).any(|(_, candidate)| !candidate.probes.is_empty())
    }

    /// The crate must be unchanged since [`Self::find`]. Returns a warning for each that stays.
    pub fn rewrite(
        &self,
        krate: &mut Crate,
        checker: &Checker,
        edition: Edition,
    ) -> Result<Vec<String>> {
        let harmless = self.without_destructors(krate, checker)?;
        let (mut rewrites, mut warnings) = (Vec::new(), Vec::new());
        for (start, candidate) in self.of(krate.id).filter(|(start, _)| !harmless.contains(start)) {
            match &candidate.rewrite {
                Some(rewrite) => rewrites.push(rewrite),
                None if candidate.probes.is_empty() => {}
                None => {
                    let (place, own) = (krate.source.place(start), krate.edition);
                    let what = super::IF_LET_DROPS;
                    warnings
                        .push(format!("{place}: editions {own} and {edition} differ in {what}"));
                }
            }
        }
        krate.edit(Rewrite::combined(&rewrites))?;
        Ok(warnings)
    }

    /// Passes each temporary through a `let _`, of which a lint says whether it runs a destructor.
    fn without_destructors(&self, krate: &Crate, checker: &Checker) -> Result<BTreeSet<usize>> {
        let mut asked = BTreeSet::new();
        // An outer probe's text stands around an inner one's, also where both start or end.
        let mut insertions: BTreeMap<usize, String> = BTreeMap::new();
        for (start, candidate) in self.of(krate.id) {
            for range in &candidate.probes {
                let name = format!("probe_{start}");
                let dead_end = format!("if false {{ let _ = {{ {name} }}; loop {{}} }}");
                insertions.entry(range.start).or_default().push_str("(match ");
                let end = format!(" {{ {name} => {{ {dead_end} {name} }} }})");
                insertions.entry(range.end).or_default().insert_str(0, &end);
                asked.insert(start);
            }
        }
        if asked.is_empty() {
            return Ok(asked);
        }
        let mut edits = Edits::default();
        insertions.into_iter().for_each(|(offset, text)| edits.insert(offset, text));
        let probed = krate.source.edited(edits)?;
        let lints =
            Goal::Lint(["let_underscore_drop", "let_underscore_lock"].map(str::to_owned).into());
        let report = checker.check(checker.unit(krate, probed.text())?, &lints)?;
        if report.errors().next().is_some() {
            return Ok(BTreeSet::new());
        }
        for diagnostic in &report.diagnostics {
            let statement = probed.text()[diagnostic.offset()..].split(';').next();
            let number =
                statement.and_then(|text| text.split_once("{ probe_")?.1.strip_suffix(" }"));
            if let Some(start) = number.and_then(|number| number.parse().ok()) {
                asked.remove(&start);
            }
        }
        Ok(asked)
    }

    fn of(&self, krate: CrateId) -> impl Iterator<Item = (usize, &Candidate)> {
        self.0.get(&krate).into_iter().flatten().map(|(&start, candidate)| (start, candidate))
    }
}

fn has_let_in_condition(krate: &Crate) -> bool {
    let tokens = krate.tokens().unwrap_or_default();
    tokens
        .windows(2)
        .any(|pair| matches!(pair[0].kind, Kind::IF_KW | Kind::AMP) && pair[1].kind == Kind::LET_KW)
}

/// The operands of the `&&`s in a condition.
fn condition_parts(conditional: Node) -> Vec<Node> {
    let mut parts = Vec::new();
    let mut rest = conditional.children().find(|child| child.kind() != Kind::ATTR);
    while let Some(node) = rest {
        let is_and =
            node.kind() == Kind::BIN_EXPR && node.own_token(Kind::AMP).is_some_and(|amp| amp.joint);
        parts.extend(if is_and { node.children().last() } else { Some(node) });
        rest = node.children().next().filter(|_| is_and);
    }
    parts.reverse();
    parts
}

/// Before 2024, the temporaries of a block's last expression outlive the block's variables.
fn is_tail(node: Node) -> bool {
    node.parent().is_some_and(|list| list.kind() == Kind::STMT_LIST)
}

/// Whether two tokens of an expansion come from the same side of the macro call.
fn is_beside(one: &Token, other: &Token) -> bool {
    (one.krate, one.captured) == (other.krate, other.captured)
}
