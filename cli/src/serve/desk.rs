//! The server's jobs: how many run and wait, and how long their results are kept.

use crate::{Error, Job, Results};
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use xvm_runtime::scheduling::lock;
use xvm_runtime::{Options, RunError};

const MAX_WAITING: usize = 64;
const MAX_KEPT: usize = 10_000;
const KEEP: Duration = Duration::from_secs(3600);
/// How often a thread that waits looks whether it still should.
const PATIENCE: Duration = Duration::from_millis(100);

pub struct Desk {
    backend: Backend,
    options: Options,
    max_running: usize,
    ledger: Mutex<Ledger>,
    changed: Condvar,
}

pub enum Backend {
    Local,
    #[cfg(feature = "cluster")]
    Cluster(Box<crate::cluster::Remote>, tokio::runtime::Handle),
}

#[derive(Default)]
struct Ledger {
    /// The jobs that have not ended, in the order in which they came, each by its interrupt.
    line: Vec<Arc<AtomicBool>>,
    submitted: HashMap<String, Submitted>,
}

struct Submitted {
    interrupt: Arc<AtomicBool>,
    ended: Option<(Instant, Arc<Outcome>)>,
    is_fetched: bool,
}

pub type Outcome = Result<Results, Error>;

/// A job's place in the line, which it has until this is dropped.
pub struct Ticket {
    desk: Arc<Desk>,
    interrupt: Arc<AtomicBool>,
}

impl Desk {
    pub fn new(backend: Backend, options: Options, max_running: usize) -> Desk {
        Desk { backend, options, max_running, ledger: Mutex::default(), changed: Condvar::new() }
    }

    /// Setting `interrupt` cancels the job.
    pub fn admit(self: &Arc<Desk>, interrupt: Arc<AtomicBool>) -> Result<Ticket, Error> {
        let mut ledger = lock(&self.ledger);
        if ledger.line.len() == self.max_running + MAX_WAITING {
            return Err(Error::new(
                "limit",
                format!("the server is busy: {MAX_WAITING} jobs are waiting"),
            ));
        }
        ledger.line.push(interrupt.clone());
        Ok(Ticket { desk: self.clone(), interrupt })
    }

    /// Runs the job in the background, and gives its id.
    pub fn submit(&self, ticket: Ticket, job: Job) -> Result<String, Error> {
        let id = super::random_word().map_err(|error| Error::new("io", error))?;
        let mut ledger = lock(&self.ledger);
        ledger.forget_expired(Instant::now());
        ledger.make_room(
            self.options.max_memory.unwrap_or(u64::MAX).saturating_mul(self.max_running as u64),
        )?;
        let submitted =
            Submitted { interrupt: ticket.interrupt.clone(), ended: None, is_fetched: false };
        ledger.submitted.insert(id.clone(), submitted);
        drop(ledger);
        let key = id.clone();
        let started = std::thread::Builder::new().spawn(move || {
            let outcome = Arc::new(ticket.run(job));
            let ended = Some((Instant::now(), outcome));
            lock(&ticket.desk.ledger)
                .submitted
                .entry(key)
                .and_modify(|submitted| submitted.ended = ended);
        });
        started.map(|_| id.clone()).map_err(|error| {
            lock(&self.ledger).submitted.remove(&id);
            Error::new("limit", format!("no thread for the job: {error}"))
        })
    }

