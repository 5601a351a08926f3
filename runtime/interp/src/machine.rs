//! One thread's registers, stack and tables of cells, and the way into and out of the handlers.
#![allow(unsafe_code)]

use crate::cpu::{BoundOp, Cpu, HandlerContext, Link, STACK_BYTES, enter};
use crate::{CellAt, Label, Loc, MAX_SLOTS, ThreadedCode};
use memmap2::{MmapMut, MmapRaw};
use std::io;
use std::ptr::NonNull;
use xvm_bytecode::Bank;
use xvm_memory::Disk;
use xvm_memory::cache::{Attached, Cache};

/// What one thread runs threaded code on: its registers, its stack and its cache of cells.
pub struct RegisterMachine {
    /// A [`HandlerContext`], which spans all addresses, and then the stack. Only the parts that are
    /// touched take memory.
    memory: MmapRaw,
    /// Where the stack starts in that memory.
    stack: *mut u64,
    cache: Cache,
    /// The code that the open frames belong to. Other code may get its address, but never its id.
    running: *const BoundOp,
    running_id: Option<u64>,
}

// SAFETY: the machine owns the memory that its pointers lead to. It follows those into code or
// cells only during `run`, which borrows them.
unsafe impl Send for RegisterMachine {}

/// An open frame, as the position of its first slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreadedFrame(usize);

impl ThreadedFrame {
    /// The frame that a call opens `slots` into this one.
    pub fn above(self, slots: u32) -> ThreadedFrame {
        ThreadedFrame(self.0 + slots as usize)
    }
}

impl RegisterMachine {
    /// How much address space a machine takes.
    pub const BYTES: usize = size_of::<HandlerContext>() + 2 * STACK_BYTES;

    pub fn new() -> io::Result<RegisterMachine> {
        let memory = MmapRaw::from(MmapMut::map_anon(RegisterMachine::BYTES)?);
        let start = memory.as_ptr().addr();
        let offset = (start + size_of::<HandlerContext>()).next_multiple_of(STACK_BYTES) - start;
        let stack: *mut u64 = memory.as_mut_ptr().wrapping_add(offset).cast();
        // SAFETY: the context lies in the fresh mapping, which is zeros and lives as long as the
        // cache. Handlers change the tables only through their methods, and only during `run`.
        let cache = unsafe {
            let context = stack.cast::<HandlerContext>().sub(1);
            Cache::new(NonNull::new_unchecked(&raw mut (*context).tables))
        };
        let (running, running_id) = (std::ptr::null(), None);
        let mut machine = RegisterMachine { memory, stack, cache, running, running_id };
        machine.context_mut().stopped.frame = stack;
        Ok(machine)
    }

    /// Forgets the code, the frames and the cells of the runs so far.
    pub fn reset(&mut self) {
        self.cache.clear();
        (self.running, self.running_id) = (std::ptr::null(), None);
        self.context_mut().stopped.frame = self.stack;
    }

    /// Resets the machine, and gives the memory that it has touched back to the system.
    pub fn shrink(&mut self) {
        self.cache.clear();
        // SAFETY: nothing borrows the memory, and zeros are valid in all of it once `reset` has
        // set the frame. The cache has nothing in its tables.
        #[cfg(unix)]
        let _ = unsafe { self.memory.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
        self.reset();
    }

    /// Closes all frames but an outermost one for `code`, and lets the others start up to `room`
    /// slots above it. A return from the outermost frame goes to the last instruction.
    pub fn start(&mut self, code: &ThreadedCode, room: usize) {
        let frame = self.stack;
        let room = room.min(STACK_BYTES / size_of::<u64>() - MAX_SLOTS as usize);
        (self.running, self.running_id) = (code.ops.as_ptr(), Some(code.id));
        // SAFETY: the stack is aligned and larger than a link.
        unsafe {
            frame.cast::<Link>().write(Link { resume: &code.ops[code.ops.len() - 1], frame })
        };
        let context = self.context_mut();
        (context.stopped.frame, context.last_frame) = (frame, frame.wrapping_add(room));
    }

    /// The cache through which handlers reach cells, made up to date with `disk`.
    #[inline]
    pub fn cells<'a>(&'a mut self, disk: &'a mut Disk) -> Attached<'a> {
        self.cache.attach(disk)
    }

    /// Forgets the disk's cells.
    #[inline]
    pub fn detach(&mut self, disk: &mut Disk) {
        self.cache.detach(disk);
    }

    /// Runs from `at` to the next trap, and returns the instruction that trapped.
    /// Panics unless `code` is what the machine was last [started](RegisterMachine::start) with.
    #[inline]
    pub fn run(&mut self, disk: &mut Disk, code: &ThreadedCode, at: Label) -> Label {
        assert!(self.running_id == Some(code.id), "the open frames belong to other code");
        assert!((at as usize) < code.ops.len());
        self.cache.attach(disk).select(&code.sites);
        let context = self.context_address();
        // SAFETY: the `Cpu` is valid: its frames return into `code`, which is borrowed, `start` and
        // the handlers have kept them whole, and the tables have just been made current for it.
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
        self.label(self.cpu().op)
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
    pub fn frame(&self) -> ThreadedFrame {
        self.frame_at(self.cpu().frame)
    }

    /// The frame that called this one, and its call.
    pub fn caller(&self, frame: ThreadedFrame) -> Option<(ThreadedFrame, Label)> {
        let word = |slot: usize| self.slots()[frame.0 + slot] as usize;
        (frame.0 != 0).then(|| {
            (
                self.frame_at(std::ptr::without_provenance(word(1))),
                self.label(std::ptr::without_provenance(word(0))) - 1,
            )
        })
    }

    #[inline]
    pub fn get(&self, frame: ThreadedFrame, bank: Bank, loc: Loc) -> u64 {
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
    fn label(&self, op: *const BoundOp) -> Label {
        ((op.addr() - self.running.addr()) / size_of::<BoundOp>()) as Label
    }

    #[inline]
    fn frame_at(&self, first_slot: *const u64) -> ThreadedFrame {
        ThreadedFrame((first_slot.addr() - self.slots().as_ptr().addr()) / size_of::<u64>())
    }

    #[inline]
    fn context_address(&self) -> *mut HandlerContext {
        self.stack.cast::<HandlerContext>().wrapping_sub(1)
    }

    #[inline]
    fn slots(&self) -> &[u64] {
        // SAFETY: the stack lies in the mapping and is aligned, and any bytes are a `u64`.
        unsafe { std::slice::from_raw_parts(self.stack, STACK_BYTES / size_of::<u64>()) }
    }

    #[inline]
    fn cpu(&self) -> &Cpu {
        &self.context().stopped
    }

    #[inline]
    fn context(&self) -> &HandlerContext {
        // SAFETY: a `HandlerContext` precedes the stack, for which zeros are valid.
        unsafe { &*self.context_address() }
    }

    #[inline]
    fn context_mut(&mut self) -> &mut HandlerContext {
        // SAFETY: as in `context`.
        unsafe { &mut *self.context_address() }
    }
}
