//! `SHOW` and `FAIL`.

use super::Task;
use super::operands::expect;
use super::ranges::check_count;
use crate::{Fault, Host, Lines, Values, budget};
use xvm_bytecode::format::{self, MAX_FIELD, Part};
use xvm_bytecode::{ErrorKind, Formatted, Message, Program, Tag, Value};

/// How many values a `FAIL` shows before it only counts them.
const FAIL_VALUES: usize = 1000;

impl Task {
    #[inline(never)]
    pub(super) fn show(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
        message: &Message,
    ) -> Result<(), Fault> {
        if let (Some(src), []) = (message.value, &message.from[..]) {
            return self.show_one(program, host, message, self.value(program, src)?);
        }
        let mut values = Values::new();
        let text = self.read_message(program, message, &mut values)?;
        Ok(self.lines_mut(host).show(program, text.as_slice(), &values)?)
    }

    #[inline(always)]
    pub(super) fn show_one(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
        message: &Message,
        value: Value,
    ) -> Result<(), Fault> {
        Ok(self.lines_mut(host).show_one(program, text_of(program, message), value)?)
    }

    /// The error that a `FAIL` raises, unless reading its values raises another.
    pub(super) fn fail(&mut self, program: &Program, message: &Message) -> Result<Fault, Fault> {
        let (mut values, mut shown, mut line) = (Values::new(), Values::new(), Lines::default());
        let text = self.read_message(program, message, &mut values)?;
        values.iter().take(FAIL_VALUES).for_each(|value| shown.push(value));
        line.show(program, text.as_slice(), &shown)?;
        // The message is copied, and is booked only once its task has ended.
        budget::check_room(3 * line.chunks().map(<[u8]>::len).sum::<usize>())?;
        let mut message = line.to_string();
        message.pop();
        if values.len() > shown.len() {
            message += &format!(" and {} more", values.len() - shown.len());
        }
        Ok(Fault::new(ErrorKind::Fail, message))
    }

    #[inline(always)]
    fn read_message<'p>(
        &mut self,
        program: &'p Program,
        message: &Message,
        values: &mut Values,
    ) -> Result<Option<&'p str>, Fault> {
        if let Some(src) = message.value {
            values.push(self.value(program, src)?);
        }
        self.read(program, &message.from, values)?;
        Ok(text_of(program, message))
    }

    #[inline]
    pub(super) fn lines_mut<'a>(&'a mut self, host: &'a mut dyn Host) -> &'a mut Lines {
        if self.is_main() { &mut host.console().lines } else { &mut self.lines }
    }

    #[inline(never)]
    pub(super) fn show_formatted(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
        show: &Formatted,
    ) -> Result<(), Fault> {
        let line = self.formatted(program, show)?;
        Ok(self.lines_mut(host).add_text(&line)?)
    }

    pub(super) fn formatted(
        &mut self,
        program: &Program,
        show: &Formatted,
    ) -> Result<String, Fault> {
        let (text, mut values) = (&program.strings[show.format as usize], Values::new());
        self.read(program, &show.from, &mut values)?;
        let fields = format::count_fields(text).expect("the verifier has read it");
        check_count(values.len(), fields, false)?;
        let (mut line, mut values) = (String::new(), (1..).zip(values.iter()));
        let mut next = || values.next().expect("they have been counted");
        for part in format::parts(text).flatten() {
            match part {
                Part::Text(text) => line += text,
                Part::Field(field) => {
                    let (position, value) = next();
                    line += &field
                        .with_nested(|| nested(next()))?
                        .write(program, value)
                        .ok_or_else(|| unsuited(position, value.tag))?;
                    budget::check_room(2 * line.len())?;
                }
            }
        }
        line.extend(show.ends_line.then_some('\n'));
        Ok(line)
    }
}

/// A value as a field's width or precision.
fn nested((position, value): (u64, Value)) -> Result<usize, Fault> {
    if value.tag == Tag::Empty {
        return Err(unsuited(position, value.tag));
    }
    let number = expect(value, Tag::Int, "a field's width or precision")?;
    usize::try_from(number).ok().filter(|&number| number <= MAX_FIELD).ok_or_else(|| {
        let message = format_args!(
            "a field's width and precision must be from 0 to {MAX_FIELD}, not {number}"
        );
        Fault::new(ErrorKind::Range, message)
    })
}

fn unsuited(position: u64, tag: Tag) -> Fault {
    let kind = if tag == Tag::Empty { ErrorKind::Empty } else { ErrorKind::Type };
    Fault::new(kind, format_args!("field {position} of the format cannot show {}", tag.describe()))
}

#[inline(always)]
fn text_of<'p>(program: &'p Program, message: &Message) -> Option<&'p str> {
    message.text.map(|text| program.strings[text as usize].as_str())
}
