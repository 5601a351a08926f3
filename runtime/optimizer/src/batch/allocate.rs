//! Gives each value a register, and writes the plan. A register is used again once its value is dead,
//! so that a batch's data stays in the first cache.

use super::cost_model::Shapes;
use super::graph::{self, Graph, Kind, ValueId};
use super::nest::{Level, TOP};
use super::schedule::Item;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;
use xvm_batch::*;

const CACHE_BYTES: usize = 24 << 10;

pub fn allocate(graph: &Graph, items: &[Item], shapes: &Shapes, parents: &[Level]) -> Plan {
    let mut plan = Plan {
        inputs: graph.carried.len() + graph.invariants.len(),
        accesses: graph.accesses.len(),
        hazards: graph.hazards(),
        ..Plan::default()
    };
    let mut allocator = Allocator {
        graph,
        lives: Lives::new(graph, items),
        registers: index_vec![NOTHING; graph.defs.len()],
        count: 0,
    };
    allocator.assign(&mut plan, items, shapes);
    for &item in items {
        let step = allocator.step(item);
        plan.draws |= matches!(step.op, Op::Draw(_) | Op::Seed);
        plan.private_stores.extend(if let Op::Store(_, access) = step.op {
            Some(access)
        } else {
            None
        });
        plan.steps.push(step);
    }
    for (position, &item) in items.iter().enumerate() {
        if let Item::Formula(count) = item {
            plan.steps[position].op = Op::Formula(plan.formulas.len() as u16);
            plan.formulas.push(Formula::new(&plan.steps[position + 1..][..count]));
        }
    }
    for (level, &parent) in parents.iter().enumerate().skip(TOP + 1) {
        plan.loops.push(allocator.inner_loop(level, parent == TOP, items));
    }
    allocator.add_effects(&mut plan);
    plan.registers = allocator.count.into();
    plan.lanes_in_cache = allocator.lanes_in_cache(shapes).min(plan.most_lanes());
    plan
}

/// From where to where in the list of steps each value is needed.
struct Lives {
    spans: IndexVec<ValueId, Option<(usize, usize)>>,
    /// By level: the positions of its `Enter` and its `Repeat`.
    loops: Vec<(usize, usize)>,
}

impl Lives {
    fn new(graph: &Graph, items: &[Item]) -> Lives {
        let mut lives = Lives {
            spans: index_vec![None; graph.defs.len()],
            loops: vec![(0, items.len()); graph.loops.len()],
        };
        let mut serial_end = 0;
        for (position, &item) in items.iter().enumerate() {
            match item {
                Item::Serial(count) => serial_end = position + count + 1,
                Item::Formula(_) => {}
                Item::Step(value) => lives.step(graph, value, position, serial_end.max(position)),
                Item::Repeat(level) => {
                    lives.loops[level].1 = position;
                    for &import in &graph.loops[level].imports {
                        lives
                            .extend(graph[import].args.get(1).copied().unwrap_or(import), position);
                    }
                }
            }
        }
        let stored =
            graph.accesses.iter().filter(|&&it| matches!(graph[it].kind, Kind::Deferred { .. }));
        let stored = stored.flat_map(|&store| graph[store].operands());
        let carried = graph.carried.iter().flat_map(graph::Carried::values);
        stored.chain(carried).for_each(|value| lives.extend(value, items.len() + 1));
        lives
    }

