//! One thread's registers, stack and page table, and the way into and out of the handlers.
#![allow(unsafe_code)]

use crate::cpu::{Context, Cpu, Link, Op, PAGES, STACK_BYTES, enter};
use crate::{CellAt, Code, Label, Loc, MAX_SLOTS};
use memmap2::MmapMut;
use std::io;
use xvm_bytecode::Bank;
use xvm_machine::{Disk, Page};

pub struct Machine {
    /// A [`Context`], which spans all addresses, and then the stack. Only the parts that are
    /// touched take memory.
    memory: MmapMut,
    /// Where the stack starts in `memory`.
    stack: usize,
    /// The pages that may have entries in the context.
    mapped: Vec<u32>,
    is_attached: bool,
    /// The code that the open frames belong to.
    running: *const Op,
}

/// An open frame, as the position of its first slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame(usize);

impl Frame {
    /// The frame that a call opens `slots` into this one.
    pub fn above(self, slots: u32) -> Frame {
        Frame(self.0 + slots as usize)
    }
}

/// A machine, and the disk that its page table is up to date with.
pub struct Attached<'a> {
    machine: &'a mut Machine,
    disk: &'a mut Disk,
    /// The machine's, at hand for loops that look up a page in every lane.
    context: *const Context,
}

impl Machine {
    /// How much address space a machine takes.
    pub const BYTES: usize = size_of::<Context>() + 2 * STACK_BYTES;

    pub fn new() -> io::Result<Machine> {
        let memory = MmapMut::map_anon(Machine::BYTES)?;
        let start = memory.as_ptr().addr();
        let stack = (start + size_of::<Context>()).next_multiple_of(STACK_BYTES) - start;
        let mut machine = Machine {
            memory,
            stack,
            mapped: Vec::new(),
            is_attached: false,
            running: std::ptr::null(),
        };
        machine.context_mut().stopped.frame = machine.stack_mut();
        Ok(machine)
    }

    /// Closes all frames but an outermost one for `code`, and lets the others start up to `room`
    /// slots above it. A return from the outermost frame goes to the last instruction.
    pub fn start(&mut self, code: &Code, room: usize) {
        let frame = self.stack_mut();
        let room = room.min(STACK_BYTES / size_of::<u64>() - MAX_SLOTS as usize);
        self.running = code.ops.as_ptr();
        // SAFETY: the stack is aligned and larger than a link.
        unsafe {
            frame.cast::<Link>().write(Link { resume: &code.ops[code.ops.len() - 1], frame })
        };
        let context = self.context_mut();
        (context.stopped.frame, context.last_frame) = (frame, frame.wrapping_add(room));
    }

    /// Lets the machine reach the cells of `disk`.
    ///
    /// # Safety
    /// Since the last [`Machine::detach`] this machine has been attached to no other disk, and
    /// nothing else has changed how this one is watched or has drained its stale pages.
    #[inline]
    pub unsafe fn attach<'a>(&'a mut self, disk: &'a mut Disk) -> Attached<'a> {
        if !std::mem::replace(&mut self.is_attached, true) {
            disk.watch(true);
        }
        if disk.has_stale() {
            disk.drain_stale().for_each(|page| self.unmap(page));
        }
        Attached {
            context: self.stack_mut().cast::<Context>().wrapping_sub(1),
            machine: self,
            disk,
        }
    }

    /// Forgets the disk's pages.
    #[inline]
    pub fn detach(&mut self, disk: &mut Disk) {
        if std::mem::take(&mut self.is_attached) {
            disk.watch(false);
            self.unmap_all();
        }
    }

    fn unmap(&mut self, page: u32) {
        let (context, entry) = (self.context_mut(), page as usize % PAGES);
        // Writing a null that is there already would make the table's own page take memory.
        if !context.readable[entry].is_null() {
            (context.readable[entry], context.writable[entry]) =
                (std::ptr::null(), std::ptr::null_mut());
        }
    }

    fn unmap_all(&mut self) {
        while let Some(page) = self.mapped.pop() {
            self.unmap(page);
        }
    }

    #[inline]
    pub fn has_fuel(&self) -> bool {
        self.cpu().fuel.is_sign_positive()
    }

    #[inline]
    pub fn fuel(&self) -> i64 {
        self.cpu().fuel as i64
    }

    pub fn refuel(&mut self, polls: u32) {
        self.context_mut().stopped.fuel = f64::from(polls);
    }

    /// The innermost frame.
    #[inline]
    pub fn frame(&self) -> Frame {
        self.frame_at(self.cpu().frame)
    }

    /// The frame that called this one, and its call.
    pub fn caller(&self, frame: Frame) -> Option<(Frame, Label)> {
        let word = |slot: usize| self.slots()[frame.0 + slot] as usize;
        (frame.0 != 0).then(|| {
            (
                self.frame_at(std::ptr::without_provenance(word(1))),
                self.label(std::ptr::without_provenance(word(0))) - 1,
            )
        })
    }

    #[inline]
    pub fn get(&self, frame: Frame, bank: Bank, loc: Loc) -> u64 {
        match (loc, bank) {
            (Loc::Reg(number), Bank::Int) => self.cpu().ints[usize::from(number)] as u64,
            (Loc::Reg(number), Bank::Double) => self.cpu().doubles[usize::from(number)].to_bits(),
            (Loc::Slot(slot), _) => self.slots()[frame.0 + slot as usize],
            (Loc::Imm(bits), _) => bits,
        }
    }

