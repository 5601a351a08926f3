//! [`Values`] as they are stored: a list of runs.

use super::{Form, Part, ValueRun, Values};
use crate::page::PAGE_CELLS;
use crate::state::{DecodeError, Decoder, Encoder, Stored, cells, require};
use serde::{Deserialize, Serialize};

/// Far more than an instruction can gather, and far from overflowing a length.
const MAX_VALUES: u64 = 1 << 56;

/// Loose values are stored in runs of at most this many.
const LOOSE_RUN: usize = PAGE_CELLS;

#[derive(Serialize, Deserialize)]
enum StoredRun {
    End,
    /// Their cells follow.
    Loose,
    /// These cells of the record's next page.
    Page(u16, u16),
    Gap(u64),
    /// It follows.
    Extent,
}

impl Stored for Values {
    fn encode(&self, to: &mut Encoder) {
        match &self.0 {
            Form::Few { len, tags, bits } => {
                encode_loose(&tags[..usize::from(*len)], &bits[..usize::from(*len)], to);
            }
            Form::Many(many) => {
                let mut next = 0;
                for part in many.parts.iter() {
                    match part {
                        &Part::Loose(len) => {
                            let run = next..next + len as usize;
                            next = run.end;
                            encode_loose(&many.tags[run.clone()], &many.bits[run], to);
                        }
                        Part::Shared(page, at) => {
                            to.plain(&StoredRun::Page(at.start, at.end));
                            to.page(page);
                        }
                        Part::Extent(extent) => {
                            to.plain(&StoredRun::Extent);
                            to.put(extent);
                        }
                        &Part::Gap(len) => to.plain(&StoredRun::Gap(len)),
                    }
                }
            }
        }
        to.plain(&StoredRun::End);
    }

    fn decode(from: &mut Decoder) -> Result<Values, DecodeError> {
        let mut values = Values::new();
        loop {
            match from.plain()? {
                StoredRun::End => return Ok(values),
                StoredRun::Loose => {
                    let strings = from.program().strings.len();
                    let len = from.count()?;
                    require(len <= LOOSE_RUN, "a run of values is too long")?;
                    let (mut tags, mut bits) = (vec![0; len], vec![0; len]);
                    cells::read(from.bytes()?, &mut tags, &mut bits, strings)?;
                    values.push_copy(ValueRun::Cells { tags: &tags, bits: &bits })?;
                }
                StoredRun::Page(start, end) => {
                    let at = usize::from(start)..usize::from(end);
                    require(!at.is_empty() && at.end <= PAGE_CELLS, "values lie beyond a page")?;
                    values.push_shared(from.page()?, at);
                }
                StoredRun::Extent => {
                    require(values.len() <= MAX_VALUES, "too many values")?;
                    values.push_extent(from.get()?);
                }
                StoredRun::Gap(len) => {
                    require(values.len().saturating_add(len) <= MAX_VALUES, "too many values")?;
                    values.push_gap(len);
                }
            }
        }
    }
}

fn encode_loose(tags: &[u8], bits: &[u64], to: &mut Encoder) {
    let mut bytes = Vec::new();
    for (tags, bits) in tags.chunks(LOOSE_RUN).zip(bits.chunks(LOOSE_RUN)) {
        cells::write(tags, bits, &mut bytes);
        to.plain(&(StoredRun::Loose, tags.len()));
        to.bytes(&bytes);
    }
}
