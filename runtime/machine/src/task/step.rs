//! The dispatch over instructions, and those short enough to be defined in it.

use super::Task;
use super::operands::{expect, mistyped};
use crate::generator::Generator;
use crate::{Event, Fault, Host, budget};
use xvm_bytecode::{
    BinaryOp, ErrorKind, Flag, Instr, Message, Output, Program, Reg, Tag, Value, decimal,
};

impl Task {
    /// Executes the instruction at `pc`.
    ///
    /// An instruction that waits leaves `pc` on itself, to be stepped again. One whose cost has no
    /// bound, such as `FILL` or `FORK`, asks the host itself whether to go on, and gives
    /// [`Event::Paused`] once it is complete.
    #[inline]
    pub fn step(&mut self, program: &Program, host: &mut dyn Host) -> Result<(), Event> {
        self.execute(program, host).map_err(|event| match event {
            Event::Failed(fault) => Event::Failed(self.blame(fault)),
            other => other,
        })
    }

    /// As [`Task::step`], but quicker for what an engine has no operations of its own for.
    #[inline(always)]
    pub fn step_bulk(&mut self, program: &Program, host: &mut dyn Host) -> Result<(), Event> {
        let done = match &program.code[self.pc as usize] {
            Instr::Copy(transfer) => self.copy(program, transfer),
            Instr::Fill(fill) => self.fill(program, fill),
            Instr::Random(random) => self.random(program, random),
            Instr::Show(message) => self.show(program, host, message),
            _ => return self.step(program, host),
        };
        done.map_err(|fault| self.blame(fault))?;
        self.go_on(host, true)
    }

    /// Steps the `SHOW` at `pc`, which has no ranges, with `value` as its operand.
    #[inline(never)]
    pub fn step_show(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
        message: &Message,
        value: Value,
    ) -> Result<(), Event> {
        self.show_one(program, host, message, value).map_err(|fault| self.blame(fault))?;
        self.go_on(host, true)
    }

    /// Steps the `OUTPUT` at `pc`, whose one place holds `value`.
    #[inline(never)]
    pub fn step_output(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
        output: &Output,
        value: Value,
    ) -> Result<(), Event> {
        let done =
            self.output_values(program, host, output, (&[], None), 1, || [value].into_iter());
        done.map_err(|fault| self.blame(fault))?;
        self.go_on(host, true)
    }

    #[inline(always)]
    fn execute(&mut self, program: &Program, host: &mut dyn Host) -> Result<(), Event> {
        match &program.code[self.pc as usize] {
            &Instr::Binary { op, target, first, second } => {
                let result = op.apply(self.value(program, first)?, self.value(program, second)?)?;
                self.set_register(target, result);
            }
            &Instr::DivRem { quotient, rest, first, second } => {
                let (first, second) = (self.value(program, first)?, self.value(program, second)?);
                let whole = BinaryOp::Div.apply(first, second)?;
                let remainder = BinaryOp::Mod.apply(first, second)?;
                self.set_register(quotient, whole);
                self.set_register(rest, remainder);
            }
            Instr::Oper(oper) => {
                let mut result = self.value(program, oper.first)?;
                for &(op, operand) in &oper.steps {
                    result = op.apply(result, self.value(program, operand)?)?;
                }
                self.set_register(oper.target, result);
            }
            &Instr::Unary { op, target, source } => {
                self.set_register(target, op.apply(self.value(program, source)?)?);
            }
            &Instr::Load { target, address } => {
                self.set_register(target, self.cell(self.address(program, address)?)?);
            }
            &Instr::LoadPointed { pointer, address } => {
                let target = self.pointed_register(program, pointer)?;
                let value = self.cell(self.address(program, address)?)?;
                if let Some(target) = target {
                    self.set_register(target, value);
                }
            }
            &Instr::Store { address, source, convert } => {
                let address = self.address(program, address)?;
                self.disk.set(address, convert.apply(self.value(program, source)?)?)?;
            }
            Instr::LoadIndexed { target, cell } => {
                self.set_register(*target, self.cell(self.indexed(program, cell)?)?);
            }
            Instr::StoreIndexed { cell, source, convert } => {
                let address = self.indexed(program, cell)?;
                self.disk.set(address, convert.apply(self.value(program, *source)?)?)?;
            }
            &Instr::Compare { first, second } => {
                self.flag =
                    Flag::compare(self.value(program, first)?, self.value(program, second)?)?;
            }
            &Instr::Jump { when, to } if when.holds(self.flag) => {
                self.pc = to;
                return Ok(());
            }
            Instr::Jump { .. } => {}
            Instr::LocalCall(call) => return Ok(self.call(program, call)?),
            other => return self.execute_unbounded(program, host, other),
        }
        self.pc += 1;
        Ok(())
    }

