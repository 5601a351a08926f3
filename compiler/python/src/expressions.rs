//! Expressions, and the lazy values that they may give.

use crate::flow::{Keeps, has_members, resolved};
use crate::refusal::{Flow, reached};
use crate::translator::Translator;
use crate::value::{Form, Kind, Value};
use ruff_python_ast::{Expr, ExprDict, Number, UnaryOp};
use ruff_text_size::Ranged;

impl<'a> Translator<'a> {
    pub fn expression(&mut self, expression: &'a Expr) -> Flow<Value> {
        self.within(expression.range(), |this| this.evaluate(expression))
    }

    /// Its value, which is not lazy.
    pub fn forced(&mut self, expression: &'a Expr) -> Flow<Value> {
        self.within(expression.range(), |this| {
            let value = this.evaluate(expression)?;
            this.force(value)
        })
    }

    /// Its value, as a variable of the present frame would hold it.
    pub fn kept(&mut self, expression: &'a Expr) -> Flow<Value> {
        self.within(expression.range(), |this| {
            let value = this.evaluate(expression)?;
            this.keep(value, this.frame().keeps)
        })
    }

    fn evaluate(&mut self, expression: &'a Expr) -> Flow<Value> {
        match expression {
            Expr::Name(it) => self.read_name(&it.id),
            Expr::NumberLiteral(it) => self.number_literal(&it.value),
            Expr::BooleanLiteral(it) => Ok(Value::bool(it.value)),
            Expr::StringLiteral(it) => Ok(Value::str(it.value.to_str())),
            Expr::NoneLiteral(_) => Ok(Value::None),
            Expr::EllipsisLiteral(_) => Ok(Value::Ellipsis),
            Expr::FString(it) => self.f_string(it),
            Expr::Attribute(it) => {
                let object = self.expression(&it.value)?;
                self.check_public(&object, &it.attr)?;
                self.attribute(&object, &it.attr)
            }
            Expr::Subscript(it) => {
                let [container, key] = self.operand_array([&it.value, &it.slice])?;
                let reduction = self
                    .routine
                    .reduced_element
                    .filter(|it| it.0 == expression.range())
                    .map(|it| it.1);
                self.reducing(reduction, &container, |this| this.item(&container, &key))
            }
            Expr::Slice(it) => {
                let parts = [&it.lower, &it.upper, &it.step]
                    .map(|part| part.as_ref().map_or(Ok(Value::None), |it| self.forced(it)));
                let parts = parts.into_iter().collect::<Flow<Vec<_>>>()?;
                let Value::Class(slice) = self.library("xvmlib.builtins", "slice")? else {
                    unreachable!("it is a class")
                };
                Ok(Value::compound(Form::Record(slice), parts))
            }
            Expr::Call(it) => self.call_expression(it),
            Expr::BinOp(it) => {
                let [left, right] = self.operand_array([&it.left, &it.right])?;
                self.binary(it.op, &left, &right)
            }
            Expr::UnaryOp(it) if it.op == UnaryOp::Not => {
                let operand = self.expression(&it.operand)?;
                self.negation(&operand)
            }
            Expr::UnaryOp(it) => {
                let operand = self.expression(&it.operand)?;
                self.unary(it.op, &operand)
            }
            Expr::Compare(it) if it.ops.len() == 1 => {
                let [left, right] = self.operand_array([&it.left, &it.comparators[0]])?;
                self.compare(it.ops[0], &left, &right)
            }
            Expr::Compare(it) => {
                let left = self.forced(&it.left)?;
                self.chain(it, left, 0)
            }
            Expr::BoolOp(it) => self.bool_expression(it, 0),
            Expr::If(it) => self.if_expression(it),
            Expr::Named(it) => {
                let value = self.forced(&it.value)?;
                self.assign(&it.target, value.clone()).map(|()| value)
            }
            Expr::Lambda(it) => self.lambda(it),
            Expr::Tuple(it) => self.display(Form::Tuple, &it.elts),
            Expr::List(it) => self.display(Form::List, &it.elts),
            Expr::Set(it) => {
                let items = self.display(Form::List, &it.elts)?;
                self.call_builtin("set", [items])
            }
            Expr::Dict(it) => self.dict_display(it),
            Expr::ListComp(it) => {
                self.comprehension(&it.generators, vec![&it.elt], "list", "append")
            }
            Expr::SetComp(it) => self.comprehension(&it.generators, vec![&it.elt], "set", "add"),
            Expr::DictComp(it) if let Some(key) = &it.key => {
                self.comprehension(&it.generators, vec![key, &it.value], "dict", "__setitem__")
            }
            Expr::Generator(it) => self.generator_expression(it),
            Expr::Yield(_) | Expr::YieldFrom(_) => self.refuse(
                "`yield` is not supported",
                "collect the values in a list, and return that",
            ),
            Expr::BytesLiteral(_) => {
                self.refuse("strings are not data in xvm", "use an array of `uint8`")
            }
            _ => self.refuse(
                "this expression is not supported",
                "the manual's page on Python lists what is",
            ),
        }
    }

