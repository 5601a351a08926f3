//! When checkpoints are taken, and the thread that writes them.

use super::error::Problem;
use super::folder::Folder;
use super::writer::{Snapshot, Writer};
use super::{CheckpointError, Checkpointing, DEFAULT_INTERVAL, Warn};
use crate::fibers::{Tasks, encode_job};
use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};
use xvm_bytecode::Program;
use xvm_machine::budget::{Budget, Hold};
use xvm_machine::lock;
use xvm_machine::state::Encoder;
use xvm_machine::{Lines, Outcome};

/// Output is handed to the writer in parts of this size, of which so many may wait for it.
const OUTPUT_PART_BYTES: usize = 1 << 20;
const MAX_WAITING_PARTS: usize = 32;

/// Takes a running job's checkpoints, and hands them to a thread that writes them.
/// Dropping it waits until all of them are written.
pub struct Saver {
    schedule: Arc<Schedule>,
    budget: Arc<Budget>,
    /// The output that has not been handed over.
    last_output: Mutex<Vec<u8>>,
    /// Dropped before the thread, which it ends.
    requests: SyncSender<WriteRequest>,
    _thread: JoinOnDrop,
}

/// What the job asks of the writing thread.
enum WriteRequest {
    AddOutput(Vec<u8>),
    Write(Snapshot, Hold),
}

/// Whether a checkpoint is due. One is written at a time, and all that are asked for meanwhile become one more.
#[derive(Default)]
struct Schedule {
    /// The job's threads are to stop for a snapshot.
    is_due: AtomicBool,
    /// A snapshot is due, or will be after the write that is under way.
    is_wanted: AtomicBool,
    state: Mutex<WriteState>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum WriteState {
    #[default]
    Idle,
    Busy,
    BusyAndAsked,
}

impl Schedule {
    fn ask(&self) {
        let mut state = lock(&self.state);
        let is_idle = *state == WriteState::Idle;
        *state = if is_idle { WriteState::Busy } else { WriteState::BusyAndAsked };
        self.is_wanted.store(true, Relaxed);
        self.is_due.fetch_or(is_idle, Relaxed);
    }

    fn taken(&self) {
        let _no_request_meanwhile = lock(&self.state);
        self.is_due.store(false, Relaxed);
        self.is_wanted.store(false, Relaxed);
    }

    fn written(&self) {
        if std::mem::take(&mut *lock(&self.state)) == WriteState::BusyAndAsked {
            self.ask();
        }
    }
}

impl Saver {
    /// Takes the folder for a job that has not started, and writes its first checkpoint.
    pub fn begin(
        checkpointing: &Checkpointing,
        program: &Program,
        seed: u64,
        tasks: &mut Tasks,
        budget: &Arc<Budget>,
    ) -> Result<Saver, CheckpointError> {
        let mut begin = || {
            let folder = Folder::create(&checkpointing.folder)?;
            let console = tasks.runnable[0].console.as_ref().expect("the main task is alone");
            let every = checkpointing.every.unwrap_or(DEFAULT_INTERVAL);
            let writer = Writer::new(folder, every, program, console, seed)?;
            let mut writer_thread = WriterThread::new(writer, checkpointing.warn);
            let state = encode_job(tasks.runnable.iter_mut(), &mut [&mut tasks.segments]);
            match writer_thread.writer.write(snapshot(state, Vec::new(), Duration::ZERO)) {
                Err(error) if !is_lack_of_room(&error) => return Err(error.into()),
                written => writer_thread.report(written),
            }
            Ok(Saver::spawn(writer_thread, Vec::new(), budget)?)
        };
        begin().map_err(|problem: Problem| problem.of(&checkpointing.folder))
    }

    pub(super) fn resume(
        writer: Writer,
        warn: Warn,
        last_output: Vec<u8>,
        budget: &Arc<Budget>,
    ) -> io::Result<Saver> {
        Saver::spawn(WriterThread::new(writer, warn), last_output, budget)
    }

    fn spawn(
        writer_thread: WriterThread,
        last_output: Vec<u8>,
        budget: &Arc<Budget>,
    ) -> io::Result<Saver> {
        let (requests, received) = mpsc::sync_channel(MAX_WAITING_PARTS);
        let (schedule, budget) = (Arc::<Schedule>::default(), budget.clone());
        let shared = (schedule.clone(), budget.clone());
        let serve = move || writer_thread.serve(&received, &shared.0, &shared.1);
        let thread = thread::Builder::new().name("xvm-checkpoints".into()).spawn(serve)?;
        let last_output = Mutex::new(last_output);
        Ok(Saver { schedule, budget, last_output, requests, _thread: JoinOnDrop(Some(thread)) })
    }

