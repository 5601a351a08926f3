//! Keeps the memory of arrays that have been freed, for the next array of the same size and type.
//!
//! A loop that makes a temporary array in each iteration then needs no `ALLOC` or `FREE`, and its
//! loads and stores keep finding the same cells. Each task has a pool of its own: a table of
//! linked lists, by the hash of a block's *key*, which is its size and its type.

use super::{HEAP_START, MEMORY, START};
use crate::emit::when;
use crate::ir::{Action, Operand, RoutineId, Word};
use crate::translator::Translator;
use crate::value::{Kind, Reference, Sharing, Value};
use indexmap::IndexMap;
use xvm_bytecode::{BinaryOp, Condition, DataType};

/// The cells that a block has after its count and its start. A key of 0 keeps it out of the pool.
const KEY: Operand = Operand::Const(Word::int(2));
const NEXT: Operand = Operand::Const(Word::int(3));
pub const BLOCK_CELLS: i64 = 4;

/// The heads of the lists. A fork's copy of the cells leaves them out.
const TABLE: i64 = HEAP_START as i64 - 1024;
const LISTS: i64 = 64;
/// How far a list is searched, since several keys may share it.
const PROBES: usize = 4;
/// The offset of the number of cells in the pool. With the cells after it, it is also the block
/// that ends each list, whose key is 0 and which is its own next.
const HELD: Operand = Operand::Const(Word::int(LISTS));
const END: Operand = Operand::Const(Word::cell(TABLE + LISTS));

/// The most cells that a pool holds. They count as the job's memory, and go into its checkpoints.
const MAX_HELD: i64 = 1 << 23;
const MAX_CELLS: i64 = MAX_HELD / 2;
/// Before a new array is made, a pool with more cells is emptied. So it adds little to the peak.
const MAX_SPARE: i64 = 1 << 20;
/// What a block takes beside its array's cells.
const OVERHEAD: i64 = 64;
/// An array that is longer than the first of such a pair is rounded up to a multiple of the second,
/// so that those of nearly one size share blocks.
const GRAINS: [(i64, i64); 4] =
    [(1 << 6, 1 << 5), (1 << 10, 1 << 9), (1 << 13, 1 << 12), (1 << 16, 1 << 14)];
const TYPE_BITS: i64 = 4;

#[derive(Default)]
pub struct Pool {
    takers: IndexMap<DataType, RoutineId>,
    opener: Option<RoutineId>,
}

