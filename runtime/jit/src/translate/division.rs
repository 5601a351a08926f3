//! Int division, which never reaches the processor with operands that it would fault on.

use super::Translator;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};
use xvm_bytecode::BinaryOp;
use xvm_bytecode::divisor::Divisor;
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
        // Processors divide 32 bits sooner, some of them three times.
        let [wide, narrow, onward] = [(); 3].map(|()| self.new_block());
        let both = self.cursor.ins().bor(a, b);
        let high_bits = self.cursor.ins().ushr_imm_u(both, 32);
        self.cursor.ins().brif(high_bits, wide, &[], narrow, &[]);

        self.switch_to(narrow, false);
        let [low_a, low_b] = [a, b].map(|value| self.cursor.ins().ireduce(I32, value));
        let ins = self.cursor.ins();
        let result =
            if op == BinaryOp::Mod { ins.urem(low_a, low_b) } else { ins.udiv(low_a, low_b) };
        let result = self.cursor.ins().uextend(I64, result);
        self.cursor.ins().jump(onward, &[result.into()]);

        self.switch_to(wide, false);
        let result = if op == BinaryOp::Mod {
            self.cursor.ins().srem(a, b)
        } else {
            // Only the least int can have a quotient that overflows. The stepper finds out if it has.
            self.fail_if(exit, IntCC::Equal, a, i64::MIN);
            self.cursor.ins().sdiv(a, b)
        };
        self.cursor.ins().jump(onward, &[result.into()]);
        self.switch_to(onward, false);
        self.cursor.func.dfg.append_block_param(onward, I64)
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
