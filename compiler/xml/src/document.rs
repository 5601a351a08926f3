//! Compiles one document, leaving only what it names in other documents unresolved.

use crate::element::Element;
use crate::entries::{Entries, LabelUse};
use crate::lower::Lowering;
use crate::operand::{Names, Scope};
use crate::pools::Pools;
use crate::problem::{Fallible, Problem, Problems, Span};
use crate::sources::Sources;
use crate::suggest;
use crate::table::{Definition, ELEMENTS, Key, Kind};
use crate::xml::{Decoded, Node, Reader, Tag};
use xvm_bytecode::{Instr, Param, Pc};

/// One compiled document, before the linker resolves what it names in others.
#[derive(Default)]
pub struct ParsedDocument {
    pub code: std::ops::Range<Pc>,
    /// As [`xvm_bytecode::Source::offsets`].
    pub offsets: Vec<u32>,
    pub sources: Sources,
    pub entries: Entries,
    pub imports: Vec<Import>,
    /// The root's `<XMLVM`.
    pub root: Span,
    pub problems: Problems,
}

/// A reference into the document that `file` names.
pub struct Import {
    pub file: String,
    pub file_span: Span,
    pub reference: LabelUse<'static>,
}

/// Appends the document's instructions to `code`.
pub fn compile(document: &Decoded, pools: &mut Pools, code: &mut Vec<Instr>) -> ParsedDocument {
    if let Some(problem) = &document.problem {
        let mut parsed = ParsedDocument::default();
        parsed.problems.add(problem.clone());
        return parsed;
    }
    let start = code.len();
    match DocumentParser::new(document, pools, code, Names::default()).document() {
        (parsed, None) => parsed,
        // Names hold for the whole document, so one that declares them late is read twice.
        (_, Some(names)) => {
            code.truncate(start);
            DocumentParser::new(document, pools, code, names).document().0
        }
    }
}

/// Whether the first thing after any prolog is `<XMLVM`, whatever else is wrong.
pub fn has_root(document: &Decoded) -> bool {
    let first = Reader::new(document).next(&mut Problems::default());
    matches!(first, Node::Open(tag) if root_named(tag.name).is_some())
}

fn root_named(name: &str) -> Option<&'static Definition> {
    Definition::find(name).filter(|found| found.kind == Kind::Root)
}

/// Reads one document's elements and emits their instructions.
struct DocumentParser<'a, 'p> {
    text: &'a str,
    reader: Reader<'a>,
    scope: Scope<'p>,
    code: &'p mut Vec<Instr>,
    parsed: ParsedDocument,
    references: Vec<LabelUse<'a>>,
    /// A node that ended an element it did not belong to, and is to be read again.
    pending: Option<Node<'a>>,
    /// Elements that were taken as ended, whose end tags may still come.
    abandoned: Vec<&'a str>,
    names_came_late: bool,
    has_escapes: bool,
}

impl<'a, 'p> DocumentParser<'a, 'p> {
    fn new(
        document: &'a Decoded,
        pools: &'p mut Pools,
        code: &'p mut Vec<Instr>,
        names: Names,
    ) -> Self {
        let problems = Problems::new(pools.suggestion_work.clone());
        DocumentParser {
            text: &document.text,
            reader: Reader::new(document),
            scope: Scope { pools, problems, names, relied_on_names: false },
            code,
            parsed: ParsedDocument {
                sources: Sources::new(document.text.len()),
                ..Default::default()
            },
            references: Vec::new(),
            pending: None,
            abandoned: Vec::new(),
            names_came_late: false,
            has_escapes: false,
        }
    }

    /// Also gives the declared names, if they came too late for this reading to stand.
    fn document(mut self) -> (ParsedDocument, Option<Names>) {
        let start = self.pc();
        let outcome = self.root();
        self.parsed.entries.complete = outcome.is_ok() && !self.reader.is_broken();
        if !self.reader.is_broken() {
            self.scope.problems.check(outcome);
        }
        self.parsed.code = start..self.pc();
        for reference in &self.references {
            self.parsed.entries.resolve(reference, self.code, &mut self.scope.problems);
        }
        self.parsed.problems = self.scope.problems;
        (self.parsed, self.names_came_late.then_some(self.scope.names))
    }

