//! `xvm run`.

use crate::execution::{Limits, LocalRun, supervise};
use crate::job_arguments::JobArguments;
use crate::observe::Observation;
use crate::present::{Presentation, Presenter};
use crate::status::{JobFailure, say};
use crate::stdout::{InterruptibleStdout, Stdout};
use crate::{Job, Program};
use clap::Args;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

#[derive(Args)]
pub struct RunCommand {
    #[command(flatten)]
    job: JobArguments,
    /// Keep checkpoints in this new or empty folder, for `xvm resume`
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    presentation: Presentation,
    #[command(flatten)]
    observation: Observation,
    #[cfg(feature = "cluster")]
    #[command(flatten)]
    on_cluster: crate::cluster::RunOnCluster,
}

impl RunCommand {
    pub fn execute(self) -> ExitCode {
        let (limits, observation) = (self.job.execution.limits, &self.observation);
        let note = self.checkpoint.as_ref().and_then(|_| self.presentation.as_note());
        let mut presenter = self.presenter();
        let (program, job) = match self.prepare(&mut presenter) {
            Ok(loaded) => loaded,
            Err(failure) => return presenter.finish(Err(failure)).into(),
        };
        let (bytecode, watch) = (program.bytecode(), Arc::new(observation.watch()));
        let job = job.watch(&watch);
        #[cfg(feature = "cluster")]
        if self.on_cluster.is_given() {
            return self.on_cluster.execute(job, &self.job, presenter, |stats| {
                observation.write_timeline(bytecode, &watch)?;
                observation.stats.write(stats)
            });
        }
        let job = self.checkpoint.iter().fold(job, Job::checkpoint);
        let job = note.into_iter().fold(job, Job::checkpoint_note);
        let run = LocalRun { job, timeout: limits.timeout, checkpoint_folder: self.checkpoint };
        let explain = || {
            if observation.explain_loops {
                say(program.explain_loops());
            }
        };
        supervise(run, presenter, explain, || observation.write_local(bytecode, &watch))
    }

    /// A reader that has stalled must not keep a job from its last checkpoint, nor keep Ctrl-C from
    /// cancelling it on a cluster.
    fn presenter(&self) -> Presenter {
        let Limits { timeout, max_memory, .. } = self.job.execution.limits;
        let with_deadline = |timeout| {
            Presenter::new(&self.presentation, InterruptibleStdout::new(timeout), max_memory)
        };
        #[cfg(feature = "cluster")]
        if self.on_cluster.is_given() {
            return with_deadline(None);
        }
        match self.checkpoint {
            Some(_) => with_deadline(timeout),
            None => Presenter::new(&self.presentation, Stdout::default(), max_memory),
        }
    }

    fn prepare(&self, presenter: &mut Presenter) -> Result<(Program, Job), JobFailure> {
        let needs_folder = self.job.checkpoint_every.is_some() && self.checkpoint.is_none();
        #[cfg(feature = "cluster")]
        let needs_folder = needs_folder && !self.on_cluster.is_given();
        if needs_folder {
            return Err(JobFailure::bad_request("--checkpoint-every needs --checkpoint <DIR>"));
        }
        #[cfg(feature = "cluster")]
        if let Some(option) =
            self.checkpoint.as_ref().map(|_| "--checkpoint").or(self.observation.local_option())
            && self.on_cluster.is_given()
        {
            let advice = "leave out --cluster, and unset XVM_CLUSTER";
            return Err(JobFailure::bad_request(format!("{option} is for a local run; {advice}")));
        }
        let (program, job) = self.job.load()?;
        presenter.check(Some(program.bytecode()))?;
        self.observation.check().map(|()| (program, job))
    }
}
