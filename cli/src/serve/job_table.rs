//! The server's jobs: how many run and wait, and how long their results are kept.

use super::answer::{Answer, Fault, Reply};
use super::connections::{Connections, Phase};
use super::intake::Prepared;
use super::memory_plan::MemoryPlan;
use super::pool::{Lease, Pool};
use crate::execution::Limits;
use crate::{Error, Job, Results, status};
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tokio::sync::{Semaphore, oneshot, watch};
use xvm_jobs::{RunError, memory};
use xvm_machine::lock;

const MAX_WAITING: usize = 64;
/// So that callers who wait for submitted jobs cannot take every connection.
const MAX_WATCHERS: usize = 128;
const MAX_KEPT: usize = 10_000;
const KEEP: Duration = Duration::from_secs(3600);
/// How often a queued job looks whether it is cancelled, and whether memory has come free.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Queues and runs the jobs that calls bring, and keeps the results of submitted ones.
pub struct JobTable {
    backend: Backend,
    limits: Limits,
    max_running: usize,
    /// The memory for results. A running job reserves the most that it may make, and an answer only
    /// what it holds.
    results: Pool,
    max_results: u64,
    engines: Pool,
    watchers: Semaphore,
    connections: Arc<Connections>,
    entries: Mutex<Entries>,
}

/// Where the jobs run.
pub enum Backend {
    Local,
    #[cfg(feature = "cluster")]
    Cluster(Box<crate::Cluster>),
}

/// The jobs that the table knows.
#[derive(Default)]
struct Entries {
    /// The jobs that have not ended, in the order in which they came.
    active: Vec<ActiveJob>,
    submitted: HashMap<String, Submitted>,
}

/// A job that is queued or running.
struct ActiveJob {
    interrupt: Arc<AtomicBool>,
    /// If the job was submitted.
    id: Option<String>,
    /// Starts the job, with room for its results. `None` once it runs.
    start: Option<oneshot::Sender<Lease>>,
}

/// A job that can be asked about by its id.
struct Submitted {
    interrupt: Arc<AtomicBool>,
    ended: watch::Sender<Option<(Instant, Arc<Answer>)>>,
}

/// Keeps a job among the active ones until it is dropped.
struct Admission {
    job_table: Arc<JobTable>,
    interrupt: Arc<AtomicBool>,
    started: oneshot::Receiver<Lease>,
}

/// Cancels a job whose caller has gone: hyper then drops the call's future.
struct SetOnDrop(Arc<AtomicBool>);

impl JobTable {
    pub fn new(
        backend: Backend,
        limits: Limits,
        max_running: usize,
        plan: MemoryPlan,
        connections: Arc<Connections>,
    ) -> JobTable {
        JobTable {
            backend,
            limits: Limits { max_memory: Some(plan.max_memory), ..limits },
            max_running,
            results: Pool::new(plan.results),
            max_results: plan.max_memory,
            engines: Pool::new(plan.engines),
            watchers: Semaphore::new(MAX_WATCHERS),
            connections,
            entries: Mutex::default(),
        }
    }

    /// Runs the job, unless this future is dropped.
    pub async fn run(self: &Arc<JobTable>, job: Prepared) -> Result<Arc<Answer>, Error> {
        let mut admission = self.admit(None)?;
        let _caller = SetOnDrop(admission.interrupt.clone());
        // In a task of its own, the job stays active until it has stopped.
        Ok(tokio::spawn(async move { admission.run(job).await }).await.map_err(super::bug)?.into())
    }

    /// Runs the job in the background, and gives its id.
    pub fn submit(self: &Arc<JobTable>, job: Prepared) -> Result<String, Error> {
        let id = super::random_word().map_err(|error| Error::new("io", error))?;
        lock(&self.entries).make_room(self.max_results.saturating_mul(self.max_running as u64))?;
        let (mut admission, ended) = (self.admit(Some(id.clone()))?, watch::Sender::new(None));
        let submitted = Submitted { interrupt: admission.interrupt.clone(), ended: ended.clone() };
        lock(&self.entries).submitted.insert(id.clone(), submitted);
        tokio::spawn(async move {
            let answer = admission.run(job).await.into();
            ended.send_replace(Some((Instant::now(), answer)));
        });
        Ok(id)
    }

