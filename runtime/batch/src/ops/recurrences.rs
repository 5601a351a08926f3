//! Values that each lane takes from the one before it.

use super::Checked;
use crate::kernels::{self, BLOCK, Lanes, SMALL, round, small_to_double};
use crate::registers::{Held, Lane, Registers, Shape, Value, is_narrow};
use crate::{Op, Register, Step};
use smallvec::SmallVec;
use std::hint::select_unpredictable;
use xvm_bytecode::{Bank, Interval};

impl Registers<'_> {
    #[inline(never)]
    pub fn shift(&mut self, &Step { args: [first, earlier, ..], result, .. }: &Step) {
        let range = self.value(first).range.union(self.value(earlier).range);
        match range.single() {
            Some(bits) => self.set_uniform(result, bits as u64),
            None if is_narrow(range) && self.prefers_narrow(&[earlier]) => {
                self.shift_as::<i32>(first, earlier, result, range)
            }
            None => self.shift_as::<i64>(first, earlier, result, range),
        }
    }

    fn shift_as<T: Lane>(
        &mut self,
        first: Register,
        earlier: Register,
        result: Register,
        range: Interval,
    ) {
        self.hold::<T>(&[earlier]);
        self.compute(result, range, |this, out: &mut [T]| {
            out[0] = T::from_bits(this.invariant(first));
            match this.lanes(earlier) {
                Lanes::Each(earlier) => {
                    out[1..this.lanes].copy_from_slice(&earlier[..this.lanes - 1])
                }
                Lanes::All(earlier) => out[1..].fill(earlier),
            }
        });
    }

    #[inline(never)]
    pub fn clamp_scan(&mut self, step: &Step, bank: Bank) {
        if bank == Bank::Double {
            return self.clamp_scan_with::<f64>(step, |a, b| a + b);
        }
        self.clamp_scan_with(step, i64::wrapping_add);
        self.narrow_if_it_fits(step.result);
    }

    #[inline(always)]
    fn clamp_scan_with<T: Lane + PartialOrd>(&mut self, step: &Step, plus: impl Fn(T, T) -> T) {
        let [start, add, low, high] = step.args;
        self.hold::<T>(&[add, low, high]);
        let mut spares = [(); 3].map(|()| self.spare());
        self.compute(step.result, Interval::ALL, |this, out: &mut [T]| {
            let [first, second, third] = &mut spares;
            let [add, low, high] = [(add, first), (low, second), (high, third)]
                .map(|(it, spare)| this.spelt_out::<T>(it, spare));
            let mut value = T::from_bits(this.invariant(start));
            for (((out, &add), &low), &high) in
                out[..this.lanes].iter_mut().zip(add).zip(low).zip(high)
            {
                *out = value;
                // A branch here would be mispredicted all the time.
                let sum = plus(value, add);
                let raised = select_unpredictable(sum > low, sum, low);
                value = select_unpredictable(raised < high, raised, high);
            }
        });
        spares.into_iter().for_each(|spare| self.recycle(spare));
    }

    fn narrow_if_it_fits(&mut self, register: Register) {
        if is_narrow(self.measure(register)) {
            self.hold::<i32>(&[register]);
        }
    }

    /// Doubles the known lanes again and again, by the generator that makes that many steps at once.
    /// The plan checks the result, which may be wrong for negative numbers and huge moduli.
    #[inline(never)]
    pub fn congruence(&mut self, &Step { args, result, .. }: &Step) {
        let [start, at_zero, at_one, modulus] = args.map(|arg| self.invariant(arg) as i64);
        let mut leap = Congruence { factor: at_one.wrapping_sub(at_zero), term: at_zero, modulus };
        leap.factor = leap.reduce(leap.factor);
        self.compute(result, Interval::ALL, |this, out: &mut [i64]| {
            let mut known = 1;
            out[0] = start;
            while known < out.len() {
                let (from, to) = out.split_at_mut(known);
                let count = known.min(to.len());
                match leap.is_power_of_two() {
                    _ if known < BLOCK => {
                        (0..count).for_each(|lane| to[lane] = leap.next(from[lane]))
                    }
                    true => kernels::each(this.level, &mut to[..count], [from], move |[it]| {
                        leap.masked(it)
                    }),
                    false => kernels::each(this.level, &mut to[..count], [from], leap.estimated()),
                }
                let factor = Congruence { term: 0, ..leap }.next(leap.factor);
                (leap.factor, leap.term, known) = (factor, leap.next(leap.term), 2 * known);
            }
        });
    }

    /// Runs steps one lane at a time.
    #[inline(never)]
    pub fn serial(&mut self, steps: &[Step], scalars: &mut [u64]) -> Checked {
        let mut outside = SmallVec::<[Register; 8]>::new();
        for register in steps.iter().flat_map(|step| step.args.into_iter().chain([step.mask])) {
            if steps.iter().all(|step| step.result != register) {
                scalars[usize::from(register)] = self.invariant(register);
                if self.value(register).shape != Shape::Uniform && !outside.contains(&register) {
                    outside.push(register);
                }
            }
        }
        self.hold::<i64>(&outside);
        let mut buffers: SmallVec<[_; 8]> = steps.iter().map(|_| self.spare()).collect();
        let mut outs: SmallVec<[&mut [u64]; 8]> =
            buffers.iter_mut().map(|it| it.lanes_mut()).collect();
        let given: SmallVec<[(usize, &[u64]); 8]> =
            outside.iter().map(|&it| (it.into(), self.data(it))).collect();
        let shifts = steps.iter().take_while(|step| step.op == Op::Shift).count();
        let checked = (0..self.lanes).try_for_each(|lane| {
            let arg = |scalars: &[u64], step: &Step, position: usize| {
                scalars[usize::from(step.args[position])]
            };
            // One may take the value of another, so all are read before any is written.
            for (step, out) in steps[..shifts].iter().zip(&mut outs) {
                out[lane] = arg(scalars, step, lane.min(1));
            }
            for (step, out) in steps[..shifts].iter().zip(&outs) {
                scalars[usize::from(step.result)] = out[lane];
            }
            given.iter().for_each(|&(register, lanes)| scalars[register] = lanes[lane]);
            for (step, out) in steps[shifts..].iter().zip(&mut outs[shifts..]) {
                let bits = match scalars[usize::from(step.mask)] {
                    0 => 0,
                    _ => step
                        .op
                        .evaluate(
                            arg(scalars, step, 0),
                            arg(scalars, step, 1),
                            arg(scalars, step, 2),
                        )
                        .ok_or(lane)?,
                };
                (out[lane], scalars[usize::from(step.result)]) = (bits, bits);
            }
            Ok(())
        });
        drop((given, outs));
        for (step, buffer) in steps.iter().zip(buffers) {
            self.set(step.result, Value::varying(Held::Wide, Interval::ALL), buffer);
        }
        checked
    }
}

