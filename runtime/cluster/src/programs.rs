//! How a program travels: once to each node, by its hash.

use crate::store::Store;
use bytes::Bytes;
use futures_util::future::OptionFuture;
use futures_util::{StreamExt, stream};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use xvm_bytecode::{LoadError, Program};
use xvm_cluster_core::protocol::{JobId, Key, PAYLOAD_BYTES, ProgramRef};
use xvm_machine::lock;

const PART_BYTES: usize = PAYLOAD_BYTES / 2;
const PARTS_AT_A_TIME: usize = 8;

/// How many programs a node keeps that no job uses, and how many bytes those may take.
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

/// The programs that a node has verified.
pub struct Programs {
    /// The last used first.
    cache: Mutex<VecDeque<CachedProgram>>,
    /// Programs of several parts are loaded one at a time, so that each is counted before the next.
    loading: tokio::sync::Mutex<()>,
    max_bytes: u64,
    max_source_bytes: u64,
    /// For all programs together. One that is alone may take more.
    allowance: u64,
}

struct CachedProgram {
    hash: [u8; 32],
    /// `None` if it is too large.
    program: Option<Arc<Program>>,
    bytes: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("it is larger than the worker's --max-memory allows")]
    TooLarge,
    #[error("the programs of other jobs take all that the worker's --max-memory allows")]
    Crowded,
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
        let (cache, loading) = Default::default();
        Programs { cache, loading, max_bytes, max_source_bytes, allowance: max_memory / 4 }
    }

    pub async fn get(
        &self,
        store: &Store,
        job: JobId,
        wanted: ProgramRef,
    ) -> Result<Arc<Program>, Refusal> {
        let _permit = OptionFuture::from((wanted.parts > 1).then(|| self.loading.lock())).await;
        if let Some(known) = self.find(wanted) {
            return known.ok_or(Refusal::TooLarge);
        }
        if self.trim(&mut lock(&self.cache)) > self.allowance {
            return Err(Refusal::Crowded);
        }
        let entry = match self.download(store, job, wanted).await {
            Err(Refusal::TooLarge) => CachedProgram { hash: wanted.hash, program: None, bytes: 0 },
            loaded => loaded?,
        };
        let program = entry.program.clone();
        lock(&self.cache).push_front(entry);
        program.ok_or(Refusal::TooLarge)
    }

    fn find(&self, wanted: ProgramRef) -> Option<Option<Arc<Program>>> {
        let mut cache = lock(&self.cache);
        let position = cache.iter().position(|entry| entry.hash == wanted.hash)?;
        let entry = cache.remove(position)?;
        let program = entry.program.clone();
        cache.push_front(entry);
        Some(program)
    }

    /// Drops the programs that no job has used for longest, and gives the bytes of those in use.
    fn trim(&self, cache: &mut VecDeque<CachedProgram>) -> u64 {
        let (mut used, mut kept, mut count) = (0, 0, 0);
        cache.retain(|entry| {
            if entry.program.as_ref().is_some_and(|program| Arc::strong_count(program) > 1) {
                used += entry.bytes;
                return true;
            }
            (kept, count) = (kept + entry.bytes, count + 1);
            kept <= MAX_KEPT_BYTES.min(self.allowance / 2) && count < MAX_PROGRAMS
        });
        used
    }

    async fn download(
        &self,
        store: &Store,
        job: JobId,
        wanted: ProgramRef,
    ) -> Result<CachedProgram, Refusal> {
        let fetch =
            async |part| store.fetch_shared(&Key::Program(part).subject(job), PART_BYTES).await;
        let mut parts = stream::iter(0..wanted.parts).map(fetch).buffered(PARTS_AT_A_TIME);
        let mut bytes = Vec::new();
        while let Some(part) = parts.next().await {
            bytes.extend_from_slice(&part.ok_or(Refusal::Missing)?);
            if bytes.len() as u64 > self.max_bytes {
                return Err(Refusal::TooLarge);
            }
        }
        let stored = bytes.len();
        let verify = move || match blake3::hash(&bytes) == wanted.hash {
            true => Ok(Program::from_bytes(&bytes)?),
            false => Err(Refusal::WrongHash),
        };
        let program = tokio::task::spawn_blocking(verify).await??;
        if program.source_bytes() > self.max_source_bytes {
            return Err(Refusal::TooLarge);
        }
        let bytes = (stored + size_of_val(&program.code[..])) as u64 + program.source_bytes();
        Ok(CachedProgram { hash: wanted.hash, program: Some(Arc::new(program)), bytes })
    }
}
