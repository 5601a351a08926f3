//! Loads and stores.

use super::{Builder, Next, OrExit, Path};
use crate::effects;
use crate::ir::*;
use crate::profile::Observed;
use xvm_bytecode::{Address, Bank, BinaryOp, Indexed, RangePart, Reg, Tag};
use xvm_memory::Holding;

/// The share of an access's runs that are taken to reach a given variable's cell.
const ALIAS_ODDS: f32 = 0.02;

/// The cell of a load or store.
#[derive(Clone, Copy)]
pub enum Cell {
    Variable(VarId),
    At(NodeId),
}

impl Builder<'_, '_> {
    pub(super) fn cell(&mut self, path: &mut Path, address: Address) -> OrExit<Cell> {
        let fixed = effects::fixed_cell(self.shared.program, address);
        if let Some(var) = fixed.and_then(|cell| self.shared.source.var(Var::Cell(cell))) {
            return Ok(Cell::Variable(var));
        }
        let (base, offset) = (self.source(path, address.base)?, self.source(path, address.offset)?);
        let args = [self.expect(path, base, Tag::Cell)?, self.expect(path, offset, Tag::Int)?];
        Ok(Cell::At(self.checked(path, Op::Binary(BinaryOp::Add), Bank::Int, &args)))
    }

    /// The bounds are ordinary guards, which other passes share, hoist and prove.
    pub(super) fn indexed(&mut self, path: &mut Path, cell: &Indexed) -> OrExit<Cell> {
        let (start, length) =
            (self.part(path, cell.start, Tag::Cell)?, self.part(path, cell.length, Tag::Int)?);
        let at = self.part(path, RangePart::Src(cell.at), Tag::Int)?;
        self.guard_not_negative(path, at);
        self.guard_less(path, at, length, true);
        Ok(Cell::At(self.checked(path, Op::Binary(BinaryOp::Add), Bank::Int, &[start, at])))
    }

    fn part(&mut self, path: &mut Path, part: RangePart, tag: Tag) -> OrExit<NodeId> {
        let value = match part {
            RangePart::Src(src) => self.source(path, src)?,
            RangePart::Cell(cell) => match self.shared.source.var(Var::Cell(cell)) {
                Some(var) => self.filled(path, var)?,
                None => self.load_fixed(path, cell, Type::Of(tag)),
            },
        };
        self.expect(path, value, tag)
    }

    pub(super) fn load(
        &mut self,
        path: &mut Path,
        target: Reg,
        cell: Cell,
        seen: Observed,
    ) -> OrExit<Next> {
        let read = |this: &mut Self, path: &mut Path, var| {
            this.filled(path, var).map(|value| this.assign(path, target, value))
        };
        let address = match cell {
            Cell::Variable(var) => return read(self, path, var).map(|()| Next::Instruction),
            Cell::At(address) => address,
        };
        let mut types: Vec<Type> = seen.loaded().map(Type::Of).collect();
        if types == [Tag::Int, Tag::Double].map(Type::Of) {
            types = vec![Type::Number];
        }
        let last = types.pop().ok_or(Cause::Deoptimisation)?;
        let has_aliases = self.divert_aliases(path, address, read);
        // Values of several types seldom lie in long runs.
        let holding = match seen.holding() {
            Holding::Run(_) if seen.loaded().count() > 1 => Holding::Mixed,
            holding => holding,
        };
        if !types.is_empty() {
            let found = self.access(path, Op::Inspect(Aspect::Tag, 0), &[address], holding);
            for &ty in &types {
                let Type::Of(tag) = ty else { unreachable!("a number is the only type") };
                let test = self.equals(path, found, tag as i64);
                let [mut this, others] = self.branch(path, test, 0.5);
                let value = self.load_as(&mut this, address, ty, holding);
                self.assign(&mut this, target, value);
                self.go_to(this, path.pc + 1);
                *path = others;
            }
        }
        let value = self.load_as(path, address, last, holding);
        self.assign(path, target, value);
        Ok(self.go_on(path, has_aliases || !types.is_empty()))
    }

