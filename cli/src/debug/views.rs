//! What the debugger shows of a job.

use xvm_bytecode::{Location, Pc, Program, Reg, Tag, printable};
use xvm_jobs::debug::{Session, TaskView};
use xvm_machine::Hop;
use xvm_scheduler::Wait;

/// Of tasks, and of the calls and forks in a chain.
const LISTED: usize = 100;
const SOURCE_WIDTH: usize = 120;
const LINES_AROUND: usize = 5;

/// Its place and its start tag.
pub fn instruction(program: &Program, pc: Pc) -> String {
    let Location { file, line, column, text } = program.location(pc);
    let source = text.chars().skip(column.saturating_sub(1) as usize).take(SOURCE_WIDTH);
    printable(format!("{file}:{line}:{column}  ").chars().chain(source))
}

pub fn position(session: &Session) -> String {
    task(&session.program, &session.current_task())
}

fn task(program: &Program, view: &TaskView) -> String {
    let state = match (view.fault, view.wait) {
        (Some(fault), _) => format!(", failing with error[{}],", fault.kind()),
        (None, Wait::Nothing) => String::new(),
        (None, Wait::Join) => ", waiting in a join,".into(),
        (None, Wait::Segment(id)) => {
            format!(", waiting for segment {},", printable(id.describe(program).chars()))
        }
    };
    format!("task {}{state} at {}", view.number, instruction(program, view.task.pc))
}

pub fn tasks(session: &Session) -> String {
    list(session.tasks().map(|view| {
        let parent = view.parent.map(|parent| format!("  (forked by task {parent})"));
        let mark = if view.number == session.current { '*' } else { ' ' };
        format!("{mark} {}{}", task(&session.program, &view), parent.unwrap_or_default())
    }))
}

pub fn chain(session: &Session) -> String {
    let hops = session.chain().into_iter().map(|(number, hop)| match hop {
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
    let pc = session.current_task().task.pc;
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
