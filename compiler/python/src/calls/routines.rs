//! A function as a routine for one set of argument types.

use super::Passing;
use super::spreading::only_passes_on;
use crate::flow::resolved;
use crate::ir::{Action, Operand, Reg, RoutineId};
use crate::refusal::{Flow, Position, Refusal, Stop, reached};
use crate::translator::{Context, Subject, Translator, digest};
use crate::value::{DefId, Fact, Leaf, Value};
use foldhash::HashMap;

/// The most parts that a type may have.
const MAX_TYPE_SIZE: usize = 20_000;
/// How often a function may be specialised within its own specialisation.
const MAX_SELF_NESTING: usize = 24;

#[derive(Default)]
pub struct Instances {
    ids: HashMap<Signature, usize>,
    all: Vec<Instance>,
    /// The functions that are being translated.
    open: Vec<DefId>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Signature {
    /// The function's type, and then each argument's.
    types: Vec<Value>,
    context: Context,
}

struct Instance {
    routine: RoutineId,
    state: State,
}

enum State {
    /// With the position of its result's type, if it has called itself.
    Open(Option<usize>),
    /// `None` if it never returns.
    Done(Option<Value>),
    /// A function of the library, whose refusal belongs to each of its callers.
    Refused(Option<Box<Refusal>>),
}

/// A routine that is ready to be called or forked.
pub struct Callee {
    pub routine: RoutineId,
    pub arguments: Vec<Operand>,
    pub result: Option<Value>,
}

pub fn is_huge(value: &Value) -> bool {
    let mut size = 0;
    value.any(&mut |_| {
        size += 1;
        size > MAX_TYPE_SIZE
    })
}

/// The type, with those facts for which a routine is specialised.
fn parameter_type(value: &Value, keeps: impl Fn(Fact) -> bool) -> Value {
    resolved(value).map(&mut |mut leaf| {
        *leaf.reg() = None;
        if let Leaf::Scalar(scalar) = leaf
            && !matches!(scalar.fact, Fact::Fixed(_))
            && !keeps(scalar.fact)
        {
            scalar.fact = Fact::Unknown;
        }
    })
}

impl Translator<'_> {
    pub(super) fn call_routine(
        &mut self,
        def: DefId,
        function: &Value,
        values: Vec<Value>,
    ) -> Flow<Value> {
        if self.defs[def].is_library {
            self.elide_quotation();
        }
        let Callee { routine, arguments, result } =
            self.specialise(def, function, &values, self.routine.context)?;
        let result = result.map(|ty| self.fresh(&ty));
        self.emit(
            Action::Call(routine),
            &arguments,
            &result.as_ref().map(Value::registers).unwrap_or_default(),
        );
        result.map_or_else(|| self.unreachable(), Ok)
    }

    pub fn specialise(
        &mut self,
        def: DefId,
        function: &Value,
        values: &[Value],
        mut context: Context,
    ) -> Flow<Callee> {
        let nesting = self.pass.instances.open.iter().filter(|&&open| open == def).count();
        let all = || [function].into_iter().chain(values);
        if nesting > MAX_SELF_NESTING || all().any(is_huge) {
            return self.too_large(
                format!("`{}` would be specialised without end, as the types of its arguments keep growing", self.defs[def].name),
                "pass a list in place of a tuple that grows, and an index in place of a function that wraps another",
            );
        }
        let types = values.iter().map(|value| {
            parameter_type(value, |fact| nesting == 0 && matches!(fact, Fact::Affine { .. }))
        });
        let own_type = parameter_type(function, |fact| {
            nesting == 0 && matches!(fact, Fact::Constant(_) | Fact::Affine { .. })
        });
        let types = Vec::from_iter([own_type].into_iter().chain(types));
        let arguments =
            all().zip(&types).flat_map(|(value, ty)| resolved(value).operands_for(ty)).collect();
        if self.defs[def].parallel.is_some() {
            context.region = self.region_of(def, function);
        }
        let signature = Signature { types, context };
        let id = match self.pass.instances.ids.get(&signature) {
            Some(&known) => known,
            None => self.instantiate(def, &signature)?,
        };
        let Instance { routine, state } = &self.pass.instances.all[id];
        let (routine, result) = match state {
            State::Done(result) => (*routine, result.clone()),
            State::Refused(refusal) => {
                let own = |it: &Refusal| Box::new(Refusal { at: self.at, ..it.clone() });
                return Err(Stop::Refused(refusal.as_deref().map(own)));
            }
            State::Open(_) => {
                let (routine, result) =
                    (*routine, self.inferred_id(Subject::Result(digest(&signature))));
                self.pass.instances.all[id].state = State::Open(Some(result));
                (routine, self.rely_on(result))
            }
        };
        Ok(Callee { routine, arguments, result })
    }

