//! The work queue of jobs. Whoever holds a job's lease is its steward, and later clears up after it.

use super::{Context, load_job};
use crate::matchmaking::Market;
use crate::node::{Appointment, BEATS_PER_LEASE, Input, JobInput};
use crate::pieces::HubArchive;
use crate::protocol::{
    Address, End, Envelope, JobId, JobSpec, Key, Message, Progress, Stats, Stream, decode, encode,
};
use crate::store::{Record, Store};
use crate::sweeper::Sweeper;
use crate::unit::find_deadlock;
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
use xvm_machine::budget::Budget;
use xvm_runtime::scheduling::lock;

const CONSUMER: &str = "stewards";
/// For a user's own servers. `xvm hub` is alone, and so can sweep far more often.
const SWEEP_INTERVAL: Duration = Duration::from_secs(3600);

/// What the node asks of the task that holds a job's lease.
pub enum Duty {
    Report(Progress),
    Audit,
    End(End),
    /// Someone else has ended the job.
    Close,
    Resign,
    StepDown,
}

type Desks = Arc<Mutex<HashMap<JobId, UnboundedSender<Duty>>>>;

pub struct Stewardships {
    desks: Desks,
    tasks: TaskTracker,
    puller: JoinHandle<()>,
    is_leaving: CancellationToken,
}

/// One job's lease.
struct Stewardship {
    context: Arc<Context>,
    desks: Desks,
    job: JobId,
}

impl Stewardships {
    pub async fn start(context: &Arc<Context>) -> Stewardships {
        let (desks, tasks, is_leaving) =
            (Desks::default(), TaskTracker::new(), CancellationToken::new());
        let mut consumer = open_queue(&context.store).await;
        let (context, all_desks, tracker) = (context.clone(), desks.clone(), tasks.clone());
        let leaving = is_leaving.clone();
        let sweeping = Sweeper::new(context.store.clone()).sweep_every(SWEEP_INTERVAL);
        let pulling = async move {
            loop {
                match pull_one(&consumer, context.store.link.lease / BEATS_PER_LEASE).await {
                    Ok(None) => {}
                    Ok(Some(lease)) => {
                        tracker.spawn(hold(
                            lease,
                            context.clone(),
                            all_desks.clone(),
                            leaving.clone(),
                        ));
                    }
                    Err(_) => consumer = open_queue(&context.store).await,
                }
            }
        };
        let puller = tokio::spawn(async { tokio::join!(pulling, sweeping).0 });
        Stewardships { desks, tasks, puller, is_leaving }
    }

    pub fn assign(&self, job: JobId, duty: Duty) {
        // A task that has ended has nothing more to do for the job.
        lock(&self.desks).get(&job).map(|desk| desk.send(duty));
    }

    pub fn take_no_more(&self) {
        self.puller.abort();
    }

    /// Gives back the jobs that came too late for the node to resign from, and waits for all leases.
    pub async fn finish(self, patience: Duration) {
        self.take_no_more();
        self.is_leaving.cancel();
        self.tasks.close();
        let _ = tokio::time::timeout(patience, self.tasks.wait()).await;
    }
}

