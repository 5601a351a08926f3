//! The machine, kept in step with the running task's disk.
#![allow(unsafe_code)]

use std::io;
use xvm_interp::{Attached, Code, Label, Machine};
use xvm_machine::Disk;

/// Its owner gives it one task's disk at a time, and [releases](DiskSide::release) that before the
/// task leaves the thread. Nothing else in the engine watches a disk.
pub struct DiskSide {
    pub machine: Machine,
}

impl DiskSide {
    pub fn new() -> io::Result<DiskSide> {
        Ok(DiskSide { machine: Machine::new()? })
    }

    #[inline]
    pub fn pages<'a>(&'a mut self, disk: &'a mut Disk) -> Attached<'a> {
        // SAFETY: see the type's comment.
        unsafe { self.machine.attach(disk) }
    }

    #[inline]
    pub fn run(&mut self, disk: &mut Disk, code: &Code, at: Label) -> Label {
        // SAFETY: a visit holds its unit from the machine's start to its last run.
        unsafe { self.pages(disk).run(code, at) }
    }

    pub fn catch_up(&mut self, disk: &mut Disk) {
        self.pages(disk);
    }

    #[inline]
    pub fn release(&mut self, disk: &mut Disk) {
        self.machine.detach(disk);
    }
}
