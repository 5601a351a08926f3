//! The one list of what each instruction refers to, for verifying, renumbering and linting.

use crate::instr::*;

/// Sees every operand of an instruction: what it reads, and then what it writes.
pub trait Visitor {
    fn register(&mut self, reg: &mut Reg, access: Access);

    /// Sees a range before its parts. The registers of [`Range::Registers`] are seen only here.
    fn range(&mut self, range: &mut Range, access: Access);

    #[inline(always)]
    fn src(&mut self, src: &mut Src) {
        match src.get() {
            Operand::Reg(mut reg) => {
                self.register(&mut reg, Access::Read);
                *src = Src::reg(reg);
            }
            Operand::Const(index) => self.constant(index),
        }
    }

    fn constant(&mut self, _index: u32) {}

    fn text(&mut self, _text: TextId) {}
}

/// Whether an instruction reads an operand or writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

impl Instr {
    /// Where this instruction jumps, calls or forks to.
    #[inline]
    pub fn destination_mut(&mut self) -> Option<&mut Pc> {
        match self {
            Instr::Jump { to, .. } => Some(to),
            Instr::LocalCall(call) => Some(&mut call.entry),
            Instr::Fork(fork) => Some(&mut fork.entry),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn walk(&mut self, visitor: &mut impl Visitor) {
        let mut walk = Walk(visitor);
        match self {
            Instr::Binary { target, first, second, .. }
            | Instr::RoundDecimal { target, source: first, digits: second } => {
                walk.src(first).src(second).write(target)
            }
            Instr::DivRem { quotient, rest, first, second } => {
                walk.src(first).src(second).write(quotient).write(rest)
            }
            Instr::Oper(oper) => walk
                .src(&mut oper.first)
                .srcs(oper.steps.iter_mut().map(|(_, src)| src))
                .write(&mut oper.target),
            Instr::Unary { target, source, .. }
            | Instr::Shorten { target, source }
            | Instr::Convert { target, source, .. }
            | Instr::Allocate { target, length: source, .. } => walk.src(source).write(target),
            Instr::LoadIndexed { target, cell } => walk.indexed(cell).write(target),
            Instr::StoreIndexed { cell, source, .. } => walk.indexed(cell).src(source),
            Instr::Load { target, address } => walk.address(address).write(target),
            Instr::LoadPointed { pointer, address } => walk.address(address).read(pointer),
            Instr::Store { address, source, .. } => walk.address(address).src(source),
            Instr::Copy(copy) => walk.reads(&mut copy.from).writes(&mut copy.to),
            Instr::Fill(fill) => walk.src(&mut fill.value).writes([&mut fill.to]),
            Instr::Random(random) => walk.src(&mut random.mul).writes([&mut random.to]),
            Instr::Kernel(kernel) => walk
                .srcs(&mut kernel.to)
                .srcs(kernel.from.as_flattened_mut())
                .srcs(&mut kernel.shape),
            Instr::Seed { value } | Instr::Free { pointer: value } => walk.src(value),
            Instr::Compare { first, second }
            | Instr::CompareUnsigned { first, second }
            | Instr::Progress { done: first, total: second } => walk.src(first).src(second),
            Instr::Jump { .. } | Instr::Quit | Instr::End | Instr::Checkpoint => &mut walk,
            Instr::LocalCall(call) => walk.params(&mut call.params).writes(&mut call.to),
            Instr::Return(from) => walk.reads(from.iter_mut()),
            Instr::Fail(message) | Instr::Show(message) => {
                walk.texts(message.text).srcs(&mut message.value).reads(&mut message.from)
            }
            Instr::Fork(fork) => walk
                .placement(&fork.placement)
                .reads(&mut fork.clone)
                .params(&mut fork.params)
                .writes(&mut fork.to)
                .writes(&mut fork.count),
            Instr::Join(cells) => walk.reads(cells.as_deref_mut()),
            Instr::Migrate(placement) => walk.placement(placement),
            Instr::Put(put) => {
                walk.segment(&mut put.name).srcs(&mut put.takes).reads(&mut put.from)
            }
            Instr::Take(take) => {
                walk.segment(&mut take.name).writes(&mut take.to).writes(&mut take.count)
            }
            Instr::Input(input) => {
                walk.texts([input.name]).texts(input.help).input(&mut input.shape)
            }
            Instr::Output(output) => walk.output(output),
            Instr::OutputShaped(shaped) => walk.output(&mut shaped.output).srcs(&mut shaped.shape),
            Instr::ShowFormatted(show) | Instr::FailFormatted(show) => {
                walk.texts([show.format]).reads(&mut show.from)
            }
        };
    }
}

struct Walk<'a, V>(&'a mut V);

impl<V: Visitor> Walk<'_, V> {
    #[inline(always)]
    fn read(&mut self, reg: &mut Reg) -> &mut Self {
        self.0.register(reg, Access::Read);
        self
    }

