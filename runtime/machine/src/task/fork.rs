//! `FORK` and `CALL`: making a task.

use super::open_forks::Reservation;
use super::{Ordinal, Task};
use crate::registers::Registers;
use crate::{Cells, Disk, Fault, Host, Span, Values};
use smallvec::SmallVec;
use xvm_bytecode::{ErrorKind, Fork, Instr, Pc, Place, Program};
use xvm_memory::budget::{self, Charge, Exhausted};
use xvm_memory::state::{DecodeError, Decoder, Encoder, Stored, require};

pub const MAX_FORK_DEPTH: u32 = 100_000;

/// A task that has just been forked.
#[derive(Debug)]
pub struct Child {
    /// Which of its parent's forks it is.
    pub ordinal: Ordinal,
    /// The `FORK` or `CALL` that made it.
    pub site: Pc,
    entry: Pc,
    registers: Registers,
    seed: u64,
    depth: u32,
    fork_arguments: Option<Box<ForkArguments>>,
}

impl Child {
    /// The task, [packed](Task::pack): its cells become pages only when it is about to run.
    #[inline]
    pub fn into_task(self) -> Task {
        Task {
            fork_arguments: self.fork_arguments,
            ..Task::new(self.entry, self.registers, self.seed, self.depth)
        }
    }
}

impl Stored for Child {
    fn encode(&self, to: &mut Encoder) {
        to.plain(&(self.ordinal, self.site, self.seed, self.depth));
        to.put(&self.registers);
        to.put(&self.fork_arguments);
    }

    fn decode(from: &mut Decoder) -> Result<Child, DecodeError> {
        let (ordinal, site, seed, depth) = from.plain()?;
        require((1..=MAX_FORK_DEPTH).contains(&depth), "a fork has an impossible depth")?;
        let entry = fork_at(from, site)?.entry;
        Ok(Child {
            ordinal,
            site,
            entry,
            registers: from.get()?,
            seed,
            depth,
            fork_arguments: from.get()?,
        })
    }
}

pub(super) fn fork_at<'p>(from: &Decoder<'p>, site: Pc) -> Result<&'p Fork, DecodeError> {
    match from.instruction(site)? {
        Instr::Fork(fork) => Ok(fork),
        _ => Err(DecodeError::Malformed("a fork was not made by a FORK or CALL")),
    }
}

/// A new task's clone and then its parameters: `values` fill `cells` in order.
#[derive(Debug)]
pub(super) struct ForkArguments {
    cells: SmallVec<[Cells; 3]>,
    values: Values,
    _charge: Charge,
}

impl ForkArguments {
    fn boxed() -> Box<ForkArguments> {
        let _charge = Charge::new(size_of::<ForkArguments>());
        Box::new(ForkArguments { cells: SmallVec::new(), values: Values::new(), _charge })
    }

    pub fn unload(&self, disk: &mut Disk) -> Result<(), Exhausted> {
        let mut reader = self.values.reader();
        self.cells.iter().try_for_each(|&cells| disk.write(cells, &mut reader))
    }
}

impl Stored for ForkArguments {
    fn encode(&self, to: &mut Encoder) {
        to.list(self.cells.iter(), Encoder::put);
        to.put(&self.values);
    }

    fn decode(from: &mut Decoder) -> Result<ForkArguments, DecodeError> {
        let cells = SmallVec::from_slice(&from.list(Decoder::get)?);
        Ok(ForkArguments {
            cells,
            values: from.get()?,
            _charge: Charge::new(size_of::<ForkArguments>()),
        })
    }
}

impl Task {
    /// Says whether the task may keep running.
    pub(super) fn fork(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
        fork: &Fork,
    ) -> Result<bool, Fault> {
        let to = fork.to.first().map(|&to| self.resolve_cells(program, to)).transpose()?;
        let count = match fork.count.map(|count| self.resolve_place(program, count)).transpose()? {
            Some(Span::Cells(cell)) => Some(cell),
            Some(_) => return Err(Fault::new(ErrorKind::Type, "a FORK's `count` must be a cell")),
            None => None,
        };
        let reserved = || to.into_iter().chain(count);
        reserved().try_for_each(|cells| self.disk.check_unreserved(cells))?;
        let child = self.make_child(program, fork)?;
        reserved().try_for_each(|cells| self.disk.reserve(cells, child.ordinal))?;
        let count = count.map(|cell| cell.start() as u32);
        Ok(self.launch(host, child, to.unwrap_or_default(), count))
    }

    /// The first half of a `CALL`. Nothing can touch its `to` before the join, so none is reserved.
    pub(super) fn fork_for_call(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
        fork: &Fork,
    ) -> Result<(), Fault> {
        let (to, count) = self.resolve_receiver(program, &fork.to, fork.count)?;
        to.iter().chain(&count).try_for_each(|&span| self.check_unreserved(span))?;
        let child = self.make_child(program, fork)?;
        self.launch(host, child, Cells::default(), None);
        Ok(())
    }

    #[inline(always)]
    fn launch(&mut self, host: &mut dyn Host, child: Child, to: Cells, count: Option<u32>) -> bool {
        self.forks.get_or_insert_default().open(Reservation { site: self.pc, to, count });
        host.fork(child)
    }

    #[inline(always)]
    fn make_child(&mut self, program: &Program, fork: &Fork) -> Result<Child, Fault> {
        let mut fork_arguments = None;
        for &range in &fork.clone {
            let cells = self.resolve_cells(program, range)?;
            let fork_arguments = fork_arguments.get_or_insert_with(ForkArguments::boxed);
            fork_arguments.cells.push(cells);
            self.read_cells(cells, &mut fork_arguments.values)?;
        }
        let mut registers = self.registers.fork();
        for param in &fork.params {
            let argument = self.argument(program, param)?;
            match param.to {
                Place::Reg(reg) => registers.set(reg, argument),
                Place::Cell(address) => {
                    let fork_arguments = fork_arguments.get_or_insert_with(ForkArguments::boxed);
                    fork_arguments.cells.push(Cells::one(address));
                    fork_arguments.values.push(argument);
                }
            }
        }
        if self.fork_depth >= MAX_FORK_DEPTH {
            let message = format_args!("forks are nested more than {MAX_FORK_DEPTH} deep");
            return Err(Fault::new(ErrorKind::Limit, message));
        }
        budget::work(program.registers.len())?;
        Ok(Child {
            ordinal: self.next_fork(),
            site: self.pc,
            entry: fork.entry,
            registers,
            seed: self.generator.fork_seed(),
            depth: self.fork_depth + 1,
            fork_arguments,
        })
    }

    #[inline]
    pub(super) fn next_fork(&self) -> Ordinal {
        self.forks.as_ref().map_or(0, |forks| forks.made)
    }
}
