//! Plain loops over the lanes of a batch, shaped so that LLVM vectorises them.
//!
//! Everything is inlined into the one function that is compiled for each instruction set.

/// An operand's value in each lane.
#[derive(Clone, Copy)]
pub enum Lanes<'a> {
    Each(&'a [u64]),
    All(u64),
}

/// The mask of a step that every iteration runs.
pub const UNMASKED: Lanes = Lanes::All(1);

impl<'a> Lanes<'a> {
    #[inline(always)]
    pub fn at(self, lane: usize) -> u64 {
        match self {
            Lanes::Each(values) => values[lane],
            Lanes::All(value) => value,
        }
    }

    #[inline(always)]
    pub fn part(self, start: usize, count: usize) -> Lanes<'a> {
        match self {
            Lanes::Each(values) => Lanes::Each(&values[start..start + count]),
            all => all,
        }
    }

    /// `combine` must be idempotent, as a level operand counts once.
    #[inline(always)]
    pub fn summarise<T>(self, lanes: usize, start: T, combine: impl Fn(T, u64) -> T) -> T {
        match self {
            Lanes::Each(values) => {
                let mut summary = start;
                for &value in &values[..lanes] {
                    summary = combine(summary, value);
                }
                summary
            }
            Lanes::All(value) => combine(start, value),
        }
    }

    /// The least `k` for which every int is within ±2ᵏ.
    #[inline(always)]
    pub fn magnitude(self, lanes: usize) -> u32 {
        u64::BITS
            - self.summarise(lanes, 0, |all, x| all | (x ^ (x as i64 >> 63) as u64)).leading_zeros()
    }
}

#[inline(always)]
pub fn map(out: &mut [u64], a: Lanes, f: impl Fn(u64) -> u64) {
    match a {
        Lanes::Each(a) => {
            for (out, &a) in out.iter_mut().zip(a) {
                *out = f(a);
            }
        }
        Lanes::All(a) => out.fill(f(a)),
    }
}

#[inline(always)]
pub fn zip(out: &mut [u64], a: Lanes, b: Lanes, f: impl Fn(u64, u64) -> u64) {
    match (a, b) {
        (Lanes::Each(a), Lanes::Each(b)) => {
            for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
                *out = f(a, b);
            }
        }
        (Lanes::All(a), Lanes::Each(_)) => map(
            out,
            b,
            #[inline(always)]
            |b| f(a, b),
        ),
        (_, Lanes::All(b)) => map(
            out,
            a,
            #[inline(always)]
            |a| f(a, b),
        ),
    }
}

#[inline(always)]
pub fn select(out: &mut [u64], choice: Lanes, yes: Lanes, no: Lanes) {
    let pick = |choice, yes, no| if choice != 0 { yes } else { no };
    match (choice, yes, no) {
        (Lanes::All(choice), ..) => map(out, if choice != 0 { yes } else { no }, |value| value),
        (_, Lanes::All(yes), _) => zip(out, choice, no, |choice, no| pick(choice, yes, no)),
        (_, _, Lanes::All(no)) => zip(out, choice, yes, |choice, yes| pick(choice, yes, no)),
        (Lanes::Each(choice), Lanes::Each(yes), Lanes::Each(no)) => {
            for (((out, &choice), &yes), &no) in out.iter_mut().zip(choice).zip(yes).zip(no) {
                *out = pick(choice, yes, no);
            }
        }
    }
}

/// The first active lane whose value is `bad`, or else `values.len()`.
#[inline(always)]
pub fn first_bad<T: Copy>(values: &[T], mask: Lanes, bad: impl Fn(T) -> bool) -> usize {
    // Nearly always there is none, which a loop with no exit finds out many lanes at a time.
    let mut any = false;
    for &value in values {
        any |= bad(value);
    }
    if any && let Lanes::Each(mask) = mask {
        any = false;
        for (&value, &active) in values.iter().zip(mask) {
            any |= bad(value) & (active != 0);
        }
    }
    let first = any.then(|| {
        values.iter().enumerate().position(|(lane, &value)| bad(value) && mask.at(lane) != 0)
    });
    first.flatten().unwrap_or(values.len())
}

/// Computes lane by lane, and returns the first active lane that has no result, or else `lanes`.
#[inline(always)]
pub fn one_by_one(
    out: &mut [u64],
    lanes: usize,
    mask: Lanes,
    mut f: impl FnMut(usize) -> Option<u64>,
) -> usize {
    for (lane, out) in out[..lanes].iter_mut().enumerate() {
        match f(lane) {
            Some(result) => *out = result,
            None if mask.at(lane) != 0 => return lane,
            None => *out = 0,
        }
    }
    lanes
}
