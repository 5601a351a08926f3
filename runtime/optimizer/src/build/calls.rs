//! Calls and returns: inlined, or between functions that are built for their callers' types.

use super::{Builder, Env, Next, OrExit, Path, arguments};
use crate::effects::{self, Places, RangeItem};
use crate::ir::*;
use crate::profile::Observed;
use std::rc::Rc;
use xvm_bytecode::{Bank, LocalCall, Pc, Place, Range};

/// A routine of at most this many instructions is always inlined.
const SMALL_ROUTINE: usize = 40;
/// One of at most this many is, while the function has at most [`ROOMY_FUNCTION`] nodes.
const MEDIUM_ROUTINE: usize = 300;
const ROOMY_FUNCTION: usize = 6000;
/// How many instructions of a routine a function may hold copies of within that routine itself.
const RECURSION_BUDGET: usize = 60;
const MAX_INLINE_DEPTH: u32 = 8;
const MAX_FUNCTIONS: usize = 200;

/// All that a function's code depends on.
#[derive(Clone, PartialEq)]
pub struct Signature {
    pub entry: Pc,
    /// Of the variables that are live at the entry.
    pub types: Vec<Type>,
    /// The variables that the call's parameters go to.
    pub passed: Vec<VarId>,
    results: ExpectedResults,
}

/// What a call expects back.
#[derive(Clone, PartialEq)]
struct ExpectedResults {
    /// The routine writes the cells that are not variables itself, while it can still exit to its
    /// `RETURN`.
    stored_in: Vec<Option<u32>>,
    /// `None` until the call has returned once.
    types: Option<Vec<Type>>,
}

/// One source-level frame within a function.
pub struct InlineScope {
    entry: Option<Pc>,
    /// What a return from here, or from a scope around it, restores of the disk.
    restored: Vec<VarId>,
    depth: u32,
    call: Option<InlinedCall>,
}

#[derive(Clone)]
struct InlinedCall {
    /// As it was at the call.
    caller: Path,
    state: StateId,
    passed: Vec<VarId>,
    to: Places,
    results: ExpectedResults,
    /// If only the routine's base cases are inlined: their instructions, and the function that
    /// is called when none of them is taken.
    base_cases: Option<(Rc<[Pc]>, Fallback)>,
}

/// A call that is ready to be made.
#[derive(Clone)]
struct Fallback {
    callee: FunctionId,
    args: Vec<NodeId>,
}

impl InlineScope {
    pub fn outermost(signature: Option<&Signature>) -> InlineScope {
        let restored = signature.map(|signature| signature.passed.clone()).unwrap_or_default();
        InlineScope {
            entry: signature.map(|signature| signature.entry),
            restored,
            depth: 0,
            call: None,
        }
    }

    pub fn caller_state(&self) -> Option<StateId> {
        self.call.as_ref().map(|call| call.state)
    }
}

impl Builder<'_, '_> {
    /// The calls that lead to an instruction of this scope, from the outermost, and then the instruction.
    pub(super) fn calls_to(&self, scope: usize, pc: Pc) -> Vec<Pc> {
        let caller = |scope: usize| self.scopes[scope].call.as_ref().map(|call| &call.caller);
        let calls = std::iter::successors(caller(scope), |path| caller(path.scope));
        let mut places = Vec::from_iter([pc].into_iter().chain(calls.map(|path| path.pc)));
        places.reverse();
        places
    }

    fn place_var(&self, place: Place) -> Option<VarId> {
        self.shared.source.var(match place {
            Place::Reg(reg) => Var::Reg(reg),
            Place::Cell(cell) => Var::Cell(cell),
        })
    }

    pub(super) fn write(&mut self, path: &mut Path, var: VarId, value: Typed) {
        if let Var::Cell(cell) = self.shared.source.vars[var]
            && self.signature.is_some()
            && !self.scopes[path.scope].restored.contains(&var)
        {
            self.shared.escaping_cells.push(cell);
        }
        path.env[var] = Some(value);
    }

