//! A group during one time slice: it obeys its commands, does what is due, and runs its tasks.

use super::halt::{self, Halt};
use super::host::{self, RunningTask};
use super::interface::{
    Checkpoint, Command, Destination, Environment, Event, JobContext, Load, Next, Write,
};
use super::offloading::Offloading;
use super::results::{KnownResults, ResultSet};
use super::schedule::Situation;
use super::state::{GroupState, Part};
use super::writes::WriteQueue;
use super::{TaskGroup, image};
use crate::protocol::{
    Conclusion, Ending, GroupId, Image, PAYLOAD_BYTES, Package, Peer, PlacementKey, Results,
    Retention,
};
use foldhash::HashSet;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};
use xvm_machine::{Fault, Runner, budget};
use xvm_scheduler::{TaskKey, Wait};

/// How long forks stay here before the coordinator is asked again whether this node fits them.
const ADMISSION: Duration = Duration::from_secs(1);

/// So much output is sent without waiting for its time.
const OUTPUT_CHUNK: usize = PAYLOAD_BYTES / 4;

const PUTS_PER_WRITE: usize = 256;

/// With this many remote children, forks that may go to several nodes no longer go one by one.
const MANY_CHILDREN: usize = 256;

/// A group on a thread. It passes things between the group's parts, which each keep their own state.
pub struct RunContext<'a> {
    pub group: &'a mut TaskGroup,
    pub job: &'a JobContext,
    pub env: &'a mut dyn Environment,
    pub running: RunningTask,
    /// Something is due that must wait until no task is running.
    pub needs_attention: bool,
}

impl<'a> RunContext<'a> {
    pub fn new(
        group: &'a mut TaskGroup,
        job: &'a JobContext,
        env: &'a mut dyn Environment,
    ) -> Self {
        RunContext { group, job, env, running: RunningTask::default(), needs_attention: false }
    }

    pub fn work(&mut self, runner: &mut dyn Runner) -> Result<Next, Halt> {
        let mut has_run = false;
        loop {
            while let Some(command) = self.env.next_command() {
                self.obey(command)?;
            }
            let now = self.env.now();
            self.do_what_is_due(now)?;
            let is_active = !self.group.queue.is_empty();
            if is_active != self.group.load.is_active {
                self.group.schedule.restart_tick(now);
                self.tell_load(is_active, None, now);
            }
            if !is_active || self.group.writes.is_full() {
                return Ok(Next::Later(self.group.schedule.next_due(&self.situation())));
            }
            if has_run && self.env.time_slice_is_over(now) {
                return Ok(Next::Now);
            }
            host::run_tasks(self, runner)?;
            has_run = true;
        }
    }

    pub fn halt(&mut self, halt: Halt) {
        if let Some(last) = halt.into_write(self.job) {
            self.send_output();
            self.write(last);
        }
        self.group.has_halted = true;
        // Its output may wait for long.
        if !self.group.writes.is_empty() {
            self.group.state = GroupState::default();
        }
    }

    /// Looks at the clock, perhaps in the middle of a run.
    pub fn tick(&mut self) {
        let now = self.env.now();
        self.needs_attention |= self.env.has_command() || self.env.time_slice_is_over(now);
        let group = &mut *self.group;
        if !group.schedule.take_tick(now) {
            return;
        }
        group.admitted.retain(|&(_, until)| now < until);
        group.state.segments.age();
        let has_spare = group.queue.tick(now, self.job.budget.used()) > 0;
        let spare = has_spare.then(|| self.offloading().spare()).flatten();
        if spare != self.group.load.spare || self.group.schedule.is_load_due(now) {
            self.tell_load(true, spare, now);
        }
        self.send_output_if_due(now);
        self.needs_attention |= self.group.state.segments.has_aged()
            || self.group.schedule.next_due(&self.situation()).is_some_and(|due| due <= now)
            || self.group.writes.is_full()
            || budget::check().is_err();
    }

