//! What goes into a search, and what comes out.

use std::time::Duration;

use anyhow::Result;
use gridjump_driver::CpuLock;
use gridjump_input::{Sample, Source};
use gridjump_judge::{Case, Program, Rules};

use crate::{CheckedSolver, Compared, Extremes, Finding, LargeInputs, Reference, SmallStats};

pub struct Plan<'a> {
    pub rules: &'a Rules,
    pub solver: Program,
    /// `None` for a program that is not ours to build.
    pub checked: Option<&'a CheckedSolver<'a>>,
    pub reference: Option<&'a Reference>,
    /// The problem's own. The reference must get them right.
    pub cases: &'a [Case],
    /// The texts of those that are not large.
    pub samples: &'a [Sample],
    /// Every number that is printed is below this.
    pub modulus: Option<u64>,
    /// Whether the solver has the word `inf` in its source, as an answer may be.
    pub may_print_inf: bool,
    /// The cases whose output nothing has found right, so that an overflow may have spoiled it.
    pub unconfirmed_cases: &'a [Case],
    pub large: Option<LargeInputs<'a>>,
    /// Of small inputs. With none, that step is left out.
    pub sources: &'a [Box<dyn Source + 'a>],
    pub seed: u64,
    /// For small inputs. Large ones take as long as they need.
    pub search_time: Duration,
    pub shrink_time: Duration,
    pub cpu: CpuLock,
}

impl Plan<'_> {
    pub(crate) fn has_inputs(&self) -> bool {
        self.large.is_some() || !self.sources.is_empty() || !self.unconfirmed_cases.is_empty()
    }
}

pub enum Event<'a> {
    /// In inputs or in seconds.
    Progress {
        done: usize,
        total: usize,
    },
    LargePassed(&'a Extremes),
    NoOverflow,
    Compared(Compared),
    /// If an input has failed, it is shrunk next.
    SmallSearched(&'a SmallStats),
    Found(&'a Finding),
}

pub(crate) type OnEvent<'a> = &'a mut dyn FnMut(Event) -> Result<()>;

#[derive(Default)]
pub struct Summary {
    /// At most an overflow and one other.
    pub findings: Vec<Finding>,
    pub large: Extremes,
    pub compared: Option<Compared>,
    pub small: Option<SmallStats>,
    /// Whether the output for any generated input was found right or wrong.
    pub has_judged_outputs: bool,
    /// Whether the solver does not build with overflow checks.
    pub lacks_overflow_checks: bool,
}
