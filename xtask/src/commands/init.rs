//! `xtask init`

mod library;
mod update;

use std::fs;
use std::io::Write;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::console::{Console, short};
use crate::files;
use crate::home::{self, Home, lookup, toml_string};
use crate::invocation::{self, quoted};
use crate::outcome::Outcome;

const WORKSPACE: &str = r#"[workspace]
resolver = "3"
members = ["crates/*"]

[workspace.package]
version = "0.1.0"
edition = "2024"

# Defaults for every problem; its own [package.metadata.judge] overrides them.
[workspace.metadata.judge]
time-limit-ms = 2000
memory-limit-mb = 256

[workspace.lints.rust]
unexpected_cfgs = { level = "warn", check-cfg = ["cfg(ONLINE_JUDGE, atcoder)"] }

[workspace.dependencies]
grid-core = { path = "crates/grid-core" }
itertools = "0.16"
"#;

const SMALL_TESTS: &str =
    "# Without these, `cargo test` takes several times the disk space for each problem.
[profile.test]
debug = false
incremental = false
strip = true
";

const SMALL_LABS: &str = r#"# Every problem's test and lab link this.
[profile.test.package.gridjump-judge]
opt-level = "s"
"#;

/// By git. The second holds the logins of `submitter`, which runs in the workspace's root.
const IGNORED: [&str; 2] = ["target", ".submitter_cookies.json"];

/// Make a workspace of your own, with a copy of grid-core to grow into your library
#[derive(clap::Args)]
pub struct Args {
    /// Where; a workspace that exists gets what it lacks
    #[arg(default_value = ".")]
    dir: PathBuf,

    /// Also depend on gridjump-lab, which shrinks failing inputs, from this repository
    #[arg(long, value_name = "GIT-URL", value_parser = git_url)]
    from: Option<String>,

    /// Only bring the workspace's grid-core up to this xtask's, keeping your edits
    #[arg(long, conflicts_with = "from")]
    update: bool,
}

fn git_url(text: &str) -> Result<String, &'static str> {
    if let Some(folder) = path::absolute(text).ok().filter(|folder| folder.is_dir()) {
        let folder = folder.to_string_lossy().replace('%', "%25").replace('#', "%23");
        return Ok(format!("file:///{}", folder.replace('\\', "/").trim_start_matches('/')));
    }
    let is_url = text.contains("://") && !text.contains(char::is_control);
    is_url
        .then(|| text.to_owned())
        .ok_or("expected a folder, or a URL such as https://… or ssh://…")
}

pub fn run(args: Args) -> Result<Outcome> {
    let mut root = path::absolute(&args.dir)?;
    if args.update {
        ensure!(root.is_dir(), "{} is not a folder", args.dir.display());
        return update::run(&Home::at(home::root_around(&root)?)?).map(|()| Outcome::Passed);
    }
    ensure!(!root.ancestors().any(Path::is_file), "{} is not a folder", args.dir.display());
    fs::create_dir_all(&root).with_context(|| format!("cannot create {}", args.dir.display()))?;
    let out = &mut Console::Stdout;
    let create = |path: PathBuf, text: &str| {
        files::create(&path, text.as_bytes())?;
        anyhow::Ok(writeln!(Console::Stdout, "created {}", short(&path))?)
    };

    let mut has_grid_core = false;
    let mut to_add = Vec::new();
    if root.join("Cargo.toml").exists() {
        // Cargo reads no workspace in which a crate that others use is missing.
        if let Some(folder) = root.ancestors().find_map(missing_grid_core) {
            let mut lost = library::files_with_origin();
            lost.retain(|name, _| folder.join(name).symlink_metadata().is_err());
            lost.iter().try_for_each(|(name, text)| files::create(&folder.join(name), text))?;
            writeln!(out, "created {}", short(&folder))?;
        }
        root = home::root_around(&root)?;
        let home = Home::at(root.clone())?;
        has_grid_core = home.dependency("grid-core", &root).is_some();
        to_add = lacks(&home, args.from.as_deref());
    } else {
        let lab = args
            .from
            .as_deref()
            .map(|url| [&lab_line(url), &lab_patch(url), SMALL_LABS].join("\n"));
        let lab = lab.unwrap_or_default();
        create(root.join("Cargo.toml"), &format!("{WORKSPACE}{lab}\n{SMALL_TESTS}"))?;
    }

    let library = root.join("crates").join("grid-core");
    if !has_grid_core && library.symlink_metadata().is_err() {
        files::create_folders(&root, &[(&library, &library::files_with_origin())])?;
        writeln!(out, "created {}", short(&library))?;
    }
    let ignored = root.join(".gitignore");
    if ignored.symlink_metadata().is_err() {
        create(ignored, &IGNORED.map(|name| format!("/{name}\n")).concat())?;
    } else {
        let text = fs::read_to_string(&ignored).unwrap_or_default();
        for name in IGNORED.into_iter().filter(|name| !text.contains(name)) {
            writeln!(out, "Add the line /{name} to {}", short(&ignored))?;
        }
    }

    if !to_add.is_empty() {
        let manifest = root.join("Cargo.toml");
        writeln!(out, "Add to {}, merging any table that it has already:\n", short(&manifest))?;
        to_add
            .join("\n")
            .lines()
            .try_for_each(|line| writeln!(out, "{}", format!("    {line}").trim_end()))?;
        writeln!(out)?;
    }
    print_next_steps(&args.dir)?;
    Ok(Outcome::Passed)
}

