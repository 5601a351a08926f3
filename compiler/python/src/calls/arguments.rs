//! A call's arguments, and the parameters that they go to.

use crate::refusal::{Flow, Position, suggestion};
use crate::translator::Translator;
use crate::value::{DefId, Value};
use ruff_python_ast::{Expr, ExprCall};
use ruff_text_size::Ranged;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Arguments {
    pub positional: Vec<Value>,
    /// One that comes from a dict may be `Unbound`, and is then not given.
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
                this.check_argument(&callee, &value)?;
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
            self.within(keyword.range, |this| this.check_argument(&callee, &value))?;
            match &keyword.arg {
                Some(name) => arguments.keywords.push((name.as_str().into(), value)),
                None => {
                    let written = keywords.iter().filter_map(|it| it.arg.as_deref()).collect();
                    self.check_mapping(&keyword.value, &value)?;
                    let pairs = self.spread_keywords(&callee, value, &arguments, written)?;
                    arguments.keywords.extend(pairs);
                }
            }
        }
        self.call(&callee, arguments)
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
        let mut or_default = |this: &mut Self, position: usize, value: Value| match value {
            Value::Unbound => default(this, position)?.map_or_else(
                || {
                    let name = parameters[position].name;
                    this.wrong_type(format!("{callee}() is missing the argument '{name}'"), "")
                },
                Ok,
            ),
            value => Ok(value),
        };
        let filled = values.into_iter().enumerate().map(|(position, value)| match value {
            Some(value) if !is_library && value.members().contains(&Value::Unbound) => {
                self.split_union(&value, &mut |this, member| or_default(this, position, member))
            }
            Some(value) => Ok(value),
            None => or_default(self, position, Value::Unbound),
        });
        filled.collect()
    }
}
