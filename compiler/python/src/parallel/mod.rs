//! `prange`. Its body becomes a function of a part of the range, and is translated once to see what
//! it reads and writes. If its iterations are independent, `xvmlib.xvm.loops` forks that function.

mod accesses;
mod plan;
mod reductions;

pub use accesses::{Change, Origin, ParallelLoop, shared_as};
pub use reductions::Reduction;

use crate::calls::Parameter;
use crate::flow::FrameKind;
use crate::refusal::{Flow, Position, Refusal};
use crate::syntax::{Body, Names, Scope};
use crate::translator::{Region, Translator, digest};
use crate::value::{DefId, Form, Value};
use foldhash::HashSet;
use indexmap::IndexSet;
use ruff_python_ast::{Stmt, StmtFor};
use ruff_text_size::{Ranged, TextRange};
use std::rc::Rc;

const LOOPS: &str = "xvmlib.xvm.loops";

/// What is kept from pass to pass.
#[derive(Default)]
pub struct Parallelism {
    /// The bodies whose variables are read after their loop.
    pub in_order: HashSet<DefId>,
    /// The globals that are generators, and that forks draw from.
    generators: IndexSet<usize>,
}

pub struct LoopBody<'a> {
    statement: &'a StmtFor,
    /// The variables that it only accumulates into.
    totals: Vec<(&'a str, Reduction)>,
    /// The others that it assigns.
    private: Vec<(&'a str, TextRange)>,
}

/// Whether a `break` of this loop or a `return` is among them.
fn leaves_early(statements: &[Stmt], is_inner: bool) -> bool {
    statements.iter().any(|statement| match statement {
        Stmt::Return(_) => true,
        Stmt::Break(_) => !is_inner,
        Stmt::If(it) => {
            leaves_early(&it.body, is_inner)
                || it.elif_else_clauses.iter().any(|it| leaves_early(&it.body, is_inner))
        }
        Stmt::With(it) => leaves_early(&it.body, is_inner),
        Stmt::For(StmtFor { body, orelse, .. })
        | Stmt::While(ruff_python_ast::StmtWhile { body, orelse, .. }) => {
            leaves_early(body, true) || leaves_early(orelse, is_inner)
        }
        _ => false,
    })
}

impl<'a> Translator<'a> {
    /// `plain` translates the loop as any other.
    pub fn parallel_loop(
        &mut self,
        it: &'a StmtFor,
        range: &Value,
        plain: &mut dyn FnMut(&mut Self) -> Flow<Value>,
    ) -> Flow<Value> {
        let is_prange =
            self.declared_class(range).is_some_and(|class| self.descends_from(class, "prange"));
        if !is_prange {
            return plain(self);
        }
        let at = Position { range: it.range, ..self.frame().at };
        let mut in_order = |this: &mut Self, reason: &str| {
            this.pass.pranges.insert(at, Some(reason.into()));
            plain(this)
        };
        if matches!(self.routine.context.region, Region::Loop(_)) {
            return in_order(self, "it lies inside another `prange`");
        }
        if leaves_early(&it.body, false) {
            return in_order(self, "it has a `break` or a `return`");
        }
        let def = self.loop_def(it);
        let body = self.defs[def].parallel.clone().expect("it is a loop's");
        if self.parallelism.in_order.contains(&def)
            || body.private.iter().any(|(name, _)| self.is_seen_by_functions(name))
        {
            return in_order(self, "a variable that it assigns is read outside it");
        }
        let function = Value::compound(Form::Function(def), self.captured(def));
        let totals = body.totals.iter().map(|(name, reduction)| {
            let start = self.read_name(name)?;
            self.call_library(LOOPS, "total", [Value::str(reduction.symbol()), start])
        });
        let totals = Value::tuple(totals.collect::<Flow<Vec<_>>>()?);
        let plan = match self.plan_loop(def, &function, range, &totals)? {
            Ok(plan) => plan,
            Err(reason) => return in_order(self, &reason),
        };
        self.pass.pranges.entry(at).or_default();
        let is_ready = self.call_library(LOOPS, "is_independent", [range.clone(), plan.clone()])?;
        let test = self.test_value(&is_ready)?;
        let mut parallel = |this: &mut Self| {
            let results = this.call_library(
                LOOPS,
                "run",
                [function.clone(), range.clone(), totals.clone(), plan.clone()],
            )?;
            let slots = this.written_by(&[Body::Statements(&it.body)]);
            let results = this.detach(&results, &slots);
            for ((name, _), result) in
                body.totals.iter().zip(this.unpack(&results, body.totals.len())?)
            {
                if result != Value::None {
                    this.write_name(name, result)?;
                }
            }
            for &(name, range) in &body.private {
                let reason = this.private_variable(name, range);
                this.pass.loop_variables.insert(reason, def);
                this.find_slot(name)
                    .into_iter()
                    .for_each(|slot| this.set_slot(slot, Value::Unreadable(reason)));
            }
            this.branching(|this| this.block(&it.orelse)).map(|()| Value::None)
        };
        self.either(test, &mut parallel, plain)
    }

    fn is_seen_by_functions(&self, name: &str) -> bool {
        let module = &self.modules[self.frame().at.module];
        match self.find_slot(name) {
            Some(_) if self.frame().kind == FrameKind::Module => {
                module.file != Some(0)
                    || module.shared.contains(name)
                    || module.rebound.contains(name)
            }
            Some(slot) => matches!(self.slot(slot), Value::Compound(Form::Boxed, _)),
            None => true,
        }
    }

    fn private_variable(&mut self, name: &str, range: TextRange) -> usize {
        let refusal = self.refusal(
            format!("the iterations of this `prange` depend on each other: this may read the `{name}` of an earlier one"),
            format!("assign `{name}` first in each iteration; accumulate only with `+=`, `*=`, `min`, `max` or a bit operator; or use `range`"),
        );
        self.pass.refusals.push(Refusal { at: Position { range, ..self.at }, ..refusal });
        self.pass.refusals.len() - 1
    }

    fn loop_def(&mut self, it: &'a StmtFor) -> DefId {
        let key = (self.frame().at.module, it.range);
        if let Some(&known) = self.definitions.get(&key) {
            return known;
        }
        let mut scope = Scope::new(None, Body::Statements(&it.body));
        let targets = Names::of(Body::Expression(&it.target)).assigned;
        let totals = self.find_totals(&it.body, &scope, |name| targets.contains_key(name));
        scope.locals.extend(targets.keys());
        let place = |name: &str| {
            let own = it.body.iter().find(|it| {
                Names::of(Body::Statements(std::slice::from_ref(it))).assigned.contains_key(name)
            });
            own.map_or(it.target.range(), Ranged::range)
        };
        let private =
            scope.locals.iter().filter(|name| totals.iter().all(|total| total.0 != **name));
        let private = Vec::from_iter(private.map(|&name| (name, place(name))));
        let outer = scope.names.used().filter(|name| {
            private.iter().all(|it| it.0 != *name) && !scope.names.globals.contains(name)
        });
        let rebound = &self.modules[key.0].rebound;
        let is_in_frame = |name: &&str| {
            self.find_slot(name).is_some()
                && !(self.frame().kind == FrameKind::Module && rebound.contains(name))
        };
        let outer = IndexSet::<&str>::from_iter(outer.filter(is_in_frame));
        let parameters = ["part", "totals"]
            .map(|name| Parameter::named(self.sources.keep(format!("_prange_{name}"))));
        let def = self.new_def(
            "prange",
            it.iter.range(),
            Rc::new(parameters),
            Body::Statements(&it.body),
            scope,
        );
        let made = &mut self.defs[def];
        made.captures = outer
            .into_iter()
            .map(|name| Rc::make_mut(&mut made.names).insert_full(name).0)
            .collect();
        made.parallel = Some(Rc::new(LoopBody { statement: it, totals, private }));
        self.definitions.insert(key, def);
        def
    }

    /// Runs the iterations of its first parameter, and gives the totals, which start as its second.
    pub fn parallel_body(&mut self, body: &LoopBody<'a>) -> Flow<Value> {
        let (part, starts) = (self.slot((0, 0)).clone(), self.slot((0, 1)).clone());
        let starts = self.unpack(&starts, body.totals.len())?;
        for ((name, _), start) in body.totals.iter().zip(&starts).filter(|it| *it.1 != Value::None)
        {
            let slot = self.find_slot(name).expect("it is a local");
            self.bind(slot, start.clone());
        }
        for &(name, range) in &body.private {
            let (reason, slot) =
                (self.private_variable(name, range), self.find_slot(name).expect("it is a local"));
            if !matches!(self.slot(slot), Value::Compound(Form::Boxed, _)) {
                self.set_slot(slot, Value::Unreadable(reason));
            }
        }
        self.within(body.statement.range, |this| this.plain_loop(body.statement, &part, &[]))?;
        let results = body.totals.iter().zip(starts).map(|((name, _), start)| {
            if start == Value::None { Ok(start) } else { self.read_name(name) }
        });
        Ok(Value::tuple(results.collect::<Flow<Vec<_>>>()?))
    }

    fn loop_region(&self, def: DefId, function: &Value) -> u64 {
        digest((def, self.digest_without_sites(function, 0), self.routine.context.wraps))
    }

    /// The region of a loop's body, whichever task runs it.
    pub fn region_of(&self, def: DefId, function: &Value) -> Region {
        Region::Loop(self.loop_region(def, function))
    }
}
