//! Loads and stores of whole values: in fields, in buffers and in shared variables.

use super::sites::ITEM;
use super::{CAPACITY, LENGTH, START, SiteKind};
use crate::emit::{int, natural, when};
use crate::ir::{Action, Operand};
use crate::parallel::{Change, Origin};
use crate::refusal::Flow;
use crate::translator::Translator;
use crate::value::{Form, Kind, Reference, Sharing, SiteId, Value};
use xvm_bytecode::{BinaryOp, Condition, Tag};

/// The first cell of a value.
#[derive(Clone, Copy)]
pub struct Location {
    pub base: Operand,
    pub offset: Operand,
    /// The reference that keeps the cells allocated, if `base` is not that.
    pub holder: Option<Operand>,
}

impl Translator<'_> {
    fn leaf_address(&mut self, at: Location, position: usize) -> [Operand; 2] {
        [at.base, self.int_op(BinaryOp::Add, at.offset, Operand::int(position as i64))]
    }

    /// `action` is for the references in it.
    pub fn load(&mut self, at: Location, ty: &Value, action: Action) -> Value {
        let value = self.fresh(ty);
        for (position, (operand, site)) in value.leaves().into_iter().enumerate() {
            let reads =
                Vec::from_iter(self.leaf_address(at, position).into_iter().chain(at.holder));
            self.emit(
                site.map_or(Action::Load, |_| action.clone()),
                &reads,
                operand.reg().as_slice(),
            );
        }
        value
    }

    /// With `replaces`, the references that were there are given up.
    pub fn store(&mut self, at: Location, ty: &Value, value: &Value, replaces: bool) -> Flow<()> {
        let operands = self.coerce(value, ty)?.operands_for(ty);
        for (position, (operand, (_, site))) in operands.into_iter().zip(ty.leaves()).enumerate() {
            let mut reads =
                Vec::from_iter(self.leaf_address(at, position).into_iter().chain(at.holder));
            if site.is_some() && replaces {
                let old = self.new_register(site);
                self.emit(Action::LoadOwned, &reads, &[old]);
            }
            reads.insert(2, operand);
            self.emit(Action::Store, &reads, &[]);
        }
        Ok(())
    }

    /// Makes room for the value in a field, and gives the type that code can then rely on.
    fn admit(&mut self, site: SiteId, name: &str, value: &Value) -> Flow<Value> {
        let (id, ty) = self.make_room(site, name, value)?;
        self.rely_on(id);
        Ok(ty)
    }

    fn make_room(&mut self, site: SiteId, name: &str, value: &Value) -> Flow<(usize, Value)> {
        // A host's object may hold what only other code uses.
        if !self.is_obstacle(value) {
            self.check_usable(value)?;
        }
        self.note_escape(value)?;
        self.keep_texts(value);
        let id = self.field_id(site, name);
        Ok((id, self.widen(id, crate::flow::resolved(value).general_type())?))
    }

    fn keep_texts(&mut self, value: &Value) {
        self.kept_texts.extend(value.as_str().cloned());
        self.items(value).into_iter().flatten().for_each(|item| self.keep_texts(item));
    }

    /// `None` if nothing has been stored in it.
    pub fn field_type(&mut self, site: SiteId, name: &str) -> Option<Value> {
        let id = self.field_id(site, name);
        self.rely_on(id)
    }

    /// It is `Unbound` in an object that has not been given it, and `None` if none ever is.
    pub fn load_field(&mut self, object: Reference, name: &str) -> Flow<Option<Value>> {
        let id = self.field_id(object.site, name);
        if let SiteKind::Object(class) = self.heap.kind(object.site)
            && !self.classes[class].is_library
            && !self.classes[class].sure_fields.contains(name)
            && self.inferred[id].ty.is_some()
        {
            self.widen(id, Value::Unbound)?;
        }
        let Some(ty) = self.rely_on(id) else { return Ok(None) };
        let at = self.field_location(object, name, &ty)?;
        let value = self.load(at, &ty, Action::Load);
        Ok(Some(match object.sharing {
            _ if self.is_generator(object) => value,
            Sharing::Whole(root) => self.share(&value, Origin::Field(root, name.into()), name),
            sharing => crate::parallel::shared_as(&value, sharing),
        }))
    }

    pub fn store_field(&mut self, object: Reference, name: &str, value: &Value) -> Flow<()> {
        self.note_change(object, Change::Structure)?;
        self.note_field(object.site, name);
        let ty = self.admit(object.site, name, value)?;
        let at = self.field_location(object, name, &ty)?;
        self.store(at, &ty, value, true)
    }

    pub fn new_variable(&mut self, name: &str) -> Value {
        let site = self
            .heap
            .site(SiteKind::Variable, crate::translator::digest((self.routine.path, name)));
        Value::compound(Form::Boxed, [Value::Reference(self.new_object(site))])
    }

    pub fn load_boxed(&mut self, boxed: &Value, name: &str) -> Flow<Value> {
        let &Value::Reference(variable) = boxed else {
            unreachable!("a boxed variable is a reference")
        };
        Ok(self.load_field(variable, name)?.unwrap_or_default())
    }

    pub fn store_boxed(&mut self, boxed: &Value, name: &str, value: &Value) -> Flow<()> {
        let &Value::Reference(variable) = boxed else {
            unreachable!("a boxed variable is a reference")
        };
        self.store_field(variable, name, value)
    }

    /// A block of so many zeros, with one reference.
    pub fn new_block(&mut self, site: SiteId, cells: i64) -> Reference {
        let reg = self.new_register(Some(site));
        self.emit(Action::Allocate(Tag::Int, None), &[Operand::int(cells)], &[reg]);
        self.pass.layout.has_blocks = true;
        Reference { site, reg: Some(reg), sharing: Sharing::Private }
    }

    pub fn new_buffer(&mut self, key: u64) -> Reference {
        let site = self.heap.site(SiteKind::Buffer, key);
        self.new_block(site, 4)
    }

    pub fn buffer_length(&mut self, buffer: Reference) -> Value {
        natural(self.compute(Action::Load, &[buffer.operand(), LENGTH]))
    }

    pub fn item_type(&mut self, buffer: Reference) -> Option<Value> {
        self.field_type(buffer.site, ITEM)
    }

    pub fn item_location(&mut self, buffer: Reference, index: Operand, ty: &Value) -> Location {
        let base = self.compute(Action::Load, &[buffer.operand(), START]);
        let offset = self.int_op(BinaryOp::Mul, index, Operand::int(ty.leaves().len() as i64));
        Location { base, offset, holder: Some(buffer.operand()) }
    }

    pub fn load_item(&mut self, buffer: Reference, index: Operand, action: Action) -> Flow<Value> {
        let Some(ty) = self.item_type(buffer) else { return self.unreachable() };
        let at = self.item_location(buffer, index, &ty);
        let sharing = if matches!(buffer.sharing, Sharing::Whole(_)) {
            Sharing::Unknown
        } else {
            buffer.sharing
        };
        Ok(crate::parallel::shared_as(&self.load(at, &ty, action), sharing))
    }

    pub fn store_item(&mut self, buffer: Reference, index: Operand, value: &Value) -> Flow<()> {
        self.note_change(buffer, Change::Item)?;
        let ty = self.admit(buffer.site, ITEM, value)?;
        let at = self.item_location(buffer, index, &ty);
        self.store(at, &ty, value, true)
    }

    /// Makes the buffer longer by `count` items like this one, and gives the place of the first.
    pub fn extend_buffer(
        &mut self,
        buffer: Reference,
        count: Operand,
        item: &Value,
    ) -> Flow<(Location, Value)> {
        self.note_change(buffer, Change::Structure)?;
        let (ty, header) = (self.admit(buffer.site, ITEM, item)?, buffer.operand());
        let [length, capacity] =
            [LENGTH, CAPACITY].map(|field| self.compute(Action::Load, &[header, field]));
        let needed = self.int_op(BinaryOp::Add, length, count);
        let is_full = Value::scalar(
            Kind::Bool,
            self.test(when(Condition::Greater), int(needed), int(capacity)),
        );
        let (test, leaves) = (self.test_value(&is_full)?, ty.leaves());
        let are_all = |&tag: &Tag| {
            leaves.iter().all(|leaf| matches!(leaf.0, Operand::Const(zero) if zero.tag == tag))
        };
        let grow = self.growing_routine([Tag::Int, Tag::Double].into_iter().find(are_all));
        let reads = [header, needed, Operand::int(leaves.len() as i64)];
        let mut call = |this: &mut Self| {
            this.emit(Action::Call(grow), &reads, &[]);
            Ok(Value::None)
        };
        self.either(test, &mut call, &mut |_| Ok(Value::None))?;
        self.emit(Action::Store, &[header, LENGTH, needed], &[]);
        Ok((self.item_location(buffer, length, &ty), ty))
    }

    pub fn append_all(&mut self, buffer: Reference, items: &[Value]) -> Flow<()> {
        let Some(first) = items.first() else { return Ok(()) };
        // All are admitted first, so that the layout is settled before it is used.
        items.iter().try_for_each(|item| self.make_room(buffer.site, ITEM, item).map(drop))?;
        let (at, ty) = self.extend_buffer(buffer, Operand::int(items.len() as i64), first)?;
        let (base, width) = (self.binary_op(BinaryOp::Add, at.base, at.offset), ty.leaves().len());
        items.iter().enumerate().try_for_each(|(position, item)| {
            self.store(
                Location { base, offset: Operand::int((position * width) as i64), ..at },
                &ty,
                item,
                false,
            )
        })
    }

    pub fn pop_item(&mut self, buffer: Reference) -> Flow<Value> {
        self.note_change(buffer, Change::Structure)?;
        let length = self.compute(Action::Load, &[buffer.operand(), LENGTH]);
        let last = self.int_op(BinaryOp::Sub, length, Operand::int(1));
        self.emit(Action::Store, &[buffer.operand(), LENGTH, last], &[]);
        self.load_item(buffer, last, Action::LoadOwned)
    }
}
