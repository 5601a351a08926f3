//! Finds, reads and parses the program's files and the library's.

use super::library::Members;
use crate::ir::SourceFile;
use crate::refusal::{Flow, Position, Refusal, Stop};
use crate::syntax::{Body, NameSet, Scope, decode, syntax_errors};
use crate::translator::Translator;
use crate::value::ModuleId;
use ruff_python_ast::{Expr, ModModule, PySourceType, Stmt};
use ruff_python_parser::Parsed;
use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;
use typed_arena::Arena;
use xvm_bytecode::{Complaint, MAX_DOCUMENT_BYTES};

#[derive(rust_embed::Embed)]
#[folder = "library/xvmlib"]
#[include = "*.py"]
struct Library;

/// The texts and trees that the translator refers to.
#[derive(Default)]
pub struct Sources {
    /// Where the program's own modules are, if it may have any.
    pub folder: Option<PathBuf>,
    files: Arena<(String, Parsed<ModModule>)>,
    names: Arena<String>,
    annotations: Arena<Expr>,
    program_bytes: Cell<u64>,
}

impl Sources {
    pub fn new(folder: Option<PathBuf>) -> Sources {
        Sources { folder, ..Sources::default() }
    }

    /// A name that lives as long as those in the texts.
    pub fn keep(&self, name: String) -> &str {
        self.names.alloc(name)
    }

    pub fn parse_annotation(&self, text: &str) -> Option<&Expr> {
        Some(self.annotations.alloc(ruff_python_parser::parse_expression(text).ok()?.into_expr()))
    }

    pub fn program_bytes(&self) -> u64 {
        self.program_bytes.get()
    }
}

pub struct Module<'a> {
    /// As it is imported.
    pub name: String,
    /// From the main file's folder.
    pub path: String,
    pub text: &'a str,
    pub body: &'a [Stmt],
    pub is_library: bool,
    pub is_package: bool,
    /// Its position among the program's own files.
    pub file: Option<usize>,
    pub syntax_errors: Vec<Refusal>,
    /// The library's modules have `members` instead.
    pub scope: Option<Rc<Scope<'a>>>,
    pub members: Members<'a>,
    /// The modules from which it imports `*`.
    pub stars: Vec<ModuleId>,
    /// The variables that functions read, and those that they assign.
    pub shared: NameSet<'a>,
    pub rebound: NameSet<'a>,
}

impl Module<'_> {
    pub fn is_numpy(&self) -> bool {
        self.name.starts_with("xvmlib.numpy")
    }

    pub fn source_file(&self) -> SourceFile {
        SourceFile { name: self.path.clone(), text: self.text.into() }
    }
}

impl<'a> Translator<'a> {
    pub fn add_module(
        &mut self,
        name: &str,
        path: String,
        text: String,
        is_library: bool,
    ) -> ModuleId {
        let parsed = ruff_python_parser::parse_unchecked_source(&text, PySourceType::Python);
        let (text, parsed) = &*self.sources.files.alloc((text, parsed));
        let (id, body) = (self.modules.len(), &parsed.syntax().body[..]);
        let errors = syntax_errors(text, parsed).into_iter().map(|(message, range)| {
            let near = text.get(range.start().to_usize()..).and_then(|rest| rest.lines().next());
            Refusal {
                complaint: Complaint::new(format!("invalid syntax: {message}"))
                    .blame_typography(near.unwrap_or("")),
                at: Position { module: id, range },
                notes: Vec::new(),
                exception: None,
            }
        });
        let scope = (!is_library).then(|| Rc::new(Scope::new(None, Body::Statements(body))));
        let closures = || scope.iter().flat_map(|scope| &scope.names.closures);
        self.sources
            .program_bytes
            .update(|bytes| bytes + if is_library { 0 } else { text.len() as u64 });
        let module = Module {
            name: name.into(),
            is_package: path.ends_with("__init__.py"),
            path,
            text,
            body,
            is_library,
            file: (!is_library)
                .then(|| self.modules.iter().filter(|module| !module.is_library).count()),
            syntax_errors: errors.collect(),
            members: if is_library { Members::of(body) } else { Members::default() },
            stars: Vec::new(),
            shared: closures().flat_map(|closure| &closure.free).copied().collect(),
            rebound: closures().flat_map(|closure| &closure.globals).copied().collect(),
            scope,
        };
        self.modules.push(module);
        id
    }

    /// The module of this dotted name. A name that starts with `xvmlib` is the library's own.
    pub fn find_module(&mut self, name: &str) -> Flow<Option<ModuleId>> {
        let found = match self.module_ids.get(name) {
            Some(&known) => known,
            None => {
                let found = self.load_module(name)?;
                self.module_ids.insert(name.into(), found);
                found
            }
        };
        match found.and_then(|id| self.modules[id].syntax_errors.first()) {
            Some(error) => Err(Stop::TooLarge(Box::new(error.clone()))),
            None => Ok(found),
        }
    }

    fn load_module(&mut self, name: &str) -> Flow<Option<ModuleId>> {
        let stem = name.strip_prefix("xvmlib.").unwrap_or(name).replace('.', "/");
        let paths = [format!("{stem}/__init__.py"), format!("{stem}.py")];
        if name.starts_with("xvmlib.") {
            return Ok(paths.into_iter().find_map(|path| {
                let text = String::from_utf8_lossy(&Library::get(&path)?.data).into_owned();
                Some(self.add_module(name, path, text, true))
            }));
        }
        let folder = self.sources.folder.as_ref();
        let own = folder.and_then(|folder| {
            paths.into_iter().map(|path| (folder.join(&path), path)).find(|it| it.0.is_file())
        });
        // As under CPython, a file of the program's comes before the standard library, but these are built in.
        let is_built_in =
            matches!(name.split('.').next(), Some("xvm" | "numba" | "numpy" | "math" | "builtins"));
        match own.filter(|_| !is_built_in) {
            Some((file, path)) => match read(&file) {
                Ok(text) => Ok(Some(self.add_module(name, path, text, false))),
                Err(Complaint { message, help }) => {
                    self.refuse(format!("cannot read {path}: {message}"), help.unwrap_or_default())
                }
            },
            None => match self.find_module(&format!("xvmlib.{name}"))? {
                None if self
                    .sources
                    .folder
                    .as_ref()
                    .is_some_and(|folder| folder.join(&stem).is_dir()) =>
                {
                    Ok(Some(self.add_module(
                        name,
                        format!("{stem}/__init__.py"),
                        String::new(),
                        false,
                    )))
                }
                found => Ok(found),
            },
        }
    }
}

pub fn read(path: &std::path::Path) -> Result<String, Complaint> {
    use std::io::Read;
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path);
    file.and_then(|file| file.take(MAX_DOCUMENT_BYTES as u64 / 16 + 1).read_to_end(&mut bytes))
        .map_err(|error| Complaint::new(error.to_string()))?;
    if bytes.len() > MAX_DOCUMENT_BYTES / 16 {
        return Err(
            Complaint::new("it is larger than 16 MiB").help("give data as inputs of `main`")
        );
    }
    decode(&bytes)
}
