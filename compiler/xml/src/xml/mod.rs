//! A strict XML 1.0 reader: quick-xml finds the markup, and this adds the checks that it leaves out.
//! Whether tags match is for the caller, which knows enough to carry on after one that does not.

mod attributes;
mod chars;
mod decode;
mod doctype;
mod entities;

pub use attributes::{Attributes, RawAttribute};
pub use chars::is_allowed;
pub use chars::is_qualified_name;
pub use decode::{Decoded, decode, decode_text};

use crate::problem::{Fallible, Problem, Problems, Span};
use entities::{Context, Entities};
use foldhash::HashSet;
use quick_xml::errors::{Error, IllFormedError};
use quick_xml::events::Event;
use std::borrow::Cow;

/// Yields the nodes of an XML document in order.
pub struct Reader<'a> {
    text: &'a str,
    events: quick_xml::Reader<&'a [u8]>,
    entities: Entities,
    /// `None` until a DOCTYPE has been read.
    defaults: Option<doctype::Defaults<'a>>,
    in_prolog: bool,
    broken: bool,
}

/// A start tag, an end tag or a piece of text.
pub enum Node<'a> {
    Open(Tag<'a>),
    Close {
        name: &'a str,
        span: Span,
    },
    /// Character data, a CDATA section or a reference.
    Text {
        text: Cow<'a, str>,
        span: Span,
    },
    /// The end of the text, or of what can be read of it.
    End,
}

/// A start tag.
#[derive(Clone, Copy)]
pub struct Tag<'a> {
    pub name: &'a str,
    /// The offset of its `<`.
    pub start: usize,
    pub is_empty: bool,
    attributes: &'a str,
}

impl<'a> Tag<'a> {
    pub fn span(&self) -> Span {
        self.start..self.start + 1 + self.name.len()
    }

    pub fn attributes(&self) -> Attributes<'a> {
        Attributes::new(self.attributes, self.span().end)
    }
}

impl<'a> Reader<'a> {
    pub fn new(Decoded { text, file_size, max_bytes, .. }: &'a Decoded) -> Self {
        let mut events = quick_xml::Reader::from_str(text);
        let config = events.config_mut();
        config.trim_text_start = true;
        config.check_end_names = false;
        config.allow_unmatched_ends = true;
        let entities = Entities::new(text.len(), *file_size, *max_bytes);
        Reader { text, events, entities, defaults: None, in_prolog: true, broken: false }
    }

    /// Whether space before text is part of it. Otherwise it yields no node.
    pub fn keep_space(&mut self, keep: bool) {
        self.events.config_mut().trim_text_start = !keep;
    }

    /// Whether an error made the rest of the document unreadable.
    pub fn is_broken(&self) -> bool {
        self.broken
    }

