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
use xvm_runtime::{Inputs, LoopExplanation, Options, RunError};

#[derive(Args)]
pub struct RunCommand {
    /// An XML document or a compiled .xvb file
    program: PathBuf,
    /// The program's inputs: a number, or a CSV file for an array
    #[arg(value_name = "NAME=VALUE")]
    inputs: Vec<String>,
    #[command(flatten)]
    execution: Execution,
    /// The seed of RANDOM; `random` picks one and prints it on standard error
    #[arg(long, value_name = "N|random", default_value = "0", value_parser = parse_seed)]
    #[arg(allow_negative_numbers = true)]
    seed: Seed,
    /// Keep checkpoints in this new or empty folder, for `xvm resume`
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// The time between checkpoints [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    #[arg(requires = "checkpoint")]
    checkpoint_every: Option<Duration>,
    /// Say on standard error, for each hot loop, whether it ran in batches and if not why
    #[arg(long)]
    explain_loops: bool,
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
        let program = match load(&self.program, &self.linking) {
            // The process ends with the job, and freeing a large program would only delay that.
            Ok(program) => ManuallyDrop::new(Arc::new(program)),
            Err(message) => {
                say(message);
                return status::BAD_REQUEST.into();
            }
        };
        let inputs = match Inputs::parse(&self.inputs) {
            Ok(inputs) => inputs,
            Err(error) => return status::of(RunError::Input(error)).into(),
        };
        let options = self.options();
        supervise(&options, |out| {
            if !self.explain_loops {
                return xvm_runtime::run(&program, &inputs, &options, out);
            }
            let (result, insight) = xvm_runtime::run_with_insight(&program, &inputs, &options, out);
            say(LoopExplanation { program: &program, insight: &insight });
            result
        })
    }

    fn options(&self) -> Options {
        let (Seed::Given(seed) | Seed::Picked(seed)) = self.seed;
        if let Seed::Picked(_) = self.seed {
            say(format_args!("seed: {seed}"));
        }
        let checkpointing =
            self.checkpoint.clone().map(|folder| checkpointing(folder, self.checkpoint_every));
        Options { seed, checkpointing, ..self.execution.options() }
    }
}

fn parse_seed(text: &str) -> Result<Seed, String> {
    if text == "random" {
        return getrandom::u64().map(Seed::Picked).map_err(|error| error.to_string());
    }
    let seed = text.parse().or_else(|_| text.parse().map(i64::cast_unsigned));
    seed.map(Seed::Given).map_err(|_| "expected a whole number of 64 bits, or `random`".into())
}