    /// The value's type is known, unless the cell is a variable.
    pub(super) fn store(
        &mut self,
        path: &mut Path,
        cell: Cell,
        value: Typed,
        seen: Observed,
    ) -> Next {
        let write = |this: &mut Self, path: &mut Path, var| {
            this.write(path, var, value);
            Ok(())
        };
        match cell {
            Cell::Variable(var) => {
                self.write(path, var, value);
                Next::Instruction
            }
            Cell::At(address) => {
                let has_aliases = self.divert_aliases(path, address, write);
                self.access(path, Op::Store(value.tag, 0), &[address, value.node], seen.holding());
                self.go_on(path, has_aliases)
            }
        }
    }

    /// Branches off to `reach` each variable whose cell the instruction has had as its address, and
    /// says whether there is any.
    fn divert_aliases(
        &mut self,
        path: &mut Path,
        address: NodeId,
        reach: impl Fn(&mut Self, &mut Path, VarId) -> OrExit<()>,
    ) -> bool {
        let aliases = self.shared.source.aliases(self.shared.hints, path.pc);
        for &(cell, var) in &aliases {
            let test = self.equals(path, address, cell.into());
            let [mut this, others] = self.branch(path, test, ALIAS_ODDS);
            match reach(self, &mut this, var) {
                Ok(()) => self.go_to(this, path.pc + 1),
                Err(cause) => self.leave(this, cause),
            }
            *path = others;
        }
        !aliases.is_empty()
    }

    fn go_on(&mut self, path: &Path, meets_others: bool) -> Next {
        if !meets_others {
            return Next::Instruction;
        }
        self.go_to(path.clone(), path.pc + 1);
        Next::Nothing
    }

    /// For an instruction that is no `LOAD`.
    pub(super) fn load_fixed(&mut self, path: &mut Path, cell: u32, ty: Type) -> Typed {
        let address = self.function.int(cell.into());
        self.load_as(path, address, ty, Holding::Mixed)
    }

    /// For an instruction that is no `STORE`.
    pub(super) fn store_fixed(&mut self, path: &mut Path, cell: u32, value: Typed) {
        let address = self.function.int(cell.into());
        self.access(path, Op::Store(value.tag, 0), &[address, value.node], Holding::Mixed);
    }

    fn load_as(&mut self, path: &mut Path, address: NodeId, ty: Type, holding: Holding) -> Typed {
        let mut read = |op| self.access(path, op, &[address], holding);
        match ty {
            Type::Of(Tag::Empty) => {
                read(Op::Load(Tag::Empty, 0));
                self.constant(xvm_bytecode::Value::EMPTY)
            }
            Type::Of(tag) => Typed::new(tag, read(Op::Load(tag, 0))),
            Type::Number => Typed::number(
                read(Op::Inspect(Aspect::Bits, 0)),
                read(Op::Inspect(Aspect::IsDouble, 0)),
            ),
        }
    }

    /// `holding` is how its cell was last seen to be held.
    fn access(&mut self, path: &mut Path, op: Op, args: &[NodeId], holding: Holding) -> NodeId {
        let learnt = self.shared.hints.routes.get(&path.pc).map(|learnt| learnt.0);
        // While an array is being filled, its newest cells stay in their page.
        let route = learnt.unwrap_or_else(|| Route::to(holding, !self.shared.source.fills));
        let (route, bank) = match op {
            Op::Load(tag, _) => (route.for_tag(tag), Bank::of(tag)),
            Op::Store(tag, _) => (route.for_tag(tag), Bank::Int),
            _ => (route, Bank::Int),
        };
        let node = self.checked(path, op, bank, args);
        self.function.nodes[node].routing = Routing { pc: path.pc, route };
        node
    }
}
