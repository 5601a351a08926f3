//! The state that travels from handler to handler, and the dispatch that carries it.
//!
//! A [`Cpu`] is *valid* when `op` points into a live [`crate::ThreadedCode`], `frame` has
//! [`crate::MAX_SLOTS`] slots of stack above it and a link below [`crate::FIRST_SLOT`] that a call
//! wrote, and the stack follows a live [`HandlerContext`] whose tables are current and have the code's
//! sites. [`crate::RegisterMachine::run`] starts with a valid one, and the assembler's checks make every action keep it valid.
//!
//! The methods of `Cpu` assume that it is valid. The type does not leave this crate, and only this
//! module and `machine` make one or set its pointers.
#![allow(unsafe_code)]

use crate::{DOUBLE_REGISTERS, INT_REGISTERS};
use xvm_memory::cache::{SiteWindow, Tables};

/// Operand modes. A mode below [`SLOT`] is a register's number.
pub const SLOT: u8 = 6;
pub const IMM: u8 = 7;
pub const ABSENT: u8 = 8;
/// The mode is looked up when the handler runs, so that rare shapes share one handler.
pub const ANY: u8 = 9;

/// The stack is aligned to its size and follows the [`HandlerContext`], so any frame leads to that with
/// no register of its own.
pub const STACK_BYTES: usize = 32 << 20;

/// One assembled instruction.
#[repr(C)]
pub struct BoundOp {
    pub handler: Handler,
    /// For each operand its immediate or the byte offset of its slot; the last may be a target.
    pub words: [u64; 4],
    pub modes: [u8; 4],
    /// For a load or store, the byte offset of its site.
    pub extra: u32,
}

/// What handlers share with their [`crate::RegisterMachine`]. All zeros is valid.
#[repr(C)]
pub struct HandlerContext {
    /// The state when the last handler stopped.
    pub stopped: Cpu,
    pub trapped: bool,
    /// No frame may start past this.
    pub last_frame: *mut u64,
    pub tables: Tables,
}

/// The registers of the machine, which each handler passes to the next as arguments.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Cpu {
    pub op: *const BoundOp,
    pub frame: *mut u64,
    pub ints: [i64; INT_REGISTERS],
    pub doubles: [f64; DOUBLE_REGISTERS],
    /// It rides in a double register, which leaves the scarce int registers to the program.
    pub fuel: f64,
}

/// What a handler does between being entered and dispatching.
pub trait Action {
    /// The handler that runs in its place where it gives up, unless that is a trap.
    const FALLBACK: Option<Handler> = None;

    /// Returns whether to jump to the target, or `None`, before any effect, to trap.
    fn run<const A: u8, const B: u8, const C: u8, const D: u8>(cpu: &mut Cpu) -> Option<Flow>;
}

/// Which instruction runs after an action.
pub enum Flow {
    Next,
    Jump,
    /// The action has set `op` itself.
    Moved,
}

/// An int or a double, and the bank of registers that holds it.
pub trait Word: Copy + PartialOrd {
    fn from_bits(bits: u64) -> Self;
    fn bits(self) -> u64;
    fn register(cpu: &mut Cpu, number: u8) -> &mut Self;
}

impl Word for i64 {
    #[inline(always)]
    fn from_bits(bits: u64) -> i64 {
        bits as i64
    }

    #[inline(always)]
    fn bits(self) -> u64 {
        self as u64
    }

    #[inline(always)]
    fn register(cpu: &mut Cpu, number: u8) -> &mut i64 {
        &mut cpu.ints[number as usize % INT_REGISTERS]
    }
}

impl Word for f64 {
    #[inline(always)]
    fn from_bits(bits: u64) -> f64 {
        f64::from_bits(bits)
    }

    #[inline(always)]
    fn bits(self) -> u64 {
        self.to_bits()
    }

    #[inline(always)]
    fn register(cpu: &mut Cpu, number: u8) -> &mut f64 {
        &mut cpu.doubles[number as usize % DOUBLE_REGISTERS]
    }
}