async fn open_queue(store: &Store) -> PullConsumer {
    let config = pull::Config {
        durable_name: Some(CONSUMER.into()),
        ack_wait: store.link.lease,
        // A finished job stays pending until its output is removed.
        max_ack_pending: -1,
        max_waiting: 1 << 20,
        ..pull::Config::default()
    };
    store
        .persist(|| async {
            store.create_streams().await?;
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
    desks: Desks,
    is_leaving: CancellationToken,
) {
    let renew = async {
        loop {
            tokio::time::sleep(context.store.link.lease / BEATS_PER_LEASE).await;
            // An acknowledgement that is lost costs a second steward, which does no harm.
            let _ = lease.ack_with(AckKind::Progress).await;
        }
    };
    let serve = async {
        let Some(job) = JobId::in_subject(&lease.subject) else {
            return AckKind::Term;
        };
        Stewardship { context: context.clone(), desks, job }.serve(&is_leaving).await
    };
    let verdict = tokio::select! {
        verdict = serve => verdict,
        never = renew => never,
    };
    let _ = lease.ack_with(verdict).await;
}

impl Stewardship {
    /// Says when the queue is to offer the job again.
    async fn serve(&self, is_leaving: &CancellationToken) -> AckKind {
        let store = &self.context.store;
        let (end, loaded) = tokio::join!(
            store.read_key(self.job, Key::End),
            load_job(&self.context, store, self.job)
        );
        if let Some(end) = end {
            return self.expire(end).await;
        }
        let end = match loaded {
            // This lease is a late copy of one whose holder has removed the job.
            Err(_) if store.read_key(self.job, Key::Spec).await.is_none() => {
                return self.remove().await;
            }
            Err(ending) => Some(End { ending, stats: Stats::default() }),
            Ok((spec, program)) => {
                let (desk, duties) = unbounded_channel();
                let own_desk = desk.downgrade();
                lock(&self.desks).insert(self.job, desk);
                let verdict = self.preside(spec, program, duties, is_leaving).await;
                // Unless a second lease on the job has replaced it.
                own_desk.upgrade().map(|_| lock(&self.desks).remove(&self.job));
                match verdict {
                    Ok(end) => end,
                    Err(verdict) => return verdict,
                }
            }
        };
        if let Some(end) = end {
            store.write_key(self.job, Key::End, encode(&end), 0).await;
        }
        self.clear_work().await;
        // By then, what was on its way to the hub has arrived, and is cleared too.
        AckKind::Nak(Some(store.link.lease))
    }

    /// Until the job ends, with this record unless it has one. The error is for a job that goes on.
    async fn preside(
        &self,
        spec: JobSpec,
        program: Arc<Program>,
        mut duties: UnboundedReceiver<Duty>,
        is_leaving: &CancellationToken,
    ) -> Result<Option<End>, AckKind> {
        let (context, store, job) = (&self.context, &self.context.store, self.job);
        let subscription = store.link.client.subscribe(Address::Steward(job).subject()).await;
        let mut mail = subscription.map_err(|_| AckKind::Nak(None))?;
        let age = if spec.options.timeout.is_some() { self.age().await } else { Duration::ZERO };
        let market = store.persist(|| Market::enter(&store.link, &spec.options.attributes)).await;
        let appointment =
            Appointment { spec, program: program.clone(), age, matchmaker: market.matchmaker() };
        context.tell(Input::Appointed(job, appointment));

        let (progress, reports) = watch::channel(Progress::default());
        let mut chores = std::pin::pin!(self.report_until_ended(reports));
        let stop_audit = CancellationToken::new();
        let _stop_audit = stop_audit.drop_guard_ref();
        let mut audit: Option<JoinHandle<()>> = None;
        loop {
            let duty = tokio::select! {
                biased;
                duty = duties.recv() => duty.ok_or(AckKind::Progress)?,
                () = is_leaving.cancelled() => Duty::Resign,
                () = &mut chores => Duty::Close,
                Some(message) = mail.next() => {
                    if let Some(envelope) = context.open(&message.payload) {
                        context.tell(Input::Message(envelope));
                    }
                    continue;
                }
            };
            match duty {
                Duty::Report(report) => _ = progress.send_replace(report),
                Duty::Audit if audit.as_ref().is_none_or(JoinHandle::is_finished) => {
                    audit = Some(self.audit(program.clone(), stop_audit.clone()));
                }
                Duty::Audit => {}
                Duty::End(end) => {
                    store.persist(|| market.record(job, &end.stats)).await;
                    return Ok(Some(end));
                }
                Duty::Close => return Ok(None),
                Duty::Resign => return Err(AckKind::Nak(None)),
                Duty::StepDown => return Err(AckKind::Progress),
            }
        }
    }

    /// Returns if the job turns out to have been ended, which the message saying so may not tell.
    async fn report_until_ended(&self, mut reports: watch::Receiver<Progress>) {
        let store = &self.context.store;
        while reports.changed().await.is_ok() {
            let report = encode(&*reports.borrow_and_update());
            let (end, spec) = tokio::join!(
                store.read_key(self.job, Key::End),
                store.peek_key(self.job, Key::Spec)
            );
            if end.is_some()
                || spec.is_none() && store.read_key(self.job, Key::Spec).await.is_none()
            {
                return;
            }
            store.overwrite(&Key::Progress.subject(self.job), report).await;
        }
    }

    fn audit(&self, program: Arc<Program>, stop: CancellationToken) -> JoinHandle<()> {
        let (context, job) = (self.context.clone(), self.job);
        let mut hub = HubArchive::new(context.store.clone(), job, stop.clone());
        tokio::task::spawn_blocking(move || {
            let _entered =
                Budget::new(context.caps.max_memory, move || stop.is_cancelled()).enter();
            if let Some(ending) = find_deadlock(&program, &mut hub) {
                context.tell(Input::Job(job, JobInput::Deadlock(ending)));
            }
        })
    }

    /// The hub's time, which is the only one that all agree on.
    async fn now(&self) -> Option<std::time::SystemTime> {
        let (store, subject) = (&self.context.store, Stream::Work.subject(self.job, "clock"));
        store.overwrite(&subject, bytes::Bytes::new()).await;
        Some(store.read(Stream::Work, &subject).await?.time)
    }

    async fn age(&self) -> Duration {
        let spec = self.context.store.read_key(self.job, Key::Spec).await;
        self.age_of(spec.as_ref()).await.unwrap_or_default()
    }

    async fn age_of(&self, record: Option<&Record>) -> Option<Duration> {
        self.now().await?.duration_since(record?.time).ok()
    }

    async fn clear_work(&self) {
        self.context
            .tell(Input::Message(Envelope { from: None, message: Message::Over(self.job) }));
        self.context.store.dismiss(self.job).await;
    }

    /// The queue's own timer brings a finished job back when its output is due to go.
    async fn expire(&self, end: Record) -> AckKind {
        /// Longer delays overflow in the server.
        const LONGEST_DELAY: Duration = Duration::from_secs(365 * 24 * 3600);
        let store = &self.context.store;
        let age = self.age_of(Some(&end)).await.unwrap_or_default();
        self.clear_work().await;
        let spec = store.read_key(self.job, Key::Spec).await;
        let keep =
            spec.and_then(|spec| decode::<JobSpec>(&spec.bytes).ok()).map(|spec| spec.options.keep);
        if let Some(left) = keep.and_then(|keep| keep.checked_sub(age)) {
            return AckKind::Nak(Some(
                left.clamp(store.link.lease / BEATS_PER_LEASE, LONGEST_DELAY),
            ));
        }
        self.remove().await
    }

    async fn remove(&self) -> AckKind {
        self.context.store.purge_all(self.job).await;
        AckKind::Ack
    }
}
