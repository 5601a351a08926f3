//! Reads an XML-RPC call.
//!
//! A call is read as a stream, so its depth is bounded, a long array costs little more than its
//! numbers, and a program's text keeps the white space that its line numbers count.

use base64::prelude::{BASE64_STANDARD, Engine};
use quick_xml::Reader;
use quick_xml::events::Event;
use xvm_bytecode::{Tag, Value, number};

/// A struct of arrays of rows needs four.
const MAX_DEPTH: u32 = 8;
/// Parameters and members of structs take more memory than their XML.
const MAX_MEMBERS: usize = 10_000;
/// Errors quote names and numbers.
const MAX_WORD_BYTES: usize = 4096;

/// A parameter of a call, or a part of one.
pub enum Item {
    Number(Value),
    Text(String),
    Bytes(Vec<u8>),
    Array(Array),
    Struct(Vec<(String, Item)>),
    Nil,
    /// A value that no method takes.
    Other,
}

/// Methods take only arrays of numbers or of rows, so no other is kept.
#[derive(Default)]
pub struct Array {
    values: Vec<Value>,
    /// 0 if it holds numbers.
    rows: usize,
    columns: usize,
    flaw: Option<String>,
}

type Parsed<T> = Result<T, String>;

struct Parser<'a> {
    reader: Reader<&'a [u8]>,
    /// What stood before the last tag.
    text: String,
    members: usize,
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
pub fn read(xml: &str) -> Parsed<(String, Vec<Item>)> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut parser = Parser { reader, text: String::new(), members: 0 };
    parser.expect(Next::Open("methodCall"))?;
    parser.expect(Next::Open("methodName"))?;
    let (method, mut params) = (parser.word()?.trim().to_owned(), Vec::new());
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

    fn word(&mut self) -> Parsed<&str> {
        let long = || format!("a name or a number has over {MAX_WORD_BYTES} bytes");
        Some(self.content()?).filter(|word| word.len() <= MAX_WORD_BYTES).ok_or_else(long)
    }

    fn long_content(&mut self) -> Parsed<String> {
        self.expect(Next::Close).map(|()| std::mem::take(&mut self.text))
    }

    fn value_and_close(&mut self, depth: u32) -> Parsed<Item> {
        self.members += 1;
        if self.members > MAX_MEMBERS {
            return Err(format!("it has over {MAX_MEMBERS} parameters and members"));
        }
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
            "int" | "i4" | "i8" => Item::Number(as_number(self.word()?, Tag::Int)?),
            "double" => Item::Number(as_number(self.word()?, Tag::Double)?),
            "boolean" => self.content().map(|_| Item::Other)?,
            "string" | "dateTime.iso8601" => Item::Text(self.long_content()?),
            "base64" => {
                let mut encoded = self.long_content()?;
                encoded.retain(|character| !character.is_whitespace());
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
                    members.push((self.word()?.into(), self.value_and_close(depth + 1)?));
                }
                Item::Struct(members)
            }
            other => return Err(format!("<{other}> is no type")),
        };
        self.expect(Next::Close).map(|()| item)
    }

    fn array(&mut self, depth: u32) -> Parsed<Item> {
        let mut array = Array::default();
        while self.another("data")? {
            while self.another("value")? {
                let item = self.value(depth)?;
                if array.flaw.is_none() {
                    array.flaw = array.push(item).err();
                }
            }
        }
        Ok(Item::Array(array))
    }
}

impl Array {
    fn push(&mut self, item: Item) -> Result<(), String> {
        match item {
            Item::Number(number) if self.rows == 0 => self.values.push(number),
            Item::Text(text) if let Some(int) = whole_number(&text) => {
                self.push(Item::Number(int?))?
            }
            Item::Array(Array { flaw: Some(flaw), .. }) => return Err(flaw),
            Item::Array(Array { values, rows: 0, .. })
                if self.rows > 0 || self.values.is_empty() =>
            {
                self.rows += 1;
                if self.rows == 1 {
                    (self.columns, self.values) = (values.len(), values);
                } else if values.len() == self.columns {
                    self.values.extend(values);
                } else {
                    let (Array { columns, rows, .. }, length) = (self, values.len());
                    return Err(format!(
                        "has {columns} values in its first row, and {length} in row {rows}"
                    ));
                }
            }
            _ => return Err("holds more than numbers, or rows of numbers".into()),
        }
        Ok(())
    }

    /// Its numbers and how many are in a row, or why it is no table.
    pub fn into_table(mut self) -> Result<(Vec<Value>, u64), String> {
        self.values.shrink_to_fit();
        let columns = if self.rows == 0 { 1 } else { self.columns as u64 };
        self.flaw.map_or(Ok((self.values, columns)), Err)
    }
}

/// The int that a string of digits stands for. `None` for any other text.
pub fn whole_number(text: &str) -> Option<Result<Value, String>> {
    let text = text.trim();
    number::is_digits(text.strip_prefix(['-', '+']).unwrap_or(text)).then(|| {
        let too_large = |_| format!("has {text:.40}, which does not fit in an int of 64 bits");
        text.parse().map(Value::int).map_err(too_large)
    })
}
