//! Makes an instruction of an element.
//!
//! A reader gives `None` for an attribute that is absent or wrong. Both are reported elsewhere, and
//! any error ends the compile, so each instruction reads all its attributes before it gives up.

mod arrays;
mod kernels;

use crate::element::{Element, Field};
use crate::literal::{self, BOOLEANS, TYPES};
use crate::operand::Scope;
use crate::problem::{Fallible, Problem};
use crate::suggest;
use crate::table::{Form, Key, Kind};
use xvm_bytecode::walk::Access::{self, Read, Write};
use xvm_bytecode::*;

/// The `id` that stands for any node.
const ANY_NODE: &str = "N00";

/// What `OPER`'s `command` is made of.
pub const OPERATORS: [(u8, BinaryOp); 5] = [
    (b'+', BinaryOp::Add),
    (b'-', BinaryOp::Sub),
    (b'*', BinaryOp::Mul),
    (b'/', BinaryOp::Div),
    (b'^', BinaryOp::Pow),
];

/// One element that is being turned into an instruction.
pub struct Lowering<'l, 'a, 'p> {
    pub element: &'l Element<'a>,
    pub scope: &'l mut Scope<'p>,
}

impl<'p> Lowering<'_, '_, 'p> {
    /// Destinations are left at 0 for the linker.
    #[inline]
    pub fn instruction(&mut self, params: Vec<Param>) -> Option<Instr> {
        Some(match self.element.definition.kind {
            Kind::Binary(op) => self.binary(op)?,
            Kind::Oper => self.oper()?,
            Kind::Unary(_) if self.element.get(Key::Digits).is_some() => {
                let (source, digits) = (self.src(Key::Source), self.src(Key::Digits));
                Instr::RoundDecimal {
                    target: self.target(source)?,
                    source: source?,
                    digits: digits?,
                }
            }
            Kind::Shorten => {
                let source = self.src(Key::Source);
                Instr::Shorten { target: self.target(source)?, source: source? }
            }
            Kind::Unary(op) => self.unary(Some(op), Key::Source)?,
            Kind::Conv => self.conv()?,
            Kind::Load => self.load()?,
            Kind::Store => self.store()?,
            Kind::Allocate => self.allocate()?,
            Kind::Free => Instr::Free { pointer: self.read(Key::Pointer, Scope::pointer)? },
            Kind::Copy => {
                let (to, from) = (self.ranges(Key::To, Write), self.ranges(Key::From, Read));
                Instr::Copy(Box::new(Transfer { to, from }))
            }
            Kind::Fill => {
                let (to, value) = (self.range(Key::To), self.src(Key::Value));
                Instr::Fill(Box::new(Fill { to: to?, value: value? }))
            }
            Kind::Random => {
                let (to, tag) =
                    (self.range(Key::To), self.number_type().map_or(Tag::Double, |it| it.0));
                let mul = self.read(Key::Mul, Scope::number_or_reg).unwrap_or_else(|| self.int(1));
                Instr::Random(Box::new(Random { to: to?, tag, mul }))
            }
            Kind::Seed => Instr::Seed { value: self.src(Key::Value)? },
            Kind::MatMul => self.product()?,
            Kind::Sort => self.sort()?,
            Kind::Fourier => self.fourier()?,
            Kind::Compare => {
                let (first, second) = self.src(Key::First).zip(self.src(Key::Second))?;
                Instr::Compare { first, second }
            }
            Kind::CompareUnsigned => {
                let (first, second) = self.src(Key::First).zip(self.src(Key::Second))?;
                Instr::CompareUnsigned { first, second }
            }
            Kind::Jump(when) => Instr::Jump { when, to: 0 },
            Kind::LocalCall => {
                let to = self.ranges(Key::To, Write);
                Instr::LocalCall(Box::new(LocalCall { entry: 0, params, to }))
            }
            Kind::Return => Instr::Return(Box::new(self.ranges(Key::From, Read))),
            Kind::Quit => Instr::Quit,
            Kind::Fail if self.element.get(Key::Format).is_some() => {
                Instr::FailFormatted(self.formatted(false)?)
            }
            Kind::Fail => Instr::Fail(self.message(Key::Message)),
            kind @ (Kind::Fork | Kind::Call) => Instr::Fork(Box::new(Fork {
                entry: 0,
                waits: kind == Kind::Call,
                params,
                clone: self.ranges(Key::Clone, Read),
                to: self.ranges(Key::To, Write),
                count: self.range(Key::Count),
                placement: self.placement(),
            })),
            Kind::Join => {
                Instr::Join(self.range(Key::To).or(self.range(Key::ToPointed)).map(Box::new))
            }
            Kind::Migrate => Instr::Migrate(Box::new(self.placement())),
            Kind::Checkpoint => Instr::Checkpoint,
            Kind::Put => {
                let (name, from) = (self.segment_name(), self.ranges(Key::From, Read));
                let takes = match self.element.get(Key::Takes) {
                    Some(field) if field.text.eq_ignore_ascii_case("all") => None,
                    _ => Some(self.src(Key::Takes).unwrap_or_else(|| self.int(1))),
                };
                Instr::Put(Box::new(Put { name: name?, from, takes }))
            }
            Kind::Take => {
                let (to, count) = (self.ranges(Key::To, Write), self.range(Key::Count));
                Instr::Take(Box::new(Take { name: self.segment_name()?, to, count }))
            }
            Kind::Show => self.show()?,
            Kind::Input => self.input()?,
            Kind::Output => self.output()?,
            Kind::Progress => {
                let (done, total) = self.src(Key::Done).zip(self.src(Key::Total))?;
                Instr::Progress { done, total }
            }
            Kind::Registers => {
                return self.read(Key::Names, |scope, names, _| scope.declare(names)).and(None);
            }
            Kind::Root
            | Kind::Param
            | Kind::Start
            | Kind::Struct
            | Kind::Label
            | Kind::Source
            | Kind::Line => return None,
        })
    }

