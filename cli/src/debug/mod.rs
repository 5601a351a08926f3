//! `xvm debug`: reads commands from standard input, and answers on standard output.

mod places;
mod values;
mod variables;
mod views;

use crate::execution::parse_size;
use crate::job_arguments::SeedOption;
use crate::load::{Linking, load};
use crate::status::JobFailure;
use crate::status::say;
use clap::{Args, Parser};
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use xvm_jobs::debug::{Halt, RunMode, Session, TaskNumber};
use xvm_jobs::{Checkpoint, Inputs, Options, RunError, Splitter};

#[derive(Args)]
pub struct DebugCommand {
    /// An XML document, a .py file, a compiled .xvb file or a checkpoint folder
    program: PathBuf,
    /// The program's inputs, as for `xvm run`
    #[arg(value_name = "NAME=VALUE")]
    inputs: Vec<String>,
    #[command(flatten)]
    seed: SeedOption,
    /// Stop with a `limit` error above this much [default: half of what the process may use]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<u64>,
    #[command(flatten)]
    linking: Linking,
}

#[derive(Clone, Parser)]
#[command(multicall = true, help_template = "{subcommands}\nAn empty line repeats a step.\n")]
enum DebuggerCommand {
    /// Stop at a LABEL or Python FUNCTION, a LINE or FILE:LINE; with none, list the breakpoints
    #[command(visible_alias = "b")]
    Break { place: Vec<String> },
    /// Remove the breakpoint at a place, or all
    #[command(visible_alias = "d", alias = "clear")]
    Delete { place: Vec<String> },
    /// Run one instruction or Python line of this task, or so many
    #[command(visible_alias = "s")]
    Step {
        #[arg(default_value_t = 1)]
        count: u64,
    },
    /// Likewise, but run through calls
    #[command(visible_alias = "n")]
    Next {
        #[arg(default_value_t = 1)]
        count: u64,
    },
    /// Run until this routine has returned
    Finish,
    /// Run all tasks until a breakpoint, an error, Ctrl-C or the end
    #[command(visible_alias = "c", alias = "run")]
    Continue,
    /// Show registers, cells and Python variables, such as `sum r3 m10-m19 a[2, 3]`
    #[command(visible_alias = "p", aliases = ["cells", "x"])]
    Print {
        #[arg(required = true, allow_hyphen_values = true)]
        places: Vec<String>,
    },
    /// Show the variables of this Python function
    Locals,
    /// Show the flag and every register that holds a value
    #[command(visible_alias = "r", alias = "regs")]
    Registers,
    /// Show the calls and forks that have led here
    #[command(visible_alias = "bt", alias = "backtrace")]
    Where,
    /// Show the source around here
    #[command(visible_alias = "l")]
    List,
    /// List the tasks
    Tasks,
    /// Switch to another task
    #[command(visible_alias = "t")]
    Task { number: TaskNumber },
    /// Leave the debugger
    #[command(visible_alias = "q", alias = "exit")]
    Quit,
}

/// A session, and where its answers and the job's output go.
struct Debugger {
    session: Session,
    out: Splitter<io::Stdout>,
}

impl DebugCommand {
    pub fn execute(self) -> ExitCode {
        let converse = |session| Debugger { session, out: Splitter::new(io::stdout()) }.converse();
        let conversed = self
            .open()
            .and_then(|session| converse(session).map_err(|error| RunError::Output(error).into()));
        conversed.err().map_or(0, JobFailure::report).into()
    }

    fn open(&self) -> Result<Session, JobFailure> {
        let options =
            Options { seed: self.seed.tell(), max_memory: self.max_memory, ..Options::default() };
        // Without the handler Ctrl-C ends the debugger, which is no reason not to start it.
        _ = signal_hook::flag::register(signal_hook::consts::SIGINT, options.interrupt.clone());
        if !self.program.is_dir() {
            let program = load(&self.program, &self.linking)?.into();
            let session = Inputs::parse(&self.inputs)
                .and_then(|inputs| Session::start(program, &inputs, &options));
            return Ok(session.map_err(RunError::Input)?);
        }
        if !self.inputs.is_empty() {
            return Err(JobFailure::bad_request("a checkpoint holds its job's inputs"));
        }
        let checkpoint = Checkpoint::open(&self.program, self.max_memory, |warning| say(warning));
        Session::open(checkpoint.map_err(RunError::Checkpoint)?, &options).map_err(|report| {
            let how =
                report.map(|report| format!(", with this error:\n{report}")).unwrap_or_default();
            JobFailure::bad_request(format!("the checkpoint's job has ended{how}"))
        })
    }
}

