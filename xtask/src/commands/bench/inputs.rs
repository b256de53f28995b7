//! The inputs that `bench` times: the lab's, or else those of the problem's description.

use std::fs::{self, File};
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use gridjump_input::Description;
use gridjump_judge::{Case, Problem};
use gridjump_stress::lab_messages::{Request, Workloads};
use gridjump_stress::{LargeInputs, Reference};

use crate::description;
use crate::lab::{self, LabBinary};

pub enum Source {
    Lab(LabBinary),
    /// Its inputs have no answers, since a brute force cannot give them.
    Description(Description),
}

impl Source {
    pub fn of(problem: &Problem, scale: u32) -> Result<Self> {
        if !lab::is_filled_in(problem)
            && let Some(checked) = description::checked(problem)?
        {
            ensure!(scale == 1, "--scale is for a lab; change the limits in `input`");
            return Ok(Self::Description(checked.description));
        }
        let advice = "describe the problem's `input` in its Cargo.toml, or give it a lab";
        Ok(Self::Lab(LabBinary::build(problem).context(advice)?))
    }

    /// Writes the inputs into `folder`.
    pub fn cases(&self, problem: &Problem, folder: &Path, scale: u32) -> Result<Vec<Case>> {
        let path = |index: usize| folder.join(format!("{index}.in"));
        let mut names = Vec::new();
        match self {
            Self::Lab(lab) => {
                let request = Request::Workloads { folder: folder.into(), scale };
                Workloads { names } = lab.ask(&request, Stdio::null())?;
            }
            Self::Description(description) => {
                let inputs = LargeInputs::new(description, problem.target_dir());
                let made = inputs.of_shapes(|_, _| {});
                for input in made.map_err(|error| description::with_place(error, problem))? {
                    fs::write(path(names.len()), inputs.text_of(&input)?)?;
                    names.push(input.name);
                }
            }
        }
        let case = |(index, name)| Case { name, input: path(index), answer: None };
        Ok(names.into_iter().enumerate().map(case).collect())
    }

    /// Gives the case its answer, if there can be one.
    pub fn answer(&self, problem: &Problem, case: &mut Case) -> Result<()> {
        let Self::Lab(lab) = self else { return Ok(()) };
        let reference = Reference::patient(lab.reference());
        let answer = reference.answer(&problem.metadata()?.rules, File::open(&case.input)?)?;
        Ok(fs::write(case.answer.insert(case.input.with_extension("out")), answer)?)
    }
}
