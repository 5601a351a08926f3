//! From bytecode to SSA, by following the paths that have run with the types that they ran on.

mod calls;
mod cells;
mod constants;
mod conversions;
mod instructions;
mod merges;
mod numbers;
mod values;

use crate::ir::*;
use crate::liveness::Liveness;
use crate::outer_loops::counted_registers;
use crate::source_region::SourceRegion;
use crate::{Hints, Meter, Request, Root};
use calls::{InlineScope, Signature};
use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};
use merges::Merges;
use std::collections::BTreeMap;
use xvm_bytecode::{Bank, Pc, Program, Tag, Value};
use xvm_machine::{Heeded, Task};

pub fn build(request: &Request, hints: &mut Hints, meter: &Meter) -> Option<RegionIr> {
    let task = request.task;
    if request.root == Root::Loop {
        let counted = counted_registers(request.program, task.pc, meter)?;
        hints.varying.extend(counted.into_iter().map(|reg| (task.pc, Var::Reg(reg))));
    }
    loop {
        let source = SourceRegion::new(request, hints, meter)?;
        source.outer.get(&task.pc)?;
        let mut shared = BuildContext::new(request, &source, hints, meter)?;
        let (region, escaping_cells) = (shared.build_region(task)?, shared.escaping_cells);
        if escaping_cells.is_empty() {
            return Some(region);
        }
        hints.shared_cells.extend(escaping_cells);
    }
}

/// What all of a region's functions are built from.
struct BuildContext<'a> {
    program: &'a Program,
    source: &'a SourceRegion,
    liveness: Liveness,
    /// The variables that the region never writes, and takes to be what they are now.
    fixed: IndexVec<VarId, Option<Value>>,
    /// One for each function but the root.
    signatures: Vec<Signature>,
    callouts: Vec<Callout>,
    /// Cells that a called function writes for its caller to see, which a variable cannot do.
    escaping_cells: Vec<u32>,
    hints: &'a Hints,
    heeded: Heeded,
    has_requests: bool,
    inline_depth: u32,
    /// Once it has run out, no path goes on and the region is dropped.
    meter: &'a Meter,
}

/// A dead variable may be `None`.
type Env = IndexVec<VarId, Option<Typed>>;

/// A path that is being followed.
#[derive(Clone)]
struct Path {
    block: BlockId,
    scope: usize,
    pc: Pc,
    env: Env,
    /// The state before the instruction at `pc`, once it has been needed.
    state: Option<StateId>,
    /// A large state from earlier in the block, with no effect since.
    anchor: Option<StateId>,
}

/// Builds one function.
struct Builder<'a, 's> {
    shared: &'s mut BuildContext<'a>,
    function: Function,
    /// `None` for the root.
    signature: Option<Signature>,
    /// The function's own frame, and then one for each inlined call.
    scopes: Vec<InlineScope>,
    merges: Merges,
    inlined_recursion: usize,
    charged_nodes: usize,
}

impl Var {
    /// Its value in a task. A reserved cell has none.
    #[inline]
    pub fn read(self, task: &Task) -> Option<Value> {
        match self {
            Var::Flag => Some(Value::int(task.flag as i64)),
            Var::Reg(reg) => Some(task.register(reg)),
            Var::Cell(address) => task.disk.get(address).ok(),
        }
    }
}

