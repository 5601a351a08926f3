//! The instructions that work on whole matrices. As in `instr.rs`, the order here is the format.

use crate::{DataType, Src};
use serde::{Deserialize, Serialize};

/// The operands of `MATMUL`, `SORT` or `FFT`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    pub op: KernelOp,
    /// Of the numbers in `from`.
    pub data_type: DataType,
    pub to: Matrix,
    pub from: Vec<Matrix>,
    /// The rows and the columns. A product has the number of its terms between them.
    pub shape: Vec<Src>,
}

/// The index of a matrix's first cell, the step to the next row, and the step to the next column.
pub type Matrix = [Src; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
pub enum KernelOp {
    Product,
    AddProduct,
    SubtractProduct,
    Sort,
    /// Gives the positions that would sort each row.
    SortPositions,
    Fourier,
    InverseFourier,
}

impl KernelOp {
    /// How many matrices it reads. Its shape has one length more.
    pub fn inputs(self) -> usize {
        use KernelOp::*;
        if matches!(self, Product | AddProduct | SubtractProduct) { 2 } else { 1 }
    }

    pub fn takes(self, data_type: DataType) -> bool {
        use {DataType::*, KernelOp::*};
        match self {
            Product | AddProduct | SubtractProduct => matches!(data_type, Float32 | Float64),
            Sort | SortPositions => data_type != Bool && data_type.cells() == 1,
            Fourier | InverseFourier => matches!(data_type, Float64 | Complex128),
        }
    }
}
