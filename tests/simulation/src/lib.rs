//! Runs a job on simulated nodes in virtual time.
//!
//! The nodes and groups are those of a real worker, and they run the real program. Only the clock, the
//! threads and NATS are replaced. One seed decides every delay and fault, so a run can be repeated.
#![forbid(unsafe_code)]

mod hub;
mod machine;
pub mod preference;
mod scenario;
mod world;

pub use scenario::{Faults, Forger, Job, Matchmakers, Scenario};

use std::time::Duration;
use xvm_cluster_core::protocol::End;

#[derive(Debug)]
pub struct Outcome {
    pub output: String,
    pub end: End,
    pub time: Duration,
    /// All the computing that was done, in the time of a node of speed 1.
    pub work: Duration,
    /// The speeds of the nodes, added up.
    pub capacity: f64,
    pub hub: HubLoad,
    /// How many nodes were killed.
    pub kills: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HubLoad {
    /// Deliveries to a subscriber.
    pub messages: u64,
    /// Records written, read and removed.
    pub requests: u64,
    pub busy: Duration,
    pub most_segments: usize,
}

impl Outcome {
    /// The share of the nodes' time that a job with this much `work` has made use of.
    pub fn efficiency(&self, work: Duration) -> f64 {
        work.as_secs_f64() / (self.capacity * self.time.as_secs_f64())
    }
}

/// # Panics
/// If the job has not ended after an hour of virtual time.
pub fn simulate(job: &Job, scenario: &Scenario) -> Outcome {
    let mut world = world::World::new(job, scenario);
    let end = world.run_for(Duration::from_secs(3600));
    world.outcome(end.unwrap_or_else(|| panic!("seed {} hangs", scenario.seed)))
}

/// For a job that meets forgeries, after which it need neither end nor be right.
pub fn simulate_for(job: &Job, scenario: &Scenario, time: Duration) -> Option<End> {
    world::World::new(job, scenario).run_for(time)
}
