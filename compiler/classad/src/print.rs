//! Writes expressions and values as text that parses back to the same.

use crate::lexer::{ESCAPES, Token};
use crate::parser::keyword;
use crate::{Ad, BinaryOp, Expr, Name, Side, UnaryOp, Value};
use logos::Logos;
use std::fmt::{self, Display, Formatter, Write};

/// Precedences beside those of the binary operators.
const CONDITIONAL: u8 = 0;
const PREFIX: u8 = 11;
const POSTFIX: u8 = 12;

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Expr::Undefined => Value::Undefined.fmt(f),
            Expr::Error => Value::Error.fmt(f),
            Expr::Bool(value) => value.fmt(f),
            Expr::Int(value) => value.fmt(f),
            Expr::Real(value) => real(*value, f),
            Expr::String(text) => quoted(text, '"', f),
            Expr::Attribute(None, name) => name.fmt(f),
            Expr::Attribute(Some(Side::My), name) => write!(f, "MY.{name}"),
            Expr::Attribute(Some(Side::Target), name) => write!(f, "TARGET.{name}"),
            Expr::List(items) => write!(f, "{{{}}}", separated(items, ", ")),
            Expr::Record(ad) => ad.fmt(f),
            Expr::Call(name, arguments) => write!(f, "{name}({})", separated(arguments, ", ")),
            Expr::Select(from, name) => write!(f, "{}.{name}", from.within(POSTFIX)),
            Expr::Subscript(pair) => write!(f, "{}[{}]", pair[0].within(POSTFIX), pair[1]),
            Expr::Fallback(pair) => {
                write!(f, "{} ?: {}", pair[0].within(POSTFIX), pair[1].within(PREFIX))
            }
            Expr::Unary(op, operand) => write!(f, "{}{}", op.symbol(), operand.within(PREFIX)),
            Expr::Chain(first, rest) => {
                first.within(rest.first().map_or(CONDITIONAL, |(op, _)| op.precedence())).fmt(f)?;
                rest.iter().try_for_each(|(op, operand)| {
                    write!(f, " {} {}", op.symbol(), operand.within(op.precedence() + 1))
                })
            }
            Expr::Conditional(parts) => {
                write!(f, "{} ? {} : {}", parts[0].within(CONDITIONAL + 1), parts[1], parts[2])
            }
        }
    }
}

impl Expr {
    /// In brackets if it binds less tightly than `precedence`.
    fn within(&self, precedence: u8) -> impl Display {
        let own = match self {
            Expr::Conditional(_) => CONDITIONAL,
            Expr::Chain(_, rest) => rest.last().map_or(CONDITIONAL, |(op, _)| op.precedence()),
            Expr::Unary(..) | Expr::Fallback(_) | Expr::Int(_) | Expr::Real(_) => PREFIX,
            _ => POSTFIX,
        };
        fmt::from_fn(move |f| if own < precedence { write!(f, "({self})") } else { self.fmt(f) })
    }
}

impl Display for Value<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Value::Undefined => f.write_str("undefined"),
            Value::Error => f.write_str("error"),
            Value::Bool(value) => value.fmt(f),
            Value::Int(value) => value.fmt(f),
            Value::Real(value) => real(*value, f),
            Value::String(text) => quoted(text, '"', f),
            Value::List(items) => write!(f, "{{{}}}", separated(items, ", ")),
            Value::Record(record) => record.attributes.fmt(f),
        }
    }
}

impl Display for Ad {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let definitions =
            Vec::from_iter(self.iter().map(|(name, expr)| format!("{name} = {expr}")));
        write!(f, "[{}]", separated(&definitions, "; "))
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let name = self.as_str();
        if Token::lexer(name).next() == Some(Ok(Token::Name(name))) && keyword(name).is_none() {
            f.write_str(name)
        } else {
            quoted(name, '\'', f)
        }
    }
}

pub fn separated(items: &[impl Display], separator: &str) -> impl Display {
    fmt::from_fn(move |f| {
        let mut separators = std::iter::once("").chain(std::iter::repeat(separator));
        items.iter().zip(&mut separators).try_for_each(|(item, before)| write!(f, "{before}{item}"))
    })
}

/// Rust's spelling of a number, with the exponent as C writes it: after `marker`, a sign and at
/// least two digits.
pub fn with_c_exponent(number: &str, marker: char) -> String {
    match number.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) => format!("{digits}{marker}{exponent:+03}"),
        _ => number.into(),
    }
}

fn real(value: f64, f: &mut Formatter) -> fmt::Result {
    match value {
        f64::INFINITY => f.write_str(r#"real("INF")"#),
        f64::NEG_INFINITY => f.write_str(r#"real("-INF")"#),
        _ if value.is_nan() => f.write_str(r#"real("NaN")"#),
        _ => f.write_str(&with_c_exponent(&format!("{value:?}"), 'e')),
    }
}

/// Control characters are escaped, so another machine's text cannot steer a terminal.
fn quoted(text: &str, quote: char, f: &mut Formatter) -> fmt::Result {
    f.write_char(quote)?;
    for c in text.chars() {
        if c == quote || c == '\\' {
            write!(f, "\\{c}")?;
        } else if let Some((letter, _)) = ESCAPES.iter().find(|(_, code)| char::from(*code) == c) {
            write!(f, "\\{}", char::from(*letter))?;
        } else if c.is_control() {
            c.encode_utf8(&mut [0; 4]).bytes().try_for_each(|byte| write!(f, "\\{byte:03o}"))?;
        } else {
            f.write_char(c)?;
        }
    }
    f.write_char(quote)
}

impl UnaryOp {
    fn symbol(self) -> char {
        match self {
            UnaryOp::Plus => '+',
            UnaryOp::Minus => '-',
            UnaryOp::Not => '!',
            UnaryOp::BitNot => '~',
        }
    }
}

impl BinaryOp {
    fn symbol(self) -> &'static str {
        use BinaryOp::*;
        match self {
            Or => "||",
            And => "&&",
            BitOr => "|",
            BitXor => "^",
            BitAnd => "&",
            Equal => "==",
            NotEqual => "!=",
            Is => "=?=",
            IsNot => "=!=",
            Less => "<",
            LessOrEqual => "<=",
            Greater => ">",
            GreaterOrEqual => ">=",
            ShiftLeft => "<<",
            ShiftRight => ">>",
            ShiftRightLogical => ">>>",
            Add => "+",
            Sub => "-",
            Mul => "*",
            Div => "/",
            Mod => "%",
        }
    }
}