    /// Its operands and its result are needed until `until`.
    fn step(&mut self, graph: &Graph, value: ValueId, position: usize, until: usize) {
        let def = &graph[value];
        def.operands().for_each(|operand| self.extend(operand, until));
        debug_assert!(def.operands().all(|it| graph[it].kind != Kind::Removed));
        match def.op().expect("it is a step") {
            Op::Enter(index) => {
                let (level, of) = (usize::from(index) + 1, &graph.loops[usize::from(index) + 1]);
                self.loops[level].0 = position;
                of.imports.iter().for_each(|&import| self.extend(graph[import].args[0], position));
                let results =
                    of.exits.iter().flat_map(|exit| exit.outputs.iter().chain(&exit.mask));
                of.imports
                    .iter()
                    .chain(results)
                    .for_each(|&it| self.spans[it] = Some((position, position)));
            }
            Op::Leave(exit, _) => {
                let exit = &graph.loops[def.level].exits[usize::from(exit)];
                exit.outputs
                    .iter()
                    .for_each(|&output| self.extend(graph[output].args[1], position));
                exit.outputs
                    .iter()
                    .chain(&exit.mask)
                    .for_each(|&result| self.extend(result, position));
            }
            Op::Require(_) | Op::RequireSmall | Op::Store(..) | Op::Seed => {}
            _ => self.spans[value] = Some((position, until)),
        }
    }

    fn extend(&mut self, value: ValueId, to: usize) {
        self.spans[value].iter_mut().for_each(|span| span.1 = span.1.max(to));
    }

    fn is_live_after(&self, value: ValueId, position: usize) -> bool {
        self.spans[value].is_some_and(|(start, end)| start <= position && position < end)
    }
}

struct Allocator<'a> {
    graph: &'a Graph,
    lives: Lives,
    registers: IndexVec<ValueId, Register>,
    count: Register,
}

