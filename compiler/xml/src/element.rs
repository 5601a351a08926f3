//! Holds a tag's attributes against the table.

use crate::problem::{Problem, Problems, Span};
use crate::table::{Definition, ELEMENTS, Form, Key, Kind, Need};
use crate::xml::{self, RawAttribute, Reader, Tag};
use crate::{escape, suggest};
use foldhash::HashSet;
use std::borrow::Cow;

/// A start tag's values by key, and its text. One is reused for every tag, so none allocates.
pub struct Element<'a> {
    pub definition: &'static Definition,
    /// Its `<NAME`.
    pub span: Span,
    /// `OPER`'s operands with their numbers.
    pub operands: Vec<(usize, Field<'a>)>,
    pub text: Cow<'a, str>,
    /// Where text other than space stands.
    pub text_span: Option<Span>,
    has_escapes: bool,
    fields: [Field<'a>; Key::COUNT],
    given: Keys,
    /// Attributes that an error was reported for, so that they are not reported as missing too.
    excused: Keys,
}

#[derive(Clone)]
pub struct Field<'a> {
    /// Empty only through an escape.
    pub text: Cow<'a, str>,
    pub span: Span,
    pub form: Form,
}

#[derive(Clone, Copy, Default)]
struct Keys(u64);

impl Keys {
    const ALL: Keys = Keys(u64::MAX);

    fn has(self, key: Key) -> bool {
        self.0 >> key as u8 & 1 == 1
    }

    fn add(&mut self, key: Key) {
        self.0 |= 1 << key as u8;
    }
}

impl<'a> Element<'a> {
    pub fn new(has_escapes: bool) -> Self {
        let unused = Field { text: Cow::Borrowed(""), span: 0..0, form: Form::Text };
        Element {
            definition: &ELEMENTS[0],
            span: 0..0,
            operands: Vec::new(),
            text: Cow::Borrowed(""),
            text_span: None,
            has_escapes,
            fields: std::array::repeat(unused),
            given: Keys::default(),
            excused: Keys::default(),
        }
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<&Field<'a>> {
        self.given.has(key).then(|| &self.fields[key as usize])
    }

    /// Whether `key` is absent, and no error has been reported that explains why.
    #[inline(always)]
    pub fn lacks(&self, key: Key) -> bool {
        !self.given.has(key) && !self.excused.has(key)
    }

    /// Whether an attribute was unreadable, so that what seems to be absent may not be.
    pub fn is_damaged(&self) -> bool {
        self.excused.0 != 0
    }

    /// Comments, references and CDATA sections split an element's text into pieces.
    pub fn add_text(&mut self, text: Cow<'a, str>, span: Span) {
        if self.text_span.is_none() && !text.trim_ascii().is_empty() {
            self.text_span = Some(span);
        }
        self.text += text;
    }

    pub fn read(
        &mut self,
        definition: &'static Definition,
        tag: Tag<'a>,
        reader: &mut Reader<'a>,
        problems: &mut Problems,
    ) {
        (self.definition, self.span) = (definition, tag.span());
        (self.given, self.excused, self.text, self.text_span) = Default::default();
        self.operands.clear();
        let mut seen = Keys::default();
        let mut others = None;
        for attribute in tag.attributes() {
            let Some(raw) = problems.check(attribute) else {
                self.excused = Keys::ALL;
                break;
            };
            let Some(attribute) = definition.attribute(raw.name) else {
                self.read_other(&raw, others.get_or_insert_default(), reader, problems);
                continue;
            };
            if seen.has(attribute.key) {
                problems.add(repeated(&raw));
            }
            seen.add(attribute.key);
            match problems.check(reader.value(&raw)) {
                None if reader.is_broken() => return self.excused = Keys::ALL,
                None => self.excused.add(attribute.key),
                Some(text) => {
                    if let Some(field) = Field::new(text, &raw, attribute.form) {
                        self.fields[attribute.key as usize] = field;
                        self.given.add(attribute.key);
                    }
                }
            }
        }
        if self.has_escapes {
            self.expand_escapes(problems);
        }
        self.check_needs(problems);
    }

    #[inline(never)]
    fn expand_escapes(&mut self, problems: &mut Problems) {
        for attribute in self.definition.attributes {
            let field = &mut self.fields[attribute.key as usize];
            if self.given.has(attribute.key)
                && field.form.takes_escapes()
                && escape::is_in(&field.text)
            {
                match escape::expand(&field.text) {
                    Ok(text) => field.text = text.into(),
                    Err(problem) => problems.add(problem.at(field.span.clone())),
                }
            }
        }
    }

