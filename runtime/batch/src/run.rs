//! One batch from start to end: affine values, vectors, checks, stores, and what the loop carries on.

use crate::affine::{self, Affine, Footprint};
use crate::arithmetic::{self, ANY_MAGNITUDE, Bounded, Made, magnitude_of};
use crate::lanes::{self, BLOCK, Lanes, UNMASKED};
use crate::memory::{Access, Addresses};
use crate::{AffineOp, Carried, MAX_LANES, Operand, Plan, SimdLevel, Step, VectorOp};
use fearless_simd::{Simd, dispatch};
use smallvec::SmallVec;
use std::cell::Cell;
use xvm_bytecode::{Bank, BinaryOp};
use xvm_memory::cache::Attached;

/// One thread's scratch space for batches.
pub struct Batcher {
    level: SimdLevel,
    values: LaneValues,
    /// Where a step computes, before it trades places with the step's result.
    spare: Vector,
    footprints: Vec<Footprint>,
}

/// How far one batch got.
pub struct BatchProgress {
    pub iterations: usize,
    /// Whether nothing but an overlap of loads and stores can have ended the batch early.
    pub may_go_on: bool,
    /// How often it had to find an extent or a page.
    pub lookups: usize,
}

#[derive(Default)]
struct LaneValues {
    affines: Vec<Affine>,
    vectors: Vec<Vector>,
    magnitudes: Vec<Cell<u32>>,
}

type Vector = Box<Aligned>;

#[repr(align(64))]
struct Aligned([u64; MAX_LANES]);

fn new_vector() -> Vector {
    Box::new(Aligned([0; MAX_LANES]))
}

impl Batcher {
    pub fn new(level: SimdLevel) -> Batcher {
        Batcher {
            level,
            values: LaneValues::default(),
            spare: new_vector(),
            footprints: Vec::new(),
        }
    }

    /// Runs up to `lanes` iterations. The first of `inputs` become what the loop carries after them.
    pub fn run(
        &mut self,
        plan: &Plan,
        inputs: &mut [u64],
        cells: &mut Attached,
        lanes: usize,
    ) -> BatchProgress {
        if self.values.vectors.len() < plan.vectors {
            self.values.vectors.resize_with(plan.vectors, new_vector);
            self.values.magnitudes.resize_with(plan.vectors, Cell::default);
        }
        let (computed, done) =
            match self.values.evaluate_affines(plan, inputs, lanes.min(MAX_LANES)) {
                0 => (0, None),
                allowed => dispatch!(self.level, simd => {
                    let computed = self.compute(simd, plan, cells, allowed);
                    (computed, self.commit(simd, plan, inputs, cells, computed))
                }),
            };
        cells.settle();
        BatchProgress {
            iterations: done.unwrap_or(0),
            may_go_on: computed == lanes,
            lookups: cells.lookups(),
        }
    }

    /// Runs the steps, and returns how many lanes got through them all.
    #[inline(always)]
    fn compute(
        &mut self,
        simd: impl Simd,
        plan: &Plan,
        cells: &mut Attached,
        mut lanes: usize,
    ) -> usize {
        for step in &plan.steps {
            let made = self.step(simd, step, cells, lanes, !plan.hazards.is_empty());
            lanes = made.lanes;
            if lanes == 0 {
                break;
            }
            self.values.magnitudes[step.result].set(made.magnitude);
            std::mem::swap(&mut self.spare, &mut self.values.vectors[step.result]);
        }
        lanes
    }

