//! Which fields of `self` a piece of an `__init__` assigns, and which it may read.

use super::{Body, NameSet, Names};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, Stmt, StmtFunctionDef};
use ruff_text_size::Ranged;

pub struct Initialiser<'a, 'm> {
    /// What it calls `self`.
    object: &'a str,
    members: &'m NameSet<'a>,
    /// All that it assigns anywhere.
    pub fields: NameSet<'a>,
}

impl<'a, 'm> Initialiser<'a, 'm> {
    pub fn new(init: &'a StmtFunctionDef, members: &'m NameSet<'a>) -> Option<Self> {
        let first = init.parameters.posonlyargs.iter().chain(&init.parameters.args).next()?;
        let mut this = Initialiser { object: first.name(), members, fields: NameSet::default() };
        this.fields = this.names(Body::Statements(&init.body)).assigned.into_keys().collect();
        init.decorator_list.is_empty().then_some(this)
    }

    /// Code that lets other code see the object counts as reading every field.
    pub fn names(&self, body: Body<'a>) -> Names<'a> {
        let mut mentions = Mentions { initialiser: self, names: Names::default() };
        match body {
            Body::Statements(statements) => mentions.visit_body(statements),
            Body::Expression(expression) => mentions.visit_expr(expression),
        }
        mentions.names
    }

    fn is_object(&self, expression: &Expr) -> bool {
        expression.as_name_expr().is_some_and(|name| name.id == self.object)
    }

    /// The `x` of `self.x`, unless that may be a method or a property.
    fn field(&self, expression: &'a Expr) -> Option<&'a str> {
        let attribute = expression.as_attribute_expr().filter(|it| self.is_object(&it.value))?;
        Some(attribute.attr.as_str()).filter(|name| !self.members.contains(name))
    }
}

struct Mentions<'a, 'i> {
    initialiser: &'i Initialiser<'a, 'i>,
    names: Names<'a>,
}

impl<'a> Mentions<'a, '_> {
    fn target(&mut self, target: &'a Expr) {
        match target {
            Expr::Tuple(it) => it.elts.iter().for_each(|item| self.target(item)),
            _ if let Some(field) = self.initialiser.field(target) => {
                self.names.assign(field, target.end())
            }
            _ => self.visit_expr(target),
        }
    }

    fn read_all(&mut self) {
        self.names.read.extend(&self.initialiser.fields);
    }
}

impl<'a> Visitor<'a> for Mentions<'a, '_> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Assign(it) => {
                self.visit_expr(&it.value);
                it.targets.iter().for_each(|target| self.target(target));
            }
            Stmt::AnnAssign(it) if let Some(value) = &it.value => {
                self.visit_expr(value);
                self.target(&it.target);
            }
            Stmt::Return(_) | Stmt::FunctionDef(_) => self.read_all(),
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        match self.initialiser.field(expression) {
            Some(field) => _ = self.names.read.insert(field),
            None if self.initialiser.is_object(expression) => self.read_all(),
            None => visitor::walk_expr(self, expression),
        }
    }
}
