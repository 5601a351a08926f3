//! The constants, strings and register names that all documents of a program share.

use crate::problem::{Fallible, Problem, SuggestionWork};
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use xvm_bytecode::{MAX_REGISTER_NAMES, Reg, Src, Tag, TextId, Value};

/// Until registers are renumbered, `rN` is register `N`, and the named ones follow from here.
pub const FIRST_NAMED: u16 = 256;

/// Each pool keeps the order of first use, so the same source gives the same program.
#[derive(Default)]
pub struct Pools {
    pub constants: IndexSet<Value, RandomState>,
    pub strings: IndexSet<String, RandomState>,
    pub register_names: IndexSet<TextId, RandomState>,
    pub suggestion_work: SuggestionWork,
}

impl Pools {
    #[inline]
    pub fn constant(&mut self, value: Value) -> u32 {
        self.constants.insert_full(value).0 as u32
    }

    #[inline]
    pub fn immediate(&mut self, value: Value) -> Src {
        Src::constant(self.constant(value))
    }

    pub fn text(&mut self, text: &str) -> TextId {
        let known = self.strings.get_index_of(text);
        known.unwrap_or_else(|| self.strings.insert_full(text.into()).0) as TextId
    }

    pub fn text_value(&mut self, text: &str) -> Value {
        Value { tag: Tag::Text, bits: self.text(text).into() }
    }

    pub fn named_register(&mut self, name: &str) -> Fallible<Reg> {
        let name = self.text(name);
        if self.register_names.len() == MAX_REGISTER_NAMES && !self.register_names.contains(&name) {
            let message = format!("a program may have at most {MAX_REGISTER_NAMES} register names");
            return Err(Problem::new(message));
        }
        Ok(Reg(FIRST_NAMED + self.register_names.insert_full(name).0 as u16))
    }
}
