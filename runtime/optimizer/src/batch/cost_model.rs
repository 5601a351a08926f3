//! About how many cycles a loop takes in batches, and without.
//!
//! This only decides which loops get a plan, and how soon the engine times them both ways.

use super::graph::{Carried, Graph, Kind, ValueId};
use super::nest::{Level, Nest, TOP};
use super::schedule::Item;
use crate::induction::{Inductions, Stride};
use crate::ir::{self, BlockId, End, Function, NodeId};
use crate::passes::SimpleLoop;
use crate::{Target, cycles};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use xvm_batch::{Cost, Op};
use xvm_bytecode::{Bank, BinaryOp, UnaryOp};

/// What a loop is taken to run for if nothing says.
const LONG: f32 = 500.0;

const SET_UP: f32 = 400.0;
const SCALAR_STEP: f32 = 20.0;
const VECTOR_STEP: f32 = 55.0;
const FORMULA_STEP: f32 = 12.0;
const LIGHT: f32 = 0.3;
const SCATTERED: f32 = 1.6;
/// For each step in each lane.
const SERIAL: f32 = 8.0;
/// For each lane that leaves a loop apart from the others.
const LEAVING: f32 = 14.0;

/// How each value is expected to differ from lane to lane.
pub struct Shapes {
    /// `None` for a vector.
    strides: IndexVec<ValueId, Option<Stride>>,
    /// By level: whether its lanes leave at different times.
    pub diverges: Vec<bool>,
}

impl Shapes {
    pub fn new(graph: &Graph, items: &[Item]) -> Shapes {
        let strides = index_vec![Some(Stride::NONE); graph.defs.len()];
        let mut shapes = Shapes { strides, diverges: vec![false; graph.loops.len()] };
        // It starts by hoping for the best. Only an estimate hangs on it, so a few rounds will do.
        for _ in 0..3 {
            for &item in items {
                let Item::Step(value) = item else { continue };
                shapes.strides[value] = shapes.of_step(graph, value);
                shapes.follow(graph, value);
            }
        }
        shapes
    }

    pub fn is_vector(&self, value: ValueId) -> bool {
        self.strides[value].is_none()
    }

    fn is_uniform(&self, value: ValueId) -> bool {
        self.strides[value] == Some(Stride::NONE)
    }

    fn of_step(&self, graph: &Graph, value: ValueId) -> Option<Stride> {
        let args = &graph[value].args;
        let known = |at: usize| graph.known(args[at]).map(|bits| bits as i64);
        let is_uniform = args.iter().all(|&arg| self.is_uniform(arg));
        match graph[value].op()? {
            Op::Counter => Some(known(1).map_or(Stride::Invariant, Stride::Known)),
            Op::Binary(Bank::Int, op) if !is_uniform => Stride::of(
                op,
                (self.strides[args[0]]?, known(0)),
                (self.strides[args[1]]?, known(1)),
            ),
            Op::Where(_) => {
                (is_uniform && self.is_uniform(graph[value].mask)).then_some(Stride::NONE)
            }
            op if op.is_elementwise() || matches!(op, Op::Load(..) | Op::Fused(..)) => {
                is_uniform.then_some(Stride::NONE)
            }
            _ => None,
        }
    }

    /// Passes shapes into a loop, or out of one.
    fn follow(&mut self, graph: &Graph, step: ValueId) {
        let def = &graph[step];
        match def.op() {
            Some(Op::Enter(index)) => {
                let level = usize::from(index) + 1;
                self.diverges[level] |= !self.is_uniform(def.mask);
                for &import in &graph.loops[level].imports {
                    let first = self.strides[graph[import].args[0]];
                    let keeps = graph[import].args.get(1).is_none_or(|&next| !self.is_vector(next));
                    let stays_in_order = first == Some(Stride::NONE) || !self.diverges[level];
                    self.strides[import] = first.filter(|_| keeps && stays_in_order);
                }
            }
            Some(Op::Leave(exit, _)) => {
                let is_together = def.operands().all(|it| self.is_uniform(it));
                // Lanes that count to different ends leave from one side, and the others keep their order.
                let counts = def.operands().all(|operand| !self.is_vector(operand));
                self.diverges[def.level] |= !counts;
                let exit = &graph.loops[def.level].exits[usize::from(exit)];
                for &result in exit.outputs.iter().chain(&exit.mask) {
                    let inner = graph[result]
                        .args
                        .get(1)
                        .map_or(Some(Stride::NONE), |&it| self.strides[it]);
                    self.strides[result] =
                        inner.filter(|_| is_together && !self.diverges[def.level]);
                }
            }
            _ => {}
        }
    }

