//! The `.xvb` file: a header, then the module in postcard's encoding. See `docs/bytecode.md`.

use crate::encoding::{FORMAT_VERSION, MAGIC, encode};
use crate::{Document, LoadError, Module, Pc, Program, RegisterName, Value, chunks, huge_pages};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::{fs::File, path::Path};
use xxhash_rust::xxh3::xxh3_64;

const HEADER_BYTES: usize = 28;

impl Program {
    /// Reads, checks and verifies a `.xvb` file.
    pub fn load(path: &Path) -> Result<Program, LoadError> {
        Program::from_bytes(&huge_pages::read(File::open(path)?)?)
    }

    /// Checks and verifies the content of a `.xvb` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Program, LoadError> {
        decode(checked_body(bytes)?)
    }

    /// The content of a `.xvb` file. Equal programs give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let packed: Vec<_> = self.documents.iter().map(Document::packed).collect();
        let documents = self.documents.iter().zip(&packed).map(|(document, source)| {
            StoredDocument { name: &document.name, end: document.code.end, source }
        });
        let tables = Tables {
            start: self.start,
            constants: Cow::Borrowed(&self.constants),
            strings: Cow::Borrowed(&self.strings),
            registers: Cow::Borrowed(&self.registers),
            documents: documents.collect(),
        };
        let body = encode(&(tables, chunks::split(&self.code)));
        let (length, checksum) = ((body.len() as u64).to_le_bytes(), xxh3_64(&body).to_le_bytes());
        [&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &length, &checksum, &body].concat()
    }
}

/// What the body holds before its code.
#[derive(Serialize, Deserialize)]
struct Tables<'a> {
    start: Pc,
    constants: Cow<'a, [Value]>,
    strings: Cow<'a, [String]>,
    registers: Cow<'a, [RegisterName]>,
    #[serde(borrow)]
    documents: Vec<StoredDocument<'a>>,
}

#[derive(Serialize, Deserialize)]
struct StoredDocument<'a> {
    name: &'a str,
    end: Pc,
    source: &'a [u8],
}

fn checked_body(mut bytes: &[u8]) -> Result<&[u8], LoadError> {
    fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], LoadError> {
        let (field, rest) = bytes.split_first_chunk().ok_or(LoadError::Truncated)?;
        *bytes = rest;
        Ok(*field)
    }
    if !bytes.iter().zip(MAGIC).all(|(&byte, magic)| byte == magic) {
        return Err(LoadError::NotBytecode);
    }
    let mut header = &take::<HEADER_BYTES>(&mut bytes)?[MAGIC.len()..];
    let version = u32::from_le_bytes(take(&mut header)?);
    let length = u64::from_le_bytes(take(&mut header)?);
    let checksum = u64::from_le_bytes(take(&mut header)?);
    if version > FORMAT_VERSION {
        Err(LoadError::Newer(version))
    } else if (bytes.len() as u64) < length {
        Err(LoadError::Truncated)
    } else if version == 0 || bytes.len() as u64 != length || xxh3_64(bytes) != checksum {
        Err(LoadError::Altered)
    } else {
        Ok(bytes)
    }
}

fn decode(body: &[u8]) -> Result<Program, LoadError> {
    let mut input = postcard::Deserializer::from_bytes(body);
    let module = Tables::deserialize(&mut input)?.into_module();
    let (length, chunks) = Deserialize::deserialize(&mut input)?;
    if !input.finalize()?.is_empty() {
        return Err(LoadError::Malformed);
    }
    let code = chunks::decode(&module, length, chunks)?;
    let program = Program { module: Module { code, ..module } };
    require_room_for_source(program.source_bytes())?;
    Ok(program)
}

/// An error's report unpacks the source, and it is then too late to refuse the file. The memory that
/// is asked for here is never touched.
fn require_room_for_source(bytes: u64) -> Result<(), LoadError> {
    let mut room = Vec::<u8>::new();
    let with_copy = usize::try_from(bytes.saturating_mul(2)).unwrap_or(usize::MAX);
    room.try_reserve_exact(with_copy).map_err(|_| LoadError::NoRoom(bytes))?;
    std::hint::black_box(room);
    Ok(())
}

impl Tables<'_> {
    fn into_module(self) -> Module {
        let mut start = 0;
        let documents = self.documents.iter().map(|stored| {
            let code = std::mem::replace(&mut start, stored.end)..stored.end;
            let mut packed = huge_pages::with_capacity(stored.source.len());
            packed.extend_from_slice(stored.source);
            Document::from_packed(stored.name.to_owned(), code, packed)
        });
        Module {
            code: Vec::new(),
            start: self.start,
            constants: self.constants.into_owned(),
            strings: self.strings.into_owned(),
            registers: self.registers.into_owned(),
            documents: documents.collect(),
        }
    }
}
