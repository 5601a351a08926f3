//! XML-RPC's values, calls and responses as XML.
//!
//! A call is read as a stream, so its depth is bounded, a long array costs little more than its
//! numbers, and a program's text keeps the white space that its line numbers count.

use base64::prelude::{BASE64_STANDARD, Engine};
use quick_xml::Reader;
use quick_xml::events::Event;
use std::fmt::{self, Display, Write};
use xvm_bytecode::{Tag, Value, number};

/// A struct of arrays of rows needs four.
const MAX_DEPTH: u32 = 8;

#[derive(Debug)]
pub enum Item {
    Number(Value),
    Boolean(bool),
    Text(String),
    Bytes(Vec<u8>),
    /// An array of nothing but numbers.
    Numbers(Vec<Value>),
    List(Vec<Item>),
    Struct(Vec<(String, Item)>),
    Nil,
}

type Parsed<T> = Result<T, String>;

struct Parser<'a> {
    reader: Reader<&'a [u8]>,
    /// What stood before the last tag.
    text: String,
}

#[derive(PartialEq)]
enum Next {
    Open(&'static str),
    Close,
}

const ELEMENTS: [&str; 19] = [
    "value",
    "double",
    "int",
    "i4",
    "i8",
    "data",
    "array",
    "member",
    "name",
    "struct",
    "string",
    "base64",
    "boolean",
    "nil",
    "param",
    "params",
    "methodName",
    "methodCall",
    "dateTime.iso8601",
];

/// The method's name and its parameters.
pub fn read_call(body: &[u8]) -> Parsed<(String, Vec<Item>)> {
    let mut reader = Reader::from_str(str::from_utf8(body).or(Err("it is not UTF-8"))?);
    reader.config_mut().expand_empty_elements = true;
    let mut parser = Parser { reader, text: String::new() };
    parser.expect(Next::Open("methodCall"))?;
    parser.expect(Next::Open("methodName"))?;
    let (method, mut params) = (parser.content()?.trim().to_owned(), Vec::new());
    while parser.another("params")? {
        while parser.another("param")? {
            params.push(parser.value_and_close(0)?);
        }
    }
    Ok((method, params))
}

impl Parser<'_> {
    fn next(&mut self) -> Parsed<Next> {
        self.text.clear();
        loop {
            match self.reader.read_event().map_err(|error| error.to_string())? {
                Event::Start(tag) => {
                    let known = ELEMENTS.iter().find(|name| tag.local_name().as_ref() == **name);
                    return known
                        .map(|name| Next::Open(name))
                        .ok_or("it holds an unknown element".into());
                }
                Event::End(_) => return Ok(Next::Close),
                Event::Text(text) => self.text += &text.xml10_content(),
                Event::CData(text) => self.text += &text.xml10_content(),
                Event::GeneralRef(name) => {
                    match name.resolve_char_ref().map_err(|error| error.to_string())? {
                        Some(character) => self.text.push(character),
                        None => {
                            self.text += quick_xml::escape::resolve_xml_entity(&name)
                                .ok_or("it uses an unknown entity")?
                        }
                    }
                }
                Event::DocType(_) => return Err("it has a DOCTYPE".into()),
                Event::Eof => return Err("it is cut short".into()),
                _ => {}
            }
        }
    }

    fn expect(&mut self, wanted: Next) -> Parsed<()> {
        (self.next()? == wanted).then_some(()).ok_or_else(|| match wanted {
            Next::Open(name) => format!("<{name}> is missing"),
            Next::Close => "an element holds more than it may".into(),
        })
    }

    /// Opens an element of this name, or closes the one around.
    fn another(&mut self, name: &str) -> Parsed<bool> {
        match self.next()? {
            Next::Open(other) if other != name => {
                Err(format!("<{other}> stands where <{name}> should"))
            }
            next => Ok(next != Next::Close),
        }
    }

    fn content(&mut self) -> Parsed<&str> {
        self.expect(Next::Close).map(|()| &*self.text)
    }

    fn value_and_close(&mut self, depth: u32) -> Parsed<Item> {
        self.expect(Next::Open("value"))?;
        let item = self.value(depth)?;
        self.expect(Next::Close).map(|()| item)
    }

