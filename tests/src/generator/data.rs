//! A program's variables and arrays: where they lie, how they start and how they are shown.

use super::Generator;
use super::ints::INT_TYPES;
use super::loops::Span;
use super::value::{Class, Kind, MAX, MIN, Value};
use std::ops::Range;

// The low cells. Below these lies an array that overlaps the parameters' cells.
pub const LINK_CELLS: Range<usize> = 12..20;
pub const SCRATCH_CELL: usize = 20;
pub const EMPTY_CELL: usize = 21;
pub const CONSTANT_CELLS: Range<usize> = 22..300;
/// From here up to the arrays, each cell belongs to one statement.
const FIRST_PRIVATE_CELL: i128 = 300;
const FIRST_ARRAY_CELL: i128 = 1000;
/// Small arrays start here, and end within the first page.
const FIRST_SMALL_ARRAY_CELL: i128 = 600;

/// These registers and the three after hold words, and are also reached through register indexes.
pub const FIRST_POINTED_REGISTER: usize = 252;
pub const PAGE: i128 = 1024;
pub const CELL_LIMIT: i128 = 1 << 32;
/// Cells after each array, so that its pointer can move.
const SLACK: i128 = 8;

#[derive(Default)]
pub struct Data {
    pub variables: Vec<Value>,
    /// Targets of reductions, which a loop in lanes does not otherwise read.
    pub int_sums: Vec<Value>,
    pub int_folds: Vec<Value>,
    pub double_folds: Vec<Value>,
    pub arrays: Vec<Array>,
    /// Starts with no pages, and takes values of every type. Only a cell just written is read.
    pub blank: Option<Array>,
    /// A register that points into [`LINK_CELLS`], as each of those does.
    pub link: String,
    /// A register that holds a string.
    pub text: String,
    /// Whether the last cells are left to `ALLOC`.
    pub has_heap: bool,
    private_cells: i128,
}

#[derive(Clone)]
pub struct Array {
    pub base: i128,
    pub length: i128,
    pub class: Class,
    /// Points at `length` cells of this class: at first these, later perhaps another array's.
    pub pointer: Value,
    pub is_allocated: bool,
}

impl Array {
    /// Its length with the slack.
    pub fn capacity(&self) -> i128 {
        self.length + SLACK
    }

    pub fn cells(&self) -> String {
        format!("m{}-m{}", self.base, self.base + self.capacity() - 1)
    }
}

impl Data {
    /// The first of `count` cells that nothing else uses.
    pub fn private_cells(&mut self, count: i128) -> i128 {
        self.private_cells += count;
        FIRST_PRIVATE_CELL + self.private_cells - count
    }

    pub fn accumulators(&self) -> Vec<Value> {
        [&self.int_sums[..], &self.int_folds, &self.double_folds].concat()
    }
}

