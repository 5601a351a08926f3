//! Which names a function or a module binds, and which it takes from outside.

use super::binding::maybe_unbound;
use foldhash::HashSet;
use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Comprehension, Expr, ExprContext, Parameters, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

pub type NameSet<'a> = IndexSet<&'a str, FixedState>;

#[derive(Clone, Copy)]
pub enum Body<'a> {
    Statements(&'a [Stmt]),
    Expression(&'a Expr),
}

/// The names that a piece of code mentions, with those of inner functions kept apart.
#[derive(Default)]
pub struct Names<'a> {
    /// Each with the offsets at which it is bound.
    pub assigned: IndexMap<&'a str, Vec<TextSize>, FixedState>,
    pub read: NameSet<'a>,
    pub globals: NameSet<'a>,
    pub nonlocals: NameSet<'a>,
    /// Bound by `:=`, and so in the middle of an expression.
    pub named: NameSet<'a>,
    pub closures: Vec<Closure<'a>>,
    pub has_yield: bool,
    /// The variables of the comprehensions that are being visited.
    hidden: Vec<&'a str>,
    statement_end: TextSize,
    outermost_loop: Option<TextRange>,
    arguments: Vec<TextRange>,
}

/// A function inside another, or inside a module.
pub struct Closure<'a> {
    pub name: Option<&'a str>,
    pub range: TextRange,
    /// The names that it, or a function inside it, takes from outside.
    pub free: NameSet<'a>,
    /// Those of them that it assigns through `nonlocal`.
    pub rebinds: NameSet<'a>,
    /// The module's names that it declares.
    pub globals: NameSet<'a>,
    /// A lambda that is written as an argument. It seldom outlives that call.
    pub is_argument: bool,
    outermost_loop: Option<TextRange>,
}

/// The variables of a function or a module.
pub struct Scope<'a> {
    pub names: Names<'a>,
    /// Parameters come first.
    pub locals: NameSet<'a>,
    /// Those that some path may read before it has bound them.
    pub maybe_unbound: HashSet<&'a str>,
}

impl<'a> Scope<'a> {
    pub fn new(parameters: Option<&'a Parameters>, body: Body<'a>) -> Scope<'a> {
        let (names, locals) = Names::with_locals(parameters, body);
        Scope { names, locals, maybe_unbound: maybe_unbound(parameters, body) }
    }

    /// Whether a variable may get another value after `closure` has been made.
    pub fn changes_after(&self, closure: &Closure, name: &str) -> bool {
        let offsets = self.names.assigned.get(name).map_or(&[][..], Vec::as_slice);
        let is_own_name = closure.name == Some(name) && offsets.len() == 1;
        let since = closure.outermost_loop.unwrap_or(closure.range).start();
        !is_own_name && offsets.iter().any(|&offset| offset > since)
    }
}

impl<'a> Names<'a> {
    pub fn of(body: Body<'a>) -> Names<'a> {
        let mut names = Names::default();
        match body {
            Body::Statements(statements) => names.visit_body(statements),
            Body::Expression(expression) => names.visit_expr(expression),
        }
        names
    }

    fn with_locals(parameters: Option<&'a Parameters>, body: Body<'a>) -> (Names<'a>, NameSet<'a>) {
        let names = Names::of(body);
        let parameters = parameters.into_iter().flat_map(Parameters::iter);
        let assigned = names.assigned.keys().copied();
        let assigned =
            assigned.filter(|it| !names.globals.contains(it) && !names.nonlocals.contains(it));
        let locals =
            parameters.map(|parameter| parameter.name().as_str()).chain(assigned).collect();
        (names, locals)
    }

    /// Every name that it reads, also in inner functions, or that it declares `nonlocal`.
    pub fn used(&self) -> impl Iterator<Item = &'a str> {
        let inner = self.closures.iter().flat_map(|closure| &closure.free);
        self.read.iter().chain(&self.nonlocals).chain(inner).copied()
    }

    pub(super) fn assign(&mut self, name: &'a str, offset: TextSize) {
        self.assigned.entry(name).or_default().push(offset);
    }

    fn function(
        &mut self,
        name: Option<&'a str>,
        range: TextRange,
        parameters: Option<&'a Parameters>,
        body: Body<'a>,
    ) {
        let defaults = parameters.into_iter().flat_map(Parameters::iter_non_variadic_params);
        defaults
            .filter_map(|it| it.default.as_deref())
            .for_each(|default| self.visit_expr(default));
        let (inner, locals) = Names::with_locals(parameters, body);
        let is_outer = |name: &&str| {
            !locals.contains(name) && !inner.globals.contains(name) && !self.hidden.contains(name)
        };
        let rebinds = inner.closures.iter().flat_map(|it| &it.rebinds).chain(&inner.nonlocals);
        let globals = inner.closures.iter().flat_map(|it| &it.globals).chain(&inner.globals);
        let closure = Closure {
            name,
            range,
            free: inner.used().filter(is_outer).collect(),
            rebinds: rebinds.copied().filter(is_outer).collect(),
            globals: globals.copied().collect(),
            is_argument: self.arguments.contains(&range),
            outermost_loop: self.outermost_loop,
        };
        self.closures.push(closure);
    }

