//! Any program as one XML document, which compiles to the same instructions at the same places.

mod instruction;
mod names;
mod operand;
mod tag;

use crate::table::{Key, Kind};
use crate::{Options, compile_source};
use foldhash::HashSet;
use names::Names;
use std::io;
use std::ops::Range;
use tag::Tag;
use xvm_bytecode::{Document, Instr, Location, Pc, Program};

/// About how long a line of `REGISTERS` is.
const NAMES_WIDTH: usize = 80;

/// Writes `program` as XML-VM. If the language cannot say it, as may be so for a `.xvb` that no
/// front end has made, nothing is written.
pub fn emit(program: &Program, out: &mut dyn io::Write) -> io::Result<()> {
    let names = Names::of(program);
    let mut body = Body { program, names: &names, text: String::new(), has_escapes: false };
    body.registers();
    program.documents.iter().for_each(|document| body.document(document));
    let escapes = if body.has_escapes { " escapes=\"true\"" } else { "" };
    let text = format!("<XMLVM{escapes}>\n{}</XMLVM>\n", body.text);
    if let Err(errors) = compile_source("emitted.xml", &text, &Options::default()) {
        let why = errors.iter().next().map_or("", |first| &first.message);
        return Err(io::Error::other(format!("XML-VM cannot hold this program: {why}")));
    }
    out.write_all(text.as_bytes())
}

/// The content of the root, as it is written.
struct Body<'a> {
    program: &'a Program,
    names: &'a Names,
    text: String,
    has_escapes: bool,
}

impl Body<'_> {
    fn registers(&mut self) {
        let (mut named, mut line) = (self.names.declared().peekable(), String::new());
        while let Some(name) = named.next() {
            line += name;
            if line.len() >= NAMES_WIDTH || named.peek().is_none() {
                self.add(1, Tag::new(Kind::Registers).with(Key::Names, std::mem::take(&mut line)));
            } else {
                line.push(' ');
            }
        }
    }

    fn document(&mut self, document: &Document) {
        let mut start = document.code.start;
        // An `End` before the last is written as the end of a document of the same name.
        for code in self.program.code[start as usize..document.code.end as usize]
            .split_inclusive(|it| *it == Instr::End)
        {
            self.source(document, start..start + code.len() as Pc);
            start += code.len() as Pc;
        }
    }

    fn source(&mut self, document: &Document, code: Range<Pc>) {
        let description = Some(&*document.source().description).filter(|text| !text.is_empty());
        self.text.extend((!self.text.is_empty()).then_some('\n'));
        self.add(
            1,
            Tag::new(Kind::Source)
                .text(Key::Name, Some(&document.name))
                .text(Key::Help, description),
        );
        let (mut current, mut given) = (None, HashSet::default());
        for pc in code.clone() {
            let instr = &self.program.code[pc as usize];
            for label in self.names.labels_at(pc) {
                self.text.extend((pc > code.start && !label.starts_with('_')).then_some('\n'));
                self.add(1, Tag::new(Kind::Label).text(Key::Name, Some(label)));
            }
            if pc == self.program.start {
                self.add(1, Tag::new(Kind::Start));
            }
            let Location { line, column, text, .. } = self.program.location(pc);
            let is_last = pc + 1 == code.end;
            // The last instruction is `End`, which has no element to give its column.
            if current.is_none_or(|(at, first)| at != line || is_last && first != column) {
                let tag = Tag::new(Kind::Line)
                    .with(Key::Number, line)
                    .with_any(Key::Column, Some(column).filter(|&column| column > 1))
                    .text(
                        Key::Text,
                        Some(&*text).filter(|text| given.insert(line) && !text.is_empty()),
                    );
                self.add(2, tag);
                current = Some((line, column));
            }
            if !is_last {
                let column = Some(column).filter(|&column| current != Some((line, column)));
                let writer = operand::Writer { program: self.program, names: self.names };
                self.add(3, writer.instruction(instr).with_any(Key::Column, column));
            }
        }
    }

    fn add(&mut self, depth: usize, tag: Tag) {
        self.has_escapes |= tag.has_escapes;
        tag.write(depth, &mut self.text);
    }
}
