//! Loops, whose bodies are translated again until the types at their start stay the same.

use super::{Slot, Target, Test, resolved};
use crate::ir::Action;
use crate::refusal::{Flow, Stop, reached};
use crate::syntax::{Body, Names};
use crate::translator::Translator;
use crate::value::Value;
use ruff_python_ast::{Stmt, StmtWhile};

/// After this many tries, a variable whose type still changes is given up.
const MAX_TRIES: usize = 8;

/// Where `break` and `continue` go in one frame.
#[derive(Clone, Copy)]
pub struct LoopTargets {
    pub frame: usize,
    pub end: Target,
    pub next: Target,
}

impl<'a> Translator<'a> {
    /// The variables that some code of this frame assigns, with those of the loop that it yields to.
    pub fn written_by(&self, bodies: &[Body<'a>]) -> Vec<Slot> {
        let mut slots = Vec::new();
        for names in bodies.iter().map(|&body| Names::of(body)) {
            slots.extend(names.assigned.keys().filter_map(|name| self.find_slot(name)));
            let consumer = self.frame().consumer.as_ref().filter(|_| names.has_yield);
            slots.extend(consumer.into_iter().flat_map(|consumer| consumer.writes.iter()));
        }
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    pub fn while_loop(&mut self, it: &'a StmtWhile) -> Flow<()> {
        let writes = self.written_by(&[Body::Expression(&it.test), Body::Statements(&it.body)]);
        let ends = self.gather(|this, end| {
            let finished = this.gather(|this, finished| {
                this.repeat(&writes, &|this| {
                    match this.statement_test(&it.test)? {
                        Test::Known(true) => {}
                        Test::Known(false) => return this.exit_to(finished, Value::None),
                        Test::Unknown { yes, no } => {
                            this.routine.exits.extend(no.into_iter().map(|edge| (finished, edge)));
                            this.resume(yes)?;
                        }
                    }
                    this.loop_body(&it.body, end)
                })
            })?;
            this.resume(finished)?;
            this.branching(|this| this.block(&it.orelse)).map(|()| Value::None)
        })?;
        self.resume(ends).map(drop)
    }

    /// One iteration, from which `break` goes to `end`.
    pub fn loop_body(&mut self, body: &'a [Stmt], end: Target) -> Flow<()> {
        let ends = self.gather(|this, next| {
            let depth = this.routine.loops.len();
            this.routine.loops.push(LoopTargets { frame: this.routine.frame, end, next });
            let flow = this.block(body);
            this.routine.loops.truncate(depth);
            flow.map(|()| Value::None)
        })?;
        self.resume(ends).map(drop)
    }

    pub fn innermost_loop(&self) -> LoopTargets {
        let targets = self.routine.loops.iter().rfind(|it| it.frame == self.routine.frame);
        *targets.expect("a `break` outside a loop is a syntax error")
    }

    /// Runs `body` for ever. It leaves through exits.
    fn repeat<T>(&mut self, writes: &[Slot], body: &dyn Fn(&mut Self) -> Flow<()>) -> Flow<T> {
        let (key, checkpoint) = (self.here(), self.checkpoint());
        // An outer loop's last try has left these, so nested loops do not multiply their tries.
        let mut seen = self.pass.loop_types.remove(&key).unwrap_or_default();
        for attempt in 1.. {
            let (mut moves, mut carried) = (Vec::new(), Vec::new());
            for &slot in writes {
                let entry = resolved(self.slot(slot)).clone();
                let values =
                    Vec::from_iter([entry.clone()].into_iter().chain(seen.get(&slot).cloned()));
                let ty = self.meeting_type(&values, Some(slot))?.general_type();
                let (entry, at_home) = (self.coerce(&entry, &ty)?, self.at_home(Some(slot), &ty));
                let header = at_home.map(&mut |mut leaf| {
                    *leaf.reg() = leaf
                        .reg()
                        .or_else(|| Some(self.new_register(leaf.site())))
                        .filter(|_| !leaf.is_constant());
                });
                moves.extend(header.registers().into_iter().zip(entry.operands_for(&ty)));
                carried.push((slot, ty, header));
            }
            self.move_all(Action::Move, moves);
            let label = self.new_label();
            self.emit(Action::Label(label), &[], &[]);
            self.routine.test = None;
            for (slot, _, header) in &carried {
                let is_new = !self.is_same_type(self.slot(*slot), header);
                self.set_slot(*slot, header.clone());
                is_new.then(|| self.describe_variable(*slot));
            }
            if reached(self.branching(body))?.is_none() {
                break;
            }
            let mut is_settled = true;
            for (slot, ty, _) in &carried {
                let values = [ty.clone(), self.slot(*slot).exact_type()];
                let joined = self.meeting_type(&values, Some(*slot))?;
                if !self.is_same_type(&joined, ty) && !matches!(ty, Value::Unreadable(_)) {
                    is_settled = false;
                    seen.insert(
                        *slot,
                        if attempt < MAX_TRIES { joined } else { self.too_many_types(*slot) },
                    );
                }
            }
            if is_settled {
                let mut moves = Vec::new();
                for (slot, ty, header) in &carried {
                    let value = self.coerce(&self.slot(*slot).clone(), ty)?;
                    moves.extend(header.registers().into_iter().zip(value.operands_for(ty)));
                }
                self.move_all(Action::Move, moves);
                self.emit(Action::Jump(label), &[], &[]);
                break;
            }
            self.roll_back(&checkpoint);
        }
        self.pass.loop_types.extend((!seen.is_empty()).then_some((key, seen)));
        Err(Stop::Unreachable)
    }
}
