//! What a node does with a job that passes one of the node's own limits. That never ends the job:
//! its units go back to their supervisors, and wait in the hub until a node can take them.

use super::outbox::Outbox;
use super::share::Share;
use crate::protocol::UnitId;
use crate::unit::Overflow;
use std::time::Instant;

/// A job is tried again after one lease, and then after twice as long each time, up to this many.
const MOST_LEASES: u32 = 16;

/// Whether a node takes a job's units.
#[derive(Default)]
pub struct Admission {
    /// Why it does not, and when it will again.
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

    fn refuse_for_now(&mut self, reason: String, out: &mut Outbox) {
        if self.refusal.is_none() {
            let leases = 2u32.saturating_pow(self.refusals).min(MOST_LEASES);
            self.refusal = Some((reason, Some(out.now + out.lease * leases)));
            self.refusals = self.refusals.saturating_add(1);
            out.status_is_urgent = true;
        }
    }
}

impl Share {
    /// The job's time here is up. Its units leave as they are, and nothing is computed again.
    pub fn dismiss(&mut self, reason: String, out: &mut Outbox) {
        self.admission.refusal = Some((reason, None));
        out.status_is_urgent = true;
        self.drain(out);
    }

    /// The worker has dropped the job's units, to make room for other jobs.
    pub fn evict(&mut self, reason: String, out: &mut Outbox) {
        self.admission.refuse_for_now(reason, out);
        for unit in Vec::from_iter(self.holdings.keys().copied()) {
            self.roll_back(unit, 0, out);
        }
    }

    /// A unit that had the node's memory to itself needs a larger node. Any other may fit one like this.
    pub fn overflow(&mut self, unit: UnitId, overflow: Overflow, out: &mut Outbox) {
        let mut least_memory = 0;
        if self.holdings.len() == 1 && self.admission.refusal.is_none() {
            let mebibytes = u32::try_from(overflow.memory >> 20).unwrap_or(u32::MAX);
            // It asked for more than this already if the node's owner overstates its `Memory`.
            let asked = self.holdings[&unit].place.least_memory;
            least_memory = if asked > mebibytes {
                asked.saturating_mul(2)
            } else {
                mebibytes.saturating_add(1)
            };
        } else {
            self.admission.refuse_for_now(overflow.reason, out);
        }
        self.roll_back(unit, least_memory, out);
    }
}
