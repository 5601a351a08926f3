//! The variables of modules and classes, which lie in fixed cells where functions can reach them.

use crate::emit::int;
use crate::flow::{FrameKind, Test};
use crate::heap::{FIRST_GLOBAL, LAST_GLOBAL, Location};
use crate::ir::{Action, NULL, Operand, RoutineId, Word};
use crate::parallel::Origin;
use crate::refusal::Flow;
use crate::translator::{Region, Translator};
use crate::value::{Fact, Leaf, ModuleId, Sharing, Value};
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

#[derive(Default)]
pub struct Globals {
    /// The first cell of each, by the position of its type.
    cells: IndexMap<usize, u32>,
    flags: Vec<u32>,
    fork_counter: Option<u32>,
    used_cells: u32,
    /// Those that have been assigned for certain.
    bound: HashSet<usize>,
    /// The routines that compute the library's, in order.
    pub initialisers: Vec<RoutineId>,
    pub module_routines: HashMap<ModuleId, RoutineId>,
    /// The modules that have run for certain.
    pub imported: HashSet<ModuleId>,
}

impl Globals {
    pub fn is_bound(&self, global: usize) -> bool {
        self.bound.contains(&global)
    }

    fn take_cells(&mut self, count: usize) -> u32 {
        self.used_cells += count as u32;
        FIRST_GLOBAL + self.used_cells - count as u32
    }

    /// The cell that counts the cells which forks' results have taken.
    pub fn fork_counter(&mut self) -> u32 {
        let cell = self.fork_counter.unwrap_or_else(|| self.flag_cell());
        *self.fork_counter.insert(cell)
    }

    /// A cell that starts as zero.
    pub fn flag_cell(&mut self) -> u32 {
        let cell = self.take_cells(1);
        self.flags.push(cell);
        cell
    }
}

fn location(cell: u32) -> Location {
    Location {
        base: Operand::Const(Word::cell(cell.into())),
        offset: Operand::int(0),
        holder: None,
    }
}

impl Translator<'_> {
    fn global_cell(&mut self, global: usize, ty: &Value) -> Flow<u32> {
        self.rely_on(global);
        let globals = &mut self.pass.globals;
        let cell = globals
            .cells
            .get(&global)
            .copied()
            .unwrap_or_else(|| globals.take_cells(ty.leaves().len()));
        globals.cells.insert(global, cell);
        if FIRST_GLOBAL + globals.used_cells > LAST_GLOBAL {
            return self
                .too_large("the program has too many globals", "keep them in lists or arrays");
        }
        Ok(cell)
    }

    pub fn store_global(&mut self, global: usize, value: &Value) -> Flow<()> {
        if self.routine.context.region != Region::Main {
            return self.refuse(
                "parallel code assigns a global variable",
                "return the value, or in a `prange` add to the variable in the loop's own body",
            );
        }
        self.note_escape(value)?;
        let ty = value.exact_type().map(&mut |leaf| {
            if let Leaf::Scalar(scalar) = leaf
                && scalar.constant().is_none()
            {
                scalar.fact = Fact::Unknown;
            }
        });
        let is_certain = self.routine.branching == 0
            && self.routine.frames.first().is_none_or(|frame| frame.kind == FrameKind::Module);
        self.pass.globals.bound.extend(is_certain.then_some(global));
        let ty = self.widen(global, ty)?;
        let cell = self.global_cell(global, &ty)?;
        self.store(location(cell), &ty, value, true)
    }

    pub fn load_global(&mut self, global: usize, name: &str) -> Flow<Value> {
        if !self.pass.globals.is_bound(global) {
            self.widen(global, Value::Unbound)?;
        }
        let ty = self.rely_on(global).unwrap_or_default();
        let cell = self.global_cell(global, &ty)?;
        let value = self.load(location(cell), &ty, Action::Load);
        let value =
            self.bound_value(&value, "NameError", &format!("name '{name}' is not defined"))?;
        Ok(self.share(&value, Origin::Global(global), name))
    }

    /// As a loop's body has seen it, or `None` where it is unbound.
    pub fn global_if_bound(&mut self, global: usize) -> Flow<Value> {
        let ty = self.rely_on(global).unwrap_or_default();
        let cell = self.global_cell(global, &ty)?;
        let value = self.load(location(cell), &ty, Action::Load);
        let value = self.none_if_unbound(&value)?;
        let is_forked = self.routine.context.region == Region::Fork;
        Ok(crate::parallel::shared_as(
            &value,
            if is_forked { Sharing::ReadOnly } else { Sharing::Private },
        ))
    }

    /// The cells of a global's leaves.
    pub(super) fn global_places(&self, global: usize) -> Option<(Value, u32)> {
        Some((self.inferred[global].ty.clone()?, *self.pass.globals.cells.get(&global)?))
    }

    pub fn load_flag(&mut self, cell: u32) -> Flow<Test> {
        let Location { base, offset, .. } = location(cell);
        let flag = self.compute(Action::Load, &[base, offset]);
        self.test_value(&Value::Scalar(int(flag)))
    }

    pub fn store_flag(&mut self, cell: u32) {
        let Location { base, offset, .. } = location(cell);
        self.emit(Action::Store, &[base, offset, Operand::int(1)], &[]);
    }

    /// The code that a program starts with.
    pub fn initialise_globals(&mut self) -> Flow<()> {
        let zero = Operand::int(0);
        if self.pass.layout.is_used() {
            self.emit(Action::Store, &[Operand::Const(NULL), zero, Operand::int(1 << 62)], &[]);
        }
        self.open_pool();
        for cell in self.pass.globals.flags.clone() {
            self.emit(Action::Store, &[location(cell).base, zero, zero], &[]);
        }
        for (global, cell) in self.pass.globals.cells.clone() {
            let ty = self.inferred[global].ty.clone().unwrap_or_default();
            if ty.members().contains(&Value::Unbound) {
                self.store(location(cell), &ty, &Value::Unbound, false)?;
            } else if ty.leaves().iter().any(|leaf| leaf.1.is_some()) {
                self.store(location(cell), &ty, &ty, false)?;
            }
        }
        for routine in self.pass.globals.initialisers.clone() {
            self.emit(Action::Call(routine), &[], &[]);
        }
        Ok(())
    }
}
