//! `xvm jobs`.

use super::table::{columns, print, print_json, printable};
use super::{ClusterOption, Failure};
use crate::status::say;
use clap::Args;
use std::process::ExitCode;
use xvm_cluster::client::{JobState, JobSummary};

#[derive(Args)]
pub struct JobsCommand {
    #[command(flatten)]
    cluster: ClusterOption,
    /// Print an array with one object for each job
    #[arg(long)]
    json: bool,
}

const HEADINGS: [&str; 8] =
    ["Job", "State", "Submitted", "Done", "Running", "Waiting", "Nodes", "Program"];

impl JobsCommand {
    pub async fn execute(self) -> Result<ExitCode, Failure> {
        let client = self.cluster.client("jobs").await?;
        let (jobs, shortage) = tokio::join!(client.jobs(), client.shortage());
        shortage.inspect(|shortage| say(format_args!("warning: {shortage}")));
        let jobs = jobs?;
        if self.json {
            return Ok(print_json(&serde_json::to_value(&jobs)?));
        }
        if jobs.is_empty() {
            say("no jobs");
            return Ok(ExitCode::SUCCESS);
        }
        let rows = [HEADINGS.map(String::from).into()].into_iter().chain(jobs.iter().map(row));
        let mut lines = columns(&Vec::from_iter(rows));
        lines.extend(jobs.iter().filter_map(obstacle));
        Ok(print(&lines))
    }
}

fn obstacle(JobSummary { id, progress, .. }: &JobSummary) -> Option<String> {
    match &progress.paused {
        Some(reason) => Some(format!("tasks of {id} are paused: {}", printable(reason))),
        None if progress.unplaced.is_empty() => None,
        None => Some(format!("no node can take some tasks of {id}; see `xvm explain {id}`")),
    }
}

fn row(JobSummary { id, program, submitted, state, progress, .. }: &JobSummary) -> Vec<String> {
    let mut time = String::new();
    // A time that cannot be written is left blank.
    _ = std::fmt::write(
        &mut time,
        format_args!("{}", humantime::format_rfc3339_seconds(*submitted)),
    );
    let counts = [progress.done, progress.running, progress.waiting, progress.nodes];
    let start = [id.to_string(), state_name(*state), time];
    start
        .into_iter()
        .chain(counts.map(|count| count.to_string()))
        .chain([program.clone()])
        .collect()
}

pub fn state_name(state: JobState) -> String {
    format!("{state:?}").to_lowercase()
}
