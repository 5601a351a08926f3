//! The server's jobs: how many run and wait, and how long their results are kept.

use super::answer::{Answer, Fault, Reply};
use super::connections::{Connections, Phase};
use super::intake::Prepared;
use super::pool::{Lease, Pool};
use super::shares::Shares;
use crate::{Error, Job, Results, status};
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tokio::sync::{Semaphore, oneshot, watch};
use xvm_jobs::{Options, RunError, memory};
use xvm_scheduler::lock;

const MAX_WAITING: usize = 64;
/// So that callers who wait for submitted jobs cannot take every connection.
const MAX_WATCHERS: usize = 128;
const MAX_KEPT: usize = 10_000;
const KEEP: Duration = Duration::from_secs(3600);
/// How often a queued job looks whether it is cancelled, and whether memory has come free.
const PATIENCE: Duration = Duration::from_millis(100);

pub struct Desk {
    backend: Backend,
    options: Options,
    max_running: usize,
    /// A running job has room here for the largest results, and an answer for what it holds.
    results: Pool,
    max_results: u64,
    engines: Pool,
    watchers: Semaphore,
    connections: Arc<Connections>,
    ledger: Mutex<Ledger>,
}

pub enum Backend {
    Local,
    #[cfg(feature = "cluster")]
    Cluster(Box<crate::cluster::Remote>, tokio::runtime::Handle),
}

#[derive(Default)]
struct Ledger {
    /// The jobs that have not ended, in the order in which they came.
    line: Vec<Place>,
    submitted: HashMap<String, Submitted>,
}

struct Place {
    interrupt: Arc<AtomicBool>,
    /// If the job was submitted.
    id: Option<String>,
    /// Starts the job, with room for its results. `None` once it runs.
    start: Option<oneshot::Sender<Lease>>,
}

struct Submitted {
    interrupt: Arc<AtomicBool>,
    ended: watch::Sender<Option<(Instant, Arc<Answer>)>>,
}

/// A job's place in the line, which it has until this is dropped.
struct Ticket {
    desk: Arc<Desk>,
    interrupt: Arc<AtomicBool>,
    turn: oneshot::Receiver<Lease>,
}

/// Cancels a job whose caller has gone: hyper then drops the call's future.
struct SetOnDrop(Arc<AtomicBool>);

impl Desk {
    pub fn new(
        backend: Backend,
        options: Options,
        max_running: usize,
        shares: Shares,
        connections: Arc<Connections>,
    ) -> Desk {
        Desk {
            backend,
            options: Options { max_memory: Some(shares.max_memory), ..options },
            max_running,
            results: Pool::new(shares.results),
            max_results: shares.max_memory,
            engines: Pool::new(shares.engines),
            watchers: Semaphore::new(MAX_WATCHERS),
            connections,
            ledger: Mutex::default(),
        }
    }

    /// Runs the job, unless this future is dropped.
    pub async fn run(self: &Arc<Desk>, job: Prepared) -> Result<Arc<Answer>, Error> {
        let mut ticket = self.admit(None)?;
        let _caller = SetOnDrop(ticket.interrupt.clone());
        // In a task of its own, the job keeps its place until it has stopped.
        Ok(tokio::spawn(async move { ticket.run(job).await }).await.map_err(super::bug)?.into())
    }

    /// Runs the job in the background, and gives its id.
    pub fn submit(self: &Arc<Desk>, job: Prepared) -> Result<String, Error> {
        let id = super::random_word().map_err(|error| Error::new("io", error))?;
        lock(&self.ledger).make_room(self.max_results.saturating_mul(self.max_running as u64))?;
        let (mut ticket, ended) = (self.admit(Some(id.clone()))?, watch::Sender::new(None));
        let submitted = Submitted { interrupt: ticket.interrupt.clone(), ended: ended.clone() };
        lock(&self.ledger).submitted.insert(id.clone(), submitted);
        tokio::spawn(async move {
            let answer = ticket.run(job).await.into();
            ended.send_replace(Some((Instant::now(), answer)));
        });
        Ok(id)
    }

