//! Entity and character references, within the limit on a document's size.

use super::chars;
use crate::problem::{Fallible, Problem};
use foldhash::HashMap;
use quick_xml::{escape::resolve_xml_entity, events::BytesRef};
use std::rc::Rc;
use xvm_bytecode::MAX_DOCUMENT_BYTES;

/// Up to this size a document may grow by any factor, and past it by [`MAX_GROWTH`].
const FREE_BYTES: usize = 1 << 20;
const MAX_GROWTH: usize = 100;

/// The longest chain of entities that refer to each other.
const MAX_DEPTH: usize = 256;

/// The entities that a document declares.
pub struct Entities {
    declared: HashMap<String, Entity>,
    /// The document's size with the references so far expanded.
    size: usize,
    limit: usize,
}

enum Entity {
    External,
    Unused(String),
    /// Met again in this state, it refers to itself.
    Expanding,
    Used(Fallible<Rc<Expansion>>),
}

/// An entity's text as a tree. No piece is empty, so writing it takes time in proportion to its size.
#[derive(Default)]
struct Expansion {
    pieces: Vec<EntityPart>,
    size: usize,
    depth: usize,
    /// It holds a literal `]]>`, which only an attribute may.
    ends_cdata: bool,
}

enum EntityPart {
    Text(String),
    /// Unlike text, a referenced tab or line end stays what it is in an attribute.
    Char(char),
    Entity(Rc<Expansion>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Content,
    Attribute,
}

impl Entities {
    pub fn new(text_size: usize, file_size: usize, max_bytes: Option<usize>) -> Entities {
        let limit = file_size.saturating_mul(MAX_GROWTH).clamp(FREE_BYTES, MAX_DOCUMENT_BYTES);
        let limit = limit.min(max_bytes.unwrap_or(limit));
        Entities { declared: HashMap::default(), size: text_size, limit }
    }

    /// Declares an entity with this literal value, or an external one. The first declaration holds.
    pub fn declare(&mut self, name: &str, literal: Option<&str>) -> Fallible<()> {
        let entity = literal.map(replacement_text).transpose()?;
        self.declared.entry(name.into()).or_insert(entity.map_or(Entity::External, Entity::Unused));
        Ok(())
    }

    pub fn past_limit(&self) -> bool {
        self.size > self.limit
    }

    /// What `raw` stands for. Its size is known, and checked, before any of it is written.
    pub fn expand(&mut self, raw: &str, context: Context) -> Fallible<String> {
        let expansion = self.expansion(raw, 0)?;
        self.size = (self.size - raw.len()).saturating_add(expansion.size);
        if self.past_limit() {
            let message = format!("entities expand this document past {} bytes", self.limit);
            return Err(Problem::new(message).help(
                "a document may grow to 1 MiB, or to 100 times its file's size, and never past 256 MiB",
            ));
        }
        if context == Context::Content && expansion.ends_cdata {
            return Err(Problem::new("text cannot hold `]]>`"));
        }
        let mut text = String::with_capacity(expansion.size);
        expansion.write(&mut text, context);
        Ok(text)
    }

    fn expansion(&mut self, mut raw: &str, depth: usize) -> Fallible<Expansion> {
        let mut expansion = Expansion::default();
        while !raw.is_empty() {
            let (text, reference) = split_reference(&mut raw)?;
            expansion.push(EntityPart::Text(text.into()));
            let Some(name) = reference else { break };
            expansion.push(match (character(name)?, resolve_xml_entity(name)) {
                (Some(c), _) => EntityPart::Char(c),
                (None, Some(text)) => EntityPart::Text(text.into()),
                (None, None) => EntityPart::Entity(self.entity(name, depth + 1)?),
            });
        }
        Ok(expansion)
    }

    fn entity(&mut self, name: &str, depth: usize) -> Fallible<Rc<Expansion>> {
        let refuse = |why| Err(Problem::new(format!("the entity `&{name};` {why}")));
        let too_deep = || Err(Problem::new(format!("entities nest more than {MAX_DEPTH} deep")));
        let Some(entity) = self.declared.get_mut(name) else { return refuse("is not declared") };
        let text = match entity {
            Entity::External => return refuse("is external, and external entities are never read"),
            Entity::Expanding => return refuse("refers to itself"),
            Entity::Used(expansion) => return expansion.clone(),
            Entity::Unused(_) if depth > MAX_DEPTH => return too_deep(),
            Entity::Unused(text) => std::mem::take(text),
        };
        *entity = Entity::Expanding;
        let expansion = match self.expansion(&text, depth) {
            _ if text.contains('<') => refuse("holds markup, and only text entities are supported"),
            Ok(expansion) if expansion.depth >= MAX_DEPTH => too_deep(),
            expansion => expansion.map(Rc::new),
        };
        self.declared.insert(name.into(), Entity::Used(expansion.clone()));
        expansion
    }
}

impl Expansion {
    fn push(&mut self, piece: EntityPart) {
        let (size, depth, ends_cdata) = match &piece {
            EntityPart::Text(text) => (text.len(), 0, text.contains("]]>")),
            EntityPart::Char(c) => (c.len_utf8(), 0, false),
            EntityPart::Entity(inner) => (inner.size, inner.depth + 1, inner.ends_cdata),
        };
        self.ends_cdata |= ends_cdata;
        self.size = self.size.saturating_add(size);
        self.depth = self.depth.max(depth);
        self.pieces.extend((size > 0).then_some(piece));
    }

    fn write(&self, out: &mut String, context: Context) {
        for piece in &self.pieces {
            match piece {
                EntityPart::Text(text) if context == Context::Content => out.push_str(text),
                EntityPart::Text(text) => out.extend(text.chars().map(|c| c.max(' '))),
                EntityPart::Char(c) => out.push(*c),
                EntityPart::Entity(inner) => inner.write(out, context),
            }
        }
    }
}

/// Character references are expanded where an entity is declared, and entities where it is used.
fn replacement_text(mut literal: &str) -> Fallible<String> {
    if literal.contains('%') {
        return Err(Problem::new("an entity's value cannot hold `%`").help("write `&#37;`"));
    }
    let mut replacement = String::new();
    while !literal.is_empty() {
        let (text, reference) = split_reference(&mut literal)?;
        replacement += text;
        let Some(name) = reference else { break };
        match character(name)? {
            Some(c) => replacement.push(c),
            None => replacement.extend(["&", name, ";"]),
        }
    }
    Ok(replacement)
}

/// Takes the text up to the next reference, and what stands between that one's `&` and `;`.
fn split_reference<'a>(raw: &mut &'a str) -> Fallible<(&'a str, Option<&'a str>)> {
    let Some((text, rest)) = raw.split_once('&') else { return Ok((std::mem::take(raw), None)) };
    let reference = rest.split_once(';');
    let (name, rest) = reference
        .filter(|(name, _)| name.starts_with('#') || chars::is_name(name))
        .ok_or_else(bare_ampersand)?;
    *raw = rest;
    Ok((text, Some(name)))
}

pub fn bare_ampersand() -> Problem {
    Problem::new("this `&` starts no reference").help("write `&amp;` for each `&`")
}

/// `None` for the name of an entity.
fn character(name: &str) -> Fallible<Option<char>> {
    match BytesRef::new(name).resolve_char_ref() {
        Ok(c) if c.is_none_or(chars::is_allowed) => Ok(c),
        _ => Err(Problem::new(format!("`&{name};` is no character that XML allows"))),
    }
}
