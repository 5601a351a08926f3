//! Where paths meet. The code from there on is built once for each set of types that reaches it
//! (basic block versioning). Where there would be too many, ints and doubles meet as [`Type::Number`].
//!
//! A block takes the live variables as its parameters. Where those are many, that would cost more
//! than all the rest. Such a block is built only once the code before it has been, and takes only
//! the variables that differ between the paths that have reached it by then.

use super::{Builder, Env, Path};
use crate::ir::*;
use index_vec::index_vec;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, VecDeque};
use xvm_bytecode::Pc;

/// How many versions an instruction gets for the very types that reach it, and how many in all.
const MAX_EXACT_VERSIONS: usize = 4;
const MAX_VERSIONS: usize = 8;
/// A block with no more live variables takes them all.
const FEW_VARIABLES: usize = 12;

/// A scope, and an instruction in it.
type Place = (usize, Pc);

/// The places that paths have reached, and the paths that are yet to be followed.
#[derive(Default)]
pub struct Merges {
    versions: FxHashMap<Place, Vec<Version>>,
    ready: VecDeque<Path>,
    /// The versions that are [`Entry::Waiting`], in the order of the source: by the calls that lead
    /// to them and their own instruction, and then their position.
    waiting: BTreeMap<(Vec<Pc>, usize, usize), Place>,
    /// How many paths are put aside, and the most that have been.
    kept: usize,
    most_kept: usize,
}

struct Version {
    types: Vec<Type>,
    entry: Entry,
}

enum Entry {
    /// The paths that have come so far, each with the values of the live variables.
    Waiting(Vec<(Path, Vec<Typed>)>),
    /// A block that takes all the live variables.
    General(BlockId),
    /// It has been built for the paths that were waiting, and takes no other.
    Closed,
}

impl Builder<'_, '_> {
    /// A new block that takes the live variables, of these types, as its parameters.
    pub(super) fn open_block(&mut self, scope: usize, pc: Pc, types: &[Type]) -> Path {
        let values = Vec::from_iter(types.iter().map(|&ty| Err(ty)));
        self.block_with((scope, pc), &values)
    }

    /// Each live variable has a value already, or else is a parameter of some type.
    fn block_with(&mut self, (scope, pc): Place, values: &[Result<Typed, Type>]) -> Path {
        let block = self.function.add_block();
        let mut env: Env = index_vec![None; self.shared.fixed.len()];
        for (var, value) in self.shared.changing(self.shared.liveness.before(pc)).zip(values) {
            let param = |function: &mut Function, bank| function.add_param(block, bank);
            env[var] = Some(value.unwrap_or_else(|ty| self.function.assemble(ty, param)));
        }
        let mut path = Path { block, scope, pc, env, state: None, anchor: None };
        self.function.blocks[block].state = Some(self.state(&mut path));
        path
    }

    /// Ends the path with a jump to the version of `pc` that has its types.
    pub(super) fn go_to(&mut self, mut path: Path, pc: Pc) {
        (path.pc, path.state) = (pc, None);
        let bindings = self.shared.bindings_before(pc, &path.env);
        self.shared.meter.spend(path.env.len());
        let types = Vec::from_iter(bindings.iter().map(|binding| binding.value.ty()));
        let place = (path.scope, pc);
        let Some(position) = self.version_for(place, types) else {
            return self.leave(path, Cause::Leaves);
        };
        let types = self.version(place, position).types.clone();
        let coerced = bindings.iter().zip(types).map(|(it, ty)| self.coerce(&path, it.value, ty));
        let values = Vec::from_iter(coerced);
        match &mut self.version(place, position).entry {
            Entry::Waiting(paths) => {
                paths.push((path, values));
                self.note_kept_path();
            }
            &mut Entry::General(to) => self.jump_to(path.block, to, values),
            Entry::Closed => unreachable!("it has been opened again"),
        }
    }

    fn jump_to(&mut self, from: BlockId, to: BlockId, values: impl IntoIterator<Item = Typed>) {
        let args = Vec::from_iter(values.into_iter().flat_map(Typed::words));
        self.shared.meter.allocate(size_of::<Block>() + size_of_val(&*args));
        self.function.blocks[from].end = End::Jump { to, args };
    }

    fn version(&mut self, place: Place, position: usize) -> &mut Version {
        &mut self.merges.versions.get_mut(&place).expect("a path has been there")[position]
    }

    /// The position of a version that takes these types, unless there are too many.
    fn version_for(&mut self, place @ (scope, pc): Place, types: Vec<Type>) -> Option<usize> {
        let versions = self.merges.versions.entry(place).or_default();
        let join = |a: &[Type], b: &[Type]| {
            a.iter().zip(b).map(|(a, &b)| a.join(b)).collect::<Option<Vec<Type>>>()
        };
        let takes = |it: &Version| join(&it.types, &types).as_ref() == Some(&it.types);
        let known = versions.iter().position(|it| it.types == types);
        let position = match known.or_else(|| versions.iter().position(takes)) {
            Some(known) if matches!(versions[known].entry, Entry::Closed) => known,
            Some(known) => return Some(known),
            None if versions.len() == MAX_VERSIONS => return None,
            None => {
                let others = versions.iter().filter(|_| versions.len() >= MAX_EXACT_VERSIONS);
                let types = others.fold(types, |all, it| join(&all, &it.types).unwrap_or(all));
                let waits = types.len() > FEW_VARIABLES
                    && !self.shared.source.loop_headers.contains(&pc)
                    && self.function.blocks.len() > 1;
                let position = versions.len();
                versions.push(Version { types, entry: Entry::Waiting(Vec::new()) });
                if waits {
                    let order = (self.calls_to(scope, pc), scope, position);
                    self.merges.waiting.insert(order, place);
                    return Some(position);
                }
                position
            }
        };
        let types = self.version(place, position).types.clone();
        let opened = self.open_block(scope, pc, &types);
        self.version(place, position).entry = Entry::General(opened.block);
        self.merges.ready.push_back(opened);
        self.note_kept_path();
        Some(position)
    }

    fn note_kept_path(&mut self) {
        let merges = &mut self.merges;
        merges.kept += 1;
        if merges.kept > merges.most_kept {
            merges.most_kept = merges.kept;
            self.shared.meter.allocate(2 * self.shared.fixed.len() * size_of::<Option<Typed>>());
        }
    }

    /// The path to follow next, if one is left.
    pub(super) fn next_path(&mut self) -> Option<Path> {
        if let Some(path) = self.merges.ready.pop_front() {
            self.merges.kept -= 1;
            return Some(path);
        }
        let ((_, _, position), place) = self.merges.waiting.pop_first()?;
        let entry = std::mem::replace(&mut self.version(place, position).entry, Entry::Closed);
        let Entry::Waiting(mut paths) = entry else { unreachable!("it is listed as waiting") };
        self.merges.kept -= paths.len();
        if let [(only, values)] = &mut paths[..] {
            let live = self.shared.changing(self.shared.liveness.before(place.1));
            live.zip(values).for_each(|(var, value)| only.env[var] = Some(*value));
            return paths.pop().map(|only| only.0);
        }
        let shared = paths[0].1.iter().enumerate().map(|(at, &first)| {
            if paths.iter().all(|it| it.1[at] == first) { Ok(first) } else { Err(first.ty()) }
        });
        let shared = Vec::from_iter(shared);
        let merged = self.block_with(place, &shared);
        for (path, values) in paths {
            let passed = values.into_iter().zip(&shared).filter(|it| it.1.is_err());
            self.jump_to(path.block, merged.block, passed.map(|it| it.0));
        }
        Some(merged)
    }
}
