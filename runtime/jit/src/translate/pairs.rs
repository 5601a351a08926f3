//! Runs a strip two iterations at a time, in the widest vectors that Cranelift has, if all that it
//! does is move cells and do plain arithmetic on doubles.

use super::{Translator, WORD};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64X2, I64, I64X2};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Type, Value};
use rustc_hash::FxHashMap;
use xvm_bytecode::{Bank, BinaryOp, UnaryOp};
use xvm_optimizer::ir::*;

const UNALIGNED: MemFlagsData = MemFlagsData::new().with_notrap();

/// A strip's body without its last node, which counts.
struct Body<'a> {
    nodes: &'a [NodeId],
    count: NodeId,
}

impl<'a> Translator<'a> {
    /// Runs all but the last one or two iterations of the strip at `header` if it can, and returns
    /// the count to go on from.
    pub(super) fn run_pairs(&mut self, header: BlockId, count: Value) -> Value {
        let Some(body) = self.pairable(header) else { return count };
        let mut vectors = self.spread_invariants(&body);
        let [again, pair, done] = [(); 3].map(|()| self.new_block());
        let clash = self.clash(&body, count);
        self.cursor.ins().brif(clash, done, &[count.into()], again, &[count.into()]);

        self.switch_to(again, false);
        let count = self.cursor.func.dfg.append_block_param(again, I64);
        let is_near_end = self.cursor.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, count, -2);
        self.cursor.ins().brif(is_near_end, done, &[count.into()], pair, &[]);

        self.switch_to(pair, false);
        for &id in body.nodes {
            let vector = self.on_pair(&self.function[id], &body, count, &vectors);
            vectors.extend(vector.map(|vector| (id, vector)));
        }
        let next = self.cursor.ins().iadd_imm_s(count, 2);
        self.cursor.ins().jump(again, &[next.into()]);
        self.switch_to(done, false);
        self.cursor.func.dfg.append_block_param(done, I64)
    }

    fn pairable(&self, header: BlockId) -> Option<Body<'a>> {
        use {BinaryOp::*, UnaryOp::*};
        let function = self.function;
        let Block { ref params, ref nodes, end: End::Branch { yes, .. }, .. } =
            function.blocks[header]
        else {
            return None;
        };
        let (&[count], (&last, nodes)) = (&params[..], nodes.split_last()?) else { return None };
        let is_whole = matches!(function.blocks[yes].end, End::Jump { to, ref args } if to == header && *args == [last]);
        let has_pair = |&id: &NodeId| match function[id] {
            Node { op: Op::Peek, ref args, .. } => {
                args[1] == count || function.known(args[1]) == Some(0)
            }
            Node { op: Op::Poke, ref args, .. } => args[1] == count && args[2] != count,
            Node {
                op: Op::Binary(Add | Sub | Mul | Div) | Op::Unary(Neg | Abs | Sqrt),
                bank,
                ..
            } => bank == Bank::Double,
            _ => false,
        };
        let is_plain =
            is_whole && function.blocks[yes].nodes.is_empty() && nodes.iter().all(has_pair);
        is_plain.then_some(Body { nodes, count })
    }

    fn spread_invariants(&mut self, body: &Body) -> FxHashMap<NodeId, Value> {
        let function = self.function;
        let operands = body.nodes.iter().flat_map(|&id| {
            let is_access = matches!(function[id].op, Op::Peek | Op::Poke);
            &function[id].args[if is_access { 2 } else { 0 }..]
        });
        let spread = |&node: &NodeId| {
            let value = self.value(node);
            (node, self.cursor.ins().splat(pair_of(function[node].bank), value))
        };
        operands.filter(|node| !body.nodes.contains(node)).map(spread).collect()
    }

    /// Whether one iteration of a pair can write what the other reads or writes.
    fn clash(&mut self, body: &Body, count: Value) -> Value {
        let nodes = || body.nodes.iter().map(|&id| &self.function[id]);
        let accesses: Vec<&Node> =
            nodes().filter(|node| matches!(node.op, Op::Peek | Op::Poke)).collect();
        let mut clash = self.cursor.ins().iconst(cranelift_codegen::ir::types::I8, 0);
        for poke in accesses.iter().filter(|node| node.op == Op::Poke) {
            for other in accesses.iter().filter(|other| other.args[0] != poke.args[0]) {
                let (written, reached) = (self.value(poke.args[0]), self.value(other.args[0]));
                let distance = self.cursor.ins().isub(reached, written);
                let meets = if other.args[1] == body.count {
                    let distance = self.cursor.ins().iabs(distance);
                    self.cursor.ins().icmp_imm_s(IntCC::Equal, distance, i64::from(WORD))
                } else {
                    // The written pointer stands at the strip's end, and both are negative within it.
                    let start = self.cursor.ins().imul_imm_s(count, i64::from(WORD));
                    self.cursor.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, distance, start)
                };
                clash = self.cursor.ins().bor(clash, meets);
            }
        }
        clash
    }

    fn on_pair(
        &mut self,
        node: &Node,
        body: &Body,
        count: Value,
        vectors: &FxHashMap<NodeId, Value>,
    ) -> Option<Value> {
        let arg = |position: usize| vectors[&node.args[position]];
        match node.op {
            Op::Binary(op) => return Some(self.on_doubles(op, arg(0), arg(1))),
            Op::Unary(op) => return Some(self.on_double(op, arg(0))),
            _ => {}
        }
        let pointer = self.value(node.args[0]);
        if node.args[1] != body.count {
            let start = self.int(0);
            let value = self.peek(pointer, start, 0, node.bank);
            return Some(self.cursor.ins().splat(pair_of(node.bank), value));
        }
        let at = self.element(pointer, count);
        if node.op == Op::Poke {
            self.cursor.ins().store(UNALIGNED, arg(2), at, 0);
            return None;
        }
        Some(self.cursor.ins().load(pair_of(node.bank), UNALIGNED, at, 0))
    }
}

fn pair_of(bank: Bank) -> Type {
    if bank == Bank::Int { I64X2 } else { F64X2 }
}
