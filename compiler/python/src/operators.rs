//! Which code an operator runs, by the types of its operands.

use crate::emit::{int, when};
use crate::flow::resolved;
use crate::ir::Operand;
use crate::numbers::kind_of;
use crate::refusal::Flow;
use crate::translator::Translator;
use crate::value::{Category, Form, Kind, Scalar, Value};
use ruff_python_ast::{CmpOp, Operator, UnaryOp};
use xvm_bytecode::Condition;

/// A tuple, or a list that is written out, is repeated when compiling up to this length.
const MAX_REPEATED: usize = 1024;
const MAX_REPEATED_LIST: usize = 6;

const COMPLEXES: &str = "xvmlib.builtins.complexes";

type Operation<'o, 'a> = &'o mut dyn FnMut(&mut Translator<'a>, &Value, &Value) -> Flow<Value>;

pub fn is_text(value: &Value) -> bool {
    matches!(value, Value::Str(_) | Value::Compound(Form::Text | Form::Choice, _))
}

fn has_complex(a: &Value, b: &Value) -> bool {
    kind_of(a)
        .zip(kind_of(b))
        .is_some_and(|(a, b)| a.category().max(b.category()) == Category::Complex)
}

/// As in an annotation or for `isinstance`. A union of types is a tuple of them.
fn is_type(value: &Value) -> bool {
    match value {
        Value::Compound(Form::Tuple, items) => {
            !items.is_empty() && items.iter().all(|it| is_type(it) || *it == Value::Ellipsis)
        }
        _ => matches!(value, Value::Class(_) | Value::None),
    }
}

impl<'a> Translator<'a> {
    fn with_members(&mut self, a: &Value, b: &Value, operation: Operation<'_, 'a>) -> Flow<Value> {
        self.check_usable(a).and(self.check_usable(b))?;
        self.split_union(a, &mut |this, a| {
            this.split_union(b, &mut |this, b| operation(this, &a, &b))
        })
    }

    pub fn binary(&mut self, op: Operator, a: &Value, b: &Value) -> Flow<Value> {
        if op == Operator::Mod
            && let Value::Str(format) = a
        {
            return self.percent_format(format, b);
        }
        self.with_members(a, b, &mut |this, a, b| this.binary_of_members(op, a, b))
    }

    fn binary_of_members(&mut self, op: Operator, a: &Value, b: &Value) -> Flow<Value> {
        if let Some(result) = self.arithmetic(op, a, b)? {
            return Ok(result);
        }
        let repeats = |count: &Value, length: usize, most: usize| {
            Some(count.as_int()?.max(0) as usize)
                .filter(|count| count.saturating_mul(length) <= most)
        };
        match (op, a, b) {
            _ if has_complex(a, b) => {
                return self.call_library(
                    COMPLEXES,
                    "complex_binary",
                    [Value::str(op.as_str()), a.clone(), b.clone()],
                );
            }
            (Operator::Add, ..) if is_text(a) && is_text(b) => {
                return Ok(crate::text::joined([a.clone(), b.clone()]));
            }
            (Operator::Add, Value::Compound(form, _), Value::Compound(other, _))
                if let Some((first, second)) = self.items(a).zip(self.items(b))
                    && (*form == Form::List) == (*other == Form::List) =>
            {
                return Ok(Value::compound(
                    if *form == Form::List { Form::List } else { Form::Tuple },
                    [first, second].concat(),
                ));
            }
            (Operator::Mult, Value::Str(text), count)
            | (Operator::Mult, count, Value::Str(text))
                if let Some(count) = repeats(count, text.len(), 10 * MAX_REPEATED) =>
            {
                return Ok(Value::str(&text.repeat(count)));
            }
            (
                Operator::Mult,
                &Value::Compound(form @ (Form::Tuple | Form::List), ref items),
                count,
            )
            | (
                Operator::Mult,
                count,
                &Value::Compound(form @ (Form::Tuple | Form::List), ref items),
            ) if let Some(count) = repeats(
                count,
                items.len(),
                if form == Form::List { MAX_REPEATED_LIST } else { MAX_REPEATED },
            ) =>
            {
                let items =
                    items.iter().map(|item| self.force(item.clone())).collect::<Flow<Vec<_>>>()?;
                return Ok(Value::compound(form, std::iter::repeat_n(items, count).flatten()));
            }
            (Operator::BitOr, ..)
                if is_type(a) && is_type(b) && (a, b) != (&Value::None, &Value::None) =>
            {
                return Ok(Value::tuple([a.clone(), b.clone()]));
            }
            _ => {}
        }
        match self.either_method((op.dunder(), op.reflected_dunder()), a, b)? {
            Some(result) => Ok(result),
            None => self.unsupported(op.as_str(), a, b),
        }
    }

