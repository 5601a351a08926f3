//! Expressions that give doubles, and the way back to ints.

use super::Generator;
use super::value::{Class, Kind, Value};

const ORDINARY: [f64; 10] = [0.5, 1.0, 2.0, -1.0, 0.25, 0.1, 3.0, -0.75, 1.5, 10.0];
const EDGES: [f64; 9] = [0.0, -0.0, 0.0, -0.0, 1e-300, 5e-324, 1e16, 9007199254740993.0, -1e19];
const NON_FINITE: [f64; 5] = [f64::NAN, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX];

const RARE_FUNCTIONS: [&str; 19] = [
    "ASIN", "ACOS", "SINH", "COSH", "TANH", "ASINH", "ACOSH", "ATANH", "EXP2", "EXPM1", "LOG2",
    "LOG10", "LOG1P", "CBRT", "ERF", "ERFC", "GAMMA", "LGAMMA", "LOGB",
];
const RARE_BINARIES: [&str; 7] =
    ["FLOORDIV", "FLOORMOD", "ATAN2", "HYPOT", "COPYSIGN", "NEXTAFTER", "LDEXP"];

impl Generator {
    pub(super) fn double_constant(&mut self) -> Value {
        let double = match self.dice.weighted(&[6, 2, 1]) {
            1 => self.dice.pick(&EDGES),
            2 if self.style.non_finite => self.dice.pick(&NON_FINITE),
            _ => self.dice.pick(&ORDINARY),
        };
        self.double(double)
    }

    pub(super) fn double_expression(&mut self, depth: u32) -> Value {
        if depth == 0 || self.dice.chance(15) {
            return self.leaf(Kind::Double);
        }
        if self.dice.chance(12) {
            let int = self.int_expression(depth - 1);
            let to =
                ["double", "float32", "float64' unsigned='true"][self.dice.weighted(&[8, 1, 1])];
            return self.convert(int, to, Class::DOUBLE);
        }
        let first = self.double_expression(depth - 1);
        match self.dice.weighted(&[20, 4, 3, 4, 2, 2, 1, 2, 2, 2, 2, 2]) {
            0 => self.double_binary(&["ADD", "ADD", "SUB", "MUL", "MUL"], first, depth),
            1 => {
                let divisor = self.double_expression(depth - 1);
                let divisor = self.usually_positive(divisor);
                self.binary("DIV", first, divisor, Class::DOUBLE)
            }
            2 => self.double_binary(&["MIN", "MAX"], first, depth),
            3 => {
                let name =
                    self.dice.pick(&["NEG", "ABS", "FLOOR", "CEIL", "SQRT", "TRUNC", "ROUND"]);
                self.function(name, first)
            }
            4 => {
                let name = self.dice.pick(&["SIN", "COS", "TAN", "ATAN", "EXP", "LOG"]);
                self.function(name, first)
            }
            5 => {
                let (second, third) = (self.leaf(Kind::Double), self.any_number(0));
                let (target, command) =
                    (self.owned(first), self.dice.pick(&["*+", "+*", "--", "*-"]));
                emit!(self, "OPER op1='{target}' op2='{second}' op3='{third}' command='{command}'");
                target
            }
            6 => {
                let (name, second) =
                    (self.dice.pick(&["MOD", "ELEV"]), self.dice.pick(&["#2", "#3.0"]));
                self.binary(name, first, Value::new(second, Class::DOUBLE), Class::DOUBLE)
            }
            7 => self.select(first, depth),
            8 => self.convert(first, "float32", Class::DOUBLE),
            9 => {
                let name = self.dice.pick(&RARE_FUNCTIONS);
                self.function(name, first)
            }
            10 => {
                let name = self.dice.pick(&RARE_BINARIES);
                let second = match name {
                    "LDEXP" => self.value_of(Class::int(-9, 9), 0),
                    _ => self.any_number(0),
                };
                let second =
                    if name.starts_with("FLOOR") { self.usually_positive(second) } else { second };
                self.binary(name, first, second, Class::DOUBLE)
            }
            _ => self.call_for(Kind::Double).unwrap_or(first),
        }
    }

    pub(super) fn any_number(&mut self, depth: u32) -> Value {
        match self.dice.weighted(&[8, 3, 2, 1]) {
            0 => self.double_expression(depth),
            1 => self.double_constant(),
            2 => self.value_of(Class::WORD, depth),
            _ => self.leaf(Kind::Either),
        }
    }

    fn double_binary(&mut self, names: &[&str], first: Value, depth: u32) -> Value {
        let (name, second) = (self.dice.pick(names), self.any_number(depth - 1));
        match self.dice.chance(30) {
            true => self.binary(name, second, first, Class::DOUBLE),
            false => self.binary(name, first, second, Class::DOUBLE),
        }
    }

    fn function(&mut self, name: &str, argument: Value) -> Value {
        let argument = match name {
            "SQRT" | "LOG" | "LOG2" | "LOG10" | "LOG1P" | "LOGB" | "LGAMMA" => {
                self.usually_positive(argument)
            }
            "ASIN" | "ACOS" | "ATANH" => self.unary("SIN", argument, Class::DOUBLE),
            "ACOSH" | "GAMMA" => self.function("COSH", argument),
            "EXP" | "EXP2" | "EXPM1" | "SINH" | "COSH" => {
                self.unary("ATAN", argument, Class::DOUBLE)
            }
            "FLOOR" | "SIN" if self.dice.chance(20) => self.leaf(Kind::Int),
            _ => argument,
        };
        self.unary(name, argument, Class::DOUBLE)
    }

    /// A NaN spreads to all that it touches and hides differences, so most programs avoid making one.
    fn usually_positive(&mut self, value: Value) -> Value {
        if self.style.non_finite && self.dice.chance(50) {
            return value;
        }
        let (size, half) = (self.unary("ABS", value, Class::DOUBLE), self.double(0.5));
        self.binary("ADD", size, half, Class::DOUBLE)
    }

    /// Keeps a double that feeds back into itself from running off to infinity, most of the time.
    pub(super) fn damped(&mut self, value: Value) -> Value {
        if value.class.kind != Kind::Double || self.dice.chance(30) {
            return value;
        }
        let value = value.kept();
        let divisor = self.usually_positive(value.clone());
        self.binary("DIV", value, divisor, Class::DOUBLE)
    }

    /// An int that has been a double.
    pub(super) fn truncated_double(&mut self, int: Value, depth: u32) -> Value {
        if self.dice.chance(50) {
            let (int, factor) =
                (self.fit(int, Class::int(-(1 << 58), 1 << 58)), self.dice.pick(&ORDINARY));
            let bound = int.class.magnitude() * 11;
            let factor = self.double(factor);
            let product = self.binary("MUL", int, factor, Class::DOUBLE);
            return self.convert(product, "int", Class::int(-bound, bound));
        }
        // The conversion would fail where the jump skips it, so it must not be done ahead of time.
        let int = self.fit(int, Class::WORD);
        let (result, skip) = (self.owned(int), self.label("unsafe"));
        let (double, scale) = (self.double_expression(depth - 1), self.double(1000.0));
        let scaled = self.binary("MUL", double, scale, Class::DOUBLE).kept();
        let (size, limit) = (self.unary("ABS", scaled.clone(), Class::DOUBLE), self.double(1e9));
        self.compare(&limit, &size);
        emit!(self, "JNGR to='{skip}'");
        emit!(self, "CONV register='{scaled}' to='int' target='{result}'");
        emit!(self, "LABEL name='{skip}'");
        Value { class: Class::WORD, ..result }
    }
}
