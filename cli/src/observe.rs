//! The options that record how a job ran.

use crate::profile::ProfileReport;
use crate::replace::{check_writable, replace};
use crate::status::JobFailure;
use crate::status::say;
use crate::timeline::{Timeline, TimelineFormat};
use clap::Args;
use serde::Serialize;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use xvm_bytecode::Program;
use xvm_jobs::watch::Watch;
use xvm_machine::lock;

#[derive(Args)]
pub struct StatsOption {
    /// Write to this file, as JSON, how many tasks ran where, the retries and the bytes moved
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Seeing what happens")]
pub struct Observation {
    #[command(flatten)]
    pub stats: StatsOption,
    /// Write which task ran when and where: a page (.html) or a Chrome trace (.json)
    #[arg(long, value_name = "FILE")]
    timeline: Option<PathBuf>,
    /// List the hottest lines and routines on standard error
    #[arg(long)]
    profile: bool,
    /// Write the profile as folded stacks, for flame graphs
    #[arg(long, value_name = "FILE")]
    folded: Option<PathBuf>,
    /// Say on standard error, for each hot loop, whether it ran in batches and if not why
    #[arg(long)]
    pub explain_loops: bool,
}

impl StatsOption {
    pub fn check(&self) -> Result<(), JobFailure> {
        self.stats.iter().try_for_each(|path| check_writable(path)).map_err(JobFailure::bad_request)
    }

    pub fn write(&self, stats: &impl Serialize) -> Result<(), JobFailure> {
        let Some(path) = &self.stats else { return Ok(()) };
        let written = replace(path, |out| {
            serde_json::to_writer_pretty(&mut *out, stats)?;
            writeln!(out)
        });
        written.map_err(JobFailure::bad_request)
    }

    /// With the keys that a cluster's have.
    pub fn write_local(&self, watch: &Watch) -> Result<(), JobFailure> {
        let tasks = watch.done.load(Relaxed);
        self.write(&serde_json::json!({
            "tasks": tasks, "retries": 0, "bytes_sent": 0, "bytes_fetched": 0,
            "nodes": { "local": tasks }, "losses": {},
        }))
    }
}

impl Observation {
    pub fn check(&self) -> Result<(), JobFailure> {
        self.stats.check()?;
        self.timeline
            .as_deref()
            .map(TimelineFormat::of)
            .transpose()
            .map_err(JobFailure::bad_request)?;
        let mut files = self.timeline.iter().chain(&self.folded);
        files.try_for_each(|path| check_writable(path)).map_err(JobFailure::bad_request)
    }

    /// One that records what these options need.
    pub fn watch(&self) -> Watch {
        Watch::new(self.profile || self.folded.is_some(), self.timeline.is_some())
    }

    /// An option that was given and does not work on a cluster.
    #[cfg(feature = "cluster")]
    pub fn local_option(&self) -> Option<&'static str> {
        let options = [
            (self.profile, "--profile"),
            (self.folded.is_some(), "--folded"),
            (self.explain_loops, "--explain-loops"),
        ];
        options.into_iter().find_map(|(is_given, option)| is_given.then_some(option))
    }

    pub fn write_local(&self, program: &Program, watch: &Watch) -> Result<(), JobFailure> {
        if let Some(profile) = &watch.profile {
            let report = ProfileReport { program, profile: &lock(profile) };
            if self.profile {
                say(&report);
            }
            let mut folded = self.folded.iter();
            folded
                .try_for_each(|path| replace(path, |out| report.write_folded(out)))
                .map_err(JobFailure::bad_request)?;
        }
        self.write_timeline(program, watch)?;
        self.stats.write_local(watch)
    }

    pub fn write_timeline(&self, program: &Program, watch: &Watch) -> Result<(), JobFailure> {
        let Some((path, traces)) = self.timeline.as_ref().zip(watch.trace.as_ref()) else {
            return Ok(());
        };
        let (timeline, format) = (Timeline::new(program, &lock(traces)), TimelineFormat::of(path));
        format
            .and_then(|format| replace(path, |out| timeline.write(format, out)))
            .map_err(JobFailure::bad_request)
    }
}