    /// An attribute that is not in the table: an operand of `OPER`, one to ignore, or an error.
    #[inline(never)]
    fn read_other(
        &mut self,
        raw: &RawAttribute<'a>,
        seen: &mut HashSet<&'a str>,
        reader: &mut Reader<'a>,
        problems: &mut Problems,
    ) {
        let number = operand_number(raw.name).filter(|_| self.definition.kind == Kind::Oper);
        if number.is_none() && !(xml::is_ignored(raw.name) && xml::is_qualified_name(raw.name)) {
            return self.report_unknown(raw, problems);
        }
        if number.is_none() && !seen.insert(raw.name) {
            problems.add(repeated(raw));
        }
        match (problems.check(reader.value(raw)), number) {
            (None, _) => self.excused = Keys::ALL,
            (Some(_), None) => {}
            (Some(text), Some(number)) => match Field::new(text, raw, Form::Src) {
                Some(field) => self.operands.push((number, field)),
                None if !seen.insert(raw.name) => problems.add(repeated(raw)),
                None => {}
            },
        }
    }

    fn report_unknown(&mut self, raw: &RawAttribute, problems: &mut Problems) {
        let Definition { name, attributes, kind } = self.definition;
        let mut names: Vec<_> = attributes.iter().map(|attribute| attribute.key.name()).collect();
        let closest = suggest::keyword(raw.name, names.iter().copied());
        if let Some(meant) = closest.and_then(|name| self.definition.attribute(name)) {
            self.excused.add(meant.key);
        }
        names.extend((*kind == Kind::Oper).then_some("op1, op2, …"));
        let known = if names.is_empty() { "none".into() } else { names.join(", ") };
        let problem = Problem::new(format!("{name} has no attribute `{}`", raw.name));
        let problem = problem.at(raw.name_span()).help(format!("its attributes are: {known}"));
        problems.add(problem.suggest(closest).blame_typography(raw.name));
    }

    #[inline]
    fn check_needs(&self, problems: &mut Problems) {
        for attribute in self.definition.attributes {
            let key = attribute.key;
            match attribute.need {
                Need::Required if self.lacks(key) => problems.add(self.missing(&[key])),
                Need::Or(others)
                    if self.lacks(key) && others.iter().all(|&other| self.lacks(other)) =>
                {
                    problems.add(self.missing(&[&[key], others].concat()));
                }
                Need::Or(others) | Need::Excludes(others)
                    if self.given.has(key)
                        && let Some(other) =
                            others.iter().find(|&&other| self.given.has(other)) =>
                {
                    let message =
                        format!("`{}` and `{}` exclude each other", other.name(), key.name());
                    problems.add(Problem::new(message).at(self.fields[key as usize].span.clone()));
                }
                _ => {}
            }
        }
    }

    /// The error for having none of `keys`.
    #[cold]
    pub fn missing(&self, keys: &[Key]) -> Problem {
        let names: Vec<_> = keys.iter().map(|key| format!("`{}`", key.name())).collect();
        let attributes = self.definition.attributes.iter();
        let forms: Vec<_> = (attributes.filter(|attribute| keys.contains(&attribute.key)))
            .map(|attribute| format!("`{}` is {}", attribute.key.name(), attribute.form.describe()))
            .collect();
        Problem::new(format!("{} needs the attribute {}", self.definition.name, names.join(" or ")))
            .at(self.span.clone())
            .help(forms.join("; "))
    }
}

impl<'a> Field<'a> {
    /// `None` for an empty value, which counts as absent.
    #[inline(always)]
    fn new(text: Cow<'a, str>, raw: &RawAttribute, form: Form) -> Option<Self> {
        let text = match text {
            _ if form == Form::Text => text,
            Cow::Borrowed(text) => Cow::Borrowed(text.trim_ascii()),
            Cow::Owned(text) => Cow::Owned(text.trim_ascii().into()),
        };
        (!text.is_empty()).then(|| Field { text, span: raw.value_span(), form })
    }
}

/// The `N` of `opN`.
fn operand_number(name: &str) -> Option<usize> {
    let (prefix, digits) = name.split_at_checked(2)?;
    let is_operand = prefix.eq_ignore_ascii_case("op") && !digits.starts_with(['0', '+']);
    digits.parse().ok().filter(|_| is_operand)
}

#[cold]
fn repeated(raw: &RawAttribute) -> Problem {
    Problem::new(format!("the attribute `{}` is repeated", raw.name)).at(raw.name_span())
}
