//! Division by a known int as a multiplication (Granlund and Montgomery, 1994).

/// A divisor of at least 2, prepared.
#[derive(Clone, Copy)]
pub struct Divisor {
    pub value: i64,
    /// The rounded-up reciprocal, less 2⁶⁴.
    pub magic: i64,
    pub shift: u32,
}

impl Divisor {
    #[inline]
    pub fn new(value: i64) -> Option<Divisor> {
        (value >= 2).then(|| {
            let shift = (value - 1).ilog2();
            let magic = (1u128 << (64 + shift)) / value as u128 + 1;
            Divisor { value, magic: magic as i64, shift }
        })
    }

    #[inline]
    pub fn is_power_of_two(self) -> bool {
        self.value.count_ones() == 1
    }

    #[inline(always)]
    pub fn quotient<const POWER_OF_TWO: bool>(self, a: i64) -> i64 {
        if POWER_OF_TWO {
            // Adding `value - 1` to a negative dividend makes the shift cut toward zero.
            let rounded = a.wrapping_add((a >> 63) & self.value.wrapping_sub(1));
            rounded.wrapping_shr(self.shift.wrapping_add(1))
        } else {
            let high = (i128::from(a).wrapping_mul(i128::from(self.magic)) >> 64) as i64;
            high.wrapping_add(a).wrapping_shr(self.shift).wrapping_sub(a >> 63)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_division_around_every_power_of_two() {
        let edges: Vec<i64> = (0..64)
            .flat_map(|bit| (-3..=3).map(move |near| (1i64 << bit).wrapping_add(near)))
            .collect();
        for divisor in edges.iter().chain(&[1009, 1_000_000_007]).filter_map(|&d| Divisor::new(d)) {
            for a in
                edges.iter().flat_map(|&a| [a, a.wrapping_neg(), a.wrapping_mul(divisor.value)])
            {
                assert_eq!(divisor.quotient::<false>(a), a / divisor.value);
                if divisor.is_power_of_two() {
                    assert_eq!(divisor.quotient::<true>(a), a / divisor.value);
                }
            }
        }
    }
}
