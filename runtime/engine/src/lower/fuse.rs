//! Makes the fast copy of the code, in which neighbours that one handler can run are joined.
//!
//! A fused instruction traps before any of its parts has had an effect, so the plain copy can take
//! over from its first part, and trap in one that has a state of its own.

use super::{Item, Origin};
use xvm_bytecode::{Bank, BinaryOp, Condition, Tag};
use xvm_interp::{CellAt, Comparison, Inst, Label, Loc};

const MOST_PARTS: usize = 3;

/// Returns both copies, and where the plain one starts.
pub fn fast_and_plain(mut plain: Vec<Item>) -> (Vec<Item>, Label) {
    plain.iter_mut().zip(0..).for_each(|(item, label)| item.plain = label);
    let kept: Vec<Item> = plain.iter().copied().filter(|item| !item.is_safe_point()).collect();
    let first_from =
        |items: &[Item], label: Label| items.partition_point(|item| item.plain < label);
    let mut insts: Vec<Inst> = kept.iter().map(|item| item.inst).collect();
    let mut is_target = vec![false; kept.len()];
    for to in insts.iter_mut().filter_map(Inst::target_mut) {
        *to = first_from(&kept, *to) as Label;
        is_target[*to as usize] = true;
    }

    let (mut fast, mut at) = (Vec::new(), 0);
    while at < kept.len() {
        let free = 1 + is_target[at + 1..]
            .iter()
            .take(MOST_PARTS - 1)
            .take_while(|&&is_target| !is_target)
            .count();
        let joined = |at: usize, free: usize| join(&insts[at..at + free], at as Label);
        // An instruction does better to join the jump after it than the one before.
        let yields = free > 2
            && joined(at + 1, free - 1).is_some_and(|(mut next, _)| next.target_mut().is_some());
        let (inst, parts) =
            joined(at, free).filter(|&(_, parts)| parts > 2 || !yields).unwrap_or((insts[at], 1));
        let origin = match inst {
            Inst::PassCall { .. } => kept[at + 1].origin,
            _ if parts > 1 => Origin::Glue,
            _ => kept[at].origin,
        };
        fast.push(Item { inst, origin, ..kept[at] });
        at += parts;
    }

    let first_plain = fast.len() as Label;
    for at in 0..fast.len() {
        let mut inst = fast[at].inst;
        inst.target_mut()
            .into_iter()
            .for_each(|to| *to = first_from(&fast, kept[*to as usize].plain) as Label);
        fast[at].inst = inst;
    }
    for item in &mut plain {
        item.runs = 0.0;
        item.inst.target_mut().into_iter().for_each(|to| *to += first_plain);
        if let Inst::Call { .. } = item.inst {
            item.inst = Inst::Trap;
        }
    }
    fast.extend(plain);
    fast.iter_mut().for_each(|item| item.plain += first_plain);
    (fast, first_plain)
}

/// The instruction that stands for the first few of `window`, which is at `label`, and how many.
fn join(window: &[Inst], label: Label) -> Option<(Inst, usize)> {
    let (first, second) = (*window.first()?, *window.get(1)?);
    if let Some((counter, step)) = stepping(first)
        && let Some((Inst::LoadBranch { term, displacement, routing, test, to }, _)) =
            join(&window[1..], label + 1)
        && (term, to) == (counter, label)
        && Inst::scans(routing.route)
        && ![test.a, test.b].contains(&counter)
    {
        return Some((Inst::Scan { counter, step, displacement, routing, test }, 3));
    }
    let inst = match (first, second) {
        (
            Inst::Load {
                tag: Tag::Int,
                dst: dst @ Loc::Reg(_),
                at: CellAt { terms: [Some(term), None], displacement, routing },
            },
            Inst::Branch { test, to },
        ) if Inst::fuses_loads(routing.route) => {
            Inst::LoadBranch { term, displacement, routing, test: testing(dst, test)?, to }
        }
        (_, Inst::Branch { test, to }) => {
            let (counter, step) = stepping(first)?;
            Inst::Count { step: Loc::Imm(step as u64), test: testing(counter, test)?, to }
        }
        (_, Inst::Jump { to }) => {
            let (a, step) = stepping(first)?;
            let test = Comparison { bank: Bank::Int, when: Condition::Always, a, b: Loc::Imm(0) };
            Inst::Count { step: Loc::Imm(step as u64), test, to }
        }
        (_, Inst::Call { frame, to }) => match summing(first)? {
            (dst @ Loc::Slot(_), a, b @ Loc::Imm(_)) => Inst::PassCall { dst, a, b, frame, to },
            _ => return None,
        },
        (_, Inst::Return) => match summing(first)? {
            (Loc::Reg(0), a, b) => Inst::ReturnSum { a, b },
            _ => return None,
        },
        (
            Inst::Move { bank: Bank::Int, dst, src },
            Inst::Move { bank: Bank::Int, dst: next_dst, src: next_src },
        ) => {
            let has_handler = matches!(
                (dst, next_dst, next_src),
                (Loc::Slot(_), Loc::Slot(_), _) | (_, Loc::Reg(_), Loc::Slot(_) | Loc::Imm(_))
            );
            has_handler.then_some(Inst::Moves { dst: [dst, next_dst], src: [src, next_src] })?
        }
        _ => {
            let ((one, step), (other, next_step)) = (stepping(first)?, stepping(second)?);
            (one != other)
                .then_some(Inst::Steps { counters: [one, other], steps: [step, next_step] })?
        }
    };
    Some((inst, 2))
}

/// An instruction as `dst = a + b`. Fused sums trap on overflow, which a small step all but never meets.
fn summing(inst: Inst) -> Option<(Loc, Loc, Loc)> {
    match inst {
        Inst::Move { bank: Bank::Int, dst, src } => Some((dst, src, Loc::Imm(0))),
        Inst::Binary { bank: Bank::Int, op: BinaryOp::Add, dst, a, b } => Some((dst, a, b)),
        Inst::Binary {
            bank: Bank::Int,
            op: BinaryOp::WrappingAdd,
            dst,
            a,
            b: b @ Loc::Imm(step),
        } => i32::try_from(step as i64).is_ok().then_some((dst, a, b)),
        _ => None,
    }
}

/// An instruction as `counter += step`.
fn stepping(inst: Inst) -> Option<(Loc, i64)> {
    match summing(inst)? {
        (dst, a, Loc::Imm(step)) if dst == a => Some((dst, step as i64)),
        _ => None,
    }
}

/// A comparison of the int `value` with something else, turned so that `value` comes first.
fn testing(value: Loc, test: Comparison) -> Option<Comparison> {
    match (test.bank, test.a == value, test.b == value) {
        (Bank::Int, true, false) => Some(test),
        (Bank::Int, false, true) => {
            Some(Comparison { when: test.when.swapped(), a: test.b, b: test.a, ..test })
        }
        _ => None,
    }
}
