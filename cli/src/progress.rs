//! One line on a terminal that tells how a job is getting on.

use crate::Progress;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::IsTerminal;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// A shorter run needs no line.
const DELAY: Duration = Duration::from_secs(1);

/// It draws nothing unless standard error is a terminal, and is gone once it is dropped.
pub struct ProgressLine {
    since: Instant,
    bar: OnceLock<ProgressBar>,
}

impl ProgressLine {
    pub fn start() -> ProgressLine {
        ProgressLine { since: Instant::now(), bar: OnceLock::new() }
    }

    /// A progress callback that keeps the line up to date.
    pub fn updater(self: &Arc<Self>) -> impl Fn(Progress) + use<> {
        let line = self.clone();
        move |progress| line.show(progress)
    }

    fn show(&self, Progress { done, running, waiting, nodes, reported }: Progress) {
        if self.since.elapsed() < DELAY || !std::io::stderr().is_terminal() {
            return;
        }
        let bar = self.bar.get_or_init(|| {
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

    /// Takes the line away while `write` uses the terminal.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        match self.bar.get() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn clear(&self) {
        self.bar.get().inspect(|bar| bar.finish_and_clear());
    }
}
