//! XML-RPC's responses. The XML is made as it is sent, since it can be 30 times the size of the
//! results that it holds.

use super::pool::Lease;
use crate::status::JobFailure;
use crate::{Error, Results, Table};
use std::fmt::{self, Display, Write};
use std::iter::once;
use std::sync::atomic::AtomicBool;
use xvm_bytecode::{Tag, Value};

/// The XML comes in chunks of about this size.
pub const CHUNK_BYTES: usize = 16 << 10;
/// A text is escaped in parts of this size, each of which may grow five times.
const TEXT_BYTES: usize = 2 << 10;

/// The response to a call, with the memory that it holds.
pub struct Answer {
    pub reply: Result<Reply, Fault>,
    /// Of its XML.
    pub length: u64,
    /// Whether all of it has been sent to somebody.
    pub is_fetched: AtomicBool,
    pub lease: Lease,
}

/// What a method returns.
pub enum Reply {
    Boolean(bool),
    Text(String),
    List(Vec<Reply>),
    State(&'static str),
    Results(Results),
}

/// An XML-RPC fault: its code and its text.
pub struct Fault(pub i64, pub String);

#[derive(Clone, Copy)]
enum XmlPart<'a> {
    Markup(&'static str),
    Text(&'a str),
    Number(Value),
    /// An int that the protocol has no type for.
    Huge(u64),
}

type Pieces<'a> = Box<dyn Iterator<Item = XmlPart<'a>> + Send + 'a>;

impl Answer {
    /// It keeps as much of `lease` as it needs. This takes as long as writing the XML.
    pub fn new(reply: Result<Reply, Fault>, mut lease: Lease) -> Answer {
        lease.resize(match &reply {
            Ok(Reply::Results(results)) => results.bytes() as u64,
            Ok(_) => 0,
            Err(Fault(_, text)) => text.capacity() as u64,
        });
        let answer = Answer { reply, length: 0, is_fetched: false.into(), lease };
        Answer { length: answer.chunks().map(|chunk| chunk.len() as u64).sum(), ..answer }
    }

    pub fn chunks(&self) -> impl Iterator<Item = String> + Send {
        let content = match &self.reply {
            Ok(reply) => within("<params><param>", reply.pieces(), "</param></params>"),
            Err(Fault(code, text)) => {
                let code: Pieces = Box::new(once(XmlPart::Number(Value::int(*code))));
                let members = [("faultCode", code), ("faultString", Box::new(string(text)))];
                within("<fault>", Box::new(structure(members.into_iter())) as Pieces, "</fault>")
            }
        };
        let mut pieces =
            within("<?xml version=\"1.0\"?>\n<methodResponse>", content, "</methodResponse>\n");
        std::iter::from_fn(move || {
            let mut chunk = String::new();
            pieces.any(|piece| piece.write(&mut chunk).is_err() || chunk.len() >= CHUNK_BYTES);
            Some(chunk).filter(|chunk| !chunk.is_empty())
        })
    }
}

impl Reply {
    pub fn texts<'a>(texts: impl IntoIterator<Item = &'a str>) -> Reply {
        Reply::List(texts.into_iter().map(|text| Reply::Text(text.into())).collect())
    }

    fn pieces(&self) -> Pieces<'_> {
        match self {
            Reply::Boolean(truth) => Box::new(once(XmlPart::Markup(match truth {
                true => "<value><boolean>1</boolean></value>",
                false => "<value><boolean>0</boolean></value>",
            }))),
            Reply::Text(text) => Box::new(string(text)),
            Reply::List(items) => Box::new(array(items.iter().flat_map(Reply::pieces))),
            Reply::State(state) => Box::new(structure(once(("state", string(state))))),
            Reply::Results(results) => {
                let lines: Pieces = Box::new(array(results.lines().flat_map(string)));
                let outputs = results.outputs.iter().map(|(name, held)| (&**name, table(held)));
                let members = [("lines", lines), ("outputs", Box::new(structure(outputs)))];
                Box::new(structure(members.into_iter()))
            }
        }
    }
}