    /// Writes a register, or a slot of the innermost frame.
    #[inline]
    pub fn set(&mut self, bank: Bank, loc: Loc, bits: u64) {
        let cpu = &mut self.context_mut().stopped;
        match (loc, bank) {
            (Loc::Reg(number), Bank::Int) => cpu.ints[usize::from(number)] = bits as i64,
            (Loc::Reg(number), Bank::Double) => {
                cpu.doubles[usize::from(number)] = f64::from_bits(bits)
            }
            (Loc::Slot(slot), _) => {
                assert!((crate::FIRST_SLOT..MAX_SLOTS).contains(&slot));
                // SAFETY: every frame has `MAX_SLOTS` slots of stack above it.
                unsafe { cpu.frame.add(slot as usize).write(bits) }
            }
            (Loc::Imm(_), _) => {}
        }
    }

    /// The address that `at` stands for in the innermost frame, if it is one.
    pub fn address(&self, at: CellAt) -> Option<u32> {
        let mut terms = at
            .terms
            .into_iter()
            .flatten()
            .map(|term| self.get(self.frame(), Bank::Int, term) as i64);
        let sum = terms.try_fold(0, i64::checked_add)?;
        sum.wrapping_add(at.displacement).try_into().ok()
    }

    #[inline]
    fn label(&self, op: *const Op) -> Label {
        ((op.addr() - self.running.addr()) / size_of::<Op>()) as Label
    }

    #[inline]
    fn frame_at(&self, first_slot: *const u64) -> Frame {
        Frame((first_slot.addr() - self.slots().as_ptr().addr()) / size_of::<u64>())
    }

    #[inline]
    fn stack_mut(&mut self) -> *mut u64 {
        self.memory.as_mut_ptr().wrapping_add(self.stack).cast()
    }

    #[inline]
    fn slots(&self) -> &[u64] {
        // SAFETY: the mapping is aligned, and any bytes are a `u64`.
        unsafe { self.memory[self.stack..][..STACK_BYTES].align_to().1 }
    }

    #[inline]
    fn cpu(&self) -> &Cpu {
        &self.context().stopped
    }

    #[inline]
    fn context(&self) -> &Context {
        // SAFETY: a `Context` precedes the stack, for which zeros are valid.
        unsafe { &*self.memory.as_ptr().add(self.stack).cast::<Context>().sub(1) }
    }

    #[inline]
    fn context_mut(&mut self) -> &mut Context {
        // SAFETY: as in `context`.
        unsafe { &mut *self.stack_mut().cast::<Context>().sub(1) }
    }
}

impl Attached<'_> {
    /// Runs from `at` to the next trap, and returns the instruction that trapped.
    ///
    /// # Safety
    /// `code` has been alive since it was given to [`Machine::start`].
    #[inline]
    pub unsafe fn run(&mut self, code: &Code, at: Label) -> Label {
        assert_eq!(self.machine.running, code.ops.as_ptr());
        let context = self.context.cast_mut();
        // SAFETY: the `Cpu` is valid: `start` and the handlers have kept its frames so, and the
        // mapped pages are the borrowed disk's.
        unsafe {
            (*context).stopped.op = code.ops[at as usize..].as_ptr();
            (*context).trapped = false;
            loop {
                let cpu = (*context).stopped;
                enter(cpu.op().handler, cpu);
                if (*context).trapped {
                    break;
                }
            }
        }
        self.machine.label(self.machine.cpu().op)
    }

    /// The page, which handlers can read from now on. `None` if it does not exist.
    #[inline]
    pub fn page(&mut self, number: u32) -> Option<&Page> {
        if !self.is_mapped(number, false) {
            self.map(number, false);
        }
        // SAFETY: a mapped page is one of the borrowed disk's.
        unsafe { (*self.context).readable[number as usize].as_ref() }
    }

    /// The page, which handlers can write from now on. `None` is the memory limit.
    #[inline]
    pub fn page_mut(&mut self, number: u32) -> Option<&mut Page> {
        if !self.is_mapped(number, true) {
            self.map(number, true);
        }
        // SAFETY: a page that is mapped for writing belongs to the borrowed disk alone.
        unsafe { (*self.context).writable[number as usize].as_mut() }
    }

    /// The addresses of the [`PAGES`] pages for reading, and then for writing. Null is not mapped.
    #[inline]
    pub fn table(&self) -> *const u8 {
        self.context.cast::<u8>().wrapping_add(std::mem::offset_of!(Context, readable))
    }

    #[inline]
    pub fn is_mapped(&self, number: u32, for_writing: bool) -> bool {
        // SAFETY: the machine is borrowed, so its context is live.
        let (context, entry) = (unsafe { &*self.context }, number as usize);
        !if for_writing {
            context.writable[entry].is_null()
        } else {
            context.readable[entry].is_null()
        }
    }

    #[cold]
    fn map(&mut self, number: u32, for_writing: bool) {
        // A page that goes stale again and again is listed each time.
        if self.machine.mapped.len() > 2 * PAGES {
            self.machine.unmap_all();
        }
        let (readable, writable) = if for_writing {
            let Ok(page) = self.disk.page_mut(number) else { return };
            let page = std::ptr::from_mut(page);
            // Only this page can have gone stale, and its entries are being replaced.
            self.disk.drain_stale().for_each(drop);
            (page.cast_const(), page)
        } else {
            let Some(page) = self.disk.page(number) else { return };
            (std::ptr::from_ref(page), std::ptr::null_mut())
        };
        let context = self.machine.context_mut();
        (context.readable[number as usize], context.writable[number as usize]) =
            (readable, writable);
        self.machine.mapped.push(number);
    }
}