    /// Of the root.
    pub fn has_escapes(&mut self) -> bool {
        self.keyword(Key::Escapes, &BOOLEANS).unwrap_or(false)
    }

    /// `cells` counts the parameters before this one that went into cells.
    pub fn param(&mut self, cells: &mut u32) -> Option<Param> {
        let to = self.reg(Key::To).map(Place::Reg).unwrap_or_else(|| {
            *cells += 1;
            Place::Cell(*cells)
        });
        let (source, convert) = self.stored_value()?;
        Some(Param { to, source, convert })
    }

    #[inline]
    fn binary(&mut self, op: BinaryOp) -> Option<Instr> {
        let (first, second) = (self.src(Key::First), self.src(Key::Second));
        let op = match (op, self.keyword(Key::Wrap, &BOOLEANS)) {
            (BinaryOp::Add, Some(true)) => BinaryOp::WrappingAdd,
            (BinaryOp::Sub, Some(true)) => BinaryOp::WrappingSub,
            (BinaryOp::Mul, Some(true)) => BinaryOp::WrappingMul,
            _ => op,
        };
        let rest = self.reg(Key::Rest);
        let (target, first, second) = (self.target(first)?, first?, second?);
        Some(match rest {
            Some(rest) => Instr::DivRem { quotient: target, rest, first, second },
            None => Instr::Binary { op, target, first, second },
        })
    }

    #[inline]
    fn unary(&mut self, op: Option<UnaryOp>, source: Key) -> Option<Instr> {
        let source = self.src(source);
        let target = match op {
            Some(UnaryOp::Copy) => self.reg(Key::Target),
            _ => self.target(source),
        };
        Some(Instr::Unary { op: op?, target: target?, source: source? })
    }

    fn conv(&mut self) -> Option<Instr> {
        let [wraps, is_unsigned] =
            [Key::Wrap, Key::Unsigned].map(|key| self.keyword(key, &BOOLEANS).unwrap_or(false));
        let to = match self.any_type(Key::To) {
            Some(Err(data_type)) => data_type,
            Some(Ok(UnaryOp::ToInt)) if is_unsigned => DataType::Int64,
            Some(Ok(UnaryOp::ToDouble)) if is_unsigned => DataType::Float64,
            Some(Ok(_)) if is_unsigned => {
                return self.fail(Problem::new("`unsigned` is for converting to a number"));
            }
            op => return self.unary(op.and_then(Result::ok), Key::Register),
        };
        let source = self.src(Key::Register);
        let conversion = Conversion { to, wraps, is_unsigned };
        Some(Instr::Convert { conversion, target: self.target(source)?, source: source? })
    }

    fn show(&mut self) -> Option<Instr> {
        let ends_line = self.keyword(Key::Newline, &BOOLEANS);
        if self.element.lacks(Key::Format) {
            return match ends_line {
                Some(_) => self.fail(self.element.missing(&[Key::Format])),
                None => Some(Instr::Show(self.message(Key::Text))),
            };
        }
        self.formatted(ends_line.unwrap_or(true)).map(Instr::ShowFormatted)
    }

