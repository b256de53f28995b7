//! Puts a difference in the user's terms: a function and a line of their own source.

use std::path::Path;

use super::cause::{self, last_name, name_of};
use super::ir::{Line, Symbol};
use super::walk::{Difference, Frame, Mismatch};
use super::{Comparison, Original};
use crate::Edition;
use crate::source::shown;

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
    let names = last.symbols.map(last_name);
    if matches!(mismatch, Mismatch::Names) && last.symbols.any(is_opaque) && names.agree() {
        let name = names.original;
        return Comparison::Unknown(format!(
            "this compiler does not show which `{name}` is called"
        ));
    }

    // Once two calls go to different functions, all that follows differs for that reason.
    let strays = |frame: &Frame| {
        frame.symbols.all(Symbol::is_mangled) && !frame.symbols.map(last_name).agree()
    };
    let stray = chain.iter().position(strays);
    let mut frames = chain[..stray.unwrap_or(chain.len())].to_vec();
    if let (Mismatch::Code(parting), None, Some(last)) = (mismatch, stray, frames.last_mut()) {
        last.text = parting.text;
    }
    let cause = cause::guess(difference, stray.map(|at| chain[at].symbols), original, edition);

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
    let function = name_of(frame.symbols.original);
    Comparison::Differs(format!("{place}: `{function}`{elsewhere} differs in the bundle: {cause}"))
}

fn line_of(frame: &Frame) -> Option<Line> {
    let function = frame.symbols.original;
    let header = function.header()?;
    let tables = function.krate.module().line_tables();
    frame.text.and_then(|text| tables.line_of(text)).or_else(|| tables.line_of(header))
}

fn is_in_std(file: &Path) -> bool {
    let file = file.to_string_lossy().replace('\\', "/");
    ["/rustc/", "/rust/deps/", "/rustlib/src/"].iter().any(|folder| file.contains(folder))
}
