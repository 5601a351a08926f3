//! A call that a running Python asks for, of functions that it has defined already.
//!
//! The host writes the *entry*, a module that makes each value which the call can reach and then
//! calls. Each of the host's functions and modules is a *unit*: a module of its own, whose names
//! stand for variables of the entry. So a function is compiled from its own text alone, and sees the
//! values that its globals and closure have now.

use crate::ir::{Action, Linkage, Placement};
use crate::names::Sources;
use crate::refusal::{Flow, Position};
use crate::syntax::{Body, Scope};
use crate::translator::{Subject, Translator};
use crate::value::{Form, ModuleId, Value};
use foldhash::HashMap;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ExprContext, ExprName, Parameters, Stmt, StmtExpr};
use ruff_text_size::Ranged;
use std::rc::Rc;
use typed_arena::Arena;
use xvm_bytecode::{Complaint, LineCursor, Program};
use xvm_diagnostics::Diagnostics;

/// The name of the entry's document.
pub const ENTRY: &str = "<call>.py";
/// What the entry imports as `_xvm`.
const PASSING: &str = "xvmlib.xvm.passing";
/// The modules that have a generator of their own.
const GENERATORS: [&str; 2] = ["numpy.random", "random"];

/// What a host asks to have compiled.
pub struct HostedCall {
    pub entry: String,
    pub units: Vec<Unit>,
    /// What each fork requires besides its own placement, and its rank unless it has one.
    pub requires: Option<String>,
    pub rank: Option<String>,
}

/// A function or a module of the host's.
pub struct Unit {
    /// That of the module.
    pub name: String,
    /// For a function: the name of its file, and a text that has it, and no other, at its own line.
    pub source: Option<(String, String)>,
    /// Each name with the entry's variable that it stands for. `.x` is the default of `x`.
    pub links: Vec<(String, String)>,
}

/// The program of a [`HostedCall`].
pub struct HostedProgram {
    pub program: Program,
    /// The modules whose own generator it uses.
    pub generators: Vec<&'static str>,
    /// Whether it may make a generator from the job's seed.
    pub takes_seed: bool,
    pub pranges: Vec<Prange>,
}

/// A `for` over a `prange`.
pub struct Prange {
    pub file: String,
    pub line: u32,
    /// Why it always runs in order, if it does.
    pub obstacle: Option<String>,
}

/// What the translator knows of its host.
#[derive(Default)]
pub struct Host {
    /// The module of each unit.
    pub units: Vec<ModuleId>,
    /// The names by which the host knows some values.
    pub labels: Vec<(Value, Rc<str>)>,
    /// Why a value of the host's cannot be used, by its foreign name.
    pub obstacles: HashMap<String, Complaint>,
    pub takes_seed: bool,
}

pub fn compile(call: &HostedCall) -> Result<HostedProgram, Diagnostics> {
    let (sources, definitions) = (Sources::new(None), Arena::new());
    let mut translator = Translator::new(&sources);
    let mut linkage = translator.translate_hosted(call, &definitions)?;
    place_forks(&mut linkage, call);
    let has_drawn = |name: &&str| {
        let module = translator.module_ids.get(&format!("xvmlib.{name}")).copied().flatten();
        let state = module.map(|module| Subject::Global(module, "._state".into()));
        state.is_some_and(|state| translator.inferred_ids.contains_key(&state))
    };
    let prange = |(at, obstacle): (&Position, &Option<String>)| {
        let module = &translator.modules[at.module];
        let line = LineCursor::new(module.text).advance_to(at.range.start().to_usize()).line;
        Prange { file: module.path.clone(), line, obstacle: obstacle.clone() }
    };
    Ok(HostedProgram {
        program: crate::entry::verified(linkage, "this call")?,
        generators: GENERATORS.into_iter().filter(has_drawn).collect(),
        takes_seed: translator.host.takes_seed,
        pranges: translator.pass.pranges.iter().map(prange).collect(),
    })
}

fn place_forks(linkage: &mut Linkage, call: &HostedCall) {
    for op in linkage.routines.iter_mut().flat_map(|routine| &mut routine.ops) {
        let Action::Fork(_, placement) = &mut op.action else { continue };
        let Placement { requires, rank, .. } = Rc::make_mut(placement);
        *requires = match (requires.take(), call.requires.as_deref()) {
            (Some(own), Some(more)) => Some(format!("({own}) && ({more})").into()),
            (own, more) => own.or(more.map(Rc::from)),
        };
        *rank = rank.take().or(call.rank.as_deref().map(Rc::from));
    }
}

/// Finds the first function.
struct Finder(Option<Stmt>);

