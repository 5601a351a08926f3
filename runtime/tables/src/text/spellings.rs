//! How other programs write numbers, and values that are missing.

use xvm_bytecode::number::{self, is_digits};

/// More than any number needs.
pub const MAX_BYTES: usize = 1100;

/// What some places write between thousands, besides a point or a comma.
const OTHER_GROUP_MARKS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// In any letter case. A dash is not among them, since in accounts it stands for zero.
const MISSING: &[&str] =
    &["", "n/a", "n.a.", "<na>", "#n/a", "#n/a n/a", "#na", "null", "none", "\\n", "?", "."];

pub fn is_missing(text: &str) -> bool {
    // `Na` is sodium.
    matches!(text, "NA" | "na") || MISSING.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Whether `text` is a number in anybody's notation.
pub fn is_numeric(text: &str) -> bool {
    let is_kept = |c: &char| !matches!(c, '.' | ',' | '−') && !OTHER_GROUP_MARKS.contains(c);
    let bare: String = text.chars().take(MAX_BYTES).filter(is_kept).collect();
    number::double(&bare).is_some()
        || !matches!(number::int(&bare), Ok(None))
        || text.len() <= MAX_BYTES && number::double(&literal(text)).is_some()
}

pub fn is_value(text: &str) -> bool {
    is_missing(text) || is_numeric(text)
}

/// Such as `#DIV/0!`, `#NAME?` and `####`.
pub fn is_spreadsheet_error(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|rest| {
        let is_capitals = !rest.contains(char::is_lowercase);
        rest.ends_with(['!', '?']) && is_capitals
            || rest.len() >= 2 && rest.bytes().all(|byte| byte == b'#')
    })
}

/// `text` as the language would write it, if it is a number.
pub fn literal(text: &str) -> String {
    let text = text.replace(',', ".");
    let text = text.strip_prefix('−').map(|rest| format!("-{rest}")).unwrap_or(text);
    from_fortran(&text).or_else(|| from_c(&text)).unwrap_or(text)
}

/// `1.5D+00`, `1.5Q+00`, and `1.5-100`, where a third digit has taken the letter's place.
fn from_fortran(text: &str) -> Option<String> {
    let at = text.rfind(['D', 'd', 'Q', 'q']).or_else(|| text.rfind(['+', '-']))?;
    let (mantissa, rest) = text.split_at(at);
    let exponent = rest.strip_prefix(char::is_alphabetic).unwrap_or(rest);
    let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    let is_exponent = if exponent.len() < rest.len() {
        mantissa.contains('.') || digits.len() < exponent.len()
    } else {
        mantissa.contains('.') && digits.len() == 3 && !digits.starts_with('0')
    };
    let ends_as_mantissa = mantissa.ends_with(|c: char| c.is_ascii_digit() || c == '.');
    (is_exponent && ends_as_mantissa && is_digits(digits)).then(|| format!("{mantissa}e{exponent}"))
}

/// What C libraries print for a double that is not finite: `nan(ind)`, `1.#QNAN0`, `1.#INF00`.
fn from_c(text: &str) -> Option<String> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let sign = &text[..text.len() - unsigned.len()];
    let word = unsigned.to_ascii_lowercase();
    let has_payload = word.starts_with("nan(") && word.ends_with(')');
    let word = match word.strip_prefix("1.#") {
        Some(padded) => padded.trim_end_matches(['0', 'e', '+']),
        None if has_payload => "qnan",
        None if matches!(&*word, "nanq" | "nans" | "qnan" | "snan") => "qnan",
        None => return None,
    };
    match word {
        "inf" => Some(format!("{sign}inf")),
        "ind" | "qnan" | "snan" => Some("NaN".into()),
        _ => None,
    }
}

/// Whether `text` could be one number with `mark` between its thousands.
pub fn is_grouped(text: &str, mark: char) -> bool {
    let text = text.trim().trim_start_matches(['-', '+']);
    let whole = text.split_once('.').filter(|_| mark != '.').map_or(text, |(whole, _)| whole);
    whole.split_once(mark).is_some_and(|(first, rest)| {
        (first.len() <= 3 && is_digits(first) && !first.starts_with('0'))
            && rest.split(mark).all(|group| group.len() == 3 && is_digits(group))
    })
}

/// The likely reason why `text` is no number.
pub fn diagnosis(text: &str) -> Option<&'static str> {
    let is_digit = |byte: &u8| byte.is_ascii_digit();
    let has_inner_minus =
        text.as_bytes().array_windows().any(|[before, sign]| is_digit(before) && *sign == b'-');
    if is_numeric(text) {
        Some("remove thousands separators")
    } else if text.contains("**") || text == "*" {
        Some("Fortran writes stars for a number that overflows its field, so widen the format")
    } else if text.split_once('*').is_some_and(|(count, rest)| is_digits(count) && is_value(rest)) {
        Some("write the value out in place of Fortran's repeat count")
    } else if has_inner_minus && text.contains('.') && text.split('-').all(is_value) {
        Some("if it is several that have run together, widen the format")
    } else if is_spreadsheet_error(text) {
        Some("it is a spreadsheet's error")
    } else {
        None
    }
}
