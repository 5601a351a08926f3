//! Loops inside the batched one: lanes enter together, and each leaves when its own iteration does.
//!
//! A lane that leaves hands over its results, and the last lane takes its place. So the lanes that
//! are left stay side by side, and no step works for one that has gone.

use crate::affine::Affine;
use crate::mask::{self, Mask};
use crate::ops::Chosen;
use crate::registers::{Held, Registers, Shape, Value, is_narrow};
use crate::{EVERY_LANE, Exit, Loop, Move, Register};
use xvm_bytecode::Interval;

/// Pairs of positions, kept for their memory.
pub type Positions = Vec<(u16, u16)>;

impl Registers<'_> {
    pub fn number_lanes(&mut self, register: Register) {
        let range = Interval { low: 0, high: self.lanes as i64 - 1 };
        self.set_affine(register, Affine { start: 0, step: 1 }, range);
    }

    #[inline(always)]
    pub fn transfer(&mut self, moves: &[Move]) {
        for &Move { from, to, is_last_use } in moves {
            if is_last_use { self.swap(from, to) } else { self.copy(from, to) }
        }
    }

    /// `lane` numbers the lanes outside the loop.
    pub fn enter(&mut self, of: &Loop, mask: Register, lane: Register, scratch: &mut Positions) {
        let idle = self.uniform(mask).is_none().then(|| self.copy_mask(mask));
        self.transfer(&of.imports);
        self.copy(lane, of.lane);
        self.number_lanes(of.origin);
        self.pass_over(of);
        if let Some(mut idle) = idle {
            mask::combine(idle.lanes_mut(), Mask::uniform(true, self.lanes), |word, all| {
                word ^ all
            });
            let gone = Mask::new(idle.lanes(), self.lanes);
            self.remove(of, gone, gone.count(), &of.live, scratch);
            self.recycle(idle);
        }
    }

    /// Gives the results of a loop that no lane has left.
    pub fn pass_over(&mut self, of: &Loop) {
        for exit in &of.exits {
            exit.mask.into_iter().for_each(|mask| self.set_uniform(mask, 0));
            exit.outputs.iter().for_each(|output| *self.value_mut(output.to) = Value::UNSET);
        }
    }

    /// `outer` is the number of lanes around the loop.
    #[inline(never)]
    pub fn leave(
        &mut self,
        of: &Loop,
        exit: &Exit,
        leaving: Chosen,
        outer: usize,
        scratch: &mut Positions,
    ) {
        let lanes = self.lanes;
        let is_in_place = self.value(of.origin).as_affine().is_some_and(|it| it.start == 0);
        let buffer = match leaving {
            Chosen::None => return,
            Chosen::All if is_in_place && lanes == outer => {
                exit.outputs.iter().for_each(|&Move { from, to, .. }| self.copy(from, to));
                exit.mask.into_iter().for_each(|mask| self.set_uniform(mask, 1));
                return self.lanes = 0;
            }
            Chosen::All => self.copy_mask(EVERY_LANE),
            Chosen::Some(buffer) => buffer,
        };
        let leaving = Mask::new(buffer.lanes(), lanes);
        scratch.clear();
        self.for_each_at(of.origin, leaving.from(0), |at, origin| {
            scratch.push((at as u16, origin as u16))
        });
        exit.outputs.iter().for_each(|output| self.hand_over(output, scratch));
        if let Some(register) = exit.mask {
            if self.value(register).held != Held::Bits {
                let mut none = self.spare();
                none.lanes_mut::<u64>()[..outer.div_ceil(64)].fill(0);
                self.set(register, Value::BITS, none);
            }
            let words = self.data_mut(register);
            scratch.iter().for_each(|&(_, origin)| mask::insert(words, origin.into()));
        }
        self.remove(of, leaving, scratch.len(), &exit.live, scratch);
        self.recycle(buffer);
    }

    fn hand_over(&mut self, &Move { from, to, .. }: &Move, positions: &Positions) {
        let (given, had) = (*self.value(from), *self.value(to));
        let (mut buffer, range) = match had.held {
            Held::Nothing => (self.spare(), given.range),
            _ => (self.take(to), given.range.union(had.range)),
        };
        let (out, mut origins) =
            (buffer.lanes_mut::<u64>(), positions.iter().map(|it| usize::from(it.1)));
        self.for_each_at(from, positions.iter().map(|it| it.0.into()), |_, bits| {
            origins.next().into_iter().for_each(|origin| out[origin] = bits)
        });
        self.set(to, Value::varying(Held::Wide, range), buffer);
        self.value_mut(to).affine.step = given.affine.step;
    }

    /// `gone` has `count` lanes.
    fn remove(
        &mut self,
        of: &Loop,
        gone: Mask,
        count: usize,
        live: &[Register],
        moves: &mut Positions,
    ) {
        let left = self.lanes - count;
        if gone.from(0).next().is_some_and(|first| first < left) {
            let is_address = |&it: &Register| {
                self.value(it).shape == Shape::Affine && it != of.origin && it != of.lane
            };
            // Moving all lanes down keeps neighbouring addresses next to each other.
            if gone.others_from(0).next() == Some(count) && live.iter().any(is_address) {
                live.iter().for_each(|&register| self.drop_first(register, count));
            } else {
                moves.clear();
                let pairs = gone.others_from(left).zip(gone.from(0));
                pairs.for_each(|(from, to)| moves.push((from as u16, to as u16)));
                live.iter().for_each(|&register| self.move_lanes(register, moves));
            }
        }
        self.lanes = left;
    }

    fn drop_first(&mut self, register: Register, count: usize) {
        let (value, lanes) = (*self.value(register), self.lanes);
        match value.held {
            Held::Bits => {
                let moves = (count..lanes).zip(0..).map(|(from, to)| (from as u16, to));
                self.move_lanes(register, &Vec::from_iter(moves));
            }
            Held::Narrow if value.shape == Shape::Varying => {
                self.data_mut::<i32>(register).copy_within(count..lanes, 0)
            }
            Held::Wide if value.shape == Shape::Varying => {
                self.data_mut::<i64>(register).copy_within(count..lanes, 0)
            }
            _ => {
                let held = self.value_mut(register);
                (held.affine.start, held.held) = (value.affine.at(count), Held::Nothing);
            }
        }
    }

    #[inline]
    fn move_lanes(&mut self, register: Register, moves: &[(u16, u16)]) {
        fn apply<T: Copy>(lanes: &mut [T], moves: &[(u16, u16)]) {
            moves.iter().for_each(|&(from, to)| lanes[usize::from(to)] = lanes[usize::from(from)]);
        }
        let value = self.value(register);
        match value.shape {
            Shape::Uniform => return,
            Shape::Affine if is_narrow(value.range) => self.hold::<i32>(&[register]),
            Shape::Affine => self.hold::<i64>(&[register]),
            Shape::Varying => {}
        }
        let value = self.value_mut(register);
        (value.shape, value.is_measured) = (Shape::Varying, false);
        match value.held {
            Held::Nothing => {}
            Held::Narrow => apply(self.data_mut::<i32>(register), moves),
            Held::Wide => apply(self.data_mut::<i64>(register), moves),
            Held::Bits => {
                let words = self.data_mut::<u64>(register);
                for (from, to) in
                    moves.iter().map(|&(from, to)| (usize::from(from), usize::from(to)))
                {
                    let differs =
                        (words[from / 64] >> (from % 64) ^ words[to / 64] >> (to % 64)) & 1;
                    words[to / 64] ^= differs << (to % 64);
                }
            }
        }
    }
}