    /// Makes the effects of as many of `lanes` as are clean, and returns their number.
    #[inline(always)]
    fn commit(
        &mut self,
        simd: impl Simd,
        plan: &Plan,
        inputs: &mut [u64],
        cells: &mut Attached,
        mut lanes: usize,
    ) -> Option<usize> {
        let some = |lanes| (lanes > 0).then_some(lanes);
        let values = &self.values;
        some(lanes)?;
        for store in plan.stores.iter().filter(|_| !plan.hazards.is_empty()) {
            record(
                &mut self.footprints,
                store.access,
                values.addresses(store.address).footprint(simd, lanes),
            );
        }
        for hazard in &plan.hazards {
            lanes = affine::independent(
                self.footprints[hazard.store],
                self.footprints[hazard.other],
                hazard.kind,
                lanes,
            );
        }
        some(lanes)?;
        for (carried, &start) in plan.carried.iter().zip(&*inputs) {
            if let Carried::Fold { addends, .. } = carried {
                (addends.is_empty() || values.sum_has_room(simd, addends, start, lanes))
                    .then_some(())?;
            }
        }
        // The first store may still cut the batch short, as nothing has been written before it.
        let passes = plan.stores.iter().skip(1).map(|store| (store, false));
        for (store, commits) in passes.chain(plan.stores.iter().map(|store| (store, true))) {
            let access = Access {
                addresses: values.addresses(store.address),
                mask: values.mask(store.mask),
                lanes,
            };
            lanes = access.store(simd, cells, store.tag, values.lanes(store.value), commits);
        }
        some(lanes)?;
        for (carried, input) in plan.carried.iter().zip(inputs) {
            *input = match *carried {
                Carried::Last(Operand::Affine(affine)) => {
                    values.affines[affine].at(lanes - 1) as u64
                }
                Carried::Last(vector) => values.lanes(vector).at(lanes - 1),
                Carried::Fold { bank, op, ref terms, .. } => {
                    values.fold(bank, op, terms, *input, lanes)
                }
            };
        }
        Some(lanes)
    }

    #[inline(always)]
    fn step(
        &mut self,
        simd: impl Simd,
        step: &Step,
        cells: &mut Attached,
        lanes: usize,
        has_hazards: bool,
    ) -> Made {
        let values = &self.values;
        let out = &mut self.spare.0[..lanes.next_multiple_of(BLOCK)];
        let mask = || values.mask(step.mask);
        let arg = |position: usize| values.lanes(step.args[position]);
        let bounded = |position: usize| values.bounded(step.args[position]);
        let mut magnitude = ANY_MAGNITUDE;
        match step.op {
            VectorOp::Binary(Bank::Int, op) => {
                return arithmetic::int_binary(
                    simd,
                    out,
                    lanes,
                    mask(),
                    op,
                    bounded(0),
                    bounded(1),
                );
            }
            VectorOp::Unary(Bank::Int, op) => {
                return arithmetic::int_unary(simd, out, lanes, mask(), op, bounded(0));
            }
            VectorOp::Truncate => {
                return arithmetic::truncate(simd, out, lanes, mask(), arg(0));
            }
            VectorOp::Require(bank, relation, expected) => {
                return Made::unbounded(arithmetic::require(
                    simd,
                    lanes,
                    (bank, relation, expected),
                    arg(0),
                    arg(1),
                ));
            }
            VectorOp::Load { reading, access } => {
                let addresses = values.addresses(step.args[0]);
                if has_hazards {
                    record(&mut self.footprints, access, addresses.footprint(simd, lanes));
                }
                return Access { addresses, mask: mask(), lanes }.load(simd, cells, out, reading);
            }
            VectorOp::Ramp => magnitude = ramp(out, values.addresses(step.args[0]), lanes),
            VectorOp::Test(bank, relation) => {
                arithmetic::test(out, bank, relation, arg(0), arg(1));
                magnitude = 0;
            }
            VectorOp::Select => {
                lanes::select(out, arg(0), arg(1), arg(2));
                magnitude = bounded(1).magnitude.max(bounded(2).magnitude);
            }
            VectorOp::Shift => {
                out[0] = arg(0).at(0);
                match arg(1) {
                    Lanes::Each(earlier) => out[1..lanes].copy_from_slice(&earlier[..lanes - 1]),
                    Lanes::All(earlier) => out[1..].fill(earlier),
                }
                magnitude = bounded(0).magnitude.max(bounded(1).magnitude);
            }
            VectorOp::Binary(Bank::Double, op) => {
                arithmetic::double_binary(out, lanes, op, arg(0), arg(1))
            }
            VectorOp::Unary(Bank::Double, op) => arithmetic::double_unary(out, lanes, op, arg(0)),
            VectorOp::ToDouble => lanes::map(out, arg(0), |int| (int as i64 as f64).to_bits()),
            VectorOp::NumberToDouble => lanes::zip(out, arg(0), arg(1), |is_double, bits| {
                std::hint::select_unpredictable(
                    is_double != 0,
                    bits,
                    (bits as i64 as f64).to_bits(),
                )
            }),
            VectorOp::Bits => lanes::map(out, arg(0), |bits| bits),
            VectorOp::ClampScan => {
                arithmetic::clamp_scan(&mut out[..lanes], arg(0).at(0), [arg(1), arg(2), arg(3)])
            }
            VectorOp::Scan(bank, op) => {
                arithmetic::scan(&mut out[..lanes], bank, op, arg(0).at(0), arg(1))
            }
        }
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
    let Addresses::Affine(affine) = source else { unreachable!("only affine values are ramped") };
    let mut value = affine.start;
    for out in out {
        (*out, value) = (value as u64, value.wrapping_add(affine.step));
    }
    affine.end(lanes).map_or(ANY_MAGNITUDE, |end| magnitude_of(affine.start).max(magnitude_of(end)))
}

impl LaneValues {
    /// Works out the affine values, and returns how many lanes they allow.
    fn evaluate_affines(&mut self, plan: &Plan, inputs: &[u64], mut lanes: usize) -> usize {
        let affines = &mut self.affines;
        affines.clear();
        for &op in &plan.affines {
            affines.push(match op {
                AffineOp::Const(bits) => Affine::invariant(bits),
                AffineOp::Input(input) => Affine::invariant(inputs[input]),
                AffineOp::Induction { input, step } => {
                    Affine { start: inputs[input] as i64, step: affines[step].start }
                }
                AffineOp::Linear { op, a, b } => Affine::combine(op, affines[a], affines[b]),
            });
        }
        for &limit in &plan.limits {
            lanes = affine::within_limit(limit, affines[limit.a], affines[limit.b], lanes);
        }
        // Affine values of ints this small cannot get near an overflow within a batch, and mostly all are.
        let fits_31_bits = |affine: Affine| {
            affine.start.unsigned_abs() < 1 << 30 && affine.step.unsigned_abs() < 1 << 20
        };
        for &op in &plan.affines {
            if let AffineOp::Linear {
                op: op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul),
                a,
                b,
            } = op
                && !(fits_31_bits(affines[a]) && fits_31_bits(affines[b]))
            {
                lanes = affine::halve_until(lanes, |lanes| {
                    Affine::never_overflows(op, affines[a], affines[b], lanes)
                });
            }
        }
        lanes
    }