    #[inline]
    pub fn is_due(&self) -> bool {
        self.schedule.is_due.load(Relaxed)
    }

    /// Whether a snapshot is to come without another request.
    #[inline]
    pub fn is_wanted(&self) -> bool {
        self.schedule.is_wanted.load(Relaxed)
    }

    /// Makes a checkpoint due now, or after the one that is being written.
    pub fn ask(&self) {
        self.schedule.ask()
    }

    /// Makes a checkpoint due now, because the job is about to stop.
    pub fn force(&self) {
        self.schedule.is_due.store(true, Relaxed);
    }

    /// Keeps lines that the job is about to write.
    pub fn record(&self, lines: &Lines) {
        let mut output = lock(&self.last_output);
        for chunk in lines.chunks().flat_map(|chunk| chunk.chunks(OUTPUT_PART_BYTES)) {
            output.extend_from_slice(chunk);
            if output.len() >= OUTPUT_PART_BYTES {
                self.send(WriteRequest::AddOutput(std::mem::take(&mut output)));
            }
        }
    }

    /// Has a snapshot written, for which the job has stood still for `pause`.
    pub fn save(&self, state: Encoder, pause: Duration) {
        self.schedule.taken();
        let snapshot = snapshot(state, lock(&self.last_output).clone(), pause);
        self.send(WriteRequest::Write(snapshot, self.budget.hold()));
    }

    /// Has it written that the job has finished.
    pub fn save_end(&self, outcome: &Outcome) {
        let mut state = Encoder::default();
        state.put(outcome);
        let snapshot = snapshot(state, lock(&self.last_output).clone(), Duration::ZERO);
        self.send(WriteRequest::Write(
            Snapshot { is_finished: true, ..snapshot },
            self.budget.hold(),
        ));
    }

    fn send(&self, request: WriteRequest) {
        self.requests.send(request).expect("the writer runs as long as the job");
    }
}

fn snapshot(state: Encoder, last_output: Vec<u8>, pause: Duration) -> Snapshot {
    Snapshot { state, is_finished: false, last_output, taken: SystemTime::now(), pause }
}

fn is_lack_of_room(error: &io::Error) -> bool {
    use ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge)
}

/// The state of the thread that writes checkpoints. When a write fails, it warns and goes on.
struct WriterThread {
    writer: Writer,
    warn: Warn,
    /// What it last warned of, unless it has succeeded since.
    failure: Option<String>,
}

impl WriterThread {
    fn new(writer: Writer, warn: Warn) -> WriterThread {
        WriterThread { writer, warn, failure: None }
    }

    fn serve(
        mut self,
        requests: &Receiver<WriteRequest>,
        schedule: &Schedule,
        budget: &Arc<Budget>,
    ) {
        // `None` while a snapshot is awaited.
        let mut since = Some(Instant::now());
        loop {
            let left = since.map(|since| self.writer.every.saturating_sub(since.elapsed()));
            let request = match left {
                Some(Duration::ZERO) => Err(RecvTimeoutError::Timeout),
                _ => requests.recv_timeout(left.unwrap_or(Duration::MAX)),
            };
            match request {
                Ok(WriteRequest::AddOutput(bytes)) => {
                    if let failed @ Err(_) = self.writer.add_output(bytes) {
                        self.report(failed);
                    }
                }
                Ok(WriteRequest::Write(snapshot, hold)) => {
                    // The pages that the job has replaced meanwhile are freed on this thread.
                    let entered = budget.enter();
                    let written = self.writer.write(snapshot);
                    drop((entered, hold));
                    self.report(written);
                    schedule.written();
                    since = Some(Instant::now());
                }
                Err(RecvTimeoutError::Timeout) => {
                    schedule.ask();
                    since = None;
                }
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Says so when writing starts to fail, and when it works again.
    fn report(&mut self, written: io::Result<()>) {
        let folder = self.writer.folder.path.display();
        let failure = written.err().map(|error| error.to_string());
        match &failure {
            _ if failure == self.failure => {}
            Some(why) => {
                let left = match self.writer.has_checkpoint() {
                    true => "the last good one stays",
                    false => "the job goes on with none",
                };
                (self.warn)(&format!("warning: {folder}: cannot write a checkpoint: {why}; {left}"))
            }
            None => (self.warn)(&format!("note: {folder}: checkpoints are written again")),
        }
        self.failure = failure;
    }
}

/// Joins a thread when it is dropped.
struct JoinOnDrop(Option<JoinHandle<()>>);

impl Drop for JoinOnDrop {
    fn drop(&mut self) {
        // A panic there has been reported, and has cost only checkpoints.
        let _ = self.0.take().map(JoinHandle::join);
    }
}