/// `(factor × x + term) mod modulus`.
#[derive(Clone, Copy)]
struct Congruence {
    factor: i64,
    term: i64,
    modulus: i64,
}

impl Congruence {
    fn is_power_of_two(self) -> bool {
        self.modulus.count_ones() <= 1
    }

    fn reduce(self, int: i64) -> i64 {
        if self.modulus > 0 { int.rem_euclid(self.modulus) } else { int }
    }

    fn next(self, x: i64) -> i64 {
        match x.checked_mul(self.factor).and_then(|it| it.checked_add(self.term)) {
            _ if self.is_power_of_two() => self.masked(x),
            Some(sum) => self.reduce(sum),
            None => self.estimated()([x]),
        }
    }

    #[inline(always)]
    fn masked(self, x: i64) -> i64 {
        x.wrapping_mul(self.factor).wrapping_add(self.term) & self.modulus.wrapping_sub(1)
    }

    /// The quotient is estimated in doubles, which is less than 1 off below [`SMALL`].
    #[inline(always)]
    fn estimated(self) -> impl Fn([i64; 1]) -> i64 {
        let Congruence { factor, term, modulus } = self;
        let [scale, offset] = [factor, term].map(|it| it as f64 / modulus.min(SMALL) as f64);
        #[inline(always)]
        move |[x]| {
            let quotient = round(small_to_double(x) * scale + offset);
            let rest = x
                .wrapping_mul(factor)
                .wrapping_add(term)
                .wrapping_sub(quotient.wrapping_mul(modulus));
            rest.wrapping_add(if rest < 0 { modulus } else { 0 })
        }
    }
}
