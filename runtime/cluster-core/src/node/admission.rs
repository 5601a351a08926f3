//! Whether a node takes a job's groups. A job that passes one of the node's own limits is never ended
//! for it: its groups go back to their supervisors, and wait in the hub until a node can take them.

use super::outbox::Outbox;
use crate::group::Overflow;
use crate::protocol::PlacementKey;
use std::time::Instant;

/// A job is tried again after one lease, and then after twice as long each time, up to this many.
const MOST_LEASES: u32 = 16;

#[derive(Default)]
pub struct Admission {
    /// Why the node does not take them, and when it will again.
    refusal: Option<(String, Option<Instant>)>,
    refusals: u32,
}

impl Admission {
    pub fn refusal(&self) -> Option<&String> {
        self.refusal.as_ref().map(|(reason, _)| reason)
    }

    pub fn review(&mut self, now: Instant) {
        self.refusal.take_if(|(_, until)| until.is_some_and(|until| now >= until));
    }

    pub fn refuse_for_now(&mut self, reason: String, out: &mut Outbox) {
        if self.refusal.is_none() {
            let leases = 2u32.saturating_pow(self.refusals).min(MOST_LEASES);
            self.refusal = Some((reason, Some(out.now + out.lease * leases)));
            self.refusals = self.refusals.saturating_add(1);
            out.status_is_urgent = true;
        }
    }

    pub fn refuse_for_good(&mut self, reason: String, out: &mut Outbox) {
        self.refusal = Some((reason, None));
        out.status_is_urgent = true;
    }

    /// Gives the MiB that the next node must have for a group that has run out of memory here. `sole`
    /// is its placement if it had the memory to itself. Any other may fit a node like this one.
    pub fn overflow(
        &mut self,
        sole: Option<PlacementKey>,
        overflow: Overflow,
        out: &mut Outbox,
    ) -> u32 {
        let Some(place) = sole.filter(|_| self.refusal.is_none()) else {
            self.refuse_for_now(overflow.reason, out);
            return 0;
        };
        match u32::try_from(overflow.memory >> 20).unwrap_or(u32::MAX) {
            // The node's owner overstates its `Memory`.
            mebibytes if place.least_memory > mebibytes => place.least_memory.saturating_mul(2),
            mebibytes => mebibytes.saturating_add(1),
        }
    }
}
