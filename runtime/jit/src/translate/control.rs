//! Blocks, branches and calls.
//!
//! Cranelift places a branch's second target next and its first one last, so the first is always
//! the unlikely one.

use super::{Translator, ty};
use crate::site::Why;
use cranelift_codegen::ir::condcodes::{CondCode, FloatCC, IntCC};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    self as clif, BlockArg, ExtFuncData, ExternalName, InstBuilder, UserExternalName, Value,
};
use xvm_bytecode::Bank;
use xvm_optimizer::ir::*;

impl Translator<'_> {
    pub(super) fn open(&mut self, id: BlockId) {
        let block = self.block(id);
        self.is_cold = self.heat.is_rare[id];
        self.switch_to(block, false);
        let dfg = &mut self.cursor.func.dfg;
        self.fuel =
            self.inherited.remove(&id).unwrap_or_else(|| dfg.append_block_param(block, I64));
        for &param in &self.function.blocks[id].params {
            self.values[param] = Some(dfg.append_block_param(block, ty(self.function[param].bank)));
        }
    }

    pub(super) fn end(&mut self, id: BlockId) {
        match self.function.blocks[id].end {
            End::Jump { to, ref args } => {
                let args = self.jump_args(args);
                let to = self.block(to);
                self.cursor.ins().jump(to, &args);
            }
            End::Branch { test, yes, no, .. } => {
                let is_likely = self.heat.odds(self.function, id) >= 0.5;
                let targets = if is_likely { [no, yes] } else { [yes, no] };
                self.inherited.extend(targets.map(|target| (target, self.fuel)));
                let [unlikely, likely] = targets.map(|target| self.block(target));
                let condition = self.condition(test, !is_likely);
                self.cursor.ins().brif(condition, unlikely, &[], likely, &[]);
            }
            End::Return(ref values) => {
                let values = self.with_fuel(values);
                self.cursor.ins().return_(&values);
            }
            End::Exit(exit) => {
                let exit = self.exit_block(exit, Why::Check, Some(self.fuel));
                self.cursor.ins().jump(exit, &[]);
            }
            End::Open => unreachable!("every block that is reached has an end"),
        }
    }

    pub(super) fn guard(&mut self, test: NodeId, expected: bool, exit: Exit) {
        let fails = self.condition(test, !expected);
        self.exit_if(fails, exit, Why::Check);
    }

    /// Whether `test` has this truth, in the form that Cranelift fuses with a branch or select.
    pub(super) fn condition(&mut self, test: NodeId, truth: bool) -> Value {
        fn as_wanted<C: CondCode>(code: C, truth: bool) -> C {
            if truth { code } else { code.complement() }
        }
        let Node { op: Op::Test(bank, relation), ref args, .. } = self.function[test] else {
            let value = self.value(test);
            return self.cursor.ins().icmp_imm_s(as_wanted(IntCC::NotEqual, truth), value, 0);
        };
        let (a, b) = (self.value(args[0]), self.value(args[1]));
        let (of_ints, of_doubles) = match relation {
            Relation::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
            Relation::Equal => (IntCC::Equal, FloatCC::Equal),
        };
        match bank {
            Bank::Int => self.cursor.ins().icmp(as_wanted(of_ints, truth), a, b),
            Bank::Double => self.cursor.ins().fcmp(as_wanted(of_doubles, truth), a, b),
        }
    }

    pub(super) fn call(&mut self, callee: FunctionId, args: &[NodeId], frame: Exit) {
        let mut args = self.with_fuel(args);
        if self.shared.touches_cells {
            args.insert(1, self.sites_pointer);
        }
        let callee = self.callee(callee.index());
        let call = self.cursor.ins().call(callee, &args);
        self.results = self.cursor.func.dfg.inst_results(call).to_vec();
        self.fuel = self.results.remove(0);
        let has_left = self.is_leave(self.fuel);
        self.exit_if(has_left, frame, Why::Calling);
    }

    pub(super) fn result(&mut self, of: NodeId, position: usize, bank: Bank) -> Value {
        match (self.function[of].op, self.results.get(position)) {
            (Op::Call(_) | Op::Draw, Some(&result)) => result,
            // The callee has no way back but by exiting.
            (Op::Call(_), None) => self.constant(ty(bank), 0),
            _ => self.read_value(position, ty(bank)),
        }
    }

    pub(super) fn callee(&mut self, index: usize) -> clif::FuncRef {
        let function = &mut self.cursor.func;
        *self.callees.entry(index).or_insert_with(|| {
            let name = UserExternalName::new(0, index as u32);
            let name = ExternalName::User(function.declare_imported_user_function(name));
            let signature = function.import_signature(self.shared.signatures[index].clone());
            function.import_function(ExtFuncData {
                name,
                signature,
                colocated: true,
                patchable: false,
            })
        })
    }

    fn with_fuel(&mut self, nodes: &[NodeId]) -> Vec<Value> {
        std::iter::once(self.fuel).chain(nodes.iter().map(|&node| self.value(node))).collect()
    }

    pub(super) fn jump_args(&mut self, nodes: &[NodeId]) -> Vec<BlockArg> {
        self.with_fuel(nodes).into_iter().map(BlockArg::Value).collect()
    }

    pub(super) fn block(&mut self, id: BlockId) -> clif::Block {
        *self.blocks[id].get_or_insert_with(|| self.cursor.func.dfg.make_block())
    }

    /// Runs `detour` out of line if the condition holds. What that gives then stands for `value`.
    pub(super) fn aside(
        &mut self,
        condition: Value,
        value: Option<Value>,
        detour: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        let (aside, onward) = (self.new_block(), self.new_block());
        self.cursor.ins().brif(
            condition,
            aside,
            &[],
            onward,
            value.map(BlockArg::Value).as_slice(),
        );
        let was_cold = std::mem::replace(&mut self.is_cold, true);
        self.switch_to(aside, true);
        let other = detour(self).map(BlockArg::Value);
        self.cursor.ins().jump(onward, other.as_slice());
        self.is_cold = was_cold;
        self.switch_to(onward, false);
        value.map(|_| self.cursor.func.dfg.append_block_param(onward, I64))
    }
}
