//! One element, as text.

use crate::escape;
use crate::table::{Definition, ELEMENTS, Form, Key, Kind};
use std::fmt::{Display, Write};

pub struct Tag {
    definition: &'static Definition,
    attributes: String,
    children: Vec<Tag>,
    /// Whether the root must allow them.
    pub has_escapes: bool,
}

impl Tag {
    pub fn new(kind: Kind) -> Tag {
        let definition =
            ELEMENTS.iter().find(|it| it.kind == kind).expect("the table has this kind");
        Tag { definition, attributes: String::new(), children: Vec::new(), has_escapes: false }
    }

    /// An empty value counts as absent, and is left out.
    pub fn with(self, key: Key, value: impl Display) -> Tag {
        self.with_name(key.name(), value)
    }

    pub fn with_name(mut self, name: &str, value: impl Display) -> Tag {
        let value = value.to_string();
        if value.is_empty() {
            return self;
        }
        let quote = if value.contains('"') && !value.contains('\'') { '\'' } else { '"' };
        let out = &mut self.attributes;
        *out += &format!(" {name}={quote}");
        for c in value.chars() {
            match c {
                '&' => *out += "&amp;",
                '<' => *out += "&lt;",
                '"' if quote == '"' => *out += "&quot;",
                _ if c.is_control() => {
                    write!(out, "&#{};", u32::from(c)).expect("a string takes any text")
                }
                _ => out.push(c),
            }
        }
        out.push(quote);
        self
    }

    pub fn with_any(self, key: Key, value: Option<impl Display>) -> Tag {
        value.into_iter().fold(self, |tag, value| tag.with(key, value))
    }

    pub fn flag(self, key: Key, is_set: bool) -> Tag {
        self.with_any(key, is_set.then_some("true"))
    }

    /// A value that is read back exactly, even if it is empty or has space at its ends.
    pub fn text(mut self, key: Key, text: Option<&str>) -> Tag {
        let Some(text) = text else { return self };
        let keeps_space =
            self.definition.attribute(key.name()).is_some_and(|it| it.form == Form::Text);
        let is_trimmed = |at, c: char| {
            !keeps_space && c.is_ascii_whitespace() && (at == 0 || at + 1 == text.len())
        };
        let escaped =
            if text.is_empty() { escape::NOTHING.into() } else { escape::escape(text, is_trimmed) };
        self.has_escapes |= escaped != text;
        self.with(key, escaped)
    }

    pub fn holding(self, children: impl Iterator<Item = Tag>) -> Tag {
        Tag { children: children.collect(), ..self }
    }

    pub fn write(self, depth: usize, out: &mut String) {
        let (indent, name) = ("  ".repeat(depth), self.definition.name);
        *out += &format!("{indent}<{name}{}", self.attributes);
        if self.children.is_empty() {
            return *out += "/>\n";
        }
        *out += ">\n";
        self.children.into_iter().for_each(|child| child.write(depth + 1, out));
        *out += &format!("{indent}</{name}>\n");
    }
}
