//! Bytecode as text.

use crate::{Condition, Document, Module, Program, RegisterName, Tag, UnaryOp, Value, instr::*};
use std::cmp::Ordering;
use std::fmt::{self, Display, Formatter, from_fn};
use std::io;

/// The most source characters that are shown beside one instruction.
const SOURCE_WIDTH: usize = 160;

impl Program {
    /// Writes every instruction beside its source, under its document's name and its labels.
    pub fn disassemble(&self, out: &mut impl io::Write) -> io::Result<()> {
        for document in &self.documents {
            writeln!(out, "; {}", printable(document.name.chars()))?;
            let source = document.source();
            let mut labels = source.labels.iter().peekable();
            for (pc, span) in document.code.clone().zip(spans(document)) {
                while let Some(label) = labels.next_if(|label| label.pc <= pc) {
                    writeln!(out, "{}:", printable(label.name.chars()))?;
                }
                let text = source.text.get(span).unwrap_or_default().chars();
                let text = printable(text.take_while(|&c| c != '\n').take(SOURCE_WIDTH));
                let marker = if pc == self.start { '>' } else { ' ' };
                let (listing, line) = (self.listing(pc).to_string(), self.location(pc).line);
                writeln!(out, "{marker}{pc:>5}  {listing:<40} ;{line:>5}  {}", text.trim_end())?;
            }
        }
        Ok(())
    }

    /// The instruction at `pc` on one line, such as `add sum <- sum, #1`.
    pub fn listing(&self, pc: Pc) -> impl Display {
        from_fn(move |f| InstrPrinter(self).instr(&self.code[pc as usize], f))
    }
}

/// The text from each instruction on. It stops where the next one starts, if that is further on.
fn spans(document: &Document) -> Vec<std::ops::Range<usize>> {
    let length = document.source().text.len();
    let mut spans = Vec::from_iter(document.offsets().map(|start| start..length));
    for next in (1..spans.len()).rev() {
        let (later, span) = (spans[next].clone(), &mut spans[next - 1]);
        match later.start.cmp(&span.start) {
            Ordering::Greater => span.end = later.start,
            Ordering::Equal => span.end = later.end,
            Ordering::Less => {}
        }
    }
    spans
}

impl Module {
    /// A value as `SHOW` shows it.
    pub fn display(&self, value: Value) -> impl Display {
        from_fn(move |f| match value.tag {
            Tag::Empty => f.write_str("empty"),
            Tag::Int | Tag::Double => crate::number::display(value).fmt(f),
            Tag::Cell => write!(f, "m{}", value.as_int()),
            Tag::Register => write!(f, "r{}", value.as_int()),
            Tag::Text => f.write_str(&self.strings[value.bits as usize]),
        })
    }

    /// A register as the source names it.
    pub fn register_name(&self, reg: Reg) -> impl Display {
        from_fn(move |f| match self.registers[reg.index()] {
            RegisterName::Numbered(number) => write!(f, "r{number}"),
            RegisterName::Named(text) => f.write_str(&self.strings[text as usize]),
        })
    }
}

/// Keeps a file's text from steering the terminal.
pub fn printable(text: impl Iterator<Item = char>) -> String {
    text.map(|c| if c.is_control() { ' ' } else { c }).collect()
}

#[derive(Clone, Copy)]
struct InstrPrinter<'a>(&'a Module);

