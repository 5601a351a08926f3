//! Whether a batch beats the machine code for the same loop.
//!
//! A batch has wider vectors, no branches and few overflow checks, but passes each value through
//! memory. So it needs work that machine code is slow at.

use xvm_batch::{Plan, VectorOp};
use xvm_bytecode::{Bank, BinaryOp, UnaryOp};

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
    if ops().any(|op| matches!(op, VectorOp::Scan(..) | VectorOp::ClampScan)) && has_strips {
        // These go lane by lane.
        false
    } else if plan.steps.is_empty() {
        // Only a batch fills fresh neighbours a page at a time.
        has_strips || plan.stores.is_empty()
    } else {
        !(has_strips && ops().all(is_light))
    }
}
