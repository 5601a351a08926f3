//! The primitives on the items of lists and the memory of arrays.

use super::Call;
use crate::emit::natural;
use crate::heap::{BLOCK_CELLS, EMPTY_CELLS, MEMORY, START};
use crate::ir::{Action, Operand};
use crate::refusal::Flow;
use crate::translator::Translator;
use crate::value::{Fact, Kind, Reference, Sharing, Value};
use xvm_bytecode::{DataType, UnaryOp};

impl Translator<'_> {
    pub(super) fn data_type_argument(&self, call: &Call, position: usize) -> Flow<DataType> {
        call.get(self, position, "the name of an array's type", |name| name.as_str()?.parse().ok())
    }

    /// The memory that holds the cells from `start` on, and that pointer.
    pub(super) fn new_memory(&mut self, start: Operand) -> Value {
        let memory = self.new_block(MEMORY, BLOCK_CELLS);
        self.emit(Action::Store, &[memory.operand(), START, start], &[]);
        Value::tuple([Value::Reference(memory), Value::scalar(Kind::Pointer, start)])
    }

    /// An op on an array's cells. Its first argument is the memory, which it keeps alive.
    fn on_memory(&mut self, call: &Call, is_write: bool, operands: usize) -> Flow<Vec<Operand>> {
        let memory = call.reference(self, 0)?;
        self.note_access(memory, is_write)?;
        Ok([call.operands(self, 1..1 + operands)?, vec![memory.operand()]].concat())
    }

    pub(super) fn memory_primitive(&mut self, call: &Call) -> Flow<Option<Value>> {
        match call.0 {
            "store" | "fill_cells" => {
                let reads = self.on_memory(call, true, 3)?;
                self.emit(
                    if call.0 == "store" { Action::Store } else { Action::Fill },
                    &reads,
                    &[],
                );
            }
            "copy_cells" => {
                let (mut reads, source) =
                    (self.on_memory(call, true, 3)?, call.reference(self, 4)?);
                self.note_access(source, false)?;
                reads.push(source.operand());
                self.emit(Action::Copy, &reads, &[]);
            }
            "empty_cells" => {
                let reads = self.on_memory(call, true, 2)?;
                self.emit(Action::Copy, &[reads[0], EMPTY_CELLS, reads[1], reads[2]], &[]);
            }
            "push" => self.append_all(call.reference(self, 0)?, &call.1[1..])?,
            "set_item" => self.store_item(
                call.reference(self, 0)?,
                call.scalar(self, 1)?.operand(),
                call.value(self, 2)?,
            )?,
            "set_field" => self.store_field(
                call.reference(self, 0)?,
                call.text(self, 1)?,
                call.value(self, 2)?,
            )?,
            _ => return self.memory_query(call),
        }
        Ok(Some(Value::None))
    }

    fn memory_query(&mut self, call: &Call) -> Flow<Option<Value>> {
        Ok(Some(match call.0 {
            "allocate" => {
                let data_type = self.data_type_argument(call, 1)?;
                self.pooled_memory(call.scalar(self, 0)?.operand(), data_type)
            }
            "load" => {
                let reads = self.on_memory(call, false, 2)?;
                Value::scalar(
                    Kind::Numpy(self.data_type_argument(call, 3)?),
                    self.compute(Action::Load, &reads),
                )
            }
            "indexed" | "part_of" => {
                let memory = call.reference(self, 0)?;
                let sharing = match (
                    memory.sharing,
                    call.1.get(1).and_then(Value::as_scalar).map(|index| index.fact),
                ) {
                    (Sharing::Whole(root), Some(Fact::Affine { scale, offset })) => {
                        Sharing::Slice { root, axis: call.constant(self, 2)? as u8, scale, offset }
                    }
                    (Sharing::Whole(root), None) => Sharing::Part(root),
                    (sharing, _) => sharing,
                };
                Value::Reference(Reference { sharing, ..memory })
            }
            "frozen" => crate::parallel::shared_as(call.value(self, 0)?, Sharing::Frozen),
            "new_buffer" => Value::Reference(self.new_buffer(self.here())),
            "length" => self.buffer_length(call.reference(self, 0)?),
            "item" => self.load_item(
                call.reference(self, 0)?,
                call.scalar(self, 1)?.operand(),
                Action::Load,
            )?,
            "pop" => self.pop_item(call.reference(self, 0)?)?,
            "item_types" => {
                let ty = self.item_type(call.reference(self, 0)?);
                let members = ty.iter().flat_map(Value::members).flat_map(|member| {
                    match member.as_scalar() {
                        Some(scalar) if scalar.kind == Kind::Number => {
                            vec![Value::int(0), Value::float(0.0)]
                        }
                        _ => vec![member.clone()],
                    }
                });
                Value::tuple(members)
            }
            "address" => {
                let leaves = call.value(self, 0)?.leaves();
                natural(self.unary_op(
                    UnaryOp::ToInt,
                    call.get(self, 0, "an object", |_| leaves.first())?.0,
                ))
            }
            _ => return Ok(None),
        }))
    }
}