/// Where the workspace at `root` expects a grid-core of its own that is not there.
fn missing_grid_core(root: &Path) -> Option<PathBuf> {
    let manifest = home::read_toml(&root.join("Cargo.toml")).ok()?;
    let path = match lookup(manifest.get("workspace")?, &["dependencies", "grid-core"]) {
        Some(declared) => declared.get("path")?.as_str()?,
        // Members may name its folder themselves, and only Cargo knows whether they do.
        None => Home::at(root.to_owned()).is_err().then_some("crates/grid-core")?,
    };
    let folder = Some(root.join(path)).filter(|it| it.starts_with(root) && !path.contains(".."))?;
    let has_library = home::read_toml(&folder.join("Cargo.toml"))
        .is_ok_and(|it| it.get("lib").is_some() || folder.join("src/lib.rs").exists());
    (!has_library).then_some(folder)
}

/// What a manifest that we did not write should gain. It is the user's, so we do not edit it.
fn lacks(home: &Home, lab_url: Option<&str>) -> Vec<String> {
    let mut parts = Vec::new();
    if home.ensure_takes_in("any-problem").is_err() {
        parts.push("[workspace]\nmembers = [\"crates/*\"]\n".to_owned());
    }
    if let Some(url) = lab_url.filter(|_| home.dependency("gridjump-lab", &home.root).is_none()) {
        parts.push(format!("[workspace.dependencies]\n{}", lab_line(url)));
        let is_elsewhere = home.member("grid-core").is_none()
            && home.setting(&["dependencies", "grid-core"]).is_some();
        parts.extend((!is_elsewhere).then(|| lab_patch(url)));
        parts.push(SMALL_LABS.to_owned());
    }
    if lookup(&home.manifest, &["profile", "test"]).is_none() {
        parts.push(SMALL_TESTS.to_owned());
    }
    parts
}

fn lab_line(url: &str) -> String {
    format!("gridjump-lab = {{ git = {} }}\n", toml_string(url))
}

fn lab_patch(url: &str) -> String {
    format!(
        "# The lab takes your parsers and grids, so it must use your grid-core.\n\
         [patch.{}]\ngrid-core = {{ path = \"crates/grid-core\" }}\n",
        toml_string(url)
    )
}

fn print_next_steps(folder: &Path) -> Result<()> {
    let out = &mut Console::Stdout;
    let mut xtask = quoted(&invocation::executable().to_string_lossy());
    writeln!(out, "Next:")?;
    // `cargo xtask` works only in our own checkout.
    if let Some(source) = invocation::source_folder() {
        writeln!(out, "  cargo install --locked --path {}", quoted(&source.to_string_lossy()))?;
        xtask = "xtask".to_owned();
    }
    if folder != Path::new(".") {
        writeln!(out, "  cd {}", quoted(&folder.to_string_lossy()))?;
    }
    Ok(writeln!(out, "  {xtask} watch --listen --copy")?)
}
