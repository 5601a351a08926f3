//! The translator's state, and its passes over a program.
//!
//! It runs the program with [`Value`]s in place of values, and writes ops for whatever is not known
//! yet. What a list, a field or a global holds is learnt from the stores that it meets. If that
//! changes after code has relied on it, it goes over the program again.

use crate::calls::{Def, Instances};
use crate::classes::Class;
use crate::flow::{Edge, Env, Frame, LoopTargets, Target};
use crate::heap::{Heap, HeapLayout};
use crate::ir::{Code, Comparison, Operand, Reg, Register, Routine, RoutineId};
use crate::names::{Globals, Module, Sources};
use crate::parallel::{ParallelLoop, Parallelism, Reduction};
use crate::refusal::{Flow, Position, Refusal};
use crate::text::Quotation;
use crate::value::{DefId, ModuleId, RootId, SiteId, Value};
use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};
use ruff_python_ast::{Comprehension, Expr};
use ruff_text_size::{TextRange, TextSize};
use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

/// How deep expressions and inlined calls may be nested.
const MAX_DEPTH: usize = 4000;
/// The steps that one pass may take: so many, and as many more for each byte of the program.
const STEPS: (u64, u64) = (4_000_000, 400);

pub struct Translator<'a> {
    pub sources: &'a Sources,
    pub modules: Vec<Module<'a>>,
    pub module_ids: HashMap<String, Option<ModuleId>>,
    pub defs: Vec<Def<'a>>,
    /// Functions, classes and generator expressions, each by where it is written.
    pub definitions: HashMap<(ModuleId, TextRange), usize>,
    pub classes: Vec<Class<'a>>,
    pub comprehensions: Vec<(&'a [Comprehension], &'a Expr)>,
    pub heap: Heap,
    pub inferred: Vec<Inferred>,
    pub inferred_ids: HashMap<Subject, usize>,
    /// Variables that a lambda has taken by value, and that it turned out to outlive.
    pub boxed: HashSet<(DefId, &'a str)>,
    pub parallelism: Parallelism,
    pub host: crate::hosted::Host,
    pub texts: IndexSet<Rc<str>>,
    /// Those that the program may keep in a container, as a dict's keys are.
    pub kept_texts: IndexSet<Rc<str>>,
    /// Those that are chosen or ordered when the program runs.
    pub ranked_texts: BTreeSet<Rc<str>>,
    pub pass: Pass,
    pub routine: RoutineState<'a>,
    /// The innermost piece of the program's own text that is being translated.
    pub at: Position,
    /// The calls that have led to the present routine.
    pub callers: Vec<Position>,
    pub depth: usize,
}

/// What is made anew in each pass.
#[derive(Default)]
pub struct Pass {
    pub routines: Vec<Routine>,
    pub instances: Instances,
    pub globals: Globals,
    pub layout: HeapLayout,
    pub refusals: Vec<Refusal>,
    /// For each loop, the types that have come round to its start.
    pub loop_types: HashMap<u64, HashMap<(usize, usize), Value>>,
    pub parallel_loops: HashMap<u64, ParallelLoop>,
    /// Each `prange`, with the reason if it runs in order.
    pub pranges: IndexMap<Position, Option<String>>,
    /// For each refusal of a variable that a `prange` has assigned, that loop's body.
    pub loop_variables: HashMap<usize, DefId>,
    /// Where the main routine reads its inputs.
    pub prologue: Option<crate::ir::Cursor>,
    /// Whether code relies on the order of the strings that are known.
    pub ranks_texts: bool,
    pub is_stale: bool,
    pub steps: u64,
}

/// The routine that is being written.
#[derive(Default)]
pub struct RoutineState<'a> {
    pub code: Code,
    pub registers: Vec<Register>,
    pub labels: u32,
    /// The registers of the program's variables, by slot, name and what they refer to.
    pub homes: HashMap<(usize, String, Option<SiteId>), Reg>,
    pub home_slots: HashMap<Reg, usize>,
    /// Its own, and one for each inlined call and comprehension.
    pub frames: Vec<Frame<'a>>,
    /// The one whose code is being translated. A generator's lies above that of its reader.
    pub frame: usize,
    pub env: Env,
    /// Jumps to places that have not been reached yet.
    pub exits: Vec<(Target, Edge)>,
    pub loops: Vec<LoopTargets>,
    pub targets: Target,
    /// How many loops and unknown conditions lie around the present code.
    pub branching: usize,
    /// Stands for the inlined calls and unrolled iterations that have led here.
    pub path: u64,
    pub context: Context,
    pub quotation: Option<Quotation>,
    /// In a `prange`, the outer array that is being reduced into, and the `a[k]` of a `max(a[k], x)`.
    pub reduced_root: Option<(RootId, Reduction)>,
    pub reduced_element: Option<(TextRange, Reduction)>,
    /// Counts all ops, those that may change an array, and those that may change a register twice.
    pub emitted: u64,
    pub effects: u64,
    pub moves: u64,
    /// The last comparison's result, with its operands and the count of moves at the time.
    pub test: Option<(Reg, Comparison, [Operand; 2], u64)>,
}

/// What a routine's code depends on, beside its arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Context {
    /// Whether NumPy's integer scalars wrap.
    pub wraps: bool,
    /// Whether what is shown is a part of an exception's message.
    pub is_quoting: bool,
    pub region: Region,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Region {
    #[default]
    Main,
    Fork,
    /// The body of this `prange`.
    Loop(u64),
}