    /// Asks the first operand, and then the second. Beside an array, a list is asked last.
    fn either_method(
        &mut self,
        (direct, reflected): (&str, &str),
        a: &Value,
        b: &Value,
    ) -> Flow<Option<Value>> {
        let mut order = [(direct, a, b), (reflected, b, a)];
        if self.type_name(b) == "numpy.ndarray" && matches!(&*self.type_name(a), "list" | "tuple") {
            order.reverse();
        }
        for (name, receiver, other) in order {
            if let Some(method) = self.special_method(receiver, name)? {
                let result = self.call_with(&method, [other.clone()])?;
                if result != Value::NotImplemented {
                    return Ok(Some(result));
                }
            }
        }
        Ok(None)
    }

    fn unsupported<T>(&self, op: &str, a: &Value, b: &Value) -> Flow<T> {
        let help = if is_text(a) || is_text(b) {
            "strings are not data in xvm; to print a number in a text, use an f-string"
        } else {
            ""
        };
        self.wrong_type(
            format!(
                "unsupported operand type(s) for {op}: '{}' and '{}'",
                self.type_name(a),
                self.type_name(b)
            ),
            help,
        )
    }

    pub fn in_place(&mut self, op: Operator, a: &Value, b: &Value) -> Flow<Value> {
        self.split_union(a, &mut |this, a| match this
            .declared_class(&a)
            .map(|_| this.special_method(&a, op.in_place_dunder()))
            .transpose()?
            .flatten()
        {
            Some(method) => {
                this.check_usable(b).and_then(|()| this.call_with(&method, [b.clone()]))
            }
            None => this.binary(op, &a, b),
        })
    }

    pub fn unary(&mut self, op: UnaryOp, operand: &Value) -> Flow<Value> {
        self.check_usable(operand)?;
        self.split_union(operand, &mut |this, operand| {
            if let Some(result) = this.unary_arithmetic(op, &operand)? {
                return Ok(result);
            }
            let name = match op {
                UnaryOp::USub => "__neg__",
                UnaryOp::UAdd => "__pos__",
                _ => "__invert__",
            };
            match (op, &operand, this.special_method(&operand, name)?) {
                (UnaryOp::USub, Value::Compound(Form::Complex(_), _), _) => {
                    this.call_library(COMPLEXES, "complex_neg", [operand])
                }
                (UnaryOp::UAdd, Value::Compound(Form::Complex(_), _), _) => Ok(operand),
                (.., Some(method)) => this.call_with(&method, []),
                _ => this.wrong_type(
                    format!(
                        "bad operand type for unary {}: '{}'",
                        op.as_str(),
                        this.type_name(&operand)
                    ),
                    "",
                ),
            }
        })
    }

    pub fn negation(&mut self, value: &Value) -> Flow<Value> {
        let truth = self.truth(value)?;
        Ok(Value::scalar(
            Kind::Bool,
            match self.routine.test {
                Some((reg, comparison, [a, b], moves))
                    if Some(reg) == truth.reg && moves == self.routine.moves =>
                {
                    let opposite =
                        crate::ir::Comparison { when: comparison.when.negated(), ..comparison };
                    self.test(opposite, Scalar::new(Kind::Float, a), Scalar::new(Kind::Float, b))
                }
                _ => self.test(when(Condition::Equal), truth, int(Operand::int(0))),
            },
        ))
    }

