//! Comparisons, the masks that they make, and choices by those.

use super::Checked;
use crate::affine::Affine;
use crate::kernels::{BLOCK, Lanes};
use crate::mask::{Mask, unanimous};
use crate::registers::{Held, Lane, Registers, Shape, is_narrow};
use crate::{Register, Relation, SimdLevel, Step};
use bytemuck::{cast, cast_slice, cast_slice_mut};
use fearless_simd::{Select, Simd, dispatch, f64x8, i32x16, i64x8, prelude::*};
use xvm_bytecode::{Bank, BinaryOp};

/// Some lanes, where the commonest cases need no mask.
#[allow(clippy::large_enum_variant, reason = "it is never stored")]
pub enum Chosen {
    None,
    All,
    Some(Mask),
}

impl Registers<'_> {
    #[inline(always)]
    pub fn test(&mut self, step: &Step, bank: Bank, relation: Relation) {
        let [a, b, ..] = step.args;
        let (of_a, of_b) = (self.value(a), self.value(b));
        let known = match (bank, relation) {
            (Bank::Int, Relation::Less) => of_a.range.is_less(of_b.range),
            (Bank::Int, Relation::Equal) => of_a.range.is_equal(of_b.range),
            (Bank::Double, _) => (self.uniform(a).zip(self.uniform(b)))
                .map(|(a, b)| relation.holds(f64::from_bits(a), f64::from_bits(b))),
        };
        match known {
            Some(truth) => self.set_uniform(step.result, truth.into()),
            None => self.test_lanes(bank, relation, a, b, step.result),
        }
    }

    #[inline(never)]
    fn test_lanes(
        &mut self,
        bank: Bank,
        relation: Relation,
        a: Register,
        b: Register,
        result: Register,
    ) {
        let (of_a, of_b) = (self.value(a), self.value(b));
        if let Some((a, b)) = of_a.as_affine().zip(of_b.as_affine()).filter(|_| bank == Bank::Int)
            && let Some(gap) = Affine::combine(BinaryOp::Sub, a, b)
        {
            let mask = Mask::of_range(gap.lanes_where(relation, self.lanes), self.lanes);
            return self.set_mask(result, &mask);
        }
        let is_narrow = is_narrow(of_a.range.union(of_b.range)) && self.prefers_narrow(&[a, b]);
        let mut buffer = self.spare();
        let (level, out) = (self.level, &mut buffer.lanes_mut()[..self.padded() / BLOCK]);
        macro_rules! compare {
            ($lane:ty, $vector:ident) => {{
                self.hold::<$lane>(&[a, b]);
                let (a, b) = (self.lanes::<$lane>(a), self.lanes::<$lane>(b));
                dispatch!(level, simd => compare::<_, $vector<_>>(simd, out, relation, a, b))
            }};
        }
        match bank {
            Bank::Double => compare!(f64, f64x8),
            Bank::Int if is_narrow => compare!(i32, i32x16),
            Bank::Int => compare!(i64, i64x8),
        }
        self.set_bits(result, buffer);
    }

    /// The lanes where the register is not 0.
    #[inline]
    pub fn mask(&mut self, register: Register) -> Mask {
        let (value, lanes) = (self.value(register), self.lanes);
        match value.held {
            Held::Bits => Mask::from_words(self.data(register), lanes),
            _ if value.shape == Shape::Uniform => {
                Mask::of_range(0..if value.affine.start == 0 { 0 } else { lanes }, lanes)
            }
            _ => self.mask_of_ints(register),
        }
    }

    #[inline(never)]
    fn mask_of_ints(&mut self, register: Register) -> Mask {
        use crate::NOTHING;
        self.set_uniform(NOTHING, 0);
        self.test_lanes(Bank::Int, Relation::Equal, register, NOTHING, NOTHING);
        let mut mask = self.mask(NOTHING);
        self.set_uniform(NOTHING, 0);
        mask.invert();
        mask
    }

    /// `None` stands for all lanes.
    #[inline]
    pub fn partial_mask(&mut self, register: Register) -> Option<Mask> {
        self.uniform(register).is_none_or(|bits| bits == 0).then(|| self.mask(register))
    }

    /// The lanes of the step's mask, which is not known to be empty, where its argument has this truth.
    #[inline(always)]
    pub fn choose(&mut self, step: &Step, truth: bool) -> Chosen {
        match (self.uniform(step.args[0]), self.uniform(step.mask)) {
            (Some(bits), _) if (bits != 0) != truth => Chosen::None,
            (Some(_), Some(_)) => Chosen::All,
            _ => self.choose_lanes(step, truth),
        }
    }

    #[inline(never)]
    fn choose_lanes(&mut self, step: &Step, truth: bool) -> Chosen {
        let mut mask = self.mask(step.args[0]);
        if !truth {
            mask.invert();
        }
        if let Some(within) = self.partial_mask(step.mask) {
            mask.combine(within.words(), |a, b| a & b);
        }
        match unanimous(mask.words(), self.lanes) {
            Some(true) => Chosen::All,
            Some(false) => Chosen::None,
            None => Chosen::Some(mask),
        }
    }

    #[inline(always)]
    pub fn narrow_mask(&mut self, step: &Step, truth: bool) {
        match self.choose(step, truth) {
            Chosen::None => self.set_uniform(step.result, 0),
            Chosen::All => self.set_uniform(step.result, 1),
            Chosen::Some(mask) => self.set_mask(step.result, &mask),
        }
    }

    #[inline(always)]
    pub fn require(&mut self, step: &Step, truth: bool) -> Checked {
        match self.choose(step, !truth) {
            Chosen::None => Ok(()),
            Chosen::All => Err(0),
            Chosen::Some(mask) => mask.from(0).next().map_or(Ok(()), Err),
        }
    }

    pub(super) fn combine_masks(&mut self, step: &Step, op: BinaryOp) {
        let (mut mask, other) = (self.mask(step.args[0]), self.mask(step.args[1]));
        match op {
            BinaryOp::And => mask.combine(other.words(), |a, b| a & b),
            BinaryOp::Or => mask.combine(other.words(), |a, b| a | b),
            _ => mask.combine(other.words(), |a, b| a ^ b),
        }
        self.set_mask(step.result, &mask);
    }

    #[inline(never)]
    pub fn select(&mut self, &Step { args: [choice, yes, no, _], result, .. }: &Step) {
        if let Some(bits) = self.uniform(choice) {
            return self.copy(if bits != 0 { yes } else { no }, result);
        }
        let mask = self.mask(choice);
        self.select_by(mask, yes, no, result);
    }

    pub fn select_by(&mut self, mut mask: Mask, yes: Register, no: Register, result: Register) {
        let (of_yes, of_no) = (*self.value(yes), *self.value(no));
        let range = of_yes.range.union(of_no.range);
        let is_unspelt = |held| matches!(held, Held::Bits | Held::Nothing);
        if let Some(bits) = range.single() {
            return self.set_uniform(result, bits as u64);
        } else if range.within(0, 1) && is_unspelt(of_yes.held) && is_unspelt(of_no.held) {
            let (yes, mut no) = (self.mask(yes), self.mask(no));
            no.combine(mask.words(), |no, chosen| no & !chosen);
            mask.combine(yes.words(), |chosen, yes| chosen & yes);
            mask.combine(no.words(), |a, b| a | b);
            return self.set_mask(result, &mask);
        }
        macro_rules! blend {
            ($lane:ty) => {{
                self.hold::<$lane>(&[yes, no]);
                self.compute::<$lane, _>(result, range, |this, out| {
                    blend(this.level, out, mask.blocks(), this.lanes(yes), this.lanes(no))
                })
            }};
        }
        if is_narrow(range) && self.prefers_narrow(&[yes, no]) {
            blend!(i32)
        } else {
            blend!(i64)
        }
        let trends = [of_yes.affine.step, of_no.affine.step];
        self.value_mut(result).affine.step = trends[usize::from(trends[0] == 0)];
    }
}

