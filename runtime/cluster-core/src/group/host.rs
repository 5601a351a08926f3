//! Running a group's tasks, and being their [`Host`].

use super::context::RunContext;
use super::halt::Halt;
use crate::protocol::{GroupId, PlacementKey};
use std::sync::Arc;
use xvm_bytecode::{Instr, Placement};
use xvm_machine::{Child, Console, Event, Host, Outcome, Runner, SegmentId, Takes, Task, Values};
use xvm_scheduler::{TaskKey, Wait, advance};

/// Tasks too short to ask the host are counted instead.
const RUNS_PER_TICK: u32 = 64;

/// The most forks that go to another node in one group.
const MAX_OUTGOING: usize = 64;

/// What the host knows of the running task.
#[derive(Default)]
pub struct RunningTask {
    /// `None` between two runs.
    pub key: Option<TaskKey>,
    /// The segment that it found missing.
    awaited: Option<SegmentId>,
    migration: Option<PlacementKey>,
}

impl RunningTask {
    #[inline]
    fn key(&self) -> TaskKey {
        self.key.expect("only a running task calls its host")
    }
}

/// Runs at least one task, and goes on until something needs attention.
pub fn run_tasks(context: &mut RunContext, runner: &mut dyn Runner) -> Result<(), Halt> {
    context.needs_attention = false;
    context.group.schedule.has_changed();
    let mut runs = 0u32;
    while !context.needs_attention
        && let Some(key) = context.group.queue.pop()
    {
        run_task(context, key, runner)?;
        runs = runs.wrapping_add(1);
        if runs.is_multiple_of(RUNS_PER_TICK) {
            context.tick();
        }
    }
    Ok(())
}

#[inline]
fn run_task(context: &mut RunContext, key: TaskKey, runner: &mut dyn Runner) -> Result<(), Halt> {
    let (group, job) = (&mut *context.group, context.job);
    let entry = &mut group.state.tasks.tree[key];
    let mut task = entry.task.take().expect("a task in the queue has not ended");
    let (id, has_waited) = (entry.data.id, std::mem::take(&mut entry.data.has_waited));
    if let Some((outcome, tally)) = group.known_results.take(id) {
        group.state.tally.add(tally);
        finish(context, key, outcome);
        return Ok(());
    }
    group.pace.start_run();
    context.running.key = Some(key);
    let start = job.spec.options.is_traced.then(|| (task.pc, context.env.now()));
    let event = advance(&mut task, has_waited, &job.program, runner, context);
    context.running.key = None;
    if let Some((pc, start)) = start {
        context.env.saw_run(id, pc, start, &event);
    }
    dispose(context, key, task, event)?;
    if !context.group.outgoing.is_empty() {
        context.send_outgoing()?;
    }
    context.running.migration.take().map_or(Ok(()), |place| context.move_task(key, place))
}

/// Puts a task that has stopped where it belongs.
#[inline]
fn dispose(
    context: &mut RunContext,
    key: TaskKey,
    mut task: Box<Task>,
    event: Event,
) -> Result<(), Halt> {
    let group = &mut *context.group;
    group.queue.switch(matches!(event, Event::Paused).then_some(key));
    let entry = &mut group.state.tasks.tree[key];
    let result = match event {
        Event::Failed(fault) if fault.is_fatal() => {
            return Err(Halt::out_of_memory(context.job, Some(&task)));
        }
        Event::Failed(fault) => Err(fault),
        Event::Done(values) => Ok(values),
        Event::Paused => {
            entry.task = Some(task);
            return Ok(());
        }
        Event::Joining | Event::Taking => {
            if group.pace.wants_packing(context.job.budget.used()) {
                task.pack();
            }
            let awaited = context.running.awaited.take();
            awaited.iter().for_each(|id| group.state.segments.wait(id.clone(), key));
            entry.wait = awaited.map_or(Wait::Join, |id| Wait::Segment(id.into()));
            (entry.task, entry.data.has_waited) = (Some(task), true);
            return Ok(());
        }
    };
    group.done += 1;
    if group.id == GroupId::MAIN && entry.parent.is_none() {
        return Err(context.conclude(result.err()));
    }
    finish(context, key, task.outcome(result));
    Ok(())
}

#[inline]
fn finish(context: &mut RunContext, key: TaskKey, outcome: Outcome) {
    let tasks = &mut context.group.state.tasks;
    if let Some(parent) = tasks.deliver(tasks.tree[key].parent, tasks.tree[key].ordinal, outcome) {
        context.group.queue.push(parent);
    }
    tasks.tree.prune(key);
}

impl Host for RunContext<'_> {
    fn keep_running(&mut self) -> bool {
        self.tick();
        let group = &mut *self.group;
        let should_make_way = self.needs_attention || group.queue.time_slice_is_over();
        group.outgoing.is_empty() && (!should_make_way || group.pace.gives_grace(&group.queue))
    }

    fn fork(&mut self, child: Child) -> bool {
        let place = match &self.job.program.code[child.site as usize] {
            Instr::Fork(fork) => PlacementKey::from(&fork.placement),
            _ => unreachable!("a child's site is the instruction that made it"),
        };
        let (group, parent) = (&mut *self.group, Some(self.running.key()));
        let key = group.state.tasks.add(parent, child.ordinal, place, child.into_task());
        if group.admits(place) || group.known_results.has(group.state.tasks.tree[key].data.id) {
            return group.pace.fork(&mut group.queue, key, self.job.budget.used());
        }
        group.outgoing.push(key);
        group.outgoing.len() < MAX_OUTGOING
    }

    fn put(&mut self, id: SegmentId, values: Values, takes: Takes) -> Option<bool> {
        let (state, running) = (&mut self.group.state, self.running.key());
        let waiters =
            state.segments.put(id, values, takes, state.tasks.next_operation(running), self.env)?;
        waiters.iter().for_each(|&task| state.tasks.tree[task].wait = Wait::Nothing);
        Some(self.group.pace.put(&mut self.group.queue, waiters))
    }

    fn take(&mut self, id: SegmentId) -> Option<Arc<Values>> {
        let (state, running) = (&mut self.group.state, self.running.key());
        let values = state.segments.take(&id, || state.tasks.next_operation(running));
        self.running.awaited = values.is_none().then_some(id);
        values
    }

    fn console(&mut self) -> &mut Console {
        &mut self.group.state.console
    }

    fn job_seed(&self) -> u64 {
        self.job.spec.options.seed
    }

    fn heeded(&self) -> xvm_machine::Heeded {
        let checkpoints = !self.group.schedule.is_checkpoint_requested();
        xvm_machine::Heeded { checkpoints, migrations: true }
    }

    /// The pause also lets the task go on in code that makes no more requests.
    fn checkpoint(&mut self) -> bool {
        let is_new = self.heeded().checkpoints;
        self.group.schedule.request_checkpoint();
        self.needs_attention |= self.group.writes.is_written();
        !is_new && !self.group.writes.is_written()
    }

    fn migrate(&mut self, placement: &Placement) -> bool {
        let place = PlacementKey { is_migration: placement.node.is_some(), ..placement.into() };
        self.group.state.tasks.tree[self.running.key()].data.place = place;
        self.running.migration = Some(place).filter(|&place| !self.group.admits(place));
        self.running.migration.is_none()
    }
}
