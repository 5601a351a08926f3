//! Pure operations. What the processor has an instruction for is that instruction, with an exit
//! wherever it differs from [`xvm_bytecode::arith`]; the rest calls that module.

use super::{Translator, call_native, signature};
use crate::run;
use crate::site::Why;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, F64X2, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use xvm_bytecode::{Bank, BinaryOp, Flag, UnaryOp};
use xvm_optimizer::ir::*;

impl Translator<'_> {
    pub(super) fn compute(&mut self, id: NodeId) -> Value {
        let Node { op, bank, ref args, exit, .. } = self.function[id];
        match op {
            Op::Test(..) => {
                let holds = self.condition(id, true);
                return self.cursor.ins().uextend(I64, holds);
            }
            Op::Select if bank == Bank::Int => {
                let (yes, no) = (self.value(args[1]), self.value(args[2]));
                let holds = self.condition(args[0], true);
                return self.cursor.ins().select(holds, yes, no);
            }
            Op::Select => return self.select_double(args[0], [args[1], args[2]]),
            _ => {}
        }
        let a = self.value(args[0]);
        match (op, bank) {
            (Op::Binary(op), Bank::Int) => self.on_ints(op, a, id),
            (Op::Binary(op), Bank::Double) => {
                let b = self.value(args[1]);
                self.on_doubles(op, a, b)
            }
            (Op::Unary(UnaryOp::Abs), Bank::Int) => {
                let magnitude = self.cursor.ins().iabs(a);
                self.fail_if(exit, IntCC::SignedLessThan, magnitude, 0);
                magnitude
            }
            (Op::Unary(op), Bank::Double) => self.on_double(op, a),
            (Op::ToDouble, _) => self.cursor.ins().fcvt_from_sint(F64, a),
            (Op::Bits, _) => self.cursor.ins().bitcast(I64, MemFlagsData::new(), a),
            (Op::NumberToDouble, _) => {
                // Selecting between doubles would be a branch.
                let bits = self.value(args[1]);
                let converted = self.cursor.ins().fcvt_from_sint(F64, bits);
                let converted = self.cursor.ins().bitcast(I64, MemFlagsData::new(), converted);
                let chosen = self.cursor.ins().select(a, bits, converted);
                self.cursor.ins().bitcast(F64, MemFlagsData::new(), chosen)
            }
            (Op::Truncate, _) => self.truncate(a, exit.expect("no interval bounds a double")),
            (Op::Order(bank), _) => {
                let b = self.value(args[1]);
                self.order(bank, a, b)
            }
            _ => unreachable!("the optimiser makes no {op:?} of {bank:?}"),
        }
    }

    /// Cranelift's own select of doubles is a branch, unless it gives the lesser or the greater.
    fn select_double(&mut self, test: NodeId, sides: [NodeId; 2]) -> Value {
        self.savings.insert("SelectOfDoubles");
        let [yes, no] = sides.map(|side| self.value(side));
        let mask = match self.function[test] {
            Node { op: Op::Test(Bank::Double, Relation::Less), ref args, .. } => {
                if args[..] == sides || args[..] == [sides[1], sides[0]] {
                    let (a, b) = if args[..] == sides { (yes, no) } else { (no, yes) };
                    let is_less = self.cursor.ins().fcmp(FloatCC::LessThan, a, b);
                    return self.cursor.ins().select(is_less, yes, no);
                }
                // A comparison of vectors gives its mask with no detour through the flags.
                let [a, b] = [args[0], args[1]].map(|arg| {
                    let scalar = self.value(arg);
                    self.cursor.ins().splat(F64X2, scalar)
                });
                let masks = self.cursor.ins().fcmp(FloatCC::LessThan, a, b);
                let masks = self.cursor.ins().bitcast(F64X2, MemFlagsData::new(), masks);
                self.cursor.ins().extractlane(masks, 0)
            }
            _ => {
                let holds = self.condition(test, true);
                let mask = self.cursor.ins().bmask(I64, holds);
                self.cursor.ins().bitcast(F64, MemFlagsData::new(), mask)
            }
        };
        let difference = self.cursor.ins().bxor(yes, no);
        let change = self.cursor.ins().band(difference, mask);
        self.cursor.ins().bxor(no, change)
    }

    /// Exits if the comparison holds, unless the operation is proved not to fail.
    pub(super) fn fail_if(&mut self, exit: Option<Exit>, relation: IntCC, a: Value, b: i64) {
        if let Some(exit) = exit {
            let fails = self.cursor.ins().icmp_imm_s(relation, a, b);
            self.exit_if(fails, exit, Why::Check);
        }
    }

    /// A sum, a difference or a product, and whether it overflows.
    pub(super) fn overflowing(&mut self, op: BinaryOp, a: Value, b: Value) -> (Value, Value) {
        match op.checked() {
            BinaryOp::Add => self.cursor.ins().sadd_overflow(a, b),
            BinaryOp::Sub => self.cursor.ins().ssub_overflow(a, b),
            _ => self.cursor.ins().smul_overflow(a, b),
        }
    }

    /// As [`Translator::overflowing`], modulo 2⁶⁴. `known` is the second operand's constant.
    pub(super) fn wrapping(
        &mut self,
        op: BinaryOp,
        a: Value,
        b: Value,
        known: Option<i64>,
    ) -> Value {
        match op.checked() {
            BinaryOp::Add => self.cursor.ins().iadd(a, b),
            BinaryOp::Sub => self.cursor.ins().isub(a, b),
            _ => self.multiply(a, b, known),
        }
    }

    fn on_ints(&mut self, op: BinaryOp, a: Value, id: NodeId) -> Value {
        use BinaryOp::*;
        let Node { ref args, exit, .. } = self.function[id];
        let (b, known) = (self.value(args[1]), self.function.known(args[1]));
        match (op, exit, known) {
            (Div | Mod, ..) => return self.divide(op, a, b, id),
            (Shl | Shr | Sar, ..) => self.fail_if(exit, IntCC::UnsignedGreaterThan, b, 63),
            (DivUnsigned | ModUnsigned, ..) => self.fail_if(exit, IntCC::Equal, b, 0),
            // A comparison fuses with its branch, which Cranelift's overflow flag does not.
            (Add, _, Some(step @ 0..)) => {
                self.fail_if(exit, IntCC::SignedGreaterThan, a, i64::MAX - step)
            }
            (Add, _, Some(step)) => self.fail_if(exit, IntCC::SignedLessThan, a, i64::MIN - step),
            (Mul, _, Some(factor @ 3..)) if exit.is_some() => {
                let most = i64::MAX / factor;
                let shifted = self.cursor.ins().iadd_imm_s(a, most);
                self.fail_if(exit, IntCC::UnsignedGreaterThan, shifted, 2 * most);
            }
            (Add | Sub | Mul, Some(exit), _) => {
                let (result, overflows) = self.overflowing(op, a, b);
                self.exit_if(overflows, exit, Why::Check);
                return result;
            }
            _ => {}
        }
        let ins = self.cursor.ins();
        match op {
            Add | Sub | Mul | WrappingAdd | WrappingSub | WrappingMul => {
                self.wrapping(op, a, b, known)
            }
            Min => ins.smin(a, b),
            Max => ins.smax(a, b),
            And => ins.band(a, b),
            Or => ins.bor(a, b),
            Xor => ins.bxor(a, b),
            Shl => ins.ishl(a, b),
            Shr => ins.ushr(a, b),
            Sar => ins.sshr(a, b),
            DivUnsigned => ins.udiv(a, b),
            ModUnsigned => ins.urem(a, b),
            MulHigh => ins.smulhi(a, b),
            MulHighUnsigned => ins.umulhi(a, b),
            Pow => {
                extern "C" fn power(a: i64, b: i64) -> i64 {
                    Pow.on_ints(a, b).unwrap_or(i64::MIN)
                }
                let result = self.call_arith(power as _, &[a, b]);
                self.fail_if(exit, IntCC::Equal, result, i64::MIN);
                result
            }
            _ => unreachable!("the optimiser makes no {op:?} of ints"),
        }
    }

    /// Wraps. A shift, or one with a sum, takes a third of a product's time.
    pub(super) fn multiply(&mut self, a: Value, b: Value, known: Option<i64>) -> Value {
        match known {
            Some(factor @ 1..) if factor.count_ones() == 1 => {
                self.cursor.ins().ishl_imm_u(a, i64::from(factor.ilog2()))
            }
            Some(-1) => self.cursor.ins().ineg(a),
            Some(factor @ (3 | 5 | 9)) => {
                let most = self.multiply(a, b, Some(factor - 1));
                self.cursor.ins().iadd(a, most)
            }
            _ => self.cursor.ins().imul(a, b),
        }
    }

    fn on_doubles(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        macro_rules! call {
            ($op:ident) => {{
                extern "C" fn function(a: f64, b: f64) -> f64 {
                    BinaryOp::$op.on_doubles(a, b)
                }
                self.call_arith(function as _, &[a, b])
            }};
        }
        let ins = self.cursor.ins();
        match op.checked() {
            BinaryOp::Add => ins.fadd(a, b),
            BinaryOp::Sub => ins.fsub(a, b),
            BinaryOp::Mul => ins.fmul(a, b),
            BinaryOp::Div => ins.fdiv(a, b),
            BinaryOp::Min => ins.fmin(a, b),
            BinaryOp::Max => ins.fmax(a, b),
            BinaryOp::Mod => call!(Mod),
            BinaryOp::Pow => call!(Pow),
            BinaryOp::FloorDiv => call!(FloorDiv),
            BinaryOp::FloorMod => call!(FloorMod),
            BinaryOp::Atan2 => call!(Atan2),
            BinaryOp::Hypot => call!(Hypot),
            BinaryOp::CopySign => call!(CopySign),
            BinaryOp::NextAfter => call!(NextAfter),
            BinaryOp::Ldexp => call!(Ldexp),
            _ => unreachable!("{op:?} takes no doubles"),
        }
    }

    fn on_double(&mut self, op: UnaryOp, a: Value) -> Value {
        use UnaryOp::*;
        let ins = self.cursor.ins();
        macro_rules! or_call {
            ($($own:pat => $code:expr,)* ; $($called:ident)*) => {
                match op {
                    $($own => $code,)*
                    $($called => {
                        extern "C" fn function(a: f64) -> f64 {
                            $called.on_double(a)
                        }
                        self.call_arith(function as _, &[a])
                    })*
                }
            };
        }
        or_call! {
            Neg => ins.fneg(a),
            Abs => ins.fabs(a),
            Sqrt => ins.sqrt(a),
            Floor => ins.floor(a),
            Ceil => ins.ceil(a),
            Trunc => ins.trunc(a),
            Round => ins.nearest(a),
            ToSingle => {
                let single = ins.fdemote(F32, a);
                self.cursor.ins().fpromote(F64, single)
            },
            Copy | ToInt | ToDouble | ToIndex | ToText => a,
            ; Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Erf Erfc Gamma LogGamma
            Exp Exp2 Expm1 Log Log2 Log10 Log1p Logb Cbrt
        }
    }

    pub(super) fn draw(&mut self, mul: NodeId) -> Value {
        let function = match self.function[mul].bank {
            Bank::Int => run::draw_int as _,
            Bank::Double => run::draw_double as _,
        };
        let mul = self.value(mul);
        self.call_arith(function, &[mul])
    }

    pub(super) fn seed(&mut self, value: NodeId) {
        let value = self.value(value);
        self.call_arith(run::seed as _, &[value]);
    }

    /// Calls a function whose arguments and result are of one type.
    fn call_arith(&mut self, function: *const (), args: &[Value]) -> Value {
        let ty = self.cursor.func.dfg.value_type(args[0]);
        let signature = signature(self.shared.native, vec![ty; args.len()], [ty]);
        let call = call_native(&mut self.cursor, signature, function, args);
        self.cursor.func.dfg.first_result(call)
    }

    fn truncate(&mut self, a: Value, exit: Exit) -> Value {
        let (magnitude, limit) = (self.cursor.ins().fabs(a), self.double(-(i64::MIN as f64)));
        let fails =
            self.cursor.ins().fcmp(FloatCC::UnorderedOrGreaterThanOrEqual, magnitude, limit);
        self.exit_if(fails, exit, Why::Check);
        self.cursor.ins().fcvt_to_sint(I64, a)
    }

    fn double(&mut self, number: f64) -> Value {
        self.constant(F64, number.to_bits())
    }

    fn order(&mut self, bank: Bank, a: Value, b: Value) -> Value {
        let cases = [
            (Flag::Less, IntCC::SignedLessThan, FloatCC::LessThan),
            (Flag::Equal, IntCC::Equal, FloatCC::Equal),
            (Flag::Greater, IntCC::SignedGreaterThan, FloatCC::GreaterThan),
        ];
        let unordered = self.int(Flag::Unordered as i64);
        cases.into_iter().fold(unordered, |otherwise, (flag, of_ints, of_doubles)| {
            let holds = match bank {
                Bank::Int => self.cursor.ins().icmp(of_ints, a, b),
                Bank::Double => self.cursor.ins().fcmp(of_doubles, a, b),
            };
            let flag = self.int(flag as i64);
            self.cursor.ins().select(holds, flag, otherwise)
        })
    }
}
