//! Each instruction but calls and returns, as nodes.

use super::{Builder, Next, OrExit, Path, Typed};
use crate::effects::{self, Effects};
use crate::ir::*;
use crate::profile::Observed;
use crate::source_region::FLAG;
use xvm_bytecode::{
    Address, Bank, BinaryOp, Condition, Flag, Instr, Pc, Place, Range, Reg, Src, Tag, Value,
};
use xvm_machine::Scale;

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
            &Instr::Load { target, address } => return self.load(path, target, address, seen),
            &Instr::Store { address, source, convert } => {
                let value = self.source(path, source)?;
                let value = self.unary(path, convert, value)?;
                if let Some(var) = self.cell_var(address) {
                    self.write(path, var, value);
                } else {
                    let address = self.address(path, address)?;
                    self.store(path, address, value);
                }
            }
            &Instr::Compare { first, second } => {
                let (a, b) = (self.source(path, first)?, self.source(path, second)?);
                path.env[FLAG] = Some(self.compare(path, a, b)?);
            }
            &Instr::Jump { when, to } => return self.jump(path, when, to, seen),
            Instr::LocalCall(call) => return self.call(path, call, seen),
            Instr::Return(from) => return self.return_from(path, from),
            Instr::Migrate(_) | Instr::Checkpoint if self.shared.ignores_requests => {}
            Instr::Random(random)
                if let Range::Registers { first, last } = random.to
                    && first == last =>
            {
                let value = self.draw(path, random.tag, random.mul)?;
                self.assign(path, first, value);
            }
            _ if effects::is_callout(instr) => self.call_out(path, instr, seen)?,
            _ => return Err(Cause::Leaves),
        }
        Ok(Next::Instruction)
    }

    fn assign(&mut self, path: &mut Path, reg: Reg, value: Typed) {
        path.env[self.register_var(reg)] = Some(value);
    }

    fn cell_var(&self, address: Address) -> Option<VarId> {
        self.shared.source.var(Var::Cell(effects::fixed_cell(self.shared.program, address)?))
    }

    pub(super) fn store(&mut self, path: &mut Path, address: NodeId, value: Typed) {
        self.checked(path, Op::Store(value.tag, 0), Bank::Int, &[address, value.node]);
    }

    pub(super) fn load_as(&mut self, path: &mut Path, address: NodeId, tag: Tag) -> Typed {
        Typed { tag, node: self.checked(path, Op::Load(tag, 0), Bank::of(tag), &[address]) }
    }

    fn load(
        &mut self,
        path: &mut Path,
        target: Reg,
        address: Address,
        seen: Observed,
    ) -> OrExit<Next> {
        if let Some(var) = self.cell_var(address) {
            let value = self.filled(path, var)?;
            self.assign(path, target, value);
            return Ok(Next::Instruction);
        }
        let mut tags: Vec<Tag> = seen.loaded().collect();
        let last = tags.pop().ok_or(Cause::Deoptimisation)?;
        let address = self.address(path, address)?;
        if !tags.is_empty() {
            let found = self.checked(path, Op::LoadTag(0), Bank::Int, &[address]);
            for tag in tags {
                let test = self.equals(path, found, tag as i64);
                let [mut this, others] = self.branch(path, test, 0.5);
                let value = self.load_as(&mut this, address, tag);
                self.assign(&mut this, target, value);
                self.go_to(this, path.pc + 1);
                *path = others;
            }
        }
        let value = self.load_as(path, address, last);
        self.assign(path, target, value);
        if seen.loaded().count() == 1 {
            return Ok(Next::Instruction);
        }
        self.go_to(path.clone(), path.pc + 1);
        Ok(Next::Nothing)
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
            let zero = self.function.int(0);
            let is_positive =
                self.pure(path, Op::Test(Bank::Int, Relation::Less), Bank::Int, &[zero, mul.node]);
            self.checked(path, Op::Guard(true), Bank::Int, &[is_positive]);
            mul.node
        } else {
            self.as_double(path, mul)
        };
        path.anchor = None;
        let drawn = self.pure(path, Op::Draw, Bank::Int, &[mul]);
        Ok(self.result(path, drawn, 0, tag))
    }

    fn call_out(&mut self, path: &mut Path, instr: &Instr, seen: Observed) -> OrExit<()> {
        let places = effects::results(instr).ok_or(Cause::Leaves)?;
        let tags = seen.results(places.len()).ok_or(Cause::Deoptimisation)?;
        let written = places.iter().zip(tags).filter_map(|(&place, tag)| match place {
            Place::Reg(reg) => Some((reg, tag)),
            Place::Cell(_) => None,
        });
        let outputs: Vec<(Reg, Tag)> = written.collect();

        let mut effects = Effects::of(instr);
        effects.reads.sort_unstable_by_key(|read| read.0);
        let mut inputs = self.shared.bindings_before(path.pc, &path.env);
        inputs.retain(|input| match self.shared.source.vars[input.var] {
            Var::Flag => false,
            Var::Reg(reg) => effects.reads.binary_search_by_key(&reg.0, |read| read.0).is_ok(),
            Var::Cell(_) => effects.has_cell_range,
        });
        let args: Vec<NodeId> = inputs.iter().map(|input| input.node).collect();
        let node = self.checked(path, Op::Callout(self.shared.callouts.len()), Bank::Int, &args);
        for (position, &(reg, tag)) in outputs.iter().enumerate() {
            let result = self.result(path, node, position, tag);
            self.assign(path, reg, result);
        }
        let inputs = inputs.iter().map(|input| (input.var, input.tag)).collect();
        self.shared.callouts.push(Callout {
            pc: path.pc,
            inputs,
            outputs,
            touches_cells: effects.has_cell_range,
        });
        Ok(())
    }

    pub(super) fn result(&mut self, path: &Path, of: NodeId, position: usize, tag: Tag) -> Typed {
        match tag {
            Tag::Empty => self.constant(Value::EMPTY),
            _ => Typed { tag, node: self.pure(path, Op::Result(position), Bank::of(tag), &[of]) },
        }
    }
}