impl Cpu {
    #[inline(always)]
    pub fn op(&self) -> &BoundOp {
        // SAFETY: a valid `Cpu` points into live code.
        unsafe { &*self.op }
    }

    #[inline(always)]
    fn context(&self) -> *mut HandlerContext {
        self.frame
            .map_addr(|frame| frame & !(STACK_BYTES - 1))
            .cast::<HandlerContext>()
            .wrapping_sub(1)
    }

    /// Reads operand `N`, whose mode is `MODE`. An absent one is zero.
    #[inline(always)]
    pub fn get<W: Word, const MODE: u8, const N: usize>(&mut self) -> W {
        let mode = if MODE == ANY { self.op().modes[N] } else { MODE };
        match mode {
            // SAFETY: the assembler keeps slots within the frame.
            SLOT => unsafe { self.frame.byte_add(self.op().words[N] as usize).cast::<W>().read() },
            IMM => W::from_bits(self.op().words[N]),
            ABSENT => W::from_bits(0),
            _ => *W::register(self, mode),
        }
    }

    #[inline(always)]
    pub fn set<W: Word, const MODE: u8, const N: usize>(&mut self, value: W) {
        let mode = if MODE == ANY { self.op().modes[N] } else { MODE };
        match mode {
            // SAFETY: the assembler keeps slots within the frame and off its link.
            SLOT => unsafe {
                self.frame.byte_add(self.op().words[N] as usize).cast::<W>().write(value)
            },
            _ => *W::register(self, mode) = value,
        }
    }

    #[inline(always)]
    pub fn tables(&self) -> *mut Tables {
        self.context().wrapping_byte_add(std::mem::offset_of!(HandlerContext, tables)).cast()
    }

    /// The site of the load or store that runs.
    #[inline(always)]
    pub fn site(&self) -> *mut SiteWindow {
        // SAFETY: a valid `Cpu` has a live context.
        unsafe { (*self.tables()).sites }.wrapping_byte_add(self.op().extra as usize)
    }

    #[inline(always)]
    pub fn burn_fuel(&mut self) -> Option<()> {
        self.fuel -= 1.0;
        self.fuel.is_sign_positive().then_some(())
    }

    /// If there is room, does `first` in the old frame and then opens the new one.
    #[inline(always)]
    pub fn open_frame(&mut self, bytes: usize, first: impl FnOnce(&mut Cpu)) -> Option<()> {
        let frame = self.frame.wrapping_byte_add(bytes);
        // SAFETY: the context is live, and a frame at or below `last_frame` has all its slots.
        unsafe {
            if frame > (*self.context()).last_frame {
                return None;
            }
            first(self);
            frame.cast::<Link>().write(Link { resume: self.op.add(1), frame: self.frame });
        }
        self.frame = frame;
        Some(())
    }

    #[inline(always)]
    pub fn close_frame(&mut self) {
        // SAFETY: every frame starts with a link, which no instruction can overwrite.
        Link { resume: self.op, frame: self.frame } = unsafe { self.frame.cast::<Link>().read() };
    }
}

/// The first two slots of a frame.
#[repr(C)]
pub struct Link {
    pub resume: *const BoundOp,
    pub frame: *mut u64,
}