/// Something whose type is that of all that is stored in it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Subject {
    Field(SiteId, Rc<str>),
    Global(ModuleId, Rc<str>),
    /// What a recursive routine returns.
    Result(u64),
    Segment(Rc<str>),
}

#[derive(Default)]
pub struct Inferred {
    pub ty: Option<Value>,
    /// Whether code of this pass relies on it.
    pub is_used: bool,
}

pub fn digest(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl<'a> Translator<'a> {
    pub fn new(sources: &'a Sources) -> Translator<'a> {
        let (modules, module_ids, defs, definitions, classes, comprehensions) = Default::default();
        let (heap, inferred, inferred_ids, boxed, pass, routine, at, callers) = Default::default();
        Translator {
            sources,
            modules,
            module_ids,
            defs,
            definitions,
            classes,
            comprehensions,
            heap,
            inferred,
            inferred_ids,
            boxed,
            parallelism: Parallelism::default(),
            host: Default::default(),
            texts: IndexSet::from([Rc::from("")]),
            kept_texts: IndexSet::new(),
            ranked_texts: BTreeSet::new(),
            pass,
            routine,
            at,
            callers,
            depth: 0,
        }
    }

    pub fn begin_pass(&mut self) {
        self.pass = Pass::default();
        for id in 0..self.inferred.len() {
            let ty = self.inferred[id].ty.as_ref().map(|ty| self.with_united_sites(ty));
            self.inferred[id] = Inferred { ty, is_used: false };
        }
    }

    pub fn inferred_id(&mut self, subject: Subject) -> usize {
        *self.inferred_ids.entry(subject).or_insert_with(|| {
            self.inferred.push(Inferred::default());
            self.inferred.len() - 1
        })
    }

    /// `None` if no store to it has been seen.
    pub fn rely_on(&mut self, id: usize) -> Option<Value> {
        self.inferred[id].is_used = true;
        self.inferred[id].ty.clone()
    }

    /// Makes room for values of this type, and gives the type that it then has.
    pub fn widen(&mut self, id: usize, ty: Value) -> Flow<Value> {
        let old = self.inferred[id].ty.clone();
        let new = match &old {
            None => Some(ty),
            Some(old) => self.join(old, &ty, crate::flow::Rule::Exact),
        };
        let Some(new) = new.filter(|new| !crate::calls::is_huge(new)) else {
            return self.refuse(
                "values of too many types are stored here",
                "keep each list, field and global to one type",
            );
        };
        if old.as_ref() != Some(&new) {
            self.pass.is_stale |= self.inferred[id].is_used;
            self.inferred[id].ty = Some(new.clone());
        }
        Ok(new)
    }

    pub fn reserve_routine(&mut self) -> RoutineId {
        self.pass.routines.push(Routine::default());
        self.pass.routines.len() - 1
    }

    /// Writes another routine meanwhile. `write` gives its parameters.
    pub fn write_routine<T>(
        &mut self,
        (id, name, module): (RoutineId, String, Option<ModuleId>),
        (context, path): (Context, u64),
        write: impl FnOnce(&mut Self, &mut Vec<Reg>) -> T,
    ) -> T {
        let outer = std::mem::replace(
            &mut self.routine,
            RoutineState { context, path, ..Default::default() },
        );
        let (at, mut params) = (self.at, Vec::new());
        let result = write(self, &mut params);
        self.at = at;
        let RoutineState { code, registers, labels, .. } =
            std::mem::replace(&mut self.routine, outer);
        let file = module.and_then(|module| self.modules[module].file);
        self.pass.routines[id] =
            Routine { name, file, params, ops: code.finish(), registers, labels };
        result
    }

    /// Translates one piece of text. Errors and ops are placed there, unless it is the library's.
    #[inline]
    pub fn within<T>(
        &mut self,
        range: TextRange,
        translate: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        let (outer, frame) = (self.at, &mut self.routine.frames[self.routine.frame]);
        let outer_range = std::mem::replace(&mut frame.at.range, range);
        if !frame.is_library {
            self.at = frame.at;
        }
        self.pass.steps += 1;
        self.depth += 1;
        let result = if self.depth > MAX_DEPTH {
            self.too_large("this is nested too deeply", "split it into several statements")
        } else if self.pass.steps > STEPS.0 + STEPS.1 * self.sources.program_bytes() {
            self.too_large(
                "the program needs too many specialised copies of its code",
                "call each function with fewer combinations of types, and loop over lists instead of nested tuples",
            )
        } else {
            translate(self)
        };
        self.depth -= 1;
        self.at = outer;
        self.routine.frames[self.routine.frame].at.range = outer_range;
        result
    }

    /// Translates code that is reached once for each `step`, such as an inlined call.
    pub fn along<T>(&mut self, step: impl Hash, translate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.routine.path;
        self.routine.path = digest((outer, step));
        let result = translate(self);
        self.routine.path = outer;
        result
    }

    /// Stands for the present place in the code, and the way to it.
    pub fn here(&self) -> u64 {
        digest((
            self.routine.path,
            self.routine.frames.get(self.routine.frame).map(|frame| frame.at),
        ))
    }

    pub fn offset(&self) -> u32 {
        TextSize::to_u32(&self.at.range.start())
    }
}
