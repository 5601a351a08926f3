//! What the translator knows of a Python value: its type, and the registers that hold the rest.
//!
//! A *type* is a value with no registers. The scalars in it that are not constant, and its
//! references, are its *leaves*. Each leaf takes one register or one cell.

mod kind;

pub use kind::{Category, Kind, is_signed};

use crate::ir::{NULL, Operand, Reg, Word};
use std::rc::Rc;

pub type ModuleId = usize;
pub type DefId = usize;
pub type ClassId = usize;
/// The place in a program that makes some objects or lists.
pub type SiteId = usize;
/// An array or an object from outside a `prange`.
pub type RootId = u32;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value {
    /// What a variable has before it is assigned.
    #[default]
    Unbound,
    /// The result of something that has been refused. What uses it is refused in silence.
    Refused,
    /// A variable that cannot be read, for the reason at this position in the translator's list.
    Unreadable(usize),
    None,
    Ellipsis,
    NotImplemented,
    Str(Rc<str>),
    /// An int constant beyond 64 bits.
    Big(i128),
    Class(ClassId),
    Module(ModuleId),
    /// A function of `xvmlib.machine`.
    Primitive(Rc<str>),
    /// What an import of an unknown module gives: its name, and where it was imported.
    Foreign(Rc<(String, crate::refusal::Position)>),
    Scalar(Scalar),
    Reference(Reference),
    Compound(Form, Rc<[Value]>),
    /// A tag, and the members, of which it tells the one that is there.
    Union(Scalar, Rc<[Value]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Tuple,
    /// A list that has been written out, and is not on the heap yet.
    List,
    Record(ClassId),
    Complex(Kind),
    /// Its defaults, and then what it has captured.
    Function(DefId),
    /// A function and its first argument.
    Method,
    /// A call of a generator function that has not run yet: the function, and each parameter's value.
    Generator,
    /// A generator expression that has not run yet, with the frame that it is in, and its first iterable.
    Comprehension(usize, usize),
    /// Strings and fields, to be printed one after another.
    Text,
    /// One of several constant strings, with its `repr`.
    Choice,
    /// A variable that lives on the heap, as inner functions see it change.
    Boxed,
    /// A getter, and perhaps a setter.
    Property,
    StaticMethod,
    ClassMethod,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    pub kind: Kind,
    /// A constant may have one too.
    pub reg: Option<Reg>,
    pub fact: Fact,
}

/// What is known of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    Unknown,
    /// An int that is not negative.
    Natural,
    Constant(Word),
    /// A constant that is a part of the type, such as a last step of 1.
    Fixed(Word),
    /// `scale * i + offset`, for the variable `i` of the `prange` that is being compiled.
    Affine {
        scale: i32,
        offset: i32,
    },
}

/// A counted pointer to an object, to a list's items or to an array's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    pub site: SiteId,
    /// `None` in a type, and for a reference to nothing.
    pub reg: Option<Reg>,
    pub sharing: Sharing,
}

/// How parallel code has come by a reference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Sharing {
    /// It has made it itself, or the code is not parallel.
    #[default]
    Private,
    /// A view that NumPy lets nothing write to.
    Frozen,
    /// From outside a fork.
    ReadOnly,
    /// From outside a `prange`, as it was there.
    Whole(RootId),
    /// A view of such an array.
    Part(RootId),
    /// A view that lies at `scale * i + offset` along one of its axes.
    Slice { root: RootId, axis: u8, scale: i32, offset: i32 },
    /// From outside a `prange`, by a way that cannot be followed before it runs.
    Unknown,
}

impl Scalar {
    pub fn new(kind: Kind, operand: Operand) -> Scalar {
        match operand {
            Operand::Reg(reg) => Scalar { kind, reg: Some(reg), fact: Fact::Unknown },
            Operand::Const(word) => Scalar { kind, reg: None, fact: Fact::Constant(word) },
        }
    }

    /// As a type.
    pub fn any(kind: Kind) -> Scalar {
        Scalar { kind, reg: None, fact: Fact::Unknown }
    }

    pub fn constant(self) -> Option<Word> {
        if let Fact::Constant(word) | Fact::Fixed(word) = self.fact { Some(word) } else { None }
    }

    /// That of a type is zero.
    pub fn operand(self) -> Operand {
        match (self.constant(), self.reg) {
            (None, Some(reg)) => Operand::Reg(reg),
            (word, _) => Operand::Const(word.unwrap_or(self.kind.zero())),
        }
    }

    pub fn is_natural(self) -> bool {
        use xvm_bytecode::DataType::{Bool, UInt8, UInt16, UInt32};
        self.fact == Fact::Natural
            || matches!(self.kind, Kind::Bool | Kind::Numpy(Bool | UInt8 | UInt16 | UInt32))
            || self
                .constant()
                .is_some_and(|word| word.tag == xvm_bytecode::Tag::Int && word.as_int() >= 0)
    }
}

impl Reference {
    pub fn operand(self) -> Operand {
        self.reg.map_or(Operand::Const(NULL), Operand::Reg)
    }
}

