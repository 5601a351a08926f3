//! Functions of how a double is stored.

use crate::lane::*;
use crate::log::with_domain;

#[inline(always)]
pub fn logb(x: f64) -> f64 {
    with_domain(x.abs(), decompose(x.abs(), 1.0).1)
}

#[inline(always)]
pub fn ldexp(x: f64, exponent: f64) -> f64 {
    let is_usual = (exponent.abs() <= 1022.0) & (nearest(exponent) == exponent);
    only_if(is_usual, x * power_of_two(exponent))
}

#[inline(always)]
pub fn next_after(x: f64, goal: f64) -> f64 {
    let step = if (x < goal) == (x > 0.0) { 1 } else { -1 };
    let neighbour = f64::from_bits(x.to_bits().wrapping_add_signed(step));
    let next = pick(x == 0.0, f64::from_bits(1).copysign(goal), neighbour);
    only_if(!x.is_nan() & !goal.is_nan(), pick(x == goal, goal, next))
}