    /// The cost of one iteration at each level, without the loops inside it.
    pub fn costs(&self, graph: &Graph, items: &[Item]) -> Vec<Cost> {
        let mut costs = vec![Cost::default(); graph.loops.len()];
        let mut add = |level: Level, fixed, per_lane| {
            costs[level] = Cost {
                fixed: costs[level].fixed + fixed,
                per_lane: costs[level].per_lane + per_lane,
            };
        };
        add(TOP, SET_UP, 0.0);
        let mut formula_steps = 0;
        for &item in items {
            match item {
                Item::Formula(count) => formula_steps = count,
                Item::Step(value) if formula_steps > 0 => {
                    formula_steps -= 1;
                    let fixed = if formula_steps == 0 { 1.5 * VECTOR_STEP } else { FORMULA_STEP };
                    add(graph[value].level, fixed, self.per_lane(graph, value))
                }
                Item::Serial(count) => add(TOP, 3.0 * VECTOR_STEP, SERIAL * count as f32),
                Item::Repeat(level) => add(level, SCALAR_STEP, 0.0),
                Item::Step(value) => {
                    let per_lane = self.per_lane(graph, value);
                    add(
                        graph[value].level,
                        if per_lane > 0.0 { VECTOR_STEP } else { SCALAR_STEP },
                        per_lane,
                    );
                }
            }
        }
        for def in graph.accesses.iter().map(|&access| &graph[access]) {
            match def.kind {
                Kind::Deferred { update: Some(_), .. } => add(TOP, 3.0 * VECTOR_STEP, 3.0),
                Kind::Deferred { .. } => {
                    add(TOP, 3.0 * VECTOR_STEP, self.access(def.args[0]).max(LIGHT))
                }
                _ => {}
            }
        }
        for carried in &graph.carried {
            match carried {
                Carried::Fold { bank: Bank::Double, op: BinaryOp::Add | BinaryOp::Mul, terms } => {
                    add(TOP, VECTOR_STEP, 3.0 * terms.len() as f32)
                }
                Carried::Fold { .. } => add(TOP, VECTOR_STEP, LIGHT),
                Carried::Last { .. } => {}
            }
        }
        costs
    }

    fn access(&self, index: ValueId) -> f32 {
        match self.strides[index].and_then(Stride::known) {
            Some(0) => 0.0,
            Some(1) => 0.1,
            Some(-1) => LIGHT,
            _ => SCATTERED,
        }
    }

    fn per_lane(&self, graph: &Graph, value: ValueId) -> f32 {
        use BinaryOp::*;
        let def = &graph[value];
        let function = |op| cycles::library_call(op, Bank::Double).map(|cycles| cycles / 3.5);
        match def.op().expect("it is a step") {
            Op::Load(..) => self.access(def.args[0]),
            // Unless all lanes have the same cells, each is stored a second time at the end.
            Op::Store(..) if self.is_vector(def.args[0]) || self.diverges[def.level] => 8.0,
            Op::Store(..) => 0.6 + 1.5 * self.access(def.args[0]),
            Op::Enter(index) => {
                let level = usize::from(index) + 1;
                let imports = graph.loops[level].imports.iter().filter(|&&it| self.is_vector(it));
                0.1 * imports.count() as f32 + if self.diverges[level] { LEAVING } else { LIGHT }
            }
            Op::Require(condition) | Op::Leave(_, condition) | Op::Where(condition)
                if condition.comparison.is_none() =>
            {
                0.0
            }
            Op::Require(_) | Op::Leave(..) | Op::Where(_) | Op::Test(..) => {
                if def.args.iter().any(|&arg| self.is_vector(arg)) { LIGHT } else { 0.0 }
            }
            _ if !self.is_vector(value) => 0.0,
            Op::Binary(Bank::Int, Div | Mod | FloorDiv | FloorMod) => 1.3,
            Op::Binary(Bank::Int, Pow | DivUnsigned | ModUnsigned | MulHigh | MulHighUnsigned) => {
                10.0
            }
            Op::Binary(Bank::Double, Div) | Op::Unary(Bank::Double, UnaryOp::Sqrt) => 1.4,
            Op::Binary(Bank::Double, op) => function(ir::Op::Binary(op)).unwrap_or(LIGHT),
            Op::Unary(Bank::Double, op) => function(ir::Op::Unary(op)).unwrap_or(LIGHT),
            Op::Truncate => 1.0,
            Op::Scan(_, Min | Max) => 0.8,
            Op::Scan(Bank::Int, _) => 1.5,
            Op::ClampScan(Bank::Double) => 5.0,
            Op::Scan(..) | Op::ClampScan(_) | Op::Congruence => 3.0,
            Op::Draw(_) => 8.0,
            Op::Seed => 25.0,
            Op::Fused(..) | Op::Select => 0.4,
            _ => LIGHT,
        }
    }
}

/// What a loop is expected to do each time that it is entered.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub trips: f32,
    /// In the fastest way that it has a plan for.
    pub cycles: f32,
    pub has_batches: bool,
}

/// By the loop's header.
pub type Estimates = FxHashMap<BlockId, Estimate>;

