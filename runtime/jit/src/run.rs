//! Runs machine code on a stack of its own, from trap to trap.
//!
//! Calls check neither the stack nor the depth limit. Each burns fuel, and a run never has more
//! fuel than there is room for calls.
#![allow(unsafe_code)]

use crate::Code;
use crate::fiber::{Fiber, RUNNING, Request, Running};
use crate::site::{Exchange, ExitSite, LEAVE, Site, Why};
use corosensei::CoroutineResult;
use corosensei::stack::{DefaultStack, Stack as _};
use std::{io, ptr, slice};
use xvm_batch::{SimdLevel, Unmapped};
use xvm_bytecode::Pc;
use xvm_handlers::{Attached, Reach};
use xvm_optimizer::ir::{Cause, FunctionId, NodeId, StateId};

pub const MAX_FRAME_BYTES: usize = 64 << 10;
/// For the frames that burn no fuel: the root, a leaf, one that finds none, a trap, and a signal.
const SPARE_BYTES: usize = 8 * MAX_FRAME_BYTES;

/// What one thread needs to run machine code.
pub struct Stack {
    memory: Option<DefaultStack>,
    /// What is left for the next run.
    fuel: u32,
    /// The sites at which frames have exited, innermost first, and where their values start.
    exited: Vec<(usize, usize)>,
    values: Vec<u64>,
}

/// One stay in a unit's code.
pub struct Run<'r> {
    code: &'r Code,
    stack: &'r mut Stack,
    /// `None` before the start and after the end.
    fiber: Option<Fiber>,
    /// The site that it stands at, and that frame's buffer.
    trapped: Option<(&'r Site, *mut u64)>,
    /// What the code holds to find cells by.
    memory: *const u8,
    table: *const u8,
    top: usize,
    calls: usize,
    simd: SimdLevel,
    is_leaving: bool,
}

type Entry = unsafe extern "C" fn(fuel: i64, memory: *const u8, arguments: *const u64);

#[derive(Debug)]
pub enum Trap {
    /// Answered by [`Run::refuel`] or [`Run::leave`].
    Fuel { in_loop: Option<Pc> },
    /// The values are its arguments, and are to be replaced by its results.
    Batch(usize),
    /// Likewise, or answered by [`Run::leave`].
    Callout(usize),
    /// The run is over, and [`Run::frames`] has its state.
    Left(Departure),
    /// The run could not start, for want of the disk's first page.
    Refused,
}

#[derive(Clone, Copy, Debug)]
pub enum Departure {
    Check(Cause),
    Access(Cause, u64),
    AfterCallout(usize),
}

/// A function's frame as it exited.
pub struct Frame<'r> {
    pub function: FunctionId,
    pub state: StateId,
    pub is_calling: bool,
    nodes: &'r [(NodeId, usize)],
    values: &'r [u64],
}

impl Stack {
    /// How much address space it takes.
    pub const BYTES: usize = 32 << 20;

    pub fn new() -> io::Result<Stack> {
        let memory = Some(DefaultStack::new(Stack::BYTES)?);
        Ok(Stack { memory, fuel: 0, exited: Vec::new(), values: Vec::new() })
    }
}

