//! Every operation gives the bits of its scalar definition, at every SIMD level.
//! `XVM_MATH_INPUTS` sets how many random inputs each one gets.

mod inputs;

use fearless_simd::Level;
use inputs::Random;
use std::fmt::Debug;
use xvm_bytecode::{BinaryOp, UnaryOp};
use xvm_vector_math::{binary, levels, unary};

const BLOCK: usize = 16;
const BATCH: usize = 16 * BLOCK;

fn random_batches() -> usize {
    let count = std::env::var("XVM_MATH_INPUTS").map(|count| count.parse().expect("a count"));
    count.unwrap_or(200_000usize).div_ceil(BATCH)
}

/// Compares the results of `run`, given the arguments in slices of `length`, with `expected`.
fn compare<const N: usize>(
    op: impl Debug,
    args: [&[f64]; N],
    expected: &[f64],
    length: usize,
    run: impl Fn(Level, &mut [f64], [&[f64]; N]),
) {
    for level in levels() {
        let mut out = vec![123.456; expected.len()];
        for (n, out) in out.chunks_mut(length).enumerate() {
            run(level, out, args.map(|arg| &arg[n * length..][..out.len()]));
        }
        for (lane, (got, expected)) in out.iter().zip(expected).enumerate() {
            assert!(
                got.to_bits() == expected.to_bits() || got.is_nan() && expected.is_nan(),
                "{op:?} of {:?} at {level:?} gives {got:?}, not {expected:?}",
                args.map(|arg| arg[lane]),
            );
        }
    }
}

fn check_unary(a: &[f64], length: usize) {
    for &op in UnaryOp::ALL {
        let expected: Vec<_> = a.iter().map(|&a| op.on_double(a)).collect();
        compare(op, [a], &expected, length, |level, out, [a]| unary(level, op, out, a));
    }
}

fn check_binary(pairs: impl Iterator<Item = (f64, f64)>, length: usize) {
    let (a, b): (Vec<_>, Vec<_>) = pairs.unzip();
    let (a, b) = (padded(a), padded(b));
    for &op in BinaryOp::ALL {
        let expected: Vec<_> = a.iter().zip(&b).map(|(&a, &b)| op.on_doubles(a, b)).collect();
        compare(op, [&a, &b], &expected, length, |level, out, [a, b]| binary(level, op, out, a, b));
    }
}

fn padded(mut values: Vec<f64>) -> Vec<f64> {
    values.resize(values.len().next_multiple_of(BLOCK), 1.0);
    values
}

// Edges go a block at a time, since one unusual block sends the rest of a slice past the kernel.
#[test]
fn unary_edges() {
    let edges = padded(inputs::edges());
    check_unary(&edges, BLOCK);
    // Unlike neighbours bring each edge to the most general kernel too.
    let mixed = edges.chunks(BLOCK - 1).flat_map(|edges| edges.iter().copied().chain([3.5]));
    check_unary(&padded(mixed.collect()), BLOCK);
}

#[test]
fn binary_edges() {
    let (few, many) = (inputs::special(), inputs::binary_edges());
    for &one in &few {
        check_binary(many.iter().map(|&other| (one, other)), BLOCK);
        check_binary(many.iter().map(|&other| (other, one)), BLOCK);
        check_binary(few.iter().map(|&other| (one, other)), BLOCK);
    }
    check_binary(inputs::edges_of_powers().into_iter(), BLOCK);
}

#[test]
fn unary_random() {
    let mut random = Random(1);
    for _ in 0..random_batches() {
        check_unary(&random.values(BATCH), BATCH);
    }
}

#[test]
fn binary_random() {
    let mut random = Random(2);
    for _ in 0..random_batches() {
        check_binary(random.pairs(BATCH).into_iter(), BATCH);
    }
}
