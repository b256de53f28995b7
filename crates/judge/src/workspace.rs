//! Finds a workspace's problems through Cargo's metadata, so that no list names them.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;

use crate::Metadata;

/// A command for the Cargo that started this process, or else the one on the path.
pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // A relative path would move if the caller ran Cargo in another folder.
    let target = env::var_os("CARGO_TARGET_DIR").and_then(|path| std::path::absolute(path).ok());
    command.envs(target.map(|path| ("CARGO_TARGET_DIR", path)));
    command
}

#[derive(Clone, Debug)]
pub struct Workspace {
    pub root: PathBuf,
    /// Cargo's target directory.
    pub target_dir: PathBuf,
    /// Every member, by name, with or without judge metadata.
    pub packages: Vec<Problem>,
}

/// A member of the workspace.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The package's name.
    pub name: String,
    pub manifest_path: PathBuf,
    /// `testdata/<name>` under the workspace's root. It need not exist.
    pub testdata: PathBuf,
    pub binaries: Vec<Target>,
    /// The example that is built from `lab.rs`.
    pub lab: Option<Target>,
    default_run: Option<String>,
    root: PathBuf,
    defaults: Value,
    table: Value,
}

/// A binary or an example.
#[derive(Clone, Debug)]
pub struct Target {
    pub name: String,
    pub source: PathBuf,
}

impl Workspace {
    /// The workspace around `manifest_path`, or else around the current folder.
    pub fn discover(manifest_path: Option<&Path>) -> Result<Self> {
        let mut command = cargo();
        command.args(["metadata", "--no-deps", "--format-version=1", "--color=never"]);
        if let Some(path) = manifest_path {
            command.arg("--manifest-path").arg(path);
        }
        let output = command.output().context("cannot run cargo")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        let complaint = complaint.trim().trim_start_matches("error: ");
        ensure!(output.status.success(), "cannot read the workspace: {complaint}");
        let json = serde_json::from_slice(&output.stdout).ok();
        json.as_ref().and_then(Self::from_json).context("cannot understand `cargo metadata`")
    }

    fn from_json(json: &Value) -> Option<Self> {
        let root = Path::new(json["workspace_root"].as_str()?);
        let read = |package| Problem::from_json(package, root, &json["metadata"]["judge"]);
        let mut packages: Vec<_> =
            json["packages"].as_array()?.iter().map(read).collect::<Option<_>>()?;
        packages.sort_by(|a, b| a.name.cmp(&b.name));
        let target_dir = json["target_directory"].as_str()?.into();
        Some(Self { root: root.to_owned(), target_dir, packages })
    }

    /// The members that have judge metadata.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.packages.iter().filter(|package| !package.table.is_null())
    }

    /// The member with this name, or with this number after its last hyphen.
    pub fn problem(&self, name: &str) -> Result<&Problem> {
        let named = |name: &str| self.packages.iter().find(|package| package.name == name);
        let suffix = format!("-{name}");
        let mut numbered = self.packages.iter().filter(|package| package.name.ends_with(&suffix));
        let is_number = name.starts_with(|letter: char| letter.is_ascii_digit());
        let only_numbered = numbered.next().filter(|_| is_number && numbered.next().is_none());
        if let Some(problem) = named(name).or(named(&format!("boj-{name}"))).or(only_numbered) {
            return Ok(problem);
        }
        let mut choices: Vec<_> = self.problems().map(|problem| &*problem.name).collect();
        if choices.is_empty() {
            choices = self.packages.iter().map(|package| &*package.name).collect();
        }
        bail!("no problem is named `{}`; choose from {}", name.escape_debug(), choices.join(", "))
    }
}

impl Problem {
    fn from_json(json: &Value, root: &Path, defaults: &Value) -> Option<Self> {
        let all_targets = json["targets"].as_array()?;
        let targets = |kind: &'static str| {
            all_targets.iter().filter(move |target| target["kind"][0] == kind).filter_map(
                |target| {
                    let source = target["src_path"].as_str()?.into();
                    Some(Target { name: target["name"].as_str()?.to_owned(), source })
                },
            )
        };
        let name = json["name"].as_str()?;
        Some(Self {
            name: name.to_owned(),
            manifest_path: json["manifest_path"].as_str()?.into(),
            testdata: root.join("testdata").join(name),
            binaries: targets("bin").collect(),
            lab: targets("example").find(|example| example.source.ends_with("lab.rs")),
            default_run: json["default_run"].as_str().map(str::to_owned),
            root: root.to_owned(),
            defaults: defaults.clone(),
            table: json["metadata"]["judge"].clone(),
        })
    }

    /// The folder that holds the manifest.
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.root)
    }

    /// Reads the judge metadata. It is checked only here, so a fault in it stops no other problem.
    pub fn metadata(&self) -> Result<Metadata> {
        let mut metadata = Metadata::default();
        let place =
            |manifest: &Path, table| format!("{}: [{table}.metadata.judge]", manifest.display());
        metadata
            .apply(&self.defaults, [&self.root, self.folder()])
            .with_context(|| place(&self.root.join("Cargo.toml"), "workspace"))?;
        metadata
            .apply(&self.table, [self.folder(), &self.root])
            .with_context(|| place(&self.manifest_path, "package"))?;
        Ok(metadata)
    }

    /// The binary named `wanted`; or else the only one, `default-run`, or the package's namesake.
    pub fn binary(&self, wanted: Option<&str>) -> Result<&Target> {
        let name = match &self.binaries[..] {
            [] => bail!("{} has no binary", self.name),
            [only] => wanted.unwrap_or(&only.name),
            _ => wanted.or(self.default_run.as_deref()).unwrap_or(&self.name),
        };
        self.binaries.iter().find(|binary| binary.name == name).ok_or_else(|| {
            let names: Vec<_> = self.binaries.iter().map(|binary| &*binary.name).collect();
            anyhow!("{} has no binary named `{name}`; it has {}", self.name, names.join(", "))
        })
    }
}
