//! Takes a job's stream apart into lines and outputs.

use std::io::{self, Write};
use xvm_bytecode::{DataType, Tag, Value, number};
use xvm_machine::records::{ArrayForm, Garbled, Head, MARK, VALUE_BYTES, value_from_bytes};

/// About the most text that is gathered for one write.
const TEXT_BYTES: usize = 64 << 10;

/// Receives what a job writes. Its lines come as text, through [`Write`]. So does each `OUTPUT`, as
/// a line, unless the sink [takes](OutputSink::takes) it as values.
pub trait OutputSink: Write {
    /// Whether to hand the values of this `OUTPUT` to [`OutputSink::take`].
    fn takes(&mut self, _name: &str, _columns: u64) -> bool {
        false
    }

    /// The form of the output that was last taken, before its values, if the program has given one.
    fn describe(&mut self, _form: &ArrayForm) {}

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

    fn describe(&mut self, form: &ArrayForm) {
        A::describe(self, form);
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
    /// Text for the sink, which may have no buffer. Each write ends by handing it over.
    text: Vec<u8>,
    /// Of the current output.
    values_left: u64,
    is_taken: bool,
    data_type: Option<DataType>,
}

impl<A: OutputSink> Splitter<A> {
    pub fn new(sink: A) -> Splitter<A> {
        Splitter {
            sink,
            partial: Vec::new(),
            text: Vec::new(),
            values_left: 0,
            is_taken: false,
            data_type: None,
        }
    }

    /// Moves bytes to `partial` until that has `wanted`, and says how many.
    fn gather(&mut self, bytes: &[u8], wanted: usize) -> usize {
        let used = bytes.len().min(wanted - self.partial.len());
        self.partial.extend(&bytes[..used]);
        used
    }

    fn hand_over_text(&mut self) -> io::Result<()> {
        let written = self.sink.write_all(&self.text);
        self.text.clear();
        written
    }

    /// Takes the first text, head or values, and says how many bytes that was.
    fn split_first(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.values_left > 0 {
            return self.values(bytes);
        }
        if !self.partial.is_empty() || bytes[0] == MARK {
            return self.head(bytes);
        }
        let text = &bytes[..memchr::memchr(MARK, bytes).unwrap_or(bytes.len())];
        if self.text.is_empty() && (text.len() == bytes.len() || text.len() >= TEXT_BYTES) {
            return self.sink.write_all(text).map(|()| text.len());
        }
        let text = &text[..text.len().min(TEXT_BYTES)];
        self.text.extend_from_slice(text);
        Ok(text.len())
    }

    fn head(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(whole) = bytes.get(..Head::length(bytes)).filter(|_| self.partial.is_empty()) {
            return self.begin(whole).map(|()| whole.len());
        }
        let used = self.gather(bytes, Head::length(&self.partial));
        if self.partial.len() == Head::length(&self.partial) {
            let whole = std::mem::take(&mut self.partial);
            self.begin(&whole)?;
        }
        Ok(used)
    }

    fn begin(&mut self, head: &[u8]) -> io::Result<()> {
        let (name, columns, count, form) = match Head::parse(head).map_err(garbled)? {
            Head::Note(text) => return self.hand_over_text().and_then(|()| self.sink.note(text)),
            Head::Output { name, columns, count, form } => (name, columns, count, form),
        };
        (self.values_left, self.is_taken) = (count, self.sink.takes(name, columns));
        self.data_type = form.as_ref().and_then(|form| form.data_type);
        if !self.is_taken {
            self.text.extend_from_slice(name.as_bytes());
            self.text.extend_from_slice(if count == 0 { b":\n" } else { b":" });
            return Ok(());
        }
        // Values that wait for the job's end need not keep their place among the lines.
        if !self.sink.holds_results() {
            self.hand_over_text()?;
        }
        form.iter().for_each(|form| self.sink.describe(form));
        Ok(())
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
        let values = encoded.iter().map(|&bytes| value_from_bytes(bytes).map_err(garbled));
        self.values_left -= encoded.len() as u64;
        if self.is_taken {
            return self.sink.take(&values.collect::<io::Result<Vec<Value>>>()?);
        }
        for value in values {
            self.text.push(b' ');
            match value? {
                // The common case, without the formatting machinery.
                int if int.tag == Tag::Int && int.as_int() >= 0 => {
                    self.text.extend_from_slice(itoa::Buffer::new().format(int.bits).as_bytes())
                }
                other => write!(self.text, "{}", number::display_as(other, self.data_type))?,
            }
        }
        self.text.extend((self.values_left == 0).then_some(b'\n'));
        Ok(())
    }
}

impl<A: OutputSink> Write for Splitter<A> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut used = 0;
        while used < bytes.len() && self.text.len() < TEXT_BYTES {
            match self.split_first(&bytes[used..]) {
                Ok(more) => used += more,
                Err(error) => return self.hand_over_text().and(Err(error)),
            }
        }
        self.hand_over_text().map(|()| used)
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
    fn many_small_outputs_are_one_write() {
        struct Writes(usize);
        impl Write for Writes {
            fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
                self.0 += 1;
                Ok(bytes.len())
            }

            fn flush(&mut self) -> io::Result<()> {
                Ok(())
            }
        }
        impl OutputSink for Writes {}
        let head = Head::Output { name: "x", columns: 1, count: 1, form: None }.to_bytes();
        let record = [&head[..], &value_to_bytes(Value::int(7)), b"line\n"].concat();
        let mut splitter = Splitter::new(Writes(0));
        splitter.write_all(&record.repeat(1000)).unwrap();
        assert_eq!(splitter.sink.0, 1);
    }

    #[test]
    fn a_stream_reads_the_same_wherever_it_is_cut() {
        let output = |name, count| Head::Output { name, columns: 1, count, form: None }.to_bytes();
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
