//! `def` and `lambda`, and the variables that they take with them.

use super::{Parameter, Passing};
use crate::flow::{FrameKind, Keeps};
use crate::parallel::LoopBody;
use crate::refusal::Flow;
use crate::syntax::{Body, NameSet, Scope};
use crate::translator::Translator;
use crate::value::{DefId, Form, ModuleId, Value};
use ruff_python_ast::{Decorator, ExprLambda, Parameters, StmtFunctionDef};
use ruff_text_size::{Ranged, TextRange};
use std::rc::Rc;

pub struct Def<'a> {
    pub name: &'a str,
    pub module: ModuleId,
    pub range: TextRange,
    pub parameters: Rc<[Parameter<'a>]>,
    pub body: Body<'a>,
    pub scope: Rc<Scope<'a>>,
    /// Its variables: the parameters, the other locals, and those of outer functions.
    pub names: Rc<NameSet<'a>>,
    /// The slots that are filled from outside.
    pub captures: Vec<usize>,
    /// The slot of its own name, if it calls itself.
    pub own_slot: Option<usize>,
    /// The outer variables that it has taken by value although they change later. It must not be kept.
    pub borrowed: Vec<(DefId, &'a str)>,
    pub parallel: Option<Rc<LoopBody<'a>>>,
    pub is_library: bool,
    pub is_routine: bool,
    pub keeps: Keeps,
    /// Whether it is called once for each member of a union.
    pub splits: bool,
}

impl<'a> Translator<'a> {
    pub fn define_function(&mut self, def: &'a StmtFunctionDef) -> Flow<Value> {
        let function = self.undecorated_function(def)?;
        self.decorate(&def.decorator_list, function)
    }

    pub fn undecorated_function(&mut self, def: &'a StmtFunctionDef) -> Flow<Value> {
        let function = self.function(
            &def.name,
            def.range,
            Some(&def.parameters),
            Body::Statements(&def.body),
        )?;
        if let Value::Compound(Form::Function(id), _) = function {
            self.defs[id].range = def.name.range;
        }
        if def.is_async {
            return self.refuse(
                "`async` is not supported",
                "use `xvm.fork` to run a function beside others",
            );
        }
        Ok(function)
    }

    pub fn decorate(&mut self, decorators: &'a [Decorator], value: Value) -> Flow<Value> {
        decorators.iter().rev().try_fold(value, |value, decorator| {
            self.within(decorator.range(), |this| {
                let decorator = this.expression(&decorator.expression)?;
                this.call_with(&decorator, [value])
            })
        })
    }

    pub fn lambda(&mut self, lambda: &'a ExprLambda) -> Flow<Value> {
        self.function(
            "lambda",
            lambda.range,
            lambda.parameters.as_deref(),
            Body::Expression(&lambda.body),
        )
    }

    fn function(
        &mut self,
        name: &'a str,
        range: TextRange,
        parameters: Option<&'a Parameters>,
        body: Body<'a>,
    ) -> Flow<Value> {
        let key = (self.frame().at.module, range);
        let def = match self.definitions.get(&key) {
            Some(&known) => known,
            None => {
                let def = self.new_def(
                    name,
                    range,
                    Parameter::list(parameters),
                    body,
                    Scope::new(parameters, body),
                );
                self.find_captures(def, range);
                self.definitions.insert(key, def);
                def
            }
        };
        // The library's defaults are evaluated at each call that needs them.
        let parameters = self.defs[def].parameters.clone();
        let defaults = parameters
            .iter()
            .filter_map(|parameter| parameter.default.filter(|_| !self.defs[def].is_library));
        let mut held = Vec::from_iter(defaults)
            .into_iter()
            .map(|it| self.forced(it))
            .collect::<Flow<Vec<_>>>()?;
        held.extend(self.captured(def));
        Ok(Value::compound(Form::Function(def), held))
    }

    pub fn captured(&self, def: DefId) -> Vec<Value> {
        let Def { names, captures, .. } = &self.defs[def];
        let value = |&slot: &usize| {
            self.find_slot(names[slot]).map_or(Value::Unbound, |slot| self.slot(slot).clone())
        };
        captures.iter().map(value).collect()
    }

    pub fn new_def(
        &mut self,
        name: &'a str,
        range: TextRange,
        parameters: Rc<[Parameter<'a>]>,
        body: Body<'a>,
        scope: Scope<'a>,
    ) -> DefId {
        let (module, is_library) = (self.frame().at.module, self.frame().is_library);
        let names =
            parameters.iter().map(|parameter| parameter.name).chain(scope.locals.iter().copied());
        let is_numpy = is_library && self.modules[module].is_numpy();
        self.defs.push(Def {
            name,
            module,
            range,
            names: Rc::new(names.collect()),
            parameters,
            body,
            scope: Rc::new(scope),
            captures: Vec::new(),
            own_slot: None,
            borrowed: Vec::new(),
            parallel: None,
            is_library,
            is_routine: false,
            keeps: if is_numpy { Keeps::Lists } else { Keeps::Nothing },
            splits: true,
        });
        self.defs.len() - 1
    }

    fn find_captures(&mut self, def: DefId, range: TextRange) {
        let scope = self.defs[def].scope.clone();
        for name in scope.names.used().filter(|name| !scope.names.globals.contains(name)) {
            let Some((frame, _)) = self.find_slot(name) else { continue };
            let kind = self.routine.frames[frame].kind;
            if kind == FrameKind::Module || self.defs[def].names.contains(name) {
                continue;
            }
            let outer = self.scope_of(frame);
            let closure = outer.and_then(|outer| {
                Some((outer, outer.names.closures.iter().find(|it| it.range == range)?))
            });
            let changes = closure.is_none_or(|(outer, closure)| outer.changes_after(closure, name));
            let it = &mut self.defs[def];
            let slot = Rc::make_mut(&mut it.names).insert_full(name).0;
            match kind {
                _ if name == it.name && !changes => it.own_slot = Some(slot),
                FrameKind::Function(outer) if changes => it.borrowed.push((outer, name)),
                _ if changes => it.borrowed.push((def, name)),
                _ => {}
            }
            it.captures.extend((it.own_slot != Some(slot)).then_some(slot));
        }
    }

    /// The variables of a function that must live on the heap, as inner functions see them change.
    pub(super) fn shared_variables(&self, def: DefId) -> Vec<&'a str> {
        let scope = &self.defs[def].scope;
        let is_shared = |name: &&str| {
            let mut users =
                scope.names.closures.iter().filter(|closure| closure.free.contains(name));
            self.boxed.contains(&(def, name))
                || users.any(|it| {
                    it.rebinds.contains(name) || !it.is_argument && scope.changes_after(it, name)
                })
        };
        scope.locals.iter().copied().filter(is_shared).collect()
    }

    /// The value is stored on the heap, where a lambda in it outlives the variables that it has taken.
    pub fn note_escape(&mut self, value: &Value) -> Flow<()> {
        self.box_borrowed(value, |_| true)
    }

    /// The value is assigned to a variable of the present function.
    pub fn note_kept(&mut self, value: &Value) {
        let own = self.routine.frames[0].kind;
        _ = self.box_borrowed(value, |outer| own == FrameKind::Function(outer));
    }

    fn box_borrowed(&mut self, value: &Value, is_affected: impl Fn(DefId) -> bool) -> Flow<()> {
        let mut borrowed = Vec::new();
        value.any(&mut |it| {
            if let &Value::Compound(Form::Function(def), _) = it {
                let all = self.defs[def]
                    .borrowed
                    .iter()
                    .filter(|it| !self.defs[def].is_library && is_affected(it.0));
                borrowed.extend(all.map(|&(outer, name)| (def, outer, name)));
            }
            false
        });
        for (def, outer, name) in borrowed {
            if def == outer {
                return self.refuse(
                    format!("this function outlives the comprehension's variable `{name}`, and would see only its last value"),
                    format!("give it the value as a default: `lambda x, {name}={name}: …`"),
                );
            }
            let is_new =
                !self.shared_variables(outer).contains(&name) && self.boxed.insert((outer, name));
            self.pass.is_stale |= is_new;
        }
        Ok(())
    }
}

impl<'a> Parameter<'a> {
    fn list(parameters: Option<&'a Parameters>) -> Rc<[Parameter<'a>]> {
        let Some(all) = parameters else { return Rc::new([]) };
        let passing = [
            (Passing::Position, all.posonlyargs.len()),
            (Passing::Either, all.args.len()),
            (Passing::Rest, usize::from(all.vararg.is_some())),
            (Passing::Keyword, all.kwonlyargs.len()),
            (Passing::OtherKeywords, 1),
        ];
        let passing =
            passing.into_iter().flat_map(|(passing, count)| std::iter::repeat_n(passing, count));
        let parameter = |(it, passing): (ruff_python_ast::AnyParameterRef<'a>, _)| Parameter {
            name: it.name().as_str(),
            passing,
            default: it.default(),
            annotation: it.annotation(),
        };
        all.iter().zip(passing).map(parameter).collect()
    }
}
