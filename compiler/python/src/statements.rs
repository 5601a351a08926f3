//! Statements, apart from the branches and loops in `flow`.

use crate::flow::{FrameKind, Keeps, Slot, Test, resolved};
use crate::ir::Action;
use crate::refusal::{Flow, Stop};
use crate::syntax::{Body, Names};
use crate::translator::Translator;
use crate::value::{Form, Value};
use ruff_python_ast::{Expr, Stmt, StmtAssign, StmtAugAssign, StmtWith};
use ruff_text_size::Ranged;

fn writes_list(expression: &Expr) -> bool {
    match expression {
        Expr::Tuple(it) => it.iter().any(writes_list),
        Expr::BinOp(it) => writes_list(&it.left) || writes_list(&it.right),
        _ => expression.is_list_expr(),
    }
}

impl<'a> Translator<'a> {
    pub fn block(&mut self, statements: &'a [Stmt]) -> Flow<()> {
        for (position, statement) in statements.iter().enumerate() {
            let translate =
                |this: &mut Self| this.within(statement.range(), |this| this.statement(statement));
            if self.frame().is_library {
                translate(self)?;
                if let Some(slot) = self.undecided_array(statement) {
                    let mut rest = |this: &mut Self, member| {
                        this.set_slot(slot, member);
                        this.block(&statements[position + 1..]).map(|()| Value::None)
                    };
                    return self.split_union(&self.slot(slot).clone(), &mut rest).map(drop);
                }
            } else if self.recovering(translate)?.is_none() {
                self.pass_over(statement)?;
            }
        }
        Ok(())
    }

    /// The variable, if this has given it one of several types of array. The library asks about an
    /// array's type when compiling, so what follows is compiled for each.
    fn undecided_array(&self, statement: &Stmt) -> Option<Slot> {
        let slot = self.find_slot(&statement.as_assign_stmt()?.targets[0].as_name_expr()?.id)?;
        let Value::Union(_, members) = resolved(self.slot(slot)) else { return None };
        let mut types = members.iter().filter_map(|member| self.array_type(member));
        let first = types.next()?;
        types.any(|other| other != first).then_some(slot)
    }

