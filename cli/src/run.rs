//! `xvm run`.

use crate::execution::{Execution, checkpointing, supervise};
use crate::load::{Linking, load};
use crate::status::{self, say};
use clap::Args;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;
use xvm_bytecode::Program;
use xvm_runtime::{Inputs, LoopExplanation, Options, RunError};

#[derive(Args)]
pub struct RunCommand {
    #[command(flatten)]
    job: JobArguments,
    /// Keep checkpoints in this new or empty folder, for `xvm resume`
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// Say on standard error, for each hot loop, whether it ran in batches and if not why
    #[arg(long)]
    explain_loops: bool,
    #[cfg(feature = "cluster")]
    #[command(flatten)]
    on_cluster: crate::cluster::RunOnCluster,
}

/// What a job is, wherever it runs.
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
    /// The seed of RANDOM; `random` picks one and prints it on standard error
    #[arg(long, value_name = "N|random", default_value = "0", value_parser = parse_seed)]
    #[arg(allow_negative_numbers = true)]
    seed: Seed,
    /// The time between checkpoints [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    pub checkpoint_every: Option<Duration>,
    #[command(flatten)]
    linking: Linking,
}

#[derive(Clone, Copy)]
enum Seed {
    Given(u64),
    Picked(u64),
}

impl RunCommand {
    pub fn execute(self) -> ExitCode {
        #[cfg(feature = "cluster")]
        if let Some(status) = self.on_cluster.execute(
            &self.job,
            (self.checkpoint.is_some().then_some("--checkpoint"))
                .or(self.explain_loops.then_some("--explain-loops")),
        ) {
            return status;
        }
        let every = self.job.checkpoint_every;
        if every.is_some() && self.checkpoint.is_none() {
            say("error: --checkpoint-every needs --checkpoint <DIR>");
            return status::BAD_REQUEST.into();
        }
        let (program, inputs) = match self.job.load() {
            // The process ends with the job, and freeing a large program would only delay that.
            Ok((program, inputs)) => (ManuallyDrop::new(Arc::new(program)), inputs),
            Err(status) => return status,
        };
        let checkpointing = self.checkpoint.map(|folder| checkpointing(folder, every));
        let options = Options { checkpointing, ..self.job.options() };
        supervise(&options, |out| {
            if !self.explain_loops {
                return xvm_runtime::run(&program, &inputs, &options, out);
            }
            let (result, insight) = xvm_runtime::run_with_insight(&program, &inputs, &options, out);
            say(LoopExplanation { program: &program, insight: &insight });
            result
        })
    }
}

impl JobArguments {
    /// An error has been reported.
    pub fn load(&self) -> Result<(Program, Inputs), ExitCode> {
        let program = load(&self.program, &self.linking).map_err(|message| {
            say(message);
            status::BAD_REQUEST
        })?;
        let inputs = Inputs::parse(&self.inputs).map_err(|why| status::of(RunError::Input(why)))?;
        Ok((program, inputs))
    }

    pub fn options(&self) -> Options {
        let (Seed::Given(seed) | Seed::Picked(seed)) = self.seed;
        if let Seed::Picked(_) = self.seed {
            say(format_args!("seed: {seed}"));
        }
        Options { seed, ..self.execution.options() }
    }
}

fn parse_seed(text: &str) -> Result<Seed, String> {
    if text == "random" {
        return getrandom::u64().map(Seed::Picked).map_err(|error| error.to_string());
    }
    let seed = text.parse().or_else(|_| text.parse().map(i64::cast_unsigned));
    seed.map(Seed::Given).map_err(|_| "expected a whole number of 64 bits, or `random`".into())
}
