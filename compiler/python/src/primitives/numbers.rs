//! The primitives on numbers.

use super::Call;
use crate::emit::{natural, when};
use crate::ir::{Action, Comparison, Operand};
use crate::refusal::Flow;
use crate::translator::Translator;
use crate::value::{Category, Fact, Form, Kind, Scalar, Value};
use std::sync::LazyLock;
use xvm_bytecode::{BinaryOp, Condition, Conversion, DataType, Tag, UnaryOp};

static INSTRUCTIONS: LazyLock<foldhash::HashMap<String, Result<BinaryOp, UnaryOp>>> =
    LazyLock::new(|| {
        let binary = BinaryOp::ALL.iter().map(|&op| (format!("{op:?}"), Ok(op)));
        binary.chain(UnaryOp::ALL.iter().map(|&op| (format!("{op:?}"), Err(op)))).collect()
    });

/// The Python type with the same bits.
fn plain(kind: Kind) -> Kind {
    match kind {
        Kind::Number | Kind::Pointer => kind,
        _ if kind.tag() == Tag::Double => Kind::Float,
        _ => Kind::Int,
    }
}

impl Translator<'_> {
    fn kind_argument(&self, call: &Call, position: usize) -> Flow<Kind> {
        call.get(self, position, "the name of a number's type", |name| Kind::named(name.as_str()?))
    }

    pub(super) fn number_primitive(&mut self, call: &Call) -> Flow<Option<Value>> {
        Ok(Some(match call.0 {
            "instruction" => self.instruction(call)?,
            "raw" => {
                let scalar = call.scalar(self, 0)?;
                let fact = if scalar.fact == Fact::Unknown && scalar.is_natural() {
                    Fact::Natural
                } else {
                    scalar.fact
                };
                Value::Scalar(Scalar { kind: plain(scalar.kind), fact, ..scalar })
            }
            "typed" => Value::Scalar(Scalar {
                kind: self.kind_argument(call, 0)?,
                ..call.scalar(self, 1)?
            }),
            "convert" => {
                let (to, wraps) = (self.kind_argument(call, 1)?, call.constant(self, 2)? != 0);
                call.get(self, 0, "a real number", |it| {
                    crate::numbers::kind_of(it).filter(|it| it.category() < Category::Complex)
                })?;
                let scalar = self.real(&call.1[0], to)?;
                let is_unsigned = scalar.kind == Kind::Numpy(DataType::UInt64);
                match to.data_type().filter(|_| {
                    to.category() < Category::Float && scalar.kind.promote(to) != to
                        || scalar.kind.data_type().is_none()
                }) {
                    Some(data_type)
                        if wraps
                            && to.category() == Category::Int
                            && (data_type != DataType::Int64 || scalar.kind != Kind::Int) =>
                    {
                        Value::scalar(
                            to,
                            self.convert_op(
                                Conversion { to: data_type, wraps, is_unsigned },
                                scalar.operand(),
                            ),
                        )
                    }
                    _ => Value::Scalar(self.convert(scalar, to)),
                }
            }
            "compare" | "is_below" => {
                let (comparison, first) = match call.0 {
                    "compare" => (when(crate::numbers::condition(call.text(self, 0)?)), 1),
                    _ => (Comparison { when: Condition::Less, is_unsigned: true }, 0),
                };
                Value::scalar(
                    Kind::Bool,
                    self.test(comparison, call.scalar(self, first)?, call.scalar(self, first + 1)?),
                )
            }
            "promote" => Value::str(
                self.kind_argument(call, 0)?.promote(self.kind_argument(call, 1)?).name(),
            ),
            "make_complex" => {
                let (kind, parts) =
                    (self.kind_argument(call, 0)?, [call.scalar(self, 1)?, call.scalar(self, 2)?]);
                Value::compound(
                    Form::Complex(kind),
                    parts.map(|part| Value::Scalar(self.convert(part, kind.part()))),
                )
            }
            "parts" => call.get(self, 0, "a complex number", |it| match it {
                Value::Compound(Form::Complex(_), parts) => {
                    Some(Value::Compound(Form::Tuple, parts.clone()))
                }
                _ => None,
            })?,
            "fixed" => call.value(self, 0)?.map(&mut |leaf| {
                if let crate::value::Leaf::Scalar(scalar) = leaf {
                    scalar.fact = scalar.constant().map_or(scalar.fact, Fact::Fixed);
                }
            }),
            "natural" => match call.scalar(self, 0)? {
                scalar if scalar.fact == Fact::Unknown => {
                    Value::Scalar(Scalar { fact: Fact::Natural, ..scalar })
                }
                scalar => Value::Scalar(scalar),
            },
            "is_natural" => Value::bool(call.scalar(self, 0)?.is_natural()),
            "round_decimal" => Value::scalar(
                Kind::Float,
                self.compute(Action::RoundDecimal, &call.operands(self, 0..2)?),
            ),
            "shorten" => Value::scalar(
                Kind::Float,
                self.compute(Action::Shorten, &call.operands(self, 0..1)?),
            ),
            "entropy" => natural(self.compute(Action::Random, &[])),
            "is_wrapping" => Value::bool(self.routine.context.wraps),
            "wrapping" => self.call_library("xvmlib.builtins.operators", "Wrapping", [])?,
            _ => return Ok(None),
        }))
    }

    fn instruction(&mut self, call: &Call) -> Flow<Value> {
        let op = *call
            .get(self, 0, "an instruction's name", |name| INSTRUCTIONS.get(&**name.as_str()?))?;
        let scalars = (1..2 + usize::from(op.is_ok()))
            .map(|position| call.scalar(self, position))
            .collect::<Flow<Vec<_>>>()?;
        // Each number is tried as an int and as a float.
        let result_tag = |number: Tag| {
            let tag = |position: usize| {
                if scalars[position].kind == Kind::Number {
                    number
                } else {
                    scalars[position].kind.tag()
                }
            };
            match op {
                Ok(op) => op.typing(tag(0), tag(1)).map(|typing| match typing {
                    xvm_bytecode::arith::Typing::Ints { result, .. } => result,
                    xvm_bytecode::arith::Typing::Doubles => Tag::Double,
                }),
                Err(op) => op.result_tag(tag(0)),
            }
        };
        let kind = match (result_tag(Tag::Int), result_tag(Tag::Double)) {
            (Some(Tag::Int), Some(Tag::Double)) => Kind::Number,
            (Some(Tag::Int), _) => Kind::Int,
            (Some(Tag::Double), _) => Kind::Float,
            (Some(Tag::Cell), _) => Kind::Pointer,
            _ => return self.wrong_type("an int is needed here, not a float", ""),
        };
        let operands = Vec::from_iter(scalars.iter().map(|scalar| scalar.operand()));
        Ok(Value::scalar(
            kind,
            match op {
                Ok(BinaryOp::Add) if kind == Kind::Pointer && operands[1] == Operand::int(0) => {
                    operands[0]
                }
                Ok(op) => self.binary_op(op, operands[0], operands[1]),
                Err(op) => self.unary_op(op, operands[0]),
            },
        ))
    }
}
