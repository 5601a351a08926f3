//! The primitive for `MATMUL`, `SORT` and `FFT`.

use super::Call;
use crate::ir::Action;
use crate::refusal::Flow;
use crate::translator::Translator;
use crate::value::Value;
use xvm_bytecode::KernelOp;

/// A matrix's memory, start and two steps.
const MATRIX_ARGUMENTS: usize = 4;

impl Translator<'_> {
    pub(super) fn kernel_primitive(&mut self, call: &Call) -> Flow<Option<Value>> {
        if call.0 != "kernel" {
            return Ok(None);
        }
        let op = call.get(self, 0, "the name of a kernel", |name| name.as_str()?.parse().ok())?;
        let data_type = self.data_type_argument(call, 1)?;
        let (mut reads, mut memories, mut next) = (Vec::new(), Vec::new(), 2);
        for matrix in 0..=KernelOp::inputs(op) {
            let memory = call.reference(self, next)?;
            self.note_access(memory, matrix == 0)?;
            memories.push(memory.operand());
            reads.extend(call.operands(self, next + 1..next + MATRIX_ARGUMENTS)?);
            next += MATRIX_ARGUMENTS;
        }
        reads.extend(call.operands(self, next..next + 1 + op.inputs())?);
        self.emit(Action::Kernel(op, data_type), &[reads, memories].concat(), &[]);
        Ok(Some(Value::None))
    }
}
