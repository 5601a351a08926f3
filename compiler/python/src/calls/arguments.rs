//! A call's arguments, and the parameters that they go to.

use crate::refusal::{Flow, Position, suggestion};
use crate::translator::Translator;
use crate::value::{DefId, Form, Value};
use ruff_python_ast::{Expr, ExprCall};
use ruff_text_size::Ranged;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Arguments {
    pub positional: Vec<Value>,
    pub keywords: Vec<(Rc<str>, Value)>,
}

#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub name: &'a str,
    pub passing: Passing,
    pub default: Option<&'a Expr>,
    pub annotation: Option<&'a Expr>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Passing {
    Position,
    Either,
    Rest,
    Keyword,
    /// They arrive as a tuple of names and values, which only `**` can pass on.
    OtherKeywords,
}

impl<'a> Parameter<'a> {
    pub fn named(name: &'a str) -> Parameter<'a> {
        Parameter { name, passing: Passing::Either, default: None, annotation: None }
    }
}

impl<'a> Translator<'a> {
    pub fn call_expression(&mut self, call: &'a ExprCall) -> Flow<Value> {
        let (args, keywords) = (&call.arguments.args, &call.arguments.keywords);
        let unstarred =
            args.iter().map(|it| it.as_starred_expr().map_or(it, |starred| &starred.value));
        let expressions =
            [&*call.func].into_iter().chain(unstarred).chain(keywords.iter().map(|it| &it.value));
        let mut values = self.operands(expressions)?.into_iter();
        let callee = values.next().expect("the callee is first");
        self.within(call.func.range(), |this| this.check_usable(&callee))?;
        let mut arguments = Arguments::default();
        for (expression, value) in args.iter().zip(&mut values) {
            self.within(expression.range(), |this| {
                this.check_usable(&value)?;
                match expression {
                    Expr::Starred(_) => arguments.positional.extend(this.spread(
                        &callee,
                        value,
                        args.len() + keywords.len() - 1,
                    )?),
                    _ => arguments.positional.push(value),
                }
                Ok(())
            })?;
        }
        for (keyword, value) in keywords.iter().zip(values) {
            self.within(keyword.range, |this| this.check_usable(&value))?;
            let pair = |pair: &Value| {
                self.items(pair)
                    .and_then(|it| Some((it.first()?.as_str()?.clone(), it.get(1)?.clone())))
            };
            match (
                &keyword.arg,
                self.items(&value)
                    .and_then(|pairs| pairs.iter().map(pair).collect::<Option<Vec<_>>>()),
            ) {
                (Some(name), _) => arguments.keywords.push((name.as_str().into(), value)),
                (None, Some(pairs)) => arguments.keywords.extend(pairs),
                _ => {
                    return self.refuse(
                        "`**` cannot unpack a dict",
                        "write the keywords out, or pass a `NamedTuple`",
                    );
                }
            }
        }
        self.call(&callee, arguments)
    }

    /// The arguments that `*value` stands for, beside so many others.
    fn spread(&mut self, callee: &Value, value: Value, others: usize) -> Flow<Vec<Value>> {
        if let Some(items) = self.unroll(&value)? {
            return Ok(items);
        }
        let parameters = match *callee {
            _ if *callee == self.library("xvmlib.builtins", "print")?
                || *callee == self.library("xvmlib.builtins", "zip")? =>
            {
                return Ok(vec![self.call_library("xvmlib.builtins.text", "Spread", [value])?]);
            }
            Value::Compound(Form::Function(def), _) => self.defs[def].parameters.to_vec(),
            Value::Compound(Form::Method, ref parts)
                if let Value::Compound(Form::Function(def), _) = parts[0] =>
            {
                self.defs[def].parameters.iter().skip(1).copied().collect()
            }
            Value::Class(class)
                if let Some(Value::Compound(Form::Function(def), _)) =
                    self.class_member(class, "__init__")? =>
            {
                self.defs[def].parameters.iter().skip(1).copied().collect()
            }
            Value::Class(class) if !self.classes[class].is_library => {
                self.classes[class].fields.iter().map(|it| Parameter::named(it)).collect()
            }
            Value::Compound(Form::Record(class), _) if self.descends_from(class, "ufunc") => {
                let inputs = self.attribute(callee, "inputs")?.as_int().unwrap_or(0);
                vec![Parameter::named("x"); inputs as usize]
            }
            _ => Vec::new(),
        };
        if parameters.len() <= others
            || parameters.iter().any(|it| it.passing > Passing::Either || it.default.is_some())
        {
            return self.refuse(
                "the number of these arguments is not known when compiling",
                "unpack a tuple, or pass the list itself",
            );
        }
        self.unpack(&value, parameters.len() - others)
    }

