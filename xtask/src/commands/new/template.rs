//! The files of a new problem. A title or a URL goes into the manifest alone, never into source.

use toml::Value;

use super::home::{Files, Home};

/// What is known about a problem before it is solved.
#[derive(Default)]
pub struct Facts {
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit_ms: Option<i64>,
    pub memory_limit_mb: Option<i64>,
    pub samples: Vec<Sample>,
}

#[derive(serde::Deserialize)]
pub struct Sample {
    input: String,
    output: String,
}

pub fn crate_files(package: &str, facts: &Facts, home: &Home) -> Files {
    let main = if home.offers("grid-core") {
        include_str!("template/main.rs.txt")
    } else {
        include_str!("template/main-alone.rs.txt")
    };
    let mut files = vec![("src/main.rs", main)];
    if home.offers("gridjump-lab") {
        files.push(("lab.rs", include_str!("template/lab.rs.txt")));
        files.push(("tests/testdata.rs", include_str!("template/testdata.rs.txt")));
    } else {
        files.push(("tests/testdata.rs", include_str!("template/testdata-alone.rs.txt")));
    }
    let mut files: Files = files.iter().map(|&(path, text)| (path.into(), text.into())).collect();
    files.push(("Cargo.toml".into(), manifest(package, facts, home)));
    files
}

pub fn sample_files(facts: &Facts) -> Files {
    let file = |name, text: &str| match text {
        _ if text.is_empty() || text.ends_with('\n') => (name, text.to_owned()),
        _ => (name, format!("{text}\n")),
    };
    let pair = |(number, sample): (u32, &Sample)| {
        let name = format!("sample-{number}");
        [file(format!("{name}.in"), &sample.input), file(format!("{name}.out"), &sample.output)]
    };
    (1..).zip(&facts.samples).flat_map(pair).collect()
}

fn manifest(package: &str, facts: &Facts, home: &Home) -> String {
    let inherit = |key| home.setting(&["package", key]).map(|_| format!("{key}.workspace = true"));
    let limit = |key, known: Option<i64>, usual| {
        let default = || home.setting(&["metadata", "judge", key]).and_then(Value::as_integer);
        format!("{key} = {}", known.or_else(default).unwrap_or(usual))
    };
    let mut lines = vec!["[package]".into(), format!("name = \"{package}\"")];
    lines.push(inherit("version").unwrap_or("version = \"0.1.0\"".into()));
    lines.push(inherit("edition").unwrap_or("edition = \"2021\"".into()));
    lines.extend(inherit("license"));

    lines.push("\n[package.metadata.judge]".into());
    lines.push(format!("title = {}", quote(facts.title.as_deref().unwrap_or(package))));
    lines.extend(facts.url.as_deref().map(|url| format!("url = {}", quote(url))));
    lines.push(limit("time-limit-ms", facts.time_limit_ms, 2000));
    lines.push(limit("memory-limit-mb", facts.memory_limit_mb, 256));

    lines.push("\n[dependencies]".into());
    lines.extend(dependency("grid-core", home));
    lines.push(dependency("itertools", home).unwrap_or("itertools = \"0.16\"".into()));
    if let Some(lab) = dependency("gridjump-lab", home) {
        lines.push(format!("\n[dev-dependencies]\n{lab}"));
        lines.push(format!("\n[[example]]\nname = \"{package}-lab\"\npath = \"lab.rs\""));
    }
    lines.extend(home.setting(&["lints"]).map(|_| "\n[lints]\nworkspace = true".into()));
    lines.join("\n") + "\n"
}

fn dependency(name: &str, home: &Home) -> Option<String> {
    if home.setting(&["dependencies", name]).is_some() {
        return Some(format!("{name}.workspace = true"));
    }
    let path = format!("../../{}", home.member(name)?.display());
    Some(format!("{name} = {{ path = {} }}", quote(&path)))
}

/// A TOML string on one line. JSON's escapes are all valid in TOML, which only adds DEL.
fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\x7F', "\\u007f")
}