    fn number_literal(&mut self, number: &Number) -> Flow<Value> {
        match *number {
            Number::Float(float) => Ok(Value::float(float)),
            Number::Complex { real, imag } => {
                Ok(Value::compound(Form::Complex(Kind::Complex), [real, imag].map(Value::float)))
            }
            Number::Int(ref int) if let Some(small) = int.as_u64() => {
                Ok(Value::whole(small.into()))
            }
            Number::Int(ref int) => {
                let digits = int.to_string().replace('_', "").to_ascii_lowercase();
                let prefixed = [("0x", 16), ("0o", 8), ("0b", 2), ("", 10)].into_iter();
                let parsed = prefixed
                    .filter_map(|(prefix, radix)| {
                        i128::from_str_radix(digits.strip_prefix(prefix)?, radix).ok()
                    })
                    .next();
                parsed.map_or_else(
                    || {
                        self.refuse(
                            "this int is too large: an int has 64 bits",
                            "write it as a float",
                        )
                    },
                    |it| Ok(Value::Big(it)),
                )
            }
        }
    }

    /// Evaluates them in order. A lazy array is computed in its turn if what follows may change an array.
    pub fn operands(
        &mut self,
        expressions: impl IntoIterator<Item = &'a Expr>,
    ) -> Flow<Vec<Value>> {
        let (mut values, mut waiting, mut expressions) =
            (Vec::new(), Vec::new(), expressions.into_iter().peekable());
        while let Some(expression) = expressions.next() {
            let value = self.expression(expression)?;
            if expressions.peek().is_some() && self.is_lazy_array(&value) {
                waiting.push((values.len(), self.routine.effects, self.leave(Value::None)));
            }
            values.push(value);
        }
        let effects = self.routine.effects;
        for (position, _, mut place) in waiting.into_iter().filter(|it| it.1 != effects) {
            let value = values[position].clone();
            values[position] = reached(self.on_edge(&mut place, |this| this.force(value)))?
                .unwrap_or(Value::Refused);
        }
        Ok(values)
    }

