//! The traps after which the code goes on: for fuel, a batch, or an instruction of the stepper's.

use super::{TRUSTED, Translator, WORD};
use crate::site::{TrapExchange, TrapSite, Why};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Type, Value};
use xvm_bytecode::Pc;
use xvm_optimizer::ir::{Exit, NodeId};

impl Translator<'_> {
    pub(super) fn poll(&mut self, exit: Exit, in_loop: Option<Pc>) {
        let left = self.cursor.ins().iadd_imm_s(self.fuel, -1);
        let is_out = self.is_leave(left);
        let refuel = |this: &mut Self| {
            this.trap(TrapSite::Fuel { in_loop });
            let fuel = this.verdict();
            let (must_leave, exit) = (this.is_leave(fuel), this.exit_block(exit, Why::Check, None));
            this.branch_off(must_leave, exit);
            fuel
        };
        let Some((start, header)) = self.restart.take() else {
            let fuel = self.aside(is_out, Some(left), |this| Some(refuel(this)));
            self.fuel = fuel.expect("both ways give some");
            return;
        };
        let (aside, onward) = (self.new_block(), self.new_block());
        self.cursor.ins().brif(is_out, aside, &[], onward, &[]);
        let was_cold = std::mem::replace(&mut self.is_cold, true);
        self.switch_to(aside, true);
        // One for coming here again.
        let granted = refuel(self);
        self.fuel = self.cursor.ins().iadd_imm_s(granted, 1);
        let args = self.jump_args(&self.function.blocks[header].params);
        self.cursor.ins().jump(start, &args);
        (self.is_cold, self.fuel) = (was_cold, left);
        self.switch_to(onward, false);
    }

    pub(super) fn batch(&mut self, site: usize, node: NodeId) {
        let exchange =
            self.hand_over(site, node, self.shared.region.batches[site].plan.carried.len() + 2);
        self.trap(TrapSite::Batch(exchange));
    }

    pub(super) fn call_out(&mut self, callout: usize, node: NodeId, exit: Exit) {
        let outputs = &self.shared.region.callouts[callout].outputs;
        let exchange =
            self.hand_over(callout, node, outputs.iter().map(|it| it.1.banks().len()).sum());
        self.trap(TrapSite::Callout(exchange));
        let must_leave = self.must_leave();
        self.exit_if(must_leave, exit, Why::AfterCallout);
    }

    fn hand_over(&mut self, index: usize, node: NodeId, results: usize) -> TrapExchange {
        let args = &self.function[node].args;
        for (position, &arg) in args.iter().enumerate() {
            let value = self.value(arg);
            self.write_value(position, value);
        }
        self.word(results);
        TrapExchange { index, arguments: args.len(), results }
    }

    pub(super) fn trap(&mut self, site: TrapSite) {
        self.name_site(site);
        self.call_gate();
    }

    pub(super) fn name_site(&mut self, site: TrapSite) {
        let (number, word) = (self.int(self.sites.len() as i64), self.word(0));
        self.cursor.ins().store(TRUSTED, number, word, 0);
        self.sites.push(site);
    }

    pub(super) fn call_gate(&mut self) {
        let gate = self.callee(self.shared.region.functions.len());
        self.cursor.ins().call(gate, &[]);
    }

    /// Whether the trap that has just returned has the region exit.
    pub(super) fn must_leave(&mut self) -> Value {
        let verdict = self.verdict();
        self.is_leave(verdict)
    }

    pub(super) fn verdict(&mut self) -> Value {
        let word = self.word(0);
        self.cursor.ins().load(I64, TRUSTED, word, 0)
    }

    pub(super) fn is_leave(&mut self, fuel: Value) -> Value {
        self.cursor.ins().icmp_imm_s(IntCC::SignedLessThan, fuel, 0)
    }

    pub(super) fn write_value(&mut self, position: usize, value: Value) {
        let word = self.word(1 + position);
        self.cursor.ins().store(TRUSTED, value, word, 0);
    }

    pub(super) fn read_value(&mut self, position: usize, ty: Type) -> Value {
        let word = self.word(1 + position);
        self.cursor.ins().load(ty, TRUSTED, word, 0)
    }

    /// The address of a word of the buffer, which grows to hold it.
    fn word(&mut self, position: usize) -> Value {
        let (offset, buffer) = (position as i32 * WORD, self.buffer);
        let size = &mut self.cursor.func.sized_stack_slots[buffer].size;
        *size = (*size).max((offset + WORD) as u32);
        self.cursor.ins().stack_addr(I64, buffer, offset)
    }
}
