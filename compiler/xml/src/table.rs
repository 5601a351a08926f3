//! Every element of the language, with its attributes and content.

use foldhash::HashMap;
use std::sync::LazyLock;
use xvm_bytecode::{BinaryOp, Condition, UnaryOp};

/// An element of the language.
#[derive(Debug)]
pub struct Definition {
    pub name: &'static str,
    pub kind: Kind,
    pub attributes: &'static [Attribute],
}

/// An attribute that an element may have.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub key: Key,
    pub form: Form,
    pub need: Need,
    folded_name: u128,
}

/// Whether an attribute must be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Required,
    Optional,
    /// This attribute or one of the others, and never both.
    Or(&'static [Key]),
    /// Optional, and never beside one of the others.
    Excludes(&'static [Key]),
}

/// What an attribute's value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Reg,
    /// A register, but not as a bare number.
    MarkedReg,
    Src,
    /// A register or an immediate, but not as a bare number.
    MarkedSrc,
    MarkedSrcs,
    Cell,
    Range,
    CellRange,
    Ranges,
    CellRanges,
    Place,
    CellPlace,
    Number,
    NumberOrReg,
    /// A line or a column.
    Position,
    Takes,
    Type,
    NumberType,
    /// A number's type, or that of an array's elements.
    ArrayType,
    /// A value's type, or that of an array's elements.
    AnyType,
    Boolean,
    Operators,
    Label,
    File,
    Name,
    Names,
    ClassAd,
    Phrase,
    /// The only form whose surrounding space is kept.
    Text,
}

impl Form {
    /// Whether a document with `escapes` may have them here.
    pub fn takes_escapes(self) -> bool {
        matches!(self, Form::Label | Form::Name | Form::ClassAd | Form::Phrase | Form::Text)
    }

    pub fn describe(self) -> &'static str {
        match self {
            Form::Reg | Form::MarkedReg => "a register, such as `r3`",
            Form::Src | Form::MarkedSrc => "a register or an immediate, such as `r3` or `#1`",
            Form::MarkedSrcs => "registers or immediates with commas between them",
            Form::Cell => "a cell, such as `m10`",
            Form::Range => "one range, such as `m5-m9`, `r6` or `r4[r5]`",
            Form::CellRange => "one range of cells, such as `m5-m9` or `r4[r5]`",
            Form::Ranges => "ranges with commas between them, such as `m5-m9, r6`",
            Form::CellRanges => "ranges of cells with commas between them, such as `m5-m9, m12`",
            Form::Place => "one cell or register, such as `m5` or `r6`",
            Form::CellPlace => "one cell, such as `m5`",
            Form::Number => "a number",
            Form::NumberOrReg => "a number or a register, such as `10` or `r3`",
            Form::Position => "a whole number from 1",
            Form::Takes => "a register, an immediate or `all`",
            Form::Type => "`int`, `double`, `index` or `string`",
            Form::NumberType => "`int` or `double`",
            Form::ArrayType => "`int`, `double`, or an array's type such as `uint8` or `float32`",
            Form::AnyType => {
                "`int`, `double`, `index`, `string`, or an array's type such as `uint8` or `float32`"
            }
            Form::Boolean => "`true` or `false`",
            Form::Operators => "operators out of `+ - * / ^`",
            Form::Label => "a label",
            Form::File => "a path or an http(s) URL",
            Form::Name => "a name",
            Form::Names => "names with spaces between them",
            Form::ClassAd => "a ClassAd expression",
            Form::Phrase | Form::Text => "any text",
        }
    }
}

/// What an element is compiled to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Root,
    Param,
    Registers,
    Start,
    Struct,
    Label,
    Source,
    Line,
    Binary(BinaryOp),
    Oper,
    Unary(UnaryOp),
    Shorten,
    Conv,
    Load,
    Store,
    Allocate,
    Free,
    Copy,
    Fill,
    Random,
    Seed,
    MatMul,
    Sort,
    Fourier,
    Compare,
    CompareUnsigned,
    Jump(Condition),
    LocalCall,
    Return,
    Quit,
    Fail,
    Fork,
    Call,
    Join,
    Migrate,
    Checkpoint,
    Put,
    Take,
    Show,
    Input,
    Output,
    Progress,
}

