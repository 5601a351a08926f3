//! The tree of an expression. An ad is part of it, since an expression may hold one as a record.

mod ad;

pub use ad::Ad;

use crate::Name;

/// A parsed expression. It is no deeper than a small multiple of [`MAX_DEPTH`](crate::MAX_DEPTH), so
/// it is safe to walk by recursion.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Undefined,
    Error,
    Bool(bool),
    Int(i64),
    Real(f64),
    String(String),
    /// `Memory`, or `TARGET.Memory`.
    Attribute(Option<Side>, Name),
    List(Vec<Expr>),
    Record(Box<Ad>),
    Call(Name, Vec<Expr>),
    /// `record.field`.
    Select(Box<Expr>, Name),
    /// `list[0]`.
    Subscript(Box<[Expr; 2]>),
    Unary(UnaryOp, Box<Expr>),
    /// Operators applied from left to right. Flat, so that a long `||` list is not a deep tree.
    Chain(Box<Expr>, Vec<(BinaryOp, Expr)>),
    /// `condition ? then : otherwise`.
    Conditional(Box<[Expr; 3]>),
    /// `a ?: b`, which is `b` where `a` is undefined.
    Fallback(Box<[Expr; 2]>),
}

impl Expr {
    /// The parts that `&&` joins, all of which must hold for the whole to hold.
    pub fn clauses(&self) -> Vec<Expr> {
        let Expr::Chain(first, rest) = self else { return vec![self.clone()] };
        // Operators come in order of precedence, so any `&&` follows all that bind tighter.
        let (tighter, joined) = rest
            .split_at(rest.partition_point(|(op, _)| op.precedence() > BinaryOp::And.precedence()));
        if joined.last().is_none_or(|(op, _)| *op != BinaryOp::And) {
            return vec![self.clone()];
        }
        let mut clauses = Expr::chain((**first).clone(), tighter.to_vec()).clauses();
        clauses.extend(joined.iter().flat_map(|(_, operand)| operand.clauses()));
        clauses
    }

    /// Calls `visit` on this expression and each one inside it, except those inside a record.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        let inside: &[Expr] = match self {
            Expr::List(items) | Expr::Call(_, items) => items,
            Expr::Select(operand, _) | Expr::Unary(_, operand) => std::slice::from_ref(operand),
            Expr::Subscript(operands) | Expr::Fallback(operands) => &**operands,
            Expr::Conditional(operands) => &**operands,
            Expr::Chain(first, rest) => {
                first.walk(visit);
                return rest.iter().for_each(|(_, operand)| operand.walk(visit));
            }
            _ => &[],
        };
        inside.iter().for_each(|operand| operand.walk(visit));
    }

    pub(crate) fn chain(first: Expr, rest: Vec<(BinaryOp, Expr)>) -> Expr {
        if rest.is_empty() { first } else { Expr::Chain(Box::new(first), rest) }
    }
}

impl From<bool> for Expr {
    fn from(value: bool) -> Expr {
        Expr::Bool(value)
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Expr {
        Expr::Int(value)
    }
}

impl From<f64> for Expr {
    fn from(value: f64) -> Expr {
        Expr::Real(value)
    }
}

impl From<&str> for Expr {
    fn from(value: &str) -> Expr {
        Expr::String(value.into())
    }
}

/// Of the two ads in a match, the one that an expression belongs to or the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    My,
    Target,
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
}

impl BinaryOp {
    /// Higher binds tighter.
    pub(crate) fn precedence(self) -> u8 {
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
        }
    }
}
