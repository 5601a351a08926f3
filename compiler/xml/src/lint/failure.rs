//! Finds the instructions that fail whatever their unknown operands hold.

use xvm_bytecode::walk::{Access, Visitor};
use xvm_bytecode::*;

type Verdict = Result<(), String>;

/// For any operation and known operand, if some value makes it succeed then one of these does.
const SAMPLES: [Value; 6] = [
    Value::int(1),
    Value::int(0),
    Value::double(1.0),
    Value::cell(0),
    Value::register(0),
    Value { tag: Tag::Text, bits: 0 },
];

/// Each such instruction, with the reason.
pub fn certain(module: &mut Module) -> Vec<(Pc, String)> {
    let mut known = KnownValues {
        constants: &module.constants,
        moved: vec![(0, Value::EMPTY); module.registers.len()],
        block: 0,
        bad_range: Ok(()),
    };
    let mut is_entry = vec![false; module.code.len()];
    is_entry[module.start as usize] = true;
    for to in module.code.iter_mut().filter_map(Instr::destination_mut) {
        is_entry[*to as usize] = true;
    }
    let mut failures = Vec::new();
    for ((pc, instr), is_entry) in (0..).zip(&mut module.code).zip(is_entry) {
        known.block += u32::from(is_entry);
        let verdict = known.check(instr);
        known.step(instr);
        if verdict.is_err() || known.bad_range.is_err() {
            let bad_range = std::mem::replace(&mut known.bad_range, Ok(()));
            failures.extend(verdict.and(bad_range).err().map(|why| (pc, why)));
        }
    }
    failures
}

/// The values that are certain: the constants, and those moved into registers since the last entry.
struct KnownValues<'m> {
    constants: &'m [Value],
    /// For each register, the block in which it got a known value.
    moved: Vec<(u32, Value)>,
    block: u32,
    bad_range: Verdict,
}

