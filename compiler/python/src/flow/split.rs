//! Does an operation once for each type that its operand may have.

use super::Edge;
use crate::emit::when;
use crate::ir::Operand;
use crate::refusal::{Flow, Stop};
use crate::translator::Translator;
use crate::value::{Kind, Scalar, Value};
use xvm_bytecode::{BinaryOp, Condition, Tag};

type Operation<'o, 'a> = &'o mut dyn FnMut(&mut Translator<'a>, Value) -> Flow<Value>;

/// The member of a union whose tag is known, or else the value itself.
pub fn resolved(value: &Value) -> &Value {
    match value {
        Value::Union(tag, members) if let Some(tag) = tag.constant() => &members[tag.bits as usize],
        _ => value,
    }
}

pub fn has_members(value: &Value) -> bool {
    matches!(value, Value::Union(..) | Value::Scalar(Scalar { kind: Kind::Number, .. }))
}

impl<'a> Translator<'a> {
    /// The operation sees no union, and no number that may be an int or a float.
    pub fn split(&mut self, value: &Value, operation: Operation<'_, 'a>) -> Flow<Value> {
        match *value {
            Value::Union(..) => {
                self.split_union(value, &mut |this, member| this.split(&member, operation))
            }
            Value::Scalar(scalar @ Scalar { kind: Kind::Number, .. }) => {
                let [int, float] =
                    [Kind::Int, Kind::Float].map(|kind| Value::Scalar(Scalar { kind, ..scalar }));
                if let Operand::Const(word) = scalar.operand() {
                    return operation(self, if word.tag == Tag::Int { int } else { float });
                }
                // Only for an int is 1 / (0 x + 2) zero.
                let zero = self.binary_op(BinaryOp::Mul, scalar.operand(), Operand::int(0));
                let two = self.binary_op(BinaryOp::Add, zero, Operand::int(2));
                let half = self.binary_op(BinaryOp::Div, Operand::int(1), two);
                self.dispatch(half, &[int, float], operation)
            }
            _ => operation(self, value.clone()),
        }
    }

    pub fn split_union(&mut self, value: &Value, operation: Operation<'_, 'a>) -> Flow<Value> {
        match resolved(value) {
            Value::Union(tag, members) => self.dispatch(tag.operand(), members, operation),
            value => operation(self, value.clone()),
        }
    }

    /// A member that CPython would reject raises when it comes, unless all would.
    fn dispatch(
        &mut self,
        tag: Operand,
        members: &[Value],
        operation: Operation<'_, 'a>,
    ) -> Flow<Value> {
        let (mut results, mut errors) = (Vec::<Edge>::new(), Vec::new());
        for (position, member) in members.iter().enumerate() {
            let mut others = None;
            if position + 1 < members.len() {
                let (yes, no) =
                    self.branch(when(Condition::Equal), [tag, Operand::int(position as i64)]);
                self.resume(vec![yes])?;
                others = Some(no);
            }
            let checkpoint = self.checkpoint();
            let flow = match self
                .along(position, |this| this.branching(|this| operation(this, member.clone())))
            {
                Err(Stop::Refused(Some(refusal)))
                    if refusal.exception.is_some() || *member == Value::None =>
                {
                    self.roll_back(&checkpoint);
                    let raised = self.raise(
                        refusal.exception.unwrap_or("TypeError"),
                        &refusal.complaint.message,
                    );
                    errors.push(refusal);
                    raised
                }
                flow => flow,
            };
            results.extend(self.leave_after(flow)?);
            others.map(|others| self.resume(vec![others])).transpose()?;
        }
        if errors.len() == members.len() {
            return Err(Stop::Refused(errors.pop()));
        }
        self.resume(results)
    }
}
