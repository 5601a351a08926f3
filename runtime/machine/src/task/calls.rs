//! `LOCALCALL`, and the `RETURN` from one.

use super::ranges::Spans;
use super::{Ordinal, Task};
use crate::{Fault, Hop, Span, Values, budget};
use smallvec::SmallVec;
use xvm_bytecode::{Flag, Instr, LocalCall, Param, Pc, Place, Program, Range, Reg, Value};
use xvm_memory::ChargedVec;
use xvm_memory::state::{DecodeError, Decoder, Encoder, require};

pub const MAX_CALL_DEPTH: u32 = 1_000_000;

/// The open calls. Each frame owns what lies above its marks on the other stacks.
#[derive(Debug, Default)]
pub(super) struct Calls {
    frames: ChargedVec<CallFrame>,
    /// The `P[L]` ranges of each call's `to`. Other ranges are read from the instruction.
    pointed: ChargedVec<Span>,
    saved_cells: ChargedVec<(u32, Value)>,
}

#[derive(Clone, Copy, Debug)]
struct CallFrame {
    site: Pc,
    flag: Flag,
    /// The first fork made inside the call.
    first_fork: Ordinal,
    registers: usize,
    pointed: usize,
    saved_cells: usize,
}

impl Task {
    /// The number of open calls.
    #[inline]
    pub fn call_depth(&self) -> u32 {
        self.registers.depth()
    }

    /// Opens a call of the `LOCALCALL` at `site`, saving the registers and the flag as they are. It
    /// checks nothing, passes no parameters and leaves `pc` alone.
    ///
    /// `pointed` has one span for each `P[L]` in the call's `to`, in order. `saved_cells` are the
    /// addresses and old values that the `RETURN` restores.
    #[inline]
    pub fn open_call(
        &mut self,
        site: Pc,
        pointed: impl IntoIterator<Item = Span>,
        saved_cells: impl IntoIterator<Item = (u32, Value)>,
    ) {
        let first_fork = self.next_fork();
        let calls = self.calls.get_or_insert_default();
        calls.frames.push(CallFrame {
            site,
            flag: self.flag,
            first_fork,
            registers: self.registers.save(),
            pointed: calls.pointed.len(),
            saved_cells: calls.saved_cells.len(),
        });
        pointed.into_iter().for_each(|span| calls.pointed.push(span));
        saved_cells.into_iter().for_each(|cell| calls.saved_cells.push(cell));
    }

    pub(super) fn call(&mut self, program: &Program, call: &LocalCall) -> Result<(), Fault> {
        let mut pointed = Spans::new();
        for &range in call.to.iter().filter(|range| matches!(range, Range::Pointed { .. })) {
            pointed.push(self.resolve(program, range)?);
        }
        let mut arguments = SmallVec::<[Value; 8]>::new();
        let mut saved_cells = SmallVec::<[(u32, Value); 8]>::new();
        for param in &call.params {
            arguments.push(self.argument(program, param)?);
            if let Place::Cell(address) = param.to {
                saved_cells.push((address, self.disk.get(address)?));
            }
        }
        if self.call_depth() >= MAX_CALL_DEPTH {
            return Err(Fault::too_many_calls());
        }
        budget::check()?;
        self.open_call(self.pc, pointed.iter().copied(), saved_cells.iter().copied());
        for (param, &argument) in call.params.iter().zip(&arguments) {
            match param.to {
                Place::Reg(reg) => self.set_register(reg, argument),
                Place::Cell(address) => self.disk.set(address, argument)?,
            }
        }
        self.pc = call.entry;
        Ok(())
    }

    #[inline]
    pub(super) fn argument(&self, program: &Program, param: &Param) -> Result<Value, Fault> {
        Ok(param.convert.apply(self.value(program, param.source)?)?)
    }

    /// Leaves `pc` on the call, which is where errors in restoring and writing are reported.
    pub(super) fn return_to_call(
        &mut self,
        program: &Program,
        from: &[Range],
    ) -> Result<(), Fault> {
        let mut values = Values::new();
        self.read(program, from, &mut values)?;

        let calls = self.calls.as_mut().expect("a call is open");
        let frame = calls.frames.pop().expect("a call is open");
        (self.pc, self.flag) = (frame.site, frame.flag);
        self.registers.restore(frame.registers);
        for &(address, value) in &calls.saved_cells[frame.saved_cells..] {
            self.disk.set(address, value)?;
        }
        calls.saved_cells.truncate(frame.saved_cells);

        let Instr::LocalCall(call) = &program.code[frame.site as usize] else {
            unreachable!("only a LOCALCALL opens a call");
        };
        let mut pointed = calls.pointed[frame.pointed..].iter().copied();
        let mut to = Spans::new();
        for &range in &call.to {
            to.push(
                Span::fixed(range).or_else(|| pointed.next()).expect("the call kept each P[L]"),
            );
        }
        calls.pointed.truncate(frame.pointed);
        self.receive(&to, None, &values)
    }

