//! Makes one step of several, and lists the loads and stores that must not meet.

use super::graph::{Def, Graph, Kind, ValueId};
use super::nest::TOP;
use crate::induction::Stride;
use xvm_batch::{Access, Hazard, HazardKind, Op, Reading};
use xvm_bytecode::{Bank, BinaryOp};

impl Graph {
    /// Finds each `cell = cell op term` whose cell several lanes may have, as in a histogram.
    pub fn find_updates(&mut self) {
        let uses = self.use_counts();
        for store in self.accesses.clone() {
            let Def { kind, ref args, mask, level, after, .. } = self[store];
            let (Kind::Deferred { tag, access, .. } | Kind::Step(Op::Store(tag, access))) = kind
            else {
                continue;
            };
            let (address, changed) = ([args[0], args[1]], args[2]);
            let Some(Op::Binary(_, op)) = self[changed].op() else { continue };
            let is_old_value = |&value: &ValueId| {
                let def = &self[value];
                matches!(def.op(), Some(Op::Load(reading, _)) if reading == Reading::Value(tag))
                    && (&def.args[..], def.mask, uses[value]) == (&address[..], mask, 1)
            };
            let Some(side) = self[changed].args.iter().position(is_old_value) else { continue };
            let has_own_cells = self[address[0]].stride.is_some_and(|it| it != Stride::NONE);
            let fails_alike = !self[changed].is_root || self[changed].mask == mask;
            if level == TOP
                && uses[changed] == 1
                && !has_own_cells
                && fails_alike
                && (side == 0 || op.commutes())
            {
                let [load, term] = [side, 1 - side].map(|side| self[changed].args[side]);
                let kind = Kind::Deferred { tag, access, update: Some(op) };
                self.defs[store] = Def {
                    mask,
                    after,
                    is_root: true,
                    ..Def::new(kind, &[address[0], address[1], term], TOP)
                };
                [load, changed].into_iter().for_each(|value| self.remove(value));
            }
        }
    }

    /// Joins two operations on doubles, so that the first one's result need not pass through memory.
    pub fn fuse(&mut self) {
        use BinaryOp::*;
        let uses = self.use_counts();
        let simple = |graph: &Graph, value: ValueId| match graph[value].op() {
            _ if graph.serial.iter().any(|group| group.contains(&value)) => None,
            Some(Op::Binary(Bank::Double, op @ (Add | Sub | Mul))) => Some(op),
            _ => None,
        };
        for value in self.defs.indices() {
            let Some(second) = simple(self, value).filter(|_| uses[value] > 0) else { continue };
            let takes = |(side, &arg): (usize, &ValueId)| {
                let first = simple(self, arg)
                    .filter(|_| uses[arg] == 1 && self[arg].level == self[value].level)?;
                Some((side, arg, first))
            };
            let Some((side, inner, first)) =
                self[value].args.iter().enumerate().rev().find_map(takes)
            else {
                continue;
            };
            let args = [self[inner].args[0], self[inner].args[1], self[value].args[1 - side]];
            let def = &mut self.defs[value];
            (def.kind, def.args) =
                (Kind::Step(Op::Fused(first, second, side == 1)), args[..].into());
            self.remove(inner);
        }
    }

    /// Has a step that is the only user of a test make the comparison itself.
    pub fn fuse_tests(&mut self) {
        let uses = self.use_counts();
        for value in self.defs.indices() {
            let is_live = self[value].is_root || uses[value] > 0;
            let Some(&test) = self[value].args.first().filter(|_| is_live) else { continue };
            let is_serial =
                self.serial.iter().any(|group| group.contains(&value) || group.contains(&test));
            let (Some(Op::Test(bank, relation)), 1, false) =
                (self[test].op(), uses[test], is_serial)
            else {
                continue;
            };
            let args = self[test].args.clone();
            if let Kind::Step(
                Op::Where(condition) | Op::Require(condition) | Op::Leave(_, condition),
            ) = &mut self.defs[value].kind
            {
                condition.comparison = Some((bank, relation));
                self.defs[value].args = args;
                self.remove(test);
            }
        }
    }

    pub fn hazards(&self) -> Vec<Hazard> {
        #[derive(Clone, Copy, PartialEq)]
        enum Role {
            Load,
            Deferred,
            Update,
            Private,
        }
        let roles = self.accesses.iter().zip(0..).filter_map(|(&value, access): (_, Access)| {
            let role = match self[value].kind {
                Kind::Step(Op::Load(..)) => Role::Load,
                Kind::Step(Op::Store(..)) => Role::Private,
                Kind::Deferred { update: None, .. } => Role::Deferred,
                Kind::Deferred { .. } => Role::Update,
                _ => return None,
            };
            Some((access, role))
        });
        let (roles, mut hazards) = (Vec::from_iter(roles), Vec::new());
        for &(first, of_first) in roles.iter().filter(|it| it.1 != Role::Load) {
            for &(second, of_second) in &roles {
                let kind = match (of_first, of_second) {
                    (Role::Private, Role::Private) => HazardKind::PrivateStores,
                    (Role::Private, Role::Load) => HazardKind::LaterLanes,
                    (_, Role::Load) if second < first => HazardKind::LaterLanes,
                    // Each store is made in all lanes before the next one, and updates before any.
                    (Role::Deferred, Role::Deferred) if second < first => HazardKind::LaterLanes,
                    (Role::Deferred, Role::Deferred) => continue,
                    _ if first == second => continue,
                    _ => HazardKind::SameLaneToo,
                };
                hazards.push(Hazard { first, second, kind });
            }
        }
        hazards
    }
}
