//! `SHOW`, `FAIL`, `INPUT` and `OUTPUT`.

use super::Task;
use super::operands::{cells_from, expect, mistyped};
use super::ranges::at_least_one;
use crate::{Console, Fault, Host, Lines, Span, Values, budget};
use xvm_bytecode::{ErrorKind, Input, InputShape, Instr, Message, Output, Pc, Program, Tag, Value};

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
        crate::budget::check_room(3 * line.chunks().map(<[u8]>::len).sum::<usize>())?;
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

    pub(super) fn input(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
        input: &Input,
    ) -> Result<(), Fault> {
        let Console { inputs, placed, .. } = self.console(host, "INPUT")?;
        let given = inputs.get(&(input.name, input.tag));
        let missing = || {
            let name = &program.strings[input.name as usize];
            Fault::new(ErrorKind::Io, format_args!("the input `{name}` was not given"))
        };
        match input.shape {
            InputShape::Scalar { to, default } => {
                let value = given.and_then(|given| given.values.iter().next());
                let value = value.or(default.map(|index| program.constants[index as usize]));
                let (place, value) = (self.resolve_place(program, to)?, value.ok_or_else(missing)?);
                if let Span::Cells(cell) = place {
                    placed.claim(program, input.name, false, cell)?;
                }
                self.fill_span(place, value)
            }
            InputShape::Array { at, count, columns } => {
                let given = given.ok_or_else(missing)?;
                let start = expect(self.value(program, at)?, Tag::Cell, "`at`")?;
                let cells = cells_from(start, given.values.len())?;
                if !follows_an_array_input(program, self.pc) {
                    placed.release_array(cells.start());
                }
                placed.claim(program, input.name, true, cells)?;
                self.receive(&[Span::Cells(cells)], None, &given.values)?;
                self.set_register(count, Value::int(given.values.len() as i64));
                if let Some(columns) = columns {
                    self.set_register(columns, Value::int(given.columns as i64));
                }
                Ok(())
            }
        }
    }

    pub(super) fn output(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
        output: &Output,
    ) -> Result<(), Fault> {
        let console = self.console(host, "OUTPUT")?;
        let name = &program.strings[output.name as usize];
        let columns = at_least_one(self.int(program, output.columns, "`columns`")?, "`columns`")?;
        let mut values = Values::new();
        self.read(program, &output.from, &mut values)?;
        for (position, value) in (1u64..).zip(values.iter()) {
            if !value.tag.is_number() {
                let role = format!("value {position} of the output `{name}`");
                return Err(match value.tag {
                    Tag::Empty => Fault::new(ErrorKind::Empty, format_args!("{role} is empty")),
                    tag => mistyped(&role, "a number", tag),
                });
            }
            budget::work(1)?;
        }
        let wrong = |message| Err(Fault::new(ErrorKind::Range, message));
        if values.len() % columns != 0 {
            return wrong(format!("{} values do not fill rows of {columns} columns", values.len()));
        }
        let before = *console.columns.entry(output.name).or_insert(columns);
        if before != columns {
            return wrong(format!(
                "`columns` of `{name}` was {before} before, and is {columns} now"
            ));
        }
        Ok(console.lines.output(name, columns.get(), &values)?)
    }

    fn console<'h>(&self, host: &'h mut dyn Host, element: &str) -> Result<&'h mut Console, Fault> {
        if self.is_main() {
            Ok(host.console())
        } else {
            Err(Fault::new(ErrorKind::Io, format_args!("only the main task can use {element}")))
        }
    }
}

/// Whether nothing has had the chance to read the last array before the instruction at `pc`. If
/// something has, an array at the same cell is a buffer that is used again, and no mistake.
fn follows_an_array_input(program: &Program, pc: Pc) -> bool {
    let inputs = program.code[..pc as usize].iter().rev().map_while(|instr| match instr {
        Instr::Input(input) => Some(matches!(input.shape, InputShape::Array { .. })),
        Instr::Load { .. } => Some(false),
        _ => None,
    });
    inputs.take(64).any(|is_array| is_array)
}

#[inline(always)]
fn text_of<'p>(program: &'p Program, message: &Message) -> Option<&'p str> {
    message.text.map(|text| program.strings[text as usize].as_str())
}
