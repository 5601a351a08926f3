//! Frames, and the values of their variables on one path.

use super::{Consumer, Target};
use crate::ir::{Op, RoutineId, Snapshot};
use crate::refusal::Position;
use crate::syntax::NameSet;
use crate::translator::{Context, Translator};
use crate::value::{DefId, Value};
use std::rc::Rc;

const CHUNK: usize = 32;

/// A frame, and a position among its variables.
pub type Slot = (usize, usize);

/// The variables of each frame. A copy shares all that is not written afterwards.
pub type Env = Vec<Slots>;

#[derive(Clone)]
pub struct Slots(Rc<Vec<Rc<Vec<Value>>>>);

impl Slots {
    pub fn new(values: Vec<Value>) -> Slots {
        Slots(Rc::new(match values.len() {
            0..=CHUNK => vec![Rc::new(values)],
            _ => values.chunks(CHUNK).map(|chunk| Rc::new(chunk.to_vec())).collect(),
        }))
    }

    pub fn get(&self, slot: usize) -> &Value {
        &self.0[slot / CHUNK][slot % CHUNK]
    }

    pub fn set(&mut self, slot: usize, value: Value) {
        Rc::make_mut(&mut Rc::make_mut(&mut self.0)[slot / CHUNK])[slot % CHUNK] = value;
    }

    pub fn differences(&self, other: &Slots, found: &mut Vec<usize>) {
        if Rc::ptr_eq(&self.0, &other.0) {
            return;
        }
        for (chunk, (ours, theirs)) in self.0.iter().zip(&*other.0).enumerate() {
            if !Rc::ptr_eq(ours, theirs) {
                let differing = (0..ours.len()).filter(|&slot| ours[slot] != theirs[slot]);
                found.extend(differing.map(|slot| chunk * CHUNK + slot));
            }
        }
    }
}

pub struct Frame<'a> {
    pub kind: FrameKind,
    /// Its variables, in the order of their slots.
    pub names: Rc<NameSet<'a>>,
    /// What it is translating.
    pub at: Position,
    pub is_library: bool,
    /// Which lazy values its variables may hold.
    pub keeps: Keeps,
    pub returns_to: Target,
    /// What reads a generator's values.
    pub consumer: Option<Consumer<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keeps {
    Nothing,
    /// A list that is written out, whose length NumPy may need when compiling.
    Lists,
    All,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FrameKind {
    Module,
    Function(DefId),
    /// Inside this other frame.
    Comprehension(usize),
}

/// The state that a failed or repeated translation goes back to.
pub struct Checkpoint {
    code: Snapshot,
    env: Env,
    frame: usize,
    exits: usize,
    loops: usize,
    branching: usize,
    context: Context,
}

impl<'a> Translator<'a> {
    pub fn frame(&self) -> &Frame<'a> {
        &self.routine.frames[self.routine.frame]
    }

    pub fn slot(&self, (frame, slot): Slot) -> &Value {
        self.routine.env[frame].get(slot)
    }

    pub fn set_slot(&mut self, (frame, slot): Slot, value: Value) {
        self.routine.env[frame].set(slot, value);
    }

    /// Translates in a new frame, whose variables start with these values.
    pub fn in_frame<T>(
        &mut self,
        frame: Frame<'a>,
        mut values: Vec<Value>,
        translate: impl FnOnce(&mut Self) -> T,
    ) -> T {
        values.resize(frame.names.len(), Value::Unbound);
        let (outer, depth) = (self.routine.frame, self.routine.frames.len());
        self.routine.frames.push(frame);
        self.routine.env.truncate(depth);
        self.routine.env.push(Slots::new(values));
        self.routine.frame = depth;
        let result = translate(self);
        self.routine.frame = outer;
        self.routine.frames.truncate(depth);
        self.routine.env.truncate(depth);
        result
    }

    /// As [`Translator::in_frame`], where the present frame's variables can be seen too.
    pub fn in_inner_frame<T>(
        &mut self,
        names: NameSet<'a>,
        values: Vec<Value>,
        translate: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let &Frame { at, is_library, keeps, .. } = self.frame();
        let (kind, names) = (FrameKind::Comprehension(self.routine.frame), Rc::new(names));
        let frame = Frame { kind, names, at, is_library, keeps, returns_to: 0, consumer: None };
        self.in_frame(frame, values, translate)
    }

    /// Translates in a frame that is open already.
    pub fn back_in_frame<T>(&mut self, frame: usize, translate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.routine.frame, frame);
        let result = translate(self);
        self.routine.frame = outer;
        result
    }

    /// Translates code that may run never, or many times.
    pub fn branching<T>(&mut self, translate: impl FnOnce(&mut Self) -> T) -> T {
        self.routine.branching += 1;
        let result = translate(self);
        self.routine.branching -= 1;
        result
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let routine = &self.routine;
        Checkpoint {
            code: routine.code.snapshot(),
            env: routine.env.clone(),
            frame: routine.frame,
            exits: routine.exits.len(),
            loops: routine.loops.len(),
            branching: routine.branching,
            context: routine.context,
        }
    }

    pub fn callees_since(&self, checkpoint: &Checkpoint) -> Vec<RoutineId> {
        self.routine.code.since(checkpoint.code).filter_map(Op::callee).collect()
    }

    pub fn roll_back(&mut self, to: &Checkpoint) {
        let routine = &mut self.routine;
        routine.code.restore(to.code);
        routine.env.clone_from(&to.env);
        routine.exits.truncate(to.exits);
        routine.loops.truncate(to.loops);
        (routine.frame, routine.branching, routine.context) = (to.frame, to.branching, to.context);
        routine.test = None;
    }
}
