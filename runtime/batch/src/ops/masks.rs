//! Finding the lanes where a condition holds, and choosing between values by those.

use super::Checked;
use super::compare::{blend, compare_doubles, compare_narrow, compare_wide};
use crate::affine::Affine;
use crate::kernels::BLOCK;
use crate::mask::{self, Mask};
use crate::registers::{Buffer, Held, Registers, Shape, is_narrow};
use crate::{Condition, NOTHING, Register, Relation, SCRATCH, Step};
use xvm_bytecode::{Bank, BinaryOp};

/// Some lanes, where the commonest cases need no mask.
pub enum Chosen {
    None,
    All,
    Some(Buffer),
}

impl Registers<'_> {
    /// A register that holds the same lanes as [`Registers::mask`] needs them. It may be [`SCRATCH`],
    /// and other registers must be held as they are wanted first.
    #[inline(always)]
    pub fn as_mask(&mut self, register: Register) -> Register {
        let value = self.value(register);
        if value.held == Held::Bits || value.shape == Shape::Uniform {
            register
        } else {
            self.test_ints(register)
        }
    }

    #[inline(never)]
    fn test_ints(&mut self, register: Register) -> Register {
        let mut buffer = self.compare(Bank::Int, Relation::Equal, register, NOTHING);
        mask::combine(buffer.lanes_mut(), Mask::uniform(true, self.lanes), |word, all| word ^ all);
        self.set_bits(SCRATCH, buffer);
        SCRATCH
    }

    /// The lanes where a register is not 0.
    #[inline(always)]
    pub fn mask(&self, register: Register) -> Mask<'_> {
        match self.uniform(register) {
            Some(bits) => Mask::uniform(bits != 0, self.lanes),
            None => Mask::new(self.data(register), self.lanes),
        }
    }

    /// As [`Registers::mask`], but `None` stands for all lanes.
    #[inline(always)]
    pub fn partial_mask(&self, register: Register) -> Option<Mask<'_>> {
        self.uniform(register).is_none_or(|bits| bits == 0).then(|| self.mask(register))
    }

    /// Combines the bits in the buffer with those of a register.
    #[inline(always)]
    fn combine_with(
        &mut self,
        buffer: &mut Buffer,
        register: Register,
        with: impl Fn(u64, u64) -> u64,
    ) {
        let register = self.as_mask(register);
        mask::combine(buffer.lanes_mut(), self.mask(register), with);
    }

    #[inline(always)]
    pub fn copy_mask(&mut self, register: Register) -> Buffer {
        let mut buffer = self.spare();
        self.combine_with(&mut buffer, register, |_, word| word);
        buffer
    }

    /// The lanes of the step's mask, which is not known to be empty, where the condition holds.
    #[inline(always)]
    pub fn choose(&mut self, step: &Step, condition: Condition) -> Chosen {
        let [a, b, ..] = step.args;
        let known = match condition.comparison {
            None => self.uniform(a).map(|bits| bits != 0),
            Some((Bank::Int, Relation::Less)) => self.value(a).range.is_less(self.value(b).range),
            Some((Bank::Int, Relation::Equal)) => self.value(a).range.is_equal(self.value(b).range),
            Some((Bank::Double, relation)) => (self.uniform(a).zip(self.uniform(b)))
                .map(|(a, b)| relation.holds(f64::from_bits(a), f64::from_bits(b))),
        };
        match known {
            Some(truth) if truth != condition.truth => Chosen::None,
            Some(_) if self.uniform(step.mask).is_some() => Chosen::All,
            _ => self.choose_lanes(step, condition, known.is_some()),
        }
    }

    #[inline(never)]
    fn choose_lanes(
        &mut self,
        step: &Step,
        Condition { comparison, truth }: Condition,
        is_met: bool,
    ) -> Chosen {
        let [a, b, ..] = step.args;
        let mut buffer = match comparison {
            _ if is_met => self.copy_mask(step.mask),
            None => self.copy_mask(a),
            Some((bank, relation)) => self.compare(bank, relation, a, b),
        };
        if !is_met && (!truth || self.uniform(step.mask).is_none()) {
            let flip = if truth { 0 } else { u64::MAX };
            self.combine_with(&mut buffer, step.mask, |word, within| (word ^ flip) & within);
        }
        let Some(truth) = Mask::new(buffer.lanes(), self.lanes).unanimous() else {
            return Chosen::Some(buffer);
        };
        self.recycle(buffer);
        if truth { Chosen::All } else { Chosen::None }
    }

    /// The first minus the second, if that is affine.
    #[inline(always)]
    fn gap(&self, a: Register, b: Register) -> Option<Affine> {
        Affine::combine(BinaryOp::Sub, self.value(a).as_affine()?, self.value(b).as_affine()?)
    }

    #[inline(always)]
    fn compare(&mut self, bank: Bank, relation: Relation, a: Register, b: Register) -> Buffer {
        let (mut buffer, level, blocks) = (self.spare(), self.level, self.padded() / BLOCK);
        if bank == Bank::Double {
            self.hold::<f64>(&[a, b]);
            compare_doubles(
                level,
                &mut buffer.lanes_mut()[..blocks],
                relation,
                self.lanes(a),
                self.lanes(b),
            );
        } else if let Some(gap) = self.gap(a, b) {
            mask::set_range(
                &mut buffer.lanes_mut()[..self.lanes.div_ceil(64)],
                gap.lanes_where(relation, self.lanes),
            );
        } else if is_narrow(self.value(a).range.union(self.value(b).range))
            && self.prefers_narrow(&[a, b])
        {
            self.hold::<i32>(&[a, b]);
            compare_narrow(
                level,
                &mut buffer.lanes_mut()[..blocks],
                relation,
                self.lanes(a),
                self.lanes(b),
            );
        } else {
            self.hold::<i64>(&[a, b]);
            compare_wide(
                level,
                &mut buffer.lanes_mut()[..blocks],
                relation,
                self.lanes(a),
                self.lanes(b),
            );
        }
        buffer
    }

    #[inline(always)]
    pub fn narrow_mask(&mut self, step: &Step, condition: Condition) {
        match self.choose(step, condition) {
            Chosen::None => self.set_uniform(step.result, 0),
            Chosen::All => self.set_uniform(step.result, 1),
            Chosen::Some(buffer) => self.set(step.result, crate::registers::Value::BITS, buffer),
        }
    }

    #[inline(always)]
    pub fn require(&mut self, step: &Step, condition: Condition) -> Checked {
        if let Some((Bank::Int, relation)) = condition.comparison
            && self.uniform(step.mask).is_some()
            && let Some(gap) = self.gap(step.args[0], step.args[1])
        {
            let holding = gap.lanes_where(relation, self.lanes);
            let failed = match (condition.truth, holding.is_empty()) {
                (true, false) if holding.start == 0 => holding.end,
                (true, _) => 0,
                (false, true) => self.lanes,
                (false, false) => holding.start,
            };
            return if failed < self.lanes { Err(failed) } else { Ok(()) };
        }
        match self.choose(step, Condition { truth: !condition.truth, ..condition }) {
            Chosen::None => Ok(()),
            Chosen::All => Err(0),
            Chosen::Some(buffer) => {
                let first = Mask::new(buffer.lanes(), self.lanes).from(0).next();
                self.recycle(buffer);
                first.map_or(Ok(()), Err)
            }
        }
    }

    pub(super) fn combine_masks(
        &mut self,
        &Step { args: [a, b, ..], result, .. }: &Step,
        op: BinaryOp,
    ) {
        let mut buffer = self.copy_mask(a);
        match op {
            BinaryOp::And => self.combine_with(&mut buffer, b, |a, b| a & b),
            BinaryOp::Or => self.combine_with(&mut buffer, b, |a, b| a | b),
            _ => self.combine_with(&mut buffer, b, |a, b| a ^ b),
        }
        self.set_bits(result, buffer);
    }

    #[inline(never)]
    pub fn select(&mut self, &Step { args: [choice, yes, no, _], result, .. }: &Step) {
        if let Some(bits) = self.uniform(choice) {
            return self.copy(if bits != 0 { yes } else { no }, result);
        }
        let (of_yes, of_no) = (self.value(yes), self.value(no));
        let (range, trends) =
            (of_yes.range.union(of_no.range), [of_yes.affine.step, of_no.affine.step]);
        let is_unspelt = |held| matches!(held, Held::Bits | Held::Nothing);
        if let Some(bits) = range.single() {
            return self.set_uniform(result, bits as u64);
        } else if range.within(0, 1) && is_unspelt(of_yes.held) && is_unspelt(of_no.held) {
            let mut buffer = self.copy_mask(yes);
            self.combine_with(&mut buffer, no, |yes, no| yes ^ no);
            self.combine_with(&mut buffer, choice, |differs, chosen| differs & chosen);
            self.combine_with(&mut buffer, no, |flipped, no| flipped ^ no);
            return self.set_bits(result, buffer);
        }
        macro_rules! blend {
            ($lane:ty) => {{
                self.hold::<$lane>(&[yes, no]);
                let choice = self.as_mask(choice);
                self.compute::<$lane, _>(result, range, |this, out| {
                    blend(
                        this.level,
                        out,
                        this.mask(choice).blocks(),
                        this.lanes(yes),
                        this.lanes(no),
                    )
                })
            }};
        }
        if is_narrow(range) && self.prefers_narrow(&[yes, no]) {
            blend!(i32)
        } else {
            blend!(i64)
        }
        self.value_mut(result).affine.step = trends[usize::from(trends[0] == 0)];
    }
}