impl Allocator<'_> {
    fn fresh(&mut self) -> Register {
        self.count += 1;
        self.count - 1
    }

    fn assign(&mut self, plan: &mut Plan, items: &[Item], shapes: &Shapes) {
        let (graph, is_live) = (self.graph, self.graph.live());
        self.count = FIRST_INPUT + plan.inputs as Register;
        for (value, def) in graph.defs.iter_enumerated() {
            self.registers[value] = match def.kind {
                Kind::Const(1) => EVERY_LANE,
                Kind::Const(bits) if is_live[value] => {
                    plan.constants.push(bits);
                    self.fresh()
                }
                Kind::Input(position) => FIRST_INPUT + position as Register,
                _ => NOTHING,
            };
        }
        let mut values =
            Vec::from_iter(graph.defs.indices().filter_map(|it| Some((self.lives.spans[it]?, it))));
        values.sort_unstable();
        // Each register with the position from which it is free. Those that need a buffer are kept apart.
        let mut pools: [Vec<(Register, usize)>; 2] = Default::default();
        for ((start, mut end), value) in values {
            let def = &graph[value];
            if def.kind == Kind::Import {
                end = self.lives.loops[def.level].1 + 1;
            }
            if let Some(param) = self.param_to_replace(value, start) {
                self.registers[value] = self.registers[param];
                continue;
            }
            // A step makes its result in a spare buffer, but a loop starts in several moves.
            let is_step = matches!(items[start], Item::Step(it) if it == value);
            let pool = &mut pools[usize::from(shapes.is_vector(value))];
            let free = pool.iter().position(|&(_, from)| from < start + usize::from(is_step));
            let at = free.unwrap_or_else(|| {
                pool.push((self.fresh(), 0));
                pool.len() - 1
            });
            (self.registers[value], pool[at].1) = (pool[at].0, end);
        }
    }

    /// How many lanes keep the vectors of the innermost loops within the first cache.
    fn lanes_in_cache(&self, shapes: &Shapes) -> usize {
        let mut vectors = vec![FxHashSet::default(); self.graph.loops.len()];
        for (value, def) in self.graph.defs.iter_enumerated().filter(|it| shapes.is_vector(it.0)) {
            vectors[def.level].insert(self.registers[value]);
        }
        let inner = vectors[TOP + 1..].iter().map(FxHashSet::len).max();
        let bytes = (1 + inner.unwrap_or(vectors[TOP].len())) * size_of::<u64>();
        // A simple loop's batch is over so soon that setting it up costs more than some misses.
        let scale = if inner.is_some() { 1 } else { 2 };
        (scale * CACHE_BYTES / bytes).clamp(256, scale * 1024).next_multiple_of(64)
    }

    /// The parameter of an inner loop whose next value this step is, if the old one is dead by then.
    fn param_to_replace(&self, value: ValueId, position: usize) -> Option<ValueId> {
        let (graph, def) = (self.graph, &self.graph[value]);
        let param = graph.loops[def.level]
            .imports
            .iter()
            .find(|&&it| graph[it].args.get(1) == Some(&value));
        param
            .copied()
            .filter(|&param| def.op().is_some() && !self.lives.is_live_after(param, position))
    }

    fn step(&self, item: Item) -> Step {
        let mut step =
            Step { op: Op::Repeat, args: [NOTHING; 4], mask: EVERY_LANE, result: NOTHING };
        match item {
            Item::Repeat(_) | Item::Formula(_) => {}
            Item::Serial(count) => step.op = Op::Serial(count as u16),
            Item::Step(value) => {
                let def = &self.graph[value];
                step.args
                    .iter_mut()
                    .zip(&def.args)
                    .for_each(|(to, &arg)| *to = self.registers[arg]);
                (step.mask, step.result) = (self.registers[def.mask], self.registers[value]);
                step.op = def.op().expect("it is a step");
            }
        }
        step
    }

    fn inner_loop(&mut self, level: Level, is_outermost: bool, items: &[Item]) -> Loop {
        let (graph, origin) = (self.graph, self.fresh());
        let lane = if is_outermost { origin } else { self.fresh() };
        let (of, (enter, repeat), registers) =
            (&graph.loops[level], self.lives.loops[level], &self.registers);
        let live_after = |position: usize| {
            let own = graph
                .defs
                .indices()
                .filter(|&it| graph[it].level == level && self.lives.is_live_after(it, position));
            Vec::from_iter(
                own.map(|it| registers[it]).chain([origin]).chain((lane != origin).then_some(lane)),
            )
        };
        let moved = |from: ValueId, to: ValueId, is_last_use: bool| Move {
            from: registers[from],
            to: registers[to],
            is_last_use: is_last_use && !graph[from].is_global(),
        };
        let imports = of.imports.iter().enumerate().map(|(position, &import)| {
            let from = graph[import].args[0];
            let is_read_again =
                of.imports[position + 1..].iter().any(|&it| graph[it].args[0] == from);
            moved(from, import, !is_read_again && !self.lives.is_live_after(from, enter))
        });
        let nexts =
            of.imports.iter().filter_map(|&it| Some(moved(*graph[it].args.get(1)?, it, true)));
        let leaves = (enter..repeat).filter(|&at| {
            matches!(items[at], Item::Step(it) if graph[it].level == level && matches!(graph[it].op(), Some(Op::Leave(..))))
        });
        let exits = of.exits.iter().zip(leaves).map(|(exit, position)| Exit {
            mask: exit.mask.map(|mask| registers[mask]),
            outputs: exit.outputs.iter().map(|&it| moved(graph[it].args[1], it, false)).collect(),
            live: live_after(position),
        });
        Loop {
            steps: enter + 1..repeat + 1,
            imports: imports.collect(),
            origin,
            lane,
            live: live_after(enter),
            exits: exits.collect(),
            nexts: nexts.filter(|it| it.from != it.to).collect(),
            cost: Cost::default(),
        }
    }

    fn add_effects(&self, plan: &mut Plan) {
        let (graph, registers) = (self.graph, &self.registers);
        for def in graph.accesses.iter().map(|&access| &graph[access]) {
            if let Kind::Deferred { tag, access, update } = def.kind {
                let [index, base, value, mask] =
                    [def.args[0], def.args[1], def.args[2], def.mask].map(|it| registers[it]);
                plan.stores.push(Store { tag, index, base, value, mask, access, update });
            }
        }
        plan.stores.sort_by_key(|store| store.update.is_none());
        plan.carried.extend(graph.carried.iter().map(|carried| match *carried {
            graph::Carried::Last { value, mask } => {
                Carried::Last { value: registers[value], mask: registers[mask] }
            }
            graph::Carried::Fold { bank, op, ref terms } => Carried::Fold {
                bank,
                op,
                terms: terms.iter().map(|&term| registers[term]).collect(),
            },
        }));
    }
}