    fn comprehension(&mut self, generators: &'a [Comprehension], results: &[&'a Expr]) {
        let outer = self.hidden.len();
        for generator in generators {
            self.visit_expr(&generator.iter);
            self.hidden.extend(Names::of(Body::Expression(&generator.target)).assigned.keys());
            generator.ifs.iter().for_each(|condition| self.visit_expr(condition));
        }
        results.iter().for_each(|result| self.visit_expr(result));
        self.hidden.truncate(outer);
    }
}

impl<'a> Visitor<'a> for Names<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let (end, outer_loop) = (statement.end(), self.outermost_loop);
        self.statement_end = end;
        match statement {
            Stmt::FunctionDef(def) => {
                def.decorator_list.iter().for_each(|it| self.visit_decorator(it));
                self.function(
                    Some(&def.name),
                    def.range,
                    Some(&def.parameters),
                    Body::Statements(&def.body),
                );
                self.assign(&def.name, end);
            }
            Stmt::ClassDef(class) => {
                class.decorator_list.iter().for_each(|it| self.visit_decorator(it));
                class.arguments.iter().for_each(|it| self.visit_arguments(it));
                let members = Names::of(Body::Statements(&class.body));
                self.read.extend(members.read);
                self.closures.extend(members.closures);
                self.assign(&class.name, end);
            }
            Stmt::Import(import) => {
                for alias in &import.names {
                    let name = alias.asname.as_ref().unwrap_or(&alias.name);
                    self.assign(name.split('.').next().unwrap_or(name), end);
                }
            }
            Stmt::ImportFrom(import) => {
                for alias in import.names.iter().filter(|alias| &alias.name != "*") {
                    self.assign(alias.asname.as_ref().unwrap_or(&alias.name), end);
                }
            }
            Stmt::Global(global) => self.globals.extend(global.names.iter().map(|it| it.as_str())),
            Stmt::Nonlocal(nonlocal) => {
                self.nonlocals.extend(nonlocal.names.iter().map(|it| it.as_str()))
            }
            Stmt::For(_) | Stmt::While(_) => {
                self.outermost_loop = outer_loop.or(Some(statement.range()));
                self.statement_end = statement.start() + TextSize::new(1);
                visitor::walk_stmt(self, statement);
                self.outermost_loop = outer_loop;
            }
            Stmt::AugAssign(assign) => {
                self.read.extend(assign.target.as_name_expr().map(|name| name.id.as_str()));
                visitor::walk_stmt(self, statement);
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}

    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) if self.hidden.contains(&name.id.as_str()) => {}
            Expr::Name(name) if name.ctx == ExprContext::Load => _ = self.read.insert(&name.id),
            Expr::Name(name) => self.assign(&name.id, self.statement_end.max(name.end())),
            Expr::Lambda(it) => {
                self.function(None, it.range, it.parameters.as_deref(), Body::Expression(&it.body))
            }
            Expr::ListComp(it) => self.comprehension(&it.generators, &[&it.elt]),
            Expr::SetComp(it) => self.comprehension(&it.generators, &[&it.elt]),
            Expr::Generator(it) => self.comprehension(&it.generators, &[&it.elt]),
            Expr::DictComp(it) => self.comprehension(
                &it.generators,
                &Vec::from_iter(it.key.as_deref().into_iter().chain([&*it.value])),
            ),
            _ => {
                let outer = self.arguments.len();
                match expression {
                    Expr::Yield(_) | Expr::YieldFrom(_) => self.has_yield = true,
                    Expr::Named(it) => {
                        self.named.extend(it.target.as_name_expr().map(|name| name.id.as_str()))
                    }
                    Expr::Call(call) => {
                        let keywords = call.arguments.keywords.iter().map(|keyword| &keyword.value);
                        let lambdas = call
                            .arguments
                            .args
                            .iter()
                            .chain(keywords)
                            .filter(|it| it.is_lambda_expr());
                        self.arguments.extend(lambdas.map(Ranged::range));
                    }
                    _ => {}
                }
                visitor::walk_expr(self, expression);
                self.arguments.truncate(outer);
            }
        }
    }
}