/// The cost of a whole batch, from that of each level.
pub fn total(nest: &Nest, shapes: &Shapes, costs: &[Cost], estimates: &Estimates) -> Cost {
    let mut totals = costs.to_vec();
    for level in (TOP + 1..costs.len()).rev() {
        let trips = estimates[&nest.loops[level].header].trips;
        // A loop runs on until its slowest lane has left.
        let longest = if shapes.diverges[level] { 3.0 * trips } else { trips };
        let (inner, outer) = (totals[level], &mut totals[nest.parents[level]]);
        (outer.fixed, outer.per_lane) =
            (outer.fixed + longest * inner.fixed, outer.per_lane + trips * inner.per_lane);
    }
    totals[TOP]
}

/// The cycles of one scalar iteration, with its inner loops at their best. `inner` are those at any depth.
pub fn scalar_iteration(
    function: &Function,
    of: &SimpleLoop,
    inner: &[&SimpleLoop],
    estimates: &Estimates,
    target: Target,
) -> f32 {
    let mut shares = FxHashMap::from_iter([(of.header, 1.0f32)]);
    let (mut own, mut of_inner) = (0.0, 0.0);
    for &id in &of.blocks {
        let (block, Some(&share)) = (&function.blocks[id], shares.get(&id)) else { continue };
        let successors = |block: &BlockId| function.blocks[*block].end.successors();
        let onward: Vec<(BlockId, f32)> =
            match (inner.iter().find(|it| it.header == id), &block.end) {
                (Some(inner), _) => {
                    of_inner += share * estimates[&id].cycles;
                    let exits = Vec::from_iter(
                        inner
                            .blocks
                            .iter()
                            .flat_map(successors)
                            .filter(|it| !inner.blocks.contains(it)),
                    );
                    exits.iter().map(|&exit| (exit, 1.0 / exits.len() as f32)).collect()
                }
                (None, end) => {
                    let nodes = block
                        .nodes
                        .iter()
                        .map(|&node| cycles::throughput(function, &function[node], target));
                    own += share * (nodes.sum::<f32>() + cycles::end(end, target));
                    let odds = if let &End::Branch { odds, .. } = end { odds } else { 1.0 };
                    successors(&id).into_iter().zip([odds, 1.0 - odds]).collect()
                }
            };
        onward
            .into_iter()
            .for_each(|(next, odds)| *shares.entry(next).or_default() += share * odds);
    }
    of_inner + if inner.is_empty() { own.max(recurrence_latency(function, of)) } else { own }
}

/// The longest that a value takes from one iteration to the next.
fn recurrence_latency(function: &Function, of: &SimpleLoop) -> f32 {
    let pairs = function.blocks[of.header].params.iter().zip(function.blocks[of.latch].end.args());
    let of_param = |(&param, next): (&NodeId, &NodeId)| {
        let mut ready = FxHashMap::from_iter([(param, 0.0f32)]);
        for block in of.blocks.iter().map(|&block| &function.blocks[block]) {
            for &id in &block.nodes {
                let args = function[id].args.iter().filter_map(|arg| ready.get(arg).copied());
                let time = args
                    .reduce(f32::max)
                    .map(|time| time + cycles::latency(function, &function[id]));
                ready.extend(time.map(|time| (id, time)));
            }
            if let End::Jump { to, ref args } = block.end
                && to != of.header
            {
                for (&merged, arg) in function.blocks[to].params.iter().zip(args) {
                    ready.extend(ready.get(arg).map(|&time| (merged, time)));
                }
            }
        }
        ready.get(next).copied().unwrap_or(0.0)
    };
    pairs.map(of_param).fold(0.0, f32::max)
}

/// How many iterations the loop is expected to make: by its constants, or else as it was profiled.
pub fn trips(function: &Function, of: &SimpleLoop, inductions: &Inductions) -> f32 {
    let (mut leaving, mut counted, mut has_other_exits) = (0.0, None::<f32>, false);
    for &block in &of.blocks {
        let End::Branch { test, yes, no, odds, .. } = function.blocks[block].end else { continue };
        let [stays, other_stays] = [yes, no].map(|side| of.blocks.contains(&side));
        if stays != other_stays {
            leaving += if stays { 1.0 - odds } else { odds };
            let count = constant_count(function, of, inductions, test);
            (counted, has_other_exits) = (counted.or(count), has_other_exits || count.is_none());
        }
    }
    let profiled = if leaving > 0.0 { leaving.recip().min(LONG) } else { LONG };
    counted
        .map_or(profiled, |count| if has_other_exits { count.min(profiled) } else { count })
        .max(1.0)
}

/// The iterations until a counter with a constant start and step meets the constant that it is tested against.
fn constant_count(
    function: &Function,
    of: &SimpleLoop,
    inductions: &Inductions,
    test: NodeId,
) -> Option<f32> {
    let &[a, b] = &function[test].args[..] else { return None };
    let (moving, end) =
        function.known(b).map(|end| (a, end)).or(function.known(a).map(|end| (b, end)))?;
    let param = function.constant_sum(moving).map_or(moving, |sum| sum.0);
    let start = function
        .known(function.blocks[of.entry].end.args()[inductions.counter(param)?.position])?;
    let step = inductions.stride(param)?.known().filter(|&step| step != 0)?;
    Some((end as f32 - start as f32).abs() / step.unsigned_abs() as f32)
}
