//! The code in a `.xvb` file, which comes in chunks so that all cores can decode it.
#![allow(unsafe_code)]

use crate::encoding::encode;
use crate::verify::Verifier;
use crate::{Instr, LoadError, Module, huge_pages};
use serde::{Deserialize, Serialize, Serializer};
use std::mem::MaybeUninit;
use std::slice::IterMut;
use std::sync::{Mutex, PoisonError};
use std::thread;

/// Instructions in every chunk but the last. It is part of the format.
const CHUNK: usize = 1 << 14;
/// Starting a thread pays only if it has this many to do.
const CHUNKS_PER_THREAD: usize = 4;

pub struct Chunk(Vec<u8>);

impl Serialize for Chunk {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

/// The number of instructions, and their chunks.
pub fn split(code: &[Instr]) -> (usize, Vec<Chunk>) {
    (code.len(), code.chunks(CHUNK).map(|instrs| Chunk(encode(&instrs))).collect())
}

/// Decodes and verifies the code of `module`. Of several errors, it gives the first in the file.
pub fn decode(module: &Module, length: usize, chunks: Vec<&[u8]>) -> Result<Vec<Instr>, LoadError> {
    let verifier = Verifier::new(module, length)?;
    // An instruction takes a byte at least, which bounds what a forged length can reserve.
    if chunks.len() != length.div_ceil(CHUNK)
        || length > chunks.iter().map(|chunk| chunk.len()).sum()
    {
        return Err(LoadError::Malformed);
    }
    let mut code = huge_pages::with_capacity(length);
    // Left unwritten, so that each thread also takes its share of the page faults.
    let room = &mut code.spare_capacity_mut()[..length];
    let mut outcomes: Vec<Result<(), LoadError>> = chunks.iter().map(|_| Ok(())).collect();
    let threads = match chunks.len() / CHUNKS_PER_THREAD {
        0 | 1 => 1,
        most => most.min(thread::available_parallelism().map_or(1, usize::from)),
    };
    let jobs = Mutex::new(room.chunks_mut(CHUNK).zip(chunks).zip(&mut outcomes).enumerate());
    let next_job = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || {
        while let Some((number, ((instrs, bytes), outcome))) = next_job() {
            let mut slots = instrs.iter_mut();
            *outcome = decode_chunk(verifier, number * CHUNK, bytes, &mut slots);
            // Even code that is refused is made whole, so that what it owns can be dropped.
            slots.for_each(|slot| _ = slot.write(Instr::End));
        }
    };
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        (1..threads).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, work)));
        work();
    });
    // SAFETY: there is a chunk for every part of the room, and each has filled its part.
    unsafe { code.set_len(length) };
    outcomes.into_iter().collect::<Result<(), _>>()?;
    verifier.finish(&code)?;
    Ok(code)
}

/// Writes each slot that it takes.
fn decode_chunk(
    mut verifier: Verifier,
    first_pc: usize,
    bytes: &[u8],
    slots: &mut IterMut<MaybeUninit<Instr>>,
) -> Result<(), LoadError> {
    let mut input = postcard::Deserializer::from_bytes(bytes);
    if usize::deserialize(&mut input)? != slots.len() {
        return Err(LoadError::Malformed);
    }
    for pc in first_pc..first_pc + slots.len() {
        // Checked in slot and then moved whole. `?` would move it in overlapping pieces, each of
        // which stalls on the one before.
        let Ok(instr) = &mut Instr::deserialize(&mut input) else {
            return Err(LoadError::Malformed);
        };
        verifier.check(pc, instr)?;
        let slot = slots.next().expect("they were counted");
        slot.write(std::mem::replace(instr, Instr::End));
    }
    if input.finalize()?.is_empty() { Ok(()) } else { Err(LoadError::Malformed) }
}
