//! Ctrl-C and `--timeout`, also for a job that is blocked on a pipe and cannot notice them itself.

use crate::status::{self, say};
use crate::{CancelHandle, signals};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// How long a job gets to stop by itself, write its last lines and say where it was.
const GRACE: Duration = Duration::from_millis(500);

/// Gives a handle that Ctrl-C cancels, as does SIGTERM if the job has a checkpoint `folder`. It
/// watches the job until the sender is dropped.
///
/// If the system refuses the thread, a job that is not blocked still stops by itself.
pub fn watch(timeout: Option<Duration>, folder: Option<PathBuf>) -> (CancelHandle, Sender<()>) {
    let cancel = signals::cancel_on(if folder.is_some() { &[SIGINT, SIGTERM] } else { &[SIGINT] });
    if folder.is_some() {
        // Caught, it makes a write past `ulimit -f` fail like one to a full disk.
        #[cfg(unix)]
        let _ =
            signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    }
    let (running, ended) = mpsc::channel();
    let _ = std::thread::Builder::new().spawn(move || enforce(timeout, folder.as_deref(), &ended));
    (cancel, running)
}

fn enforce(timeout: Option<Duration>, folder: Option<&Path>, ended: &Receiver<()>) {
    let start = Instant::now();
    let runs_on = |time| ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
    // A last checkpoint takes as long as it takes. Until its folder is in use, the job is only
    // reading its inputs.
    let is_saving = || {
        folder.is_some_and(|folder| folder.read_dir().is_ok_and(|mut files| files.next().is_some()))
    };
    while runs_on(GRACE / 5) && !is_saving() {
        if let Some(signal) = signals::caught()
            && runs_on(GRACE)
            && !is_saving()
        {
            signals::die_of(signal);
        }
        if let Some(timeout) = timeout.filter(|&timeout| start.elapsed() > timeout)
            && folder.is_none()
            && runs_on(GRACE)
        {
            say(format_args!(
                "error[limit]: the job ran for longer than its --timeout of {timeout:?}"
            ));
            std::process::exit(status::RUN_TIME_ERROR.into());
        }
    }
}
