//! What a judge's operating system says about the `target_*` cfgs.

/// The values that each cfg can have on a machine that runs rustc under one system.
pub struct Platform {
    pub os: &'static str,
    /// Stands for the system when Cargo chooses dependencies.
    pub triple: &'static str,
    family: &'static str,
    vendor: &'static str,
    environments: &'static [&'static str],
}

const PLATFORMS: [Platform; 3] = [
    Platform {
        os: "linux",
        triple: "x86_64-unknown-linux-gnu",
        family: "unix",
        vendor: "unknown",
        environments: &["gnu", "musl"],
    },
    Platform {
        os: "macos",
        triple: "aarch64-apple-darwin",
        family: "unix",
        vendor: "apple",
        environments: &[""],
    },
    Platform {
        os: "windows",
        triple: "x86_64-pc-windows-msvc",
        family: "windows",
        vendor: "pc",
        environments: &["gnu", "msvc"],
    },
];

/// No judge says which it has, so the choice among these stays in the bundle.
const ARCHITECTURES: [&str; 3] = ["x86_64", "x86", "aarch64"];

impl Platform {
    pub fn named(os: &str) -> Option<&'static Self> {
        PLATFORMS.iter().find(|platform| platform.os == os)
    }

    /// `None` on a machine of a kind that the tables above leave out.
    pub fn of_this_machine() -> Option<&'static Self> {
        let is_usual = ARCHITECTURES.contains(&std::env::consts::ARCH);
        Self::named(std::env::consts::OS).filter(|_| is_usual)
    }

    /// Whether a cfg is set, or `None` if the system alone does not decide that.
    pub fn option(&self, name: &str, value: Option<&str>) -> Option<bool> {
        let possible: &[&str] = match (name, value) {
            ("unix" | "windows", None) => return Some(name == self.family),
            ("target_os", _) => &[self.os],
            ("target_family", _) => &[self.family],
            ("target_vendor", _) => &[self.vendor],
            ("target_env", _) => self.environments,
            ("target_arch", _) => &ARCHITECTURES,
            ("target_endian", _) => &["little"],
            ("target_pointer_width", _) => &["32", "64"],
            _ => return None,
        };
        let is_possible = value.is_some_and(|value| possible.contains(&value));
        (!is_possible || possible.len() == 1).then_some(is_possible)
    }
}
