//! A count for every position, kept as the positions at which it changes.

use std::collections::BTreeMap;
use std::ops::Range;

/// A step function that starts at zero everywhere.
#[derive(Debug, Default)]
pub struct Steps {
    /// Each count holds up to the next key, and differs from the one before.
    counts: BTreeMap<usize, u32>,
    nonzero: usize,
}

impl Steps {
    /// How many positions have a count.
    #[inline]
    pub fn nonzero(&self) -> usize {
        self.nonzero
    }

    /// The count at `position`, and the longest run around it that has the same.
    pub fn run_at(&self, position: usize) -> (Range<usize>, u32) {
        let (&start, &count) = self.counts.range(..=position).next_back().unwrap_or((&0, &0));
        let end = self.counts.range(position + 1..).next().map_or(usize::MAX, |(&end, _)| end);
        (start..end, count)
    }

    /// The runs of `range`, each with its count.
    pub fn runs(&self, mut range: Range<usize>) -> impl Iterator<Item = (Range<usize>, u32)> {
        std::iter::from_fn(move || {
            let (run, count) = (!range.is_empty()).then(|| self.run_at(range.start))?;
            let end = run.end.min(range.end);
            Some((std::mem::replace(&mut range.start, end)..end, count))
        })
    }

    pub fn is_all(&self, range: Range<usize>, count: u32) -> bool {
        self.runs(range).all(|run| run.1 == count)
    }

    pub fn update(&mut self, range: Range<usize>, change: impl Fn(u32) -> u32) {
        if range.is_empty() {
            return;
        }
        let mut before = self.counts.range(..range.start).next_back().map_or(0, |step| *step.1);
        let after = self.run_at(range.end).1;
        let mut start = range.start;
        while start < range.end {
            let (run, old) = self.run_at(start);
            let (end, new) = (run.end.min(range.end), change(old));
            self.nonzero += (end - start) * usize::from(new > 0);
            self.nonzero -= (end - start) * usize::from(old > 0);
            self.step(start, before, new);
            (start, before) = (end, new);
        }
        self.step(range.end, before, after);
    }

    fn step(&mut self, position: usize, from: u32, to: u32) {
        if from == to {
            self.counts.remove(&position);
        } else {
            self.counts.insert(position, to);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand_xoshiro::SplitMix64;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    #[test]
    fn runs_match_an_array_of_counts() {
        let mut random = SplitMix64::seed_from_u64(1);
        let (mut steps, mut model) = (Steps::default(), [0_u32; 21]);
        for _ in 0..2000 {
            let [a, b, kind] = [20, 20, 3].map(|bound| random.next_u64() as usize % bound);
            let change = |count: u32| [count + 1, count.saturating_sub(1), 0][kind];
            steps.update(a..b, change);
            (a..b).for_each(|at| model[at] = change(model[at]));
            let runs = steps.runs(0..model.len()).map(|(run, count)| (run.len(), count));
            assert!(runs.eq(model.chunk_by(u32::eq).map(|run| (run.len(), run[0]))));
            assert_eq!(steps.nonzero(), model.iter().filter(|&&count| count > 0).count());
        }
    }
}