    fn formatted(&mut self, ends_line: bool) -> Option<Box<Formatted>> {
        let Message { value, mut from, .. } = *self.message(Key::Text);
        from.extend(value.map(|value| match value.get() {
            Operand::Reg(reg) => Range::Registers { first: reg, last: reg },
            Operand::Const(index) => Range::Const(index),
        }));
        let values: Option<u64> = from.iter().map(|range| range.fixed_length()).sum();
        let values = values.filter(|&values| {
            values > 0 || self.element.lacks(Key::From) && self.element.lacks(Key::Register)
        });
        let format = self.read(Key::Format, |scope, text, _| match format::count_fields(text) {
            Ok(fields) if let Some(values) = values.filter(|&values| values != fields) => {
                Err(Problem::new(format!(
                    "the format's number of fields is {fields}, and that of the values is {values}"
                )))
            }
            Ok(_) => Ok(scope.pools.text(text)),
            Err(bad) => Err(Problem::new(bad.to_string())),
        })?;
        Some(Box::new(Formatted { format, from, ends_line }))
    }

    fn oper(&mut self) -> Option<Instr> {
        let mut fields: Vec<_> = self.element.operands.iter().collect();
        fields.sort_by_key(|(number, _)| number);
        let operands: Vec<_> =
            fields.iter().map(|(_, field)| self.parse(field, Scope::src)).collect();
        let ops = self.read(Key::Command, |_, text, form| operators(text, form));
        let target = self.target(operands.first().copied().flatten());
        let ops = ops.filter(|_| !self.element.is_damaged())?;
        if !fields.iter().map(|(number, _)| *number).eq(1..=ops.len() + 1) {
            let count = ops.len() + 1;
            return self.fail(Problem::new(format!(
                "this `command` needs `op1` to `op{count}`, once each"
            )));
        }
        let operands: Vec<_> = operands.into_iter().collect::<Option<_>>()?;
        let steps = ops.into_iter().zip(operands[1..].iter().copied()).collect();
        Some(Instr::Oper(Box::new(Oper { target: target?, first: operands[0], steps })))
    }

    /// Where a result goes: into its target, or else in place of the first operand.
    #[inline]
    fn target(&mut self, first: Option<Src>) -> Option<Reg> {
        if !self.element.lacks(Key::Target) || !self.element.lacks(Key::Result) {
            return self.reg(Key::Target).or(self.reg(Key::Result));
        }
        match first?.get() {
            Operand::Reg(reg) => Some(reg),
            Operand::Const(_) => self.fail(
                Problem::new("the result would replace the first operand, which is an immediate")
                    .help("add a `target`"),
            ),
        }
    }

    /// The value of a `STORE` or a `PARAM`, and its conversion.
    fn stored_value(&mut self) -> Option<(Src, UnaryOp)> {
        let element = self.element;
        let (from, conversion) =
            (self.src(Key::From), self.any_type(Key::Type).and_then(Result::ok));
        if element.get(Key::From).is_some() {
            if let Some(span) = element.text_span.clone() {
                self.scope
                    .problems
                    .add(Problem::new("`from` and a literal exclude each other").at(span));
            }
            return Some((from?, conversion.unwrap_or(UnaryOp::Copy)));
        }
        if element.lacks(Key::From) && element.lacks(Key::Type) {
            let keys = if element.text_span.is_some() {
                &[Key::Type][..]
            } else {
                &[Key::From, Key::Type]
            };
            return self.fail(element.missing(keys));
        }
        let text = element.text.trim_ascii();
        let value = match conversion.filter(|_| !element.is_damaged())? {
            UnaryOp::ToText => Ok(self.scope.pools.text_value(text)),
            _ if text.is_empty() => Err(Problem::new("expected `from`, or a literal as text")),
            UnaryOp::ToInt => number::parse(text, Tag::Int).map_err(Problem::from),
            UnaryOp::ToDouble => number::parse(text, Tag::Double).map_err(Problem::from),
            _ => literal::index(text).and_then(|index| {
                index.ok_or_else(|| literal::not_a("an index, such as `m20` or `r5`", text))
            }),
        };
        let span = element.text_span.as_ref().unwrap_or(&element.span);
        let value = self.scope.problems.check(value.map_err(|problem| problem.at(span.clone())))?;
        Some((self.scope.pools.immediate(value), UnaryOp::Copy))
    }

    fn message(&mut self, text: Key) -> Box<Message> {
        let (text, value) = (self.text(text), self.src(Key::Register));
        Box::new(Message { text, value, from: self.ranges(Key::From, Read) })
    }

    fn segment_name(&mut self) -> Option<SegmentName> {
        let at = self.read(Key::At, Scope::srcs).unwrap_or_default();
        Some(SegmentName { key: self.text(Key::Key)?, at })
    }