    pub fn state(&self, id: &str) -> Result<&'static str, Error> {
        let ledger = lock(&self.ledger);
        let is_running = |place: &Place| place.id.as_deref() == Some(id) && place.start.is_none();
        Ok(match ledger.find(id)?.answer().as_ref().map(|answer| &answer.reply) {
            None if ledger.line.iter().any(is_running) => "running",
            None => "queued",
            Some(Ok(_)) => "succeeded",
            Some(Err(Fault(code, _))) if *code == i64::from(status::INTERRUPTED) => "cancelled",
            Some(Err(_)) => "failed",
        })
    }

    /// Waits for the job's end.
    pub async fn answer(&self, id: &str) -> Result<Arc<Answer>, Error> {
        let ended = lock(&self.ledger).find(id)?.ended.subscribe();
        let busy = |_| {
            let message =
                format!("the server is busy: {MAX_WATCHERS} calls are waiting for results");
            Error::new("limit", message)
        };
        let is_going = ended.borrow().is_none();
        let _watcher = is_going.then(|| self.watchers.try_acquire()).transpose().map_err(busy)?;
        end_of(ended).await
    }

    /// Returns once the job has stopped, and says whether it was still going.
    pub async fn cancel(&self, id: &str) -> Result<bool, Error> {
        let ended = lock(&self.ledger).find(id).map(|job| {
            job.interrupt.store(true, Relaxed);
            job.ended.subscribe()
        })?;
        let was_going = ended.borrow().is_none();
        end_of(ended).await.map(|_| was_going)
    }

    /// Cancels every job, and waits for them to stop.
    pub async fn close(&self) {
        let cancel_all = || {
            let line = &lock(&self.ledger).line;
            line.iter().for_each(|place| place.interrupt.store(true, Relaxed));
            line.len()
        };
        while cancel_all() > 0 {
            tokio::time::sleep(PATIENCE).await;
        }
    }

    fn admit(self: &Arc<Desk>, id: Option<String>) -> Result<Ticket, Error> {
        let mut ledger = lock(&self.ledger);
        if ledger.line.iter().filter(|place| place.start.is_some()).count() == MAX_WAITING {
            let message = format!("the server is busy: {MAX_WAITING} jobs are waiting");
            return Err(Error::new("limit", message));
        }
        let (interrupt, (start, turn)) = (Arc::<AtomicBool>::default(), oneshot::channel());
        ledger.line.push(Place { interrupt: interrupt.clone(), id, start: Some(start) });
        self.start_jobs(&mut ledger);
        Ok(Ticket { desk: self.clone(), interrupt, turn })
    }

    /// Starts those that have their turn, and room for their results.
    fn start_jobs(&self, ledger: &mut Ledger) {
        while ledger.running().count() < self.max_running {
            let Some(next) = self.next_job(ledger) else { return };
            let room = self.results.take(self.max_results).or_else(|| {
                ledger.forget_expired(Instant::now());
                ledger.forget_fetched();
                self.results.take(self.max_results)
            });
            let Some(room) = room else { return self.connections.close_slow(Phase::Sending) };
            _ = ledger.line[next].start.take().map(|start| start.send(room));
        }
    }

    /// Results that nobody asks for never take the last job's worth of room.
    fn next_job(&self, ledger: &mut Ledger) -> Option<usize> {
        let is_awaited = |id| ledger.submitted.get(id).is_some_and(|job| !job.ended.is_closed());
        let mut queued = ledger.line.iter().enumerate().filter(|(_, place)| place.start.is_some());
        let first = queued.clone().next()?.0;
        let awaited = queued.find(|(_, place)| place.id.as_ref().is_none_or(is_awaited));
        let awaited = awaited.map(|(position, _)| position);
        if awaited == Some(first) {
            return awaited;
        }
        ledger.forget_expired(Instant::now());
        let running = ledger.running().filter(|place| place.id.is_some()).count() as u64;
        let wanted = self.max_results.saturating_mul(running + 2);
        let unfetched = ledger.bytes(|answer| !answer.is_fetched.load(Relaxed));
        if unfetched.saturating_add(wanted) <= self.results.capacity {
            Some(first)
        } else {
            awaited
        }
    }

    fn execute(&self, job: Job, interrupt: Arc<AtomicBool>) -> Result<Results, Error> {
        let fair_share = self.engines.capacity / self.max_running as u64;
        let space = self.engines.take(fair_share.max(memory::INTERPRETER_BYTES as u64));
        let engine_space = Some(space.as_ref().map_or(0, Lease::bytes));
        let options =
            Options { seed: job.options.seed, interrupt, engine_space, ..self.options.clone() };
        let job = Job { options, ..job };
        match &self.backend {
            Backend::Local => job.run(),
            #[cfg(feature = "cluster")]
            Backend::Cluster(remote, runtime) => runtime.block_on(remote.run(&job)),
        }
    }
}

