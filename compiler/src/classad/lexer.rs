//! The tokens of a ClassAd expression.

use super::{BinaryOp, BinaryOp::*};
use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\n\r]+")]
pub enum Token<'a> {
    #[regex("[0-9]+", |lexer| lexer.slice().parse().ok())]
    #[regex("0[xX][0-9a-fA-F]+", |lexer| i64::from_str_radix(&lexer.slice()[2..], 16).ok())]
    Int(i64),
    #[regex(r"([0-9]+\.[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?|[0-9]+[eE][+-]?[0-9]+", |lexer| lexer.slice().parse().ok())]
    Real(f64),
    /// With its quotes and escapes.
    #[regex(r#""([^"\\]|\\.)*""#)]
    String(&'a str),
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Name(&'a str),
    /// A name in single quotes, which may hold anything.
    #[regex(r"'([^'\\]|\\.)*'")]
    QuotedName(&'a str),
    #[token("||", |_| Or)]
    #[token("&&", |_| And)]
    #[token("|", |_| BitOr)]
    #[token("^", |_| BitXor)]
    #[token("&", |_| BitAnd)]
    #[token("==", |_| Equal)]
    #[token("!=", |_| NotEqual)]
    #[token("=?=", |_| Is)]
    #[regex("[iI][sS]", |_| Is)]
    #[token("=!=", |_| IsNot)]
    #[regex("[iI][sS][nN][tT]", |_| IsNot)]
    #[token("<", |_| Less)]
    #[token("<=", |_| LessOrEqual)]
    #[token(">", |_| Greater)]
    #[token(">=", |_| GreaterOrEqual)]
    #[token("<<", |_| ShiftLeft)]
    #[token(">>", |_| ShiftRight)]
    #[token(">>>", |_| ShiftRightLogical)]
    #[token("+", |_| Add)]
    #[token("-", |_| Sub)]
    #[token("*", |_| Mul)]
    #[token("/", |_| Div)]
    #[token("%", |_| Mod)]
    #[token("?:", |_| Elvis)]
    Operator(BinaryOp),
    #[regex(r"[!~?:.,;=(){}\[\]]", |lexer| lexer.slice().chars().next())]
    Mark(char),
}

/// The text between a token's quotes, with its escapes resolved.
pub fn unquote(quoted: &str) -> String {
    let mut chars = quoted[1..quoted.len() - 1].chars();
    let mut text = String::new();
    while let Some(c) = chars.next() {
        match (c == '\\').then(|| chars.next()).flatten() {
            None => text.push(c),
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some('r') => text.push('\r'),
            Some(escaped @ ('\\' | '"' | '\'')) => text.push(escaped),
            Some(other) => text.extend([c, other]),
        }
    }
    text
}
