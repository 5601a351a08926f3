//! A generated program's text, and how to make it smaller.

use std::fmt;
use std::ops::Range;

/// A document that knows which runs of its lines can be left out.
#[derive(Clone, Default)]
pub struct Source {
    header: Vec<String>,
    /// `None` where shrinking has dropped a line.
    lines: Vec<Option<String>>,
    /// Each comes after those inside it.
    removable: Vec<Range<usize>>,
}

impl Source {
    /// Drops statements for as long as `still_fails` holds for the text without them.
    pub fn shrink(mut self, mut still_fails: impl FnMut(&str) -> bool) -> Source {
        let mut shrunk = true;
        while std::mem::take(&mut shrunk) {
            for lines in self.removable.clone().into_iter().rev() {
                if self.lines[lines.clone()].iter().all(Option::is_none) {
                    continue;
                }
                let mut smaller = self.clone();
                smaller.lines[lines].fill(None);
                if still_fails(&smaller.to_string()) {
                    self = smaller;
                    shrunk = true;
                }
            }
        }
        self
    }

    pub(super) fn push(&mut self, depth: usize, line: String) {
        self.lines.push(Some("  ".repeat(depth) + &line));
    }

    pub(super) fn line_count(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn mark_removable_from(&mut self, start: usize) {
        self.removable.push(start..self.lines.len());
    }

    pub(super) fn with_header(self, header: Vec<String>) -> Source {
        Source { header, ..self }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "<XMLVM>")?;
        for line in self.header.iter().chain(self.lines.iter().flatten()) {
            writeln!(f, "  {line}")?;
        }
        writeln!(f, "</XMLVM>")
    }
}

/// `tag` is an element's name and attributes.
pub(super) fn element(tag: &str, children: &str) -> String {
    let name = tag.split(' ').next().unwrap_or(tag);
    match children {
        "" => format!("<{tag}/>"),
        _ => format!("<{tag}>{children}</{name}>"),
    }
}
