//! How a program travels: once to each node, by its hash.

use crate::protocol::{JobId, Key, PAYLOAD_BYTES, ProgramRef};
use crate::store::Store;
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use tokio::sync::OnceCell;
use xvm_bytecode::{LoadError, Program};
use xvm_runtime::scheduling::lock;

const PART_BYTES: usize = PAYLOAD_BYTES / 2;
const PARTS_AT_A_TIME: usize = 8;

/// How many programs a node keeps, and how many bytes they may have together, besides the newest.
const MAX_PROGRAMS: usize = 64;
const MAX_KEPT_BYTES: u64 = 64 << 20;

pub async fn upload(store: &Store, job: JobId, program: &Program) -> ProgramRef {
    let bytes = Bytes::from(program.to_bytes());
    let parts = (0..).zip(bytes.chunks(PART_BYTES));
    let upload = async |(number, part)| {
        store.overwrite(&Key::Program(number).subject(job), bytes.slice_ref(part)).await;
    };
    stream::iter(parts).for_each_concurrent(PARTS_AT_A_TIME, upload).await;
    ProgramRef { hash: blake3::hash(&bytes).into(), parts: bytes.len().div_ceil(PART_BYTES) as u32 }
}

/// The programs that a node has verified, the last used first.
pub struct Programs {
    cache: Mutex<VecDeque<(ProgramRef, Entry)>>,
    max_bytes: u64,
    max_source_bytes: u64,
}

/// Empty while the program is on its way.
type Entry = Arc<OnceCell<Arc<Program>>>;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("it is larger than the worker's --max-memory allows")]
    TooLarge,
    #[error("a part of it is not in the hub")]
    Missing,
    #[error("it does not have the hash that names it")]
    WrongHash,
    #[error(transparent)]
    Invalid(#[from] LoadError),
    #[error("the verifier failed")]
    Crashed(#[from] tokio::task::JoinError),
}

impl Programs {
    pub fn new(max_memory: u64) -> Programs {
        // Decoded instructions take many times the room of stored ones.
        let (max_bytes, max_source_bytes) = (max_memory / 16, max_memory / 4);
        Programs { cache: Mutex::default(), max_bytes, max_source_bytes }
    }

    pub async fn get(
        &self,
        store: &Store,
        job: JobId,
        program: ProgramRef,
    ) -> Result<Arc<Program>, Refusal> {
        let entry = self.entry(program);
        entry.get_or_try_init(|| self.download(store, job, program)).await.cloned()
    }

    fn entry(&self, program: ProgramRef) -> Entry {
        let mut cache = lock(&self.cache);
        let known = cache.iter().position(|(known, _)| known.hash == program.hash);
        let entry =
            known.and_then(|at| cache.remove(at)).unwrap_or_else(|| (program, Arc::default()));
        let mut bytes = 0;
        cache.truncate(MAX_PROGRAMS);
        cache.retain(|(older, entry)| {
            bytes += u64::from(older.parts) * PART_BYTES as u64;
            bytes += entry.get().map_or(0, |program| program.source_bytes());
            bytes <= MAX_KEPT_BYTES
        });
        cache.push_front(entry.clone());
        entry.1
    }

    async fn download(
        &self,
        store: &Store,
        job: JobId,
        program: ProgramRef,
    ) -> Result<Arc<Program>, Refusal> {
        let fetch =
            async |part| store.fetch_shared(&Key::Program(part).subject(job), PART_BYTES).await;
        let mut parts = stream::iter(0..program.parts).map(fetch).buffered(PARTS_AT_A_TIME);
        let mut bytes = Vec::new();
        while let Some(part) = parts.next().await {
            bytes.extend_from_slice(&part.ok_or(Refusal::Missing)?);
            if bytes.len() as u64 > self.max_bytes {
                return Err(Refusal::TooLarge);
            }
        }
        let verify = move || match blake3::hash(&bytes) == program.hash {
            true => Ok(Program::from_bytes(&bytes)?),
            false => Err(Refusal::WrongHash),
        };
        let program = tokio::task::spawn_blocking(verify).await??;
        match program.source_bytes() <= self.max_source_bytes {
            true => Ok(Arc::new(program)),
            false => Err(Refusal::TooLarge),
        }
    }
}
