//! Truth, and the statements and expressions that branch on it.

use super::{Edge, resolved};
use crate::emit::{decide, int, when};
use crate::ir::Operand;
use crate::refusal::{Flow, Stop, reached};
use crate::translator::Translator;
use crate::value::{Form, Kind, Scalar, Value};
use ruff_python_ast::{BoolOp, CmpOp, Expr, ExprBoolOp, ExprCompare, ExprIf, StmtIf, UnaryOp};
use ruff_text_size::Ranged;
use xvm_bytecode::Condition;

pub enum Test {
    /// The present path goes on.
    Known(bool),
    Unknown {
        yes: Vec<Edge>,
        no: Vec<Edge>,
    },
}

impl Test {
    fn negated(self) -> Test {
        match self {
            Test::Known(truth) => Test::Known(!truth),
            Test::Unknown { yes, no } => Test::Unknown { yes: no, no: yes },
        }
    }
}

type Arm<'o, 'a> = &'o mut dyn FnMut(&mut Translator<'a>) -> Flow<Value>;

impl<'a> Translator<'a> {
    /// A scalar that is zero if the value is false.
    pub fn truth(&mut self, value: &Value) -> Flow<Scalar> {
        self.check_usable(value)?;
        let known = match resolved(value) {
            &Value::Scalar(scalar) => return Ok(scalar),
            union @ Value::Union(..) => {
                let truth = self.split_union(union, &mut |this, member| this.as_bool(&member))?;
                return self.truth(&truth);
            }
            Value::None => false,
            Value::Str(text) => !text.is_empty(),
            value if let Some(items) = self.items(value) => !items.is_empty(),
            value => match self
                .special_method(value, "__bool__")?
                .or(self.special_method(value, "__len__")?)
            {
                Some(method) => {
                    let truth = self.call_with(&method, [])?;
                    return self.truth(&truth);
                }
                None => true,
            },
        };
        Ok(Scalar::new(Kind::Bool, Operand::int(known.into())))
    }

    pub fn as_bool(&mut self, value: &Value) -> Flow<Value> {
        let truth = self.truth(value)?;
        Ok(match truth.kind {
            Kind::Bool | Kind::Numpy(xvm_bytecode::DataType::Bool) => {
                Value::Scalar(Scalar { kind: Kind::Bool, ..truth })
            }
            _ => Value::scalar(
                Kind::Bool,
                self.test(when(Condition::NotEqual), truth, int(Operand::int(0))),
            ),
        })
    }

    pub fn test_value(&mut self, value: &Value) -> Flow<Test> {
        let (truth, zero) = (self.truth(value)?, Operand::int(0));
        if let Some(known) = decide(when(Condition::NotEqual), truth, int(zero)) {
            return Ok(Test::Known(known));
        }
        let (yes, no) = match self.routine.test {
            Some((reg, comparison, operands, moves))
                if Some(reg) == truth.reg && moves == self.routine.moves =>
            {
                self.branch(comparison, operands)
            }
            _ => self.branch(when(Condition::NotEqual), [truth.operand(), zero]),
        };
        Ok(Test::Unknown { yes: vec![yes], no: vec![no] })
    }

    pub fn condition(&mut self, expression: &'a Expr) -> Flow<Test> {
        self.within(expression.range(), |this| match expression {
            Expr::UnaryOp(it) if it.op == UnaryOp::Not => {
                Ok(this.condition(&it.operand)?.negated())
            }
            Expr::BoolOp(it) => {
                let is_and = it.op == BoolOp::And;
                let all = this.conjunction(it.values.len(), &mut |this, position| {
                    this.condition(&it.values[position])
                        .map(|test| if is_and { test } else { test.negated() })
                })?;
                Ok(if is_and { all } else { all.negated() })
            }
            Expr::Compare(it) if it.ops.len() > 1 => {
                let mut left = this.forced(&it.left)?;
                this.conjunction(it.ops.len(), &mut |this, position| {
                    let right = this.forced(&it.comparators[position])?;
                    let result = this.compare(
                        it.ops[position],
                        &std::mem::replace(&mut left, right.clone()),
                        &right,
                    )?;
                    this.test_value(&result)
                })
            }
            _ => {
                let value = this.expression(expression)?;
                let mut test = this.test_value(&value)?;
                this.narrow(expression, &mut test);
                Ok(test)
            }
        })
    }

    /// Notes on each path what a test for `None` has shown of a variable.
    fn narrow(&self, expression: &Expr, test: &mut Test) {
        let Test::Unknown { yes, no } = test else { return };
        let (name, if_none, if_other) = match expression {
            Expr::Name(name) => (name, None, yes),
            Expr::Compare(ExprCompare { left, ops, comparators, .. })
                if comparators[0].is_none_literal_expr() =>
            {
                match (&**left, ops[0]) {
                    (Expr::Name(name), CmpOp::Is) => (name, Some(yes), no),
                    (Expr::Name(name), CmpOp::IsNot) => (name, Some(no), yes),
                    _ => return,
                }
            }
            _ => return,
        };
        let Some(slot @ (frame, position)) = self.find_slot(&name.id) else { return };
        let Value::Union(tag, members) = self.slot(slot) else { return };
        let Some(none) = members.iter().position(|member| *member == Value::None) else { return };
        for (edges, member) in
            [(if_none, none), ((members.len() == 2).then_some(if_other), usize::from(none == 0))]
        {
            let narrowed = Scalar { reg: tag.reg, ..int(Operand::int(member as i64)) };
            for edge in edges.into_iter().flatten() {
                edge.env[frame].set(position, Value::Union(narrowed, members.clone()));
            }
        }
    }

