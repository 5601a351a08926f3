//! A value as one field of a format.

use super::Field;
use crate::{Module, Tag, Value, decimal};

const DEFAULT_PRECISION: usize = 6;

impl Field {
    /// `None` if the field does not suit the value's type.
    pub fn write(self, module: &Module, value: Value) -> Option<String> {
        match (value.tag, self.kind) {
            (Tag::Int, None | Some('d' | 'u' | 'b' | 'o' | 'x' | 'X')) => {
                self.suits_int().then(|| self.int(value.as_int()))
            }
            (Tag::Int | Tag::Double, None | Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%')) => {
                value.to_double().map(|double| self.double(double))
            }
            (Tag::Int | Tag::Double | Tag::Empty, _) => None,
            _ => self.suits_text().then(|| {
                let text = module.display(value).to_string();
                let text: String =
                    text.chars().take(self.precision.unwrap_or(usize::MAX)).collect();
                self.pad("", &text, self.align.unwrap_or('<'))
            }),
        }
    }

    fn int(self, int: i64) -> String {
        let is_negative = int < 0 && self.kind != Some('u');
        let magnitude = if is_negative { int.unsigned_abs() } else { int as u64 };
        let (prefix, digits) = match self.kind {
            Some('b') => ("0b", format!("{magnitude:b}")),
            Some('o') => ("0o", format!("{magnitude:o}")),
            Some('x') => ("0x", format!("{magnitude:x}")),
            Some('X') => ("0X", format!("{magnitude:X}")),
            _ => return self.number(is_negative, "", &magnitude.to_string(), "", 3),
        };
        self.number(is_negative, if self.is_alternate { prefix } else { "" }, &digits, "", 4)
    }

    fn double(self, double: f64) -> String {
        let is_percent = self.kind == Some('%');
        let magnitude = if is_percent { double.abs() * 100.0 } else { double.abs() };
        let precision = self.precision.unwrap_or(DEFAULT_PRECISION);
        let mut text = match self.kind.map(|kind| kind.to_ascii_lowercase()) {
            _ if magnitude.is_nan() => "nan".into(),
            _ if magnitude.is_infinite() => "inf".into(),
            Some('f' | '%') => self.with_point(format!("{magnitude:.precision$}")),
            Some('e') => {
                let (digits, exponent) = significant(magnitude, Some(precision));
                self.scientific(&digits, exponent)
            }
            _ => self.general(magnitude),
        };
        if self.kind.is_some_and(|kind| kind.is_ascii_uppercase()) {
            text.make_ascii_uppercase();
        }
        text.extend(is_percent.then_some('%'));
        let is_zero =
            magnitude.is_finite() && !text.contains(['1', '2', '3', '4', '5', '6', '7', '8', '9']);
        let is_negative =
            double.is_sign_negative() && !double.is_nan() && !(is_zero && self.has_no_minus_zero);
        let (whole, rest) =
            text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        self.number(is_negative, "", whole, rest, 3)
    }

    /// `g`, or with no kind the same but for always looking like a double.
    fn general(self, magnitude: f64) -> String {
        let precision = self.precision.or(self.kind.map(|_| DEFAULT_PRECISION)).map(|it| it.max(1));
        let (mut digits, exponent) = significant(magnitude, precision.map(|it| it - 1));
        if !self.is_alternate {
            digits.truncate(digits.trim_end_matches('0').len().max(1));
        }
        let limit = precision.map_or(16, |it| it as i32 - i32::from(self.kind.is_none()));
        if !(-4..limit).contains(&exponent) {
            return self.scientific(&digits, exponent);
        }
        let Ok(point) = usize::try_from(exponent).map(|it| it + 1) else {
            return format!("0.{}{digits}", "0".repeat((-exponent - 1) as usize));
        };
        match digits.split_at_checked(point) {
            Some((whole, fraction)) if !fraction.is_empty() => format!("{whole}.{fraction}"),
            _ if self.kind.is_none() => format!("{digits:0<point$}.0"),
            _ => self.with_point(format!("{digits:0<point$}")),
        }
    }

    fn scientific(self, digits: &str, exponent: i32) -> String {
        let (first, rest) = digits.split_at(1);
        let mantissa =
            if rest.is_empty() { self.with_point(first.into()) } else { format!("{first}.{rest}") };
        format!("{mantissa}e{exponent:+03}")
    }

    fn with_point(self, mut number: String) -> String {
        number.extend((self.is_alternate && !number.contains('.')).then_some('.'));
        number
    }

    /// `whole` are the digits that are grouped, `group` at a time.
    fn number(
        self,
        is_negative: bool,
        prefix: &str,
        whole: &str,
        rest: &str,
        group: usize,
    ) -> String {
        let sign = if is_negative { Some('-') } else { self.sign.filter(|&sign| sign != '-') };
        let head = String::from_iter(sign) + prefix;
        let align = self.align.unwrap_or(if self.pads_with_zeros { '=' } else { '>' });
        let Some(separator) = self.grouping.filter(|_| !whole.is_empty()) else {
            return self.pad(&head, &format!("{whole}{rest}"), align);
        };
        // Zeros that pad a number are grouped with its digits.
        let is_padded = (self.fill(), align) == ('0', '=');
        let least = if is_padded { self.width.saturating_sub(head.len() + rest.len()) } else { 0 };
        let mut backward = Vec::new();
        for (position, digit) in whole.chars().rev().chain(std::iter::repeat('0')).enumerate() {
            if position >= whole.len() && backward.len() >= least {
                break;
            }
            backward.extend((position > 0 && position % group == 0).then_some(separator));
            backward.push(digit);
        }
        self.pad(&head, &(String::from_iter(backward.into_iter().rev()) + rest), align)
    }

    fn fill(self) -> char {
        self.fill.unwrap_or(if self.pads_with_zeros { '0' } else { ' ' })
    }

    fn pad(self, head: &str, body: &str, align: char) -> String {
        let room = self.width.saturating_sub(head.len() + body.chars().count());
        let (before, between) = match align {
            '>' => (room, 0),
            '^' => (room / 2, 0),
            '=' => (0, room),
            _ => (0, 0),
        };
        let fill = |count| String::from_iter(std::iter::repeat_n(self.fill(), count));
        [&fill(before), head, &fill(between), body, &fill(room - before - between)].concat()
    }
}

/// The digits of a finite number, so many after the first or else as few as tell it from all others,
/// and the power of ten of the first.
fn significant(magnitude: f64, after_first: Option<usize>) -> (String, i32) {
    let text = match after_first {
        Some(precision) => format!("{magnitude:.precision$e}"),
        None => decimal::shortest(magnitude, f64::DIGITS),
    };
    let (mantissa, exponent) = text.split_once('e').expect("it is in scientific notation");
    (mantissa.replace('.', ""), exponent.parse().expect("an exponent is an int"))
}
