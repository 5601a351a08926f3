//! Standard output that notices a closed pipe without being written to.

use std::io::{self, Write};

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

#[cfg(unix)]
fn reader_is_gone() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let stdout = io::stdout();
    let mut polled = [PollFd::new(&stdout, PollFlags::empty())];
    poll(&mut polled, Some(&Timespec::default())).is_ok()
        && polled[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

#[cfg(not(unix))]
fn reader_is_gone() -> bool {
    false
}
