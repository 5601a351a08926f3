//! What is wrong with a document, as it is found.

use std::{cell::Cell, ops::Range, rc::Rc};
use xvm_bytecode::Complaint;
use xvm_diagnostics::{Diagnostics, Finding, Severity};

/// Bytes of a document's text.
pub type Span = Range<usize>;

pub type Fallible<T> = Result<T, Problem>;

/// Problems past this many are only counted.
const MAX_KEPT: usize = 1000;

/// How many pairs of characters all suggestions together may compare.
const SUGGESTION_BUDGET: usize = 50_000_000;

/// The errors, or the warnings, of one document.
#[derive(Debug, Default)]
pub struct Problems {
    pub problems: Vec<Problem>,
    pub omitted: usize,
    suggestion_work: SuggestionWork,
}

/// How much of the budget is spent. Clones share it, so that one holds for a whole program.
#[derive(Clone, Debug, Default)]
pub struct SuggestionWork(Rc<Cell<usize>>);

impl Problems {
    pub fn new(suggestion_work: SuggestionWork) -> Problems {
        Problems { suggestion_work, ..Problems::default() }
    }

    #[cold]
    pub fn add(&mut self, problem: Problem) {
        if self.problems.len() < MAX_KEPT {
            self.problems.push(problem);
        } else {
            self.omitted += 1;
        }
    }

    /// The value, or else nothing once its problem is recorded.
    #[inline]
    pub fn check<T>(&mut self, result: Fallible<T>) -> Option<T> {
        result.map_err(|problem| self.add(problem)).ok()
    }

    pub fn report(self, to: &mut Diagnostics, severity: Severity, file: &str, text: &str) {
        to.add(severity, file, text, self.problems.into_iter().map(|problem| *problem.0).collect());
        to.add_omitted(self.omitted);
    }

    /// The label or register name that `word` is most likely a slip for.
    pub fn closest<'c>(
        &mut self,
        word: &str,
        candidates: impl IntoIterator<Item = &'c str>,
    ) -> Option<&'c str> {
        if self.problems.len() >= MAX_KEPT {
            return None;
        }
        let word = word.to_lowercase();
        let mut limit = (word.chars().count() + 1) / 3;
        let (mut best, work) = (None, &self.suggestion_work.0);
        for candidate in candidates {
            work.update(|work| work.saturating_add(word.len() * candidate.len()));
            if work.get() > SUGGESTION_BUDGET {
                break;
            }
            let distance = strsim::osa_distance(&word, &candidate.to_lowercase());
            if distance <= limit && (distance < limit || best.is_none()) {
                (limit, best) = (distance, Some(candidate));
            }
        }
        best
    }
}

/// An error or warning at a span of bytes, before its line and column are worked out.
/// Boxed, so that a `Result` on the path with no errors stays small.
#[derive(Clone, Debug)]
pub struct Problem(pub Box<Finding>);

impl Problem {
    #[cold]
    pub fn new(message: impl Into<String>) -> Problem {
        Complaint::new(message).into()
    }

    pub fn at(mut self, span: Span) -> Problem {
        self.0.span = span;
        self
    }

    pub fn help(self, help: impl Into<String>) -> Problem {
        self.amend(|complaint| complaint.help(help))
    }

    pub fn suggest(self, name: Option<&str>) -> Problem {
        match name {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    pub fn blame_typography(self, text: &str) -> Problem {
        self.amend(|complaint| complaint.blame_typography(text))
    }

    pub fn blame_decimal_comma(self, text: &str) -> Problem {
        self.amend(|complaint| complaint.blame_decimal_comma(text))
    }

    fn amend(mut self, change: impl FnOnce(Complaint) -> Complaint) -> Problem {
        self.0.complaint = change(self.0.complaint);
        self
    }
}

impl From<Complaint> for Problem {
    #[cold]
    fn from(complaint: Complaint) -> Problem {
        Problem(Box::new(Finding { complaint, span: 0..0, notes: Vec::new() }))
    }
}

impl From<Box<Complaint>> for Problem {
    #[cold]
    fn from(complaint: Box<Complaint>) -> Problem {
        Problem::from(*complaint)
    }
}
