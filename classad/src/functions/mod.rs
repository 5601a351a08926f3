//! The built-in functions. Each treats `undefined` and wrong types as HTCondor's library does, which
//! differs from one function to the next.

mod numbers;
mod pattern;
mod text;

use crate::{BinaryOp, Name, Value, operators};

type Function = for<'a> fn(&[Value<'a>]) -> Option<Value<'a>>;

/// `None` is an error.
const FUNCTIONS: &[(&str, Function)] = &[
    // With three arguments the evaluator does this itself, to leave one of them unevaluated.
    ("ifThenElse", |_| None),
    ("isUndefined", |all| test(all, Value::is_undefined)),
    ("isError", |all| test(all, Value::is_error)),
    ("isBoolean", |all| test(all, |value| matches!(value, Value::Bool(_)))),
    ("isInteger", |all| test(all, |value| matches!(value, Value::Int(_)))),
    ("isReal", |all| test(all, |value| matches!(value, Value::Real(_)))),
    ("isString", |all| test(all, |value| matches!(value, Value::String(_)))),
    ("isList", |all| test(all, |value| matches!(value, Value::List(_)))),
    ("isClassAd", |all| test(all, |value| matches!(value, Value::Record(_)))),
    ("bool", |all| convert(all, to_bool)),
    ("int", |all| convert(all, |value| numbers::rounded(value, f64::trunc))),
    ("real", |all| convert(all, |value| numbers::to_real(value).map(Value::Real))),
    ("string", |all| convert(all, |value| text::changed(value, |_| {}))),
    ("floor", |all| numbers::rounded(only(all)?, f64::floor)),
    ("ceiling", |all| numbers::rounded(only(all)?, f64::ceil)),
    ("ceil", |all| numbers::rounded(only(all)?, f64::ceil)),
    ("round", |all| numbers::rounded(only(all)?, f64::round_ties_even)),
    ("pow", numbers::pow),
    ("quantize", numbers::quantize),
    ("min", |all| convert(all, |list| numbers::extreme(list, BinaryOp::Less))),
    ("max", |all| convert(all, |list| numbers::extreme(list, BinaryOp::Greater))),
    ("sum", |all| convert(all, numbers::sum)),
    ("avg", |all| convert(all, numbers::average)),
    ("size", |all| convert(all, size)),
    ("strcat", text::strcat),
    ("substr", text::substr),
    ("toLower", |all| convert(all, |value| text::changed(value, str::make_ascii_lowercase))),
    ("toUpper", |all| convert(all, |value| text::changed(value, str::make_ascii_uppercase))),
    ("strcmp", |all| text::compare(all, str::cmp)),
    ("stricmp", |all| text::compare(all, operators::compare_without_case)),
    ("regexp", pattern::regexp),
    ("member", |all| member(all, BinaryOp::Equal)),
    ("identicalMember", |all| member(all, BinaryOp::Is)),
    ("stringListMember", |all| text::list_member(all, str::eq)),
    ("stringListIMember", |all| text::list_member(all, str::eq_ignore_ascii_case)),
    ("stringListSize", text::list_size),
];

pub fn function_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|(name, _)| *name)
}

pub(crate) fn call<'a>(name: &Name, arguments: &[Value<'a>]) -> Value<'a> {
    let function = FUNCTIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.as_str()));
    function.and_then(|(_, function)| function(arguments)).unwrap_or(Value::Error)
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
