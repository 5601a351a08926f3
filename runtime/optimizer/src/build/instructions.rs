//! Each instruction but calls, returns, loads and stores, as nodes.

use super::cells::Cell;
use super::{Builder, Next, OrExit, Path, arguments};
use crate::effects::{self, Effects};
use crate::ir::*;
use crate::profile::Observed;
use crate::source_region::FLAG;
use xvm_bytecode::{
    Bank, BinaryOp, Condition, Flag, Instr, Pc, Place, Range, Reg, Src, Tag, Value,
};
use xvm_machine::{Heeded, Scale};

impl Builder<'_, '_> {
    pub(super) fn translate(&mut self, path: &mut Path, seen: Observed) -> OrExit<Next> {
        let instr = &self.shared.program.code[path.pc as usize];
        match instr {
            &Instr::Binary { op, target, first, second } => {
                let (a, b) = (self.source(path, first)?, self.source(path, second)?);
                let result = self.binary(path, op, a, b)?;
                self.assign(path, target, result);
            }
            &Instr::DivRem { quotient, rest, first, second } => {
                let (a, b) = (self.source(path, first)?, self.source(path, second)?);
                let whole = self.binary(path, BinaryOp::Div, a, b)?;
                let remainder = self.binary(path, BinaryOp::Mod, a, b)?;
                self.assign(path, quotient, whole);
                self.assign(path, rest, remainder);
            }
            Instr::Oper(oper) => {
                let mut result = self.source(path, oper.first)?;
                for &(op, operand) in &oper.steps {
                    let operand = self.source(path, operand)?;
                    result = self.binary(path, op, result, operand)?;
                }
                self.assign(path, oper.target, result);
            }
            &Instr::Unary { op, target, source } => {
                let value = self.source(path, source)?;
                let result = self.unary(path, op, value)?;
                self.assign(path, target, result);
            }
            &Instr::Convert { conversion, target, source } => {
                if let Some(next) = self.split(path, &[source], seen) {
                    return Ok(next);
                }
                let value = self.source(path, source)?;
                let result = self.convert(path, conversion, value)?;
                self.assign(path, target, result);
            }
            &Instr::Load { target, address } => {
                let cell = self.cell(path, address)?;
                return self.load(path, target, cell, seen);
            }
            Instr::LoadIndexed { target, cell } => {
                let cell = self.indexed(path, cell)?;
                return self.load(path, *target, cell, seen);
            }
            &Instr::Store { source, convert, .. }
            | &Instr::StoreIndexed { source, convert, .. } => {
                let cell = match instr {
                    Instr::StoreIndexed { cell, .. } => self.indexed(path, cell)?,
                    Instr::Store { address, .. } => self.cell(path, *address)?,
                    _ => unreachable!("it is a store"),
                };
                let value = self.source(path, source)?;
                let value = self.unary(path, convert, value)?;
                if matches!(cell, Cell::At(_)) && value.is_double.is_some() {
                    return Ok(self.split(path, &[source], seen).expect("its source is a number"));
                }
                return Ok(self.store(path, cell, value, seen));
            }
            &Instr::Compare { first, second } => {
                let is_cautious = self.shared.hints.cautious.contains(&path.pc);
                if is_cautious && let Some(next) = self.split(path, &[first, second], seen) {
                    return Ok(next);
                }
                let (a, b) = (self.source(path, first)?, self.source(path, second)?);
                path.env[FLAG] = Some(self.compare(path, a, b)?);
            }
            &Instr::CompareUnsigned { first, second } => {
                let (a, b) = (self.source(path, first)?, self.source(path, second)?);
                let ints = [self.expect(path, a, Tag::Int)?, self.expect(path, b, Tag::Int)?];
                let [a, b] = ints.map(|int| {
                    Typed::new(Tag::Int, self.with_constant(path, BinaryOp::Xor, int, i64::MIN))
                });
                path.env[FLAG] = Some(self.compare(path, a, b)?);
            }
            &Instr::Jump { when, to } => return self.jump(path, when, to, seen),
            Instr::LocalCall(call) => return self.call(path, call, seen),
            Instr::Return(from) => return self.return_from(path, from),
            Instr::Migrate(_) | Instr::Checkpoint => {
                self.shared.has_requests = true;
                let Heeded { checkpoints, migrations } = self.shared.heeded;
                if if matches!(instr, Instr::Checkpoint) { checkpoints } else { migrations } {
                    self.call_out(path, instr, seen)?
                }
            }
            Instr::Random(random)
                if let Range::Registers { first, last } = random.to
                    && first == last =>
            {
                let value = self.draw(path, random.tag, random.mul)?;
                self.assign(path, first, value);
            }
            &Instr::Seed { value } => {
                let value = self.source(path, value)?;
                let value = self.expect(path, value, Tag::Int)?;
                path.anchor = None;
                self.pure(path, Op::Seed, Bank::Int, &[value]);
            }
            _ if effects::is_callout(instr) => self.call_out(path, instr, seen)?,
            _ if effects::is_outermost_callout(instr) && self.is_outermost(path) => {
                self.call_out(path, instr, seen)?
            }
            _ => return Err(Cause::Leaves),
        }
        Ok(Next::Instruction)
    }

    pub(super) fn assign(&mut self, path: &mut Path, reg: Reg, value: Typed) {
        path.env[self.register_var(reg)] = Some(value);
    }

