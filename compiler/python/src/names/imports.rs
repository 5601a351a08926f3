//! `import`, and the names of other modules.

use crate::flow::{Frame, FrameKind, Keeps};
use crate::ir::Action;
use crate::refusal::{Flow, Position, reached, suggestion};
use crate::translator::{Context, Region, Subject, Translator};
use crate::value::{ModuleId, Value};
use ruff_python_ast::{Alias, StmtImport, StmtImportFrom};
use std::rc::Rc;

/// The modules inside the library's packages that a program may use.
const INNER_MODULES: [&str; 5] = [
    "xvmlib.numpy.fft",
    "xvmlib.numpy.linalg",
    "xvmlib.numpy.random",
    "xvmlib.numpy.testing",
    "xvmlib.numpy.typing",
];

impl<'a> Translator<'a> {
    fn module_for(&mut self, name: &str, importer: ModuleId) -> Flow<Option<ModuleId>> {
        match (self.modules[importer].is_library, name.starts_with("xvmlib")) {
            (true, false) => self.find_module(&format!("xvmlib.{name}")),
            (false, true) => Ok(None),
            _ => self.find_module(name),
        }
    }

    /// Runs the top level of a module and of its packages, unless they have run.
    fn import_module(&mut self, name: &str, importer: ModuleId) -> Flow<Option<ModuleId>> {
        if let Some((package, _)) =
            name.rsplit_once('.').filter(|_| !self.modules[importer].is_library)
        {
            self.import_module(package, importer)?;
        }
        let Some(module) = self.module_for(name, importer)? else { return Ok(None) };
        if self.modules[module].is_library || self.pass.globals.imported.contains(&module) {
            return Ok(Some(module));
        }
        if self.routine.context.region != Region::Main {
            return self.refuse(
                "a module cannot be first imported in parallel code",
                "import it at the top of the file",
            );
        }
        let routine = match self.pass.globals.module_routines.get(&module) {
            Some(&known) => known,
            None => self.module_routine(module)?,
        };
        self.emit(Action::Call(routine), &[], &[]);
        if self.routine.branching == 0 && self.frame().kind == FrameKind::Module {
            self.pass.globals.imported.insert(module);
        }
        Ok(Some(module))
    }

    fn module_routine(&mut self, module: ModuleId) -> Flow<usize> {
        let (id, name) = (self.reserve_routine(), self.modules[module].name.clone());
        self.pass.globals.module_routines.insert(module, id);
        self.callers.push(self.at);
        let flow = self.write_routine(
            (id, name, Some(module)),
            (Context::default(), module as u64),
            |this, _| {
                this.at = Position { module, range: Default::default() };
                let has_run = this.pass.globals.flag_cell();
                let test = this.load_flag(has_run)?;
                this.either(test, &mut |_| Ok(Value::None), &mut |this| {
                    this.store_flag(has_run);
                    // All that follows the import sees what it has bound.
                    let branching = std::mem::take(&mut this.routine.branching);
                    let flow = this.top_level(module, |_| Ok(()));
                    this.routine.branching = branching;
                    flow.map(|()| Value::None)
                })?;
                this.emit(Action::Return, &[], &[]);
                Ok(())
            },
        );
        self.callers.pop();
        reached(flow).map(|_| id)
    }

    /// Runs a module's statements, and then `finish` in the same frame.
    pub fn top_level(
        &mut self,
        module: ModuleId,
        finish: impl FnOnce(&mut Self) -> Flow<()>,
    ) -> Flow<()> {
        let scope = self.modules[module].scope.clone().expect("it is the program's");
        let at = Position { module, range: Default::default() };
        let names = Rc::new(scope.names.assigned.keys().copied().collect());
        let frame = Frame {
            kind: FrameKind::Module,
            names,
            at,
            is_library: false,
            keeps: Keeps::Nothing,
            returns_to: 0,
            consumer: None,
        };
        self.in_frame(frame, Vec::new(), |this| {
            this.block(this.modules[module].body).and_then(|()| finish(this))
        })
    }

    /// What `import a.b` or `import a.b as c` binds.
    pub(super) fn imported_module(&mut self, alias: &Alias, at: Position) -> Flow<Value> {
        self.import_module(&alias.name, at.module)?;
        let name = if alias.asname.is_some() {
            &alias.name
        } else {
            alias.name.split('.').next().unwrap_or_default()
        };
        Ok(match self.module_for(name, at.module)? {
            Some(module) => Value::Module(module),
            None if name == "xvmlib.machine" => Value::Primitive("".into()),
            None => Value::Foreign(Rc::new((name.into(), at))),
        })
    }

    pub(super) fn import_source(
        &mut self,
        from: &StmtImportFrom,
        importer: ModuleId,
    ) -> Flow<(String, Option<ModuleId>)> {
        let own = &self.modules[importer];
        let mut parts = Vec::from_iter(own.name.split('.').filter(|_| from.level > 0));
        parts.truncate(
            (parts.len() + usize::from(own.is_package)).saturating_sub(from.level as usize),
        );
        parts.extend(from.module.as_deref());
        let name = parts.join(".");
        Ok((name.clone(), self.import_module(&name, importer)?))
    }

