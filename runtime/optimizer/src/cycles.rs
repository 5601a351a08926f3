//! About how many cycles scalar code takes, on a processor of today.

use crate::Target;
use crate::ir::*;
use xvm_bytecode::{Bank, BinaryOp, UnaryOp};

/// What a handler adds to its operation.
const DISPATCH: f32 = 1.4;
const MISPREDICTION: f32 = 16.0;

/// The cycles that a node takes among others that do not wait for it.
pub fn throughput(function: &Function, node: &Node, target: Target) -> f32 {
    use BinaryOp::*;
    let own = match (node.op, node.bank) {
        (Op::Const(_) | Op::Param | Op::Result(_) | Op::Order(_) | Op::Poll, _) => return 0.0,
        // A branch or a guard takes its test in.
        (Op::Test(..), _) => return 0.3,
        (Op::Binary(Div | Mod | FloorDiv | FloorMod | DivUnsigned | ModUnsigned), Bank::Int) => {
            if function.known(node.args[1]).is_some() {
                2.0
            } else {
                8.0
            }
        }
        (Op::Binary(Div) | Op::Unary(UnaryOp::Sqrt), _) => 5.0,
        (Op::Load(..) | Op::Inspect(..) | Op::Store(..), _) => 0.8,
        (Op::Draw, _) if target == Target::Handlers => 40.0,
        (Op::Draw | Op::Call(_), _) => 8.0,
        (Op::Seed | Op::Callout(_), _) => 80.0,
        (op, bank) => library_call(op, bank).unwrap_or(0.35),
    };
    own + if target == Target::Handlers { DISPATCH } else { 0.0 }
}

/// The cycles from a node's arguments to its result.
pub fn latency(function: &Function, node: &Node) -> f32 {
    use BinaryOp::*;
    match (node.op, node.bank) {
        (Op::Const(_) | Op::Param | Op::Result(_), _) => 0.0,
        (Op::Binary(Div | Mod | FloorDiv | FloorMod), Bank::Int) => {
            if function.known(node.args[1]).is_some() { 8.0 } else { 12.0 }
        }
        (Op::Binary(Div) | Op::Unary(UnaryOp::Sqrt), _) => 14.0,
        (Op::Load(..) | Op::Inspect(..) | Op::ToDouble | Op::Truncate, _) => 5.0,
        (Op::Binary(Mul | WrappingMul), _) => 3.0,
        (op, Bank::Double) => library_call(op, Bank::Double).unwrap_or(3.0),
        _ => 1.0,
    }
}

/// A branch that goes both ways is taken to be mispredicted whenever it goes the rarer one.
pub fn end(end: &End, target: Target) -> f32 {
    let dispatch = if target == Target::Handlers { DISPATCH } else { 0.0 };
    match *end {
        End::Branch { odds, .. } => 0.5 + dispatch + MISPREDICTION * 0.5 * odds.min(1.0 - odds),
        _ => 0.2,
    }
}

/// The cycles of an operation that no instruction does.
pub fn library_call(op: Op, bank: Bank) -> Option<f32> {
    use {BinaryOp::*, UnaryOp::*};
    match (op, bank) {
        (Op::Binary(Add | Sub | Mul | Div | Min | Max | CopySign), _)
        | (Op::Unary(Neg | Abs | Sqrt | Floor | Ceil | Trunc | Round | ToSingle), _) => None,
        (Op::Binary(Pow), Bank::Double) => Some(150.0),
        (Op::Binary(Pow), Bank::Int) => Some(15.0),
        (Op::Binary(_) | Op::Unary(_), Bank::Double) => Some(35.0),
        _ => None,
    }
}