    /// Sends the forks that have just been made to the nodes that they ask for.
    pub fn send_outgoing(&mut self) -> Result<(), Halt> {
        let mut by_place: BTreeMap<PlacementKey, Vec<TaskKey>> = BTreeMap::new();
        for key in self.group.outgoing.drain(..) {
            by_place.entry(self.group.state.tasks.tree[key].data.place).or_default().push(key);
        }
        for (place, forks) in by_place {
            let together = place.node.is_some() || self.group.state.children.len() >= MANY_CHILDREN;
            for roots in forks.chunks(if together { forks.len() } else { 1 }) {
                self.make_group(roots, roots, place, None)?;
            }
        }
        Ok(())
    }

    /// `MIGRATE`. A task that is all of its group takes the group along, and leaves nothing behind.
    pub fn move_task(&mut self, task: TaskKey, place: PlacementKey) -> Result<(), Halt> {
        match self.group.state.is_all(task) {
            true => self.depart(place, Destination::ItsPlace),
            false => self.split(&[task], place, None),
        }
    }

    /// The main task has ended.
    #[cold]
    pub fn conclude(&mut self, fault: Option<Fault>) -> Halt {
        self.send_output();
        self.update_tally();
        let now = self.env.now();
        self.tell_load(false, None, now);
        let tally = Some(std::mem::take(&mut self.group.state.tally));
        let conclusion = match fault {
            None => Conclusion { ending: Ending::Succeeded, tally },
            Some(fault) => halt::report(self.job, fault).into(),
        };
        self.write(Write::Conclusion(conclusion));
        Halt::Gone
    }

    fn obey(&mut self, command: Command) -> Result<(), Halt> {
        let group = &mut *self.group;
        match command {
            Command::Start { package, entropy } => {
                group.next_serial = entropy;
                self.start(&package)?;
            }
            Command::Admit(place) => {
                group.admitted.retain(|&(admitted, _)| admitted != place);
                group.admitted.push((place, self.env.now() + ADMISSION));
            }
            // The node must hear of a checkpoint before it hears of groups that the checkpoint lacks.
            Command::Split(..) if !group.writes.is_empty() => group.load.spare = None,
            Command::Split(place, to) => self.offload(place, to)?,
            Command::Deliver(child, _) if !group.state.children.contains_key(&child) => {}
            Command::Deliver(child, Results { image, is_final, .. }) => {
                let results = ResultSet::open(&image, self.job, self.env.archive())?;
                let received = group
                    .state
                    .receive_results(child, results, is_final, |task| group.queue.push(task));
                received.map_err(|why| Halt::refusing(self.job, why))?;
                group.schedule.has_news();
            }
            Command::Segment(segment, record) => {
                for task in group
                    .state
                    .segments
                    .receive(segment, &record, self.job, self.env)?
                    .into_iter()
                    .rev()
                {
                    group.state.tasks.tree[task].wait = Wait::Nothing;
                    group.queue.push(task);
                }
            }
            Command::Written => group.writes.has_written(self.env),
            Command::Commit => group.is_committed = true,
            Command::Settle if group.queue.is_empty() => group.schedule.save_as_stalled(),
            Command::Settle => {}
            Command::Leave(to) => {
                let place = group.state.place.elsewhere();
                return self.depart(place, to.map_or(Destination::Elsewhere, Destination::Node));
            }
            Command::Stop => {
                group.writes = WriteQueue::default();
                return Err(Halt::Gone);
            }
        }
        Ok(())
    }

    fn start(&mut self, package: &Package) -> Result<(), Halt> {
        let opened = image::open(&package.image, &self.job.program, self.env.archive());
        let TaskGroup { id, state, queue, known_results, .. } = self.group;
        *state = GroupState {
            place: package.place,
            ..opened.map_err(|why| Halt::refusing(self.job, why))?
        };
        state.tasks.require_memory(package.place.least_memory);
        queue.receive(state.tasks.tree.runnable(), self.env.now());
        package.lost_on.iter().for_each(|node| state.tally.add_loss(node));
        for (&id, child) in &state.children {
            self.env.tell(Event::Inherited(id, child.package()));
        }
        // What a task does with segments is more than its outcome says.
        if !package.lost_on.is_empty() && !self.job.has_segments {
            let awaited = (state.children.values())
                .filter_map(|child| Some((state.tasks.id_of(child.parent), *child.forks.first()?)));
            let (since, archive) = (package.saved_at, self.env.archive());
            *known_results = KnownResults::find(*id, since, &awaited.collect(), self.job, archive)?;
        }
        // Tasks that fitted the node that the group was on may not fit this one.
        while let Some((roots, place)) = self.group.state.tasks.misplaced(package.place) {
            self.split(&roots, place.elsewhere(), None)?;
        }
        Ok(())
    }

