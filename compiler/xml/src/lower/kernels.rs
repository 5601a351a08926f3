//! `MATMUL`, `SORT` and `FFT`.

use super::Lowering;
use crate::literal::BOOLEANS;
use crate::problem::Problem;
use crate::table::Key;
use xvm_bytecode::{Instr, Kernel, KernelOp, Matrix, Src};

impl Lowering<'_, '_, '_> {
    pub(super) fn product(&mut self) -> Option<Instr> {
        let op = match [Key::Add, Key::Subtract].map(|key| self.is_set(key)) {
            [true, _] => KernelOp::AddProduct,
            [_, true] => KernelOp::SubtractProduct,
            _ => KernelOp::Product,
        };
        self.kernel(op, &[Key::First, Key::Second], "the rows, the terms and the columns")
    }

    pub(super) fn sort(&mut self) -> Option<Instr> {
        let op = if self.is_set(Key::Positions) { KernelOp::SortPositions } else { KernelOp::Sort };
        self.kernel(op, &[Key::From], "the rows and the columns")
    }

    pub(super) fn fourier(&mut self) -> Option<Instr> {
        let op =
            if self.is_set(Key::Inverse) { KernelOp::InverseFourier } else { KernelOp::Fourier };
        self.kernel(op, &[Key::From], "the rows and the columns")
    }

    fn is_set(&mut self, key: Key) -> bool {
        self.keyword(key, &BOOLEANS).unwrap_or(false)
    }

    fn kernel(&mut self, op: KernelOp, inputs: &[Key], lengths: &str) -> Option<Instr> {
        let to = self.matrix(Key::To);
        let from: Vec<_> = inputs.iter().map(|&key| self.matrix(key)).collect();
        let shape = self.operands(Key::Shape, inputs.len() + 1, lengths);
        let data_type = self.data_type()?;
        if !op.takes(data_type) {
            let name = self.element.definition.name;
            return self.fail(Problem::new(format!("{name} cannot take `{data_type}`")));
        }
        let from = from.into_iter().collect::<Option<_>>()?;
        Some(Instr::Kernel(Box::new(Kernel { op, data_type, to: to?, from, shape: shape? })))
    }

    fn matrix(&mut self, key: Key) -> Option<Matrix> {
        let meaning = "the first cell's index, the step between rows and the step between columns";
        self.operands(key, 3, meaning)?.try_into().ok()
    }

    fn operands(&mut self, key: Key, count: usize, meaning: &str) -> Option<Vec<Src>> {
        self.read(key, |scope, text, form| match scope.srcs(text, form)? {
            srcs if srcs.len() == count => Ok(srcs),
            _ => Err(Problem::new(format!("`{}` needs {count} operands: {meaning}", key.name()))),
        })
    }
}
