//! The functions of doubles over slices, in SIMD lanes, with the same bits as
//! [`UnaryOp::on_double`] and [`BinaryOp::on_doubles`]. Any NaN may stand for any other.
//!
//! A function's *kernel* computes one lane with no branches, so that LLVM vectorises it. It rounds
//! wherever the definition does, which is why no sum here may be reordered or fused. Outside its
//! usual domain a kernel gives NaN, and that lane is redone with the definition.
//!
//! The algorithms and their constants come from FreeBSD's msun and musl (the cube root from
//! CORE-MATH), through the `libm` crate.

#![forbid(unsafe_code)]

mod blocks;
mod erf;
mod exact;
mod exp;
mod exp2_table;
mod exponent;
mod gamma;
mod hyperbolic;
mod inverse_trig;
mod lane;
mod log;
mod pow;
mod remainder;
mod roots;
mod trig;

use fearless_simd::Level;
use xvm_bytecode::{BinaryOp, UnaryOp};

/// Every instruction set that this processor has, the best first.
pub fn levels() -> Vec<Level> {
    let mut levels = Vec::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        let best = Level::new();
        levels.extend(best.as_avx512().map(Level::Avx512));
        levels.extend(best.as_avx2().map(Level::Avx2));
        levels.extend(best.as_sse4_2().map(Level::Sse4_2));
    }
    levels.push(Level::baseline());
    levels
}

/// `out` and `a` have the same length, a multiple of 16.
pub fn unary(level: Level, op: UnaryOp, out: &mut [f64], a: &[f64]) {
    use UnaryOp::*;
    blocks::check_lengths(out, &[a]);
    let define = |out: &mut [f64], start: usize| {
        for (out, &a) in out.iter_mut().zip(&a[start..]) {
            *out = op.on_double(a);
        }
    };
    // A kernel passed by name might not be inlined, and so not get the level's instructions.
    macro_rules! run {
        ($kernel:path) => {
            blocks::fill(
                level,
                out,
                [a],
                &define,
                #[inline(always)]
                |[a]| $kernel(a),
            )
        };
    }
    match op {
        Exp => run!(exp::exp),
        Exp2 => run!(exp::exp2),
        Expm1 => run!(exp::expm1),
        Log => run!(log::log),
        Log2 => run!(log::log2),
        Log10 => run!(log::log10),
        Log1p => run!(log::log1p),
        Sin if blocks::all(a, trig::is_narrow) => run!(trig::sin_of_narrow),
        Sin => run!(trig::sin),
        Cos if blocks::all(a, trig::is_narrow) => run!(trig::cos_of_narrow),
        Cos => run!(trig::cos),
        Tan => run!(trig::tan),
        Asin => run!(inverse_trig::asin),
        Acos => run!(inverse_trig::acos),
        Atan => run!(inverse_trig::atan),
        Sinh => run!(hyperbolic::sinh),
        Cosh => run!(hyperbolic::cosh),
        Tanh => run!(hyperbolic::tanh),
        Asinh => run!(hyperbolic::asinh),
        Acosh => run!(hyperbolic::acosh),
        Atanh => run!(hyperbolic::atanh),
        Erf if blocks::all(a, erf::is_central) => run!(erf::erf::<false>),
        Erf => run!(erf::erf::<true>),
        Erfc if blocks::all(a, erf::is_central) => run!(erf::erfc::<false>),
        Erfc => run!(erf::erfc::<true>),
        Gamma => run!(gamma::gamma),
        LogGamma if blocks::all(a, gamma::is_large) => run!(gamma::log_gamma_of_large),
        LogGamma => run!(gamma::log_gamma),
        Cbrt => run!(roots::cbrt),
        Logb => run!(exponent::logb),
        _ => define(out, 0),
    }
}

/// `out`, `a` and `b` have the same length, a multiple of 16.
pub fn binary(level: Level, op: BinaryOp, out: &mut [f64], a: &[f64], b: &[f64]) {
    use BinaryOp::*;
    blocks::check_lengths(out, &[a, b]);
    let define = |out: &mut [f64], start: usize| {
        for ((out, &a), &b) in out.iter_mut().zip(&a[start..]).zip(&b[start..]) {
            *out = op.on_doubles(a, b);
        }
    };
    macro_rules! run {
        ($kernel:path) => {
            blocks::fill(
                level,
                out,
                [a, b],
                &define,
                #[inline(always)]
                |[a, b]| $kernel(a, b),
            )
        };
    }
    match op {
        Pow if blocks::all(b, |b| b == 2.0) => run!(pow::square),
        Pow if blocks::all(b, pow::is_shortcut) => run!(pow::shortcut),
        Pow => run!(pow::pow),
        Atan2 => run!(inverse_trig::atan2),
        Hypot => run!(roots::hypot),
        Mod => run!(remainder::fmod),
        FloorDiv => run!(remainder::floor_div),
        FloorMod => run!(remainder::floor_mod),
        Ldexp => run!(exponent::ldexp),
        NextAfter => run!(exponent::next_after),
        _ => define(out, 0),
    }
}
