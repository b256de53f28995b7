//! The keyword `crate` in a library, which has become a module.
//!
//! In a macro, the expansions say what the word is. It may be no path at all, only something that a
//! rule matches; and a bare `crate` in a macro's body is the crate that calls the macro.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Linker;
use crate::krate::CrateId;
use crate::macros;
use crate::names::{Callee, ProgramIndex, UnitId, UnitKind};
use crate::syntax::{Kind, Node, Token};

/// How the expansions use one written `crate` or `$crate`.
#[derive(Default)]
struct Uses {
    /// The crate that it means, with the module in which it does.
    meanings: BTreeSet<(CrateId, UnitId)>,
    /// A macro takes it as one word, so no path can replace it.
    is_lone: bool,
}

impl Linker<'_, '_> {
    pub fn rewrite_crate_keywords(&mut self) {
        let program = self.program;
        let uses = self.uses_of_crate();
        let mere_tokens = mere_tokens(program);
        for library in self.layout.modules.keys().copied().collect::<Vec<_>>() {
            let Some(root) = program.root(library) else { continue };
            let tokens = program[root].node.tokens();
            let one_below_root = one_below_root(program[root].node);
            let at_home = Uses { meanings: BTreeSet::from([(library, root)]), is_lone: false };
            for (at, token) in tokens.iter().enumerate().filter(|(_, t)| t.kind == Kind::CRATE_KW) {
                let kind = |back: usize| at.checked_sub(back).map(|index| tokens[index].kind);
                let first = if kind(1) == Some(Kind::DOLLAR) { &tokens[at - 1] } else { token };
                let uses = match uses.get(&first.origin()) {
                    _ if kind(1) == Some(Kind::EXTERN_KW) => continue,
                    Some(uses) => uses,
                    None if mere_tokens.contains(&first.origin()) => continue,
                    None => &at_home,
                };
                let meant: BTreeSet<CrateId> =
                    uses.meanings.iter().map(|&(krate, _)| krate).collect();
                let only =
                    meant.first().filter(|_| meant.len() == 1).map(|&krate| self.suffix(krate));
                let is_visibility = (kind(2), kind(1)) == (Some(Kind::PUB_KW), Some(Kind::L_PAREN))
                    && tokens[at + 1].kind == Kind::R_PAREN;
                let (range, text) = match (only, uses.is_lone, is_visibility) {
                    (Some(suffix), ..) if suffix.is_empty() => continue,
                    (Some(suffix), false, false) => (token.range(), format!("crate{suffix}")),
                    // `pub(crate)` must not grow: the binary's globs and method calls would see more.
                    (Some(_), false, true) if one_below_root.contains(&token.start) => {
                        (token.range(), "super".to_owned())
                    }
                    (Some(suffix), false, true) => (token.range(), format!("in crate{suffix}")),
                    (_, _, true) => continue,
                    (only, ..) => (first.start..token.range().end, self.alias_for(uses, only)),
                };
                self.edits.of(library).replace(range, text);
            }
        }
    }

    /// Items have no hygiene, so a name that each caller imports means what that caller wants.
    fn alias_for(&mut self, uses: &Uses, only_suffix: Option<String>) -> String {
        let program = self.program;
        let mut alias =
            format!("{}_crate", only_suffix.as_deref().map_or("calling", |suffix| &suffix[2..]));
        while program.crates.iter().any(|krate| krate.source.text().contains(&alias)) {
            alias.push('_');
        }
        for &(krate, mut module) in &uses.meanings {
            // The text of a module that a macro writes is shared too.
            while program[module].is_expanded {
                self.imports.add(module, format!("use super::{alias};"), true);
                module = program.module_of(program[module].site.scope);
            }
            self.imports.add(module, format!("use crate{} as {alias};", self.suffix(krate)), false);
        }
        if uses.is_lone { alias } else { format!("self::{alias}") }
    }

    fn uses_of_crate(&self) -> HashMap<(CrateId, usize), Uses> {
        let program = self.program;
        let mut all: HashMap<_, Uses> = HashMap::new();
        let mut note = |token: &Token, is_home: bool, module: UnitId| {
            if token.kind == Kind::CRATE_KW || is_home {
                let is_home = is_home || token.text == "$crate";
                let uses = all.entry(token.origin()).or_default();
                uses.meanings
                    .insert((if is_home { token.krate } else { program[module].krate }, module));
                uses.is_lone |= token.is_lone;
            }
        };
        for reference in self.references {
            note(&reference.path.segments[0], false, program.module_of(reference.site.scope));
        }
        for (id, unit) in program.units() {
            let module = program.module_of(unit.site.scope);
            let lists: Vec<&[Token]> = match unit.kind {
                UnitKind::Expansion => visibilities(unit.node).map(Node::tokens).collect(),
                UnitKind::Call(Callee::Opaque) => {
                    let macros = program.words_behind(id).1;
                    let rules =
                        macros.iter().flat_map(|&id| macros::sides(program[id].arguments()));
                    rules.map(|[_, body]| body).chain([unit.node.tokens()]).collect()
                }
                _ => continue,
            };
            for tokens in lists {
                for (at, token) in tokens.iter().enumerate() {
                    match tokens[..at].last().filter(|before| before.kind == Kind::DOLLAR) {
                        Some(dollar) if token.kind == Kind::CRATE_KW => note(dollar, true, module),
                        _ => note(token, false, module),
                    }
                }
            }
        }
        all
    }
}

/// Each `crate` that a macro matches on or is given. It is a path only if an expansion makes it one.
fn mere_tokens(program: &ProgramIndex) -> HashSet<(CrateId, usize)> {
    let lists = program.units().flat_map(|(_, unit)| match unit.kind {
        UnitKind::Call(_) => vec![unit.arguments()],
        UnitKind::Macro { .. } => {
            macros::sides(unit.arguments()).into_iter().map(|[left, _]| left).collect()
        }
        _ => Vec::new(),
    });
    lists.flatten().filter(|token| token.kind == Kind::CRATE_KW).map(Token::origin).collect()
}

/// Where the `crate` of a `pub(crate)` stands in a module right below the root.
fn one_below_root(root: Node) -> HashSet<usize> {
    let depth =
        |node: &Node| node.ancestors().filter(|outer| outer.kind() == Kind::ITEM_LIST).count();
    let shallow = visibilities(root).filter(|node| depth(node) == 1);
    shallow.filter_map(|node| Some(node.tokens().get(2)?.start)).collect()
}

fn visibilities(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.descendants().filter(|node| node.kind() == Kind::VISIBILITY)
}