    fn conjunction(
        &mut self,
        count: usize,
        test: &mut dyn FnMut(&mut Self, usize) -> Flow<Test>,
    ) -> Flow<Test> {
        let mut failed = Vec::new();
        for position in 0..count {
            let tested = match failed.is_empty() {
                true => Some(test(self, position)?),
                false => reached(self.branching(|this| test(this, position)))?,
            };
            match tested {
                Some(Test::Known(true)) => continue,
                Some(Test::Known(false)) if failed.is_empty() => return Ok(Test::Known(false)),
                Some(Test::Known(false)) => failed.push(self.leave(Value::None)),
                Some(Test::Unknown { yes, no }) => {
                    failed.extend(no);
                    if reached(self.resume(yes))?.is_some() {
                        continue;
                    }
                }
                None => {}
            }
            return Ok(Test::Unknown { yes: Vec::new(), no: failed });
        }
        Ok(match failed.is_empty() {
            true => Test::Known(true),
            false => Test::Unknown { yes: vec![self.leave(Value::None)], no: failed },
        })
    }

    /// The test of an `if` or a `while`. If it is refused, both sides are still looked at.
    pub(super) fn statement_test(&mut self, expression: &'a Expr) -> Flow<Test> {
        if self.frame().is_library {
            return self.condition(expression);
        }
        self.recovering(|this| this.condition(expression))?.map_or_else(
            || {
                let unknown = Value::scalar(Kind::Bool, Operand::Reg(self.new_register(None)));
                self.test_value(&unknown)
            },
            Ok,
        )
    }

    pub fn either(
        &mut self,
        test: Test,
        if_true: Arm<'_, 'a>,
        if_false: Arm<'_, 'a>,
    ) -> Flow<Value> {
        let (yes, no) = match test {
            Test::Known(truth) => return if truth { if_true(self) } else { if_false(self) },
            Test::Unknown { yes, no } => (yes, no),
        };
        let flow = self.resume(yes).and_then(|_| self.branching(if_true));
        let first = self.leave_after(flow)?;
        let flow = self.resume(no).and_then(|_| self.branching(if_false));
        let second = self.leave_after(flow)?;
        self.resume(first.into_iter().chain(second).collect())
    }

    pub fn if_statement(&mut self, it: &'a StmtIf) -> Flow<()> {
        let others = it.elif_else_clauses.iter().map(|clause| (clause.test.as_ref(), &clause.body));
        let (mut ends, outer) = (Vec::new(), self.routine.branching);
        let mut flow = Ok(());
        for (test, body) in [(Some(&*it.test), &it.body)].into_iter().chain(others) {
            match test.map_or(Ok(Test::Known(true)), |test| self.statement_test(test)) {
                Ok(Test::Known(false)) => continue,
                Ok(Test::Known(true)) => flow = self.block(body),
                Ok(Test::Unknown { yes, no }) => {
                    self.routine.branching = outer + 1;
                    let taken = self.resume(yes).and_then(|_| self.block(body));
                    ends.extend(self.leave_after(taken.map(|()| Value::None))?);
                    flow = self.resume(no).map(drop);
                    if flow.is_ok() {
                        continue;
                    }
                }
                Err(stop) => flow = Err(stop),
            }
            break;
        }
        self.routine.branching = outer;
        if ends.is_empty() {
            return flow;
        }
        ends.extend(self.leave_after(flow.map(|()| Value::None))?);
        self.resume(ends).map(drop)
    }

    pub fn if_expression(&mut self, it: &'a ExprIf) -> Flow<Value> {
        let test = self.condition(&it.test)?;
        self.either(test, &mut |this| this.expression(&it.body), &mut |this| {
            this.expression(&it.orelse)
        })
    }

    pub fn bool_expression(&mut self, it: &'a ExprBoolOp, position: usize) -> Flow<Value> {
        if position + 1 == it.values.len() {
            return self.expression(&it.values[position]);
        }
        let value = self.forced(&it.values[position])?;
        let test = self.test_value(&value)?;
        let is_and = it.op == BoolOp::And;
        let test = if is_and { test } else { test.negated() };
        self.either(test, &mut |this| this.bool_expression(it, position + 1), &mut |this| {
            // What is true is not `None`.
            this.split_union(&value, &mut |this, member| match member {
                Value::None if !is_and => this.unreachable(),
                member => Ok(member),
            })
        })
    }

    /// The value of `a < b < c`, from the operator at `position` on.
    pub fn chain(&mut self, it: &'a ExprCompare, left: Value, position: usize) -> Flow<Value> {
        let right = self.forced(&it.comparators[position])?;
        let result = self.compare(it.ops[position], &left, &right)?;
        if position + 1 == it.ops.len() {
            return Ok(result);
        }
        let test = self.test_value(&result)?;
        self.either(test, &mut |this| this.chain(it, right.clone(), position + 1), &mut |_| {
            Ok(result.clone())
        })
    }

    /// Ends a path that no run takes.
    pub fn unreachable<T>(&mut self) -> Result<T, Stop> {
        self.raise("RuntimeError", "this value has never been stored")
    }

    /// The items of a tuple of any kind, or of a list that is written out.
    pub fn items<'v>(&self, value: &'v Value) -> Option<&'v [Value]> {
        match value {
            Value::Compound(Form::Tuple | Form::List, items) => Some(items),
            &Value::Compound(Form::Record(class), ref items)
                if self.classes[class].is_named_tuple =>
            {
                Some(items)
            }
            _ => None,
        }
    }
}
