//! The registers of a batch, each with a value for every lane.
//!
//! A register holds that in the cheapest way that it can: as one number if all lanes have the same,
//! as a start and a step, as one bit or 32 bits for each lane, or as a view of an array on the disk.
//! Each operation looks at how its operands are held, so a plan need not know.

use crate::affine::Affine;
use crate::kernels::{self, BLOCK, Lanes};
use crate::mask::Mask;
use crate::memory::Extent;
use crate::{MAX_BYTES, Register, SimdLevel};
use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use xvm_bytecode::Interval;

/// How many of a plan's loads can be read where they lie.
pub const VIEWS: usize = 32;
const NO_VIEW: u8 = u8::MAX;

const USUAL_LANES: usize = 1024;
/// Spare cache lines after each buffer. Without them all would start in the same sets of the cache.
const SKEW: usize = 22;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

/// Room for one value in each lane.
#[derive(Default)]
pub struct Buffer(Box<[CacheLine]>);

/// What is known of a register's lanes.
#[derive(Clone, Copy)]
pub struct Value {
    pub shape: Shape,
    pub held: Held,
    /// Whether measuring would not narrow the range.
    pub is_measured: bool,
    view: u8,
    /// For varying ints, the step is only a hint of how they grow from one iteration to the next.
    pub affine: Affine,
    /// Of the bits as ints, in the lanes that have run the step that made them.
    pub range: Interval,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Shape {
    Uniform,
    Affine,
    Varying,
}

/// What the register's buffer or view has for each lane.
#[derive(Clone, Copy, PartialEq)]
pub enum Held {
    /// The lanes are those of [`Value::affine`].
    Nothing,
    Bits,
    /// An `i32`.
    Narrow,
    /// An `i64` or a double.
    Wide,
}

#[repr(align(64))]
struct Slot {
    value: Value,
    buffer: Buffer,
}

/// The registers between two stretches of a batch's work, when none is a view.
#[derive(Default)]
pub struct RegisterFile {
    slots: Vec<Slot>,
    spares: Vec<Buffer>,
    /// The lanes that each buffer has room for.
    capacity: usize,
}

/// The registers while steps run.
pub struct Registers<'a> {
    pub level: SimdLevel,
    /// How many lanes the innermost running loop has.
    pub lanes: usize,
    slots: &'a mut [Slot],
    spares: &'a mut Vec<Buffer>,
    capacity: usize,
    views: ArrayVec<&'a [u8], VIEWS>,
    /// The extents that loads have found lately.
    pub extents: ArrayVec<Extent<'a>, 4>,
}

/// The type of one lane of a vector.
pub trait Lane: Pod {
    const HELD: Held;

    fn from_bits(bits: u64) -> Self;
    fn bits(self) -> u64;
}

macro_rules! lanes {
    ($($type:ty, $held:ident, |$bits:ident| $from:expr, |$lane:ident| $to:expr;)*) => {$(
        impl Lane for $type {
            const HELD: Held = Held::$held;

            #[inline(always)]
            fn from_bits($bits: u64) -> $type {
                $from
            }

            #[inline(always)]
            fn bits(self) -> u64 {
                let $lane = self;
                $to
            }
        }
    )*};
}

lanes! {
    i32, Narrow, |bits| bits as i32, |lane| i64::from(lane) as u64;
    i64, Wide, |bits| bits as i64, |lane| lane as u64;
    f64, Wide, |bits| f64::from_bits(bits), |lane| lane.to_bits();
}

#[inline(always)]
pub fn is_narrow(range: Interval) -> bool {
    range.within(i32::MIN.into(), i32::MAX.into())
}

impl Buffer {
    #[inline(always)]
    pub fn lanes<T: Pod>(&self) -> &[T] {
        cast_slice(&self.0)
    }

    #[inline(always)]
    pub fn lanes_mut<T: Pod>(&mut self) -> &mut [T] {
        cast_slice_mut(&mut self.0)
    }
}

impl Value {
    /// Zero in every lane, for a loop's output that no lane has given yet.
    pub const UNSET: Value = Value { shape: Shape::Varying, ..Value::uniform(0) };

    pub const BITS: Value =
        Value { held: Held::Bits, range: Interval { low: 0, high: 1 }, ..Value::UNSET };

