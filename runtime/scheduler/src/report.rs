//! A run-time error as its user reads it.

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
    message: String,
    unjoined_lines: String,
}

impl Report {
    pub fn new(program: Arc<Program>, fault: Fault) -> Report {
        let message = abridged([fault.message().as_bytes()]);
        Report { program, fault, message, unjoined_lines: String::new() }
    }

    /// Adds the lines that the task at fault has shown, and that were never joined.
    pub fn with_unjoined(self, lines: &Lines) -> Report {
        Report { unjoined_lines: abridged(lines.chunks()), ..self }
    }

    pub fn kind(&self) -> ErrorKind {
        self.fault.kind()
    }

    /// Whether the job ran out of memory or time, which another run of it might not.
    pub fn is_from_outside(&self) -> bool {
        self.fault.is_fatal()
    }

    pub fn message(&self) -> &str {
        &self.message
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
        format!("{file:.CONTEXT_BYTES$}:{line}:{column}")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let title = Level::ERROR.primary_title(self.message()).id(self.kind().to_string());
        let location = self.location();
        let excerpt = location.as_ref().map(|at| (at, excerpt(&at.text, at.column)));
        let snippet = excerpt.map(|(at, (text, column))| {
            let tag = AnnotationKind::Primary.span(start_tag(text, column));
            Snippet::source(text).path(at.file).line_start(at.line as usize).annotation(tag)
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
    let at = start_tag(line, column).start;
    let start = line.floor_char_boundary(at.saturating_sub(CONTEXT_BYTES));
    let end = line.floor_char_boundary(at + CONTEXT_BYTES);
    (&line[start..end], line[start..at].chars().count() as u32 + 1)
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
