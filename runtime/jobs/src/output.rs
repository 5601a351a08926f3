//! Where the main task's lines go.

use std::io::{self, BufWriter, Write};
use std::sync::Mutex;
use xvm_machine::Lines;

/// Shared by the workers, since the main task moves between them.
pub struct Output<'a>(Mutex<BufWriter<&'a mut (dyn Write + Send)>>);

impl<'a> Output<'a> {
    pub fn new(out: &'a mut (dyn Write + Send)) -> Output<'a> {
        Output(Mutex::new(BufWriter::with_capacity(64 << 10, out)))
    }

    /// Writes and clears `lines`.
    pub fn write(&self, lines: &mut Lines) -> io::Result<()> {
        let mut writer = xvm_scheduler::lock(&self.0);
        let written = lines.chunks().try_for_each(|chunk| writer.write_all(chunk));
        lines.clear();
        written
    }

    /// Does nothing while another thread is writing: a slow reader need not hold up every task.
    pub fn flush(&self) -> io::Result<()> {
        self.0.try_lock().map_or(Ok(()), |mut writer| writer.flush())
    }
}
