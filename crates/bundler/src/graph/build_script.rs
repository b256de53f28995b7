//! Runs one crate's build script, for its cfgs, its variables and its generated files.
//!
//! Cargo cannot run a script without building all that its package lists, so this does as Cargo
//! does, always with the features that the crate has in the program.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cargo_metadata::{DependencyKind, Package};

use super::{CargoCrate, Graph, Prebuilt};
use crate::cache::{self, Slot};
use crate::error::{Error, Result};
use crate::toolchain;

const OUTPUT_FILE: &str = "output";
const STAMP_FILE: &str = "stamp";
const DEP_INFO_FILE: &str = "script.d";

#[derive(Clone, Default)]
pub struct BuildOutput {
    /// Each is `name` or `name="value"`.
    pub cfgs: Vec<String>,
    pub env: Vec<(String, String)>,
    pub out_dir: String,
    /// For the scripts of the crates that use this one.
    metadata: Vec<(String, String)>,
    watched_files: Vec<String>,
    watched_variables: Vec<String>,
}

pub fn of(package: &Package) -> Option<&cargo_metadata::Target> {
    package.targets.iter().find(|target| target.is_custom_build())
}

pub fn run(target: &CargoCrate, graph: &Graph) -> Result<BuildOutput> {
    let Some(script) = of(&target.package) else { return Ok(BuildOutput::default()) };
    let passed_on = passed_on_to(target, graph)?;
    let built = graph.order_for_script(&target.package).build(None)?;
    let key = (&target.package.id, &target.features, &passed_on, graph.toolchain.version());
    let slot = Slot::open(&graph.cache(), key)?;
    let job = ScriptRun { target, script, graph, out_dir: slot.subfolder("out")?, slot, built };

    let earlier = job.slot.read(OUTPUT_FILE).map(|text| BuildOutput::parse(&text, &job.out_dir));
    let output = match earlier.filter(|it| job.slot.read(STAMP_FILE) == Some(job.stamp(it))) {
        Some(output) => output,
        None => {
            let text = job.compile().and_then(|program| job.execute(&program, passed_on));
            let text = text.map_err(|cause| {
                let name = &target.package.name;
                Error::Refused(format!("the build script of {name} did not finish:\n{cause}"))
            })?;
            let output = BuildOutput::parse(&text, &job.out_dir);
            job.slot.write(OUTPUT_FILE, text)?;
            job.slot.write(STAMP_FILE, job.stamp(&output))?;
            output
        }
    };
    let named = output.watched_files.iter().map(|file| target.folder().join(file));
    named.chain(job.sources()).for_each(|file| graph.note_read(&file));
    Ok(output)
}

/// `DEP_<links>_<key>`, from the scripts of the dependencies that have a `links` key.
fn passed_on_to(target: &CargoCrate, graph: &Graph) -> Result<Vec<(String, String)>> {
    let mut variables = Vec::new();
    for used in target.dependencies.values().filter(|it| it.package.id != target.package.id) {
        if let Some(links) = &used.package.links
            && let Some(output) = graph.build_output(used)?
        {
            let each = output.metadata.iter();
            variables
                .extend(each.map(|(key, it)| (shouted(&format!("DEP_{links}_{key}")), it.clone())));
        }
    }
    Ok(variables)
}

fn shouted(name: &str) -> String {
    name.to_uppercase().replace('-', "_")
}

struct ScriptRun<'j> {
    target: &'j CargoCrate,
    script: &'j cargo_metadata::Target,
    graph: &'j Graph,
    slot: Slot,
    out_dir: PathBuf,
    built: Prebuilt,
}

