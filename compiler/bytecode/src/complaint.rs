//! What is wrong with a piece of text, and the usual causes.

use std::fmt;

/// An error message about some text, with advice if the cause is known.
#[derive(Clone, Debug)]
pub struct Complaint {
    pub message: String,
    pub help: Option<String>,
}

impl Complaint {
    #[cold]
    pub fn new(message: impl Into<String>) -> Complaint {
        Complaint { message: message.into(), help: None }
    }

    #[cold]
    pub fn not_a(what: &str, text: &str) -> Complaint {
        Complaint::new(format!("`{text}` is not {what}"))
            .blame_decimal_comma(text)
            .blame_typography(text)
    }

    pub fn help(self, help: impl Into<String>) -> Complaint {
        Complaint { help: Some(help.into()), ..self }
    }

    /// Names the cause, if `text` has a comma between two digits.
    pub fn blame_decimal_comma(mut self, text: &str) -> Complaint {
        if !matches!(
            text.as_bytes().array_windows().find(|[_, middle, _]| *middle == b','),
            Some([b'0'..=b'9', _, b'0'..=b'9'])
        ) {
            return self;
        }
        self.message += ": it has a decimal comma or a thousands separator";
        self.help("write a decimal point and no separators, as in `1234.5`")
    }

    /// Names the cause, if `text` holds a character that word processors put in place of another.
    pub fn blame_typography(mut self, text: &str) -> Complaint {
        let cause = text.chars().find_map(|c| match c {
            '“' | '”' | '„' | '‘' | '’' | '‚' => {
                Some(("a curly quote", c, "straight quotes"))
            }
            '−' | '–' | '—' | '‑' => Some(("a typographic dash", c, "`-`")),
            '\u{A0}' | '\u{202F}' => Some(("a no-break space", c, "a plain space")),
            '\u{200B}' | '\u{FEFF}' => Some(("an invisible character", c, "nothing there")),
            _ => None,
        });
        let Some((cause, c, remedy)) = cause else { return self };
        self.message += &format!(": found {cause} (U+{:04X})", u32::from(c));
        self.help(format!("write {remedy}"))
    }
}

impl fmt::Display for Complaint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}
