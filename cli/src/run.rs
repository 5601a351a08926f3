//! `xvm run`.

use crate::Job;
use crate::execution::{Execution, beside_results, checkpointing, presenter, supervise};
use crate::load::{Linking, load};
use crate::observe::Observation;
use crate::present::{Presentation, Presenter};
use crate::status::{JobFailure, say};
use clap::Args;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;
use xvm_jobs::watch::Watch;
use xvm_jobs::{Inputs, LoopExplanation, Options, RunError};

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

// What a job is, wherever it runs.
#[derive(Args)]
pub struct JobArguments {
    /// An XML document or a compiled .xvb file
    pub program: PathBuf,
    /// The program's inputs: a number, or for an array a CSV, TSV or .npy file, FILE:COLUMN, or -
    /// for standard input. `PROGRAM --help` lists them
    #[arg(value_name = "NAME=VALUE")]
    inputs: Vec<String>,
    #[command(flatten)]
    execution: Execution,
    #[command(flatten)]
    seed: SeedOption,
    /// The time between checkpoints [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    pub checkpoint_every: Option<Duration>,
    #[command(flatten)]
    linking: Linking,
}

#[derive(Args)]
pub struct SeedOption {
    /// The seed of RANDOM; `random` picks one and prints it on standard error
    #[arg(long, value_name = "N|random", default_value = "0", value_parser = parse_seed)]
    #[arg(allow_negative_numbers = true)]
    seed: Seed,
}

#[derive(Clone, Copy)]
enum Seed {
    Given(u64),
    Picked(u64),
}

impl RunCommand {
    pub fn execute(self) -> ExitCode {
        let Self { job, observation, .. } = &self;
        let note = self.presentation.as_note();
        let options = Options {
            checkpointing: self
                .checkpoint
                .clone()
                .map(|folder| checkpointing(folder, job.checkpoint_every, note)),
            watch: Watch::new(observation.profiles(), observation.traces()).into(),
            ..job.options()
        };
        let options =
            if self.presentation.holds_results() { beside_results(options) } else { options };
        let mut presenter = presenter(&self.presentation, &options);
        let job = match self.prepare(options, &mut presenter) {
            // The process ends with the job, and freeing a large program would only delay that.
            Ok(job) => ManuallyDrop::new(job),
            Err(failure) => return presenter.finish(Err(failure)).into(),
        };
        #[cfg(feature = "cluster")]
        if self.on_cluster.is_given() {
            return self.on_cluster.execute(&job, &self.job, presenter, observation);
        }
        let Job { program, inputs, options } = &*job;
        let run = |out: &mut Presenter| {
            if !observation.explain_loops {
                return xvm_jobs::run(program, inputs, options, out);
            }
            let (result, insight) = xvm_jobs::run_with_insight(program, inputs, options, out);
            out.line.suspend(|| say(LoopExplanation { program, insight: &insight }));
            result
        };
        supervise(options, presenter, run, || observation.write_local(program, &options.watch))
    }

    fn prepare(&self, options: Options, presenter: &mut Presenter) -> Result<Job, JobFailure> {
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
        let job = self.job.load(options)?;
        presenter.check(Some(&job.program))?;
        self.observation.check().map(|()| job)
    }
}

impl JobArguments {
    pub fn load(&self, options: Options) -> Result<Job, JobFailure> {
        let program = load(&self.program, &self.linking)?.into();
        crate::allocator::prepare_for(
            self.inputs.iter().filter_map(|input| Some(input.split_once('=')?.1.into())),
        );
        Ok(Job { program, inputs: Inputs::parse(&self.inputs).map_err(RunError::Input)?, options })
    }

    pub fn options(&self) -> Options {
        Options { seed: self.seed.tell(), ..self.execution.options() }
    }
}

impl SeedOption {
    /// One that was picked is printed.
    pub fn tell(&self) -> u64 {
        let (Seed::Given(seed) | Seed::Picked(seed)) = self.seed;
        if let Seed::Picked(_) = self.seed {
            say(format_args!("seed: {seed}"));
        }
        seed
    }
}

fn parse_seed(text: &str) -> Result<Seed, String> {
    if text == "random" {
        return getrandom::u64().map(Seed::Picked).map_err(|error| error.to_string());
    }
    let seed = text.parse().or_else(|_| text.parse().map(i64::cast_unsigned));
    seed.map(Seed::Given).map_err(|_| "expected a whole number of 64 bits, or `random`".into())
}
