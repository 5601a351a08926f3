//! Joining forks: `JOIN`, the second half of `CALL`, and the end of a task.

use super::open_forks::{Progress, Reservation};
use super::ranges::check_count;
use super::{Ordinal, Task};
use crate::{Cells, Event, Fault, Hop, Host, Lines, Values};
use xvm_bytecode::{Fork, Program, Range, Value};
use xvm_memory::budget::{self, Charge};
use xvm_memory::state::{DecodeError, Decoder, Encoder, Stored};

/// Taking one fork's outcome takes about as long as copying this many cells.
const WORK_PER_JOIN: usize = 32;

static NO_VALUES: Values = Values::new();

/// What an ended task leaves to its parent.
#[derive(Debug)]
pub struct Outcome {
    pub lines: Lines,
    pub result: Result<Option<Box<Values>>, Fault>,
    _charge: Charge,
}

impl Outcome {
    #[inline]
    pub fn new(lines: Lines, result: Result<Option<Box<Values>>, Fault>) -> Outcome {
        let bytes = match &result {
            Ok(None) => 0,
            Ok(Some(_)) => size_of::<Values>(),
            Err(fault) => fault.bytes(),
        };
        Outcome { lines, result, _charge: Charge::new(bytes) }
    }
}

impl Stored for Outcome {
    fn encode(&self, to: &mut Encoder) {
        to.put(&self.lines);
        to.plain(&self.result.is_ok());
        match &self.result {
            Ok(values) => to.put(values),
            Err(fault) => to.put(fault),
        }
    }

    fn decode(from: &mut Decoder) -> Result<Outcome, DecodeError> {
        let lines = from.get()?;
        Ok(Outcome::new(lines, if from.plain()? { Ok(from.get()?) } else { Err(from.get()?) }))
    }
}

impl Task {
    /// The outcome of a task that gave [`Event::Done`] or [`Event::Failed`].
    #[inline]
    pub fn outcome(&mut self, result: Result<Option<Box<Values>>, Fault>) -> Outcome {
        Outcome::new(self.take_lines(), result)
    }

    /// Whether `fork` is open and has no outcome yet, so that one can be [delivered](Task::deliver).
    pub fn is_running_fork(&self, fork: Ordinal) -> bool {
        self.forks.as_ref().is_some_and(|forks| forks.is_open(fork) && !forks.has_ended(fork))
    }

    /// Hands over the outcome of an open fork, to be kept until it is joined.
    #[inline]
    pub fn deliver(&mut self, fork: Ordinal, outcome: Outcome) {
        self.forks.as_mut().expect("the fork is open").deliver(fork, outcome);
    }

    /// The fork that the task waits for, from [`Event::Joining`] until that is delivered.
    #[inline]
    pub fn awaited_fork(&self) -> Option<Ordinal> {
        let forks = self.forks.as_ref()?;
        Some(forks.progress.as_ref()?.next).filter(|&next| !forks.has_ended(next))
    }

    /// The open forks in order, each with its outcome if that has been delivered.
    pub fn open_forks(&mut self) -> impl Iterator<Item = (Ordinal, Option<&mut Outcome>)> {
        self.forks.iter_mut().flat_map(|forks| forks.iter_mut())
    }

    /// The way to an open fork: the instruction that made it, then the calls around that.
    pub fn hops_to_fork(&self, fork: Ordinal) -> impl Iterator<Item = Hop> {
        let site = self.forks.as_ref().map(|forks| Hop::Fork(forks.reservation(fork).site));
        site.into_iter().chain(self.calls_around(fork))
    }

    pub(super) fn join(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
        range: Option<&Range>,
    ) -> Result<(), Event> {
        let progress = match (self.take_progress(), range) {
            (Some(progress), _) => Some(progress),
            (None, Some(&range)) => self.forks_reserving(self.resolve_cells(program, range)?),
            (None, None) => self.forks_since(self.first_fork_of_call()),
        };
        self.join_all(host, progress)
    }

    /// `QUIT`, or a `RETURN` with no call open.
    pub(super) fn end(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
        from: &[Range],
    ) -> Result<(), Event> {
        let progress = self.take_progress().or_else(|| self.forks_since(0));
        self.join_all(host, progress)?;
        let mut values = Values::new();
        self.read(program, from, &mut values)?;
        if self.is_main() {
            self.give_back_loans(program, host.console())?;
            if !values.is_empty() {
                host.console().lines.show(program, &[], &values)?;
            }
        }
        Err(Event::Done((!values.is_empty()).then(|| Box::new(values))))
    }