    /// From after `<value>` to after its end.
    fn value(&mut self, depth: u32) -> Parsed<Item> {
        let Next::Open(kind) = self.next()? else {
            return Ok(Item::Text(std::mem::take(&mut self.text)));
        };
        let as_number =
            |text: &str, tag| number::parse(text.trim(), tag).map_err(|why| why.to_string());
        let item = match kind {
            _ if depth == MAX_DEPTH => return Err("its values nest too deeply".into()),
            "int" | "i4" | "i8" => Item::Number(as_number(self.content()?, Tag::Int)?),
            "double" => Item::Number(as_number(self.content()?, Tag::Double)?),
            "boolean" => Item::Boolean(self.content()?.trim() == "1"),
            "string" | "dateTime.iso8601" => Item::Text(self.content()?.into()),
            "base64" => {
                let encoded = self.content()?.replace(char::is_whitespace, "");
                Item::Bytes(
                    BASE64_STANDARD
                        .decode(encoded)
                        .map_err(|error| format!("bad base64: {error}"))?,
                )
            }
            "nil" => self.content().map(|_| Item::Nil)?,
            "array" => self.array(depth + 1)?,
            "struct" => {
                let mut members = Vec::new();
                while self.another("member")? {
                    self.expect(Next::Open("name"))?;
                    members.push((self.content()?.into(), self.value_and_close(depth + 1)?));
                }
                Item::Struct(members)
            }
            other => return Err(format!("<{other}> is no type")),
        };
        self.expect(Next::Close).map(|()| item)
    }

    fn array(&mut self, depth: u32) -> Parsed<Item> {
        let (mut numbers, mut items) = (Vec::new(), Vec::new());
        while self.another("data")? {
            while self.another("value")? {
                match self.value(depth)? {
                    Item::Number(number) if items.is_empty() => numbers.push(number),
                    other => items.extend(numbers.drain(..).map(Item::Number).chain([other])),
                }
            }
        }
        Ok(if items.is_empty() { Item::Numbers(numbers) } else { Item::List(items) })
    }
}

pub fn response(item: &Item) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<methodResponse><params><param>{item}</param></params></methodResponse>\n"
    )
}

pub fn fault(code: i64, text: String) -> String {
    let fault = Item::structure([
        ("faultCode", Item::Number(Value::int(code))),
        ("faultString", Item::Text(text)),
    ]);
    format!("<?xml version=\"1.0\"?>\n<methodResponse><fault>{fault}</fault></methodResponse>\n")
}

impl Item {
    pub fn structure<'a>(members: impl IntoIterator<Item = (&'a str, Item)>) -> Item {
        Item::Struct(members.into_iter().map(|(name, item)| (name.into(), item)).collect())
    }

    pub fn texts<'a>(texts: impl IntoIterator<Item = &'a str>) -> Item {
        Item::List(texts.into_iter().map(|text| Item::Text(text.into())).collect())
    }
}

impl Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("<value>")?;
        match self {
            Item::Number(int) if int.tag == Tag::Int => {
                let kind = if i32::try_from(int.as_int()).is_ok() { "int" } else { "i8" };
                write!(f, "<{kind}>{}</{kind}>", int.as_int())
            }
            // The protocol has no exponents. It has no infinity either, but most clients read this one.
            Item::Number(double) => match double.as_double() {
                f64::INFINITY => f.write_str("<double>Infinity</double>"),
                f64::NEG_INFINITY => f.write_str("<double>-Infinity</double>"),
                number => write!(f, "<double>{number}</double>"),
            },
            Item::Boolean(truth) => write!(f, "<boolean>{}</boolean>", u8::from(*truth)),
            Item::Text(text) => write!(f, "<string>{}</string>", escaped(text)),
            Item::Bytes(bytes) => write!(f, "<base64>{}</base64>", BASE64_STANDARD.encode(bytes)),
            Item::Numbers(numbers) => {
                write_array(f, numbers.iter().map(|&number| Item::Number(number)))
            }
            Item::List(items) => write_array(f, items),
            Item::Struct(members) => {
                f.write_str("<struct>")?;
                members.iter().try_for_each(|(name, item)| {
                    write!(f, "<member><name>{}</name>{item}</member>", escaped(name))
                })?;
                f.write_str("</struct>")
            }
            Item::Nil => f.write_str("<nil/>"),
        }?;
        f.write_str("</value>")
    }
}

fn write_array(f: &mut fmt::Formatter, items: impl IntoIterator<Item: Display>) -> fmt::Result {
    f.write_str("<array><data>")?;
    items.into_iter().try_for_each(|item| item.fmt(f))?;
    f.write_str("</data></array>")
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
