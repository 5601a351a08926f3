//! The element of each instruction.

use super::operand::Writer;
use super::tag::Tag;
use crate::literal::TYPES;
use crate::lower::OPERATORS;
use crate::table::{Key, Kind};
use xvm_bytecode::{
    Address, ArrayStart, BinaryOp, DataType, Formatted, Indexed, Input, InputShape, Instr, Kernel,
    KernelOp, Message, Oper, Output, Param, Place, Placement, Range, Reg, SegmentName, Src,
    UnaryOp, mnemonic, number,
};

impl Writer<'_> {
    pub fn instruction(self, instr: &Instr) -> Tag {
        match instr {
            &Instr::Binary { op, target, first, second } => {
                let plain = match op {
                    BinaryOp::WrappingAdd => BinaryOp::Add,
                    BinaryOp::WrappingSub => BinaryOp::Sub,
                    BinaryOp::WrappingMul => BinaryOp::Mul,
                    _ => op,
                };
                self.pair(self.giving(Kind::Binary(plain), target), first, second)
                    .flag(Key::Wrap, plain != op)
            }
            &Instr::DivRem { quotient, rest, first, second } => {
                let tag = self.giving(Kind::Binary(BinaryOp::Div), quotient);
                self.pair(tag.with(Key::Rest, self.reg(rest)), first, second)
            }
            Instr::Oper(oper) => self.oper(oper),
            &Instr::Unary { op: UnaryOp::ToSingle, target, source } => {
                self.conv(target, source, "float32")
            }
            &Instr::Unary { op, target, source } => match type_name(op) {
                Some(to) => self.conv(target, source, to),
                None => self.unary(Kind::Unary(op), target, source),
            },
            &Instr::Convert { conversion, target, source } => self
                .conv(target, source, conversion.to.into())
                .flag(Key::Wrap, conversion.wraps)
                .flag(Key::Unsigned, conversion.is_unsigned),
            &Instr::RoundDecimal { target, source, digits } => self
                .unary(Kind::Unary(UnaryOp::Round), target, source)
                .with(Key::Digits, self.src(digits)),
            &Instr::Shorten { target, source } => self.unary(Kind::Shorten, target, source),
            &Instr::Load { target, address } => {
                self.address(self.load(Key::Register, target), [Key::Index, Key::Pointer], address)
            }
            &Instr::LoadPointed { pointer, address } => self.address(
                self.load(Key::RegPointed, pointer),
                [Key::Index, Key::Pointer],
                address,
            ),
            Instr::LoadIndexed { target, cell } => {
                self.indexed(self.load(Key::Register, *target), cell)
            }
            &Instr::Store { address, source, convert } => {
                let tag = self.address(Tag::new(Kind::Store), [Key::To, Key::ToPointed], address);
                self.stored(tag, source, convert)
            }
            Instr::StoreIndexed { cell, source, convert } => {
                self.stored(self.indexed(Tag::new(Kind::Store), cell), *source, *convert)
            }
            &Instr::Allocate { target, length, tag, data_type } => Tag::new(Kind::Allocate)
                .with(Key::Pointer, self.reg(target))
                .with(Key::Length, self.src(length))
                .with(Key::Type, array_type(tag, data_type)),
            &Instr::Free { pointer } => Tag::new(Kind::Free).with(Key::Pointer, self.src(pointer)),
            Instr::Copy(copy) => Tag::new(Kind::Copy)
                .with(Key::To, self.required_ranges(&copy.to))
                .with(Key::From, self.required_ranges(&copy.from)),
            Instr::Fill(fill) => Tag::new(Kind::Fill)
                .with(Key::To, self.range(fill.to))
                .with(Key::Value, self.src(fill.value)),
            Instr::Random(random) => Tag::new(Kind::Random)
                .with(Key::To, self.range(random.to))
                .with(Key::Type, array_type(random.tag, None))
                .with_any(Key::Mul, self.unless(1, random.mul)),
            Instr::Kernel(kernel) => self.kernel(kernel),
            &Instr::Seed { value } => Tag::new(Kind::Seed).with(Key::Value, self.src(value)),
            &Instr::Compare { first, second } => self.pair(Tag::new(Kind::Compare), first, second),
            &Instr::CompareUnsigned { first, second } => {
                self.pair(Tag::new(Kind::CompareUnsigned), first, second)
            }
            &Instr::Jump { when, to } => Tag::new(Kind::Jump(when)).text(Key::To, self.label(to)),
            Instr::LocalCall(call) => self
                .params(Tag::new(Kind::LocalCall), &call.params)
                .text(Key::Name, self.label(call.entry))
                .with(Key::To, self.ranges(&call.to)),
            Instr::Return(from) => Tag::new(Kind::Return).with(Key::From, self.ranges(from)),
            Instr::Quit => Tag::new(Kind::Quit),
            Instr::Fail(fail) => {
                let value = fail.value.map(|value| self.src(value));
                Tag::new(Kind::Fail)
                    .text(Key::Message, self.text(fail.text).or(Some("")))
                    .with(Key::From, value.unwrap_or_else(|| self.ranges(&fail.from)))
            }
            Instr::FailFormatted(fail) => self.formatted(Kind::Fail, fail),
            Instr::End => unreachable!("`</XMLVM>` and `SOURCE` stand for it"),
            Instr::Fork(fork) => {
                let tag = Tag::new(if fork.waits { Kind::Call } else { Kind::Fork })
                    .text(Key::Name, self.label(fork.entry))
                    .with(Key::To, self.ranges(&fork.to))
                    .with(Key::Count, self.ranges(fork.count.as_slice()))
                    .with(Key::Clone, self.ranges(&fork.clone));
                self.params(self.placement(tag, &fork.placement), &fork.params)
            }
            Instr::Join(cells) => Tag::new(Kind::Join)
                .with_any(Key::To, cells.as_deref().map(|&cells| self.range(cells))),
            Instr::Migrate(placement) => self.placement(Tag::new(Kind::Migrate), placement),
            Instr::Checkpoint => Tag::new(Kind::Checkpoint),
            Instr::Put(put) => self
                .segment(Kind::Put, &put.name)
                .with(Key::From, self.required_ranges(&put.from))
                .with_any(
                    Key::Takes,
                    put.takes.map_or(Some("all".into()), |takes| self.unless(1, takes)),
                ),
            Instr::Take(take) => self
                .segment(Kind::Take, &take.name)
                .with(Key::To, self.required_ranges(&take.to))
                .with(Key::Count, self.ranges(take.count.as_slice())),
            Instr::Show(show) => self.show(show),
            Instr::ShowFormatted(show) => self
                .formatted(Kind::Show, show)
                .with_any(Key::Newline, (!show.ends_line).then_some("false")),
            Instr::Input(input) => self.input(input),
            Instr::Output(output) => self.output(output),
            Instr::OutputShaped(shaped) => self
                .output(&shaped.output)
                .with(Key::Shape, self.srcs(&shaped.shape))
                .with_any(Key::Type, shaped.data_type),
            &Instr::Progress { done, total } => Tag::new(Kind::Progress)
                .with(Key::Done, self.src(done))
                .with(Key::Total, self.src(total)),
        }
    }

    fn giving(self, kind: Kind, target: Reg) -> Tag {
        Tag::new(kind).with(Key::Target, self.reg(target))
    }

    fn pair(self, tag: Tag, first: Src, second: Src) -> Tag {
        tag.with(Key::First, self.src(first)).with(Key::Second, self.src(second))
    }

    fn unary(self, kind: Kind, target: Reg, source: Src) -> Tag {
        self.giving(kind, target).with(Key::Source, self.src(source))
    }

    fn conv(self, target: Reg, source: Src, to: &str) -> Tag {
        self.giving(Kind::Conv, target).with(Key::Register, self.src(source)).with(Key::To, to)
    }

    fn oper(self, oper: &Oper) -> Tag {
        let symbol = |op| OPERATORS.iter().find(|it| it.1 == op).map(|it| char::from(it.0));
        let command = String::from_iter(oper.steps.iter().filter_map(|step| symbol(step.0)));
        let operands = [oper.first].into_iter().chain(oper.steps.iter().map(|step| step.1));
        let add = |tag: Tag, (number, src)| tag.with_name(&format!("op{number}"), self.src(src));
        (1_usize..)
            .zip(operands)
            .fold(self.giving(Kind::Oper, oper.target), add)
            .with(Key::Command, command)
    }

    fn kernel(self, kernel: &Kernel) -> Tag {
        let (kind, flag) = match kernel.op {
            KernelOp::Product => (Kind::MatMul, None),
            KernelOp::AddProduct => (Kind::MatMul, Some(Key::Add)),
            KernelOp::SubtractProduct => (Kind::MatMul, Some(Key::Subtract)),
            KernelOp::Sort => (Kind::Sort, None),
            KernelOp::SortPositions => (Kind::Sort, Some(Key::Positions)),
            KernelOp::Fourier => (Kind::Fourier, None),
            KernelOp::InverseFourier => (Kind::Fourier, Some(Key::Inverse)),
        };
        let keys = if kind == Kind::MatMul { &[Key::First, Key::Second][..] } else { &[Key::From] };
        let mut tag = Tag::new(kind).with(Key::To, self.srcs(&kernel.to));
        for (&key, matrix) in keys.iter().zip(&kernel.from) {
            tag = tag.with(key, self.srcs(matrix));
        }
        let tag = tag.with(Key::Shape, self.srcs(&kernel.shape)).with(Key::Type, kernel.data_type);
        flag.into_iter().fold(tag, |tag, key| tag.flag(key, true))
    }

    fn load(self, key: Key, reg: Reg) -> Tag {
        Tag::new(Kind::Load).with(key, self.reg(reg))
    }

    fn address(
        self,
        tag: Tag,
        [cell, pointer]: [Key; 2],
        Address { base, offset }: Address,
    ) -> Tag {
        let fixed =
            self.constant(base).filter(|it| it.tag == xvm_bytecode::Tag::Cell && it.as_int() >= 0);
        let tag = match fixed {
            Some(fixed) => tag.with(cell, self.program.display(fixed)),
            None => tag.with(pointer, self.src(base)),
        };
        tag.with_any(Key::Offset, self.unless(0, offset))
    }

    fn indexed(self, tag: Tag, &Indexed { start, length, at }: &Indexed) -> Tag {
        tag.with(Key::Array, self.range(Range::Pointed { start, length }))
            .with(Key::At, self.src(at))
    }

    fn stored(self, tag: Tag, source: Src, convert: UnaryOp) -> Tag {
        tag.with(Key::From, self.src(source)).with_any(Key::Type, type_name(convert))
    }

    fn params(self, tag: Tag, params: &[Param]) -> Tag {
        tag.holding(params.iter().map(|param| {
            let to = if let Place::Reg(reg) = param.to { self.reg(reg) } else { "" };
            self.stored(Tag::new(Kind::Param).with(Key::To, to), param.source, param.convert)
        }))
    }

    fn placement(self, tag: Tag, placement: &Placement) -> Tag {
        tag.text(Key::Id, self.text(placement.node))
            .text(Key::Requires, self.text(placement.requires))
            .text(Key::Rank, self.text(placement.rank))
    }

    fn segment(self, kind: Kind, name: &SegmentName) -> Tag {
        Tag::new(kind).text(Key::Key, self.text(name.key)).with(Key::At, self.srcs(&name.at))
    }

    fn show(self, show: &Message) -> Tag {
        Tag::new(Kind::Show)
            .text(Key::Text, self.text(show.text))
            .with(Key::Register, self.srcs(show.value.as_slice()))
            .with(Key::From, self.ranges(&show.from))
    }

    fn formatted(self, kind: Kind, formatted: &Formatted) -> Tag {
        Tag::new(kind)
            .text(Key::Format, self.text(formatted.format))
            .with(Key::From, self.ranges(&formatted.from))
    }

    fn input(self, input: &Input) -> Tag {
        let array = input.array();
        let mut tag = Tag::new(Kind::Input).text(Key::Name, self.text(input.name)).with(
            Key::Type,
            array_type(input.tag, array.as_ref().and_then(|array| array.data_type)),
        );
        if let InputShape::Scalar { to, default } = input.shape {
            let default =
                default.map(|index| number::display(self.program.constants[index as usize]));
            tag = tag.with(Key::To, self.range(to)).with_any(Key::Default, default);
        }
        if let Some(array) = array {
            tag = match array.start {
                ArrayStart::At(at) => tag.with(Key::At, self.src(at)),
                ArrayStart::Allocated(pointer) => tag.with(Key::Pointer, self.reg(pointer)),
            };
            for (key, reg) in
                [(Key::Count, array.count), (Key::Columns, array.columns), (Key::Axes, array.axes)]
            {
                tag = tag.with_any(key, reg.map(|reg| self.reg(reg)));
            }
            tag = tag.with(Key::Shape, self.ranges(&array.shape));
        }
        tag.text(Key::Help, self.text(input.help))
    }

    fn output(self, output: &Output) -> Tag {
        Tag::new(Kind::Output)
            .text(Key::Name, self.text(output.name))
            .with(Key::From, self.required_ranges(&output.from))
            .with_any(Key::Columns, self.unless(1, output.columns))
    }
}

/// The type that `op` converts to, if it is a conversion.
fn type_name(op: UnaryOp) -> Option<&'static str> {
    TYPES.iter().find(|it| it.1 == op).map(|it| it.0)
}

fn array_type(tag: xvm_bytecode::Tag, data_type: Option<DataType>) -> String {
    data_type.map_or_else(|| mnemonic(tag), |it| it.to_string())
}
