//! Gives the counted loops of machine code a second body, which runs a [strip](xvm_batch::strip::open_strip)
//! of iterations with no bounds, page, type or fuel checks, and none for its counters' overflow.
//!
//! The loop itself stays as it is, and runs whatever the strips leave.

mod copy;
mod shape;

pub use shape::StripShape;

use crate::ir::{BatchSite, Function};
use crate::passes::simple_loops;
use xvm_batch::strip::Stream;

pub fn add_strips(function: &mut Function, batches: &[BatchSite], strips: &mut Vec<Vec<Stream>>) {
    let (cfg, mut loops) = simple_loops(function);
    loops.retain(|of| batches.iter().all(|site| site.pc != of.pc));
    let shapes: Vec<Option<StripShape>> =
        loops.iter().map(|of| StripShape::of(function, &cfg, of)).collect();
    for (of, shape) in loops.iter().zip(shapes) {
        if let Some(shape) = shape {
            copy::insert(function, of, &shape, strips.len());
            strips.push(shape.streams.iter().map(|&(_, stream)| stream).collect());
        }
    }
}