    #[inline]
    pub fn next(&mut self, problems: &mut Problems) -> Node<'a> {
        while !self.broken {
            let before = self.events.buffer_position() as usize;
            let event = self.events.read_event();
            let end = self.events.buffer_position() as usize;
            let (tag, is_empty) = match &event {
                Ok(Event::Empty(tag)) => (tag, true),
                Ok(Event::Start(tag)) => (tag, false),
                _ => match self.other_node(event, before..end) {
                    Ok(Some(node)) => return node,
                    outcome => {
                        problems.check(outcome);
                        continue;
                    }
                },
            };
            let inner_end = end - 1 - usize::from(is_empty);
            let inner = &self.text[inner_end - tag.len()..inner_end];
            let (name, attributes) = inner.split_at(tag.name().as_ref().len());
            let tag = Tag { name, start: inner_end - inner.len() - 1, is_empty, attributes };
            self.in_prolog = false;
            if self.defaults.is_some() {
                problems.check(self.refuse_defaults(tag));
            }
            return Node::Open(tag);
        }
        Node::End
    }

    /// An attribute's value, with its references expanded and its tabs and line ends as spaces.
    #[inline(always)]
    pub fn value(&mut self, attribute: &RawAttribute<'a>) -> Fallible<Cow<'a, str>> {
        if attribute.is_plain {
            return Ok(Cow::Borrowed(attribute.value));
        }
        self.expand(attribute.value_span(), Context::Attribute)
    }

    fn expand(&mut self, span: Span, context: Context) -> Fallible<Cow<'a, str>> {
        let text = self.entities.expand(&self.text[span.clone()], context);
        self.broken = self.entities.past_limit();
        text.map(Cow::Owned).map_err(|problem| problem.at(span))
    }

    fn other_node(
        &mut self,
        event: Result<Event<'a>, Error>,
        read: Span,
    ) -> Fallible<Option<Node<'a>>> {
        let event = event.map_err(|error| self.give_up(&error))?;
        let raw = self.text[read.clone()].trim_ascii_start();
        let span = read.end - raw.len()..read.end;
        let checked = match event {
            Event::Eof => return Ok(Some(Node::End)),
            Event::End(_) => {
                let name = raw[2..raw.len() - 1].trim_ascii_end();
                return Ok(Some(Node::Close { name, span }));
            }
            Event::Text(_) if raw.contains("]]>") => Err(Problem::new("text cannot hold `]]>`")),
            Event::Text(text) => return Ok(Some(Node::Text { text: text.into_inner(), span })),
            Event::CData(text) => return Ok(Some(Node::Text { text: text.into_inner(), span })),
            Event::GeneralRef(_) => {
                let text = self.expand(span.clone(), Context::Content)?;
                return Ok(Some(Node::Text { text, span }));
            }
            Event::Comment(comment) => check_comment(&comment),
            Event::PI(instruction) => check_instruction(&instruction),
            Event::Decl(_) if span.start == 0 => {
                check_declaration(&raw["<?xml".len()..raw.len() - 2])
            }
            Event::Decl(_) => Err(Problem::new("the XML declaration must open the file")
                .help("remove everything before it, spaces and empty lines too")),
            Event::DocType(_) if self.in_prolog && self.defaults.is_none() => {
                let defaults =
                    doctype::read(&self.text[..span.end], span.start, &mut self.entities);
                self.broken = defaults.is_err();
                self.defaults = Some(defaults?);
                Ok(())
            }
            Event::DocType(_) => Err(Problem::new("there can be one DOCTYPE, before `<XMLVM>`")),
            Event::Start(_) | Event::Empty(_) => unreachable!("`next` takes the tags"),
        };
        checked.map(|()| None).map_err(|problem| problem.at(span))
    }

    #[cold]
    fn give_up(&mut self, error: &Error) -> Problem {
        self.broken = true;
        let at = self.text.floor_char_boundary(self.events.error_position() as usize);
        let line = self.text[at..].lines().next().unwrap_or_default();
        let problem = match error {
            Error::IllFormed(IllFormedError::UnclosedReference) => entities::bare_ampersand(),
            Error::IllFormed(error) => Problem::new(error.to_string()),
            Error::Syntax(error) => Problem::new(error.to_string()).blame_typography(line),
            error => Problem::new(error.to_string()),
        };
        problem.at(at..at)
    }

    /// Fails, once for each element name, where a conforming parser would add an attribute.
    fn refuse_defaults(&mut self, tag: Tag) -> Fallible<()> {
        let Some(defaults) = &mut self.defaults else { return Ok(()) };
        let Some(names) = defaults.get(tag.name) else { return Ok(()) };
        let given: HashSet<_> =
            tag.attributes().flatten().map(|attribute| attribute.name).collect();
        let Some(name) = names.iter().copied().find(|name| !given.contains(name)) else {
            return Ok(());
        };
        defaults.remove(tag.name);
        let message =
            format!("`{name}` would come from a DTD attribute default, which is not supported");
        Err(Problem::new(message).at(tag.span()).help("write the attribute in the tag"))
    }
}

/// Whether this attribute is there for other XML tools.
pub fn is_ignored(attribute: &str) -> bool {
    let starts = |prefix: &str| {
        attribute.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    starts("xmlns") || starts("xsi:")
}

fn check_comment(comment: &str) -> Fallible<()> {
    if comment.contains("--") || comment.ends_with('-') {
        return Err(Problem::new("a comment cannot hold `--`"));
    }
    Ok(())
}

fn check_instruction(instruction: &str) -> Fallible<()> {
    let target = instruction.split([' ', '\t', '\n']).next().unwrap_or_default();
    if !chars::is_name(target) || target.eq_ignore_ascii_case("xml") {
        return Err(Problem::new(format!("`{target}` cannot name a processing instruction")));
    }
    Ok(())
}

fn check_declaration(declaration: &str) -> Fallible<()> {
    let attributes = Attributes::new(declaration, 0).map(|read| read.map(|a| (a.name, a.value)));
    let attributes = attributes.take(4).collect::<Fallible<Vec<_>>>()?;
    let is_version = |version: &str| {
        let minor = version.strip_prefix("1.").unwrap_or_default();
        !minor.is_empty() && minor.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_encoding = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    let mut rest = attributes.into_iter().peekable();
    let has_version = rest.next_if(|&(name, value)| name == "version" && is_version(value));
    rest.next_if(|&(name, value)| name == "encoding" && is_encoding(value));
    rest.next_if(|attribute| matches!(attribute, ("standalone", "yes" | "no")));
    if has_version.is_none() || rest.next().is_some() {
        return Err(Problem::new("this XML declaration is ill-formed")
            .help("write <?xml version=\"1.0\" encoding=\"UTF-8\"?>"));
    }
    Ok(())
}
