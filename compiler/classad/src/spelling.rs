//! Telling a misspelt keyword from another word.

/// The only one of `keywords` that `word` is a slip for, in any letter case.
///
/// Nearness is not enough. Names in other languages differ from ours by a letter at either end, or
/// by any letter if they are short, and mean something else: `TANH`, `SRANDOM`, `SAL`, `regexps`.
pub fn misspelt<'k>(word: &str, keywords: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let mut near = keywords.into_iter().filter(|keyword| is_slip(word, keyword));
    near.next().filter(|_| near.next().is_none())
}

/// Mnemonics that look like a slip: subtract with borrow, and two additions of other kinds.
const OTHER_WORDS: [&str; 3] = ["subb", "dad", "aad"];

fn is_slip(word: &str, keyword: &str) -> bool {
    let is_far = word.len() > keyword.len() + 2 || word.len() + 1 < keyword.len();
    // A number in a name is a width or a base: `int4` is not `int64`.
    let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    if is_far
        || digits(word) != digits(keyword)
        || OTHER_WORDS.iter().any(|w| w.eq_ignore_ascii_case(word))
    {
        return false;
    }
    let [mut word, mut keyword] = [word, keyword].map(|text| text.as_bytes().to_ascii_lowercase());
    let length = keyword.len();
    let is_swap = matches!(difference(&word, &keyword), ([a, b], [c, d]) if (a, b) == (d, c));
    if is_swap && length >= 3 {
        return true;
    }
    // A letter may be typed twice, or once where it is doubled.
    for letters in [&mut word, &mut keyword] {
        letters.dedup_by(|a, b| a == b && a.is_ascii_alphabetic());
    }
    let is_inside = word.first() == keyword.first() && word.last() == keyword.last();
    match difference(&word, &keyword) {
        ([], []) => word.len() >= 2,
        ([], [_]) => is_inside && length >= 4 || length >= 8,
        ([_], [] | [_]) => is_inside && length >= 5,
        _ => false,
    }
}

/// Both without the start and the end that they share.
fn difference<'a>(left: &'a [u8], right: &'a [u8]) -> (&'a [u8], &'a [u8]) {
    let start = left.iter().zip(right).take_while(|(a, b)| a == b).count();
    let (left, right) = (&left[start..], &right[start..]);
    let end = left.iter().rev().zip(right.iter().rev()).take_while(|(a, b)| a == b).count();
    (&left[..left.len() - end], &right[..right.len() - end])
}
