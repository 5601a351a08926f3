//! The machine, kept in step with the running task's disk.
#![allow(unsafe_code)]

use std::io;
use xvm_batch::Pages;
use xvm_handlers::{Attached, Code, Label, Machine};
use xvm_machine::{Disk, Page};

/// Its owner gives it one task's disk at a time, and [releases](DiskSide::release) that before the
/// task leaves the thread. Nothing else in the engine watches a disk.
pub struct DiskSide {
    pub machine: Machine,
}

pub struct Mapped<'a>(pub Attached<'a>);

impl DiskSide {
    pub fn new() -> io::Result<DiskSide> {
        Ok(DiskSide { machine: Machine::new()? })
    }

    #[inline]
    pub fn pages<'a>(&'a mut self, disk: &'a mut Disk) -> Mapped<'a> {
        // SAFETY: see the type's comment.
        Mapped(unsafe { self.machine.attach(disk) })
    }

    #[inline]
    pub fn run(&mut self, disk: &mut Disk, code: &Code, at: Label) -> Label {
        // SAFETY: a visit holds its unit from the machine's start to its last run.
        unsafe { self.pages(disk).0.run(code, at) }
    }

    pub fn catch_up(&mut self, disk: &mut Disk) {
        self.pages(disk);
    }

    #[inline]
    pub fn release(&mut self, disk: &mut Disk) {
        self.machine.detach(disk);
    }
}

impl Pages for Mapped<'_> {
    #[inline(always)]
    fn page(&mut self, number: u32) -> Option<&Page> {
        self.0.page(number)
    }

    #[inline(always)]
    fn page_mut(&mut self, number: u32) -> Option<&mut Page> {
        self.0.page_mut(number)
    }
}
