//! Which of a source region's variables may still be read at each source instruction.
//!
//! A `RETURN` restores every register, so nothing is live past one, and a routine needs the same
//! registers whoever calls it. Cells are always live, as any pointer may reach them.

use crate::Meter;
use crate::effects::{self, Effects};
use crate::ir::{Var, VarId};
use crate::source_region::{FLAG, SourceRegion};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use std::collections::VecDeque;
use xvm_bytecode::{Condition, Instr, LocalCall, Pc, Place, Program, Reg};

/// How many instructions past the source region are looked at, beside twice its own number. Beyond
/// them everything counts as live.
const HORIZON: usize = 400;

/// The variables that are live before each instruction of a region.
pub struct Liveness {
    before: FxHashMap<Pc, FixedBitSet>,
    everything: FixedBitSet,
}

type Vars = SmallVec<[VarId; 4]>;

/// What an instruction reads, and where it goes on to with which variables overwritten.
struct InstrFlow {
    pc: Pc,
    reads: Vars,
    edges: SmallVec<[(Pc, Vars); 2]>,
}

impl Liveness {
    pub fn new(program: &Program, source: &SourceRegion, meter: &Meter) -> Option<Liveness> {
        let mut everything = FixedBitSet::with_capacity(source.vars.len());
        everything.insert_range(..);
        let mut cells = everything.clone();
        source
            .vars
            .iter_enumerated()
            .for_each(|(id, var)| cells.set(id.index(), matches!(var, Var::Cell(_))));

        let mut liveness = Liveness { before: FxHashMap::default(), everything };
        let mut pending: VecDeque<Pc> =
            source.outer.keys().chain(source.called.keys()).copied().collect();
        let limit = 3 * pending.len() + HORIZON;
        let mut flows = Vec::new();
        while let Some(pc) = pending.pop_front().filter(|_| flows.len() < limit) {
            if liveness.before.contains_key(&pc) {
                continue;
            }
            let effects = Effects::of(&program.code[pc as usize]);
            meter.spend(effects.work())?;
            meter.allocate(
                size_of::<InstrFlow>()
                    + size_of_val(cells.as_slice())
                    + 4 * effects.reads.len()
                    + 4 * effects.writes.len(),
            )?;
            if effects.is_too_wide() {
                liveness.before.insert(pc, liveness.everything.clone());
            } else {
                liveness.before.insert(pc, cells.clone());
                let flow = InstrFlow::new(program, source, pc, effects);
                pending.extend(flow.edges.iter().map(|edge| edge.0));
                flows.push(flow);
            }
        }
        flows.sort_unstable_by_key(|flow| std::cmp::Reverse(flow.pc));
        liveness.solve(&flows, &cells, meter)?;
        Some(liveness)
    }

    fn solve(&mut self, flows: &[InstrFlow], cells: &FixedBitSet, meter: &Meter) -> Option<()> {
        let (mut live, mut beyond) = (cells.clone(), cells.clone());
        let named = |flow: &InstrFlow| {
            flow.edges.iter().map(|edge| edge.1.len()).sum::<usize>() + flow.reads.len()
        };
        let round =
            flows.iter().map(|flow| 10 + cells.as_slice().len() / 2 + named(flow) / 2).sum();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            meter.spend(round)?;
            for flow in flows {
                live.clone_from(cells);
                for (next, overwritten) in &flow.edges {
                    beyond.clone_from(self.before(*next));
                    overwritten.iter().for_each(|var| beyond.remove(var.index()));
                    live.union_with(&beyond);
                }
                live.extend(flow.reads.iter().map(|var| var.index()));
                if let Some(known) = self.before.get_mut(&flow.pc).filter(|known| **known != live) {
                    known.clone_from(&live);
                    changed = true;
                }
            }
        }
        Some(())
    }

    pub fn before(&self, pc: Pc) -> &FixedBitSet {
        self.before.get(&pc).unwrap_or(&self.everything)
    }

    /// What the caller's frame must hold while the call at `site` is open.
    pub fn during_call(&self, source: &SourceRegion, site: Pc, call: &LocalCall) -> FixedBitSet {
        let mut live = FixedBitSet::with_capacity(source.vars.len());
        for (next, overwritten) in call_edges(source, site, call) {
            let mut beyond = self.before(next).clone();
            overwritten.iter().for_each(|var| beyond.remove(var.index()));
            live.union_with(&beyond);
        }
        live
    }
}

impl InstrFlow {
    fn new(program: &Program, source: &SourceRegion, pc: Pc, effects: Effects) -> InstrFlow {
        let instr = &program.code[pc as usize];
        let mut reads = vars(source, effects.reads);
        let edges = match instr {
            &Instr::Jump { when: Condition::Always, to } => smallvec![(to, Vars::new())],
            &Instr::Jump { to, .. } => {
                reads.push(FLAG);
                smallvec![(to, Vars::new()), (pc + 1, Vars::new())]
            }
            Instr::Compare { .. } | Instr::CompareUnsigned { .. } => {
                smallvec![(pc + 1, smallvec![FLAG])]
            }
            Instr::LocalCall(call) => call_edges(source, pc, call).into(),
            Instr::Fork(fork) => smallvec![(fork.entry, smallvec![FLAG]), (pc + 1, Vars::new())],
            Instr::Return(_)
            | Instr::Quit
            | Instr::Fail(_)
            | Instr::FailFormatted(_)
            | Instr::End => smallvec![],
            _ => smallvec![(pc + 1, vars(source, effects.writes))],
        };
        InstrFlow { pc, reads, edges }
    }
}

fn call_edges(source: &SourceRegion, site: Pc, call: &LocalCall) -> [(Pc, Vars); 2] {
    let passed = call.params.iter().filter_map(|param| match param.to {
        Place::Reg(reg) => Some(reg),
        Place::Cell(_) => None,
    });
    [(call.entry, vars(source, passed)), (site + 1, vars(source, effects::registers(&call.to)))]
}

fn vars(source: &SourceRegion, registers: impl IntoIterator<Item = Reg>) -> Vars {
    registers.into_iter().filter_map(|reg| source.var(Var::Reg(reg))).collect()
}
