//! How a line of [`crate::select`] becomes one handler for each combination of modes.

use crate::cpu::{Action, Handler, handler};

/// `family!(shape, Action; modes of the four operands; copies; which modes are worth a handler)`
macro_rules! family {
    ($shape:expr, $action:ty) => { handler::<$action, ANY, ANY, ANY, ANY, 0> as Handler };
    ($shape:expr, $action:ty; $a:tt $b:tt $c:tt $d:tt; $copies:ident) => {
        family!($shape, $action; $a $b $c $d; $copies; All)
    };
    ($shape:expr, $action:ty; $a:tt $b:tt $c:tt $d:tt; $copies:ident; $wanted:ty) => {
        by_mode!(($shape, $action, $copies, $wanted) [] (0 $a) (1 $b) (2 $c) (3 $d)).unwrap_or(family!($shape, $action))
    };
}

/// Matches each operand's mode against a list, which may be named, and collects those found.
macro_rules! by_mode {
    ($all:tt $found:tt ($n:tt int_register) $($rest:tt)*) => { by_mode!($all $found ($n [0 1 2 3]) $($rest)*) };
    ($all:tt $found:tt ($n:tt int_place) $($rest:tt)*) => { by_mode!($all $found ($n [0 1 2 3 SLOT]) $($rest)*) };
    ($all:tt $found:tt ($n:tt int) $($rest:tt)*) => { by_mode!($all $found ($n [0 1 2 3 SLOT IMM]) $($rest)*) };
    ($all:tt $found:tt ($n:tt term) $($rest:tt)*) => { by_mode!($all $found ($n [0 1 2 3 SLOT ABSENT]) $($rest)*) };
    ($all:tt $found:tt ($n:tt double_place) $($rest:tt)*) => { by_mode!($all $found ($n [0 1 2 3 4 5 SLOT]) $($rest)*) };
    ($all:tt $found:tt ($n:tt double) $($rest:tt)*) => { by_mode!($all $found ($n [0 1 2 3 4 5 SLOT IMM]) $($rest)*) };
    ($all:tt $found:tt ($n:tt _) $($rest:tt)*) => { by_mode!($all $found ($n [ABSENT]) $($rest)*) };
    ($all:tt $found:tt ($n:tt $modes:tt) $($rest:tt)*) => { by_mode!(@match $all $all $found $n $modes ($($rest)*)) };
    (($shape:expr, $action:ty, $copies:ident, $wanted:ty) [$($found:tt)*]) => {
        $copies::<$action, $wanted, $($found),*>($shape.copy)
    };
    (@match ($shape:expr, $($others:tt)*) $all:tt $found:tt $n:tt [$($mode:tt)*] $rest:tt) => {
        match $shape.modes[$n] {
            $($mode => by_mode!(@next $all $found $mode $rest),)*
            _ => None,
        }
    };
    (@next $all:tt [$($found:tt)*] $mode:tt ($($rest:tt)*)) => { by_mode!($all [$($found)* $mode] $($rest)*) };
}

/// Defines the functions that pick one of a handler's copies, counting round.
macro_rules! copies {
    ($($name:ident: $($copy:literal)*;)*) => {$(
        #[inline(always)]
        pub fn $name<T: Action, W: Wanted, const A: u8, const B: u8, const C: u8, const D: u8>(copy: u8) -> Option<Handler> {
            if const { W::RULE.wants(A, B, C) } {
                match copy % [$($copy),*].len() as u8 {
                    $($copy => Some(handler::<T, A, B, C, D, $copy>),)*
                    _ => None,
                }
            } else {
                None
            }
        }
    )*};
}

copies! {
    once: 0;
    twice: 0 1;
    four: 0 1 2 3;
    eight: 0 1 2 3 4 5 6 7;
}

/// Which modes of the first three operands can occur, and so are worth a handler.
pub trait Wanted {
    const RULE: Rule;
}

pub enum Rule {
    All,
    /// The assembler sorts operands that commute by their modes.
    SortedSources,
    SortedFirstTwo,
    /// A loaded value is not compared with itself.
    FreshValue,
}

impl Rule {
    const fn wants(self, a: u8, b: u8, c: u8) -> bool {
        match self {
            Rule::All => true,
            Rule::SortedSources => b <= c,
            Rule::SortedFirstTwo => a <= b,
            Rule::FreshValue => a != b,
        }
    }
}

macro_rules! rules {
    ($($rule:ident)*) => {$(
        pub struct $rule;
        impl Wanted for $rule {
            const RULE: Rule = Rule::$rule;
        }
    )*};
}

rules!(All SortedSources SortedFirstTwo FreshValue);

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

pub(crate) use by_mode;
pub(crate) use by_variant;
pub(crate) use family;
pub(crate) use known;