    fn do_what_is_due(&mut self, now: Instant) -> Result<(), Halt> {
        if budget::check().is_err() {
            let next =
                self.group.queue.top().and_then(|&mut next| self.group.state.tasks.tree.task(next));
            return Err(Halt::out_of_memory(self.job, next));
        }
        if self.group.state.is_finished() {
            self.tell_load(false, None, now);
            self.send_results(true)?;
            return Err(Halt::Gone);
        }
        self.send_output_if_due(now);
        self.announce_segments(self.group.queue.is_empty())?;
        if self.group.schedule.results_due(&self.situation()).is_some_and(|due| due <= now) {
            self.send_results(false)?;
            let results = self.group.state.tasks.results.len();
            self.group.schedule.has_sent_results(results, now, self.env.now());
        }
        if self.group.schedule.checkpoint_due(&self.situation()).is_some_and(|due| due <= now) {
            self.take_checkpoint()?;
        }
        Ok(())
    }

    fn situation(&self) -> Situation {
        let TaskGroup { state, writes, done, is_committed, .. } = &*self.group;
        Situation {
            checkpoint_every: self.job.spec.options.checkpoint_every,
            bytes_used: self.job.budget.used(),
            done: *done,
            results: state.tasks.results.len(),
            has_output: !state.console.lines.is_empty(),
            is_written: writes.is_written(),
            can_release: *is_committed && !state.segments.taken.is_empty(),
            are_results_urgent: self.is_stalled() && self.job.has_segments,
        }
    }

    fn is_stalled(&self) -> bool {
        self.group.queue.is_empty() && self.running.key.is_none()
    }

