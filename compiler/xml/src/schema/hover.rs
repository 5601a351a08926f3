//! What an editor says about each element and attribute.

use crate::table::{Key, Kind};
use xvm_bytecode::{BinaryOp, Condition, UnaryOp};

#[rustfmt::skip]
pub fn element(kind: Kind) -> &'static str {
    match kind {
        Kind::Root => "An XML-VM document. Its children are instructions, run in order from START.",
        Kind::Param => "A parameter: the value `from`, or a `type` and a literal as text. Those without `to` go into m1, m2, … in order.",
        Kind::Registers => "Declares named registers for the whole document.",
        Kind::Start => "The main task starts here.",
        Kind::Struct => "A fork that gives no `name` starts here.",
        Kind::Label => "Marks a place for jumps, calls and forks.",
        Kind::Binary(op) => binary(op),
        Kind::Oper => "Applies the operators of `command` to `op1`, `op2`, … from left to right: `*+` is (op1 × op2) + op3.",
        Kind::Unary(op) => unary(op),
        Kind::Conv => CONVERTS,
        Kind::Load => "Copies a cell of the disk into a register.",
        Kind::Store => "Writes a cell of the disk: the value `from`, or a `type` and a literal as text.",
        Kind::Allocate => "Finds `length` free cells in a row, fills them with zeros, and gives the index of the first.",
        Kind::Free => "Empties the cells that an ALLOC gave, and lets another have them.",
        Kind::CompareUnsigned => "As CMP, for two ints that are taken as unsigned.",
        Kind::Copy => "Copies values between ranges of equal length, which may overlap.",
        Kind::Fill => "Writes one value to every place of a range.",
        Kind::Random => "Fills a range with uniform random numbers from 0 up to, but not including, `mul`.",
        Kind::Seed => "Gives this task a new seed, so that a piece of work draws the same numbers in whichever task it runs.",
        Kind::Compare => "Compares `first` with `second` and sets the flag. Nothing else changes the flag.",
        Kind::Jump(condition) => jump(condition),
        Kind::LocalCall => "Calls a label, on the same disk. The registers and the flag are restored when it returns.",
        Kind::Return => "Returns from a LOCALCALL. With none open, ends the task with these values.",
        Kind::Quit => "Ends the task with no values, from any call depth.",
        Kind::Fail => "Raises a `fail` error that shows the message and the values.",
        Kind::Fork => "Starts a task with a copy of the registers and of the `clone` cells. Its values arrive at a JOIN.",
        Kind::Call => "Starts a task as FORK does, and waits for its values.",
        Kind::Join => "Waits for the forks that reserve any of these cells, or with no range for all made in the current call.",
        Kind::Migrate => "Moves this task to another node. Changes no value.",
        Kind::Checkpoint => "Asks for a checkpoint now, where checkpoints are on. Changes no value.",
        Kind::Put => "Publishes values as a write-once segment for other tasks. Does not wait.",
        Kind::Take => "Waits for a segment and copies its values.",
        Kind::Show => "Shows one line: the text and the values with spaces between, or the values in a `format`.",
        Kind::Input => "Takes NAME=VALUE from whoever runs the program: a number with `to`, or an array with `at` or `pointer`.",
        Kind::Output => "Gives numbers as a named result. A repeated name adds rows.",
    }
}

const CONVERTS: &str =
    "Converts a value to another type. A double is cut toward zero to make an int.";

#[rustfmt::skip]
fn binary(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add | BinaryOp::WrappingAdd => "`first` + `second`. An index plus an int is an index.",
        BinaryOp::Sub | BinaryOp::WrappingSub => "`first` − `second`. The difference of two indexes is an int.",
        BinaryOp::Mul | BinaryOp::WrappingMul => "`first` × `second`.",
        BinaryOp::Div => "`first` ÷ `second`. Two ints give an int, cut toward zero.",
        BinaryOp::Mod => "The remainder of `first` ÷ `second`, with the sign of `first`.",
        BinaryOp::Pow => "`first` to the power of `second`.",
        BinaryOp::Min => "The lesser of two numbers, or NaN if either is.",
        BinaryOp::Max => "The greater of two numbers, or NaN if either is.",
        BinaryOp::And => "The bitwise and of two ints.",
        BinaryOp::Or => "The bitwise or of two ints.",
        BinaryOp::Xor => "The bitwise exclusive or of two ints.",
        BinaryOp::Shl => "Shifts `first` left by `second` bits, 0 to 63, and drops what leaves.",
        BinaryOp::Shr => "Shifts `first` right by `second` bits, 0 to 63, filling with zeros.",
        BinaryOp::Sar => "Shifts `first` right by `second` bits, 0 to 63, filling with the sign.",
        BinaryOp::FloorDiv => "`first` ÷ `second`, rounded down.",
        BinaryOp::FloorMod => "The remainder of FLOORDIV, with the sign of `second`.",
        BinaryOp::DivUnsigned => "The quotient of two ints that are taken as unsigned.",
        BinaryOp::ModUnsigned => "The remainder of two ints that are taken as unsigned.",
        BinaryOp::MulHigh => "The high 64 bits of the product of two ints.",
        BinaryOp::MulHighUnsigned => "The high 64 bits of the product of two ints that are taken as unsigned.",
        BinaryOp::Atan2 => "The angle of the point whose y is `first` and whose x is `second`, in radians.",
        BinaryOp::Hypot => "The root of the sum of two squares.",
        BinaryOp::CopySign => "`first` with the sign of `second`, as a double.",
        BinaryOp::NextAfter => "The double next to `first` in the direction of `second`.",
        BinaryOp::Ldexp => "`first` × 2 to the power of `second`, which is cut to a whole number.",
    }
}