impl ScriptRun<'_> {
    fn compile(&self) -> Result<PathBuf> {
        let program = self.slot.path("script").with_extension(env::consts::EXE_EXTENSION);
        let uses = self.graph.packages.used_by(&self.target.package, DependencyKind::Build);
        let mut rustc = self.graph.toolchain.rustc();
        rustc.args([
            "--crate-name=build_script_build",
            "--cap-lints=allow",
            "--emit=link,dep-info",
        ]);
        rustc.args(["--edition", self.script.edition.as_str()]).args(self.target.feature_flags());
        rustc.args(self.built.host_externs(uses)).envs(self.target.cargo_variables());
        toolchain::read(rustc.arg(&self.script.src_path).arg("-o").arg(&program))?;
        Ok(program)
    }

    fn execute(&self, program: &Path, passed_on: Vec<(String, String)>) -> Result<String> {
        let toolchain = &self.graph.toolchain;
        let mut cfgs: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for line in toolchain::read(toolchain.rustc().args(["-O", "--print=cfg"]))?.lines() {
            let (name, value) = line.split_once('=').unwrap_or((line, ""));
            cfgs.entry(name.to_owned()).or_default().push(value.trim_matches('"').to_owned());
        }
        cfgs.insert("feature".to_owned(), self.target.features.iter().cloned().collect());

        let mut script = Command::new(program);
        script.current_dir(self.target.folder()).stdin(Stdio::null());
        script.envs(self.target.cargo_variables()).envs(passed_on);
        script.envs(
            cfgs.iter().map(|(name, it)| (shouted(&format!("CARGO_CFG_{name}")), it.join(","))),
        );
        script.envs(
            self.target.features.iter().map(|it| (shouted(&format!("CARGO_FEATURE_{it}")), "1")),
        );
        script.envs(self.target.package.links.iter().map(|links| ("CARGO_MANIFEST_LINKS", links)));
        script.envs([("TARGET", toolchain.host()), ("HOST", toolchain.host()), ("NUM_JOBS", "1")]);
        script.envs([("PROFILE", "release"), ("OPT_LEVEL", "3"), ("DEBUG", "false")]);
        script.env("CARGO_ENCODED_RUSTFLAGS", "").env("CARGO", toolchain.cargo().get_program());
        toolchain::read(script.env("OUT_DIR", &self.out_dir).env("RUSTC", toolchain.pinned()?))
    }

    fn sources(&self) -> Vec<PathBuf> {
        cache::sources_in(&self.slot.read(DEP_INFO_FILE).unwrap_or_default()).collect()
    }

    /// Changes when Cargo would run the script again.
    fn stamp(&self, output: &BuildOutput) -> String {
        let folder = self.target.folder();
        let mut files = self.sources();
        files.extend(output.watched_files.iter().map(|file| folder.join(file)));
        files.push(self.target.package.manifest_path.clone().into());
        let names_nothing = output.watched_files.is_empty() && output.watched_variables.is_empty();
        let is_editable = self.target.package.source.is_none();
        files.extend((names_nothing && is_editable).then(|| folder.to_owned()));
        let values: Vec<_> = output.watched_variables.iter().map(env::var_os).collect();
        cache::digest((cache::stamp(files), self.built.stamp(), values))
    }
}

impl BuildOutput {
    fn parse(printed: &str, out_dir: &Path) -> Self {
        let mut output = Self { out_dir: out_dir.display().to_string(), ..Self::default() };
        let pair = |text: &str| text.split_once('=').map(|(key, it)| (key.into(), it.into()));
        for line in printed.lines().filter_map(|line| line.trim().strip_prefix("cargo:")) {
            let line = line.strip_prefix(':').unwrap_or(line);
            match line.split_once('=') {
                Some(("rustc-cfg", cfg)) => output.cfgs.push(cfg.to_owned()),
                Some(("rustc-env", setting)) => output.env.extend(pair(setting)),
                Some(("rerun-if-changed", file)) => output.watched_files.push(file.to_owned()),
                Some(("rerun-if-env-changed", name)) => output.watched_variables.push(name.into()),
                Some(("metadata", setting)) => output.metadata.extend(pair(setting)),
                _ => output.metadata.extend(pair(line)),
            }
        }
        output
    }
}
