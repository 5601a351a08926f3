//! A batch's plan as text, below the node that runs it.
//!
//! `i0` is an input and `w9` a register with a value for each lane.

use super::list;
use std::fmt::{self, Formatter};
use xvm_batch::*;
use xvm_bytecode::mnemonic;

const INDENT: usize = 8;

pub fn write_batch(f: &mut Formatter, plan: &Plan) -> fmt::Result {
    let (text, mut running) = (PlanText(plan), Vec::new());
    for step in &plan.steps {
        let indent = INDENT + 4 * running.len();
        writeln!(
            f,
            "{:indent$}{}{}",
            "",
            text.step(step, running.last().copied()).trim_end(),
            text.masked(step.mask)
        )?;
        match step.op {
            Op::Enter(of) => running.push(&plan.loops[usize::from(of)]),
            Op::Repeat => _ = running.pop(),
            _ => {}
        }
    }
    let stores =
        plan.stores.iter().map(|&Store { tag, index, base, value, mask, access, update }| {
            let name = update.map_or("store".into(), |op| format!("update {}", mnemonic(op)));
            format!(
                "{name}.{} #{access} {}{}",
                mnemonic(tag),
                text.operands(&[index, base, value]),
                text.masked(mask)
            )
        });
    let hazards = plan.hazards.iter().map(|&Hazard { first, second, kind }| {
        format!("hazard #{first}, #{second} {}", mnemonic(kind))
    });
    let carried = plan.carried.iter().enumerate().map(|(position, carried)| match carried {
        &Carried::Last { value, mask } => {
            format!("result {position} = last {}{}", text.operand(value), text.masked(mask))
        }
        Carried::Fold { bank, op, terms } => {
            format!(
                "result {position} = fold {}.{} {}",
                mnemonic(op),
                mnemonic(bank),
                text.operands(terms)
            )
        }
    });
    stores.chain(hazards).chain(carried).try_for_each(|line| writeln!(f, "{:INDENT$}{line}", ""))
}

struct PlanText<'a>(&'a Plan);

impl PlanText<'_> {
    fn step(&self, &Step { op, ref args, result, .. }: &Step, running: Option<&Loop>) -> String {
        let test = |Condition { comparison, truth }| {
            let comparison = comparison
                .map(|(bank, relation)| format!(" {}.{}", mnemonic(relation), mnemonic(bank)));
            format!("{}{}", if truth { "" } else { " not" }, comparison.unwrap_or_default())
        };
        let (args, running) = (self.operands(args), || running.expect("it stands in a loop"));
        let name = match op {
            Op::Binary(bank, op) => format!("{}.{}", mnemonic(op), mnemonic(bank)),
            Op::Fused(first, second, false) => {
                format!("{} then {}", mnemonic(first), mnemonic(second))
            }
            Op::Fused(first, second, true) => {
                format!("{} then reversed {}", mnemonic(first), mnemonic(second))
            }
            Op::Unary(bank, op) => format!("{}.{}", mnemonic(op), mnemonic(bank)),
            Op::Test(bank, relation) => format!("{}.{}", mnemonic(relation), mnemonic(bank)),
            Op::Where(condition) => format!("mask{}", test(condition)),
            Op::Require(condition) => format!("require{}", test(condition)),
            Op::Load(Reading::Value(tag), access) => format!("load.{} #{access}", mnemonic(tag)),
            Op::Load(Reading::Aspect(aspect), access) => {
                format!("inspect.{} #{access}", mnemonic(aspect))
            }
            Op::Store(tag, access) => format!("private store.{} #{access}", mnemonic(tag)),
            Op::Draw(bank) => format!("draw.{}", mnemonic(bank)),
            Op::Scan(bank, op) => format!("scan {}.{}", mnemonic(op), mnemonic(bank)),
            Op::Serial(count) => format!("{count} steps lane by lane:"),
            Op::Formula(index) => {
                format!("{} steps as one formula:", self.0.formulas[usize::from(index)].steps)
            }
            Op::Enter(of) => {
                return format!("loop {}", self.moves(&self.0.loops[usize::from(of)].imports));
            }
            Op::Repeat => return format!("repeat {}", self.moves(&running().nexts)),
            Op::Leave(exit, condition) => {
                let Exit { mask, outputs, .. } = &running().exits[usize::from(exit)];
                let mask =
                    mask.map(|mask| format!("as {} ", self.operand(mask))).unwrap_or_default();
                return format!("leave {mask}if{} {args} {}", test(condition), self.moves(outputs));
            }
            other => mnemonic(other),
        };
        let target =
            if result == NOTHING { String::new() } else { format!("{} = ", self.operand(result)) };
        format!("{target}{name} {args}")
    }

    fn moves(&self, moves: &[Move]) -> String {
        let each =
            moves.iter().map(|it| format!("{} = {}", self.operand(it.to), self.operand(it.from)));
        if moves.is_empty() { String::new() } else { format!("with {}", list(each)) }
    }

    fn masked(&self, mask: Register) -> String {
        if mask == EVERY_LANE { String::new() } else { format!(" where {}", self.operand(mask)) }
    }

    fn operand(&self, register: Register) -> String {
        let Some(position) = register.checked_sub(FIRST_INPUT).map(usize::from) else {
            return "1".into();
        };
        match position.checked_sub(self.0.inputs).map(|at| self.0.constants.get(at)) {
            None => format!("i{position}"),
            // No int in a program is likely to look like a double of a usual size.
            Some(Some(&bits)) if (1e-30..1e30).contains(&f64::from_bits(bits).abs()) => {
                format!("{:?}", f64::from_bits(bits))
            }
            Some(Some(&bits)) => (bits as i64).to_string(),
            Some(None) => format!("w{register}"),
        }
    }

    fn operands(&self, all: &[Register]) -> String {
        list(all.iter().filter(|&&it| it != NOTHING).map(|&it| self.operand(it)))
    }
}
