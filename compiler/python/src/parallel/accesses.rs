//! Follows what parallel code has from outside, and notes how it reads and changes that.

use super::Reduction;
use crate::flow::resolved;
use crate::heap::SiteKind;
use crate::refusal::{Flow, Position};
use crate::translator::{Region, Translator};
use crate::value::{DefId, Form, Leaf, Reference, RootId, Sharing, Value};
use indexmap::IndexMap;
use std::rc::Rc;

/// Where a loop's body has found a value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A position among what it has captured.
    Capture(usize),
    Global(usize),
    Field(RootId, Rc<str>),
}

/// What one `prange` does with all that it has from outside.
#[derive(Default)]
pub struct ParallelLoop {
    /// Each by its origin, and the way to it through tuples, records and unions.
    pub(super) roots: IndexMap<(Origin, Vec<usize>), Root>,
    /// Why it must run in order, if it must.
    pub(super) obstacle: Option<&'static str>,
    /// Whether it reads an array that is no root.
    pub(super) reads_unknown: bool,
}

pub(super) struct Root {
    pub name: String,
    pub is_generator: bool,
    pub accesses: Vec<Access>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Access {
    pub sharing: Sharing,
    pub is_write: bool,
    pub reduction: Option<Reduction>,
    pub at: Position,
}

/// A change to an object or a list.
#[derive(PartialEq)]
pub enum Change {
    Item,
    Structure,
}

/// What was reached through a reference that is shared in this way.
pub fn shared_as(value: &Value, sharing: Sharing) -> Value {
    if sharing == Sharing::Private {
        return value.clone();
    }
    value.map(&mut |leaf| {
        if let Leaf::Reference(reference) = leaf {
            reference.sharing = sharing;
        }
    })
}

impl Translator<'_> {
    pub(super) fn present_loop(&mut self) -> Option<&mut ParallelLoop> {
        let Region::Loop(id) = self.routine.context.region else { return None };
        Some(self.pass.parallel_loops.entry(id).or_default())
    }

    /// The present `prange`, if there is one, does something that cannot be followed.
    pub fn keep_in_order(&mut self, reason: &'static str) {
        self.present_loop().into_iter().for_each(|it| it.obstacle = Some(reason));
    }

    pub fn is_generator(&self, object: Reference) -> bool {
        matches!(self.heap.kind(object.site), SiteKind::Object(class) if self.is_generator_class(class))
    }

    fn is_generator_class(&self, class: usize) -> bool {
        let it = &self.classes[class];
        it.members.defines("__generator__")
            || it.bases.iter().any(|&base| self.is_generator_class(base))
    }

    /// The value as the present code sees it, if that is parallel.
    pub fn share(&mut self, value: &Value, origin: Origin, name: &str) -> Value {
        match (self.routine.context.region, value, &origin) {
            (Region::Main, ..) => value.clone(),
            (Region::Fork, &Value::Reference(object), &Origin::Global(global))
                if self.is_generator(object) && name.starts_with('.') =>
            {
                self.pass.is_stale |= self.parallelism.generators.insert(global);
                shared_as(value, Sharing::Unknown)
            }
            (Region::Fork, ..) => shared_as(value, Sharing::ReadOnly),
            _ => self.with_roots(value, &origin, &mut Vec::new(), name),
        }
    }

    fn with_roots(
        &mut self,
        value: &Value,
        origin: &Origin,
        path: &mut Vec<usize>,
        name: &str,
    ) -> Value {
        let mut inner = |this: &mut Self, items: &[Value]| {
            let marked = items.iter().enumerate().map(|(position, item)| {
                path.push(position);
                let item = this.with_roots(item, origin, path, name);
                path.pop();
                item
            });
            marked.collect()
        };
        let reference = match value {
            &Value::Reference(reference) => reference,
            &Value::Compound(Form::Record(class), ref fields)
                if self.descends_from(class, "ndarray") =>
            {
                match fields[0] {
                    Value::Reference(memory) => memory,
                    _ => return value.clone(),
                }
            }
            Value::Compound(form, items) => return Value::Compound(*form, inner(self, items)),
            Value::Union(tag, members) => return Value::Union(*tag, inner(self, members)),
            _ => return value.clone(),
        };
        if matches!(reference.sharing, Sharing::ReadOnly | Sharing::Frozen) {
            return value.clone();
        }
        let is_generator = self.is_generator(reference);
        let roots = &mut self.present_loop().expect("the region is a loop's").roots;
        let entry = roots.entry((origin.clone(), path.clone()));
        let root = entry.index() as RootId;
        entry.or_insert_with(|| Root { name: name.into(), is_generator, accesses: Vec::new() });
        shared_as(value, Sharing::Whole(root))
    }

