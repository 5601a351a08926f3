//! `xvm disasm`.

use crate::load::{Linking, load};
use crate::status::{self, JobFailure, say};
use clap::Args;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;
use xvm_bytecode::Program;
use xvm_jobs::{Inputs, Options, RunError, Tuning};

const TRIAL: Duration = Duration::from_secs(2);

#[derive(Args)]
pub struct DisasmCommand {
    /// An XML document or a compiled .xvb file
    program: PathBuf,
    /// Show the specialised code instead. It depends on the types and values that hot code meets,
    /// so the program is run for up to two seconds, with its output thrown away
    #[arg(long, alias = "specialized")]
    specialised: bool,
    /// The inputs for that run
    #[arg(value_name = "NAME=VALUE", requires = "specialised")]
    inputs: Vec<String>,
    #[command(flatten)]
    linking: Linking,
}

impl DisasmCommand {
    pub fn execute(self) -> ExitCode {
        let program = match load(&self.program, &self.linking) {
            Ok(program) => program,
            Err(message) => {
                say(message);
                return status::BAD_REQUEST.into();
            }
        };
        if !self.specialised {
            return status::print(|mut out| program.disassemble(&mut out));
        }
        match self.specialise(program) {
            Ok(listing) => status::print(|out| out.write_all(listing.as_bytes())),
            Err(error) => JobFailure::from(error).report().into(),
        }
    }

    fn specialise(&self, program: Program) -> Result<String, RunError> {
        let inputs = Inputs::parse(&self.inputs).map_err(RunError::Input)?;
        // Default inputs tend to be small, so code counts as hot sooner than in a real run.
        let tuning = Tuning { jit_after: None, ..Tuning::with_jit_threshold(8) };
        let options = Options { tuning, threads: 1, timeout: Some(TRIAL), ..Options::default() };
        match xvm_jobs::run_with_insight(&Arc::new(program), &inputs, &options, &mut io::sink()) {
            (Err(error @ RunError::Input(_)), _) => Err(error),
            (_, insight) if insight.listing.is_empty() => Ok("no loop or routine got hot\n".into()),
            (_, insight) => Ok(insight.listing),
        }
    }
}
