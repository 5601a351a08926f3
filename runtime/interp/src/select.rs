//! Which handlers exist, and which one runs an instruction.
//!
//! The set is chosen by shape alone: each line below names an action, the modes that it is compiled
//! for and its number of copies. Other modes share the action's one general handler.

use crate::actions::*;
use crate::cpu::{ABSENT, ANY, Handler, IMM, SLOT, handler};
use crate::families::*;
use crate::via::*;
use crate::{Inst, Loc};
use xvm_bytecode::{Bank, BinaryOp, Condition, Element, Tag, UnaryOp};
use xvm_memory::cache::{Aspect, Route};

/// The modes of an instruction's operands, and the copy of its handler that is wanted.
#[derive(Clone, Copy)]
pub struct OperandShape {
    pub modes: [u8; 4],
    pub copy: u8,
}

pub fn select(inst: &Inst, shape: OperandShape) -> Handler {
    match *inst {
        Inst::Move { bank: Bank::Int, .. } => family!(shape, Move<i64>; int_place int _ _; eight),
        Inst::Move { bank: Bank::Double, .. } => {
            family!(shape, Move<f64>; double_place double _ _; twice)
        }
        Inst::Binary { bank: Bank::Int, op, .. } => int_binary(op, shape),
        Inst::Binary { bank: Bank::Double, op, .. } => double_binary(op, shape),
        Inst::Unary { bank: Bank::Int, op, .. } => by_variant!(O: UnaryOp = op;
            Neg | Abs => family!(shape, Unary<i64, O>; int_place int_place _ _; once),
            _ => family!(shape, Move<i64>),
        ),
        Inst::Unary { bank: Bank::Double, op, .. } => by_variant!(O: UnaryOp = op;
            Neg | Abs | Sqrt | ToSingle => family!(shape, Unary<f64, O>; double_place double_place _ _; once),
            Floor | Ceil | Trunc | Round | Sin | Cos | Tan | Asin | Acos | Atan => family!(shape, Unary<f64, O>),
            Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Erf | Erfc | Gamma | LogGamma => family!(shape, Unary<f64, O>),
            Exp | Exp2 | Expm1 | Log | Log2 | Log10 | Log1p | Logb | Cbrt => family!(shape, Unary<f64, O>),
            _ => family!(shape, Move<f64>),
        ),
        Inst::ToDouble { .. } => family!(shape, ToDouble; double_place int_place _ _; once),
        Inst::Truncate { .. } => family!(shape, Truncate; int_place double_place _ _; once),
        Inst::Order { bank: Bank::Int, .. } => family!(shape, Order<i64>),
        Inst::Order { bank: Bank::Double, .. } => family!(shape, Order<f64>),
        Inst::Test { test, .. } => self::test(test.bank, test.when, shape),
        Inst::Select { .. } => family!(shape, Select; int_place int_place int int; once),
        Inst::NumberToDouble { .. } => {
            family!(shape, NumberToDouble; double_place int_place int_place _; once)
        }
        Inst::Bits { .. } => family!(shape, Bits; int_place double_place _ _; once),
        Inst::Load { tag, at, .. } => load(tag, at.routing.route, shape),
        Inst::Inspect { aspect, at, .. } if at.routing.route.contains(Route::PAGES) => {
            by_variant!(A: Aspect = aspect;
                Tag | IsDouble | Bits => family!(shape, Load<i64, PagedAspect<A>>; int_place term _ _; once),
            )
        }
        Inst::Inspect { .. } => load(Tag::Int, Route::SCATTERED, shape),
        Inst::Store { tag, at, .. } => store(tag, at.routing.route, shape),
        Inst::Branch { test, .. } => branch(test.bank, test.when, shape),
        Inst::Jump { .. } => family!(shape, Jump; _ _ _ _; eight),
        Inst::Call { .. } => family!(shape, Call; _ _ _ _; eight),
        Inst::Return => family!(shape, Return; _ _ _ _; eight),
        Inst::Trap => family!(shape, Trap),
        Inst::Count { test, .. } => by_variant!(K: Condition = test.when;
            Less | NotLess | Greater | NotGreater | Equal | NotEqual =>
                family!(shape, Count<K>; int_place int [IMM] _; twice),
            Always => family!(shape, Count<K>; int_place [IMM] [IMM] _; four),
            LessOrEqual | NotLessOrEqual | GreaterOrEqual | NotGreaterOrEqual =>
                family!(shape, Count<K>),
        ),
        Inst::LoadBranch { test, routing, .. } => match routing.route.only_element() {
            Some(Element::U8) => load_branch::<Own<u8>>(test.when, shape),
            Some(Element::I32) => load_branch::<Own<i32>>(test.when, shape),
            Some(Element::I64) => load_branch::<Own<i64>>(test.when, shape),
            _ => panic!("a fused load has no handler for the route {:?}", routing.route),
        },
        Inst::Scan { test, routing, .. } => match routing.route.only_element() {
            Some(Element::I32) => scan::<Own<i32>>(test.when, shape),
            Some(Element::I64) => scan::<Own<i64>>(test.when, shape),
            _ => panic!("a scan has no handler for the route {:?}", routing.route),
        },
        Inst::Moves { dst: [Loc::Slot(_), Loc::Slot(_)], .. } => {
            family!(shape, Moves; [SLOT] int [SLOT] int; four)
        }
        Inst::Moves { .. } => family!(shape, Moves; int_place int int_register [SLOT IMM]; once),
        Inst::Steps { .. } => family!(shape, Steps; int_place [IMM] int_place [IMM]; twice),
        Inst::PassCall { .. } => family!(shape, PassCall; [SLOT] int [IMM] _; eight),
        Inst::ReturnSum { .. } => family!(shape, ReturnSum; int int _ _; four),
    }
}