/// A scalar or a reference inside a value.
pub enum Leaf<'v> {
    Scalar(&'v mut Scalar),
    Reference(&'v mut Reference),
}

impl Leaf<'_> {
    pub fn is_constant(&self) -> bool {
        matches!(self, Leaf::Scalar(scalar) if scalar.constant().is_some())
    }

    pub fn site(&self) -> Option<SiteId> {
        if let Leaf::Reference(reference) = self { Some(reference.site) } else { None }
    }

    pub fn reg(&mut self) -> &mut Option<Reg> {
        match self {
            Leaf::Scalar(scalar) => &mut scalar.reg,
            Leaf::Reference(reference) => &mut reference.reg,
        }
    }

    pub fn operand(&self) -> Operand {
        match self {
            Leaf::Scalar(scalar) => scalar.operand(),
            Leaf::Reference(reference) => reference.operand(),
        }
    }
}

impl Value {
    pub fn scalar(kind: Kind, operand: Operand) -> Value {
        Value::Scalar(Scalar::new(kind, operand))
    }

    pub fn int(number: i64) -> Value {
        Value::scalar(Kind::Int, Operand::int(number))
    }

    pub fn whole(number: i128) -> Value {
        i64::try_from(number).map_or(Value::Big(number), Value::int)
    }

    pub fn float(number: f64) -> Value {
        Value::scalar(Kind::Float, Operand::Const(Word::double(number)))
    }

    pub fn bool(truth: bool) -> Value {
        Value::scalar(Kind::Bool, Operand::int(truth.into()))
    }

    pub fn str(text: &str) -> Value {
        Value::Str(text.into())
    }

    pub fn compound(form: Form, items: impl IntoIterator<Item = Value>) -> Value {
        Value::Compound(form, items.into_iter().collect())
    }

    pub fn tuple(items: impl IntoIterator<Item = Value>) -> Value {
        Value::compound(Form::Tuple, items)
    }

    pub fn as_scalar(&self) -> Option<Scalar> {
        if let Value::Scalar(scalar) = self { Some(*scalar) } else { None }
    }

    pub fn as_str(&self) -> Option<&Rc<str>> {
        if let Value::Str(text) = self { Some(text) } else { None }
    }

    /// A constant of any type of int or bool.
    pub fn as_int(&self) -> Option<i64> {
        let scalar =
            self.as_scalar().filter(|scalar| scalar.kind.tag() == xvm_bytecode::Tag::Int)?;
        scalar.constant().map(Word::as_int)
    }

    /// The members of a union, or else itself.
    pub fn members(&self) -> &[Value] {
        if let Value::Union(_, members) = self { members } else { std::slice::from_ref(self) }
    }

    /// Whether it or anything inside it passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Value) -> bool) -> bool {
        test(self)
            || matches!(self, Value::Compound(_, items) | Value::Union(_, items) if items.iter().any(|it| it.any(test)))
    }

    /// A copy in which `change` has seen each scalar and reference, constants too, in order.
    pub fn map(&self, change: &mut impl FnMut(Leaf)) -> Value {
        let mut value = self.clone();
        match &mut value {
            Value::Scalar(scalar) => change(Leaf::Scalar(scalar)),
            Value::Reference(reference) => change(Leaf::Reference(reference)),
            Value::Compound(_, items) => {
                *items = items.iter().map(|item| item.map(change)).collect()
            }
            Value::Union(tag, members) => {
                change(Leaf::Scalar(tag));
                *members = members.iter().map(|member| member.map(change)).collect();
            }
            _ => {}
        }
        value
    }

    /// Its type, with all that is known.
    pub fn exact_type(&self) -> Value {
        self.map(&mut |mut leaf| *leaf.reg() = None)
    }

    /// Its type, with no constants but the fixed ones.
    pub fn general_type(&self) -> Value {
        self.map(&mut |mut leaf| {
            *leaf.reg() = None;
            if let Leaf::Scalar(scalar) = leaf
                && !matches!(scalar.fact, Fact::Fixed(_))
            {
                scalar.fact = Fact::Unknown;
            }
        })
    }

    /// For each leaf, its operand and what it refers to.
    pub fn leaves(&self) -> Vec<(Operand, Option<SiteId>)> {
        let mut leaves = Vec::new();
        self.map(&mut |leaf| {
            leaves.extend((!leaf.is_constant()).then(|| (leaf.operand(), leaf.site())))
        });
        leaves
    }

    /// The operands that fill the leaves of `layout`, which has the same structure.
    pub fn operands_for(&self, layout: &Value) -> Vec<Operand> {
        let (mut all, mut is_leaf) = (Vec::new(), Vec::new());
        self.map(&mut |leaf| all.push(leaf.operand()));
        layout.map(&mut |leaf| is_leaf.push(!leaf.is_constant()));
        debug_assert_eq!(all.len(), is_leaf.len(), "{self:?} is not laid out as {layout:?}");
        all.into_iter()
            .zip(is_leaf)
            .filter_map(|(operand, is_leaf)| is_leaf.then_some(operand))
            .collect()
    }

    pub fn registers(&self) -> Vec<Reg> {
        self.leaves().into_iter().filter_map(|(operand, _)| operand.reg()).collect()
    }
}
