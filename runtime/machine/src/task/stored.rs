//! A whole task as it is stored, and the checks that span its parts.

use super::Task;
use crate::{Cells, MAX_FORK_DEPTH};
use xvm_bytecode::Instr;
use xvm_memory::Packed;
use xvm_memory::state::{DecodeError, Decoder, Encoder, Stored, require};

/// Only between two runs: while a task runs, an engine may hold some of its state.
impl Stored for Task {
    fn encode(&self, to: &mut Encoder) {
        to.plain(&(self.pc, self.flag, self.fork_depth));
        to.put(&self.disk);
        to.put(&self.registers);
        to.put(&self.generator);
        to.put(&self.lines);
        to.put(&self.forks);
        to.put(&self.fork_arguments);
        self.encode_calls(to);
        to.put(&self.packed);
        to.put(&self.heap);
    }

    fn decode(from: &mut Decoder) -> Result<Task, DecodeError> {
        let (pc, flag, fork_depth) = from.plain()?;
        require(fork_depth <= MAX_FORK_DEPTH, "a task has an impossible depth")?;
        let mut task = Task {
            pc,
            flag,
            fork_depth,
            disk: from.get()?,
            registers: from.get()?,
            generator: from.get()?,
            suspended: None,
            lines: from.get()?,
            forks: from.get()?,
            fork_arguments: from.get()?,
            calls: None,
            packed: None,
            heap: None,
        };
        task.decode_calls(from)?;
        require(
            task.fork_arguments.is_none() || task.forks.is_none(),
            "an unstarted task has forks",
        )?;
        require(task.can_wait_at(from.instruction(pc)?), "a task waits where there is no join")?;

        let packed: Option<Packed> = from.get()?;
        task.heap = if from.version() >= 2 { from.get()? } else { None };
        packed.iter().try_for_each(|packed| task.disk.unpack(packed))?;
        task.reserve_again()?;
        if packed.is_some() {
            task.pack();
        }
        Ok(task)
    }
}

impl Task {
    /// Whether `instr` can have left the join that is under way, if one is.
    fn can_wait_at(&self, instr: &Instr) -> bool {
        let Some(forks) = &self.forks else { return true };
        let Some(progress) = &forks.progress else { return true };
        let takes_all = progress.listed.is_none() && forks.first_since(0) == Some(progress.next);
        match instr {
            Instr::Join(_) => true,
            Instr::Quit => takes_all,
            Instr::Return(_) => takes_all && self.call_depth() == 0,
            Instr::Fork(fork) => {
                let is_its_own = forks.reservation(progress.next).site == self.pc;
                fork.waits && is_its_own && progress.next + 1 == forks.made
            }
            _ => false,
        }
    }

    /// No stored cell is reserved, so every reserved cell names an open fork by construction.
    fn reserve_again(&mut self) -> Result<(), DecodeError> {
        for (fork, reservation) in self.forks.iter().flat_map(|forks| forks.reservations()) {
            for cells in [reservation.to].into_iter().chain(reservation.count.map(Cells::one)) {
                let is_its_own = self.disk.first_reserved(cells).map(|(_, other)| other == fork);
                require(is_its_own != Some(false), "two forks reserve one cell")?;
                if is_its_own.is_none() {
                    self.disk.reserve(cells, fork);
                }
            }
        }
        Ok(())
    }
}
