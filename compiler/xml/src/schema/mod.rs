//! An XML Schema of the language, made from the [table](crate::table), for editors.

mod hover;

use crate::literal::{BOOLEANS, type_names};
use crate::table::{Attribute, COLUMN, Definition, ELEMENTS, Form, Key, Kind, Need};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesStart, BytesText, Event};
use std::io::{self, Write};

/// How many of `OPER`'s operands an editor offers. More are allowed.
const OFFERED_OPERANDS: usize = 8;

/// Writes an XSD 1.0 document.
pub fn write_schema(out: &mut dyn Write) -> io::Result<()> {
    let mut schema = Schema(Writer::new_with_indent(out, ' ', 2));
    schema.0.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    schema.tag("xs:schema", &[("xmlns:xs", "http://www.w3.org/2001/XMLSchema")], |schema| {
        schema.elements(|kind| kind == Kind::Root)
    })?;
    schema.0.into_inner().write_all(b"\n")
}

struct Schema<'a>(Writer<&'a mut dyn Write>);

impl Schema<'_> {
    fn elements(&mut self, wanted: fn(Kind) -> bool) -> io::Result<()> {
        ELEMENTS.iter().filter(|element| wanted(element.kind)).try_for_each(|element| {
            self.tag("xs:element", &[("name", element.name)], |schema| {
                schema.documentation(hover::element(element.kind))?;
                let mixed = [("mixed", "true")];
                let mixed = if element.kind.holds_text() { &mixed[..] } else { &[] };
                schema.tag("xs:complexType", mixed, |schema| schema.content(element))
            })
        })
    }

    fn content(&mut self, element: &Definition) -> io::Result<()> {
        let any_number = [("minOccurs", "0"), ("maxOccurs", "unbounded")];
        if element.kind == Kind::Root {
            let is_instruction = |kind| !matches!(kind, Kind::Root | Kind::Param);
            self.tag("xs:choice", &any_number, |schema| schema.elements(is_instruction))?;
        } else if element.kind.holds_params() {
            let is_param = |kind| kind == Kind::Param;
            self.tag("xs:choice", &any_number, |schema| schema.elements(is_param))?;
        }
        let column = element.kind.is_instruction().then_some(&COLUMN);
        for &Attribute { key, form, need, .. } in element.attributes.iter().chain(column) {
            let relation = match need {
                Need::Required | Need::Optional => String::new(),
                Need::Or(others) => format!(" Give this or {}.", listed(others)),
                Need::Excludes(others) => format!(" Not beside {}.", listed(others)),
            };
            let meaning = format!("{}{relation}", hover::attribute(element.kind, key));
            self.attribute(key.name(), form, need == Need::Required, &meaning)?;
        }
        if element.kind == Kind::Oper {
            for number in 1..=OFFERED_OPERANDS {
                let meaning = format!("Operand {number}, from the left.");
                self.attribute(&format!("op{number}"), Form::Src, number <= 2, &meaning)?;
            }
            self.leaf("xs:anyAttribute", &[("processContents", "skip")])?;
        }
        Ok(())
    }

    fn attribute(
        &mut self,
        name: &str,
        form: Form,
        is_required: bool,
        meaning: &str,
    ) -> io::Result<()> {
        let need = if is_required { "required" } else { "optional" };
        self.tag("xs:attribute", &[("name", name), ("use", need)], |schema| {
            schema.documentation(&format!("{meaning} Takes {}.", form.describe()))?;
            keywords(form).map_or(Ok(()), |keywords| schema.keyword_type(&keywords))
        })
    }

    /// The list is for an editor to offer. The pattern also allows other letter cases, and nothing.
    fn keyword_type(&mut self, keywords: &[&str]) -> io::Result<()> {
        let either_case = |c: char| format!("[{c}{}]", c.to_ascii_uppercase());
        let spellings =
            keywords.iter().map(|word| String::from_iter(word.chars().map(either_case)));
        let pattern = format!("({})?", Vec::from_iter(spellings).join("|"));
        self.tag("xs:simpleType", &[], |schema| {
            schema.tag("xs:union", &[], |schema| {
                schema.restricted_token("xs:enumeration", keywords)?;
                schema.restricted_token("xs:pattern", &[&pattern])
            })
        })
    }

    fn restricted_token(&mut self, facet: &str, values: &[&str]) -> io::Result<()> {
        self.tag("xs:simpleType", &[], |schema| {
            schema.tag("xs:restriction", &[("base", "xs:token")], |schema| {
                values.iter().try_for_each(|value| schema.leaf(facet, &[("value", value)]))
            })
        })
    }

    fn documentation(&mut self, text: &str) -> io::Result<()> {
        self.tag("xs:annotation", &[], |schema| {
            let element = schema.0.create_element("xs:documentation");
            element.write_text_content(BytesText::new(text)).map(drop)
        })
    }

    fn tag(
        &mut self,
        name: &str,
        attributes: &[(&str, &str)],
        content: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        let start = BytesStart::new(name).with_attributes(attributes.iter().copied());
        self.0.write_event(Event::Start(start.borrow()))?;
        content(self)?;
        self.0.write_event(Event::End(start.to_end()))
    }

    fn leaf(&mut self, name: &str, attributes: &[(&str, &str)]) -> io::Result<()> {
        let element = self.0.create_element(name).with_attributes(attributes.iter().copied());
        element.write_empty().map(drop)
    }
}

fn listed(keys: &[Key]) -> String {
    Vec::from_iter(keys.iter().map(|key| format!("`{}`", key.name()))).join(" or ")
}

/// All the values of a form that has only a few.
fn keywords(form: Form) -> Option<Vec<&'static str>> {
    match form {
        Form::Type | Form::NumberType | Form::ArrayType | Form::AnyType => Some(type_names(form)),
        Form::Boolean => Some(BOOLEANS.map(|(name, _)| name).into()),
        _ => None,
    }
}
