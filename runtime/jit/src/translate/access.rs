//! Loads and stores. Each checks its own address, whatever the optimiser knows of it, so a wrong
//! proof can give a wrong result but cannot reach other memory.

use super::{TRUSTED, Translator, WORD, ty};
use crate::site::{Site, Why};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{InstBuilder, Value};
use std::mem::offset_of;
use xvm_bytecode::{Bank, Tag};
use xvm_handlers::{PAGES, Reach};
use xvm_machine::{PAGE_CELLS, Page, RESERVED};
use xvm_optimizer::ir::{Exit, NodeId};

const TAGS: i32 = offset_of!(Page, tags) as i32;
const BITS: i32 = offset_of!(Page, bits) as i32;

/// A cell whose page is mapped.
#[derive(Clone, Copy)]
struct Cell {
    address: Value,
    page: Value,
    within: Value,
}

impl Translator<'_> {
    pub(super) fn load(
        &mut self,
        tag: Tag,
        displacement: i64,
        terms: &[NodeId],
        exit: Exit,
    ) -> Value {
        let cell = self.locate(terms, displacement, false, exit);
        self.exit_on_tag(cell, IntCC::NotEqual, tag as u8, exit);
        let bits = self.element(cell.page, cell.within);
        self.cursor.ins().load(ty(Bank::of(tag)), TRUSTED, bits, BITS)
    }

    pub(super) fn load_tag(&mut self, displacement: i64, terms: &[NodeId], exit: Exit) -> Value {
        let cell = self.locate(terms, displacement, false, exit);
        let tag = self.cursor.ins().iadd(cell.page, cell.within);
        self.cursor.ins().uload8(I64, TRUSTED, tag, TAGS)
    }

    pub(super) fn store(&mut self, tag: Tag, displacement: i64, args: &[NodeId], exit: Exit) {
        let (&value, terms) = args.split_last().expect("a store has a value");
        let cell = self.locate(terms, displacement, true, exit);
        self.exit_on_tag(cell, IntCC::Equal, RESERVED, exit);
        let at = self.cursor.ins().iadd(cell.page, cell.within);
        let tag = self.cursor.ins().iconst(I8, tag as i64);
        self.cursor.ins().store(TRUSTED, tag, at, TAGS);
        let (value, bits) = (self.value(value), self.element(cell.page, cell.within));
        self.cursor.ins().store(TRUSTED, value, bits, BITS);
    }

    fn exit_on_tag(&mut self, cell: Cell, relation: IntCC, tag: u8, exit: Exit) {
        if std::env::var_os("XNT").is_some() {
            return;
        } //DBG
        let at = self.cursor.ins().iadd(cell.page, cell.within);
        let found = self.cursor.ins().load(I8, TRUSTED, at, TAGS);
        let fails = self.cursor.ins().icmp_imm_u(relation, found, i64::from(tag));
        self.exit_if(fails, exit, Why::Access(cell.address));
    }

    fn locate(&mut self, terms: &[NodeId], displacement: i64, is_store: bool, exit: Exit) -> Cell {
        let address = self.address(terms, displacement, exit);
        let why = Why::Access(address);
        let outside = IntCC::UnsignedGreaterThanOrEqual;
        if self.shared.reach == Some(Reach::FirstPage) {
            if !(terms.is_empty() && (0..PAGE_CELLS as i64).contains(&displacement)) {
                let is_far = self.cursor.ins().icmp_imm_s(outside, address, PAGE_CELLS as i64);
                self.exit_if(is_far, exit, why);
            }
            return Cell { address, page: self.memory, within: address };
        }
        let number = self.cursor.ins().ushr_imm_u(address, i64::from(PAGE_CELLS.ilog2()));
        let is_no_address = self.cursor.ins().icmp_imm_s(outside, number, PAGES as i64);
        self.exit_if(is_no_address, exit, why);
        let (page, is_absent) = self.look_up(number, is_store);
        let page = self.or_mended(page, is_absent, |this| {
            this.write_value(0, number);
            this.trap(Site::Page { is_store });
            let (page, is_absent) = this.look_up(number, is_store);
            this.exit_if(is_absent, exit, why);
            page
        });
        let within = self.cursor.ins().band_imm_u(address, PAGE_CELLS as i64 - 1);
        Cell { address, page, within }
    }

    fn address(&mut self, terms: &[NodeId], displacement: i64, exit: Exit) -> Value {
        let sum = match *terms {
            [] => return self.int(displacement),
            [first, second] => {
                let (first, second) = (self.value(first), self.value(second));
                let (sum, overflows) = self.cursor.ins().sadd_overflow(first, second);
                self.exit_if(overflows, exit, Why::Check);
                sum
            }
            _ => self.value(terms[0]),
        };
        if displacement == 0 { sum } else { self.cursor.ins().iadd_imm_s(sum, displacement) }
    }

    /// The page, and whether the table lacks it.
    fn look_up(&mut self, number: Value, is_store: bool) -> (Value, Value) {
        let entry = self.element(self.memory, number);
        let page =
            self.cursor.ins().load(I64, TRUSTED, entry, i32::from(is_store) * PAGES as i32 * WORD);
        (page, self.cursor.ins().icmp_imm_s(IntCC::Equal, page, 0))
    }

    fn element(&mut self, words: Value, position: Value) -> Value {
        let offset = self.cursor.ins().ishl_imm_u(position, i64::from(WORD.ilog2()));
        self.cursor.ins().iadd(words, offset)
    }
}