/// Division by a prepared [`xvm_bytecode::divisor::Divisor`].
pub fn divide_by(op: BinaryOp, power_of_two: bool, shape: OperandShape) -> Handler {
    fn pick<O: Known<BinaryOp>, P: Known<bool>>(shape: OperandShape) -> Handler {
        family!(shape, DivideBy<O, P>; int_place int_place _ _; twice)
    }
    by_variant!(O: BinaryOp = op;
        Div | Mod => if power_of_two {
            known!(P: bool = true => pick::<O, P>(shape))
        } else {
            known!(P: bool = false => pick::<O, P>(shape))
        },
        _ => int_binary(op, shape),
    )
}

fn int_binary(op: BinaryOp, shape: OperandShape) -> Handler {
    by_variant!(O: BinaryOp = op;
        Add => family!(shape, Binary<i64, O>; int_place int_place int _; eight; SortedSources),
        WrappingAdd => family!(shape, Binary<i64, O>; int_place int_place int _; four; SortedSources),
        Mul | WrappingMul | And | Or | Xor | Min | Max =>
            family!(shape, Binary<i64, O>; int_place int_place int _; twice; SortedSources),
        Sub | WrappingSub => family!(shape, Binary<i64, O>; int_place int int _; twice),
        Div | Mod | Shl | Shr | Sar => family!(shape, Binary<i64, O>; int_place int int _; once),
        MulHigh | MulHighUnsigned => family!(shape, Binary<i64, O>; int_place int_place int _; once),
        Pow | FloorDiv | FloorMod | DivUnsigned | ModUnsigned => family!(shape, Binary<i64, O>),
        _ => family!(shape, Trap),
    )
}

fn double_binary(op: BinaryOp, shape: OperandShape) -> Handler {
    by_variant!(O: BinaryOp = op.checked();
        Add | Mul => family!(shape, Binary<f64, O>; double_place double_place double _; twice; SortedSources),
        Sub | Div => family!(shape, Binary<f64, O>; double_place double double _; once),
        Min | Max => family!(shape, Binary<f64, O>; double_place double_place double _; once; SortedSources),
        Mod | Pow | FloorDiv | FloorMod | Atan2 | Hypot | CopySign | NextAfter | Ldexp => family!(shape, Binary<f64, O>),
        _ => family!(shape, Trap),
    )
}

// The assembler turns "greater" into "less", except in fused instructions.
fn branch(bank: Bank, when: Condition, shape: OperandShape) -> Handler {
    match bank {
        Bank::Int => by_variant!(K: Condition = when;
            Less | NotLess => family!(shape, Branch<i64, K>; int int _ _; four),
            Equal | NotEqual => family!(shape, Branch<i64, K>; int_place int _ _; four; SortedFirstTwo),
            Always | Greater | NotGreater => family!(shape, Branch<i64, K>),
            LessOrEqual | NotLessOrEqual | GreaterOrEqual | NotGreaterOrEqual =>
                family!(shape, Branch<i64, K>),
        ),
        Bank::Double => by_variant!(K: Condition = when;
            Less | NotLess => family!(shape, Branch<f64, K>; double double _ _; once),
            Equal | NotEqual => family!(shape, Branch<f64, K>; double_place double _ _; once; SortedFirstTwo),
            Always | Greater | NotGreater => family!(shape, Branch<f64, K>),
            LessOrEqual | NotLessOrEqual | GreaterOrEqual | NotGreaterOrEqual =>
                family!(shape, Branch<f64, K>),
        ),
    }
}

