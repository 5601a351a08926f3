//! Loads and stores. Each address is checked here, whatever the optimiser knows of it, so a wrong
//! proof can give a wrong result but cannot reach other memory.
//!
//! An access tries the ways of its route in turn: a window, and then the table of pages. If none has
//! the cell it traps, and the runtime makes the access or has the region exit.

use super::{TRUSTED, Translator, WORD, ty};
use crate::site::{TrapSite, Why};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I8, I16, I32, I64};
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, MemFlagsData, Value};
use std::mem::offset_of;
use xvm_bytecode::{Bank, Element, Tag};
use xvm_memory::cache::{
    Aspect, FINE_CELLS, FINE_HINTS, HINTS, PAGES, Route, Site, SiteWindow, Tables, Window,
};
use xvm_memory::{PAGE_CELLS, Page, RESERVED};
use xvm_optimizer::ir::{Node, NodeId, Op, Routing};

const SITE_BYTES: i32 = size_of::<SiteWindow>() as i32;
const PAGE_BITS: i64 = PAGE_CELLS.ilog2() as i64;

/// A load or store that is being translated.
#[derive(Clone, Copy)]
struct Access {
    site: Site,
    /// Where its own window lies among the sites.
    offset: i32,
    index: Value,
    /// What a store writes, and its bits if they are constant.
    stored: Option<(Value, Option<i64>)>,
    /// It takes a load's result.
    done: Block,
}

impl Translator<'_> {
    /// Gives the value of a load.
    pub(super) fn access(&mut self, id: NodeId) -> Option<Value> {
        let Node { op, bank, ref args, exit, routing: Routing { pc, route } } = self.function[id];
        let (tag, aspect, displacement) = match op {
            Op::Load(tag, by) | Op::Store(tag, by) => (Some(tag), None, by),
            Op::Inspect(aspect, by) => (None, Some(aspect), by),
            _ => unreachable!("{op:?} is no access"),
        };
        let (terms, stored) = args.split_at(args.len() - usize::from(op.has_effect()));
        let site = Site { pc, route, tag, aspect, is_store: op.has_effect(), displacement };
        let position = self.accesses.len();
        self.accesses.push(site);
        let access = Access {
            site,
            offset: position as i32 * SITE_BYTES,
            index: match terms.first() {
                Some(&term) => self.value(term),
                None => self.int(0),
            },
            stored: stored.first().map(|&value| (self.value(value), self.function.known(value))),
            done: self.new_block(),
        };

        let (missed, has_pages) = (self.new_block(), route.contains(Route::PAGES));
        if route.elements().next().is_some() {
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
        self.exit_if(must_leave, exit.expect("an access can exit"), Why::Check);
        let loaded = (!site.is_store).then(|| self.read_value(0, ty(bank)));
        self.finish(access, loaded);
        self.is_cold = was_cold;

        self.switch_to(access.done, false);
        loaded.map(|_| self.cursor.func.dfg.append_block_param(access.done, ty(bank)))
    }

    fn finish(&mut self, access: Access, loaded: Option<Value>) {
        self.cursor.ins().jump(access.done, loaded.map(BlockArg::Value).as_slice());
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
                (Some(stored), _) => self.set_item(at, element, stored, missed),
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

    /// Goes to `missed` unless the value fits. It gives no value.
    fn set_item(
        &mut self,
        at: Value,
        element: Element,
        (value, known): (Value, Option<i64>),
        missed: Block,
    ) -> Option<Value> {
        let narrow = match element.bytes() {
            8 => value,
            _ if element.is_float() => self.cursor.ins().fdemote(F32, value),
            bytes => self.cursor.ins().ireduce([I8, I16, I32][bytes.ilog2() as usize], value),
        };
        if element.bytes() < 8 && !known.is_some_and(|bits| element.holds(bits as u64)) {
            let differs = if element.is_float() {
                let again = self.cursor.ins().fpromote(F64, narrow);
                self.cursor.ins().fcmp(FloatCC::NotEqual, again, value)
            } else {
                let ins = self.cursor.ins();
                let again = if element.holds(u64::MAX) {
                    ins.sextend(I64, narrow)
                } else {
                    ins.uextend(I64, narrow)
                };
                self.cursor.ins().icmp(IntCC::NotEqual, again, value)
            };
            self.branch_off(differs, missed);
        }
        self.cursor.ins().store(TRUSTED, narrow, at, 0);
        None
    }

    fn through_page(&mut self, access: Access, missed: Block) {
        const TAGS: i32 = offset_of!(Page, tags) as i32;
        const BITS: i32 = offset_of!(Page, bits) as i32;
        let (tables, address) = (self.tables(), self.address(access));
        let number = self.cursor.ins().ushr_imm_u(address, PAGE_BITS);
        self.miss_if(IntCC::UnsignedGreaterThanOrEqual, number, PAGES as i64, missed);
        let table = if access.site.is_store {
            offset_of!(Tables, writable)
        } else {
            offset_of!(Tables, readable)
        };
        let entry = self.element(tables, number, WORD as usize);
        let page = self.cursor.ins().load(I64, TRUSTED, entry, table as i32);
        self.miss_if(IntCC::Equal, page, 0, missed);

        let within = self.cursor.ins().band_imm_u(address, PAGE_CELLS as i64 - 1);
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
        let offset = match bytes {
            1 => position,
            _ => self.cursor.ins().ishl_imm_u(position, i64::from(bytes.ilog2())),
        };
        self.cursor.ins().iadd(first, offset)
    }
}