impl Generator {
    pub(super) fn lay_out_data(&mut self) {
        use Class as C;
        let ints = [C::BYTE, C::SMALL, C::POSITIVE, C::NEGATIVE, C::WORD, C::LARGE, C::WIDE];
        let others = [C::DOUBLE, C::DOUBLE, C::DOUBLE, C::EITHER];
        self.data.variables = self.registers("v", &[&ints[..], &others].concat());
        let pointed = (FIRST_POINTED_REGISTER..256).map(|r| Value::new(format!("r{r}"), C::WORD));
        self.data.variables.extend(pointed);
        self.data.int_sums = self.registers("sum", &[C::int(-(1 << 60), 1 << 60); 2]);
        self.data.int_folds = self.registers("fold", &[C::WIDE; 3]);
        self.data.double_folds = self.registers("total", &[C::DOUBLE; 3]);
        self.data.link = self.style.register("link");
        self.data.text = self.style.register("text");

        let int_class = self.dice.pick(&[C::BYTE, C::SMALL, C::WORD, C::WORD, C::WIDE]);
        let any = [int_class, int_class, C::BIT, C::POSITIVE, C::DOUBLE, C::DOUBLE, C::EITHER];
        let mut classes = vec![int_class, C::DOUBLE];
        classes.extend((0..self.dice.between(1, 4)).map(|_| self.dice.pick(&any)));
        let fits_one_page = self.dice.chance(12);
        self.data.has_heap = self.dice.chance(50);
        let mut heap_floor = CELL_LIMIT;
        let mut next = if fits_one_page { FIRST_SMALL_ARRAY_CELL } else { FIRST_ARRAY_CELL };
        if !fits_one_page && self.dice.chance(50) {
            self.data.blank = Some(self.array(next, 2500, C::WIDE));
            next += 2600;
        }
        for (position, &class) in classes.iter().enumerate() {
            let length = match position < 2 || self.dice.chance(70) {
                _ if fits_one_page => self.dice.between(20, 60),
                true => self.dice.pick(&[700, 1300, 2500, 2500, 5000, 5000, 9000]),
                false => self.dice.between(1, 70),
            };
            let is_last = position + 1 == classes.len();
            if self.data.has_heap && self.dice.chance(60) {
                heap_floor -= (length + SLACK + 8) / 8 * 8;
                let array = self.array(heap_floor, length, class);
                self.data.arrays.push(Array { is_allocated: true, ..array });
                continue;
            }
            let base = match self.dice.weighted(&[6, 2, 2, 2, 2]) {
                _ if fits_one_page => next,
                1 => (next / PAGE + 1) * PAGE,
                2 => (next / PAGE + 2) * PAGE - self.dice.between(1, 9),
                3 => next + self.dice.pick(&[1 << 16, 1 << 22, 1 << 29]),
                4 if is_last && !self.data.has_heap => CELL_LIMIT - length - SLACK,
                _ => next + self.dice.pick(&[0, 0, 1, 37]),
            };
            let array = self.array(base, length, class);
            self.data.arrays.push(array);
            next = base + length + SLACK;
        }
        if self.dice.chance(30) {
            let over_parameters = self.array(0, 4, Class { kind: Kind::Either, ..C::WIDE });
            self.data.arrays.push(over_parameters);
        }
    }

    fn registers(&mut self, stem: &str, classes: &[Class]) -> Vec<Value> {
        let name = |(n, &class)| Value::new(self.style.register(&format!("{stem}{n}")), class);
        classes.iter().enumerate().map(name).collect()
    }

    fn array(&mut self, base: i128, length: i128, class: Class) -> Array {
        let pointer = Value::new(self.style.register(&format!("array{base}")), Class::WIDE);
        Array { base, length, class, pointer, is_allocated: false }
    }

    /// Gives everything its first value.
    pub(super) fn fill_data(&mut self) {
        for variable in self.data.variables.clone() {
            self.removable(|this| this.scoped(|this| this.start_variable(&variable)));
        }
        for accumulator in self.data.accumulators() {
            let zero =
                if accumulator.class.is_int() { "0" } else { self.dice.pick(&["0.0", "-0.0"]) };
            self.removable(|this| emit!(this, "MOVE target='{accumulator}' source='#{zero}'"));
        }
        self.removable(|this| {
            for cell in LINK_CELLS {
                let next = this.dice.pick(&Vec::from_iter(LINK_CELLS));
                emit!(this, "STORE to='{cell}' from='#m{next}'");
            }
            emit!(this, "LOAD register='{}' index='{}'", this.data.link, LINK_CELLS.start);
        });
        self.removable(Self::assign_text);
        if let Some(Array { pointer, base, .. }) = self.data.blank.clone() {
            self.removable(|this| emit!(this, "MOVE target='{pointer}' source='#m{base}'"));
        }
        for array in self.data.arrays.clone() {
            self.removable(|this| this.scoped(|this| this.start_array(&array)));
        }
    }

    fn start_variable(&mut self, variable: &Value) {
        if variable.class == Class::POSITIVE {
            let default = self.dice.between(1, 1000);
            emit!(self, "INPUT name='n' type='int' to='{variable}' default='{default}'");
        } else {
            let value = self.constant_of(variable.class);
            emit!(self, "MOVE target='{variable}' source='{value}'");
        }
    }