// The optimiser makes only these two tests: a select swaps its sides to negate one.
fn test(bank: Bank, when: Condition, shape: OperandShape) -> Handler {
    match bank {
        Bank::Int => by_variant!(K: Condition = when;
            Less => family!(shape, Test<i64, K>; int_place int int _; once),
            Equal => family!(shape, Test<i64, K>; int_place int_place int _; once; SortedSources),
            Always | NotLess | NotEqual | Greater | NotGreater => family!(shape, Test<i64, K>),
            LessOrEqual | NotLessOrEqual | GreaterOrEqual | NotGreaterOrEqual =>
                family!(shape, Test<i64, K>),
        ),
        Bank::Double => by_variant!(K: Condition = when;
            Less => family!(shape, Test<f64, K>; int_place double double _; once),
            Always | NotLess | Equal | NotEqual | Greater | NotGreater => family!(shape, Test<f64, K>),
            LessOrEqual | NotLessOrEqual | GreaterOrEqual | NotGreaterOrEqual =>
                family!(shape, Test<f64, K>),
        ),
    }
}

fn load_branch<V: Via>(when: Condition, shape: OperandShape) -> Handler {
    by_variant!(K: Condition = when;
        Less | NotLess | Greater | NotGreater | Equal | NotEqual =>
            family!(shape, LoadBranch<K, V>; int_register int int_place _; once; FreshValue),
        Always | LessOrEqual | NotLessOrEqual | GreaterOrEqual | NotGreaterOrEqual =>
            family!(shape, LoadBranch<K, V>),
    )
}

fn scan<V: Via>(when: Condition, shape: OperandShape) -> Handler {
    by_variant!(K: Condition = when;
        Less | NotLess | Greater | NotGreater | Equal | NotEqual =>
            family!(shape, Scan<K, V>; int_register int int_place _; once; FreshValue),
        Always | LessOrEqual | NotLessOrEqual | GreaterOrEqual | NotGreaterOrEqual =>
            family!(shape, Scan<K, V>),
    )
}

/// The handler of a load or a store, whose value is an `$int` or a `$double` operand.
macro_rules! access {
    ($action:ident, $tag:expr, $route:expr, $shape:expr, $int:tt, $double:tt, $most:ident) => {
        match ($tag, $route.only_element()) {
            (Tag::Int, _) if $route == Route::PAGES => known!(T: Option<Tag> = Some(Tag::Int) =>
                family!($shape, $action<i64, Paged<T>>; $int term term _; twice; SortedSources)),
            (Tag::Double, _) if $route == Route::PAGES => known!(T: Option<Tag> = Some(Tag::Double) =>
                family!($shape, $action<f64, Paged<T>>; $double term term _; once; SortedSources)),
            _ if $route == Route::PAGES => known!(T: Option<Tag> = None =>
                family!($shape, $action<i64, Paged<T>>; $int term _ _; once)),
            (Tag::Double, Some(Element::F64)) => family!($shape, $action<f64, Own<f64>>; $double term term _; $most; SortedSources),
            (Tag::Double, Some(Element::F32)) => family!($shape, $action<f64, Own<f32>>; $double term term _; once; SortedSources),
            (Tag::Double, _) => family!($shape, $action<f64, AnyWindow>; $double term term _; once; SortedSources),
            (_, Some(Element::I32)) => family!($shape, $action<i64, Own<i32>>; $int term term _; $most; SortedSources),
            (_, Some(Element::I64)) => family!($shape, $action<i64, Own<i64>>; $int term term _; twice; SortedSources),
            (_, Some(Element::U8)) => family!($shape, $action<i64, Own<u8>>; $int term term _; twice; SortedSources),
            _ => family!($shape, $action<i64, AnyWindow>; $int term term _; once; SortedSources),
        }
    };
}

fn load(tag: Tag, route: Route, shape: OperandShape) -> Handler {
    access!(Load, tag, route, shape, int_place, double_place, four)
}

fn store(tag: Tag, route: Route, shape: OperandShape) -> Handler {
    access!(Store, tag, route, shape, int, double, twice)
}
