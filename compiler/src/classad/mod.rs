//! The syntax of ClassAd expressions, HTCondor's language for `requires` and `rank`.

mod lexer;
mod parser;

pub use parser::{MAX_DEPTH, SyntaxError, parse};

/// A tree no deeper than a small multiple of [`MAX_DEPTH`], so it is safe to walk by recursion.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Undefined,
    Error,
    Bool(bool),
    Int(i64),
    Real(f64),
    String(String),
    Attribute(String),
    List(Vec<Expr>),
    Record(Vec<(String, Expr)>),
    Call(String, Vec<Expr>),
    /// `TARGET.Memory`.
    Select(Box<Expr>, String),
    /// `list[0]`.
    Subscript(Box<[Expr; 2]>),
    Unary(UnaryOp, Box<Expr>),
    /// Operators applied from left to right. Flat, so that a long `||` list is not a deep tree.
    Chain(Box<Expr>, Vec<(BinaryOp, Expr)>),
    /// `condition ? then : otherwise`.
    Conditional(Box<[Expr; 3]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Minus,
    Not,
    BitNot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    NotEqual,
    Is,
    IsNot,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    ShiftLeft,
    ShiftRight,
    ShiftRightLogical,
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    /// `a ?: b`, which is `b` where `a` is undefined.
    Elvis,
}

impl BinaryOp {
    /// Higher binds tighter.
    fn precedence(self) -> u8 {
        use BinaryOp::*;
        match self {
            Or => 1,
            And => 2,
            BitOr => 3,
            BitXor => 4,
            BitAnd => 5,
            Equal | NotEqual | Is | IsNot => 6,
            Less | LessOrEqual | Greater | GreaterOrEqual => 7,
            ShiftLeft | ShiftRight | ShiftRightLogical => 8,
            Add | Sub => 9,
            Mul | Div | Mod => 10,
            Elvis => 11,
        }
    }
}
