//! Fills in what depends on the place of a call: `env!`, `include_str!`, `line!` and their kin,
//! and the cfgs in exported macros. It needs every crate, since a macro's caller decides them.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;
use std::mem::take;
use std::path::Path;

use super::cfg::Configurer;
use super::files::{read_bytes, read_text};
use super::settings::{Settings, Variable};
use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::krate::{Crate, CrateEdits};
use crate::names::{Callee, Forest, Program, UnitId, UnitKind};
use crate::source::Edits;
use crate::syntax::{Kind, Node, split_at_commas, tree_len};

const CONSTANTS: [&str; 8] =
    ["env", "option_env", "include_str", "include_bytes", "line", "column", "file", "module_path"];

pub fn settle(crates: &mut [Crate], graph: &Graph) -> Result<()> {
    if !crates.iter().any(may_have_work) {
        return Ok(());
    }
    let forest = Forest::default();
    let program = Program::index(crates, &forest)?;
    let mut edits = CrateEdits::default();
    replace_constants(&program, graph, &mut edits)?;
    configure_exported_macros(&program, graph, &mut edits)?;
    edits.apply(crates)
}

/// A quick look that spares most programs the index.
fn may_have_work(krate: &Crate) -> bool {
    let Ok(tokens) = krate.tokens() else { return true };
    let mut is_exported = false;
    (0..tokens.len()).any(|at| match &tokens[at..] {
        [word, ..] if word.text == "macro_export" => {
            is_exported = true;
            false
        }
        [word, _, _, rules @ ..] if word.text == "macro_rules" => {
            let rules = &rules[..tree_len(rules)];
            take(&mut is_exported) && rules.iter().any(|token| token.text.starts_with("cfg"))
        }
        [name, bang, ..] => bang.kind == Kind::BANG && CONSTANTS.contains(&name.text),
        _ => false,
    })
}

/// A call in a macro's body is replaced only if it has the same value wherever the macro is used.
fn replace_constants(program: &Program, graph: &Graph, edits: &mut CrateEdits) -> Result<()> {
    let mut values: BTreeMap<_, BTreeSet<Option<String>>> = BTreeMap::new();
    for (id, unit) in program.units() {
        let UnitKind::Call(Callee::Std(name)) = unit.kind else { continue };
        let tokens = unit.node.tokens();
        let path = unit.node.child(Kind::PATH).map_or(tokens, Node::tokens);
        let close = unit.node.child(Kind::TOKEN_TREE).and_then(|group| group.tokens().last());
        if let ([first, ..], Some(close)) = (path, close)
            && CONSTANTS.contains(&name)
            && first.krate == close.krate
            && first.captured == close.captured
        {
            let value = constant(program, id, name, graph)?;
            values.entry((first.krate, first.start, close.range().end)).or_default().insert(value);
        }
    }
    for ((krate, start, end), mut values) in values {
        if let (Some(Some(value)), None) = (values.pop_first(), values.first()) {
            edits.of(krate).replace(start..end, value);
        }
    }
    Ok(())
}

fn constant(program: &Program, call: UnitId, name: &str, graph: &Graph) -> Result<Option<String>> {
    let unit = &program[call];
    let krate = program.crate_of(call);
    let settings = Settings::of(&krate.target, graph)?;
    // rustc takes the place of the outermost call that produced this one.
    let written = successors(Some(call), |&id| program[id].parent).find_map(|id| {
        let first = program[id].node.tokens().first()?;
        let is_call = matches!(program[id].kind, UnitKind::Call(_));
        let in_a_body = program.is_in_macro_definition(first);
        (is_call && !in_a_body).then_some(first)
    });
    let place = program.place(written.unwrap_or(&unit.node.tokens()[0]));
    let arguments = unit.node.child(Kind::TOKEN_TREE).map_or(&[][..], Node::inside);
    let argument = split_at_commas(arguments).first().and_then(|first| settings.text_of(first));
    let file = |name: &str| place.path().with_file_name("").join(name);
    let blame = |cause| Error::at(&place, cause);
    let is_optional = program.is_conditional(call);
    Ok(Some(match (name, argument) {
        ("line", _) => format!("{}u32", place.line()),
        ("column", _) => format!("{}u32", place.column()),
        ("file", _) => format!("{:?}", as_cargo_passes(place.path(), graph)),
        ("module_path", _) => format!("{:?}", module_path(program, call)),
        (_, None) => return Ok(None),
        ("include_str" | "include_bytes", Some(name)) if is_optional && !file(&name).exists() => {
            "compile_error!(\"the included file is missing\")".to_owned()
        }
        ("include_str", Some(name)) => format!("{:?}", read_text(&file(&name)).map_err(blame)?),
        ("include_bytes", Some(name)) => {
            format!("b\"{}\"", read_bytes(&file(&name)).map_err(blame)?.escape_ascii())
        }
        (_, Some(variable)) => match (name, settings.variable(&variable)) {
            ("env", Variable::Set(value)) => format!("{value:?}"),
            ("option_env", Variable::Set(value)) => format!("Option::Some({value:?})"),
            ("option_env", Variable::Unset) => "Option::<&str>::None".to_owned(),
            _ => return Ok(None),
        },
    }))
}

