//! `INPUT`, and giving a borrowed array back.

use super::Task;
use super::operands::{cells_from, expect};
use crate::{Console, Fault, Host, Span, Values, lock};
use xvm_bytecode::{
    ArrayInput, ArrayStart, ErrorKind, Input, InputShape, Instr, Pc, Program, Tag, Value,
};

impl Task {
    pub(super) fn input(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
        input: &Input,
    ) -> Result<(), Fault> {
        let console = self.console(host, "INPUT")?;
        let InputShape::Scalar { to, default } = input.shape else {
            return self.array_input(
                program,
                console,
                input,
                input.array().expect("it is no number"),
            );
        };
        let given = console.inputs.get(&(input.name, input.tag));
        let value = given.and_then(|given| given.values.iter().next());
        let value = value.or(default.map(|index| program.constants[index as usize]));
        let (place, value) =
            (self.resolve_place(program, to)?, value.ok_or_else(|| missing(program, input))?);
        if let Span::Cells(cell) = place {
            console.placed.claim(program, input.name, false, cell)?;
        }
        self.fill_span(place, value)
    }

    fn array_input(
        &mut self,
        program: &Program,
        console: &mut Console,
        input: &Input,
        array: ArrayInput,
    ) -> Result<(), Fault> {
        let key = (input.name, input.tag);
        let loan = console.loans.iter().find(|loan| loan.name == input.name);
        let given = console.inputs.get(&key).ok_or_else(|| match loan {
            Some(_) => Fault::new(ErrorKind::Io, "a borrowed array can be read only once"),
            None => missing(program, input),
        })?;
        let (len, shape_to) = (given.values.len(), self.resolve_all(program, &array.shape)?);
        let cells = match array.start {
            ArrayStart::At(at) => {
                let cells = cells_from(expect(self.value(program, at)?, Tag::Cell, "`at`")?, len)?;
                if !follows_an_array_input(program, self.pc) {
                    console.placed.release_array(cells.start());
                }
                console.placed.claim(program, input.name, true, cells)?;
                cells
            }
            ArrayStart::Allocated(pointer) => {
                let (start, cells) = self.claim_cells(len)?;
                self.set_register(pointer, start);
                cells
            }
        };
        if loan.is_some() {
            // An array that is there already would take a copy in its own buffer.
            self.disk.check_unreserved(cells)?;
            self.disk.clear(cells)?;
        }
        for loan in console.loans.iter().filter(|loan| loan.name == input.name) {
            lock(&loan.state).cells = Some(cells.split(loan.part.end).0.split(loan.part.start).1);
        }
        self.receive(&[Span::Cells(cells)], None, &given.values)?;
        let axes = given.shape.len() as u64;
        for (reg, number) in
            [(array.count, len), (array.columns, given.columns), (array.axes, axes)]
        {
            reg.into_iter().for_each(|reg| self.set_register(reg, Value::int(number as i64)));
        }
        if !shape_to.is_empty() {
            let mut shape = Values::new();
            given.shape.iter().for_each(|&length| shape.push(Value::int(length as i64)));
            let count = array.axes.map(|reg| Span::Registers { first: reg, last: reg });
            self.receive(&shape_to, count, &shape)?;
        }
        // The task then has the only view of the array, and can write to it where it lies.
        if given.is_read_once {
            console.inputs.remove(&key);
        }
        Ok(())
    }

    /// For the main task, at its end.
    #[inline]
    pub fn give_back_loans(&mut self, program: &Program, console: &Console) -> Result<(), Fault> {
        console.loans.iter().try_for_each(|loan| {
            let state = &mut *lock(&loan.state);
            let Some((lent, cells)) = state.loan.as_mut().zip(state.cells) else { return Ok(()) };
            lent.collect(&mut self.disk, cells).map_err(|address| {
                let name = &program.strings[loan.name as usize];
                let message = format_args!(
                    "the borrowed array `{name}` cannot hold what m{address} ends with"
                );
                Fault::new(ErrorKind::Range, message)
            })
        })
    }

    pub(super) fn console<'h>(
        &self,
        host: &'h mut dyn Host,
        element: &str,
    ) -> Result<&'h mut Console, Fault> {
        if self.is_main() {
            Ok(host.console())
        } else {
            Err(Fault::new(ErrorKind::Io, format_args!("only the main task can use {element}")))
        }
    }
}

fn missing(program: &Program, input: &Input) -> Fault {
    let name = &program.strings[input.name as usize];
    Fault::new(ErrorKind::Io, format_args!("the input `{name}` was not given"))
}

/// Whether nothing has had the chance to read the last array before the instruction at `pc`. If
/// something has, an array at the same cell is a buffer that is used again, and no mistake.
fn follows_an_array_input(program: &Program, pc: Pc) -> bool {
    let inputs = program.code[..pc as usize].iter().rev().map_while(|instr| match instr {
        Instr::Input(input) => Some(input.array().is_some()),
        Instr::Load { .. } => Some(false),
        _ => None,
    });
    inputs.take(64).any(|is_array| is_array)
}