    #[inline(always)]
    fn lanes(&self, operand: Operand) -> Lanes<'_> {
        match operand {
            Operand::Affine(affine) => Lanes::All(self.affines[affine].start as u64),
            Operand::Vector(vector) => Lanes::Each(&self.vectors[vector].0),
        }
    }

    #[inline(always)]
    fn mask(&self, mask: Option<Operand>) -> Lanes<'_> {
        mask.map_or(UNMASKED, |mask| self.lanes(mask))
    }

    #[inline(always)]
    fn bounded(&self, operand: Operand) -> Bounded<'_> {
        let lanes = self.lanes(operand);
        let kept = if let Operand::Vector(vector) = operand {
            Some(&self.magnitudes[vector])
        } else {
            None
        };
        Bounded {
            lanes,
            magnitude: kept.map_or_else(|| magnitude_of(lanes.at(0) as i64), Cell::get),
            kept,
        }
    }

    #[inline(always)]
    fn addresses(&self, operand: Operand) -> Addresses<'_> {
        match operand {
            Operand::Affine(affine) => Addresses::Affine(self.affines[affine]),
            Operand::Vector(vector) => Addresses::Each(&self.vectors[vector].0),
        }
    }

    /// Whether no partial sum can overflow.
    #[inline(always)]
    fn sum_has_room(&self, simd: impl Simd, addends: &[Operand], start: u64, lanes: usize) -> bool {
        let mut reach = u128::from((start as i64).unsigned_abs());
        for &addend in addends {
            let addend = self.bounded(addend);
            let addend = if addend.magnitude > 40 { addend.measured(simd, lanes) } else { addend };
            reach += (lanes as u128) << addend.magnitude;
        }
        reach <= i64::MAX as u128
    }

    #[inline(always)]
    fn fold(&self, bank: Bank, op: BinaryOp, terms: &[Operand], start: u64, lanes: usize) -> u64 {
        // Doubles are rounded at every step, so their terms take turns as in the source.
        if bank == Bank::Double && terms.len() > 1 {
            let terms: SmallVec<[Lanes; 8]> = terms.iter().map(|&term| self.lanes(term)).collect();
            return arithmetic::fold_in_turns(op, start, &terms, lanes);
        }
        let mut total = start;
        for &term in terms {
            total = arithmetic::fold(bank, op, total, self.lanes(term), lanes);
        }
        total
    }
}
