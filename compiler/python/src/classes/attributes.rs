//! Reading and assigning `value.name`.

use crate::flow::{has_members, resolved};
use crate::refusal::{Flow, suggestion};
use crate::translator::{Subject, Translator};
use crate::value::{ClassId, Form, Value};
use std::rc::Rc;

impl Translator<'_> {
    pub fn attribute(&mut self, object: &Value, name: &str) -> Flow<Value> {
        if has_members(object) {
            return self.split(object, &mut |this, member| this.attribute(&member, name));
        }
        if let Some(value) = self.find_attribute(object, name)? {
            return Ok(value);
        }
        if self.is_lazy(object) {
            let object = self.force(object.clone())?;
            return self.attribute(&object, name);
        }
        let (ty, class) = (self.type_name(object), self.class_of(object)?);
        let mut known = Vec::new();
        if let Value::Reference(object) = object {
            known = self.stored_fields(object.site);
        }
        let it = class.map(|class| &self.classes[class]);
        let members = it
            .into_iter()
            .flat_map(|it| it.members.names().chain(it.own.iter().chain(&it.fields).copied()));
        let help =
            suggestion(name, known.iter().map(|name| &**name).chain(Vec::from_iter(members)));
        match it.is_some_and(|it| it.is_library) {
            true if ty == "str" => self.wrong_type(
                format!("strings are not data in xvm, and have no `{name}`"),
                "use numbers, and format them when printing",
            ),
            true => self.wrong_type(
                format!("'{ty}' object has no attribute '{name}' in xvm"),
                help.unwrap_or("the manual's page on Python lists what there is".into()),
            ),
            false => self.wrong_type(
                format!("'{ty}' object has no attribute '{name}'"),
                help.unwrap_or_default(),
            ),
        }
    }

    /// A program must not reach what the library has only for itself.
    pub fn check_public(&mut self, object: &Value, name: &str) -> Flow<()> {
        for member in
            object.members().iter().filter(|_| !self.frame().is_library).collect::<Vec<_>>()
        {
            let is_hidden = match *member {
                Value::Module(module) if self.is_hidden(module, name)? => {
                    return self.missing_member(module, name);
                }
                _ if let Some(class) = self.class_of(member)? => {
                    let hidden = self.class_member(class, "__hidden__")?;
                    hidden
                        .iter()
                        .filter_map(Value::as_str)
                        .any(|names| names.split(' ').any(|it| it == name))
                }
                _ => false,
            };
            if is_hidden {
                return self.wrong_type(
                    format!("'{}' object has no attribute '{name}'", self.type_name(member)),
                    "",
                );
            }
        }
        Ok(())
    }

    pub fn find_attribute(&mut self, object: &Value, name: &str) -> Flow<Option<Value>> {
        match object {
            Value::Refused => return self.check_usable(object).map(|()| None),
            &Value::Module(module) => return self.module_attribute(module, name).map(Some),
            Value::Primitive(prefix) if prefix.is_empty() => {
                return Ok(Some(Value::Primitive(name.into())));
            }
            Value::Foreign(it) => {
                return Ok(Some(Value::Foreign(Rc::new((format!("{}.{name}", it.0), it.1)))));
            }
            &Value::Class(class) if name == "__name__" => {
                return Ok(Some(Value::str(self.classes[class].name)));
            }
            &Value::Compound(Form::Function(def), _) if name == "__name__" => {
                let own = self.defs[def].name;
                return Ok(Some(Value::str(if own == "lambda" { "<lambda>" } else { own })));
            }
            &Value::Class(class) => {
                return Ok(self.class_member(class, name)?.map(|member| match &member {
                    Value::Compound(Form::StaticMethod, function) => function[0].clone(),
                    Value::Compound(Form::ClassMethod, function) => {
                        Value::compound(Form::Method, [function[0].clone(), object.clone()])
                    }
                    _ => member,
                }));
            }
            Value::Compound(Form::Property, _) if name == "setter" => {
                return Ok(Some(Value::compound(
                    Form::Method,
                    [Value::Primitive("with_setter".into()), object.clone()],
                )));
            }
            &Value::Compound(Form::Record(class), ref fields) => {
                if let Some(position) =
                    self.classes[class].fields.iter().position(|&field| field == name)
                {
                    return Ok(fields.get(position).cloned());
                }
            }
            &Value::Reference(reference) => {
                if let Some(field) = self.load_field(reference, name)? {
                    return self.field_or_class_member(object, name, &field).map(Some);
                }
            }
            // Its methods may change it.
            Value::Compound(Form::List, _) => return Ok(None),
            _ => {}
        }
        self.special_method(object, name)
    }

    fn field_or_class_member(&mut self, object: &Value, name: &str, field: &Value) -> Flow<Value> {
        if !field.members().contains(&Value::Unbound) {
            return Ok(field.clone());
        }
        self.split_union(field, &mut |this, member| {
            if member != Value::Unbound {
                return Ok(member);
            }
            let class = this.declared_class(object).expect("only objects have fields");
            if this.field_options(class, name)?.is_none()
                && let Some(inherited) = this.special_method(object, name)?
            {
                return Ok(inherited);
            }
            let ty = this.type_name(object);
            this.raise("AttributeError", &format!("'{ty}' object has no attribute '{name}'"))
        })
    }

    /// What the value's class has under this name, bound to the value.
    pub fn special_method(&mut self, object: &Value, name: &str) -> Flow<Option<Value>> {
        let Some(class) = self.class_of(object)? else { return Ok(None) };
        let Some(member) = self.class_member(class, name)? else { return Ok(None) };
        let receiver = match object {
            Value::Compound(Form::List, _) => self.force(object.clone())?,
            _ => object.clone(),
        };
        self.bound_member(&member, class, receiver).map(Some)
    }

    fn bound_member(&mut self, member: &Value, class: ClassId, receiver: Value) -> Flow<Value> {
        Ok(match resolved(member) {
            function @ Value::Compound(Form::Function(_), _) => {
                Value::compound(Form::Method, [function.clone(), receiver])
            }
            Value::Compound(Form::Property, parts) => self.call_with(&parts[0], [receiver])?,
            Value::Compound(Form::StaticMethod, parts) => parts[0].clone(),
            Value::Compound(Form::ClassMethod, parts) => {
                Value::compound(Form::Method, [parts[0].clone(), Value::Class(class)])
            }
            other => other.clone(),
        })
    }

    pub fn set_attribute(&mut self, object: &Value, name: &str, value: Value) -> Flow<()> {
        self.check_usable(object)?;
        let value = self.force(value)?;
        let class = self.declared_class(object);
        match *resolved(object) {
            ref union @ Value::Union(..) => self
                .split_union(union, &mut |this, member| {
                    this.set_attribute(&member, name, value.clone()).map(|()| Value::None)
                })
                .map(drop),
            Value::Reference(reference)
                if class.is_some_and(|class| self.classes[class].is_library) =>
            {
                self.store_field(reference, name, &value)
            }
            Value::Reference(reference) => {
                let object = Value::Reference(reference);
                if let Some(setter) = self.special_method(&object, &format!("{name}="))? {
                    return self.call_with(&setter, [value]).map(drop);
                }
                let class = self.declared_class(&object).expect("only objects have attributes");
                if self.descends_from(class, "Frozen") {
                    return self
                        .raise("FrozenInstanceError", &format!("cannot assign to field '{name}'"));
                }
                if let Some(Value::Compound(Form::Property, _)) = self.class_member(class, name)? {
                    return self.wrong_type(format!("property '{name}' has no setter"), "");
                }
                self.store_field(reference, name, &value)
            }
            Value::Class(class) if self.classes[class].own.contains(name) && name != "__init__" => {
                self.store_class_member(class, name, &value)
            }
            Value::Module(module)
                if self.modules[module]
                    .scope
                    .as_ref()
                    .is_some_and(|it| it.locals.contains(name)) =>
            {
                let global = self.inferred_id(Subject::Global(module, name.into()));
                self.store_global(global, &value)
            }
            _ => {
                let help = match name {
                    "shape" => "write `a = a.reshape(…)`",
                    "real" | "imag" | "T" | "flat" => "assign to its elements, with `[...] =`",
                    _ if class.is_some_and(|class| self.classes[class].is_named_tuple) => {
                        "use `_replace`, or a dataclass"
                    }
                    _ => {
                        "only an object's fields, and what a class or a module defines, can be assigned"
                    }
                };
                self.refuse(
                    format!("`{name}` of a '{}' cannot be assigned", self.type_name(object)),
                    help,
                )
            }
        }
    }
}