    fn root(&mut self) -> Fallible<()> {
        let expected = |span| Problem::new("expected the root element, `<XMLVM>`").at(span);
        let root = match self.next() {
            Node::Open(tag) => tag,
            Node::Close { span, .. } | Node::Text { span, .. } => return Err(expected(span)),
            Node::End => return Err(Problem::new("the document is empty: it has no `<XMLVM>`")),
        };
        let definition = root_named(root.name).ok_or_else(|| expected(root.span()))?;
        let mut element = Element::new(false);
        element.read(definition, root, &mut self.reader, &mut self.scope.problems);
        self.has_escapes = Lowering { element: &element, scope: &mut self.scope }.has_escapes();
        self.parsed.root = root.span();
        let end = if root.is_empty { root.start } else { self.instructions(root)? };
        self.emit(Instr::End, end, None);
        let span = match self.next() {
            Node::End => return Ok(()),
            Node::Open(tag) => tag.span(),
            Node::Close { span, .. } | Node::Text { span, .. } => span,
        };
        Err(Problem::new("only comments may follow the end of `XMLVM`").at(span))
    }

    /// Reads the root's content, and gives the offset of its end tag.
    fn instructions(&mut self, root: Tag<'a>) -> Fallible<usize> {
        let [mut element, mut param] = [self.has_escapes; 2].map(Element::new);
        loop {
            match self.next() {
                Node::Open(tag) => self.instruction(tag, &mut element, &mut param),
                Node::Text { text, span } => self.stray_text(&text, span),
                Node::Close { name, span } if name == root.name => return Ok(span.start),
                Node::Close { name, .. }
                    if self.abandoned.pop_if(|open| *open == name).is_some() => {}
                Node::Close { name, span } => {
                    let problem = Problem::new(format!("`</{name}>` closes no element"));
                    self.scope.problems.add(problem.at(span));
                }
                Node::End => {
                    let problem = Problem::new(format!("the file ends before `</{}>`", root.name));
                    return Err(problem.at(root.span()));
                }
            }
        }
    }

    #[inline]
    fn instruction(&mut self, tag: Tag<'a>, element: &mut Element<'a>, param: &mut Element<'a>) {
        let definition = match Definition::find(tag.name) {
            Some(definition) if !matches!(definition.kind, Kind::Root | Kind::Param) => definition,
            misplaced => return self.skip(tag, misplaced),
        };
        element.read(definition, tag, &mut self.reader, &mut self.scope.problems);
        let params =
            if tag.is_empty { Vec::new() } else { self.content(tag, element, Some(param)) };
        let pc = self.pc();
        match definition.kind {
            Kind::Start | Kind::Struct | Kind::Label => {
                self.scope.problems.check(self.parsed.entries.mark(element, pc));
                return;
            }
            Kind::Source => {
                if !(self.parsed.offsets.is_empty() && self.parsed.sources.all.is_empty()) {
                    self.emit(Instr::End, tag.start, None);
                }
                let start = self.pc();
                self.scope.problems.check(self.parsed.sources.begin(element, start));
            }
            Kind::Line => _ = self.scope.problems.check(self.parsed.sources.line(element)),
            Kind::Registers => self.names_came_late |= self.scope.relied_on_names,
            _ => {}
        }
        let Some(instr) = Lowering { element, scope: &mut self.scope }.instruction(params) else {
            return;
        };
        self.emit(instr, tag.start, Some(element));
        match definition.kind {
            Kind::Jump(_) => self.refer(pc, element, Key::To),
            Kind::LocalCall | Kind::Fork | Kind::Call => self.refer(pc, element, Key::Name),
            _ => {}
        }
    }

    /// Reads up to an element's end tag: its text into `element`, and its parameters through `param`.
    fn content(
        &mut self,
        tag: Tag<'a>,
        element: &mut Element<'a>,
        mut param: Option<&mut Element<'a>>,
    ) -> Vec<Param> {
        let kind = element.definition.kind;
        let (mut params, mut cells) = (Vec::new(), 0);
        loop {
            self.reader.keep_space(kind.holds_text());
            let node = self.next();
            self.reader.keep_space(false);
            match node {
                Node::Close { name, .. } if name == tag.name => return params,
                Node::Text { text, span } if kind.holds_text() => element.add_text(text, span),
                Node::Text { text, span } => self.stray_text(&text, span),
                Node::Open(child)
                    if let Some(param) = param.as_deref_mut().filter(|_| kind.holds_params())
                        && let Some(definition) = Definition::find(child.name)
                        && definition.kind == Kind::Param =>
                {
                    param.read(definition, child, &mut self.reader, &mut self.scope.problems);
                    if !child.is_empty {
                        self.content(child, param, None);
                    }
                    let mut lowering = Lowering { element: param, scope: &mut self.scope };
                    params.extend(lowering.param(&mut cells));
                }
                node => {
                    self.abandon(tag, node);
                    return params;
                }
            }
        }
    }

