//! A run-time error as its user reads it.

mod python;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::fmt;
use std::sync::Arc;
use xvm_bytecode::{ErrorKind, Location, Pc, Program};
use xvm_machine::{Fault, Hop, Lines};

/// The most that a report has of a message, and of unjoined lines. A report is outside its job's
/// memory limit, and is copied several times on its way.
const MAX_TEXT_BYTES: usize = 1 << 20;

/// How much of a long source line is rendered on each side of the instruction's start.
const CONTEXT_BYTES: usize = 4096;

/// Shown, it looks like one of rustc's errors.
pub struct Report {
    program: Arc<Program>,
    fault: Fault,
    name: String,
    message: String,
    unjoined_lines: String,
}

impl Report {
    pub fn new(program: Arc<Program>, fault: Fault) -> Report {
        let exception = python::exception(&program, &fault);
        let name = exception.map_or_else(|| fault.kind().to_string(), |(name, _)| name.into());
        let message = abridged([exception.map_or(fault.message(), |it| it.1).as_bytes()]);
        Report { program, fault, name, message, unjoined_lines: String::new() }
    }

    /// Adds the lines that the task at fault has shown, and that were never joined.
    pub fn with_unjoined(self, lines: &Lines) -> Report {
        Report { unjoined_lines: abridged(lines.chunks()), ..self }
    }

    pub fn kind(&self) -> ErrorKind {
        self.fault.kind()
    }

    /// The word in `error[…]`: the kind, or in Python the exception's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the job ran out of memory or time, which another run of it might not.
    pub fn is_from_outside(&self) -> bool {
        self.fault.is_fatal()
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    /// The instruction at fault, or if that is in the Python library, the innermost call or fork
    /// that is not. A limit that strikes between two tasks may have none.
    pub fn location(&self) -> Option<Location<'_>> {
        self.shown_pc().map(|pc| self.program.location(pc))
    }

    fn shown_pc(&self) -> Option<Pc> {
        let trail = self.fault.trail();
        let hops = trail.inner.iter().chain(&trail.outer).map(|hop| hop.pc());
        self.fault.pc().into_iter().chain(hops).find(|&pc| self.is_shown(pc))
    }

    fn is_shown(&self, pc: Pc) -> bool {
        !self.program.document_at(pc).is_library()
    }

    fn notes(&self) -> Vec<String> {
        let trail = self.fault.trail();
        let mut gives_location = self.fault.pc().is_some_and(|pc| !self.is_shown(pc));
        let mut note = |hop: &Hop| match *hop {
            _ if !self.is_shown(hop.pc()) || std::mem::take(&mut gives_location) => None,
            Hop::Call(pc) => Some(format!("called at {}", self.place(pc))),
            Hop::Fork(pc) => Some(format!("forked at {}", self.place(pc))),
        };
        let mut notes = Vec::from_iter(trail.inner.iter().filter_map(&mut note));
        notes.extend((trail.elided > 0).then(|| format!("... {} more ...", trail.elided)));
        notes.extend(trail.outer.iter().filter_map(note));
        notes
    }

    fn place(&self, pc: Pc) -> String {
        let Location { file, line, column, .. } = self.program.location(pc);
        format!("{file:.CONTEXT_BYTES$}:{line}:{column}")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let title = Level::ERROR.primary_title(self.message()).id(self.name());
        let is_python = self.shown_pc().is_some_and(|pc| self.program.document_at(pc).is_python());
        let extent = if is_python { python::expression } else { start_tag };
        let location = self.location();
        let excerpt = location.as_ref().map(|at| (at, excerpt(&at.text, at.column)));
        let snippet = excerpt.map(|(at, (text, column))| {
            let start = byte_at(text, column);
            let fault = AnnotationKind::Primary.span(start..start + extent(&text[start..]));
            Snippet::source(text).path(at.file).line_start(at.line as usize).annotation(fault)
        });
        let notes = self.notes().into_iter().map(|note| Level::NOTE.message(note));
        let group = Group::with_title(title).elements(snippet).elements(notes);
        let mut text = Renderer::plain().render(&[group]);
        // The renderer counts the column in the excerpt.
        if let Some((Location { file, line, column, .. }, (_, counted))) = excerpt {
            let place = |column| format!("--> {file}:{line}:{column}");
            text = text.replacen(&place(counted), &place(*column), 1);
        }
        f.write_str(&text)?;
        match &*self.unjoined_lines {
            "" => Ok(()),
            lines => {
                let lines = lines.strip_suffix('\n').unwrap_or(lines);
                write!(f, "\nThat task showed these lines, which were never joined:\n{lines}")
            }
        }
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.fault.fmt(f)
    }
}

/// A size, as messages give it.
pub fn describe_bytes(bytes: u64) -> String {
    match bytes {
        0..0x10_0000 => format!("{bytes} bytes"),
        _ => format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)),
    }
}

/// The start of a text, and a count of the rest.
fn abridged<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> String {
    let (mut start, mut rest) = (Vec::new(), 0);
    for chunk in chunks {
        let (kept, counted) = chunk.split_at(chunk.len().min(MAX_TEXT_BYTES - start.len()));
        start.extend_from_slice(kept);
        rest += counted.len();
    }
    let start = String::from_utf8_lossy(&start);
    if rest == 0 { start.into() } else { format!("{start}\n... and {rest} more bytes") }
}

/// The part of `line` that is near `column`, and that column as counted in it.
fn excerpt(line: &str, column: u32) -> (&str, u32) {
    let at = byte_at(line, column);
    let start = line.floor_char_boundary(at.saturating_sub(CONTEXT_BYTES));
    let end = line.floor_char_boundary(at + CONTEXT_BYTES);
    (&line[start..end], line[start..at].chars().count() as u32 + 1)
}

fn byte_at(line: &str, column: u32) -> usize {
    line.char_indices().nth(column.saturating_sub(1) as usize).map_or(line.len(), |(at, _)| at)
}

/// The length of the tag that `rest` starts with, as far as it is on this line.
fn start_tag(rest: &str) -> usize {
    let mut quote = None;
    let close = rest.char_indices().find(|&(_, c)| {
        match quote {
            None if c == '"' || c == '\'' => quote = Some(c),
            Some(open) if c == open => quote = None,
            _ => {}
        }
        c == '>' && quote.is_none()
    });
    close.map_or(rest.len(), |(at, _)| at + 1)
}

#[cfg(test)]
mod tests {
    use super::start_tag;

    #[test]
    fn a_tag_ends_at_its_own_bracket_or_with_the_line() {
        let tag = r#"<FAIL message="é > b"/>"#;
        assert_eq!(start_tag(&format!("{tag} <QUIT/>")), tag.len());
        assert_eq!((start_tag("<QUIT"), start_tag("")), (5, 0));
    }
}
