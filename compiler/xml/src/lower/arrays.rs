//! The elements that reach cells, and those that make, take and give arrays.

use super::Lowering;
use crate::operand::Scope;
use crate::problem::Problem;
use crate::table::Key;
use xvm_bytecode::walk::Access::{Read, Write};
use xvm_bytecode::*;

impl Lowering<'_, '_, '_> {
    #[inline]
    pub(super) fn load(&mut self) -> Option<Instr> {
        if self.is_indexed() {
            let (cell, target) = (self.indexed(), self.reg(Key::Register));
            return Some(Instr::LoadIndexed { target: target?, cell: cell? });
        }
        let address = self.address(Key::Index, Key::Pointer);
        Some(match (self.reg(Key::Register), self.reg(Key::RegPointed)) {
            (Some(target), _) => Instr::Load { target, address: address? },
            (_, pointer) => Instr::LoadPointed { pointer: pointer?, address: address? },
        })
    }

    #[inline]
    pub(super) fn store(&mut self) -> Option<Instr> {
        if self.is_indexed() {
            let cell = self.indexed();
            let (source, convert) = self.stored_value()?;
            return Some(Instr::StoreIndexed { cell: cell?, source, convert });
        }
        let address = self.address(Key::To, Key::ToPointed);
        let (source, convert) = self.stored_value()?;
        Some(Instr::Store { address: address?, source, convert })
    }

    #[inline]
    fn address(&mut self, cell: Key, pointer: Key) -> Option<Address> {
        let base = self.read(cell, Scope::cell).or(self.read(pointer, Scope::pointer));
        let offset = self.src(Key::Offset).unwrap_or_else(|| self.int(0));
        Some(Address { base: base?, offset })
    }

    #[inline]
    fn is_indexed(&self) -> bool {
        self.element.get(Key::Array).or(self.element.get(Key::At)).is_some()
    }

    fn indexed(&mut self) -> Option<Box<Indexed>> {
        let (array, at) = (self.ranges(Key::Array, Read).pop(), self.src(Key::At));
        if let Some(key) = [Key::Array, Key::At].into_iter().find(|&key| self.element.lacks(key)) {
            return self.fail(self.element.missing(&[key]));
        }
        let (start, length) = match array? {
            Range::Pointed { start, length } => (start, length),
            Range::Cells { first, last } => {
                let parts = [Value::cell(first.into()), Value::int(i64::from(last - first) + 1)];
                parts.map(|value| RangePart::Src(self.scope.pools.immediate(value))).into()
            }
            _ => unreachable!("the form takes only cells"),
        };
        Some(Box::new(Indexed { start, length, at: at? }))
    }

    pub(super) fn allocate(&mut self) -> Option<Instr> {
        let (target, length) = (self.reg(Key::Pointer), self.src(Key::Length));
        let (tag, data_type) = self.number_type()?;
        Some(Instr::Allocate { target: target?, length: length?, tag, data_type })
    }

    pub(super) fn input(&mut self) -> Option<Instr> {
        let (types, to) = (self.number_type(), self.range(Key::To));
        let (tag, data_type) = (types.map(|it| it.0), types.and_then(|it| it.1));
        let start = self
            .src(Key::At)
            .map(ArrayStart::At)
            .or(self.reg(Key::Pointer).map(ArrayStart::Allocated));
        let [count, columns, axes] = [Key::Count, Key::Columns, Key::Axes].map(|key| self.reg(key));
        let shape = self.ranges(Key::Shape, Write);
        let default = tag.and_then(|tag| {
            self.read(Key::Default, |scope, text, _| {
                Ok(scope.pools.constant(number::parse(text, tag)?))
            })
        });
        let (lacks_count, lacks_shape) =
            (self.element.lacks(Key::Count), self.element.lacks(Key::Shape));
        let shape = match (to, start, count) {
            (Some(_), ..) if let Some(data_type) = data_type => {
                let problem = Problem::new(format!("`{data_type}` is the type of an array"));
                return self.fail(problem.help("one number is an `int` or a `double`"));
            }
            (Some(to), ..) => InputShape::Scalar { to, default },
            (_, Some(_), _) if lacks_count && lacks_shape => {
                return self.fail(self.element.missing(&[Key::Count, Key::Shape]));
            }
            _ if axes.is_some() && lacks_shape => {
                return self.fail(self.element.missing(&[Key::Shape]));
            }
            (_, Some(ArrayStart::At(at)), Some(count)) if lacks_shape && data_type.is_none() => {
                InputShape::Array { at, count, columns }
            }
            _ => InputShape::Shaped(Box::new(ArrayInput {
                start: start?,
                count,
                columns,
                shape,
                axes,
                data_type,
            })),
        };
        let (name, help) = (self.text(Key::Name)?, self.text(Key::Help));
        Some(Instr::Input(Box::new(Input { name, tag: tag?, help, shape })))
    }

    pub(super) fn output(&mut self) -> Option<Instr> {
        let from = self.ranges(Key::From, Read);
        let columns = self.src(Key::Columns).unwrap_or_else(|| self.int(1));
        let shape = self.read(Key::Shape, Scope::srcs).unwrap_or_default();
        let data_type = self.data_type();
        let output = Output { name: self.text(Key::Name)?, from, columns };
        Some(match (shape.len(), data_type) {
            (0, None) => Instr::Output(Box::new(output)),
            (..=MAX_AXES, _) => {
                Instr::OutputShaped(Box::new(ShapedOutput { output, shape, data_type }))
            }
            _ => return self.fail(Problem::new(format!("an array has at most {MAX_AXES} axes"))),
        })
    }
}
