//! A row as fields.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Separator {
    Comma = b',',
    Semicolon = b';',
    Tab = b'\t',
    /// Any run of spaces.
    Space = b' ',
}

impl Separator {
    /// What separates the fields of `row`, if it has several. A comma may be a decimal mark and a
    /// space may be padding, so they count only where nothing surer does.
    pub fn of(row: &str) -> Option<Separator> {
        let has = |mark| row.split('"').step_by(2).any(|unquoted| unquoted.contains(mark));
        if has('\t') && (has_tab_between_values(row) || !has(',') && !has(';')) {
            Some(Separator::Tab)
        } else if has(';') {
            Some(Separator::Semicolon)
        } else if has(',') {
            Some(Separator::Comma)
        } else {
            Separator::Space.split(row).nth(1).map(|_| Separator::Space)
        }
    }

    #[inline]
    pub fn split(self, row: &str) -> Fields<'_> {
        let row = if self == Separator::Space { row.trim() } else { row };
        Fields { rest: Some(row), separator: self }
    }
}

fn has_tab_between_values(row: &str) -> bool {
    let pieces = row.split('\t').map(str::trim).filter(|piece| !piece.is_empty());
    (pieces.clone().zip(pieces.skip(1)))
        .any(|(left, right)| !left.ends_with([',', ';']) && !right.starts_with([',', ';']))
}

/// Each field without its quotes and the space around it. A doubled quote inside stays doubled.
#[derive(Clone)]
pub struct Fields<'a> {
    rest: Option<&'a str>,
    separator: Separator,
}

impl<'a> Iterator for Fields<'a> {
    type Item = &'a str;

    #[inline(always)]
    fn next(&mut self) -> Option<&'a str> {
        let rest = self.rest?;
        let (mut field, mut after) = self.cut(rest);
        if field.starts_with('"')
            && let Some(quoted) = self.cut_quoted(rest)
        {
            (field, after) = quoted;
        }
        self.rest = after;
        Some(field)
    }
}

impl<'a> Fields<'a> {
    /// The text up to the first separator, and what follows that.
    #[inline(always)]
    fn cut(&self, text: &'a str) -> (&'a str, Option<&'a str>) {
        // Fields are too short for a vectorised search to pay.
        match text.bytes().position(|byte| byte == self.separator as u8) {
            None => (trim(text), None),
            Some(at) if self.separator == Separator::Space => {
                (trim(&text[..at]), Some(text[at..].trim_start()))
            }
            Some(at) => (trim(&text[..at]), Some(&text[at + 1..])),
        }
    }

    /// `None` unless the quotes enclose the whole field.
    fn cut_quoted(&self, text: &'a str) -> Option<(&'a str, Option<&'a str>)> {
        let inside = text.trim_start().strip_prefix('"')?;
        let mut end = inside.find('"')?;
        while inside[end + 1..].starts_with('"') {
            end += 2 + inside[end + 2..].find('"')?;
        }
        let (beyond, after) = self.cut(&inside[end + 1..]);
        beyond.is_empty().then(|| (trim(&inside[..end]), after))
    }
}

#[inline(always)]
fn trim(text: &str) -> &str {
    let is_bare = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
    let bytes = text.as_bytes();
    if is_bare(bytes.first()) && is_bare(bytes.last()) { text } else { text.trim() }
}
