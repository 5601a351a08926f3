//! A set of lanes, as one bit for each.

use smallvec::SmallVec;
use std::ops::Range;

const _: () = assert!(cfg!(target_endian = "little"), "a word is also read as four blocks' bits");

/// No bit past its last lane is set.
#[derive(Clone)]
pub struct Mask {
    words: SmallVec<[u64; 16]>,
    lanes: usize,
}

impl Mask {
    #[inline]
    pub fn none(lanes: usize) -> Mask {
        Mask { words: SmallVec::from_elem(0, lanes.div_ceil(64)), lanes }
    }

    #[inline]
    pub fn from_words(words: &[u64], lanes: usize) -> Mask {
        let mut mask = Mask { words: SmallVec::from_slice(&words[..lanes.div_ceil(64)]), lanes };
        mask.clip();
        mask
    }

    pub fn of_range(set: Range<usize>, lanes: usize) -> Mask {
        let below = |end: usize, word: usize| match end.saturating_sub(64 * word) {
            64.. => u64::MAX,
            bits => (1 << bits) - 1,
        };
        let words = (0..lanes.div_ceil(64)).map(|at| below(set.end, at) & !below(set.start, at));
        Mask { words: words.collect(), lanes }
    }

    #[inline]
    fn clip(&mut self) {
        let unused = self.lanes.wrapping_neg() % 64;
        self.words.last_mut().into_iter().for_each(|last| *last &= u64::MAX >> unused);
    }

    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The bits of each block of lanes.
    #[inline]
    pub fn blocks(&self) -> &[u16] {
        bytemuck::cast_slice(&self.words)
    }

    #[inline]
    pub fn has(&self, lane: usize) -> bool {
        self.words[lane / 64] >> (lane % 64) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, lane: usize) {
        self.words[lane / 64] |= 1 << (lane % 64);
    }

    #[inline]
    pub fn invert(&mut self) {
        self.words.iter_mut().for_each(|word| *word = !*word);
        self.clip();
    }

    #[inline]
    pub fn combine(&mut self, other: &[u64], with: impl Fn(u64, u64) -> u64) {
        self.words.iter_mut().zip(other).for_each(|(word, &other)| *word = with(*word, other));
        self.clip();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn last(&self) -> Option<usize> {
        let at = self.words.iter().rposition(|&word| word != 0)?;
        Some(64 * at + self.words[at].ilog2() as usize)
    }

    /// The lanes from `start` on, in order.
    #[inline]
    pub fn from(&self, start: usize) -> impl Iterator<Item = usize> {
        let (words, mut at) = (self.words(), start / 64);
        let mut word = words.get(at).map_or(0, |word| word & u64::MAX << (start % 64));
        std::iter::from_fn(move || {
            while word == 0 {
                at += 1;
                word = *words.get(at)?;
            }
            let lane = 64 * at + word.trailing_zeros() as usize;
            word &= word - 1;
            Some(lane)
        })
    }
}

/// Whether the first `lanes` bits are all set or all clear, and which.
#[inline]
pub fn unanimous(words: &[u64], lanes: usize) -> Option<bool> {
    let (last, others) = words[..lanes.div_ceil(64)].split_last()?;
    let like_first = (words[0] & 1).wrapping_neg();
    let is_alike = others.iter().all(|&word| word == like_first)
        && (last ^ like_first) << (lanes.wrapping_neg() % 64) == 0;
    is_alike.then_some(like_first != 0)
}
