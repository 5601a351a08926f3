//! A ClassAd: expressions under names that ignore case.

use crate::Expr;
use indexmap::IndexMap;
use std::hash::{Hash, Hasher};

/// Attributes in the order they were first defined.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ad(IndexMap<Name, Expr, foldhash::fast::RandomState>);

impl Ad {
    pub fn get(&self, name: &Name) -> Option<&Expr> {
        self.0.get(name)
    }

    /// Defines an attribute, or defines it anew.
    pub fn set(&mut self, name: impl Into<Name>, expr: impl Into<Expr>) {
        self.0.insert(name.into(), expr.into());
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Name, &Expr)> {
        self.0.iter()
    }
}

impl IntoIterator for Ad {
    type Item = (Name, Expr);
    type IntoIter = indexmap::map::IntoIter<Name, Expr>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<N: Into<Name>> Extend<(N, Expr)> for Ad {
    fn extend<I: IntoIterator<Item = (N, Expr)>>(&mut self, attributes: I) {
        self.0.extend(attributes.into_iter().map(|(name, expr)| (name.into(), expr)));
    }
}

impl<N: Into<Name>> FromIterator<(N, Expr)> for Ad {
    fn from_iter<I: IntoIterator<Item = (N, Expr)>>(attributes: I) -> Ad {
        let mut ad = Ad::default();
        ad.extend(attributes);
        ad
    }
}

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
