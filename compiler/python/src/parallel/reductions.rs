//! Finds the variables and the array elements into which a `prange` only accumulates.

use super::LOOPS;
use crate::flow::FrameKind;
use crate::refusal::Flow;
use crate::syntax::{Body, Names, Scope};
use crate::translator::{Region, Translator};
use crate::value::{Category, Sharing, Value};
use indexmap::IndexMap;
use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::{Expr, Operator, Stmt, StmtAssign};
use ruff_text_size::Ranged;

#[derive(Clone, Copy, PartialEq)]
pub enum Reduction {
    Operator(Operator),
    /// `min` or `max`, and whether the variable is its last argument.
    Extremum(&'static str, bool),
}

impl Reduction {
    fn of(op: Operator) -> Option<Reduction> {
        use Operator::*;
        matches!(op, Add | Sub | Mult | BitAnd | BitOr | BitXor)
            .then_some(Reduction::Operator(if op == Sub { Add } else { op }))
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Reduction::Operator(op) => op.as_str(),
            Reduction::Extremum(name, _) => name,
        }
    }
}

impl<'a> Translator<'a> {
    /// For `target = target + x`, `target = max(target, x)` and the like: how, the inner `target`, and `x`.
    fn accumulation(&self, assign: &'a StmtAssign) -> Option<(Reduction, &'a Expr, &'a Expr)> {
        let [target] = &assign.targets[..] else { return None };
        let is_target = |it: &Expr| ComparableExpr::from(it) == ComparableExpr::from(target);
        match &*assign.value {
            Expr::BinOp(it) if is_target(&it.left) => {
                Some((Reduction::of(it.op)?, &it.left, &it.right))
            }
            Expr::BinOp(it) if is_target(&it.right) && it.op != Operator::Sub => {
                Some((Reduction::of(it.op)?, &it.right, &it.left))
            }
            Expr::Call(call)
                if let ([first, last], true) =
                    (&*call.arguments.args, call.arguments.keywords.is_empty()) =>
            {
                let name = ["min", "max"]
                    .into_iter()
                    .find(|&name| call.func.as_name_expr().is_some_and(|it| it.id == name))?;
                let module = &self.modules[self.frame().at.module];
                let is_hidden = self.find_slot(name).is_some()
                    || module.scope.as_ref()?.locals.contains(name)
                    || !module.stars.is_empty();
                let (own, other) = if is_target(first) { (first, last) } else { (last, first) };
                (is_target(own) && !is_hidden).then_some((
                    Reduction::Extremum(name, !is_target(first)),
                    own,
                    other,
                ))
            }
            _ => None,
        }
    }

    /// The variables that the body mentions only to accumulate into them, always in the same way.
    pub(super) fn find_totals(
        &self,
        body: &'a [Stmt],
        scope: &Scope<'a>,
        is_target: impl Fn(&str) -> bool,
    ) -> Vec<(&'a str, Reduction)> {
        let mut uses = IndexMap::<&str, Option<Reduction>>::new();
        let mut pending = Vec::from_iter(body.iter().rev());
        while let Some(statement) = pending.pop() {
            let (total, others) = match statement {
                Stmt::AugAssign(it)
                    if let (Expr::Name(name), Some(how)) = (&*it.target, Reduction::of(it.op)) =>
                {
                    (Some((name, how)), vec![Body::Expression(&it.value)])
                }
                Stmt::Assign(it)
                    if let Some((how, Expr::Name(name), other)) = self.accumulation(it) =>
                {
                    (Some((name, how)), vec![Body::Expression(other)])
                }
                Stmt::If(it) => {
                    pending.extend(
                        it.body
                            .iter()
                            .chain(it.elif_else_clauses.iter().flat_map(|clause| &clause.body)),
                    );
                    let tests =
                        it.elif_else_clauses.iter().filter_map(|clause| clause.test.as_ref());
                    (None, tests.chain([&*it.test]).map(Body::Expression).collect())
                }
                Stmt::For(it) => {
                    pending.extend(it.body.iter().chain(&it.orelse));
                    (None, vec![Body::Expression(&it.target), Body::Expression(&it.iter)])
                }
                Stmt::While(it) => {
                    pending.extend(it.body.iter().chain(&it.orelse));
                    (None, vec![Body::Expression(&it.test)])
                }
                _ => (None, vec![Body::Statements(std::slice::from_ref(statement))]),
            };
            if let Some((name, how)) = total {
                uses.entry(&name.id).or_insert(Some(how)).take_if(|known| *known != how);
            }
            for names in others.into_iter().map(Names::of) {
                uses.extend(
                    names.used().chain(names.assigned.keys().copied()).map(|name| (name, None)),
                );
            }
        }
        let totals = uses.into_iter().filter_map(|(name, how)| Some((name, how?)));
        totals.filter(|(name, _)| scope.locals.contains(name) && !is_target(name)).collect()
    }

