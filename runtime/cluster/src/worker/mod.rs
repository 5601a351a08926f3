//! `xvm worker`: a [`Node`] driven by NATS, the clock and threads.

mod expiry;
mod job;
mod job_queue;
mod memory;
mod name;
mod threads;
mod tracer;

pub use memory::SMALLEST_CACHE;

use crate::advertising::{self, Advertiser, NodeInfo, Profile};
use crate::pieces::PieceCache;
use crate::programs::{Programs, Refusal};
use crate::streams::Role;
use crate::thread_limit::ThreadLimit;
use crate::{
    ClusterFile, ConnectError, Connection, Denied, Notice, Retry, SetupError, Store, connect,
};
use async_nats::{SubscribeError, Subscriber};
use futures_util::stream::{Select, select};
use futures_util::{FutureExt, StreamExt};
use job::OpenJob;
use job_queue::{CoordinatorRequest, JobLeases};
use memory::JobMemory;
use name::Name;
use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio_util::sync::CancellationToken;
use xvm_bytecode::Program;
use xvm_cluster_core::node::{Action, Input, JobAction, JobInput, Node, NodeSettings};
use xvm_cluster_core::protocol::{
    Address, Ending, Envelope, JobId, JobSpec, Key, Message, NodeId, Peer, Stream, decode,
};
use xvm_jobs::{EngineKind, Tuning};

/// How many inputs the node takes before it is asked for its actions.
const MAX_BATCH: usize = 256;

/// How often a worker looks whether the cluster's lease has been changed.
const LEASE_LOOK: Duration = Duration::from_secs(5);

pub struct WorkerOptions {
    pub name: String,
    pub threads: u32,
    /// For all jobs together. `None` is half of what the process may use.
    pub max_memory: Option<u64>,
    /// The most bytes of pages that are kept for later tasks and jobs. `None` fits the process's memory.
    pub cache_size: Option<u64>,
    /// How long one job may be at work here.
    pub max_time: Option<Duration>,
    /// Unless it is `Auto`, it goes before a job's own choice.
    pub engine: EngineKind,
    pub tuning: Tuning,
    pub profile: Profile,
    /// Hears what the worker's owner should know, a line at a time.
    pub log: fn(&str),
}

