//! `xvm run`.

use crate::engine::EngineOptions;
use crate::load::{Linking, load};
use crate::status::{self, say};
use crate::stdout::Stdout;
use crate::{allocator, watchdog};
use clap::Args;
use std::io::ErrorKind::BrokenPipe;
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
    engine: EngineOptions,
    /// How many threads run tasks [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// The seed of RANDOM; `random` picks one and prints it on standard error
    #[arg(long, value_name = "N|random", default_value = "0", value_parser = parse_seed)]
    #[arg(allow_negative_numbers = true)]
    seed: Seed,
    /// Stop with a `limit` error after this long, such as 30s or 2h
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    timeout: Option<Duration>,
    /// Stop with a `limit` error above this much, such as 500M or 2G [default: half of what the
    /// process may use]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<u64>,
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
        let Err(error) = Inputs::parse(&self.inputs).map_err(RunError::Input).and_then(|inputs| {
            let options = self.options();
            allocator::fit_address_space();
            let _watchdog = watchdog::watch(&options);
            if !self.explain_loops {
                return xvm_runtime::run(&program, &inputs, &options, &mut Stdout::default());
            }
            let (result, insight) =
                xvm_runtime::run_with_insight(&program, &inputs, &options, &mut Stdout::default());
            say(LoopExplanation { program: &program, insight: &insight });
            result
        }) else {
            return ExitCode::SUCCESS;
        };
        let status = match &error {
            RunError::Interrupted => return status::INTERRUPTED.into(),
            RunError::Output(error) if error.kind() == BrokenPipe => {
                return status::CLOSED_PIPE.into();
            }
            RunError::Input(_) => status::BAD_REQUEST,
            RunError::Failed(_) | RunError::Output(_) => status::RUN_TIME_ERROR,
        };
        say(error);
        status.into()
    }

    fn options(&self) -> Options {
        let (Seed::Given(seed) | Seed::Picked(seed)) = self.seed;
        if let Seed::Picked(_) = self.seed {
            say(format_args!("seed: {seed}"));
        }
        Options {
            engine: self.engine.kind(),
            tuning: self.engine.tuning(),
            threads: self.threads.map_or(0, usize::from),
            seed,
            timeout: self.timeout,
            max_memory: self.max_memory,
            ..Options::default()
        }
    }
}

fn parse_seed(text: &str) -> Result<Seed, String> {
    if text == "random" {
        return getrandom::u64().map(Seed::Picked).map_err(|error| error.to_string());
    }
    let seed = text.parse().or_else(|_| text.parse().map(i64::cast_unsigned));
    seed.map(Seed::Given).map_err(|_| "expected a whole number of 64 bits, or `random`".into())
}

fn parse_size(text: &str) -> Result<u64, String> {
    let size = parse_size::Config::new().with_binary().parse_size(text);
    size.map_err(|_| "expected a size such as 500M or 2G".into())
}