    #[inline(always)]
    fn write(&mut self, reg: &mut Reg) -> &mut Self {
        self.0.register(reg, Access::Write);
        self
    }

    #[inline(always)]
    fn src(&mut self, src: &mut Src) -> &mut Self {
        self.0.src(src);
        self
    }

    #[inline(always)]
    fn address(&mut self, address: &mut Address) -> &mut Self {
        self.src(&mut address.base).src(&mut address.offset)
    }

    fn srcs<'s>(&mut self, srcs: impl IntoIterator<Item = &'s mut Src>) -> &mut Self {
        srcs.into_iter().fold(self, Self::src)
    }

    fn reads<'r>(&mut self, ranges: impl IntoIterator<Item = &'r mut Range>) -> &mut Self {
        ranges.into_iter().fold(self, |walk, range| walk.range(range, Access::Read))
    }

    fn writes<'r>(&mut self, ranges: impl IntoIterator<Item = &'r mut Range>) -> &mut Self {
        ranges.into_iter().fold(self, |walk, range| walk.range(range, Access::Write))
    }

    fn range(&mut self, range: &mut Range, access: Access) -> &mut Self {
        self.0.range(range, access);
        match range {
            Range::Cells { .. } | Range::Registers { .. } => {}
            Range::Const(index) => self.0.constant(*index),
            Range::Pointed { start, length } => _ = self.part(start).part(length),
        }
        self
    }

    fn part(&mut self, part: &mut RangePart) -> &mut Self {
        if let RangePart::Src(src) = part { self.src(src) } else { self }
    }

    fn indexed(&mut self, cell: &mut Indexed) -> &mut Self {
        self.part(&mut cell.start).part(&mut cell.length).src(&mut cell.at)
    }

    fn output(&mut self, output: &mut Output) -> &mut Self {
        self.texts([output.name]).src(&mut output.columns).reads(&mut output.from)
    }

    fn texts(&mut self, texts: impl IntoIterator<Item = TextId>) -> &mut Self {
        texts.into_iter().for_each(|text| self.0.text(text));
        self
    }

    fn params(&mut self, params: &mut [Param]) -> &mut Self {
        self.srcs(params.iter_mut().map(|param| &mut param.source));
        for param in params {
            if let Place::Reg(reg) = &mut param.to {
                self.write(reg);
            }
        }
        self
    }

    fn placement(&mut self, placement: &Placement) -> &mut Self {
        self.texts(placement.node).texts(placement.requires).texts(placement.rank)
    }

    fn segment(&mut self, name: &mut SegmentName) -> &mut Self {
        self.texts([name.key]).srcs(&mut name.at)
    }

    fn input(&mut self, shape: &mut InputShape) -> &mut Self {
        match shape {
            InputShape::Scalar { to, default } => {
                default.iter().for_each(|&index| self.0.constant(index));
                self.writes([to])
            }
            InputShape::Array { at, count, columns } => {
                columns.iter_mut().fold(self.src(at).write(count), Self::write)
            }
            InputShape::Shaped(array) => {
                let ArrayInput { start, count, columns, shape, axes, .. } = &mut **array;
                match start {
                    ArrayStart::At(at) => self.src(at),
                    ArrayStart::Allocated(pointer) => self.write(pointer),
                };
                [count, columns, axes].into_iter().flatten().fold(self.writes(shape), Self::write)
            }
        }
    }
}

impl Range {
    /// How many places this is, unless that is worked out when it runs.
    pub fn fixed_length(self) -> Option<u64> {
        match self {
            Range::Cells { first, last } => Some(u64::from(last.abs_diff(first)) + 1),
            Range::Registers { first, last } => Some(u64::from(last.0.abs_diff(first.0)) + 1),
            Range::Const(_) => Some(1),
            Range::Pointed { .. } => None,
        }
    }

    pub fn is_cells(self) -> bool {
        matches!(self, Range::Cells { .. } | Range::Pointed { .. })
    }

    /// Whether this can be the one place that a `count` or a scalar `INPUT` needs.
    pub fn can_be_one_place(self) -> bool {
        self.fixed_length().is_none_or(|length| length == 1)
    }
}
