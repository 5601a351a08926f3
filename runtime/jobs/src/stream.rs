//! Takes a job's stream apart into lines and outputs.

use std::io::{self, Write};
use xvm_bytecode::{Value, number};
use xvm_machine::records::{Garbled, Head, MARK, VALUE_BYTES, value_from_bytes};

/// Receives what a job writes. Its lines come as text, through [`Write`]. So does each `OUTPUT`, as
/// a line, unless the sink [takes](OutputSink::takes) it as values.
pub trait OutputSink: Write {
    /// Whether to hand the values of this `OUTPUT` to [`OutputSink::take`].
    fn takes(&mut self, _name: &str, _columns: u64) -> bool {
        false
    }

    /// The next values of the output that was last taken.
    fn take(&mut self, _values: &[Value]) -> io::Result<()> {
        Ok(())
    }

    /// The [`crate::Checkpointing::note`] of a job that is resumed.
    fn note(&mut self, _text: &str) -> io::Result<()> {
        Ok(())
    }

    /// Whether it keeps the results in memory. Under `ulimit -v` the job then leaves room for them.
    fn holds_results(&self) -> bool {
        false
    }
}

impl OutputSink for Vec<u8> {}
impl OutputSink for io::Sink {}
impl OutputSink for io::Stdout {}

impl<A: OutputSink + ?Sized> OutputSink for &mut A {
    fn takes(&mut self, name: &str, columns: u64) -> bool {
        A::takes(self, name, columns)
    }

    fn take(&mut self, values: &[Value]) -> io::Result<()> {
        A::take(self, values)
    }

    fn note(&mut self, text: &str) -> io::Result<()> {
        A::note(self, text)
    }

    fn holds_results(&self) -> bool {
        A::holds_results(self)
    }
}

/// Decodes a job's stream for an [`OutputSink`]. The stream may be written to it in parts of any size.
pub struct Splitter<A> {
    pub sink: A,
    /// The start of a head or a value.
    partial: Vec<u8>,
    /// Of the current output.
    values_left: u64,
    is_taken: bool,
}

impl<A: OutputSink> Splitter<A> {
    pub fn new(sink: A) -> Splitter<A> {
        Splitter { sink, partial: Vec::new(), values_left: 0, is_taken: false }
    }

    /// Moves bytes to `partial` until that has `wanted`, and says how many.
    fn gather(&mut self, bytes: &[u8], wanted: usize) -> usize {
        let used = bytes.len().min(wanted - self.partial.len());
        self.partial.extend(&bytes[..used]);
        used
    }

    fn head(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let used = self.gather(bytes, Head::length(&self.partial));
        if self.partial.len() == Head::length(&self.partial) {
            match Head::parse(&std::mem::take(&mut self.partial)).map_err(garbled)? {
                Head::Note(text) => self.sink.note(text)?,
                Head::Output { name, columns, count } => {
                    (self.values_left, self.is_taken) = (count, self.sink.takes(name, columns));
                    if !self.is_taken {
                        write!(self.sink, "{name}:{}", if count == 0 { "\n" } else { "" })?;
                    }
                }
            }
        }
        Ok(used)
    }

    fn values(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const AT_A_TIME: u64 = 4096;
        if self.partial.is_empty() && bytes.len() >= VALUE_BYTES {
            let whole = bytes.as_chunks().0;
            let whole = &whole[..whole.len().min(self.values_left.min(AT_A_TIME) as usize)];
            return self.pass_on(whole).map(|()| size_of_val(whole));
        }
        let used = self.gather(bytes, VALUE_BYTES);
        if let Ok(value) = self.partial[..].try_into() {
            self.partial.clear();
            self.pass_on(&[value])?;
        }
        Ok(used)
    }

    fn pass_on(&mut self, encoded: &[[u8; VALUE_BYTES]]) -> io::Result<()> {
        let values: Result<Vec<Value>, _> = encoded.iter().copied().map(value_from_bytes).collect();
        let values = values.map_err(garbled)?;
        self.values_left -= values.len() as u64;
        if self.is_taken {
            return self.sink.take(&values);
        }
        let mut text = Vec::new();
        values.into_iter().try_for_each(|value| write!(text, " {}", number::display(value)))?;
        text.extend((self.values_left == 0).then_some(b'\n'));
        self.sink.write_all(&text)
    }
}

impl<A: OutputSink> Write for Splitter<A> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.values_left > 0 {
            return self.values(bytes);
        }
        match memchr::memchr(MARK, bytes).unwrap_or(bytes.len()) {
            text @ 1.. if self.partial.is_empty() => {
                self.sink.write_all(&bytes[..text]).map(|()| text)
            }
            _ => self.head(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

fn garbled(_: Garbled) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "the job's output is garbled")
}

#[cfg(test)]
mod tests {
    use super::*;
    use xvm_machine::records::value_to_bytes;

    #[test]
    fn a_stream_reads_the_same_wherever_it_is_cut() {
        let output = |name, count| Head::Output { name, columns: 1, count }.to_bytes();
        let values = [Value::int(-1), Value::double(2.5)].map(value_to_bytes).concat();
        let note = Head::Note("unseen").to_bytes();
        let stream =
            [&note[..], "é\n".as_bytes(), &output("x", 2), &values, &output("", 0), b"end\n"]
                .concat();
        for size in 1..=stream.len() {
            let mut text = Vec::new();
            let mut splitter = Splitter::new(&mut text);
            stream.chunks(size).for_each(|chunk| splitter.write_all(chunk).unwrap());
            assert_eq!(String::from_utf8(text).unwrap(), "é\nx: -1 2.5\n:\nend\n");
        }
    }
}
