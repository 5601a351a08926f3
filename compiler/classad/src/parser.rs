//! Parses a ClassAd expression by precedence climbing.

use crate::lexer::{Token, unquote};
use crate::{Ad, BinaryOp, Expr, Name, Side, UnaryOp};
use logos::{Lexer, Logos};
use std::fmt;

/// How deeply brackets and operators may nest.
pub const MAX_DEPTH: usize = 100;
/// How many bytes an expression may have.
pub const MAX_LENGTH: usize = 64 << 10;

/// Why some text is no expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError(String);

type Parsed<T> = Result<T, SyntaxError>;

pub fn parse(text: &str) -> Parsed<Expr> {
    parse_whole(text, |parser| parser.expression(0))
}

/// Parses `Name = expression`.
pub fn parse_definition(text: &str) -> Parsed<(Name, Expr)> {
    parse_whole(text, |parser| parser.definition(0))
}

fn parse_whole<T>(text: &str, parse: impl Fn(&mut Parser) -> Parsed<T>) -> Parsed<T> {
    if text.len() > MAX_LENGTH {
        return Err(SyntaxError(format!("there are more than {MAX_LENGTH} bytes")));
    }
    let mut lexer = Token::lexer(text);
    let mut parser = Parser { next: lexer.next(), lexer };
    let parsed = parse(&mut parser)?;
    match parser.next {
        None => Ok(parsed),
        Some(_) => Err(parser.expected("an operator")),
    }
}

struct Parser<'a> {
    lexer: Lexer<'a, Token<'a>>,
    next: Option<Result<Token<'a>, ()>>,
}

