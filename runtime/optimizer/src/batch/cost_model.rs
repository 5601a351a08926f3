//! Whether a batch beats the machine code for the same loop.
//!
//! A batch has wider vectors, no branches and few overflow checks, but passes each value through
//! memory. So it needs work that machine code is slow at.

use xvm_batch::{AffineOp, Carried, Operand, Plan, VectorOp};
use xvm_bytecode::{Bank, BinaryOp, UnaryOp};

/// About as many as a processor gets through while it waits for a sum and a division.
const HIDDEN_STEPS: usize = 12;

pub fn beats_machine_code(plan: &Plan) -> bool {
    use {BinaryOp::*, UnaryOp::*};
    let ops = || plan.steps.iter().map(|step| step.op);
    let is_light = |op| {
        matches!(
            op,
            VectorOp::Load { .. }
                | VectorOp::Binary(Bank::Double, Add | Sub | Mul)
                | VectorOp::Unary(Bank::Double, Neg | Abs)
        )
    };
    let goes_lane_by_lane = |op| matches!(op, VectorOp::Scan(..) | VectorOp::ClampScan);
    if ops().any(goes_lane_by_lane) || hides_behind_a_sum(plan) {
        false
    } else if plan.steps.is_empty() {
        plan.stores.iter().all(|store| is_contiguous(plan, store.address))
    } else {
        !ops().all(is_light)
    }
}

/// Whether an address is known to stand still, or to move by one cell from lane to lane.
fn is_contiguous(plan: &Plan, address: Operand) -> bool {
    let Operand::Affine(address) = address else { return false };
    // By each affine value's position: its constant, if it is one, and its step, if that is one.
    let mut known: Vec<(Option<i64>, Option<i64>)> = Vec::new();
    for &op in &plan.affines[..=address] {
        known.push(match op {
            AffineOp::Const(bits) => (Some(bits as i64), Some(0)),
            AffineOp::Input(_) => (None, Some(0)),
            AffineOp::Induction { step, .. } => (None, known[step].0),
            AffineOp::Linear { op, a, b } => {
                let apply = |a: Option<i64>, b: Option<i64>| op.on_ints(a?, b?).ok();
                let ((a, a_step), (b, b_step)) = (known[a], known[b]);
                let step = match (op.checked(), a_step, b_step) {
                    (BinaryOp::Mul, Some(0), Some(0)) => Some(0),
                    (BinaryOp::Mul, ..) => apply(a, b_step).or(apply(a_step, b)),
                    _ => apply(a_step, b_step),
                };
                (apply(a, b), step)
            }
        });
    }
    matches!(known[address].1, Some(-1..=1))
}

/// Doubles are added in order, so each waits for the last. Machine code does the rest of a short body
/// meanwhile, where a batch does first one and then the other.
fn hides_behind_a_sum(plan: &Plan) -> bool {
    use {BinaryOp::*, UnaryOp::*};
    let is_sum =
        |it: &Carried| matches!(it, Carried::Fold { bank: Bank::Double, op: Add | Sub, .. });
    let mut divisions = 0;
    let is_short = plan.steps.len() <= HIDDEN_STEPS
        && plan.steps.iter().all(|step| match step.op {
            VectorOp::Binary(Bank::Double, Div) | VectorOp::Unary(Bank::Double, Sqrt) => {
                divisions += 1;
                true
            }
            VectorOp::Binary(Bank::Int, Div) => matches!(step.args[1], Operand::Affine(_)),
            VectorOp::Binary(_, Add | Sub | Mul | WrappingAdd | WrappingSub | WrappingMul)
            | VectorOp::Unary(_, Neg | Abs)
            | VectorOp::Ramp
            | VectorOp::Load { .. }
            | VectorOp::ToDouble => true,
            _ => false,
        });
    is_short && divisions <= 1 && plan.stores.is_empty() && plan.carried.iter().any(is_sum)
}
