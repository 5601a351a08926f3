//! Runs machine code on a stack of its own, and answers its traps there.
//!
//! Calls check neither the stack nor the depth limit. Each burns fuel, and a run never has more
//! fuel than there is room for calls.
#![allow(unsafe_code)]

use crate::exited::{Departure, Exited};
use crate::site::{CLOSED_WINDOWS, LEAVE, TrapExchange, TrapSite};
use crate::{MachineCode, Runtime};
use corosensei::stack::{DefaultStack, Stack as _};
use corosensei::{Coroutine, CoroutineResult, Yielder};
use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::{io, ptr, slice};
use xvm_machine::Scale;
use xvm_memory::cache::{SiteWindow, Tables};

pub const MAX_FRAME_BYTES: usize = 64 << 10;
/// For the few frames that burn no fuel, and as much as a thread has for the Rust that they call.
const SPARE_BYTES: usize = 4 * MAX_FRAME_BYTES + (2 << 20);

/// The stack that one thread runs machine code on.
pub struct NativeStack {
    /// `None` during a run.
    memory: Option<DefaultStack>,
    /// What is left for the next run.
    fuel: u32,
    /// The frames of the last run.
    pub exited: Exited,
}

/// One run of a region's machine code, from its entry to its exit.
struct NativeRun<'r> {
    code: &'r MachineCode,
    stack: &'r mut NativeStack,
    runtime: &'r mut dyn Runtime,
    /// They are current whenever the code runs, and have its sites.
    tables: *mut Tables,
    top: usize,
    calls: usize,
    /// A panic cannot unwind through machine code, so it is handed out through this.
    yielder: *const Yielder<(), Box<dyn Any + Send>>,
}

type Entry = unsafe extern "C" fn(fuel: i64, sites: *mut SiteWindow, arguments: *const u64);

thread_local! {
    static RUN: Cell<*mut NativeRun<'static>> = const { Cell::new(ptr::null_mut()) };
}

impl NativeStack {
    const BYTES: usize = 64 << 20;

    pub fn new() -> io::Result<NativeStack> {
        let memory = Some(DefaultStack::new(NativeStack::BYTES)?);
        Ok(NativeStack { memory, fuel: 0, exited: Exited::default() })
    }

    pub fn fuel(&self) -> u32 {
        self.fuel
    }

    pub fn refuel(&mut self, fuel: u32) {
        self.fuel = fuel;
    }

    /// Gives the memory that runs have touched back to the system.
    pub fn shrink(&mut self) {
        self.exited = Exited::default();
        #[cfg(target_os = "linux")]
        if let Some(memory) = &self.memory {
            use rustix::mm::{Advice, madvise};
            let start = ptr::with_exposed_provenance_mut(memory.base().get() - NativeStack::BYTES);
            // SAFETY: the range is the stack's own, and holds nothing between runs.
            _ = unsafe { madvise(start, NativeStack::BYTES, Advice::LinuxDontNeed) };
        }
    }

