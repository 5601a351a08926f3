//! Runs a job's tasks on its threads, and makes a result of how they stopped.

use crate::ending::Ending;
use crate::exchange::Exchange;
use crate::fibers::{Fiber, StoppedTasks, Tasks};
use crate::job::RunningJob;
use crate::worker::{StoppedWorker, Worker};
use crate::{Resources, RunError};
use std::sync::Mutex;
use xvm_machine::lock;
use xvm_machine::{Engine, Fault, Lines, Outcome};
use xvm_scheduler::describe_bytes;

/// The calling thread has entered the job's budget.
pub fn run(
    job: &RunningJob,
    tasks: Tasks,
    engine: &dyn Engine,
    resources: &Resources,
    most_threads: usize,
) -> Result<(), RunError> {
    tasks.segments.scatter(|id| job.segments.of(id));
    let mut workers = work(job, tasks.runnable, engine, resources, most_threads);
    let written = job.output.flush();

    // A limit is blamed on the task that was running on the thread that noticed it.
    workers.sort_by_key(|worker| !worker.ended_the_job);
    let runnable = workers.into_iter().flat_map(|worker| worker.queue.into_tasks());
    let mut stopped =
        StoppedTasks::new(runnable.chain(job.exchange.take_unclaimed()), &job.segments);
    let ending = job.take_ending();
    conclude(job, ending, &mut stopped)?;

    // The job may have come to its end before it could stop for the lines that it lost.
    let postponed = lock(&job.postponed).take();
    let lost = postponed.filter(|ending| matches!(ending, Ending::CannotWrite(_)));
    let lost = lost.or(written.err().map(|error| job.stop.explain(error)));
    lost.map_or(Ok(()), |ending| conclude(job, ending, &mut stopped))
}

/// Works on the calling thread, and calls on others only once there is something for them.
fn work(
    job: &RunningJob,
    runnable: impl IntoIterator<Item = Box<Fiber>>,
    engine: &dyn Engine,
    resources: &Resources,
    most_threads: usize,
) -> Vec<StoppedWorker> {
    let mut first = Worker::new(job, engine);
    first.start(runnable);
    if job.options.threads != 1 {
        first.work_until_help_is_wanted();
    }
    let take_pool = || resources.take_pool(job.options.threads, most_threads);
    let Some(pool) = (!job.exchange.is_closed()).then(take_pool).flatten() else {
        return vec![first.work()];
    };
    job.exchange.add_idle(pool.current_num_threads());
    let stopped = Mutex::new(Vec::new());
    let keep = |worker| lock(&stopped).push(worker);
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| {
            let _entered = job.budget.enter();
            let _closer = CloseOnDrop(&job.exchange);
            keep(Worker::new(job, engine).help());
        });
        let _closer = CloseOnDrop(&job.exchange);
        keep(first.work());
    });
    resources.return_pool(pool);
    std::mem::take(&mut lock(&stopped))
}

fn conclude(job: &RunningJob, ending: Ending, stopped: &mut StoppedTasks) -> Result<(), RunError> {
    let mut limit = |message: String| {
        let fault = stopped.blame_first(Fault::fatal(message));
        Outcome::new(Lines::default(), Err(fault))
    };
    // The program's own ending is final. After any other, its last checkpoint can go on.
    let finished = |lines, result| {
        let outcome = Outcome::new(lines, result);
        job.saver.iter().for_each(|saver| saver.save_end(&outcome));
        outcome
    };
    let outcome = match ending {
        Ending::Interrupted => return Err(RunError::Interrupted),
        Ending::CannotWrite(error) => return Err(RunError::Output(error)),
        Ending::Done => finished(Lines::default(), Ok(None)),
        Ending::Failed(fault) => finished(Lines::default(), Err(fault)),
        Ending::Deadlock => {
            let (fault, lines) = stopped.explain_deadlock(job.program);
            finished(lines, Err(fault))
        }
        Ending::OutOfMemory => limit(format!(
            "the job needs more than its {} of memory; --max-memory sets that limit",
            describe_bytes(job.budget.limit())
        )),
        Ending::OutOfTime => limit(format!(
            "the job ran for longer than its --timeout of {:?}",
            job.options.timeout.unwrap_or_default()
        )),
    };
    RunError::check(outcome, job.program)
}

/// Releases the other threads even if this one panics, so that the panic is not turned into a hang.
struct CloseOnDrop<'a>(&'a Exchange<Box<Fiber>>);

impl Drop for CloseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.close();
    }
}
