//! The tokens of a ClassAd expression.

use crate::{BinaryOp, BinaryOp::*};
use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\n\r]+")]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
pub enum Token<'a> {
    /// Unsigned, because the smallest int is one too large until its minus sign is applied.
    #[regex("[0-9]+", |lexer| lexer.slice().parse().ok())]
    #[regex("0[xX][0-9a-fA-F]+", |lexer| u64::from_str_radix(&lexer.slice()[2..], 16).ok())]
    Int(u64),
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
    Operator(BinaryOp),
    #[regex(r"\?[ \t\n\r]*:")]
    Fallback,
    #[regex(r"[!~?:.,;=(){}\[\]]", |lexer| lexer.slice().chars().next())]
    Mark(char),
}

/// The letters that stand for control characters after a backslash.
pub const ESCAPES: [(u8, u8); 7] =
    [(b'a', 7), (b'b', 8), (b't', 9), (b'n', 10), (b'v', 11), (b'f', 12), (b'r', 13)];

/// The text between a token's quotes, with C's escapes resolved.
pub fn unquote(quoted: &str) -> String {
    let mut bytes = quoted[1..quoted.len() - 1].bytes().peekable();
    let mut text = Vec::new();
    while let Some(byte) = bytes.next() {
        text.push(match (byte == b'\\').then(|| bytes.next()).flatten() {
            None => byte,
            Some(first @ b'0'..=b'7') => {
                let octal = std::iter::from_fn(|| bytes.next_if(|b| matches!(b, b'0'..=b'7')));
                let more = if first < b'4' { 2 } else { 1 };
                octal.take(more).fold(first - b'0', |code, digit| code * 8 + (digit - b'0'))
            }
            Some(other) => {
                ESCAPES.iter().find(|(letter, _)| *letter == other).map_or(other, |e| e.1)
            }
        });
    }
    String::from_utf8_lossy(&text).into_owned()
}
