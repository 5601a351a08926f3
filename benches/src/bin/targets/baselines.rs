//! The work of each program in `benches/programs`, in plain Rust.

use anyhow::Result;
use quick_xml::events::Event;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::fs::File;
use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::path::Path;

/// Takes the size and the number of rounds.
pub type Baseline = fn(usize, usize) -> Result<()>;

/// Reads every event, and does not look at the attributes.
pub fn read_xml(path: &Path) -> Result<()> {
    let text = std::fs::read_to_string(path)?;
    let mut reader = quick_xml::Reader::from_str(&text);
    while black_box(reader.read_event()?) != Event::Eof {}
    Ok(())
}

pub fn spawn_flat(n: usize, rounds: usize) -> Result<()> {
    repeat(rounds, |_| rayon_core::scope(|scope| (0..n).for_each(|_| scope.spawn(|_| {}))))
}

pub fn spawn_paired(n: usize, rounds: usize) -> Result<()> {
    // The outer scope moves the loop onto the pool, where a forking task runs too.
    rayon_core::scope(|_| repeat(n * rounds, |_| rayon_core::scope(|scope| scope.spawn(|_| {}))))
}

pub fn spawn_tree(leaves: usize, rounds: usize) -> Result<()> {
    fn grow(leaves: usize) {
        if leaves > 1 {
            rayon_core::scope(|scope| {
                scope.spawn(|_| grow(leaves - leaves / 2));
                scope.spawn(|_| grow(leaves / 2));
            });
        }
    }
    repeat(rounds, |_| grow(leaves))
}

pub fn fill(n: usize, rounds: usize) -> Result<()> {
    let mut cells = vec![0; n];
    repeat(rounds, |round| black_box(&mut cells).fill(round))
}

pub fn copy(n: usize, rounds: usize) -> Result<()> {
    let (from, mut to) = (black_box(vec![1u64; n]), vec![0; n]);
    repeat(rounds, |_| black_box(&mut to).copy_from_slice(&from))
}

pub fn random(n: usize, rounds: usize) -> Result<()> {
    let (mut cells, mut generator) = (vec![0.0; n], Xoshiro256PlusPlus::seed_from_u64(0));
    let mut draw = move || (generator.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
    repeat(rounds, |_| black_box(&mut cells).fill_with(&mut draw))
}

pub fn clone(n: usize, rounds: usize) -> Result<()> {
    let cells = black_box(vec![1u64; n]);
    repeat(rounds, |_| drop(black_box(cells.clone())))
}

pub fn returned(n: usize, rounds: usize) -> Result<()> {
    let mut cells = vec![0; n];
    repeat(rounds, |round| black_box(&mut cells).copy_from_slice(&black_box(vec![round; n])))
}

pub fn show(n: usize, rounds: usize) -> Result<()> {
    let mut out = BufWriter::new(File::options().write(true).open("/dev/null")?);
    for line in (0..rounds).flat_map(|_| 0..n) {
        writeln!(out, "line {line}")?;
    }
    Ok(out.flush()?)
}

fn repeat(rounds: usize, round: impl FnMut(u64)) -> Result<()> {
    (1..=rounds as u64).for_each(round);
    Ok(())
}