    pub fn state(&self, id: &str) -> Result<&'static str, Error> {
        let entries = lock(&self.entries);
        let is_running =
            |active: &ActiveJob| active.id.as_deref() == Some(id) && active.start.is_none();
        Ok(match entries.find(id)?.answer().as_ref().map(|answer| &answer.reply) {
            None if entries.active.iter().any(is_running) => "running",
            None => "queued",
            Some(Ok(_)) => "succeeded",
            Some(Err(Fault(code, _))) if *code == i64::from(status::INTERRUPTED) => "cancelled",
            Some(Err(_)) => "failed",
        })
    }

    /// Waits for the job's end.
    pub async fn answer(&self, id: &str) -> Result<Arc<Answer>, Error> {
        let ended = lock(&self.entries).find(id)?.ended.subscribe();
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
        let ended = lock(&self.entries).find(id).map(|job| {
            job.interrupt.store(true, Relaxed);
            job.ended.subscribe()
        })?;
        let was_going = ended.borrow().is_none();
        end_of(ended).await.map(|_| was_going)
    }

    /// Cancels every job, and waits for them to stop.
    pub async fn close(&self) {
        let cancel_all = || {
            let active = &lock(&self.entries).active;
            active.iter().for_each(|active| active.interrupt.store(true, Relaxed));
            active.len()
        };
        while cancel_all() > 0 {
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }

    fn admit(self: &Arc<JobTable>, id: Option<String>) -> Result<Admission, Error> {
        let mut entries = lock(&self.entries);
        if entries.active.iter().filter(|active| active.start.is_some()).count() == MAX_WAITING {
            let message = format!("the server is busy: {MAX_WAITING} jobs are waiting");
            return Err(Error::new("limit", message));
        }
        let (interrupt, (start, started)) = (Arc::<AtomicBool>::default(), oneshot::channel());
        entries.active.push(ActiveJob { interrupt: interrupt.clone(), id, start: Some(start) });
        self.start_jobs(&mut entries);
        Ok(Admission { job_table: self.clone(), interrupt, started })
    }

    /// Starts queued jobs while there is a free slot, and room for their results.
    fn start_jobs(&self, entries: &mut Entries) {
        while entries.running().count() < self.max_running {
            let Some(next) = self.next_job(entries) else { return };
            let room = self.results.take(self.max_results).or_else(|| {
                entries.forget_expired(Instant::now());
                entries.forget_fetched();
                self.results.take(self.max_results)
            });
            let Some(room) = room else { return self.connections.close_slow(Phase::Sending) };
            _ = entries.active[next].start.take().map(|start| start.send(room));
        }
    }

    /// The queued job to start next. One that nobody waits for starts only if that leaves room for the
    /// results of one more.
    fn next_job(&self, entries: &mut Entries) -> Option<usize> {
        let is_awaited = |id| entries.submitted.get(id).is_some_and(|job| !job.ended.is_closed());
        let mut queued =
            entries.active.iter().enumerate().filter(|(_, active)| active.start.is_some());
        let first = queued.clone().next()?.0;
        let awaited = queued.find(|(_, active)| active.id.as_ref().is_none_or(is_awaited));
        let awaited = awaited.map(|(position, _)| position);
        if awaited == Some(first) {
            return awaited;
        }
        entries.forget_expired(Instant::now());
        let running = entries.running().filter(|active| active.id.is_some()).count() as u64;
        let wanted = self.max_results.saturating_mul(running + 2);
        let unfetched = entries.bytes(|answer| !answer.is_fetched.load(Relaxed));
        if unfetched.saturating_add(wanted) <= self.results.capacity {
            Some(first)
        } else {
            awaited
        }
    }

    fn execute(&self, job: Job, interrupt: Arc<AtomicBool>) -> Result<Results, Error> {
        let fair_share = self.engines.capacity / self.max_running as u64;
        let space = self.engines.take(fair_share.max(memory::INTERPRETER_BYTES as u64));
        let job = self.limits.apply(job).cancel_with(&interrupt.into());
        let job = job.engine_space(space.as_ref().map_or(0, Lease::bytes));
        match &self.backend {
            Backend::Local => job.run(),
            #[cfg(feature = "cluster")]
            Backend::Cluster(cluster) => cluster.run(&job),
        }
    }
}

async fn end_of(
    mut ended: watch::Receiver<Option<(Instant, Arc<Answer>)>>,
) -> Result<Arc<Answer>, Error> {
    let end = ended.wait_for(Option::is_some).await.map_err(super::bug)?;
    Ok(end.as_ref().expect("it has been waited for").1.clone())
}

impl Admission {
    /// Waits until the job may start, and runs it.
    async fn run(&mut self, Prepared { job, leases: _held }: Prepared) -> Answer {
        let failed = |error: Error| Answer::new(Err(error.into()), Lease::default());
        let Some(room) = self.wait().await else {
            return failed(Error::from(&RunError::Interrupted));
        };
        let (job_table, interrupt) = (self.job_table.clone(), self.interrupt.clone());
        let ran = tokio::task::spawn_blocking(move || {
            let outcome = job_table.execute(job, interrupt);
            Answer::new(outcome.map(Reply::Results).map_err(Fault::from), room)
        });
        ran.await.unwrap_or_else(|panic| failed(super::bug(panic)))
    }

    /// `None` if the job is cancelled first.
    async fn wait(&mut self) -> Option<Lease> {
        while !self.interrupt.load(Relaxed) {
            match tokio::time::timeout(POLL_INTERVAL, &mut self.started).await {
                Ok(room) => return room.ok().filter(|_| !self.interrupt.load(Relaxed)),
                Err(_) => self.job_table.start_jobs(&mut lock(&self.job_table.entries)),
            }
        }
        None
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        let mut entries = lock(&self.job_table.entries);
        entries.active.retain(|active| !Arc::ptr_eq(&active.interrupt, &self.interrupt));
        self.job_table.start_jobs(&mut entries);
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

impl Entries {
    fn find(&self, id: &str) -> Result<&Submitted, Error> {
        let missing = || Error::new("input", "there is no such job; a result is kept for an hour");
        self.submitted.get(id).ok_or_else(missing)
    }

    fn running(&self) -> impl Iterator<Item = &ActiveJob> {
        self.active.iter().filter(|active| active.start.is_none())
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
        let is_full = |entries: &Entries| {
            entries.submitted.len() >= MAX_KEPT || entries.bytes(|_| true) > most_bytes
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
        let (mut entries, end) = (Entries::default(), Instant::now());
        let answer = Answer::new(Ok(Reply::Boolean(true)), Lease::default());
        for (id, ended) in [("running", None), ("ended", Some((end, answer.into())))] {
            let job = Submitted { interrupt: Arc::default(), ended: watch::Sender::new(ended) };
            entries.submitted.insert(id.into(), job);
        }
        let kept_after = |seconds| {
            entries.forget_expired(end + Duration::from_secs(seconds));
            ["running", "ended"].map(|id| entries.find(id).is_ok())
        };
        assert_eq!([3599, 3601].map(kept_after), [[true, true], [true, false]]);
    }
}
