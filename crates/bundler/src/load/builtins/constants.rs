//! The values of `env!`, `include_str!`, `line!` and their kin, which depend on a call's place.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{ProposedEdit, ProposedEdits};
use crate::Edition;
use crate::error::{Error, Result};
use crate::krate::CrateId;
use crate::load::files::{read_bytes, read_text};
use crate::load::settings::{Settings, Variable};
use crate::names::{Callee, ProgramIndex, UnitId, UnitKind};
use crate::source::Place;
use crate::syntax::{Token, span, split_at_commas};

pub const NAMES: [&str; 8] =
    ["env", "option_env", "include_str", "include_bytes", "line", "column", "file", "module_path"];

pub fn plan(proposed: &mut ProposedEdits, settings: &BTreeMap<CrateId, Settings>) -> Result<()> {
    let program = proposed.program;
    for (id, unit) in program.units() {
        let UnitKind::Call(Callee::Std(name)) = unit.kind else { continue };
        let (call @ [first, .., close], true) = (unit.bare_call(), NAMES.contains(&name)) else {
            continue;
        };
        let text = value(program, id, name, settings[&unit.krate])?;
        let is_needed = text.is_some();
        let is_in_one_text = (first.krate, first.captured) == (close.krate, close.captured);
        if is_in_one_text && !proposed.is_stringified(first) {
            let text =
                text.map(|text| if first.captured { as_argument(program, id, text) } else { text });
            proposed.add(first.krate, span(call), ProposedEdit { text, unit: id, is_needed });
        } else if text.is_some() {
            proposed.stuck.insert(id);
        }
    }
    Ok(())
}

/// A rule that takes a literal did not match the call, and must not match its value.
fn as_argument(program: &ProgramIndex, call: UnitId, value: String) -> String {
    let is_concat = |id: UnitId| matches!(program[id].kind, UnitKind::Call(Callee::Std("concat")));
    match value.starts_with('"') || program.outward(call).any(is_concat) {
        true => format!("concat!({value})"),
        false => format!("({value})"),
    }
}

/// As rustc takes it: a call in a macro's body stands where that macro was called.
fn place_of(program: &ProgramIndex, call: UnitId) -> Place {
    let calls = program.outward(call).filter(|&id| matches!(program[id].kind, UnitKind::Call(_)));
    let firsts: Vec<&Token> = calls.map(|id| &program[id].bare_call()[0]).collect();
    let outermost = program.outward(call).find(|&id| !program[id].is_expanded).unwrap_or(call);
    let (krate, written) = (program[outermost].krate, program[outermost].node.range());
    let is_written_there = |first: &&&Token| first.krate == krate && written.contains(&first.start);
    program.place(firsts.iter().find(is_written_there).unwrap_or(&firsts[0]))
}

fn beside(place: &Place, name: &str) -> PathBuf {
    place.path().with_file_name("").join(name)
}

fn value(
    program: &ProgramIndex,
    call: UnitId,
    name: &str,
    settings: Settings,
) -> Result<Option<String>> {
    let unit = &program[call];
    let place = place_of(program, call);
    let argument =
        split_at_commas(unit.arguments()).first().and_then(|first| settings.text_of(first));
    let file = |name: &str| {
        let path = beside(&place, name);
        settings.note_read(&path);
        path
    };
    let blame = |cause| Error::at(&place, cause);
    let is_optional = program.is_conditional(call);
    // The program may have an `Option` of its own.
    let is_2015 = unit.node.tokens()[0].edition == Edition::E2015;
    let option = if is_2015 { "Option" } else { "::core::option::Option" };
    Ok(Some(match (name, argument) {
        ("line", _) => format!("{}u32", place.line()),
        ("column", _) => format!("{}u32", place.column()),
        ("file", _) => settings.literal_of_file(place.path()),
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
            ("env", _) if let Some(value) = settings.required_variable(&variable) => {
                settings.literal_of_variable(&variable, &value)
            }
            ("option_env", Variable::Set(value)) => {
                format!("{option}::Some({})", settings.literal_of_variable(&variable, &value))
            }
            ("option_env", Variable::Unset) => format!("{option}::<&str>::None"),
            _ => return Ok(None),
        },
    }))
}

fn module_path(program: &ProgramIndex, unit: UnitId) -> String {
    let outward = program.outward(unit).map(|id| &program[id]);
    let modules = outward.filter(|unit| matches!(unit.kind, UnitKind::Module(_)));
    let mut names: Vec<String> = modules.filter_map(|unit| unit.name.map(str::to_owned)).collect();
    names.push(program.crate_of(unit).target.crate_name());
    names.reverse();
    names.join("::")
}

/// Why the file that a call of `include!` or its kin names cannot be read, if it names one.
pub fn unreadable_file(program: &ProgramIndex, call: UnitId) -> Option<String> {
    let name = program[call].arguments().first()?.string()?;
    read_bytes(&beside(&place_of(program, call), &name)).err()
}
