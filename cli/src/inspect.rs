//! `xvm inspect`.

use crate::execution::parse_size;
use crate::status::{self, say};
use clap::Args;
use serde::Serialize;
use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;
use xvm_bytecode::{Location, Program, printable};
use xvm_jobs::Report;
use xvm_jobs::{Checkpoint, SavedState, describe_bytes};
use xvm_scheduler::TaskTree;

/// The most tasks that are listed without `--json`.
const LISTED_TASKS: usize = 100;

#[derive(Args)]
pub struct InspectCommand {
    /// A checkpoint folder; its job may be running
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print one JSON object, with every task
    #[arg(long)]
    json: bool,
    /// Refuse a checkpoint that needs more than this [default: half of what the process may use]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<u64>,
}

impl InspectCommand {
    pub fn execute(self) -> ExitCode {
        match Checkpoint::open(&self.folder, self.max_memory, |warning| say(warning)) {
            Ok(checkpoint) => status::print(|out| {
                let summary = Summary::of(&checkpoint);
                if !self.json {
                    return summary.write(out);
                }
                serde_json::to_writer(&mut *out, &summary)?;
                writeln!(out)
            }),
            Err(error) => {
                say(format_args!("error: {error}"));
                status::BAD_REQUEST.into()
            }
        }
    }
}

#[derive(Serialize)]
struct Summary<'a> {
    program: &'a str,
    seed: u64,
    checkpoint: u64,
    taken: String,
    age_seconds: f64,
    pause_seconds: f64,
    size_bytes: u64,
    output_bytes: u64,
    status: &'static str,
    error: Option<String>,
    segments: usize,
    tasks: Vec<TaskSummary<'a>>,
}

/// Where one task is, and what it waits for.
#[derive(Serialize)]
struct TaskSummary<'a> {
    id: usize,
    parent: Option<usize>,
    state: &'static str,
    /// The task that it is joining.
    awaited_task: Option<usize>,
    awaited_segment: Option<String>,
    call_depth: u32,
    file: &'a str,
    line: u32,
    column: u32,
}

impl<'a> Summary<'a> {
    fn of(checkpoint: &'a Checkpoint) -> Summary<'a> {
        let program = &*checkpoint.program;
        let (status, error, segments, tasks) = match &checkpoint.state {
            SavedState::Unfinished(image) => {
                ("unfinished", None, image.segments.len(), summaries(&image.tasks, program))
            }
            SavedState::Finished(outcome) => {
                let fault = outcome.result.as_ref().err();
                let report =
                    fault.map(|fault| Report::new(checkpoint.program.clone(), fault.clone()));
                let error = report.map(|it| format!("error[{}]: {}", it.name(), it.message()));
                (if error.is_some() { "failed" } else { "finished" }, error, 0, Vec::new())
            }
        };
        Summary {
            program: &program.documents[0].name,
            seed: checkpoint.seed,
            checkpoint: checkpoint.number,
            taken: humantime::format_rfc3339_seconds(checkpoint.taken).to_string(),
            age_seconds: checkpoint.taken.elapsed().unwrap_or_default().as_secs_f64(),
            pause_seconds: checkpoint.pause.as_secs_f64(),
            size_bytes: checkpoint.bytes,
            output_bytes: checkpoint.output_bytes,
            status,
            error,
            segments,
            tasks,
        }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let age = humantime::format_duration(Duration::from_secs(self.age_seconds as u64));
        let error = self.error.as_ref().map(|error| format!(" with {error}"));
        let pause = self.pause_seconds * 1e3;
        for (name, value) in [
            ("program", self.program.to_owned()),
            ("seed", self.seed.to_string()),
            ("status", format!("{}{}", self.status, error.unwrap_or_default())),
            ("checkpoint", format!("{}, which paused the job for {pause:.2} ms", self.checkpoint)),
            ("age", format!("{age}, taken at {}", self.taken)),
            ("size", describe_bytes(self.size_bytes)),
            ("output", describe_bytes(self.output_bytes)),
            ("segments", self.segments.to_string()),
            ("tasks", self.tasks.len().to_string()),
        ] {
            writeln!(out, "{name:12}{}", printable(value.chars()))?;
        }
        if !self.tasks.is_empty() {
            writeln!(out, "\n{:>6}  {:>6}  {:>7}  stands", "task", "parent", "calls")?;
        }
        self.tasks.iter().take(LISTED_TASKS).try_for_each(|task| task.write(out))?;
        match self.tasks.len().saturating_sub(LISTED_TASKS) {
            0 => Ok(()),
            more => writeln!(out, "and {more} more, which --json lists"),
        }
    }
}

impl TaskSummary<'_> {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let TaskSummary { id, call_depth, file, line, column, .. } = self;
        let parent = self.parent.map_or("-".into(), |parent| parent.to_string());
        let state = match (&self.awaited_task, &self.awaited_segment) {
            (Some(task), _) => format!("waiting for task {task}"),
            (_, Some(segment)) => format!("waiting for segment {segment}"),
            _ => self.state.into(),
        };
        let stands = printable(format!("{file}:{line}:{column}, {state}").chars());
        writeln!(out, "{id:>6}  {parent:>6}  {call_depth:>7}  {stands}")
    }
}

/// Numbered from the main task on, a parent before its forks and those in order.
fn summaries<'a>(tasks: &TaskTree, program: &'a Program) -> Vec<TaskSummary<'a>> {
    let (mut summaries, mut ids) = (Vec::<TaskSummary>::new(), HashMap::new());
    for (id, key) in tasks.in_program_order().into_iter().enumerate() {
        let (entry, task) = (&tasks[key], tasks.task(key).expect("a checkpoint has every task"));
        let parent = entry.parent.map(|parent| ids[&parent]);
        let awaited_fork = entry.parent.and_then(|parent| tasks.task(parent)?.awaited_fork());
        if let Some(parent) = parent.filter(|_| awaited_fork == Some(entry.ordinal)) {
            let parent: &mut TaskSummary = &mut summaries[parent];
            (parent.state, parent.awaited_task) = ("joining", Some(id));
        }
        let (Location { file, line, column, .. }, awaited) =
            (program.location(task.outside_library(program).0), entry.wait.segment());
        summaries.push(TaskSummary {
            id,
            parent,
            state: if awaited.is_some() { "taking" } else { "ready" },
            awaited_task: None,
            awaited_segment: awaited.map(|segment| segment.describe(program)),
            call_depth: task.call_depth(),
            file,
            line,
            column,
        });
        ids.insert(key, id);
    }
    summaries
}
