//! What the commands tell about themselves: a program's own `--help`, and shell completions.

use crate::job_arguments::JobArguments;
use crate::status;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, Command, FromArgMatches, Parser};
use clap_complete::Shell;
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;
use xvm_bytecode::{Program, printable};
use xvm_jobs::InputHelp;

/// Parses `xvm`'s command line. Where that asks for help after naming a program, the help is the
/// program's, and the error is the status to end with.
pub fn parse<A: Parser>(arguments: &[OsString]) -> Result<A, ExitCode> {
    A::try_parse_from(arguments).map_err(|error| {
        let is_help = error.kind() == ErrorKind::DisplayHelp;
        let Some((name, job)) = is_help.then(|| named_job(A::command(), arguments)).flatten()
        else {
            error.exit()
        };
        match job.load() {
            Ok((program, _)) => {
                let command = format!("xvm {name}");
                status::print(|out| describe(out, &command, &job, program.bytecode()))
            }
            Err(failure) => failure.report().into(),
        }
    })
}

/// The subcommand and its job, as they are when `--help` is a flag like any other.
fn named_job(command: Command, arguments: &[OsString]) -> Option<(String, JobArguments)> {
    let help = Arg::new("help").short('h').long("help").global(true).action(ArgAction::Count);
    let matches = command.disable_help_flag(true).arg(help).try_get_matches_from(arguments).ok()?;
    let (name, matches) =
        matches.subcommand().filter(|(name, _)| ["run", "submit"].contains(name))?;
    Some((name.into(), JobArguments::from_arg_matches(matches).ok()?))
}

fn describe(
    out: &mut dyn Write,
    command: &str,
    job: &JobArguments,
    program: &Program,
) -> io::Result<()> {
    let inputs = &InputHelp::of(program);
    write!(out, "Usage: {command} {}", job.program.display())?;
    for input in inputs {
        let (open, close) = if input.is_required { ("", "") } else { ("[", "]") };
        write!(out, " {open}{}{close}", printable(input.usage.chars()))?;
    }
    let heading = if inputs.is_empty() { "The program has no inputs." } else { "Inputs:" };
    writeln!(out, " [OPTIONS]\n")?;
    let description = program.documents[0].source().description.trim();
    if !description.is_empty() {
        description.lines().try_for_each(|line| writeln!(out, "{}", printable(line.chars())))?;
        writeln!(out)?;
    }
    writeln!(out, "{heading}")?;
    let width = inputs.iter().map(|input| input.usage.chars().count()).max().unwrap_or(0).min(40);
    for InputHelp { usage, help, terms, .. } in inputs {
        let help = help.as_ref().map(|help| printable(help.chars()) + " ").unwrap_or_default();
        writeln!(out, "  {:width$}  {help}[{terms}]", printable(usage.chars()))?;
    }
    if inputs.iter().any(|input| input.usage.ends_with("=FILE")) {
        writeln!(
            out,
            "\nA FILE is CSV, TSV or .npy, or - for standard input. FILE:COLUMN picks a column."
        )?;
    }
    writeln!(out, "\n`{command} --help` lists the options.")
}

/// Prints the script that completes `command` in `shell`.
pub fn completions(shell: Shell, mut command: Command) -> ExitCode {
    // The generator panics if it cannot write, as into a closed pipe.
    let (name, mut script) = (command.get_name().to_owned(), Vec::new());
    clap_complete::generate(shell, &mut command, name, &mut script);
    status::print(|out| out.write_all(&script))
}
