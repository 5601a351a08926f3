//! A timeline in the Trace Event Format, which Perfetto and `chrome://tracing` open.

use super::{Bar, Mark, Timeline};
use serde_json::{Value, json};
use std::io::{self, Write};
use xvm_jobs::watch::Stop;

/// A node is a process. A wait is an asynchronous event, as waits overlap.
pub fn write(timeline: &Timeline, out: &mut dyn Write) -> io::Result<()> {
    let mut separator = "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n";
    let mut pid = 0;
    for row in &timeline.rows {
        pid += usize::from(row.thread == 1);
        let mut add = |phase: &str, name: &str, time: u64, mut event: Value| {
            (event["ph"], event["name"], event["ts"]) =
                (phase.into(), name.into(), micros(time).into());
            (event["pid"], event["tid"]) = (pid.into(), row.thread.into());
            write!(out, "{}{event}", std::mem::replace(&mut separator, ",\n"))
        };
        let node = if row.node.is_empty() { &timeline.program } else { &row.node };
        add("M", "process_name", 0, json!({ "args": { "name": node } }))?;
        add(
            "M",
            "thread_name",
            0,
            json!({ "args": { "name": format!("thread {}", row.thread) } }),
        )?;
        for &Bar(task, start, length, stop, pause) in &row.bars {
            let routine = &timeline.routines[timeline.tasks[task]];
            add(
                "X",
                routine,
                start,
                json!({ "cat": "task", "dur": micros(length), "args": { "task": task, "stop": stop } }),
            )?;
            if matches!(stop, Stop::Joining | Stop::Taking) && pause > 0 {
                let (end, what) = (
                    start.saturating_add(length),
                    if stop == Stop::Joining { "JOIN" } else { "TAKE" },
                );
                add("b", what, end, json!({ "cat": "wait", "id": task }))?;
                add("e", what, end.saturating_add(pause), json!({ "cat": "wait", "id": task }))?;
            }
        }
        for Mark { time, kind, text } in &row.marks {
            add("i", kind, *time, json!({ "cat": kind, "s": "t", "args": { "what": text } }))?;
        }
    }
    writeln!(out, "{}\n]}}", separator.trim_start_matches(','))
}

fn micros(nanoseconds: u64) -> f64 {
    nanoseconds as f64 / 1e3
}