    fn is_in_loop(&self) -> bool {
        matches!(self.routine.context.region, Region::Loop(_)) && !self.frame().is_library
    }

    pub fn reduction_of(&self, op: Operator) -> Option<Reduction> {
        Reduction::of(op).filter(|_| self.is_in_loop())
    }

    /// Notes the inner `a[k]` of `a[k] = max(a[k], x)`.
    pub fn element_extremum(&mut self, assign: &'a StmtAssign) -> Option<Reduction> {
        let found = self.is_in_loop().then(|| self.accumulation(assign)).flatten();
        let (reduction, own, _) =
            found.filter(|it| matches!(it.0, Reduction::Extremum(_, false)))?;
        self.routine.reduced_element = Some((own.range(), reduction));
        Some(reduction)
    }

    /// With the variable last, `max` forgets all that came before a NaN, which parts cannot do.
    pub fn check_extremum(&mut self, name: &str, value: &Value) -> Flow<()> {
        let FrameKind::Function(def) = self.frame().kind else { return Ok(()) };
        let totals = self.defs[def].parallel.iter().flat_map(|body| &body.totals);
        match totals
            .into_iter()
            .any(|total| total.0 == name && matches!(total.1, Reduction::Extremum(_, true)))
        {
            true => self.call_library(LOOPS, "check_ordered", [value.clone()]).map(drop),
            false => Ok(()),
        }
    }

    /// Translates accesses to `array` that together accumulate into it.
    pub fn reducing<T>(
        &mut self,
        reduction: Option<Reduction>,
        array: &Value,
        translate: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let Some(reduction) = reduction else { return translate(self) };
        let mut root = None;
        array.any(&mut |it| {
            if let Value::Reference(it) = it
                && let Sharing::Whole(found)
                | Sharing::Part(found)
                | Sharing::Slice { root: found, .. } = it.sharing
            {
                root = Some(found);
            }
            root.is_some()
        });
        let outer =
            std::mem::replace(&mut self.routine.reduced_root, root.map(|root| (root, reduction)));
        let result = translate(self);
        self.routine.reduced_root = outer;
        result
    }

    /// What is accumulated, computed first so that its own reads are not taken for the reduction's.
    pub fn reduced_operand(
        &mut self,
        reduction: Option<Reduction>,
        array: &Value,
        value: Value,
    ) -> Flow<Value> {
        let is_shared = |it: &Value| {
            it.any(&mut |it| matches!(it, Value::Reference(it) if it.sharing != Sharing::Private))
        };
        if reduction.is_none() || !is_shared(array) || self.type_name(array) != "numpy.ndarray" {
            return Ok(value);
        }
        // An int array cuts each partial sum of floats.
        let is_float = value.members().iter().any(|it| {
            crate::numbers::kind_of(it).is_some_and(|it| it.category() >= Category::Float)
        });
        let dtype = self.attribute(array, "dtype")?;
        if is_float
            && self.attribute(&dtype, "kind")?.as_str().is_some_and(|kind| "biu".contains(&**kind))
        {
            self.keep_in_order("it adds floats to an array of ints, which cuts each partial sum");
        }
        self.force(value)
    }
}