    pub fn operand_array<const N: usize>(
        &mut self,
        expressions: [&'a Expr; N],
    ) -> Flow<[Value; N]> {
        Ok(self.operands(expressions)?.try_into().expect("there is a value for each"))
    }

    fn display(&mut self, form: Form, elements: &'a [Expr]) -> Flow<Value> {
        let (mut items, mut list) = (Vec::new(), None);
        for element in elements {
            let value = self
                .expression(element.as_starred_expr().map_or(element, |starred| &starred.value))?;
            let more = match element {
                Expr::Starred(_) => self.unroll(&value)?,
                _ if self.frame().keeps == Keeps::All => Some(vec![value.clone()]),
                _ => Some(vec![self.force_all(value.clone(), true)?]),
            };
            match (more, &list) {
                (Some(more), None) => items.extend(more),
                (None, _) if form == Form::Tuple => return self.unknown_length(),
                (more, _) => {
                    let target = list
                        .take()
                        .map_or_else(|| self.force(Value::compound(form, items.drain(..))), Ok)?;
                    self.call_method(&target, "extend", [more.map_or(value, Value::tuple)])?;
                    list = Some(target);
                }
            }
        }
        Ok(list.unwrap_or_else(|| Value::compound(form, items)))
    }

    pub fn unknown_length<T>(&self) -> Flow<T> {
        self.refuse(
            "the length of this tuple is not known when compiling",
            "keep it a list, or write its items out",
        )
    }

    fn dict_display(&mut self, it: &'a ExprDict) -> Flow<Value> {
        let dict = self.call_builtin("dict", [])?;
        for item in &it.items {
            let (method, key) =
                item.key.as_ref().map_or(("update", None), |key| ("__setitem__", Some(key)));
            let values = key
                .into_iter()
                .chain([&item.value])
                .map(|it| self.forced(it))
                .collect::<Flow<Vec<_>>>()?;
            self.along(item.value.start(), |this| this.call_method(&dict, method, values))?;
        }
        Ok(dict)
    }

    pub fn is_lazy(&self, value: &Value) -> bool {
        match value {
            Value::Compound(Form::List | Form::Generator | Form::Comprehension(..), _) => true,
            Value::Compound(Form::Tuple | Form::Method, items) | Value::Union(_, items) => {
                items.iter().any(|item| self.is_lazy(item))
            }
            &Value::Compound(Form::Record(class), _) => self.has_lazy_instances(class),
            _ => false,
        }
    }

    fn has_lazy_instances(&self, class: usize) -> bool {
        let it = &self.classes[class];
        it.members.defines("__force__")
            || it.bases.iter().any(|&base| self.has_lazy_instances(base))
    }

    pub fn is_lazy_array(&self, value: &Value) -> bool {
        match *value {
            Value::Compound(Form::Record(class), _) => {
                self.classes[class].is_library && self.classes[class].name == "LazyArray"
            }
            Value::Compound(Form::Method, ref parts) => self.is_lazy_array(&parts[1]),
            Value::Union(_, ref members) => members.iter().any(|member| self.is_lazy_array(member)),
            _ => false,
        }
    }

    pub fn force(&mut self, value: Value) -> Flow<Value> {
        self.force_all(value, false)
    }

    pub fn keep(&mut self, value: Value, keeps: Keeps) -> Flow<Value> {
        if keeps == Keeps::All { Ok(value) } else { self.force_all(value, keeps == Keeps::Lists) }
    }

    /// Computes the lazy values in it. With `keeps_lists`, a list that is written out stays so.
    pub fn force_all(&mut self, value: Value, keeps_lists: bool) -> Flow<Value> {
        if !self.is_lazy(&value) {
            return Ok(value);
        }
        match value {
            Value::Union(..) => {
                self.split_union(&value, &mut |this, member| this.force_all(member, keeps_lists))
            }
            Value::Compound(form @ (Form::Tuple | Form::Method | Form::List), items) => {
                let items = self.force_each(form, &items, keeps_lists)?;
                if form != Form::List || keeps_lists {
                    Ok(Value::compound(form, items))
                } else {
                    self.list_of(&items)
                }
            }
            Value::Compound(Form::Record(_), _) => self.call_method(&value, "__force__", []),
            _ => self.call_library("xvmlib.builtins.iteration", "iterator_of", [value]),
        }
    }

    /// Computes the items of a tuple or a written-out list, which itself stays as it is.
    pub fn force_items(&mut self, value: Value) -> Flow<Value> {
        match value {
            Value::Compound(form @ (Form::Tuple | Form::List), items) => {
                Ok(Value::compound(form, self.force_each(form, &items, false)?))
            }
            other => Ok(other),
        }
    }

    fn force_each(&mut self, form: Form, items: &[Value], keeps_lists: bool) -> Flow<Vec<Value>> {
        // The rows of one list share a site.
        let forced = items.iter().enumerate().map(|(position, item)| {
            self.along(position * usize::from(form != Form::List), |this| {
                this.force_all(item.clone(), keeps_lists)
            })
        });
        forced.collect()
    }

    fn list_of(&mut self, items: &[Value]) -> Flow<Value> {
        let Value::Class(list) = self.library("xvmlib.builtins", "list")? else {
            unreachable!("it is a class")
        };
        let buffer = self.new_buffer(self.here());
        self.append_all(buffer, items)?;
        Ok(Value::compound(Form::Record(list), [Value::Reference(buffer)]))
    }

    pub fn item(&mut self, container: &Value, key: &Value) -> Flow<Value> {
        match (resolved(container), self.items(resolved(container))) {
            (union, _) if has_members(union) => {
                return self.split(union, &mut |this, member| this.item(&member, key));
            }
            (Value::Foreign(_), _) => return Ok(container.clone()),
            (&Value::Class(class), _) => {
                return match self.class_member(class, "__class_getitem__")? {
                    Some(method) => self.call_with(&method, [container.clone(), key.clone()]),
                    None => Ok(container.clone()),
                };
            }
            (Value::Compound(form, _), Some(items)) => {
                let length = items.len() as i64;
                if let Some(index) = key.as_int() {
                    return match (-length..length).contains(&index) {
                        true => Ok(items[index.rem_euclid(length) as usize].clone()),
                        false => self.raise(
                            "IndexError",
                            &format!("{} index out of range", self.type_name(container)),
                        ),
                    };
                }
                if let Some(positions) = self.constant_slice(key, length) {
                    let form = if *form == Form::List { Form::List } else { Form::Tuple };
                    return Ok(Value::compound(
                        form,
                        positions.into_iter().map(|position| items[position].clone()),
                    ));
                }
            }
            _ => {}
        }
        self.check_usable(container).and(self.check_usable(key))?;
        match self.special_method(resolved(container), "__getitem__")? {
            Some(method) => self.call_with(&method, [key.clone()]),
            None => self.wrong_type(
                format!("'{}' object is not subscriptable", self.type_name(container)),
                "",
            ),
        }
    }

    /// The positions that a slice of constants takes from so many items.
    fn constant_slice(&self, key: &Value, length: i64) -> Option<Vec<usize>> {
        let &Value::Compound(Form::Record(class), ref parts) = key else { return None };
        let part = |position: usize| {
            if parts[position] == Value::None {
                Some(None)
            } else {
                parts[position].as_int().map(Some)
            }
        };
        self.descends_from(class, "slice").then_some(())?;
        let step = Some(part(2)?.unwrap_or(1)).filter(|&step| step != 0)?;
        let (low, high) = if step > 0 { (0, length) } else { (-1, length - 1) };
        let clipped =
            |bound: i64| (if bound < 0 { bound + length } else { bound }).clamp(low, high);
        let (start, stop) = if step > 0 { (low, high) } else { (high, low) };
        let (start, stop) = (part(0)?.map_or(start, clipped), part(1)?.map_or(stop, clipped));
        let positions = std::iter::successors(Some(start), |position| position.checked_add(step));
        Some(
            positions
                .take_while(|position| (stop - position).signum() == step.signum())
                .map(|it| it as usize)
                .collect(),
        )
    }

    pub fn set_item(&mut self, container: &Value, key: Value, value: Value) -> Flow<()> {
        [container, &key, &value].into_iter().try_for_each(|it| self.check_usable(it))?;
        let mut store = |this: &mut Self, container: Value| match this
            .special_method(&container, "__setitem__")?
        {
            Some(method) => {
                this.call_with(&method, [key.clone(), value.clone()]).map(|_| Value::None)
            }
            None => this.wrong_type(
                format!("'{}' object does not support item assignment", this.type_name(&container)),
                "",
            ),
        };
        self.split(container, &mut store).map(drop)
    }
}