impl KnownValues<'_> {
    #[inline(always)]
    fn step(&mut self, instr: &mut Instr) {
        if let Instr::Unary { op: UnaryOp::Copy, target, source } = *instr {
            self.moved[target.index()] = (self.block, self.value(source).unwrap_or(Value::EMPTY));
            return;
        }
        // It may write any numbered register.
        self.block += u32::from(matches!(instr, Instr::LoadPointed { .. }));
        instr.walk(self);
    }

    #[inline(always)]
    fn value(&self, src: Src) -> Option<Value> {
        match src.get() {
            Operand::Const(index) => Some(self.constants[index as usize]),
            Operand::Reg(reg) => {
                let (block, value) = self.moved[reg.index()];
                (block == self.block && value.tag != Tag::Empty).then_some(value)
            }
        }
    }

    #[inline(always)]
    fn check(&self, instr: &Instr) -> Verdict {
        match instr {
            Instr::Binary { op, first, second, .. } => {
                self.pair(*first, *second, |a, b| op.apply(a, b).map(drop))
            }
            Instr::DivRem { first, second, .. } => {
                self.pair(*first, *second, |a, b| BinaryOp::Div.apply(a, b).map(drop))
            }
            Instr::Compare { first, second } => {
                self.pair(*first, *second, |a, b| Flag::compare(a, b).map(drop))
            }
            Instr::Unary { op, source, .. } => self.unary(*op, *source),
            Instr::Load { address, .. } => self.address(*address),
            Instr::Store { address, source, convert } => {
                self.address(*address).and_then(|()| self.unary(*convert, *source))
            }
            _ => self.check_rare(instr),
        }
    }

    fn check_rare(&self, instr: &Instr) -> Verdict {
        match instr {
            Instr::Oper(oper) => {
                let mut result = self.value(oper.first);
                for &(op, src) in &oper.steps {
                    let step = result.zip(self.value(src)).map(|(a, b)| op.apply(a, b));
                    result = step.transpose().map_err(|fault| fault.to_string())?;
                }
                Ok(())
            }
            Instr::LoadPointed { address, .. } => self.address(*address),
            Instr::LoadIndexed { cell, .. } | Instr::StoreIndexed { cell, .. } => {
                self.int("`at`", cell.at, 0)
            }
            Instr::Allocate { length, .. } => self.int("`length`", *length, 0),
            Instr::CompareUnsigned { first, second } => {
                self.pair(*first, *second, |a, b| Flag::compare_unsigned(a, b).map(drop))
            }
            Instr::Convert { conversion, source, .. } => match self.value(*source) {
                Some(value) => conversion.apply(value).map(drop).map_err(|fault| fault.to_string()),
                None => Ok(()),
            },
            Instr::Copy(copy) => match (length(&copy.from), length(&copy.to)) {
                (Some(from), Some(to)) if from != to => {
                    Err(format!("`from` has {from} places, and `to` has {to}"))
                }
                _ => Ok(()),
            },
            Instr::Random(random) if random.tag == Tag::Int => self.int("`mul`", random.mul, 1),
            Instr::RoundDecimal { digits, .. } => self.int("`digits`", *digits, i64::MIN),
            Instr::Seed { value } => self.int("`value`", *value, i64::MIN),
            Instr::Put(put) => put.takes.map_or(Ok(()), |takes| self.int("`takes`", takes, 1)),
            Instr::Output(output) => self.int("`columns`", output.columns, 1),
            Instr::LocalCall(call) => self.params(&call.params),
            Instr::Fork(fork) => self.params(&fork.params),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    fn pair(
        &self,
        first: Src,
        second: Src,
        apply: impl Fn(Value, Value) -> Result<(), ArithFault>,
    ) -> Verdict {
        let (first, second) = (self.value(first), self.value(second));
        if first.is_none() && second.is_none() {
            return Ok(());
        }
        let attempt = |sample| apply(first.unwrap_or(sample), second.unwrap_or(sample));
        if SAMPLES.into_iter().any(|sample| attempt(sample).is_ok()) {
            return Ok(());
        }
        attempt(SAMPLES[0]).map_err(|fault| match fault {
            // The other type is only a sample's.
            ArithFault::Operands(..) if let Some(known) = first.xor(second) => {
                ArithFault::Operand(known.tag).to_string()
            }
            fault => fault.to_string(),
        })
    }

    #[inline(always)]
    fn unary(&self, op: UnaryOp, source: Src) -> Verdict {
        match self.value(source).filter(|_| op != UnaryOp::Copy).map(|value| op.apply(value)) {
            Some(Err(fault)) => Err(fault.to_string()),
            _ => Ok(()),
        }
    }

    fn params(&self, params: &[Param]) -> Verdict {
        params.iter().try_for_each(|param| self.unary(param.convert, param.source))
    }

    #[inline(always)]
    fn address(&self, Address { base, offset }: Address) -> Verdict {
        self.int("`offset`", offset, i64::MIN)?;
        cells(self.value(base), self.value(offset).map(Value::as_int))
    }

    #[inline(always)]
    fn int(&self, what: &str, src: Src, least: i64) -> Verdict {
        match self.value(src) {
            Some(value) if value.tag != Tag::Int => {
                Err(format!("{what} must be an int, not {}", value.tag.describe()))
            }
            Some(value) if value.as_int() < least => {
                Err(format!("{what} must be at least {least}"))
            }
            _ => Ok(()),
        }
    }

    fn pointed(&self, start: RangePart, length: RangePart) -> Verdict {
        // Only constants: the registers that this instruction writes may have been forgotten.
        let constant = |part| match part {
            RangePart::Src(src) if matches!(src.get(), Operand::Const(_)) => Some(src),
            _ => None,
        };
        let Some(length) = constant(length) else { return Ok(()) };
        self.int("a range's length", length, 0)?;
        let last = self.value(length).map(|length| length.as_int() - 1).filter(|&last| last >= 0);
        cells(constant(start).and_then(|start| self.value(start)), last)
    }
}

impl Visitor for KnownValues<'_> {
    #[inline(always)]
    fn register(&mut self, reg: &mut Reg, access: Access) {
        if access == Access::Write {
            self.moved[reg.index()].1 = Value::EMPTY;
        }
    }

    fn range(&mut self, range: &mut Range, access: Access) {
        match *range {
            Range::Registers { .. } => self.block += u32::from(access == Access::Write),
            Range::Pointed { start, length } if self.bad_range.is_ok() => {
                self.bad_range = self.pointed(start, length);
            }
            _ => {}
        }
    }
}

/// Whether the cell `offset` past `base` can exist.
#[inline(always)]
fn cells(base: Option<Value>, offset: Option<i64>) -> Verdict {
    match (base, offset) {
        (Some(base), _) if base.tag != Tag::Cell => {
            Err(format!("a pointer must hold a cell index, not {}", base.tag.describe()))
        }
        (Some(base), Some(offset))
            if u32::try_from(base.as_int().saturating_add(offset)).is_err() =>
        {
            Err("a cell's address must be from 0 to 4294967295".into())
        }
        _ => Ok(()),
    }
}

fn length(ranges: &[Range]) -> Option<u64> {
    ranges.iter().map(|range| range.fixed_length()).sum()
}
