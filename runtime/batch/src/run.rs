//! One batch from start to end: lines, vectors, checks, stores, and what the loop carries on.

use crate::arithmetic::{self, ANY_MAGNITUDE, Bounded, Made};
use crate::lanes::{self, Lanes, UNMASKED};
use crate::line::{self, Footprint, Line};
use crate::memory::{self, Addresses, Pages};
use crate::{Carried, LineOp, MAX_LANES, Operand, Plan, SimdLevel, Step, VectorOp};
use xvm_bytecode::{Bank, BinaryOp};

/// One thread's scratch space for batches.
pub struct Batcher {
    level: SimdLevel,
    values: Values,
    /// Where a step computes, before it trades places with the step's result.
    spare: Vector,
    footprints: Vec<Footprint>,
}

pub struct Ran {
    pub iterations: usize,
    /// Whether nothing but an overlap of loads and stores can have ended the batch early.
    pub may_go_on: bool,
}

#[derive(Default)]
struct Values {
    lines: Vec<Line>,
    vectors: Vec<Vector>,
}

struct Vector {
    lanes: Box<Aligned>,
    magnitude: u32,
}

#[repr(align(64))]
struct Aligned([u64; MAX_LANES]);

impl Vector {
    fn new() -> Vector {
        Vector { lanes: Box::new(Aligned([0; MAX_LANES])), magnitude: ANY_MAGNITUDE }
    }
}

impl Batcher {
    pub fn new(level: SimdLevel) -> Batcher {
        Batcher { level, values: Values::default(), spare: Vector::new(), footprints: Vec::new() }
    }

    /// Runs up to `lanes` iterations. The first of `inputs` become what the loop carries after them.
    pub fn run(
        &mut self,
        plan: &Plan,
        inputs: &mut [u64],
        pages: &mut impl Pages,
        lanes: usize,
    ) -> Ran {
        if self.values.vectors.len() < plan.vectors {
            self.values.vectors.resize_with(plan.vectors, Vector::new);
        }
        let ran = match self.values.draw_lines(plan, inputs, lanes.min(MAX_LANES)) {
            0 => None,
            lanes => {
                fearless_simd::dispatch!(self.level, _ => self.run_vectors(plan, inputs, pages, lanes))
            }
        };
        let (iterations, computed) = ran.unwrap_or_default();
        Ran { iterations, may_go_on: computed == lanes }
    }

    /// Returns how many lanes were done, and how many were computed.
    #[inline(always)]
    fn run_vectors(
        &mut self,
        plan: &Plan,
        inputs: &mut [u64],
        pages: &mut impl Pages,
        mut lanes: usize,
    ) -> Option<(usize, usize)> {
        let some = |lanes| (lanes > 0).then_some(lanes);
        for step in &plan.steps {
            let made = self.step(step, pages, lanes, !plan.hazards.is_empty());
            lanes = some(made.lanes)?;
            self.spare.magnitude = made.magnitude;
            std::mem::swap(&mut self.spare, &mut self.values.vectors[step.result]);
        }
        let (values, computed) = (&self.values, lanes);
        for store in &plan.stores {
            record(
                &mut self.footprints,
                store.access,
                values.addresses(store.address).footprint(lanes),
            );
        }
        for hazard in &plan.hazards {
            lanes = line::independent(
                self.footprints[hazard.store],
                self.footprints[hazard.other],
                hazard.kind,
                lanes,
            );
        }
        some(lanes)?;
        for (carried, &start) in plan.carried.iter().zip(&*inputs) {
            values.sum_has_room(carried, start, lanes).then_some(())?;
        }
        // The first store may still cut the batch short, as nothing has been written before it.
        for store in plan.stores.iter().skip(1) {
            lanes = memory::store(
                pages,
                values.addresses(store.address),
                lanes,
                values.mask(store.mask),
                None,
            );
        }
        for store in &plan.stores {
            let value = Some((store.tag, values.lanes(store.value)));
            lanes = memory::store(
                pages,
                values.addresses(store.address),
                lanes,
                values.mask(store.mask),
                value,
            );
        }
        some(lanes)?;
        for (carried, input) in plan.carried.iter().zip(inputs) {
            *input = values.carry(carried, *input, lanes);
        }
        Some((lanes, computed))
    }