    fn placement(&mut self) -> Placement {
        let node = self.element.get(Key::Id).or(self.element.get(Key::Ip));
        let node = node.filter(|node| node.text != ANY_NODE);
        let [requires, rank] = [Key::Requires, Key::Rank].map(|key| {
            self.read(key, |scope, text, _| {
                let parsed = xvm_classad::parse(text);
                match parsed.map_or_else(|error| Some(error.to_string()), |expr| expr.bad_call()) {
                    None => Ok(scope.pools.text(text)),
                    Some(fault) => {
                        Err(Problem::new(format!("in this ClassAd expression, {fault}"))
                            .blame_typography(text))
                    }
                }
            })
        });
        Placement { node: node.map(|node| self.scope.pools.text(&node.text)), requires, rank }
    }

    /// A type that the attribute's form takes, as the conversion to it or else as an array's.
    fn any_type(&mut self, key: Key) -> Option<Result<UnaryOp, DataType>> {
        self.read(key, |_, text, form| {
            let named = TYPES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
            match (named, text.parse()) {
                (Some(&(_, op)), _) if literal::takes_type(form, op) => Ok(Ok(op)),
                (_, Ok(data_type)) if literal::takes_data_type(form, data_type) => {
                    Ok(Err(data_type))
                }
                (Some(_), _) => Err(literal::not_a(form.describe(), text)),
                _ => {
                    let closest = suggest::keyword(text, literal::type_names(form).into_iter());
                    Err(literal::not_a(form.describe(), text).suggest(closest))
                }
            }
        })
    }

    fn number_type(&mut self) -> Option<(Tag, Option<DataType>)> {
        Some(match self.any_type(Key::Type)? {
            Ok(UnaryOp::ToInt) => (Tag::Int, None),
            Ok(_) => (Tag::Double, None),
            Err(data_type) => (data_type.tag(), Some(data_type)),
        })
    }

    /// As [`Lowering::number_type`], with `int` and `double` as the widest of their kinds.
    fn data_type(&mut self) -> Option<DataType> {
        self.number_type().map(|types| match types {
            (_, Some(data_type)) => data_type,
            (Tag::Int, None) => DataType::Int64,
            _ => DataType::Float64,
        })
    }

    #[inline(always)]
    fn keyword<T: Copy>(&mut self, key: Key, keywords: &[(&str, T)]) -> Option<T> {
        self.read(key, |_, text, form| {
            let found = keywords.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
            found.map(|&(_, meaning)| meaning).ok_or_else(|| {
                let closest = suggest::keyword(text, keywords.iter().map(|&(name, _)| name));
                literal::not_a(form.describe(), text).suggest(closest)
            })
        })
    }

    #[inline(always)]
    fn reg(&mut self, key: Key) -> Option<Reg> {
        self.read(key, Scope::reg)
    }

    #[inline(always)]
    fn src(&mut self, key: Key) -> Option<Src> {
        self.read(key, Scope::src)
    }

    fn range(&mut self, key: Key) -> Option<Range> {
        self.ranges(key, Write).pop()
    }

    fn ranges(&mut self, key: Key, access: Access) -> Ranges {
        self.read(key, |scope, text, form| scope.ranges(text, form, access)).unwrap_or_default()
    }

    fn text(&mut self, key: Key) -> Option<TextId> {
        self.element.get(key).map(|field| self.scope.pools.text(&field.text))
    }

    fn int(&mut self, number: i64) -> Src {
        self.scope.pools.immediate(Value::int(number))
    }

    #[inline(always)]
    fn read<T>(&mut self, key: Key, parse: impl Parse<'p, T>) -> Option<T> {
        self.parse(self.element.get(key)?, parse)
    }

    #[inline]
    fn parse<T>(&mut self, field: &Field, parse: impl Parse<'p, T>) -> Option<T> {
        let parsed = parse(self.scope, &field.text, field.form);
        self.scope.problems.check(parsed.map_err(|problem| problem.at(field.span.clone())))
    }

    /// Reports a problem with the element as a whole.
    #[cold]
    fn fail<T>(&mut self, problem: Problem) -> Option<T> {
        self.scope.problems.add(problem.at(self.element.span.clone()));
        None
    }
}

trait Parse<'p, T>: FnOnce(&mut Scope<'p>, &str, Form) -> Fallible<T> {}

impl<'p, T, F: FnOnce(&mut Scope<'p>, &str, Form) -> Fallible<T>> Parse<'p, T> for F {}

fn operators(text: &str, form: Form) -> Fallible<Vec<BinaryOp>> {
    let operator = |symbol| {
        let found = OPERATORS.iter().find(|it| it.0 == symbol);
        found.map(|it| it.1).ok_or_else(|| literal::not_a(form.describe(), text))
    };
    text.bytes().filter(|byte| !byte.is_ascii_whitespace()).map(operator).collect()
}
