//! What the optimiser knows of a value's type.

use super::NodeId;
use xvm_bytecode::{Bank, Tag, Value};

/// The tags that a value may have. Compiled code holds it as one *word* of bits, and a number as a
/// second word too, which is 1 for a double and 0 for an int. An empty value has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Of(Tag),
    /// An int or a double.
    Number,
}

/// A value as nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Typed {
    /// That of an int if the type is [`Type::Number`].
    pub tag: Tag,
    pub node: NodeId,
    /// The second word of a [`Type::Number`].
    pub is_double: Option<NodeId>,
}

impl Type {
    /// The narrowest type that takes the values of both, if there is one.
    pub fn join(self, other: Type) -> Option<Type> {
        let is_number = |it| matches!(it, Type::Number | Type::Of(Tag::Int | Tag::Double));
        if self == other {
            Some(self)
        } else {
            (is_number(self) && is_number(other)).then_some(Type::Number)
        }
    }

    #[inline]
    pub fn takes(self, tag: Tag) -> bool {
        match self {
            Type::Of(own) => own == tag,
            Type::Number => tag.is_number(),
        }
    }

    /// One for each word.
    #[inline]
    pub fn banks(self) -> &'static [Bank] {
        match self {
            Type::Of(Tag::Empty) => &[],
            Type::Of(Tag::Double) => &[Bank::Double],
            Type::Of(_) => &[Bank::Int],
            Type::Number => &[Bank::Int; 2],
        }
    }

    /// Adds the words of a value that it [takes](Type::takes).
    #[inline]
    pub fn push_words(self, value: Value, words: &mut Vec<u64>) {
        match self {
            Type::Of(Tag::Empty) => {}
            Type::Of(_) => words.push(value.bits),
            Type::Number => words.extend([value.bits, (value.tag == Tag::Double).into()]),
        }
    }

    /// The value whose words come next.
    #[inline]
    pub fn take_words(self, words: &mut impl Iterator<Item = u64>) -> Value {
        let mut next = || words.next().expect("a value has all its words");
        match self {
            Type::Of(Tag::Empty) => Value::EMPTY,
            Type::Of(tag) => Value { tag, bits: next() },
            Type::Number => {
                Value { bits: next(), tag: if next() == 0 { Tag::Int } else { Tag::Double } }
            }
        }
    }
}

impl Typed {
    pub fn new(tag: Tag, node: NodeId) -> Typed {
        Typed { tag, node, is_double: None }
    }

    pub fn number(bits: NodeId, is_double: NodeId) -> Typed {
        Typed { tag: Tag::Int, node: bits, is_double: Some(is_double) }
    }

    #[inline]
    pub fn ty(self) -> Type {
        if self.is_double.is_some() { Type::Number } else { Type::Of(self.tag) }
    }

    /// Its words, and for an empty value the constant that stands for it.
    #[inline]
    pub fn nodes(self) -> impl Iterator<Item = NodeId> {
        [self.node].into_iter().chain(self.is_double)
    }

    pub fn nodes_mut(&mut self) -> impl Iterator<Item = &mut NodeId> {
        [&mut self.node].into_iter().chain(&mut self.is_double)
    }

    #[inline]
    pub fn words(self) -> impl Iterator<Item = NodeId> {
        self.nodes().take(self.ty().banks().len())
    }
}
