//! The `xvm` command.

use clap::{CommandFactory, Parser, Subcommand};
use std::process::ExitCode;
use xvm::disasm::DisasmCommand;
use xvm::inspect::InspectCommand;
use xvm::resume::ResumeCommand;
use xvm::run::RunCommand;
use xvm::usage;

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
    Debug(xvm::debug::DebugCommand),
    /// Run programs for clients of XML-RPC
    #[cfg(feature = "serve")]
    Serve(xvm::serve::ServeCommand),
    /// Show a program's bytecode beside its source lines
    Disasm(DisasmCommand),
    /// Print the value of a ClassAd expression
    Classad(xvm::classad::ClassadCommand),
    /// Print the script that completes xvm's command lines in a shell
    Completions { shell: clap_complete::Shell },
    #[cfg(feature = "cluster")]
    #[command(flatten)]
    Cluster(xvm::cluster::ClusterCommand),
}

fn main() -> ExitCode {
    xvm::status::conclude(execute())
}

fn execute() -> ExitCode {
    let command = match usage::parse() {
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
