//! Removes what inlining leaves behind: jumps to jumps, unused results and needless moves.

use super::{Action, Comparison, Label, Op, Operand, Routine};
use xvm_bytecode::{BinaryOp, Flag, UnaryOp};

/// How far back a move or a constant is looked for.
const WINDOW: usize = 12;

pub fn simplify(routine: &mut Routine) {
    for _ in 0..3 {
        thread_jumps(routine);
        tidy_control(routine);
        remove_unused(routine);
    }
    merge_shows(routine);
}

/// Sends each jump to where control goes on from its target, also through a branch on a constant
/// that was moved just before.
fn thread_jumps(routine: &mut Routine) {
    let mut ops = Vec::with_capacity(routine.ops.len());
    for op in std::mem::take(&mut routine.ops) {
        let (at, is_branch) = (op.at, matches!(op.action, Action::Branch(..)));
        if let Action::Label(label) = op.action
            && ops.last().is_some_and(Op::is_move)
        {
            ops.push(Op::new(Action::Jump(label), &[], &[], at));
        }
        ops.push(op);
        ops.extend(is_branch.then(|| Op::new(Action::Label(routine.new_label()), &[], &[], at)));
    }
    routine.ops = ops;
    let positions = routine.label_positions();
    for position in 0..routine.ops.len() {
        let Some(mut label) = routine.ops[position].target() else { continue };
        for _ in 0..WINDOW {
            // Backward jumps stay as they are, so that each loop keeps one header.
            match onward(&routine.ops, position, positions[label as usize]) {
                Some(next) if positions[next as usize] > positions[label as usize] => label = next,
                _ => break,
            }
        }
        if let Action::Jump(to) | Action::Branch(_, to) = &mut routine.ops[position].action {
            *to = label;
        }
    }
}

/// The label that the jump at `from` is certain to reach from the one at `to`, with no effect between.
fn onward(ops: &[Op], from: usize, to: usize) -> Option<Label> {
    let (next, op) = (to + 1, ops.get(to + 1).filter(|_| to > from)?);
    let constant = |operand: Operand| match operand {
        Operand::Const(word) => Some(word),
        Operand::Reg(reg) => {
            let moves = ops[..from].iter().rev().take(WINDOW).take_while(|op| op.is_move());
            match moves.into_iter().find(|op| op.writes[0] == reg)?.reads[0] {
                Operand::Const(word) => Some(word),
                Operand::Reg(_) => None,
            }
        }
    };
    match op.action {
        Action::Label(label) | Action::Jump(label) => Some(label),
        Action::Branch(Comparison { when, is_unsigned: false }, label) => {
            let flag = Flag::compare(constant(op.reads[0])?, constant(op.reads[1])?).ok()?;
            match ops[next + 1].action {
                _ if when.holds(flag) => Some(label),
                Action::Label(after) => Some(after),
                _ => None,
            }
        }
        _ => None,
    }
}

/// Drops what cannot be reached, jumps to the next op and unused labels.
pub fn tidy_control(routine: &mut Routine) {
    let positions = routine.label_positions();
    let (mut is_reached, mut pending) = (vec![false; routine.ops.len()], vec![0]);
    let mut uses = vec![0_u32; routine.labels as usize];
    while let Some(start) = pending.pop() {
        for (op, is_reached) in routine.ops[start..].iter().zip(&mut is_reached[start..]) {
            if std::mem::replace(is_reached, true) {
                break;
            }
            if let Some(label) = op.target() {
                uses[label as usize] += 1;
                pending.push(positions[label as usize]);
            }
            if !op.falls_through() {
                break;
            }
        }
    }
    let mut kept: Vec<Op> = Vec::with_capacity(routine.ops.len());
    for (op, is_reached) in std::mem::take(&mut routine.ops).into_iter().zip(is_reached) {
        match op.action {
            _ if !is_reached => {}
            Action::Label(label) => {
                while skip_to(&mut kept, label) {
                    uses[label as usize] -= 1;
                }
                kept.extend((uses[label as usize] > 0).then_some(op));
            }
            _ => kept.push(op),
        }
    }
    routine.ops = kept;
}