/// Runs `$then` in a copy for each way that the two operands may be given, so that no loop asks.
macro_rules! for_each_form {
    ($a:ident, $b:ident => $then:expr) => {
        match ($a, $b) {
            (Lanes::Each(_), Lanes::Each(_)) => $then,
            (Lanes::Each(_), Lanes::All(_)) => $then,
            (Lanes::All(_), Lanes::Each(_)) => $then,
            (Lanes::All(_), Lanes::All(_)) => $then,
        }
    };
}

#[inline(always)]
fn compare<S: Simd, V: SimdBase<S>>(
    simd: S,
    out: &mut [u16],
    relation: Relation,
    a: Lanes<V::Element>,
    b: Lanes<V::Element>,
) {
    macro_rules! each_block {
        ($holds:ident) => {
            for_each_form!(a, b => for (block, out) in out.iter_mut().enumerate() {
                let mut bits = 0;
                for part in 0..BLOCK / V::LEN {
                    let at = block * (BLOCK / V::LEN) + part;
                    let holds = a.vector::<S, V>(simd, at).$holds(b.vector::<S, V>(simd, at));
                    bits |= holds.to_bitmask() << (part * V::LEN);
                }
                *out = bits as u16;
            })
        };
    }
    match relation {
        Relation::Less => each_block!(simd_lt),
        Relation::Equal => each_block!(simd_eq),
    }
}

