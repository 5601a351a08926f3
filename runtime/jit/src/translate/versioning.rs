//! A second version of a counted loop, with the checks of its streams, limits and sums made before it.
//!
//! ```text
//! entry ─► count the iterations that pass those checks ─► second version ─► the loop itself
//!            ▲                                                                   │
//!            └─────────────────────── after new fuel ────────────────────────────┘
//! ```
//!
//! It counts from minus that number up to zero, and each stream's address is made from that count
//! alone. So a stream stays in its window whatever the optimiser has made of the loop.

use super::Translator;
use super::access::index;
use super::counted::{CountedLoop, Limit};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, Value};
use rustc_hash::FxHashMap;
use xvm_bytecode::BinaryOp;
use xvm_optimizer::ir::*;

/// Fewer would not win back the time of counting them.
const MIN_ITERATIONS: i64 = 12;

/// A sum whose operands start no further from zero cannot overflow while the fuel lasts.
const MODEST: i64 = 1 << 61;

/// The values of a loop's nodes in the first iteration that is counted.
type FirstValues = FxHashMap<NodeId, Value>;

impl Translator<'_> {
    /// Takes the jumps into the loop, whose header is yet to be opened.
    pub(super) fn add_version(&mut self, of: &CountedLoop) {
        let header = of.blocks[0];
        self.open(header);
        let start = self.blocks[header].take().expect("it has just been opened");
        let (original, too_few) = (self.block(header), self.new_block());
        let given = self.jump_args(&self.function.blocks[header].params);

        let (first, mut count) = (&mut FirstValues::default(), self.fuel);
        for &limit in &of.limits {
            let passing = self.passing(of, limit, first);
            count = self.cursor.ins().umin(count, passing);
        }
        self.require_enough(count, too_few);
        for &operand in of.sums.iter().flat_map(|&sum| &self.function[sum].args) {
            if self.function.known(operand).is_none_or(|known| known.unsigned_abs() > MODEST as u64)
            {
                let value = self.first_value(of, operand, first);
                let raised = self.cursor.ins().iadd_imm_s(value, MODEST);
                let is_huge =
                    self.cursor.ins().icmp_imm_s(IntCC::UnsignedGreaterThan, raised, 2 * MODEST);
                self.branch_off(is_huge, too_few);
            }
        }
        let mut addresses = Vec::new();
        for &(node, step) in &of.streams {
            let index = index(&self.function[node]).map(|index| self.first_value(of, index, first));
            let (address, cells_left) = self.start_stream(node, index, step);
            let within = self.iterations(cells_left, step.unsigned_abs());
            count = self.cursor.ins().umin(count, within);
            addresses.push(address);
        }
        self.require_enough(count, too_few);

        // Where each would be at a count of zero.
        let ends = of.streams.iter().zip(addresses).map(|(&(node, step), address)| {
            let cells = self.times(count, step);
            (node, (self.stream_address(node, address, cells), step))
        });
        let ends = ends.collect();
        self.fuel = self.cursor.ins().isub(self.fuel, count);
        let count = self.cursor.ins().ineg(count);
        self.copy_loop(of, &ends, count, original);

        self.switch_to(too_few, false);
        self.cursor.ins().jump(original, &given);
        // A state may name a node that stands after it, and must then find that not yet worked out.
        of.inside.iter().for_each(|&node| self.values[node] = None);
        of.blocks.iter().for_each(|&block| self.blocks[block] = None);
        (self.blocks[header], self.restart) = (Some(original), Some((start, header)));
    }

    fn require_enough(&mut self, count: Value, too_few: Block) {
        let is_few = self.cursor.ins().icmp_imm_s(IntCC::UnsignedLessThan, count, MIN_ITERATIONS);
        self.branch_off(is_few, too_few);
    }

    /// How many iterations surely pass the limit.
    fn passing(&mut self, of: &CountedLoop, limit: Limit, first: &mut FirstValues) -> Value {
        let [lower, upper] = [limit.lower, limit.upper].map(|it| self.first_value(of, it, first));
        let (gap, none) = (self.cursor.ins().isub(upper, lower), self.int(0));
        let is_below = self.cursor.ins().icmp(IntCC::SignedLessThan, lower, upper);
        let gap = self.cursor.ins().select(is_below, gap, none);
        self.iterations(gap, limit.speed)
    }

    /// At most the number of steps that start within `distance`. Dividing would take too long.
    fn iterations(&mut self, distance: Value, step: u64) -> Value {
        match step {
            0 | 1 => distance,
            _ => {
                self.cursor.ins().ushr_imm_u(distance, i64::from(step.next_power_of_two().ilog2()))
            }
        }
    }

    fn first_value(&mut self, of: &CountedLoop, id: NodeId, known: &mut FirstValues) -> Value {
        if let Some(&value) = known.get(&id) {
            return value;
        }
        let (true, Op::Binary(op)) = (of.inside.contains(&id), self.function[id].op) else {
            return self.value(id);
        };
        let args = &self.function[id].args;
        let [a, b] = [args[0], args[1]].map(|arg| self.first_value(of, arg, known));
        *known.entry(id).or_insert(self.wrapping(op, a, b, id))
    }

    fn wrapping(&mut self, op: BinaryOp, a: Value, b: Value, id: NodeId) -> Value {
        match op.checked() {
            BinaryOp::Add => self.cursor.ins().iadd(a, b),
            BinaryOp::Sub => self.cursor.ins().isub(a, b),
            _ => self.multiply(a, b, self.function.known(self.function[id].args[1])),
        }
    }

    fn times(&mut self, count: Value, step: i64) -> Value {
        let factor = self.int(step);
        match step {
            0 => factor,
            1 => count,
            _ => self.multiply(count, factor, Some(step)),
        }
    }

    fn copy_loop(
        &mut self,
        of: &CountedLoop,
        ends: &FxHashMap<NodeId, (Value, i64)>,
        first_count: Value,
        after: Block,
    ) {
        let (function, header, fuel) = (self.function, of.blocks[0], self.fuel);
        self.blocks[header] = None;
        let (again, args) = (self.block(header), self.jump_args(&function.blocks[header].params));
        self.cursor.ins().jump(again, &[&args[..], &[BlockArg::Value(first_count)]].concat());
        self.open(header);
        let (count, mut offsets) =
            (self.cursor.func.dfg.append_block_param(again, I64), FxHashMap::default());
        for &(_, step) in &of.streams {
            offsets.entry(step).or_insert_with(|| self.times(count, step));
        }

        self.is_in_version = true;
        for &id in &of.blocks {
            if id != header {
                self.open(id);
            }
            // It does not change here, so it need not have a register.
            self.fuel = fuel;
            for &node in &function.blocks[id].nodes {
                match (function[node].op, ends.get(&node)) {
                    (Op::Poll, _) => {}
                    (Op::Guard(holds), _) if of.is_limit(function[node].args[0], holds) => {}
                    (Op::Binary(op), _) if of.sums.contains(&node) => {
                        let [a, b] = [0, 1].map(|side| self.value(function[node].args[side]));
                        self.values[node] = Some(self.wrapping(op, a, b, node));
                    }
                    (_, Some(&(end, step))) => {
                        let address = self.stream_address(node, end, offsets[&step]);
                        self.values[node] = self.access_stream(node, address);
                    }
                    _ => self.node(id, node),
                }
            }
            let end = &function.blocks[id].end;
            if id == of.latch {
                let (args, done) = (self.jump_args(end.args()), self.new_block());
                let next = self.cursor.ins().iadd_imm_s(count, 1);
                let is_done = self.cursor.ins().icmp_imm_s(IntCC::Equal, next, 0);
                self.branch_off(is_done, done);
                self.cursor.ins().jump(again, &[&args[..], &[BlockArg::Value(next)]].concat());
                self.switch_to(done, false);
                self.cursor.ins().jump(after, &args);
            } else if let Some(onward) = of.only_way_on(end) {
                self.inherited.insert(onward, fuel);
                let onward = self.block(onward);
                self.cursor.ins().jump(onward, &[]);
            } else {
                self.end(id);
            }
        }
        self.is_in_version = false;
    }
}
