//! Evaluates an expression between two ads, in bounded time and memory.

use crate::value::{Record, Scope};
use crate::{Ad, BinaryOp, Expr, Name, Side, Value, functions, operators};
use std::rc::Rc;

/// Attributes that each refer to the next twice would take for ever. Past this the value is an error.
const MAX_STEPS: usize = 200_000;
const BYTES_A_STEP: usize = 16;
/// For compiling a pattern, and for matching it.
const PATTERN_STEPS: usize = 1000;
const PATTERN_STEPS_A_BYTE: usize = 40;
/// How deeply operators and references to attributes may nest together.
const MAX_NESTING: usize = 500;

impl Expr {
    /// The value of an expression that belongs to `my`. A name with neither `MY.` nor `TARGET.` is
    /// looked up in `my` and then in `target`.
    pub fn evaluate<'a>(&'a self, my: &'a Ad, target: &'a Ad) -> Value<'a> {
        let mut evaluator = Evaluator { ads: [my, target], open: Vec::new(), steps: 0, nesting: 0 };
        let value = evaluator.value(self, &Scope { ad: 0, record: None });
        if evaluator.steps > MAX_STEPS { Value::Error } else { value }
    }
}

/// One evaluation, with the work that it has done so far.
struct Evaluator<'a> {
    ads: [&'a Ad; 2],
    /// The definitions that are being evaluated, to notice a circular one.
    open: Vec<&'a Expr>,
    steps: usize,
    nesting: usize,
}

impl<'a> Evaluator<'a> {
    fn value(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Value<'a> {
        self.steps += if self.nesting < MAX_NESTING { 1 } else { MAX_STEPS };
        if self.steps > MAX_STEPS {
            return Value::Error;
        }
        self.nesting += 1;
        let value = self.compute(expr, scope);
        self.nesting -= 1;
        self.steps += value.as_str().map_or(0, |text| text.len() / BYTES_A_STEP);
        value
    }

    fn compute(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Value<'a> {
        match expr {
            Expr::Undefined => Value::Undefined,
            Expr::Error => Value::Error,
            Expr::Bool(value) => Value::Bool(*value),
            Expr::Int(value) => Value::Int(*value),
            Expr::Real(value) => Value::Real(*value),
            Expr::String(text) => Value::String(text.into()),
            Expr::Attribute(side, name) => self.attribute(*side, name, scope),
            Expr::List(items) => {
                Value::List(items.iter().map(|item| self.value(item, scope)).collect())
            }
            Expr::Record(attributes) => {
                Value::Record(Rc::new(Record { attributes, outer: scope.clone() }))
            }
            Expr::Call(name, arguments) => self.call(name, arguments, scope),
            Expr::Select(from, name) => {
                let from = self.value(from, scope);
                self.select(&from, name)
            }
            Expr::Subscript(operands) => self.subscript(operands, scope),
            Expr::Unary(op, operand) => operators::unary(*op, self.value(operand, scope)),
            Expr::Chain(first, rest) => self.chain(first, rest, scope),
            Expr::Conditional(operands) => self.choose(operands, scope),
            Expr::Fallback(operands) => match self.value(&operands[0], scope) {
                Value::Undefined => self.value(&operands[1], scope),
                value => value,
            },
        }
    }

    fn attribute(&mut self, side: Option<Side>, name: &Name, mut scope: &Scope<'a>) -> Value<'a> {
        while let (None, Some(record)) = (side, &scope.record) {
            if let Some(definition) = record.attributes.get(name) {
                return self.definition(definition, scope);
            }
            scope = &record.outer;
        }
        let ads: &[usize] = match side {
            None => &[scope.ad, 1 - scope.ad],
            Some(Side::My) => &[scope.ad],
            Some(Side::Target) => &[1 - scope.ad],
        };
        match ads.iter().find_map(|&ad| Some((ad, self.ads[ad].get(name)?))) {
            Some((ad, definition)) => self.definition(definition, &Scope { ad, record: None }),
            None => Value::Undefined,
        }
    }

    fn definition(&mut self, definition: &'a Expr, scope: &Scope<'a>) -> Value<'a> {
        // Most attributes are constants, which cannot be circular.
        if matches!(definition, Expr::Bool(_) | Expr::Int(_) | Expr::Real(_) | Expr::String(_)) {
            return self.compute(definition, scope);
        }
        if self.open.iter().any(|&open| std::ptr::eq(open, definition)) {
            return Value::Undefined;
        }
        self.open.push(definition);
        let value = self.value(definition, scope);
        self.open.pop();
        value
    }

    fn select(&mut self, from: &Value<'a>, name: &Name) -> Value<'a> {
        self.steps += 1;
        match from {
            Value::Record(record) => {
                let inside = Scope { ad: record.outer.ad, record: Some(record.clone()) };
                self.attribute(None, name, &inside)
            }
            Value::List(items) => {
                Value::List(items.iter().map(|item| self.select(item, name)).collect())
            }
            other => other.unusable(),
        }
    }

    fn subscript(&mut self, operands: &'a [Expr; 2], scope: &Scope<'a>) -> Value<'a> {
        match operands.each_ref().map(|operand| self.value(operand, scope)) {
            [Value::List(items), Value::Int(index)] => {
                let item = usize::try_from(index).ok().and_then(|index| items.get(index));
                item.cloned().unwrap_or(Value::Error)
            }
            [record @ Value::Record(_), Value::String(name)] => {
                self.select(&record, &Name::from(&*name))
            }
            [from, index] => operators::mismatch(&from, &index),
        }
    }

    fn chain(
        &mut self,
        first: &'a Expr,
        rest: &'a [(BinaryOp, Expr)],
        scope: &Scope<'a>,
    ) -> Value<'a> {
        let mut left = self.value(first, scope);
        for (op, right) in rest {
            left = match (op, left.truth()) {
                (BinaryOp::And, Some(false)) => Value::Bool(false),
                (BinaryOp::Or, Some(true)) => Value::Bool(true),
                _ => operators::binary(*op, &left, &self.value(right, scope)),
            };
        }
        left
    }

    fn choose(
        &mut self,
        [condition, then, otherwise]: &'a [Expr; 3],
        scope: &Scope<'a>,
    ) -> Value<'a> {
        let condition = self.value(condition, scope);
        match condition.truth() {
            Some(holds) => self.value(if holds { then } else { otherwise }, scope),
            None => condition.unusable(),
        }
    }

    fn call(&mut self, name: &Name, arguments: &'a [Expr], scope: &Scope<'a>) -> Value<'a> {
        if let ("ifthenelse", Ok(operands)) = (name.lowercase(), arguments.try_into()) {
            return self.choose(operands, scope);
        }
        let arguments =
            Vec::from_iter(arguments.iter().map(|argument| self.value(argument, scope)));
        if name.lowercase() == "regexp" {
            let text = arguments.get(1).and_then(Value::as_str).unwrap_or_default();
            self.steps += PATTERN_STEPS + text.len() * PATTERN_STEPS_A_BYTE;
        }
        if self.steps > MAX_STEPS { Value::Error } else { functions::call(name, &arguments) }
    }
}
