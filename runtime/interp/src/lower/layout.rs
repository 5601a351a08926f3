//! Strings pieces together so that the likely path falls through.
//!
//! A jump is a dispatch, and a taken one must load its target before anything after it can start.
//! So where a trace comes to code that stands elsewhere already, it goes on with a short copy. That
//! one rule moves loop tests to the bottom, unrolls small loops, and repeats the tails of `if`s.

use super::Item;
use super::translate::{Piece, Pieces, Then};
use xvm_handlers::{Comparison, Inst, Label};

/// How many instructions a trace may copy in a row.
const COPY_BUDGET: usize = 6;
/// A loop's test of at most this many instructions is also copied in front of the loop.
const SHORT_TEST: usize = 4;
/// A side branch that runs less often than this, beside what it rejoins, copies nothing.
const WORTH_COPYING: f32 = 0.05;
/// An `if` without an `else` stays in line if it is entered at least this often.
const IN_LINE: f32 = 0.3;

/// The labels of the result are positions in it.
pub fn lay_out(pieces: &Pieces) -> Vec<Item> {
    let mut layout = Layout {
        pieces: &pieces.pieces,
        placed: vec![None; pieces.pieces.len()],
        items: Vec::new(),
        pending: pieces.entries.iter().rev().copied().collect(),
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

struct Layout<'a> {
    pieces: &'a [Piece],
    placed: Vec<Option<Label>>,
    items: Vec<Item>,
    pending: Vec<Label>,
}

impl<'a> Layout<'a> {
    fn piece(&self, label: Label) -> &'a Piece {
        &self.pieces[label as usize]
    }

    fn is_placed(&self, label: Label) -> bool {
        self.placed[label as usize].is_some()
    }

    /// The first piece from `label` on that does something. Every cycle holds a poll, so there is one.
    fn skip_empty(&self, mut label: Label) -> Label {
        while let (true, Then::Jump(next)) =
            (self.piece(label).items.is_empty(), self.piece(label).then)
        {
            label = next;
        }
        label
    }

    fn size(&self, label: Label) -> usize {
        let piece = self.piece(label);
        piece.items.iter().filter(|item| item.inst != Inst::Poll).count()
            + usize::from(!matches!(piece.then, Then::Jump(_)))
    }

    fn trace(&mut self, start: Label) {
        let (mut current, mut budget, mut has_polled) = (start, COPY_BUDGET, false);
        self.place(start);
        let mut runs = self.piece(start).runs;
        loop {
            let affords = |layout: &Self, next: Label| {
                layout.size(next).max(1) <= budget
                    && runs >= WORTH_COPYING * layout.piece(next).runs
            };
            let next = match self.piece(current).then {
                Then::Stop => return,
                Then::Jump(next) => self.skip_empty(next),
                Then::Branch { test, yes, no, odds } => {
                    self.branch(test, self.skip_empty(yes), self.skip_empty(no), odds, affords)
                }
            };
            let is_forward = self.piece(next).order > self.piece(current).order;
            if is_forward && self.is_short_test(next) && !self.is_placed(next) {
                // The original goes after the body, which is how the loop is turned round.
                self.copy(next, false);
            } else if !self.is_placed(next) {
                self.place(next);
                (budget, has_polled, runs) = (COPY_BUDGET, self.polls(next), self.piece(next).runs);
            } else if affords(self, next) {
                // No jump leads into a run of copies, so one poll serves them all.
                self.copy(next, !has_polled);
                (budget, has_polled) =
                    (budget - self.size(next).max(1), has_polled || self.polls(next));
            } else {
                return self.items.push(Item::glue(Inst::Jump { to: next }));
            }
            current = next;
        }
    }

    /// Emits a branch to one side, and returns the other.
    fn branch(
        &mut self,
        test: Comparison,
        yes: Label,
        no: Label,
        odds: f32,
        affords: impl Fn(&Self, Label) -> bool,
    ) -> Label {
        let rejoins = |arm: Label, other: Label| matches!(self.piece(arm).then, Then::Jump(next) if self.skip_empty(next) == other);
        let prefers_yes = match (rejoins(yes, no), rejoins(no, yes)) {
            (true, false) => odds >= IN_LINE,
            (false, true) => 1.0 - odds < IN_LINE,
            _ => odds >= 0.5,
        };
        let preferred = if prefers_yes { yes } else { no };
        let falls_to_yes = prefers_yes == (!self.is_placed(preferred) || affords(self, preferred));
        let (when, to, next) =
            if falls_to_yes { (test.when.negated(), no, yes) } else { (test.when, yes, no) };
        self.items.push(Item::glue(Inst::Branch { test: Comparison { when, ..test }, to }));
        self.pending.push(to);
        next
    }

    fn polls(&self, label: Label) -> bool {
        self.piece(label).items.first().is_some_and(|item| item.inst == Inst::Poll)
    }

    fn is_short_test(&self, label: Label) -> bool {
        self.polls(label)
            && self.size(label) <= SHORT_TEST
            && matches!(self.piece(label).then, Then::Branch { .. })
    }

    fn place(&mut self, label: Label) {
        self.placed[label as usize] = Some(self.items.len() as Label);
        self.copy(label, true);
    }

    fn copy(&mut self, label: Label, with_poll: bool) {
        self.items.extend(
            self.piece(label).items.iter().filter(|item| with_poll || item.inst != Inst::Poll),
        );
    }
}
