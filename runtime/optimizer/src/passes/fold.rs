//! What one node can be turned into, given the intervals of its arguments.

use crate::ir::*;
use smallvec::{SmallVec, smallvec};
use xvm_bytecode::{Bank, BinaryOp, Flag, Interval, UnaryOp};

pub enum Folded {
    /// The node is this value, and cannot fail.
    Same(NodeId),
    /// The node means the same as this operation, which fails only if it would.
    Rewritten(Op, Args),
    /// A comparison with zero, of a value that has yet to be computed.
    LowBitsClear {
        of: NodeId,
        mask: NodeId,
    },
    Unchanged,
}

pub fn fold(function: &mut Function, node: &Node, interval: impl Fn(NodeId) -> Interval) -> Folded {
    let known: Option<SmallVec<[u64; 3]>> =
        node.args.iter().map(|&arg| function.known(arg).map(|bits| bits as u64)).collect();
    if let Some(bits) = known.and_then(|args| node.op.evaluate(node.bank, &args)) {
        return Folded::Same(function.constant(node.bank, bits));
    }
    match (node.op, node.bank, &node.args[..]) {
        (Op::Binary(op), _, &[a, b]) if op.commutes() && is_out_of_order(function, a, b) => {
            Folded::Rewritten(node.op, smallvec![b, a])
        }
        (Op::Binary(BinaryOp::Or), _, &[a, b])
            if let Some(args) = strict(function, a, b).or_else(|| strict(function, b, a)) =>
        {
            Folded::Rewritten(Op::Test(Bank::Double, Relation::Less), args)
        }
        (Op::Binary(op), Bank::Int, &[a, b]) => int_binary(function, op, a, b, interval(a)),
        (Op::Binary(op), Bank::Double, &[a, b]) => double_binary(function, op, a, b),
        (Op::Unary(UnaryOp::Abs), Bank::Int, &[a]) if interval(a).low >= 0 => Folded::Same(a),
        (Op::Test(Bank::Int, Relation::Equal), _, &[a, b]) => equal(function, a, b),
        (Op::Test(Bank::Int, Relation::Less), _, &[a, b]) if a == b => {
            Folded::Same(function.int(0))
        }
        (Op::NumberToDouble, _, &[is_double, bits]) => {
            match (interval(is_double).single(), &function[bits]) {
                (Some(0), _) => Folded::Rewritten(Op::ToDouble, smallvec![bits]),
                (Some(_), Node { op: Op::Bits, args, .. }) => Folded::Same(args[0]),
                _ => Folded::Unchanged,
            }
        }
        (Op::Select, _, &[choice, yes, no]) => match interval(choice).single() {
            Some(truth) => Folded::Same(if truth != 0 { yes } else { no }),
            None if yes == no => Folded::Same(yes),
            None => Folded::Unchanged,
        },
        _ => Folded::Unchanged,
    }
}

/// Constants go last, and the rest in a fixed order, so that equal nodes look equal.
fn is_out_of_order(function: &Function, a: NodeId, b: NodeId) -> bool {
    (function.known(a).is_some(), a) > (function.known(b).is_some(), b)
}

/// The operands of a `<` that means "less or equal", by the next double after a constant.
fn strict(function: &mut Function, less: NodeId, equal: NodeId) -> Option<Args> {
    let operands = |node: NodeId, relation| match function[node].args[..] {
        [a, b] if function[node].op == Op::Test(Bank::Double, relation) => Some([a, b]),
        _ => None,
    };
    let ([a, b], same) = (operands(less, Relation::Less)?, operands(equal, Relation::Equal)?);
    (same == [a, b] || same == [b, a]).then_some(())?;
    let finite =
        |node| Some(f64::from_bits(function.known(node)? as u64)).filter(|it| it.is_finite());
    Some(match (finite(a), finite(b)) {
        (_, Some(b)) => smallvec![a, function.constant(Bank::Double, b.next_up().to_bits())],
        (a, _) => smallvec![function.constant(Bank::Double, a?.next_down().to_bits()), b],
    })
}