#[rustfmt::skip]
fn unary(op: UnaryOp) -> &'static str {
    match op {
        UnaryOp::Copy => "Copies a value into a register.",
        UnaryOp::Neg => "The negative of a number, of the same type.",
        UnaryOp::Abs => "The absolute value of a number, of the same type.",
        UnaryOp::Sqrt => "The square root, as a double.",
        UnaryOp::Floor => "Rounds down, to a double.",
        UnaryOp::Ceil => "Rounds up, to a double.",
        UnaryOp::Sin => "The sine of an angle in radians.",
        UnaryOp::Cos => "The cosine of an angle in radians.",
        UnaryOp::Tan => "The tangent of an angle in radians.",
        UnaryOp::Atan => "The arc tangent, in radians.",
        UnaryOp::Exp => "e to the power of `source`.",
        UnaryOp::Log => "The natural logarithm.",
        UnaryOp::Asin => "The arc sine, in radians.",
        UnaryOp::Acos => "The arc cosine, in radians.",
        UnaryOp::Sinh => "The hyperbolic sine.",
        UnaryOp::Cosh => "The hyperbolic cosine.",
        UnaryOp::Tanh => "The hyperbolic tangent.",
        UnaryOp::Asinh => "The inverse hyperbolic sine.",
        UnaryOp::Acosh => "The inverse hyperbolic cosine.",
        UnaryOp::Atanh => "The inverse hyperbolic tangent.",
        UnaryOp::Exp2 => "2 to the power of `source`.",
        UnaryOp::Expm1 => "e to the power of `source`, less 1. It is accurate near zero.",
        UnaryOp::Log2 => "The logarithm to base 2.",
        UnaryOp::Log10 => "The logarithm to base 10.",
        UnaryOp::Log1p => "The natural logarithm of 1 + `source`. It is accurate near zero.",
        UnaryOp::Cbrt => "The cube root.",
        UnaryOp::Erf => "The error function.",
        UnaryOp::Erfc => "1 less the error function. It is accurate where that is near 1.",
        UnaryOp::Gamma => "The gamma function.",
        UnaryOp::LogGamma => "The natural logarithm of the magnitude of the gamma function.",
        UnaryOp::Trunc => "Rounds toward zero, to a double.",
        UnaryOp::Round => "Rounds to the nearest whole number, and a half to the even one, as a double.",
        UnaryOp::Logb => "The exponent of a double in base 2.",
        UnaryOp::ToInt | UnaryOp::ToDouble | UnaryOp::ToIndex | UnaryOp::ToText | UnaryOp::ToSingle => CONVERTS,
    }
}

fn jump(condition: Condition) -> &'static str {
    match condition {
        Condition::Always => "Jumps to a label.",
        Condition::Equal => "Jumps if the last CMP found its operands equal.",
        Condition::NotEqual => "Jumps unless the last CMP found its operands equal.",
        Condition::Greater => "Jumps if the last CMP found `first` greater.",
        Condition::NotGreater => "Jumps unless the last CMP found `first` greater.",
        Condition::Less => "Jumps if the last CMP found `first` less.",
        Condition::NotLess => "Jumps unless the last CMP found `first` less.",
        Condition::LessOrEqual => {
            "Jumps if the last CMP found `first` less or equal, so not for NaN."
        }
        Condition::NotLessOrEqual => "Jumps unless the last CMP found `first` less or equal.",
        Condition::GreaterOrEqual => {
            "Jumps if the last CMP found `first` greater or equal, so not for NaN."
        }
        Condition::NotGreaterOrEqual => "Jumps unless the last CMP found `first` greater or equal.",
    }
}

