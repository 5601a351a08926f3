//! The forks that a task has made and not yet joined.

use super::Outcome;
use crate::Cells;
use xvm_bytecode::Pc;
use xvm_memory::ChargedVec;
use xvm_memory::budget::Charge;
use xvm_memory::state::{DecodeError, Decoder, Encoder, Stored, require};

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

    pub fn is_open(&self, ordinal: Ordinal) -> bool {
        let fork = self.forks.get(self.position(ordinal));
        fork.is_some_and(|fork| fork.ordinal == ordinal && !matches!(fork.state, State::Joined))
    }

    pub fn reservations(&self) -> impl Iterator<Item = (Ordinal, Reservation)> {
        self.unjoined().map(|fork| (fork.ordinal, fork.reservation))
    }

    fn unjoined(&self) -> impl Iterator<Item = &Fork> + Clone {
        self.forks.iter().filter(|fork| !matches!(fork.state, State::Joined))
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

impl Stored for OpenForks {
    fn encode(&self, to: &mut Encoder) {
        to.plain(&self.made);
        to.list(self.unjoined(), |to, Fork { ordinal, reservation, state }| {
            to.plain(&(ordinal, reservation.site, reservation.count));
            to.put(&reservation.to);
            to.plain(&matches!(state, State::Ended(_)));
            if let State::Ended(outcome) = state {
                to.put(outcome);
            }
        });
        to.plain(&self.progress.as_ref().map(|progress| (progress.next, &progress.listed)));
    }

    fn decode(from: &mut Decoder) -> Result<OpenForks, DecodeError> {
        let made = from.counter()?;
        let mut next = 0;
        let forks = from.list(|from| {
            let (ordinal, site, count) = from.plain()?;
            require((next..made).contains(&ordinal), "forks are out of order")?;
            next = ordinal + 1;
            let to: Cells = from.get()?;
            let reserves = !to.is_empty() || Option::is_some(&count);
            require(
                !(super::fork::fork_at(from, site)?.waits && reserves),
                "a CALL has reserved cells",
            )?;
            let state = from.get::<Option<_>>()?.map_or(State::Running, State::Ended);
            Ok(Fork { ordinal, reservation: Reservation { site, to, count }, state })
        })?;
        let mut open = OpenForks { forks, made, ..OpenForks::default() };
        if from.plain()? {
            let next = from.plain()?;
            let listed = from.plain::<bool>()?.then(|| from.list(Decoder::plain)).transpose()?;
            let awaited = listed.iter().flat_map(|listed| listed.iter()).chain([&next]);
            let descends = awaited.clone().is_sorted_by(|later, earlier| later > earlier);
            let are_open = awaited.clone().all(|&fork| open.is_open(fork));
            require(descends && are_open, "a join waits for forks that are not open")?;
            open.progress = Some(Progress { next, listed: listed.as_deref().map(<[_]>::to_vec) });
        }
        Ok(open)
    }
}