    #[inline(always)]
    fn step(
        &mut self,
        step: &Step,
        pages: &mut impl Pages,
        lanes: usize,
        has_hazards: bool,
    ) -> Made {
        let values = &self.values;
        // Whole machine vectors are computed; the lanes past the end are never looked at.
        let out = &mut self.spare.lanes.0[..lanes.next_multiple_of(8)];
        let mask = values.mask(step.mask);
        let arg = |position: usize| values.lanes(step.args[position]);
        let bounded = |position: usize| values.bounded(step.args[position]);
        let magnitude = match step.op {
            VectorOp::Binary(Bank::Int, op) => {
                return arithmetic::int_binary(out, lanes, mask, op, bounded(0), bounded(1));
            }
            VectorOp::Unary(Bank::Int, op) => {
                return arithmetic::int_unary(out, lanes, mask, op, bounded(0));
            }
            VectorOp::Truncate => return arithmetic::truncate(out, lanes, mask, arg(0)),
            VectorOp::Load { tag, access } => {
                let addresses = values.addresses(step.args[0]);
                let lanes = memory::load(pages, out, addresses, lanes, mask, tag);
                if has_hazards {
                    record(&mut self.footprints, access, addresses.footprint(lanes));
                }
                return Made::unbounded(lanes);
            }
            VectorOp::Require(expected) => {
                let truths = match arg(0) {
                    Lanes::Each(truths) => truths,
                    level => {
                        lanes::map(out, level, |truth| truth);
                        out
                    }
                };
                return Made::unbounded(lanes::first_bad(&truths[..lanes], mask, |truth| {
                    (truth != 0) != expected
                }));
            }
            VectorOp::Ramp => ramp(out, values.addresses(step.args[0]), lanes),
            VectorOp::Test(bank, relation) => {
                arithmetic::test(out, bank, relation, arg(0), arg(1));
                0
            }
            VectorOp::Select => {
                lanes::select(out, arg(0), arg(1), arg(2));
                bounded(1).magnitude.max(bounded(2).magnitude)
            }
            VectorOp::Shift => {
                out[0] = arg(0).at(0);
                lanes::map(&mut out[1..], arg(1), |value| value);
                bounded(0).magnitude.max(bounded(1).magnitude)
            }
            VectorOp::Binary(Bank::Double, op) => {
                arithmetic::double_binary(out, op, arg(0), arg(1));
                ANY_MAGNITUDE
            }
            VectorOp::Unary(Bank::Double, op) => {
                arithmetic::double_unary(out, op, arg(0));
                ANY_MAGNITUDE
            }
            VectorOp::ToDouble => {
                lanes::map(out, arg(0), |int| (int as i64 as f64).to_bits());
                ANY_MAGNITUDE
            }
            VectorOp::Scan(bank, op) => {
                arithmetic::scan(out, bank, op, arg(0).at(0), arg(1));
                ANY_MAGNITUDE
            }
        };
        Made { lanes, magnitude }
    }
}

#[inline(always)]
fn record(footprints: &mut Vec<Footprint>, access: usize, footprint: Footprint) {
    if footprints.len() <= access {
        footprints.resize(access + 1, footprint);
    }
    footprints[access] = footprint;
}

/// Returns the magnitude.
#[inline(always)]
fn ramp(out: &mut [u64], source: Addresses, lanes: usize) -> u32 {
    let Addresses::Line(line) = source else { unreachable!("only lines are ramped") };
    let mut value = line.start;
    for out in out {
        (*out, value) = (value as u64, value.wrapping_add(line.step));
    }
    let magnitude = |value: i64| Lanes::All(value as u64).magnitude(1);
    line.end(lanes).map_or(ANY_MAGNITUDE, |end| magnitude(line.start).max(magnitude(end)))
}