async fn end_of(
    mut ended: watch::Receiver<Option<(Instant, Arc<Answer>)>>,
) -> Result<Arc<Answer>, Error> {
    let end = ended.wait_for(Option::is_some).await.map_err(super::bug)?;
    Ok(end.as_ref().expect("it has been waited for").1.clone())
}

impl Ticket {
    /// Waits for the job's turn, and runs it.
    async fn run(&mut self, Prepared { job, leases: _held }: Prepared) -> Answer {
        let failed = |error: Error| Answer::new(Err(error.into()), Lease::default());
        let Some(room) = self.wait().await else {
            return failed(Error::from(&RunError::Interrupted));
        };
        let (desk, interrupt) = (self.desk.clone(), self.interrupt.clone());
        let ran = tokio::task::spawn_blocking(move || {
            let outcome = desk.execute(job, interrupt);
            Answer::new(outcome.map(Reply::Results).map_err(Fault::from), room)
        });
        ran.await.unwrap_or_else(|panic| failed(super::bug(panic)))
    }

    /// `None` if the job is cancelled first.
    async fn wait(&mut self) -> Option<Lease> {
        while !self.interrupt.load(Relaxed) {
            match tokio::time::timeout(PATIENCE, &mut self.turn).await {
                Ok(room) => return room.ok().filter(|_| !self.interrupt.load(Relaxed)),
                Err(_) => self.desk.start_jobs(&mut lock(&self.desk.ledger)),
            }
        }
        None
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut ledger = lock(&self.desk.ledger);
        ledger.line.retain(|place| !Arc::ptr_eq(&place.interrupt, &self.interrupt));
        self.desk.start_jobs(&mut ledger);
    }
}

impl Drop for SetOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl Submitted {
    fn answer(&self) -> Option<Arc<Answer>> {
        self.ended.borrow().as_ref().map(|(_, answer)| answer.clone())
    }
}

impl Ledger {
    fn find(&self, id: &str) -> Result<&Submitted, Error> {
        let missing = || Error::new("input", "there is no such job; a result is kept for an hour");
        self.submitted.get(id).ok_or_else(missing)
    }

    fn running(&self) -> impl Iterator<Item = &Place> {
        self.line.iter().filter(|place| place.start.is_none())
    }

    /// Of the kept answers that `counts` picks.
    fn bytes(&self, counts: impl Fn(&Answer) -> bool) -> u64 {
        let answers = self.submitted.values().filter_map(Submitted::answer);
        answers.filter(|answer| counts(answer)).map(|answer| answer.lease.bytes()).sum()
    }

    fn forget_expired(&mut self, now: Instant) {
        let is_recent = |(end, _): &(Instant, _)| now - *end < KEEP;
        self.submitted.retain(|_, job| job.ended.borrow().as_ref().is_none_or(is_recent));
    }

    fn forget_fetched(&mut self) {
        let is_fetched = |answer: Arc<Answer>| answer.is_fetched.load(Relaxed);
        self.submitted.retain(|_, job| !job.answer().is_some_and(is_fetched));
    }

    /// A result that nobody has fetched is never dropped before its time.
    fn make_room(&mut self, most_bytes: u64) -> Result<(), Error> {
        self.forget_expired(Instant::now());
        let is_full = |ledger: &Ledger| {
            ledger.submitted.len() >= MAX_KEPT || ledger.bytes(|_| true) > most_bytes
        };
        if is_full(self) {
            self.forget_fetched();
        }
        (!is_full(self)).then_some(()).ok_or_else(|| {
            Error::new("limit", "the server is full of results that have not been fetched")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_kept_for_an_hour_and_a_running_job_for_good() {
        let (mut ledger, end) = (Ledger::default(), Instant::now());
        let answer = Answer::new(Ok(Reply::Boolean(true)), Lease::default());
        for (id, ended) in [("running", None), ("ended", Some((end, answer.into())))] {
            let job = Submitted { interrupt: Arc::default(), ended: watch::Sender::new(ended) };
            ledger.submitted.insert(id.into(), job);
        }
        let kept_after = |seconds| {
            ledger.forget_expired(end + Duration::from_secs(seconds));
            ["running", "ended"].map(|id| ledger.find(id).is_ok())
        };
        assert_eq!([3599, 3601].map(kept_after), [[true, true], [true, false]]);
    }
}
