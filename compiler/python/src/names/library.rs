//! The names of the library's modules and classes. Each is evaluated when it is first used.

use crate::flow::{Frame, FrameKind, Keeps};
use crate::ir::Action;
use crate::refusal::{Flow, Position};
use crate::translator::{Context, Subject, Translator, digest};
use crate::value::{ClassId, ModuleId, Value};
use foldhash::HashMap;
use ruff_python_ast::{Alias, Expr, Stmt, StmtImportFrom};
use ruff_text_size::Ranged;
use std::rc::Rc;

/// What a module or a class of the library defines.
#[derive(Default)]
pub struct Members<'a> {
    definitions: HashMap<&'a str, Definition<'a>>,
    stars: Vec<&'a StmtImportFrom>,
    /// What `*` takes, if that is not all that is public.
    exports: Option<Vec<&'a str>>,
    /// Those that need no code.
    known: HashMap<String, Option<Value>>,
}

#[derive(Clone, Copy)]
enum Definition<'a> {
    Statement(&'a Stmt),
    Value(&'a Expr),
    Import(&'a Alias),
    ImportFrom(&'a StmtImportFrom, &'a Alias),
}

impl<'a> Members<'a> {
    pub fn of(body: &'a [Stmt]) -> Members<'a> {
        let mut members = Members::default();
        let bound = |alias: &'a Alias| alias.asname.as_ref().unwrap_or(&alias.name).as_str();
        for statement in body {
            let mut assign = |target: &'a Expr, value: &'a Expr| {
                members.definitions.extend(
                    target.as_name_expr().map(|name| (name.id.as_str(), Definition::Value(value))),
                )
            };
            match statement {
                Stmt::FunctionDef(it) => {
                    _ = members.definitions.insert(&it.name, Definition::Statement(statement))
                }
                Stmt::ClassDef(it) => {
                    _ = members.definitions.insert(&it.name, Definition::Statement(statement))
                }
                Stmt::Assign(it) => it.targets.iter().for_each(|target| assign(target, &it.value)),
                Stmt::AnnAssign(it) => it.value.iter().for_each(|value| assign(&it.target, value)),
                Stmt::Import(it) => members
                    .definitions
                    .extend(it.names.iter().map(|it| (bound(it), Definition::Import(it)))),
                Stmt::ImportFrom(it) if &it.names[0].name == "*" => members.stars.push(it),
                Stmt::ImportFrom(from) => members.definitions.extend(
                    from.names.iter().map(|it| (bound(it), Definition::ImportFrom(from, it))),
                ),
                _ => {}
            }
        }
        if let Some(Definition::Value(Expr::List(list))) = members.definitions.get("__all__") {
            members.exports = list
                .iter()
                .map(|name| Some(name.as_string_literal_expr()?.value.to_str()))
                .collect();
        }
        members
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.definitions.keys().copied().filter(|name| !name.starts_with('_'))
    }

    pub fn defines(&self, name: &str) -> bool {
        self.definitions.contains_key(name)
    }

    pub fn exports(&self, name: &str) -> bool {
        self.exports.as_ref().map_or(!name.starts_with('_'), |exports| exports.contains(&name))
    }
}

impl<'a> Translator<'a> {
    fn members(&mut self, module: ModuleId, class: Option<ClassId>) -> &mut Members<'a> {
        match class {
            Some(class) => &mut self.classes[class].members,
            None => &mut self.modules[module].members,
        }
    }

    pub fn library_member(
        &mut self,
        module: ModuleId,
        class: Option<ClassId>,
        name: &str,
    ) -> Flow<Option<Value>> {
        let members = self.members(module, class);
        if let Some(known) = members.known.get(name) {
            return Ok(known.clone());
        }
        let at = |range| Position { module, range };
        let value = match members.definitions.get(name).copied() {
            Some(Definition::Import(alias)) => Some(self.imported_module(alias, at(alias.range))?),
            Some(Definition::ImportFrom(from, alias)) => {
                Some(self.imported_name(from, alias, at(alias.range))?)
            }
            Some(Definition::Statement(statement)) => {
                Some(self.at_top_level(at(statement.range()), |this| match statement {
                    Stmt::ClassDef(class) => this.define_class(class),
                    _ => {
                        this.define_function(
                            statement.as_function_def_stmt().expect("it is no class"),
                        )
                    }
                })?)
            }
            Some(Definition::Value(expression)) => {
                let qualified =
                    format!("{}.{name}", class.map_or("", |class| self.classes[class].name));
                Some(self.library_value(at(expression.range()), qualified.into(), expression)?)
            }
            None => self.starred_member(module, class, name)?,
        };
        if value.as_ref().is_none_or(|value| value.leaves().is_empty()) {
            self.members(module, class).known.insert(name.into(), value.clone());
        }
        Ok(value)
    }

    fn starred_member(
        &mut self,
        module: ModuleId,
        class: Option<ClassId>,
        name: &str,
    ) -> Flow<Option<Value>> {
        for from in self.members(module, class).stars.clone() {
            if let Some(source) = self.import_source(from, module)?.1
                && self.modules[source].members.exports(name)
                && let Some(value) = self.library_member(source, None, name)?
            {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    /// The public names of a module, for advice.
    pub fn library_names(&mut self, module: ModuleId) -> Flow<Vec<&'a str>> {
        let members = &self.modules[module].members;
        let mut names = Vec::from_iter(members.names().filter(|name| members.exports(name)));
        for from in self.modules[module].members.stars.clone() {
            if let Some(source) = self.import_source(from, module)?.1 {
                let inner = self.library_names(source)?;
                names.extend(
                    inner.into_iter().filter(|name| self.modules[source].members.exports(name)),
                );
            }
        }
        Ok(names)
    }

    pub fn at_top_level<T>(&mut self, at: Position, translate: impl FnOnce(&mut Self) -> T) -> T {
        let frame = Frame {
            kind: FrameKind::Module,
            names: Rc::default(),
            at,
            is_library: true,
            keeps: Keeps::Nothing,
            returns_to: 0,
            consumer: None,
        };
        self.in_frame(frame, Vec::new(), translate)
    }

    /// One that needs code is computed when the program starts, and kept in a global.
    fn library_value(&mut self, at: Position, name: Rc<str>, expression: &'a Expr) -> Flow<Value> {
        let global = self.inferred_id(Subject::Global(at.module, name.clone()));
        if !self.pass.globals.is_bound(global) {
            let id = self.reserve_routine();
            let routine = (
                id,
                format!("{}{name}", self.modules[at.module].name.trim_start_matches("xvmlib.")),
                None,
            );
            let constant =
                self.write_routine(routine, (Context::default(), digest(at)), |this, _| {
                    let value = this.at_top_level(at, |this| this.forced(expression))?;
                    if value.leaves().is_empty() {
                        return Ok(Some(value));
                    }
                    this.store_global(global, &value)?;
                    this.emit(Action::Return, &[], &[]);
                    Flow::Ok(None)
                });
            if !matches!(constant, Ok(None)) {
                self.pass.routines[id].ops.clear();
            }
            match constant? {
                Some(constant) => return Ok(constant),
                None => self.pass.globals.initialisers.push(id),
            }
        }
        self.load_global(global, &name)
    }

    /// One of a module's values that needs code, by the position of its type.
    pub fn library_global(&mut self, global: usize) -> Flow<Value> {
        let subject = self.inferred_ids.iter().find(|it| *it.1 == global).map(|it| it.0.clone());
        let Some(Subject::Global(module, name)) = subject else { unreachable!("it is a global") };
        Ok(self.library_member(module, None, name.trim_start_matches('.'))?.unwrap_or_default())
    }

    /// Something of the library's that the translator itself relies on.
    pub fn library(&mut self, module: &str, name: &str) -> Flow<Value> {
        let found = self.find_module(module)?;
        match found.map(|module| self.library_member(module, None, name)).transpose()?.flatten() {
            Some(value) => Ok(value),
            None => self.refuse(format!("xvm's library has no `{module}.{name}`"), ""),
        }
    }

    pub fn call_library(
        &mut self,
        module: &str,
        name: &str,
        arguments: impl IntoIterator<Item = Value>,
    ) -> Flow<Value> {
        let function = self.library(module, name)?;
        self.call_with(&function, arguments)
    }

    pub fn call_builtin(
        &mut self,
        name: &str,
        arguments: impl IntoIterator<Item = Value>,
    ) -> Flow<Value> {
        self.call_library("xvmlib.builtins", name, arguments)
    }
}
