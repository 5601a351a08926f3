//! The DOCTYPE: its grammar is checked, and its entities and attribute defaults are noted.

use super::entities::{Context, Entities};
use super::{chars, check_comment, check_instruction, is_ignored};
use crate::problem::{Fallible, Problem};
use foldhash::HashMap;
use std::collections::BTreeSet;

/// For each element, the attributes that the DOCTYPE gives a default.
pub type Defaults<'a> = HashMap<&'a str, BTreeSet<&'a str>>;

/// Reads the DOCTYPE that is `text` from `start` on.
pub fn read<'a>(text: &'a str, start: usize, entities: &mut Entities) -> Fallible<Defaults<'a>> {
    let mut doctype = Doctype { rest: &text[start..], entities, defaults: Defaults::default() };
    let outcome = doctype.whole();
    let at = text.len() - doctype.rest.len();
    outcome.map(|()| doctype.defaults).map_err(|problem| problem.at(at..at))
}

struct Doctype<'a, 'e> {
    rest: &'a str,
    entities: &'e mut Entities,
    defaults: Defaults<'a>,
}

impl<'a> Doctype<'a, '_> {
    fn whole(&mut self) -> Fallible<()> {
        self.expect("<!DOCTYPE")?;
        self.spaced_name()?;
        if self.space() && !self.rest.starts_with(['[', '>']) {
            self.external_id(false)?;
            self.space();
        }
        if self.eat("[") {
            while !self.eat_after_space("]") {
                self.declaration()?;
            }
        }
        self.close()
    }

    fn declaration(&mut self) -> Fallible<()> {
        if self.eat("<!--") {
            return check_comment(self.until("-->")?);
        } else if self.eat("<?") {
            return check_instruction(self.until("?>")?);
        } else if self.rest.starts_with('%') {
            return Err(Problem::new(
                "a parameter entity is external or holds markup, and only text entities are supported",
            ));
        } else if self.eat("<!ENTITY") {
            self.entity()?;
        } else if self.eat("<!ATTLIST") {
            self.attribute_list()?;
        } else if self.eat("<!ELEMENT") {
            self.spaced_name()?;
            self.required_space()?;
            self.content_model()?;
        } else if self.eat("<!NOTATION") {
            self.spaced_name()?;
            self.required_space()?;
            self.external_id(true)?;
        } else {
            return Err(self.expected("a declaration"));
        }
        self.close()
    }

    fn entity(&mut self) -> Fallible<()> {
        self.required_space()?;
        let is_parameter = self.eat("%");
        let name = if is_parameter { self.spaced_name()? } else { self.name()? };
        self.required_space()?;
        let literal = self.rest.starts_with(['"', '\'']).then(|| self.quoted()).transpose()?;
        if literal.is_none() {
            self.external_id(false)?;
            if self.space() && !is_parameter && self.eat("NDATA") {
                self.spaced_name()?;
            }
        }
        // No reference can reach a name that starts with `%`, but the value is still checked.
        self.entities.declare(if is_parameter { "%" } else { name }, literal)
    }

    fn attribute_list(&mut self) -> Fallible<()> {
        const TYPES: [&str; 8] =
            ["CDATA", "IDREFS", "IDREF", "ID", "ENTITY", "ENTITIES", "NMTOKENS", "NMTOKEN"];
        let element = self.spaced_name()?;
        while self.space() && !self.rest.starts_with('>') {
            let attribute = self.name()?;
            self.required_space()?;
            if !TYPES.iter().any(|name| self.eat(name)) {
                if self.eat("NOTATION") {
                    self.required_space()?;
                }
                self.enumeration()?;
            }
            self.required_space()?;
            if self.eat("#REQUIRED") || self.eat("#IMPLIED") {
                continue;
            }
            if self.eat("#FIXED") {
                self.required_space()?;
            }
            let default = self.quoted()?;
            if default.contains('<') {
                return Err(self.expected("a default with no `<`"));
            }
            self.entities.expand(default, Context::Attribute)?;
            if !is_ignored(attribute) {
                self.defaults.entry(element).or_default().insert(attribute);
            }
        }
        Ok(())
    }

    fn enumeration(&mut self) -> Fallible<()> {
        self.expect("(")?;
        loop {
            self.space();
            if self.take_while(chars::continues_name).is_empty() {
                return Err(self.expected("a name"));
            }
            if !self.eat_after_space("|") {
                return self.expect(")");
            }
        }
    }

    fn content_model(&mut self) -> Fallible<()> {
        if self.eat("EMPTY") || self.eat("ANY") {
            return Ok(());
        }
        self.expect("(")?;
        if self.eat_after_space("#PCDATA") {
            let mut has_elements = false;
            while self.eat_after_space("|") {
                self.space();
                self.name()?;
                has_elements = true;
            }
            return if self.eat(")*") {
                Ok(())
            } else {
                self.expect(if has_elements { ")*" } else { ")" })
            };
        }
        // The separator of each open group, once it is known. A list, so that depth costs no stack.
        let mut groups = vec![None];
        loop {
            while self.eat_after_space("(") {
                groups.push(None);
            }
            self.name()?;
            self.repetition();
            while !groups.is_empty() && self.eat_after_space(")") {
                groups.pop();
                self.repetition();
            }
            let Some(separator) = groups.last_mut() else { return Ok(()) };
            let first = if self.rest.starts_with('|') { "|" } else { "," };
            self.expect(separator.get_or_insert(first))?;
        }
    }

    fn repetition(&mut self) {
        self.rest = self.rest.strip_prefix(['?', '*', '+']).unwrap_or(self.rest);
    }

    fn external_id(&mut self, public_alone: bool) -> Fallible<()> {
        if self.eat("PUBLIC") {
            self.required_space()?;
            let allowed =
                |c: char| c.is_ascii_alphanumeric() || " \n-'()+,./:=?;!*#@$_%".contains(c);
            if !self.quoted()?.chars().all(allowed) {
                return Err(self.expected("a public identifier"));
            }
            if public_alone && self.rest.trim_ascii_start().starts_with('>') {
                return Ok(());
            }
        } else if !self.eat("SYSTEM") {
            return Err(self.expected("a value in quotes, SYSTEM or PUBLIC"));
        }
        self.required_space()?;
        self.quoted().map(drop)
    }

    fn quoted(&mut self) -> Fallible<&'a str> {
        match ["\"", "'"].into_iter().find(|quote| self.eat(quote)) {
            Some(quote) => self.until(quote),
            None => Err(self.expected("a value in quotes")),
        }
    }

    fn until(&mut self, end: &str) -> Fallible<&'a str> {
        let split = self.rest.split_once(end);
        let (before, after) = split.ok_or_else(|| self.expected(&format!("a closing `{end}`")))?;
        self.rest = after;
        Ok(before)
    }

    fn spaced_name(&mut self) -> Fallible<&'a str> {
        self.required_space()?;
        self.name()
    }

    fn name(&mut self) -> Fallible<&'a str> {
        let name = self.take_while(chars::continues_name);
        if chars::is_name(name) { Ok(name) } else { Err(self.expected("a name")) }
    }

    fn close(&mut self) -> Fallible<()> {
        self.space();
        self.expect(">")
    }

    fn required_space(&mut self) -> Fallible<()> {
        if self.space() { Ok(()) } else { Err(self.expected("a space")) }
    }

    fn space(&mut self) -> bool {
        !self.take_while(|c| c.is_ascii_whitespace()).is_empty()
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        taken
    }

    fn expect(&mut self, token: &str) -> Fallible<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn eat_after_space(&mut self, token: &str) -> bool {
        self.space();
        self.eat(token)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expected(&self, what: &str) -> Problem {
        let next = &self.rest[..self.rest.ceil_char_boundary(1)];
        Problem::new(format!("expected {what} in the DOCTYPE")).blame_typography(next)
    }
}