    pub(super) fn imported_name(
        &mut self,
        from: &StmtImportFrom,
        alias: &Alias,
        at: Position,
    ) -> Flow<Value> {
        let (source, module) = self.import_source(from, at.module)?;
        let qualified = format!("{source}.{}", alias.name);
        if self.modules[at.module].is_library {
            match &*source {
                "xvmlib.machine" => return Ok(Value::Primitive(alias.name.as_str().into())),
                _ if qualified == "xvmlib.machine" => return Ok(Value::Primitive("".into())),
                _ => {}
            }
        }
        if let Some(module) = module.filter(|_| !self.modules[at.module].is_library)
            && self.is_hidden(module, &alias.name)?
        {
            return Ok(Value::Foreign(Rc::new((qualified, at))));
        }
        let is_itself = module == Some(at.module);
        if let Some(value) = module
            .filter(|_| !is_itself)
            .map(|it| self.own_member(it, &alias.name))
            .transpose()?
            .flatten()
        {
            return Ok(value);
        }
        match (self.import_module(&qualified, at.module)?, module) {
            (Some(inner), _) => Ok(Value::Module(inner)),
            (_, Some(module)) if !self.modules[module].is_library => {
                self.module_attribute(module, &alias.name)
            }
            _ => Ok(Value::Foreign(Rc::new((qualified, at)))),
        }
    }

    pub fn import(&mut self, import: &'a StmtImport) -> Flow<()> {
        import.names.iter().try_for_each(|alias| {
            let value = self.imported_module(alias, self.frame().at)?;
            let name = alias.asname.as_ref().unwrap_or(&alias.name);
            self.write_name(name.split('.').next().unwrap_or_default(), value)
        })
    }

    pub fn import_from(&mut self, from: &'a StmtImportFrom) -> Flow<()> {
        let at = self.frame().at;
        from.names.iter().try_for_each(|alias| {
            if &alias.name != "*" {
                let value = self.imported_name(from, alias, at)?;
                return self.write_name(alias.asname.as_ref().unwrap_or(&alias.name), value);
            }
            match self.import_source(from, at.module)? {
                (_, Some(source)) if self.modules[at.module].stars.contains(&source) => Ok(()),
                (_, Some(source)) => {
                    self.modules[at.module].stars.push(source);
                    Ok(())
                }
                (name, None) => self.check_usable(&Value::Foreign(Rc::new((name, at)))),
            }
        })
    }

    /// What a module defines or has imported, apart from the modules inside it.
    pub(super) fn own_member(&mut self, module: ModuleId, name: &str) -> Flow<Option<Value>> {
        let it = &self.modules[module];
        let Some(scope) = &it.scope else { return self.library_member(module, None, name) };
        if scope.names.assigned.contains_key(name) || it.rebound.contains(name) {
            let global = self.inferred_id(Subject::Global(module, name.into()));
            return self.load_global(global, name).map(Some);
        }
        self.starred_name(module, name)
    }

    pub(super) fn starred_name(&mut self, module: ModuleId, name: &str) -> Flow<Option<Value>> {
        for source in self.modules[module].stars.clone().into_iter().rev() {
            // Two modules may import `*` from each other.
            let stars = std::mem::take(&mut self.modules[module].stars);
            let found =
                self.modules[source].members.exports(name).then(|| self.own_member(source, name));
            self.modules[module].stars = stars;
            if let Some(value) = found.transpose()?.flatten() {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    pub fn module_attribute(&mut self, module: ModuleId, name: &str) -> Flow<Value> {
        if let Some(value) = self.own_member(module, name)? {
            return Ok(value);
        }
        let own = self.modules[module].name.clone();
        if let Some(inner) = self.find_module(&format!("{own}.{name}"))? {
            return Ok(Value::Module(inner));
        }
        if own.starts_with("xvmlib.") && own.ends_with("typing") {
            return Ok(Value::Foreign(Rc::new((format!("typing.{name}"), self.at))));
        }
        self.missing_member(module, name)
    }

    /// Whether a module of the library has this name only for its own code.
    pub fn is_hidden(&mut self, module: ModuleId, name: &str) -> Flow<bool> {
        let it = &self.modules[module];
        if !it.is_library || it.name.ends_with("typing") {
            return Ok(false);
        }
        let (is_exported, inner) = (it.members.exports(name), format!("{}.{name}", it.name));
        Ok(match self.own_member(module, name)? {
            Some(Value::Primitive(_) | Value::Module(_) | Value::Foreign(_)) | None => {
                !INNER_MODULES.contains(&&*inner)
            }
            Some(_) => !is_exported,
        })
    }

    pub fn missing_member<T>(&mut self, module: ModuleId, name: &str) -> Flow<T> {
        let own = self.modules[module].name.clone();
        let Some(public) = own.strip_prefix("xvmlib.") else {
            let known =
                self.modules[module].scope.iter().flat_map(|scope| scope.locals.iter().copied());
            let help = suggestion(name, known).unwrap_or_default();
            return self.wrong_type(format!("module '{own}' has no attribute '{name}'"), help);
        };
        let help = match name {
            "load" | "loadtxt" | "genfromtxt" | "fromfile" => {
                "a program reaches no files; take the table as a parameter of `main`, such as `data: xvm.Matrix[float]`".into()
            }
            "save" | "savetxt" | "savez" => "a program reaches no files; return the array from `main`, and run with `--output`".into(),
            _ => suggestion(name, self.library_names(module)?).unwrap_or("write it with loops, which are as quick here".into()),
        };
        self.refuse(format!("`{public}.{name}` is not available in xvm"), help)
    }
}