    #[inline(always)]
    const fn uniform(bits: u64) -> Value {
        let start = bits as i64;
        Value {
            shape: Shape::Uniform,
            held: Held::Nothing,
            is_measured: true,
            view: NO_VIEW,
            affine: Affine { start, step: 0 },
            range: Interval { low: start, high: start },
        }
    }

    #[inline(always)]
    pub fn varying(held: Held, range: Interval) -> Value {
        Value { held, range, is_measured: false, ..Value::UNSET }
    }

    #[inline(always)]
    pub fn as_affine(&self) -> Option<Affine> {
        (self.shape != Shape::Varying).then_some(self.affine)
    }
}

impl RegisterFile {
    /// Makes room for so many registers of so many lanes.
    #[inline]
    pub fn prepare(&mut self, registers: usize, lanes: usize) {
        let is_wasteful = || registers * self.capacity * size_of::<u64>() > 2 * MAX_BYTES;
        if lanes > self.capacity || self.capacity > USUAL_LANES.max(2 * lanes) && is_wasteful() {
            let capacity = lanes.next_power_of_two().max(USUAL_LANES);
            *self = RegisterFile { capacity, ..RegisterFile::default() };
        }
        if self.slots.len() < registers {
            let unset = || Slot { value: Value::UNSET, buffer: Buffer::default() };
            self.slots.resize_with(registers, unset);
        }
    }

    #[inline]
    pub fn set_invariants(&mut self, first: Register, bits: &[u64]) {
        for (slot, &bits) in self.slots[first.into()..].iter_mut().zip(bits) {
            slot.value = Value::uniform(bits);
        }
    }

    #[inline(always)]
    pub fn open(&mut self, level: SimdLevel, lanes: usize) -> Registers<'_> {
        let (slots, spares, capacity) = (&mut self.slots, &mut self.spares, self.capacity);
        Registers {
            level,
            lanes,
            slots,
            spares,
            capacity,
            views: ArrayVec::new(),
            extents: ArrayVec::new(),
        }
    }

    pub fn bytes(&self) -> usize {
        let buffers = self.slots.iter().map(|slot| &slot.buffer).chain(&self.spares);
        buffers.map(|buffer| size_of_val(&*buffer.0)).sum()
    }
}

impl<'a> Registers<'a> {
    /// The lanes, rounded up to whole blocks.
    #[inline(always)]
    pub fn padded(&self) -> usize {
        self.lanes.next_multiple_of(BLOCK)
    }

    #[inline(always)]
    pub fn value(&self, register: Register) -> &Value {
        &self.slots[usize::from(register)].value
    }

    #[inline(always)]
    pub fn value_mut(&mut self, register: Register) -> &mut Value {
        &mut self.slots[usize::from(register)].value
    }

    #[inline(always)]
    pub fn uniform(&self, register: Register) -> Option<u64> {
        let value = self.value(register);
        (value.shape == Shape::Uniform).then_some(value.affine.start as u64)
    }

    /// For a register that the plan knows to be uniform.
    #[inline(always)]
    pub fn invariant(&self, register: Register) -> u64 {
        self.value(register).affine.start as u64
    }

    #[inline(always)]
    pub fn spare(&mut self) -> Buffer {
        #[cold]
        fn new(lanes: usize) -> Buffer {
            Buffer(bytemuck::zeroed_slice_box(
                lanes * size_of::<u64>() / size_of::<CacheLine>() + SKEW,
            ))
        }
        self.spares.pop().unwrap_or_else(|| new(self.capacity))
    }

    /// The next step gets it, while it is still in the cache.
    #[inline(always)]
    pub fn recycle(&mut self, buffer: Buffer) {
        if buffer.0.is_empty() {
            std::mem::forget(buffer);
        } else {
            self.spares.push(buffer);
        }
    }

    #[inline(always)]
    pub fn set(&mut self, register: Register, value: Value, buffer: Buffer) {
        let slot = &mut self.slots[usize::from(register)];
        slot.value = value;
        let old = std::mem::replace(&mut slot.buffer, buffer);
        self.recycle(old);
    }

    /// The register must be set again before it is read.
    #[inline(always)]
    pub fn take(&mut self, register: Register) -> Buffer {
        std::mem::take(&mut self.slots[usize::from(register)].buffer)
    }

    #[inline(always)]
    pub fn set_uniform(&mut self, register: Register, bits: u64) {
        *self.value_mut(register) = Value::uniform(bits);
    }

