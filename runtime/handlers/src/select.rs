//! Which handlers exist, and which one runs an instruction.
//!
//! The set is chosen by shape alone: each line below names an action, the modes that it is compiled
//! for and its number of copies. Other modes share the action's one general handler.

use crate::actions::*;
use crate::cpu::{ABSENT, ANY, Handler, IMM, NEAR, SLOT, handler};
use crate::{Inst, Loc};
use xvm_bytecode::{Bank, BinaryOp, Condition, Tag, UnaryOp};

/// Matches `$value` against a named list of modes, and binds it as the constant `$name`.
macro_rules! bind {
    ($name:ident in int_place = $($rest:tt)*) => { bind!($name in [0 1 2 3 SLOT] = $($rest)*) };
    ($name:ident in int = $($rest:tt)*) => { bind!($name in [0 1 2 3 SLOT IMM] = $($rest)*) };
    ($name:ident in int_register = $($rest:tt)*) => { bind!($name in [0 1 2 3] = $($rest)*) };
    ($name:ident in term = $($rest:tt)*) => { bind!($name in [0 1 2 3 SLOT ABSENT] = $($rest)*) };
    ($name:ident in reach = $($rest:tt)*) => { bind!($name in [ABSENT NEAR] = $($rest)*) };
    ($name:ident in fixed = $($rest:tt)*) => { bind!($name in [SLOT IMM] = $($rest)*) };
    ($name:ident in double_place = $($rest:tt)*) => { bind!($name in [0 1 2 3 4 5 SLOT] = $($rest)*) };
    ($name:ident in double = $($rest:tt)*) => { bind!($name in [0 1 2 3 4 5 SLOT IMM] = $($rest)*) };
    ($name:ident in _ = $($rest:tt)*) => { bind!($name in [ABSENT] = $($rest)*) };
    ($name:ident in [$($mode:tt)*] = $value:expr => $then:expr) => {
        match $value {
            $($mode => {
                const $name: u8 = $mode;
                $then
            })*
            _ => None,
        }
    };
}

/// Binds the copy, counted round.
macro_rules! copy {
    (1, $copy:expr => $then:expr) => { bind!(COPY in [0] = 0 => $then) };
    (2, $copy:expr => $then:expr) => { bind!(COPY in [0 1] = $copy % 2 => $then) };
    (4, $copy:expr => $then:expr) => { bind!(COPY in [0 1 2 3] = $copy % 4 => $then) };
    (8, $copy:expr => $then:expr) => { bind!(COPY in [0 1 2 3 4 5 6 7] = $copy % 8 => $then) };
}

/// `family!(shape, Action; modes of the four operands; copies; which modes are worth a handler)`
macro_rules! family {
    ($shape:expr, $action:ty) => { handler::<$action, ANY, ANY, ANY, ANY, 0> as Handler };
    ($shape:expr, $action:ty; $a:tt $b:tt $c:tt $d:tt; $copies:tt) => {
        family!($shape, $action; $a $b $c $d; $copies; |_, _, _| true)
    };
    ($shape:expr, $action:ty; $a:tt $b:tt $c:tt $d:tt; $copies:tt; |$x:tt, $y:tt, $z:tt| $wanted:expr) => {
        bind!(A in $a = $shape.modes[0] => bind!(B in $b = $shape.modes[1] =>
        bind!(C in $c = $shape.modes[2] => bind!(D in $d = $shape.modes[3] =>
            if const { let ($x, $y, $z) = (A, B, C); $wanted } {
                copy!($copies, $shape.copy => Some(handler::<$action, A, B, C, D, COPY> as Handler))
            } else {
                None
            }
        ))))
        .unwrap_or(family!($shape, $action))
    };
}

/// Declares `$name` as a type that stands for a constant.
macro_rules! known {
    ($name:ident: $type:ty = $value:expr => $then:expr) => {{
        struct $name;
        impl Known<$type> for $name {
            const VALUE: $type = $value;
        }
        $then
    }};
}

/// Matches an enum, with `$name` standing for the variant in each arm.
macro_rules! by_variant {
    ($name:ident: $type:ident = $value:expr; $($($variant:ident)|+ => $then:expr,)* $(_ => $other:expr,)?) => {
        match $value {
            $($($type::$variant => known!($name: $type = $type::$variant => $then),)+)*
            $(_ => $other,)?
        }
    };
}

