//! The `format` of a `SHOW` or `FAIL`: text with a field for each value, as Python's `str.format` takes it.

mod write;

use std::fmt;

/// The largest width, and the largest precision.
pub const MAX_FIELD: usize = 10_000;

/// One part of a format.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part<'a> {
    Text(&'a str),
    Field(Field),
}

/// How one value is written: `{:[[fill]align][sign][z][#][0][width][grouping][.precision][kind]}`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Field {
    fill: Option<char>,
    align: Option<char>,
    sign: Option<char>,
    /// Whether a number that rounds to zero loses its minus.
    has_no_minus_zero: bool,
    is_alternate: bool,
    pads_with_zeros: bool,
    width: usize,
    grouping: Option<char>,
    precision: Option<usize>,
    kind: Option<char>,
    /// Whether the width is written `{}`, and so is a value.
    takes_width: bool,
    takes_precision: bool,
}

/// Why a text is no format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BadFormat {
    LoneBrace(char),
    Field(String),
    TooWide,
}

/// The parts of `format`, up to the first that is wrong.
pub fn parts(mut format: &str) -> impl Iterator<Item = Result<Part<'_>, BadFormat>> {
    std::iter::from_fn(move || {
        let first = (!format.is_empty()).then(|| first_part(format))?;
        format = first.as_ref().map_or("", |&(_, len)| &format[len..]);
        Some(first.map(|(part, _)| part))
    })
}

/// How many values `format` takes.
pub fn count_fields(format: &str) -> Result<u64, BadFormat> {
    let count = |part| match part {
        Part::Text(_) => 0,
        Part::Field(field) => 1 + u64::from(field.takes_width) + u64::from(field.takes_precision),
    };
    parts(format).map(|part| part.map(count)).sum()
}

/// With its length in the format.
fn first_part(format: &str) -> Result<(Part<'_>, usize), BadFormat> {
    match format.find(['{', '}']).unwrap_or(format.len()) {
        len @ 1.. => Ok((Part::Text(&format[..len]), len)),
        _ if format.starts_with("{{") || format.starts_with("}}") => {
            Ok((Part::Text(&format[..1]), 2))
        }
        _ if format.starts_with('}') => Err(BadFormat::LoneBrace('}')),
        _ => {
            let is_own = |&(at, _): &(usize, &str)| at == 1 || !format[..at].ends_with('{');
            let end = format.match_indices('}').find(is_own);
            let field = &format[..=end.ok_or(BadFormat::LoneBrace('{'))?.0];
            let wrong = || BadFormat::Field(field.into());
            let parsed = match &field[1..field.len() - 1] {
                "" => Field::default(),
                inside => inside.strip_prefix(':').and_then(Field::parse).ok_or_else(wrong)?,
            };
            let is_modest = parsed.width.max(parsed.precision.unwrap_or(0)) <= MAX_FIELD;
            is_modest.then_some((Part::Field(parsed), field.len())).ok_or(BadFormat::TooWide)
        }
    }
}

impl Field {
    /// Fills in the nested fields, the width and then the precision, with what `next` gives.
    pub fn with_nested<E>(
        mut self,
        mut next: impl FnMut() -> Result<usize, E>,
    ) -> Result<Field, E> {
        if self.takes_width {
            self.width = next()?;
        }
        if self.takes_precision {
            self.precision = Some(next()?);
        }
        Ok(self)
    }

    fn parse(mut rest: &str) -> Option<Field> {
        const ALIGNS: &str = "<>^=";
        fn one_of(rest: &mut &str, choices: &str) -> Option<char> {
            let first = rest.chars().next().filter(|&first| choices.contains(first))?;
            *rest = &rest[first.len_utf8()..];
            Some(first)
        }
        fn number(rest: &mut &str, is_nested: &mut bool) -> Option<usize> {
            if let Some(after) = rest.strip_prefix("{}") {
                (*rest, *is_nested) = (after, true);
                return Some(0);
            }
            let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
            let digits = std::mem::replace(rest, after);
            let digits = &digits[..digits.len() - after.len()];
            (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
        }
        let mut chars = rest.chars();
        let fill = chars.next().filter(|_| chars.as_str().starts_with(|c| ALIGNS.contains(c)));
        let rest = &mut if fill.is_some() { chars.as_str() } else { std::mem::take(&mut rest) };
        let (mut takes_width, mut takes_precision) = (false, false);
        let field = Field {
            fill,
            align: one_of(rest, ALIGNS),
            sign: one_of(rest, "+- "),
            has_no_minus_zero: one_of(rest, "z").is_some(),
            is_alternate: one_of(rest, "#").is_some(),
            pads_with_zeros: one_of(rest, "0").is_some(),
            width: number(rest, &mut takes_width).unwrap_or(0),
            grouping: one_of(rest, ",_"),
            precision: if one_of(rest, ".").is_some() {
                Some(number(rest, &mut takes_precision)?)
            } else {
                None
            },
            kind: one_of(rest, "duboxXeEfFgG%s"),
            takes_width,
            takes_precision,
        };
        let is_possible = match field.kind {
            Some('d' | 'u') => field.suits_int(),
            Some('b' | 'o' | 'x' | 'X') => field.suits_int() && field.grouping != Some(','),
            Some('s') => field.suits_text(),
            _ => true,
        };
        (rest.is_empty() && is_possible).then_some(field)
    }

    fn suits_int(self) -> bool {
        self.precision.is_none() && !self.has_no_minus_zero
    }

    fn suits_text(self) -> bool {
        (self.sign, self.grouping, self.has_no_minus_zero, self.is_alternate)
            == (None, None, false, false)
            && self.align != Some('=')
            && matches!(self.kind, None | Some('s'))
    }
}

impl fmt::Display for BadFormat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            BadFormat::LoneBrace(brace) => {
                write!(f, "this format has a lone `{brace}`; write `{brace}{brace}` to show one")
            }
            BadFormat::Field(field) => {
                write!(
                    f,
                    "`{field}` is not a field; write one such as `{{}}`, `{{:>8d}}` or `{{:.3f}}`"
                )
            }
            BadFormat::TooWide => {
                write!(f, "a field's width and precision are at most {MAX_FIELD}")
            }
        }
    }
}