    fn offloading(&self) -> Offloading<'_> {
        let TaskGroup { id, state, queue, known_results, .. } = &*self.group;
        let (running, has_main) = (self.running.key, *id == GroupId::MAIN);
        Offloading { tree: &state.tasks.tree, queue, running, known_results, has_main }
    }

    fn offload(&mut self, place: PlacementKey, to: Peer) -> Result<(), Halt> {
        // The node has used up the offer, so the next tick must repeat it.
        self.group.load.spare = None;
        let Some(roots) = self.offloading().half(place) else { return Ok(()) };
        let parent = self.group.state.tasks.tree[roots[0]].parent;
        self.split(&roots, place, Some(to))?;
        // A parent that was paused for its forks to catch up may have more for the idle nodes.
        let queue = &mut self.group.queue;
        if let Some(parent) = parent.filter(|parent| queue.oldest_first().any(|it| it == parent)) {
            queue.retain(|&task| task != parent);
            queue.push(parent);
        }
        Ok(())
    }

    /// Makes a group of siblings that are in the queue or waiting, with their descendants.
    fn split(
        &mut self,
        roots: &[TaskKey],
        place: PlacementKey,
        to: Option<Peer>,
    ) -> Result<(), Halt> {
        let tasks = self.group.state.tasks.tree.subtrees(roots);
        self.make_group(roots, &tasks, place, to)?;
        let gone = HashSet::from_iter(tasks);
        self.group.queue.retain(|task| !gone.contains(task));
        self.group.state.segments.forget_waiters(|task| gone.contains(&task));
        Ok(())
    }

    fn make_group(
        &mut self,
        roots: &[TaskKey],
        tasks: &[TaskKey],
        place: PlacementKey,
        to: Option<Peer>,
    ) -> Result<(), Halt> {
        let group = GroupId { origin: self.group.id.serial, serial: self.group.take_serial() };
        let state = &mut self.group.state;
        state.segments.share();
        let part = Part { roots, tasks, children: state.children_of(tasks) };
        let encoded = image::encode_part(state, &part, self.job.encoder());
        let image = self.env.archive().seal(encoded, Retention::Job)?;
        let package = state.replace_by_child(&part, group, place, image);
        self.group.schedule.has_news();
        self.env.tell(Event::Split { group, package, to, with: part.children });
        Ok(())
    }

    fn depart(&mut self, place: PlacementKey, to: Destination) -> Result<(), Halt> {
        let image = self.seal_whole(Retention::Job)?;
        let now = self.env.now();
        self.tell_load(false, None, now);
        self.write(Write::Departure { image, place, to });
        Err(Halt::Gone)
    }

    fn take_checkpoint(&mut self) -> Result<(), Halt> {
        let (began, group) = (self.env.now(), &mut *self.group);
        let released = match group.is_committed {
            true => std::mem::take(&mut group.state.segments.taken),
            false => Vec::new(),
        };
        let retention = Retention::Own(group.take_serial());
        let (image, is_stalled) = (self.seal_whole(retention)?, self.is_stalled());
        self.group.schedule.has_taken_checkpoint(
            self.group.done,
            is_stalled,
            began,
            self.env.now(),
        );
        let place = self.group.state.place;
        self.write(Write::Checkpoint(Checkpoint { image, place, is_stalled, released }));
        Ok(())
    }

    fn seal_whole(&mut self, retention: Retention) -> Result<Image, Halt> {
        self.send_output();
        self.update_tally();
        let encoded = image::encode(&self.group.state, self.job.encoder());
        Ok(self.env.archive().seal(encoded, retention)?)
    }

    /// Sends all outcomes so far, so that it does not matter if earlier ones were lost.
    fn send_results(&mut self, is_final: bool) -> Result<(), Halt> {
        self.announce_segments(true)?;
        self.update_tally();
        let GroupState { tasks, segments, tally, .. } = &mut self.group.state;
        let (tally, taken) = match is_final {
            true => (std::mem::take(tally), std::mem::take(&mut segments.taken)),
            false => Default::default(),
        };
        let (origin, outcomes) = (tasks.origin, &tasks.results);
        let digest = outcomes.iter().fold(0, |digest, &(fork, _)| digest ^ origin.operation(fork));
        let encoded = ResultSet::encode(origin, outcomes, &tally, &taken, self.job.encoder());
        let image = self.env.archive().seal(encoded, Retention::Job)?;
        self.write(Write::Results(Results { image, digest, is_final }));
        Ok(())
    }

    /// Announces the segments that have aged, or all.
    fn announce_segments(&mut self, everything: bool) -> Result<(), Halt> {
        for ids in self.group.state.segments.take_due(everything).chunks(PUTS_PER_WRITE) {
            let segments = &mut self.group.state.segments;
            let puts =
                ids.iter().filter_map(|id| segments.announce(id, self.job, self.env).transpose());
            let puts = puts.collect::<Result<Vec<_>, _>>()?;
            if !puts.is_empty() {
                self.write(Write::Segments(puts));
            }
        }
        Ok(())
    }

    fn send_output_if_due(&mut self, now: Instant) {
        let is_long = self.group.state.console.lines.len() >= OUTPUT_CHUNK;
        if is_long
            || self.group.schedule.output_due(&self.situation()).is_some_and(|due| due <= now)
        {
            self.group.schedule.has_sent_output(now);
            self.send_output();
        }
    }

    /// A rerun sends the same bytes at the same offsets, which is how each line counts once.
    fn send_output(&mut self) {
        let state = &mut self.group.state;
        let (lines, offset) = (std::mem::take(&mut state.console.lines), state.output_len);
        if !lines.is_empty() {
            state.output_len = offset.saturating_add(lines.len() as u64);
            self.group.writes.add_output(offset, lines, self.env);
        }
    }

    fn update_tally(&mut self) {
        let group = &mut *self.group;
        let tallied = std::mem::replace(&mut group.tallied, group.done);
        group.state.tally.add_tasks(&self.job.node, group.done - tallied);
    }

    fn tell_load(&mut self, is_active: bool, spare: Option<(PlacementKey, u32)>, now: Instant) {
        let group = &mut *self.group;
        let tasks = group.state.tasks.tree.len() as u64;
        group.load = Load { tasks, done: group.done, is_active, spare };
        group.schedule.has_told_load(now);
        self.env.tell(Event::Load(group.load));
    }

    fn write(&mut self, write: Write) {
        self.group.writes.add(write, self.env);
    }
}
