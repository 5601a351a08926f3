//! Loads and stores. Outside a strip, each address is checked here, whatever the optimiser knows of
//! it, so a wrong proof can give a wrong result but cannot reach other memory.

use super::{TRUSTED, Translator, WORD, ty};
use crate::site::{TrapSite, Why};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{InstBuilder, Value};
use std::mem::offset_of;
use std::ops::RangeInclusive;
use xvm_bytecode::{Bank, Tag};
use xvm_memory::{PAGE_CELLS, PAGES, Page, RESERVED, Reach};
use xvm_optimizer::ir::{BlockId, Exit, Node, NodeId, Op};

const TAGS: i32 = offset_of!(Page, tags) as i32;
const BITS: i32 = offset_of!(Page, bits) as i32;
/// Bounds the cost of each access.
const MAX_KNOWN: usize = 24;
/// A displacement below this fits an instruction, as bytes too.
const NEAR: u64 = 1 << 24;

/// What the checks on the way to a place have shown.
#[derive(Clone, Default)]
pub struct Known {
    cells: Vec<(Address, Cell, Option<Tag>)>,
    /// Terms, and displacements with which they stay in the first page.
    spans: Vec<(Option<NodeId>, RangeInclusive<i64>)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address {
    term: Option<NodeId>,
    displacement: i64,
}

/// The cell at `within + offset` of a mapped page.
#[derive(Clone, Copy)]
struct Cell {
    page: Value,
    within: Value,
    offset: i32,
    /// What a failed check reports.
    why: Why<Value>,
}

impl Address {
    pub fn of(node: &Node) -> Option<Address> {
        let (terms, displacement) = match node.op {
            Op::Load(_, displacement) | Op::LoadTag(displacement) => (&node.args[..], displacement),
            Op::Store(_, displacement) => (node.args.split_last()?.1, displacement),
            _ => return None,
        };
        Some(Address { term: terms.first().copied(), displacement })
    }
}

impl Translator<'_> {
    /// Gives the value of a load.
    pub(super) fn access(&mut self, block: BlockId, id: NodeId) -> Option<Value> {
        let node @ Node { op, args, exit, .. } = &self.function[id];
        let (address, exit) = Address::of(node).zip(*exit).expect("an access can exit");
        let known = self.known.cells.iter().position(|known| known.0 == address);
        let known = known.map(|position| self.known.cells.remove(position));
        let (cell, known_tag) = match known {
            Some((_, cell, tag)) => (cell, tag),
            None if self.shared.reach == Some(Reach::FirstPage) => {
                (self.near(block, &address, exit), None)
            }
            None => (self.far(&address, exit), None),
        };
        let (tag, value) = match *op {
            Op::Load(tag, _) => {
                if known_tag != Some(tag) {
                    let differs = self.compare_tag(cell, IntCC::NotEqual, tag as u8);
                    self.exit_if(differs, exit, cell.why);
                }
                (
                    tag,
                    Some(self.peek(
                        cell.page,
                        cell.within,
                        BITS + cell.offset * WORD,
                        Bank::of(tag),
                    )),
                )
            }
            Op::Store(tag, _) => {
                if known_tag != Some(tag) {
                    self.retag(cell, tag, exit);
                }
                let value = self.value(args[args.len() - 1]);
                self.poke(cell.page, cell.within, BITS + cell.offset * WORD, value);
                (tag, None)
            }
            _ => {
                let at = self.cursor.ins().iadd(cell.page, cell.within);
                return Some(self.cursor.ins().uload8(I64, TRUSTED, at, TAGS + cell.offset));
            }
        };
        // A page that is only mapped for reading may be replaced by any store.
        if self.shared.reach == Some(Reach::FirstPage) || self.stored.contains(&address) {
            remember(&mut self.known.cells, (address, cell, Some(tag)));
        }
        value
    }

    pub(super) fn peek(&mut self, words: Value, position: Value, bytes: i32, bank: Bank) -> Value {
        let at = self.element(words, position);
        self.cursor.ins().load(ty(bank), TRUSTED, at, bytes)
    }

    pub(super) fn poke(&mut self, words: Value, position: Value, bytes: i32, value: Value) {
        let at = self.element(words, position);
        self.cursor.ins().store(TRUSTED, value, at, bytes);
    }

    /// Mostly the cell has the tag already, and its tag's cache line stays clean.
    fn retag(&mut self, cell: Cell, tag: Tag, exit: Exit) {
        let differs = self.compare_tag(cell, IntCC::NotEqual, tag as u8);
        self.aside(differs, None, |this| {
            let is_reserved = this.compare_tag(cell, IntCC::Equal, RESERVED);
            this.exit_if(is_reserved, exit, cell.why);
            let at = this.cursor.ins().iadd(cell.page, cell.within);
            let tag = this.cursor.ins().iconst(I8, tag as i64);
            this.cursor.ins().store(TRUSTED, tag, at, TAGS + cell.offset);
            None
        });
        self.known.cells.iter_mut().for_each(|other| _ = other.2.take_if(|other| *other != tag));
    }

