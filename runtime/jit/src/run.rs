//! Runs machine code on a stack of its own, and answers its traps there.
//!
//! Calls check neither the stack nor the depth limit. Each burns fuel, and a run never has more
//! fuel than there is room for calls.
#![allow(unsafe_code)]

use crate::exited::{Departure, Exited};
use crate::site::{LEAVE, TrapExchange, TrapSite};
use crate::{MachineCode, Runtime};
use corosensei::stack::{DefaultStack, Stack as _};
use corosensei::{Coroutine, CoroutineResult, Yielder};
use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::{io, ptr, slice};
use xvm_batch::strip::{self, SimdLevel, Stream};
use xvm_machine::Scale;
use xvm_memory::Reach;

pub const MAX_FRAME_BYTES: usize = 64 << 10;
/// For the few frames that burn no fuel, and as much as a thread has for the Rust that they call.
const SPARE_BYTES: usize = 4 * MAX_FRAME_BYTES + (2 << 20);

/// What one thread needs to run machine code.
pub struct NativeStack {
    /// `None` during a run.
    memory: Option<DefaultStack>,
    simd: SimdLevel,
    /// What is left for the next run.
    fuel: u32,
    /// The frames of the last run.
    pub exited: Exited,
}

/// One stay in a region's code.
struct NativeRun<'r> {
    code: &'r MachineCode,
    stack: &'r mut NativeStack,
    runtime: &'r mut dyn Runtime,
    /// What the code holds to find cells by.
    memory: *const u8,
    top: usize,
    calls: usize,
    /// A panic cannot unwind through machine code, so it is handed out through this.
    yielder: *const Yielder<(), Box<dyn Any + Send>>,
}

type Entry = unsafe extern "C" fn(fuel: i64, memory: *const u8, arguments: *const u64);

thread_local! {
    static RUN: Cell<*mut NativeRun<'static>> = const { Cell::new(ptr::null_mut()) };
}

impl NativeStack {
    const BYTES: usize = 64 << 20;

    pub fn new(simd: SimdLevel) -> io::Result<NativeStack> {
        let memory = Some(DefaultStack::new(NativeStack::BYTES)?);
        Ok(NativeStack { memory, simd, fuel: 0, exited: Exited::default() })
    }

    pub fn fuel(&self) -> u32 {
        self.fuel
    }

    /// Runs the root function on the runtime's values until it exits, with at most `calls` calls
    /// open and two more. `None` if it cannot start, for want of the disk's first page.
    pub fn run(
        &mut self,
        code: &MachineCode,
        calls: usize,
        runtime: &mut dyn Runtime,
    ) -> Option<Departure> {
        let memory = way_to_cells(code, runtime)?;
        assert_eq!(runtime.values().len(), code.arguments);
        let arguments = runtime.values().as_ptr();
        let stack = self.memory.take().expect("a run gives its stack back");
        self.exited.clear();
        let (top, yielder) = (stack.base().get(), ptr::null());
        let mut run = NativeRun { code, stack: self, runtime, memory, top, calls, yielder };
        let fuel = run.grant(0).max(0);
        // SAFETY: the code starts with the root function, which has this signature.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(code.executable.start()) };

        let outer = RUN.replace((&raw mut run).cast());
        let mut fiber = Coroutine::with_stack(stack, move |yielder, ()| {
            // SAFETY: the run and its code outlive the fiber. The code reads its arguments before
            // its first trap, and `serve` makes it leave once `memory` is out of date.
            unsafe {
                (*RUN.get()).yielder = yielder;
                entry(fuel, memory, arguments)
            }
        });
        let ended = fiber.resume(());
        RUN.set(outer);
        // SAFETY: what a panic leaves on the stack owns nothing.
        unsafe { fiber.force_reset() };
        self.memory = Some(fiber.into_stack());
        if let CoroutineResult::Yield(panic) = ended {
            resume_unwind(panic);
        }
        let (departure, fuel) = self.exited.departure(code);
        self.fuel = fuel.unwrap_or(self.fuel);
        Some(departure)
    }
}

/// Also brings the page table up to date.
fn way_to_cells(code: &MachineCode, runtime: &mut dyn Runtime) -> Option<*const u8> {
    let mut pages = runtime.pages();
    match code.reach {
        Some(Reach::FirstPage) => Some(ptr::from_mut(pages.page_mut(0)?).cast_const().cast()),
        _ => Some(pages.addresses().cast()),
    }
}

