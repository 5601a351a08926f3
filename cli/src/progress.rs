//! One line on a terminal that tells how a job is getting on.

use crate::Progress;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use xvm_machine::lock;

/// A shorter run needs no line.
const DELAY: Duration = Duration::from_secs(1);

/// It draws nothing unless standard error is a terminal, and is gone once it is dropped.
pub struct ProgressLine {
    since: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    bar: Option<ProgressBar>,
    /// Whether the job's output so far ends without a line end.
    is_mid_line: bool,
}

impl ProgressLine {
    pub fn start() -> ProgressLine {
        ProgressLine { since: Instant::now(), state: Mutex::default() }
    }

    /// A progress callback that keeps the line up to date.
    pub fn updater(self: &Arc<Self>) -> impl Fn(Progress) + use<> {
        let line = self.clone();
        move |progress| line.show(progress)
    }

    fn show(&self, Progress { done, running, waiting, nodes, reported }: Progress) {
        let mut state = lock(&self.state);
        if self.since.elapsed() < DELAY || !io::stderr().is_terminal() || state.must_hide() {
            return;
        }
        let bar = state.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("[{elapsed}] {wide_msg}");
            let bar = ProgressBar::no_length().with_style(style.expect("a valid template"));
            bar.with_elapsed(self.since.elapsed()).with_finish(ProgressFinish::AndClear)
        });
        let nodes = nodes.map(|nodes| format!("; nodes: {nodes}")).unwrap_or_default();
        let reported =
            reported.map(|(done, total)| format!("{done} of {total}; ")).unwrap_or_default();
        bar.set_message(format!(
            "{reported}tasks: {done} done, {running} running, {waiting} waiting{nodes}"
        ));
    }

    /// Takes the line away while `text` is written to standard output.
    pub fn write_around(&self, text: &[u8], out: &mut dyn Write) -> io::Result<()> {
        let mut state = lock(&self.state);
        state.is_mid_line = text.last().map_or(state.is_mid_line, |&last| last != b'\n');
        if state.bar.is_some() && state.must_hide() {
            state.bar = None;
        }
        drop(state);
        self.suspend(|| out.write_all(text))
    }

    /// Takes the line away while `write` uses the terminal.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        let bar = lock(&self.state).bar.clone();
        match bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn clear(&self) {
        lock(&self.state).bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

impl State {
    /// Drawing would erase the start of the job's own line.
    fn must_hide(&self) -> bool {
        self.is_mid_line && io::stdout().is_terminal()
    }
}
