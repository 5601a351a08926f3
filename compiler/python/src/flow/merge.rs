//! Paths that are put aside, and their meeting.

use super::{Env, Rule, Slot, resolved};
use crate::ir::{Action, Comparison, Cursor, Operand, Reg};
use crate::refusal::{Flow, Stop, reached};
use crate::translator::Translator;
use crate::value::{Leaf, Value};

/// A place that a `break`, a `continue` or a `return` goes to.
pub type Target = u32;

/// A path that has been left. Its jump is written when it is known where to, and with which moves.
pub struct Edge {
    pub(super) cursor: Cursor,
    pub(super) env: Env,
    pub value: Value,
    /// How many ops there were, to tell whether any lie between it and its target.
    emitted: u64,
}

/// For each edge, what it has to move.
type Moves = Vec<Vec<(Reg, Operand)>>;

impl Translator<'_> {
    /// Puts the present path aside. No code must follow until another is resumed.
    pub fn leave(&mut self, value: Value) -> Edge {
        let routine = &mut self.routine;
        Edge {
            cursor: routine.code.mark(),
            env: routine.env.clone(),
            value,
            emitted: routine.emitted,
        }
    }

    /// The path that comes out of some code, if one does.
    pub fn leave_after(&mut self, flow: Flow<Value>) -> Flow<Option<Edge>> {
        Ok(reached(flow)?.map(|value| self.leave(value)))
    }

    /// The paths on which the comparison holds, and on which it does not.
    pub fn branch(&mut self, comparison: Comparison, operands: [Operand; 2]) -> (Edge, Edge) {
        let label = self.new_label();
        self.emit(Action::Branch(comparison, label), &operands, &[]);
        let no = self.leave(Value::None);
        self.emit(Action::Label(label), &[], &[]);
        (self.leave(Value::None), no)
    }

    pub fn new_target(&mut self) -> Target {
        self.routine.targets += 1;
        self.routine.targets
    }

    pub fn exit_to<T>(&mut self, target: Target, value: Value) -> Flow<T> {
        let edge = self.leave(value);
        self.routine.exits.push((target, edge));
        Err(Stop::Unreachable)
    }

    /// Translates code that may jump to a target just after it, and gives all the ways there.
    pub fn gather(
        &mut self,
        translate: impl FnOnce(&mut Self, Target) -> Flow<Value>,
    ) -> Flow<Vec<Edge>> {
        let (target, first) = (self.new_target(), self.routine.exits.len());
        let flow = translate(self, target);
        let last = self.leave_after(flow)?;
        let exits = self.routine.exits.extract_if(first.., |exit| exit.0 == target);
        Ok(exits.map(|exit| exit.1).chain(last).collect())
    }

    /// Writes code at the end of a path that has been put aside. It may turn out to end there.
    pub fn on_edge<T>(&mut self, edge: &mut Edge, write: impl FnOnce(&mut Self) -> T) -> T {
        let cursor = self.routine.code.seek(edge.cursor);
        let env = std::mem::replace(&mut self.routine.env, edge.env.clone());
        self.routine.env.truncate(self.routine.frames.len());
        let test = self.routine.test.take();
        let result = self.branching(write);
        edge.cursor = self.routine.code.seek(cursor);
        (self.routine.env, self.routine.test) = (env, test);
        result
    }

    /// Goes on from where these paths meet, and gives the value that they bring.
    pub fn resume(&mut self, mut edges: Vec<Edge>) -> Flow<Value> {
        let depth = self.routine.frames.len();
        if let [edge] = &edges[..]
            && edge.emitted == self.routine.emitted
        {
            let Edge { mut env, value, .. } = edges.remove(0);
            env.truncate(depth);
            self.routine.env = env;
            return Ok(value);
        }
        let mut env = edges.first().ok_or(Stop::Unreachable)?.env[..depth].to_vec();
        let (mut moves, mut changed) = (vec![Vec::new(); edges.len()], Vec::new());
        for (frame, variables) in env.iter_mut().enumerate() {
            let mut slots = Vec::new();
            edges[1..].iter().for_each(|edge| variables.differences(&edge.env[frame], &mut slots));
            slots.sort_unstable();
            slots.dedup();
            for slot in slots {
                let values = edges.iter().map(|edge| edge.env[frame].get(slot).clone()).collect();
                variables
                    .set(slot, self.meet(&mut edges, values, Some((frame, slot)), &mut moves)?);
                changed.push((frame, slot));
            }
        }
        let values = edges.iter().map(|edge| edge.value.clone()).collect();
        let value = self.meet(&mut edges, values, None, &mut moves)?;
        let label = self.new_label();
        for (edge, moves) in edges.iter_mut().zip(moves) {
            let cursor = self.routine.code.seek(edge.cursor);
            self.move_all(Action::Move, moves);
            self.emit(Action::Jump(label), &[], &[]);
            self.routine.code.seek(cursor);
        }
        self.emit(Action::Label(label), &[], &[]);
        self.routine.env = env;
        for slot @ (frame, position) in changed {
            if !self.is_same_type(edges[edges.len() - 1].env[frame].get(position), self.slot(slot))
            {
                self.describe_variable(slot);
            }
        }
        Ok(value)
    }

    /// The type of a variable, or of a result, that has these values on different paths.
    pub(super) fn meeting_type(&mut self, values: &[Value], slot: Option<Slot>) -> Flow<Value> {
        if values.contains(&Value::Unbound)
            && slot.is_some_and(|slot| !self.may_be_read_unbound(slot))
        {
            return Ok(Value::Unbound);
        }
        let is_alike = values.windows(2).all(|pair| self.is_same_type(&pair[0], &pair[1]));
        let mut types =
            values.iter().map(|it| if is_alike { it } else { resolved(it) }.exact_type());
        let (first, rule) = (
            types.next().unwrap_or_default(),
            if slot.is_some() { Rule::Variable } else { Rule::Exact },
        );
        match (types.try_fold(first, |ty, other| self.join(&ty, &other, rule)), slot) {
            (Some(ty), _) => Ok(ty),
            (None, Some(slot)) => Ok(self.too_many_types(slot)),
            (None, None) => {
                self.refuse("this can have too many types", "give it the same type on every path")
            }
        }
    }

    pub(super) fn too_many_types(&mut self, (frame, slot): Slot) -> Value {
        let name = self.routine.frames[frame].names[slot];
        let help = "a tuple's length, an array's axes and a text's parts are fixed when compiling; \
                    collect what grows in a list, and print it part by part";
        self.pass.refusals.push(self.refusal(format!("`{name}` keeps changing its type"), help));
        Value::Unreadable(self.pass.refusals.len() - 1)
    }

    fn meet(
        &mut self,
        edges: &mut [Edge],
        mut values: Vec<Value>,
        slot: Option<Slot>,
        moves: &mut Moves,
    ) -> Flow<Value> {
        if values.iter().all(|value| *value == values[0]) {
            return Ok(values.swap_remove(0));
        }
        if values.iter().any(|value| self.is_lazy(value))
            && !values.contains(&Value::Unbound)
            && !values.windows(2).all(|pair| self.is_same_type(&pair[0], &pair[1]))
        {
            for (edge, value) in edges.iter_mut().zip(&mut values) {
                *value = reached(self.on_edge(edge, |this| this.force(value.clone())))?
                    .unwrap_or(Value::Refused);
            }
        }
        let ty = self.meeting_type(&values, slot)?;
        let mut sources = Vec::new();
        for (edge, value) in edges.iter_mut().zip(&values) {
            let coerced = match self.is_same_type(value, &ty) {
                true => value.clone(),
                false => reached(self.on_edge(edge, |this| this.coerce(value, &ty)))?
                    .unwrap_or(ty.clone()),
            };
            let mut leaves = Vec::new();
            coerced.map(&mut |mut leaf| leaves.push((*leaf.reg(), leaf.operand())));
            sources.push(leaves);
        }
        let (placed, mut position) = (self.at_home(slot, &ty), 0);
        Ok(placed.map(&mut |mut leaf: Leaf| {
            let all = || sources.iter().map(|leaves| leaves[position]);
            let (first, home) = (sources[0][position], *leaf.reg());
            let is_shared = all().all(|source| source.0.is_some() && source.0 == first.0);
            match home {
                _ if leaf.is_constant() => {
                    *leaf.reg() = home.filter(|_| is_shared && home == first.0)
                }
                None if is_shared => *leaf.reg() = first.0,
                _ => {
                    let reg = home.unwrap_or_else(|| self.new_register(leaf.site()));
                    for (moves, (held_in, operand)) in moves.iter_mut().zip(all()) {
                        moves.extend((held_in != Some(reg)).then_some((reg, operand)));
                    }
                    *leaf.reg() = Some(reg);
                }
            }
            position += 1;
        }))
    }
}

impl Edge {
    pub fn with_env(self, env: Env) -> Edge {
        Edge { env, ..self }
    }
}
