//! What the stepper has seen each instruction do.

use crate::effects::{self, MAX_PLACES};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use xvm_bytecode::{Condition, Instr, Pc, Place, Program, Range, Tag};
use xvm_machine::Task;

/// The types and branch counts that the stepper has seen, for each of a program's instructions.
/// Threads share it without locks. A lost update only costs one more exit.
pub struct Profile {
    seen: Box<[AtomicU32]>,
}

/// One instruction's record. What the bits mean depends on the instruction.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Observed(u32);

const TAG_BITS: usize = 3;
const HAS_RESULTS: u32 = 1 << (TAG_BITS * MAX_PLACES);
/// Past this many runs of one side a jump's counts stand still, and threads stop writing them.
const MAX_COUNT: u32 = 1000;

impl Profile {
    pub fn new(program: &Program) -> Profile {
        Profile { seen: program.code.iter().map(|_| AtomicU32::new(0)).collect() }
    }

    /// Records what the instruction at `pc` has just done to `task`.
    #[inline]
    pub fn observe(&self, program: &Program, pc: Pc, task: &Task) {
        match &program.code[pc as usize] {
            &Instr::Load { target, .. } => {
                self.update(pc, |tags| tags | 1 << task.register(target).tag as u8)
            }
            &Instr::Jump { when, .. } if when != Condition::Always => self.update(pc, |counts| {
                let shift = if when.holds(task.flag) { 16 } else { 0 };
                let (taken, passed) = Observed(counts).jumps();
                let counts_on = taken.max(passed) < MAX_COUNT || counts >> shift & 0xFFFF == 0;
                counts + (u32::from(counts_on) << shift)
            }),
            Instr::Return(_) => self.observe_results(program, task.pc - 1, task),
            Instr::Copy(_) | Instr::Fill(_) | Instr::Random(_) => {
                self.observe_results(program, pc, task)
            }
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
            return self.update(pc, |_| task.register(first).tag as u32 | HAS_RESULTS);
        }
        let Some(places) = effects::results(instr) else { return };
        let tags = places.iter().rev().fold(0, |tags, &place| {
            let tag = match place {
                Place::Reg(reg) => task.register(reg).tag,
                Place::Cell(address) => task.disk.get(address).unwrap_or_default().tag,
            };
            tags << TAG_BITS | tag as u32
        });
        self.update(pc, |_| tags | HAS_RESULTS);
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

impl Observed {
    /// The tags that a `LOAD` found.
    pub fn loaded(self) -> impl Iterator<Item = Tag> {
        Tag::ALL.into_iter().filter(move |&tag| self.0 >> tag as u8 & 1 == 1)
    }

    /// How often a jump was taken, and how often not.
    pub fn jumps(self) -> (u32, u32) {
        (self.0 >> 16, self.0 & 0xFFFF)
    }

    /// The tags last written to the instruction's `count` [results](effects::results).
    pub fn results(self, count: usize) -> Option<Vec<Tag>> {
        let tag =
            |position| Tag::from_byte((self.0 >> (position * TAG_BITS)) as u8 % (1 << TAG_BITS));
        (count == 0 || self.0 & HAS_RESULTS != 0).then(|| (0..count).map(tag).collect())?
    }
}
