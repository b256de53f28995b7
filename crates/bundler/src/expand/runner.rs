//! Runs procedural macros, on stable Rust.
//!
//! Only rustc can call one, and it shows nobody the result. So we compile a copy of the macro's
//! crate with one macro more, `recorder.rs.txt`, which calls the others as the plain functions that
//! they are and writes down what they return. A file of nothing but calls to it does the rest.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fmt::Write;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;

use crate::cache::{self, Slot};
use crate::error::{Error, Result};
use crate::graph::{CargoCrate, Graph};
use crate::krate::{Crate, CrateId};
use crate::load::proc_macros::{self, ProcMacro, Style};
use crate::source::{Edits, SourceText};
use crate::splice::{MARK, Written};
use crate::syntax::{Kind, lex, macro_arguments, span, tree_len};
use crate::toolchain;

const RECORDER: &str = include_str!("recorder.rs.txt");
const STAMP_FILE: &str = "stamp";

/// One call of a macro.
pub struct Invocation {
    /// Into the crate's catalogue.
    pub index: usize,
    /// Those of an attribute.
    pub arguments: String,
    pub input: String,
}

/// The compiled copy of a procedural crate.
pub struct Runner {
    library: PathBuf,
}

impl Runner {
    pub fn build(target: &Rc<CargoCrate>, graph: &Graph) -> Result<Self> {
        let built = graph.order_macros([&**target]).build(None)?;
        let key = ("recorder", &target.package.id, &target.features, graph.toolchain.version());
        let slot = Slot::open(&graph.cache(), key)?;
        let library = slot.path(&format!("{DLL_PREFIX}recorder{DLL_SUFFIX}"));
        let folder = target.root_file.with_file_name("");
        let stamp = cache::digest((built.stamp(), RECORDER));
        if slot.read(STAMP_FILE).as_ref() != Some(&stamp) {
            slot.write("lib.rs", with_recorder(target, &folder)?)?;
            // A root file that comes through stdin has its modules in the current folder.
            let mut rustc = toolchain::within(&folder, graph.toolchain.pinned()?);
            let root = File::open(slot.path("lib.rs"));
            rustc.arg("-").stdin(root.map_err(|error| Error::Setup(error.to_string()))?);
            rustc.args(["--crate-type=proc-macro", "--extern=proc_macro", "--cap-lints=allow"]);
            rustc.args(["--crate-name=recorder", "-Cprefer-dynamic", "--emit=link,dep-info"]);
            rustc.arg(format!("--edition={}", target.edition)).args(target.feature_flags());
            rustc.args(graph.macro_externs(target, &built)).arg("--out-dir").arg(slot.path(""));
            toolchain::read(as_under_cargo(&mut rustc, target, graph)?)?;
            slot.write(STAMP_FILE, stamp)?;
        }
        let dep_info = slot.read("recorder.d").unwrap_or_default();
        cache::sources_in(&dep_info).for_each(|file| graph.note_read(&folder.join(file)));
        Ok(Self { library })
    }

