//! Loads and stores. Each address is checked here, by its [leader](super::sharing) or
//! [before its loop](super::versioning), whatever the optimiser has proved of it.
//!
//! An access tries the ways of its route in turn: a window, and then the table of pages. If none has
//! the cell it traps, and the runtime makes the access or has the region exit.

use super::{TRUSTED, Translator, WORD, ty};
use crate::Sharing;
use crate::site::{CLOSED_WINDOWS, TrapSite, Why};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64};
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, InstructionData, MemFlagsData, Value};
use std::mem::offset_of;
use xvm_bytecode::{Bank, Element, Tag};
use xvm_memory::cache::{
    Aspect, FINE_CELLS, FINE_HINTS, HINTS, PAGES, Route, Site, SiteWindow, Tables, Window,
};
use xvm_memory::{PAGE_CELLS, Page, RESERVED};
use xvm_optimizer::ir::{Cause, Exit, Node, NodeId, Op, Routing};

const SITE_BYTES: i32 = size_of::<SiteWindow>() as i32;
const PAGE_BITS: i64 = PAGE_CELLS.ilog2() as i64;

/// A load or store that is being translated.
#[derive(Clone, Copy)]
struct Access {
    site: Site,
    /// Where its own window lies among the sites.
    offset: i32,
    index: Value,
    /// Whether the displacement is all of its address.
    is_fixed: bool,
    /// What a store writes, and its bits if they are constant.
    stored: Option<(Value, Option<i64>)>,
    /// It takes a load's result.
    done: Block,
}

/// What a load or store adds to its displacement.
pub fn index(node: &Node) -> Option<NodeId> {
    node.args[..node.args.len() - usize::from(node.op.has_effect())].first().copied()
}

