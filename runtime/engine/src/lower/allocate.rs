//! Gives each value a register or a slot for its whole life.
//!
//! Every instruction can take slots, so nothing is ever spilled: the hottest values get the
//! registers, and the rest cost one more load.

use super::lifetimes::{CallPoint, Lifetime, Lifetimes, Moment};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use xvm_bytecode::Bank;
use xvm_interp::{FIRST_SLOT, Loc, MAX_SLOTS, register_count};
use xvm_optimizer::Meter;
use xvm_optimizer::cfg::Cfg;
use xvm_optimizer::heat::Heat;
use xvm_optimizer::ir::*;

/// Saving a register around a call costs as much as this many uses of a slot.
const COST_OF_SAVING: f32 = 2.0;
/// Passing more takes longer than the stepper's whole call, which copies no register.
const MAX_ARGUMENTS: usize = 96;
/// Of a range among a place's bookings.
const STEPS_PER_LOOKUP: usize = 6;

/// The slots in which values wait during calls, and which values each call saves there.
type Parking = (FxHashMap<NodeId, Loc>, FxHashMap<NodeId, Vec<NodeId>>);

/// The register or slot of each of a function's values.
pub struct Allocation {
    /// `None` for the nodes that exits work out for themselves.
    pub locs: IndexVec<NodeId, Option<Loc>>,
    /// Where a value that has a register waits while a call is open.
    pub parked: IndexVec<NodeId, Option<Loc>>,
    /// The values that each call parks.
    pub parked_by: FxHashMap<NodeId, Vec<NodeId>>,
    /// Where the frames of its calls start. The slot below is free for shuffling.
    pub frame: u32,
}

impl Allocation {
    pub fn loc(&self, node: NodeId) -> Loc {
        self.locs[node].expect("an operand has a place")
    }
}

/// Arguments are passed in the callee's first slots.
pub fn param_loc(frame: u32, position: usize) -> Loc {
    Loc::Slot(frame + FIRST_SLOT + position as u32)
}

/// Results come back in registers as far as those go, and then like arguments.
pub fn result_loc(frame: u32, bank: Bank, position: usize) -> Loc {
    if position < register_count(bank) {
        Loc::Reg(position as u8)
    } else {
        param_loc(frame, position)
    }
}

#[derive(Clone, Copy)]
enum Choice {
    At(Loc),
    /// Computed straight into the next frame.
    Argument(usize),
}

pub fn allocate(
    function: &Function,
    id: FunctionId,
    cfg: &Cfg,
    heat: &Heat,
    meter: &Meter,
) -> Option<Allocation> {
    let Lifetimes { of, calls } = Lifetimes::new(function, cfg, heat, meter)?;
    let mut allocator = Allocator {
        function,
        meter,
        lifetimes: of,
        leaders: function.nodes.indices().collect(),
        choices: index_vec![None; function.nodes.len()],
        wishes: FxHashMap::default(),
        registers: FxHashMap::default(),
        slots: Vec::new(),
    };
    if id != ROOT {
        allocator.pin_params();
    }
    allocator.coalesce(cfg, heat)?;
    allocator.follow_conventions(cfg, &calls);
    let (parked, parked_by) = allocator.place_the_rest(&calls)?;
    allocator.vary_registers(cfg);

    let results = cfg.order.iter().map(|&block| function.blocks[block].end.args().len());
    let frame = FIRST_SLOT + results.chain([allocator.slots.len()]).max().unwrap_or(0) as u32 + 1;
    let widest_call = calls.iter().map(|call| function[call.node].args.len()).max().unwrap_or(0);
    (widest_call <= MAX_ARGUMENTS && frame as usize + widest_call < MAX_SLOTS as usize / 2)
        .then_some(())?;
    let loc =
        |node: NodeId| match (function.known(node), allocator.choices[allocator.leader(node)]?) {
            (_, Choice::At(loc)) => Some(loc),
            (_, Choice::Argument(position)) => Some(param_loc(frame, position)),
        };
    Some(Allocation {
        locs: function
            .nodes
            .indices()
            .map(|node| {
                function.known(node).map(|bits| Loc::Imm(bits as u64)).or_else(|| loc(node))
            })
            .collect(),
        parked: function
            .nodes
            .indices()
            .map(|node| parked.get(&allocator.leader(node)).copied())
            .collect(),
        parked_by,
        frame,
    })
}

