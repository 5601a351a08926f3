//! The places that a debugger's user names: in the code, and among registers and cells.

use super::{variables, views};
use std::fmt::Write;
use xvm_bytecode::{Instr, Pc, Program, Reg, UnaryOp, number, printable};
use xvm_jobs::debug::Session;
use xvm_machine::Task;

/// Of one range.
const MAX_CELLS: u32 = 10_000;

pub fn set_breakpoint(session: &mut Session, place: &str) -> Result<String, String> {
    let shown = if place.is_empty() {
        session.breakpoints.iter().copied().collect()
    } else {
        find(&session.program, place)?
    };
    session.breakpoints.extend(&shown);
    let line = |&pc: &Pc| format!("breakpoint at {}", views::instruction(&session.program, pc));
    let mut lines = Vec::from_iter(shown.iter().map(line));
    // A Python function has one copy for each set of types.
    lines.dedup();
    Ok(if shown.is_empty() { "no breakpoints".into() } else { lines.join("\n") })
}

pub fn delete_breakpoint(session: &mut Session, place: &str) -> Result<String, String> {
    let doomed = (!place.is_empty()).then(|| find(&session.program, place)).transpose()?;
    let before = session.breakpoints.len();
    session.breakpoints.retain(|pc| doomed.as_ref().is_some_and(|doomed| !doomed.contains(pc)));
    match before - session.breakpoints.len() {
        0 => Err("there is no such breakpoint".into()),
        1 => Ok("deleted 1 breakpoint".into()),
        count => Ok(format!("deleted {count} breakpoints")),
    }
}

/// A label in any document, or else the nearest line from this one on that has code. A line's code
/// may be in several parts, as a loop's test is, and each gives its first instruction.
fn find(program: &Program, place: &str) -> Result<Vec<Pc>, String> {
    let documents = || program.documents.iter().filter(|document| !document.is_library());
    let marked = documents().flat_map(|document| {
        let is_meant =
            |name: &str| name == place || document.is_python() && function_name(name) == place;
        document
            .source()
            .labels
            .iter()
            .filter(move |label| is_meant(&label.name))
            .map(|label| label.pc)
    });
    let marked = marked.filter(|&pc| (pc as usize) < program.code.len());
    let marked = Vec::from_iter(marked.map(|pc| after_parameters(program, pc)));
    if !marked.is_empty() {
        return Ok(marked);
    }
    let (file, line) = place.rsplit_once(':').unwrap_or(("", place));
    let line: u32 = line.parse().map_err(|_| {
        let what = if program.documents[0].is_python() { "compiled function" } else { "label" };
        format!("there is no {what} `{place}`")
    })?;
    let is_named =
        |name: &str| file.is_empty() || name == file || file.ends_with(&format!("/{name}"));
    let document = documents().find(|document| is_named(&document.name));
    let document = document.ok_or_else(|| format!("the program has no document `{file}`"))?;
    let line_of = |pc: Pc| match program.location(pc) {
        // The instructions that end a Python program stand behind its last line.
        at if document.is_python() && at.column as usize > at.text.chars().count() => 0,
        at => at.line,
    };
    let nearest = document.code.clone().map(line_of).filter(|&other| other >= line).min();
    let nearest = nearest
        .ok_or_else(|| format!("{} has no instruction from line {line} on", document.name))?;
    let starts_line = |&pc: &Pc| {
        line_of(pc) == nearest && (pc == document.code.start || line_of(pc - 1) != nearest)
    };
    Ok(document.code.clone().filter(starts_line).collect())
}

/// A Python function starts with moves that give its parameters their values.
fn after_parameters(program: &Program, entry: Pc) -> Pc {
    let document = program.document_at(entry);
    let place = |pc| (program.location(pc).line, program.location(pc).column);
    let is_parameter = |&pc: &Pc| {
        matches!(program.code[pc as usize], Instr::Unary { op: UnaryOp::Copy, .. })
            && place(pc) == place(entry)
    };
    let body = (entry..document.code.end).find(|pc| !is_parameter(pc)).unwrap_or(entry);
    // A breakpoint at the head of a loop would stop in each iteration.
    let is_head =
        || program.code.iter().any(|it| matches!(it, Instr::Jump { to, .. } if *to == body));
    if document.is_python() && !is_head() { body } else { entry }
}

/// A label without the number of a further specialisation.
pub fn function_name(label: &str) -> &str {
    label.rsplit_once('.').filter(|parts| number::is_digits(parts.1)).map_or(label, |parts| parts.0)
}

pub fn print(session: &Session, places: &str) -> Result<String, String> {
    let (program, task) = (&*session.program, session.current_task().task);
    let mut is_in_brackets = false;
    let ends_place = |c| {
        is_in_brackets = c == '[' || is_in_brackets && c != ']';
        matches!(c, ' ' | ',') && !is_in_brackets
    };
    let lines = places.split(ends_place).filter(|place| !place.is_empty()).map(|place| {
        let text = match variables::print(session, place) {
            Some(line) => line?,
            None => format!("{place} ={}", values(program, task, place)?),
        };
        Ok(printable(text.chars()))
    });
    lines.collect::<Result<Vec<_>, String>>().map(|lines| lines.join("\n"))
}

fn values(program: &Program, task: &Task, place: &str) -> Result<String, String> {
    let mut registers = (0..program.registers.len() as u16).map(Reg);
    if let Some(reg) = registers.find(|&reg| program.register_name(reg).to_string() == place) {
        return Ok(format!(" {}", program.display(task.register(reg))));
    }
    let (first, last) = place.split_once('-').unwrap_or((place, place));
    let range = |prefix: [char; 2]| {
        let number = |text: &str| text.strip_prefix(prefix)?.parse::<u32>().ok();
        number(first).zip(number(last)).filter(|(first, last)| first <= last)
    };
    let mut text = String::new();
    if let Some((first, last)) = range(['m', 'M']) {
        for address in first..=last.min(first.saturating_add(MAX_CELLS - 1)) {
            match task.disk.get(address) {
                Ok(value) => write!(text, " {}", program.display(value)),
                Err(_) => write!(text, " reserved"),
            }
            .expect("a string takes any text");
        }
        text.extend((last - first >= MAX_CELLS).then_some(" ..."));
    } else if let Some((first, last)) = range(['r', 'R']).filter(|range| range.1 <= u8::MAX.into())
    {
        for number in first..=last {
            let value = program.numbered_register(number as u8).map(|reg| task.register(reg));
            text += &format!(" {}", program.display(value.unwrap_or_default()));
        }
    } else {
        return Err(format!("`{place}` is no register, cell or range, such as `r3` or `m10-m19`"));
    }
    Ok(text)
}
