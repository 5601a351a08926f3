//! Finds the variables and fields that may be read before they are bound. Only those need a flag
//! when running.

use super::fields::Initialiser;
use super::{Body, NameSet, Names};
use foldhash::HashSet;
use foldhash::fast::FixedState;
use indexmap::IndexSet;
use ruff_python_ast::{Expr, Parameters, Stmt, StmtFunctionDef};

pub fn maybe_unbound<'a>(parameters: Option<&'a Parameters>, body: Body<'a>) -> HashSet<&'a str> {
    let mut analysis = Analysis::default();
    analysis
        .bound
        .extend(parameters.into_iter().flat_map(Parameters::iter).map(|it| it.name().as_str()));
    match body {
        Body::Statements(statements) => _ = analysis.block(statements),
        Body::Expression(_) => analysis.straight(body),
    }
    analysis.found
}

/// The fields that an `__init__` assigns before anything can read them. `members` are the class's.
pub fn surely_assigned<'a>(init: &'a StmtFunctionDef, members: &NameSet<'a>) -> NameSet<'a> {
    let Some(initialiser) = Initialiser::new(init, members) else { return NameSet::default() };
    let mut analysis = Analysis { initialiser: Some(&initialiser), ..Analysis::default() };
    let ends = analysis.block(&init.body);
    let is_sure =
        |name: &&str| !analysis.found.contains(name) && (!ends || analysis.bound.contains(name));
    initialiser.fields.iter().copied().filter(is_sure).collect()
}

#[derive(Default)]
struct Analysis<'a, 'i> {
    /// With this, the names are the fields of its `self`.
    initialiser: Option<&'i Initialiser<'a, 'i>>,
    /// On every path to here, in the order of their binding.
    bound: IndexSet<&'a str, FixedState>,
    found: HashSet<&'a str>,
}

impl<'a> Analysis<'a, '_> {
    /// Code that reads all that it reads before it binds anything.
    fn straight(&mut self, body: Body<'a>) {
        let names = self.initialiser.map_or_else(|| Names::of(body), |it| it.names(body));
        self.found.extend(names.used().filter(|name| !self.bound.contains(name)));
        self.bound.extend(names.assigned.keys().filter(|name| !names.named.contains(*name)));
    }

    fn expression(&mut self, expression: &'a Expr) {
        self.straight(Body::Expression(expression));
    }

    /// What a block that may not run binds, or `None` if it never reaches its end.
    fn branch(
        &mut self,
        first: Option<&'a Expr>,
        statements: &'a [Stmt],
    ) -> Option<HashSet<&'a str>> {
        let before = self.bound.len();
        first.into_iter().for_each(|expression| self.expression(expression));
        let ends = self.block(statements);
        let added = self.bound.drain(before..).collect();
        ends.then_some(added)
    }

    /// Says whether control may reach its end.
    fn block(&mut self, statements: &'a [Stmt]) -> bool {
        statements.iter().all(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &'a Stmt) -> bool {
        match statement {
            Stmt::If(it) => {
                self.expression(&it.test);
                let mut branches = vec![self.branch(None, &it.body)];
                let clauses = &it.elif_else_clauses;
                branches.extend(
                    clauses.iter().map(|clause| self.branch(clause.test.as_ref(), &clause.body)),
                );
                if clauses.last().is_none_or(|clause| clause.test.is_some()) {
                    return true;
                }
                let common = branches.into_iter().flatten().reduce(|a, b| &a & &b);
                return common.map(|common| self.bound.extend(common)).is_some();
            }
            Stmt::For(it) => {
                self.expression(&it.iter);
                self.branch(Some(&it.target), &it.body);
                self.branch(None, &it.orelse);
            }
            Stmt::While(it) => {
                self.expression(&it.test);
                self.branch(None, &it.body);
                self.branch(None, &it.orelse);
            }
            Stmt::With(it) => {
                it.items.iter().for_each(|item| self.expression(&item.context_expr));
                return self.block(&it.body);
            }
            Stmt::AnnAssign(it) if it.value.is_none() => {}
            Stmt::Delete(it) if self.initialiser.is_none() => {
                let names = it.targets.iter().map(|target| Names::of(Body::Expression(target)));
                names.for_each(|names| {
                    self.found.extend(names.assigned.keys().copied().chain(names.used()))
                });
            }
            _ => self.straight(Body::Statements(std::slice::from_ref(statement))),
        }
        !matches!(statement, Stmt::Return(_) | Stmt::Raise(_) | Stmt::Break(_) | Stmt::Continue(_))
    }
}
