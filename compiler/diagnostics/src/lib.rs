//! What a front end gives: a program, or errors with their places worked out, and how they are shown.
#![forbid(unsafe_code)]

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use xvm_bytecode::{Complaint, LineCursor, Program};

/// How much of a long line is shown on each side of a fault's start, and of a long message.
const CONTEXT_BYTES: usize = 160;

/// Diagnostics past this many are only counted.
const MAX_SHOWN: usize = 1000;

/// A program that compiled, with its warnings.
#[derive(Debug)]
pub struct Compiled {
    pub program: Program,
    pub warnings: Diagnostics,
    /// The local files that the program was linked from.
    pub files: Vec<PathBuf>,
}

/// An error or warning at some bytes of a text, before its line and column are worked out.
#[derive(Clone, Debug)]
pub struct Finding {
    pub complaint: Complaint,
    pub span: Range<usize>,
    pub notes: Vec<String>,
}

/// A compile's errors, or its warnings, in the order of the text. Shown in the style of rustc's.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    omitted: usize,
}

/// One error or warning.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub notes: Vec<String>,
    pub help: Option<String>,
    pub site: Option<Site>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// The place in a document that a diagnostic points at.
#[derive(Clone, Debug)]
pub struct Site {
    pub file: String,
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    /// The line, or the part of a long one that is near the fault.
    pub excerpt: String,
    /// The bytes of `excerpt` that are at fault.
    pub span: Range<usize>,
}

impl Diagnostics {
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.list.iter()
    }

    /// How many there are, with those that were too many to keep.
    pub fn len(&self) -> usize {
        self.list.len() + self.omitted
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// As `Display` shows them, with the colours of a terminal.
    pub fn styled(&self) -> impl fmt::Display {
        fmt::from_fn(|f| self.render(f, &Renderer::styled()))
    }

    /// One error that has no place in a document.
    pub fn of(message: String) -> Diagnostics {
        Diagnostics { list: vec![Diagnostic::unplaced(Severity::Error, message)], omitted: 0 }
    }

    /// Counts some that a front end has not kept.
    pub fn add_omitted(&mut self, count: usize) {
        self.omitted += count;
    }

    /// Adds what was found in one file, in the order of its text.
    pub fn add(&mut self, severity: Severity, file: &str, text: &str, mut findings: Vec<Finding>) {
        let room = MAX_SHOWN - self.list.len();
        self.omitted += findings.len().saturating_sub(room);
        findings.sort_by_key(|finding| finding.span.start);
        let mut lines = None;
        for Finding { complaint, span, notes } in findings.into_iter().take(room) {
            let span = text.floor_char_boundary(span.start)
                ..text.ceil_char_boundary(span.end.max(span.start));
            let position =
                lines.get_or_insert_with(|| LineCursor::new(text)).advance_to(span.start);
            let line = position.line_span;
            let start = text.floor_char_boundary(span.start.saturating_sub(CONTEXT_BYTES));
            let end = text.floor_char_boundary(span.start + CONTEXT_BYTES);
            let (start, end) = (start.max(line.start), end.min(line.end));
            let site = Site {
                file: file.to_owned(),
                line: position.line,
                column: position.column,
                excerpt: text[start..end].to_owned(),
                span: span.start.min(end) - start..span.end.min(end) - start,
            };
            let (message, help) = (shorten(complaint.message), complaint.help.map(shorten));
            let notes = notes.into_iter().map(shorten).collect();
            self.list.push(Diagnostic { severity, message, notes, help, site: Some(site) });
        }
    }

    fn render(&self, f: &mut fmt::Formatter, renderer: &Renderer) -> fmt::Result {
        for (position, diagnostic) in self.list.iter().enumerate() {
            let separator = if position == 0 { "" } else { "\n\n" };
            write!(f, "{separator}{}", diagnostic.render(renderer))?;
        }
        match self.omitted {
            0 => Ok(()),
            omitted => write!(f, "\n\nand {omitted} more, which are not shown"),
        }
    }
}

impl Diagnostic {
    /// One that has no place in a document.
    pub fn unplaced(severity: Severity, message: String) -> Diagnostic {
        Diagnostic { severity, message, notes: Vec::new(), help: None, site: None }
    }

    fn render(&self, renderer: &Renderer) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let snippet = self.site.as_ref().map(|site| {
            let fault = AnnotationKind::Primary.span(site.span.clone());
            Snippet::source(&site.excerpt)
                .path(&site.file)
                .line_start(site.line as usize)
                .annotation(fault)
        });
        let notes = self.notes.iter().map(|note| Level::NOTE.message(note));
        let help = self.help.as_ref().map(|help| Level::HELP.message(help));
        let group = Group::with_title(level.primary_title(&self.message));
        let text = renderer.render(&[group.elements(snippet).elements(notes).elements(help)]);
        let Some(Site { file, line, column, excerpt, span }) = &self.site else { return text };
        // The renderer counts the column in the excerpt, which may start in the middle of its line.
        let counted = excerpt[..span.start].chars().count() + 1;
        text.replacen(&format!("{file}:{line}:{counted}"), &format!("{file}:{line}:{column}"), 1)
    }
}

/// Drops the middle of a message that quotes a huge value.
fn shorten(message: String) -> String {
    if message.len() <= 3 * CONTEXT_BYTES {
        return message;
    }
    let head = message.floor_char_boundary(CONTEXT_BYTES);
    let tail = message.floor_char_boundary(message.len() - CONTEXT_BYTES);
    format!("{}…{}", &message[..head], &message[tail..])
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.render(f, &Renderer::plain())
    }
}

impl std::error::Error for Diagnostics {}
