//! A record's table of pages and buffers.

use super::buffers::{self, Decoded, Snapshot};
use super::encoder::append;
use super::{DecodeError, PieceId, Source, cells, require};
use crate::page::SharedPage;
use crate::piece::{Content, Packer};
use crate::{ChargedVec, PAGE_CELLS, Page, budget};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use std::io;
use xvm_bytecode::{Program, Value};

/// A page with no more values than this is not worth a piece, and the round trip to fetch it.
const MAX_INLINE_CELLS: usize = PAGE_CELLS / 4;

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Entry {
    Piece(PieceId),
    /// The same page as the entry at this position.
    Again(usize),
    /// So many positions follow, each with its value.
    Inline(u16),
    /// No page but a run of a buffer, which follows.
    Buffer,
}

/// The table of `pages`. Each is let go as soon as it is stored, so that its owner need not copy it.
pub fn store(
    pages: Vec<SharedPage>,
    buffers: Snapshot,
    packer: &mut Packer,
) -> io::Result<Vec<u8>> {
    let (mut table, mut buffer) = (Vec::new(), Vec::new());
    let (mut pieces, mut inline) = (HashMap::default(), HashMap::default());
    for (position, page) in pages.into_iter().enumerate() {
        let (first, entry) = if page.name().is_none() && is_sparse(&page) {
            let first = *inline.entry(page.identity()).or_insert(position);
            (first, Entry::Inline(values(&page).count() as u16))
        } else {
            let id = store_page(&page, packer, &mut buffer)?;
            (*pieces.entry(id).or_insert(position), Entry::Piece(id))
        };
        let entry = if first < position { Entry::Again(first) } else { entry };
        append(&entry, &mut table);
        if let Entry::Inline(_) = entry {
            values(&page).for_each(|cell| append(&cell, &mut table));
        }
    }
    buffers.store(packer, &mut table, &Entry::Buffer).map(|()| table)
}

fn store_page(page: &SharedPage, packer: &mut Packer, buffer: &mut Vec<u8>) -> io::Result<PieceId> {
    let name = page.name();
    if let Some(id) = name.filter(|&id| packer.sink.has(id)) {
        return Ok(id);
    }
    if let Some(remote) = page.as_remote() {
        return packer.sink.put(remote.id(), remote.piece()?).map(|()| remote.id());
    }
    cells::write(&page.tags, &page.bits, buffer);
    let id = name.unwrap_or_else(|| PieceId::of(buffer));
    page.set_name(id);
    packer.store_as(id, buffer, Content::Words)?;
    Ok(id)
}

fn is_sparse(page: &Page) -> bool {
    values(page).nth(MAX_INLINE_CELLS).is_none()
}

fn values(page: &Page) -> impl Iterator<Item = (u16, Value)> {
    let used = (0..PAGE_CELLS).filter(|&at| cells::holds_value(page.tags[at]));
    used.map(|at| (at as u16, page.value(at)))
}

pub fn load(
    mut table: &[u8],
    program: &Program,
    source: &dyn Source,
) -> Result<(ChargedVec<SharedPage>, Decoded), DecodeError> {
    let mut buffers = Vec::new();
    let (mut entries, mut ids, mut inline) = (ChargedVec::new(), ChargedVec::new(), Vec::new());
    while !table.is_empty() {
        let entry = take(&mut table)?;
        match entry {
            Entry::Piece(id) => ids.push(id),
            Entry::Again(first) => require(first < entries.len(), "a page repeats a later one")?,
            Entry::Inline(count) => inline.push(load_inline(count, &mut table, program)?),
            Entry::Buffer => {
                buffers.push(buffers::StoredRun::take(&mut table)?);
                continue;
            }
        }
        entries.push(entry);
        budget::check()?;
    }
    let (mut stored, mut inline) =
        (load_pieces(&ids, program, source)?.into_iter(), inline.into_iter());
    let mut pages = ChargedVec::<SharedPage>::with_capacity(entries.len());
    for &entry in entries.iter() {
        pages.push(match entry {
            Entry::Piece(_) => stored.next().expect("a source gives a page for each id"),
            Entry::Again(first) => pages[first].clone(),
            Entry::Inline(_) => inline.next().expect("each was made with its entry"),
            Entry::Buffer => unreachable!("it is no page"),
        });
    }
    Ok((pages, buffers::load(buffers, source)?))
}

fn load_pieces(
    ids: &[PieceId],
    program: &Program,
    source: &dyn Source,
) -> Result<Vec<SharedPage>, DecodeError> {
    let (later, now): (Vec<PieceId>, Vec<_>) =
        ids.iter().partition(|&&id| source.defers(id).is_some());
    let remote = later.first().and_then(|&id| source.defers(id));
    let mut remote = remote.map_or(Ok(Vec::new()), |remote| remote.pages(&later))?.into_iter();
    let (mut read, strings) = (Vec::with_capacity(now.len()), program.strings.len());
    source.read(&now, &mut |content| {
        let page = try_page(|page| cells::read(content, &mut page.tags, &mut page.bits, strings))?;
        page.set_name(now[read.len()]);
        read.push(page);
        Ok(())
    })?;
    let mut read = read.into_iter();
    let page = |&id| if source.defers(id).is_some() { remote.next() } else { read.next() };
    Ok(ids.iter().filter_map(page).collect())
}

fn load_inline(
    count: u16,
    table: &mut &[u8],
    program: &Program,
) -> Result<SharedPage, DecodeError> {
    try_page(|page| {
        page.tags.fill(0);
        (0..count).try_for_each(|_| {
            let (at, Value { tag, bits }): (u16, _) = take(table)?;
            let at = usize::from(at);
            require(at < PAGE_CELLS, "a cell lies beyond its page")?;
            (page.tags[at], page.bits[at]) = (tag as u8, bits);
            cells::check(tag as u8, bits, program.strings.len())
        })
    })
}

fn try_page(
    init: impl FnOnce(&mut Page) -> Result<(), DecodeError>,
) -> Result<SharedPage, DecodeError> {
    let mut filled = Ok(());
    let page = SharedPage::new(|page| filled = init(page))?;
    filled.map(|()| page)
}

pub fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T, DecodeError> {
    let (value, rest) = postcard::take_from_bytes(bytes)?;
    *bytes = rest;
    Ok(value)
}
