//! One line on a terminal that tells how a job is getting on.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::fmt::Display;
use std::sync::OnceLock;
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

    pub fn show(&self, done: u64, running: u64, waiting: u64, more: impl Display) {
        if self.since.elapsed() < DELAY {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template("[{elapsed}] {wide_msg}");
            let bar = ProgressBar::no_length().with_style(style.expect("a valid template"));
            bar.with_elapsed(self.since.elapsed()).with_finish(ProgressFinish::AndClear)
        });
        bar.set_message(format!("tasks: {done} done, {running} running, {waiting} waiting{more}"));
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
