//! Ctrl-C and `--timeout`, also for a job that is blocked on a pipe and cannot notice them itself.

use crate::status::{self, say};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use xvm_runtime::Options;

/// How long a job gets to stop by itself, write its last lines and say where it was.
const GRACE: Duration = Duration::from_millis(500);

/// Turns Ctrl-C into the job's interrupt, and watches the job until the result is dropped.
///
/// If the system refuses the handler, Ctrl-C ends the process directly; if it refuses the thread, a
/// job that is not blocked still stops by itself. Neither is a reason not to run.
pub fn watch(options: &Options) -> Sender<()> {
    let _ = flag::register(SIGINT, options.interrupt.clone());
    let (running, ended) = mpsc::channel();
    let options = options.clone();
    let _ = std::thread::Builder::new().spawn(move || enforce(&options, &ended));
    running
}

/// For a job that takes checkpoints: turns SIGINT and SIGTERM into its interrupt, and gives a flag
/// that tells the second from the first. A signal whose handler is refused ends the process directly,
/// which a checkpoint survives.
pub fn catch_signals(options: &Options) -> Arc<AtomicBool> {
    let is_terminated = Arc::default();
    let interrupt = &options.interrupt;
    for (signal, flag) in [(SIGTERM, &is_terminated), (SIGTERM, interrupt), (SIGINT, interrupt)] {
        let _ = flag::register(signal, Arc::clone(flag));
    }
    // Caught, it makes a write past `ulimit -f` fail like one to a full disk.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    is_terminated
}

fn enforce(options: &Options, ended: &Receiver<()>) {
    let start = Instant::now();
    let runs_on = |time| ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
    while runs_on(GRACE / 5) {
        if options.interrupt.load(Relaxed) && runs_on(GRACE) {
            std::process::exit(status::INTERRUPTED.into());
        }
        if let Some(timeout) = options.timeout.filter(|&timeout| start.elapsed() > timeout)
            && runs_on(GRACE)
        {
            say(format_args!(
                "error[limit]: the job ran for longer than its --timeout of {timeout:?}"
            ));
            std::process::exit(status::RUN_TIME_ERROR.into());
        }
    }
}
