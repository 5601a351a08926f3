//! A run-time error as its user reads it.

use crate::RunError;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::fmt;
use std::sync::Arc;
use xvm_bytecode::{ErrorKind, Location, Pc, Program};
use xvm_machine::{Fault, Hop, Outcome};

/// Shown, it looks like one of rustc's errors.
pub struct Report {
    program: Arc<Program>,
    fault: Fault,
    unjoined_lines: String,
}

impl Report {
    pub fn new(program: Arc<Program>, fault: Fault, unjoined_lines: String) -> Report {
        Report { program, fault, unjoined_lines }
    }

    /// The result of a job that ended with `outcome`, whose lines are those that were never joined.
    pub(crate) fn on(outcome: Outcome, program: &Arc<Program>) -> Result<(), RunError> {
        let Err(fault) = outcome.result else { return Ok(()) };
        let report = Report::new(program.clone(), fault, outcome.lines.to_string());
        Err(RunError::Failed(Box::new(report)))
    }

    pub fn kind(&self) -> ErrorKind {
        self.fault.kind()
    }

    /// Whether the job ran out of memory or time, which another run of it might not.
    pub fn is_from_outside(&self) -> bool {
        self.fault.is_fatal()
    }

    pub fn message(&self) -> &str {
        self.fault.message()
    }

    /// The instruction at fault. A limit that strikes between two tasks may have none.
    pub fn location(&self) -> Option<Location<'_>> {
        self.fault.pc().map(|pc| self.program.location(pc))
    }

    fn notes(&self) -> Vec<String> {
        let trail = self.fault.trail();
        let hop = |hop: &Hop| match *hop {
            Hop::Call(pc) => format!("called at {}", self.place(pc)),
            Hop::Fork(pc) => format!("forked at {}", self.place(pc)),
        };
        let elided = (trail.elided > 0).then(|| format!("... {} more ...", trail.elided));
        trail.inner.iter().map(hop).chain(elided).chain(trail.outer.iter().map(hop)).collect()
    }

    fn place(&self, pc: Pc) -> String {
        let Location { file, line, column, .. } = self.program.location(pc);
        format!("{file}:{line}:{column}")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let title = Level::ERROR.primary_title(self.message()).id(self.kind().to_string());
        let snippet = self.location().map(|Location { file, line, column, text }| {
            let tag = AnnotationKind::Primary.span(start_tag(&text, column));
            Snippet::source(text).path(file).line_start(line as usize).annotation(tag)
        });
        let notes = self.notes().into_iter().map(|note| Level::NOTE.message(note));
        let group = Group::with_title(title).elements(snippet).elements(notes);
        f.write_str(&Renderer::plain().render(&[group]))?;
        match self.unjoined_lines.strip_suffix('\n') {
            Some(lines) => {
                write!(f, "\nThat task showed these lines, which were never joined:\n{lines}")
            }
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.fault.fmt(f)
    }
}

/// The bytes of the tag that starts at `column`, as far as it is on this line.
fn start_tag(line: &str, column: u32) -> std::ops::Range<usize> {
    let mut rest = line.char_indices().skip(column.saturating_sub(1) as usize).peekable();
    let start = rest.peek().map_or(line.len(), |&(at, _)| at);
    let mut quote = None;
    let close = rest.find(|&(_, c)| {
        match quote {
            None if c == '"' || c == '\'' => quote = Some(c),
            Some(open) if c == open => quote = None,
            _ => {}
        }
        c == '>' && quote.is_none()
    });
    start..close.map_or(line.len(), |(at, _)| at + 1)
}

#[cfg(test)]
mod tests {
    use super::start_tag;

    #[test]
    fn a_tag_ends_at_its_own_bracket_or_with_the_line() {
        let line = r#"é <FAIL message="a > b"/> <QUIT"#;
        assert_eq!(&line[start_tag(line, 3)], r#"<FAIL message="a > b"/>"#);
        assert_eq!(&line[start_tag(line, 27)], "<QUIT");
        assert_eq!(start_tag("", 5), 0..0);
    }
}
