//! The Rust that machine code calls on its own stack. For all that can allocate, block or panic, it
//! goes back to the thread's.
#![allow(unsafe_code)]

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, Yielder};
use std::cell::Cell;
use std::slice;
use xvm_batch::{SimdLevel, Stream, Unmapped};
use xvm_handlers::PAGES;
use xvm_machine::Page;

pub type Fiber = Coroutine<(), Request, (), DefaultStack>;

pub enum Request {
    /// From the function that has this frame pointer and holds this address.
    Trap {
        frame: *mut u64,
        address: usize,
    },
    Page(Unmapped),
}

#[derive(Clone, Copy)]
pub struct Running {
    pub yielder: *const Yielder<(), Request>,
    /// [`xvm_handlers::Attached::table`].
    pub table: *const u8,
    pub simd: SimdLevel,
}

thread_local! {
    /// Each fiber sets it whenever it starts or goes on.
    pub static RUNNING: Cell<Option<Running>> = const { Cell::new(None) };
}

impl Running {
    fn current() -> Running {
        RUNNING.get().expect("machine code runs in a fiber")
    }

    fn ask(self, request: Request) {
        // SAFETY: this runs in the fiber that the yielder belongs to.
        unsafe { (*self.yielder).suspend(request) };
        RUNNING.set(Some(self));
    }
}

pub extern "C" fn trap(frame: *mut u64, address: usize) {
    Running::current().ask(Request::Trap { frame, address });
}

/// [`xvm_batch::open_strip`], which maps the pages that it can.
///
/// # Safety
/// It runs in a fiber whose page table is up to date. The buffer holds the address of the streams,
/// the iterations that are left, which become the strip's, and a word for each stream.
pub unsafe extern "C" fn open_strip(buffer: *mut u64) {
    let running = Running::current();
    // SAFETY: the caller's word.
    let (streams, length, addresses) = unsafe {
        let streams = &*buffer.cast::<*const Vec<Stream>>().read();
        let length = &mut *buffer.add(1).cast::<i64>();
        (streams, length, slice::from_raw_parts_mut(buffer.add(2), streams.len()))
    };
    let mapped = |number: u32, is_written| {
        let entry = usize::from(is_written) * PAGES + number as usize % PAGES;
        // SAFETY: the table has two entries for each page, and those that are not null are live.
        unsafe { running.table.cast::<*const Page>().add(entry).read().as_ref() }
    };
    *length = loop {
        match xvm_batch::open_strip(running.simd, streams, *length, addresses, mapped) {
            Ok(length) => break length,
            Err(wanted @ Unmapped { number, is_written }) => {
                running.ask(Request::Page(wanted));
                if mapped(number, is_written).is_none() {
                    break 0;
                }
            }
        }
    }
}