    pub(super) fn call(
        &mut self,
        path: &mut Path,
        call: &LocalCall,
        seen: Observed,
    ) -> OrExit<Next> {
        let to = effects::places(&call.to).ok_or(Cause::Leaves)?;
        let stored_in = to.iter().map(|&place| match place {
            Place::Cell(cell) if self.place_var(place).is_none() => Some(cell),
            _ => None,
        });
        let results =
            ExpectedResults { stored_in: stored_in.collect(), types: seen.results(to.len()) };

        let (mut env, mut passed) = (path.env.clone(), Vec::new());
        for param in &call.params {
            let var = self.place_var(param.to).ok_or(Cause::Leaves)?;
            let value = self.source(path, param.source)?;
            env[var] = Some(self.unary(path, param.convert, value)?);
            passed.push(var);
        }
        let live = self.shared.liveness.during_call(self.shared.source, path.pc, call);
        let state = self.add_state(path, self.shared.bindings(&live, &path.env));
        self.shared.meter.allocate(size_of::<InlineScope>() + size_of_val(env.as_raw_slice()));
        let mut open =
            InlinedCall { caller: path.clone(), state, passed, to, results, base_cases: None };
        if !self.should_inline(path, call.entry) {
            let bindings = self.shared.bindings_before(call.entry, &env);
            let types = bindings.iter().map(|binding| binding.value.ty()).collect();
            let signature = Signature {
                entry: call.entry,
                types,
                passed: open.passed.clone(),
                results: open.results.clone(),
            };
            let fallback =
                Fallback { callee: self.function_for(signature)?, args: arguments(&bindings) };
            let inlined = self.shared.source.base_cases(self.shared.program, call.entry);
            if inlined.is_empty() {
                self.make_call(path.block, open, fallback);
                return Ok(Next::Nothing);
            }
            open.base_cases = Some((inlined.into(), fallback));
        }
        self.inline(open, call.entry, env);
        Ok(Next::Nothing)
    }

    /// If the path has left an inlined routine's base cases, makes the real call and says so.
    /// They have no effect, so the routine can start over.
    pub(super) fn leaves_base_cases(&mut self, path: &Path) -> bool {
        let Some(call @ InlinedCall { base_cases: Some((inlined, fallback)), .. }) =
            &self.scopes[path.scope].call
        else {
            return false;
        };
        let misses = !inlined.contains(&path.pc);
        if misses {
            self.make_call(path.block, call.clone(), fallback.clone());
        }
        misses
    }

    fn make_call(
        &mut self,
        block: BlockId,
        call: InlinedCall,
        Fallback { callee, args }: Fallback,
    ) {
        let exit = Exit { state: call.state, cause: Cause::Leaves };
        let node = self.function.append(
            block,
            Node { exit: Some(exit), ..Node::new(Op::Call(callee), Bank::Int, &args) },
        );
        let path = Path { block, ..call.caller };
        match call.results.types {
            Some(types) => {
                let values = self.results(&path, node, &types);
                self.resume(path, &call.to, &values);
            }
            // With no result types to go by, the callee exits at its `RETURN`, and never comes back.
            None => self.function.blocks[block].end = End::Exit(exit),
        }
    }

    fn should_inline(&mut self, path: &Path, entry: Pc) -> bool {
        let size = self.shared.source.routine_size(self.shared.program, entry, MEDIUM_ROUTINE + 1);
        self.shared.meter.spend(10 * size + self.shared.signatures.len());
        let mut scopes = std::iter::successors(Some(&self.scopes[path.scope]), |scope| {
            scope.call.as_ref().map(|call| &self.scopes[call.caller.scope])
        });
        if self.scopes[path.scope].depth == MAX_INLINE_DEPTH {
            return false;
        }
        if scopes.any(|scope| scope.entry == Some(entry)) {
            self.inlined_recursion += size;
            return self.signature.is_some() && self.inlined_recursion <= RECURSION_BUDGET;
        }
        let nodes = self.function.nodes.len();
        size <= MEDIUM_ROUTINE && nodes <= ROOMY_FUNCTION
            || size <= SMALL_ROUTINE && nodes <= 4 * ROOMY_FUNCTION
    }

