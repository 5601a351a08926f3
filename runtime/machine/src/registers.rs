//! A task's registers, with the undo log through which calls save them.

use std::ops::Range;
use xvm_bytecode::{Reg, Tag, Value};
use xvm_memory::ChargedVec;
use xvm_memory::state::{DecodeError, Decoder, Encoder, Stored, require};

/// A register's old value is logged on its first write inside a call, so a call costs only what it
/// writes.
#[derive(Debug)]
pub struct Registers {
    slots: ChargedVec<Slot>,
    log: ChargedVec<(Reg, Slot)>,
    /// The number of open calls.
    depth: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    bits: u64,
    tag: Tag,
    /// The innermost call that has logged this register.
    logged_at: u32,
}

impl Slot {
    #[inline(always)]
    fn new(value: Value, logged_at: u32) -> Slot {
        Slot { bits: value.bits, tag: value.tag, logged_at }
    }

    #[inline(always)]
    fn value(self) -> Value {
        Value { tag: self.tag, bits: self.bits }
    }
}

impl Registers {
    pub fn new(count: usize) -> Registers {
        let mut slots = ChargedVec::with_capacity(count);
        (0..count).for_each(|_| slots.push(Slot::default()));
        Registers { slots, log: ChargedVec::new(), depth: 0 }
    }

    /// The same values, with no call open.
    #[inline]
    pub fn fork(&self) -> Registers {
        let mut slots = ChargedVec::with_capacity(self.slots.len());
        slots.extend_from_slice(&self.slots);
        if self.depth > 0 {
            slots.iter_mut().for_each(|slot| slot.logged_at = 0);
        }
        Registers { slots, log: ChargedVec::new(), depth: 0 }
    }

    #[inline(always)]
    pub fn get(&self, reg: Reg) -> Value {
        self.slots[reg.index()].value()
    }

    #[inline(always)]
    pub fn set(&mut self, reg: Reg, value: Value) {
        let slot = &mut self.slots[reg.index()];
        if slot.logged_at != self.depth {
            self.log.push((reg, *slot));
        }
        *slot = Slot::new(value, self.depth);
    }

    #[inline(always)]
    pub fn swap(&mut self, reg: Reg, value: Value) -> Value {
        let slot = &mut self.slots[reg.index()];
        std::mem::replace(slot, Slot::new(value, slot.logged_at)).value()
    }

    #[inline]
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// Opens a call, and gives the mark that [`Registers::restore`] goes back to.
    #[inline]
    pub fn save(&mut self) -> usize {
        self.depth += 1;
        self.log.len()
    }

    #[inline]
    pub fn restore(&mut self, mark: usize) {
        self.depth -= 1;
        for &(reg, slot) in &self.log[mark..] {
            self.slots[reg.index()] = slot;
        }
        self.log.truncate(mark);
    }

    /// What a register would hold after going back to `mark`.
    pub fn restored(&self, reg: Reg, mark: usize) -> Value {
        let saved = self.log[mark..].iter().find(|saved| saved.0 == reg);
        saved.map_or(self.get(reg), |saved| saved.1.value())
    }

    /// The mark that the next call would get.
    pub fn mark(&self) -> usize {
        self.log.len()
    }

    /// Stores the old values that one call, between two marks, is to restore.
    pub fn encode_saved(&self, marks: Range<usize>, to: &mut Encoder) {
        to.list(self.log[marks].iter(), |to, (reg, slot)| to.plain(&(reg, slot.value())));
    }

    /// Gives the innermost call the old values that it is to restore.
    pub fn decode_saved(&mut self, from: &mut Decoder) -> Result<(), DecodeError> {
        for _ in 0..from.count()? {
            let (reg, old): (Reg, _) = (from.plain()?, from.get()?);
            require(reg.index() < self.slots.len(), "a call has saved an unknown register")?;
            let current = self.swap(reg, old);
            self.set(reg, current);
        }
        Ok(())
    }
}

/// The current values. What the calls have saved is stored with each call.
impl Stored for Registers {
    fn encode(&self, to: &mut Encoder) {
        self.slots.iter().for_each(|slot| to.put(&slot.value()));
    }

    fn decode(from: &mut Decoder) -> Result<Registers, DecodeError> {
        let mut registers = Registers::new(from.program().registers.len());
        for slot in registers.slots.iter_mut() {
            *slot = Slot::new(from.get()?, 0);
        }
        Ok(registers)
    }
}
