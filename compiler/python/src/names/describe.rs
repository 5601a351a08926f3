//! Tells the debugger where the program's variables are.

use crate::flow::{Slot, resolved};
use crate::ir::{Action, Operand, Word};
use crate::translator::Translator;
use crate::value::{Form, Kind, Scalar, Value};
use std::rc::Rc;
use xvm_bytecode::{DataType, Layout, Place};

/// The places of one variable's leaves.
struct Places {
    found: Vec<Operand>,
    /// For a global, whose "registers" are its cells.
    are_cells: bool,
}

impl Places {
    fn add(&mut self, reg: Option<u32>) -> Option<Place> {
        self.found.push(if self.are_cells {
            Operand::Const(Word::cell(reg?.into()))
        } else {
            Operand::Reg(reg?)
        });
        Some(Place::Cell(self.found.len() as u32 - 1))
    }

    fn all(&mut self, values: &[Value]) -> Option<Vec<Place>> {
        values.iter().map(|value| self.add(value.as_scalar()?.reg)).collect()
    }
}

fn data_type(kind: Kind) -> Option<DataType> {
    if kind == Kind::Bool { Some(DataType::Bool) } else { kind.data_type() }
}

impl Translator<'_> {
    pub fn describe_variable(&mut self, slot: Slot) {
        if slot.0 == 0 && !self.routine.frames[0].is_library {
            self.describe(self.routine.frames[0].names[slot.1], &self.slot(slot).clone(), false);
        }
    }

    /// `is_only_home` is false where the top level also has it in registers.
    pub(super) fn describe_global(&mut self, global: usize, name: &str, is_only_home: bool) {
        let Some((ty, mut cell)) = self.global_places(global) else { return };
        let placed = ty.map(&mut |mut leaf| {
            *leaf.reg() = (!leaf.is_constant()).then_some(cell);
            cell += u32::from(!leaf.is_constant());
        });
        if is_only_home || !placed.leaves().is_empty() {
            self.describe(name, &placed, true);
        }
    }

    fn describe(&mut self, name: &str, value: &Value, are_cells: bool) {
        if matches!(
            value,
            Value::Module(_)
                | Value::Class(_)
                | Value::Foreign(_)
                | Value::Compound(Form::Function(_), _)
        ) {
            return;
        }
        let mut places = Places { found: Vec::new(), are_cells };
        let layout = self.layout(value, &mut places);
        self.emit(Action::Describe(Rc::new((name.into(), layout))), &places.found, &[]);
    }

    fn layout(&self, value: &Value, places: &mut Places) -> Layout {
        let known = match resolved(value) {
            &Value::Scalar(Scalar { kind, reg, .. }) if reg.is_some() => {
                places.add(reg).map(|place| Layout::Number { place, data_type: data_type(kind) })
            }
            Value::Scalar(scalar) => scalar
                .constant()
                .map(|word| Layout::Described(xvm_bytecode::number::display(word).to_string())),
            Value::None => Some(Layout::Described("None".into())),
            Value::Str(text) => Some(Layout::Described(crate::text::repr(text))),
            Value::Compound(Form::Complex(_), parts) => {
                places.all(parts).map(|it| Layout::Complex { parts: [it[0], it[1]] })
            }
            value if let Some(items) = self.items(value) => {
                Some(Layout::Tuple(items.iter().map(|it| self.layout(it, places)).collect()))
            }
            &Value::Compound(Form::Record(class), ref fields) => {
                self.record_layout(self.classes[class].name, fields, places)
            }
            _ => None,
        };
        known.unwrap_or_else(|| Layout::Described(format!("<{}>", self.type_name(value))))
    }

    fn record_layout(&self, class: &str, fields: &[Value], places: &mut Places) -> Option<Layout> {
        match (class, fields) {
            ("list", [Value::Reference(buffer)]) => {
                let kind = self.known_item_type(buffer.site)?.as_scalar()?.kind;
                Some(Layout::List { header: places.add(buffer.reg)?, data_type: data_type(kind) })
            }
            ("ndarray", [_, start, shape, steps, Value::Compound(_, name)]) => {
                Some(Layout::Array {
                    data_type: name[0].as_str()?.parse().ok()?,
                    start: places.add(start.as_scalar()?.reg)?,
                    shape: places.all(self.items(shape)?)?,
                    steps: places.all(self.items(steps)?)?,
                })
            }
            _ => None,
        }
    }
}