    /// The type that it declares need not hold all of `class`.
    pub(super) fn allocate(&mut self, pointer: &Value, length: &str, class: Class) {
        let name = match class.kind {
            Kind::Double => self.dice.pick(&["double", "float32"]),
            _ if self.dice.chance(30) => "int",
            _ => self.dice.pick(&INT_TYPES).0,
        };
        emit!(self, "ALLOC pointer='{pointer}' length='{length}' type='{name}'");
    }

    fn start_array(&mut self, array: &Array) {
        let Array { base, class, pointer, .. } = array;
        let cells = array.cells();
        match array.is_allocated {
            true => self.allocate(pointer, &format!("#{}", array.capacity()), *class),
            false => emit!(self, "MOVE target='{pointer}' source='#m{base}'"),
        }
        // An array that starts narrow, or as one value, changes its form while a loop writes to it.
        let zero = if class.kind == Kind::Double { "#0.0" } else { "#0" };
        match self.dice.weighted(&[6, 1, 1]) {
            1 if class.contains(0) && array.is_allocated => return,
            1 | 2 if class.contains(0) => return emit!(self, "FILL to='{cells}' value='{zero}'"),
            _ => {}
        }
        let (shift, kind) = match class.kind {
            Kind::Double => (Value::new("#-0.5", *class), "double' mul='2".to_owned()),
            _ => {
                let low = class.low.max(MIN / 2);
                let count = (class.high - low + 1).min(MAX);
                (Value::new(format!("#{low}"), *class), format!("int' mul='{count}"))
            }
        };
        emit!(self, "RANDOM to='{cells}' type='{kind}'");
        if shift.operand != "#0" {
            self.plain_loop(Span::from_zero(array.capacity()), |this, at| {
                let drawn = this.load(&format!("index='{base}' offset='{at}'"), *class);
                let shifted = this.binary("ADD", drawn, shift, *class);
                emit!(this, "STORE to='{base}' offset='{at}' from='{shifted}'");
            });
        }
        // A few edge values, and doubles among ints, for a loop to meet once it is up to speed.
        for _ in 0..self.dice.between(0, 6) {
            let cell = base + self.dice.between(0, array.length.min(1200));
            self.removable(|this| {
                let value = this.constant_of(*class);
                emit!(this, "STORE to='{cell}' from='{value}'");
            });
        }
    }

    /// Shows most variables and the flag, and perhaps what the temporaries were left holding. What
    /// is not shown may be dead, which an optimiser treats differently.
    pub(super) fn show_registers(&mut self) {
        let mut registers = [self.data.variables.clone(), self.data.accumulators()].concat();
        registers.push(Value::new(&self.data.link, Class::WIDE));
        let temporaries = self.dice.pick(&[0, 0, 8, 30]);
        self.scoped(|this| registers.extend((0..temporaries).map(|_| this.temporary(Class::WIDE))));
        let share = self.dice.pick(&[100, 100, 70]);
        for register in registers {
            if self.dice.chance(share) {
                self.removable(|this| emit!(this, "SHOW text='{register}' from='{register}'"));
            }
        }
        for jump in ["JGR", "JLT", "JEQ"] {
            if self.dice.chance(30) {
                self.removable(|this| {
                    let skip = this.label("flag");
                    emit!(this, "{jump} to='{skip}'");
                    emit!(this, "SHOW text='not {jump}'");
                    emit!(this, "LABEL name='{skip}'");
                });
            }
        }
    }

    /// Shows each part of the disk with a chance of `percent`.
    pub(super) fn show_arrays(&mut self, percent: u32) {
        let arrays = self.data.arrays.iter().chain(&self.data.blank);
        let mut parts: Vec<String> = arrays.map(Array::cells).collect();
        parts.push(format!("m0-m{EMPTY_CELL}"));
        parts.push(format!("m{FIRST_PRIVATE_CELL}-m{}", self.data.private_cells(1)));
        for cells in parts {
            if self.dice.chance(percent) {
                self.removable(|this| emit!(this, "SHOW text='{cells}' from='{cells}'"));
            }
        }
    }
}
