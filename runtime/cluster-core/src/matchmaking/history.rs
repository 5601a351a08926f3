//! Which node served whom and what it lost, and the Reliability and ResourceRank that follow.

use crate::protocol::Stats;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// PageRank's d.
const DAMPING: f64 = 0.85;
const LOWEST_RANK: f64 = 1.0 - DAMPING;
/// Each round shrinks the error by the damping factor at least, so these reach a double's precision.
const MAX_ROUNDS: usize = 300;
/// Beside a node's latest job, all its earlier ones count as this many tasks at most.
const REMEMBERED_TASKS: f64 = 100.0;
const REMEMBERED_JOBS: usize = 256;

/// Organisations are in lower case, since `==` on their names ignores case.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct History {
    nodes: BTreeMap<String, Service>,
    /// The latest, so that a job whose end is recorded twice counts once.
    jobs: VecDeque<String>,
    job_count: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
struct Service {
    organization: String,
    /// For each organisation, how many of its jobs the node served without losing a task.
    served: BTreeMap<String, u64>,
    finished: f64,
    lost: f64,
    /// The value of `job_count` when the node was last there.
    seen: u64,
}

impl History {
    /// Notes that a node is there, and whose it is.
    pub fn meet(&mut self, node: &str, organization: &str) {
        let service = self.nodes.entry(node.into()).or_default();
        service.organization = organization.to_ascii_lowercase();
        service.seen = self.job_count;
    }

    /// Adds a job of `organization` that has ended.
    pub fn record(&mut self, job: &str, organization: &str, stats: &Stats) {
        if self.jobs.iter().any(|known| known == job) {
            return;
        }
        self.jobs.push_front(job.into());
        self.jobs.truncate(REMEMBERED_JOBS);
        self.job_count = self.job_count.saturating_add(1);
        for node in BTreeSet::from_iter(stats.nodes.keys().chain(stats.losses.keys())) {
            let [finished, lost] =
                [&stats.nodes, &stats.losses].map(|it| it.get(node).copied().unwrap_or(0));
            let service = self.nodes.entry(node.to_string()).or_default();
            let fading = (REMEMBERED_TASKS / (service.finished + service.lost)).min(1.0);
            service.finished = service.finished * fading + finished as f64;
            service.lost = service.lost * fading + lost as f64;
            service.seen = self.job_count;
            if finished > 0 && lost == 0 {
                let jobs = service.served.entry(organization.to_ascii_lowercase()).or_default();
                *jobs = jobs.saturating_add(1);
            }
        }
    }

    /// Forgets the tenth of the nodes that have been away longest. False if there are none.
    pub fn shrink(&mut self) -> bool {
        let mut by_age =
            Vec::from_iter(self.nodes.iter().map(|(name, it)| (it.seen, name.clone())));
        by_age.sort();
        by_age
            .iter()
            .take(by_age.len().div_ceil(10))
            .for_each(|(_, name)| _ = self.nodes.remove(name));
        !by_age.is_empty()
    }

    /// The recent share of its tasks that a node did not lose; 1 for a new node.
    pub fn reliability(&self, node: &str) -> f64 {
        let service = self.nodes.get(node).filter(|service| service.lost > 0.0);
        service.map_or(1.0, |service| service.finished / (service.finished + service.lost))
    }

    /// RR(A) = (1 − d) + d × Σ RR(T) / N(T), over the jobs that node A served, where T is the job's
    /// organisation, N(T) the number of such pairs of a job of T and a node, and RR(T) the mean
    /// rank of T's own nodes.
    pub fn resource_ranks(&self) -> ResourceRanks {
        let mut pairs = BTreeMap::<&str, f64>::new();
        let mut members = BTreeMap::<&str, Vec<&Service>>::new();
        for service in self.nodes.values() {
            members.entry(&service.organization).or_default().push(service);
            for (user, &jobs) in &service.served {
                *pairs.entry(user).or_default() += jobs as f64;
            }
        }
        let mut ranks = ResourceRanks::default();
        let rank = |service: &Service, ranks: &ResourceRanks| {
            let vote = |(user, &jobs): (&String, &u64)| {
                ranks.organizations.get(user).unwrap_or(&LOWEST_RANK) * jobs as f64
                    / pairs[&**user].max(1.0)
            };
            LOWEST_RANK + DAMPING * service.served.iter().map(vote).sum::<f64>()
        };
        for _ in 0..MAX_ROUNDS {
            let mean = |own: &[&Service]| {
                own.iter().map(|it| rank(it, &ranks)).sum::<f64>() / own.len() as f64
            };
            let next = members.iter().map(|(&name, own)| (name.into(), mean(own))).collect();
            if std::mem::replace(&mut ranks.organizations, next) == ranks.organizations {
                break;
            }
        }
        ranks.nodes =
            self.nodes.iter().map(|(name, it)| (name.clone(), rank(it, &ranks))).collect();
        ranks
    }
}

#[derive(Default)]
pub struct ResourceRanks {
    nodes: BTreeMap<String, f64>,
    organizations: BTreeMap<String, f64>,
}

impl ResourceRanks {
    pub fn of_node(&self, name: &str) -> f64 {
        rounded(self.nodes.get(name))
    }

    pub fn of_organization(&self, name: &str) -> f64 {
        rounded(self.organizations.get(&name.to_ascii_lowercase()))
    }
}

/// Ranks that are equal on paper must compare as equal in a policy, whatever order they were summed in.
fn rounded(rank: Option<&f64>) -> f64 {
    (rank.unwrap_or(&LOWEST_RANK) * 1e10).round() / 1e10
}