    /// The first fork made since the innermost open call began.
    pub(super) fn first_fork_of_call(&self) -> Ordinal {
        self.frames().last().map_or(0, |frame| frame.first_fork)
    }

    /// The calls inside which `fork` was made and that are still open, innermost first.
    pub fn calls_around(&self, fork: Ordinal) -> impl Iterator<Item = Hop> {
        let around = self.frames().partition_point(|frame| frame.first_fork <= fork);
        self.frames()[..around].iter().rev().map(|frame| Hop::Call(frame.site))
    }

    /// Where the task is as its user sees it: at the innermost call that is outside the Python
    /// library, if it is in there. Also gives how many calls are open at that place.
    pub fn outside_library(&self, program: &Program) -> (Pc, u32) {
        let own = (self.pc, self.call_depth());
        let calls = self.frames().iter().enumerate().rev();
        let mut places = [own].into_iter().chain(calls.map(|(depth, it)| (it.site, depth as u32)));
        places.find(|&(pc, _)| !program.document_at(pc).is_library()).unwrap_or(own)
    }

    /// What a register will hold when only `depth` calls are left open.
    pub fn register_at_depth(&self, reg: Reg, depth: u32) -> Value {
        let call = self.frames().get(depth as usize);
        self.registers.restored(reg, call.map_or(self.registers.mark(), |call| call.registers))
    }

    fn frames(&self) -> &[CallFrame] {
        self.calls.as_ref().map_or(&[], |calls| &calls.frames)
    }
}

/// The open calls as they are stored, the outermost first.
impl Task {
    pub(super) fn encode_calls(&self, to: &mut Encoder) {
        to.plain(&self.frames().len());
        let Some(calls) = &self.calls else { return };
        let marks = |frame: &CallFrame| (frame.registers, frame.pointed, frame.saved_cells);
        let tops = (self.registers.mark(), calls.pointed.len(), calls.saved_cells.len());
        let ends = calls.frames.iter().skip(1).map(marks).chain([tops]);
        for (frame, (registers, pointed, saved_cells)) in calls.frames.iter().zip(ends) {
            to.plain(&(frame.site, frame.flag, frame.first_fork));
            for span in &calls.pointed[frame.pointed..pointed] {
                let Span::Cells(cells) = span else { unreachable!("a P[L] is a range of cells") };
                to.put(cells);
            }
            to.plain(&calls.saved_cells[frame.saved_cells..saved_cells]);
            self.registers.encode_saved(frame.registers..registers, to);
        }
    }

    /// For a task that has its registers and its forks.
    pub(super) fn decode_calls(&mut self, from: &mut Decoder) -> Result<(), DecodeError> {
        let depth = from.count()?;
        require(depth <= MAX_CALL_DEPTH as usize, "too many calls are open")?;
        for _ in 0..depth {
            let (site, flag, first_fork) = from.plain()?;
            let Instr::LocalCall(call) = from.instruction(site)? else {
                return Err(DecodeError::Malformed("a call was not made by a LOCALCALL"));
            };
            let forks = self.first_fork_of_call()..=self.next_fork();
            require(forks.contains(&first_fork), "calls and forks are out of order")?;
            let pointed = call.to.iter().filter(|range| matches!(range, Range::Pointed { .. }));
            let pointed: Spans =
                pointed.map(|_| from.get().map(Span::Cells)).collect::<Result<_, _>>()?;
            let mut saved_cells = from.list(|from| Ok((from.plain()?, from.get()?)))?;
            self.open_call(site, pointed, saved_cells.drain());
            let frame = self.calls.as_mut().and_then(|calls| calls.frames.last_mut());
            let frame = frame.expect("a call has just been opened");
            (frame.flag, frame.first_fork) = (flag, first_fork);
            self.registers.decode_saved(from)?;
        }
        Ok(())
    }
}
