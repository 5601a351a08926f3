//! Moves that are meant to happen all at once, put in an order.

use xvm_bytecode::Bank;
use xvm_interp::{Inst, Loc};

#[derive(Clone, Copy)]
pub struct Move {
    pub bank: Bank,
    pub dst: Loc,
    pub src: Loc,
}

impl Move {
    /// The banks share their slots, but not their registers.
    fn reads(self, written: Move) -> bool {
        self.src == written.dst && (self.bank == written.bank || matches!(self.src, Loc::Slot(_)))
    }
}

/// `spare` is a slot that none of them uses.
pub fn in_order(moves: impl IntoIterator<Item = Move>, spare: Loc) -> Vec<Inst> {
    let mut pending: Vec<Move> = moves.into_iter().filter(|one| one.dst != one.src).collect();
    let mut ordered = Vec::new();
    while !pending.is_empty() {
        let Move { bank, dst, src } =
            match pending.iter().position(|&one| !pending.iter().any(|other| other.reads(one))) {
                Some(harmless) => pending.remove(harmless),
                // Only cycles are left. One opens when a source is set aside.
                None => Move {
                    dst: spare,
                    src: std::mem::replace(&mut pending[0].src, spare),
                    ..pending[0]
                },
            };
        ordered.push(Inst::Move { bank, dst, src });
    }
    ordered
}