    /// `range` has its values in all lanes.
    #[inline(always)]
    pub fn set_affine(&mut self, register: Register, affine: Affine, range: Interval) {
        let shape = if affine.step == 0 { Shape::Uniform } else { Shape::Affine };
        *self.value_mut(register) =
            Value { shape, affine, range, is_measured: false, ..Value::UNSET };
    }

    /// `cells` are as many as the padded lanes.
    #[inline(always)]
    pub fn set_view(&mut self, register: Register, value: Value, view: usize, cells: &'a [u8]) {
        while self.views.len() <= view {
            self.views.push(&[]);
        }
        self.views[view] = cells;
        self.set(register, Value { view: view as u8, ..value }, Buffer::default());
    }

    /// The buffer has a bit for each lane.
    #[inline]
    pub fn set_bits(&mut self, register: Register, buffer: Buffer) {
        match Mask::new(buffer.lanes(), self.lanes).unanimous() {
            Some(truth) => {
                self.set_uniform(register, truth.into());
                self.recycle(buffer);
            }
            None => self.set(register, Value::BITS, buffer),
        }
    }

    /// Has `fill` work out a register's lanes.
    #[inline(always)]
    pub fn compute<T: Lane, R>(
        &mut self,
        register: Register,
        range: Interval,
        fill: impl FnOnce(&Self, &mut [T]) -> R,
    ) -> R {
        let mut buffer = self.spare();
        let outcome = fill(self, &mut buffer.lanes_mut()[..self.padded()]);
        self.set(register, Value::varying(T::HELD, range), buffer);
        outcome
    }

    /// What its buffer or view has.
    #[inline(always)]
    pub fn data<T: Pod>(&self, register: Register) -> &[T] {
        let Slot { value, buffer } = &self.slots[usize::from(register)];
        self.views.get(usize::from(value.view)).map_or(buffer.lanes(), |view| cast_slice(view))
    }

    /// Its buffer, once it is no view.
    #[inline]
    pub fn data_mut<T: Pod>(&mut self, register: Register) -> &mut [T] {
        self.own(register);
        self.slots[usize::from(register)].buffer.lanes_mut()
    }

