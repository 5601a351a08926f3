//! What the hub keeps of a job.

use super::{GroupId, Peer};
use bytes::Bytes;
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use xvm_bytecode::{Placement, Program, TextId};
use xvm_machine::state::Compression;

/// Where a record stands in its stream; 0 while there is none.
pub type Revision = u64;

/// A job as it was submitted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JobSpec {
    pub options: JobOptions,
    pub submitted: SystemTime,
    pub program: ProgramRef,
    /// The main group, with the inputs.
    pub start: Image,
    /// What submitting it took.
    pub bytes_sent: u64,
}

/// How a job is to run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct JobOptions {
    /// The program's file, for people to read.
    pub name: String,
    pub seed: u64,
    pub engine: Engine,
    pub timeout: Option<Duration>,
    pub max_memory: Option<u64>,
    /// How long the job may wait to start, and those who watch it wait for a node that it has never had.
    pub max_wait: Duration,
    pub checkpoint_every: Duration,
    pub compression: Compression,
    /// How long the output stays once the job has ended, unless it has a [`super::Key::Keep`].
    pub keep: Duration,
    /// What the job says of itself to a node's owner.
    pub attributes: BTreeMap<String, String>,
    /// Whether workers store which task ran when.
    pub is_traced: bool,
}

/// Which engine a job asks for.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub enum Engine {
    #[default]
    Auto,
    Interp,
    Jit,
    Reference,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ProgramRef {
    /// BLAKE3 of the `.xvb`.
    pub hash: [u8; 32],
    pub parts: u32,
}

/// A sealed record of the machine's and where its pieces are, in under 25 KiB. Its large parts are pieces in the hub.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub record: Bytes,
    /// How long those of its pieces stay that the hub does not keep for the whole job.
    pub retention: Retention,
}

/// How long the hub keeps a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Retention {
    /// Kept until the job ends.
    Job,
    /// Belongs to one checkpoint or segment, and is removed with it.
    Own(u64),
}

/// A group's record. It is only ever replaced by compare-and-set, which fences off a stale holder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Saved {
    Unfinished {
        /// `None` once a node has given it up.
        holder: Option<Peer>,
        package: Package,
        /// Whether all of its tasks wait.
        is_stalled: bool,
    },
    Finished(Image),
}

/// What a node needs to run a group.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Package {
    pub image: Image,
    pub place: PlacementKey,
    /// How many tasks it began with, for those who ask what is waiting.
    pub tasks: u32,
    /// Where the groups that it supervises were last seen.
    pub whereabouts: Vec<(GroupId, Peer)>,
    /// The nodes that have lost it since the image was made.
    pub lost_on: Vec<Arc<str>>,
    /// The image's revision, once it has been lost. Later results need not be computed again.
    pub saved_at: Revision,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SegmentRecord {
    /// Tells a retry of the `PUT` from a second one.
    pub put: u64,
    /// 0 is `all`.
    pub takes: u64,
    pub values: Image,
}

/// A [`Placement`] that can be compared. The default is any node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "StoredKey", into = "StoredKey")]
pub struct PlacementKey {
    pub node: Option<TextId>,
    pub requires: Option<TextId>,
    pub rank: Option<TextId>,
    /// Whether `node` is the target of a `MIGRATE`.
    pub is_migration: bool,
    /// The MiB that a node's `Memory` must have, once a smaller one has proved too small.
    pub least_memory: u32,
}

/// The last number has `is_migration` in its lowest bit and `least_memory` above it. With no
/// `least_memory` that is the byte of a `bool`.
type StoredKey = (Option<TextId>, Option<TextId>, Option<TextId>, u64);

/// A [`PlacementKey`] in the program's words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Constraint {
    pub node: Option<String>,
    pub requires: Option<String>,
    pub rank: Option<String>,
}

/// Travels up with the results, so that what a lost run computed is not counted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    /// How many tasks ended on each node.
    pub nodes: BTreeMap<Arc<str>, u64>,
    /// How many groups each node lost.
    pub losses: BTreeMap<Arc<str>, u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub done: u64,
    pub running: u64,
    pub waiting: u64,
    /// How many nodes have run tasks of the job and are still there.
    pub nodes: u64,
    pub unplaced: Vec<Unplaced>,
    /// Which limit of the cluster's keeps tasks from running.
    #[serde(deserialize_with = "appended")]
    pub paused: Option<String>,
    /// What tasks wait for that no node has offered since the job began.
    #[serde(deserialize_with = "appended")]
    pub never_met: Option<Constraint>,
}

/// Reads a field at the end of a record, which older records lack.
fn appended<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(from).unwrap_or_default())
}

