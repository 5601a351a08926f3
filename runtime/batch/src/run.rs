//! One batch from start to end, in stretches between which the task may pause.

use crate::kernels::specialise;
use crate::loops::Positions;
use crate::memory::{Footprint, Missing, PrivateCells};
use crate::ops::{Checked, Chosen};
use crate::random::{Generators, Randomness};
use crate::registers::{RegisterFile, Registers};
use crate::{
    Access, Condition, EVERY_LANE, FIRST_INPUT, LANE, Op, Plan, Reading, Register, SCRATCH,
    SimdLevel, Step,
};
use xvm_bytecode::{Bank, BinaryOp};
use xvm_machine::Generator;
use xvm_memory::cache::{Attached, Reader};

/// Runs batches, one at a time, and keeps its memory from one to the next.
pub struct Batcher {
    level: SimdLevel,
    registers: RegisterFile,
    state: State,
}

/// How far a batch has got, but for its registers.
#[derive(Default)]
struct State {
    next_step: usize,
    /// The inner loops that are running, the innermost last.
    frames: Vec<Frame>,
    /// Those of the innermost.
    lanes: usize,
    footprints: Vec<Option<Footprint>>,
    private: PrivateCells,
    generators: Generators,
    progress: BatchProgress,
    positions: Positions,
    scalars: Vec<u64>,
}

struct Frame {
    of: usize,
    /// How many lanes there are around the loop, and the register that numbers them.
    outer: (usize, Register),
}

/// What one batch has done.
#[derive(Clone, Copy, Default)]
pub struct BatchProgress {
    pub iterations: usize,
    /// The lanes that it was started with.
    pub asked: usize,
    /// Those that got as far as an inner loop.
    pub entered: usize,
    /// Whether no lane has failed or left the loop. Lanes that depend on others may have been cut off.
    pub may_go_on: bool,
    /// How often it had to find an extent or a page.
    pub lookups: usize,
    /// The expected cycles of its inner loops.
    pub cycles: u64,
    /// How many iterations its inner loops have made, and the sum of their lanes.
    pub repeats: u64,
    pub lane_repeats: u64,
    /// How often it has started again with fewer lanes.
    pub restarts: u32,
    /// The most lanes that would have had room for their private stores.
    pub room: usize,
    /// How many values its first lane has drawn before seeding, if it has got that far.
    pub draws: Option<u64>,
}

impl Batcher {
    pub fn new(level: SimdLevel) -> Batcher {
        Batcher { level, registers: RegisterFile::default(), state: State::default() }
    }

    pub fn bytes(&self) -> usize {
        self.registers.bytes() + self.state.private.bytes()
    }

    /// Starts a batch of up to `lanes` iterations. A plan that draws needs `randomness`.
    pub fn start(
        &mut self,
        plan: &Plan,
        inputs: &[u64],
        lanes: usize,
        randomness: Option<Randomness>,
    ) {
        let lanes = lanes.min(randomness.as_ref().map_or(lanes, Randomness::most_lanes));
        self.registers.prepare(plan.registers, lanes);
        self.registers.set_invariants(EVERY_LANE, &[1, 0, 0]);
        self.registers.set_invariants(FIRST_INPUT, &inputs[..plan.inputs]);
        self.registers.set_invariants(FIRST_INPUT + plan.inputs as Register, &plan.constants);
        let state = &mut self.state;
        state.generators.source = randomness;
        state.progress = BatchProgress { asked: lanes, ..BatchProgress::default() };
        state.restart(plan, lanes);
    }

