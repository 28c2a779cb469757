//! Deals the jobs of plans among the machines of a CI matrix.
//!
//! It goes by the order of the plans alone, never by what a machine has cached, so all deal alike.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Group, Plan};

/// One machine's part of all the plans that it is shown.
pub struct Shard {
    index: usize,
    /// How many jobs each shard has so far, and its index. The least comes first.
    loads: BinaryHeap<Reverse<(usize, usize)>>,
    /// Whether the modules are written out, and so must have their final binding numbers.
    needs_linking: bool,
}

impl Shard {
    /// The shard at `index`, from 0, among `count`.
    pub fn new(index: usize, count: usize, needs_linking: bool) -> Self {
        Self { index, loads: (0..count).map(|shard| Reverse((0, shard))).collect(), needs_linking }
    }

    /// Leaves in `plan` only the jobs of this shard.
    pub(crate) fn narrow(&mut self, plan: &mut Plan) {
        plan.is_shard = true;
        plan.coverage.iter_mut().for_each(|coverage| coverage.groups = 0..0);
        // Another shard may have the shader that includes one.
        plan.stageless.clear();
        let groups = std::mem::take(&mut plan.groups).into_iter();
        let (mut whole, mut split): (Vec<_>, Vec<_>) = groups.partition(|it| self.stays_whole(it));
        // The large ones first, so that the small ones can even out the loads.
        whole.sort_by_key(|group| Reverse(job_count(group)));
        whole.retain(|group| self.deal(job_count(group)));
        for group in &mut split {
            group.pipelines.clear();
            for unit in &mut group.units {
                unit.jobs.retain(|_| unit.wanted && self.deal(1));
            }
            group.units.retain(|unit| !unit.jobs.is_empty());
        }
        split.retain(|group| !group.units.is_empty());
        plan.groups = [whole, split].into_iter().flatten().collect();
    }

    /// Linking can renumber the stages of a pipeline, and translations are made after it.
    fn stays_whole(&self, group: &Group) -> bool {
        let emits = group.units.iter().any(|unit| !unit.emit.is_empty());
        !group.pipelines.is_empty() && (emits || self.needs_linking)
    }

    /// Gives `jobs` to the shard that has the fewest, and says whether that is this one.
    fn deal(&mut self, jobs: usize) -> bool {
        let Some(mut least) = self.loads.peek_mut() else { return false };
        least.0.0 += jobs;
        least.0.1 == self.index
    }
}

fn job_count(group: &Group) -> usize {
    group.units.iter().map(|unit| unit.jobs.len()).sum()
}