impl InstrPrinter<'_> {
    fn instr(self, instr: &Instr, f: &mut Formatter) -> fmt::Result {
        let (reg, src) = (|reg: &Reg| self.reg(*reg), |src: &Src| self.src(*src));
        match instr {
            Instr::Binary { op, target, first, second } => {
                write!(f, "{} {} <- {}, {}", mnemonic(op), reg(target), src(first), src(second))
            }
            Instr::DivRem { quotient, rest, first, second } => {
                let (quotient, rest) = (reg(quotient), reg(rest));
                write!(f, "div_rem {quotient}, {rest} <- {}, {}", src(first), src(second))
            }
            Instr::Oper(oper) => {
                write!(f, "oper {} <- {}", reg(&oper.target), src(&oper.first))?;
                oper.steps
                    .iter()
                    .try_for_each(|(op, by)| write!(f, " {} {}", mnemonic(op), src(by)))
            }
            Instr::Unary { op: UnaryOp::Copy, target, source } => {
                write!(f, "move {} <- {}", reg(target), src(source))
            }
            Instr::Unary { op, target, source } => {
                write!(f, "{} {} <- {}", mnemonic(op), reg(target), src(source))
            }
            Instr::Load { target, address } => {
                write!(f, "load {} <- {}", reg(target), self.address(*address))
            }
            Instr::LoadPointed { pointer, address } => {
                write!(f, "load [{}] <- {}", reg(pointer), self.address(*address))
            }
            Instr::Store { address, source, convert } => {
                write!(
                    f,
                    "store {} <- {}",
                    self.address(*address),
                    self.converted(*source, *convert)
                )
            }
            Instr::Copy(copy) => {
                write!(f, "copy {} <- {}", self.ranges(&copy.to), self.ranges(&copy.from))
            }
            Instr::Fill(fill) => write!(f, "fill {} <- {}", self.range(fill.to), src(&fill.value)),
            Instr::Random(random) => {
                let (to, tag) = (self.range(random.to), mnemonic(random.tag));
                write!(f, "random {to} <- {tag} below {}", src(&random.mul))
            }
            Instr::Seed { value } => write!(f, "seed {}", src(value)),
            Instr::Compare { first, second } => {
                write!(f, "compare {}, {}", src(first), src(second))
            }
            Instr::Jump { when: Condition::Always, to } => write!(f, "jump @{to}"),
            Instr::Jump { when, to } => write!(f, "jump @{to} if {}", mnemonic(when)),
            Instr::LocalCall(call) => {
                write!(f, "local_call @{}{}", call.entry, self.params(&call.params))?;
                self.named_ranges(f, "to", &call.to)
            }
            Instr::Return(from) => {
                f.write_str("return")?;
                self.named_ranges(f, "from", from)
            }
            Instr::Quit => f.write_str("quit"),
            Instr::Fail(message) => self.message(f, "fail", message),
            Instr::End => f.write_str("end"),
            Instr::Fork(fork) => {
                let name = if fork.waits { "call" } else { "fork" };
                write!(f, "{name} @{}{}", fork.entry, self.params(&fork.params))?;
                self.named_ranges(f, "clone", &fork.clone)?;
                self.named_ranges(f, "to", &fork.to)?;
                self.named_ranges(f, "count", fork.count.as_slice())?;
                self.placement(f, &fork.placement)
            }
            Instr::Join(None) => f.write_str("join"),
            Instr::Join(Some(range)) => write!(f, "join {}", self.range(**range)),
            Instr::Migrate(placement) => {
                f.write_str("migrate")?;
                self.placement(f, placement)
            }
            Instr::Checkpoint => f.write_str("checkpoint"),
            Instr::Put(put) => {
                write!(f, "put {} from={}", self.segment(&put.name), self.ranges(&put.from))?;
                match &put.takes {
                    Some(takes) => named(f, "takes", Some(src(takes))),
                    None => f.write_str(" takes=all"),
                }
            }
            Instr::Take(take) => {
                write!(f, "take {} to={}", self.segment(&take.name), self.ranges(&take.to))?;
                self.named_ranges(f, "count", take.count.as_slice())
            }
            Instr::Show(message) => self.message(f, "show", message),
            Instr::Input(input) => self.input(f, input),
            Instr::Output(output) => self.output(f, output),
            Instr::OutputShaped(shaped) => {
                self.output(f, &shaped.output)?;
                named(
                    f,
                    "shape",
                    (!shaped.shape.is_empty()).then(|| list(&shaped.shape, ",", src)),
                )?;
                named(f, "type", shaped.data_type.map(|it| it.to_string()))
            }
            Instr::Convert { conversion, target, source } => {
                let wrapping = if conversion.wraps { "wrapping_" } else { "" };
                let unsigned = if conversion.is_unsigned { "unsigned " } else { "" };
                write!(
                    f,
                    "{wrapping}to_{} {} <- {unsigned}{}",
                    conversion.to,
                    reg(target),
                    src(source)
                )
            }
            Instr::CompareUnsigned { first, second } => {
                write!(f, "compare_unsigned {}, {}", src(first), src(second))
            }
            Instr::LoadIndexed { target, cell } => {
                write!(f, "load {} <- {}", reg(target), self.indexed(**cell))
            }
            Instr::StoreIndexed { cell, source, convert } => {
                write!(f, "store {} <- {}", self.indexed(**cell), self.converted(*source, *convert))
            }
            Instr::Allocate { target, length, tag, data_type } => {
                let of = data_type.map_or(mnemonic(tag), |it| it.to_string());
                write!(f, "allocate {} <- {} of {of}", reg(target), src(length))
            }
            Instr::Free { pointer } => write!(f, "free {}", src(pointer)),
            Instr::ShowFormatted(show) => {
                write!(f, "show format={}", self.text(show.format))?;
                self.named_ranges(f, "from", &show.from)?;
                named(f, "newline", (!show.ends_line).then(|| "false".into()))
            }
            Instr::FailFormatted(fail) => {
                write!(f, "fail format={}", self.text(fail.format))?;
                self.named_ranges(f, "from", &fail.from)
            }
            Instr::RoundDecimal { target, source, digits } => {
                write!(f, "round_decimal {} <- {}, {}", reg(target), src(source), src(digits))
            }
            Instr::Shorten { target, source } => {
                write!(f, "shorten {} <- {}", reg(target), src(source))
            }
            Instr::Kernel(kernel) => {
                let group = |srcs: &[Src]| format!("({})", list(srcs, ", ", src));
                let (op, from) = (mnemonic(kernel.op), list(&kernel.from, ", ", |it| group(it)));
                let (to, shape) = (group(&kernel.to), group(&kernel.shape));
                write!(f, "{op} {to} <- {from} shape={shape} type={}", kernel.data_type)
            }
            Instr::Progress { done, total } => write!(f, "progress {}, {}", src(done), src(total)),
        }
    }

    fn output(self, f: &mut Formatter, output: &Output) -> fmt::Result {
        let (name, from) = (self.text(output.name), self.ranges(&output.from));
        write!(f, "output {name} from={from} columns={}", self.src(output.columns))
    }

    fn indexed(self, Indexed { start, length, at }: Indexed) -> String {
        format!("{} at {}", self.range(Range::Pointed { start, length }), self.src(at))
    }

    fn input(self, f: &mut Formatter, input: &Input) -> fmt::Result {
        write!(f, "input {} {}", self.text(input.name), mnemonic(input.tag))?;
        if let InputShape::Scalar { to, default } = input.shape {
            write!(f, " to={}", self.range(to))?;
            named(f, "default", default.map(|index| self.constant(index)))?;
        }
        if let Some(ArrayInput { start, count, columns, shape, axes, data_type }) = input.array() {
            match start {
                ArrayStart::At(at) => write!(f, " at={}", self.src(at))?,
                ArrayStart::Allocated(pointer) => write!(f, " pointer={}", self.reg(pointer))?,
            }
            for (name, reg) in [("count", count), ("columns", columns), ("axes", axes)] {
                named(f, name, reg.map(|reg| self.reg(reg)))?;
            }
            self.named_ranges(f, "shape", &shape)?;
            named(f, "type", data_type.map(|it| it.to_string()))?;
        }
        named(f, "help", input.help.map(|text| self.text(text)))
    }

    fn message(self, f: &mut Formatter, name: &str, message: &Message) -> fmt::Result {
        f.write_str(name)?;
        named(f, "text", message.text.map(|text| self.text(text)))?;
        named(f, "value", message.value.map(|src| self.src(src)))?;
        self.named_ranges(f, "from", &message.from)
    }

    fn placement(self, f: &mut Formatter, placement: &Placement) -> fmt::Result {
        [("node", placement.node), ("requires", placement.requires), ("rank", placement.rank)]
            .into_iter()
            .try_for_each(|(name, text)| named(f, name, text.map(|text| self.text(text))))
    }

    fn named_ranges(self, f: &mut Formatter, name: &str, ranges: &[Range]) -> fmt::Result {
        named(f, name, (!ranges.is_empty()).then(|| self.ranges(ranges)))
    }

    fn segment(self, name: &SegmentName) -> String {
        format!("{}({})", self.text(name.key), list(&name.at, ", ", |&src| self.src(src)))
    }

    fn params(self, params: &[Param]) -> String {
        let param = |param: &Param| {
            let source = self.converted(param.source, param.convert);
            match param.to {
                Place::Reg(reg) => format!("{} <- {source}", self.reg(reg)),
                Place::Cell(cell) => format!("m{cell} <- {source}"),
            }
        };
        format!("({})", list(params, ", ", param))
    }

    fn converted(self, source: Src, convert: UnaryOp) -> String {
        match convert {
            UnaryOp::Copy => self.src(source),
            _ => format!("{} {}", mnemonic(convert), self.src(source)),
        }
    }

    fn address(self, Address { base, offset }: Address) -> String {
        match offset.get() {
            Operand::Const(index) if self.0.constants[index as usize] == Value::int(0) => {
                format!("[{}]", self.src(base))
            }
            _ => format!("[{} + {}]", self.src(base), self.src(offset)),
        }
    }

    fn ranges(self, ranges: &[Range]) -> String {
        list(ranges, ",", |&range| self.range(range))
    }

    fn range(self, range: Range) -> String {
        let part = |part| match part {
            RangePart::Cell(cell) => format!("m{cell}"),
            RangePart::Src(src) => self.src(src),
        };
        match range {
            Range::Cells { first, last } if first == last => format!("m{first}"),
            Range::Cells { first, last } => format!("m{first}-m{last}"),
            Range::Registers { first, last } if first == last => self.reg(first),
            Range::Registers { first, last } => format!("{}-{}", self.reg(first), self.reg(last)),
            Range::Pointed { start, length } => format!("{}[{}]", part(start), part(length)),
            Range::Const(index) => self.constant(index),
        }
    }

    fn src(self, src: Src) -> String {
        match src.get() {
            Operand::Reg(reg) => self.reg(reg),
            Operand::Const(index) => self.constant(index),
        }
    }

    fn reg(self, reg: Reg) -> String {
        printable(self.0.register_name(reg).to_string().chars())
    }

    fn constant(self, index: u32) -> String {
        match self.0.constants[index as usize] {
            Value { tag: Tag::Text, bits } => self.text(bits as TextId),
            value => format!("#{}", self.0.display(value)),
        }
    }

    fn text(self, text: TextId) -> String {
        format!("{:?}", self.0.strings[text as usize])
    }
}

fn named(f: &mut Formatter, name: &str, value: Option<String>) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, " {name}={value}"))
}

fn list<T>(items: &[T], separator: &str, show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(separator)
}

/// A variant's name in snake case, so that no second list of operations has to be kept in step.
pub fn mnemonic(variant: impl fmt::Debug) -> String {
    heck::AsSnakeCase(format!("{variant:?}")).to_string()
}
