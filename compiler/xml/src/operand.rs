//! Registers, immediates, cells and ranges.

use crate::pools::Pools;
use crate::problem::{Fallible, Problem, Problems};
use crate::table::Form;
use crate::{escape, literal};
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use logos::Logos;
use xvm_bytecode::walk::Access;
use xvm_bytecode::{Range, RangePart, Ranges, Reg, Src, Tag, Value};

/// What one document's operands are read against.
pub struct Scope<'p> {
    pub pools: &'p mut Pools,
    pub problems: Problems,
    pub names: Names,
    /// An operand was read in a way that a later `REGISTERS` may change.
    pub relied_on_names: bool,
}

pub type Names = IndexMap<String, Reg, RandomState>;

/// An operand with no punctuation.
enum Word {
    Bare(i64),
    Cell(i64),
    Reg(Reg),
    Immediate(Value),
}

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\n\r]+")]
enum Token<'a> {
    /// An immediate may hold a `-`, as in `#1e-3`, and a string anything.
    #[regex(r"#[ \t\n\r]*'[^']*'|#[ \t\n\r]*[^ \t\n\r,\[\]]*|[^ \t\n\r,\[\]#-]+")]
    Word(&'a str),
    #[token("-")]
    Dash,
    #[token("[")]
    Open,
    #[token("]")]
    Close,
}