    fn jump(&mut self, path: &mut Path, when: Condition, to: Pc, seen: Observed) -> OrExit<Next> {
        let (flag, or_equal, jumps_if_set) = match when {
            Condition::Always => {
                self.go_to(path.clone(), to);
                return Ok(Next::Nothing);
            }
            Condition::Equal | Condition::NotEqual => {
                (Flag::Equal, false, when == Condition::Equal)
            }
            Condition::Greater | Condition::NotGreater => {
                (Flag::Greater, false, when == Condition::Greater)
            }
            Condition::Less | Condition::NotLess => (Flag::Less, false, when == Condition::Less),
            Condition::LessOrEqual | Condition::NotLessOrEqual => {
                (Flag::Less, true, when == Condition::LessOrEqual)
            }
            Condition::GreaterOrEqual | Condition::NotGreaterOrEqual => {
                (Flag::Greater, true, when == Condition::GreaterOrEqual)
            }
        };
        let current = self.get(path, FLAG).node;
        // Ints are never unordered, so one test of the third outcome does for them.
        let (flag, or_equal, jumps_if_set) = match (flag, self.function[current].op) {
            (Flag::Less, Op::Order(Bank::Int)) if or_equal => (Flag::Greater, false, !jumps_if_set),
            (Flag::Greater, Op::Order(Bank::Int)) if or_equal => (Flag::Less, false, !jumps_if_set),
            _ => (flag, or_equal, jumps_if_set),
        };
        let (taken, passed) = seen.jumps();
        let mut sides = [(to, taken), (path.pc + 1, passed)];
        if !jumps_if_set {
            sides.reverse();
        }
        let [(if_set, set_count), (if_clear, clear_count)] = sides;
        if taken + passed == 0 {
            return Err(Cause::Deoptimisation);
        }
        let mut test = self.equals(path, current, flag as i64);
        if or_equal {
            let is_equal = self.equals(path, current, Flag::Equal as i64);
            test = self.pure(path, Op::Binary(BinaryOp::Or), Bank::Int, &[test, is_equal]);
        }
        let [set, clear] = if set_count > 0 && clear_count > 0 {
            self.branch(path, test, set_count as f32 / (taken + passed) as f32).map(Some)
        } else {
            self.checked(path, Op::Guard(set_count > 0), Bank::Int, &[test]);
            [set_count, clear_count].map(|count| (count > 0).then(|| path.clone()))
        };
        if let Some(mut set) = set {
            // Knowing the flag is what makes a later jump on it unconditional.
            if !or_equal {
                set.env[FLAG] = Some(self.constant(Value::int(flag as i64)));
            }
            self.go_to(set, if_set);
        }
        if let Some(clear) = clear {
            self.go_to(clear, if_clear);
        }
        Ok(Next::Nothing)
    }

    fn draw(&mut self, path: &mut Path, tag: Tag, mul: Src) -> OrExit<Typed> {
        let mul = self.source(path, mul)?;
        // Whether the types are right does not depend on the value.
        Scale::new(tag, Value { tag: mul.tag, bits: 1 }).or(Err(Cause::Deoptimisation))?;
        let mul = if tag == Tag::Int {
            let (zero, mul) = (self.function.int(0), self.without_doubles(path, mul).node);
            self.guard_less(path, zero, mul, true);
            mul
        } else {
            self.as_double(path, mul)
        };
        path.anchor = None;
        let drawn = self.pure(path, Op::Draw, Bank::Int, &[mul]);
        Ok(self.results(path, drawn, &[Type::Of(tag)])[0])
    }

    fn call_out(&mut self, path: &mut Path, instr: &Instr, seen: Observed) -> OrExit<()> {
        let places = effects::results(instr).ok_or(Cause::Leaves)?;
        let types = seen.results(places.len()).ok_or(Cause::Deoptimisation)?;
        let written = places.iter().map(|&place| match place {
            Place::Reg(reg) => reg,
            Place::Cell(_) => unreachable!("only a call's results are listed with their cells"),
        });

        let mut effects = Effects::of(instr);
        effects.reads.sort_unstable_by_key(|read| read.0);
        let mut inputs = self.shared.bindings_before(path.pc, &path.env);
        inputs.retain(|input| match self.shared.source.vars[input.var] {
            Var::Flag => false,
            // A fork starts with a copy of every register.
            Var::Reg(_) if matches!(instr, Instr::Fork(_)) => true,
            Var::Reg(reg) => effects.reads.binary_search_by_key(&reg.0, |read| read.0).is_ok(),
            Var::Cell(_) => effects.has_cell_range,
        });
        let op = Op::Callout(self.shared.callouts.len());
        let node = self.checked(path, op, Bank::Int, &arguments(&inputs));
        for (reg, result) in written.clone().zip(self.results(path, node, &types)) {
            self.assign(path, reg, result);
        }
        self.shared.callouts.push(Callout {
            pc: path.pc,
            inputs: inputs.iter().map(|input| (input.var, input.value.ty())).collect(),
            outputs: written.zip(types).collect(),
            touches_cells: effects.has_cell_range,
            is_outermost: self.is_outermost(path),
        });
        Ok(())
    }

    /// The values whose words are the results of the node `of`.
    pub(super) fn results(&mut self, path: &Path, of: NodeId, types: &[Type]) -> Vec<Typed> {
        let mut positions = 0..;
        let mut result = |function: &mut Function, bank| {
            let position = positions.next().expect("there is no last position");
            function.append(path.block, Node::new(Op::Result(position), bank, &[of]))
        };
        types.iter().map(|&ty| self.function.assemble(ty, &mut result)).collect()
    }
}
