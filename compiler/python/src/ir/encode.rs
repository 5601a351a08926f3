//! Each op as instructions of the bytecode.

use super::{Action, Comparison, Op, Operand, Placement, Segment, Word};
use crate::heap::{HEAP_START, LAST_GLOBAL};
use indexmap::IndexSet;
use xvm_bytecode::*;

/// The constants and the strings of the program that is being made.
#[derive(Default)]
pub struct Pools {
    pub constants: IndexSet<Word>,
    pub strings: IndexSet<String>,
}

impl Pools {
    pub fn text(&mut self, text: &str) -> TextId {
        let known = self.strings.get_index_of(text);
        known.unwrap_or_else(|| self.strings.insert_full(text.into()).0) as TextId
    }
}

/// Encodes one routine's ops. Destinations are left at 0.
pub struct Encoder<'a> {
    pub pools: &'a mut Pools,
    /// The strings that the ops' constants refer to.
    pub texts: &'a IndexSet<std::rc::Rc<str>>,
    pub registers: &'a [Reg],
}

impl Encoder<'_> {
    fn constant(&mut self, mut word: Word) -> u32 {
        if word.tag == Tag::Text {
            word.bits = self.pools.text(&self.texts[word.bits as usize]).into();
        }
        self.pools.constants.insert_full(word).0 as u32
    }

    fn src(&mut self, operand: Operand) -> Src {
        match operand {
            Operand::Reg(reg) => Src::reg(self.registers[reg as usize]),
            Operand::Const(word) => Src::constant(self.constant(word)),
        }
    }

    fn srcs(&mut self, operands: &[Operand]) -> Vec<Src> {
        operands.iter().map(|&operand| self.src(operand)).collect()
    }

    fn ranges(&mut self, operands: &[Operand]) -> Ranges {
        let range = |src: Src| match src.get() {
            xvm_bytecode::Operand::Reg(reg) => Range::Registers { first: reg, last: reg },
            xvm_bytecode::Operand::Const(index) => Range::Const(index),
        };
        self.srcs(operands).into_iter().map(range).collect()
    }

    fn written(&mut self, registers: &[super::Reg]) -> Ranges {
        self.ranges(&Vec::from_iter(registers.iter().map(|&reg| Operand::Reg(reg))))
    }

    fn cells(&mut self, start: Operand, length: Operand) -> Range {
        let [start, length] = [start, length].map(|part| RangePart::Src(self.src(part)));
        Range::Pointed { start, length }
    }

    fn address(&mut self, base: Operand, offset: Operand) -> Address {
        let (base, offset) = match (base, offset) {
            (Operand::Const(base), Operand::Const(offset)) => {
                (Operand::Const(Word::cell(base.as_int() + offset.as_int())), Operand::int(0))
            }
            other => other,
        };
        Address { base: self.src(base), offset: self.src(offset) }
    }

    fn params(&mut self, arguments: &[Operand], params: &[Reg]) -> Vec<Param> {
        let param = |(source, &to)| Param { to: Place::Reg(to), source, convert: UnaryOp::Copy };
        self.srcs(arguments).into_iter().zip(params).map(param).collect()
    }

    fn placement(
        &mut self,
        Placement { node, requires, rank }: &Placement,
    ) -> xvm_bytecode::Placement {
        let [node, requires, rank] =
            [node, requires, rank].map(|it| Some(self.pools.text(it.as_ref()?)));
        xvm_bytecode::Placement { node, requires, rank }
    }

    fn segment(&mut self, segment: &Segment, reads: &[Operand]) -> SegmentName {
        SegmentName { key: self.pools.text(&segment.key), at: self.srcs(&reads[..segment.indexes]) }
    }

    fn compare(&mut self, comparison: Comparison, reads: &[Operand]) -> Instr {
        let (first, second) = (self.src(reads[0]), self.src(reads[1]));
        match comparison.is_unsigned {
            true => Instr::CompareUnsigned { first, second },
            false => Instr::Compare { first, second },
        }
    }

    /// `callee` has the registers of the parameters, if it is a call or a fork.
    pub fn encode(&mut self, op: &Op, callee: &[Reg], code: &mut Vec<Instr>) {
        let (reads, writes) = (&op.reads[..], &op.writes[..]);
        let target = writes.first().map_or(Reg(0), |&reg| self.registers[reg as usize]);
        let unary = |op, source| Instr::Unary { op, target, source };
        let instr = match &op.action {
            Action::Label(_) | Action::Describe(_) | Action::Refusal(_) => return,
            Action::Jump(_) => Instr::Jump { when: Condition::Always, to: 0 },
            &Action::Branch(comparison, _) => {
                code.push(self.compare(comparison, reads));
                Instr::Jump { when: comparison.when, to: 0 }
            }
            &Action::Test(comparison) => {
                code.push(self.compare(comparison, reads));
                code.push(unary(UnaryOp::Copy, self.src(Operand::int(1))));
                code.push(Instr::Jump { when: comparison.when, to: code.len() as Pc + 2 });
                unary(UnaryOp::Copy, self.src(Operand::int(0)))
            }
            Action::Move | Action::Assign => match self.src(reads[0]) {
                source if source == Src::reg(target) => return,
                source => unary(UnaryOp::Copy, source),
            },
            &Action::Unary(op) => unary(op, self.src(reads[0])),
            &Action::Binary(op) => {
                Instr::Binary { op, target, first: self.src(reads[0]), second: self.src(reads[1]) }
            }
            &Action::Convert(conversion) => {
                Instr::Convert { conversion, target, source: self.src(reads[0]) }
            }
            Action::Load | Action::LoadOwned => {
                Instr::Load { target, address: self.address(reads[0], reads[1]) }
            }
            Action::Store => Instr::Store {
                address: self.address(reads[0], reads[1]),
                source: self.src(reads[2]),
                convert: UnaryOp::Copy,
            },
            Action::Call(_) => {
                let (params, to) = (self.params(reads, callee), self.written(writes));
                Instr::LocalCall(Box::new(LocalCall { entry: 0, params, to }))
            }
            Action::Return => Instr::Return(Box::new(self.ranges(reads))),
            Action::Fork(_, placement) => Instr::Fork(Box::new(Fork {
                entry: 0,
                waits: false,
                params: self.params(&reads[2..], callee),
                clone: vec![
                    Range::Cells { first: 0, last: LAST_GLOBAL },
                    Range::Cells { first: HEAP_START, last: u32::MAX },
                ],
                to: vec![self.cells(reads[0], reads[1])],
                count: None,
                placement: self.placement(placement),
            })),
            Action::Join => Instr::Join(Some(Box::new(self.cells(reads[0], Operand::int(1))))),
            &Action::Allocate(tag, data_type) => {
                Instr::Allocate { target, length: self.src(reads[0]), tag, data_type }
            }
            Action::Free => Instr::Free { pointer: self.src(reads[0]) },
            Action::Copy => {
                let [to, from] = [0, 1].map(|side| vec![self.cells(reads[side], reads[2])]);
                Instr::Copy(Box::new(Transfer { to, from }))
            }
            Action::Fill => Instr::Fill(Box::new(Fill {
                to: self.cells(reads[0], reads[1]),
                value: self.src(reads[2]),
            })),
            &Action::Kernel(op, data_type) => {
                let (matrices, shape) = reads.split_at(3 * (1 + op.inputs()));
                let mut from = self.srcs(matrices).as_chunks().0.to_vec();
                let (to, shape) = (from.remove(0), self.srcs(&shape[..=op.inputs()]));
                Instr::Kernel(Box::new(Kernel { op, data_type, to, from, shape }))
            }
            Action::Show(format) => {
                let line = format.strip_suffix('\n');
                let (format, from) = (self.pools.text(line.unwrap_or(format)), self.ranges(reads));
                Instr::ShowFormatted(Box::new(Formatted {
                    format,
                    from,
                    ends_line: line.is_some(),
                }))
            }
            Action::Fail(format) => {
                let (format, from) = (self.pools.text(format), self.ranges(reads));
                Instr::FailFormatted(Box::new(Formatted { format, from, ends_line: false }))
            }
            Action::Quit => Instr::Quit,
            Action::Random => {
                let (to, mul) = (self.written(writes)[0], self.src(Operand::int(i64::MAX)));
                Instr::Random(Box::new(Random { to, tag: Tag::Int, mul }))
            }
            Action::RoundDecimal => Instr::RoundDecimal {
                target,
                source: self.src(reads[0]),
                digits: self.src(reads[1]),
            },
            Action::Shorten => Instr::Shorten { target, source: self.src(reads[0]) },
            Action::Progress => {
                Instr::Progress { done: self.src(reads[0]), total: self.src(reads[1]) }
            }
            Action::Checkpoint => Instr::Checkpoint,
            Action::Migrate(placement) => Instr::Migrate(Box::new(self.placement(placement))),
            Action::Put(segment) => {
                let (takes, content) = (reads[segment.indexes], &reads[segment.indexes + 1..]);
                let from = match segment.is_cells {
                    true => vec![self.cells(content[0], content[1])],
                    false => self.ranges(content),
                };
                let takes = (takes != Operand::int(0)).then(|| self.src(takes));
                Instr::Put(Box::new(Put { name: self.segment(segment, reads), from, takes }))
            }
            Action::Take(segment) => {
                let to = match &reads[segment.indexes..] {
                    &[start, length, ..] if segment.is_cells => vec![self.cells(start, length)],
                    _ => self.written(writes),
                };
                Instr::Take(Box::new(Take { name: self.segment(segment, reads), to, count: None }))
            }
            Action::Input(input) => {
                let shape = match input.array {
                    None => InputShape::Scalar {
                        to: self.written(writes)[0],
                        default: input.default.map(|word| self.constant(word)),
                    },
                    data_type => InputShape::Shaped(Box::new(ArrayInput {
                        start: ArrayStart::Allocated(target),
                        count: Some(self.registers[writes[1] as usize]),
                        columns: None,
                        shape: self
                            .written(&writes[2..writes.len() - usize::from(input.may_have_fewer)]),
                        axes: input
                            .may_have_fewer
                            .then(|| self.registers[writes[writes.len() - 1] as usize]),
                        data_type,
                    })),
                };
                let name = self.pools.text(&input.name);
                Instr::Input(Box::new(Input { name, tag: input.tag, help: None, shape }))
            }
            Action::Output(it) => {
                let (from, shape) = match it.axes {
                    0 => (self.ranges(&reads[..it.values]), Vec::new()),
                    axes => (vec![self.cells(reads[0], reads[1])], self.srcs(&reads[2..2 + axes])),
                };
                let output = Output {
                    name: self.pools.text(&it.name),
                    from,
                    columns: self.src(Operand::int(1)),
                };
                match it.data_type {
                    None => Instr::Output(Box::new(output)),
                    data_type => {
                        Instr::OutputShaped(Box::new(ShapedOutput { output, shape, data_type }))
                    }
                }
            }
        };
        code.push(instr);
    }
}