impl Scope<'_> {
    /// Declares the names of a `REGISTERS`.
    pub fn declare(&mut self, names: &str) -> Fallible<()> {
        let mut outcome = Ok(());
        for name in names
            .split(|c: char| c == ',' || c.is_ascii_whitespace())
            .filter(|name| !name.is_empty())
        {
            if !matches!(literal::index(name), Ok(None)) {
                outcome =
                    Err(Problem::new(format!("the name `{name}` looks like a register or a cell")));
            } else if is_register_name(name) {
                self.names.insert(name.into(), self.pools.named_register(name)?);
            } else {
                outcome = Err(literal::not_a("a register name", name)
                    .help("a name is a letter or `_`, followed by letters, digits or `_`"));
            }
        }
        if names.contains(',') {
            return Err(Problem::new("register names have spaces between them, not commas"));
        }
        outcome
    }

    #[inline]
    pub fn reg(&mut self, text: &str, form: Form) -> Fallible<Reg> {
        match self.word(text, form)? {
            Word::Reg(reg) => Ok(reg),
            Word::Bare(number) if form == Form::Reg => numbered(number),
            _ => Err(expected(form, text)),
        }
    }

    #[inline]
    pub fn src(&mut self, text: &str, form: Form) -> Fallible<Src> {
        match self.word(text, form)? {
            Word::Reg(reg) => Ok(Src::reg(reg)),
            Word::Immediate(value) => Ok(self.pools.immediate(value)),
            Word::Bare(number) if form == Form::Src && self.names.is_empty() => {
                self.relied_on_names = true;
                numbered(number).map(Src::reg)
            }
            Word::Bare(number) => Err(ambiguous(number)),
            Word::Cell(number) => Err(expected(form, text).help(format!(
                "LOAD the cell into a register, or write `#m{number}` for its index"
            ))),
        }
    }

    /// A register, even as a bare number, or an immediate.
    #[inline]
    pub fn pointer(&mut self, text: &str, form: Form) -> Fallible<Src> {
        if text.starts_with('#') {
            self.src(text, form)
        } else {
            self.reg(text, form).map(Src::reg)
        }
    }

    pub fn srcs(&mut self, text: &str, form: Form) -> Fallible<Vec<Src>> {
        list(text, |item| self.src(item, form))
    }

    /// A fixed cell, as a constant index.
    #[inline]
    pub fn cell(&mut self, text: &str, form: Form) -> Fallible<Src> {
        match self.word(text, form) {
            Ok(Word::Bare(address) | Word::Cell(address)) => {
                Ok(self.pools.immediate(Value::cell(address)))
            }
            _ => Err(expected(form, text)),
        }
    }

    /// `RANDOM`'s `mul`, where a bare number is that number.
    pub fn number_or_reg(&mut self, text: &str, form: Form) -> Fallible<Src> {
        let is_register = self.names.contains_key(text) || text.starts_with('#');
        match literal::immediate(text) {
            Ok(value) if value.tag.is_number() && !is_register => Ok(self.pools.immediate(value)),
            Err(problem) if !is_register && !is_register_name(text) => Err(problem),
            _ => self.src(text, form),
        }
    }

    /// Immediates are allowed where `access` reads, and `form` says what else is.
    pub fn ranges(&mut self, text: &str, form: Form, access: Access) -> Fallible<Ranges> {
        let ranges = list(text, |item| self.range(item, form))?;
        let one = ranges.len() == 1;
        let cells = ranges.iter().all(|range| range.is_cells());
        let place = one && ranges[0].can_be_one_place();
        let fits = match form {
            Form::Range => one,
            Form::CellRange => one && cells,
            Form::CellRanges => cells,
            Form::Place => place,
            Form::CellPlace => place && cells,
            _ => true,
        };
        if access == Access::Write && ranges.iter().any(|range| matches!(range, Range::Const(_))) {
            return Err(Problem::new("an immediate cannot be written to"));
        }
        if fits { Ok(ranges) } else { Err(expected(form, text)) }
    }

    fn range(&mut self, text: &str, form: Form) -> Fallible<Range> {
        let mut lexer = Token::lexer(text);
        let tokens: [_; 5] = std::array::from_fn(|_| lexer.next());
        match tokens {
            [Some(Ok(Token::Word(only))), None, ..] => match self.range_word(only, form)? {
                Word::Immediate(value) => Ok(Range::Const(self.pools.constant(value))),
                _ => self.between(only, only, form),
            },
            [
                Some(Ok(Token::Word(first))),
                Some(Ok(Token::Dash)),
                Some(Ok(Token::Word(last))),
                None,
                _,
            ] => self.between(first, last, form),
            [
                Some(Ok(Token::Word(start))),
                Some(Ok(Token::Open)),
                Some(Ok(Token::Word(length))),
                Some(Ok(Token::Close)),
                None,
            ] => match (self.part(start, form)?, self.part(length, form)?) {
                (Ok(start), Ok(length)) => Ok(Range::Pointed { start, length }),
                (Err(address), _) | (_, Err(address)) => Ok(self.out_of_bounds(address)),
            },
            _ => Err(expected(form, text)),
        }
    }

    fn between(&mut self, first: &str, last: &str, form: Form) -> Fallible<Range> {
        let is_numbered = |reg: Reg| reg.0 < crate::pools::FIRST_NAMED;
        let descends = || {
            Problem::new(format!("the range `{first}-{last}` descends"))
                .help(format!("write `{last}-{first}`"))
        };
        match (self.range_word(first, form)?, self.range_word(last, form)?) {
            (Word::Cell(first), Word::Cell(last)) if first > last => Err(descends()),
            (Word::Cell(first), Word::Cell(end)) => Ok(match u32::try_from(end) {
                Ok(last) => Range::Cells { first: first as u32, last },
                Err(_) => self.out_of_bounds(end),
            }),
            (Word::Reg(first), Word::Reg(last))
                if first == last || is_numbered(first) && is_numbered(last) =>
            {
                if first > last {
                    Err(descends())
                } else {
                    Ok(Range::Registers { first, last })
                }
            }
            _ => Err(Problem::new(format!("`{first}-{last}` is not a range"))
                .help("a range runs between two cells, or two numbered registers")),
        }
    }

    /// A half of `P[L]`, or the address of a cell that is out of bounds.
    fn part(&mut self, text: &str, form: Form) -> Fallible<Result<RangePart, i64>> {
        Ok(match self.range_word(text, form)? {
            Word::Cell(address) => u32::try_from(address).map(RangePart::Cell).or(Err(address)),
            _ => Ok(RangePart::Src(self.src(text, form)?)),
        })
    }

    /// An address past the disk is a `range` error when it is reached, not when it is compiled.
    fn out_of_bounds(&mut self, address: i64) -> Range {
        let [start, length] = [Value::cell(address), Value::int(1)]
            .map(|value| RangePart::Src(self.pools.immediate(value)));
        Range::Pointed { start, length }
    }

    fn range_word(&mut self, text: &str, form: Form) -> Fallible<Word> {
        match self.word(text, form)? {
            Word::Bare(n) => Err(Problem::new(format!(
                "a range cannot hold the bare number `{n}`"
            ))
            .help(format!(
                "write `m{n}` for the cell, `r{n}` for the register or `#{n}` for the number"
            ))),
            word => Ok(word),
        }
    }

    #[inline(always)]
    fn word(&mut self, text: &str, form: Form) -> Fallible<Word> {
        if let Some(literal) = text.strip_prefix('#') {
            let literal = literal.trim_ascii_start();
            let value = if literal.starts_with('\'') {
                self.string(literal)
            } else {
                literal::immediate(literal)
            };
            return value.map(Word::Immediate);
        }
        if let Some(number) = literal::whole_number(text)? {
            return Ok(Word::Bare(number));
        }
        match literal::index(text)? {
            Some(index) if index.tag == Tag::Cell => Ok(Word::Cell(index.as_int())),
            Some(index) => numbered(index.as_int()).map(Word::Reg),
            None => match self.names.get(text) {
                Some(&reg) => Ok(Word::Reg(reg)),
                None => Err(self.unknown(text, form)),
            },
        }
    }

    #[cold]
    fn string(&mut self, quoted: &str) -> Fallible<Value> {
        let text = quoted[1..].strip_suffix('\'').filter(|text| !text.contains('\''));
        let text = text.ok_or_else(|| {
            literal::not_a("a string", quoted).help("write it as in `#'it\\u{27}s'`")
        })?;
        Ok(self.pools.text_value(&escape::expand(text)?))
    }

    #[cold]
    fn unknown(&mut self, text: &str, form: Form) -> Problem {
        if !is_register_name(text) {
            let problem = expected(form, text);
            let forgot_hash =
                literal::immediate(text).is_ok() && matches!(form, Form::Src | Form::MarkedSrc);
            return if forgot_hash { problem.help(format!("write `#{text}`")) } else { problem };
        }
        self.relied_on_names = true;
        Problem::new(format!("unknown register `{text}`"))
            .help(format!("declare it with <REGISTERS names=\"{text}\"/>"))
            .suggest(self.problems.closest(text, self.names.keys().map(String::as_str)))
    }
}

