//! Expressions that give ints. The bounds of the operands decide what keeps each one from failing.

use super::Generator;
use super::value::{Class, Kind, MAX, MIN, Value};

pub const INT_TYPES: [(&str, Class); 8] = [
    ("bool", Class::BIT),
    ("int8", Class::int(-128, 127)),
    ("uint8", Class::BYTE),
    ("int16", Class::int(-(1 << 15), (1 << 15) - 1)),
    ("uint16", Class::int(0, (1 << 16) - 1)),
    ("int32", Class::int(-(1 << 31), (1 << 31) - 1)),
    ("uint32", Class::int(0, (1 << 32) - 1)),
    ("int64", Class::WIDE),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Arithmetic {
    Add,
    Sub,
    Mul,
}

impl Generator {
    /// An expression of at most `depth` operations in a row, cut to fit `class`.
    pub(super) fn value_of(&mut self, class: Class, depth: u32) -> Value {
        let value = match class.kind {
            Kind::Double => return self.double_expression(depth),
            Kind::Int => self.int_expression(depth),
            Kind::Either => self.either_expression(depth),
        };
        self.fit(value, class)
    }

    pub(super) fn constant_of(&mut self, class: Class) -> Value {
        if class.kind == Kind::Double || class.kind == Kind::Either && self.dice.chance(40) {
            return self.double_constant();
        }
        let int = self.interesting_int();
        let int = if class.contains(int) { int } else { self.dice.between(class.low, class.high) };
        self.int(int)
    }

    fn interesting_int(&mut self) -> i128 {
        let int = match self.dice.weighted(&[10, 4, 4, 2, 2]) {
            0 => self.dice.between(-3, 10),
            1 => self.dice.between(-1000, 1000),
            2 => (1 << self.dice.between(1, 62)) + self.dice.between(-1, 1),
            3 => self.dice.pick(&[MIN, MIN + 1, MAX, MAX - 1, -1, 1 << 31, 1 << 32, (1 << 53) + 1]),
            _ => self.dice.pick(&[48271, 1_000_000_007, 2_147_483_647, 6_364_136_223_846_793_005]),
        };
        if int != MIN && self.dice.chance(10) { -int } else { int }
    }

    pub(super) fn int_expression(&mut self, depth: u32) -> Value {
        if depth == 0 || self.dice.chance(15) {
            return self.leaf(Kind::Int);
        }
        let first = self.int_expression(depth - 1);
        match self.dice.weighted(&[16, 6, 4, 3, 2, 2, 2, 1, 2, 2, 2, 2, 2]) {
            0 => {
                let second = self.second_int(depth);
                self.any_arithmetic(first, second)
            }
            1 => self.divide(first),
            2 => self.bitwise(first, depth),
            3 => self.shift(first),
            4 => {
                let (name, second) = (self.dice.pick(&["MIN", "MAX"]), self.second_int(depth));
                self.extreme(name, first, second)
            }
            5 => self.change_sign(first),
            6 => self.int_chain(first),
            7 => {
                let base = self.fit(first, Class::int(-9, 9));
                let exponent = self.value_of(Class::int(0, 19), 0);
                self.binary("ELEV", base, exponent, Class::int(-(9i128.pow(19)), 9i128.pow(19)))
            }
            8 => self.truncated_double(first, depth),
            9 => self.select(first, depth),
            10 => self.wide_arithmetic(first, depth),
            11 => self.narrowed(first),
            _ => self.call_for(Kind::Int).unwrap_or(first),
        }
    }

    fn second_int(&mut self, depth: u32) -> Value {
        match self.dice.chance(40) {
            true => self.constant_of(Class::WIDE),
            false => self.int_expression(depth - 1),
        }
    }

    /// An expression whose type depends on the path taken and the data met.
    pub(super) fn either_expression(&mut self, depth: u32) -> Value {
        match self.dice.weighted(&[4, 2, 1, 1]) {
            0 => {
                let (first, second) = (self.leaf(Kind::Either), self.int_expression(depth / 2));
                self.any_arithmetic(first, second)
            }
            1 => self.int_expression(depth),
            2 => self.double_expression(depth),
            _ => {
                let dividend = self.leaf(Kind::Either);
                self.divide(dividend)
            }
        }
    }

    fn any_arithmetic(&mut self, first: Value, second: Value) -> Value {
        use Arithmetic::{Add, Mul, Sub};
        let operation = self.dice.pick(&[Add, Add, Sub, Mul]);
        match self.dice.chance(25) {
            true => self.arithmetic(operation, second, first),
            false => self.arithmetic(operation, first, second),
        }
    }

    /// Wraps if the result might not fit.
    pub(super) fn arithmetic(
        &mut self,
        operation: Arithmetic,
        first: Value,
        second: Value,
    ) -> Value {
        let (name, class) = match operation {
            Arithmetic::Add => ("ADD", first.class.combine(second.class, |a, b| a + b)),
            Arithmetic::Sub => ("SUB", first.class.combine(second.class, |a, b| a - b)),
            Arithmetic::Mul => ("MUL", first.class.combine(second.class, |a, b| a * b)),
        };
        if class.within(Class::WIDE) {
            return self.binary(name, first, second, class);
        }
        let class = Class { kind: class.kind, ..Class::WIDE };
        self.binary(&format!("{name} wrap='true'"), first, second, class)
    }

    pub(super) fn plus(&mut self, value: Value, int: i128) -> Value {
        let (operation, amount) = match int {
            0 => return value,
            ..0 if int > MIN => (Arithmetic::Sub, -int),
            _ => (Arithmetic::Add, int),
        };
        let amount = self.int(amount);
        self.arithmetic(operation, value, amount)
    }

    pub(super) fn times(&mut self, value: Value, int: i128) -> Value {
        if int == 1 {
            return value;
        }
        let factor = self.int(int);
        self.arithmetic(Arithmetic::Mul, value, factor)
    }

    fn divide(&mut self, dividend: Value) -> Value {
        let negative = Class::int(MIN, if dividend.class.low == MIN { -2 } else { -1 });
        let allowed = if self.dice.chance(80) { Class::LARGE } else { negative };
        let variable = self.dice.pick_where(&self.data.variables, |variable| {
            variable.class.is_int() && variable.class.within(allowed)
        });
        let divisor = match (self.dice.weighted(&[4, 3, 2]), variable) {
            (1, Some(variable)) => variable,
            (2, _) => self.value_of(allowed, 1),
            _ => self.constant_of(allowed),
        };
        if self.dice.chance(20) {
            let (size, rest) = (dividend.class.magnitude(), divisor.class.magnitude() - 1);
            let (name, bound) = self.dice.pick(&[("FLOORDIV", size), ("FLOORMOD", rest)]);
            let class = Class { low: -bound, high: bound.min(MAX), ..dividend.class };
            return self.binary(name, dividend, divisor, class);
        }
        if self.dice.chance(50) {
            return self.remainder(dividend, divisor);
        }
        let class = dividend.class.combine(divisor.class, |a, b| a / b);
        if self.dice.chance(70) {
            return self.binary("DIV", dividend, divisor, class);
        }
        let (quotient, rest) = self.quotient_and_rest(dividend, divisor, class);
        self.any_arithmetic(quotient, rest)
    }

    fn remainder(&mut self, dividend: Value, divisor: Value) -> Value {
        if divisor.class.low > 0 && self.dice.chance(self.style.original) {
            return self.quotient_and_rest(dividend, divisor, Class::WIDE).1;
        }
        let class = remainder_class(dividend.class, divisor.class);
        self.binary("MOD", dividend, divisor, class)
    }

    fn quotient_and_rest(&mut self, first: Value, second: Value, class: Class) -> (Value, Value) {
        let rest_class = remainder_class(first.class, second.class);
        let mut reuse = |operand: &Value, class| match operand.disposable {
            true => Value { class, ..operand.clone() },
            false => self.temporary(class),
        };
        let (quotient, rest) = (reuse(&second, class), reuse(&first, rest_class));
        emit!(self, "DIV first='{first}' second='{second}' result='{quotient}' rest='{rest}'");
        (quotient, rest)
    }

    /// An operation on more than 64 bits, or on bits with no sign.
    fn wide_arithmetic(&mut self, first: Value, depth: u32) -> Value {
        let name = self.dice.pick(&["MULHI", "MULHIU", "DIVU", "MODU"]);
        let second = match (name, self.dice.pick(&[Class::LARGE, Class::int(MIN, -1)])) {
            ("MULHI" | "MULHIU", _) => self.second_int(depth),
            (_, not_zero) if self.dice.chance(50) => self.constant_of(not_zero),
            (_, not_zero) => self.value_of(not_zero, 1),
        };
        self.binary(name, first, second, Class::WIDE)
    }

    /// The int as an array of some type would hold it.
    fn narrowed(&mut self, value: Value) -> Value {
        let (name, class) = self.dice.pick(&INT_TYPES);
        let (value, wraps) = match self.dice.chance(60) {
            true => (value, true),
            false => (self.fit(value, class), false),
        };
        self.convert(value, &format!("{name}' wrap='{wraps}"), class)
    }

    fn bitwise(&mut self, first: Value, depth: u32) -> Value {
        let (name, second) = (self.dice.pick(&["AND", "OR", "XOR"]), self.second_int(depth));
        let bits =
            |value: &Value| (value.class.magnitude() as u128 + 1).next_power_of_two() as i128;
        let bound = bits(&first).max(bits(&second)).min(-MIN);
        let low = if first.class.low.min(second.class.low) < 0 { -bound } else { 0 };
        self.binary(name, first, second, Class::int(low, bound - 1))
    }

    fn shift(&mut self, first: Value) -> Value {
        let counts = Class::int(0, 63);
        let count =
            if self.dice.chance(70) { self.constant_of(counts) } else { self.value_of(counts, 1) };
        let name = self.dice.pick(&["SHL", "SHR", "SAR"]);
        let class = match name {
            "SHL" => first.class.combine(count.class, |a, b| a << b),
            "SHR" if first.class.low < 0 => Class::WIDE,
            _ => first.class.combine(count.class, |a, b| a >> b),
        };
        self.binary(name, first, count, if class.within(Class::WIDE) { class } else { Class::WIDE })
    }

    /// `name` is `MIN` or `MAX`.
    fn extreme(&mut self, name: &str, first: Value, second: Value) -> Value {
        let class =
            first.class.combine(second.class, if name == "MIN" { i128::min } else { i128::max });
        self.binary(name, first, second, class)
    }

    fn change_sign(&mut self, value: Value) -> Value {
        let value = self.fit(value, Class::int(-MAX, MAX));
        let class = value.class;
        match self.dice.chance(50) {
            true => self.unary("NEG", value, Class::int(-class.high, -class.low)),
            false => self.unary("ABS", value, Class::int(0, class.magnitude())),
        }
    }

    /// An `OPER` whose target may be among its later operands.
    fn int_chain(&mut self, first: Value) -> Value {
        let (first, second) = (self.fit(first, Class::WORD), self.value_of(Class::POSITIVE, 0));
        let third = self.value_of(Class::POSITIVE, 0);
        let third = self.owned(third);
        let command = self.dice.pick(&["*+", "+*", "-/", "**", "/-", "*/"]);
        emit!(
            self,
            "OPER target='{third}' op1='{first}' op2='{second}' op3='{third}' command='{command}'"
        );
        Value { class: Class::int(-(1 << 51), 1 << 51), ..third }
    }

    /// Brings an int into `class`'s bounds, in one of the ways that programs do.
    pub(super) fn fit(&mut self, value: Value, class: Class) -> Value {
        if value.class.kind == Kind::Double || value.class.within(class) {
            return value;
        }
        let count = (class.width() + 1).min(MAX);
        let from_zero = match self.dice.weighted(&[4, 4, 1]) {
            0 if value.class.is_int() => {
                let mask = (1 << count.ilog2()) - 1;
                let operand = self.int(mask);
                self.binary("AND", value, operand, Class::int(0, mask))
            }
            2 => {
                let (low, high) = (self.int(class.low), self.int(class.high));
                let raised = self.extreme("MAX", value, low);
                return self.extreme("MIN", raised, high);
            }
            _ if class.low < 0 && class.high > 0 => {
                let modulus = self.int(class.high.min(-class.low));
                return self.remainder(value, modulus);
            }
            _ => {
                let modulus = self.int(count);
                let rest = self.remainder(value, modulus);
                let sizes = Class { low: 0, high: rest.class.magnitude(), ..rest.class };
                if rest.class.low < 0 { self.unary("ABS", rest, sizes) } else { rest }
            }
        };
        if from_zero.class.within(class) { from_zero } else { self.plus(from_zero, class.low) }
    }
}

fn remainder_class(dividend: Class, divisor: Class) -> Class {
    let largest = divisor.magnitude() - 1;
    Class {
        low: dividend.low.clamp(-largest, 0),
        high: dividend.high.clamp(0, largest),
        ..dividend
    }
}
