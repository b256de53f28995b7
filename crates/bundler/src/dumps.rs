//! Snapshots of what `names` resolves, and of what `shake` keeps and why, for small programs.

use std::fmt::Write;
use std::fs;

use rstest::rstest;

use crate::names::{
    Callee, Definition, Mention, Namespace, ProgramIndex, Resolution, UnitId, UnitKind,
};
use crate::{Options, shake};

const GLOBS: [&str; 2] = [
    "use kit::prelude::*;
    use std::cmp::*;
    fn main() { let cell = Grid::new(max(1, 2)); helper(cell) }",
    "pub mod prelude { pub use crate::grid::*; pub use crate::tools::help as helper; fn max() {} }
    mod grid { pub struct Grid; impl Grid { pub fn new(_: u8) -> u8 { 0 } pub fn spare() {} } pub fn max() {} }
    mod tools { pub fn help(_: u8) {} }",
];

const TRAITS: [&str; 2] = [
    "use kit::{Area, Square, Unused};
    fn main() { Square.area(); }",
    "pub trait Area { fn area(&self) -> u8; fn sides(&self) -> u8 { 4 } }
    pub trait Unused { fn other(&self) {} }
    pub struct Square;
    pub struct Circle;
    impl Area for Square { fn area(&self) -> u8 { 1 } }
    impl Area for Circle { fn area(&self) -> u8 { 3 } }
    impl Drop for Square { fn drop(&mut self) {} }",
];

const MACROS: [&str; 2] = [
    "kit::constant!(WIDTH);
    fn main() { println!(\"{:WIDTH$}\", std::mem::offset_of!(kit::Pair, left)); }",
    "#[macro_export] macro_rules! constant { ($name:ident) => { const $name: usize = $crate::SIX; } }
    pub const SIX: usize = 6;
    pub const SEVEN: usize = 7;
    pub struct Pair { pub left: u8 }",
];

/// Gives `work` the options for a binary `app` that uses a library `kit`.
fn with_workspace([main, library]: [&str; 2], work: impl FnOnce(&Options) -> String) -> String {
    let folder = tempfile::tempdir().unwrap();
    let package = |name: &str| format!("[package]\nname = \"{name}\"\nedition = \"2021\"\n");
    let manifest = package("app") + "[workspace]\n[dependencies]\nkit.path = \"kit\"\n";
    let files = [
        ("Cargo.toml", &*manifest),
        ("src/main.rs", main),
        ("kit/Cargo.toml", &package("kit")),
        ("kit/src/lib.rs", library),
    ];
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let text = work(&Options::new(folder.path().join("Cargo.toml")));
    let root = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
    text.replace(&root, "").replace('\\', "/")
}

fn units<'p>(program: &'p ProgramIndex) -> impl Iterator<Item = UnitId> + 'p {
    let has_no_name = |id: UnitId| matches!(program[id].kind, UnitKind::Use);
    (0..program.units().count()).map(UnitId).filter(move |&id| !has_no_name(id))
}

fn label(program: &ProgramIndex, id: UnitId) -> String {
    match program[id].kind {
        UnitKind::Expansion => program.describe(id).replace("call", "expansion of"),
        UnitKind::Call(Callee::Opaque) => format!("opaque {}", program.describe(id)),
        _ => program.describe(id),
    }
}

fn resolution(program: &ProgramIndex, found: &Resolution) -> String {
    let definitions = found.definitions.iter().map(|&definition| match definition {
        Definition::Unit(id) => label(program, id),
        Definition::Foreign(name) => format!("foreign {name}"),
    });
    let mut text = definitions.collect::<Vec<_>>().join(" or ");
    if !found.via.is_empty() {
        let via: Vec<String> = found.via.iter().map(|&id| label(program, id)).collect();
        write!(text, ", via {}", via.join(", ")).unwrap();
    }
    text
}

fn resolved(program: &ProgramIndex) -> String {
    let mut text = String::new();
    for id in units(program) {
        let mut lines = Vec::new();
        for (found, namespace) in program.imported(id).iter().zip(Namespace::ALL) {
            let is_found = !found.definitions.is_empty();
            lines.extend(
                is_found.then(|| format!("{namespace:?} -> {}", resolution(program, found))),
            );
        }
        for mention in &program[id].mentions {
            match mention {
                Mention::Path(path, namespace, site) => {
                    let words: Vec<&str> = path.segments.iter().map(|token| token.text).collect();
                    let found = resolution(program, &program.resolve(path, *namespace, *site));
                    lines.push(format!("{namespace:?} {} -> {found}", words.join("::")));
                }
                Mention::Method(name, ..) | Mention::Member(name, _) => {
                    lines.push(format!("member {name}"))
                }
                Mention::Pattern(..) | Mention::Object(..) => {}
            }
        }
        writeln!(text, "{}", label(program, id)).unwrap();
        lines.iter().for_each(|line| writeln!(text, "    {line}").unwrap());
    }
    text
}

fn kept(program: &ProgramIndex) -> String {
    let marks = shake::mark(program, false);
    let line = |id: UnitId| match marks.reason(id) {
        None => format!("- {}\n", label(program, id)),
        Some(reason) => {
            let debug = format!("{reason:?}");
            let cause = reason.cause().map(|cause| format!(" {}", label(program, cause)));
            let kind = debug.split('(').next().unwrap();
            format!("+ {}: {kind}{}\n", label(program, id), cause.unwrap_or_default())
        }
    };
    units(program).map(line).collect()
}

#[rstest]
#[case::globs("globs", GLOBS)]
#[case::traits("traits", TRAITS)]
#[case::macros("macros", MACROS)]
fn what_is_resolved_and_kept(#[case] name: &str, #[case] files: [&str; 2]) {
    let dump = with_workspace(files, |options| {
        let both = |program: &ProgramIndex| Ok([resolved(program), kept(program)]);
        let [resolved, kept] = crate::inspect(options, both).unwrap();
        let [main, library] = files.map(|text| text.replace("\n    ", "\n"));
        format!("## app\n{main}\n\n## kit\n{library}\n\n## Resolved\n{resolved}\n## Kept\n{kept}")
    });
    insta::assert_snapshot!(name, dump);
}

#[test]
fn why_gives_the_chain_from_main() {
    let answers = with_workspace(TRAITS, |options| {
        let answer = |name| match crate::why(options, name) {
            Ok(chains) => format!("## {name}\n{chains}\n"),
            Err(error) => format!("## {name}\nerror: {error}\n"),
        };
        ["Square::drop", "area", "kit", "kit::Circle", "Triangle"].map(answer).concat()
    });
    insta::assert_snapshot!("why", answers);
}
