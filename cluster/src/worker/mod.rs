//! `xvm worker`: a [`Node`] driven by NATS, the clock and threads.

mod caps;
mod crew;
mod job;
mod stewardship;
mod tracer;

use crate::advertising::{self, Advertiser, BoardError, NodeInfo, Profile};
use crate::node::{Action, Input, JobAction, Node, NodeSettings};
use crate::pieces::PieceCache;
use crate::programs::Programs;
use crate::protocol::{
    Address, Ending, Envelope, JobId, JobSpec, Key, Message, NodeId, Peer, Stream, decode,
};
use crate::store::{SetupError, Store};
use crate::{ClusterFile, ConnectError, Notice, Patience, connect};
use async_nats::{SubscribeError, Subscriber};
use caps::Caps;
use futures_util::stream::{Select, select};
use futures_util::{FutureExt, StreamExt};
use job::OpenJob;
use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use stewardship::{Duty, Stewardships};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use xvm_bytecode::Program;
use xvm_runtime::{EngineKind, Tuning};

/// How many inputs the node takes before it is asked for its actions.
const MAX_BATCH: usize = 256;

pub struct WorkerOptions {
    pub name: String,
    pub threads: u32,
    /// For all jobs together. `None` is half of what the process may use.
    pub max_memory: Option<u64>,
    /// The most bytes of pages that are kept for later tasks and jobs.
    pub cache_size: u64,
    /// How long one job may be at work here.
    pub max_time: Duration,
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
    Board(#[from] BoardError),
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
    caps: Caps,
    engine: EngineKind,
    tuning: Tuning,
    inputs: UnboundedSender<Input>,
}

struct Worker {
    context: Arc<Context>,
    node: Node,
    inputs: UnboundedReceiver<Input>,
    mail: Select<Subscriber, Subscriber>,
    /// Only a steward listens to them.
    statuses: Option<Subscriber>,
    jobs: HashMap<JobId, OpenJob>,
    stewardships: Stewardships,
}

/// Works until the node has been drained, which `stop` also asks for.
pub async fn run(
    file: &ClusterFile,
    options: WorkerOptions,
    stop: impl Future<Output = ()>,
) -> Result<(), WorkerError> {
    let mut stop = pin!(stop);
    let (mut worker, advertiser) = tokio::select! {
        started = Worker::start(file, &options) => started?,
        () = &mut stop => return Ok(()),
    };
    let (context, name) = (worker.context.clone(), &options.name);
    (options.log)(&format!("worker {name} is ready, with {} thread(s)", options.threads));
    let mut worked = Ok(());
    let work = async {
        let drain = async {
            stop.await;
            context.tell(Input::Drain);
            std::future::pending().await
        };
        tokio::select! {
            result = worker.work() => worked = result,
            () = drain => {}
        }
        worker.stewardships.finish(context.store.link.lease).await;
    };
    advertiser.keep_up(work).await;
    // If the hub is gone just now, the others find out when the lease ends.
    let _ = tokio::time::timeout(context.store.link.lease, context.store.link.client.flush()).await;
    worked.inspect(|()| (options.log)(&format!("worker {name} has been drained")))
}

/// No other worker has it at the same time.
pub fn default_name() -> String {
    format!("{}-{}", gethostname::gethostname().to_string_lossy(), std::process::id())
}

impl Worker {
    async fn start(
        file: &ClusterFile,
        options: &WorkerOptions,
    ) -> Result<(Worker, Advertiser), WorkerError> {
        let (sender, inputs) = unbounded_channel();
        let (log, notices) = (options.log, sender.clone());
        let hear = move |notice: Notice| {
            log(&notice.to_string());
            if let Notice::Lost | Notice::Restored = notice {
                let _ = notices.send(Input::Connected(matches!(notice, Notice::Restored)));
            }
        };
        let link =
            connect(file, &format!("worker {}", options.name), Patience::Forever, hear).await?;
        let id = NodeId(getrandom::u64().map_err(WorkerError::Entropy)?);
        let me = Peer { id, name: options.name.as_str().into() };
        let own = link.client.subscribe(Address::Node(id).subject()).await?;
        let common = link.client.subscribe(Address::Everyone.subject()).await?;
        let settings = NodeSettings {
            me: me.clone(),
            addresses: advertising::addresses(&link),
            threads: options.threads,
            lease: link.lease,
        };
        let info = NodeInfo {
            id: id.0,
            name: options.name.clone(),
            addresses: settings.addresses.clone(),
            threads: options.threads,
            profile: options.profile.clone(),
        };
        let advertiser = Advertiser::start(&link, info, log).await?;
        let caps = Caps::new(options);
        let context = Arc::new(Context {
            me,
            store: Store::open(link, log).await?,
            programs: Programs::new(caps.max_memory),
            pieces: PieceCache::new(options.cache_size),
            caps,
            engine: options.engine,
            tuning: options.tuning,
            inputs: sender,
        });
        let worker = Worker {
            node: Node::new(settings, Instant::now()),
            stewardships: Stewardships::start(&context).await,
            context,
            inputs,
            mail: select(own, common),
            statuses: None,
            jobs: HashMap::new(),
        };
        Ok((worker, advertiser))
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
                self.stewardships.take_no_more();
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
                    self.statuses = Some(client.subscribe(Address::Stewards.subject()).await?);
                }
                self.node.handle(next, Instant::now());
                input = (left > 0).then(|| self.next_input().now_or_never()).flatten();
            }
            self.statuses.take_if(|_| !self.node.is_steward());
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
                self.stewardships.assign(job, Duty::Close);
                if let Some(open) = self.jobs.remove(&job) {
                    open.close(is_over);
                }
            }
            JobAction::Audit => self.stewardships.assign(job, Duty::Audit),
            JobAction::Progress(progress) => self.stewardships.assign(job, Duty::Report(progress)),
            JobAction::End(end) => self.stewardships.assign(job, Duty::End(end)),
            JobAction::Resign => self.stewardships.assign(job, Duty::Resign),
            JobAction::StepDown => self.stewardships.assign(job, Duty::StepDown),
            JobAction::Command(seat, command) => self.open_job(job).command(seat, command),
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

    fn open(&self, payload: &[u8]) -> Option<Envelope> {
        let refuse = |why| self.store.warn(format_args!("refused a message: {why}"));
        decode(payload).map_err(refuse).ok()
    }
}

/// The error is how a job ends that cannot be loaded.
async fn load_job(
    context: &Context,
    store: &Store,
    job: JobId,
) -> Result<(JobSpec, Arc<Program>), Ending> {
    let refuse = |what: &str, why: &dyn std::fmt::Display| {
        Ending::failed(format_args!("error[io]: {} refused the {what}: {why}", context.me.name))
    };
    let record = store.fetch(Stream::Jobs, &Key::Spec.subject(job)).await;
    let record = record.ok_or_else(|| refuse("job", &"it is not in the hub"))?;
    let spec: JobSpec = decode(&record.bytes).map_err(|why| refuse("job", &why))?;
    let program = context.programs.get(store, job, spec.program).await;
    Ok((spec, program.map_err(|why| refuse("program", &why))?))
}
