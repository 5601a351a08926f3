//! What the debugger shows of a job.

use super::places::function_name;
use std::collections::BTreeSet;
use std::sync::Arc;
use xvm_bytecode::{Instr, Location, Pc, Program, Reg, Tag, printable};
use xvm_jobs::debug::{Session, TaskView};
use xvm_machine::Hop;
use xvm_scheduler::{Report, Wait};

/// Of tasks, and of the calls and forks in a chain.
const LISTED: usize = 100;
const SOURCE_WIDTH: usize = 120;
const LINES_AROUND: usize = 5;

/// Its place and its start tag, or in Python its function and its line.
pub fn instruction(program: &Program, pc: Pc) -> String {
    let (document, Location { file, line, column, text }) =
        (program.document_at(pc), program.location(pc));
    let (function, skipped) = if document.is_python() {
        (
            function_at(program, pc).map(|name| format!(" in {name}")),
            text.chars().take_while(|c| c.is_whitespace()).count(),
        )
    } else {
        (None, column.saturating_sub(1) as usize)
    };
    let place = format!("{file}:{line}:{column}{}  ", function.unwrap_or_default());
    let place = if document.is_library() { "" } else { &place };
    printable(place.chars().chain(text.chars().skip(skipped).take(SOURCE_WIDTH)))
}

/// The Python function that holds `pc`.
fn function_at(program: &Program, pc: Pc) -> Option<&str> {
    let entry = |instr: &Instr| match instr {
        Instr::LocalCall(call) => Some(call.entry),
        Instr::Fork(fork) => Some(fork.entry),
        _ => None,
    };
    let entries = BTreeSet::from_iter(program.code.iter().filter_map(entry).chain([program.start]));
    let mut labels = program.document_at(pc).source().labels.iter().rev();
    let label = labels.find(|label| label.pc <= pc && entries.contains(&label.pc))?;
    Some(function_name(&label.name))
}

/// Where the current task is, outside the Python library, and how many calls are open there.
pub fn frame(session: &Session) -> (Pc, u32) {
    session.current_task().task.outside_library(&session.program)
}

pub fn position(session: &Session) -> String {
    task(&session.program, &session.current_task())
}

fn task(program: &Arc<Program>, view: &TaskView) -> String {
    let state = match (view.fault, view.wait) {
        (Some(fault), _) => {
            format!(", failing with error[{}],", Report::new(program.clone(), fault.clone()).name())
        }
        (None, Wait::Nothing) => String::new(),
        (None, Wait::Join) => ", waiting in a join,".into(),
        (None, Wait::Segment(id)) => {
            format!(", waiting for segment {},", printable(id.describe(program).chars()))
        }
    };
    format!(
        "task {}{state} at {}",
        view.number,
        instruction(program, view.task.outside_library(program).0)
    )
}

pub fn tasks(session: &Session) -> String {
    list(session.tasks().map(|view| {
        let parent = view.parent.map(|parent| format!("  (forked by task {parent})"));
        let mark = if view.number == session.current { '*' } else { ' ' };
        format!("{mark} {}{}", task(&session.program, &view), parent.unwrap_or_default())
    }))
}

pub fn chain(session: &Session) -> String {
    let mut hops = session.chain();
    // The position stands for the calls that are open inside it.
    hops.drain(..(session.current_task().task.call_depth() - frame(session).1) as usize);
    hops.retain(|(_, hop)| !session.program.document_at(hop.pc()).is_library());
    let hops = hops.into_iter().map(|(number, hop)| match hop {
        Hop::Call(pc) => format!("  called at {}", instruction(&session.program, pc)),
        Hop::Fork(pc) => {
            format!("  forked by task {number} at {}", instruction(&session.program, pc))
        }
    });
    format!("{}\n{}", position(session), list(hops)).trim_end().into()
}

pub fn registers(session: &Session) -> String {
    let (program, task) = (&*session.program, session.current_task().task);
    let filled = (0..program.registers.len() as u16)
        .map(Reg)
        .filter(|&reg| task.register(reg).tag != Tag::Empty);
    let lines = filled.map(|reg| {
        format!("{} = {}", program.register_name(reg), program.display(task.register(reg)))
    });
    let flag = format!("flag = {:?}", task.flag).to_lowercase();
    Vec::from_iter(lines.map(|line| printable(line.chars())).chain([flag])).join("\n")
}

pub fn source(session: &Session) -> String {
    let pc = frame(session).0;
    let (text, here) = (
        &session.program.document_at(pc).source().text,
        session.program.location(pc).line as usize,
    );
    let around = (1..)
        .zip(text.lines())
        .take(here + LINES_AROUND)
        .skip(here.saturating_sub(LINES_AROUND + 1));
    let lines = around.map(|(line, text)| {
        format!(
            "{}{line:>5}  {}",
            if line == here { '>' } else { ' ' },
            printable(text.chars().take(SOURCE_WIDTH))
        )
    });
    Vec::from_iter(lines).join("\n")
}

fn list(lines: impl ExactSizeIterator<Item = String>) -> String {
    let more = lines.len().checked_sub(LISTED + 1).map(|more| format!("and {} more", more + 1));
    Vec::from_iter(lines.take(LISTED).chain(more)).join("\n")
}