    pub fn share_captures(&mut self, def: DefId) {
        for (position, slot) in self.defs[def].captures.clone().into_iter().enumerate() {
            let value = self.share(
                &self.slot((0, slot)).clone(),
                Origin::Capture(position),
                self.defs[def].names[slot],
            );
            self.set_slot((0, slot), value);
        }
    }

    /// The generators of the library's modules that forks draw from.
    pub fn global_generators(&mut self) -> Flow<Value> {
        let known = Vec::from_iter(self.parallelism.generators.iter().copied());
        let generators = known.into_iter().map(|global| self.library_global(global));
        Ok(Value::tuple(generators.collect::<Flow<Vec<_>>>()?))
    }

    fn refuse_fork<T>(&self) -> Flow<T> {
        self.refuse(
            "a forked function cannot change its arguments or the program's globals",
            "change a copy, and return it; for random numbers, pass a seed",
        )
    }

    /// A load or a store of an array's elements.
    pub fn note_access(&mut self, memory: Reference, is_write: bool) -> Flow<()> {
        let (sharing, at, reduced) = (memory.sharing, self.at, self.routine.reduced_root);
        if sharing == Sharing::ReadOnly && is_write {
            return self.refuse_fork();
        }
        if sharing == Sharing::Frozen && is_write {
            return self.raise("ValueError", "assignment destination is read-only");
        }
        match (sharing, self.present_loop()) {
            (Sharing::Unknown | Sharing::Frozen, Some(it)) => {
                let reason = is_write.then_some("it writes to an array that a container holds");
                (it.obstacle, it.reads_unknown) = (it.obstacle.or(reason), true)
            }
            (
                Sharing::Whole(root) | Sharing::Part(root) | Sharing::Slice { root, .. },
                Some(it),
            ) => {
                let access = Access {
                    sharing,
                    is_write,
                    reduction: reduced.filter(|it| it.0 == root).map(|it| it.1),
                    at,
                };
                let accesses = &mut it.roots[root as usize].accesses;
                accesses.extend((accesses.last() != Some(&access)).then_some(access));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn note_change(&mut self, object: Reference, change: Change) -> Flow<()> {
        match object.sharing {
            Sharing::Private => {}
            Sharing::ReadOnly => return self.refuse_fork(),
            Sharing::Whole(_) if self.is_generator(object) => {}
            Sharing::Whole(root) if change == Change::Structure => {
                let name = self
                    .present_loop()
                    .map(|it| it.roots[root as usize].name.clone())
                    .unwrap_or_default();
                return self.refuse(
                    format!("the iterations of this `prange` depend on each other: each changes `{name}` here"),
                    "write each iteration's result to its own element of an array, or use `range`",
                );
            }
            _ => self.keep_in_order("it changes a container or an object from outside it"),
        }
        Ok(())
    }

    /// A root's value in the task that runs the loop, or `None` where a union has another member.
    pub(super) fn fetch(&mut self, region: u64, root: usize, captures: &[Value]) -> Flow<Value> {
        let (origin, path) = self.pass.parallel_loops[&region]
            .roots
            .get_index(root)
            .expect("it is a root")
            .0
            .clone();
        let base = match origin {
            Origin::Capture(position) => resolved(&captures[position]).clone(),
            Origin::Global(global) => self.global_if_bound(global)?,
            Origin::Field(parent, name) => {
                let parent = self.fetch(region, parent as usize, captures)?;
                self.split_union(&parent, &mut |this, parent| match parent {
                    Value::Reference(object) => {
                        let field = this.load_field(object, &name)?.unwrap_or_default();
                        this.none_if_unbound(&field)
                    }
                    _ => Ok(Value::None),
                })?
            }
        };
        self.follow(&base, &path)
    }

    fn follow(&mut self, value: &Value, path: &[usize]) -> Flow<Value> {
        match (value, path) {
            (_, []) => Ok(value.clone()),
            (Value::Compound(_, items), [position, rest @ ..]) => {
                self.follow(&items[*position], rest)
            }
            (Value::Union(_, members), [position, rest @ ..]) => {
                self.split_union(value, &mut |this, member| {
                    if member == members[*position] {
                        this.follow(&member, rest)
                    } else {
                        Ok(Value::None)
                    }
                })
            }
            _ => Ok(Value::None),
        }
    }
}