    /// Works for about so many cycles. If that ends the batch, it has made the effects of its
    /// iterations, and `results` start with what the loop carries after them.
    pub fn advance(
        &mut self,
        plan: &Plan,
        cells: &mut Attached,
        generator: &mut Generator,
        results: &mut [u64],
        cycles: u64,
    ) -> Option<BatchProgress> {
        let (state, stores) =
            (&mut self.state, !plan.stores.is_empty() || !plan.private_stores.is_empty());
        let mut reader = cells.reader();
        let mut registers = self.registers.open(self.level, state.lanes);
        if !state.compute(plan, &mut registers, &mut reader, state.progress.cycles + cycles) {
            registers.own_all(plan.registers);
            return None;
        }
        state.progress.may_go_on = registers.lanes == state.progress.asked;
        registers.lanes = if registers.sums_have_room(plan) {
            state.generators.independent(registers.lanes)
        } else {
            0
        };
        if stores && registers.lanes > 0 {
            registers.drop_dependent(plan, &mut state.footprints);
            registers.own_results(plan);
        }
        if stores && registers.lanes > 0 {
            let lanes = registers.lanes;
            drop(registers);
            let mut registers = self.registers.open(self.level, lanes);
            registers.store_all(plan, &state.private, cells);
            state.finish(plan, &mut registers, generator, results);
        } else {
            state.finish(plan, &mut registers, generator, results);
            drop(registers);
        }
        cells.settle();
        Some(BatchProgress { lookups: cells.lookups(), ..state.progress })
    }

    /// What the unfinished batch has done so far.
    pub fn progress(&self) -> &BatchProgress {
        &self.state.progress
    }

    /// The innermost loop that the unfinished batch is in.
    pub fn running_loop(&self) -> Option<usize> {
        self.state.frames.last().map(|frame| frame.of)
    }

    /// Starts the unfinished batch again without the lanes that are still in its innermost loop, or
    /// come after one that is. They may be iterations that never happen, and never end. It does
    /// nothing if the first lane is among them, and says so.
    pub fn drop_running_lanes(&mut self, plan: &Plan) -> bool {
        let Some(of) = self.running_loop() else { return false };
        let registers = self.registers.open(self.level, self.state.lanes);
        let first = registers.extremes(plan.loops[of].lane).low as usize;
        if first > 0 {
            self.state.restart(plan, first);
        }
        first > 0
    }
}

impl State {
    fn restart(&mut self, plan: &Plan, lanes: usize) {
        (self.next_step, self.lanes) = (0, lanes);
        self.frames.clear();
        self.footprints.clear();
        self.footprints.resize(if plan.hazards.is_empty() { 0 } else { plan.accesses }, None);
        self.private.clear();
        self.generators.reset();
    }

    fn finish(
        &mut self,
        plan: &Plan,
        registers: &mut Registers,
        generator: &mut Generator,
        results: &mut [u64],
    ) {
        let progress = &mut self.progress;
        (progress.iterations, progress.draws) = (registers.lanes, self.generators.draws());
        progress.room =
            if self.private.is_empty() { usize::MAX } else { self.private.most_lanes() };
        if registers.lanes > 0 {
            registers.carry(plan, results);
            self.generators
                .after(registers.lanes)
                .into_iter()
                .for_each(|it| generator.clone_from(it));
        }
    }

    /// The number of lanes in the whole batch.
    #[inline(always)]
    fn batch_lanes(&self, registers: &Registers) -> usize {
        self.frames.first().map_or(registers.lanes, |frame| frame.outer.0)
    }