    /// Runs the root function on the runtime's values until it exits, with at most `calls` calls
    /// open and two more.
    ///
    /// # Safety
    /// Throughout the run, [`Runtime::cells`] gives the same cache and the same disk, and nothing
    /// selects other sites in that cache. Only [`Runtime::call_out`] changes the disk by other means.
    pub unsafe fn run(
        &mut self,
        code: &MachineCode,
        calls: usize,
        runtime: &mut dyn Runtime,
    ) -> Departure {
        let mut cells = runtime.cells();
        cells.select(&code.accesses);
        let tables = cells.tables();
        assert_eq!(runtime.values().len(), code.arguments);
        let arguments = runtime.values().as_ptr();
        let stack = self.memory.take().expect("a run gives its stack back");
        self.exited.clear();
        let (top, yielder) = (stack.base().get(), ptr::null());
        let mut run = NativeRun { code, stack: self, runtime, tables, top, calls, yielder };
        let fuel = run.grant(0).max(0);
        // SAFETY: the code starts with the root function, which has this signature.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(code.executable.start()) };

        let outer = RUN.replace((&raw mut run).cast());
        let mut fiber = Coroutine::with_stack(stack, move |yielder, ()| {
            // SAFETY: the run and its code outlive the fiber. The code reads its arguments before
            // its first trap, and `serve` keeps the tables current.
            unsafe {
                (*RUN.get()).yielder = yielder;
                entry(fuel, (*tables).sites, arguments)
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
        departure
    }
}

/// # Safety
/// Machine code has called, directly or not, the function that calls this.
#[inline(always)]
unsafe fn with_run<T>(work: impl FnOnce(&mut NativeRun) -> T) -> T {
    // SAFETY: machine code runs only within `NativeStack::run`, whose run is live and waits.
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
    // SAFETY: machine code is the caller, and its frame stands still meanwhile.
    unsafe {
        with_run(|run| {
            let function = run.code.function_at(address);
            let buffer = frame.wrapping_byte_sub(function.buffer);
            run.serve(slice::from_raw_parts_mut(buffer, function.buffer_words))
        })
    }
}

/// # Safety
/// Only machine code calls it.
pub unsafe extern "C" fn draw_int(mul: u64) -> u64 {
    // SAFETY: machine code is the caller.
    unsafe { with_run(|run| run.runtime.draw(Scale::Int(mul))) }
}

/// # Safety
/// Only machine code calls it.
pub unsafe extern "C" fn draw_double(mul: f64) -> f64 {
    // SAFETY: machine code is the caller.
    f64::from_bits(unsafe { with_run(|run| run.runtime.draw(Scale::Double(mul))) })
}

/// It returns its argument, to have the form of the other functions that machine code calls.
///
/// # Safety
/// Only machine code calls it.
pub unsafe extern "C" fn seed(value: u64) -> u64 {
    // SAFETY: machine code is the caller.
    unsafe { with_run(|run| run.runtime.seed(value)) };
    value
}

impl NativeRun<'_> {
    #[inline]
    fn serve(&mut self, buffer: &mut [u64]) {
        let used = self.top - buffer.as_ptr().addr();
        let (head, values) = buffer.split_first_mut().expect("a buffer starts with the site");
        let verdict = match self.code.sites[*head as usize] {
            TrapSite::Miss { position } => self.access(position, values),
            TrapSite::Exit(ref exit) => {
                return self.stack.exited.push(*head as usize, &values[..exit.values]);
            }
            TrapSite::Batch(ref exchange) => {
                return self.exchange(exchange, values, |runtime, site| runtime.batch(site));
            }
            TrapSite::Callout(ref exchange) => {
                let goes_on =
                    self.exchange(exchange, values, |runtime, index| runtime.call_out(index));
                self.runtime.cells();
                goes_on.then_some(0)
            }
            TrapSite::Fuel { in_loop } => {
                let (fuel, may_stay) = self.runtime.tick(in_loop);
                self.stack.fuel = fuel;
                may_stay.then(|| self.grant(used))
            }
        };
        *head = verdict.unwrap_or(LEAVE) as u64;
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

    /// Makes a load or store that has missed, and gives the answer.
    #[inline]
    fn access(&mut self, position: usize, values: &mut [u64]) -> Option<i64> {
        let (site, index) = (self.code.accesses.list()[position], values[0] as i64);
        let stored = if site.is_store { values[1] } else { 0 };
        let mut answer = 0;
        loop {
            // SAFETY: the tables are current, and their sites are the code's.
            let done = unsafe {
                let (tables, own) = (&mut *self.tables, (*self.tables).sites.add(position));
                match site.is_store {
                    true => tables.store(own, index, stored),
                    false => tables.load(own, index).map(|loaded| values[0] = loaded),
                }
            };
            // SAFETY: as above, and the code stands still.
            let sites =
                unsafe { slice::from_raw_parts_mut((*self.tables).sites, self.code.sharing.len()) };
            self.code.sharing[position].restore(sites, position, index);
            if done.is_some() {
                return Some(answer);
            }
            let address = index.wrapping_add(site.displacement).try_into().ok()?;
            let closings = self.runtime.cells().closings();
            self.runtime.prepare(position, site.pc, address, stored).then_some(())?;
            if self.runtime.cells().closings() != closings {
                answer = CLOSED_WINDOWS;
            }
        }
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