    pub fn state(&self, id: &str) -> Result<&'static str, Error> {
        let ledger = lock(&self.ledger);
        let job = ledger.find(id)?;
        Ok(match job.ended.as_ref().map(|(_, outcome)| &**outcome) {
            None if self.has_turn(&ledger, &job.interrupt) => "running",
            None => "queued",
            Some(Ok(_)) => "succeeded",
            Some(Err(error)) if error.kind == "interrupted" => "cancelled",
            Some(Err(_)) => "failed",
        })
    }

    /// Waits for the job's end, unless its caller `has_left`.
    pub fn outcome(&self, id: &str, has_left: &AtomicBool) -> Result<Arc<Outcome>, Error> {
        let mut ledger = self.wait(|ledger| has_left.load(Relaxed) || !ledger.is_going(id));
        let (_, outcome) = ledger.find(id)?.ended.clone().ok_or_else(interrupted)?;
        ledger.submitted.entry(id.into()).and_modify(|job| job.is_fetched = true);
        Ok(outcome)
    }

    /// Returns once the job has stopped, and says whether it was still going.
    pub fn cancel(&self, id: &str) -> Result<bool, Error> {
        let ledger = lock(&self.ledger);
        let was_going = ledger.is_going(id);
        ledger.find(id)?.interrupt.store(true, Relaxed);
        drop(ledger);
        drop(self.wait(|ledger| !ledger.is_going(id)));
        Ok(was_going)
    }

    /// Cancels every job, and waits for them to stop.
    pub fn close(&self) {
        drop(self.wait(|ledger| {
            ledger.line.iter().for_each(|interrupt| interrupt.store(true, Relaxed));
            ledger.line.is_empty()
        }));
    }

    fn has_turn(&self, ledger: &Ledger, job: &Arc<AtomicBool>) -> bool {
        ledger.line.iter().take(self.max_running).any(|other| Arc::ptr_eq(other, job))
    }

    fn wait(&self, is_over: impl Fn(&Ledger) -> bool) -> MutexGuard<'_, Ledger> {
        let mut ledger = lock(&self.ledger);
        while !is_over(&ledger) {
            ledger = self
                .changed
                .wait_timeout(ledger, PATIENCE)
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
        ledger
    }
}

impl Ticket {
    /// Waits for the job's turn, and runs it.
    pub fn run(&self, job: Job) -> Outcome {
        let Ticket { desk, interrupt } = self;
        drop(desk.wait(|ledger| interrupt.load(Relaxed) || desk.has_turn(ledger, interrupt)));
        if interrupt.load(Relaxed) {
            return Err(interrupted());
        }
        let options = Options {
            seed: job.options.seed,
            interrupt: interrupt.clone(),
            ..desk.options.clone()
        };
        let job = Job { options, ..job };
        match &desk.backend {
            Backend::Local => job.run(),
            #[cfg(feature = "cluster")]
            Backend::Cluster(remote, runtime) => runtime.block_on(remote.run(&job)),
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        lock(&self.desk.ledger).line.retain(|other| !Arc::ptr_eq(other, &self.interrupt));
        self.desk.changed.notify_all();
    }
}

impl Ledger {
    fn find(&self, id: &str) -> Result<&Submitted, Error> {
        let missing = || Error::new("input", "there is no such job; a result is kept for an hour");
        self.submitted.get(id).ok_or_else(missing)
    }

    fn is_going(&self, id: &str) -> bool {
        self.submitted.get(id).is_some_and(|job| job.ended.is_none())
    }

    fn forget_expired(&mut self, now: Instant) {
        self.submitted.retain(|_, job| job.ended.as_ref().is_none_or(|(end, _)| now - *end < KEEP));
    }

    /// A result that nobody has fetched is never dropped before its time.
    fn make_room(&mut self, most_bytes: u64) -> Result<(), Error> {
        let is_full = |ledger: &Ledger| {
            let outcomes = ledger.submitted.values().filter_map(|job| job.ended.as_ref());
            let bytes = outcomes.map(|(_, outcome)| {
                (**outcome).as_ref().map_or_else(|error| error.report.len(), Results::bytes)
            });
            ledger.submitted.len() >= MAX_KEPT || bytes.sum::<usize>() as u64 > most_bytes
        };
        if is_full(self) {
            self.submitted.retain(|_, job| !job.is_fetched);
        }
        (!is_full(self)).then_some(()).ok_or_else(|| {
            Error::new("limit", "the server is full of results that have not been fetched")
        })
    }
}

fn interrupted() -> Error {
    Error::from(&RunError::Interrupted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_kept_for_an_hour_and_a_running_job_for_good() {
        let (mut ledger, end) = (Ledger::default(), Instant::now());
        for (id, ended) in [("running", None), ("ended", Some((end, Arc::new(Err(interrupted())))))]
        {
            let job = Submitted { interrupt: Arc::default(), ended, is_fetched: false };
            ledger.submitted.insert(id.into(), job);
        }
        let kept_after = |seconds| {
            ledger.forget_expired(end + Duration::from_secs(seconds));
            ["running", "ended"].map(|id| ledger.find(id).is_ok())
        };
        assert_eq!([3599, 3601].map(kept_after), [[true, true], [true, false]]);
    }
}
