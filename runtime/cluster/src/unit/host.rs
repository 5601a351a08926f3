//! Running a unit's tasks, and being their [`Host`].

use super::family::Slot;
use super::{Halt, Shift, Write};
use crate::protocol::{Conclusion, Ending, Place, UnitId};
use std::sync::Arc;
use xvm_bytecode::{Instr, Placement};
use xvm_machine::{
    Child, Console, Event, Fault, Host, Outcome, Runner, SegmentId, Takes, Task, Values, budget,
};

/// Tasks too short to ask the host are counted instead.
const RUNS_PER_TICK: u32 = 64;

/// The most forks that go to their place in one unit.
const MAX_OUTGOING: usize = 64;

/// What the host knows of the running task.
#[derive(Default)]
pub struct Run {
    /// `None` between two runs.
    pub slot: Option<Slot>,
    /// The segment that it found missing.
    awaited: Option<SegmentId>,
    migration: Option<Place>,
}

impl Shift<'_> {
    /// Runs at least one task, and goes on until something needs attention.
    pub(super) fn run_tasks(&mut self, runner: &mut dyn Runner) -> Result<(), Halt> {
        self.needs_attention = false;
        self.unit.schedule.has_changed();
        let mut runs = 0u32;
        while !self.needs_attention
            && let Some(slot) = self.unit.queue.pop()
        {
            self.run_task(slot, runner)?;
            runs = runs.wrapping_add(1);
            if runs.is_multiple_of(RUNS_PER_TICK) {
                self.tick();
            }
        }
        Ok(())
    }

    #[inline]
    fn run_task(&mut self, slot: Slot, runner: &mut dyn Runner) -> Result<(), Halt> {
        let member = &mut self.unit.contents.family[slot];
        let mut task = member.task.take().expect("a task in the queue has not ended");
        let has_waited = std::mem::take(&mut member.has_waited);
        if let Some(outcome) = self.recall(slot) {
            self.finish(slot, outcome);
            return Ok(());
        }
        self.run.slot = Some(slot);
        self.unit.pace.start_run();
        let start = self.job.spec.options.is_traced.then(|| (task.pc, self.world.now()));
        let event =
            xvm_jobs::scheduling::advance(&mut task, has_waited, &self.job.program, runner, self);
        self.run.slot = None;
        if let Some((pc, start)) = start {
            self.world.saw_run(self.unit.contents.family[slot].id, pc, start, &event);
        }
        self.dispose(slot, task, event)?;
        if !self.unit.outgoing.is_empty() {
            self.send_outgoing()?;
        }
        self.run.migration.take().map_or(Ok(()), |place| self.move_task(slot, place))
    }

    /// Puts a task that has stopped where it belongs.
    #[inline]
    fn dispose(&mut self, slot: Slot, mut task: Box<Task>, event: Event) -> Result<(), Halt> {
        let unit = &mut *self.unit;
        unit.queue.switch(matches!(event, Event::Paused).then_some(slot));
        let member = &mut unit.contents.family[slot];
        let result = match event {
            Event::Failed(fault) if fault.is_fatal() => {
                return Err(self.job.exhausted(Some(&task)));
            }
            Event::Failed(fault) => Err(fault),
            Event::Done(values) => Ok(values),
            Event::Paused => {
                member.task = Some(task);
                return Ok(());
            }
            Event::Joining | Event::Taking => {
                if unit.pace.wants_packing(self.job.budget.used()) {
                    task.pack();
                }
                (member.task, member.has_waited) = (Some(task), true);
                match self.run.awaited.take() {
                    Some(id) => self.wait_for_segment(id, slot),
                    None => member.is_joining = true,
                }
                return Ok(());
            }
        };
        unit.done += 1;
        if unit.id == UnitId::MAIN && member.parent.is_none() {
            return Err(self.conclude(result.err()));
        }
        self.finish(slot, task.outcome(result));
        Ok(())
    }

    #[inline]
    fn finish(&mut self, slot: Slot, outcome: Outcome) {
        let family = &mut self.unit.contents.family;
        if let Some(parent) = family.deliver(family[slot].parent, family[slot].ordinal, outcome) {
            self.unit.queue.push(parent);
        }
        family.retire(Some(slot));
    }

    /// The main task has ended.
    #[cold]
    fn conclude(&mut self, fault: Option<Fault>) -> Halt {
        self.send_output();
        self.bring_tally_up_to_date();
        let now = self.world.now();
        self.tell_load(false, None, now);
        let tally = Some(std::mem::take(&mut self.unit.contents.tally));
        let conclusion = match fault {
            None => Conclusion { ending: Ending::Succeeded, tally },
            Some(fault) => self.job.report(fault).into(),
        };
        self.write(Write::Conclusion(conclusion));
        Halt::Gone
    }

    /// Fails if the job has too much memory, at the task that would run next.
    pub(super) fn check_memory(&mut self) -> Result<(), Halt> {
        budget::check().map_err(|_| {
            let next = self.unit.queue.top().map(|&mut next| &self.unit.contents.family[next]);
            self.job.exhausted(next.and_then(|next| next.task.as_deref()))
        })
    }

    #[inline]
    pub(super) fn running(&self) -> Slot {
        self.run.slot.expect("only a running task calls its host")
    }
}

impl Host for Shift<'_> {
    fn keep_running(&mut self) -> bool {
        self.tick();
        let unit = &mut *self.unit;
        let should_make_way = self.needs_attention || unit.queue.turn_is_over();
        unit.outgoing.is_empty() && (!should_make_way || unit.pace.gives_grace(&unit.queue))
    }

    fn fork(&mut self, child: Child) -> bool {
        let place = match &self.job.program.code[child.site as usize] {
            Instr::Fork(fork) => Place::from(&fork.placement),
            _ => unreachable!("a child's site is the instruction that made it"),
        };
        let parent = Some(self.running());
        let unit = &mut *self.unit;
        let family = &mut unit.contents.family;
        let slot = family.add(parent, child.ordinal, place, Some(Box::new(child.into_task())));
        let id = family[slot].id;
        if unit.admits(place) || unit.memo.knows(id) {
            return unit.pace.fork(&mut unit.queue, slot, self.job.budget.used());
        }
        unit.outgoing.push(slot);
        unit.outgoing.len() < MAX_OUTGOING
    }

    fn put(&mut self, id: SegmentId, values: Values, takes: Takes) -> Option<bool> {
        let waiters = self.put_segment(id, values, takes)?;
        Some(self.unit.pace.put(&mut self.unit.queue, waiters))
    }

    fn take(&mut self, id: SegmentId) -> Option<Arc<Values>> {
        let values = self.take_segment(&id);
        self.run.awaited = values.is_none().then_some(id);
        values
    }

    fn console(&mut self) -> &mut Console {
        &mut self.unit.contents.console
    }

    fn job_seed(&self) -> u64 {
        self.job.spec.options.seed
    }

    fn checkpoint(&mut self) -> bool {
        self.unit.schedule.request();
        self.needs_attention |= self.unit.outbox.is_written();
        !self.unit.outbox.is_written()
    }

    fn migrate(&mut self, placement: &Placement) -> bool {
        let place = Place { is_migration: placement.node.is_some(), ..placement.into() };
        let slot = self.running();
        self.unit.contents.family[slot].place = place;
        self.run.migration = Some(place).filter(|&place| !self.unit.admits(place));
        self.run.migration.is_none()
    }
}