impl Kind {
    /// Whether it leaves an instruction, and so takes [`COLUMN`].
    pub fn is_instruction(self) -> bool {
        use Kind::{Label, Line, Param, Registers, Root, Source, Start, Struct};
        !matches!(self, Root | Param | Registers | Start | Struct | Label | Source | Line)
    }

    pub fn holds_text(self) -> bool {
        matches!(self, Kind::Store | Kind::Param)
    }

    pub fn holds_params(self) -> bool {
        matches!(self, Kind::LocalCall | Kind::Fork | Kind::Call)
    }
}

macro_rules! keys {
    ($($key:ident $name:literal)*) => {
        /// An attribute's name. `OPER` also has `op1`, `op2`, …, which are of [`Form::Src`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Key { $($key),* }

        impl Key {
            pub const COUNT: usize = [$($name),*].len();

            pub const fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }
        }
    };
}

keys! {
    At "at" Clone "clone" Columns "columns" Command "command" Count "count" Default "default"
    File "file" First "first" From "from" Help "help" Id "id" Index "index" Ip "ip" Key "key"
    Message "message" Mul "mul" Name "name" Names "names" Offset "offset" Pointer "pointer"
    Rank "rank" Register "register" RegPointed "regpointed" Requires "requires" Rest "rest"
    Result "result" Second "second" Source "source" Takes "takes" Target "target" Text "text"
    To "to" ToPointed "topointed" Type "type" Value "value" Wrap "wrap"
    Array "array" Axes "axes" Format "format" Length "length" Newline "newline" Shape "shape"
    Unsigned "unsigned" Digits "digits" Done "done" Total "total"
    Column "column" Escapes "escapes" Number "number"
    Add "add" Inverse "inverse" Positions "positions" Subtract "subtract"
}

/// `(Key: Form)` is required and `[Key: Form]` optional; `or` and `not` name attributes that it excludes.
macro_rules! attributes {
    ($($attribute:tt)*) => { &[$(attribute!($attribute)),*] };
}

macro_rules! attribute {
    (($key:ident: $form:ident)) => {
        attribute!($key, $form, Need::Required)
    };
    (($key:ident: $form:ident or $($other:ident)+)) => {
        attribute!($key, $form, Need::Or(&[$(Key::$other),+]))
    };
    ([$key:ident: $form:ident]) => {
        attribute!($key, $form, Need::Optional)
    };
    ([$key:ident: $form:ident not $($other:ident)+]) => {
        attribute!($key, $form, Need::Excludes(&[$(Key::$other),+]))
    };
    ($key:ident, $form:ident, $need:expr) => {
        Attribute {
            key: Key::$key,
            form: Form::$form,
            need: $need,
            folded_name: folded(Key::$key.name()),
        }
    };
}

const fn element(name: &'static str, kind: Kind, attributes: &'static [Attribute]) -> Definition {
    Definition { name, kind, attributes }
}

/// Every instruction has this attribute besides its own.
pub const COLUMN: Attribute = attribute!([Column: Position]);

const BINARY: &[Attribute] = attributes![(First: Src) (Second: Src) [Target: Reg]];
const WRAPPING: &[Attribute] =
    attributes![(First: Src) (Second: Src) [Target: Reg] [Wrap: Boolean]];
const UNARY: &[Attribute] = attributes![(Source: Src) [Target: Reg]];
const JUMP: &[Attribute] = attributes![(To: Label)];