/// Takes away a last jump to `label`, which comes next, and says whether there was one.
fn skip_to(ops: &mut Vec<Op>, label: Label) -> bool {
    let end =
        ops.iter().rposition(|op| !matches!(op.action, Action::Label(_))).map_or(0, |it| it + 1);
    match &mut ops[..end] {
        [.., last] if last.target() == Some(label) => {}
        [
            ..,
            Op { action: Action::Branch(comparison, to), .. },
            Op { action: Action::Jump(other), .. },
        ] if *to == label => {
            (comparison.when, *to) = (comparison.when.negated(), *other);
        }
        _ => return false,
    }
    ops.remove(end - 1);
    true
}

fn has_no_effect(op: &Op, routine: &Routine) -> bool {
    use BinaryOp::*;
    match op.action {
        Action::Move | Action::Test(_) | Action::Load | Action::Shorten => true,
        Action::Assign => routine.registers[op.writes[0] as usize].site.is_some(),
        Action::Binary(op) => op != op.checked() || matches!(op, Min | Max | And | Or | Xor),
        Action::Unary(op) => !matches!(op, UnaryOp::Neg | UnaryOp::Abs | UnaryOp::ToInt),
        _ => false,
    }
}

fn remove_unused(routine: &mut Routine) {
    let mut uses = vec![0_u32; routine.registers.len()];
    routine.ops.iter().flat_map(Op::read_registers).for_each(|reg| uses[reg as usize] += 1);
    let mut kept = Vec::with_capacity(routine.ops.len());
    for op in std::mem::take(&mut routine.ops).into_iter().rev() {
        if has_no_effect(&op, routine) && uses[op.writes[0] as usize] == 0 {
            op.read_registers().for_each(|reg| uses[reg as usize] -= 1);
        } else {
            kept.push(op);
        }
    }
    kept.reverse();
    routine.ops = kept;
}

/// Makes one `SHOW` of those that follow each other.
fn merge_shows(routine: &mut Routine) {
    routine.ops.dedup_by(|next, first| {
        let (Action::Show(start), Action::Show(rest)) = (&first.action, &next.action) else {
            return false;
        };
        if start.ends_with('\n') || start.len() > 1000 {
            return false;
        }
        first.action = Action::Show(format!("{start}{rest}").into());
        first.reads.append(&mut next.reads);
        true
    });
}

/// Writes a result straight to the register that it is only moved to.
pub fn forward_results(routine: &mut Routine) {
    let mut mentions = vec![0_u32; routine.registers.len()];
    for op in &routine.ops {
        let registers = op.read_registers().chain(op.writes.iter().copied());
        registers.for_each(|reg| mentions[reg as usize] += 1);
    }
    let mut kept: Vec<Op> = Vec::with_capacity(routine.ops.len());
    for op in std::mem::take(&mut routine.ops) {
        let source = op.reads.first().and_then(|source| source.reg()).filter(|&source| {
            op.is_move()
                && mentions[source as usize] == 2
                && routine.registers[source as usize].name.is_none()
        });
        if source.is_none_or(|source| !retarget(&mut kept, source, op.writes[0])) {
            kept.push(op);
        }
    }
    routine.ops = kept;
}

fn retarget(ops: &mut [Op], from: u32, to: u32) -> bool {
    for op in ops.iter_mut().rev().take(WINDOW) {
        let reads = op.read_registers().any(|reg| reg == to);
        if op.writes.contains(&to) || op.target().is_some() || matches!(op.action, Action::Label(_))
        {
            return false;
        }
        if let Some(written) = op.writes.iter_mut().find(|written| **written == from) {
            *written = to;
            return true;
        }
        if reads {
            return false;
        }
    }
    false
}

/// Moves each `FAIL` that a branch skips to the end, so that the usual way runs straight.
pub fn move_failures(routine: &mut Routine) {
    let (mut kept, mut failures) = (Vec::<Op>::with_capacity(routine.ops.len()), Vec::new());
    for op in std::mem::take(&mut routine.ops) {
        if let Action::Label(label) = op.action
            && let [.., Op { action: Action::Branch(comparison, to), .. }, last] = &mut kept[..]
            && matches!(last.action, Action::Fail(_))
            && *to == label
        {
            (comparison.when, *to) = (comparison.when.negated(), routine.new_label());
            failures.push(Op::new(Action::Label(*to), &[], &[], last.at));
            failures.extend(kept.pop());
        }
        kept.push(op);
    }
    kept.append(&mut failures);
    routine.ops = kept;
    tidy_control(routine);
}