    pub fn compare(&mut self, op: CmpOp, a: &Value, b: &Value) -> Flow<Value> {
        match op {
            CmpOp::IsNot | CmpOp::NotIn => {
                let result = self.compare(op.negate(), a, b)?;
                self.negation(&result)
            }
            CmpOp::In => {
                self.check_usable(a).and(self.check_usable(b))?;
                let result = match (a, b) {
                    (Value::Str(part), Value::Str(whole)) => Value::bool(whole.contains(&**part)),
                    _ => self.call_library(
                        "xvmlib.builtins.iteration",
                        "contains",
                        [b.clone(), a.clone()],
                    )?,
                };
                self.as_bool(&result)
            }
            // One comparison of the tag does for a union.
            CmpOp::Is if let (Value::Union(tag, members), Value::None) = (resolved(a), b) => {
                let none = members.iter().position(|member| *member == Value::None);
                let is_none = none.map(|none| {
                    self.test(when(Condition::Equal), *tag, int(Operand::int(none as i64)))
                });
                Ok(Value::scalar(Kind::Bool, is_none.unwrap_or(Operand::int(0))))
            }
            CmpOp::Is => self.with_members(a, b, &mut |this, a, b| this.identity(a, b)),
            _ => self.with_members(a, b, &mut |this, a, b| this.compare_members(op, a, b)),
        }
    }

    fn compare_members(&mut self, op: CmpOp, a: &Value, b: &Value) -> Flow<Value> {
        if let Some(result) = self.compare_numbers(op, a, b)? {
            return Ok(result);
        }
        if has_complex(a, b) {
            return self.call_library(
                COMPLEXES,
                "complex_binary",
                [Value::str(op.as_str()), a.clone(), b.clone()],
            );
        }
        if is_text(a) && is_text(b) {
            return self.compare_texts(op, a, b);
        }
        let names = match op {
            CmpOp::Eq => ("__eq__", "__eq__"),
            CmpOp::NotEq => ("__ne__", "__ne__"),
            CmpOp::Lt => ("__lt__", "__gt__"),
            CmpOp::LtE => ("__le__", "__ge__"),
            CmpOp::Gt => ("__gt__", "__lt__"),
            _ => ("__ge__", "__le__"),
        };
        match (self.either_method(names, a, b)?, op) {
            (Some(result), _) => Ok(result),
            (None, CmpOp::Eq) => self.identity(a, b),
            (None, CmpOp::NotEq) => {
                let equal = self.compare_members(CmpOp::Eq, a, b)?;
                self.negation(&equal)
            }
            _ => self.wrong_type(
                format!(
                    "'{}' not supported between instances of '{}' and '{}'",
                    op.as_str(),
                    self.type_name(a),
                    self.type_name(b)
                ),
                "",
            ),
        }
    }

    fn identity(&mut self, a: &Value, b: &Value) -> Flow<Value> {
        // This comes first, so that asking about a lazy array does not compute it.
        let name = self.type_name(a);
        if name != self.type_name(b) {
            return Ok(Value::bool(false));
        }
        let (a, b) = (&self.force(a.clone())?, &self.force(b.clone())?);
        let same = |this: &mut Self, a: Operand, b: Operand| {
            Ok(Value::scalar(Kind::Bool, this.test(when(Condition::Equal), int(a), int(b))))
        };
        match (a, b) {
            (Value::Reference(a), Value::Reference(b)) => same(self, a.operand(), b.operand()),
            (Value::Scalar(a), Value::Scalar(b)) if a.kind.category() == Category::Bool => {
                same(self, a.operand(), b.operand())
            }
            (Value::Compound(_, a), Value::Compound(_, b)) if name == "list" => {
                self.identity(&a[0], &b[0])
            }
            _ if a.leaves().is_empty() && b.leaves().is_empty() && kind_of(a).is_none() => {
                Ok(Value::bool(a.exact_type() == b.exact_type()))
            }
            _ if name == "numpy.ndarray" => self.refuse(
                "`is` cannot compare two arrays",
                "use `np.may_share_memory` or `np.array_equal`",
            ),
            _ => {
                self.refuse(format!("`is` cannot compare two values of type '{name}'"), "use `==`")
            }
        }
    }
}
