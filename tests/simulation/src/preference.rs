//! What it is worth to prefer reliable nodes, when a fifth of the nodes are flaky.

use crate::{Faults, Job, Matchmakers, Scenario, simulate};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;
use xvm_classad::Ad;
use xvm_cluster_core::matchmaking::NodeRecord;
use xvm_cluster_core::matchmaking::{Fit, Matchmaker};
use xvm_cluster_core::matchmaking::{History, Matcher, Pool};
use xvm_cluster_core::protocol::{Constraint, Ending, NodeId};

const TASK: Duration = Duration::from_secs(10);
const ROUNDS: usize = 3;
/// The mean time between a flaky node's failures.
const UPTIME: Duration = Duration::from_secs(30);

/// Means over a series of jobs.
#[derive(Debug)]
pub struct Series {
    pub time: Duration,
    pub retries: f64,
}

/// Runs `jobs` jobs in a row on equally fast nodes, each of three rounds of `tasks` tasks. If it
/// `learns`, each job is matched with the history of those before it, and otherwise with none. The
/// matchmaker is never told which nodes are flaky.
pub fn run_series(nodes: usize, tasks: usize, jobs: u32, learns: bool) -> Series {
    let heavy_step = TASK / 100;
    let inputs = format!("tasks={tasks} rounds={ROUNDS} grain=100");
    let job = Job { heavy_step, ..Job::new(include_str!("../programs/flat.xml"), &inputs) };
    let faults = Faults { flaky: 0.2, uptime: Some(UPTIME), ..Faults::default() };
    let (mut history, mut time, mut retries) = (History::default(), Duration::ZERO, 0);
    for seed in 0..jobs {
        let (faults, matchmakers) = (faults.clone(), matchmakers(history.clone()));
        let scenario = Scenario {
            speed_spread: 1.0,
            faults,
            matchmakers,
            ..Scenario::new(nodes, seed.into())
        };
        let outcome = simulate(&job, &scenario);
        assert_eq!(outcome.end.ending, Ending::Succeeded);
        (time, retries) = (time + outcome.time, retries + outcome.end.stats.retries);
        if learns {
            history.record(&seed.to_string(), "users", &outcome.end.stats);
        }
    }
    Series { time: time / jobs, retries: retries as f64 / f64::from(jobs) }
}

fn matchmakers(history: History) -> Matchmakers {
    Rc::new(move |scenario| {
        let record = |index| NodeRecord {
            id: index as u64,
            name: Scenario::name_of(index),
            addresses: Vec::new(),
            ad: Ad::default(),
        };
        let pool = Pool::new((0..scenario.nodes).map(record).collect(), history.clone());
        Box::new(ByIndex(Matcher::new(&BTreeMap::new(), pool)))
    })
}

/// A real matcher, to which a node that was started again is the same node.
struct ByIndex(Matcher);

impl Matchmaker for ByIndex {
    fn fit(&mut self, constraint: &Constraint, node: NodeId) -> Option<Fit> {
        self.0.fit(constraint, NodeId(Scenario::index_of(node) as u64))
    }

    fn node_count(&self) -> usize {
        self.0.node_count()
    }
}
