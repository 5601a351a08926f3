//! The routines that make, grow and free blocks. Most are written last, when all layouts are known.

use super::{CAPACITY, COUNT, FIRST_GLOBAL, HEAP_START, LENGTH, Location, START, SiteKind};
use crate::emit::when;
use crate::ir::{Action, Label, NULL, Operand, RoutineId, Word};
use crate::refusal::Flow;
use crate::translator::{Context, Translator};
use crate::value::{Reference, Sharing, SiteId, Value};
use foldhash::HashMap;
use indexmap::IndexMap;
use std::rc::Rc;
use xvm_bytecode::{BinaryOp, Condition, DataType, Tag};

#[derive(Default)]
pub struct HeapLayout {
    objects: HashMap<SiteId, ObjectLayout>,
    constructors: IndexMap<SiteId, RoutineId>,
    growers: HashMap<Option<Tag>, RoutineId>,
    pub has_blocks: bool,
    pub(super) pool: super::pool::Pool,
}

#[derive(Clone, Default)]
struct ObjectLayout {
    offsets: HashMap<Rc<str>, i64>,
    cells: i64,
    /// The offset of each reference, and what it refers to.
    references: Vec<(i64, SiteId)>,
    /// The offset of the tag of each field that may be unbound, and the tag that says so.
    unbound: Vec<(i64, i64)>,
}

impl HeapLayout {
    pub fn is_used(&self) -> bool {
        self.has_blocks || !self.constructors.is_empty()
    }
}