    fn inline(&mut self, call: InlinedCall, entry: Pc, env: Env) {
        let outer = &self.scopes[call.caller.scope];
        let (restored, depth) = ([&outer.restored[..], &call.passed].concat(), outer.depth + 1);
        let path = Path {
            block: call.caller.block,
            scope: self.scopes.len(),
            pc: entry,
            env,
            state: None,
            anchor: None,
        };
        self.shared.inline_depth = self.shared.inline_depth.max(depth);
        self.scopes.push(InlineScope { entry: Some(entry), restored, depth, call: Some(call) });
        self.go_to(path, entry);
    }

    fn function_for(&mut self, signature: Signature) -> OrExit<FunctionId> {
        let signatures = &mut self.shared.signatures;
        let position =
            signatures.iter().position(|known| *known == signature).unwrap_or(signatures.len());
        if position == MAX_FUNCTIONS {
            return Err(Cause::Leaves);
        }
        if position == signatures.len() {
            signatures.push(signature);
        }
        Ok(ROOT + 1 + position)
    }

    pub(super) fn return_from(&mut self, path: &mut Path, from: &[Range]) -> OrExit<Next> {
        if let Some(call) = self.scopes[path.scope].call.clone() {
            let values = self.returned_values(path, from, &call.results, false)?;
            let mut resumed = Path { block: path.block, ..call.caller };
            for (var, &held) in self.shared.source.vars.iter_enumerated() {
                if matches!(held, Var::Cell(_)) && !call.passed.contains(&var) {
                    resumed.env[var] = path.env[var];
                }
            }
            self.resume(resumed, &call.to, &values);
        } else {
            let results = self.signature.as_ref().ok_or(Cause::Leaves)?.results.clone();
            let values = self.returned_values(path, from, &results, true)?;
            self.function.blocks[path.block].end =
                End::Return(values.into_iter().flat_map(Typed::words).collect());
        }
        Ok(Next::Nothing)
    }

    /// Reads `from`, and stores the values that go to the disk.
    fn returned_values(
        &mut self,
        path: &mut Path,
        from: &[Range],
        results: &ExpectedResults,
        types_are_assumed: bool,
    ) -> OrExit<Vec<Typed>> {
        let items = effects::items(from)
            .filter(|items| items.len() == results.stored_in.len())
            .ok_or(Cause::Leaves)?;
        let mut values = Vec::new();
        for (position, item) in items.into_iter().enumerate() {
            values.push(match item {
                RangeItem::Const(index) => {
                    self.constant(self.shared.program.constants[index as usize])
                }
                RangeItem::Place(place) => match (self.place_var(place), place) {
                    (Some(var), _) => self.get(path, var),
                    // An exit between two stores runs the `RETURN` again, which must read the same.
                    (None, Place::Cell(cell))
                        if !results.stored_in[..results.stored_in.len() - 1]
                            .contains(&Some(cell)) =>
                    {
                        let ty = results.types.as_ref().ok_or(Cause::Deoptimisation)?[position];
                        self.load_fixed(path, cell, ty)
                    }
                    _ => return Err(Cause::Leaves),
                },
            });
        }
        let is_stored_number =
            |(cell, value): (&Option<u32>, &Typed)| cell.is_some() && value.is_double.is_some();
        if results.stored_in.iter().zip(&values).any(is_stored_number) {
            return Err(Cause::Leaves);
        }
        let stores: Vec<_> = results
            .stored_in
            .iter()
            .zip(&values)
            .filter_map(|(&cell, &value)| Some((cell?, value)))
            .collect();
        if types_are_assumed {
            let types = results.types.as_ref().ok_or(Cause::Deoptimisation)?;
            for (value, &ty) in values.iter_mut().zip(types) {
                (value.ty().join(ty) == Some(ty)).then_some(()).ok_or(Cause::Deoptimisation)?;
                *value = self.coerce(path, *value, ty);
            }
        }
        stores.into_iter().for_each(|(cell, value)| self.store_fixed(path, cell, value));
        Ok(values)
    }

    /// Goes on after the call that `path` stands at.
    fn resume(&mut self, mut path: Path, to: &[Place], values: &[Typed]) {
        for (&place, &value) in to.iter().zip(values) {
            if let Some(var) = self.place_var(place) {
                self.write(&mut path, var, value);
            }
        }
        let next = path.pc + 1;
        self.go_to(path, next);
    }
}
