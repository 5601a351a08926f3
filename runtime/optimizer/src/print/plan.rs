//! A batch's plan as text, below the node that runs it.
//!
//! `a0` is an affine value and `w0` a vector.

use super::list;
use std::fmt::{self, Formatter};
use xvm_batch::Reading;
use xvm_batch::{AffineOp, Carried, Hazard, Limit, Operand, Plan, Step, Store, VectorOp};
use xvm_bytecode::mnemonic;

const INDENT: &str = "        ";

pub fn write_batch(f: &mut Formatter, plan: &Plan) -> fmt::Result {
    let affines =
        plan.affines.iter().enumerate().map(|(id, &op)| format!("a{id} = {}", affine(op)));
    let limits = plan.limits.iter().map(|&Limit { relation, a, b, expected }| {
        format!("while {}{} a{a}, a{b}", if expected { "" } else { "not " }, mnemonic(relation))
    });
    let stores = plan.stores.iter().map(|&Store { tag, address, value, mask, access }| {
        let (tag, address, value) = (mnemonic(tag), operand(address), operand(value));
        format!("store.{tag} #{access} {address}, {value}{}", masked(mask))
    });
    let hazards = plan.hazards.iter().map(|&Hazard { store, other, kind }| {
        format!("hazard #{store}, {} #{other}", mnemonic(kind))
    });
    let carried = plan.carried.iter().enumerate().map(|(position, carried)| match carried {
        &Carried::Last(value) => format!("result {position} = last {}", operand(value)),
        Carried::Fold { bank, op, terms, .. } => {
            format!(
                "result {position} = fold {}.{} {}",
                mnemonic(op),
                mnemonic(bank),
                operands(terms)
            )
        }
    });
    let steps = plan.steps.iter().map(step);
    let mut lines = affines.chain(limits).chain(steps).chain(stores).chain(hazards).chain(carried);
    lines.try_for_each(|line| writeln!(f, "{INDENT}{line}"))
}

fn affine(op: AffineOp) -> String {
    match op {
        AffineOp::Const(bits) => (bits as i64).to_string(),
        AffineOp::Input(input) => format!("input {input}"),
        AffineOp::Induction { input, step } => format!("input {input} step a{step}"),
        AffineOp::Linear { op, a, b } => format!("{} a{a}, a{b}", mnemonic(op)),
    }
}

fn step(Step { op, args, mask, result }: &Step) -> String {
    let name = match *op {
        VectorOp::Binary(bank, op) => format!("{}.{}", mnemonic(op), mnemonic(bank)),
        VectorOp::Unary(bank, op) => format!("{}.{}", mnemonic(op), mnemonic(bank)),
        VectorOp::Test(bank, relation) => format!("{}.{}", mnemonic(relation), mnemonic(bank)),
        VectorOp::Load { reading: Reading::Value(tag), access } => {
            format!("load.{} #{access}", mnemonic(tag))
        }
        VectorOp::Load { reading: Reading::Aspect(aspect), access } => {
            format!("inspect.{} #{access}", mnemonic(aspect))
        }
        VectorOp::Scan(bank, op) => format!("scan {}.{}", mnemonic(op), mnemonic(bank)),
        VectorOp::Require(bank, relation, expected) => {
            let (not, relation) = (if expected { "" } else { "not " }, mnemonic(relation));
            return format!("while {not}{relation}.{} {}", mnemonic(bank), operands(args));
        }
        other => mnemonic(other),
    };
    format!("w{result} = {name} {}{}", operands(args), masked(*mask))
}

fn masked(mask: Option<Operand>) -> String {
    mask.map(|mask| format!(" where {}", operand(mask))).unwrap_or_default()
}

fn operand(operand: Operand) -> String {
    match operand {
        Operand::Affine(id) => format!("a{id}"),
        Operand::Vector(id) => format!("w{id}"),
    }
}

fn operands(all: &[Operand]) -> String {
    list(all.iter().copied().map(operand))
}
