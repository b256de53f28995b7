//! Where a bundle goes.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use gridjump_bundler::Bundle;
use gridjump_judge::Workspace;

use crate::console::{Console, note, short};
use crate::files;

pub enum Destination {
    Stdout,
    File(PathBuf),
}

impl Destination {
    pub fn choose(output: Option<&Path>, workspace: &Workspace, label: &str) -> Result<Self> {
        let Some(path) = output else {
            let name = format!("{label}.rs");
            return Ok(Self::File(workspace.target_dir.join("bundle").join(name)));
        };
        if path == Path::new("-") {
            return Ok(Self::Stdout);
        }
        ensure!(!path.is_dir(), "-o: {} is a folder; name a file in it", path.display());
        ensure!(
            !is_users_work(path, workspace),
            "-o: {} is one of a package's own files",
            path.display()
        );
        Ok(Self::File(path.to_owned()))
    }

    pub fn write(&self, bundle: &Bundle, facts: &str) -> Result<()> {
        match self {
            Self::Stdout => {
                Console::Stdout.write_all(bundle.source.as_bytes())?;
                note!("{facts}");
            }
            Self::File(path) => {
                let place = path.canonicalize().ok();
                let is_here =
                    |source: &PathBuf| place.is_some() && source.canonicalize().ok() == place;
                let is_source = bundle.sources.iter().any(is_here);
                ensure!(!is_source, "-o: the bundle is made from {}", path.display());
                files::replace(path, bundle.source.as_bytes())?;
                writeln!(Console::Stdout, "{}: {facts}", short(path))?;
            }
        }
        Ok(())
    }

    pub fn untouched(&self) -> String {
        match self {
            Self::File(path) if path.exists() => {
                format!("nothing was written; the earlier {} is untouched", short(path))
            }
            _ => "nothing was written".to_owned(),
        }
    }
}

/// Whether a file exists, and is a package's manifest, source or testdata.
fn is_users_work(path: &Path, workspace: &Workspace) -> bool {
    let Ok(path) = path.canonicalize() else { return false };
    let is_source_folder = |folder: &Path| {
        ["src", "tests", "lab", "testdata"].iter().any(|name| folder.ends_with(name))
            && folder.with_file_name("Cargo.toml").exists()
    };
    let targets =
        workspace.packages.iter().flat_map(|package| package.binaries.iter().chain(&package.lab));
    let mut roots = targets.filter_map(|target| target.source.canonicalize().ok());
    ["Cargo.toml", "Cargo.lock", "build.rs"].iter().any(|name| path.ends_with(name))
        || path.ancestors().any(is_source_folder)
        || roots.any(|root| root == path)
}
