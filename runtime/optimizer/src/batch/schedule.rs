//! Puts a graph's steps in order.

use super::graph::{Def, Graph, Kind, ValueId};
use super::nest::{Level, TOP};
use index_vec::{IndexVec, index_vec};
use xvm_batch::Op;

/// One place in a plan's list of steps.
#[derive(Clone, Copy)]
pub enum Item {
    Step(ValueId),
    /// The start of a group of so many serial steps.
    Serial(usize),
    /// Likewise for the steps of a formula.
    Formula(usize),
    Repeat(Level),
}

impl Graph {
    /// Also drops what is dead from the inner loops.
    pub fn schedule(&mut self) -> Vec<Item> {
        let is_live = self.live();
        for of in &mut self.loops {
            let outputs = of.exits.iter_mut().map(|exit| &mut exit.outputs);
            for values in outputs.chain([&mut of.imports, &mut of.body]) {
                values.retain(|&value| is_live[value]);
            }
            of.exits
                .iter_mut()
                .for_each(|exit| exit.mask = exit.mask.filter(|&mask| is_live[mask]));
        }
        (TOP + 1..self.loops.len()).for_each(|level| self.copy_shared_nexts(level));
        let mut order =
            Order { graph: self, is_placed: index_vec![false; self.defs.len()], items: Vec::new() };
        let roots = || self.loops[TOP].body.iter().copied().filter(|&value| self[value].is_root);
        // The loop's limits come first, as they may leave far fewer lanes.
        let limits = roots().filter(|&it| self[it].is_limit);
        let carried = self.carried.iter().flat_map(|carried| carried.values());
        limits.chain(roots()).chain(carried).for_each(|value| order.place(value));
        order.items
    }

    /// A loop hands its next values over by swapping registers, so each must have one to itself.
    fn copy_shared_nexts(&mut self, level: Level) {
        let mut taken = Vec::new();
        for import in self.loops[level].imports.clone() {
            let Some(&next) = self[import].args.get(1) else { continue };
            if next == import {
                self.defs[import].args.pop();
            } else if self[next].kind == Kind::Import || taken.contains(&next) {
                self.defs[import].args[1] =
                    self.push(Def::new(Kind::Step(Op::Copy), &[next], level));
            } else if !self[next].is_global() {
                taken.push(next);
            }
        }
    }
}

struct Order<'a> {
    graph: &'a Graph,
    is_placed: IndexVec<ValueId, bool>,
    items: Vec<Item>,
}

impl Order<'_> {
    /// Places a step of the batched loop after all that it needs.
    fn place(&mut self, value: ValueId) {
        let graph = self.graph;
        if self.is_placed[value] {
            return;
        }
        let group = graph.serial.iter().find(|group| group.contains(&value));
        let members = group.map_or(std::slice::from_ref(&value), |group| group);
        members.iter().for_each(|&member| self.is_placed[member] = true);
        members
            .iter()
            .flat_map(|&member| graph.needs(member))
            .for_each(|needed| self.place(needed));
        self.items.extend(group.map(|group| Item::Serial(group.len())));
        members.iter().for_each(|&member| self.emit(member));
    }

    fn emit(&mut self, value: ValueId) {
        let Some(op) = self.graph[value].op() else { return };
        self.items.push(Item::Step(value));
        if let Op::Enter(index) = op {
            let level = usize::from(index) + 1;
            self.graph.loops[level].body.iter().for_each(|&step| self.emit(step));
            self.items.push(Item::Repeat(level));
        }
    }
}