impl Translator<'_> {
    pub(super) fn field_location(
        &mut self,
        object: Reference,
        name: &str,
        ty: &Value,
    ) -> Flow<Location> {
        let layout = self.pass.layout.objects.entry(self.heap.find(object.site)).or_default();
        let offset = *layout.offsets.entry(name.into()).or_insert_with(|| {
            let (leaves, first) = (ty.leaves(), layout.cells + 1);
            layout.references.extend(
                (first..).zip(&leaves).filter_map(|(offset, leaf)| Some((offset, leaf.1?))),
            );
            if let Value::Union(_, members) = ty
                && let Some(tag) = members.iter().position(|it| *it == Value::Unbound)
            {
                layout.unbound.push((first, tag as i64));
            }
            layout.cells += leaves.len() as i64;
            first
        });
        if layout.cells >= i64::from(FIRST_GLOBAL / 2) {
            return self.refuse(
                "this object has too many fields",
                "keep some of them in a list or an array",
            );
        }
        Ok(Location { base: object.operand(), offset: Operand::int(offset), holder: None })
    }

    pub fn new_object(&mut self, site: SiteId) -> Reference {
        let known = self.pass.layout.constructors.get(&site).copied();
        let constructor = known.unwrap_or_else(|| self.reserve_routine());
        self.pass.layout.constructors.insert(site, constructor);
        let reg = self.new_register(Some(site));
        self.emit(Action::Call(constructor), &[], &[reg]);
        Reference { site, reg: Some(reg), sharing: Sharing::Private }
    }

    /// A routine of the library whose parameters are not counted.
    pub(super) fn support_routine<const N: usize>(
        &mut self,
        id: RoutineId,
        name: &str,
        write: impl FnOnce(&mut Self, [Operand; N]),
    ) -> RoutineId {
        self.write_routine((id, name.into(), None), (Context::default(), 0), |this, params| {
            params.extend((0..N).map(|_| this.new_register(None)));
            write(this, std::array::from_fn(|position| Operand::Reg(params[position])));
            this.emit(Action::Return, &[], &[]);
        });
        id
    }

    /// Writes code that is skipped if the comparison holds.
    pub(super) fn unless(
        &mut self,
        condition: Condition,
        operands: [Operand; 2],
        write: impl FnOnce(&mut Self),
    ) {
        let end: Label = self.new_label();
        self.emit(Action::Branch(when(condition), end), &operands, &[]);
        write(self);
        self.emit(Action::Label(end), &[], &[]);
    }

    /// `tag` is that of all the items' cells, if they are numbers of one type. Each kind starts as
    /// it will be held, or hot code would be compiled anew whenever that changes.
    pub(super) fn growing_routine(&mut self, tag: Option<Tag>) -> RoutineId {
        if let Some(&known) = self.pass.layout.growers.get(&tag) {
            return known;
        }
        let id = self.reserve_routine();
        self.pass.layout.growers.insert(tag, id);
        self.support_routine(id, "list.grow", |this, [header, needed, width]| {
            let old = this.compute(Action::Load, &[header, CAPACITY]);
            let doubled = this.int_op(BinaryOp::Mul, old, Operand::int(2));
            let capacity = [needed, Operand::int(4)]
                .into_iter()
                .fold(doubled, |a, b| this.int_op(BinaryOp::Max, a, b));
            let cells = this.int_op(BinaryOp::Mul, capacity, width);
            let held = if tag == Some(Tag::Double) { DataType::Float64 } else { DataType::Int64 };
            let start = this.compute(Action::Allocate(held.tag(), Some(held)), &[cells]);
            if tag.is_none() {
                let unused = Operand::Const(Word::cell(HEAP_START.into()));
                this.emit(Action::Copy, &[start, unused, cells], &[]);
            }
            this.unless(Condition::Equal, [old, Operand::int(0)], |this| {
                let (items, cells) = (
                    this.compute(Action::Load, &[header, START]),
                    this.int_op(BinaryOp::Mul, old, width),
                );
                this.emit(Action::Copy, &[start, items, cells], &[]);
                this.emit(Action::Free, &[items], &[]);
            });
            this.emit(Action::Store, &[header, START, start], &[]);
            this.emit(Action::Store, &[header, CAPACITY, capacity], &[]);
        })
    }

    /// Gives the routine that adds a reference, and for each site the one that takes one away.
    pub fn finish_heap(&mut self) -> (RoutineId, HashMap<SiteId, RoutineId>) {
        for (site, id) in self.pass.layout.constructors.clone() {
            self.constructor(site, id);
        }
        self.finish_pool();
        let id = self.reserve_routine();
        let retain = self.support_routine(id, "retain", |this, [block]| {
            let count = this.compute(Action::Load, &[block, COUNT]);
            let count = this.int_op(BinaryOp::Add, count, Operand::int(1));
            this.emit(Action::Store, &[block, COUNT, count], &[]);
        });
        let (mut release, mut shared, mut next) = (HashMap::default(), HashMap::default(), 0);
        while let Some(routine) = self.pass.routines.get(next) {
            for site in
                Vec::from_iter(routine.registers.iter().filter_map(|register| register.site))
            {
                let routine = release.get(&site).copied().unwrap_or_else(|| {
                    let contents = self.contents(site);
                    *shared
                        .entry(contents)
                        .or_insert_with_key(|contents| self.releasing_routine(contents))
                });
                release.insert(site, routine);
            }
            next += 1;
        }
        (retain, release)
    }

    fn constructor(&mut self, site: SiteId, id: RoutineId) {
        let layout = self.pass.layout.objects.get(&site).cloned().unwrap_or_default();
        let name = match self.heap.kind(site) {
            SiteKind::Object(class) => self.classes[class].name,
            _ => "variable",
        };
        self.support_routine(id, &format!("{name}.new"), |this, []| {
            let block =
                this.compute(Action::Allocate(Tag::Int, None), &[Operand::int(layout.cells + 1)]);
            for (offset, tag) in layout.unbound {
                this.emit(Action::Store, &[block, Operand::int(offset), Operand::int(tag)], &[]);
            }
            for (offset, _) in layout.references {
                this.emit(Action::Store, &[block, Operand::int(offset), Operand::Const(NULL)], &[]);
            }
            this.emit(Action::Return, &[block], &[]);
        });
    }

    fn contents(&self, site: SiteId) -> Contents {
        match self.heap.kind(site) {
            SiteKind::Memory => Contents::Numbers,
            SiteKind::Buffer => {
                let leaves = self.known_item_type(site).map(Value::leaves).unwrap_or_default();
                let references = Vec::from_iter(
                    (0..).zip(&leaves).filter_map(|(offset, leaf)| Some((offset, leaf.1?))),
                );
                Contents::Items {
                    width: if references.is_empty() { 0 } else { leaves.len() as i64 },
                    references,
                }
            }
            _ => Contents::Fields(
                self.pass
                    .layout
                    .objects
                    .get(&site)
                    .map(|it| it.references.clone())
                    .unwrap_or_default(),
            ),
        }
    }

    fn releasing_routine(&mut self, contents: &Contents) -> RoutineId {
        let id = self.reserve_routine();
        self.support_routine(id, "release", |this, [block]| {
            let count = this.compute(Action::Load, &[block, COUNT]);
            this.unless(Condition::Equal, [count, Operand::int(0)], |this| {
                let count = this.int_op(BinaryOp::Sub, count, Operand::int(1));
                this.emit(Action::Store, &[block, COUNT, count], &[]);
                this.emit(Action::Return, &[], &[]);
            });
            match contents {
                Contents::Fields(references) => this.drop_references(block, references),
                Contents::Numbers => {
                    if this.has_pool() {
                        this.return_if_pooled(block);
                    }
                    let start = this.compute(Action::Load, &[block, START]);
                    this.emit(Action::Free, &[start], &[]);
                }
                Contents::Items { width, references } => {
                    let capacity = this.compute(Action::Load, &[block, CAPACITY]);
                    this.unless(Condition::Equal, [capacity, Operand::int(0)], |this| {
                        this.free_items(block, *width, references)
                    });
                }
            }
            this.emit(Action::Free, &[block], &[]);
        })
    }

    fn free_items(&mut self, block: Operand, width: i64, references: &[(i64, SiteId)]) {
        let start = self.compute(Action::Load, &[block, START]);
        if width > 0 {
            let (left, again) = (self.new_register(None), self.new_label());
            self.emit(Action::Load, &[block, LENGTH], &[left]);
            self.emit(Action::Label(again), &[], &[]);
            self.unless(Condition::Equal, [Operand::Reg(left), Operand::int(0)], |this| {
                this.emit(
                    Action::Binary(BinaryOp::Sub),
                    &[Operand::Reg(left), Operand::int(1)],
                    &[left],
                );
                let offset = this.int_op(BinaryOp::Mul, Operand::Reg(left), Operand::int(width));
                let item = this.binary_op(BinaryOp::Add, start, offset);
                this.drop_references(item, references);
                this.emit(Action::Jump(again), &[], &[]);
            });
        }
        self.emit(Action::Free, &[start], &[]);
    }

    /// A reference that is taken and never read is released.
    fn drop_references(&mut self, base: Operand, references: &[(i64, SiteId)]) {
        for &(offset, site) in references {
            let taken = self.new_register(Some(site));
            self.emit(Action::LoadOwned, &[base, Operand::int(offset)], &[taken]);
        }
    }
}

/// What has to be freed with a block.
#[derive(PartialEq, Eq, Hash)]
enum Contents {
    Numbers,
    Items { width: i64, references: Vec<(i64, SiteId)> },
    Fields(Vec<(i64, SiteId)>),
}
