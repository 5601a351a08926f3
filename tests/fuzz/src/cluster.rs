//! The input picks a job, and says which of its messages and records arrive as what. The job runs on
//! a worker's own scheduling code. It may fail or stall, but no node may crash or spin.

use crate::MAX_MEMORY;
use bytes::Bytes;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::Duration;
use xvm_simulation::{Faults, Job, Scenario, simulate_for};

const LEASE: Duration = Duration::from_millis(200);

static JOBS: LazyLock<[Job; 3]> = LazyLock::new(|| {
    [
        (include_str!("../../simulation/programs/tree.xml"), "tasks=4 grain=8"),
        (include_str!("../../simulation/programs/ring.xml"), "tasks=3 rounds=2 grain=6"),
        (include_str!("../../simulation/programs/nomads.xml"), "tasks=2 grain=8"),
    ]
    .map(|(source, inputs)| Job {
        step: Duration::from_micros(100),
        checkpoint_every: LEASE / 4,
        ..Job::new(source, inputs)
    })
});

/// Forgeries by their turn.
type Input = (u8, BTreeMap<u8, Vec<u8>>);

pub fn check(input: &[u8]) -> bool {
    postcard::from_bytes(input).map(run).is_ok()
}

/// Gives all that was sent. In every other variant, the coordinator's node is lost on the way.
fn run((variant, forgeries): Input) -> Vec<Bytes> {
    let sent = Rc::new(RefCell::new(Vec::new()));
    let log = sent.clone();
    let forger = move |bytes: Bytes| {
        let turn = u8::try_from(log.borrow().len()).ok();
        log.borrow_mut().push(bytes.clone());
        turn.and_then(|turn| forgeries.get(&turn)).map_or(bytes, |forged| forged.clone().into())
    };
    let beheadings = if variant % 2 == 1 { vec![LEASE / 3] } else { Vec::new() };
    let scenario = Scenario {
        lease: LEASE,
        memory: MAX_MEMORY,
        forger: Rc::new(forger),
        faults: Faults { beheadings, ..Faults::default() },
        ..Scenario::new(4, 0)
    };
    simulate_for(&JOBS[usize::from(variant) % JOBS.len()], &scenario, 8 * LEASE);
    sent.take()
}

/// Each message and record of each variant, in its own turn.
pub fn seeds() -> Vec<Vec<u8>> {
    let inputs = (0..2 * JOBS.len() as u8).flat_map(|variant| {
        let sent = (0..=u8::MAX).zip(run((variant, BTreeMap::new())));
        sent.map(move |(turn, bytes)| (variant, BTreeMap::from([(turn, bytes.to_vec())])))
    });
    inputs.map(|input: Input| postcard::to_stdvec(&input).unwrap()).collect()
}
