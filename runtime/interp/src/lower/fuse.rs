//! Joins neighbouring instructions that one handler can run.
//!
//! A fused instruction traps before any of its parts has had an effect. Its parts are kept out of
//! line and run then, so that a trap always comes from a plain instruction with a state of its own.

use super::{Item, Origin};
use xvm_bytecode::{Bank, BinaryOp, Condition};
use xvm_handlers::{Comparison, Inst, Label, Loc};

pub fn fuse(plain: Vec<Item>) -> Vec<Item> {
    let mut is_target = vec![false; plain.len() + 1];
    for mut item in plain.iter().copied() {
        if let Some(&mut to) = item.inst.target_mut() {
            // An instruction that polls by itself skips the poll that it jumps to.
            is_target[to as usize] = true;
            is_target[to as usize + 1] |= plain[to as usize].inst == Inst::Poll;
        }
    }
    let (mut fused, mut parts, mut moved) = (Vec::new(), Vec::new(), Vec::new());
    while moved.len() < plain.len() {
        let start = moved.len();
        let length = 1 + is_target[start + 1..plain.len()]
            .iter()
            .take(2)
            .take_while(|&&is_target| !is_target)
            .count();
        let window: Vec<Inst> = plain[start..start + length].iter().map(|item| item.inst).collect();
        let (mut item, length) = match join(&window) {
            Some((inst, length)) => {
                (Item { inst, origin: Origin::Fused(parts.len() as Label) }, length)
            }
            None => (plain[start], 1),
        };
        if let Origin::Fused(_) = item.origin {
            parts.extend_from_slice(&plain[start..start + length]);
            if plain[start + length - 1].inst.falls_through() {
                parts.push(Item::glue(Inst::Jump { to: (start + length) as Label }));
            }
        }
        if let Inst::Count { to, .. } = &mut item.inst {
            *to +=
                Label::from(plain[*to as usize].inst == Inst::Poll && is_target[*to as usize + 1]);
        }
        moved.resize(start + length, fused.len() as Label);
        fused.push(item);
    }
    let first_part = fused.len() as Label;
    fused.extend(parts);
    for item in &mut fused {
        item.inst.target_mut().into_iter().for_each(|to| *to = moved[*to as usize]);
        if let Origin::Fused(parts) = &mut item.origin {
            *parts += first_part;
        }
    }
    fused
}

/// The instruction that stands for the first few of `window`, and how many those are.
fn join(window: &[Inst]) -> Option<(Inst, usize)> {
    let zero = Loc::Imm(0);
    let count = |counter, step, when, b, to| Inst::Count {
        step,
        test: Comparison { bank: Bank::Int, when, a: counter, b },
        to,
    };
    let counts_in = |counter, test: Comparison| match test {
        Comparison { bank: Bank::Double, .. } => None,
        _ if test.a == counter => Some(test),
        _ if test.b == counter => {
            Some(Comparison { when: test.when.swapped(), a: test.b, b: test.a, ..test })
        }
        _ => None,
    };
    if let [Inst::Poll, Inst::Branch { test, to }, ..] = *window {
        let counter = [test.a, test.b].into_iter().find(|loc| !matches!(loc, Loc::Imm(_)))?;
        return Some((Inst::Count { step: zero, test: counts_in(counter, test)?, to }, 2));
    }
    let (counter, step) = match window[0] {
        // `Count` traps on overflow, which a small step all but never meets.
        Inst::Binary {
            bank: Bank::Int,
            op: BinaryOp::WrappingAdd,
            dst,
            a,
            b: b @ Loc::Imm(step),
        } if dst == a && i32::try_from(step as i64).is_ok() => (a, b),
        Inst::Binary { bank: Bank::Int, op: BinaryOp::Add, dst, a, b } => [(a, b), (b, a)]
            .into_iter()
            .find(|&(counter, step)| counter == dst && !matches!(step, Loc::Reg(_)))?,
        _ => return None,
    };
    match window[1..] {
        [Inst::Poll, Inst::Branch { test, to }] if let Some(test) = counts_in(counter, test) => {
            Some((Inst::Count { step, test, to }, 3))
        }
        [Inst::Branch { test, to }, ..] => {
            Some((Inst::Count { step, test: counts_in(counter, test)?, to }, 2))
        }
        [Inst::Jump { to }, ..] => Some((count(counter, step, Condition::Always, zero, to), 2)),
        [Inst::Poll, ..] => Some((count(counter, step, Condition::NotEqual, counter, 0), 2)),
        _ => None,
    }
}
