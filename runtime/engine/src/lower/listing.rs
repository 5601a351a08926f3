//! Threaded code as text.

use super::{Lowered, Origin};
use std::fmt::{self, Display, Write};
use xvm_bytecode::{Bank, Program};
use xvm_interp::{CellAt, Comparison, Inst, Loc};
use xvm_optimizer::ir::{Op, RegionIr};

/// One line for each instruction, with the source line that it exits to.
pub fn list(program: &Program, region: &RegionIr, lowered: &Lowered) -> String {
    let mut text = String::new();
    for (label, item) in lowered.items[..lowered.first_plain as usize].iter().enumerate() {
        let (function, op, exit) = match item.origin {
            Origin::Node(function, node) => {
                let function = &region.functions[function];
                (Some(function), Some(function[node].op), function[node].exit)
            }
            Origin::Exit(function, exit) => (Some(&region.functions[function]), None, Some(exit)),
            Origin::Glue | Origin::SafePoint(..) => (None, None, None),
        };
        let what = match op {
            Some(Op::Batch(site)) => {
                format!("batch of {} steps", region.batches[site].plan.steps.len())
            }
            Some(Op::Callout(callout)) => {
                format!("step {}", program.listing(region.callouts[callout].pc))
            }
            Some(Op::Draw) => "draw".into(),
            Some(Op::Seed) => "seed".into(),
            _ => describe(item.inst),
        };
        let line = function
            .zip(exit)
            .map(|(function, exit)| program.location(function.states[exit.state].pc).line);
        let line = line.map(|line| format!("; line {line}")).unwrap_or_default();
        writeln!(text, "{}", format!("{label:6}  {what:44} {line}").trim_end())
            .expect("a string takes any text");
    }
    text
}

fn describe(inst: Inst) -> String {
    let int = |loc| ShownLoc(Bank::Int, loc);
    let double = |loc| ShownLoc(Bank::Double, loc);
    let name = |op: &dyn fmt::Debug| format!("{op:?}").to_lowercase();
    let compared = |Comparison { bank, when, a, b }| {
        format!("{} {} {}", ShownLoc(bank, a), name(&when), ShownLoc(bank, b))
    };
    let cell = |at: CellAt| {
        let terms = at.terms.into_iter().flatten().map(|term| format!("{} + ", int(term)));
        format!("{:?}[{}{}]", at.routing.route, terms.collect::<String>(), at.displacement)
    };
    match inst {
        Inst::Move { bank, dst, src } => {
            format!("{} = {}", ShownLoc(bank, dst), ShownLoc(bank, src))
        }
        Inst::Binary { bank, op, dst, a, b } => format!(
            "{} = {} {}, {}",
            ShownLoc(bank, dst),
            name(&op),
            ShownLoc(bank, a),
            ShownLoc(bank, b)
        ),
        Inst::Unary { bank, op, dst, a } => {
            format!("{} = {} {}", ShownLoc(bank, dst), name(&op), ShownLoc(bank, a))
        }
        Inst::ToDouble { dst, a } => format!("{} = double {}", double(dst), int(a)),
        Inst::Truncate { dst, a } => format!("{} = int {}", int(dst), double(a)),
        Inst::Order { bank, dst, a, b } => {
            format!("{} = flag {}, {}", int(dst), ShownLoc(bank, a), ShownLoc(bank, b))
        }
        Inst::Test { dst, test } => format!("{} = {}", int(dst), compared(test)),
        Inst::Select { dst, choice, yes, no } => {
            format!("{} = {} ? {} : {}", int(dst), int(choice), int(yes), int(no))
        }
        Inst::Load { tag, dst, at } => {
            format!("{} = {} {}", ShownLoc(Bank::of(tag), dst), name(&tag), cell(at))
        }
        Inst::Inspect { aspect, dst, at } => {
            format!("{} = {} {}", int(dst), name(&aspect), cell(at))
        }
        Inst::NumberToDouble { dst, is_double, bits } => {
            format!("{} = double {}, {}", double(dst), int(is_double), int(bits))
        }
        Inst::Bits { dst, a } => format!("{} = bits {}", int(dst), double(a)),
        Inst::Store { tag, at, value } => {
            format!("{} = {} {}", cell(at), name(&tag), ShownLoc(Bank::of(tag), value))
        }
        Inst::Branch { test, to } => format!("if {} go to {to}", compared(test)),
        Inst::Count { step, test, to } => {
            format!("{} += {}, if {} go to {to}", int(test.a), int(step), compared(test))
        }
        Inst::Jump { to } => format!("go to {to}"),
        Inst::Call { frame, to } => format!("call {to} at s{frame}"),
        Inst::LoadBranch { term, displacement, routing, test, to } => format!(
            "{} = int {}, if {} go to {to}",
            int(test.a),
            cell(CellAt { terms: [Some(term), None], displacement, routing }),
            compared(test)
        ),
        Inst::Scan { counter, step, displacement, routing, test } => format!(
            "{} += {step}, {} = int {}, while {}",
            int(counter),
            int(test.a),
            cell(CellAt { terms: [Some(counter), None], displacement, routing }),
            compared(test)
        ),
        Inst::Moves { dst, src } => {
            format!("{} = {}, {} = {}", int(dst[0]), int(src[0]), int(dst[1]), int(src[1]))
        }
        Inst::Steps { counters, steps } => {
            format!("{} += {}, {} += {}", int(counters[0]), steps[0], int(counters[1]), steps[1])
        }
        Inst::PassCall { dst, a, b, frame, to } => {
            format!("{} = add {}, {}, call {to} at s{frame}", int(dst), int(a), int(b))
        }
        Inst::ReturnSum { a, b } => format!("i0 = add {}, {}, return", int(a), int(b)),
        Inst::Return => "return".into(),
        Inst::Trap => "exit".into(),
    }
}

struct ShownLoc(Bank, Loc);

impl Display for ShownLoc {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            ShownLoc(Bank::Int, Loc::Reg(number)) => write!(f, "i{number}"),
            ShownLoc(Bank::Double, Loc::Reg(number)) => write!(f, "d{number}"),
            ShownLoc(_, Loc::Slot(slot)) => write!(f, "s{slot}"),
            ShownLoc(Bank::Int, Loc::Imm(bits)) => write!(f, "{}", bits as i64),
            ShownLoc(Bank::Double, Loc::Imm(bits)) => write!(f, "{:?}", f64::from_bits(bits)),
        }
    }
}
