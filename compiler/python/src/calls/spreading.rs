//! `*items` and `**options` in a call. Where only the run can tell what they hold, the callee's
//! parameters say what they must hold.

use super::{Arguments, Def, Parameter, Passing};
use crate::refusal::Flow;
use crate::syntax::Body;
use crate::translator::Translator;
use crate::value::{Form, Value};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, Keyword};
use std::rc::Rc;

/// Whether a function mentions its `**` parameter only as `**name` in calls. That can then stay a
/// tuple of pairs, whose names are known when compiling.
pub(super) fn only_passes_on(body: Body, name: &str) -> bool {
    struct Search<'n>(&'n str, bool);
    impl Visitor<'_> for Search<'_> {
        fn visit_expr(&mut self, expression: &Expr) {
            self.1 &= expression.as_name_expr().is_none_or(|it| it.id != self.0);
            visitor::walk_expr(self, expression);
        }

        fn visit_keyword(&mut self, keyword: &Keyword) {
            if keyword.arg.is_some() || !keyword.value.is_name_expr() {
                visitor::walk_keyword(self, keyword);
            }
        }
    }
    let mut search = Search(name, true);
    match body {
        Body::Statements(statements) => search.visit_body(statements),
        Body::Expression(expression) => search.visit_expr(expression),
    }
    search.1
}

impl<'a> Translator<'a> {
    /// Those that a call fills, or none if they are not known.
    fn parameters_of(&mut self, callee: &Value) -> Flow<Vec<Parameter<'a>>> {
        Ok(match *callee {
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
        })
    }

    /// The arguments that `*value` stands for, beside so many others.
    pub(super) fn spread(
        &mut self,
        callee: &Value,
        value: Value,
        others: usize,
    ) -> Flow<Vec<Value>> {
        if let Some(items) = self.unroll(&value)? {
            return Ok(items);
        }
        if *callee == self.library("xvmlib.builtins", "print")?
            || *callee == self.library("xvmlib.builtins", "zip")?
        {
            return Ok(vec![self.call_library("xvmlib.builtins.text", "Spread", [value])?]);
        }
        let parameters = self.parameters_of(callee)?;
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

    /// Only a `**` parameter, here or in an outer function, is a mapping that is held as a tuple.
    pub(super) fn check_mapping(&self, expression: &Expr, value: &Value) -> Flow<()> {
        let is_named = |it: &Parameter| {
            it.passing == Passing::OtherKeywords
                && expression.as_name_expr().is_some_and(|name| name.id == it.name)
        };
        let around = |def: &&Def| def.module == self.at.module;
        if self.frame().is_library
            || self.items(value).is_none()
            || self.defs.iter().filter(around).any(|def| def.parameters.iter().any(is_named))
        {
            return Ok(());
        }
        self.wrong_type("argument after ** must be a mapping, not tuple", "")
    }

    /// The keywords that `**value` stands for, after `earlier` and beside those that are `written`.
    pub(super) fn spread_keywords(
        &mut self,
        callee: &Value,
        value: Value,
        earlier: &Arguments,
        written: Vec<&str>,
    ) -> Flow<Vec<(Rc<str>, Value)>> {
        let pair = |pair: &Value| {
            self.items(pair)
                .and_then(|it| Some((it.first()?.as_str()?.clone(), it.get(1)?.clone())))
        };
        if let Some(pairs) = self.items(&value).and_then(|pairs| pairs.iter().map(pair).collect()) {
            return Ok(pairs);
        }
        let parameters = self.parameters_of(callee)?;
        let is_spread = |it: &(_, Value)| it.1.members().contains(&Value::Unbound);
        if !self.is_programs_own(callee)
            || parameters.iter().any(|it| it.passing == Passing::OtherKeywords)
            || earlier.keywords.iter().any(is_spread)
        {
            return self.refuse(
                "`**` can unpack only one dict, for a function of yours that has no `**` parameter",
                "write the keywords out",
            );
        }
        let is_open = |&(position, it): &(usize, &Parameter)| {
            (it.passing == Passing::Keyword
                || it.passing == Passing::Either && position >= earlier.positional.len())
                && !written.contains(&it.name)
                && earlier.keywords.iter().all(|(name, _)| &**name != it.name)
        };
        let names = Vec::from_iter(
            parameters.iter().enumerate().filter(is_open).map(|(_, it)| Value::str(it.name)),
        );
        let found = self.call_library(
            "xvmlib.builtins.dicts",
            "keyword_values",
            [value, Value::tuple(names.clone())],
        )?;
        let found = self.items(&found).unwrap_or_default().to_vec();
        let keywords = names.iter().filter_map(Value::as_str).zip(found).map(|(name, found)| {
            let value = self.split_union(&found, &mut |this, found| Ok(this.optional(&found)))?;
            Ok((name.clone(), value))
        });
        keywords.collect()
    }

    fn is_programs_own(&self, callee: &Value) -> bool {
        match *callee {
            Value::Compound(Form::Function(def), _) => !self.defs[def].is_library,
            Value::Compound(Form::Method, ref parts) => self.is_programs_own(&parts[0]),
            Value::Class(class) => !self.classes[class].is_library,
            _ => false,
        }
    }

    /// The item of a tuple that has one, and `Unbound` for an empty tuple.
    pub fn optional(&self, tuple: &Value) -> Value {
        self.items(tuple).and_then(<[Value]>::first).cloned().unwrap_or_default()
    }
}
