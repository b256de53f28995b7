//! Takes the problems that the browser sends to `watch --listen`.

use std::collections::BTreeSet;

use anyhow::Result;

use super::worker::{RoundArgs, Task, Worker};
use crate::commands::new::companion::{Batch, Posting};
use crate::commands::new::scaffold::{Scaffold, Taken};

#[derive(Default)]
pub struct Arrivals {
    /// The contest of which a problem was opened last.
    opened: Option<Batch>,
    /// New problems of one site have the same dependencies, so those are built for one of them.
    warm_sites: BTreeSet<Option<&'static str>>,
    warm_ups: Vec<Worker>,
}

impl Arrivals {
    pub fn take(&mut self, posting: Posting, flags: &RoundArgs) -> Result<()> {
        let (batch, mut scaffold) = (posting.batch.clone(), Scaffold::new(None)?);
        let facts = posting.into_facts();
        let (package, taken) = scaffold.take(&facts, batch.size > 1);
        if taken? == Taken::Created && (batch.size < 2 || self.opened.as_ref() != Some(&batch)) {
            scaffold.open(&package, &facts);
            self.opened = Some(batch);
        }
        self.warm_ups.retain_mut(|worker| !worker.has_ended());
        if self.warm_sites.insert(facts.site()) {
            self.warm_ups.push(Worker::prepare_silent(flags)?.start(Task::WarmUp, &package));
        }
        Ok(())
    }
}
