//! Names that ignore letter case.

use std::hash::{Hash, Hasher};

/// The name of an attribute or a function. It keeps its spelling, and compares without case.
#[derive(Clone, Debug, Eq)]
pub struct Name {
    written: Box<str>,
    lowercase: Box<str>,
}

impl Name {
    pub fn as_str(&self) -> &str {
        &self.written
    }

    pub fn lowercase(&self) -> &str {
        &self.lowercase
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Name {
        Name { written: text.into(), lowercase: text.to_ascii_lowercase().into() }
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Name) -> bool {
        self.lowercase == other.lowercase
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.lowercase.hash(state);
    }
}
