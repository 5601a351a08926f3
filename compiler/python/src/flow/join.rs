//! The type that holds the values of two others, and the conversion of a value to such a type.

use super::resolved;
use crate::emit::int;
use crate::ir::Operand;
use crate::refusal::{Flow, Stop};
use crate::translator::Translator;
use crate::value::{Category, Fact, Form, Kind, Reference, Scalar, Value};
use xvm_bytecode::Conversion;

/// The most types that one variable may have.
const MAX_MEMBERS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    /// Each value keeps its type.
    Exact,
    /// A Python number beside a NumPy scalar takes NumPy's type.
    Variable,
    /// Inside the library's records, whose code relies on one type for each field.
    Strict,
}

impl Translator<'_> {
    /// `None` if it would have too many members.
    pub fn join(&mut self, a: &Value, b: &Value, rule: Rule) -> Option<Value> {
        match (a, b) {
            (Value::Refused, other) | (other, Value::Refused) => return Some(other.clone()),
            (unreadable @ Value::Unreadable(_), _) | (_, unreadable @ Value::Unreadable(_)) => {
                return Some(unreadable.clone());
            }
            _ if let Some(same) = self.unite(a, b, Rule::Strict) => return Some(same),
            _ => {}
        }
        let mut members = Vec::<Value>::new();
        for member in a.members().iter().chain(b.members()) {
            let (mut member, mut place, mut position) = (member.clone(), members.len(), 0);
            while position < members.len() {
                match self.unite(&members[position], &member, rule) {
                    Some(united) => {
                        (member, place, _) = (united, place.min(position), members.remove(position))
                    }
                    None => position += 1,
                }
            }
            members.insert(place, member);
        }
        match members.len() {
            1 => members.pop(),
            ..=MAX_MEMBERS => Some(Value::Union(Scalar::any(Kind::Int), members.into())),
            _ => None,
        }
    }

    /// One type for both that is no new union, if there is one.
    fn unite(&mut self, a: &Value, b: &Value, rule: Rule) -> Option<Value> {
        let is_text = |it: &Value| matches!(it, Value::Str(_) | Value::Compound(Form::Choice, _));
        match (a, b) {
            _ if a == b => Some(a.clone()),
            (Value::Refused, other) | (other, Value::Refused) => Some(other.clone()),
            (Value::Scalar(a), Value::Scalar(b)) => unite_scalars(*a, *b, rule).map(Value::Scalar),
            (Value::Union(x, a), Value::Union(y, b)) => Some(Value::Union(
                unite_scalars(*x, *y, rule)?,
                self.unite_items(a, b, Rule::Strict)?,
            )),
            (&Value::Compound(form, ref a), Value::Compound(other, b)) if form == *other => {
                let is_tuple = match form {
                    Form::Record(class) => self.classes[class].is_named_tuple,
                    _ => form == Form::Tuple,
                };
                Some(Value::Compound(
                    form,
                    self.unite_items(a, b, if is_tuple { rule } else { Rule::Strict })?,
                ))
            }
            (&Value::Reference(a), &Value::Reference(b)) if a.sharing == b.sharing => {
                Some(Value::Reference(Reference { site: self.unite_sites(a.site, b.site)?, ..a }))
            }
            _ if rule != Rule::Strict && is_text(a) && is_text(b) => Some(Value::compound(
                Form::Choice,
                [Kind::Text; 2].map(|kind| Value::Scalar(Scalar::any(kind))),
            )),
            _ if rule == Rule::Variable => {
                let (python, numpy) =
                    match (crate::numbers::kind_of(a)?, crate::numbers::kind_of(b)?) {
                        (Kind::Numpy(_), Kind::Numpy(_)) => return None,
                        (python, numpy @ Kind::Numpy(_)) | (numpy @ Kind::Numpy(_), python) => {
                            (python, numpy)
                        }
                        _ => return None,
                    };
                let part = Value::Scalar(Scalar::any(numpy.part()));
                (numpy.category() == Category::Complex && python != Kind::Bool)
                    .then(|| Value::compound(Form::Complex(numpy), [part.clone(), part]))
            }
            _ => None,
        }
    }

    fn unite_items(
        &mut self,
        a: &[Value],
        b: &[Value],
        rule: Rule,
    ) -> Option<std::rc::Rc<[Value]>> {
        let items = a.iter().zip(b).map(|(a, b)| match rule {
            Rule::Strict => self.unite(a, b, rule),
            _ => self.join(a, b, rule),
        });
        (a.len() == b.len()).then(|| items.collect())?
    }

    /// The value with the structure of `ty`, which is a join of its type.
    pub fn coerce(&mut self, value: &Value, ty: &Value) -> Flow<Value> {
        if matches!(ty, Value::Unbound | Value::Unreadable(_) | Value::Refused)
            || *value == Value::Refused
        {
            return Ok(ty.clone());
        }
        if let (Value::Union(tag, ours), Value::Union(_, theirs)) = (value, ty)
            && self.unite(&value.exact_type(), ty, Rule::Strict).is_some()
        {
            let members = ours.iter().zip(&**theirs).map(|(member, ty)| self.coerce(member, ty));
            return Ok(Value::Union(*tag, members.collect::<Flow<_>>()?));
        }
        Ok(match (resolved(value), ty) {
            (union @ Value::Union(..), _) => {
                let merged =
                    self.split_union(union, &mut |this, member| this.coerce(&member, ty))?;
                // One member may be all that is left.
                return if matches!(merged, Value::Union(..)) {
                    Ok(merged)
                } else {
                    self.coerce(&merged, ty)
                };
            }
            (value, Value::Union(_, members)) => {
                let own = value.exact_type();
                let mut find = |rule| {
                    let holds = |member: &Value| {
                        self.unite(member, &own, rule)
                            .is_some_and(|united| self.is_same_type(&united, member))
                    };
                    members.iter().position(holds)
                };
                let Some(position) = find(Rule::Exact).or_else(|| find(Rule::Variable)) else {
                    return self.mismatch(value, ty);
                };
                let mut members = members.to_vec();
                members[position] = self.coerce(value, &members[position])?;
                Value::Union(int(Operand::int(position as i64)), members.into())
            }
            (&Value::Scalar(scalar), Value::Scalar(to)) if to.kind == Kind::Number => {
                Value::Scalar(Scalar { kind: to.kind, ..scalar })
            }
            (&Value::Scalar(scalar), Value::Scalar(to)) => {
                Value::Scalar(self.convert(scalar, to.kind))
            }
            (Value::Str(text), Value::Compound(Form::Choice, _)) => self.choice(text),
            (&Value::Scalar(real), &Value::Compound(Form::Complex(kind), _)) => {
                let parts = [real, int(Operand::int(0))]
                    .map(|part| Value::Scalar(self.convert(part, kind.part())));
                Value::compound(Form::Complex(kind), parts)
            }
            (Value::Compound(_, items), Value::Compound(form, types))
                if items.len() == types.len() =>
            {
                let items = items.iter().zip(&**types).map(|(item, ty)| self.coerce(item, ty));
                Value::Compound(*form, items.collect::<Flow<_>>()?)
            }
            (&Value::Reference(reference), Value::Reference(to)) => {
                Value::Reference(Reference { reg: reference.reg, ..*to })
            }
            (value, _) if value == ty => value.clone(),
            (value, _) => return self.mismatch(value, ty),
        })
    }

    pub fn is_same_type(&self, a: &Value, b: &Value) -> bool {
        a == b
            || self.with_united_sites(&a.general_type())
                == self.with_united_sites(&b.general_type())
    }

    /// It can happen only while the types of a pass are still changing.
    fn mismatch<T>(&self, value: &Value, ty: &Value) -> Result<T, Stop> {
        let (found, wanted) = (self.type_name(value), self.type_name(ty));
        self.refuse(
            format!("this is a {found} on one path and a {wanted} on another"),
            "give it one type",
        )
    }
}