fn int_binary(
    function: &mut Function,
    op: BinaryOp,
    a: NodeId,
    b: NodeId,
    of_a: Interval,
) -> Folded {
    use BinaryOp::*;
    let Some(constant) = function.known(b) else { return Folded::Unchanged };
    let is_power_of_two = constant > 0 && constant.count_ones() == 1;
    let (op, a, constant) = match (op.checked(), constant) {
        (Add | Sub | Or | Xor | Shl | Shr | Sar, 0) | (Mul | Div | Pow, 1) => {
            return Folded::Same(a);
        }
        (Mod, _) if of_a.low >= 0 && of_a.high < constant => return Folded::Same(a),
        (Mul, 2) => {
            return Folded::Rewritten(
                Op::Binary(if op == Mul { Add } else { WrappingAdd }),
                smallvec![a, a],
            );
        }
        (Pow, 2) => return Folded::Rewritten(Op::Binary(Mul), smallvec![a, a]),
        (Sub, _) if constant != i64::MIN => {
            (if op == Sub { Add } else { WrappingAdd }, a, -constant)
        }
        (FloorDiv, _) if is_power_of_two => (Sar, a, constant.ilog2().into()),
        (FloorMod, _) if is_power_of_two => (And, a, constant - 1),
        (FloorDiv, 1..) if of_a.low >= 0 => (Div, a, constant),
        (FloorMod, 1..) if of_a.low >= 0 => (Mod, a, constant),
        (Div, _) if is_power_of_two && of_a.low >= 0 => (Sar, a, constant.ilog2().into()),
        (Mod, _) if is_power_of_two && of_a.low >= 0 => (And, a, constant - 1),
        (Add, _) => match function
            .constant_sum(a)
            .filter(|_| function[a].op == Op::Binary(op) && function[a].exit.is_none())
        {
            Some((base, first)) if first.checked_add(constant).is_some() => {
                (op, base, first + constant)
            }
            _ => return Folded::Unchanged,
        },
        _ => return Folded::Unchanged,
    };
    Folded::Rewritten(Op::Binary(op), smallvec![a, function.int(constant)])
}

fn double_binary(function: &mut Function, op: BinaryOp, a: NodeId, b: NodeId) -> Folded {
    const MANTISSA: u64 = (1 << 52) - 1;
    match (op, function.known(b).map(|bits| f64::from_bits(bits as u64))) {
        // The reciprocal of a power of two is exact.
        (BinaryOp::Div, Some(divisor))
            if divisor.to_bits() & MANTISSA == 0
                && divisor.is_normal()
                && divisor.recip().is_normal() =>
        {
            Folded::Rewritten(
                Op::Binary(BinaryOp::Mul),
                smallvec![a, function.constant(Bank::Double, divisor.recip().to_bits())],
            )
        }
        (BinaryOp::Mul, Some(2.0)) => Folded::Rewritten(Op::Binary(BinaryOp::Add), smallvec![a, a]),
        _ => Folded::Unchanged,
    }
}

fn equal(function: &mut Function, a: NodeId, b: NodeId) -> Folded {
    if a == b {
        return Folded::Same(function.int(1));
    }
    if is_out_of_order(function, a, b) {
        return Folded::Rewritten(Op::Test(Bank::Int, Relation::Equal), smallvec![b, a]);
    }
    match (function[a].op, &function[a].args[..], function.known(b)) {
        // This is where the flag becomes a branch.
        (Op::Order(bank), &[x, y], Some(flag)) => match Flag::ALL.get(flag as usize) {
            Some(Flag::Less) => Folded::Rewritten(Op::Test(bank, Relation::Less), smallvec![x, y]),
            Some(Flag::Greater) => {
                Folded::Rewritten(Op::Test(bank, Relation::Less), smallvec![y, x])
            }
            Some(Flag::Equal) => {
                Folded::Rewritten(Op::Test(bank, Relation::Equal), smallvec![x, y])
            }
            _ => Folded::Unchanged,
        },
        (Op::Binary(BinaryOp::Mod), &[of, divisor], Some(0)) => match function.known(divisor) {
            Some(divisor) if divisor > 0 && divisor.count_ones() == 1 => {
                Folded::LowBitsClear { of, mask: function.int(divisor - 1) }
            }
            _ => Folded::Unchanged,
        },
        _ => Folded::Unchanged,
    }
}
