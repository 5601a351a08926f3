//! Whether a batch beats the machine code for the same loop.
//!
//! A batch has wider vectors, no branches and few overflow checks, but passes each value through
//! memory. So it needs work that machine code is slow at.

use xvm_batch::{Carried, Operand, Plan, VectorOp};
use xvm_bytecode::{Bank, BinaryOp, UnaryOp};

/// About as many as a processor gets through while it waits for a sum and a division.
const HIDDEN_STEPS: usize = 12;

pub fn beats_machine_code(plan: &Plan, has_strips: bool) -> bool {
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
    if has_strips && ops().any(goes_lane_by_lane) || hides_behind_a_sum(plan, has_strips) {
        false
    } else if plan.steps.is_empty() {
        // Without strips, only a batch can store to neighbouring cells a page at a time.
        has_strips || plan.stores.is_empty()
    } else {
        !(has_strips && ops().all(is_light))
    }
}

/// Doubles are added in order, so each waits for the last. Machine code does the rest of a short body
/// meanwhile, where a batch does first one and then the other.
fn hides_behind_a_sum(plan: &Plan, has_strips: bool) -> bool {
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
            | VectorOp::ToDouble => true,
            VectorOp::Load { .. } => has_strips,
            _ => false,
        });
    is_short && divisions <= 1 && plan.stores.is_empty() && plan.carried.iter().any(is_sum)
}