impl Debugger {
    fn converse(mut self) -> io::Result<()> {
        let (mut lines, mut last_step) = (io::stdin().lines(), None);
        self.say(&views::position(&self.session))?;
        loop {
            if io::stdin().is_terminal() {
                write!(self.out, "(xvm) ").and_then(|()| self.out.flush())?;
            }
            let Some(line) = lines.next().transpose()? else { return Ok(()) };
            let command = match line.trim() {
                "" => Ok(last_step.clone()),
                line => DebuggerCommand::try_parse_from(line.split_whitespace()).map(Some),
            };
            match command {
                Ok(None) => {}
                Ok(Some(DebuggerCommand::Quit)) => return Ok(()),
                Ok(Some(command)) => {
                    last_step = matches!(
                        command,
                        DebuggerCommand::Step { .. } | DebuggerCommand::Next { .. }
                    )
                    .then(|| command.clone());
                    let answer = self.perform(command)?;
                    self.say(&answer.unwrap_or_else(|problem| format!("error: {problem}")))?;
                }
                Err(help) if !help.use_stderr() => self.say(help.to_string().trim_end())?,
                Err(error) => {
                    let error = error.to_string();
                    let problem = error.split("\n\n").next().unwrap_or_default();
                    self.say(&format!("{problem}\n`help` lists the commands"))?
                }
            }
        }
    }

    fn say(&self, text: &str) -> io::Result<()> {
        writeln!(io::stdout(), "{text}")
    }

    /// The inner error is a mistake in the command.
    fn perform(&mut self, command: DebuggerCommand) -> io::Result<Result<String, String>> {
        let session = &mut self.session;
        let depth = |session: &Session| views::frame(session).1;
        Ok(match command {
            DebuggerCommand::Break { place } => places::set_breakpoint(session, &place.join(" ")),
            DebuggerCommand::Delete { place } => {
                places::delete_breakpoint(session, &place.join(" "))
            }
            _ if session.has_ended() => Err("the job has ended".into()),
            DebuggerCommand::Step { count } => {
                Ok(self.go(count, |session| step_mode(session, true))?)
            }
            DebuggerCommand::Next { count } => {
                Ok(self.go(count, |session| step_mode(session, false))?)
            }
            DebuggerCommand::Finish => {
                Ok(self.go(1, |session| RunMode::UntilReturn(depth(session)))?)
            }
            DebuggerCommand::Continue => Ok(self.go(1, |_| RunMode::Continue)?),
            DebuggerCommand::Print { places } => places::print(session, &places.join(" ")),
            DebuggerCommand::Locals => variables::locals(session),
            DebuggerCommand::Registers => Ok(views::registers(session)),
            DebuggerCommand::Where => Ok(views::chain(session)),
            DebuggerCommand::List => Ok(views::source(session)),
            DebuggerCommand::Tasks => Ok(views::tasks(session)),
            DebuggerCommand::Task { number } if session.select(number) => {
                Ok(views::position(session))
            }
            DebuggerCommand::Task { number } => {
                Err(format!("there is no task {number}; `tasks` lists them"))
            }
            DebuggerCommand::Quit => unreachable!("it ends the conversation"),
        })
    }

    fn go(&mut self, count: u64, mode: impl Fn(&Session) -> RunMode) -> io::Result<String> {
        let (mut halt, mut written) = (Halt::Arrived, Ok(()));
        for _ in 0..count {
            halt = self.session.go(mode(&self.session), |lines| {
                if written.is_ok() {
                    written = lines.chunks().try_for_each(|chunk| self.out.write_all(chunk));
                }
                lines.clear();
            });
            if !matches!(halt, Halt::Arrived) {
                break;
            }
        }
        let why = match halt {
            Halt::Arrived => String::new(),
            Halt::Breakpoint => "breakpoint\n".into(),
            Halt::Error(report) => format!("{report}\n"),
            Halt::Interrupted => "interrupted\n".into(),
            Halt::Deadlock => "deadlock: every task is waiting\n".into(),
            Halt::TaskEnded(number) => format!("task {number} has ended\n"),
            Halt::JobEnded { has_failed } => {
                return written.map(|()| {
                    format!("the job has {}", if has_failed { "failed" } else { "ended" })
                });
            }
        };
        written.map(|()| why + &views::position(&self.session))
    }
}

fn step_mode(session: &Session, enters_calls: bool) -> RunMode {
    let (from, depth) = views::frame(session);
    match session.program.document_at(from).is_python() {
        true => RunMode::Line { from, depth, enters_calls },
        false if enters_calls => RunMode::Step,
        false => RunMode::UntilReturn(depth + 1),
    }
}
