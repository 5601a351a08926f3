//! Ctrl-C and `--timeout`, also for a job that is blocked on a pipe and cannot notice them itself.

use crate::signals;
use crate::status::{self, say};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use xvm_jobs::Options;

/// How long a job gets to stop by itself, write its last lines and say where it was.
const GRACE: Duration = Duration::from_millis(500);

/// Turns Ctrl-C into the job's interrupt, as well as SIGTERM if it takes checkpoints, and watches the
/// job until the result is dropped.
///
/// If the system refuses the thread, a job that is not blocked still stops by itself.
pub fn watch(options: &Options) -> Sender<()> {
    signals::catch(SIGINT, &options.interrupt);
    if options.checkpointing.is_some() {
        signals::catch(SIGTERM, &options.interrupt);
        // Caught, it makes a write past `ulimit -f` fail like one to a full disk.
        #[cfg(unix)]
        let _ =
            signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    }
    let (running, ended) = mpsc::channel();
    let options = options.clone();
    let _ = std::thread::Builder::new().spawn(move || enforce(&options, &ended));
    running
}

fn enforce(options: &Options, ended: &Receiver<()>) {
    let start = Instant::now();
    let runs_on = |time| ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
    // A last checkpoint takes as long as it takes. Until its folder is in use, the job is only
    // reading its inputs.
    let is_saving = || {
        let folder = options.checkpointing.as_ref().map(|how| how.folder.read_dir());
        folder.is_some_and(|folder| folder.is_ok_and(|mut files| files.next().is_some()))
    };
    while runs_on(GRACE / 5) && !is_saving() {
        if let Some(signal) = signals::caught()
            && runs_on(GRACE)
            && !is_saving()
        {
            signals::die_of(signal);
        }
        if let Some(timeout) = options.timeout.filter(|&timeout| start.elapsed() > timeout)
            && options.checkpointing.is_none()
            && runs_on(GRACE)
        {
            say(format_args!(
                "error[limit]: the job ran for longer than its --timeout of {timeout:?}"
            ));
            std::process::exit(status::RUN_TIME_ERROR.into());
        }
    }
}
