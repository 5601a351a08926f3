//! What a job's threads recorded, put together as bars, waits, retries and migrations.

mod chrome;

use serde::Serialize;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::path::Path;
use xvm_bytecode::{Pc, Program};
use xvm_jobs::watch::{Span, Stop, ThreadTrace};

#[derive(Clone, Copy)]
pub enum TimelineFormat {
    Page,
    ChromeTrace,
}

/// Times are nanoseconds from the first bar. `page.js` reads this as JSON.
#[derive(Default, Serialize)]
pub struct Timeline {
    program: String,
    /// The routines that tasks started in.
    routines: Vec<String>,
    /// Each task's routine, in the order in which they started.
    tasks: Vec<usize>,
    rows: Vec<Row>,
    /// Bars that were past the limit.
    omitted: u64,
}

/// One thread.
#[derive(Default, Serialize)]
struct Row {
    node: String,
    thread: usize,
    /// In order.
    bars: Vec<Bar>,
    marks: Vec<Mark>,
}

/// A task, the start and length of its run, why it stopped, and how long it then did not run.
#[derive(Serialize)]
struct Bar(usize, u64, u64, Stop, u64);

#[derive(Serialize)]
struct Mark {
    time: u64,
    kind: &'static str,
    text: String,
}

impl TimelineFormat {
    pub fn of(path: &Path) -> Result<TimelineFormat, String> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("html" | "htm") => Ok(TimelineFormat::Page),
            Some("json") => Ok(TimelineFormat::ChromeTrace),
            _ => Err(format!("a timeline is a .html or a .json file, unlike {}", path.display())),
        }
    }
}

impl Timeline {
    /// A thread's trace may come in several parts.
    pub fn new(program: &Program, traces: &[ThreadTrace]) -> Timeline {
        let mut timeline =
            Timeline { program: program.documents[0].name.clone(), ..Timeline::default() };
        let mut rows: BTreeMap<_, usize> = traces
            .iter()
            .map(|thread_trace| ((&thread_trace.node, thread_trace.thread), 0))
            .collect();
        for ((node, _), row) in &mut rows {
            let before = timeline.rows.last().filter(|last| last.node == **node);
            let thread = before.map_or(1, |before| before.thread + 1);
            *row = timeline.rows.len();
            timeline.rows.push(Row { node: (*node).clone(), thread, ..Row::default() });
        }
        let row_of = |thread_trace: &ThreadTrace| rows[&(&thread_trace.node, thread_trace.thread)];
        let spans = traces.iter().flat_map(|thread_trace| {
            thread_trace.spans.iter().map(move |span| (span, row_of(thread_trace)))
        });
        let mut spans: Vec<(&Span, usize)> = spans.collect();
        spans.sort_by_key(|(span, _)| span.start);
        let origin = spans.first().map_or(0, |(span, _)| span.start);
        timeline.add_bars(program, &spans, origin);
        for thread_trace in traces {
            timeline.omitted = timeline.omitted.saturating_add(thread_trace.omitted);
            timeline.rows[row_of(thread_trace)].marks.extend(thread_trace.retries.iter().map(
                |(time, node)| {
                    let text = format!("runs again the tasks that {node} lost");
                    Mark { time: time.saturating_sub(origin), kind: "retry", text }
                },
            ));
        }
        timeline
    }

    fn add_bars(&mut self, program: &Program, spans: &[(&Span, usize)], origin: u64) {
        let mut routines = HashMap::<Pc, usize>::new();
        // Each task's number, and the row and position of its latest bar.
        let mut latest = HashMap::<u64, (usize, usize, usize)>::new();
        for &(span, row) in spans {
            let start = span.start - origin;
            let task = match latest.get(&span.task) {
                Some(&(task, last_row, position)) => {
                    let Bar(_, last_start, length, _, pause) =
                        &mut self.rows[last_row].bars[position];
                    *pause = start.saturating_sub(last_start.saturating_add(*length));
                    self.note_move(task, start, last_row, row);
                    task
                }
                None => {
                    // A worker may have sent any `pc`.
                    let pc = span.pc.min(program.code.len() as Pc - 1);
                    self.tasks.push(*routines.entry(pc).or_insert_with(|| {
                        self.routines.push(program.entry_name(pc));
                        self.routines.len() - 1
                    }));
                    self.tasks.len() - 1
                }
            };
            latest.insert(span.task, (task, row, self.rows[row].bars.len()));
            self.rows[row].bars.push(Bar(
                task,
                start,
                span.end.saturating_sub(span.start),
                span.stop,
                0,
            ));
        }
    }

    fn note_move(&mut self, task: usize, time: u64, from: usize, to: usize) {
        let source = &self.rows[from].node;
        if *source != self.rows[to].node {
            let text = format!("task {task} comes from {source}");
            self.rows[to].marks.push(Mark { time, kind: "migration", text });
        }
    }

    pub fn write(&self, format: TimelineFormat, out: &mut dyn Write) -> io::Result<()> {
        if let TimelineFormat::ChromeTrace = format {
            return chrome::write(self, out);
        }
        // With no `<` in it, nothing in the data can end its element or open another.
        let data = serde_json::to_string(self)?.replace('<', "\\u003c");
        let (head, script) = (include_str!("page.html"), include_str!("page.js"));
        write!(
            out,
            "{head}<script type=\"application/json\" id=\"data\">{data}</script>\n<script>\n{script}</script>\n"
        )
    }
}