fn as_cargo_passes<'p>(path: &'p Path, graph: &Graph) -> &'p Path {
    path.strip_prefix(&graph.workspace_root).unwrap_or(path)
}

fn module_path(program: &Program, unit: UnitId) -> String {
    let outward = successors(Some(unit), |&id| program[id].parent).map(|id| &program[id]);
    let modules = outward.filter(|unit| matches!(unit.kind, UnitKind::Module(_)));
    let mut names: Vec<String> = modules.filter_map(|unit| unit.name.map(str::to_owned)).collect();
    names.push(program.crate_of(unit).target.crate_name());
    names.reverse();
    names.join("::")
}

/// A definition is edited only if all the crates that call it would edit it alike.
fn configure_exported_macros(
    program: &Program,
    graph: &Graph,
    edits: &mut CrateEdits,
) -> Result<()> {
    for (id, unit) in program.units() {
        if !matches!(unit.kind, UnitKind::Macro { exported: true }) || unit.is_expanded {
            continue;
        }
        let home = program.crate_of(id);
        let mut callers: BTreeSet<_> = program.calls_of(id).map(|c| program[c].krate).collect();
        if callers.is_empty() {
            callers.insert(home.id);
        }
        let mut versions = Vec::new();
        for caller in callers {
            let settings = Settings::of(&program.crates[caller.0].target, graph)?;
            let text = home.source.text();
            let mut configurer = Configurer { settings, text, edits: Edits::default() };
            configurer.macro_rules(unit.node);
            versions.push(configurer.edits);
        }
        if versions.windows(2).all(|pair| pair[0] == pair[1]) {
            edits.of(home.id).extend(versions.remove(0));
        }
    }
    Ok(())
}

/// Why a unit that the program uses cannot be bundled, if loading had to leave something in it.
pub fn leftover(program: &Program, id: UnitId) -> Option<Error> {
    let unit = &program[id];
    let tokens = unit.node.tokens();
    let features = &program.crate_of(id).target.features;
    let (token, cause) = match unit.kind {
        UnitKind::Module(_) if tokens.last()?.kind == Kind::SEMICOLON && unit.name.is_some() => {
            (unit.node.name()?, "cannot find this module's file: a macro declares it".to_owned())
        }
        UnitKind::Call(Callee::Std(name)) if name.starts_with("include") => {
            (&tokens[0], format!("cannot tell which one file this `{name}!` reads"))
        }
        UnitKind::Call(Callee::Std(name @ ("env" | "option_env"))) => {
            let is_cargos = |text: &str| text.starts_with("\"CARGO_") || text == "\"OUT_DIR\"";
            let variable = tokens.iter().find(|token| is_cargos(token.text))?;
            (variable, format!("this `{name}!` has no one value under Cargo"))
        }
        UnitKind::Expansion => {
            let in_cfg = tokens.iter().skip_while(|token| !token.text.starts_with("cfg"));
            let tail: Vec<_> = in_cfg.collect();
            let atom = tail.windows(3).find(|atom| {
                (atom[0].text, atom[1].text) == ("feature", "=")
                    && atom[2].string().is_some_and(|feature| features.contains(&feature))
            })?;
            (atom[0], "this feature test has no one value: it differs between calls".to_owned())
        }
        _ => return None,
    };
    Some(Error::at(&program.place(token), cause))
}