/// Reads each of the items that commas separate.
fn list<T>(text: &str, mut read: impl FnMut(&str) -> Fallible<T>) -> Fallible<Vec<T>> {
    let mut items = Vec::with_capacity(1 + text.bytes().filter(|&byte| byte == b',').count());
    let mut previous = "";
    let mut is_quoted = false;
    let ends_item = |c| {
        is_quoted ^= c == '\'';
        c == ',' && !is_quoted
    };
    for item in text.split(ends_item) {
        if item.trim_ascii().is_empty() {
            return Err(Problem::new("this list has a comma too many"));
        }
        items.push(read(item.trim_ascii()).map_err(|problem| match previous.contains('#') {
            true => problem.blame_decimal_comma(&format!("{previous},{item}")),
            false => problem,
        })?);
        previous = item;
    }
    Ok(items)
}

#[inline]
fn numbered(number: i64) -> Fallible<Reg> {
    u8::try_from(number).map(|number| Reg(number.into())).map_err(|_| {
        Problem::new(format!("there is no register r{number}: the last is r255"))
            .help(format!("the number itself is written `#{number}`"))
    })
}

pub fn is_register_name(text: &str) -> bool {
    // Many scripts spell words with marks that are not letters themselves.
    text.starts_with(|c: char| c == '_' || c.is_alphabetic())
        && text.chars().all(|c| c.is_alphabetic() || unicode_ident::is_xid_continue(c))
}

#[cold]
fn ambiguous(number: i64) -> Problem {
    Problem::new(format!("the bare number `{number}` is ambiguous here"))
        .help(format!("write `#{number}` for the number, or `r{number}` for the register"))
}

#[cold]
fn expected(form: Form, text: &str) -> Problem {
    let problem = Problem::new(format!("expected {}, but found `{text}`", form.describe()));
    match form {
        Form::Src | Form::MarkedSrc => problem.blame_decimal_comma(text),
        _ => problem,
    }
    .blame_typography(text)
}