    fn instantiate(&mut self, def: DefId, signature: &Signature) -> Flow<usize> {
        let (routine, id, it) =
            (self.reserve_routine(), self.pass.instances.all.len(), &self.defs[def]);
        let (is_library, at) = (it.is_library, Position { module: it.module, range: it.range });
        let name = match self.modules[it.module].name.strip_prefix("xvmlib.") {
            Some(module) => format!(
                "{}.{}",
                module.split('.').next().unwrap_or(module),
                it.name.trim_start_matches('_')
            ),
            None => it.name.into(),
        };
        let path = signature.types.iter().fold(digest(signature.context), |all, ty| {
            digest((all, self.digest_without_sites(ty, 3)))
        });
        self.pass.instances.ids.insert(signature.clone(), id);
        self.pass.instances.all.push(Instance { routine, state: State::Open(None) });
        self.pass.instances.open.push(def);
        self.callers.extend((!is_library).then_some(self.at));
        let flow = self.write_routine(
            (routine, name, Some(at.module)),
            (signature.context, path),
            |this, params| {
                this.at = if is_library { this.at } else { at };
                this.routine_body(def, id, &signature.types, params)
            },
        );
        self.callers.pop_if(|_| !is_library);
        self.pass.instances.open.pop();
        self.pass.instances.all[id].state = match reached(flow) {
            Ok(result) => State::Done(result),
            Err(Stop::Refused(refusal)) => {
                self.pass.routines[routine].ops.clear();
                State::Refused(refusal)
            }
            Err(stop) => return Err(stop),
        };
        Ok(id)
    }

    /// Gives the type that it returns.
    fn routine_body(
        &mut self,
        def: DefId,
        instance: usize,
        types: &[Value],
        params: &mut Vec<Reg>,
    ) -> Flow<Value> {
        let mut values = Vec::from_iter(types.iter().map(|ty| self.fresh(ty)));
        params.extend(values.iter().flat_map(Value::registers));
        let function = values.remove(0);
        let (frame, values) = self.frame_for(def, &function, values, 0, None);
        self.in_frame(frame, values, |this| {
            let ends = this.gather(|this, returns_to| {
                this.routine.frames[0].returns_to = returns_to;
                this.enter_function(def, params)?;
                this.function_body(def)
            })?;
            // No variable is needed any more.
            let (frames, env) =
                (std::mem::take(&mut this.routine.frames), this.routine.env.clone());
            let result = this.at_top_level(frames[0].at, |this| {
                let env = this.routine.env.clone();
                this.resume(ends.into_iter().map(|edge| edge.with_env(env.clone())).collect())
            });
            (this.routine.frames, this.routine.env) = (frames, env);
            let result = resolved(&result?).clone();
            let ty = match this.pass.instances.all[instance].state {
                State::Open(Some(assumed)) => this.widen(assumed, result.general_type())?,
                _ => parameter_type(&result, |fact| matches!(fact, Fact::Constant(_))),
            };
            let operands = this.coerce(&result, &ty)?.operands_for(&ty);
            this.emit(Action::Return, &operands, &[]);
            Ok(ty)
        })
    }

    /// Puts what one of the program's functions is given into its variables' homes.
    fn enter_function(&mut self, def: DefId, params: &mut [Reg]) -> Flow<()> {
        if self.defs[def].is_library {
            return Ok(());
        }
        if self.defs[def].parallel.is_some() {
            self.share_captures(def);
        }
        let (names, shared) = (self.defs[def].names.clone(), self.shared_variables(def));
        let keywords =
            self.defs[def].parameters.iter().position(|it| it.passing == Passing::OtherKeywords);
        let pairs = keywords.filter(|&slot| only_passes_on(self.defs[def].body, names[slot]));
        let homes: HashMap<Reg, usize> = params.iter().copied().zip(0..).collect();
        for (slot, &name) in names.iter().enumerate().filter(|&(slot, _)| Some(slot) != pairs) {
            let mut value = self.slot((0, slot)).clone();
            if Some(slot) == keywords {
                value = self.call_library("xvmlib.builtins.dicts", "dict", [value])?;
            }
            if shared.contains(&name)
                && !matches!(value, Value::Compound(crate::value::Form::Boxed, _))
            {
                let variable = self.new_variable(name);
                self.bind((0, slot), variable);
                if value != Value::Unbound || self.defs[def].scope.maybe_unbound.contains(name) {
                    self.write_name(name, value)?;
                }
            } else if value != Value::Unbound && self.defs[def].own_slot != Some(slot) {
                // The caller passes a number straight to its home.
                let mut places = Vec::new();
                self.at_home(Some((0, slot)), &value).map(&mut |mut leaf| places.push(*leaf.reg()));
                let mut places = places.into_iter();
                value = value.map(&mut |mut leaf| {
                    let home = places
                        .next()
                        .flatten()
                        .filter(|_| leaf.site().is_none() && self.defs[def].own_slot.is_none());
                    if let Some((home, &position)) =
                        home.zip(leaf.reg().and_then(|reg| homes.get(&reg)))
                    {
                        (params[position], *leaf.reg()) = (home, Some(home));
                    }
                });
                self.bind((0, slot), value);
            }
        }
        Ok(())
    }
}
