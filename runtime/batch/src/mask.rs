//! A set of lanes, as one bit for each.

use crate::MAX_LANES;
use std::ops::Range;

const _: () = assert!(cfg!(target_endian = "little"), "a word is also read as four blocks' bits");

static FULL: [u64; MAX_LANES / 64] = [u64::MAX; MAX_LANES / 64];
static EMPTY: [u64; MAX_LANES / 64] = [0; MAX_LANES / 64];

/// The bits past its last lane may be anything.
#[derive(Clone, Copy)]
pub struct Mask<'a> {
    words: &'a [u64],
    lanes: usize,
}

impl<'a> Mask<'a> {
    #[inline(always)]
    pub fn new(words: &'a [u64], lanes: usize) -> Mask<'a> {
        Mask { words: &words[..lanes.div_ceil(64)], lanes }
    }

    #[inline(always)]
    pub fn uniform(truth: bool, lanes: usize) -> Mask<'static> {
        Mask::new(if truth { &FULL } else { &EMPTY }, lanes)
    }

    #[inline(always)]
    pub fn words(self) -> &'a [u64] {
        self.words
    }

    /// The bits of each block of lanes.
    #[inline(always)]
    pub fn blocks(self) -> &'a [u16] {
        bytemuck::cast_slice(self.words)
    }

    #[inline(always)]
    pub fn has(self, lane: usize) -> bool {
        self.words[lane / 64] >> (lane % 64) & 1 == 1
    }

    /// Whether it has all lanes or none, and which.
    #[inline(always)]
    pub fn unanimous(self) -> Option<bool> {
        let (last, others) = self.words.split_last()?;
        let like_first = (self.words[0] & 1).wrapping_neg();
        let is_alike = others.iter().all(|&word| word == like_first)
            && (last ^ like_first) << (self.lanes.wrapping_neg() % 64) == 0;
        is_alike.then_some(like_first != 0)
    }

    fn clipped(self) -> impl DoubleEndedIterator<Item = (usize, u64)> {
        self.words.iter().enumerate().map(move |(at, word)| (at, word & below(self.lanes, at)))
    }

    pub fn count(self) -> usize {
        self.clipped().map(|(_, word)| word.count_ones() as usize).sum()
    }

    pub fn last(self) -> Option<usize> {
        self.clipped().rfind(|it| it.1 != 0).map(|(at, word)| 64 * at + word.ilog2() as usize)
    }

    /// The lanes from `start` on, in order.
    #[inline(always)]
    pub fn from(self, start: usize) -> impl Iterator<Item = usize> {
        self.matching(start, 0)
    }

    /// The lanes from `start` on that it does not have.
    #[inline(always)]
    pub fn others_from(self, start: usize) -> impl Iterator<Item = usize> {
        self.matching(start, u64::MAX)
    }

    #[inline(always)]
    fn matching(self, start: usize, flip: u64) -> impl Iterator<Item = usize> {
        let mut at = start / 64;
        let mut word =
            self.words.get(at).map_or(0, |word| (word ^ flip) & u64::MAX << (start % 64));
        std::iter::from_fn(move || {
            while word == 0 {
                at += 1;
                word = *self.words.get(at)? ^ flip;
            }
            let lane = 64 * at + word.trailing_zeros() as usize;
            word &= word - 1;
            (lane < self.lanes).then_some(lane)
        })
    }
}

/// The bits of one word for the lanes below `end`.
#[inline(always)]
pub fn below(end: usize, word: usize) -> u64 {
    match end.saturating_sub(64 * word) {
        64.. => u64::MAX,
        bits => (1 << bits) - 1,
    }
}

#[inline(always)]
pub fn set_range(words: &mut [u64], set: Range<usize>) {
    words
        .iter_mut()
        .zip(0..)
        .for_each(|(word, at)| *word = below(set.end, at) & !below(set.start, at));
}

#[inline(always)]
pub fn insert(words: &mut [u64], lane: usize) {
    words[lane / 64] |= 1 << (lane % 64);
}

/// For a few words, where the set-up of a vectorised loop would cost more than it saves.
#[inline(always)]
pub fn combine(words: &mut [u64], other: Mask, with: impl Fn(u64, u64) -> u64) {
    for (word, &other) in words.iter_mut().zip(other.words) {
        *word = with(*word, other);
        crate::kernels::keep_blocks_apart();
    }
}
