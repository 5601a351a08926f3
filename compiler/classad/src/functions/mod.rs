//! The built-in functions. Each treats `undefined` and wrong types as HTCondor's library does, which
//! differs from one function to the next.

mod numbers;
mod pattern;
mod text;

use crate::{BinaryOp, Expr, Name, Value, misspelt, operators};
use std::ops::RangeInclusive;

type Function = for<'a> fn(&[Value<'a>]) -> Option<Value<'a>>;

/// Each with how many arguments it takes. `None` is an error.
const FUNCTIONS: &[(&str, RangeInclusive<usize>, Function)] = &[
    // With three arguments the evaluator does this itself, to leave one of them unevaluated.
    ("ifThenElse", 3..=3, |_| None),
    ("isUndefined", 1..=1, |all| test(all, Value::is_undefined)),
    ("isError", 1..=1, |all| test(all, Value::is_error)),
    ("isBoolean", 1..=1, |all| test(all, |value| matches!(value, Value::Bool(_)))),
    ("isInteger", 1..=1, |all| test(all, |value| matches!(value, Value::Int(_)))),
    ("isReal", 1..=1, |all| test(all, |value| matches!(value, Value::Real(_)))),
    ("isString", 1..=1, |all| test(all, |value| matches!(value, Value::String(_)))),
    ("isList", 1..=1, |all| test(all, |value| matches!(value, Value::List(_)))),
    ("isClassAd", 1..=1, |all| test(all, |value| matches!(value, Value::Record(_)))),
    ("bool", 1..=1, |all| convert(all, to_bool)),
    ("int", 1..=1, |all| convert(all, |value| numbers::rounded(value, f64::trunc))),
    ("real", 1..=1, |all| convert(all, |value| numbers::to_real(value).map(Value::Real))),
    ("string", 1..=1, |all| convert(all, |value| text::changed(value, |_| {}))),
    ("floor", 1..=1, |all| numbers::rounded(only(all)?, f64::floor)),
    ("ceiling", 1..=1, |all| numbers::rounded(only(all)?, f64::ceil)),
    ("ceil", 1..=1, |all| numbers::rounded(only(all)?, f64::ceil)),
    ("round", 1..=1, |all| numbers::rounded(only(all)?, f64::round_ties_even)),
    ("pow", 2..=2, numbers::pow),
    ("quantize", 2..=2, numbers::quantize),
    ("min", 1..=1, |all| convert(all, |list| numbers::extreme(list, BinaryOp::Less))),
    ("max", 1..=1, |all| convert(all, |list| numbers::extreme(list, BinaryOp::Greater))),
    ("sum", 1..=1, |all| convert(all, numbers::sum)),
    ("avg", 1..=1, |all| convert(all, numbers::average)),
    ("size", 1..=1, |all| convert(all, size)),
    ("strcat", 0..=usize::MAX, text::strcat),
    ("substr", 2..=3, text::substr),
    ("toLower", 1..=1, |all| convert(all, |value| text::changed(value, str::make_ascii_lowercase))),
    ("toUpper", 1..=1, |all| convert(all, |value| text::changed(value, str::make_ascii_uppercase))),
    ("strcmp", 2..=2, |all| text::compare(all, str::cmp)),
    ("stricmp", 2..=2, |all| text::compare(all, operators::compare_without_case)),
    ("regexp", 2..=3, pattern::regexp),
    ("member", 2..=2, |all| member(all, BinaryOp::Equal)),
    ("identicalMember", 2..=2, |all| member(all, BinaryOp::Is)),
    ("stringListMember", 2..=3, |all| text::list_member(all, str::eq)),
    ("stringListIMember", 2..=3, |all| text::list_member(all, str::eq_ignore_ascii_case)),
    ("stringListSize", 1..=2, text::list_size),
];

fn find(name: &Name) -> Option<&'static (&'static str, RangeInclusive<usize>, Function)> {
    FUNCTIONS.iter().find(|(known, ..)| known.eq_ignore_ascii_case(name.as_str()))
}

pub(crate) fn call<'a>(name: &Name, arguments: &[Value<'a>]) -> Value<'a> {
    find(name).and_then(|(.., function)| function(arguments)).unwrap_or(Value::Error)
}

impl Expr {
    /// What is wrong with the first call that is `error` whatever its arguments' values are.
    pub fn bad_call(&self) -> Option<String> {
        let mut found = None;
        self.walk(&mut |part| match part {
            _ if found.is_some() => {}
            Expr::Call(name, arguments) => found = check_call(name, arguments.len()).err(),
            Expr::Record(record) => found = record.iter().find_map(|(_, expr)| expr.bad_call()),
            _ => {}
        });
        found
    }
}

fn check_call(name: &Name, given: usize) -> Result<(), String> {
    let Some((known, takes, _)) = find(name) else {
        let meant = misspelt(name.as_str(), FUNCTIONS.iter().map(|(known, ..)| *known));
        let hint = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
        return Err(format!("there is no function `{name}`{hint}"));
    };
    let wanted = match (takes.start(), takes.end()) {
        _ if takes.contains(&given) => return Ok(()),
        (1, 1) => "1 argument".into(),
        (least, most) if least == most => format!("{least} arguments"),
        (least, most) => format!("{least} or {most} arguments"),
    };
    Err(format!("`{known}` takes {wanted}, not {given}"))
}

fn only<'v, 'a>(arguments: &'v [Value<'a>]) -> Option<&'v Value<'a>> {
    arguments.first().filter(|_| arguments.len() == 1)
}

fn test<'a>(arguments: &[Value<'a>], holds: fn(&Value<'a>) -> bool) -> Option<Value<'a>> {
    only(arguments).map(holds).map(Value::Bool)
}

/// A function of one argument that leaves `undefined` as it is.
fn convert<'a>(
    arguments: &[Value<'a>],
    to: fn(&Value<'a>) -> Option<Value<'a>>,
) -> Option<Value<'a>> {
    match only(arguments)? {
        Value::Undefined => Some(Value::Undefined),
        value => to(value),
    }
}

fn to_bool<'a>(value: &Value) -> Option<Value<'a>> {
    match value.as_str() {
        Some(text) => Some(text.to_ascii_lowercase().parse().map_or(Value::Undefined, Value::Bool)),
        None => value.truth().map(Value::Bool),
    }
}

fn size<'a>(value: &Value) -> Option<Value<'a>> {
    let size = match value {
        Value::String(text) => text.len(),
        Value::List(items) => items.len(),
        Value::Record(record) => record.attributes.iter().count(),
        _ => return None,
    };
    Some(Value::Int(size as i64))
}

fn member<'a>(arguments: &[Value], equal: BinaryOp) -> Option<Value<'a>> {
    match arguments {
        [_, Value::Undefined] => Some(Value::Undefined),
        [Value::Undefined, _] if equal == BinaryOp::Equal => Some(Value::Undefined),
        [Value::Error, _] if equal == BinaryOp::Equal => None,
        [Value::List(_) | Value::Record(_), _] => None,
        [wanted, Value::List(items)] => Some(Value::Bool(
            items.iter().any(|item| operators::binary(equal, wanted, item).is_true()),
        )),
        _ => None,
    }
}