    /// The lanes of a register that is uniform, or [held](Registers::hold) as `T`.
    #[inline(always)]
    pub fn lanes<T: Lane>(&self, register: Register) -> Lanes<'_, T> {
        match self.uniform(register) {
            Some(bits) => Lanes::All(T::from_bits(bits)),
            None => Lanes::Each(self.data(register)),
        }
    }

    /// As [`Registers::lanes`], with a uniform value written out in `spare`.
    #[inline]
    pub fn spelt_out<'s, T: Lane>(&'s self, register: Register, spare: &'s mut Buffer) -> &'s [T] {
        let spare = &mut spare.lanes_mut()[..self.padded()];
        match self.lanes(register) {
            Lanes::Each(each) => &each[..spare.len()],
            Lanes::All(value) => {
                kernels::fill(self.level, spare, value);
                spare
            }
        }
    }

    /// One lane's bits, however the register is held.
    #[inline(always)]
    pub fn at(&self, register: Register, lane: usize) -> u64 {
        let value = self.value(register);
        match value.held {
            Held::Nothing => value.affine.at(lane) as u64,
            Held::Bits => self.data::<u64>(register)[lane / 64] >> (lane % 64) & 1,
            Held::Narrow => self.data::<i32>(register)[lane].bits(),
            Held::Wide => self.data::<u64>(register)[lane],
        }
    }

    /// Converts the registers that are not uniform. Their ranges fit `T`.
    #[inline(always)]
    pub fn hold<T: Lane>(&mut self, registers: &[Register]) {
        for &register in registers {
            let value = self.value(register);
            if value.held != T::HELD && value.shape != Shape::Uniform {
                self.convert(register, T::HELD);
            }
        }
    }

    #[inline(never)]
    fn convert(&mut self, register: Register, held: Held) {
        let (value, mut buffer) = (*self.value(register), self.spare());
        match held {
            Held::Narrow => self.copy_as::<i32>(register, buffer.lanes_mut(), i32::wrapping_add),
            _ => self.copy_as::<i64>(register, buffer.lanes_mut(), i64::wrapping_add),
        }
        self.set(register, Value { held, view: NO_VIEW, ..value }, buffer);
    }

    #[inline(always)]
    fn copy_as<T: Lane>(&self, register: Register, out: &mut [T], add: impl Fn(T, T) -> T) {
        let (level, out, value) = (self.level, &mut out[..self.padded()], self.value(register));
        match value.held {
            Held::Nothing => {
                let [start, step] = [value.affine.start, value.affine.step].map(|it| it as u64);
                kernels::ramp(level, out, T::from_bits(start), T::from_bits(step), add);
            }
            Held::Bits => {
                let [yes, no] = [1, 0].map(|bits| Lanes::All(T::from_bits(bits)));
                crate::ops::blend(level, out, self.data(register), yes, no);
            }
            Held::Narrow => kernels::each(level, out, [self.data(register)], |[it]: [i32; 1]| {
                T::from_bits(it.bits())
            }),
            Held::Wide => kernels::each(level, out, [self.data(register)], |[it]| T::from_bits(it)),
        }
    }

    /// Calls `visit` with each position and that lane's bits, however the register is held.
    #[inline(always)]
    pub fn for_each_at(
        &self,
        register: Register,
        positions: impl Iterator<Item = usize>,
        mut visit: impl FnMut(usize, u64),
    ) {
        match self.value(register).held {
            Held::Narrow => {
                let lanes = self.data::<i32>(register);
                positions.for_each(|at| visit(at, lanes[at].bits()))
            }
            Held::Wide => {
                let lanes = self.data::<u64>(register);
                positions.for_each(|at| visit(at, lanes[at]))
            }
            _ => positions.for_each(|at| visit(at, self.at(register, at))),
        }
    }

    /// Copies a view into a buffer.
    #[inline(always)]
    pub fn own(&mut self, register: Register) {
        if self.value(register).view != NO_VIEW {
            self.copy_view(register);
        }
    }

    fn copy_view(&mut self, register: Register) {
        let (value, mut buffer) = (*self.value(register), self.spare());
        // A register that is dead may name a view of an earlier batch.
        let view = self.views.get(usize::from(value.view)).copied().unwrap_or_default();
        buffer.lanes_mut()[..view.len()].copy_from_slice(view);
        self.set(register, Value { view: NO_VIEW, ..value }, buffer);
    }

    /// Ends all views, of which the first so many registers may have some.
    pub fn own_all(&mut self, registers: usize) {
        (0..registers as Register).for_each(|register| self.own(register));
    }

    #[inline]
    pub fn copy(&mut self, from: Register, to: Register) {
        let value = Value { view: NO_VIEW, ..*self.value(from) };
        let bytes = match value.held {
            _ if from == to => return,
            Held::Bits => self.lanes.next_multiple_of(64) / 8,
            Held::Narrow if value.shape == Shape::Varying => self.padded() * size_of::<i32>(),
            Held::Wide if value.shape == Shape::Varying => self.padded() * size_of::<i64>(),
            _ => return *self.value_mut(to) = Value { held: Held::Nothing, ..value },
        };
        let mut buffer = self.spare();
        buffer.lanes_mut::<u8>()[..bytes].copy_from_slice(&self.data(from)[..bytes]);
        self.set(to, value, buffer);
    }

    /// The load that has made a view may run again, so a view does not move.
    #[inline]
    pub fn swap(&mut self, from: Register, to: Register) {
        self.own(from);
        self.slots.swap(from.into(), to.into());
    }

    /// Narrows a register's range to the values that it has.
    #[inline(always)]
    pub fn measure(&mut self, register: Register) -> Interval {
        if !self.value(register).is_measured {
            let found = self.extremes(register);
            let value = self.value_mut(register);
            (value.range, value.is_measured) = (value.range.intersection(found), true);
        }
        self.value(register).range
    }

    /// The least and the greatest of its lanes.
    #[inline(never)]
    pub fn extremes(&self, register: Register) -> Interval {
        let (value, level, lanes) = (self.value(register), self.level, self.lanes);
        let (low, high) = match value.held {
            Held::Narrow if value.shape == Shape::Varying => {
                let (low, high) = kernels::extremes::<i32>(level, &self.data(register)[..lanes]);
                (low.into(), high.into())
            }
            Held::Wide if value.shape == Shape::Varying => {
                kernels::extremes(level, &self.data(register)[..lanes])
            }
            Held::Bits => {
                self.mask(register).unanimous().map_or((0, 1), |it| (it.into(), it.into()))
            }
            _ => return value.affine.range(lanes).unwrap_or(Interval::ALL),
        };
        Interval { low, high }
    }
}
