//! `xvm disasm`.

use crate::load::{Linking, load};
use crate::status::{self, JobFailure, say};
use clap::Args;
use clap::builder::PossibleValuesParser;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;
use xvm_bytecode::Program;
use xvm_jobs::{Dump, Inputs, Options, Pass, RunError, Tuning};

const TRIAL: Duration = Duration::from_secs(2);
const ALL_PASSES: &str = "all";

#[derive(Args)]
#[command(group(clap::ArgGroup::new("trial").multiple(true)))]
pub struct DisasmCommand {
    /// An XML document, a .py file or a compiled .xvb file
    program: PathBuf,
    /// Show the specialised code instead. It depends on the types and values that hot code meets,
    /// so the program is run for up to two seconds, with its output thrown away
    #[arg(long, alias = "specialized", group = "trial")]
    specialised: bool,
    /// As --specialised, but show the JIT's machine code
    #[arg(long, group = "trial", conflicts_with = "specialised")]
    machine_code: bool,
    /// As --specialised, and also show the optimiser's SSA after these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',', value_parser = pass_names(), group = "trial")]
    ssa: Vec<String>,
    /// The inputs for that run
    #[arg(value_name = "NAME=VALUE", requires = "trial")]
    inputs: Vec<String>,
    #[command(flatten)]
    linking: Linking,
}

fn pass_names() -> PossibleValuesParser {
    PossibleValuesParser::new(Pass::ALL.iter().map(<&str>::from).chain([ALL_PASSES]))
}

impl DisasmCommand {
    pub fn execute(self) -> ExitCode {
        let loaded = self
            .check()
            .and_then(|()| load(&self.program, &self.linking).map_err(|error| error.to_string()));
        let program = match loaded {
            Ok(program) => program,
            Err(message) => {
                say(message);
                return status::BAD_REQUEST.into();
            }
        };
        if !self.specialised && !self.machine_code && self.ssa.is_empty() {
            return status::print(|mut out| program.disassemble(&mut out));
        }
        match self.specialise(program) {
            Ok(listing) => status::print(|out| out.write_all(listing.as_bytes())),
            Err(error) => JobFailure::from(error).report().into(),
        }
    }

    fn check(&self) -> Result<(), String> {
        let refusal = |obstacle| Err(format!("error: there is no machine code: {obstacle}"));
        self.machine_code.then(xvm_jobs::jit_obstacle).flatten().map_or(Ok(()), refusal)
    }

    fn specialise(&self, program: Program) -> Result<String, RunError> {
        let inputs = Inputs::parse(&self.inputs).map_err(RunError::Input)?;
        // Default inputs tend to be small, so code counts as hot sooner than in a real run.
        let soon = Tuning::with_jit_threshold(8);
        let is_named = |pass: &Pass| {
            self.ssa.iter().any(|name| name == ALL_PASSES || name.parse() == Ok(*pass))
        };
        let passes = Pass::ALL.iter().copied().filter(is_named).collect();
        let tuning = Tuning {
            jit_after: soon.jit_after.filter(|_| self.machine_code),
            jit_in_background: false,
            dump: Dump { passes, machine_code: self.machine_code },
            ..soon
        };
        let options = Options { tuning, threads: 1, timeout: Some(TRIAL), ..Options::default() };
        match xvm_jobs::run_with_insight(&Arc::new(program), &inputs, &options, &mut io::sink()) {
            (Err(error @ RunError::Input(_)), _) => Err(error),
            (_, insight) if insight.listing.is_empty() => Ok("no loop or routine got hot\n".into()),
            (_, insight) => Ok(insight.listing),
        }
    }
}
