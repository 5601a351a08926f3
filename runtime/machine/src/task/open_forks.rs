//! The forks that a task has made and not yet joined.

use super::Outcome;
use crate::Cells;
use crate::budget::Charge;
use crate::charged::ChargedVec;
use xvm_bytecode::Pc;

/// How many forks the same task made before this one.
pub type Ordinal = u64;

#[derive(Debug)]
pub(super) struct OpenForks {
    /// In the order they were made. Joined ones stay until they are half of all, so that joining
    /// in any order takes constant time on average.
    forks: ChargedVec<Fork>,
    joined: usize,
    pub made: Ordinal,
    /// How far the instruction at `pc` has come, if it has had to wait.
    pub progress: Option<Progress>,
    _charge: Charge,
}

#[derive(Debug)]
struct Fork {
    ordinal: Ordinal,
    reservation: Reservation,
    state: State,
}

#[derive(Debug)]
enum State {
    Running,
    Ended(Outcome),
    Joined,
}

/// Where a `FORK` stands, and the cells that wait for it. A `CALL` reserves none.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reservation {
    pub site: Pc,
    pub to: Cells,
    pub count: Option<u32>,
}

/// The forks that a join has still to take.
#[derive(Debug)]
pub(super) struct Progress {
    /// The one that it waits for.
    pub next: Ordinal,
    /// Those after it, the last first; `None` for all that are open.
    pub listed: Option<Vec<Ordinal>>,
}

impl Default for OpenForks {
    fn default() -> OpenForks {
        let _charge = Charge::new(size_of::<OpenForks>());
        OpenForks { forks: ChargedVec::new(), joined: 0, made: 0, progress: None, _charge }
    }
}

impl OpenForks {
    #[inline]
    pub fn open(&mut self, reservation: Reservation) {
        self.forks.push(Fork { ordinal: self.made, reservation, state: State::Running });
        self.made += 1;
    }

    #[inline]
    pub fn deliver(&mut self, ordinal: Ordinal, outcome: Outcome) {
        let position = self.position(ordinal);
        self.forks[position].state = State::Ended(outcome);
    }

    pub fn reservation(&self, ordinal: Ordinal) -> Reservation {
        self.forks[self.position(ordinal)].reservation
    }

    #[inline]
    pub fn has_ended(&self, ordinal: Ordinal) -> bool {
        matches!(self.forks[self.position(ordinal)].state, State::Ended(_))
    }

    /// The first open fork that is not older than `ordinal`.
    #[inline]
    pub fn first_since(&self, ordinal: Ordinal) -> Option<Ordinal> {
        let later = &self.forks[self.position(ordinal)..];
        later.iter().find(|fork| !matches!(fork.state, State::Joined)).map(|fork| fork.ordinal)
    }

    /// Closes an open fork, if it has ended.
    #[inline(always)]
    pub fn close(&mut self, ordinal: Ordinal) -> Option<(Reservation, Outcome)> {
        let position = self.position(ordinal);
        let fork = &mut self.forks[position];
        let State::Ended(outcome) = std::mem::replace(&mut fork.state, State::Joined) else {
            fork.state = State::Running;
            return None;
        };
        let reservation = fork.reservation;
        self.joined += 1;
        while self.forks.last().is_some_and(|fork| matches!(fork.state, State::Joined)) {
            self.forks.pop();
            self.joined -= 1;
        }
        if self.joined > (self.forks.len() / 2).max(16) {
            self.forks.retain(|fork| !matches!(fork.state, State::Joined));
            self.joined = 0;
        }
        Some((reservation, outcome))
    }

    /// Each open fork in order, with its outcome if it has ended.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Ordinal, Option<&mut Outcome>)> {
        self.forks.iter_mut().filter_map(|fork| match &mut fork.state {
            State::Running => Some((fork.ordinal, None)),
            State::Ended(outcome) => Some((fork.ordinal, Some(outcome))),
            State::Joined => None,
        })
    }

    /// The position of the first fork that is not older than `ordinal`.
    #[inline]
    fn position(&self, ordinal: Ordinal) -> usize {
        // Unless some have been removed from among them, the last forks are consecutive.
        let guess = self.forks.len().saturating_sub(self.made.saturating_sub(ordinal) as usize);
        match self.forks.get(guess) {
            Some(fork) if fork.ordinal < ordinal => {
                self.forks.partition_point(|fork| fork.ordinal < ordinal)
            }
            _ => guess,
        }
    }
}
