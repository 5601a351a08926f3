//! Int division, which never reaches the processor with operands that it would fault on.

use super::Translator;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};
use xvm_bytecode::BinaryOp;
use xvm_handlers::Divisor;
use xvm_optimizer::ir::{Node, NodeId};

impl Translator<'_> {
    /// `op` is `Div` or `Mod`.
    pub(super) fn divide(&mut self, op: BinaryOp, a: Value, b: Value, id: NodeId) -> Value {
        let Node { ref args, exit, .. } = self.function[id];
        let known = self.function.known(args[1]);
        if let Some(divisor) = known.and_then(Divisor::new) {
            let quotient = self.quotient(a, divisor);
            if op == BinaryOp::Div {
                return quotient;
            }
            let whole = self.multiply(quotient, b, known);
            return self.cursor.ins().isub(a, whole);
        }
        assert!(exit.is_some() || known.is_some_and(|by| by != 0 && by != -1));
        self.fail_if(exit, IntCC::Equal, b, 0);
        if op == BinaryOp::Mod {
            return self.cursor.ins().srem(a, b);
        }
        // Only the least int has a quotient that overflows. The stepper finds out whether it does.
        self.fail_if(exit, IntCC::Equal, a, i64::MIN);
        self.cursor.ins().sdiv(a, b)
    }

    /// [`Divisor::quotient`], as instructions.
    fn quotient(&mut self, a: Value, divisor: Divisor) -> Value {
        let (sign, shift) = (self.cursor.ins().sshr_imm_u(a, 63), i64::from(divisor.shift));
        if divisor.is_power_of_two() {
            let rounding = self.cursor.ins().ushr_imm_u(sign, 63 - shift);
            let rounded = self.cursor.ins().iadd(a, rounding);
            return self.cursor.ins().sshr_imm_u(rounded, shift + 1);
        }
        let magic = self.int(divisor.magic);
        let high = self.cursor.ins().smulhi(a, magic);
        let high = self.cursor.ins().iadd(high, a);
        let floor = self.cursor.ins().sshr_imm_u(high, shift);
        self.cursor.ins().isub(floor, sign)
    }
}