impl Visitor<'_> for Finder {
    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::FunctionDef(_) => _ = self.0.get_or_insert_with(|| statement.clone()),
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &Expr) {
        if expression.is_lambda_expr() {
            let (value, range) = (Box::new(expression.clone()), expression.range());
            self.0 = Some(Stmt::Expr(StmtExpr { node_index: Default::default(), range, value }));
        }
    }
}

/// The host has evaluated the defaults already.
fn link_defaults(parameters: &mut Parameters, links: &[(String, String)]) {
    let Parameters { posonlyargs, args, kwonlyargs, .. } = parameters;
    for it in posonlyargs.iter_mut().chain(args.iter_mut()).chain(kwonlyargs.iter_mut()) {
        let (id, range) = (format!(".{}", it.parameter.name), it.range);
        it.default = links.iter().any(|link| link.0 == id).then(|| {
            let (node_index, ctx) = (Default::default(), ExprContext::Load);
            Box::new(Expr::Name(ExprName { node_index, range, id: id.as_str().into(), ctx }))
        });
    }
}

fn definition(body: &[Stmt], links: &[(String, String)]) -> Option<Stmt> {
    let mut finder = Finder(None);
    finder.visit_body(body);
    let mut found = finder.0?;
    let parameters = match &mut found {
        Stmt::FunctionDef(def) => Some(&mut def.parameters),
        other => other.as_expr_stmt_mut()?.value.as_lambda_expr_mut()?.parameters.as_mut(),
    };
    parameters.into_iter().for_each(|parameters| link_defaults(parameters, links));
    Some(found)
}

impl<'a> Translator<'a> {
    fn translate_hosted(
        &mut self,
        call: &'a HostedCall,
        definitions: &'a Arena<Stmt>,
    ) -> Result<Linkage, Diagnostics> {
        let entry = self.add_module("__main__", ENTRY.into(), call.entry.clone(), false);
        for unit in &call.units {
            let (path, text) = unit.source.clone().unwrap_or_default();
            let id = self.add_module(&unit.name, path, text, false);
            self.host.units.push(id);
            let it = &mut self.modules[id];
            // Whatever the function is called, its name means the host's global.
            it.scope = Some(Rc::new(Scope::new(None, Body::Statements(&[]))));
            match definition(it.body, &unit.links) {
                Some(found) => it.body = std::slice::from_ref(definitions.alloc(found)),
                None => _ = self.module_ids.insert(unit.name.clone(), Some(id)),
            }
            self.link(id, entry, &unit.links);
        }
        let passing = self.find_module(PASSING).ok().flatten();
        self.module_ids.insert("_xvm".into(), passing);
        self.translate().map_err(|refusals| self.diagnostics(refusals))
    }

    fn link(&mut self, unit: ModuleId, entry: ModuleId, links: &'a [(String, String)]) {
        for (name, variable) in links {
            let global = self.inferred_id(Subject::Global(entry, variable.as_str().into()));
            self.inferred_ids.insert(Subject::Global(unit, name.as_str().into()), global);
            self.modules[entry].rebound.insert(variable);
            self.modules[unit].rebound.insert(name);
            let scope = self.modules[unit].scope.as_mut().and_then(Rc::get_mut);
            scope.expect("it is new").locals.insert(name);
        }
    }

    /// Whether it is a value of the host's that cannot be used.
    pub fn is_obstacle(&self, value: &Value) -> bool {
        matches!(value, Value::Foreign(it) if self.host.obstacles.contains_key(&it.0))
    }

    /// An obstacle may be handed on, but a program cannot give it to the library.
    pub fn check_argument(&self, callee: &Value, value: &Value) -> Flow<()> {
        let is_own = |def: usize| !self.defs[def].is_library;
        let is_handed_on = self.frame().is_library
            || self.frame().at.module == 0
            || callee.any(
                &mut |it| matches!(it, &Value::Compound(Form::Function(def), _) if is_own(def)),
            );
        if is_handed_on && self.is_obstacle(value) { Ok(()) } else { self.check_usable(value) }
    }

    /// The function or the module that a unit stands for.
    pub fn unit_value(&mut self, module: ModuleId) -> Flow<Value> {
        let Some(definition) = self.modules[module].body.first() else {
            return Ok(Value::Module(module));
        };
        let at = Position { module, range: definition.range() };
        self.at_top_level(at, |this| {
            let frame = this.routine.frame;
            this.routine.frames[frame].is_library = false;
            match definition {
                Stmt::FunctionDef(def) => this.undecorated_function(def),
                other => this.expression(&other.as_expr_stmt().expect("it is a lambda").value),
            }
        })
    }
}