    #[inline(never)]
    fn execute_unbounded(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
        instr: &Instr,
    ) -> Result<(), Event> {
        let mut may_go_on = true;
        match instr {
            Instr::Copy(transfer) => self.copy(program, transfer)?,
            Instr::Fill(fill) => self.fill(program, fill)?,
            Instr::Random(random) => self.random(program, random)?,
            Instr::Kernel(kernel) => self.kernel(program, kernel)?,
            &Instr::Seed { value } => {
                let value = self.int(program, value, "a seed")?;
                self.generator = Generator::reseeded(value, host.job_seed());
            }
            Instr::Return(from) if self.call_depth() > 0 => self.return_to_call(program, from)?,
            Instr::Return(from) => return self.end(program, host, from),
            Instr::Quit => return self.end(program, host, &[]),
            Instr::Fail(message) => return Err(self.fail(program, message)?.into()),
            Instr::FailFormatted(fail) => {
                return Err(Fault::new(ErrorKind::Fail, self.formatted(program, fail)?).into());
            }
            Instr::End => {
                let message = "the program ran past its last instruction without a QUIT or RETURN";
                return Err(Fault::new(ErrorKind::NoQuit, message).into());
            }
            Instr::Fork(fork) if fork.waits => self.fork_and_join(program, host, fork)?,
            Instr::Fork(fork) => may_go_on = self.fork(program, host, fork)?,
            Instr::Join(range) => self.join(program, host, range.as_deref())?,
            Instr::Migrate(placement) => may_go_on = host.migrate(placement),
            Instr::Checkpoint => may_go_on = host.checkpoint(),
            Instr::Put(put) => may_go_on = self.put(program, host, put)?,
            Instr::Take(take) => self.take(program, host, take)?,
            Instr::Show(message) => self.show(program, host, message)?,
            Instr::Input(input) => self.input(program, host, input)?,
            Instr::Output(output) => self.output(program, host, output, &[], None)?,
            Instr::OutputShaped(it) => {
                self.output(program, host, &it.output, &it.shape, it.data_type)?
            }
            Instr::ShowFormatted(show) => self.show_formatted(program, host, show)?,
            &Instr::Convert { conversion, target, source } => {
                self.set_register(target, conversion.apply(self.value(program, source)?)?);
            }
            &Instr::CompareUnsigned { first, second } => {
                let (first, second) = (self.value(program, first)?, self.value(program, second)?);
                self.flag = Flag::compare_unsigned(first, second)?;
            }
            &Instr::Allocate { target, length, tag, data_type } => {
                self.allocate(program, target, length, tag, data_type)?
            }
            &Instr::Free { pointer } => self.free(program, pointer)?,
            &Instr::RoundDecimal { target, source, digits } => {
                let (source, digits) = (self.value(program, source)?, self.value(program, digits)?);
                self.set_register(target, decimal::round(source, digits)?);
            }
            &Instr::Shorten { target, source } => {
                self.set_register(target, decimal::shorten(self.value(program, source)?)?);
            }
            &Instr::Progress { done, total } => {
                let number = |src, role| {
                    let value = self.value(program, src)?;
                    value.to_double().ok_or_else(|| mistyped(role, "a number", value.tag))
                };
                host.progress(number(done, "`done`")?, number(total, "`total`")?);
            }
            _ => unreachable!("`execute` defines {instr:?}"),
        }
        self.go_on(host, may_go_on)
    }

    #[inline(always)]
    fn go_on(&mut self, host: &mut dyn Host, may_go_on: bool) -> Result<(), Event> {
        self.pc += 1;
        if may_go_on && (!budget::tick_is_due() || host.keep_running()) {
            Ok(())
        } else {
            Err(Event::Paused)
        }
    }

    /// `None` if no instruction can read that register.
    fn pointed_register(&self, program: &Program, pointer: Reg) -> Result<Option<Reg>, Fault> {
        let index = self.filled_register(program, pointer)?;
        let number = expect(index, Tag::Register, "`regpointed`")?;
        let outside =
            |_| Fault::new(ErrorKind::Range, format_args!("there is no register r{number}"));
        Ok(program.numbered_register(u8::try_from(number).map_err(outside)?))
    }
}