    /// Runs steps until none is left, and says so, or until its inner loops have taken so many cycles.
    fn compute<'a>(
        &mut self,
        plan: &Plan,
        registers: &mut Registers<'a>,
        cells: &mut Reader<'a, '_>,
        until: u64,
    ) -> bool {
        let mut next = self.next_step;
        let mut lane = self.frames.last().map_or(LANE, |frame| plan.loops[frame.of].lane);
        if next == 0 {
            registers.number_lanes(LANE);
        }
        while let Some(step) = plan.steps.get(next) {
            next += 1;
            if step.mask != EVERY_LANE && registers.uniform(step.mask) == Some(0) {
                registers.set_uniform(step.result, 0);
                if let Op::Enter(of) = step.op {
                    registers.pass_over(&plan.loops[usize::from(of)]);
                    next = plan.loops[usize::from(of)].steps.end;
                }
                continue;
            }
            let checked = match step.op {
                Op::Enter(of) => {
                    if self.frames.is_empty() {
                        self.progress.entered = self.progress.entered.max(registers.lanes);
                        self.generators.prepare(registers.lanes);
                    }
                    self.frames.push(Frame { of: of.into(), outer: (registers.lanes, lane) });
                    let of = &plan.loops[usize::from(of)];
                    registers.enter(of, step.mask, lane, &mut self.positions);
                    lane = of.lane;
                    Ok(())
                }
                Op::Leave(exit, condition) => {
                    let leaving = registers.choose(step, condition);
                    if matches!(leaving, Chosen::None) {
                        continue;
                    }
                    let frame = self.frames.last().expect("a loop is running");
                    let of = &plan.loops[frame.of];
                    registers.leave(
                        of,
                        &of.exits[usize::from(exit)],
                        leaving,
                        frame.outer.0,
                        &mut self.positions,
                    );
                    Ok(())
                }
                Op::Repeat => {
                    let of = &plan.loops[self.frames.last().expect("a loop is running").of];
                    registers.transfer(&of.nexts);
                    next = of.steps.start;
                    let progress = &mut self.progress;
                    progress.cycles += of.cost.of(registers.lanes) as u64;
                    progress.repeats += 1;
                    progress.lane_repeats += registers.lanes as u64;
                    if progress.cycles >= until {
                        (self.next_step, self.lanes) = (next, registers.lanes);
                        return false;
                    }
                    continue;
                }
                Op::Formula(index) => {
                    let formula = &plan.formulas[usize::from(index)];
                    next += if registers.formula(formula) { formula.steps } else { 0 };
                    continue;
                }
                Op::Serial(count) => {
                    next += usize::from(count);
                    self.scalars.resize(plan.registers.max(self.scalars.len()), 0);
                    registers
                        .serial(&plan.steps[next - usize::from(count)..next], &mut self.scalars)
                }
                _ => match self.operate(plan, registers, cells, step, lane) {
                    Ok(()) => continue,
                    failed => failed,
                },
            };
            match checked {
                Err(at) if self.frames.is_empty() => registers.lanes = at,
                Err(at) => {
                    registers.lanes =
                        self.start_over(plan, registers.at(lane, at) as usize, registers);
                    (next, lane) = (0, LANE);
                }
                Ok(()) => {}
            }
            if registers.lanes == 0 {
                let Some(frame) = self.frames.pop() else { break };
                (next, (registers.lanes, lane)) = (plan.loops[frame.of].steps.end, frame.outer);
            }
        }
        true
    }

    /// A lane has failed in an inner loop. That is rare, so the lanes before it simply run again.
    /// Returns how many.
    #[cold]
    fn start_over(&mut self, plan: &Plan, failed: usize, registers: &Registers) -> usize {
        // Each try may show an earlier failure, and halving keeps the tries few.
        let most = self.batch_lanes(registers) >> u8::from(self.progress.restarts > 0);
        let lanes = if self.private.is_full { 0 } else { failed.min(most) };
        if lanes > 0 {
            self.progress.restarts += 1;
            self.restart(plan, lanes);
        }
        self.frames.clear();
        lanes
    }

    /// Runs a step that leaves the lanes as they are, unless one fails.
    #[inline(always)]
    fn operate<'a>(
        &mut self,
        plan: &Plan,
        registers: &mut Registers<'a>,
        cells: &mut Reader<'a, '_>,
        step: &Step,
        lane: Register,
    ) -> Checked {
        match step.op {
            Op::Binary(Bank::Int, op) => {
                return specialise!(OP: BinaryOp = op;
                    Add | Mul | WrappingAdd | WrappingMul => registers.int_binary(step, OP),
                    _ => registers.int_binary(step, op));
            }
            Op::Unary(Bank::Int, op) => return registers.int_unary(step, op),
            Op::Truncate => return registers.truncate(step),
            Op::Require(condition) => return registers.require(step, condition),
            Op::RequireSmall => return registers.require_small(step),
            Op::Load(reading, access) => {
                return self.load(plan, registers, cells, step, (reading, access), lane);
            }
            Op::Store(tag, access) => {
                if registers.prepare_index(step.args[0], step.args[1]).is_none() {
                    return registers.fail_all(step.mask);
                }
                let lanes = self.batch_lanes(registers);
                let footprint = &mut self.footprints[usize::from(access)];
                return self.private.store(registers, step, tag, (lane, lanes), footprint);
            }
            Op::Counter => registers.counter(step),
            Op::Binary(Bank::Double, op) => registers.double_binary(step, op),
            Op::Fused(first, second, is_reversed) => {
                registers.fused(step, first, second, is_reversed)
            }
            Op::Unary(Bank::Double, op) => registers.double_unary(step, op),
            Op::ToDouble => registers.int_to_double(step),
            Op::Copy => registers.copy(step.args[0], step.result),
            Op::Test(bank, relation) => registers
                .narrow_mask(step, Condition { comparison: Some((bank, relation)), truth: true }),
            Op::Where(condition) => registers.narrow_mask(step, condition),
            Op::Select => registers.select(step),
            Op::Draw(bank) => {
                self.generators.prepare(registers.lanes);
                self.generators.draw(registers, step, bank, lane)
            }
            Op::Seed => {
                self.generators.prepare(registers.lanes);
                self.generators.seed(registers, step, lane)
            }
            Op::Shift => registers.shift(step),
            Op::Scan(bank, op) => registers.scan(step, bank, op),
            Op::ClampScan(bank) => registers.clamp_scan(step, bank),
            Op::Congruence => registers.congruence(step),
            Op::Serial(_) | Op::Formula(_) | Op::Enter(_) | Op::Leave(..) | Op::Repeat => {
                unreachable!("it steers")
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn load<'a>(
        &mut self,
        plan: &Plan,
        registers: &mut Registers<'a>,
        cells: &mut Reader<'a, '_>,
        step: &Step,
        (reading, access): (Reading, Access),
        lane: Register,
    ) -> Checked {
        let access = usize::from(access);
        if let Reading::Value(tag) = reading
            && self.private.is_empty()
            && let Some(addresses) = registers.load_dense(cells, step, tag, access)
        {
            let lanes = self.batch_lanes(registers);
            if let Some(footprint) = self.footprints.get_mut(access) {
                // Addresses that step are those of lanes that are still in order.
                Footprint::of_cells(addresses, registers.value(lane).affine.start)
                    .add_to(footprint, lanes);
            }
            return Ok(());
        }
        self.load_any(plan, registers, cells, step, (reading, access), lane)
    }

    #[inline(never)]
    fn load_any<'a>(
        &mut self,
        plan: &Plan,
        registers: &mut Registers<'a>,
        cells: &mut Reader<'a, '_>,
        step: &Step,
        (reading, access): (Reading, usize),
        lane: Register,
    ) -> Checked {
        let [index, base, ..] = step.args;
        if registers.prepare_index(index, base).is_none() {
            let failed = registers.fail_all(step.mask);
            registers.set_uniform(step.result, 0);
            return failed;
        }
        let (mut mask, mut found) = (step.mask, None);
        if !self.footprints.is_empty() {
            let (mut footprint, lanes) =
                (registers.footprint(index, base, lane), self.batch_lanes(registers));
            let stores = plan
                .private_stores
                .iter()
                .filter_map(|&it| self.footprints[usize::from(it)].as_ref());
            let strides = self.private.strides(stores, &footprint);
            if !strides.is_empty() {
                let Some(missing) = self.private.load(registers, step, reading, lane, &strides)?
                else {
                    return Ok(());
                };
                let Missing { lanes: missing_lanes, .. } = missing;
                registers.set_bits(SCRATCH, missing_lanes);
                (mask, footprint, found) = (SCRATCH, missing.footprint, missing.found);
            }
            footprint.add_to(&mut self.footprints[access], lanes);
        }
        let mask = registers.as_mask(mask);
        let checked = match reading {
            Reading::Value(tag)
                if !self.private.is_empty()
                    && registers.load_dense(cells, step, tag, access).is_some() =>
            {
                Ok(())
            }
            _ => registers.load(cells, step, reading, access, mask),
        };
        found.into_iter().for_each(|found| registers.add_found(step.result, mask, found));
        checked
    }
}
