//! Strings fragments together so that the likely path falls through.
//!
//! A jump is a dispatch, and a taken one must load its target before anything after it can start.
//! So where a trace comes to code that stands elsewhere already, it goes on with a short copy. That
//! one rule moves loop tests to the bottom, unrolls small loops, and repeats the tails of `if`s.

use super::translate::{Fragment, Fragments, Then};
use super::{Item, Origin};
use xvm_interp::{Comparison, Inst, Label};

/// How many instructions a trace may copy in a row.
const COPY_BUDGET: usize = 6;
/// A loop's test of at most this many instructions is also copied in front of the loop.
const SHORT_TEST: usize = 4;
/// A loop of at most this many instructions before its branch is unrolled.
const SHORT_LOOP: usize = 3;
/// A side branch that runs less often than this, beside what it rejoins, copies nothing.
const WORTH_COPYING: f32 = 0.05;
/// An `if` without an `else` stays in line if it is entered at least this often.
const IN_LINE: f32 = 0.3;

/// The labels of the result are positions in it.
pub fn lay_out(fragments: &Fragments) -> Vec<Item> {
    let mut layout = Layout {
        fragments: &fragments.fragments,
        past_empty: past_empty(&fragments.fragments),
        placed: vec![None; fragments.fragments.len()],
        items: Vec::new(),
        pending: fragments.entries.iter().rev().copied().collect(),
    };
    while let Some(start) = layout.pending.pop() {
        if layout.placed[start as usize].is_none() {
            layout.trace(start);
        }
    }
    let Layout { mut items, placed, .. } = layout;
    for target in items.iter_mut().filter_map(|item| item.inst.target_mut()) {
        *target = placed[*target as usize].expect("every target is placed");
    }
    items
}

/// For each fragment, the first from it on that does something. Every cycle holds a safe point, so
/// there is one.
fn past_empty(fragments: &[Fragment]) -> Vec<Label> {
    let onward = |(fragment, label): (&Fragment, Label)| match fragment.then {
        Then::Jump(next) if fragment.items.is_empty() => next,
        _ => label,
    };
    let mut past: Vec<Label> = fragments.iter().zip(0..).map(onward).collect();
    // Each round doubles the length of the chains that have been followed.
    for _ in 0..=fragments.len().ilog2() {
        (0..past.len()).for_each(|at| past[at] = past[past[at] as usize]);
    }
    past
}

struct Layout<'a> {
    fragments: &'a [Fragment],
    past_empty: Vec<Label>,
    placed: Vec<Option<Label>>,
    items: Vec<Item>,
    pending: Vec<Label>,
}

impl<'a> Layout<'a> {
    fn fragment(&self, label: Label) -> &'a Fragment {
        &self.fragments[label as usize]
    }

    fn is_placed(&self, label: Label) -> bool {
        self.placed[label as usize].is_some()
    }

    fn skip_empty(&self, label: Label) -> Label {
        self.past_empty[label as usize]
    }

    /// It stops counting once the fragment is too long to copy.
    fn size(&self, label: Label) -> usize {
        let fragment = self.fragment(label);
        fragment.items.iter().filter(|item| !item.is_safe_point()).take(COPY_BUDGET + 1).count()
            + usize::from(!matches!(fragment.then, Then::Jump(_)))
    }

    fn trace(&mut self, start: Label) {
        let (mut current, mut budget, mut runs) = (start, COPY_BUDGET, self.fragment(start).runs);
        let first = self.items.len();
        self.place(start);
        loop {
            let affords = |layout: &Self, next: Label| {
                // Even a cold trace copies a lone branch, as a jump to it would keep it from fusing.
                let is_lone_test = layout.size(next) == 1 && layout.is_short_test(next);
                layout.size(next).max(1) <= budget
                    && (is_lone_test || runs >= WORTH_COPYING * layout.fragment(next).runs)
            };
            let fragment = self.fragment(current);
            let next = match fragment.then {
                Then::Stop => return,
                Then::Jump(next) => self.skip_empty(next),
                Then::Branch { test, yes, no, odds } => {
                    let (yes, no) = (self.skip_empty(yes), self.skip_empty(no));
                    let prefers_yes = self.prefers_first(yes, no, odds);
                    let preferred = if prefers_yes { yes } else { no };
                    let can_follow = self.placed[preferred as usize].is_none_or(|at| {
                        let closes_loop = at as usize >= first;
                        affords(self, preferred) && (!closes_loop || self.is_worth_unrolling(at))
                    });
                    let (when, to, next) = if prefers_yes == can_follow {
                        (test.when.negated(), no, yes)
                    } else {
                        (test.when, yes, no)
                    };
                    self.items.push(fragment.item(
                        Inst::Branch { test: Comparison { when, ..test }, to },
                        Origin::Glue,
                    ));
                    self.pending.push(to);
                    next
                }
            };
            if self.is_placed(next) {
                if !affords(self, next) {
                    return self.items.push(fragment.item(Inst::Jump { to: next }, Origin::Glue));
                }
                budget -= self.size(next).max(1);
            } else if self.fragment(next).order <= fragment.order || !self.is_short_test(next) {
                // A short test is placed only after its loop's body, which turns the loop round.
                self.placed[next as usize] = Some(self.items.len() as Label);
                (budget, runs) = (COPY_BUDGET, self.fragment(next).runs);
            }
            self.items.extend(&self.fragment(next).items);
            current = next;
        }
    }

    fn prefers_first(&self, yes: Label, no: Label, odds: f32) -> bool {
        let rejoins = |arm: Label, other: Label| matches!(self.fragment(arm).then, Then::Jump(next) if self.skip_empty(next) == other);
        match (rejoins(yes, no), rejoins(no, yes)) {
            (true, false) => odds >= IN_LINE,
            (false, true) => 1.0 - odds < IN_LINE,
            _ => odds >= 0.5,
        }
    }

    /// Whether the loop from `start` to here is so short that its jump's latency would show.
    fn is_worth_unrolling(&self, start: Label) -> bool {
        let body: Vec<Inst> = self.items[start as usize..]
            .iter()
            .filter(|item| !item.is_safe_point())
            .map(|item| item.inst)
            .take(SHORT_LOOP + 1)
            .collect();
        let stays_in_one_handler = matches!(body[..], [Inst::Binary { .. }, Inst::Load { .. }]);
        body.len() <= SHORT_LOOP && !stays_in_one_handler
    }

    fn is_short_test(&self, label: Label) -> bool {
        let fragment = self.fragment(label);
        fragment.items.first().is_some_and(Item::is_safe_point)
            && self.size(label) <= SHORT_TEST
            && matches!(fragment.then, Then::Branch { .. })
    }

    fn place(&mut self, label: Label) {
        self.placed[label as usize] = Some(self.items.len() as Label);
        self.items.extend(&self.fragment(label).items);
    }
}