#[derive(Debug, thiserror::Error)]
pub enum WorkerError {
    #[error(transparent)]
    Connect(#[from] ConnectError),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Denied(#[from] Denied),
    #[error("a worker named {0} is running already; give this one another --name")]
    NameInUse(String),
    #[error("cannot subscribe: {0}")]
    Subscribe(#[from] SubscribeError),
    #[error("the system gives no random numbers: {0}")]
    Entropy(getrandom::Error),
}

/// What all of a worker's tasks and threads share.
struct Context {
    me: Peer,
    store: Store,
    programs: Programs,
    pieces: Arc<PieceCache>,
    threads: usize,
    thread_limit: ThreadLimit,
    memory: JobMemory,
    max_time: Option<Duration>,
    engine: EngineKind,
    tuning: Tuning,
    inputs: UnboundedSender<Input>,
}

struct Worker {
    context: Arc<Context>,
    node: Node,
    inputs: UnboundedReceiver<Input>,
    mail: Select<Subscriber, Subscriber>,
    /// Only a coordinator listens to them.
    statuses: Option<Subscriber>,
    jobs: HashMap<JobId, OpenJob>,
    job_leases: JobLeases,
    is_draining: CancellationToken,
}

/// Why a job cannot be loaded on this node.
enum Unloadable {
    /// No node can load it, so this is how it ends.
    Damaged(Ending),
    /// It needs a node with more memory.
    TooLarge(String),
    /// It must wait until other jobs have left.
    Crowded(String),
}

/// Works until the node has been drained, which `stop` also asks for.
pub async fn run(
    file: &ClusterFile,
    options: WorkerOptions,
    stop: impl Future<Output = ()>,
) -> Result<(), WorkerError> {
    let (mut stop, log) = (pin!(stop), options.log);
    let (sender, inputs) = unbounded_channel();
    let notices = sender.clone();
    let hear = move |notice: Notice| {
        log(&notice.to_string());
        if let Notice::Lost | Notice::Restored = notice {
            let _ = notices.send(Input::Connected(matches!(notice, Notice::Restored)));
        }
    };
    let title = format!("worker {}", options.name);
    let link = tokio::select! {
        link = connect(file, &title, Retry::Forever, hear) => link?,
        () = &mut stop => return Ok(()),
    };
    // A worker that went on without a permission would take jobs, and hold them up for ever.
    link.unless_denied(async {
        let (worker, advertiser, name) = tokio::select! {
            started = Worker::start(link.clone(), &options, sender, inputs) => started?,
            () = &mut stop => return Ok(()),
        };
        log(&format!("{title} is ready, with {} thread(s)", options.threads));
        worker.serve(advertiser, name, stop).await?;
        log(&format!("{title} has been drained"));
        Ok(())
    })
    .await?
}

/// No other worker has it at the same time.
pub fn default_name() -> String {
    format!("{}-{}", gethostname::gethostname().to_string_lossy(), std::process::id())
}

impl Worker {
    async fn start(
        link: Connection,
        options: &WorkerOptions,
        sender: UnboundedSender<Input>,
        inputs: UnboundedReceiver<Input>,
    ) -> Result<(Worker, Advertiser, Name), WorkerError> {
        let id = NodeId(getrandom::u64().map_err(WorkerError::Entropy)?);
        let name = Name::take(&link, &options.name, id).await?;
        let name = name.ok_or_else(|| WorkerError::NameInUse(options.name.clone()))?;
        let store = Store::open_as(Role::Worker, link.clone(), options.log).await?;
        let me = Peer { id, name: options.name.as_str().into() };
        let own = link.client.subscribe(Address::Node(id).subject()).await?;
        let common = link.client.subscribe(Address::Everyone.subject()).await?;
        let max_memory = options.max_memory.unwrap_or_else(xvm_jobs::memory::default_limit);
        let settings = NodeSettings {
            me: me.clone(),
            addresses: advertising::addresses(&link),
            threads: options.threads,
            lease: link.lease(),
        };
        let info = NodeInfo {
            id: id.0,
            name: options.name.clone(),
            addresses: settings.addresses.clone(),
            threads: options.threads,
            memory: max_memory,
            profile: options.profile.clone(),
        };
        let advertiser = Advertiser::start(&store, info, options.log).await;
        let context = Arc::new(Context {
            me,
            store,
            programs: Programs::new(max_memory),
            pieces: PieceCache::new(options.cache_size.unwrap_or_else(memory::default_cache_size)),
            threads: options.threads as usize,
            thread_limit: ThreadLimit::new(options.threads as usize),
            memory: JobMemory::new(max_memory),
            max_time: options.max_time,
            engine: options.engine,
            tuning: xvm_jobs::memory::fit_code(options.tuning, xvm_jobs::memory::usable()),
            inputs: sender,
        });
        let worker = Worker {
            node: Node::new(settings, Instant::now()),
            job_leases: JobLeases::start(&context).await,
            context,
            inputs,
            mail: select(own, common),
            statuses: None,
            jobs: HashMap::new(),
            is_draining: CancellationToken::new(),
        };
        Ok((worker, advertiser, name))
    }

    async fn serve(
        mut self,
        advertiser: Advertiser,
        mut name: Name,
        stop: impl Future<Output = ()>,
    ) -> Result<(), WorkerError> {
        let (context, is_draining) = (self.context.clone(), self.is_draining.clone());
        let link = &context.store.link;
        let (mut worked, mut has_lost_name) = (Ok(()), false);
        let drain = async {
            // Once it is draining, a successor with its name is not refused.
            tokio::select! {
                () = stop => {}
                () = is_draining.cancelled() => {}
                () = name.keep() => has_lost_name = true,
            }
            context.tell(Input::Drain);
            std::future::pending().await
        };
        let work = async {
            tokio::select! {
                result = self.work() => worked = result,
                () = drain => {}
                () = context.follow_lease() => {}
            }
            self.job_leases.finish(link.lease()).await;
        };
        advertiser.keep_up(work).await;
        // If the hub is gone just now, the others find out when the lease ends.
        let _ = tokio::time::timeout(link.lease(), link.client.flush()).await;
        if has_lost_name {
            Err(WorkerError::NameInUse(context.me.name.to_string()))
        } else {
            worked
        }
    }

    async fn work(&mut self) -> Result<(), WorkerError> {
        let mut alarm = pin!(tokio::time::sleep(Duration::ZERO));
        loop {
            for action in self.node.poll(Instant::now()) {
                match action {
                    Action::Send(to, envelope) => self.send(to, &envelope).await,
                    Action::Job(job, action) => self.act(job, action),
                    Action::Stop => return Ok(()),
                }
            }
            if self.node.is_draining() {
                self.job_leases.take_no_more();
                self.is_draining.cancel();
            }
            let wake_time = self.node.wake_time().into();
            if alarm.deadline() != wake_time || alarm.is_elapsed() {
                alarm.as_mut().reset(wake_time);
            }
            let mut input = tokio::select! {
                biased;
                input = self.next_input() => Some(input),
                () = &mut alarm => None,
            };
            for left in (0..MAX_BATCH).rev() {
                let Some(next) = input.take() else { break };
                if matches!(next, Input::Appointed(..)) && self.statuses.is_none() {
                    let client = &self.context.store.link.client;
                    self.statuses = Some(client.subscribe(Address::Coordinators.subject()).await?);
                }
                self.node.handle(next, Instant::now());
                input = (left > 0).then(|| self.next_input().now_or_never()).flatten();
            }
            self.statuses.take_if(|_| !self.node.is_coordinator());
        }
    }

    async fn next_input(&mut self) -> Input {
        loop {
            let status = async { self.statuses.as_mut()?.next().await };
            let message = tokio::select! {
                Some(input) = self.inputs.recv() => return input,
                Some(message) = self.mail.next() => message,
                Some(message) = status => message,
            };
            if let Some(envelope) = self.context.open(&message.payload) {
                if let Message::Job(job, _) = &envelope.message
                    && let Some(job) = self.jobs.get(job)
                {
                    job.traffic().fetched.fetch_add(message.payload.len() as u64, Relaxed);
                }
                return Input::Message(envelope);
            }
        }
    }

    async fn send(&mut self, to: Address, envelope: &Envelope) {
        let bytes = self.context.store.send(to, envelope).await as u64;
        let count = |job: &OpenJob| _ = job.traffic().sent.fetch_add(bytes, Relaxed);
        match &envelope.message {
            Message::Job(job, _) => self.jobs.get(job).into_iter().for_each(count),
            _ => self.jobs.values().for_each(count),
        }
    }

    fn act(&mut self, job: JobId, action: JobAction) {
        match action {
            JobAction::Open(traffic) => {
                self.jobs.insert(job, OpenJob::new(&self.context, job, traffic));
            }
            JobAction::Close { is_over } => {
                self.job_leases.assign(job, CoordinatorRequest::Close);
                if let Some(open) = self.jobs.remove(&job) {
                    open.close(is_over);
                }
            }
            JobAction::Audit => self.job_leases.assign(job, CoordinatorRequest::Audit),
            JobAction::Progress(progress) => {
                self.job_leases.assign(job, CoordinatorRequest::Report(progress))
            }
            JobAction::End(end) => self.job_leases.assign(job, CoordinatorRequest::End(end)),
            JobAction::Resign => self.job_leases.assign(job, CoordinatorRequest::Resign),
            JobAction::StepDown => self.job_leases.assign(job, CoordinatorRequest::StepDown),
            JobAction::Command(attempt, command) => self.open_job(job).command(attempt, command),
            JobAction::Request(request) => self.open_job(job).request(request),
        }
    }

    fn open_job(&mut self, job: JobId) -> &mut OpenJob {
        self.jobs.get_mut(&job).expect("the node opens a job before it acts on it")
    }
}

impl Context {
    /// Nobody listens once the worker is ending, and then it does not matter.
    fn tell(&self, input: Input) {
        let _ = self.inputs.send(input);
    }

    /// Has the node give back the groups of a job whose threads have been ended.
    fn evict(&self, job: JobId, reason: String) {
        self.store.warn(format_args!("job {job} leaves: {reason}"));
        self.tell(Input::Job(job, JobInput::Evicted(reason)));
    }

    async fn follow_lease(&self) {
        let link = &self.store.link;
        loop {
            tokio::time::sleep(LEASE_LOOK).await;
            let before = link.lease();
            link.refresh_lease().await;
            if link.lease() != before {
                self.store.warn(format_args!("the cluster's lease is now {:?}", link.lease()));
                self.tell(Input::Lease(link.lease()));
            }
        }
    }

    fn open(&self, payload: &[u8]) -> Option<Envelope> {
        let refuse = |why| self.store.warn(format_args!("refused a message: {why}"));
        decode(payload).map_err(refuse).ok()
    }
}

async fn load_job(
    context: &Context,
    store: &Store,
    job: JobId,
) -> Result<(JobSpec, Arc<Program>), Unloadable> {
    let refused = |what: &str, why: &dyn std::fmt::Display| {
        format!("{} refused the {what}: {why}", context.me.name)
    };
    let damaged = |why| Unloadable::Damaged(Ending::failed(format_args!("error[io]: {why}")));
    let record = store.fetch(Stream::Jobs, &Key::Spec.subject(job)).await;
    let record = record.ok_or_else(|| damaged(refused("job", &"it is not in the hub")))?;
    let spec: JobSpec = decode(&record.bytes).map_err(|why| damaged(refused("job", &why)))?;
    match context.programs.get(store, job, spec.program).await {
        Ok(program) => Ok((spec, program)),
        Err(why @ Refusal::TooLarge) => Err(Unloadable::TooLarge(refused("program", &why))),
        Err(why @ Refusal::Crowded) => Err(Unloadable::Crowded(refused("program", &why))),
        Err(why) => Err(damaged(refused("program", &why))),
    }
}
