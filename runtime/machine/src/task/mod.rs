//! A task, and what each instruction does to it.

mod calls;
mod fork;
mod heap;
mod input;
mod join;
mod kernels;
mod open_forks;
mod operands;
mod output;
mod ranges;
#[cfg(test)]
mod record_tests;
mod segments;
mod show;
mod step;
mod stored;
#[cfg(test)]
pub(crate) mod tests;

pub use calls::MAX_CALL_DEPTH;
pub use join::Outcome;

use crate::child::{ForkArguments, Ordinal};
use crate::generator::Generator;
use crate::registers::Registers;
use crate::{Disk, Fault, Lines};
use calls::Calls;
use heap::Heap;
use open_forks::OpenForks;
use std::any::Any;
use xvm_bytecode::{Flag, Pc, Program, Reg, Value};
use xvm_memory::Packed;
use xvm_memory::budget::Exhausted;

/// All the state of one task. It holds no thread, no native stack and no handle to another task.
#[derive(Debug)]
pub struct Task {
    pub pc: Pc,
    pub flag: Flag,
    pub disk: Disk,
    pub generator: Generator,
    /// Work toward the next instructions, which the engine has put aside at a pause and goes on with
    /// in its next run. It is never stored, and whoever else changes the task must drop it.
    pub suspended: Option<Box<dyn Any + Send + Sync>>,
    registers: Registers,
    /// 0 for the main task.
    fork_depth: u32,
    /// What a fork has shown. The main task's lines go to the host's console instead.
    lines: Lines,
    // Many tasks never need these, and a million tasks may be waiting.
    calls: Option<Box<Calls>>,
    forks: Option<Box<OpenForks>>,
    fork_arguments: Option<Box<ForkArguments>>,
    packed: Option<Box<Packed>>,
    heap: Option<Box<Heap>>,
}

impl Task {
    /// A job's main task.
    pub fn main(program: &Program, seed: u64) -> Task {
        Task::new(program.start, Registers::new(program.registers.len()), seed, 0)
    }

    #[inline]
    fn new(pc: Pc, registers: Registers, seed: u64, fork_depth: u32) -> Task {
        Task {
            pc,
            flag: Flag::Unordered,
            disk: Disk::default(),
            registers,
            generator: Generator::new(seed),
            suspended: None,
            fork_depth,
            lines: Lines::default(),
            calls: None,
            forks: None,
            fork_arguments: None,
            packed: None,
            heap: None,
        }
    }

    #[inline]
    pub fn is_main(&self) -> bool {
        self.fork_depth == 0
    }

    /// How many forks lie between the main task and this one.
    pub fn fork_depth(&self) -> u32 {
        self.fork_depth
    }

    /// The register's value, which may be empty.
    #[inline(always)]
    pub fn register(&self, reg: Reg) -> Value {
        self.registers.get(reg)
    }

    /// Writes as an instruction does: the innermost open call will restore the old value.
    #[inline(always)]
    pub fn set_register(&mut self, reg: Reg, value: Value) {
        self.registers.set(reg, value);
    }

    /// Writes without saving the old value for the innermost open call, and returns it.
    #[inline(always)]
    pub fn swap_register(&mut self, reg: Reg, value: Value) -> Value {
        self.registers.swap(reg, value)
    }

    /// What a fork has shown so far.
    pub fn take_lines(&mut self) -> Lines {
        std::mem::take(&mut self.lines)
    }

    /// Shrinks a task that is going to wait. It must be [unpacked](Task::unpack) before it runs.
    pub fn pack(&mut self) {
        if self.packed.is_none() {
            self.packed = Some(Box::new(self.disk.pack()));
        }
    }

    #[inline]
    pub fn unpack(&mut self) -> Result<(), Exhausted> {
        if let Some(fork_arguments) = self.fork_arguments.take() {
            self.heap = fork_arguments.heap_ceiling.map(|ceiling| Heap::below(ceiling.into()));
            fork_arguments.unload(&mut self.disk)?;
        }
        self.packed.take().map_or(Ok(()), |packed| self.disk.unpack(&packed))
    }

    /// Places `fault` at `pc`, inside the open calls, unless it has a place already.
    #[cold]
    pub fn blame(&self, fault: Fault) -> Fault {
        if fault.pc().is_some() {
            return fault;
        }
        let mut fault = fault.at(self.pc);
        fault.trail_mut().extend(self.calls_around(Ordinal::MAX));
        fault
    }
}