fn unite_scalars(a: Scalar, b: Scalar, rule: Rule) -> Option<Scalar> {
    if a.kind == b.kind {
        let fact = match (a.constant(), b.constant()) {
            _ if a.fact == b.fact => a.fact,
            (Some(x), Some(y)) if x == y => Fact::Constant(x),
            _ if a.kind == Kind::Int && a.is_natural() && b.is_natural() => Fact::Natural,
            _ => Fact::Unknown,
        };
        return Some(Scalar { kind: a.kind, reg: None, fact });
    }
    let (python, numpy) = if a.kind.data_type().is_some() { (b, a) } else { (a, b) };
    let Some(to) = numpy.kind.data_type() else {
        return (rule != Rule::Strict && a.kind.is_plain() && b.kind.is_plain())
            .then_some(Scalar::any(Kind::Number));
    };
    let is_held = match python.kind {
        Kind::Bool => numpy.kind.category() == Category::Bool,
        kind => kind.is_plain() && kind.category() <= numpy.kind.category(),
    };
    let conversion = Conversion { to, wraps: false, is_unsigned: false };
    let fits = python.constant().is_none_or(|word| conversion.apply(word).is_ok());
    (rule == Rule::Variable && is_held && fits).then_some(Scalar::any(numpy.kind))
}
