//! `FORK` and `CALL`: making a task.

use super::Task;
use super::open_forks::Reservation;
use crate::child::{Child, ForkArguments, MAX_FORK_DEPTH, Ordinal};
use crate::{Cells, Fault, Host, Span};
use xvm_bytecode::{ErrorKind, Fork, Place, Program};
use xvm_memory::budget;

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
        // A `count` may lie within `to`.
        let apart = count.filter(|&cell| to.is_none_or(|to| cell.within(to).is_empty()));
        to.into_iter().chain(apart).for_each(|cells| self.disk.reserve(cells, child.ordinal));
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
        if let Some(floor) = self.heap.as_ref().and_then(|heap| u32::try_from(heap.floor()).ok()) {
            fork_arguments.get_or_insert_with(ForkArguments::boxed).heap_ceiling = Some(floor);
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