fn within<'a>(
    open: &'static str,
    content: impl Iterator<Item = XmlPart<'a>>,
    close: &'static str,
) -> impl Iterator<Item = XmlPart<'a>> {
    once(XmlPart::Markup(open)).chain(content).chain(once(XmlPart::Markup(close)))
}

fn text(mut rest: &str) -> impl Iterator<Item = XmlPart<'_>> {
    std::iter::from_fn(move || {
        let part;
        (part, rest) = rest.split_at(rest.floor_char_boundary(TEXT_BYTES));
        (!part.is_empty()).then_some(XmlPart::Text(part))
    })
}

fn string(content: &str) -> impl Iterator<Item = XmlPart<'_>> {
    within("<value><string>", text(content), "</string></value>")
}

fn array<'a>(items: impl Iterator<Item = XmlPart<'a>>) -> impl Iterator<Item = XmlPart<'a>> {
    within("<value><array><data>", items, "</data></array></value>")
}

fn structure<'a>(
    members: impl Iterator<Item = (&'a str, impl Iterator<Item = XmlPart<'a>>)>,
) -> impl Iterator<Item = XmlPart<'a>> {
    let members = members.flat_map(|(name, value)| {
        within("<member>", within("<name>", text(name), "</name>").chain(value), "</member>")
    });
    within("<value><struct>", members, "</struct></value>")
}

fn table(table: &Table) -> Pieces<'_> {
    fn nested(values: &[Value], mut lengths: Vec<u64>, is_unsigned: bool) -> Pieces<'_> {
        lengths.remove(0);
        if lengths.is_empty() {
            let number = move |&value: &Value| match is_unsigned && value.as_int() < 0 {
                true => XmlPart::Huge(value.bits),
                false => XmlPart::Number(value),
            };
            return Box::new(array(values.iter().map(number)));
        }
        let parts = values.chunks(lengths.iter().product::<u64>() as usize);
        Box::new(array(parts.flat_map(move |part| nested(part, lengths.clone(), is_unsigned))))
    }
    nested(&table.values, table.nesting(), table.data_type() == Some(xvm_api::DataType::UInt64))
}

impl XmlPart<'_> {
    fn write(self, out: &mut String) -> fmt::Result {
        match self {
            XmlPart::Markup(markup) => out.write_str(markup),
            XmlPart::Text(text) => write!(out, "{}", escaped(text)),
            XmlPart::Huge(int) => write!(out, "<value><string>{int}</string></value>"),
            XmlPart::Number(int) if int.tag == Tag::Int => {
                let kind = if i32::try_from(int.as_int()).is_ok() { "int" } else { "i8" };
                write!(out, "<value><{kind}>{}</{kind}></value>", int.as_int())
            }
            // The protocol has no exponents. It has no infinity either, but most clients read this one.
            XmlPart::Number(double) => match double.as_double() {
                f64::INFINITY => out.write_str("<value><double>Infinity</double></value>"),
                f64::NEG_INFINITY => out.write_str("<value><double>-Infinity</double></value>"),
                number => write!(out, "<value><double>{number}</double></value>"),
            },
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        let JobFailure { status, error: Error { kind, report, .. } } = error.into();
        let named = report.strip_prefix("error:").map(|rest| format!("error[{kind}]:{rest}"));
        Fault(status.into(), named.unwrap_or(report))
    }
}

impl Fault {
    /// Cuts the text, for a fault that has no memory reserved for it.
    pub fn shortened(self) -> Fault {
        let Fault(code, text) = self;
        match text.split_at(text.floor_char_boundary(CHUNK_BYTES)) {
            (_, "") => Fault(code, text),
            (start, rest) => Fault(code, format!("{start}\n... and {} more bytes", rest.len())),
        }
    }
}

/// Bytecode can hold characters that XML cannot.
fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        quick_xml::escape::partial_escape(text).chars().try_for_each(|character| match character {
            '\r' => f.write_str("&#13;"),
            '\0'..='\x08' | '\x0B' | '\x0C' | '\x0E'..='\x1F' | '\u{FFFE}' | '\u{FFFF}' => {
                f.write_char(char::REPLACEMENT_CHARACTER)
            }
            other => f.write_char(other),
        })
    })
}