    /// Ends `tag` at a node that cannot be in it, so that the instructions after it are still checked.
    #[cold]
    fn abandon(&mut self, tag: Tag<'a>, node: Node<'a>) {
        let name = tag.name;
        let unclosed = Problem::new(format!("`<{name}>` is not closed"))
            .at(tag.span())
            .help(format!("end the tag with `/>`, or the element with `</{name}>`"));
        let problem = match &node {
            Node::Close { name: other, span } if other.eq_ignore_ascii_case(name) => {
                let message = format!("expected `</{name}>`: an end tag must match in letter case");
                return self.scope.problems.add(Problem::new(message).at(span.clone()));
            }
            Node::Open(child) => Problem::new(format!("`<{name}>` cannot hold `<{}>`", child.name))
                .at(tag.span())
                .help("to end it here, end its tag with `/>`"),
            _ => unclosed,
        };
        if !self.reader.is_broken() {
            self.scope.problems.add(problem);
        }
        self.abandoned.push(name);
        self.pending = Some(node);
    }

    /// Reports an element that is no instruction, and passes over its text and parameters.
    #[cold]
    fn skip(&mut self, tag: Tag<'a>, misplaced: Option<&Definition>) {
        let problem = match misplaced.map(|definition| definition.kind) {
            Some(Kind::Param) => Problem::new("PARAM belongs in a LOCALCALL, a FORK or a CALL"),
            Some(_) => Problem::new("XMLVM can only be the root"),
            None if tag.name.is_empty() => Problem::new("expected an element's name after `<`"),
            None => Problem::new(format!("unknown element `{}`", tag.name))
                .suggest(suggest::keyword(tag.name, ELEMENTS.iter().map(|known| known.name)))
                .blame_typography(tag.name),
        };
        self.scope.problems.add(problem.at(tag.span()));
        if tag.is_empty {
            return;
        }
        self.abandoned.push(tag.name);
        let is_param =
            |name: &str| Definition::find(name).is_some_and(|found| found.kind == Kind::Param);
        self.pending = loop {
            match self.next() {
                Node::Text { .. } => {}
                Node::Open(Tag { name, .. }) | Node::Close { name, .. }
                    if is_param(name) && name != tag.name => {}
                node => break Some(node),
            }
        };
    }

    fn refer(&mut self, pc: Pc, element: &Element<'a>, key: Key) {
        let field = element.get(key);
        let has_default = matches!(element.definition.kind, Kind::Fork | Kind::Call);
        if element.is_damaged() || field.is_none() && !has_default {
            return;
        }
        let span = field.map_or(&element.span, |field| &field.span).clone();
        let label = field.map(|field| field.text.clone());
        match element.get(Key::File) {
            None => self.references.push(LabelUse { pc, label, span }),
            Some(file) => self.parsed.imports.push(Import {
                file: file.text.to_string(),
                file_span: file.span.clone(),
                reference: LabelUse {
                    pc,
                    label: label.map(|label| label.into_owned().into()),
                    span,
                },
            }),
        }
    }

    fn stray_text(&mut self, text: &str, span: Span) {
        if !text.trim_ascii().is_empty() {
            let end = span.start + self.text[span.clone()].trim_ascii_end().len();
            let problem =
                Problem::new("stray text").help("a comment is written <!-- like this -->");
            self.scope.problems.add(problem.at(span.start..end).blame_typography(text));
        }
    }

    #[inline]
    fn emit(&mut self, instr: Instr, offset: usize, element: Option<&Element>) {
        self.scope.problems.check(self.parsed.sources.place(element));
        self.code.push(instr);
        self.parsed.offsets.push(offset as u32);
    }

    #[inline]
    fn next(&mut self) -> Node<'a> {
        match self.pending.take() {
            Some(node) => node,
            None => self.reader.next(&mut self.scope.problems),
        }
    }

    fn pc(&self) -> Pc {
        self.code.len() as Pc
    }
}
