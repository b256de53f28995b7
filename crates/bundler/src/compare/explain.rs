//! Puts a difference in the user's terms: a function, a line and a likely cause.

use std::path::Path;

use super::allowed::frees::is_drop;
use super::allowed::messages::are_locations;
use super::ir::{Line, Symbol};
use super::pairing::Both;
use super::walk::{Difference, Frame, Mismatch};
use super::{Comparison, Original};
use crate::Edition;
use crate::source::shown;

const LONGEST_QUOTE: usize = 100;

pub fn explain(difference: &Difference, original: &Original, edition: Edition) -> Comparison {
    let Difference { chain, mismatch } = difference;
    let Some(last) = chain.last() else {
        let what = if let Mismatch::Unnamed(what) = mismatch { what.as_str() } else { "something" };
        return Comparison::Differs(format!(
            "{}:1: the bundle and the original differ in {what}, which runs without being called",
            shown(original.root_file()).display()
        ));
    };
    let is_opaque = |symbol: Symbol| !symbol.is_defined() && symbol.is_mangled_without_types();
    let names = last.symbols.map(|symbol| last_name(&symbol.path()));
    if matches!(mismatch, Mismatch::Names) && last.symbols.any(is_opaque) && names.agree() {
        let name = names.original;
        return Comparison::Unknown(format!(
            "this compiler does not show which `{name}` is called"
        ));
    }

    // Once two calls go to different functions, all that follows differs for that reason.
    let strays = |frame: &Frame| {
        frame.symbols.all(Symbol::is_mangled)
            && !frame.symbols.map(|symbol| last_name(&symbol.path())).agree()
    };
    let stray = chain.iter().position(strays);
    let mut frames = chain[..stray.unwrap_or(chain.len())].to_vec();
    if let (Mismatch::Code(parting), None, Some(last)) = (mismatch, stray, frames.last_mut()) {
        last.text = parting.text;
    }
    let cause = cause(difference, stray.map(|at| chain[at].symbols), original, edition);

    let places = frames.iter().rev().filter_map(|frame| Some((frame, line_of(frame)?)));
    let places: Vec<_> = places.filter(|(_, line)| !is_in_std(&line.file)).collect();
    let show = |line: &Line| format!("{}:{}", shown(&line.file).display(), line.number);
    let own = places.iter().position(|(_, line)| !original.is_third_party(&line.file));
    let place = own.map_or_else(
        || format!("{}:1", shown(original.root_file()).display()),
        |own| show(&places[own].1),
    );
    let (frame, elsewhere) = match places.first() {
        Some((frame, line)) if own != Some(0) => (*frame, format!(" ({})", show(line))),
        Some((frame, _)) => (*frame, String::new()),
        None => (last, String::new()),
    };
    let function = quote(&frame.symbols.original.path());
    Comparison::Differs(format!("{place}: `{function}`{elsewhere} differs in the bundle: {cause}"))
}

fn cause(
    Difference { chain, mismatch }: &Difference,
    stray: Option<Both<Symbol>>,
    original: &Original,
    edition: Edition,
) -> String {
    let parting = if let Mismatch::Code(parting) = mismatch { Some(parting) } else { None };
    let callees = parting.map(|parting| parting.callees).unwrap_or_default();
    let other_callees = callees.try_map(|callee| callee);
    let other_callees =
        other_callees.filter(|both| !both.map(|callee| last_name(&callee.path())).agree());
    let numbers = parting.and_then(|parting| parting.numbers);
    let last = chain.last().map(|frame| frame.symbols);
    let is_reached =
        |name: &str| chain.iter().any(|frame| frame.symbols.original.name.contains(name));
    let drops = |callee: Symbol| is_drop(callee) || callee.path().starts_with("core::mem::drop");
    let is_about_drops = chain.iter().any(|frame| frame.symbols.any(is_drop))
        || parting.is_some_and(|parting| parting.is_in_cleanup)
        || (numbers.is_none() || other_callees.is_some())
            && callees.any(|callee| callee.is_some_and(drops));
    let across = |since: Edition| {
        let own = original.editions().find(|&own| (own < since) != (edition < since))?;
        Some(format!("editions {own} and {edition} differ in"))
    };

    if is_reached("type_name") {
        "`type_name` gives the bundle's path of a type".to_owned()
    } else if last.is_some_and(are_locations) {
        "the program reads a `Location`, which names the bundle's line".to_owned()
    } else if is_about_drops {
        let why = match (across(Edition::E2024), across(Edition::E2021)) {
            (Some(differ), _) => format!(
                "; {differ} when `if let` and a block's last expression drop their temporaries"
            ),
            (None, Some(differ)) => format!("; {differ} what a closure captures"),
            (None, None) => String::new(),
        };
        format!("a value is dropped at another point{why}")
    } else if let Some(callees) = stray.or(other_callees) {
        let paths = callees.map(|callee| quote(&callee.path()));
        format!(
            "it uses `{}` in place of `{}`; a name or a macro may mean something else there",
            paths.bundle, paths.original
        )
    } else if let Some(values) =
        numbers.map(|both| both.map(str::to_owned)).or(last.and_then(texts))
    {
        format!(
            "it has {} in place of {}; a cfg, `line!` or `stringify!` may give another value there",
            values.bundle, values.original
        )
    } else if matches!(mismatch, Mismatch::Data) {
        "a constant, a static or a type that it uses is another there".to_owned()
    } else {
        let why = (across(Edition::E2024)
            .map(|differ| format!(", or {differ} when a value is dropped")))
        .or(across(Edition::E2021).map(|differ| format!(", or {differ} what a closure captures")));
        format!("a name, a cfg or a macro may mean something else there{}", why.unwrap_or_default())
    }
}

fn texts(constants: Both<Symbol>) -> Option<Both<String>> {
    let text = |bytes: Vec<u8>| format!("\"{}\"", quote(&bytes.escape_ascii().to_string()));
    Some(constants.try_map(Symbol::bytes)?.map(text))
}

fn line_of(frame: &Frame) -> Option<Line> {
    let function = frame.symbols.original;
    let header = function.header()?;
    let tables = function.scope.module().line_tables();
    frame.text.and_then(|text| tables.line_of(text)).or_else(|| tables.line_of(header))
}

fn is_in_std(file: &Path) -> bool {
    let file = file.to_string_lossy().replace('\\', "/");
    ["/rustc/", "/rust/deps/", "/rustlib/src/"].iter().any(|folder| file.contains(folder))
}

/// The function's own name, without its module and its type arguments.
fn last_name(path: &str) -> String {
    let mut depth = 0;
    let path = path.replace("->", "");
    let outside = path.chars().filter(|&letter| {
        depth += i32::from(letter == '<') - i32::from(letter == '>');
        depth == 0 && letter != '>'
    });
    let outside: String = outside.collect();
    outside.rsplit("::").find(|name| !name.is_empty()).unwrap_or_default().to_owned()
}

fn quote(text: &str) -> String {
    let cut = text.floor_char_boundary(LONGEST_QUOTE);
    format!("{}{}", &text[..cut], if cut < text.len() { "..." } else { "" })
}
