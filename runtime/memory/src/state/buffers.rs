//! Extents as they are stored.
//!
//! The body of a record has each view as its buffer's number and its place there. The table has each
//! run of a buffer that some view holds, once, so views that shared a buffer share one again. A
//! run's whole chunks are pieces, and the rest of it stands in the table.

use super::encoder::append;
use super::pages::take;
use super::{DecodeError, Decoder, Encoder, PieceId, Source, Stored, require};
use crate::dense::{Buffer, CellType, Content, Extent, FrozenChunk, Steps, View, whole_chunks};
use crate::piece::{self, Packer};
use crate::{PAGE_CELLS, Reshaping, budget};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use xvm_bytecode::{Element, Tag, Value};

#[derive(Serialize, Deserialize)]
enum StoredExtent {
    Items { buffer: usize, start: usize, len: usize },
    Repeated { element: Element, value: Value, len: usize },
}

/// What a run starts with in the table. Its parts follow.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct RunHead {
    buffer: usize,
    start: usize,
    cell_type: CellType,
    /// How many elements its first chunk lacks.
    phase: u16,
}

#[derive(Serialize, Deserialize)]
enum RunPart<'a> {
    End,
    Bytes(&'a [u8]),
    Chunk(PieceId),
}

impl Stored for Extent {
    fn encode(&self, to: &mut Encoder) {
        let (element, len) = (self.cell_type().element, self.len());
        let stored = match self.view() {
            Some(view) => {
                StoredExtent::Items { buffer: to.buffers.add(view), start: view.range().start, len }
            }
            None => StoredExtent::Repeated { element, value: self.get(0), len },
        };
        to.plain(&stored);
    }

    fn decode(from: &mut Decoder) -> Result<Extent, DecodeError> {
        let extent = match from.plain()? {
            StoredExtent::Items { buffer, start, len } => {
                let run = from.buffers.0.range(..=(buffer, start)).next_back();
                let found = run.filter(|(key, _)| key.0 == buffer).and_then(|(key, view)| {
                    let at = start - key.1..(start - key.1).checked_add(len)?;
                    (at.end <= view.len()).then(|| view.slice(at))
                });
                found.ok_or(DecodeError::Malformed("an extent lies outside its buffer"))?.into()
            }
            StoredExtent::Repeated { element, value: Value { tag, bits }, len } => {
                let cell_type = CellType { tag, element };
                super::cells::check(tag as u8, bits, from.program().strings.len())?;
                let is_possible = element.holds(bits) && (cell_type.is_valid() || tag == Tag::Text);
                require(is_possible, "an extent has an impossible type")?;
                Extent(Content::Repeated { cell_type, bits, len })
            }
        };
        require(
            (1..=1 << 32).contains(&(extent.len() as u64)),
            "an extent has an impossible size",
        )?;
        Ok(extent)
    }
}

/// The parts of buffers that an [`Encoder`] has been given, as they were then.
#[derive(Default)]
pub struct Snapshot {
    /// Each buffer's position in the list, by its address.
    numbers: HashMap<usize, usize>,
    buffers: Vec<FrozenBuffer>,
    bytes: usize,
}

struct FrozenBuffer {
    buffer: Arc<Buffer>,
    covered: Steps,
    /// By their first elements.
    parts: BTreeMap<usize, FrozenPart>,
}

enum FrozenPart {
    Bytes(Box<[u8]>),
    Chunks(Vec<FrozenChunk>),
}

impl Snapshot {
    /// Gives the number of the view's buffer.
    fn add(&mut self, view: &View) -> usize {
        let number = *self.numbers.entry(Arc::as_ptr(view.buffer()).addr()).or_insert_with(|| {
            let (covered, parts) = Default::default();
            self.buffers.push(FrozenBuffer { buffer: view.buffer().clone(), covered, parts });
            self.buffers.len() - 1
        });
        let (FrozenBuffer { buffer, covered, parts }, first) =
            (&mut self.buffers[number], view.range().start);
        for (run, _) in covered.runs(view.range()).filter(|run| run.1 == 0) {
            let whole = whole_chunks(buffer.phase(), &run);
            for edge in
                [run.start..whole.start, whole.end..run.end].into_iter().filter(|it| !it.is_empty())
            {
                let items = view.items(edge.start - first..edge.end - first);
                parts.insert(edge.start, FrozenPart::Bytes(items.bytes().into()));
            }
            if !whole.is_empty() {
                parts.insert(whole.start, FrozenPart::Chunks(view.freeze(whole)));
            }
            self.bytes += run.len() * buffer.cell_type().element.bytes();
        }
        covered.update(view.range(), |_| 1);
        number
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Adds each run to `table`, after `marker`. A chunk is let go as soon as it is stored, so that
    /// its owner need not copy it.
    pub fn store(
        self,
        packer: &mut Packer,
        table: &mut Vec<u8>,
        marker: &impl Serialize,
    ) -> io::Result<()> {
        let mut content = Vec::new();
        for (number, FrozenBuffer { buffer, covered, mut parts }) in
            self.buffers.into_iter().enumerate()
        {
            for (run, _) in covered.runs(0..usize::MAX).filter(|run| run.1 > 0) {
                let phase = ((run.start + buffer.phase()) % PAGE_CELLS) as u16;
                append(marker, table);
                append(
                    &RunHead {
                        buffer: number,
                        start: run.start,
                        cell_type: buffer.cell_type(),
                        phase,
                    },
                    table,
                );
                for (start, part) in parts.extract_if(run, |_, _| true) {
                    let chunks = match part {
                        FrozenPart::Bytes(bytes) => {
                            append(&RunPart::Bytes(&bytes), table);
                            continue;
                        }
                        FrozenPart::Chunks(chunks) => chunks,
                    };
                    for (start, chunk) in (start..).step_by(PAGE_CELLS).zip(chunks) {
                        let id = store_chunk(&buffer, start, chunk, packer, &mut content)?;
                        append(&RunPart::Chunk(id), table);
                    }
                }
                append(&RunPart::End, table);
            }
        }
        Ok(())
    }
}

fn store_chunk(
    buffer: &Buffer,
    start: usize,
    chunk: FrozenChunk,
    packer: &mut Packer,
    content: &mut Vec<u8>,
) -> io::Result<PieceId> {
    if let Some(id) = buffer.name(start, &chunk).filter(|&id| packer.sink.has(id)) {
        return Ok(id);
    }
    let FrozenChunk::Here(frozen) = chunk else {
        let (origin, position) = buffer.remote(start).expect("a missing chunk has an origin");
        let id = origin.id(position);
        return packer.sink.put(id, origin.piece(position)?).map(|()| id);
    };
    let id = buffer.read_frozen(start, &frozen, content);
    drop(frozen);
    let is_bytes = buffer.cell_type().element.bytes() == 1;
    let kind = if is_bytes { piece::Content::Bytes } else { piece::Content::Words };
    packer.store_as(id, content, kind).map(|()| id)
}

/// A run as the table has it.
pub struct StoredRun<'a> {
    head: RunHead,
    /// Its parts, up to their end.
    parts: &'a [u8],
    len: usize,
}

