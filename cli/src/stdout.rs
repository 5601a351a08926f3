//! Standard output that notices a closed pipe without being written to.

#[cfg(unix)]
use rustix::event::PollFlags;
use std::io::{self, Write};
use std::time::{Duration, Instant};

/// A job flushes its output at intervals, so one that shows a line and then computes for hours
/// still ends soon after `head -1` does.
#[derive(Default)]
pub struct Stdout {
    reader_was_gone: bool,
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()?;
        // This may be the job's last flush, and a reader that has had everything is free to go.
        match std::mem::replace(&mut self.reader_was_gone, reader_is_gone()) {
            true => Err(io::ErrorKind::BrokenPipe.into()),
            false => Ok(()),
        }
    }
}

/// Standard output that never blocks past a signal or the time limit, so that a reader who has
/// stalled cannot keep a job from its last checkpoint, or the process from its end.
pub struct InterruptibleStdout {
    stdout: Stdout,
    deadline: Option<Instant>,
    has_given_up: bool,
}

impl InterruptibleStdout {
    pub fn new(timeout: Option<Duration>) -> InterruptibleStdout {
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        InterruptibleStdout { stdout: Stdout::default(), deadline, has_given_up: false }
    }
}

impl Write for InterruptibleStdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        while !self.has_given_up {
            let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
            let is_last_try = is_late || crate::signals::caught().is_some();
            if let Some(written) = write_within(Duration::from_millis(200), bytes) {
                return written;
            }
            self.has_given_up = is_last_try;
        }
        Err(io::ErrorKind::TimedOut.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.has_given_up { Err(io::ErrorKind::TimedOut.into()) } else { self.stdout.flush() }
    }
}

/// `None` if the reader has made no room in that `time`.
#[cfg(unix)]
fn write_within(time: Duration, bytes: &[u8]) -> Option<io::Result<usize>> {
    /// What a pipe that has room takes without blocking.
    const PIPE_BUF: usize = if cfg!(target_os = "linux") { 4096 } else { 512 };
    let write = || rustix::io::write(io::stdout(), &bytes[..bytes.len().min(PIPE_BUF)]);
    (!poll(PollFlags::OUT, time).is_empty()).then(|| Ok(write()?))
}

#[cfg(not(unix))]
fn write_within(_: Duration, bytes: &[u8]) -> Option<io::Result<usize>> {
    Some(io::stdout().write(bytes))
}

#[cfg(unix)]
fn reader_is_gone() -> bool {
    poll(PollFlags::empty(), Duration::ZERO).intersects(PollFlags::ERR | PollFlags::HUP)
}

#[cfg(not(unix))]
fn reader_is_gone() -> bool {
    false
}

/// Waits at most `time` for one of the `wanted` events or an error. A signal ends the wait with none.
#[cfg(unix)]
fn poll(wanted: PollFlags, time: Duration) -> PollFlags {
    let stdout = io::stdout();
    let mut polled = [rustix::event::PollFd::new(&stdout, wanted)];
    let _ = rustix::event::poll(&mut polled, time.try_into().ok().as_ref());
    polled[0].revents()
}