impl Translator<'_> {
    /// An array's memory, the index of its first cell, and whether its cells may be other than zero.
    pub fn pooled_memory(&mut self, cells: Operand, data_type: DataType) -> Value {
        let known = self.pass.layout.pool.takers.get(&data_type).copied();
        let taker = known.unwrap_or_else(|| self.reserve_routine());
        self.pass.layout.pool.takers.insert(data_type, taker);
        self.pass.layout.has_blocks = true;
        let writes = [Some(MEMORY), None, None].map(|site| self.new_register(site));
        // No array changes, so this is not among the effects that a lazy array must come before.
        let effects = self.routine.effects;
        self.emit(Action::Call(taker), &[cells], &writes);
        self.routine.effects = effects;
        let memory = Reference { site: MEMORY, reg: Some(writes[0]), sharing: Sharing::Private };
        Value::tuple([
            Value::Reference(memory),
            Value::scalar(Kind::Pointer, Operand::Reg(writes[1])),
            Value::scalar(Kind::Bool, Operand::Reg(writes[2])),
        ])
    }

    /// Every task starts with this.
    pub fn open_pool(&mut self) {
        let opener = self.pass.layout.pool.opener.unwrap_or_else(|| self.reserve_routine());
        self.pass.layout.pool.opener = Some(opener);
        self.emit(Action::Call(opener), &[], &[]);
    }

    pub(super) fn has_pool(&self) -> bool {
        !self.pass.layout.pool.takers.is_empty()
    }

    pub(super) fn finish_pool(&mut self) {
        for (data_type, id) in self.pass.layout.pool.takers.clone() {
            let name = format!("{}.new", <&str>::from(data_type));
            self.support_routine(id, &name, |this, [cells]| this.take_block(cells, data_type));
        }
        let Some(opener) = self.pass.layout.pool.opener else { return };
        self.support_routine(opener, "pool.open", |this, []| {
            if this.has_pool() {
                let table = Operand::Const(Word::cell(TABLE));
                this.emit(Action::Fill, &[table, Operand::int(LISTS + BLOCK_CELLS), END], &[]);
                this.emit(Action::Fill, &[END, NEXT, Operand::int(0)], &[]);
            }
        });
    }

    /// In a register, as hot code would hold a cell with a constant address as a variable.
    fn pool_table(&mut self) -> Operand {
        self.compute(Action::Move, &[Operand::Const(Word::cell(TABLE))])
    }

    fn list_of_key(&mut self, key: Operand) -> Operand {
        let mixed = self.int_op(BinaryOp::WrappingMul, key, Operand::int(0x2545_F491_4F6C_DD1D));
        self.int_op(BinaryOp::Shr, mixed, Operand::int(64 - i64::from(LISTS.ilog2())))
    }

    /// Gives the new number of cells in the pool.
    fn count_block(&mut self, table: Operand, change: BinaryOp, key: Operand) -> Operand {
        let cells = self.int_op(BinaryOp::Sar, key, Operand::int(TYPE_BITS));
        let cells = self.int_op(BinaryOp::WrappingAdd, cells, Operand::int(OVERHEAD));
        let held = self.compute(Action::Load, &[table, HELD]);
        let held = self.int_op(change, held, cells);
        self.emit(Action::Store, &[table, HELD, held], &[]);
        held
    }

    fn take_block(&mut self, cells: Operand, data_type: DataType) {
        let [size, key] = [cells, Operand::int(0)].map(|it| self.compute(Action::Move, &[it]));
        let set = |this: &mut Self, to: Operand, value| {
            this.emit(Action::Move, &[value], to.reg().as_slice())
        };
        self.unless(Condition::Greater, [cells, Operand::int(MAX_CELLS)], |this| {
            for (least, grain) in GRAINS {
                this.unless(Condition::NotGreater, [cells, Operand::int(least)], |this| {
                    let beyond = this.int_op(BinaryOp::Add, cells, Operand::int(grain - 1));
                    let rounded = this.int_op(BinaryOp::And, beyond, Operand::int(-grain));
                    set(this, size, rounded);
                });
            }
            let shifted = this.int_op(BinaryOp::Shl, size, Operand::int(TYPE_BITS));
            let own = this.int_op(BinaryOp::Or, shifted, Operand::int(data_type as i64 + 1));
            set(this, key, own);
            let (table, list) = (this.pool_table(), this.list_of_key(key));
            let mut link = [table, list];
            for _ in 0..PROBES {
                let block = this.compute(Action::Load, &link);
                let found = this.compute(Action::Load, &[block, KEY]);
                this.unless(Condition::NotEqual, [found, key], |this| {
                    let [next, start] =
                        [NEXT, START].map(|it| this.compute(Action::Load, &[block, it]));
                    this.emit(Action::Store, &[link[0], link[1], next], &[]);
                    this.count_block(table, BinaryOp::WrappingSub, key);
                    this.emit(Action::Return, &[block, start, Operand::int(1)], &[]);
                });
                link = [block, NEXT];
            }
        });
        let table = self.pool_table();
        let held = self.compute(Action::Load, &[table, HELD]);
        self.unless(Condition::NotGreater, [held, Operand::int(MAX_SPARE)], |this| {
            this.empty_pool(table)
        });
        let start = self.compute(Action::Allocate(data_type.tag(), Some(data_type)), &[size]);
        let block = self
            .compute(Action::Allocate(xvm_bytecode::Tag::Int, None), &[Operand::int(BLOCK_CELLS)]);
        self.emit(Action::Store, &[block, START, start], &[]);
        self.emit(Action::Store, &[block, KEY, key], &[]);
        self.emit(Action::Return, &[block, start, Operand::int(0)], &[]);
    }

    /// Puts a block into the pool and returns, unless it is not for the pool. A full pool is emptied.
    pub(super) fn return_if_pooled(&mut self, block: Operand) {
        let key = self.compute(Action::Load, &[block, KEY]);
        self.unless(Condition::Equal, [key, Operand::int(0)], |this| {
            let (table, list) = (this.pool_table(), this.list_of_key(key));
            let next = this.compute(Action::Load, &[table, list]);
            this.emit(Action::Store, &[block, NEXT, next], &[]);
            this.emit(Action::Store, &[table, list, block], &[]);
            let held = this.count_block(table, BinaryOp::WrappingAdd, key);
            this.unless(Condition::NotGreater, [held, Operand::int(MAX_HELD)], |this| {
                this.empty_pool(table)
            });
            this.emit(Action::Return, &[], &[]);
        });
    }

    fn empty_pool(&mut self, table: Operand) {
        let (list, again) = (self.new_register(None), self.new_label());
        self.emit(Action::Move, &[Operand::int(0)], &[list]);
        self.emit(Action::Label(again), &[], &[]);
        let block = self.compute(Action::Load, &[table, Operand::Reg(list)]);
        self.unless(Condition::Equal, [block, END], |this| {
            let [next, start] = [NEXT, START].map(|it| this.compute(Action::Load, &[block, it]));
            this.emit(Action::Store, &[table, Operand::Reg(list), next], &[]);
            [start, block].into_iter().for_each(|it| this.emit(Action::Free, &[it], &[]));
            this.emit(Action::Jump(again), &[], &[]);
        });
        self.emit(Action::Binary(BinaryOp::Add), &[Operand::Reg(list), Operand::int(1)], &[list]);
        let more = Action::Branch(when(Condition::Less), again);
        self.emit(more, &[Operand::Reg(list), Operand::int(LISTS)], &[]);
        self.emit(Action::Store, &[table, HELD, Operand::int(0)], &[]);
    }
}
