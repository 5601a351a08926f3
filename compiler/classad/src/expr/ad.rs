//! A ClassAd: expressions under names that ignore case.

use super::Expr;
use crate::Name;
use indexmap::IndexMap;

/// A set of named expressions, which describes a node or a task. They keep the order in which they
/// were first defined.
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
