//! The primitives for forks, segments, inputs and outputs.

use super::Call;
use crate::calls::Callee;
use crate::emit::{int, natural};
use crate::heap::{EMPTY_CELLS, HEAP_START, LAST_GLOBAL, Location};
use crate::ir::{Action, Input, Operand, Output, Placement, Segment, Word};
use crate::refusal::Flow;
use crate::translator::{Context, Region, Subject, Translator, digest};
use crate::value::{Fact, Form, Kind, Scalar, Sharing, Value};
use std::rc::Rc;
use xvm_bytecode::BinaryOp;

/// The key of the segments that carry the cells of arrays and lists.
const CELLS: &str = "xvm.cells";
/// The cells in which forks' results arrive.
const RESULTS: (i64, i64) = (LAST_GLOBAL as i64 + 1, (HEAP_START - 2 * LAST_GLOBAL) as i64);

fn segment(key: &str, indexes: usize, is_cells: bool) -> Rc<Segment> {
    Rc::new(Segment { key: key.into(), indexes, is_cells })
}

impl Translator<'_> {
    pub(super) fn task_primitive(&mut self, call: &Call) -> Flow<Option<Value>> {
        match call.0 {
            "migrate" => {
                self.emit(Action::Migrate(self.placement(call.value(self, 0)?)?), &[], &[])
            }
            "wait" => self.emit(Action::Join, &call.operands(self, 0..1)?, &[]),
            "checkpoint" => self.emit(Action::Checkpoint, &[], &[]),
            "progress" => self.emit(Action::Progress, &call.operands(self, 0..2)?, &[]),
            "put_value" => {
                let (key, value) = (call.text(self, 0)?, call.value(self, 1)?);
                let id = self.inferred_id(Subject::Segment(key.clone()));
                let ty = self.widen(id, value.general_type())?;
                self.rely_on(id);
                let content = self.coerce(value, &ty)?.operands_for(&ty);
                // A segment has at least one value.
                let reads = [
                    call.operands(self, 3..call.1.len())?,
                    call.operands(self, 2..3)?,
                    content,
                    vec![Operand::int(0)],
                ];
                self.emit(Action::Put(segment(key, call.1.len() - 3, false)), &reads.concat(), &[]);
            }
            "put_cells" | "take_cells" => {
                let (memory, is_put) = (call.reference(self, 0)?, call.0 == "put_cells");
                self.note_access(memory, !is_put)?;
                let reads =
                    [call.operands(self, 1..call.1.len())?, vec![memory.operand()]].concat();
                self.emit(
                    (if is_put { Action::Put } else { Action::Take })(segment(CELLS, 1, true)),
                    &reads,
                    &[],
                );
            }
            "output_number" | "output_array" => self.output(call)?,
            _ => return self.task_query(call),
        }
        Ok(Some(Value::None))
    }

    fn task_query(&mut self, call: &Call) -> Flow<Option<Value>> {
        Ok(Some(match call.0 {
            "spawn" => self.spawn(call)?,
            "join" => {
                let first = call.scalar(self, 0)?.operand();
                self.emit(Action::Join, &[first], &[]);
                let Some([blank]) = self.items(&call.1[1]) else { return self.unreachable() };
                let ty = blank.general_type();
                let value = self.load(
                    Location { base: first, offset: Operand::int(1), holder: None },
                    &ty,
                    Action::Load,
                );
                self.emit(
                    Action::Copy,
                    &[first, EMPTY_CELLS, Operand::int(ty.leaves().len() as i64 + 1)],
                    &[],
                );
                value
            }
            "read_only" => crate::parallel::shared_as(call.value(self, 0)?, Sharing::ReadOnly),
            "iteration" => Value::Scalar(Scalar {
                fact: Fact::Affine { scale: 1, offset: 0 },
                ..call.scalar(self, 0)?
            }),
            "global_generators" => self.global_generators()?,
            "take_value" => {
                let (key, at) = (call.text(self, 0)?, call.operands(self, 1..call.1.len())?);
                let id = self.inferred_id(Subject::Segment(key.clone()));
                let value = self.rely_on(id).map(|ty| self.fresh(&ty));
                let writes = [
                    value.as_ref().map(Value::registers).unwrap_or_default(),
                    vec![self.new_register(None)],
                ];
                self.emit(Action::Take(segment(key, at.len(), false)), &at, &writes.concat());
                return value.map_or_else(|| self.unreachable(), |value| Ok(Some(value)));
            }
            "put_items" => {
                let buffer = call.reference(self, 0)?;
                let Some(ty) = self.item_type(buffer) else { return self.unreachable() };
                let at = self.item_location(buffer, call.scalar(self, 3)?.operand(), &ty);
                let reads =
                    [call.operands(self, 1..3)?, vec![at.base, at.offset, buffer.operand()]];
                self.emit(Action::Put(segment(CELLS, 1, true)), &reads.concat(), &[]);
                Value::None
            }
            "blank_item" => Value::tuple(self.item_type(call.reference(self, 0)?)),
            "take_items" => {
                let (blank, count) = (call.value(self, 0)?, call.scalar(self, 2)?.operand());
                let buffer = self.new_buffer(digest(blank.general_type()));
                let (at, ty) = self.extend_buffer(buffer, count, &blank.general_type())?;
                let cells =
                    self.int_op(BinaryOp::Mul, count, Operand::int(ty.leaves().len() as i64));
                self.emit(
                    Action::Take(segment(CELLS, 1, true)),
                    &[call.scalar(self, 1)?.operand(), at.base, cells, buffer.operand()],
                    &[],
                );
                Value::Reference(buffer)
            }
            "input_number" | "input_array" => self.input(call)?,
            _ => return Ok(None),
        }))
    }

    fn placement(&self, placement: &Value) -> Flow<Rc<Placement>> {
        let parts =
            self.items(placement).unwrap_or_default().iter().enumerate().map(|(position, part)| {
                match part {
                    Value::None => Ok(None),
                    Value::Str(text) => {
                        let parsed = xvm_classad::parse(text);
                        match parsed.map_or_else(
                            |error| Some(error.to_string()),
                            |expression| expression.bad_call(),
                        ) {
                            Some(fault) if position > 0 => {
                                self.refuse(format!("in this ClassAd expression, {fault}"), "")
                            }
                            _ => Ok(Some(text.clone())),
                        }
                    }
                    _ => self.refuse(
                        "a placement must be a constant string",
                        "write it out in the call",
                    ),
                }
            });
        let [node, requires, rank] =
            parts.collect::<Flow<Vec<_>>>()?.try_into().unwrap_or_default();
        Ok(Rc::new(Placement { node, requires, rank }))
    }

    /// The function's result has no references.
    fn spawn(&mut self, call: &Call) -> Flow<Value> {
        let (function, placement) = (call.value(self, 0)?, self.placement(call.value(self, 1)?)?);
        let &Value::Compound(Form::Function(def), _) = function else {
            unreachable!("the library forks its own functions")
        };
        let mut context = Context { is_quoting: false, ..self.routine.context };
        if call.constant(self, 2)? != 0 {
            self.keep_in_order("it forks");
            context.region = Region::Fork;
        }
        let Callee { routine, arguments, result } =
            self.specialise(def, function, &call.1[3..], context)?;
        let (entry, ty) = (self.reserve_routine(), result.as_ref().map(Value::general_type));
        let mut name = String::from("fork");
        Value::tuple(call.1[3..].to_vec()).any(&mut |it| match it {
            &Value::Compound(Form::Function(def), _) if !self.defs[def].is_library => {
                name = format!("{}.task", self.defs[def].name);
                true
            }
            _ => false,
        });
        // It returns a first value of its own, as a join needs a cell to wait for.
        self.write_routine((entry, name, None), (context, 0), |this, params| {
            params.extend(arguments.iter().map(|_| this.new_register(None)));
            this.open_pool();
            let mut returned = result.as_ref().map(|result| this.fresh(result));
            let reads = Vec::from_iter(params.iter().map(|&reg| Operand::Reg(reg)));
            this.emit(
                Action::Call(routine),
                &reads,
                &returned.as_ref().map(Value::registers).unwrap_or_default(),
            );
            let operands =
                returned.take().zip(ty.as_ref()).map(|(value, ty)| value.operands_for(ty));
            this.emit(
                Action::Return,
                &[vec![Operand::int(0)], operands.unwrap_or_default()].concat(),
                &[],
            );
        });
        let (ty, counter) = (
            Value::tuple(ty),
            [Operand::Const(Word::cell(self.pass.globals.fork_counter().into())), Operand::int(0)],
        );
        let (used, cells) =
            (self.compute(Action::Load, &counter), Operand::int(ty.leaves().len() as i64 + 1));
        let next = self.int_op(BinaryOp::Add, used, cells);
        let next = self.int_op(BinaryOp::Mod, next, Operand::int(RESULTS.1));
        self.emit(Action::Store, &[counter[0], counter[1], next], &[]);
        let first = self.binary_op(BinaryOp::Add, Operand::Const(Word::cell(RESULTS.0)), used);
        self.emit(Action::Fork(entry, placement), &[vec![first, cells], arguments].concat(), &[]);
        Ok(Value::tuple([Value::scalar(Kind::Pointer, first), ty]))
    }

    fn output(&mut self, call: &Call) -> Flow<()> {
        if self.routine.context.region != Region::Main {
            return self.refuse(
                "parallel code cannot write an output",
                "write it after the loop, or after `result()`",
            );
        }
        let (name, data_type) =
            (call.text(self, 0)?.clone(), call.1[1].as_str().and_then(|name| name.parse().ok()));
        let (values, axes, reads) = match call.0 {
            "output_number" => (call.1.len() - 2, 0, call.operands(self, 2..call.1.len())?),
            _ => (
                0,
                call.1.len() - 5,
                [call.operands(self, 3..call.1.len())?, vec![call.reference(self, 2)?.operand()]]
                    .concat(),
            ),
        };
        self.emit(Action::Output(Rc::new(Output { name, axes, values, data_type })), &reads, &[]);
        Ok(())
    }

    /// Inputs are read before anything else, so that an array is not copied.
    fn input(&mut self, call: &Call) -> Flow<Value> {
        let (name, data_type) = (call.text(self, 0)?.clone(), self.data_type_argument(call, 1)?);
        let (tag, array) = (data_type.tag(), (call.0 == "input_array").then_some(data_type));
        let kind = if tag == xvm_bytecode::Tag::Int { Kind::Int } else { Kind::Float };
        let (default, axes, may_have_fewer) = match array {
            None => (
                call.1[2].as_scalar().and_then(|default| self.convert(default, kind).constant()),
                0,
                false,
            ),
            Some(_) => (None, call.constant(self, 2)? as usize, call.constant(self, 3)? != 0),
        };
        let count = 1 + usize::from(array.is_some()) + axes + usize::from(may_have_fewer);
        let writes = Vec::from_iter((0..count).map(|_| self.new_register(None)));
        let cursor =
            self.routine.code.seek(self.pass.prologue.expect("only the main routine has inputs"));
        self.emit(
            Action::Input(Rc::new(Input { name, tag, default, array, may_have_fewer })),
            &[],
            &writes,
        );
        self.routine.code.seek(cursor);
        if array.is_none() {
            return Ok(Value::Scalar(Scalar { kind, ..int(Operand::Reg(writes[0])) }));
        }
        let lengths = Value::tuple(writes[2..].iter().map(|&reg| natural(Operand::Reg(reg))));
        Ok(Value::tuple([self.new_memory(Operand::Reg(writes[0])), lengths]))
    }
}