/// Defines the functions whose arguments are a [`Cpu`], in the convention that keeps it in registers.
macro_rules! dispatch {
    ($abi:literal, $($int:ident)*, $($double:ident)*) => {
        dispatch!(@ $abi, $($int i64)*, $($double f64)*);
    };
    (@ $abi:literal, $($int:ident $i:ty)*, $($double:ident $d:ty)*) => {
        pub type Handler = unsafe extern $abi fn(*const BoundOp, *mut u64, $($i,)* $($d,)* f64);

        /// # Safety
        /// The arguments make a valid [`Cpu`].
        pub unsafe extern $abi fn handler<
            T: Action, const A: u8, const B: u8, const C: u8, const D: u8, const COPY: u8,
        >(op: *const BoundOp, frame: *mut u64, $($int: $i,)* $($double: $d,)* fuel: f64) {
            let mut cpu = Cpu { op, frame, ints: [$($int),*], doubles: [$($double),*], fuel };
            // SAFETY: actions keep the `Cpu` valid, and the assembler checked the target and that
            // an instruction follows each one that falls through.
            unsafe {
                match T::run::<A, B, C, D>(&mut cpu) {
                    Some(Flow::Next) => dispatch::<COPY, 0>(Cpu { op: op.add(1), ..cpu }),
                    Some(Flow::Jump) => {
                        let op = std::ptr::with_exposed_provenance((*op).words[3] as usize);
                        dispatch::<COPY, 1>(Cpu { op, ..cpu })
                    }
                    Some(Flow::Moved) => dispatch::<COPY, 2>(cpu),
                    None => enter(const { match T::FALLBACK { Some(other) => other, None => trap } }, cpu),
                }
            }
        }

        /// The general handler of an action, kept out of the handlers that fall back on it.
        ///
        /// # Safety
        /// As for [`handler`].
        #[cold]
        #[inline(never)]
        pub unsafe extern $abi fn fallback<T: Action>(
            op: *const BoundOp, frame: *mut u64, $($int: $i,)* $($double: $d,)* fuel: f64,
        ) {
            // SAFETY: passed on from the caller.
            unsafe { handler::<T, ANY, ANY, ANY, ANY, 0>(op, frame, $($int,)* $($double,)* fuel) }
        }

        #[cold]
        #[inline(never)]
        unsafe extern $abi fn trap(
            op: *const BoundOp, frame: *mut u64, $($int: $i,)* $($double: $d,)* fuel: f64,
        ) {
            let cpu = Cpu { op, frame, ints: [$($int),*], doubles: [$($double),*], fuel };
            // SAFETY: a valid `Cpu` has a live context.
            unsafe {
                (*cpu.context()).stopped = cpu;
                (*cpu.context()).trapped = true;
            }
        }

        /// # Safety
        /// `cpu` is valid.
        #[inline(always)]
        pub unsafe fn enter(handler: Handler, cpu: Cpu) {
            let Cpu { op, frame, ints: [$($int),*], doubles: [$($double),*], fuel } = cpu;
            // SAFETY: passed on from the caller.
            unsafe { handler(op, frame, $($int,)* $($double,)* fuel) }
        }
    };
}

#[cfg(target_arch = "x86_64")]
dispatch!("sysv64", i0 i1 i2 i3, d0 d1 d2 d3 d4 d5);
#[cfg(not(target_arch = "x86_64"))]
dispatch!("C", i0 i1 i2 i3, d0 d1 d2 d3 d4 d5);

#[cfg(tail_calls)]
#[inline(always)]
unsafe fn dispatch<const COPY: u8, const ARM: u8>(cpu: Cpu) {
    let next = cpu.op().handler;
    // SAFETY: the assembly holds no instruction, and the caller's `Cpu` is valid. The comment keeps LLVM
    // from merging a handler's copies, or its arms: a jump with one target is predicted fastest.
    unsafe {
        std::arch::asm!("/* {} {} */", const COPY, const ARM, options(nomem, nostack, preserves_flags));
        // A handler that starts a cache line is fetched in fewer cycles. Each has a section of its
        // own, which takes its alignment from this directive; the padding goes behind the code.
        #[cfg(target_os = "linux")]
        std::arch::asm!(
            ".subsection 1",
            ".p2align 6",
            ".subsection 0",
            options(nomem, nostack, preserves_flags)
        );
        enter(next, cpu)
    }
}

/// Without tail calls each handler returns to the loop in [`crate::RegisterMachine::run`].
#[cfg(not(tail_calls))]
#[inline(always)]
unsafe fn dispatch<const COPY: u8, const ARM: u8>(cpu: Cpu) {
    // SAFETY: the caller's `Cpu` is valid, so its context is live.
    unsafe { (*cpu.context()).stopped = cpu }
}
