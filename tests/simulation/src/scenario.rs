//! What is simulated.

use bytes::Bytes;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;
use xvm_bytecode::Program;
use xvm_cluster_core::matchmaking::{Fit, Matchmaker};
use xvm_cluster_core::protocol::{Constraint, NodeId};
use xvm_jobs::Inputs;

pub struct Job {
    pub program: Arc<Program>,
    pub inputs: Inputs,
    /// What an instruction takes on a node of speed 1.
    pub step: Duration,
    /// What a `SQRT` takes, which so stands for a piece of real work.
    pub heavy_step: Duration,
    pub checkpoint_every: Duration,
}

#[derive(Clone)]
pub struct Scenario {
    pub seed: u64,
    /// They are named N01, N02, ..., and have one thread each.
    pub nodes: usize,
    /// The fastest is at most this many times as fast as the slowest.
    pub speed_spread: f64,
    pub lease: Duration,
    /// From a node to the hub.
    pub latency: Duration,
    pub faults: Faults,
    pub matchmakers: Matchmakers,
    /// Each node's, in bytes.
    pub memory: u64,
    pub forger: Forger,
}

/// Sees the job's spec, each message and each record on its way, and says what arrives.
pub type Forger = Rc<dyn Fn(Bytes) -> Bytes>;

/// Makes the matchmaker for a coordinator.
pub type Matchmakers = Rc<dyn Fn(&Scenario) -> Box<dyn Matchmaker>>;

/// Each share is of all messages; a request for a record is only ever late.
#[derive(Clone, Debug, Default)]
pub struct Faults {
    pub lost: f64,
    pub repeated: f64,
    pub late: f64,
    /// How late at most.
    pub lateness: Duration,
    /// The mean time after which a flaky node is killed, drained, or stopped for longer than a lease.
    pub uptime: Option<Duration>,
    /// The share of the nodes that are flaky.
    pub flaky: f64,
    /// The mean time after which a node drops the job to make room for another, or one time in ten
    /// finds its time up. Only flaky nodes do the latter.
    pub evictions: Option<Duration>,
    /// When the coordinator's node and the main task's are killed.
    pub beheadings: Vec<Duration>,
}

impl Job {
    /// One of `programs/`.
    pub fn new(source: &str, inputs: &str) -> Job {
        let compiled = xvm_xml::compile_source("program.xml", source, &Default::default());
        let program = compiled.unwrap_or_else(|errors| panic!("{errors}")).program;
        Job::of(Arc::new(program), Inputs::parse(inputs.split_whitespace()).expect("NAME=VALUE"))
    }

    pub fn of(program: Arc<Program>, inputs: Inputs) -> Job {
        let (step, heavy_step) = (Duration::from_nanos(20), Duration::from_millis(5));
        Job { program, inputs, step, heavy_step, checkpoint_every: Duration::from_secs(30) }
    }
}

impl Scenario {
    /// With no faults.
    pub fn new(nodes: usize, seed: u64) -> Scenario {
        Scenario {
            seed,
            nodes,
            speed_spread: 8.0,
            lease: Duration::from_secs(5),
            latency: Duration::from_micros(250),
            faults: Faults::default(),
            matchmakers: Rc::new(|scenario| Box::new(AllAlike(scenario.nodes))),
            memory: u64::MAX,
            forger: Rc::new(|bytes| bytes),
        }
    }

    /// Which node, counted from 0, has this id. One that is started again gets another id.
    pub fn index_of(node: NodeId) -> usize {
        node.0 as u32 as usize
    }

    pub fn name_of(index: usize) -> String {
        format!("N{:02}", index + 1)
    }

    /// They are spread evenly among the others.
    pub fn is_flaky(&self, index: usize) -> bool {
        let among_first = |nodes: usize| (nodes as f64 * self.faults.flaky) as usize;
        among_first(index + 1) > among_first(index)
    }
}

impl Faults {
    /// This share of the messages is lost, as many are repeated, and as many are up to a second late.
    pub fn of_messages(share: f64) -> Faults {
        let lateness = Duration::from_secs(1);
        Faults { lost: share, repeated: share, late: share, lateness, ..Faults::default() }
    }
}

struct AllAlike(usize);

impl Matchmaker for AllAlike {
    fn fit(&mut self, _: &Constraint, _: NodeId) -> Option<Fit> {
        Some(Fit::default())
    }

    fn node_count(&self) -> usize {
        self.0
    }
}