/// The modes of an instruction's operands, and the copy of its handler that is wanted.
#[derive(Clone, Copy)]
pub struct Shape {
    pub modes: [u8; 4],
    pub copy: u8,
}

pub fn select(inst: &Inst, shape: Shape) -> Handler {
    match *inst {
        Inst::Move { bank: Bank::Int, .. } => family!(shape, Move<i64>; int_place int _ _; 8),
        Inst::Move { bank: Bank::Double, .. } => {
            family!(shape, Move<f64>; double_place double _ _; 2)
        }
        Inst::Binary { bank: Bank::Int, op, .. } => int_binary(op, shape),
        Inst::Binary { bank: Bank::Double, op, .. } => double_binary(op, shape),
        Inst::Unary { bank: Bank::Int, op, .. } => by_variant!(O: UnaryOp = op;
            Neg | Abs => family!(shape, Unary<i64, O>; int_place int_place _ _; 1),
            _ => family!(shape, Move<i64>),
        ),
        Inst::Unary { bank: Bank::Double, op, .. } => by_variant!(O: UnaryOp = op;
            Neg | Abs | Sqrt => family!(shape, Unary<f64, O>; double_place double_place _ _; 1),
            Floor | Ceil | Sin | Cos | Tan | Atan | Exp | Log => family!(shape, Unary<f64, O>),
            _ => family!(shape, Move<f64>),
        ),
        Inst::ToDouble { .. } => family!(shape, ToDouble; double_place int_place _ _; 1),
        Inst::Truncate { .. } => family!(shape, Truncate; int_place double_place _ _; 1),
        Inst::Order { bank: Bank::Int, .. } => family!(shape, Order<i64>),
        Inst::Order { bank: Bank::Double, .. } => family!(shape, Order<f64>),
        Inst::Test { test, .. } => self::test(test.bank, test.when, shape),
        Inst::Select { .. } => family!(shape, Select; int_place int_place int int; 1),
        Inst::Load { tag, .. } => load(tag, shape),
        Inst::LoadTag { .. } => family!(shape, LoadTag; int_place int_place _ _; 1),
        Inst::Store { tag, .. } => store(tag, shape),
        Inst::Branch { test, .. } => branch(test.bank, test.when, shape),
        Inst::Jump { .. } => family!(shape, Jump; _ _ _ _; 8),
        Inst::Call { .. } => family!(shape, Call; _ _ _ _; 8),
        Inst::Return => family!(shape, Return; _ _ _ _; 8),
        Inst::Trap => family!(shape, Trap),
        Inst::Count { test, .. } => by_variant!(K: Condition = test.when;
            Less | NotLess | Greater | NotGreater | Equal | NotEqual =>
                family!(shape, Count<K>; int_place int [IMM] _; 2),
            Always => family!(shape, Count<K>; int_place [IMM] [IMM] _; 4),
        ),
        Inst::LoadBranch { test, .. } => by_variant!(K: Condition = test.when;
            Less | NotLess | Greater | NotGreater | Equal | NotEqual =>
                family!(shape, LoadBranch<K>; int_register int int_place reach; 1; |a, b, _| a != b),
            Always => family!(shape, LoadBranch<K>),
        ),
        Inst::Scan { test, .. } => by_variant!(K: Condition = test.when;
            Less | NotLess | Greater | NotGreater | Equal | NotEqual =>
                family!(shape, Scan<K>; int_register int int_place _; 1; |a, b, c| a != b && a != c),
            Always => family!(shape, Scan<K>),
        ),
        Inst::Moves { dst: [Loc::Slot(_), Loc::Slot(_)], .. } => {
            family!(shape, Moves; [SLOT] int [SLOT] int; 4)
        }
        Inst::Moves { .. } => family!(shape, Moves; int_place int int_register fixed; 1),
        Inst::Steps { .. } => family!(shape, Steps; int_place [IMM] int_place [IMM]; 2),
        Inst::PassCall { .. } => family!(shape, PassCall; [SLOT] int [IMM] _; 8),
        Inst::ReturnSum { .. } => family!(shape, ReturnSum; int int _ _; 4),
    }
}

