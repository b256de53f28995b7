//! Spells our own commands so that advice works where it is printed.

use std::env;
use std::path::{Path, PathBuf};

/// What to type for this tool, here: `cargo xtask`, `xtask`, or its path.
pub fn xtask() -> String {
    let is_here = |root: &Path| env::current_dir().is_ok_and(|here| here.starts_with(root));
    if source_folder().is_some_and(|folder| folder.parent().is_some_and(is_here)) {
        return "cargo xtask".to_owned();
    }
    quoted(&executable().to_string_lossy())
}

/// Our package's folder, if `cargo xtask` started us.
pub fn source_folder() -> Option<PathBuf> {
    let is_ours = env::var_os("CARGO_PKG_NAME")? == env!("CARGO_PKG_NAME");
    env::var_os("CARGO_MANIFEST_DIR").filter(|_| is_ours).map(PathBuf::from)
}

/// This executable: its bare name if the `PATH` leads to it, or else its whole path.
pub fn executable() -> PathBuf {
    let Ok(ours) = env::current_exe() else { return "xtask".into() };
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let name = format!("xtask{}", env::consts::EXE_SUFFIX);
    let first = folders.iter().find_map(|folder| folder.join(&name).canonicalize().ok());
    // On Windows, `cargo run` puts the target directory on the `PATH`.
    let is_installed =
        source_folder().is_none() && first.is_some() && first == ours.canonicalize().ok();
    if is_installed { "xtask".into() } else { ours }
}

/// One word for the shell: a POSIX one, or on Windows PowerShell.
pub fn quoted(text: &str) -> String {
    let is_plain = |letter: char| {
        letter.is_alphanumeric() || "._-:".contains(letter) || std::path::is_separator(letter)
    };
    if text.chars().all(is_plain) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', if cfg!(windows) { "''" } else { r"'\''" }))
}
