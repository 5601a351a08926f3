//! Which handlers exist, and which one runs an instruction.
//!
//! The set is chosen by shape alone: each line below names an action, the modes that it is compiled
//! for and its number of copies. Other modes share the action's one general handler.

use crate::actions::*;
use crate::cpu::{ABSENT, ANY, Handler, IMM, NEAR, SLOT, handler};
use crate::families::*;
use crate::{Inst, Loc};
use xvm_bytecode::{Bank, BinaryOp, Condition, Tag, UnaryOp};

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
            Neg | Abs | Sqrt => family!(shape, Unary<f64, O>; double_place double_place _ _; once),
            Floor | Ceil | Sin | Cos | Tan | Atan | Exp | Log => family!(shape, Unary<f64, O>),
            _ => family!(shape, Move<f64>),
        ),
        Inst::ToDouble { .. } => family!(shape, ToDouble; double_place int_place _ _; once),
        Inst::Truncate { .. } => family!(shape, Truncate; int_place double_place _ _; once),
        Inst::Order { bank: Bank::Int, .. } => family!(shape, Order<i64>),
        Inst::Order { bank: Bank::Double, .. } => family!(shape, Order<f64>),
        Inst::Test { test, .. } => self::test(test.bank, test.when, shape),
        Inst::Select { .. } => family!(shape, Select; int_place int_place int int; once),
        Inst::Load { tag, .. } => load(tag, shape),
        Inst::LoadTag { .. } => family!(shape, LoadTag; int_place int_place _ _; once),
        Inst::Store { tag, .. } => store(tag, shape),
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
        Inst::LoadBranch { test, .. } => by_variant!(K: Condition = test.when;
            Less | NotLess | Greater | NotGreater | Equal | NotEqual =>
                family!(shape, LoadBranch<K>; int_register int int_place reach; once; FreshValue),
            Always | LessOrEqual | NotLessOrEqual | GreaterOrEqual | NotGreaterOrEqual =>
                family!(shape, LoadBranch<K>),
        ),
        Inst::Scan { test, .. } => by_variant!(K: Condition = test.when;
            Less | NotLess | Greater | NotGreater | Equal | NotEqual =>
                family!(shape, Scan<K>; int_register int int_place _; once; FreshValue),
            Always | LessOrEqual | NotLessOrEqual | GreaterOrEqual | NotGreaterOrEqual =>
                family!(shape, Scan<K>),
        ),
        Inst::Moves { dst: [Loc::Slot(_), Loc::Slot(_)], .. } => {
            family!(shape, Moves; [SLOT] int [SLOT] int; four)
        }
        Inst::Moves { .. } => family!(shape, Moves; int_place int int_register [SLOT IMM]; once),
        Inst::Steps { .. } => family!(shape, Steps; int_place [IMM] int_place [IMM]; twice),
        Inst::PassCall { .. } => family!(shape, PassCall; [SLOT] int [IMM] _; eight),
        Inst::ReturnSum { .. } => family!(shape, ReturnSum; int int _ _; four),
    }
}

/// Division by a prepared [`crate::divisor::Divisor`].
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
        Pow => family!(shape, Binary<i64, O>),
    )
}

fn double_binary(op: BinaryOp, shape: OperandShape) -> Handler {
    by_variant!(O: BinaryOp = op.checked();
        Add | Mul => family!(shape, Binary<f64, O>; double_place double_place double _; twice; SortedSources),
        Sub | Div => family!(shape, Binary<f64, O>; double_place double double _; once),
        Min | Max => family!(shape, Binary<f64, O>; double_place double_place double _; once; SortedSources),
        Mod | Pow => family!(shape, Binary<f64, O>),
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

fn load(tag: Tag, shape: OperandShape) -> Handler {
    match tag {
        Tag::Int => known!(T: Option<Tag> = Some(Tag::Int) =>
            family!(shape, Load<i64, T>; int_place term term reach; four; SortedSources)),
        Tag::Double => known!(T: Option<Tag> = Some(Tag::Double) =>
            family!(shape, Load<f64, T>; double_place term term reach; four; SortedSources)),
        _ => {
            known!(T: Option<Tag> = None => family!(shape, Load<i64, T>; int_place term _ _; once))
        }
    }
}

fn store(tag: Tag, shape: OperandShape) -> Handler {
    match tag {
        Tag::Int => known!(T: Option<Tag> = Some(Tag::Int) =>
            family!(shape, Store<i64, T>; int term term reach; twice; SortedSources)),
        Tag::Double => known!(T: Option<Tag> = Some(Tag::Double) =>
            family!(shape, Store<f64, T>; double term term reach; twice; SortedSources)),
        _ => known!(T: Option<Tag> = None => family!(shape, Store<i64, T>; int term _ _; once)),
    }
}
