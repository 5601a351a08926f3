//! The primitives on types, functions and texts, which mostly need no code.

use super::Call;
use crate::flow::Keeps;
use crate::refusal::{Flow, reached};
use crate::translator::{Translator, digest};
use crate::value::{ClassId, Form, Sharing, Value};

impl Translator<'_> {
    fn class_argument(&self, call: &Call, position: usize) -> Flow<ClassId> {
        call.get(self, position, "a class", |it| {
            if let Value::Class(class) = it { Some(*class) } else { None }
        })
    }

    fn items_argument<'c>(&self, call: &Call<'c>, position: usize) -> Flow<&'c [Value]> {
        call.get(self, position, "a tuple", |it| self.items(it))
    }

    pub(super) fn reflection_primitive(&mut self, call: &Call) -> Flow<Option<Value>> {
        let first = call.1.first().unwrap_or(&Value::None);
        Ok(Some(match call.0 {
            "routine" | "lazy" | "unsplit" => {
                let def = call.get(self, 0, "a function", |it| {
                    if let &Value::Compound(Form::Function(def), _) = it { Some(def) } else { None }
                })?;
                match call.0 {
                    "routine" => self.defs[def].is_routine = true,
                    "lazy" => self.defs[def].keeps = Keeps::All,
                    _ => self.defs[def].splits = false,
                }
                first.clone()
            }
            "record" => {
                let class = self.class_argument(call, 0)?;
                self.classes[class].is_record = true;
                first.clone()
            }
            "inherit" => {
                let (class, base) = (self.class_argument(call, 0)?, self.class_argument(call, 1)?);
                if !self.is_subclass(class, base) {
                    self.classes[class].bases.push(base);
                }
                first.clone()
            }
            "named_tuple" => {
                let (name, base) = (
                    self.sources.keep(call.text(self, 0)?.to_string()),
                    self.class_argument(call, 1)?,
                );
                let names = call.1[2..]
                    .iter()
                    .filter_map(Value::as_str)
                    .flat_map(|names| names.split([',', ' ']));
                let fields = names
                    .filter(|name| !name.is_empty())
                    .map(|name| self.sources.keep(name.into()))
                    .collect();
                Value::Class(self.new_class(name, self.at, vec![base], fields))
            }
            "as_property" => Value::compound(Form::Property, [first.clone()]),
            "with_setter" => Value::compound(Form::Property, call.1.iter().cloned()),
            "as_static" => Value::compound(Form::StaticMethod, [first.clone()]),
            "as_class_method" => Value::compound(Form::ClassMethod, [first.clone()]),
            "refuse" | "wrong_type" => {
                let mut texts = call
                    .1
                    .iter()
                    .map(|text| self.quote(text).map(|(format, _)| plain_text(&format)));
                let (message, help) = (
                    texts.next().transpose()?.unwrap_or_default(),
                    texts.next().transpose()?.unwrap_or_default(),
                );
                return if call.0 == "refuse" {
                    self.refuse(message, help)
                } else {
                    self.wrong_type(message, help)
                };
            }
            "type_name" => Value::str(&self.type_name(first)),
            "is_constant" => Value::bool(first.leaves().is_empty()),
            "is_plain" => Value::bool(!first.any(&mut |it| matches!(it, Value::Reference(_)))),
            "is_unrolled" => Value::bool(self.items(first).is_some()),
            "is_shared" => Value::bool(first.any(
                &mut |it| matches!(it, Value::Reference(it) if it.sharing != Sharing::Private),
            )),
            "is_callable" => Value::bool(
                matches!(
                    first,
                    Value::Class(_) | Value::Compound(Form::Function(_) | Form::Method, _)
                ) || self.special_method(first, "__call__")?.is_some(),
            ),
            "is_instance" => {
                self.check_usable(first)?;
                let (class, classes) = (self.class_of(first)?, call.value(self, 1)?);
                Value::bool(classes.any(&mut |it| match it {
                    &Value::Class(other) => {
                        class.is_some_and(|class| self.is_subclass(class, other))
                    }
                    other => *other == Value::None && *first == Value::None,
                }))
            }
            "is_subclass" => {
                let class = self.class_argument(call, 0)?;
                Value::bool(call.value(self, 1)?.any(
                    &mut |it| matches!(it, &Value::Class(other) if self.is_subclass(class, other)),
                ))
            }
            "class_of" => self.class_of(first)?.map_or(Value::None, Value::Class),
            "is_library" => Value::bool(self.classes[self.class_argument(call, 0)?].is_library),
            "has" => {
                let (class, name) = (self.class_of(first)?, call.text(self, 1)?);
                Value::bool(
                    class
                        .map(|class| self.class_member(class, name))
                        .transpose()?
                        .flatten()
                        .is_some(),
                )
            }
            "get" => self.attribute(first, call.text(self, 1)?)?,
            "unrolled" => Value::tuple((0..call.constant(self, 0)?).map(Value::int)),
            "count" => Value::int(self.items_argument(call, 0)?.len() as i64),
            "tuple_of" => self.unroll(first)?.map_or(Value::None, Value::tuple),
            "list_of" => Value::compound(Form::List, self.items_argument(call, 0)?.iter().cloned()),
            "unknown" => self.fresh(&first.general_type()),
            "known_texts" => Value::tuple(self.kept_texts.iter().cloned().map(Value::Str)),
            "force" => self.force(first.clone())?,
            "result_of" => {
                let checkpoint = self.checkpoint();
                let result = reached(self.call_with(first, []));
                self.roll_back(&checkpoint);
                // One that always raises has no type, and any will do.
                result?.map_or(Value::float(0.0), |result| result.general_type())
            }
            "make" => Value::compound(
                Form::Record(self.class_argument(call, 0)?),
                call.1[1..].iter().cloned(),
            ),
            "field_names" => Value::tuple(match (first, self.declared_class(first)) {
                (_, Some(class))
                    if self.classes[class].is_record || self.descends_from(class, "Dataclass") =>
                {
                    self.classes[class].fields.iter().map(|name| Value::str(name)).collect()
                }
                (Value::Reference(object), _) => {
                    Vec::from_iter(self.stored_fields(object.site).into_iter().map(Value::Str))
                }
                _ => {
                    return self
                        .wrong_type(format!("a '{}' has no fields", self.type_name(first)), "");
                }
            }),
            "field_if_set" => {
                let name = call.text(self, 1)?;
                let field = match *first {
                    Value::Reference(object) => self.load_field(object, name)?.unwrap_or_default(),
                    Value::Compound(Form::Record(class), ref fields) => {
                        let mut names = self.classes[class].fields.iter();
                        let position = names.position(|field| *field == &**name);
                        position.map(|position| fields[position].clone()).unwrap_or_default()
                    }
                    _ => Value::Unbound,
                };
                match field.members().contains(&Value::Unbound) {
                    true => self.split_union(&field, &mut |_, member| {
                        Ok(Value::tuple(Some(member).filter(|it| *it != Value::Unbound)))
                    })?,
                    false => Value::tuple([field]),
                }
            }
            "rebuild" | "rebuild_some" => self.rebuild(call)?,
            "text" => crate::text::joined(call.1.iter().cloned()),
            "pieces" => match first {
                Value::Compound(Form::Text | Form::Choice, pieces) => {
                    Value::Compound(Form::Tuple, pieces.clone())
                }
                _ => Value::tuple([
                    first.clone(),
                    Value::str(&crate::text::repr(call.text(self, 0)?)),
                ]),
            },
            "is_pattern" => Value::bool(matches!(first, Value::Compound(Form::Text, _))),
            "characters" => Value::tuple(
                call.text(self, 0)?.chars().map(|c| Value::str(c.encode_utf8(&mut [0; 4]))),
            ),
            "string_method" => self.string_method(call)?,
            "parse_float" => call.text(self, 0)?.trim().parse().map_or(Value::None, Value::float),
            "format_text" => {
                let pair = |pair: &Value| {
                    self.items(pair)
                        .and_then(|pair| Some((pair[0].as_str()?.clone(), pair[1].clone())))
                };
                let keywords =
                    Vec::from_iter(self.items_argument(call, 2)?.iter().filter_map(pair));
                self.brace_format(call.text(self, 0)?, self.items_argument(call, 1)?, &keywords)?
            }
            "show" => {
                let format = call.text(self, 0)?;
                match &call.1[1..] {
                    [Value::Str(text)] if &**format == "{}" => {
                        self.show(&crate::text::escaped(text), &[])?
                    }
                    values => self.show(format, values)?,
                }
                Value::None
            }
            _ => return Ok(None),
        }))
    }

    fn string_method(&self, call: &Call) -> Flow<Value> {
        let (name, text) = (&**call.text(self, 0)?, &**call.text(self, 1)?);
        let other = call.1.get(2).map(|_| call.text(self, 2)).transpose()?;
        Ok(match (name, other.filter(|_| call.1.len() == 3), call.1.len()) {
            ("startswith", Some(part), _) => Value::bool(text.starts_with(&**part)),
            ("endswith", Some(part), _) => Value::bool(text.ends_with(&**part)),
            ("removeprefix", Some(part), _) => {
                Value::str(text.strip_prefix(&**part).unwrap_or(text))
            }
            ("isdigit", _, 2) if text.is_ascii() => {
                Value::bool(xvm_bytecode::number::is_digits(text))
            }
            ("lower", _, 2) => Value::str(&text.to_lowercase()),
            ("upper", _, 2) => Value::str(&text.to_uppercase()),
            ("strip", _, 2) => Value::str(text.trim()),
            _ => {
                return self.refuse(
                    format!("`{name}` does not take these arguments in xvm"),
                    "write the string out",
                );
            }
        })
    }

    /// An instance with these fields, made without its `__init__`.
    fn rebuild(&mut self, call: &Call) -> Flow<Value> {
        let (class, names, values) = (
            self.class_argument(call, 0)?,
            self.items_argument(call, 1)?,
            self.items_argument(call, 2)?,
        );
        let field = |this: &Self, value: &Value| match call.0 {
            "rebuild" => value.clone(),
            _ => this.optional(value),
        };
        if self.classes[class].is_record {
            return Ok(Value::compound(
                Form::Record(class),
                values.iter().map(|it| field(self, it)),
            ));
        }
        let key = digest((self.here(), self.digest_without_sites(&call.1[2], 2)));
        let object = self.new_instance(class, key);
        let names = Vec::from_iter(names.iter().filter_map(Value::as_str).map(|name| &**name));
        for (name, value) in names.iter().zip(values) {
            let mut store = |this: &mut Self, value: Value| {
                this.store_field(object, name, &field(this, &value)).map(|()| Value::None)
            };
            match call.0 {
                "rebuild" => store(self, value.clone())?,
                _ => self.split_union(value, &mut store)?,
            };
        }
        for name in self.classes[class].sure_fields.clone() {
            if !names.contains(&name) {
                self.store_field(object, name, &Value::Unbound)?;
            }
        }
        Ok(Value::Reference(object))
    }
}

/// A format as a message, with `…` for each number that is not known yet.
fn plain_text(format: &str) -> String {
    let part = |part| if let xvm_bytecode::format::Part::Text(text) = part { text } else { "…" };
    xvm_bytecode::format::parts(format).flatten().map(part).collect()
}
