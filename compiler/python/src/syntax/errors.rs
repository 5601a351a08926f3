//! The syntax errors that CPython finds only after it has parsed a file, such as a `break` outside a loop.

use super::{Body, Names};
use foldhash::HashMap;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ModModule, Parameters, PythonVersion, Stmt};
use ruff_python_parser::Parsed;
use ruff_python_parser::semantic_errors::{
    LazyImportContext, SemanticSyntaxChecker, SemanticSyntaxContext, SemanticSyntaxError,
};
use ruff_text_size::TextRange;
use std::cell::RefCell;

/// Each with its message. After an error of the parser's, the tree cannot be trusted to show more.
pub fn syntax_errors(text: &str, parsed: &Parsed<ModModule>) -> Vec<(String, TextRange)> {
    if let Some(error) = parsed.errors().first() {
        return vec![(error.error.to_string(), error.location)];
    }
    let mut walk = Walk { text, ..Walk::default() };
    walk.visit_body(&parsed.syntax().body);
    walk.errors.into_inner()
}

#[derive(Default)]
struct Walk<'a> {
    text: &'a str,
    checker: SemanticSyntaxChecker,
    /// The functions and classes around the present code.
    scopes: Vec<Scope<'a>>,
    is_in_loop: bool,
    errors: RefCell<Vec<(String, TextRange)>>,
}

#[derive(Default)]
struct Scope<'a> {
    is_function: bool,
    is_async: bool,
    parameters: Option<&'a Parameters>,
    body: &'a [Stmt],
    globals: HashMap<&'a str, TextRange>,
}

impl Scope<'_> {
    fn has_parameter(&self, name: &str) -> bool {
        self.parameters.is_some_and(|parameters| parameters.includes(name))
    }
}

impl<'a> Walk<'a> {
    fn enter(&mut self, scope: Scope<'a>, visit: impl FnOnce(&mut Self)) {
        let was_in_loop = std::mem::take(&mut self.is_in_loop);
        self.scopes.push(scope);
        visit(self);
        self.scopes.pop();
        self.is_in_loop = was_in_loop;
    }

    fn visit_loop(&mut self, test: &'a Expr, body: &'a [Stmt], orelse: &'a [Stmt]) {
        self.visit_expr(test);
        let was_in_loop = std::mem::replace(&mut self.is_in_loop, true);
        self.visit_body(body);
        self.is_in_loop = was_in_loop;
        self.visit_body(orelse);
    }
}

impl<'a> Visitor<'a> for Walk<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let mut checker = std::mem::take(&mut self.checker);
        checker.visit_stmt(statement, self);
        self.checker = checker;
        let walk = |this: &mut Self| visitor::walk_stmt(this, statement);
        match statement {
            Stmt::FunctionDef(it) => {
                let (is_async, parameters) = (it.is_async, Some(&*it.parameters));
                let declared =
                    it.body.iter().filter_map(Stmt::as_global_stmt).flat_map(|it| &it.names);
                let globals = declared.rev().map(|name| (name.as_str(), name.range)).collect();
                // Decorators, defaults and annotations belong to the scope outside.
                it.decorator_list.iter().for_each(|it| self.visit_decorator(it));
                self.visit_parameters(&it.parameters);
                it.returns.iter().for_each(|it| self.visit_annotation(it));
                self.enter(
                    Scope { is_function: true, is_async, parameters, body: &it.body, globals },
                    |this| this.visit_body(&it.body),
                )
            }
            Stmt::ClassDef(_) => self.enter(Scope::default(), walk),
            Stmt::For(it) => self.visit_loop(&it.iter, &it.body, &it.orelse),
            Stmt::While(it) => self.visit_loop(&it.test, &it.body, &it.orelse),
            _ => walk(self),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        let mut checker = std::mem::take(&mut self.checker);
        checker.visit_expr(expression, self);
        self.checker = checker;
        let walk = |this: &mut Self| visitor::walk_expr(this, expression);
        match expression {
            Expr::Lambda(_) => self.enter(Scope { is_function: true, ..Scope::default() }, walk),
            _ => walk(self),
        }
    }
}

impl SemanticSyntaxContext for Walk<'_> {
    fn report_semantic_error(&self, error: SemanticSyntaxError) {
        self.errors.borrow_mut().push((error.to_string(), error.range));
    }

    fn source(&self) -> &str {
        self.text
    }

    fn python_version(&self) -> PythonVersion {
        PythonVersion::latest()
    }

    fn global(&self, name: &str) -> Option<TextRange> {
        self.scopes.last()?.globals.get(name).copied()
    }

    fn has_nonlocal_binding(&self, name: &str) -> bool {
        self.scopes.iter().rev().skip(1).any(|scope| {
            scope.has_parameter(name)
                || Names::of(Body::Statements(scope.body)).assigned.contains_key(name)
        })
    }

    fn is_bound_parameter(&self, name: &str) -> bool {
        self.scopes.last().is_some_and(|scope| scope.has_parameter(name))
    }

    fn in_loop_context(&self) -> bool {
        self.is_in_loop
    }

    fn in_module_scope(&self) -> bool {
        self.scopes.is_empty()
    }

    fn in_function_scope(&self) -> bool {
        self.scopes.last().is_some_and(|scope| scope.is_function)
    }

    fn in_async_context(&self) -> bool {
        self.scopes.last().is_some_and(|scope| scope.is_async)
    }

    fn in_await_allowed_context(&self) -> bool {
        self.in_function_scope()
    }

    fn in_yield_allowed_context(&self) -> bool {
        self.in_function_scope()
    }

    fn in_sync_comprehension(&self) -> bool {
        false
    }

    fn in_class_body_comprehension(&self) -> bool {
        false
    }

    fn in_generator_context(&self) -> bool {
        false
    }

    fn in_notebook(&self) -> bool {
        false
    }

    fn future_annotations_or_stub(&self) -> bool {
        false
    }

    fn lazy_import_context(&self) -> Option<LazyImportContext> {
        None
    }
}
