//! The hub's records and pieces, and its one queue of things to do.

use crate::HubLoad;
use bytes::Bytes;
use std::collections::{BTreeMap, HashMap};
use std::io;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use xvm_bytecode::Program;
use xvm_cluster_core::group::{Archive, Records};
use xvm_cluster_core::node::Written;
use xvm_cluster_core::protocol::{GroupId, Image, Key, Retention, Revision};
use xvm_machine::lock;
use xvm_machine::state::{
    Compression, DecodeError, Decoder, Encoder, Piece, PieceId, RemotePages, Source,
};

/// What one core of a server is taken to need for each.
const MESSAGE_COST: Duration = Duration::from_micros(10);
const REQUEST_COST: Duration = Duration::from_micros(40);

/// The pieces that are discarded together. Tasks that have been opened keep them, to fetch from.
#[derive(Clone, Default)]
struct Pieces(Arc<Mutex<HashMap<PieceId, Piece>>>);

impl Source for Pieces {
    fn get(&self, id: PieceId) -> io::Result<Piece> {
        Source::get(&*lock(&self.0), id)
    }
}

pub struct Hub {
    records: BTreeMap<Key, (Revision, Bytes)>,
    pieces: HashMap<Retention, Pieces>,
    revision: Revision,
    segments: usize,
    free_at: Instant,
    pub output: Vec<u8>,
    /// Whether the output has had a gap, or a rerun has shown other bytes.
    pub is_output_torn: bool,
    pub load: HubLoad,
}

impl Hub {
    pub fn new(now: Instant) -> Hub {
        let (records, pieces, output, is_output_torn, load) = Default::default();
        Hub {
            records,
            pieces,
            revision: 0,
            segments: 0,
            free_at: now,
            output,
            is_output_torn,
            load,
        }
    }

    /// When a message that arrives `now` has been passed on.
    pub fn relay(&mut self, now: Instant) -> Instant {
        self.load.messages += 1;
        self.occupy(now, MESSAGE_COST)
    }

    /// When a request that arrives `now` has been answered.
    pub fn serve(&mut self, now: Instant) -> Instant {
        self.load.requests += 1;
        self.occupy(now, REQUEST_COST)
    }

    fn occupy(&mut self, now: Instant, cost: Duration) -> Instant {
        self.load.busy += cost;
        self.free_at = self.free_at.max(now) + cost;
        self.free_at
    }

    pub fn get(&self, key: Key) -> Option<(Revision, Bytes)> {
        self.records.get(&key).cloned()
    }

    pub fn write(&mut self, key: Key, bytes: Bytes, over: Revision) -> Written {
        match self.get(key) {
            Some((revision, same)) if revision != over && same == bytes => {
                return Written::At(revision);
            }
            other if other.as_ref().map_or(0, |other| other.0) != over => {
                return Written::Refused(other.map(|other| other.1));
            }
            _ => {}
        }
        match key {
            Key::Output { offset, .. } => self.add_output(offset as usize, &bytes),
            Key::Segment(_) => self.segments += 1,
            _ => {}
        }
        self.load.most_segments = self.load.most_segments.max(self.segments);
        self.revision += 1;
        self.records.insert(key, (self.revision, bytes));
        Written::At(self.revision)
    }

    fn add_output(&mut self, offset: usize, bytes: &[u8]) {
        let known = self.output.get(offset..).unwrap_or_default();
        let (again, new) = bytes.split_at(known.len().min(bytes.len()));
        self.is_output_torn |= offset > self.output.len() || !known.starts_with(again);
        self.output.extend(new);
    }

    pub fn free(&mut self, segment: Key) {
        self.segments -= usize::from(self.records.remove(&segment).is_some());
    }

    pub fn discard(&mut self, retention: Retention) {
        self.pieces.remove(&retention);
    }
}

impl Archive for Hub {
    fn seal(&mut self, encoder: Encoder, retention: Retention) -> io::Result<Image> {
        let mut pieces = HashMap::new();
        let record = encoder.seal(&mut pieces, Compression::Never)?.into();
        let retention = if pieces.is_empty() { Retention::Job } else { retention };
        lock(&self.pieces.entry(retention).or_default().0).extend(pieces);
        Ok(Image { record, retention })
    }

    fn open<'p>(
        &mut self,
        image: &Image,
        program: &'p Program,
    ) -> Result<Decoder<'p>, DecodeError> {
        match self.pieces.get(&image.retention) {
            Some(kept) => {
                Decoder::open(&image.record, program, &RemotePages::new(kept.clone(), program))
            }
            None => Decoder::open(&image.record, program, &Pieces::default()),
        }
    }

    fn split_off(&mut self, group: GroupId, since: Revision) -> io::Result<Vec<Bytes>> {
        let [first, last] =
            [0, u64::MAX].map(|serial| Key::Group(GroupId { origin: group.serial, serial }));
        let records = self.records.range(first..=last).map(|(_, record)| record);
        Ok(records.filter(|record| record.0 > since).map(|record| record.1.clone()).collect())
    }
}

impl Records for Hub {
    fn read(&mut self, key: Key) -> io::Result<Option<(Revision, Bytes)>> {
        Ok(self.get(key))
    }
}
