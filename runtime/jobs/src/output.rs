//! Where the main task's lines go.

use std::io::{self, BufWriter, Write};
use std::sync::Mutex;
use xvm_machine::Lines;

const BUFFER_BYTES: usize = 64 << 10;

/// Buffers a job's output. The workers share it, since the main task moves between them.
pub struct Output<'a>(Mutex<Option<BufWriter<&'a mut (dyn Write + Send)>>>);

impl<'a> Output<'a> {
    /// The buffer is made at the first write, so that a silent job does not pay for it.
    pub fn new(out: &'a mut (dyn Write + Send)) -> Output<'a> {
        Output(Mutex::new(Some(BufWriter::with_capacity(0, out))))
    }

    /// Writes and clears `lines`.
    pub fn write(&self, lines: &mut Lines) -> io::Result<()> {
        let mut slot = xvm_machine::lock(&self.0);
        if let Some(unbuffered) = slot.take_if(|writer| writer.capacity() == 0) {
            *slot = Some(BufWriter::with_capacity(BUFFER_BYTES, unbuffered.into_parts().0));
        }
        let writer = slot.as_mut().expect("it has been put back");
        let written = lines.chunks().try_for_each(|chunk| writer.write_all(chunk));
        lines.clear();
        written
    }

    /// Does nothing while another thread is writing: a slow reader need not hold up every task.
    pub fn flush(&self) -> io::Result<()> {
        self.0.try_lock().map_or(Ok(()), |mut slot| slot.as_mut().map_or(Ok(()), Write::flush))
    }
}
