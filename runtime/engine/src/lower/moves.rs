//! Moves that are meant to happen all at once, put in an order.

use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use xvm_bytecode::Bank;
use xvm_interp::{Inst, Loc};

#[derive(Clone, Copy)]
pub struct Move {
    pub bank: Bank,
    pub dst: Loc,
    pub src: Loc,
}

/// The banks share their slots, but not their registers.
#[derive(PartialEq, Eq, Hash)]
enum BankedLoc {
    Slot(u32),
    Register(Bank, u8),
}

impl Move {
    fn place(self, loc: Loc) -> Option<BankedLoc> {
        match loc {
            Loc::Slot(slot) => Some(BankedLoc::Slot(slot)),
            Loc::Reg(number) => Some(BankedLoc::Register(self.bank, number)),
            Loc::Imm(_) => None,
        }
    }
}

/// `spare` is a slot that none of them uses.
pub fn in_order(moves: impl IntoIterator<Item = Move>, spare: Loc) -> Vec<Inst> {
    let mut moves: Vec<Move> = moves.into_iter().filter(|one| one.dst != one.src).collect();
    let writers: FxHashMap<BankedLoc, usize> =
        moves.iter().zip(0..).filter_map(|(one, at)| Some((one.place(one.dst)?, at))).collect();
    let overwriter = |one: Move| writers.get(&one.place(one.src)?).copied();
    // For each move, how many others have yet to read what it overwrites.
    let mut readers = vec![0; moves.len()];
    moves.iter().filter_map(|&one| overwriter(one)).for_each(|at| readers[at] += 1);
    let (mut harmless, mut blocked): (BTreeSet<usize>, BTreeSet<usize>) =
        (0..moves.len()).partition(|&at| readers[at] == 0);
    let mut ordered = Vec::new();
    loop {
        let next = match (harmless.pop_first(), blocked.first()) {
            (Some(at), _) => moves[at],
            // Only cycles are left. One opens when a source is set aside.
            (None, Some(&at)) => {
                Move { dst: spare, src: std::mem::replace(&mut moves[at].src, spare), ..moves[at] }
            }
            (None, None) => return ordered,
        };
        ordered.push(Inst::Move { bank: next.bank, dst: next.dst, src: next.src });
        if let Some(at) = overwriter(next) {
            readers[at] -= 1;
            harmless.extend((readers[at] == 0).then(|| blocked.take(&at)).flatten());
        }
    }
}
