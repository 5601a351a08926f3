//! Checks instructions and binds them to handlers.

use crate::cpu::{ABSENT, BoundOp, Handler, IMM, SLOT};
use crate::select::{OperandShape, divide_by, select};
use crate::{CellAt, Comparison, FIRST_SLOT, Inst, Label, Loc, MAX_SLOTS};
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use xvm_bytecode::divisor::Divisor;
use xvm_bytecode::{Bank, BinaryOp, Condition, Tag};
use xvm_memory::cache::{Routing, Site, SiteWindow, Sites};

/// Instructions that are ready to run. Whatever they compute, they stay within their [`crate::RegisterMachine`].
pub struct ThreadedCode {
    /// Never moved or resized: jumps hold addresses.
    pub(crate) ops: Vec<BoundOp>,
    /// No other code of the process ever has it.
    pub(crate) id: u64,
    pub(crate) sites: Sites,
}

impl ThreadedCode {
    /// The position among the code's sites of the load or store at `at`.
    pub fn site(&self, at: Label) -> usize {
        self.ops[at as usize].extra as usize / size_of::<SiteWindow>()
    }
}

/// Checks the instructions and binds them to handlers.
///
/// A processor predicts a dispatch jump that has one target about twice as fast as one that has
/// several, so each handler's copies are handed out in turn, to the hottest instructions first.
///
/// # Panics
/// If a slot or a target is out of bounds, or the last instruction falls through.
pub fn assemble(insts: &[Inst], heat: impl Fn(usize) -> f32) -> ThreadedCode {
    assert!(insts.last().is_some_and(|last| !last.falls_through()));
    let mut hottest_first: Vec<usize> = (0..insts.len()).collect();
    hottest_first.sort_by(|&a, &b| heat(b).total_cmp(&heat(a)));
    let mut binder = Binder { sites: Vec::new(), next_copy: FxHashMap::default() };
    let mut bound: Vec<(usize, BoundOp)> =
        hottest_first.into_iter().map(|at| (at, binder.bind(canonical(insts[at])))).collect();
    bound.sort_unstable_by_key(|pair| pair.0);
    let mut ops: Vec<BoundOp> = bound.into_iter().map(|pair| pair.1).collect();
    let first = ops.as_ptr().expose_provenance();
    for (op, mut inst) in ops.iter_mut().zip(insts.iter().copied()) {
        if let Some(&mut to) = inst.target_mut() {
            assert!(to < insts.len() as Label);
            op.words[3] = (first + to as usize * size_of::<BoundOp>()) as u64;
        }
    }
    static NEXT_ID: AtomicU64 = AtomicU64::new(0);
    ThreadedCode { ops, id: NEXT_ID.fetch_add(1, Relaxed), sites: Sites::new(binder.sites) }
}

struct Binder {
    sites: Vec<Site>,
    /// By the address of a handler's first copy.
    next_copy: FxHashMap<usize, u8>,
}

impl Binder {
    fn bind(&mut self, inst: Inst) -> BoundOp {
        let mut op = BoundOp {
            handler: select(&Inst::Trap, OperandShape { modes: [ABSENT; 4], copy: 0 }),
            words: [0; 4],
            modes: [ABSENT; 4],
            extra: 0,
        };
        for (position, loc) in operands(&inst).into_iter().enumerate() {
            op.modes[position] = mode(loc);
            op.words[position] = match loc {
                Some(Loc::Slot(slot)) => slot_offset(slot).into(),
                Some(Loc::Imm(bits)) => bits,
                _ => 0,
            };
        }
        if let Some(site) = site(&inst) {
            op.extra = u32::try_from(self.sites.len() * size_of::<SiteWindow>())
                .expect("code is not that large");
            op.words[3] = site.displacement as u64;
            self.sites.push(site);
        }
        match inst {
            Inst::Call { frame, .. } | Inst::PassCall { frame, .. } => {
                op.extra = slot_offset(frame)
            }
            Inst::Scan { step, .. } => op.words[3] = step as u64,
            Inst::Binary {
                bank: Bank::Int,
                op: division @ (BinaryOp::Div | BinaryOp::Mod),
                b: Loc::Imm(by),
                ..
            } => {
                if let Some(divisor) = Divisor::new(by as i64) {
                    (op.modes[2], op.words[3], op.extra) =
                        (ABSENT, divisor.magic as u64, divisor.shift);
                    op.handler = self.next_handler(op.modes, |shape| {
                        divide_by(division, divisor.is_power_of_two(), shape)
                    });
                    return op;
                }
            }
            _ => {}
        }
        op.handler = self.next_handler(op.modes, |shape| select(&inst, shape));
        op
    }

