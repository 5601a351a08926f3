//! One line on a terminal that tells how a job is getting on.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// It draws nothing unless standard error is a terminal, and is gone once it is dropped.
pub struct ProgressLine(ProgressBar);

impl ProgressLine {
    #[expect(clippy::new_without_default, reason = "it takes over the terminal")]
    pub fn new() -> ProgressLine {
        let style =
            ProgressStyle::with_template("[{elapsed}] {wide_msg}").expect("a valid template");
        ProgressLine(
            ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear),
        )
    }

    pub fn show(&self, done: u64, running: u64, waiting: u64, nodes: u64) {
        self.0.set_message(format!(
            "tasks: {done} done, {running} running, {waiting} waiting; nodes: {nodes}"
        ));
    }

    /// Takes the line away while `write` uses the terminal.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.0.suspend(write)
    }
}
