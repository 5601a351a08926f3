//! `xvm explain`.

use super::jobs::state_name;
use super::table::{columns, print, print_json, printable};
use super::{ClusterOption, Failure};
use clap::Args;
use serde::Serialize;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use xvm_cluster::client::{Client, JobState, JobSummary};
use xvm_cluster::matchmaking::{Explanation, Matcher, Party};
use xvm_cluster::protocol::{Constraint, JobId, Unplaced};

#[derive(Args)]
pub struct ExplainCommand {
    /// The job, as `xvm submit` and `xvm jobs` name it
    job: JobId,
    #[command(flatten)]
    cluster: ClusterOption,
    /// Print one object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    job: JobId,
    state: JobState,
    /// Which limit of the cluster's keeps tasks from running.
    paused: Option<String>,
    nodes: usize,
    running: u64,
    unplaced: Vec<Group>,
    /// The tasks that wait for a thread, a join or a segment.
    other_waiting: u64,
}

/// Tasks that ask for the same.
#[derive(Serialize)]
struct Group {
    tasks: u64,
    placement: Constraint,
    #[serde(flatten)]
    explanation: Explanation,
}

/// A job reports a task as waiting only after a moment, so one that is doing nothing gets this long.
const SETTLING_TIME: Duration = Duration::from_millis(1500);
const NAMES_SHOWN: usize = 10;

impl ExplainCommand {
    pub async fn execute(self) -> Result<ExitCode, Failure> {
        let client = self.cluster.client("explain").await?;
        let attributes = client.spec(self.job).await?.options.attributes;
        let JobSummary { state, progress, .. } = settled(&client, self.job).await?;
        let matcher = Matcher::new(&attributes, client.pool().await?);
        let group = |Unplaced { placement, tasks }| Group {
            tasks,
            explanation: matcher.explain(&placement),
            placement,
        };
        let unplaced = Vec::from_iter(progress.unplaced.into_iter().map(group));
        let other_waiting =
            unplaced.iter().map(|group| group.tasks).fold(progress.waiting, u64::saturating_sub);
        let nodes = matcher.pool().nodes().len();
        let report = Report {
            job: self.job,
            state,
            paused: progress.paused,
            nodes,
            running: progress.running,
            unplaced,
            other_waiting,
        };
        Ok(if self.json {
            print_json(&serde_json::to_value(report)?)
        } else {
            print(&report.lines())
        })
    }
}

async fn settled(client: &Client, job: JobId) -> Result<JobSummary, Failure> {
    let started = Instant::now();
    loop {
        let summary = client.summary(job).await?;
        let is_idle = summary.progress.running == 0
            && summary.progress.unplaced.is_empty()
            && summary.progress.paused.is_none();
        if !(is_idle && is_unfinished(summary.state)) || started.elapsed() > SETTLING_TIME {
            return Ok(summary);
        }
        tokio::time::sleep(SETTLING_TIME / 15).await;
    }
}

fn is_unfinished(state: JobState) -> bool {
    matches!(state, JobState::Queued | JobState::Running | JobState::Paused)
}

impl Report {
    fn lines(&self) -> Vec<String> {
        let Report { job, state, paused, nodes, running, unplaced, other_waiting } = self;
        let mut lines = vec![format!("job {job}: {}", state_name(*state))];
        if !is_unfinished(*state) {
            return lines;
        }
        lines.extend(paused.as_deref().map(printable));
        lines.push(match nodes {
            0 => "the cluster has no nodes; `xvm worker` adds one".into(),
            _ => format!("nodes: {nodes}; tasks running: {running}; waiting for a thread, a join or a segment: {other_waiting}"),
        });
        for group in unplaced {
            let Group { tasks, placement, .. } = group;
            let wait = if *tasks == 1 { "task waits" } else { "tasks wait" };
            lines.extend([
                String::new(),
                printable(&format!("{tasks} {wait} for a node {placement}")),
            ]);
            lines.extend(
                details(&group.explanation).iter().map(|line| format!("  {}", printable(line))),
            );
        }
        lines
    }
}

fn details(explanation: &Explanation) -> Vec<String> {
    let Explanation { clauses, refused_by_task, refused_by_node, matching, hints } = explanation;
    let rows = clauses.iter().map(|clause| {
        let side = if clause.side == Party::Task { "task" } else { "node" };
        vec![side.into(), format!("{} of {}", clause.passed, clause.of), clause.clause.clone()]
    });
    let headings = ["Side", "Nodes passing", "Clause"].map(String::from).into();
    let mut lines = columns(&Vec::from_iter([headings].into_iter().chain(rows)));
    let lists = [
        ("nodes that the task refuses", refused_by_task),
        ("nodes whose owner refuses the job", refused_by_node),
        ("nodes that match now", matching),
    ];
    for (title, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
        let (shown, rest) = names.split_at(names.len().min(NAMES_SHOWN));
        let more =
            if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        lines.push(format!("{title}: {}{more}", shown.join(", ")));
    }
    lines.extend(hints.iter().cloned());
    lines
}