    /// `CALL`.
    pub(super) fn fork_and_join(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
        fork: &Fork,
    ) -> Result<(), Event> {
        if self.take_progress().is_none() {
            self.fork_for_call(program, host, fork)?;
        }
        let next = self.next_fork() - 1;
        let Some((reservation, outcome)) = self.close_fork(next) else {
            return self.wait(Progress { next, listed: None });
        };
        let values = self.adopt(host, next, reservation, outcome)?;
        // Nothing has changed while the task waited, so the ranges come out as they did before.
        let (to, count) = self.resolve_receiver(program, &fork.to, fork.count)?;
        Ok(self.receive(&to, count, values.as_deref().unwrap_or(&NO_VALUES))?)
    }

    #[inline]
    fn join_all(&mut self, host: &mut dyn Host, mut rest: Option<Progress>) -> Result<(), Event> {
        while let Some(progress) = rest {
            let fork = progress.next;
            let Some((reservation, outcome)) = self.close_fork(fork) else {
                return self.wait(progress);
            };
            let values = self.adopt(host, fork, reservation, outcome)?;
            self.redeem(reservation, values.as_deref().unwrap_or(&NO_VALUES)).map_err(|fault| {
                let mut fault = fault.at(reservation.site);
                fault.trail_mut().extend(self.calls_around(fork));
                fault
            })?;
            rest = match progress.listed {
                Some(listed) => Progress::through(listed),
                None => self.forks_since(fork + 1),
            };
        }
        Ok(())
    }

    /// Takes over a fork's lines and its error, or gives its values.
    #[inline(always)]
    fn adopt(
        &mut self,
        host: &mut dyn Host,
        fork: Ordinal,
        reservation: Reservation,
        outcome: Outcome,
    ) -> Result<Option<Box<Values>>, Fault> {
        if !outcome.lines.is_empty() {
            self.lines_mut(host).append(outcome.lines);
        }
        outcome.result.map_err(|mut fault| {
            fault.trail_mut().extend([Hop::Fork(reservation.site)]);
            fault.trail_mut().extend(self.calls_around(fork));
            fault
        })
    }

    /// Writes a fork's values over the cells that were reserved for them.
    #[inline]
    fn redeem(&mut self, reservation: Reservation, values: &Values) -> Result<(), Fault> {
        let Reservation { to, count, .. } = reservation;
        check_count(values.len(), to.len(), count.is_some())?;
        if !to.is_empty() {
            self.disk.unreserve(to);
            self.disk.write(to, &mut values.reader())?;
        }
        if let Some(count) = count.map(Cells::one) {
            if count.within(to).is_empty() {
                self.disk.unreserve(count);
            }
            self.disk.fill(count, Value::int(values.len() as i64))?;
        }
        Ok(budget::work(WORK_PER_JOIN)?)
    }

    /// This does not depend on how many other forks are open, nor on the length of `cells`.
    fn forks_reserving(&self, mut cells: Cells) -> Option<Progress> {
        let mut listed = Vec::new();
        while let Some((reserved, fork)) = self.disk.first_reserved(cells) {
            listed.push(fork);
            cells = cells.since(reserved.end());
        }
        listed.sort_unstable_by(|a, b| b.cmp(a));
        listed.dedup();
        Progress::through(listed)
    }

    #[inline]
    fn forks_since(&self, fork: Ordinal) -> Option<Progress> {
        Some(Progress { next: self.forks.as_ref()?.first_since(fork)?, listed: None })
    }

    #[inline(always)]
    fn close_fork(&mut self, fork: Ordinal) -> Option<(Reservation, Outcome)> {
        self.forks.as_mut()?.close(fork)
    }

    #[inline]
    fn take_progress(&mut self) -> Option<Progress> {
        self.forks.as_mut()?.progress.take()
    }

    fn wait(&mut self, progress: Progress) -> Result<(), Event> {
        self.forks.as_mut().expect("a fork is open").progress = Some(progress);
        Err(Event::Joining)
    }
}

impl Progress {
    fn through(mut listed: Vec<Ordinal>) -> Option<Progress> {
        Some(Progress { next: listed.pop()?, listed: Some(listed) })
    }
}