    /// Its number of axes and its `dtype`.
    fn array_type<'v>(&self, value: &'v Value) -> Option<(usize, &'v Value)> {
        match value {
            &Value::Compound(Form::Record(class), ref fields)
                if self.descends_from(class, "ndarray") =>
            {
                Some((self.items(&fields[2])?.len(), &fields[4]))
            }
            _ => None,
        }
    }

    /// Goes on after a refused statement, so that what it would have bound causes no more errors.
    fn pass_over(&mut self, statement: &'a Stmt) -> Flow<()> {
        let names = Names::of(Body::Statements(std::slice::from_ref(statement)));
        for name in names.assigned.keys() {
            _ = self.write_name(name, Value::Refused);
        }
        match statement {
            Stmt::Return(_) | Stmt::Raise(_) if self.frame().kind != FrameKind::Module => {
                self.exit_to(self.frame().returns_to, Value::Refused)
            }
            Stmt::Try(it) => self.block(&it.body),
            Stmt::With(it) => self.block(&it.body),
            _ => Ok(()),
        }
    }

    fn statement(&mut self, statement: &'a Stmt) -> Flow<()> {
        match statement {
            Stmt::Expr(it) => self.expression_statement(&it.value),
            Stmt::Assign(it) => self.assignment(it),
            Stmt::AugAssign(it) => self.augmented_assignment(it),
            Stmt::AnnAssign(it) => it.value.iter().try_for_each(|value| {
                let value = self.assigned(value)?;
                self.assign(&it.target, value)
            }),
            Stmt::If(it) => self.if_statement(it),
            Stmt::While(it) => self.while_loop(it),
            Stmt::For(it) if !it.is_async => self.for_loop(it),
            Stmt::Break(_) => self.exit_to(self.innermost_loop().end, Value::None),
            Stmt::Continue(_) => self.exit_to(self.innermost_loop().next, Value::None),
            Stmt::Return(it) => {
                let value =
                    it.value.as_ref().map_or(Ok(Value::None), |value| self.expression(value))?;
                let value = self.returned(value)?;
                self.exit_to(self.frame().returns_to, value)
            }
            Stmt::FunctionDef(it) => {
                let function = self.define_function(it)?;
                self.write_name(&it.name, function)
            }
            Stmt::ClassDef(it) => {
                let class = self.define_class(it)?;
                self.write_name(&it.name, class)
            }
            Stmt::Raise(it) if let Some(exception) = &it.exc => {
                let exception = self.expression(exception)?;
                self.raise_value(&exception)
            }
            Stmt::Assert(it) => {
                let test: Test = self.condition(&it.test)?;
                let mut fail = |this: &mut Self| {
                    let message =
                        it.msg.as_ref().map(|message| this.expression(message)).transpose()?;
                    let exception = this.call_builtin("AssertionError", message)?;
                    this.raise_value(&exception).map(|()| Value::None)
                };
                self.either(test, &mut |_| Ok(Value::None), &mut fail).map(drop)
            }
            Stmt::Import(it) => self.import(it),
            Stmt::ImportFrom(it) => self.import_from(it),
            Stmt::Delete(it) => it.targets.iter().try_for_each(|target| self.delete(target)),
            Stmt::With(it) if !it.is_async => self.with_statement(it),
            Stmt::Pass(_) | Stmt::Global(_) | Stmt::Nonlocal(_) | Stmt::TypeAlias(_) => Ok(()),
            Stmt::Try(_) | Stmt::Raise(_) => self.refuse(
                "`try` is not supported: an exception ends the job",
                "test for the case with `if` before it happens",
            ),
            Stmt::Match(_) => self.refuse("`match` is not supported", "write `if` and `elif`"),
            _ => self.refuse("this statement is not supported", ""),
        }
    }

    fn expression_statement(&mut self, expression: &'a Expr) -> Flow<()> {
        let consumer = self.frame().consumer.clone();
        match (expression, consumer) {
            (Expr::StringLiteral(_), _) => Ok(()),
            (Expr::Yield(it), Some(consumer)) => {
                let item = it.value.as_ref().map_or(Ok(Value::None), |value| self.forced(value))?;
                (consumer.step)(self, item)
            }
            (Expr::YieldFrom(it), Some(consumer)) => {
                let iterable = self.expression(&it.value)?;
                self.along(self.here(), |this| this.iterate(&iterable, &consumer))
            }
            _ => {
                let value = self.expression(expression)?;
                // Computing it may raise.
                if !self.frame().is_library && self.is_lazy_array(&value) {
                    self.force(value).map(drop)
                } else {
                    Ok(())
                }
            }
        }
    }

    fn assignment(&mut self, it: &'a StmtAssign) -> Flow<()> {
        match &it.targets[..] {
            [target @ Expr::Name(name)] => {
                let value = self.assigned(&it.value)?;
                self.check_extremum(&name.id, &value)?;
                self.assign(target, value)
            }
            [Expr::Subscript(target)] => {
                let reduction = self.element_extremum(it);
                let [value, container, key] =
                    self.operand_array([&it.value, &target.value, &target.slice])?;
                self.within(target.range, |this| {
                    this.reducing(reduction, &container, |this| {
                        this.set_item(&container, key, value)
                    })
                })
            }
            targets => {
                let value = self.assigned(&it.value)?;
                let is_unpacked = matches!(targets, [Expr::Tuple(_) | Expr::List(_)]);
                let value = if is_unpacked { value } else { self.keep(value, self.frame().keeps)? };
                let writes: Vec<Slot> =
                    self.written_by(&Vec::from_iter(targets.iter().map(Body::Expression)));
                let value = self.detach(&value, &writes);
                targets.iter().try_for_each(|target| self.assign(target, value.clone()))
            }
        }
    }

    /// A list that the library writes out itself may change, so it goes to the heap.
    fn assigned(&mut self, expression: &'a Expr) -> Flow<Value> {
        match self.frame().keeps {
            Keeps::Lists | Keeps::All if writes_list(expression) => self.forced(expression),
            _ => self.expression(expression),
        }
    }

    pub fn assign(&mut self, target: &'a Expr, value: Value) -> Flow<()> {
        let targets = match target {
            Expr::Name(name) => return self.write_name(&name.id, value),
            Expr::Tuple(it) => &it.elts,
            Expr::List(it) => &it.elts,
            _ => {
                let value = self.force(value)?;
                return self.within(target.range(), |this| match target {
                    Expr::Attribute(it) => {
                        let object = this.forced(&it.value)?;
                        this.set_attribute(&object, &it.attr, value)
                    }
                    Expr::Subscript(it) => {
                        let [container, key] = this.operand_array([&it.value, &it.slice])?;
                        this.set_item(&container, key, value)
                    }
                    _ => this.refuse("this cannot be assigned to", ""),
                });
            }
        };
        let items = match targets.iter().position(Expr::is_starred_expr) {
            _ if value == Value::Refused => vec![Value::Refused; targets.len()],
            Some(star) => {
                let counts = [star, targets.len() - star - 1].map(|count| Value::int(count as i64));
                let parts = self.call_library(
                    "xvmlib.builtins.iteration",
                    "unpack_starred",
                    [value].into_iter().chain(counts),
                )?;
                self.unpack(&parts, targets.len())?
            }
            None => self.unpack(&value, targets.len())?,
        };
        let targets = targets
            .iter()
            .map(|target| target.as_starred_expr().map_or(target, |starred| &starred.value));
        targets.zip(items).try_for_each(|(target, item)| {
            self.along(target.start(), |this| this.assign(target, item))
        })
    }

    pub fn unpack(&mut self, value: &Value, count: usize) -> Flow<Vec<Value>> {
        match self.items(resolved(value)) {
            Some(items) if items.len() == count => Ok(items.to_vec()),
            Some(items) if items.len() > count => {
                self.raise("ValueError", &format!("too many values to unpack (expected {count})"))
            }
            Some(items) => self.raise(
                "ValueError",
                &format!("not enough values to unpack (expected {count}, got {})", items.len()),
            ),
            None => {
                let items = self.call_library(
                    "xvmlib.builtins.iteration",
                    "unpack",
                    [value.clone(), Value::int(count as i64)],
                )?;
                self.unpack(&items, count)
            }
        }
    }

    fn augmented_assignment(&mut self, it: &'a StmtAugAssign) -> Flow<()> {
        let reduction = self.reduction_of(it.op);
        match &*it.target {
            Expr::Name(name) => {
                let [old, value] = [self.read_name(&name.id)?, self.expression(&it.value)?];
                let value = self.reduced_operand(reduction, &old, value)?;
                let new =
                    self.reducing(reduction, &old, |this| this.in_place(it.op, &old, &value))?;
                self.write_name(&name.id, new)
            }
            Expr::Attribute(target) => {
                let object = self.forced(&target.value)?;
                let [old, value] =
                    [self.attribute(&object, &target.attr)?, self.expression(&it.value)?];
                let new = self.in_place(it.op, &old, &value)?;
                // An array or a list has changed in place, and parallel code could not store it again.
                if new == old && !old.leaves().is_empty() && self.declared_class(&old).is_some() {
                    return Ok(());
                }
                self.set_attribute(&object, &target.attr, new)
            }
            Expr::Subscript(target) => {
                let [container, key] = self.operand_array([&target.value, &target.slice])?;
                let (container, key) = (self.force(container)?, self.force_all(key, true)?);
                let old = self.within(target.range, |this| {
                    this.reducing(reduction, &container, |this| this.item(&container, &key))
                })?;
                let value = self.expression(&it.value)?;
                let value = self.reduced_operand(reduction, &container, value)?;
                self.reducing(reduction, &container, |this| {
                    let new = this.in_place(it.op, &old, &value)?;
                    match this.special_method(&container, "__store_back__")? {
                        Some(method) => this.call_with(&method, [key, new]).map(drop),
                        None => this.set_item(&container, key, new),
                    }
                })
            }
            _ => self.refuse("this cannot be assigned to", ""),
        }
    }

    fn delete(&mut self, target: &'a Expr) -> Flow<()> {
        match target {
            Expr::Subscript(it) => {
                let [container, key] = self.operand_array([&it.value, &it.slice])?;
                self.call_method(&container, "__delitem__", [key]).map(drop)
            }
            Expr::Name(name) => {
                self.read_name(&name.id)?;
                self.write_name(&name.id, Value::Unbound)
            }
            Expr::Tuple(it) => it.elts.iter().try_for_each(|target| self.delete(target)),
            _ => self.refuse("an attribute cannot be deleted", "assign `None` to it"),
        }
    }

    /// Only for what says how NumPy treats overflow.
    fn with_statement(&mut self, it: &'a StmtWith) -> Flow<()> {
        let outer = self.routine.context;
        for item in &it.items {
            let manager = self.expression(&item.context_expr)?;
            self.check_usable(&manager)?;
            match self
                .special_method(&manager, "__wraps__")?
                .filter(|_| item.optional_vars.is_none())
            {
                Some(wraps) => {
                    self.routine.context.wraps =
                        wraps.as_int().map_or(outer.wraps, |wraps| wraps != 0)
                }
                None => {
                    return self.refuse(
                        "`with` is supported only for `np.errstate`",
                        "call the object's methods yourself",
                    );
                }
            }
        }
        let flow = self.block(&it.body);
        self.routine.context = outer;
        flow
    }

    fn raise_value(&mut self, exception: &Value) -> Flow<()> {
        self.check_usable(exception)?;
        match *exception {
            Value::Union(..) => self
                .split_union(exception, &mut |this, it| this.raise_value(&it).map(|()| Value::None))
                .map(drop),
            Value::Class(_) => {
                let instance = self.call_with(exception, [])?;
                self.raise_value(&instance)
            }
            Value::Compound(Form::Record(class), ref fields)
                if self.descends_from(class, "BaseException") =>
            {
                let (message, operands) = self.quote(&fields[0])?;
                let (name, colon) =
                    (self.classes[class].name, if message.is_empty() { "" } else { ": " });
                self.emit(Action::Fail(format!("{name}{colon}{message}").into()), &operands, &[]);
                Err(Stop::Unreachable)
            }
            _ => self.wrong_type(
                "exceptions must derive from BaseException",
                "write `raise ValueError(…)`",
            ),
        }
    }
}
