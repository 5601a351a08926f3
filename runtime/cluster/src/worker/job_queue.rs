//! The work queue of jobs. Whoever holds a job's lease is its coordinator, and later clears up after it.

use super::{Context, Unloadable, expiry, load_job};
use crate::advertising::NodeWatcher;
use crate::pieces::HubArchive;
use crate::store::Store;
use crate::sweeper::Sweeper;
use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::{self, AckKind};
use futures_util::StreamExt;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use xvm_bytecode::Program;
use xvm_cluster_core::group::find_deadlock;
use xvm_cluster_core::node::{Appointment, BEATS_PER_LEASE, Input, JobInput};
use xvm_cluster_core::protocol::{
    Address, End, Ending, Envelope, JobId, JobSpec, Key, Message, Progress, Stats, Stream, encode,
};
use xvm_machine::budget::Budget;
use xvm_machine::lock;

const CONSUMER: &str = "stewards";
/// For a user's own servers. `xvm hub` is alone, and so can sweep far more often.
const SWEEP_INTERVAL: Duration = Duration::from_secs(3600);

/// What the node asks of the task that holds a job's lease.
pub enum CoordinatorRequest {
    Report(Progress),
    Audit,
    End(End),
    /// Someone else has ended the job.
    Close,
    Resign,
    StepDown,
}

type JobTable = Arc<Mutex<HashMap<JobId, UnboundedSender<CoordinatorRequest>>>>;

pub struct JobLeases {
    job_table: JobTable,
    tasks: TaskTracker,
    puller: JoinHandle<()>,
    is_leaving: CancellationToken,
}

/// One job's lease.
struct JobLease {
    context: Arc<Context>,
    job_table: JobTable,
    job: JobId,
}

impl JobLeases {
    pub async fn start(context: &Arc<Context>) -> JobLeases {
        let (job_table, tasks, is_leaving) =
            (JobTable::default(), TaskTracker::new(), CancellationToken::new());
        let mut consumer = open_queue(&context.store).await;
        let (context, all_job_table, tracker) = (context.clone(), job_table.clone(), tasks.clone());
        let leaving = is_leaving.clone();
        let sweeping = Sweeper::new(context.store.clone()).sweep_every(SWEEP_INTERVAL);
        let pulling = async move {
            loop {
                if consumer.cached_info().config.ack_wait != context.store.link.lease() {
                    consumer = open_queue(&context.store).await;
                }
                match pull_one(&consumer, context.store.link.lease() / BEATS_PER_LEASE).await {
                    Ok(None) => {}
                    Ok(Some(lease)) => {
                        tracker.spawn(hold(
                            lease,
                            context.clone(),
                            all_job_table.clone(),
                            leaving.clone(),
                        ));
                    }
                    Err(_) => consumer = open_queue(&context.store).await,
                }
            }
        };
        let puller = tokio::spawn(async { tokio::join!(pulling, sweeping).0 });
        JobLeases { job_table, tasks, puller, is_leaving }
    }

    pub fn assign(&self, job: JobId, request: CoordinatorRequest) {
        // A task that has ended has nothing more to do for the job.
        if let Some(sender) = lock(&self.job_table).get(&job) {
            _ = sender.send(request);
        }
    }

    pub fn take_no_more(&self) {
        self.puller.abort();
    }

    /// Gives back the jobs that came too late for the node to resign from, and waits for all leases.
    pub async fn finish(self, timeout: Duration) {
        self.take_no_more();
        self.is_leaving.cancel();
        self.tasks.close();
        let _ = tokio::time::timeout(timeout, self.tasks.wait()).await;
    }
}

async fn open_queue(store: &Store) -> PullConsumer {
    let config = pull::Config {
        durable_name: Some(CONSUMER.into()),
        ack_wait: store.link.lease(),
        // A finished job stays pending until its output is removed.
        max_ack_pending: -1,
        max_waiting: 1 << 20,
        ..pull::Config::default()
    };
    store
        .persist(|| async {
            store.link.create_missing_streams().await?;
            let consumer = store.stream(Stream::Queue).create_consumer(config.clone()).await?;
            Ok::<_, async_nats::Error>(consumer)
        })
        .await
}

