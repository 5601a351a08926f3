//! Strings. They exist only when compiling, as constants and as patterns for what is printed.

use crate::emit::when;
use crate::ir::{Action, Operand, Word};
use crate::refusal::Flow;
use crate::translator::Translator;
use crate::value::{Form, Kind, Scalar, Value};
use ruff_python_ast::{CmpOp, ConversionFlag, ExprFString, FStringPart, InterpolatedStringElement};
use std::rc::Rc;
use xvm_bytecode::{BinaryOp, Condition, Tag, format};

const TEXT: &str = "xvmlib.builtins.text";

/// An exception's message while it is collected from what would be printed.
pub struct Quotation {
    format: String,
    operands: Vec<Operand>,
    branching: usize,
}

/// As a format that shows just this.
pub fn escaped(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

pub fn repr(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let escape = |c: char| match c {
        '\n' | '\r' | '\t' | '\\' => c.escape_default().to_string(),
        _ if c == quote => format!("\\{c}"),
        _ if c.is_control() || c != ' ' && c.is_whitespace() && c <= '\u{ff}' => {
            format!("\\x{:02x}", u32::from(c))
        }
        _ if c != ' ' && c.is_whitespace() => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    };
    format!("{quote}{}{quote}", String::from_iter(text.chars().map(escape)))
}

/// One text of all these, with neighbouring constants made one.
pub fn joined(parts: impl IntoIterator<Item = Value>) -> Value {
    let mut pieces = Vec::<Value>::new();
    for part in parts {
        let inner = if let Value::Compound(Form::Text, inner) = &part {
            inner.to_vec()
        } else {
            vec![part]
        };
        for piece in inner {
            match (pieces.last_mut(), &piece) {
                (Some(Value::Str(last)), Value::Str(more)) => {
                    *last = format!("{last}{more}").into()
                }
                (_, Value::Str(more)) if more.is_empty() => {}
                _ => pieces.push(piece),
            }
        }
    }
    match &pieces[..] {
        [] => Value::str(""),
        [Value::Str(_) | Value::Compound(Form::Choice, _)] => pieces.remove(0),
        _ => Value::compound(Form::Text, pieces),
    }
}

/// A field's specification, with `{}` for each value that is known only at run time.
#[derive(Default)]
struct Specification {
    text: String,
    values: Vec<Value>,
}

impl Specification {
    fn push(&mut self, value: Value) {
        match (value.as_str(), value.as_int()) {
            (Some(text), _) => self.text += text,
            (_, Some(number)) => self.text += &number.to_string(),
            _ => {
                self.text += "{}";
                self.values.push(value);
            }
        }
    }
}

impl<'a> Translator<'a> {
    fn text_word(&mut self, text: &str) -> Operand {
        let position =
            self.texts.get_index_of(text).unwrap_or_else(|| self.texts.insert_full(text.into()).0);
        Operand::Const(Word { tag: Tag::Text, bits: position as u64 })
    }

    /// A constant as one of several strings.
    pub fn choice(&mut self, text: &str) -> Value {
        self.note_ranked(text);
        if self.routine.frames.get(self.routine.frame).is_some_and(|frame| !frame.is_library) {
            self.kept_texts.insert(text.into());
        }
        Value::compound(
            Form::Choice,
            [text, &repr(text)].map(|text| Value::scalar(Kind::Text, self.text_word(text))),
        )
    }

    fn text_scalar(&mut self, value: &Value) -> Option<Scalar> {
        match value {
            Value::Str(text) => Some(Scalar::new(Kind::Text, self.text_word(text))),
            Value::Compound(Form::Choice, parts) => parts[0].as_scalar(),
            _ => value.as_scalar(),
        }
    }

    fn note_ranked(&mut self, text: &str) {
        if !self.ranked_texts.contains(text) {
            self.ranked_texts.insert(text.into());
            self.pass.is_stale |= self.pass.ranks_texts;
        }
    }

    /// Its place in the order of all that it may be.
    fn rank(&mut self, text: Scalar) -> Scalar {
        self.pass.ranks_texts = true;
        let mut rank = Operand::int(0);
        for (position, known) in (0..).zip(self.ranked_texts.clone()) {
            let known = Scalar::new(Kind::Text, self.text_word(&known));
            let is_it = self.test(when(Condition::Equal), text, known);
            let term = self.int_op(BinaryOp::Mul, is_it, Operand::int(position));
            rank = self.int_op(BinaryOp::Add, rank, term);
        }
        crate::emit::int(rank)
    }

    pub fn compare_texts(&mut self, op: CmpOp, a: &Value, b: &Value) -> Flow<Value> {
        let condition = crate::numbers::condition(op.as_str());
        match (a, b, self.text_scalar(a).zip(self.text_scalar(b))) {
            (Value::Str(a), Value::Str(b), _) => Ok(Value::bool(condition.between(a, b))),
            (.., Some((a, b))) if matches!(op, CmpOp::Eq | CmpOp::NotEq) => {
                Ok(Value::scalar(Kind::Bool, self.test(when(condition), a, b)))
            }
            (.., Some((first, second))) => {
                [a, b].into_iter().filter_map(Value::as_str).for_each(|it| self.note_ranked(it));
                let [a, b] = [first, second].map(|text| self.rank(text));
                Ok(Value::scalar(Kind::Bool, self.test(when(condition), a, b)))
            }
            _ => self.refuse(
                "strings are not data in xvm: only constants can be compared",
                "compare the numbers instead",
            ),
        }
    }

    /// `conversion` is `s`, `r`, `d` for an int, `f` for a float, or empty.
    fn field(
        &mut self,
        value: Value,
        conversion: &str,
        specification: Specification,
    ) -> Flow<Value> {
        self.check_usable(&value)?;
        match &value {
            _ if !specification.text.is_empty() => {}
            Value::Str(text) if conversion == "r" => return Ok(Value::str(&repr(text))),
            Value::Str(_) if conversion != "d" && conversion != "f" => return Ok(value),
            Value::Big(_) if conversion != "f" => _ = self.real(&value, Kind::Int)?,
            Value::Scalar(Scalar { kind: Kind::Int, .. })
                if let Some(int) = value.as_int().filter(|_| self.frame().is_library) =>
            {
                return Ok(Value::str(&int.to_string()));
            }
            _ => {}
        }
        let rest = [
            Value::str(conversion),
            Value::str(&specification.text),
            Value::tuple(specification.values),
        ];
        self.call_library(TEXT, "field", [value].into_iter().chain(rest))
    }

    pub fn f_string(&mut self, it: &'a ExprFString) -> Flow<Value> {
        let mut parts = Vec::new();
        for part in it.value.iter() {
            let FStringPart::FString(part) = part else {
                parts.extend(part.as_literal().map(|literal| Value::str(&literal.value)));
                continue;
            };
            for element in &part.elements {
                let InterpolatedStringElement::Interpolation(element) = element else {
                    parts.extend(element.as_literal().map(|literal| Value::str(&literal.value)));
                    continue;
                };
                let (value, mut specification) =
                    (self.forced(&element.expression)?, Specification::default());
                for inner in element.format_spec.iter().flat_map(|it| &it.elements) {
                    specification.push(match inner {
                        InterpolatedStringElement::Literal(literal) => Value::str(&literal.value),
                        InterpolatedStringElement::Interpolation(inner) => {
                            self.forced(&inner.expression)?
                        }
                    });
                }
                parts.extend(element.debug_text.as_ref().map(|text| Value::str(text.as_str())));
                let conversion = match element.conversion {
                    ConversionFlag::Str => "s",
                    ConversionFlag::None
                        if element.debug_text.is_none() || element.format_spec.is_some() =>
                    {
                        ""
                    }
                    _ => "r",
                };
                parts.push(
                    self.within(element.range, |this| {
                        this.field(value, conversion, specification)
                    })?,
                );
            }
        }
        Ok(joined(parts))
    }

    /// `format % arguments`.
    pub fn percent_format(&mut self, format: &str, arguments: &Value) -> Flow<Value> {
        let arguments = self.force(arguments.clone())?;
        let mut values =
            self.items(&arguments).map_or(vec![arguments.clone()], <[Value]>::to_vec).into_iter();
        let (mut parts, mut rest) = (Vec::new(), format);
        while let Some((before, after)) = rest.split_once('%') {
            let length =
                after.find(|c: char| !"-+ #0123456789.*lh".contains(c)).unwrap_or(after.len());
            let (options, kind) = (
                after[..length].trim_end_matches(['l', 'h']),
                after[length..].chars().next().unwrap_or('?'),
            );
            rest = after.get(length + kind.len_utf8()..).unwrap_or("");
            parts.push(Value::str(before));
            let size = options.trim_start_matches(['-', '+', ' ', '#', '0']);
            let flags = &options[..options.len() - size.len()];
            let (conversion, kind) = match kind {
                '%' => {
                    parts.push(Value::str("%"));
                    continue;
                }
                's' | 'r' => (if kind == 's' { "s" } else { "r" }, String::new()),
                'd' | 'i' | 'u' if !size.contains('.') => ("d", "d".into()),
                'x' | 'X' | 'o' if !size.contains('.') => ("", kind.into()),
                'e' | 'E' | 'f' | 'F' | 'g' | 'G' => ("f", kind.into()),
                _ => {
                    return self.refuse(
                        format!("the format `%{options}{kind}` is not supported"),
                        "use an f-string",
                    );
                }
            };
            let (is_left, is_number) = (flags.contains('-'), !kind.is_empty());
            let has = |flag: char| flags.contains(flag) && is_number;
            let pieces = [
                ("<", is_left),
                (">", !is_left && !is_number && !size.is_empty()),
                ("+", has('+')),
                (" ", has(' ') && !has('+')),
                ("#", has('#')),
                ("0", has('0') && !is_left),
            ];
            let mut specification = Specification {
                text: pieces.iter().filter(|it| it.1).map(|it| it.0).collect(),
                values: Vec::new(),
            };
            let mut next = |this: &Self| {
                values.next().map_or_else(
                    || this.wrong_type("not enough arguments for format string", ""),
                    Ok,
                )
            };
            for c in size.chars().chain(size.ends_with('.').then_some('0')).chain(kind.chars()) {
                specification.push(if c == '*' { next(self)? } else { Value::str(&c.to_string()) });
            }
            let value = next(self)?;
            parts.push(
                self.along(parts.len(), |this| this.field(value, conversion, specification))?,
            );
        }
        if values.next().is_some() {
            return self.wrong_type("not all arguments converted during string formatting", "");
        }
        Ok(joined(parts.into_iter().chain([Value::str(rest)])))
    }

    /// `format.format(…)`.
    pub fn brace_format(
        &mut self,
        format: &str,
        positional: &[Value],
        keywords: &[(Rc<str>, Value)],
    ) -> Flow<Value> {
        let (mut parts, mut rest, mut automatic) = (Vec::new(), format, 0..);
        let mut argument = |this: &mut Self, path: &str| {
            let mut names = path.split('.');
            let name = names.next().unwrap_or("");
            let found = match if name.is_empty() { automatic.next() } else { name.parse().ok() } {
                Some(position) => positional.get(position),
                None => {
                    keywords.iter().find(|keyword| &*keyword.0 == name).map(|keyword| &keyword.1)
                }
            };
            match found {
                Some(value) => {
                    names.try_fold(value.clone(), |value, name| this.attribute(&value, name))
                }
                None => this.wrong_type(
                    format!("the format has no argument for `{{{path}}}`"),
                    "an f-string can hold any expression",
                ),
            }
        };
        while let Some(start) = rest.find(['{', '}']) {
            let (before, after) = rest.split_at(start);
            parts.push(Value::str(before));
            if after.starts_with("{{") || after.starts_with("}}") {
                parts.push(Value::str(&after[..1]));
                rest = &after[2..];
                continue;
            }
            let mut depth = 0;
            let end = after.find(|c| {
                depth += i32::from(c == '{') - i32::from(c == '}');
                depth <= 0
            });
            let Some(end) = end.filter(|&end| end > 0) else {
                return self
                    .wrong_type("this format has a lone brace", "write it twice to show it");
            };
            let (name, mut pattern) = after[1..end].split_once(':').unwrap_or((&after[1..end], ""));
            let (name, conversion) = name.split_once('!').unwrap_or((name, ""));
            let (value, mut specification) = (argument(self, name)?, Specification::default());
            while let Some(((before, name), after)) =
                pattern.split_once('}').and_then(|(it, after)| Some((it.split_once('{')?, after)))
            {
                specification.text += before;
                specification.push(argument(self, name)?);
                pattern = after;
            }
            specification.text += pattern;
            parts.push(self.along(parts.len(), |this| {
                this.field(value, if conversion == "a" { "r" } else { conversion }, specification)
            })?);
            rest = &after[end + 1..];
        }
        Ok(joined(parts.into_iter().chain([Value::str(rest)])))
    }

    pub fn show(&mut self, format: &str, values: &[Value]) -> Flow<()> {
        let scalars: Option<Vec<Scalar>> =
            values.iter().map(|value| self.text_scalar(value)).collect();
        let operands = match (format::count_fields(format), scalars) {
            (Ok(_), Some(scalars)) => Vec::from_iter(scalars.into_iter().map(Scalar::operand)),
            (Err(bad), _) => return self.wrong_type(bad.to_string(), ""),
            _ => return self.wrong_type(format!("the format `{format}` needs numbers"), ""),
        };
        match &mut self.routine.quotation {
            Some(quotation) if quotation.branching == self.routine.branching => {
                quotation.format += format;
                quotation.operands.extend(operands);
            }
            _ if self.routine.context.is_quoting => self.elide_quotation(),
            _ if format.is_empty() => {}
            _ => self.emit(Action::Show(format.into()), &operands, &[]),
        }
        Ok(())
    }

    /// A message is one format, so it cannot have a part that needs a loop, such as a list.
    pub fn elide_quotation(&mut self) {
        if let Some(quotation) =
            self.routine.quotation.as_mut().filter(|it| !it.format.ends_with("..."))
        {
            quotation.format += "...";
        }
    }

    /// The format and the operands that would print the value.
    pub fn quote(&mut self, value: &Value) -> Flow<(String, Vec<Operand>)> {
        if let Value::Str(text) = value {
            return Ok((escaped(text), Vec::new()));
        }
        let quotation = Quotation {
            format: String::new(),
            operands: Vec::new(),
            branching: self.routine.branching,
        };
        let outer = (
            self.routine.quotation.replace(quotation),
            std::mem::replace(&mut self.routine.context.is_quoting, true),
        );
        let flow = self.call_library(TEXT, "show_value", [value.clone(), Value::bool(false)]);
        self.routine.context.is_quoting = outer.1;
        let quotation = std::mem::replace(&mut self.routine.quotation, outer.0)
            .expect("it is the one from above");
        flow.map(|_| (quotation.format, quotation.operands))
    }
}