impl Parser<'_> {
    fn expression(&mut self, depth: usize) -> Parsed<Expr> {
        let condition = self.chain(0, depth)?;
        if !self.eat('?') {
            return Ok(condition);
        }
        let then = self.expression(depth + 1)?;
        self.expect(':')?;
        Ok(Expr::Conditional(Box::new([condition, then, self.expression(depth + 1)?])))
    }

    /// An operand and the operators after it that bind tighter than `floor`.
    fn chain(&mut self, floor: u8, depth: usize) -> Parsed<Expr> {
        let first = self.operand(depth)?;
        let mut rest = Vec::new();
        while let Some(Ok(Token::Operator(op))) = self.next
            && op.precedence() > floor
        {
            self.advance();
            rest.push((op, self.chain(op.precedence(), depth + 1)?));
        }
        Ok(Expr::chain(first, rest))
    }

    fn operand(&mut self, depth: usize) -> Parsed<Expr> {
        check_depth(depth)?;
        let op = match self.next {
            Some(Ok(Token::Operator(BinaryOp::Add))) => UnaryOp::Plus,
            Some(Ok(Token::Operator(BinaryOp::Sub))) => UnaryOp::Minus,
            Some(Ok(Token::Mark('!'))) => UnaryOp::Not,
            Some(Ok(Token::Mark('~'))) => UnaryOp::BitNot,
            _ => return self.selection(depth),
        };
        self.advance();
        if op == UnaryOp::Minus && self.next == Some(Ok(Token::Int(i64::MIN.unsigned_abs()))) {
            self.advance();
            return Ok(Expr::Int(i64::MIN));
        }
        Ok(Expr::Unary(op, Box::new(self.operand(depth + 1)?)))
    }

    /// A value and what follows it more tightly than any other operator: `.a`, `[i]` and `?: b`.
    fn selection(&mut self, mut depth: usize) -> Parsed<Expr> {
        let mut expr = self.primary(depth + 1)?;
        loop {
            check_depth(depth)?;
            depth += 1;
            expr = if self.eat('.') {
                select(expr, self.name()?)
            } else if self.eat('[') {
                Expr::Subscript(Box::new([expr, self.enclosed(']', depth)?]))
            } else if self.next == Some(Ok(Token::Fallback)) {
                self.advance();
                Expr::Fallback(Box::new([expr, self.operand(depth)?]))
            } else {
                return Ok(expr);
            };
        }
    }

    fn primary(&mut self, depth: usize) -> Parsed<Expr> {
        if self.eat('(') {
            return self.enclosed(')', depth);
        } else if self.eat('{') {
            return self.list(',', '}', |parser| parser.expression(depth)).map(Expr::List);
        } else if self.eat('[') {
            let attributes = self.list(';', ']', |parser| parser.definition(depth))?;
            return Ok(Expr::Record(Box::new(Ad::from_iter(attributes))));
        }
        let mut expr = match self.next {
            Some(Ok(Token::Int(number))) => {
                Expr::Int(number.try_into().map_err(|_| self.expected("a number of 64 bits"))?)
            }
            Some(Ok(Token::Real(number))) => Expr::Real(number),
            Some(Ok(Token::String(text))) => Expr::String(unquote(text)),
            Some(Ok(Token::QuotedName(name))) => Expr::Attribute(None, Name::from(&*unquote(name))),
            Some(Ok(Token::Name(name))) => {
                keyword(name).unwrap_or_else(|| Expr::Attribute(None, name.into()))
            }
            _ => return Err(self.expected("a value")),
        };
        self.advance();
        while let (Expr::String(text), Some(Ok(Token::String(more)))) = (&mut expr, self.next) {
            *text += &unquote(more);
            self.advance();
        }
        match expr {
            Expr::Attribute(_, name) if self.eat('(') => {
                Ok(Expr::Call(name, self.list(',', ')', |parser| parser.expression(depth))?))
            }
            expr => Ok(expr),
        }
    }

    fn definition(&mut self, depth: usize) -> Parsed<(Name, Expr)> {
        let name = self.name()?;
        self.expect('=')?;
        Ok((name, self.expression(depth)?))
    }

    fn enclosed(&mut self, close: char, depth: usize) -> Parsed<Expr> {
        let expr = self.expression(depth)?;
        self.expect(close).map(|()| expr)
    }

    fn list<T>(
        &mut self,
        separator: char,
        close: char,
        item: impl Fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(separator) {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }

    fn name(&mut self) -> Parsed<Name> {
        let name = match self.next {
            Some(Ok(Token::Name(name))) => name.into(),
            Some(Ok(Token::QuotedName(name))) => Name::from(&*unquote(name)),
            _ => return Err(self.expected("a name")),
        };
        self.advance();
        Ok(name)
    }

    fn expect(&mut self, mark: char) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    fn eat(&mut self, mark: char) -> bool {
        let found = self.next == Some(Ok(Token::Mark(mark)));
        if found {
            self.advance();
        }
        found
    }

    fn advance(&mut self) {
        self.next = self.lexer.next();
    }

    fn expected(&self, what: &str) -> SyntaxError {
        SyntaxError(match self.next {
            None => format!("expected {what} at the end"),
            Some(Ok(Token::Mark('='))) => {
                format!("expected {what}, but found `=`; equality is `==`")
            }
            Some(_) => format!("expected {what}, but found `{}`", self.lexer.slice()),
        })
    }
}

pub(crate) fn keyword(name: &str) -> Option<Expr> {
    match &*name.to_ascii_lowercase() {
        "true" => Some(Expr::Bool(true)),
        "false" => Some(Expr::Bool(false)),
        "undefined" => Some(Expr::Undefined),
        "error" => Some(Expr::Error),
        _ => None,
    }
}

fn select(from: Expr, name: Name) -> Expr {
    let side = match &from {
        Expr::Attribute(None, scope) if scope.lowercase() == "my" => Side::My,
        Expr::Attribute(None, scope) if scope.lowercase() == "target" => Side::Target,
        _ => return Expr::Select(Box::new(from), name),
    };
    Expr::Attribute(Some(side), name)
}

fn check_depth(depth: usize) -> Parsed<()> {
    if depth > MAX_DEPTH {
        return Err(SyntaxError(format!("brackets and operators nest more than {MAX_DEPTH} deep")));
    }
    Ok(())
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SyntaxError {}
