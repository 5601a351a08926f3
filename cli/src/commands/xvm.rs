//! The `xvm` command.

use crate::disasm::DisasmCommand;
use crate::inspect::InspectCommand;
use crate::resume::ResumeCommand;
use crate::run::RunCommand;
use crate::usage;
use clap::{CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
use std::process::ExitCode;

/// Runs XML-VM and Python programs.
#[derive(Parser)]
#[command(name = "xvm", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

// Deferring shortens the start. It lets a doc comment on any `Args` replace the description here.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Run a program, from its XML or Python, or compiled
    Run(RunCommand),
    /// Go on with a job from its checkpoint folder
    Resume(ResumeCommand),
    /// Show what a checkpoint folder holds
    Inspect(InspectCommand),
    /// Step through a program, or through a checkpoint's job
    Debug(crate::debug::DebugCommand),
    /// Run programs for clients of XML-RPC
    #[cfg(feature = "serve")]
    Serve(crate::serve::ServeCommand),
    /// Show a program's bytecode beside its source lines
    Disasm(DisasmCommand),
    /// Print the value of a ClassAd expression
    Classad(crate::classad::ClassadCommand),
    /// Print the script that completes xvm's command lines in a shell
    Completions { shell: clap_complete::Shell },
    #[cfg(feature = "cluster")]
    #[command(flatten)]
    Cluster(crate::cluster::ClusterCommand),
}

/// The first argument is the command's own name.
pub fn main(arguments: &[OsString]) -> ExitCode {
    crate::status::conclude(execute(arguments))
}

fn execute(arguments: &[OsString]) -> ExitCode {
    let command = match usage::parse(arguments) {
        Ok(Arguments { command }) => command,
        Err(status) => return status,
    };
    match command {
        Command::Run(command) => command.execute(),
        Command::Resume(command) => command.execute(),
        Command::Inspect(command) => command.execute(),
        Command::Debug(command) => command.execute(),
        #[cfg(feature = "serve")]
        Command::Serve(command) => command.execute(),
        Command::Disasm(command) => command.execute(),
        Command::Classad(command) => command.execute(),
        Command::Completions { shell } => usage::completions(shell, Arguments::command()),
        #[cfg(feature = "cluster")]
        Command::Cluster(command) => command.execute(),
    }
}
