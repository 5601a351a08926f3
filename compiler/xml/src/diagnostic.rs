//! Errors and warnings with their places worked out, and how they are shown.

use crate::problem::{ProblemDetails, Problems, Span};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::fmt;
use xvm_bytecode::Complaint;
use xvm_bytecode::LineCursor;

/// How much of a long line is shown on each side of a fault's start, and of a long message.
const CONTEXT_BYTES: usize = 160;

/// Diagnostics past this many are only counted.
const MAX_SHOWN: usize = 1000;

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
    pub span: Span,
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
    pub(crate) fn of(message: String) -> Diagnostics {
        let error = Diagnostic { severity: Severity::Error, message, help: None, site: None };
        Diagnostics { list: vec![error], omitted: 0 }
    }

    pub(crate) fn extend(
        &mut self,
        severity: Severity,
        file: &str,
        text: &str,
        problems: Problems,
    ) {
        let Problems { mut problems, omitted, .. } = problems;
        let room = MAX_SHOWN - self.list.len();
        self.omitted += omitted + problems.len().saturating_sub(room);
        problems.sort_by_key(|problem| problem.0.span.start);
        let mut lines = None;
        for problem in problems.into_iter().take(room) {
            let ProblemDetails { complaint: Complaint { message, help }, span } = *problem.0;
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
            let (message, help) = (shorten(message), help.map(shorten));
            self.list.push(Diagnostic { severity, message, help, site: Some(site) });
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
        let help = self.help.as_ref().map(|help| Level::HELP.message(help));
        let group = Group::with_title(level.primary_title(&self.message));
        let text = renderer.render(&[group.elements(snippet).elements(help)]);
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
