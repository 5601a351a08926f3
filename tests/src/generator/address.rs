//! Reading what is in scope, and reaching the cells of arrays.

use super::Generator;
use super::data::{Array, CELL_LIMIT, LINK_CELLS};
use super::ints::Arithmetic;
use super::value::{Class, Kind, Value};

/// One cell, and what it may hold.
pub struct Address {
    base: Base,
    offset: Option<Value>,
    pub class: Class,
}

enum Base {
    Cell(i128),
    Pointer(Value),
    /// A range, which the offset must lie in.
    Array(String),
}

impl Address {
    pub fn is_checked(&self) -> bool {
        matches!(self.base, Base::Array(_))
    }

    pub fn load_attributes(&self) -> String {
        self.attributes("index", "pointer")
    }

    pub fn store_attributes(&self) -> String {
        self.attributes("to", "topointed")
    }

    fn attributes(&self, fixed: &str, pointed: &str) -> String {
        let offset = self.offset.as_ref().map(|offset| format!(" offset='{offset}'"));
        let base = match &self.base {
            Base::Array(cells) => {
                let at = self.offset.as_ref().expect("a cell of an array has a position");
                return format!("array='{cells}' at='{at}'");
            }
            Base::Cell(cell) => format!("{fixed}='{cell}'"),
            Base::Pointer(pointer) => format!("{pointed}='{pointer}'"),
        };
        base + &offset.unwrap_or_default()
    }
}

impl Generator {
    /// A register, a constant or a load.
    pub(super) fn leaf(&mut self, kind: Kind) -> Value {
        let of_kind = |value: &Value| value.class.kind == kind;
        let found = match self.dice.weighted(&[12, 8, 8, 3, 2, 1]) {
            0 if self.scope.temporaries < 90 => {
                self.some_array(|class| class.kind == kind).map(|array| {
                    let address = self.address_in(&array);
                    self.load(&address.load_attributes(), address.class)
                })
            }
            1 => self.dice.pick_where(&self.scope.locals, of_kind),
            3 => Some(self.constant_of(if kind == Kind::Double {
                Class::DOUBLE
            } else {
                Class::SMALL
            })),
            4 if !self.scope.in_lanes => self.dice.pick_where(&self.data.accumulators(), of_kind),
            5 if kind == Kind::Int => Some(self.int_from_index()),
            _ => None,
        };
        found
            .or_else(|| self.dice.pick_where(&self.data.variables, of_kind))
            .expect("there is a variable of every kind")
    }

    fn int_from_index(&mut self) -> Value {
        let link = Value::new(&self.data.link, Class::WIDE);
        match self.dice.pick_where(&self.scope.cursors, |_| true) {
            Some(cursor) => {
                self.binary("SUB", cursor.pointer, link, Class::int(-CELL_LIMIT, CELL_LIMIT))
            }
            None => self.convert(link, "int", Class::int(0, LINK_CELLS.end as i128)),
        }
    }

    /// Usually one that the innermost loop can walk through without wrapping round.
    fn some_array(&mut self, suits: impl Fn(Class) -> bool) -> Option<Array> {
        let counter = self.scope.counters.last().filter(|_| self.dice.chance(80));
        let width = counter.map_or(0, |counter| counter.value.class.width());
        let arrays = &self.data.arrays;
        self.dice
            .pick_where(arrays, |array| suits(array.class) && array.length > width)
            .or_else(|| self.dice.pick_where(arrays, |array| suits(array.class)))
    }

    pub(super) fn any_address(&mut self) -> Address {
        let array = self.some_array(|_| true).expect("there are arrays");
        self.address_in(&array)
    }