#[inline(always)]
fn with_run<T>(work: impl FnOnce(&mut NativeRun) -> T) -> T {
    // SAFETY: only machine code calls the functions that come here, so its run is live and waits.
    let run = unsafe { &mut *RUN.get() };
    catch_unwind(AssertUnwindSafe(|| work(run))).unwrap_or_else(|panic| {
        // SAFETY: this is the fiber that the yielder belongs to.
        unsafe { (*run.yielder).suspend(panic) };
        unreachable!("a run that has panicked does not go on")
    })
}

/// # Safety
/// The function that holds `address` calls it with its frame pointer, once it has written a site's
/// number and values to its buffer.
pub unsafe extern "C" fn trap(frame: *mut u64, address: usize) {
    with_run(|run| {
        let function = run.code.function_at(address);
        let buffer = frame.wrapping_byte_sub(function.buffer);
        // SAFETY: that frame stands still meanwhile.
        run.serve(unsafe { slice::from_raw_parts_mut(buffer, function.buffer_words) })
    })
}

/// # Safety
/// Machine code calls it with a buffer that holds the address of its streams, and then the values
/// of [`strip::open_strip`].
pub unsafe extern "C" fn open_strip(buffer: *mut u64) {
    // SAFETY: the caller's word.
    let (streams, values) = unsafe {
        let streams = &*buffer.cast::<*const Vec<Stream>>().read();
        (streams, slice::from_raw_parts_mut(buffer.add(1), 1 + streams.len()))
    };
    with_run(|run| strip::open_strip(run.stack.simd, streams, values, &mut run.runtime.pages()))
}

pub extern "C" fn draw_int(mul: u64) -> u64 {
    with_run(|run| run.runtime.draw(Scale::Int(mul)))
}

pub extern "C" fn draw_double(mul: f64) -> f64 {
    f64::from_bits(with_run(|run| run.runtime.draw(Scale::Double(mul))))
}

impl NativeRun<'_> {
    #[inline]
    fn serve(&mut self, buffer: &mut [u64]) {
        let used = self.top - buffer.as_ptr().addr();
        let (head, values) = buffer.split_first_mut().expect("a buffer starts with the site");
        let verdict = match self.code.sites[*head as usize] {
            TrapSite::Page { is_store } => {
                let (mut pages, number) = (self.runtime.pages(), values[0] as u32);
                _ = if is_store {
                    pages.page_mut(number).is_some()
                } else {
                    pages.page(number).is_some()
                };
                return;
            }
            TrapSite::Exit(ref exit) => {
                return self.stack.exited.push(*head as usize, &values[..exit.values]);
            }
            TrapSite::Batch(ref exchange) => {
                self.exchange(exchange, values, |runtime, site| runtime.batch(site));
                return assert!(self.has_cells(), "a batch moves no page that may be written");
            }
            TrapSite::Callout(ref exchange) => self
                .exchange(exchange, values, |runtime, index| runtime.call_out(index))
                .then_some(0),
            TrapSite::Fuel { in_loop } => {
                let (fuel, may_stay) = self.runtime.tick(in_loop);
                self.stack.fuel = fuel;
                may_stay.then(|| self.grant(used))
            }
        };
        *head = verdict.filter(|_| self.has_cells()).unwrap_or(LEAVE) as u64;
    }

    #[inline(always)]
    fn exchange<T>(
        &mut self,
        exchange: &TrapExchange,
        values: &mut [u64],
        work: impl FnOnce(&mut dyn Runtime, usize) -> T,
    ) -> T {
        let given = self.runtime.values();
        given.clear();
        values[..exchange.arguments].iter().for_each(|&value| given.push(value));
        let outcome = work(self.runtime, exchange.index);
        if exchange.results > 0 {
            let results = values[..exchange.results].iter_mut().zip(&*self.runtime.values());
            results.for_each(|(result, &value)| *result = value);
        }
        outcome
    }

    /// A range instruction can put another page in the first one's place.
    fn has_cells(&mut self) -> bool {
        self.code.reach.is_none() || way_to_cells(self.code, self.runtime) == Some(self.memory)
    }

    /// The fuel that is safe with this much of the stack in use, or [`LEAVE`] if no call fits.
    fn grant(&self, used: usize) -> i64 {
        let room = self.code.frame_bytes.as_ref().map_or(i64::MAX, |frame| {
            let by_depth = self.calls as i64 - (used / frame.start()) as i64;
            let by_bytes =
                ((NativeStack::BYTES - SPARE_BYTES) as i64 - used as i64) / *frame.end() as i64;
            by_depth.min(by_bytes) - 1
        });
        room.clamp(LEAVE, self.stack.fuel.into())
    }
}
