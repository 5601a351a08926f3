//! The function that follows a region's own, and calls Rust for its traps.
//!
//! It keeps every register: around a call that does not, Cranelift leaves values in memory for the
//! whole of a loop. It takes no argument, so it puts no constraint on the registers around it either.

use super::{TRUSTED, begin, call_native};
use crate::run;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Function, InstBuilder, Signature};
use cranelift_codegen::isa::CallConv;

pub fn signature() -> Signature {
    super::signature(CallConv::PreserveAll, [], [])
}

pub fn define(function: &mut Function, native: CallConv) {
    let (mut cursor, _) = begin(function);
    let link = cursor.ins().get_frame_pointer(I64);
    let args = [cursor.ins().load(I64, TRUSTED, link, 0), cursor.ins().get_return_address(I64)];
    call_native(&mut cursor, super::signature(native, [I64; 2], []), run::trap as _, &args);
    cursor.ins().return_(&[]);
}
