//! The `<problem>... | --all` of several commands.

use anyhow::{Result, ensure};
use gridjump_judge::{Problem, Workspace};

use crate::console::note;
use crate::outcome::Outcome;

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Selection {
    /// Packages' names (boj-1600), or their numbers alone (1600)
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,

    /// Every package that has judge metadata
    #[arg(long)]
    all: bool,
}

impl Selection {
    pub fn is_empty(&self) -> bool {
        self.problems.is_empty() && !self.all
    }

    /// The chosen problems: at least one, and each once.
    pub fn resolve<'a>(&self, workspace: &'a Workspace) -> Result<Vec<&'a Problem>> {
        let mut chosen: Vec<_> = workspace.problems().filter(|_| self.all).collect();
        for name in &self.problems {
            let problem = workspace.problem(name)?;
            if chosen.iter().all(|earlier| earlier.name != problem.name) {
                chosen.push(problem);
            }
        }
        ensure!(!chosen.is_empty(), "no package here has [package.metadata.judge]; name one");
        Ok(chosen)
    }
}

/// Does `work` for every problem, whatever becomes of the others, and ends as the worst did.
pub fn for_each(
    problems: &[&Problem],
    mut work: impl FnMut(&Problem) -> Result<Outcome>,
) -> Result<Outcome> {
    if let [only] = problems {
        return work(only);
    }
    let (mut failed, mut broken) = (Vec::new(), Vec::new());
    for problem in problems {
        match work(problem) {
            Ok(Outcome::Passed) => {}
            Ok(Outcome::Failed) => failed.push(&*problem.name),
            Err(error) => {
                note!("error: {}: {error:#}", problem.name);
                broken.push(&*problem.name);
            }
        }
    }
    if !failed.is_empty() {
        note!("failed: {}", failed.join(", "));
    }
    ensure!(broken.is_empty(), "left undone: {}", broken.join(", "));
    Ok(if failed.is_empty() { Outcome::Passed } else { Outcome::Failed })
}