/// Division by a prepared [`crate::divisor::Divisor`].
pub fn divide_by(op: BinaryOp, power_of_two: bool, shape: Shape) -> Handler {
    fn pick<O: Known<BinaryOp>, P: Known<bool>>(shape: Shape) -> Handler {
        family!(shape, DivideBy<O, P>; int_place int_place _ _; 2)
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

// The assembler sorts the operands of commutative operations by mode, hence `b <= c`.
fn int_binary(op: BinaryOp, shape: Shape) -> Handler {
    by_variant!(O: BinaryOp = op;
        Add => family!(shape, Binary<i64, O>; int_place int_place int _; 8; |_, b, c| b <= c),
        WrappingAdd => family!(shape, Binary<i64, O>; int_place int_place int _; 4; |_, b, c| b <= c),
        Mul | WrappingMul | And | Or | Xor | Min | Max =>
            family!(shape, Binary<i64, O>; int_place int_place int _; 2; |_, b, c| b <= c),
        Sub | WrappingSub => family!(shape, Binary<i64, O>; int_place int int _; 2),
        Div | Mod | Shl | Shr | Sar => family!(shape, Binary<i64, O>; int_place int int _; 1),
        Pow => family!(shape, Binary<i64, O>),
    )
}

fn double_binary(op: BinaryOp, shape: Shape) -> Handler {
    by_variant!(O: BinaryOp = op.checked();
        Add | Mul => family!(shape, Binary<f64, O>; double_place double_place double _; 2; |_, b, c| b <= c),
        Sub | Div => family!(shape, Binary<f64, O>; double_place double double _; 1),
        Min | Max => family!(shape, Binary<f64, O>; double_place double_place double _; 1; |_, b, c| b <= c),
        Mod | Pow => family!(shape, Binary<f64, O>),
        _ => family!(shape, Trap),
    )
}

// The assembler turns "greater" into "less", except in fused instructions.
fn branch(bank: Bank, when: Condition, shape: Shape) -> Handler {
    match bank {
        Bank::Int => by_variant!(K: Condition = when;
            Less | NotLess => family!(shape, Branch<i64, K>; int int _ _; 4),
            Equal | NotEqual => family!(shape, Branch<i64, K>; int_place int _ _; 4; |a, b, _| a <= b),
            Always | Greater | NotGreater => family!(shape, Branch<i64, K>),
        ),
        Bank::Double => by_variant!(K: Condition = when;
            Less | NotLess => family!(shape, Branch<f64, K>; double double _ _; 1),
            Equal | NotEqual => family!(shape, Branch<f64, K>; double_place double _ _; 1; |a, b, _| a <= b),
            Always | Greater | NotGreater => family!(shape, Branch<f64, K>),
        ),
    }
}

// The optimiser makes only these two tests: a select swaps its sides to negate one.
fn test(bank: Bank, when: Condition, shape: Shape) -> Handler {
    match bank {
        Bank::Int => by_variant!(K: Condition = when;
            Less => family!(shape, Test<i64, K>; int_place int int _; 1),
            Equal => family!(shape, Test<i64, K>; int_place int_place int _; 1; |_, b, c| b <= c),
            Always | NotLess | NotEqual | Greater | NotGreater => family!(shape, Test<i64, K>),
        ),
        Bank::Double => by_variant!(K: Condition = when;
            Less => family!(shape, Test<f64, K>; int_place double double _; 1),
            Always | NotLess | Equal | NotEqual | Greater | NotGreater => family!(shape, Test<f64, K>),
        ),
    }
}

fn load(tag: Tag, shape: Shape) -> Handler {
    match tag {
        Tag::Int => known!(T: Option<Tag> = Some(Tag::Int) =>
            family!(shape, Load<i64, T>; int_place term term reach; 4; |_, b, c| b <= c)),
        Tag::Double => known!(T: Option<Tag> = Some(Tag::Double) =>
            family!(shape, Load<f64, T>; double_place term term reach; 4; |_, b, c| b <= c)),
        _ => known!(T: Option<Tag> = None => family!(shape, Load<i64, T>; int_place term _ _; 1)),
    }
}

fn store(tag: Tag, shape: Shape) -> Handler {
    match tag {
        Tag::Int => known!(T: Option<Tag> = Some(Tag::Int) =>
            family!(shape, Store<i64, T>; int term term reach; 2; |_, b, c| b <= c)),
        Tag::Double => known!(T: Option<Tag> = Some(Tag::Double) =>
            family!(shape, Store<f64, T>; double term term reach; 2; |_, b, c| b <= c)),
        _ => known!(T: Option<Tag> = None => family!(shape, Store<i64, T>; int term _ _; 1)),
    }
}