#[rustfmt::skip]
pub static ELEMENTS: &[Definition] = &[
    element("XMLVM", Kind::Root, attributes![[Escapes: Boolean]]),
    element("REGISTERS", Kind::Registers, attributes![(Names: Names)]),
    element("SOURCE", Kind::Source, attributes![(Name: Name) [Help: Text]]),
    element("LINE", Kind::Line, attributes![(Number: Position) [Column: Position] [Text: Text]]),

    element("ADD", Kind::Binary(BinaryOp::Add), WRAPPING),
    element("SUB", Kind::Binary(BinaryOp::Sub), WRAPPING),
    element("MUL", Kind::Binary(BinaryOp::Mul), WRAPPING),
    element("DIV", Kind::Binary(BinaryOp::Div),
        attributes![(First: Src) (Second: Src) [Target: Reg] [Result: Reg not Target] [Rest: Reg]]),
    element("MOD", Kind::Binary(BinaryOp::Mod), BINARY),
    element("ELEV", Kind::Binary(BinaryOp::Pow), BINARY),
    element("MIN", Kind::Binary(BinaryOp::Min), BINARY),
    element("MAX", Kind::Binary(BinaryOp::Max), BINARY),
    element("AND", Kind::Binary(BinaryOp::And), BINARY),
    element("OR", Kind::Binary(BinaryOp::Or), BINARY),
    element("XOR", Kind::Binary(BinaryOp::Xor), BINARY),
    element("SHL", Kind::Binary(BinaryOp::Shl), BINARY),
    element("SHR", Kind::Binary(BinaryOp::Shr), BINARY),
    element("SAR", Kind::Binary(BinaryOp::Sar), BINARY),
    element("FLOORDIV", Kind::Binary(BinaryOp::FloorDiv), BINARY),
    element("FLOORMOD", Kind::Binary(BinaryOp::FloorMod), BINARY),
    element("DIVU", Kind::Binary(BinaryOp::DivUnsigned), BINARY),
    element("MODU", Kind::Binary(BinaryOp::ModUnsigned), BINARY),
    element("MULHI", Kind::Binary(BinaryOp::MulHigh), BINARY),
    element("MULHIU", Kind::Binary(BinaryOp::MulHighUnsigned), BINARY),
    element("ATAN2", Kind::Binary(BinaryOp::Atan2), BINARY),
    element("HYPOT", Kind::Binary(BinaryOp::Hypot), BINARY),
    element("COPYSIGN", Kind::Binary(BinaryOp::CopySign), BINARY),
    element("NEXTAFTER", Kind::Binary(BinaryOp::NextAfter), BINARY),
    element("LDEXP", Kind::Binary(BinaryOp::Ldexp), BINARY),
    element("OPER", Kind::Oper, attributes![(Command: Operators) [Target: Reg]]),
    element("NEG", Kind::Unary(UnaryOp::Neg), UNARY),
    element("ABS", Kind::Unary(UnaryOp::Abs), UNARY),
    element("SQRT", Kind::Unary(UnaryOp::Sqrt), UNARY),
    element("FLOOR", Kind::Unary(UnaryOp::Floor), UNARY),
    element("CEIL", Kind::Unary(UnaryOp::Ceil), UNARY),
    element("SIN", Kind::Unary(UnaryOp::Sin), UNARY),
    element("COS", Kind::Unary(UnaryOp::Cos), UNARY),
    element("TAN", Kind::Unary(UnaryOp::Tan), UNARY),
    element("ATAN", Kind::Unary(UnaryOp::Atan), UNARY),
    element("EXP", Kind::Unary(UnaryOp::Exp), UNARY),
    element("LOG", Kind::Unary(UnaryOp::Log), UNARY),
    element("ASIN", Kind::Unary(UnaryOp::Asin), UNARY),
    element("ACOS", Kind::Unary(UnaryOp::Acos), UNARY),
    element("SINH", Kind::Unary(UnaryOp::Sinh), UNARY),
    element("COSH", Kind::Unary(UnaryOp::Cosh), UNARY),
    element("TANH", Kind::Unary(UnaryOp::Tanh), UNARY),
    element("ASINH", Kind::Unary(UnaryOp::Asinh), UNARY),
    element("ACOSH", Kind::Unary(UnaryOp::Acosh), UNARY),
    element("ATANH", Kind::Unary(UnaryOp::Atanh), UNARY),
    element("EXP2", Kind::Unary(UnaryOp::Exp2), UNARY),
    element("EXPM1", Kind::Unary(UnaryOp::Expm1), UNARY),
    element("LOG2", Kind::Unary(UnaryOp::Log2), UNARY),
    element("LOG10", Kind::Unary(UnaryOp::Log10), UNARY),
    element("LOG1P", Kind::Unary(UnaryOp::Log1p), UNARY),
    element("CBRT", Kind::Unary(UnaryOp::Cbrt), UNARY),
    element("ERF", Kind::Unary(UnaryOp::Erf), UNARY),
    element("ERFC", Kind::Unary(UnaryOp::Erfc), UNARY),
    element("GAMMA", Kind::Unary(UnaryOp::Gamma), UNARY),
    element("LGAMMA", Kind::Unary(UnaryOp::LogGamma), UNARY),
    element("TRUNC", Kind::Unary(UnaryOp::Trunc), UNARY),
    element("ROUND", Kind::Unary(UnaryOp::Round), attributes![(Source: Src) [Target: Reg] [Digits: MarkedSrc]]),
    element("SHORTEN", Kind::Shorten, UNARY),
    element("LOGB", Kind::Unary(UnaryOp::Logb), UNARY),
    element("CONV", Kind::Conv,
        attributes![(Register: Src) (To: AnyType) [Target: Reg] [Wrap: Boolean] [Unsigned: Boolean]]),

    element("MOVE", Kind::Unary(UnaryOp::Copy), attributes![(Target: Reg) (Source: Src)]),
    element("LOAD", Kind::Load, attributes![
        (Register: Reg or RegPointed) (Index: Cell or Pointer Array) [Pointer: Reg not Array]
        [Offset: MarkedSrc not Array] [RegPointed: Reg not Array] [Array: CellRange] [At: MarkedSrc]]),
    element("STORE", Kind::Store, attributes![
        (To: Cell or ToPointed Array) [From: Src] [Type: Type] [ToPointed: Reg not Array]
        [Offset: MarkedSrc not Array] [Array: CellRange] [At: MarkedSrc]]),
    element("ALLOC", Kind::Allocate, attributes![(Pointer: Reg) (Length: MarkedSrc) (Type: ArrayType)]),
    element("FREE", Kind::Free, attributes![(Pointer: Reg)]),
    element("COPY", Kind::Copy, attributes![(To: Ranges) (From: Ranges)]),
    element("FILL", Kind::Fill, attributes![(To: Range) (Value: MarkedSrc)]),
    element("RANDOM", Kind::Random, attributes![(To: Range) [Type: NumberType] [Mul: NumberOrReg]]),
    element("SEED", Kind::Seed, attributes![(Value: MarkedSrc)]),
    element("MATMUL", Kind::MatMul, attributes![
        (To: MarkedSrcs) (First: MarkedSrcs) (Second: MarkedSrcs) (Shape: MarkedSrcs) (Type: ArrayType)
        [Add: Boolean] [Subtract: Boolean not Add]]),
    element("SORT", Kind::Sort, attributes![
        (To: MarkedSrcs) (From: MarkedSrcs) (Shape: MarkedSrcs) (Type: ArrayType) [Positions: Boolean]]),
    element("FFT", Kind::Fourier, attributes![
        (To: MarkedSrcs) (From: MarkedSrcs) (Shape: MarkedSrcs) (Type: ArrayType) [Inverse: Boolean]]),

    element("START", Kind::Start, &[]),
    element("STRUCT", Kind::Struct, &[]),
    element("LABEL", Kind::Label, attributes![(Name: Label)]),
    element("CMP", Kind::Compare, attributes![(First: Src) (Second: Src)]),
    element("CMPU", Kind::CompareUnsigned, attributes![(First: Src) (Second: Src)]),
    element("JEQ", Kind::Jump(Condition::Equal), JUMP),
    element("JNEQ", Kind::Jump(Condition::NotEqual), JUMP),
    element("JGR", Kind::Jump(Condition::Greater), JUMP),
    element("JNGR", Kind::Jump(Condition::NotGreater), JUMP),
    element("JLT", Kind::Jump(Condition::Less), JUMP),
    element("JNLT", Kind::Jump(Condition::NotLess), JUMP),
    element("JLE", Kind::Jump(Condition::LessOrEqual), JUMP),
    element("JNLE", Kind::Jump(Condition::NotLessOrEqual), JUMP),
    element("JGE", Kind::Jump(Condition::GreaterOrEqual), JUMP),
    element("JNGE", Kind::Jump(Condition::NotGreaterOrEqual), JUMP),
    element("JMP", Kind::Jump(Condition::Always), JUMP),
    element("LOCALCALL", Kind::LocalCall, attributes![(Name: Label) [File: File] [To: Ranges]]),
    element("PARAM", Kind::Param, attributes![[From: Src] [Type: Type] [To: Reg]]),
    element("RETURN", Kind::Return, attributes![[From: Ranges]]),
    element("QUIT", Kind::Quit, &[]),
    element("FAIL", Kind::Fail, attributes![(Message: Text or Format) [From: Ranges] [Format: Text]]),

    element("FORK", Kind::Fork, attributes![
        [Name: Label] [File: File] [To: CellRange] [Count: CellPlace] [Clone: CellRanges]
        [Id: Name] [Ip: Name not Id] [Requires: ClassAd] [Rank: ClassAd]]),
    element("CALL", Kind::Call, attributes![
        [Name: Label] [File: File] [To: Ranges] [Count: Place] [Clone: CellRanges]
        [Id: Name] [Ip: Name not Id] [Requires: ClassAd] [Rank: ClassAd]]),
    element("JOIN", Kind::Join, attributes![[To: CellRange] [ToPointed: CellRange not To]]),
    element("MIGRATE", Kind::Migrate,
        attributes![[Id: Name] [Ip: Name not Id] [Requires: ClassAd] [Rank: ClassAd]]),
    element("CHECKPOINT", Kind::Checkpoint, &[]),

    element("PUT", Kind::Put, attributes![(Key: Name) [At: MarkedSrcs] (From: Ranges) [Takes: Takes]]),
    element("TAKE", Kind::Take, attributes![(Key: Name) [At: MarkedSrcs] (To: Ranges) [Count: Place]]),

    element("SHOW", Kind::Show, attributes![
        [Text: Text] [Register: Src] [From: Ranges not Register] [Format: Text not Text] [Newline: Boolean]]),
    element("INPUT", Kind::Input, attributes![
        (Name: Name) (Type: ArrayType) (To: Place or At Pointer) [Default: Number not At Pointer]
        [Help: Phrase] [At: MarkedSrc] [Pointer: Reg not At] [Count: Reg not To]
        [Columns: MarkedReg not To] [Shape: Ranges not To] [Axes: MarkedReg not To]]),
    element("OUTPUT", Kind::Output, attributes![
        (Name: Name) (From: Ranges) [Columns: MarkedSrc] [Shape: MarkedSrcs not Columns] [Type: ArrayType]]),
    element("PROGRESS", Kind::Progress, attributes![(Done: MarkedSrc) (Total: MarkedSrc)]),
];

impl Definition {
    /// The element of this name, in any letter case.
    #[inline]
    pub fn find(name: &str) -> Option<&'static Definition> {
        static BY_NAME: LazyLock<HashMap<u128, &Definition>> = LazyLock::new(|| {
            ELEMENTS.iter().map(|definition| (folded(definition.name), definition)).collect()
        });
        BY_NAME.get(&folded(name)).copied()
    }

    /// The attribute of this name, in any letter case.
    #[inline]
    pub fn attribute(&self, name: &str) -> Option<&'static Attribute> {
        let name = folded(name);
        let own = self.attributes.iter().find(|attribute| attribute.folded_name == name);
        own.or_else(|| {
            (name == COLUMN.folded_name && self.kind.is_instruction()).then_some(&COLUMN)
        })
    }
}

/// A name's last 16 bytes in capitals, to compare at once. Every name in the table is shorter.
#[inline]
const fn folded(name: &str) -> u128 {
    let (mut key, mut bytes) = (0, name.as_bytes());
    while let [byte, rest @ ..] = bytes {
        (key, bytes) = (key << 8 | byte.to_ascii_uppercase() as u128, rest);
    }
    key
}
