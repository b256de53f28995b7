//! Has rustc turn a crate, and all that it uses, into LLVM IR or into an executable.
//!
//! Cargo would build all that a manifest lists, and with the user's profile. Here only the crates
//! that the program names are built, and as a judge builds.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use cargo_metadata::PackageId;
use gridjump_driver::{Compiled, Driver, Goal, Library, Unit};

#[derive(Clone, Debug)]
pub struct BuildPlan {
    pub unit: Unit,
    /// By the names that the crate knows them by.
    pub dependencies: BTreeMap<String, Arc<BuildPlan>>,
    /// The dependencies that Cargo builds, by those names too.
    pub prebuilt: BTreeMap<String, PackageId>,
}

impl From<Unit> for BuildPlan {
    fn from(unit: Unit) -> Self {
        Self { unit, dependencies: BTreeMap::new(), prebuilt: BTreeMap::new() }
    }
}

/// Why a crate was not built.
pub struct BuildError {
    /// One line.
    pub cause: String,
    /// rustc's errors, if the fault is the program's.
    pub report: Option<String>,
}

impl BuildError {
    pub fn because(cause: impl std::fmt::Display) -> Self {
        Self {
            cause: format!("{cause:#}").lines().next().unwrap_or_default().to_owned(),
            report: None,
        }
    }
}

pub struct Builder<'b> {
    pub driver: &'b Driver,
    /// Provided crates and procedural macros.
    pub prebuilt: &'b HashMap<PackageId, Library>,
    pub cfgs: &'b [String],
}

type Done = HashMap<*const BuildPlan, Arc<Compiled>>;

impl Builder<'_> {
    /// The IR of a binary, and then of each library that is linked into it.
    pub fn llvm_ir(&self, binary: &BuildPlan) -> Result<Vec<String>, BuildError> {
        let mut done = Done::new();
        let (mut linked, mut texts) = (vec![binary], Vec::new());
        while let Some(&user) = linked.get(texts.len()) {
            let compiled = self.compile(user, &Goal::LlvmIr, &mut done)?;
            for (name, library) in &user.dependencies {
                if compiled.links(name) && !linked.iter().any(|&it| std::ptr::eq(it, &**library)) {
                    linked.push(library);
                }
            }
            texts.push(compiled.llvm_ir().map_err(BuildError::because)?);
        }
        Ok(texts)
    }

    pub fn executable(&self, binary: &BuildPlan, goal: &Goal) -> Result<Arc<Compiled>, BuildError> {
        self.compile(binary, goal, &mut Done::new())
    }

    fn compile(
        &self,
        plan: &BuildPlan,
        goal: &Goal,
        done: &mut Done,
    ) -> Result<Arc<Compiled>, BuildError> {
        if let Some(compiled) = done.get(&std::ptr::from_ref(plan)) {
            return Ok(compiled.clone());
        }
        let mut unit = plan.unit.clone();
        unit.cfgs.extend_from_slice(self.cfgs);
        for (name, used) in &plan.dependencies {
            unit.externs.insert(name.clone(), self.compile(used, goal, done)?.library());
        }
        for (name, package) in &plan.prebuilt {
            unit.externs.extend(self.prebuilt.get(package).map(|it| (name.clone(), it.clone())));
        }
        let compiled = self.driver.compile(&unit, goal).map_err(BuildError::because)?;
        if !compiled.has_succeeded {
            return Err(BuildError {
                cause: format!("rustc cannot build {}: {}", unit.name, compiled.cause()),
                report: compiled.errors().next().map(|_| compiled.report()),
            });
        }
        Ok(done.entry(plan).or_insert(compiled.into()).clone())
    }
}
