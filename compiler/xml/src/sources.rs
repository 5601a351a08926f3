//! `SOURCE` and `LINE`: the files that an XML document was made from.

use crate::element::Element;
use crate::link::MAX_DOCUMENTS;
use crate::literal;
use crate::problem::{Fallible, Problem};
use crate::table::Key;
use std::collections::BTreeMap;
use xvm_bytecode::{Document, Label, Pc, Source};

/// A line that no `LINE` gives still takes a byte. So all sources together have at most this many
/// lines, and one more for each byte of the XML.
const SPARE_LINES: usize = 100_000;

/// The sources that one XML document has named so far.
#[derive(Default)]
pub struct Sources {
    pub all: Vec<NamedSource>,
    /// How many more lines they may have.
    room: usize,
}

/// What one `SOURCE` and its `LINE`s have said.
pub struct NamedSource {
    name: String,
    description: String,
    pub start: Pc,
    lines: BTreeMap<usize, Line>,
    /// As the latest `LINE` gave it.
    current: Position,
    /// Of each instruction.
    positions: Vec<Position>,
}

#[derive(Default)]
struct Line {
    text: String,
    characters: usize,
}

/// A line and a column, both from 1.
type Position = (usize, usize);

impl Sources {
    pub fn new(xml_bytes: usize) -> Sources {
        Sources { all: Vec::new(), room: SPARE_LINES + xml_bytes }
    }

    pub fn begin(&mut self, element: &Element, start: Pc) -> Fallible<()> {
        if self.all.len() == MAX_DOCUMENTS {
            let message = format!("a document may have at most {MAX_DOCUMENTS} SOURCEs");
            return Err(Problem::new(message).at(element.span.clone()));
        }
        let [name, description] =
            [Key::Name, Key::Help].map(|key| element.get(key).map_or("", |it| &it.text).into());
        let (lines, positions) = Default::default();
        self.all.push(NamedSource { name, description, start, lines, current: (1, 1), positions });
        Ok(())
    }

    pub fn line(&mut self, element: &Element) -> Fallible<()> {
        let wrong = |message: &str| Problem::new(message).at(element.span.clone());
        let source = self.all.last_mut().ok_or_else(|| wrong("a LINE needs a SOURCE before it"))?;
        let Some(number) = position(element, Key::Number)? else { return Ok(()) };
        let added = number.saturating_sub(source.lines.last_key_value().map_or(0, |last| *last.0));
        self.room = self.room.checked_sub(added).ok_or_else(|| {
            wrong("this line's number is too high").help(format!(
                "all SOURCEs together have at most {SPARE_LINES} lines more than their XML has bytes"
            ))
        })?;
        let given = element.get(Key::Text).map(|field| &*field.text);
        let text = given.unwrap_or_default();
        let line = source.lines.entry(number);
        let line =
            line.or_insert_with(|| Line { text: text.into(), characters: text.chars().count() });
        source.current = (number, 1);
        if text.contains('\n') {
            return Err(wrong("a LINE's text cannot hold a line end"));
        }
        if given.is_some_and(|given| given != line.text) {
            return Err(wrong("an earlier LINE of this number has another text"));
        }
        source.current = source.position_of(element)?;
        Ok(())
    }

    /// Notes where an instruction comes from. `End` has no element.
    #[inline]
    pub fn place(&mut self, element: Option<&Element>) -> Fallible<()> {
        let Some(source) = self.all.last_mut() else {
            let Some(column) = element.and_then(|it| it.get(Key::Column)) else { return Ok(()) };
            return Err(Problem::new("`column` needs a SOURCE before it").at(column.span.clone()));
        };
        source.positions.push(element.map_or(Ok(source.current), |it| source.position_of(it))?);
        Ok(())
    }
}

impl NamedSource {
    fn position_of(&self, element: &Element) -> Fallible<Position> {
        let (line, column) =
            (self.current.0, position(element, Key::Column)?.unwrap_or(self.current.1));
        if column > 1 + self.lines.get(&line).map_or(0, |line| line.characters) {
            let problem = Problem::new(format!("line {line} has no column {column}"));
            return Err(problem.at(element.span.clone()).help("its first LINE gives its `text`"));
        }
        Ok((line, column))
    }

    /// `labels` are those of its code, in the order of that.
    pub fn into_document(self, mut labels: Vec<Label>) -> Document {
        let (mut text, mut offsets) = (String::new(), vec![0; self.positions.len()]);
        let mut by_position = Vec::from_iter(self.positions.into_iter().zip(0_usize..));
        by_position.sort_unstable();
        // Those before any `LINE` stay at the start.
        by_position.retain(|((line, _), _)| self.lines.contains_key(line));
        let (mut pending, mut reached) = (by_position.into_iter().peekable(), 1);
        for (number, line) in self.lines {
            text.extend(std::iter::repeat_n(
                '\n',
                number - std::mem::replace(&mut reached, number),
            ));
            let starts = line.text.char_indices().map(|(at, _)| at).chain([line.text.len()]);
            for (column, at) in (1..).zip(starts) {
                while let Some((_, instruction)) = pending.next_if(|it| it.0 == (number, column)) {
                    offsets[instruction] = (text.len() + at) as u32;
                }
            }
            text += &line.text;
        }
        // The verifier allows more only in proportion to the text, which need not be given.
        if labels.len() > offsets.len() {
            labels.dedup_by_key(|label| label.pc);
        }
        let (code, description) = (self.start..self.start + offsets.len() as Pc, self.description);
        Document::new(
            self.name,
            code,
            Source { text, offsets, labels, description, variables: Vec::new() },
        )
    }
}

fn position(element: &Element, key: Key) -> Fallible<Option<usize>> {
    let Some(field) = element.get(key) else { return Ok(None) };
    let number = field.text.parse().ok().filter(|&number| number > 0);
    number
        .map(Some)
        .ok_or_else(|| literal::not_a(field.form.describe(), &field.text).at(field.span.clone()))
}