    fn next_handler(
        &mut self,
        modes: [u8; 4],
        select: impl Fn(OperandShape) -> Handler,
    ) -> Handler {
        let next =
            self.next_copy.entry(select(OperandShape { modes, copy: 0 }) as usize).or_default();
        *next = next.wrapping_add(1);
        select(OperandShape { modes, copy: *next })
    }
}

fn site(inst: &Inst) -> Option<Site> {
    let CellAt { displacement, routing: Routing { pc, route }, .. } = inst.access()?;
    let load = Site { pc, route, tag: Some(Tag::Int), aspect: None, is_store: false, displacement };
    Some(match *inst {
        Inst::Load { tag, .. } => Site { tag: Some(tag), ..load },
        Inst::Inspect { aspect, .. } => Site { tag: None, aspect: Some(aspect), ..load },
        Inst::Store { tag, .. } => Site { tag: Some(tag), is_store: true, ..load },
        Inst::Scan { displacement, .. } => Site { displacement, ..load },
        _ => load,
    })
}

fn slot_offset(slot: u32) -> u32 {
    assert!((FIRST_SLOT..MAX_SLOTS).contains(&slot));
    slot * size_of::<u64>() as u32
}

fn mode(loc: Option<Loc>) -> u8 {
    match loc {
        Some(Loc::Reg(number)) => number % SLOT,
        Some(Loc::Slot(_)) => SLOT,
        Some(Loc::Imm(_)) => IMM,
        None => ABSENT,
    }
}

/// The operands in the order that [`crate::actions`] expects.
fn operands(inst: &Inst) -> [Option<Loc>; 4] {
    match *inst {
        Inst::Move { dst, src: a, .. }
        | Inst::Unary { dst, a, .. }
        | Inst::ToDouble { dst, a }
        | Inst::Bits { dst, a }
        | Inst::Truncate { dst, a } => [Some(dst), Some(a), None, None],
        Inst::Binary { dst, a, b, .. }
        | Inst::Order { dst, a, b, .. }
        | Inst::NumberToDouble { dst, is_double: a, bits: b }
        | Inst::PassCall { dst, a, b, .. }
        | Inst::Test { dst, test: Comparison { a, b, .. } } => [Some(dst), Some(a), Some(b), None],
        Inst::Select { dst, choice, yes, no } => [dst, choice, yes, no].map(Some),
        Inst::Load { dst, at, .. }
        | Inst::Inspect { dst, at, .. }
        | Inst::Store { value: dst, at, .. } => [Some(dst), at.terms[0], at.terms[1], None],
        Inst::Branch { test, .. } => [Some(test.a), Some(test.b), None, None],
        Inst::Count { step: third, test, .. }
        | Inst::LoadBranch { term: third, test, .. }
        | Inst::Scan { counter: third, test, .. } => {
            [Some(test.a), Some(test.b), Some(third), None]
        }
        Inst::Moves { dst, src } => [dst[0], src[0], dst[1], src[1]].map(Some),
        Inst::Steps { counters, steps } => {
            [counters[0], Loc::Imm(steps[0] as u64), counters[1], Loc::Imm(steps[1] as u64)]
                .map(Some)
        }
        Inst::ReturnSum { a, b } => [Some(a), Some(b), None, None],
        Inst::Jump { .. } | Inst::Call { .. } | Inst::Return | Inst::Trap => [None; 4],
    }
}

/// Of the instructions that mean the same, the one that has a handler of its own.
fn canonical(mut inst: Inst) -> Inst {
    let out_of_order = |a: Loc, b: Loc| mode(Some(a)) > mode(Some(b));
    match &mut inst {
        Inst::Binary { op, a, b, .. } if op.commutes() && out_of_order(*a, *b) => {
            std::mem::swap(a, b)
        }
        Inst::Test { test, .. } | Inst::Branch { test, .. } => {
            let swap = match test.when {
                Condition::Greater | Condition::NotGreater => true,
                Condition::Equal | Condition::NotEqual => out_of_order(test.a, test.b),
                _ => false,
            };
            if swap {
                *test = Comparison { when: test.when.swapped(), a: test.b, b: test.a, ..*test };
            }
        }
        Inst::Load { at: CellAt { terms, .. }, .. }
        | Inst::Inspect { at: CellAt { terms, .. }, .. }
        | Inst::Store { at: CellAt { terms, .. }, .. } => terms.sort_by_key(|&term| mode(term)),
        _ => {}
    }
    inst
}