/// Tasks that no node can take.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unplaced {
    pub placement: Constraint,
    pub tasks: u64,
}

/// Written once, after all of the output.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct End {
    pub ending: Ending,
    pub stats: Stats,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Succeeded,
    /// With the whole report.
    Failed(String),
    Cancelled,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stats {
    pub tasks: u64,
    pub retries: u64,
    pub bytes_sent: u64,
    pub bytes_fetched: u64,
    pub nodes: BTreeMap<Arc<str>, u64>,
    pub losses: BTreeMap<Arc<str>, u64>,
}

impl Package {
    pub fn new(image: Image, place: PlacementKey) -> Package {
        let (whereabouts, lost_on) = Default::default();
        Package { image, place, tasks: 1, whereabouts, lost_on, saved_at: 0 }
    }
}

impl PlacementKey {
    /// A name holds only as long as its node is there.
    pub fn elsewhere(self) -> PlacementKey {
        PlacementKey { node: None, is_migration: false, ..self }
    }

    pub fn constraint(self, program: &Program) -> Constraint {
        let text = |id: Option<TextId>| program.strings.get(id? as usize).cloned();
        let requires = match (text(self.requires), self.least_memory) {
            (requires, 0) => requires,
            (None, least) => Some(format!("TARGET.Memory >= {least}")),
            (Some(requires), least) => Some(format!("TARGET.Memory >= {least} && ({requires})")),
        };
        Constraint { node: text(self.node), requires, rank: text(self.rank) }
    }
}

impl From<StoredKey> for PlacementKey {
    fn from((node, requires, rank, bits): StoredKey) -> PlacementKey {
        PlacementKey {
            node,
            requires,
            rank,
            is_migration: bits & 1 == 1,
            least_memory: (bits >> 1) as u32,
        }
    }
}

impl From<PlacementKey> for StoredKey {
    fn from(
        PlacementKey { node, requires, rank, is_migration, least_memory }: PlacementKey,
    ) -> StoredKey {
        (node, requires, rank, u64::from(least_memory) << 1 | u64::from(is_migration))
    }
}

impl From<&Placement> for PlacementKey {
    #[inline]
    fn from(&Placement { node, requires, rank }: &Placement) -> PlacementKey {
        PlacementKey { node, requires, rank, ..PlacementKey::default() }
    }
}

/// Completes "a node ...".
impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.node, &self.requires) {
            (None, None) => f.write_str("that accepts the job"),
            (Some(node), None) => write!(f, "named `{node}`"),
            (None, Some(requires)) => write!(f, "with `{requires}`"),
            (Some(node), Some(requires)) => write!(f, "named `{node}` with `{requires}`"),
        }
    }
}

impl Tally {
    pub fn add(&mut self, other: Tally) {
        other.nodes.into_iter().for_each(|(node, tasks)| add(&mut self.nodes, node, tasks));
        other.losses.into_iter().for_each(|(node, groups)| add(&mut self.losses, node, groups));
    }

    pub fn add_tasks(&mut self, node: &Arc<str>, tasks: u64) {
        add(&mut self.nodes, node.clone(), tasks);
    }

    pub fn add_loss(&mut self, node: &Arc<str>) {
        add(&mut self.losses, node.clone(), 1);
    }
}

fn add(counts: &mut BTreeMap<Arc<str>, u64>, node: Arc<str>, more: u64) {
    if more > 0 {
        let count = counts.entry(node).or_default();
        *count = count.saturating_add(more);
    }
}

impl From<Tally> for Stats {
    fn from(Tally { nodes, losses }: Tally) -> Stats {
        let sum = |counts: &BTreeMap<_, u64>| counts.values().copied().fold(0, u64::saturating_add);
        Stats { tasks: sum(&nodes), retries: sum(&losses), nodes, losses, ..Stats::default() }
    }
}

impl Ending {
    /// The report must fit into a message.
    pub fn failed(report: impl fmt::Display) -> Ending {
        const MAX_BYTES: usize = super::PAYLOAD_BYTES / 2;
        let mut report = report.to_string();
        if report.len() > MAX_BYTES {
            let rest = report.split_off(report.floor_char_boundary(MAX_BYTES)).len();
            report += &format!("\n... and {rest} more bytes");
        }
        Ending::Failed(report)
    }

    pub fn limit(message: impl fmt::Display) -> Ending {
        Ending::failed(format_args!("error[limit]: {message}"))
    }

    pub fn waited_too_long(constraint: &Constraint, max_wait: Duration) -> Ending {
        Ending::limit(format_args!(
            "a task found no node {constraint} in {max_wait:?}; --max-wait sets that limit"
        ))
    }
}
