//! The places that make objects and lists. All that come from one site have the same layout, and
//! two sites become one where their objects meet.

use crate::flow::resolved;
use crate::translator::{Subject, Translator, digest};
use crate::value::{ClassId, Form, Leaf, SiteId, Value};
use foldhash::HashMap;
use indexmap::IndexSet;
use std::rc::Rc;

/// The site of every array's memory.
pub const MEMORY: SiteId = 0;

/// A buffer's one field.
pub(super) const ITEM: &str = "item";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SiteKind {
    Memory,
    Buffer,
    Object(ClassId),
    /// A variable that inner functions share.
    Variable,
}

struct Site {
    kind: SiteKind,
    /// Itself, unless it has been united with another.
    parent: SiteId,
    fields: IndexSet<Rc<str>>,
    /// Whether code relies on which fields it has.
    is_listed: bool,
}

impl Site {
    fn new(kind: SiteKind, id: SiteId) -> Site {
        Site { kind, parent: id, fields: IndexSet::new(), is_listed: false }
    }
}

pub struct Heap {
    sites: Vec<Site>,
    ids: HashMap<(SiteKind, u64), SiteId>,
    has_united: bool,
}

impl Default for Heap {
    fn default() -> Heap {
        let memory = Site::new(SiteKind::Memory, MEMORY);
        Heap { sites: vec![memory], ids: HashMap::default(), has_united: false }
    }
}

impl Heap {
    pub fn find(&self, mut site: SiteId) -> SiteId {
        while self.sites[site].parent != site {
            site = self.sites[site].parent;
        }
        site
    }

    pub fn site(&mut self, kind: SiteKind, key: u64) -> SiteId {
        let id = *self.ids.entry((kind, key)).or_insert_with(|| {
            self.sites.push(Site::new(kind, self.sites.len()));
            self.sites.len() - 1
        });
        self.find(id)
    }

    pub fn kind(&self, site: SiteId) -> SiteKind {
        self.sites[site].kind
    }
}

impl Translator<'_> {
    /// The position of the type of a field.
    pub fn field_id(&mut self, site: SiteId, name: &str) -> usize {
        let (site, name) = (self.heap.find(site), Rc::<str>::from(name));
        self.heap.sites[site].fields.insert(name.clone());
        self.inferred_id(Subject::Field(site, name))
    }

    /// The fields in which something has been stored.
    pub fn stored_fields(&mut self, site: SiteId) -> Vec<Rc<str>> {
        let site = self.heap.find(site);
        self.heap.sites[site].is_listed = true;
        let names = self.heap.sites[site]
            .fields
            .iter()
            .filter(|name| self.known_field_type(site, name).is_some());
        names.cloned().collect()
    }

    /// Something is about to be stored in it.
    pub(super) fn note_field(&mut self, site: SiteId, name: &str) {
        self.pass.is_stale |= self.heap.sites[self.heap.find(site)].is_listed
            && self.known_field_type(site, name).is_none();
    }

    fn known_field_type(&self, site: SiteId, name: &str) -> Option<&Value> {
        self.inferred[*self.inferred_ids.get(&Subject::Field(self.heap.find(site), name.into()))?]
            .ty
            .as_ref()
    }

    pub fn known_item_type(&self, site: SiteId) -> Option<&Value> {
        self.known_field_type(site, ITEM)
    }

    pub fn with_united_sites(&self, ty: &Value) -> Value {
        if !self.heap.has_united {
            return ty.clone();
        }
        ty.map(&mut |leaf| {
            if let Leaf::Reference(reference) = leaf {
                reference.site = self.heap.find(reference.site);
            }
        })
    }

    /// `None` if they hold things too different to share a layout.
    pub fn unite_sites(&mut self, a: SiteId, b: SiteId) -> Option<SiteId> {
        let [a, b] = [a, b].map(|site| self.heap.find(site));
        let (kept, other) = (a.min(b), a.max(b));
        if a == b {
            return Some(a);
        }
        let items = self.known_item_type(a).zip(self.known_item_type(b));
        if self.heap.kind(a) != self.heap.kind(b)
            || items.is_some_and(|(a, b)| !self.are_alike(a, b, 4))
        {
            return None;
        }
        let fields = self.stored_fields(other).into_iter();
        let fields = Vec::from_iter(
            fields.filter_map(|name| Some((self.known_field_type(other, &name)?.clone(), name))),
        );
        (self.heap.sites[other].parent, self.heap.has_united, self.pass.is_stale) =
            (kept, true, true);
        for (ty, name) in fields {
            let id = self.field_id(kept, &name);
            // If the types are too many, the next store to the field says so.
            _ = self.widen(id, ty);
        }
        Some(kept)
    }

    fn are_alike(&self, a: &Value, b: &Value, depth: usize) -> bool {
        match (a, b) {
            (Value::Reference(a), Value::Reference(b)) if depth > 0 => {
                let items = self.known_item_type(a.site).zip(self.known_item_type(b.site));
                items.is_none_or(|(a, b)| self.are_alike(a, b, depth - 1))
            }
            (Value::Compound(Form::Complex(_), _), _)
            | (_, Value::Compound(Form::Complex(_), _)) => true,
            (Value::Compound(first, a), Value::Compound(second, b)) => {
                first == second
                    && a.len() == b.len()
                    && a.iter().zip(&**b).all(|(a, b)| self.are_alike(a, b, depth))
            }
            (Value::Compound(Form::Choice, _), _) | (_, Value::Compound(Form::Choice, _)) => true,
            (Value::Compound(..), Value::Scalar(_)) | (Value::Scalar(_), Value::Compound(..)) => {
                false
            }
            _ => true,
        }
    }

    /// Stands for a type, but not for the sites in it. So a recursive function that passes itself
    /// new lists has only so many sites.
    pub fn digest_without_sites(&self, value: &Value, depth: usize) -> u64 {
        match resolved(value) {
            Value::Scalar(scalar) => digest(scalar.kind),
            Value::Reference(reference) => {
                let item = self.known_item_type(reference.site).filter(|_| depth > 0);
                let item = item.map(|item| self.digest_without_sites(item, depth - 1));
                digest((self.heap.kind(reference.site), reference.sharing, item))
            }
            Value::Compound(form, items) => items.iter().fold(digest(form), |all, item| {
                digest((all, self.digest_without_sites(item, depth)))
            }),
            Value::Union(_, members) => members
                .iter()
                .fold(0, |all, it| digest((all, self.digest_without_sites(it, depth)))),
            other => digest(other),
        }
    }
}
