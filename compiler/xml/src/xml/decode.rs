//! From a file's bytes to the one text that every span refers to.

use super::{Attributes, chars};
use crate::problem::Problem;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use quick_xml::encoding::{DetectedEncoding, detect_encoding};
use std::borrow::Cow;
use xvm_bytecode::{MAGIC, MAX_DOCUMENT_BYTES};

/// A document's text, with no byte-order mark and with `\n` for every line end.
pub struct Decoded {
    pub text: String,
    pub file_size: usize,
    /// As [`crate::Options::max_bytes`].
    pub max_bytes: Option<usize>,
    /// Why the text is not worth parsing.
    pub problem: Option<Problem>,
}

/// Decodes by the byte-order mark, or else the XML declaration, or else as UTF-8.
pub fn decode(bytes: Vec<u8>) -> Decoded {
    let file_size = bytes.len();
    if file_size > MAX_DOCUMENT_BYTES {
        return Decoded::refused(too_large());
    }
    if bytes.starts_with(&MAGIC) {
        return Decoded::refused(Problem::new("this is a compiled program, not an XML document"));
    }
    let encoding = match encoding_of(&bytes) {
        Ok(encoding) => encoding,
        Err(why) => {
            let text = String::from_utf8_lossy(&bytes).into_owned();
            return Decoded { problem: Some(Problem::new(why)), ..Decoded::new(text, file_size) };
        }
    };
    let (text, encoding, malformed) = transcode(bytes, encoding);
    let mut decoded = Decoded::new(text, file_size);
    if malformed {
        let at = decoded.text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        let help = "save it as UTF-8, or declare its encoding on the first line: \
                    <?xml version=\"1.0\" encoding=\"windows-1252\"?>";
        let problem = Problem::new(format!("this file is not valid {}", encoding.name()));
        decoded.problem = Some(problem.at(at..at).help(help));
    }
    decoded
}

/// The text of any XML document, or why its bytes are none.
pub fn decode_text(bytes: Vec<u8>) -> Result<String, String> {
    let encoding = encoding_of(&bytes)?;
    match transcode(bytes, encoding) {
        (_, encoding, true) => Err(format!("it is not valid {}", encoding.name())),
        (text, ..) => Ok(text),
    }
}

fn encoding_of(bytes: &[u8]) -> Result<&'static Encoding, String> {
    let label = match (detect_encoding(bytes), declared_label(bytes)) {
        (Some(DetectedEncoding::Utf16LeLike), _) => return Ok(UTF_16LE),
        (Some(DetectedEncoding::Utf16BeLike), _) => return Ok(UTF_16BE),
        (_, None) => return Ok(UTF_8),
        (_, Some(label)) => label,
    };
    // Python declares an encoding as its user spelt it, such as `latin-1` or `utf_8`.
    let spellings = [label.to_string(), label.replace(['-', '_'], "")];
    let known = spellings.iter().find_map(|it| Encoding::for_label_no_replacement(it.as_bytes()));
    // A declaration that was readable as ASCII is not in UTF-16, whatever it says.
    known.map(Encoding::output_encoding).ok_or_else(|| format!("unknown encoding `{label}`"))
}

/// Also gives the encoding, which a byte order mark overrides, and whether the bytes are malformed in it.
fn transcode(bytes: Vec<u8>, encoding: &'static Encoding) -> (String, &'static Encoding, bool) {
    let (text, encoding, malformed) = encoding.decode(&bytes);
    let text = match text {
        // The bytes are the text already, so a large file is not copied.
        Cow::Borrowed(_) => String::from_utf8(bytes).expect("text is borrowed only from UTF-8"),
        Cow::Owned(text) => text,
    };
    (text, encoding, malformed)
}

impl Decoded {
    pub fn new(mut text: String, file_size: usize) -> Decoded {
        if text.len() > MAX_DOCUMENT_BYTES {
            return Decoded::refused(too_large());
        }
        text.drain(..text.len() - text.trim_start_matches('\u{FEFF}').len());
        let mut problem = None;
        if !is_plain(&text) {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
            problem = text.char_indices().find(|&(_, c)| !chars::is_allowed(c)).map(|(at, c)| {
                let message = format!("XML does not allow the character U+{:04X}", u32::from(c));
                Problem::new(message).at(at..at + c.len_utf8())
            });
        }
        Decoded { text, file_size, max_bytes: None, problem }
    }

    /// Whether it was refused for its size or its kind, so that no message can quote it.
    pub fn is_withheld(&self) -> bool {
        self.text.is_empty() && self.problem.is_some()
    }

    fn refused(problem: Problem) -> Decoded {
        Decoded { text: String::new(), file_size: 0, max_bytes: None, problem: Some(problem) }
    }
}

/// Whether the text surely has no `\r` and no forbidden character. Free of branches, to vectorise.
fn is_plain(text: &str) -> bool {
    // U+FFFE and U+FFFF start with this byte.
    const SPECIALS: u8 = 0xEF;
    !text.bytes().fold(false, |found, byte| {
        found | ((byte < b' ') & (byte != b'\n') & (byte != b'\t')) | (byte == SPECIALS)
    })
}

fn declared_label(bytes: &[u8]) -> Option<&str> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'?').next()?;
    let mut attributes =
        Attributes::new(str::from_utf8(declaration).ok()?, 0).map_while(Result::ok);
    attributes.find(|attribute| attribute.name == "encoding").map(|attribute| attribute.value)
}

fn too_large() -> Problem {
    Problem::new(format!("a document may be at most {} MiB", MAX_DOCUMENT_BYTES >> 20))
}