async fn pull_one(
    consumer: &PullConsumer,
    wait: Duration,
) -> Result<Option<jetstream::Message>, async_nats::Error> {
    let pull = async {
        consumer.batch().max_messages(1).expires(wait).messages().await?.next().await.transpose()
    };
    // A request that the hub has forgotten never expires.
    tokio::time::timeout(2 * wait, pull).await?
}

async fn hold(
    lease: jetstream::Message,
    context: Arc<Context>,
    job_table: JobTable,
    is_leaving: CancellationToken,
) {
    let renew = async {
        loop {
            tokio::time::sleep(context.store.link.lease() / BEATS_PER_LEASE).await;
            // An acknowledgement that is lost costs a second coordinator, which does no harm.
            let _ = lease.ack_with(AckKind::Progress).await;
        }
    };
    let serve = async {
        let Some(job) = JobId::in_subject(&lease.subject) else {
            return AckKind::Term;
        };
        JobLease { context: context.clone(), job_table, job }.serve(&is_leaving).await
    };
    let verdict = tokio::select! {
        verdict = serve => verdict,
        never = renew => never,
    };
    let _ = lease.ack_with(verdict).await;
}

impl JobLease {
    /// Says when the queue is to offer the job again.
    async fn serve(&self, is_leaving: &CancellationToken) -> AckKind {
        let store = &self.context.store;
        if store.is_over(self.job).await {
            return self.clear_up().await;
        }
        let end = match load_job(&self.context, store, self.job).await {
            Err(Unloadable::Damaged(_)) if store.is_over(self.job).await => None,
            Err(Unloadable::Damaged(_)) if !store.has(self.job, Key::Spec).await => None,
            Err(Unloadable::Damaged(ending)) => Some(End { ending, stats: Stats::default() }),
            Err(Unloadable::TooLarge(reason) | Unloadable::Crowded(reason)) => {
                let progress = Progress { paused: Some(reason), ..Progress::default() };
                store.overwrite(&Key::Progress.subject(self.job), encode(&progress)).await;
                return AckKind::Nak(Some(store.link.lease() / BEATS_PER_LEASE));
            }
            Ok((spec, program)) => {
                let (sender, requests) = unbounded_channel();
                let own_sender = sender.downgrade();
                lock(&self.job_table).insert(self.job, sender);
                let verdict = self.coordinate(spec, program, requests, is_leaving).await;
                // Unless a second lease on the job has replaced it.
                own_sender.upgrade().map(|_| lock(&self.job_table).remove(&self.job));
                match verdict {
                    Ok(end) => end,
                    Err(verdict) => return verdict,
                }
            }
        };
        if let Some(end) = end {
            self.record_end(&end).await;
        }
        // A job that was only said to be over, in a message, keeps its work.
        if store.is_over(self.job).await || !store.has(self.job, Key::Spec).await {
            self.clear_work().await;
        }
        // By then, what was on its way to the hub has arrived, and is cleared too.
        AckKind::Nak(Some(store.link.lease()))
    }

    /// For a job that is over.
    async fn clear_up(&self) -> AckKind {
        let store = &self.context.store;
        self.clear_work().await;
        match store.read_key(self.job, Key::End).await {
            Some(end) => expiry::expire(store, self.job, end).await,
            // This lease is a late copy of one whose holder has removed the job.
            None if !store.has(self.job, Key::Spec).await => expiry::remove(store, self.job).await,
            // The hub had no room to record that it was cancelled.
            None => {
                self.record_end(&End { ending: Ending::Cancelled, stats: Stats::default() }).await;
                AckKind::Nak(Some(store.link.lease()))
            }
        }
    }

    /// Gives up if the job is removed while this waits for room.
    async fn record_end(&self, end: &End) {
        let (store, job) = (&self.context.store, self.job);
        let removal = async {
            loop {
                tokio::time::sleep(store.link.lease() / BEATS_PER_LEASE).await;
                if !store.has(job, Key::Spec).await {
                    return;
                }
            }
        };
        tokio::select! {
            _ = store.write_key(job, Key::End, encode(end), 0) => {}
            () = removal => {}
        }
    }