impl<'r> Run<'r> {
    /// A run that opens at most `calls` calls, and two more.
    pub fn new(code: &'r Code, stack: &'r mut Stack, calls: usize, simd: SimdLevel) -> Run<'r> {
        stack.exited.clear();
        stack.values.clear();
        let top = stack.memory.as_ref().expect("a run gives its stack back").base().get();
        let memory = ptr::null();
        Run {
            code,
            stack,
            fiber: None,
            trapped: None,
            memory,
            table: memory,
            top,
            calls,
            simd,
            is_leaving: false,
        }
    }

    /// Runs to the next trap. `values` answers the last one; at first it is the root's arguments.
    pub fn resume(&mut self, mut pages: Attached, values: &mut Vec<u64>) -> Trap {
        let memory = match self.code.reach {
            Some(Reach::FirstPage) => pages.page_mut(0).map(|page| ptr::from_mut(page).cast()),
            _ => Some(pages.table().cast_mut()),
        };
        match (self.trapped.take(), memory) {
            (Some((site, buffer)), _) => {
                assert_eq!(self.table, pages.table());
                // A range instruction can put another page in the first one's place.
                self.is_leaving |= memory != Some(self.memory.cast_mut());
                self.answer(site, buffer, values)
            }
            (None, Some(memory)) => self.start(memory, pages.table(), values),
            (None, None) => return Trap::Refused,
        }
        loop {
            let fiber = self.fiber.as_mut().expect("it has started");
            let (frame, address) = match fiber.resume(()) {
                CoroutineResult::Yield(Request::Trap { frame, address }) => (frame, address),
                CoroutineResult::Yield(Request::Page(wanted)) => {
                    // A page that is not there would only be made to be found empty.
                    if pages.page(wanted.number).is_some() {
                        map(&mut pages, wanted);
                    }
                    continue;
                }
                CoroutineResult::Return(()) => {
                    self.stack.memory = self.fiber.take().map(Fiber::into_stack);
                    return Trap::Left(self.departure());
                }
            };
            let buffer = frame.wrapping_byte_sub(self.code.function_at(address).buffer);
            // SAFETY: before it trapped, the code wrote the site's number and values there.
            let read = |count| unsafe { slice::from_raw_parts(buffer.add(1), count) };
            // SAFETY: as above.
            let number = unsafe { buffer.read() } as usize;
            let site = &self.code.sites[number];
            let (trap, arguments) = match *site {
                Site::Page { is_store } => {
                    map(&mut pages, Unmapped { number: read(1)[0] as u32, is_written: is_store });
                    continue;
                }
                Site::Exit(ref exit) => {
                    self.stack.exited.push((number, self.stack.values.len()));
                    self.stack.values.extend(read(exit.values));
                    continue;
                }
                Site::Fuel { in_loop } => (Trap::Fuel { in_loop }, 0),
                Site::Batch(Exchange { index, arguments, .. }) => (Trap::Batch(index), arguments),
                Site::Callout(Exchange { index, arguments, .. }) => {
                    (Trap::Callout(index), arguments)
                }
            };
            values.clear();
            values.extend(read(arguments));
            self.trapped = Some((site, buffer));
            return trap;
        }
    }

    pub fn refuel(&mut self, fuel: u32) {
        self.stack.fuel = fuel;
    }

    /// Has the code exit where it stands.
    pub fn leave(&mut self) {
        self.is_leaving = true;
    }

    /// The frames that were open at the exit, the outermost first.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = Frame<'_>> {
        self.stack.exited.iter().rev().map(|&exited| {
            let (site, values) = self.exit(exited);
            Frame {
                function: site.function,
                state: site.exit.state,
                is_calling: site.why == Why::Calling,
                nodes: &site.nodes,
                values,
            }
        })
    }

    fn start(&mut self, memory: *const u8, table: *const u8, arguments: &[u64]) {
        assert!(self.stack.exited.is_empty() && arguments.len() == self.code.arguments);
        // SAFETY: the code starts with the root function, which has this signature.
        let entry =
            unsafe { std::mem::transmute::<*const u8, Entry>(self.code.executable.start()) };
        let (fuel, arguments) = (self.grant(0).max(0), arguments.as_ptr());
        let stack = self.stack.memory.take().expect("a run starts once");
        let simd = self.simd;
        (self.memory, self.table) = (memory, table);
        self.fiber = Some(Fiber::with_stack(stack, move |yielder, ()| {
            RUNNING.set(Some(Running { yielder, table, simd }));
            // SAFETY: the code reads its arguments before its first trap. It only runs within
            // `resume`, where it is borrowed, and `memory` leads to the borrowed disk's pages.
            unsafe { entry(fuel, memory, arguments) }
        }));
    }

    fn answer(&self, site: &Site, buffer: *mut u64, values: &[u64]) {
        let (verdict, results) = match site {
            Site::Batch(_) if self.is_leaving => unreachable!("a batch moves no page"),
            _ if self.is_leaving => (LEAVE, &[][..]),
            Site::Batch(exchange) | Site::Callout(exchange) => (0, &values[..exchange.results]),
            _ => (self.grant(self.top - buffer.addr()), &[][..]),
        };
        // SAFETY: the trapped frame's buffer has room for its site's results.
        unsafe {
            buffer.write(verdict as u64);
            buffer.add(1).copy_from_nonoverlapping(results.as_ptr(), results.len());
        }
    }

    /// The fuel that is safe with this much of the stack in use. Negative if no call fits.
    fn grant(&self, used: usize) -> i64 {
        let room = self.code.frame_bytes.as_ref().map_or(i64::MAX, |frame| {
            let by_depth = self.calls as i64 - (used / frame.start()) as i64 - 1;
            let by_bytes =
                ((Stack::BYTES - SPARE_BYTES) as i64 - used as i64) / *frame.end() as i64;
            by_depth.min(by_bytes - 1)
        });
        room.clamp(LEAVE, self.stack.fuel.into())
    }

    fn departure(&mut self) -> Departure {
        let (site, values) = self.exit(self.stack.exited[0]);
        let departure = match site.why {
            Why::Access(at, displacement) => {
                Departure::Access(site.exit.cause, values[at].wrapping_add_signed(displacement))
            }
            Why::AfterCallout(callout) => Departure::AfterCallout(callout),
            Why::Check | Why::Calling => Departure::Check(site.exit.cause),
        };
        self.stack.fuel = site.fuel.map_or(self.stack.fuel, |at| values[at] as u32);
        departure
    }

    fn exit(&self, (site, start): (usize, usize)) -> (&ExitSite, &[u64]) {
        let Site::Exit(site) = &self.code.sites[site] else { unreachable!("it exited there") };
        (site, &self.stack.values[start..][..site.values])
    }
}

fn map(pages: &mut Attached, Unmapped { number, is_written }: Unmapped) {
    if is_written {
        pages.page_mut(number);
    } else {
        pages.page(number);
    }
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        if let Some(mut fiber) = self.fiber.take() {
            // SAFETY: its stack holds machine code's frames, which own nothing and cannot unwind.
            unsafe { fiber.force_reset() };
            self.stack.memory = Some(fiber.into_stack());
        }
    }
}

impl Frame<'_> {
    /// `None` for a node that the code did not work out.
    pub fn get(&self, node: NodeId) -> Option<u64> {
        let found = self.nodes.binary_search_by_key(&node, |held| held.0).ok()?;
        Some(self.values[self.nodes[found].1])
    }
}