impl Values {
    /// Works out the lines, and returns how many lanes they allow.
    fn draw_lines(&mut self, plan: &Plan, inputs: &[u64], mut lanes: usize) -> usize {
        let lines = &mut self.lines;
        lines.clear();
        for &op in &plan.lines {
            lines.push(match op {
                LineOp::Const(bits) => Line::level(bits),
                LineOp::Input(input) => Line::level(inputs[input]),
                LineOp::Induction { input, step } => {
                    Line { start: inputs[input] as i64, step: lines[step].start }
                }
                LineOp::Linear { op, a, b } => Line::combine(op, lines[a], lines[b]),
            });
        }
        for &limit in &plan.limits {
            lanes = line::within_limit(limit, lines[limit.a], lines[limit.b], lanes);
        }
        for &op in &plan.lines {
            if let LineOp::Linear {
                op: op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul),
                a,
                b,
            } = op
            {
                lanes = line::halve_until(lanes, |lanes| {
                    Line::never_overflows(op, lines[a], lines[b], lanes)
                });
            }
        }
        lanes
    }

    #[inline(always)]
    fn lanes(&self, operand: Operand) -> Lanes<'_> {
        match operand {
            Operand::Line(line) => Lanes::All(self.lines[line].start as u64),
            Operand::Vector(vector) => Lanes::Each(&self.vectors[vector].lanes.0),
        }
    }

    #[inline(always)]
    fn mask(&self, mask: Option<Operand>) -> Lanes<'_> {
        mask.map_or(UNMASKED, |mask| self.lanes(mask))
    }

    #[inline(always)]
    fn bounded(&self, operand: Operand) -> Bounded<'_> {
        let lanes = self.lanes(operand);
        let magnitude = match operand {
            Operand::Line(line) => Lanes::All(self.lines[line].start as u64).magnitude(1),
            Operand::Vector(vector) => self.vectors[vector].magnitude,
        };
        Bounded { lanes, magnitude }
    }

    #[inline(always)]
    fn addresses(&self, operand: Operand) -> Addresses<'_> {
        match operand {
            Operand::Line(line) => Addresses::Line(self.lines[line]),
            Operand::Vector(vector) => Addresses::Each(&self.vectors[vector].lanes.0),
        }
    }

    /// Whether no partial sum can overflow.
    #[inline(always)]
    fn sum_has_room(&self, carried: &Carried, start: u64, lanes: usize) -> bool {
        let Carried::Fold { addends, .. } = carried else { return true };
        let mut reach = u128::from((start as i64).unsigned_abs());
        for &addend in addends {
            let addend = self.bounded(addend);
            let addend = if addend.magnitude > 40 { addend.measured(lanes) } else { addend };
            reach += (lanes as u128) << addend.magnitude;
        }
        addends.is_empty() || reach <= i64::MAX as u128
    }

    #[inline(always)]
    fn carry(&self, carried: &Carried, start: u64, lanes: usize) -> u64 {
        match *carried {
            Carried::Last(Operand::Line(line)) => self.lines[line].at(lanes - 1) as u64,
            Carried::Last(vector) => self.lanes(vector).at(lanes - 1),
            Carried::Fold { bank, op, ref terms, .. } => {
                // Doubles are rounded at every step, so their terms take turns as in the source.
                let stride = if bank == Bank::Double && terms.len() > 1 { 1 } else { lanes };
                let mut total = start;
                for lane in (0..lanes).step_by(stride) {
                    for &term in terms {
                        total = arithmetic::fold(
                            bank,
                            op,
                            total,
                            self.lanes(term).part(lane, stride),
                            stride,
                        );
                    }
                }
                total
            }
        }
    }
}