impl<'a> BuildContext<'a> {
    fn new(
        &Request { program, task, heeded, .. }: &Request<'a>,
        source: &'a SourceRegion,
        hints: &'a Hints,
        meter: &'a Meter,
    ) -> Option<BuildContext<'a>> {
        let fixed = source.vars.iter_enumerated().map(|(id, &var)| {
            var.read(task).filter(|_| {
                !source.written.contains(&id) && !hints.varying.contains(&(task.pc, var))
            })
        });
        Some(BuildContext {
            program,
            source,
            liveness: Liveness::new(program, source, meter)?,
            fixed: fixed.collect(),
            signatures: Vec::new(),
            callouts: Vec::new(),
            escaping_cells: Vec::new(),
            hints,
            heeded,
            has_requests: false,
            inline_depth: 0,
            meter,
        })
    }

    fn build_region(&mut self, task: &Task) -> Option<RegionIr> {
        let type_of = |var: VarId| {
            let var = self.source.vars[var];
            let tag = var.read(task).unwrap_or_default().tag;
            let varies = tag.is_number() && self.hints.numbers.contains(&(task.pc, var));
            if varies { Type::Number } else { Type::Of(tag) }
        };
        let live = self.liveness.before(task.pc);
        let types: Vec<Type> = self.changing(live).map(type_of).collect();
        let expects = live
            .ones()
            .map(VarId::new)
            .map(|var| (var, self.fixed[var].map_or(Expect::Type(type_of(var)), Expect::Value)));
        let mut expects: Vec<_> = expects.collect();

        let mut functions: IndexVec<FunctionId, Function> =
            index_vec![Builder::new(self, None).build(task.pc, &types)?];
        while let Some(signature) = self.signatures.get(functions.len() - 1).cloned() {
            let (entry, types) = (signature.entry, signature.types.clone());
            functions.push(Builder::new(self, Some(signature)).build(entry, &types)?);
        }
        self.propagate_constants(task, &mut functions, &mut expects);
        Some(RegionIr {
            vars: self.source.vars.clone(),
            expects,
            heeded: self.has_requests.then_some(self.heeded),
            functions,
            callouts: std::mem::take(&mut self.callouts),
            batches: Vec::new(),
            obstacles: Vec::new(),
            given_up: Vec::new(),
            snapshots: Vec::new(),
            inline_depth: self.inline_depth,
            straight_run: self.source.straight_run(self.program, task.pc),
        })
    }

    /// Adds to `expects` the values that the root is then made for.
    fn propagate_constants(
        &self,
        task: &Task,
        functions: &mut IndexVec<FunctionId, Function>,
        expects: &mut Vec<(VarId, Expect)>,
    ) {
        let (mut guesses, mut position) = (BTreeMap::new(), 0);
        for &(id, expect) in &*expects {
            let (Expect::Type(ty), var) = (expect, self.source.vars[id]) else { continue };
            let may_stay = ty.banks().len() == 1 && !self.hints.varying.contains(&(task.pc, var));
            guesses.extend(var.read(task).filter(|_| may_stay).map(|it| (position, (id, it))));
            position += ty.banks().len();
        }
        let bits = Vec::from_iter(guesses.iter().map(|(&at, guess)| (at, guess.1.bits)));
        for (id, function) in functions.iter_mut_enumerated() {
            let bits = if id == ROOT { &bits[..] } else { &[] };
            let kept = constants::propagate(function, bits, self.meter).into_iter();
            expects.extend(kept.map(|at| (guesses[&at].0, Expect::Value(guesses[&at].1))));
        }
    }

    /// Those of `live` that are not fixed.
    fn changing(&self, live: &FixedBitSet) -> impl Iterator<Item = VarId> {
        live.ones().map(VarId::new).filter(|&var| self.fixed[var].is_none())
    }

    fn bindings(&self, live: &FixedBitSet, env: &Env) -> Vec<Binding> {
        let bind =
            |var: VarId| Binding { var, value: env[var].expect("a live variable has a value") };
        let mut bindings: Vec<Binding> = self.changing(live).map(bind).collect();
        bindings.shrink_to_fit();
        bindings
    }

    fn bindings_before(&self, pc: Pc, env: &Env) -> Vec<Binding> {
        self.bindings(self.liveness.before(pc), env)
    }
}

impl<'a, 's> Builder<'a, 's> {
    fn new(shared: &'s mut BuildContext<'a>, signature: Option<Signature>) -> Self {
        Builder {
            shared,
            function: Function::default(),
            scopes: vec![InlineScope::outermost(signature.as_ref())],
            signature,
            merges: Merges::default(),
            inlined_recursion: 0,
            charged_nodes: 0,
        }
    }

    fn build(mut self, entry: Pc, types: &[Type]) -> Option<Function> {
        let path = self.open_block(0, entry, types);
        self.function.inherited = self.shared.bindings_before(entry, &path.env);
        if let Some(signature) = &self.signature {
            let passed: FixedBitSet = signature.passed.iter().map(|var| var.index()).collect();
            self.function.inherited.retain(|binding| !passed.contains(binding.var.index()));
        }
        self.go_to(path, entry);
        while let Some(path) = self.next_path() {
            self.follow(path);
            self.charge()?;
        }
        Some(self.function)
    }

