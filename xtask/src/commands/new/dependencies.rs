//! What a new problem depends on.

use std::path::Path;

use gridjump_judge::{Site, SiteCrate};
use serde_json::Value;

use crate::home::{Home, read_toml, toml_string};

/// Most solutions use these where a site has them. Elsewhere they would only swell the bundle.
const ONLY_IF_PROVIDED: [&str; 2] = ["ac-library-rs", "proconio"];

/// The lines of `[dependencies]`, for the crate in `folder`.
pub fn lines(folder: &Path, site: Option<&Site>, home: &Home) -> Vec<String> {
    let declared = home.setting(&["dependencies"]).and_then(Value::as_object).into_iter().flatten();
    let libraries = declared.clone().filter(|(name, entry)| is_own_library(name, entry, home));
    let mut names: Vec<_> = libraries.map(|(name, _)| name.as_str()).collect();
    let own = names.clone();
    let added = declared.filter(|(name, entry)| is_added_for_solutions(name, entry, home));
    let added: Vec<_> = added.map(|(name, _)| name.as_str()).collect();
    names.extend(&added);
    names.extend(["grid-core", "itertools"].into_iter().chain(ONLY_IF_PROVIDED));
    names.sort_unstable();
    names.dedup();

    let line = |name: &str| match site.and_then(|site| site.crates.get(name)) {
        _ if own.contains(&name) => home.dependency(name, folder),
        Some(provided) => Some(at_sites_version(name, provided, home)),
        None if name == "itertools" => {
            home.dependency(name, folder).or(Some("itertools = \"0.16\"".into()))
        }
        None if name == "grid-core" || added.contains(&name) => home.dependency(name, folder),
        None => None,
    };
    names.into_iter().filter_map(line).collect()
}

/// Whether a published crate is declared for solutions, and not for the workspace's tests or tools.
fn is_added_for_solutions(name: &str, entry: &Value, home: &Home) -> bool {
    let is_tool = |name: &str| name == "xtask" || name.starts_with("gridjump-");
    let (mut by_solutions, mut by_others) = (false, false);
    for member in &home.members {
        let uses = |kind: &str| member.manifest[kind].get(name).is_some();
        by_solutions |= uses("dependencies") && !is_tool(&member.name);
        by_others |= uses("dependencies") || uses("dev-dependencies") || uses("build-dependencies");
        by_others |= is_tool(&member.name) && member.manifest["target"].to_string().contains(name);
    }
    entry.get("path").is_none() && !is_tool(name) && (by_solutions || !by_others)
}

fn is_own_library(name: &str, entry: &Value, home: &Home) -> bool {
    let Some(folder) = entry["path"].as_str().map(|path| home.root.join(path)) else {
        return false;
    };
    let package = entry["package"].as_str().unwrap_or(name);
    let has_library =
        |manifest: Value| manifest.get("lib").is_some() || folder.join("src/lib.rs").exists();
    !package.starts_with("gridjump-")
        && read_toml(&folder.join("Cargo.toml")).is_ok_and(has_library)
}

fn at_sites_version(name: &str, provided: &SiteCrate, home: &Home) -> String {
    let version = toml_string(
        &conflicting_requirement(name, &provided.version, home)
            .unwrap_or(format!("={}", provided.version)),
    );
    match &provided.features[..] {
        [] => format!("{name} = {version}"),
        features => {
            let features: Vec<_> = features.iter().map(|it| toml_string(it)).collect();
            format!("{name} = {{ version = {version}, features = [{}] }}", features.join(", "))
        }
    }
}

/// A member's requirement that rules out `version`. Cargo takes only one of two compatible
/// versions, so an exact requirement beside this one would stop every command in the workspace.
fn conflicting_requirement(name: &str, version: &str, home: &Home) -> Option<String> {
    let numbers = |text: &str| -> Vec<u64> {
        text.trim_start_matches(['=', '^', '~', ' '])
            .split('.')
            .map_while(|it| it.parse().ok())
            .collect()
    };
    let wanted = numbers(version);
    let fixed = wanted.iter().position(|&number| number > 0).map_or(wanted.len(), |at| at + 1);
    let tables = home.members.iter().map(|member| &member.manifest).chain(home.setting(&[]));
    let entries =
        tables.flat_map(|it| ["dependencies", "dev-dependencies"].map(|kind| &it[kind][name]));
    let mut requirements =
        entries.filter_map(|entry| entry.get("version").unwrap_or(entry).as_str());
    let rules_out = |requirement: &&str| {
        let asked = numbers(requirement);
        let is_other =
            if requirement.starts_with('=') { !wanted.starts_with(&asked) } else { asked > wanted };
        asked.starts_with(&wanted[..fixed]) && is_other
    };
    requirements.find(rules_out).map(str::to_owned)
}
