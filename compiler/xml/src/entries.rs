//! Labels, `START` and `STRUCT`, and the instructions that refer to them.

use crate::element::{Element, Field};
use crate::problem::{Fallible, Problem, Problems, Span};
use crate::table::{Key, Kind};
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use std::borrow::Cow;
use xvm_bytecode::{Instr, Pc};

/// The places in a document that can be jumped, called or forked to.
#[derive(Default)]
pub struct Entries {
    pub labels: IndexMap<String, Pc, RandomState>,
    pub start: Option<Pc>,
    pub structure: Option<Pc>,
    /// The document was read to its end, so what is not here does not exist.
    pub complete: bool,
}

/// The destination of the instruction at `pc`: a label, or else where forks start.
pub struct LabelUse<'a> {
    pub pc: Pc,
    pub label: Option<Cow<'a, str>>,
    pub span: Span,
}

impl Entries {
    /// Notes a `START`, a `STRUCT` or a `LABEL` that stands before the instruction at `pc`.
    pub fn mark(&mut self, element: &Element, pc: Pc) -> Fallible<()> {
        let earlier = match element.definition.kind {
            Kind::Start => self.start.replace(pc),
            Kind::Struct => self.structure.replace(pc),
            _ => element
                .get(Key::Name)
                .and_then(|name| self.labels.insert(name.text.to_string(), pc)),
        };
        match (earlier, element.get(Key::Name)) {
            (None, _) => Ok(()),
            (_, Some(Field { text, span, .. })) => {
                Err(Problem::new(format!("the label `{text}` is repeated")).at(span.clone()))
            }
            (_, None) => {
                let message = format!("a document can have only one {}", element.definition.name);
                Err(Problem::new(message).at(element.span.clone()))
            }
        }
    }

    /// Points the instruction of `reference` at its destination among these.
    pub fn resolve(&self, reference: &LabelUse, code: &mut [Instr], problems: &mut Problems) {
        let found = match &reference.label {
            Some(label) => self.labels.get(&**label).copied(),
            None => self.structure.or(self.start),
        };
        match (found, code[reference.pc as usize].destination_mut()) {
            (Some(pc), Some(destination)) => *destination = pc,
            _ if self.complete => {
                let problem = self.unknown(reference.label.as_deref(), problems);
                problems.add(problem.at(reference.span.clone()));
            }
            _ => {}
        }
    }

    fn unknown(&self, label: Option<&str>, problems: &mut Problems) -> Problem {
        match label {
            Some(label) => Problem::new(format!("unknown label `{label}`"))
                .suggest(problems.closest(label, self.labels.keys().map(String::as_str)))
                .blame_typography(label),
            None => Problem::new("the forked document has neither `<STRUCT/>` nor `<START/>`")
                .help("give the label to start at as `name`"),
        }
    }
}