struct Allocator<'a> {
    function: &'a Function,
    meter: &'a Meter,
    /// A leader's lifetime covers those of all the values that share its place.
    lifetimes: IndexVec<NodeId, Lifetime>,
    /// Values that flow into each other share a place, under one leader.
    leaders: IndexVec<NodeId, NodeId>,
    choices: IndexVec<NodeId, Option<Choice>>,
    /// The register that would save a move.
    wishes: FxHashMap<NodeId, u8>,
    registers: FxHashMap<(Bank, u8), Bookings>,
    slots: Vec<Bookings>,
}

/// The ranges in which a place is taken, as a map from start to end.
#[derive(Default)]
struct Bookings(BTreeMap<Moment, Moment>);

impl Bookings {
    fn book(&mut self, lifetime: &Lifetime, meter: &Meter) -> bool {
        let is_free = lifetime.ranges.iter().all(|range| {
            meter.spend(STEPS_PER_LOOKUP);
            self.0.range(..range.end).next_back().is_none_or(|(_, &end)| end <= range.start)
        });
        if is_free {
            self.0.extend(lifetime.ranges.iter().map(|range| (range.start, range.end)));
        }
        is_free
    }
}

impl Allocator<'_> {
    fn leader(&self, mut node: NodeId) -> NodeId {
        while self.leaders[node] != node {
            node = self.leaders[node];
        }
        node
    }

    fn pin_params(&mut self) {
        for (position, &param) in self.function.blocks[ENTRY].params.iter().enumerate() {
            self.slots.push(Bookings::default());
            self.slots[position].book(&self.lifetimes[param], self.meter);
            self.choices[param] = Some(Choice::At(param_loc(0, position)));
        }
    }

    fn coalesce(&mut self, cfg: &Cfg, heat: &Heat) -> Option<()> {
        let mut blocks = cfg.order.clone();
        blocks.sort_by(|&a, &b| heat.runs[b].total_cmp(&heat.runs[a]));
        for block in blocks {
            let End::Jump { to, args } = &self.function.blocks[block].end else { continue };
            for (&param, &arg) in self.function.blocks[*to].params.iter().zip(args) {
                let mut pair = [self.leader(param), self.leader(arg)];
                pair.sort_by_key(|&node| self.lifetimes[node].ranges.len());
                let [minor, major] = pair;
                if minor == major {
                    continue;
                }
                self.meter.spend(
                    self.lifetimes[minor].ranges.len() + self.lifetimes[major].ranges.len(),
                )?;
                let is_free = |node: NodeId| {
                    self.choices[node].is_none() && !self.lifetimes[node].ranges.is_empty()
                };
                if is_free(minor)
                    && is_free(major)
                    && !self.lifetimes[minor].overlaps(&self.lifetimes[major])
                {
                    let absorbed = std::mem::take(&mut self.lifetimes[minor]);
                    self.lifetimes[major].absorb(absorbed);
                    self.leaders[minor] = major;
                }
            }
        }
        Some(())
    }

    fn follow_conventions(&mut self, cfg: &Cfg, calls: &[CallPoint]) {
        let mut last_call = 0;
        for call in calls {
            for (position, &arg) in self.function[call.node].args.iter().enumerate() {
                let only_for_this = matches!(&self.lifetimes[arg].ranges[..], [range] if range.start > last_call && range.end == call.moment);
                if only_for_this
                    && self.function[arg].op != Op::Param
                    && self.choices[arg].is_none()
                {
                    self.choices[arg] = Some(Choice::Argument(position));
                }
            }
            last_call = call.moment;
        }
        for block in cfg.order.iter().map(|&block| &self.function.blocks[block]) {
            let returned = if let End::Return(values) = &block.end { &values[..] } else { &[] };
            let received = block.nodes.iter().filter_map(|&node| match self.function[node] {
                Node { op: Op::Result(position), ref args, .. }
                    if matches!(self.function[args[0]].op, Op::Call(_)) =>
                {
                    Some((position, node))
                }
                _ => None,
            });
            for (position, node) in returned.iter().copied().enumerate().chain(received) {
                if let Loc::Reg(number) = result_loc(0, self.function[node].bank, position) {
                    self.wishes.insert(self.leader(node), number);
                }
            }
        }
    }

    fn place_the_rest(&mut self, calls: &[CallPoint]) -> Option<Parking> {
        let mut open: Vec<NodeId> = self
            .lifetimes
            .indices()
            .filter(|&node| !self.lifetimes[node].ranges.is_empty() && self.choices[node].is_none())
            .collect();
        // Inner loops choose first, and what they only read comes after what the next loop writes.
        let rank = |lifetime: &Lifetime| {
            let depth = i16::from(lifetime.deepest_use)
                - i16::from(lifetime.deepest_write < lifetime.deepest_use);
            (depth, (lifetime.weight / (lifetime.length() as f32).sqrt()).to_bits())
        };
        open.sort_by_cached_key(|&node| std::cmp::Reverse(rank(&self.lifetimes[node])));

        let (mut parked, mut parked_by) =
            (FxHashMap::default(), FxHashMap::<NodeId, Vec<NodeId>>::default());
        for node in open {
            let lifetime = &self.lifetimes[node];
            let before = |moment| calls.partition_point(|call| call.moment < moment);
            let crossed: Vec<&CallPoint> = lifetime
                .ranges
                .iter()
                .flat_map(|range| &calls[before(range.start)..before(range.end)])
                .collect();
            self.meter.spend(crossed.len())?;
            let pays = lifetime.weight
                >= COST_OF_SAVING * crossed.iter().map(|call| call.runs).sum::<f32>();
            let register =
                pays.then(|| self.book_register(node, self.wishes.get(&node).copied())).flatten();
            if register.is_some() && !crossed.is_empty() {
                parked.insert(node, self.book_slot(node));
                crossed.iter().for_each(|call| parked_by.entry(call.node).or_default().push(node));
            }
            self.choices[node] = Some(Choice::At(register.unwrap_or_else(|| self.book_slot(node))));
        }
        Some((parked, parked_by))
    }

    /// Spreads the short-lived values over the registers that are free, so that instructions differ in
    /// their modes and do not have to share handlers.
    fn vary_registers(&mut self, cfg: &Cfg) {
        let mut turn = 0;
        for &node in cfg.order.iter().flat_map(|&block| &self.function.blocks[block].nodes) {
            if let (Some(Choice::At(Loc::Reg(old))), [range]) =
                (self.choices[node], &self.lifetimes[node].ranges[..])
                && !self.wishes.contains_key(&node)
            {
                let bank = self.function[node].bank;
                self.registers.entry((bank, old)).or_default().0.remove(&range.start);
                turn += 1;
                self.choices[node] = self
                    .book_register(node, Some((turn % register_count(bank)) as u8))
                    .map(Choice::At);
            }
        }
    }

    fn book_register(&mut self, node: NodeId, first_choice: Option<u8>) -> Option<Loc> {
        let bank = self.function[node].bank;
        let (first, count) = (first_choice.unwrap_or(0), register_count(bank) as u8);
        let mut numbers = (first..count).chain(0..first);
        numbers
            .find(|&number| {
                self.registers
                    .entry((bank, number))
                    .or_default()
                    .book(&self.lifetimes[node], self.meter)
            })
            .map(Loc::Reg)
    }

    fn book_slot(&mut self, node: NodeId) -> Loc {
        let lifetime = &self.lifetimes[node];
        let slot =
            self.slots.iter_mut().position(|slot| slot.book(lifetime, self.meter)).unwrap_or_else(
                || {
                    let mut slot = Bookings::default();
                    slot.book(lifetime, self.meter);
                    self.slots.push(slot);
                    self.slots.len() - 1
                },
            );
        Loc::Slot(FIRST_SLOT + slot as u32)
    }
}