    /// A value for each parameter.
    pub(super) fn bind_arguments(
        &mut self,
        def: DefId,
        function: &Value,
        arguments: Arguments,
    ) -> Flow<Vec<Value>> {
        let it = &self.defs[def];
        let (name, module, is_library, parameters) =
            (it.name, it.module, it.is_library, it.parameters.clone());
        let Value::Compound(_, held) = function else { unreachable!("it is a function") };
        // A constructor is known by its class's name.
        let made = arguments.positional.first().filter(|_| matches!(name, "__new__" | "__init__"));
        let class = made.and_then(|it| {
            if let Value::Class(class) = it { Some(*class) } else { self.declared_class(it) }
        });
        let name = class.map_or(name, |class| self.classes[class].name);
        self.match_arguments(name, is_library, &parameters, arguments, |this, position| {
            match parameters[position].default {
                None => Ok(None),
                Some(default) if is_library => this
                    .at_top_level(Position { module, range: default.range() }, |this| {
                        this.expression(default)
                    })
                    .map(Some),
                Some(_) => Ok(Some(
                    held[parameters[..position].iter().filter(|it| it.default.is_some()).count()]
                        .clone(),
                )),
            }
        })
    }

    pub fn match_arguments(
        &mut self,
        callee: &str,
        is_library: bool,
        parameters: &[Parameter],
        Arguments { mut positional, keywords }: Arguments,
        mut default: impl FnMut(&mut Self, usize) -> Flow<Option<Value>>,
    ) -> Flow<Vec<Value>> {
        let places = parameters.iter().take_while(|it| it.passing <= Passing::Either).count();
        let position_of = |passing| parameters.iter().position(|it| it.passing == passing);
        let (given, mut other_keywords) = (positional.len(), Vec::new());
        let rest = positional.split_off(places.min(given));
        let mut values = Vec::from_iter(positional.into_iter().map(Some));
        values.resize(parameters.len(), None);
        match position_of(Passing::Rest) {
            Some(position) => values[position] = Some(Value::tuple(rest)),
            None if rest.is_empty() => {}
            None => {
                let (extra, plural) = (given - places, if given - places == 1 { "" } else { "s" });
                return self.wrong_type(
                    format!("{callee}() is given {extra} argument{plural} too many"),
                    "",
                );
            }
        }
        let takes_keyword =
            |it: &&Parameter| matches!(it.passing, Passing::Either | Passing::Keyword);
        for (name, value) in keywords {
            match parameters.iter().position(|it| it.name == &*name && takes_keyword(&it)) {
                Some(position) if values[position].is_none() => values[position] = Some(value),
                Some(_) => {
                    return self.wrong_type(
                        format!("{callee}() got multiple values for argument '{name}'"),
                        "",
                    );
                }
                None if position_of(Passing::OtherKeywords).is_some() => {
                    other_keywords.push(Value::tuple([Value::Str(name), value]))
                }
                None => {
                    let known = Vec::from_iter(
                        parameters
                            .iter()
                            .filter(takes_keyword)
                            .map(|it| it.name)
                            .filter(|it| !matches!(*it, "self" | "cls")),
                    );
                    let help = suggestion(&name, known.iter().copied())
                        .unwrap_or(format!("it takes {}", known.join(", ")));
                    let help = if known.is_empty() { String::new() } else { help };
                    return match is_library {
                        true => self
                            .refuse(format!("`{callee}` has no parameter `{name}` in xvm"), help),
                        false => self.wrong_type(
                            format!("{callee}() got an unexpected keyword argument '{name}'"),
                            help,
                        ),
                    };
                }
            }
        }
        position_of(Passing::OtherKeywords)
            .into_iter()
            .for_each(|position| values[position] = Some(Value::tuple(other_keywords.drain(..))));
        let filled = values.into_iter().enumerate().map(|(position, value)| match value {
            Some(value) => Ok(value),
            None => match default(self, position)? {
                Some(value) => Ok(value),
                None => self.wrong_type(
                    format!("{callee}() is missing the argument '{}'", parameters[position].name),
                    "",
                ),
            },
        });
        filled.collect()
    }
}
