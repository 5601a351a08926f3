//! The traps after which the code goes on: for fuel, a batch, or an instruction of the stepper's.

use super::{TRUSTED, Translator, WORD, begin, call_native, signature};
use crate::run;
use crate::site::{TrapExchange, TrapSite, Why};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, InstBuilder, Signature, Type, Value};
use cranelift_codegen::isa::CallConv;
use xvm_bytecode::Pc;
use xvm_optimizer::ir::*;

/// The functions that follow a region's own, and call Rust for it. They keep every register: around a
/// call that does not, Cranelift leaves values in memory for the whole of a loop.
#[derive(Clone, Copy)]
pub enum Gate {
    /// It takes no argument, so it puts no constraint on the registers around it either.
    Trap,
    /// It takes the buffer.
    Strip,
}

impl Gate {
    pub const ALL: [Gate; 2] = [Gate::Trap, Gate::Strip];

    pub fn signature(self) -> Signature {
        signature(CallConv::PreserveAll, matches!(self, Gate::Strip).then_some(I64), [])
    }

    pub fn define(self, function: &mut clif::Function, native: CallConv) {
        let (mut cursor, mut args) = begin(function);
        let callee = match self {
            Gate::Trap => {
                let link = cursor.ins().get_frame_pointer(I64);
                args.push(cursor.ins().load(I64, TRUSTED, link, 0));
                args.push(cursor.ins().get_return_address(I64));
                run::trap as _
            }
            Gate::Strip => run::open_strip as _,
        };
        call_native(&mut cursor, signature(native, vec![I64; args.len()], []), callee, &args);
        cursor.ins().return_(&[]);
    }
}

impl Translator<'_> {
    pub(super) fn poll(&mut self, exit: Exit, in_loop: Option<Pc>) {
        let left = self.cursor.ins().iadd_imm_s(self.fuel, -1);
        let is_out = self.is_leave(left);
        let fuel = self.aside(is_out, Some(left), |this| {
            this.trap(TrapSite::Fuel { in_loop });
            let fuel = this.verdict();
            let (must_leave, exit) = (this.is_leave(fuel), this.exit_block(exit, Why::Check, None));
            this.branch_off(must_leave, exit);
            Some(fuel)
        });
        self.fuel = fuel.expect("both ways give some");
    }

    /// Burns the fuel for all of the strip's iterations, or all that there is.
    pub(super) fn open_strip(&mut self, strip: usize, node: NodeId) {
        self.hand_over(strip, node, 0);
        let streams = std::ptr::from_ref(&self.shared.strips[strip]).expose_provenance();
        let (streams, buffer) = (self.int(streams as i64), self.word(0));
        self.cursor.ins().store(TRUSTED, streams, buffer, 0);
        self.call_gate(Gate::Strip, &[buffer]);
        let (length, none) = (self.read_value(0, I64), self.int(0));
        let left = self.cursor.ins().isub(self.fuel, length);
        self.fuel = self.cursor.ins().smax(left, none);
    }

    pub(super) fn batch(&mut self, site: usize, node: NodeId) {
        let exchange =
            self.hand_over(site, node, self.shared.region.batches[site].plan.carried.len());
        self.trap(TrapSite::Batch(exchange));
    }

    pub(super) fn call_out(&mut self, callout: usize, node: NodeId, exit: Exit) {
        let exchange =
            self.hand_over(callout, node, self.shared.region.callouts[callout].outputs.len());
        self.trap(TrapSite::Callout(exchange));
        let verdict = self.verdict();
        let must_leave = self.is_leave(verdict);
        self.exit_if(must_leave, exit, Why::AfterCallout(callout));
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
        self.call_gate(Gate::Trap, &[]);
    }

    pub(super) fn name_site(&mut self, site: TrapSite) {
        let (number, word) = (self.int(self.sites.len() as i64), self.word(0));
        self.cursor.ins().store(TRUSTED, number, word, 0);
        self.sites.push(site);
    }

    pub(super) fn call_gate(&mut self, gate: Gate, args: &[Value]) {
        let gate = self.callee(self.shared.region.functions.len() + gate as usize);
        self.cursor.ins().call(gate, args);
    }

    fn verdict(&mut self) -> Value {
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
