//! A field as a number, with a decimal point or a decimal comma.

use super::fields::Separator;
use super::quote;
use super::spellings::{self, MAX_BYTES, is_grouped, is_missing};
use crate::{Error, exact_int};
use xvm_bytecode::arith::quiet;
use xvm_bytecode::number;
use xvm_bytecode::{Tag, Value};

/// Reads the numbers of one table, which must agree on their decimal mark.
pub struct Numbers {
    tag: Tag,
    separator: Separator,
    mark: Option<DecimalMark>,
}

/// The decimal mark, and the first number that had it.
struct DecimalMark {
    symbol: char,
    line: u64,
    text: String,
    /// Some number has shown that it does not stand between thousands.
    is_decimal: bool,
}

impl Numbers {
    pub fn new(tag: Tag, separator: Separator) -> Numbers {
        Numbers { tag, separator, mark: None }
    }

    /// The bits of the value.
    #[inline(always)]
    pub fn read(&mut self, text: &str, line: u64) -> Result<u64, Error> {
        let plain = match self.tag {
            Tag::Int => text.parse().ok().map(Value::int),
            _ if self.is_settled_on('.') => number::double(text),
            _ if let Ok(whole) = text.parse::<u32>() => Some(Value::double(whole.into())),
            _ if !text.bytes().any(|byte| byte == b'.') => number::double(text),
            _ => None,
        };
        match plain {
            Some(value) => Ok(value.bits),
            None => self.read_unusual(text, line).map_err(|cause| Error::at(line, cause)),
        }
    }

    /// Fails if the table never showed what its mark means.
    pub fn finish(self) -> Result<(), Error> {
        match self.mark {
            // Semicolons are the custom where a point stands between thousands.
            Some(DecimalMark { symbol, line, text, is_decimal: false })
                if symbol == ',' || self.separator == Separator::Semicolon =>
            {
                Err(Error::at(line, ambiguous(&text, symbol)))
            }
            _ => Ok(()),
        }
    }

    #[inline(always)]
    fn is_settled_on(&self, symbol: char) -> bool {
        self.mark.as_ref().is_some_and(|mark| mark.symbol == symbol && mark.is_decimal)
    }

    #[inline(never)]
    fn read_unusual(&mut self, text: &str, line: u64) -> Result<u64, String> {
        if is_missing(text) {
            let cell = if text.is_empty() { "empty".into() } else { quote(text) };
            let refusal = || format!("a cell is {cell}, and an int cannot be missing");
            return (self.tag == Tag::Double)
                .then_some(quiet(f64::NAN).to_bits())
                .ok_or_else(refusal);
        }
        if text.len() > MAX_BYTES {
            return Err(format!("{} is too long for a number", quote(text)));
        }
        let literal = spellings::literal(text);
        if self.tag == Tag::Int
            && let Some(int) = number::int(&literal).map_err(|why| why.message)?
        {
            return Ok(int.bits);
        }
        let double = number::double(&literal).ok_or_else(|| not_a_number(text))?;
        if literal.contains('.')
            && let Some(symbol) = text.chars().find(|c| matches!(c, '.' | ','))
        {
            let could_be_thousands = is_grouped(&literal, '.');
            if could_be_thousands && self.tag == Tag::Int {
                return Err(format!("{} is not an int; remove thousands separators", quote(text)));
            }
            self.note(symbol, !could_be_thousands, text, line)?;
        }
        if self.tag == Tag::Double {
            return Ok(double.bits);
        }
        // The digits are compared because parsing may have rounded to a whole number.
        let int = exact_int(double.as_double());
        let int = int.filter(|int| significant(&int.to_string()) == significant(&literal));
        int.map(i64::cast_unsigned).ok_or_else(|| format!("{} is not an int", quote(text)))
    }

    fn note(
        &mut self,
        symbol: char,
        is_decimal: bool,
        text: &str,
        line: u64,
    ) -> Result<(), String> {
        let mark = self.mark.get_or_insert_with(|| DecimalMark {
            symbol,
            line,
            text: text.into(),
            is_decimal,
        });
        mark.is_decimal |= is_decimal;
        if mark.symbol == symbol {
            return Ok(());
        }
        let (this, other, line) = (quote(text), quote(&mark.text), mark.line);
        Err(format!(
            "{this} and {other} on line {line} have different marks; \
             use one decimal separator, and none between thousands"
        ))
    }
}

fn significant(literal: &str) -> String {
    let mantissa = literal.chars().take_while(|c| !matches!(c, 'e' | 'E'));
    String::from_iter(mantissa.filter(char::is_ascii_digit)).trim_matches('0').to_owned()
}

fn not_a_number(text: &str) -> String {
    let hint = spellings::diagnosis(text).map(|hint| format!("; {hint}")).unwrap_or_default();
    format!("{} is not a number{hint}", quote(text))
}

fn ambiguous(text: &str, symbol: char) -> String {
    format!(
        "the `{symbol}` in {} could be a decimal or a thousands separator; save the table with \
         commas between values, decimal points and no thousands separators",
        quote(text)
    )
}
