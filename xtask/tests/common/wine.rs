//! Under Wine, puts the `wine_bridge` example in the place of Cargo and rustc.

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

/// A Windows build that was made by a Linux Cargo.
pub const IS_UNDER_WINE: bool = cfg!(windows) && env!("CARGO").as_bytes()[0] == b'/';

/// A folder that both Windows and Linux programs can name.
pub fn temp_dir() -> PathBuf {
    if IS_UNDER_WINE { r"Z:\tmp".into() } else { env::temp_dir() }
}

pub fn bridged(program: &str) -> Option<Command> {
    static TOOLS: LazyLock<PathBuf> = LazyLock::new(|| {
        let built = path::absolute(super::XTASK).unwrap().with_file_name("examples");
        let folder = path::absolute(env!("CARGO_TARGET_TMPDIR")).unwrap().join("bridge");
        fs::create_dir_all(&folder).unwrap();
        for tool in ["cargo.exe", "rustc.exe"] {
            fs::copy(built.join("wine_bridge.exe"), folder.join(tool)).unwrap();
        }
        folder
    });
    IS_UNDER_WINE.then(|| {
        let tool = |name: &str| TOOLS.join(name).with_extension("exe");
        let is_tool = Path::new(program).parent() == Some("".as_ref());
        let mut command = Command::new(if is_tool { tool(program) } else { program.into() });
        command.env("CARGO", tool("cargo")).env("RUSTC", tool("rustc")).env("TMP", temp_dir());
        command
    })
}