impl<'a> StoredRun<'a> {
    pub fn take(table: &mut &'a [u8]) -> Result<StoredRun<'a>, DecodeError> {
        let head: RunHead = take(table)?;
        let is_possible = head.cell_type.is_valid() && usize::from(head.phase) < PAGE_CELLS;
        require(is_possible, "a buffer has an impossible type")?;
        let (parts, size, mut len) = (*table, head.cell_type.element.bytes(), 0);
        loop {
            len += match take(table)? {
                RunPart::End => break,
                RunPart::Bytes(bytes) => {
                    require(bytes.len() % size == 0, "a buffer has part of an element")?;
                    bytes.len() / size
                }
                RunPart::Chunk(_) => {
                    let is_aligned = (len + usize::from(head.phase)) % PAGE_CELLS == 0;
                    require(is_aligned, "a chunk is out of line").map(|()| PAGE_CELLS)?
                }
            };
        }
        require((1..=1 << 32).contains(&(len as u64)), "a buffer has an impossible size")?;
        Ok(StoredRun { head, parts: &parts[..parts.len() - table.len()], len })
    }

    /// Each with its first element.
    fn parts(&self) -> impl Iterator<Item = (usize, RunPart<'a>)> {
        let (mut rest, mut next, size) = (self.parts, 0, self.head.cell_type.element.bytes());
        std::iter::from_fn(move || {
            let part = take(&mut rest).ok()?;
            let len =
                if let RunPart::Bytes(bytes) = part { bytes.len() / size } else { PAGE_CELLS };
            next += len;
            Some((next - len, part))
        })
    }

    fn load(&self, source: &dyn Source) -> Result<View, DecodeError> {
        let RunHead { cell_type, phase, .. } = self.head;
        let (size, phase) = (cell_type.element.bytes(), usize::from(phase));
        // A chunk that stands in the table has no piece, and is never asked for.
        let mut ids = vec![PieceId([0; 32]); (self.len + phase).div_ceil(PAGE_CELLS)];
        let (mut missing, mut now, mut remote) = (Steps::default(), Vec::new(), None);
        for (start, part) in self.parts() {
            let (RunPart::Chunk(id), chunk) = (part, (start + phase) / PAGE_CELLS) else {
                continue;
            };
            ids[chunk] = id;
            match source.defers(id) {
                Some(deferring) => {
                    missing.update(chunk..chunk + 1, |_| 1);
                    remote = Some(deferring);
                }
                None => now.push(chunk),
            }
        }
        let make = || {
            let origin = remote.map(|remote| (remote.origin(&ids), missing));
            View::stored(cell_type, self.len, phase, origin, |bytes, name| {
                for (start, part) in self.parts() {
                    if let RunPart::Bytes(part) = part {
                        bytes[start * size..][..part.len()].copy_from_slice(part);
                    }
                }
                let (wanted, mut chunks) =
                    (Vec::from_iter(now.iter().map(|&at| ids[at])), now.iter());
                source.read(&wanted, &mut |content| {
                    require(content.len() == PAGE_CELLS * size, "a chunk has the wrong size")?;
                    let chunk = *chunks.next().expect("a source gives each piece once");
                    bytes[(chunk * PAGE_CELLS - phase) * size..][..content.len()]
                        .copy_from_slice(content);
                    name(chunk, ids[chunk]);
                    Ok(budget::work(PAGE_CELLS)?)
                })
            })
        };
        Reshaping::Decoded.note();
        let Some(remote) = remote else { return make() };
        let mut described = self.parts.to_vec();
        append(&(cell_type, phase), &mut described);
        remote.buffer(PieceId::of(&described), make)
    }
}

/// The runs of a record, by their buffers' numbers and their first elements.
pub struct Decoded(BTreeMap<(usize, usize), View>);

pub fn load(runs: Vec<StoredRun>, source: &dyn Source) -> Result<Decoded, DecodeError> {
    let load = |run: &StoredRun| Ok(((run.head.buffer, run.head.start), run.load(source)?));
    runs.iter().map(load).collect::<Result<_, _>>().map(Decoded)
}
