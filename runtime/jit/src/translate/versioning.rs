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
use super::counted::{CountedLoop, Limit, MAX_STEP};
use super::unrolling::{Step, Stream};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use rustc_hash::FxHashMap;
use xvm_bytecode::BinaryOp;
use xvm_optimizer::induction::{Counter, Stride};
use xvm_optimizer::ir::*;

/// Fewer would not win back the time of counting them.
const MIN_ITERATIONS: i64 = 12;

/// The values of a loop's induction variables in one iteration.
#[derive(Default)]
struct Iteration {
    /// How many come before it. `None` for the first.
    after: Option<Value>,
    /// Where to go if one of them overflows, unless they may wrap.
    on_overflow: Option<Block>,
    values: FxHashMap<NodeId, Value>,
}

impl Translator<'_> {
    /// Takes the jumps into the loop, whose header is yet to be opened.
    pub(super) fn add_version(&mut self, of: &CountedLoop) {
        let header = of.blocks[0];
        self.open(header);
        let start = self.blocks[header].take().expect("it has just been opened");
        let (original, too_few) = (self.block(header), self.new_block());
        let given = self.jump_args(&self.function.blocks[header].params);

        let (first, mut count) = (&mut Iteration::default(), self.fuel);
        for &limit in &of.limits {
            let passing = self.passing(of, limit, first);
            count = self.cursor.ins().umin(count, passing);
        }
        self.require_enough(count, too_few);
        let second = &mut Iteration { after: Some(self.int(1)), ..Iteration::default() };
        let mut starts = Vec::new();
        for &(node, stride) in &of.streams {
            let (step, index) = (
                self.step(of, node, stride, [first, second], too_few),
                index(&self.function[node]),
            );
            let index = index.map(|index| self.value_in(of, index, first));
            let (address, cells_left) = self.start_stream(node, index, stride.known().unwrap_or(1));
            let within = match step {
                Step::Known(step) => self.iterations(cells_left, step.unsigned_abs()),
                Step::Positive(step) => self.cursor.ins().udiv(cells_left, step),
            };
            count = self.cursor.ins().umin(count, within);
            starts.push((node, step, address));
        }
        self.require_enough(count, too_few);
        count = self.cursor.ins().band_imm_s(count, -(of.copies as i64));
        // A linear value that fits at both ends fits in between.
        for after in [None, Some(count)] {
            let iteration =
                &mut Iteration { after, on_overflow: Some(too_few), ..Iteration::default() };
            of.checked.iter().for_each(|&node| _ = self.value_in(of, node, iteration));
        }

        let stream = |(node, step, start)| {
            let cells = self.times(count, step);
            Stream { node, step, start, end: self.stream_address(node, start, cells), loaded: None }
        };
        let mut streams = Vec::from_iter(starts.into_iter().map(stream));
        if of.has_known_stores {
            self.hoist_loads(&mut streams, too_few);
        }
        self.savings
            .extend(["VersionedLoop"].into_iter().chain((of.copies > 1).then_some("UnrolledLoop")));
        self.fuel = self.cursor.ins().isub(self.fuel, count);
        let count = self.cursor.ins().ineg(count);
        self.copy_loop(of, &streams, count, original);

        self.switch_to(too_few, false);
        self.cursor.ins().jump(original, &given);
        self.forget_loop(of);
        (self.blocks[header], self.restart) = (Some(original), Some((start, header)));
    }

    fn require_enough(&mut self, count: Value, too_few: Block) {
        let is_few = self.cursor.ins().icmp_imm_s(IntCC::UnsignedLessThan, count, MIN_ITERATIONS);
        self.branch_off(is_few, too_few);
    }

    /// How many iterations surely pass the limit.
    fn passing(&mut self, of: &CountedLoop, limit: Limit, first: &mut Iteration) -> Value {
        let [lower, upper] = [limit.lower, limit.upper].map(|it| self.value_in(of, it, first));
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

    /// How far a stream moves from the first of two iterations to the second.
    fn step(
        &mut self,
        of: &CountedLoop,
        access: NodeId,
        stride: Stride,
        iterations: [&mut Iteration; 2],
        too_few: Block,
    ) -> Step {
        let (None, Some(index)) = (stride.known(), index(&self.function[access])) else {
            return Step::Known(stride.known().unwrap_or(0));
        };
        let [first, second] = iterations.map(|iteration| self.value_in(of, index, iteration));
        let step = self.cursor.ins().isub(second, first);
        let lowered = self.cursor.ins().iadd_imm_s(step, -1);
        let is_odd = self.cursor.ins().icmp_imm_s(
            IntCC::UnsignedGreaterThanOrEqual,
            lowered,
            MAX_STEP as i64,
        );
        self.branch_off(is_odd, too_few);
        self.savings.insert("VariableStride");
        Step::Positive(step)
    }

    fn value_in(&mut self, of: &CountedLoop, id: NodeId, iteration: &mut Iteration) -> Value {
        let Node { op, ref args, .. } = self.function[id];
        let value =
            match (iteration.values.get(&id), op, of.inductions.counter(id).zip(iteration.after)) {
                (Some(&value), ..) => return value,
                (_, _, Some((Counter { op, by, .. }, after))) => {
                    let (start, step) = (self.value(id), self.value(by));
                    let distance = match self.function.known(by) {
                        Some(1) => after,
                        _ => self.linear(BinaryOp::Mul, after, step, iteration),
                    };
                    self.linear(op, start, distance, iteration)
                }
                (_, Op::Binary(op), _) if of.inductions.inside.contains(&id) => {
                    let [a, b] = [args[0], args[1]].map(|arg| self.value_in(of, arg, iteration));
                    self.linear(op, a, b, iteration)
                }
                _ => return self.value(id),
            };
        *iteration.values.entry(id).or_insert(value)
    }

    fn linear(&mut self, op: BinaryOp, a: Value, b: Value, iteration: &Iteration) -> Value {
        let Some(on_overflow) = iteration.on_overflow else { return self.wrapping(op, a, b, None) };
        let (result, overflows) = self.overflowing(op, a, b);
        self.branch_off(overflows, on_overflow);
        result
    }

    /// Makes the loads that stand still before the loop, unless a store's stream passes their cells.
    fn hoist_loads(&mut self, streams: &mut [Stream], too_few: Block) {
        let function = self.function;
        let is_store = |stream: &&Stream| function[stream.node].op.has_effect();
        let stores =
            Vec::from_iter(streams.iter().filter(is_store).map(|it| (it.start, it.end, it.step)));
        // A cell that is loaded and stored in every iteration is often the same one.
        if stores.iter().any(|store| store.2 == Step::Known(0)) {
            return;
        }
        for load in streams.iter_mut().filter(|it| it.step == Step::Known(0) && !is_store(&&**it)) {
            for &(start, end, step) in &stores {
                let (low, high) =
                    if matches!(step, Step::Known(..0)) { (end, start) } else { (start, end) };
                let (within, span) =
                    (self.cursor.ins().isub(load.start, low), self.cursor.ins().isub(high, low));
                let relation = if low == start {
                    IntCC::UnsignedLessThan
                } else {
                    IntCC::UnsignedLessThanOrEqual
                };
                let is_passed = self.cursor.ins().icmp(relation, within, span);
                self.branch_off(is_passed, too_few);
            }
            self.savings.insert("HoistedLoad");
            load.loaded = self.access_stream(load.node, load.start);
        }
    }
}
