//! The options that choose what executes a program.

use crate::Engine;
use clap::builder::{EnumValueParser, TypedValueParser};
use clap::{Args, ValueEnum};
use xvm_jobs::{EngineKind, Tuning, jit_obstacle};

#[derive(Args)]
pub struct EngineOptions {
    /// What executes the program; the results are the same
    #[arg(long, default_value = "auto", value_parser = EnumValueParser::<EngineName>::new().try_map(available))]
    engine: EngineName,
    /// Compile a loop or routine to machine code once it has made this many iterations and calls
    /// [default: 40000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    jit_threshold: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum EngineName {
    /// Interprets, and compiles what stays hot to machine code where that is possible
    Auto,
    /// The optimising interpreter, which generates no machine code
    Interp,
    /// Compiles each loop and routine as soon as its types are known
    Jit,
    /// A plain walk over the unoptimised instructions
    Reference,
}

impl EngineOptions {
    pub fn engine(&self) -> Engine {
        Engine::with(self.kind(), self.tuning())
    }

    pub fn kind(&self) -> EngineKind {
        match self.engine {
            EngineName::Auto => EngineKind::Auto,
            EngineName::Interp => EngineKind::Interp,
            EngineName::Jit => EngineKind::Jit,
            EngineName::Reference => EngineKind::Reference,
        }
    }

    pub fn tuning(&self) -> Tuning {
        self.jit_threshold.map(Tuning::with_jit_threshold).unwrap_or_default()
    }
}

fn available(engine: EngineName) -> Result<EngineName, String> {
    match (engine == EngineName::Jit).then(jit_obstacle).flatten() {
        Some(obstacle) => Err(format!("{obstacle}; `--engine auto` gives the same results")),
        None => Ok(engine),
    }
}
