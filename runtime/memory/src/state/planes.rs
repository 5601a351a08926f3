//! Words of eight bytes as eight *planes*: all their first bytes, then all their second, and so on.
//! Numbers of like size differ only in a few planes, and the others compress to nearly nothing.
//! Bytes after the last whole word stay where they are.

const WORD: usize = 8;

pub fn split(content: &[u8], planes: &mut [u8]) {
    let (words, tail) = content.as_chunks::<WORD>();
    let (planes, after) = planes.split_at_mut(words.len() * WORD);
    after.copy_from_slice(tail);
    for (byte, plane) in planes.chunks_exact_mut(words.len().max(1)).enumerate() {
        for (to, &word) in plane.iter_mut().zip(words) {
            *to = (u64::from_le_bytes(word) >> (8 * byte)) as u8;
        }
    }
}

pub fn join(planes: &[u8], content: &mut [u8]) {
    let (words, tail) = content.as_chunks_mut::<WORD>();
    let len = words.len();
    tail.copy_from_slice(&planes[len * WORD..]);
    let planes: [&[u8]; WORD] = std::array::from_fn(|byte| &planes[byte * len..][..len]);
    for (at, word) in words.iter_mut().enumerate() {
        *word = planes.map(|plane| plane[at]);
    }
}
