//! Compiles each document that the main one reaches, and joins them into a program.

use crate::document::{self, ParsedDocument};
use crate::fetch::Fetcher;
use crate::locate::{self, DocumentAddress, Origin};
use crate::pools::Pools;
use crate::problem::{Fallible, Problem, Problems};
use crate::xml::{self, Decoded};
use crate::{Compiled, Diagnostics, Options, Severity, lint, registers};
use foldhash::HashMap;
use std::mem::take;
use xvm_bytecode::{Document, Instr, Label, Module, Pc, Program, Source};

pub const MAX_DOCUMENTS: usize = 10_000;

pub fn link(main: Origin, decoded: Decoded, options: &Options) -> Result<Compiled, Diagnostics> {
    let mut linker = Linker { max_bytes: options.max_bytes, ..Linker::default() };
    linker.known.insert(main.identity(), Ok(0));
    linker.add(main, decoded);
    // A queue rather than recursion, since the chain of documents may be long.
    let mut next = 0;
    while next < linker.parts.len() {
        linker.resolve_imports(next, options);
        next += 1;
    }
    let start = linker.start();
    let mut errors = Diagnostics::default();
    for LinkedDocument { origin, text, parsed } in &mut linker.parts {
        take(&mut parsed.problems).report(&mut errors, Severity::Error, &origin.to_string(), text);
    }
    if errors.is_empty() { linker.finish(start) } else { Err(errors) }
}

/// The program so far: the code and pools of all the documents that have been compiled.
#[derive(Default)]
struct Linker {
    parts: Vec<LinkedDocument>,
    /// Each document's position among the parts, or why it could not be had.
    known: HashMap<DocumentAddress, Fallible<usize>>,
    pools: Pools,
    code: Vec<Instr>,
    fetcher: Option<Fetcher>,
    max_bytes: Option<usize>,
}

/// A compiled document, with its text and where it came from.
struct LinkedDocument {
    origin: Origin,
    text: String,
    parsed: ParsedDocument,
}

impl Linker {
    fn add(&mut self, origin: Origin, decoded: Decoded) -> usize {
        let decoded = Decoded { max_bytes: self.max_bytes, ..decoded };
        let parsed = document::compile(&decoded, &mut self.pools, &mut self.code);
        self.parts.push(LinkedDocument { origin, text: decoded.text, parsed });
        self.parts.len() - 1
    }

    fn resolve_imports(&mut self, part: usize, options: &Options) {
        let imports = take(&mut self.parts[part].parsed.imports);
        let mut problems = take(&mut self.parts[part].parsed.problems);
        // Each spelling is looked up, and reported, once.
        let mut files = HashMap::default();
        for import in &imports {
            let found = *files.entry(&import.file).or_insert_with(|| {
                let origin = self.parts[part].origin.locate(&import.file, options);
                let found = origin.and_then(|origin| self.load(origin));
                problems.check(found.map_err(|problem| problem.at(import.file_span.clone())))
            });
            if let Some(found) = found {
                let entries = &self.parts[found].parsed.entries;
                entries.resolve(&import.reference, &mut self.code, &mut problems);
            }
        }
        self.parts[part].parsed.problems = problems;
    }

    fn load(&mut self, mut origin: Origin) -> Fallible<usize> {
        let identity = origin.identity();
        if let Some(known) = self.known.get(&identity) {
            return known.clone();
        }
        if self.known.len() == MAX_DOCUMENTS {
            return Err(Problem::new(format!(
                "a program may have at most {MAX_DOCUMENTS} documents"
            )));
        }
        let bytes = match &mut origin.address {
            DocumentAddress::File(path) => locate::read(path),
            DocumentAddress::Url(url) => self.fetcher.get_or_insert_default().get(url),
        };
        let bytes = bytes.map_err(|error| Problem::new(format!("cannot read `{origin}`: {error}")));
        let part = bytes.map(xml::decode).and_then(|decoded| {
            // An error quotes its line, and a document could name a file of secrets.
            if decoded.is_withheld() || document::has_root(&decoded) {
                return Ok(self.add(origin, decoded));
            }
            Err(Problem::new(format!("`{origin}` is not an XML-VM document")).help(
                "its root must be `<XMLVM>`; if it is, check that file alone with `xvmc --check`",
            ))
        });
        self.known.insert(identity, part.clone());
        part
    }

    fn start(&mut self) -> Pc {
        let ParsedDocument { entries, problems, root, .. } = &mut self.parts[0].parsed;
        let start = entries.start.or(entries.structure);
        if start.is_none() && entries.complete {
            let problem = Problem::new("this document cannot be run: it has no `<START/>`");
            problems
                .add(problem.at(root.clone()).help("put `<START/>` before the first instruction"));
        }
        start.unwrap_or_default()
    }

    fn finish(mut self, start: Pc) -> Result<Compiled, Diagnostics> {
        let registers = registers::renumber(&mut self.code, &self.pools);
        let mut module = Module {
            code: self.code,
            start,
            constants: self.pools.constants.into_iter().collect(),
            strings: self.pools.strings.into_iter().collect(),
            registers,
            documents: Vec::new(),
        };
        let warnings = warnings(&mut module, &self.parts);
        let files =
            Vec::from_iter(self.parts.iter().filter_map(|part| match &part.origin.address {
                DocumentAddress::File(path) => Some(path.clone()),
                DocumentAddress::Url(_) => None,
            }));
        module.documents.extend(self.parts.into_iter().flat_map(LinkedDocument::into_documents));
        let program = Program::verify(module)
            .map_err(|invalid| Diagnostics::of(format!("internal compiler error: {invalid}")))?;
        Ok(Compiled { program, warnings, files })
    }
}

impl LinkedDocument {
    /// Its own code up to the first `SOURCE` is a document, and so is each of those.
    fn into_documents(self) -> impl Iterator<Item = Document> {
        let LinkedDocument { origin, text, parsed } = self;
        let ParsedDocument { mut code, mut offsets, sources, entries, .. } = parsed;
        let mut labels =
            Vec::from_iter(entries.labels.into_iter().map(|(name, pc)| Label { name, pc }));
        let mut documents = Vec::new();
        for source in sources.all.into_iter().rev() {
            code.end = source.start;
            let own = labels.split_off(labels.partition_point(|label| label.pc < source.start));
            documents.push(source.into_document(own));
        }
        if !code.is_empty() {
            offsets.truncate(code.len());
            let source = Source { text, offsets, labels, ..Source::default() };
            documents.push(Document::new(origin.name, code, source));
        }
        documents.into_iter().rev()
    }
}

fn warnings(module: &mut Module, parts: &[LinkedDocument]) -> Diagnostics {
    let mut findings = lint::findings(module).into_iter().peekable();
    let mut warnings = Diagnostics::default();
    for LinkedDocument { origin, text, parsed } in parts {
        let mut problems = Problems::default();
        while let Some((pc, finding)) = findings.next_if(|(pc, _)| parsed.code.contains(pc)) {
            let start = parsed.offsets[(pc - parsed.code.start) as usize] as usize;
            let name = text[start + 1..].bytes().take_while(u8::is_ascii_alphabetic).count();
            problems.add(finding.at(start..start + 1 + name));
        }
        problems.report(&mut warnings, Severity::Warning, &origin.to_string(), text);
    }
    warnings
}