/// Takes `yes` in the lanes whose bits are set, and `no` in the others.
pub fn blend<T: Lane>(level: SimdLevel, out: &mut [T], bits: &[u16], yes: Lanes<T>, no: Lanes<T>) {
    fn recast<T: Lane, U: Lane>(lanes: Lanes<T>) -> Lanes<U> {
        match lanes {
            Lanes::Each(each) => Lanes::Each(cast_slice(each)),
            Lanes::All(value) => Lanes::All(cast(value)),
        }
    }
    #[inline(never)]
    fn narrow(level: SimdLevel, out: &mut [i32], bits: &[u16], yes: Lanes<i32>, no: Lanes<i32>) {
        dispatch!(level, simd => blend_vectors::<_, i32x16<_>>(simd, out, bits, yes, no))
    }
    #[inline(never)]
    fn wide(level: SimdLevel, out: &mut [i64], bits: &[u16], yes: Lanes<i64>, no: Lanes<i64>) {
        dispatch!(level, simd => blend_vectors::<_, i64x8<_>>(simd, out, bits, yes, no))
    }
    match T::HELD {
        Held::Narrow => narrow(level, cast_slice_mut(out), bits, recast(yes), recast(no)),
        _ => wide(level, cast_slice_mut(out), bits, recast(yes), recast(no)),
    }
}

#[inline(always)]
fn blend_vectors<S: Simd, V: SimdBase<S, Mask: Select<V>>>(
    simd: S,
    out: &mut [V::Element],
    bits: &[u16],
    yes: Lanes<V::Element>,
    no: Lanes<V::Element>,
) {
    let blocks = out.as_chunks_mut::<BLOCK>().0.iter_mut().zip(bits).enumerate();
    for_each_form!(yes, no => for (block, (out, &bits)) in blocks {
        for part in 0..BLOCK / V::LEN {
            let at = block * (BLOCK / V::LEN) + part;
            let chosen = V::Mask::from_bitmask(simd, u64::from(bits) >> (part * V::LEN));
            let blended: V = chosen.select(yes.vector(simd, at), no.vector(simd, at));
            blended.store_slice(&mut out[part * V::LEN..][..V::LEN]);
        }
    })
}
