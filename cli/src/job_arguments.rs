//! The arguments that say what a job is, wherever it runs.

use crate::execution::Execution;
use crate::load::Linking;
use crate::status::{JobFailure, say};
use crate::{Inputs, Job, Program, RunError};
use clap::Args;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args)]
pub struct JobArguments {
    /// An XML document, a .py file or a compiled .xvb file
    pub program: PathBuf,
    /// The program's inputs: a number, or for an array a CSV, TSV or .npy file, FILE:COLUMN, or -
    /// for standard input. `PROGRAM --help` lists them
    #[arg(value_name = "NAME=VALUE")]
    inputs: Vec<String>,
    #[command(flatten)]
    pub execution: Execution,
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

impl JobArguments {
    /// Prints the seed if it was picked.
    pub fn load(&self) -> Result<(Program, Job), JobFailure> {
        let (seed, engine) = (self.seed.tell(), self.execution.engine());
        let program = Program::from_file_with(&engine, &self.program, &self.linking.options())?;
        let inputs = Inputs::parse(&self.inputs).map_err(RunError::Input)?;
        let job = self.execution.limits.apply(Job::new(&program).inputs(inputs).seed(seed));
        Ok((program, self.checkpoint_every.into_iter().fold(job, Job::checkpoint_every)))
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