    /// Until the job ends, with this record unless it has one. The error is for a job that goes on.
    async fn coordinate(
        &self,
        spec: JobSpec,
        program: Arc<Program>,
        mut requests: UnboundedReceiver<CoordinatorRequest>,
        is_leaving: &CancellationToken,
    ) -> Result<Option<End>, AckKind> {
        let (context, store, job) = (&self.context, &self.context.store, self.job);
        let subscription = store.link.client.subscribe(Address::Coordinator(job).subject()).await;
        let mut mail = subscription.map_err(|_| AckKind::Nak(None))?;
        let age = if spec.options.timeout.is_some() { self.age().await } else { Duration::ZERO };
        let (watcher, has_started) = tokio::join!(
            store.persist(|| NodeWatcher::enter(&store.link, &spec.options.attributes)),
            store.has_started(job)
        );
        let matchmaker = watcher.matchmaker();
        let appointment =
            Appointment { spec, program: program.clone(), age, has_started, matchmaker };
        context.tell(Input::Appointed(job, appointment));

        let (progress, reports) = watch::channel(Progress::default());
        let mut chores = std::pin::pin!(self.report_until_ended(reports));
        let stop_audit = CancellationToken::new();
        let _stop_audit = stop_audit.drop_guard_ref();
        let mut audit: Option<JoinHandle<()>> = None;
        loop {
            let request = tokio::select! {
                biased;
                request = requests.recv() => request.ok_or(AckKind::Progress)?,
                () = is_leaving.cancelled() => CoordinatorRequest::Resign,
                () = &mut chores => CoordinatorRequest::Close,
                Some(message) = mail.next() => {
                    if let Some(envelope) = context.open(&message.payload) {
                        context.tell(Input::Message(envelope));
                    }
                    continue;
                }
            };
            match request {
                CoordinatorRequest::Report(report) => _ = progress.send_replace(report),
                CoordinatorRequest::Audit if audit.as_ref().is_none_or(JoinHandle::is_finished) => {
                    audit = Some(self.audit(program.clone(), stop_audit.clone()));
                }
                CoordinatorRequest::Audit => {}
                CoordinatorRequest::End(end) => {
                    // The history only ranks nodes, so the job's end does not wait long for it.
                    let recording = store.persist(|| watcher.record(job, &end.stats));
                    _ = tokio::time::timeout(store.link.lease(), recording).await;
                    return Ok(Some(end));
                }
                CoordinatorRequest::Close => return Ok(None),
                CoordinatorRequest::Resign => return Err(AckKind::Nak(None)),
                CoordinatorRequest::StepDown => return Err(AckKind::Progress),
            }
        }
    }

    /// Returns if the job turns out to have been ended, which the message saying so may not tell.
    async fn report_until_ended(&self, mut reports: watch::Receiver<Progress>) {
        let store = &self.context.store;
        while reports.changed().await.is_ok() {
            let report = encode(&*reports.borrow_and_update());
            let (end, spec) = tokio::join!(
                store.peek_key(self.job, Key::End),
                store.peek_key(self.job, Key::Spec)
            );
            if end.is_some() || spec.is_none() && !store.has(self.job, Key::Spec).await {
                return;
            }
            store.overwrite(&Key::Progress.subject(self.job), report).await;
        }
    }

    fn audit(&self, program: Arc<Program>, stop: CancellationToken) -> JoinHandle<()> {
        let (context, job) = (self.context.clone(), self.job);
        let mut hub = HubArchive::new(context.store.clone(), job, stop.clone());
        tokio::task::spawn_blocking(move || {
            let _entered = Budget::new(context.memory.limit, move || stop.is_cancelled()).enter();
            if let Some(ending) = find_deadlock(&program, &mut hub) {
                context.tell(Input::Job(job, JobInput::Deadlock(ending)));
            }
        })
    }

    async fn age(&self) -> Duration {
        let store = &self.context.store;
        let Some(spec) = store.read_key(self.job, Key::Spec).await else { return Duration::ZERO };
        expiry::age_of(store, &spec).await
    }

    async fn clear_work(&self) {
        self.context
            .tell(Input::Message(Envelope { from: None, message: Message::Over(self.job) }));
        self.context.store.dismiss(self.job).await;
    }
}