impl Translator<'_> {
    /// Gives the value of a load.
    pub(super) fn access(&mut self, id: NodeId) -> Option<Value> {
        let (Node { bank, exit, .. }, (position, site)) =
            (self.function[id].clone(), self.site(id));
        let (route, exit) = (site.route, exit.expect("an access can exit"));
        let access = Access {
            site,
            offset: position as i32 * SITE_BYTES,
            index: match index(&self.function[id]) {
                Some(index) => self.value(index),
                None => self.int(0),
            },
            is_fixed: index(&self.function[id]).is_none(),
            stored: self.stored(id),
            done: self.new_block(),
        };

        let (missed, has_pages) = (self.new_block(), route.contains(Route::PAGES));
        // In a loop's second version the leader may have no check.
        if self.leaders.contains_key(&id) && !self.is_in_version {
            self.after_leader(access, self.only_element(id), missed);
        } else if route.elements().next().is_some() {
            let elsewhere = if has_pages { self.new_block() } else { missed };
            self.through_window(access, elsewhere, missed);
            if has_pages {
                self.switch_to(elsewhere, false);
            }
        }
        if has_pages {
            self.through_page(access, missed);
        }

        let was_cold = std::mem::replace(&mut self.is_cold, true);
        self.switch_to(missed, true);
        self.write_value(0, access.index);
        access.stored.into_iter().for_each(|(value, _)| self.write_value(1, value));
        self.trap(TrapSite::Miss { position });
        let must_leave = self.must_leave();
        self.exit_if(must_leave, exit, Why::Check);
        if self.is_in_version {
            // Its streams' windows may be gone. The stepper makes the access again, which does no harm.
            let verdict = self.verdict();
            let has_closed = self.cursor.ins().icmp_imm_s(IntCC::Equal, verdict, CLOSED_WINDOWS);
            self.exit_if(has_closed, Exit { cause: Cause::Leaves, ..exit }, Why::Check);
        }
        let loaded = (!site.is_store).then(|| self.read_value(0, ty(bank)));
        self.finish(access, loaded);
        self.is_cold = was_cold;

        self.switch_to(access.done, false);
        loaded.map(|_| self.cursor.func.dfg.append_block_param(access.done, ty(bank)))
    }

    /// The address of a stream's first cell, and how many cells its window has from there on in the
    /// direction of `step`. That is none if the window lacks the cell.
    pub(super) fn start_stream(
        &mut self,
        id: NodeId,
        index: Option<Value>,
        step: i64,
    ) -> (Value, Value) {
        let (offset, none) = (self.site(id).0 as i32 * SITE_BYTES, self.int(0));
        let [first, len, base] =
            [offset_of!(Window, first), offset_of!(Window, len), offset_of!(Window, base)].map(
                |at| self.cursor.ins().load(I64, TRUSTED, self.sites_pointer, offset + at as i32),
            );
        let index = index.unwrap_or(none);
        let within = self.cursor.ins().isub(index, first);
        let left = match step {
            0 => self.int(i64::MAX),
            1.. => self.cursor.ins().isub(len, within),
            _ => self.cursor.ins().iadd_imm_s(within, 1),
        };
        let is_held = self.cursor.ins().icmp(IntCC::UnsignedLessThan, within, len);
        (self.stream_address(id, base, index), self.cursor.ins().select(is_held, left, none))
    }

    /// The address so many of a stream's cells past `from`.
    pub(super) fn stream_address(&mut self, id: NodeId, from: Value, cells: Value) -> Value {
        self.element(from, cells, self.only_element(id).bytes())
    }

    /// As [`Translator::access`], for a cell that is known to lie in the site's window.
    pub(super) fn access_stream(&mut self, id: NodeId, at: Value) -> Option<Value> {
        let (element, exit) = (self.only_element(id), self.function[id].exit);
        let Some(stored) = self.stored(id) else { return Some(self.get_item(at, element)) };
        // The stepper widens the extent.
        let exit = Exit { cause: Cause::Leaves, ..exit.expect("an access can exit") };
        self.set_item(at, element, stored, |this| {
            this.exit_block(exit, Why::Check, Some(this.fuel))
        })
    }

    pub(super) fn only_element(&self, id: NodeId) -> Element {
        self.function[id].routing.route.only_element().expect("its route has one element")
    }

    /// With its position among the accesses.
    fn site(&mut self, id: NodeId) -> (usize, Site) {
        let Node { op, routing: Routing { pc, route }, .. } = self.function[id];
        let (tag, aspect, displacement) = match op {
            Op::Load(tag, by) | Op::Store(tag, by) => (Some(tag), None, by),
            Op::Inspect(aspect, by) => (None, Some(aspect), by),
            _ => unreachable!("{op:?} is no access"),
        };
        let site = Site { pc, route, tag, aspect, is_store: op.has_effect(), displacement };
        if let Some(&position) = self.positions.get(&id) {
            return (position, site);
        }
        let leader = self.leaders.get(&id).copied().map(|leader| self.site(leader).0);
        let position = self.accesses.len();
        leader.into_iter().for_each(|leader| self.accesses[leader].1.followers.push(position));
        self.accesses.push((site, Sharing { leader, followers: Vec::new() }));
        self.positions.insert(id, position);
        (position, site)
    }

    fn stored(&mut self, id: NodeId) -> Option<(Value, Option<i64>)> {
        let node = &self.function[id];
        let value = *node.args.last().filter(|_| node.op.has_effect())?;
        Some((self.value(value), self.function.known(value)))
    }

    fn finish(&mut self, access: Access, loaded: Option<Value>) {
        self.cursor.ins().jump(access.done, loaded.map(BlockArg::Value).as_slice());
    }

    fn after_leader(&mut self, access: Access, element: Element, missed: Block) {
        let at = access.offset + offset_of!(Window, base) as i32;
        let base = self.cursor.ins().load(I64, TRUSTED, self.sites_pointer, at);
        self.miss_if(IntCC::Equal, base, 0, missed);
        let at = self.element(base, access.index, element.bytes());
        let loaded = match access.stored {
            Some(stored) => self.set_item(at, element, stored, |_| missed),
            None => Some(self.get_item(at, element)),
        };
        self.finish(access, loaded);
    }

    /// Goes to `elsewhere` if the window lacks the cell, and to `missed` if it has one that does not suit.
    fn through_window(&mut self, access: Access, elsewhere: Block, missed: Block) {
        let Site { route, tag, aspect, .. } = access.site;
        let (window, offset, index) = match route.contains(Route::SCATTERED) {
            true => self.hinted_window(access),
            false => (self.sites_pointer, access.offset, access.index),
        };
        let field = |this: &mut Self, ty, at: usize| {
            this.cursor.ins().load(ty, TRUSTED, window, offset + at as i32)
        };
        let first = field(self, I64, offset_of!(Window, first));
        let within = self.cursor.ins().isub(index, first);
        let len = field(self, I64, offset_of!(Window, len));
        let is_outside = self.cursor.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, within, len);
        self.branch_off(is_outside, elsewhere);
        if aspect == Some(Aspect::Tag) {
            let found = field(self, I8, offset_of!(Window, tag));
            let found = self.cursor.ins().uextend(I64, found);
            return self.finish(access, Some(found));
        }

        // A site's own window has its tag, and one of its route's elements.
        let is_vouched_for = tag.is_some() && !route.contains(Route::SCATTERED);
        let mut elements = route.elements().peekable();
        while let Some(element) = elements.next() {
            let other = elements.peek().map(|_| self.new_block());
            if other.is_some() || !is_vouched_for {
                let tag = tag.unwrap_or(if element.is_float() { Tag::Double } else { Tag::Int });
                let kind = field(self, I32, offset_of!(Window, element));
                let wanted = u32::from_le_bytes([element as u8, tag as u8, false.into(), 0]);
                let differs =
                    self.cursor.ins().icmp_imm_u(IntCC::NotEqual, kind, i64::from(wanted));
                self.branch_off(differs, other.unwrap_or(missed));
            }
            let base = field(self, I64, offset_of!(Window, base));
            let at = self.element(base, index, element.bytes());
            let loaded = match (access.stored, aspect) {
                (Some(stored), _) => self.set_item(at, element, stored, |_| missed),
                (None, Some(Aspect::IsDouble)) => Some(self.int(element.is_float().into())),
                (None, Some(_)) if element.is_float() => {
                    let double = self.get_item(at, element);
                    Some(self.cursor.ins().bitcast(I64, MemFlagsData::new(), double))
                }
                (None, _) => Some(self.get_item(at, element)),
            };
            self.finish(access, loaded);
            other.into_iter().for_each(|other| self.switch_to(other, false));
        }
    }

    /// The window that the cell's hint names, as a pointer and an offset, and the cell's address.
    fn hinted_window(&mut self, access: Access) -> (Value, i32, Value) {
        let (tables, side) = (self.tables(), usize::from(access.site.is_store));
        let address = self.address(access);
        let hint_in = |this: &mut Self, table: usize, len: usize, cells: usize| {
            let entry = this.cursor.ins().ushr_imm_u(address, i64::from(cells.ilog2()));
            let entry = this.cursor.ins().band_imm_u(entry, len as i64 - 1);
            let entry = this.element(tables, entry, size_of::<u32>());
            let hints = table + side * len * size_of::<u32>();
            this.cursor.ins().uload32(TRUSTED, entry, hints as i32)
        };
        let coarse = hint_in(self, offset_of!(Tables, hints), HINTS, PAGE_CELLS);
        let is_fine = self.cursor.ins().icmp_imm_u(IntCC::Equal, coarse, 0);
        let fine = |this: &mut Self| {
            Some(hint_in(this, offset_of!(Tables, fine_hints), FINE_HINTS, FINE_CELLS))
        };
        let hint = self.aside(is_fine, Some(coarse), fine).expect("it was given a value");
        let window = self.element(tables, hint, size_of::<Window>());
        (window, Tables::windows_offset(access.site.is_store) as i32, address)
    }

    fn get_item(&mut self, at: Value, element: Element) -> Value {
        let ins = self.cursor.ins();
        match element {
            Element::U8 => ins.uload8(I64, TRUSTED, at, 0),
            Element::I8 => ins.sload8(I64, TRUSTED, at, 0),
            Element::I16 => ins.sload16(I64, TRUSTED, at, 0),
            Element::U16 => ins.uload16(I64, TRUSTED, at, 0),
            Element::I32 => ins.sload32(TRUSTED, at, 0),
            Element::U32 => ins.uload32(TRUSTED, at, 0),
            Element::I64 => ins.load(I64, TRUSTED, at, 0),
            Element::F64 => ins.load(F64, TRUSTED, at, 0),
            Element::F32 => {
                let single = ins.load(F32, TRUSTED, at, 0);
                self.cursor.ins().fpromote(F64, single)
            }
        }
    }

    /// Goes to `misfit` unless the value fits. It gives no value.
    fn set_item(
        &mut self,
        at: Value,
        element: Element,
        (value, known): (Value, Option<i64>),
        misfit: impl FnOnce(&mut Self) -> Block,
    ) -> Option<Value> {
        let narrow = match element.bytes() {
            8 => value,
            _ if element.is_float() => self.cursor.ins().fdemote(F32, value),
            bytes => self.cursor.ins().ireduce([I8, I16, I32][bytes.ilog2() as usize], value),
        };
        if element.bytes() < 8 && !known.is_some_and(|bits| element.holds(bits as u64)) {
            let differs = if element.is_float() {
                let again = self.cursor.ins().fpromote(F64, narrow);
                // Any element holds NaN.
                self.cursor.ins().fcmp(FloatCC::OrderedNotEqual, again, value)
            } else {
                let ins = self.cursor.ins();
                let again = if element.holds(u64::MAX) {
                    ins.sextend(I64, narrow)
                } else {
                    ins.uextend(I64, narrow)
                };
                self.cursor.ins().icmp(IntCC::NotEqual, again, value)
            };
            let misfit = misfit(self);
            self.branch_off(differs, misfit);
        }
        self.cursor.ins().store(TRUSTED, narrow, at, 0);
        None
    }

    fn through_page(&mut self, access: Access, missed: Block) {
        const TAGS: i32 = offset_of!(Page, tags) as i32;
        const BITS: i32 = offset_of!(Page, bits) as i32;
        let (tables, (number, within)) = (self.tables(), self.locate(access, missed));
        let table = if access.site.is_store {
            offset_of!(Tables, writable)
        } else {
            offset_of!(Tables, readable)
        };
        let entry = self.element(tables, number, WORD as usize);
        let page = self.cursor.ins().load(I64, TRUSTED, entry, table as i32);
        self.miss_if(IntCC::Equal, page, 0, missed);

        let (tag_at, bits_at) =
            (self.element(page, within, 1), self.element(page, within, WORD as usize));
        let (found, tag) =
            (self.cursor.ins().uload8(I64, TRUSTED, tag_at, TAGS), access.site.tag_byte());
        let loaded = match (access.stored, access.site.aspect) {
            (Some((value, _)), _) => {
                // Mostly the cell has the tag already, and its tag's cache line stays clean.
                let differs = self.cursor.ins().icmp_imm_u(IntCC::NotEqual, found, i64::from(tag));
                self.aside(differs, None, |this| {
                    this.miss_if(IntCC::Equal, found, RESERVED.into(), missed);
                    let tag = this.cursor.ins().iconst(I8, i64::from(tag));
                    this.cursor.ins().store(TRUSTED, tag, tag_at, TAGS);
                    None
                });
                self.cursor.ins().store(TRUSTED, value, bits_at, BITS);
                None
            }
            (None, Some(Aspect::Tag)) => {
                self.miss_if(IntCC::Equal, found, RESERVED.into(), missed);
                Some(found)
            }
            (None, Some(aspect)) => {
                let is_double = self.cursor.ins().iadd_imm_s(found, -(Tag::Int as i64));
                self.miss_if(IntCC::UnsignedGreaterThan, is_double, 1, missed);
                Some(if aspect == Aspect::Bits {
                    self.cursor.ins().load(I64, TRUSTED, bits_at, BITS)
                } else {
                    is_double
                })
            }
            (None, None) => {
                self.miss_if(IntCC::NotEqual, found, tag.into(), missed);
                let bank = Bank::of(access.site.tag.unwrap_or_default());
                Some(self.cursor.ins().load(ty(bank), TRUSTED, bits_at, BITS))
            }
        };
        self.finish(access, loaded);
    }

    /// The number of the cell's page, and its position there.
    fn locate(&mut self, access: Access, missed: Block) -> (Value, Value) {
        let (fixed, last) = (access.site.displacement, PAGE_CELLS as i64 - 1);
        if access.is_fixed && (0..PAGES as i64).contains(&(fixed >> PAGE_BITS)) {
            return (self.int(fixed >> PAGE_BITS), self.int(fixed & last));
        }
        let address = self.address(access);
        let number = self.cursor.ins().ushr_imm_u(address, PAGE_BITS);
        self.miss_if(IntCC::UnsignedGreaterThanOrEqual, number, PAGES as i64, missed);
        (number, self.cursor.ins().band_imm_u(address, last))
    }

    fn miss_if(&mut self, relation: IntCC, a: Value, b: i64, missed: Block) {
        let fails = self.cursor.ins().icmp_imm_s(relation, a, b);
        self.branch_off(fails, missed);
    }

    fn address(&mut self, access: Access) -> Value {
        match access.site.displacement {
            0 => access.index,
            displacement => self.cursor.ins().iadd_imm_s(access.index, displacement),
        }
    }

    fn tables(&mut self) -> Value {
        self.cursor.ins().load(
            I64,
            TRUSTED,
            self.sites_pointer,
            offset_of!(Window, base) as i32 - SITE_BYTES,
        )
    }

    /// The address of an element of so many bytes.
    fn element(&mut self, first: Value, position: Value, bytes: usize) -> Value {
        let dfg = &self.cursor.func.dfg;
        let made = dfg.value_def(position).inst().map(|inst| dfg.insts[inst]);
        let offset = match bytes {
            1 => position,
            // Cranelift folds no constants, but takes one into an address.
            _ if let Some(InstructionData::UnaryImm { imm, .. }) = made => {
                self.int(imm.bits().wrapping_mul(bytes as i64))
            }
            _ => self.cursor.ins().ishl_imm_u(position, i64::from(bytes.ilog2())),
        };
        self.cursor.ins().iadd(first, offset)
    }
}
