//! The code that hands a frame's live values over and returns.
//!
//! Exits that agree in their older values share the code that writes those, as in a trie. That keeps
//! the code linear in the region, and a value that only exits need has one use, outside all loops.

use super::Translator;
use crate::site::{ExitSite, LEAVE, TrapSite, Why};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use rustc_hash::FxHashMap;
use xvm_optimizer::ir::{Cause, Exit, NodeId, StateId};

#[derive(Default)]
pub struct Exits {
    blocks: FxHashMap<(StateId, Cause, Why, Option<Value>), Block>,
    unwritten: Vec<Unwritten>,
}

struct Unwritten {
    block: Block,
    /// The oldest first.
    values: Vec<Value>,
    site: ExitSite,
}

impl Exits {
    /// For code that is translated again, whose states then have other values.
    pub fn forget_blocks(&mut self) {
        self.blocks.clear();
    }
}

impl Translator<'_> {
    pub(super) fn exit_if(&mut self, condition: Value, exit: Exit, why: Why) {
        let block = self.exit_block(exit, why, (why != Why::Calling).then_some(self.fuel));
        self.branch_off(condition, block);
    }

    pub(super) fn branch_off(&mut self, condition: Value, to: Block) {
        let onward = self.new_block();
        self.cursor.ins().brif(condition, to, &[], onward, &[]);
        self.switch_to(onward, false);
    }

    pub(super) fn exit_block(&mut self, exit: Exit, why: Why, fuel: Option<Value>) -> Block {
        let key = (exit.state, exit.cause, why, fuel);
        if let Some(&block) = self.exits.blocks.get(&key) {
            return block;
        }
        let mut held = Vec::new();
        self.function.state_nodes(exit.state).for_each(|node| self.gather(node, &mut held));
        held.sort_unstable();
        held.dedup();

        let mut values = Vec::from_iter(held.iter().map(|held| held.1).chain(fuel));
        values.sort_unstable();
        values.dedup();
        let position = |value| values.binary_search(&value).expect("it is among them");
        let site = ExitSite {
            function: self.id,
            exit,
            why,
            values: values.len(),
            nodes: held.into_iter().map(|(node, value)| (node, position(value))).collect(),
            fuel: fuel.map(position),
        };
        let block = self.new_block();
        self.exits.blocks.insert(key, block);
        self.exits.unwritten.push(Unwritten { block, values, site });
        block
    }

    /// What has not been worked out is worked out after the exit, from its operands.
    fn gather(&self, node: NodeId, held: &mut Vec<(NodeId, Value)>) {
        match self.values[node] {
            Some(value) => held.push((node, value)),
            None => self.function[node].args.iter().for_each(|&arg| self.gather(arg, held)),
        }
    }

    pub(super) fn write_exits(&mut self) {
        let mut exits = std::mem::take(&mut self.exits.unwritten);
        exits.sort_by(|a, b| a.values.cmp(&b.values));
        let last = self.new_block();
        let mut forks = vec![(0..exits.len(), 0, last)];
        let mut leaves = Vec::new();
        // The exits in each range agree in their first values, which the code from `onward` writes.
        while let Some((range, written, onward)) = forks.pop() {
            let mut start = range.start;
            let agree = |a: &Unwritten, b: &Unwritten| {
                a.values.get(written).is_some_and(|value| b.values.get(written) == Some(value))
            };
            for group in exits[range].chunk_by(agree) {
                if let [first, .., last] = group {
                    let pairs = first.values.iter().zip(&last.values).skip(written);
                    let shared = written + pairs.take_while(|(a, b)| a == b).count();
                    let block = self.new_block();
                    self.switch_to(block, true);
                    self.write_then(&first.values[..shared], written, onward);
                    forks.push((start..start + group.len(), shared, block));
                } else {
                    leaves.push((start, written, onward));
                }
                start += group.len();
            }
        }
        leaves.sort_unstable();
        for (exit, (_, written, onward)) in exits.into_iter().zip(leaves) {
            self.switch_to(exit.block, true);
            self.name_site(TrapSite::Exit(exit.site));
            self.write_then(&exit.values, written, onward);
        }
        self.switch_to(last, true);
        self.call_gate();
        let returns = self.cursor.func.signature.returns.clone();
        let nothing = returns.iter().map(|result| self.constant(result.value_type, LEAVE as u64));
        let nothing: Vec<Value> = nothing.collect();
        self.cursor.ins().return_(&nothing);
    }

    fn write_then(&mut self, values: &[Value], from: usize, onward: Block) {
        for (position, &value) in values.iter().enumerate().skip(from) {
            self.write_value(position, value);
        }
        self.cursor.ins().jump(onward, &[]);
    }
}
