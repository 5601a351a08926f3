//! What the stepper has seen each instruction do.

use crate::effects::{self, MAX_PLACES};
use crate::ir::Type;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use xvm_bytecode::{Condition, Element, Instr, Pc, Place, Program, Range, Tag};
use xvm_machine::Task;
use xvm_memory::Holding;

/// The types and branch counts that the stepper has seen, for each of a program's instructions.
/// Threads share it without locks. A lost update only costs one more exit.
pub struct Profile {
    seen: Box<[AtomicU32]>,
}

/// One instruction's record. What the bits mean depends on the instruction.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Observed(u32);

const TAG_BITS: usize = 3;
/// Among the tags of results, it stands for [`Type::Number`].
const NUMBER: u32 = Tag::ALL.len() as u32;
/// A load's tags take the bits below this, and how its cell was held those from here on.
const HOLDING_SHIFT: u32 = 8;
const HAS_RESULTS: u32 = 1 << (TAG_BITS * MAX_PLACES);
/// `ALLOC` works down from the last cell, and makes an extent of any long array. So a run in a page
/// up there is a short array or a record, and the next one will be elsewhere.
const ALLOCATED: u32 = 1 << 31;
/// Past this many runs of one side a jump's counts stand still, and threads stop writing them.
const MAX_COUNT: u32 = 1000;

impl Profile {
    pub fn new(program: &Program) -> Profile {
        Profile { seen: program.code.iter().map(|_| AtomicU32::new(0)).collect() }
    }

    /// Records how the cell is held that `task` is about to load or store, if it is.
    #[inline]
    pub fn observe_cell(&self, program: &Program, task: &Task) {
        let Some(address) = task.next_cell(program) else { return };
        let code = match task.disk.holding(address) {
            Holding::Mixed => 0,
            Holding::Run(_) if address >= ALLOCATED => 0,
            Holding::Empty => 1,
            Holding::Run(element) => 2 + 2 * element as u32,
            Holding::Extent(element) => 3 + 2 * element as u32,
        };
        self.update(task.pc, |seen| (seen % (1 << HOLDING_SHIFT)) | (code << HOLDING_SHIFT));
    }

    /// Records what the instruction at `pc` has just done to `task`.
    #[inline]
    pub fn observe(&self, program: &Program, pc: Pc, task: &Task) {
        match &program.code[pc as usize] {
            &Instr::Load { target, .. } | &Instr::LoadIndexed { target, .. } => {
                self.update(pc, |tags| tags | 1 << task.register(target).tag as u8)
            }
            &Instr::Jump { when, .. } if when != Condition::Always => self.update(pc, |counts| {
                let shift = if when.holds(task.flag) { 16 } else { 0 };
                let (taken, passed) = Observed(counts).jumps();
                let counts_on = taken.max(passed) < MAX_COUNT || counts >> shift & 0xFFFF == 0;
                counts + (u32::from(counts_on) << shift)
            }),
            Instr::Return(_) => self.observe_results(program, task.pc - 1, task),
            Instr::Copy(_)
            | Instr::Fill(_)
            | Instr::Random(_)
            | Instr::Allocate { .. }
            | Instr::RoundDecimal { .. }
            | Instr::Shorten { .. }
            | Instr::Take(_) => self.observe_results(program, pc, task),
            Instr::Fork(fork) if fork.waits => self.observe_results(program, pc, task),
            _ => {}
        }
    }

    fn observe_results(&self, program: &Program, pc: Pc, task: &Task) {
        let instr = &program.code[pc as usize];
        // Listing the places would take longer than the usual call does.
        if let Instr::LocalCall(call) = instr
            && let [Range::Registers { first, last }] = call.to[..]
            && first == last
        {
            return self.update(pc, |old| joined(old, 0, task.register(first).tag) | HAS_RESULTS);
        }
        let Some(places) = effects::results(instr) else { return };
        let tags = places.iter().map(|&place| match place {
            Place::Reg(reg) => task.register(reg).tag,
            Place::Cell(address) => task.disk.get(address).unwrap_or_default().tag,
        });
        self.update(pc, |old| {
            tags.enumerate().fold(HAS_RESULTS, |new, (at, tag)| new | joined(old, at, tag))
        });
    }

    #[inline(always)]
    fn update(&self, pc: Pc, change: impl FnOnce(u32) -> u32) {
        let old = self.seen[pc as usize].load(Relaxed);
        let new = change(old);
        if new != old {
            self.seen[pc as usize].store(new, Relaxed);
        }
    }

    pub(crate) fn seen(&self, pc: Pc) -> Observed {
        Observed(self.seen[pc as usize].load(Relaxed))
    }
}

fn result_type(seen: u32, position: usize) -> Type {
    let code = (seen >> (position * TAG_BITS)) % (1 << TAG_BITS);
    Tag::from_byte(code as u8).map_or(Type::Number, Type::Of)
}

/// The bits for the result at `position`, which now has this tag. One that has been an int and a
/// double stays a number.
#[inline]
fn joined(seen: u32, position: usize, tag: Tag) -> u32 {
    let is_number = result_type(seen, position).join(Type::Of(tag)) == Some(Type::Number);
    (if is_number { NUMBER } else { tag as u32 }) << (position * TAG_BITS)
}

impl Observed {
    /// How the cell was held that a load or store reached last.
    pub fn holding(self) -> Holding {
        let element = |code: u32| Element::ALL[code as usize / 2 - 1];
        match self.0 >> HOLDING_SHIFT {
            0 => Holding::Mixed,
            1 => Holding::Empty,
            code if code % 2 == 0 => Holding::Run(element(code)),
            code => Holding::Extent(element(code)),
        }
    }

    /// The tags that a `LOAD` found.
    pub fn loaded(self) -> impl Iterator<Item = Tag> {
        Tag::ALL.into_iter().filter(move |&tag| self.0 >> tag as u8 & 1 == 1)
    }

    /// How often a jump was taken, and how often not.
    pub fn jumps(self) -> (u32, u32) {
        (self.0 >> 16, self.0 & 0xFFFF)
    }

    /// The types last written to the instruction's `count` [results](effects::results).
    pub fn results(self, count: usize) -> Option<Vec<Type>> {
        let types = (0..count).map(|position| result_type(self.0, position));
        (count == 0 || self.0 & HAS_RESULTS != 0).then(|| types.collect())
    }
}
