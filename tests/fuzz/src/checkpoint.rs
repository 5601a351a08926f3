//! The input is a manifest's body and its pieces. Every hash is made right, so that changes reach
//! the decoders behind it. What opens is resumed.

use crate::{MAX_MEMORY, confined};
use std::fs;
use std::path::Path;
use std::time::Duration;
use xvm_jobs::{Checkpoint, Checkpointing, EngineKind, Inputs, Options, Tuning};
use xvm_machine::state::{Piece, PieceId};

const MAGIC: &[u8] = b"\x89XVC\r\n\x1a\n";
const MANIFEST: &str = "checkpoint-000001";
const PACK: &str = "pack-000000";

/// A piece is its id, and its content or, if the flag is set, the bytes that a pack holds of it.
type Input = (Vec<u8>, Vec<(PieceId, bool, Vec<u8>)>);

pub fn check(input: &[u8]) -> bool {
    let Ok(input) = postcard::from_bytes(input) else { return false };
    let folder = tempfile::tempdir().expect("a temporary folder");
    let variant = write(input, folder.path());
    if Checkpoint::open(folder.path(), Some(MAX_MEMORY), |_| ()).is_err() {
        return false;
    }
    let engine = [EngineKind::Reference, EngineKind::Interp, EngineKind::Auto][variant % 3];
    let options = with_folder(folder.path(), confined(engine, variant));
    if let Err(error) = xvm_jobs::resume(&options, &mut Vec::new()) {
        assert!(!error.to_string().is_empty());
    }
    true
}

fn with_folder(folder: &Path, options: Options) -> Options {
    let how = Checkpointing { folder: folder.into(), every: None, note: None, warn: |_| () };
    Options { checkpointing: Some(how), ..options }
}

/// Gives a number that varies with the input.
fn write((mut body, pieces): Input, folder: &Path) -> usize {
    let (mut pack, mut entries) = (Vec::new(), Vec::new());
    for (old_id, is_stored, bytes) in &pieces {
        let size = (bytes.len() as u32).to_le_bytes();
        let (id, header) = match is_stored {
            true => (*old_id, Vec::new()),
            false => (PieceId::of(bytes), [&[0][..], &size, &size].concat()),
        };
        for at in memchr::memmem::find_iter(&body, &old_id.0).collect::<Vec<_>>() {
            body[at..][..id.0.len()].copy_from_slice(&id.0);
        }
        pack.extend(header.iter().chain(bytes));
        entries.extend(id.0.into_iter().chain(((header.len() + bytes.len()) as u32).to_le_bytes()));
    }
    let hash = PieceId::of(&body).0;
    let pack = [&pack[..], &entries, &(pieces.len() as u32).to_le_bytes()].concat();
    fs::write(folder.join(PACK), pack).expect("a writable folder");
    fs::write(folder.join(MANIFEST), [MAGIC, &hash, &body].concat()).expect("a writable folder");
    hash[0].into()
}

/// The inverse of [`write`].
fn read(folder: &Path, is_stored: bool) -> Option<Input> {
    const ID: usize = size_of::<PieceId>();
    let body = fs::read(folder.join(MANIFEST)).ok()?.split_off(MAGIC.len() + ID);
    let pack = fs::read(folder.join(PACK)).unwrap_or(vec![0; 4]);
    let (rest, count) = pack.split_last_chunk()?;
    let (data, entries) =
        rest.split_at(rest.len() - u32::from_le_bytes(*count) as usize * (ID + 4));
    let mut data = data.to_vec().into();
    let pieces = entries.chunks(ID + 4).map(|entry| {
        let (id, piece) = (PieceId(*entry.first_chunk()?), Piece::take_from(&mut data).ok()?);
        let content = piece.unpack(id, &mut Vec::new()).ok()?.to_vec();
        Some((id, is_stored, if is_stored { piece.bytes().to_vec() } else { content }))
    });
    Some((body, pieces.collect::<Option<_>>()?))
}

/// The released fixture, and random programs that were stopped early.
pub fn seeds() -> Vec<Vec<u8>> {
    let fixture = xvm_tests::in_repository("cli/tests/fixtures/checkpoint-1");
    let stopped = (0..120).zip(crate::xvb::small_programs()).filter_map(|(number, program)| {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let tuning = Tuning { fuel: 1 << (number % 8), ..Tuning::default() };
        let at_once = Options { tuning, timeout: Some(Duration::ZERO), ..Options::default() };
        let options = with_folder(folder.path(), at_once);
        _ = xvm_jobs::run(&program, &Inputs::default(), &options, &mut Vec::new());
        read(folder.path(), number % 4 != 0)
    });
    let inputs = [true, false].into_iter().filter_map(|it| read(&fixture, it)).chain(stopped);
    inputs.map(|input| postcard::to_stdvec(&input).unwrap()).filter(|it| check(it)).collect()
}