    /// Counts the nodes that have been made since the last time.
    fn charge(&mut self) -> Option<()> {
        let known = std::mem::replace(&mut self.charged_nodes, self.function.nodes.len());
        self.shared.meter.allocate((self.charged_nodes - known) * size_of::<Node>())
    }

    /// Translates instructions until the path ends or meets others.
    fn follow(&mut self, mut path: Path) {
        while !self.leaves_base_cases(&path) {
            let source = self.shared.source;
            let code = if self.is_outermost(&path) { &source.outer } else { &source.called };
            let seen = code.get(&path.pc).filter(|_| self.charge().is_some());
            let (known, caller) =
                (self.function.nodes.next_idx(), self.scopes[path.scope].caller_state());
            let origin = Some(Source { pc: path.pc, caller });
            let next = seen.ok_or(Cause::Leaves).and_then(|&seen| self.translate(&mut path, seen));
            self.function.nodes[known..].iter_mut().for_each(|node| node.source = origin);
            match next {
                Ok(Next::Instruction) if source.jump_targets.contains(&(path.pc + 1)) => {
                    let next = path.pc + 1;
                    return self.go_to(path, next);
                }
                Ok(Next::Instruction) => (path.pc, path.state) = (path.pc + 1, None),
                Ok(Next::Nothing) => return,
                Err(cause) => return self.leave(path, cause),
            }
        }
    }

    /// Whether the path is in the frame that the region is entered in.
    fn is_outermost(&self, path: &Path) -> bool {
        self.signature.is_none() && path.scope == 0
    }

    fn leave(&mut self, mut path: Path, cause: Cause) {
        let state = self.state(&mut path);
        self.function.blocks[path.block].end = End::Exit(Exit { state, cause });
    }

    fn state(&mut self, path: &mut Path) -> StateId {
        let state = path.state.unwrap_or_else(|| {
            self.add_state(path, self.shared.bindings_before(path.pc, &path.env))
        });
        // Each exit lists the values of all its frames again when it is lowered.
        let listed: usize = self.function.frames(state).map(|frame| frame.bindings.len()).sum();
        self.shared.meter.allocate(listed * size_of::<NodeId>());
        *path.state.insert(state)
    }

    fn add_state(&mut self, path: &Path, bindings: Vec<Binding>) -> StateId {
        self.shared.meter.allocate(size_of::<State>() + size_of_val(&*bindings));
        // The fixed variables are looked at too.
        self.shared.meter.spend(path.env.len() / 2);
        self.function.states.push(State {
            pc: path.pc,
            bindings,
            caller: self.scopes[path.scope].caller_state(),
        })
    }

    /// Ends the path with a branch, and returns its two continuations.
    fn branch(&mut self, path: &mut Path, test: NodeId, odds: f32) -> [Path; 2] {
        let state = Some(self.state(path));
        let [yes, no] = [(); 2].map(|()| self.function.add_block());
        self.function.blocks[path.block].end = End::Branch { test, yes, no, odds, state };
        [yes, no].map(|block| Path { block, ..path.clone() })
    }
}

fn arguments(bindings: &[Binding]) -> Vec<NodeId> {
    bindings.iter().flat_map(|binding| binding.value.words()).collect()
}

impl Function {
    /// A value of this type, whose words `word` makes.
    fn assemble(&mut self, ty: Type, mut word: impl FnMut(&mut Function, Bank) -> NodeId) -> Typed {
        match ty {
            Type::Of(Tag::Empty) => Typed::new(Tag::Empty, self.int(0)),
            Type::Of(tag) => Typed::new(tag, word(self, Bank::of(tag))),
            Type::Number => Typed::number(word(self, Bank::Int), word(self, Bank::Int)),
        }
    }
}

/// What follows an instruction on its path.
enum Next {
    Instruction,
    /// The instruction has ended the path's block.
    Nothing,
}

/// An instruction that cannot be translated exits, and must not have changed the path's variables.
type OrExit<T> = Result<T, Cause>;