    /// A cell of `array`, or of one like it.
    pub(super) fn address_in(&mut self, array: &Array) -> Address {
        let class = array.class;
        let cursor = self.dice.pick_where(&self.scope.cursors, |cursor| cursor.class == class);
        if let Some(cursor) = cursor.filter(|_| self.dice.chance(70)) {
            let offset = self.dice.between(cursor.reach.low.max(-3), cursor.reach.high.min(3));
            let offset = (offset != 0 && self.dice.chance(50)).then(|| self.int(offset).kept());
            return Address { base: Base::Pointer(cursor.pointer), offset, class };
        }
        let offset = match self.dice.weighted(&[16, 2, 3]) {
            0 => self.strided_offset(array.length),
            1 => None,
            _ => Some(self.value_of(Class::int(0, array.length - 1), 1)),
        };
        let Some(offset) = offset else {
            // A fixed cell, most often one that the strided accesses also reach.
            let last = self.dice.pick(&[3, 3, 600]).min(array.length - 1);
            let cell = array.base + self.dice.between(0, last);
            return Address { base: Base::Cell(cell), offset: None, class };
        };
        let (base, offset) = if self.dice.chance(self.style.original) {
            (Base::Pointer(self.pointer_into(array, offset)), None)
        } else if self.dice.weighted(&[5, 2]) == 1 {
            let length = self.int(array.length);
            (Base::Array(format!("{}[{length}]", array.pointer)), Some(offset))
        } else if self.dice.chance(25) {
            (Base::Cell(array.base), Some(offset))
        } else {
            (Base::Pointer(array.pointer.clone()), Some(offset))
        };
        Address { base, offset, class }
    }

    /// A register that points `offset` cells into the array.
    pub(super) fn pointer_into(&mut self, array: &Array, offset: Value) -> Value {
        match self.dice.weighted(&[8, 2, 1]) {
            0 => self.binary("ADD", array.pointer.clone(), offset, Class::WIDE),
            1 => self.binary("ADD", offset, array.pointer.clone(), Class::WIDE),
            _ => {
                let number = self.plus(offset, array.base);
                self.convert(number, "index", Class::WIDE)
            }
        }
    }

    /// An offset below `length` that moves evenly with a loop. Most start near 0, so that the
    /// accesses of one loop overlap at small distances.
    fn strided_offset(&mut self, length: i128) -> Option<Value> {
        let counter = match self.dice.chance(85) {
            true => self.scope.counters.last().map(|counter| counter.value.clone()),
            false => None,
        };
        let counter = counter.or_else(|| self.narrow_local(length))?;
        let width = |value: &Value| value.class.width();
        if width(&counter) >= length || !counter.class.within(Class::WORD) {
            return Some(self.fit(counter, Class::int(0, length - 1)));
        }
        let stride = [1, -1, 2, 3, -2, 7, 64, 1024][self.dice.weighted(&[20, 3, 3, 1, 1, 1, 1, 1])];
        let stride = if width(&counter) * i128::abs(stride) < length { stride } else { 1 };
        let mut offset = self.times(counter, stride);
        if offset.class.within(Class::int(0, length / 4)) && self.dice.chance(8) {
            // A stride that is known only when the loop starts.
            let factor = self.narrow_local(4).filter(|it| it.class.within(Class::int(0, 3)));
            let factor = factor.unwrap_or_else(|| {
                let variable =
                    self.dice.pick_where(&self.data.variables, |it| it.class == Class::BYTE);
                self.binary(
                    "AND",
                    variable.expect("there is one"),
                    Value::new("#3", Class::int(3, 3)),
                    Class::int(0, 3),
                )
            });
            offset = self.arithmetic(Arithmetic::Mul, offset, factor);
        }
        if let Some(row) =
            self.narrow_local(length - width(&offset)).filter(|_| self.dice.chance(30))
        {
            let row_length = width(&offset) + 1;
            let fits = (width(&row) + 1) * row_length <= length;
            let row = self.times(row, if fits { row_length } else { 1 });
            offset = self.arithmetic(Arithmetic::Add, row, offset);
        }
        if offset.class.within(Class::int(0, length - 1)) && self.dice.chance(55) {
            return Some(offset);
        }
        let room = length - 1 - width(&offset);
        let reach = self.dice.pick(&[1, 2, 4, 9, 300, room]);
        let shift = self.dice.between(0, reach.min(room)) - offset.class.low;
        Some(self.plus(offset, shift))
    }

    /// An int in scope that takes at most `count` values.
    fn narrow_local(&mut self, count: i128) -> Option<Value> {
        self.dice.pick_where(&self.scope.locals, |Value { class, .. }| {
            class.is_int() && class.within(Class::WORD) && class.width() < count
        })
    }
}
