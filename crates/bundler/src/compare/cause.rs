//! Guesses why a bundle differs, from what differs.

use super::Original;
use super::allowed::frees::is_drop;
use super::allowed::messages::are_locations;
use super::allowed::types::names_a_type_of_the_bundle;
use super::ir::Symbol;
use super::pairing::Both;
use super::step::Parting;
use super::walk::{Difference, Mismatch};
use crate::Edition;

const LONGEST_QUOTE: usize = 80;

/// `stray` are the first two functions on the way that have different names.
pub fn guess(
    Difference { chain, mismatch }: &Difference,
    stray: Option<Both<Symbol>>,
    original: &Original,
    edition: Edition,
) -> String {
    let none = Parting::default();
    let parting = if let Mismatch::Code(parting) = mismatch { parting } else { &none };
    let last = chain.last().map(|frame| frame.symbols);
    let strings = parting.strings.or(last).and_then(|constants| constants.try_map(Symbol::bytes));
    let callees = parting.callees.try_map(|callee| callee);
    let other_callees = stray.or(callees.filter(|callees| !callees.map(last_name).agree()));
    let is_a_number = parting.numbers.is_some() && other_callees.is_none();
    let drops = |callee: Symbol| is_drop(callee) || callee.path().starts_with("core::mem::drop");
    let by_edition = what_editions_change(original, edition);

    if chain.iter().any(|frame| frame.symbols.original.name.contains("type_name"))
        || strings.as_ref().is_some_and(|strings| names_a_type_of_the_bundle(&strings.bundle))
    {
        "`type_name` gives the bundle's path of a type".to_owned()
    } else if last.is_some_and(are_locations) {
        "the program reads a `Location`, which names the bundle's line".to_owned()
    } else if parting.is_in_cleanup
        || chain.iter().any(|frame| frame.symbols.any(is_drop))
        || !is_a_number && parting.callees.any(|callee| callee.is_some_and(drops))
    {
        let why = by_edition.map(|why| format!("; {why}")).unwrap_or_default();
        format!("a value is dropped at another point{why}")
    } else if let Some(Both { original, bundle }) = other_callees.map(|both| both.map(name_of)) {
        format!(
            "it uses `{bundle}` in place of `{original}`; a name or a macro may mean something else there"
        )
    } else if let Some(Both { original, bundle }) = (strings.map(|both| both.map(quoted)))
        .or(parting.numbers.map(|both| both.map(str::to_owned)))
    {
        format!(
            "it has {bundle} in place of {original}; a cfg, `line!` or `stringify!` may give another value there"
        )
    } else if matches!(mismatch, Mismatch::Data) {
        "a constant, a static or a type that it uses is another there".to_owned()
    } else {
        by_edition.unwrap_or("a name, a cfg or a macro may mean something else there".to_owned())
    }
}

fn what_editions_change(original: &Original, edition: Edition) -> Option<String> {
    let changes = [
        (Edition::E2024, "when `if let` and a block's last expression drop their temporaries"),
        (Edition::E2021, "what a closure captures"),
    ];
    let crossed = changes.iter().filter_map(|&(since, what)| {
        let own = original.editions().find(|&own| (own < since) != (edition < since))?;
        Some(format!("editions {own} and {edition} differ in {what}"))
    });
    crossed.reduce(|first, second| format!("{first}, and {second}"))
}

/// A function's path without its own type arguments, which can fill a screen.
pub fn name_of(function: Symbol) -> String {
    let path = function.path().replace("->", "→");
    let (mut name, mut depth) = (String::new(), 0);
    for letter in path.chars() {
        match letter {
            '<' if depth == 0 && name.ends_with("::") => {
                name.truncate(name.len() - 2);
                depth = 1;
            }
            _ if depth == 0 => name.push(letter),
            _ => depth += i32::from(letter == '<') - i32::from(letter == '>'),
        }
    }
    name.replace('→', "->")
}

/// Its name without a module or a type, which is the same in both programs.
pub fn last_name(function: Symbol) -> String {
    name_of(function).rsplit("::").next().unwrap_or_default().to_owned()
}

fn quoted(bytes: Vec<u8>) -> String {
    let more = if bytes.len() > LONGEST_QUOTE { "..." } else { "" };
    format!("\"{}{more}\"", bytes[..bytes.len().min(LONGEST_QUOTE)].escape_ascii())
}