    /// What each request expands to when `caller` makes it, or what rustc said instead.
    pub fn expand(
        &self,
        requests: &[&Invocation],
        caller: &Crate,
        graph: &Graph,
    ) -> Result<Vec<std::result::Result<Written, String>>> {
        let mut calls = String::new();
        for (file, Invocation { index, arguments, input }) in requests.iter().enumerate() {
            let _ = writeln!(
                calls,
                "recorder::__record! {{ {file} {index} {{{arguments}\n}} {{{input}\n}} }}"
            );
        }
        let slot = Slot::open(&graph.cache(), (&self.library, &caller.target.package.id, &calls))?;
        // A macro may read files. As under Cargo, it runs again when its caller has changed.
        let stamp = cache::digest((cache::stamp([&self.library]), caller.source.text()));
        let mut complaint = String::new();
        if slot.read(STAMP_FILE).as_ref() != Some(&stamp) {
            let _ = fs::remove_dir_all(slot.path("records"));
            slot.write("calls.rs", calls)?;
            let mut rustc = toolchain::within(&graph.workspace_root, graph.toolchain.pinned()?);
            rustc.args(["--crate-type=lib", "--emit=metadata", "--cap-lints=allow"]);
            rustc.arg(format!("--edition={}", caller.edition)).arg(slot.path("calls.rs"));
            rustc.arg(format!("--extern=recorder={}", self.library.display()));
            rustc
                .arg("--out-dir")
                .arg(slot.path(""))
                .env("BUNDLER_RECORDS", slot.subfolder("records")?);
            let output = toolchain::run(as_under_cargo(&mut rustc, &caller.target, graph)?)?;
            complaint = cause_in(&String::from_utf8_lossy(&output.stderr));
            slot.write(STAMP_FILE, if output.status.success() { &stamp } else { "" })?;
        }
        let record = |file| slot.read(&format!("records/{file}")).ok_or_else(|| complaint.clone());
        let written = |text: String| Written::from_marked(&text, caller.edition);
        Ok((0..requests.len()).map(|file| record(file).and_then(written)).collect())
    }
}

/// With the variables and the build script's cfgs that a crate has under Cargo.
fn as_under_cargo<'c>(
    rustc: &'c mut Command,
    target: &CargoCrate,
    graph: &Graph,
) -> Result<&'c mut Command> {
    rustc.envs(target.cargo_variables()).env("CARGO", graph.toolchain.cargo().get_program());
    if let Some(output) = graph.build_output(target)? {
        rustc.args(output.cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
        rustc.env("OUT_DIR", &output.out_dir).envs(output.env.iter().cloned());
    }
    Ok(rustc)
}

fn with_recorder(target: &Rc<CargoCrate>, folder: &Path) -> Result<String> {
    let (root, macros) = proc_macros::catalogue(target)?;
    let arm = |(index, it): (usize, &ProcMacro)| {
        let arguments = if it.style == Style::Attribute { "arguments, input" } else { "input" };
        let cfg = it.condition.predicate();
        format!("#[cfg({cfg})] \"{index}\" => super::{}({arguments}),\n", it.function)
    };
    let arms: String = macros.iter().enumerate().map(arm).collect();
    let root = root.edited(includes_from(folder, &root, target)?)?;
    Ok(root.text().to_owned() + &RECORDER.replace("/*ARMS*/", &arms).replace("/*MARK*/", MARK))
}

/// rustc finds no relative path from stdin, so each included file gets its folder put before it.
fn includes_from(folder: &Path, root: &SourceText, target: &CargoCrate) -> Result<Edits> {
    let tokens = lex(root.text(), CrateId(0), target.edition).map_err(|it| it.within(root))?;
    let quoted = macro_arguments(&tokens, |name| name.contains("quote"));
    let mut edits = Edits::default();
    for (at, call) in tokens.windows(3).enumerate() {
        let is_include = matches!(call[0].text, "include" | "include_str" | "include_bytes");
        if !is_include || call[1].kind != Kind::BANG || !call[2].opens() {
            continue;
        }
        let path = &tokens[at + 3..at + 1 + tree_len(&tokens[at + 2..])];
        let is_absolute = path.iter().any(|token| token.text == "env")
            || path
                .first()
                .and_then(|it| it.string())
                .is_some_and(|it| Path::new(&it).is_absolute());
        if !is_absolute && !quoted.iter().any(|range| range.contains(&call[0].start)) {
            edits.insert(
                span(path).start,
                format!("concat!({:?}, \"/\", ", folder.to_string_lossy()),
            );
            edits.insert(span(path).end, ")");
        }
    }
    Ok(edits)
}

/// A panic's message, or else the first error.
fn cause_in(report: &str) -> String {
    let after =
        |mark: &str| report.lines().find_map(|line| Some(line.split_once(mark)?.1.to_owned()));
    let panic = after("help: message: ").map(|message| format!("it gave up: {message}"));
    panic
        .or_else(|| after("error: "))
        .unwrap_or_else(|| format!("rustc stopped: {}", report.trim()))
}