/// Each key's usual meaning comes after those that it has in particular elements.
#[rustfmt::skip]
pub fn attribute(kind: Kind, key: Key) -> &'static str {
    match (key, kind) {
        (Key::At, Kind::Input) => "The index of the cell where an array starts, such as `#m0`.",
        (Key::At, Kind::Load | Kind::Store) => "The cell's position in `array`, from 0.",
        (Key::Array, _) => "The array that holds the cell, such as `p[n]`. A position outside it is an error.",
        (Key::Axes, _) => "Receives the array's number of axes, which may then be fewer than `shape` holds.",
        (Key::Format, _) => "The line, with a field such as `{}` or `{:8.3f}` for each value, as in Python.",
        (Key::Length, _) => "How many cells the array has.",
        (Key::Newline, _) => "Whether the line ends after the format; `true` by default.",
        (Key::Shape, Kind::Input) => "Receives the length of each of the array's axes.",
        (Key::Shape, _) => "The length of each of the array's axes.",
        (Key::Unsigned, _) => "Whether an int is taken as a number from 0 to 2⁶⁴ − 1.",
        (Key::At, _) => "Ints that name the segment together with its key.",
        (Key::Clone, _) => "The cells that the new task gets a copy of, at the same addresses.",
        (Key::Columns, Kind::Input) => "Receives the array's number of columns.",
        (Key::Columns, _) => "How many values make a row; `#1` by default.",
        (Key::Command, _) => "One operator fewer than there are operands.",
        (Key::Count, Kind::Input) => "Receives the array's number of values.",
        (Key::Count, _) => "Receives the number of values that arrive, which may then be fewer than `to` holds.",
        (Key::Default, _) => "The value if the input is not given.",
        (Key::File, _) => "The document that holds the label; this one by default.",
        (Key::First, _) => "The first operand.",
        (Key::From, Kind::Store | Kind::Param) => "The value, in place of a literal.",
        (Key::From, _) => "The values. Immediates may be among them.",
        (Key::Help, _) => "What `xvm run PROG --help` says about the input.",
        (Key::Id | Key::Ip, _) => "The name or address of the node to run on; `N00` is any.",
        (Key::Index, _) => "The cell to read.",
        (Key::Key, _) => "The segment's key.",
        (Key::Message, _) => "The error's message.",
        (Key::Mul, _) => "The bound that the values stay below; 1 by default.",
        (Key::Name, Kind::Label) => "The name of this place.",
        (Key::Name, Kind::Input | Kind::Output) => "What the command line calls it.",
        (Key::Name, Kind::LocalCall) => "Where the routine starts.",
        (Key::Name, _) => "Where the new task starts; by default at STRUCT, or else START.",
        (Key::Names, _) => "The registers to declare.",
        (Key::Offset, _) => "An int that is added to the cell's address.",
        (Key::Pointer, Kind::Allocate) => "Receives the index of the array's first cell.",
        (Key::Pointer, Kind::Input) => "Receives the index of the array, which is allocated as by ALLOC.",
        (Key::Pointer, Kind::Free) => "Holds the index that the ALLOC gave.",
        (Key::Pointer, _) => "Holds the index of the cell to read.",
        (Key::Rank, _) => "Among the nodes that fit, those where this is higher are preferred.",
        (Key::Register, Kind::Load) => "Receives the cell's value.",
        (Key::Register, Kind::Conv) => "The value to convert.",
        (Key::Register, _) => "The value to show.",
        (Key::RegPointed, _) => "Holds the index of the register that receives the value.",
        (Key::Requires, _) => "What must be true of a node's attributes for the task to run there.",
        (Key::Rest, _) => "Receives the remainder.",
        (Key::Result, _) => "Receives the quotient.",
        (Key::Second, _) => "The second operand.",
        (Key::Source, _) => "The operand.",
        (Key::Takes, _) => "How often the segment will be taken; `#1` by default.",
        (Key::Target, Kind::Unary(UnaryOp::Copy)) => "Receives the value.",
        (Key::Target, _) => "Receives the result. Without it, the result replaces the first operand.",
        (Key::Text, _) => "What the line starts with.",
        (Key::To, Kind::Conv) => "The type to convert to.",
        (Key::To, Kind::Jump(_)) => "Where to jump.",
        (Key::To, Kind::Store) => "The cell to write.",
        (Key::To, Kind::Param) => "The routine's register that receives the parameter.",
        (Key::To, Kind::Input) => "Receives the number.",
        (Key::To, Kind::Fork) => "Receives the task's values, and is reserved until the join.",
        (Key::To | Key::ToPointed, Kind::Join) => "Cells that the forks to wait for have reserved.",
        (Key::To, _) => "Receives the values.",
        (Key::ToPointed, _) => "Holds the index of the cell to write.",
        (Key::Type, Kind::Random) => "The type of the values; `double` by default.",
        (Key::Type, Kind::Input) => "The type of the number, or of the array's values.",
        (Key::Type, Kind::Allocate) => "The type of the zeros, and how narrowly the array is held while its values allow.",
        (Key::Type, Kind::Output) => "The type that a .npy or .npz file gives the values.",
        (Key::Type, _) => "The type of the literal, or the type that `from` is converted to.",
        (Key::Value, Kind::Seed) => "An int, which is mixed with the job's seed.",
        (Key::Value, _) => "The value for every place.",
        (Key::Wrap, _) => "Whether an int that overflows wraps around instead of raising an error.",
    }
}