    fn compare_tag(&mut self, cell: Cell, relation: IntCC, tag: u8) -> Value {
        let at = self.cursor.ins().iadd(cell.page, cell.within);
        let found = self.cursor.ins().load(I8, TRUSTED, at, TAGS + cell.offset);
        self.cursor.ins().icmp_imm_u(relation, found, i64::from(tag))
    }

    /// One check serves all of a block's accesses that differ only in their displacement.
    fn near(&mut self, block: BlockId, address: &Address, exit: Exit) -> Cell {
        let &Address { term, displacement } = address;
        let (mut within, mut offset) = (self.term(term), displacement);
        if displacement.unsigned_abs() >= NEAR {
            (within, offset) = (self.cursor.ins().iadd_imm_s(within, displacement), 0);
            self.check_span(within, 0..=0, exit);
        } else if !self.known.spans.iter().any(|span| span.0 == term && span.1.contains(&offset)) {
            let span = self.span(block, address);
            if term.is_some() || *span.start() < 0 || *span.end() >= PAGE_CELLS as i64 {
                self.check_span(within, span.clone(), exit);
            }
            remember(&mut self.known.spans, (term, span));
        }
        Cell { page: self.memory, within, offset: offset as i32, why: Why::Access(within, offset) }
    }

    fn span(&self, block: BlockId, address: &Address) -> RangeInclusive<i64> {
        let own = address.displacement..=address.displacement;
        let span = self.spans.get(&(block, address.term)).unwrap_or(&own);
        if span.end().abs_diff(*span.start()) < PAGE_CELLS as u64 { span.clone() } else { own }
    }

    fn check_span(&mut self, sum: Value, span: RangeInclusive<i64>, exit: Exit) {
        let (lowest, room) = (
            self.cursor.ins().iadd_imm_s(sum, *span.start()),
            PAGE_CELLS as i64 - (span.end() - span.start()),
        );
        let is_far = self.cursor.ins().icmp_imm_s(IntCC::UnsignedGreaterThanOrEqual, lowest, room);
        self.exit_if(is_far, exit, Why::Access(sum, *span.end()));
    }

    /// A load from where the function also stores looks the page up for both.
    fn far(&mut self, address: &Address, exit: Exit) -> Cell {
        let (sum, is_store) = (self.term(address.term), self.stored.contains(address));
        let why = Why::Access(sum, address.displacement);
        let fixed = u32::try_from(address.displacement).ok().filter(|_| address.term.is_none());
        let (number, within) = match fixed {
            Some(fixed) => {
                let (number, within) = (fixed / PAGE_CELLS as u32, fixed % PAGE_CELLS as u32);
                (self.int(number.into()), self.int(within.into()))
            }
            None => {
                let whole = self.cursor.ins().iadd_imm_s(sum, address.displacement);
                let number = self.cursor.ins().ushr_imm_u(whole, i64::from(PAGE_CELLS.ilog2()));
                let outside = IntCC::UnsignedGreaterThanOrEqual;
                let is_no_address = self.cursor.ins().icmp_imm_s(outside, number, PAGES as i64);
                self.exit_if(is_no_address, exit, why);
                (number, self.cursor.ins().band_imm_u(whole, PAGE_CELLS as i64 - 1))
            }
        };
        let (page, is_absent) = self.look_up(number, is_store);
        let page = self.aside(is_absent, Some(page), |this| {
            this.write_value(0, number);
            this.trap(TrapSite::Page { is_store });
            let (page, is_absent) = this.look_up(number, is_store);
            this.exit_if(is_absent, exit, why);
            Some(page)
        });
        Cell { page: page.expect("both ways give one"), within, offset: 0, why }
    }

    fn term(&mut self, term: Option<NodeId>) -> Value {
        match term {
            Some(term) => self.value(term),
            None => self.int(0),
        }
    }

    /// The page, and whether the table lacks it.
    fn look_up(&mut self, number: Value, is_store: bool) -> (Value, Value) {
        let half = i32::from(is_store) * PAGES as i32 * WORD;
        let page = self.peek(self.memory, number, half, Bank::Int);
        (page, self.cursor.ins().icmp_imm_s(IntCC::Equal, page, 0))
    }

    pub(super) fn element(&mut self, words: Value, position: Value) -> Value {
        let offset = self.cursor.ins().ishl_imm_u(position, i64::from(WORD.ilog2()));
        self.cursor.ins().iadd(words, offset)
    }

    /// Notes which addresses are stored to, and how far apart each block's alike ones are.
    pub(super) fn survey_accesses(&mut self) {
        for (id, block) in self.function.blocks.iter_enumerated() {
            for node in block.nodes.iter().map(|&node| &self.function[node]) {
                let Some(address @ Address { displacement, .. }) = Address::of(node) else {
                    continue;
                };
                let span = self.spans.entry((id, address.term));
                let span = span.or_insert(displacement..=displacement);
                *span = displacement.min(*span.start())..=displacement.max(*span.end());
                self.stored.extend(node.op.has_effect().then_some(address));
            }
        }
    }
}

fn remember<T>(known: &mut Vec<T>, fact: T) {
    if known.len() == MAX_KNOWN {
        known.remove(0);
    }
    known.push(fact);
}
