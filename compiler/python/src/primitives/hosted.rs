//! The primitives by which a call gets values from its host, and hands them back.

use super::Call;
use crate::flow::Rule;
use crate::heap::MEMORY;
use crate::ir::{Action, Input, Operand};
use crate::refusal::Flow;
use crate::translator::{Subject, Translator};
use crate::value::{Form, Kind, Leaf, Reference, Sharing, Value};
use std::rc::Rc;
use xvm_bytecode::Complaint;

/// What tells one function, class or module from another.
fn identity(value: &Value) -> Value {
    match value {
        &Value::Compound(form @ Form::Function(_), _) => Value::compound(form, []),
        _ => value.general_type(),
    }
}

impl Translator<'_> {
    pub(super) fn hosted_primitive(&mut self, call: &Call) -> Flow<Option<Value>> {
        let first = call.1.first().unwrap_or(&Value::None);
        Ok(Some(match call.0 {
            "host_unit" => self.unit_value(self.host.units[call.constant(self, 0)? as usize])?,
            "host_obstacle" => {
                let name = format!("#{}", call.constant(self, 0)?);
                let complaint = Complaint::new(&**call.text(self, 1)?).help(&**call.text(self, 2)?);
                self.host.obstacles.insert(name.clone(), complaint);
                Value::Foreign(Rc::new((name, self.at)))
            }
            "host_label" => {
                let label = (identity(first), call.text(self, 1)?.clone());
                self.host.labels.retain(|it| it.1 != label.1);
                self.host.labels.push(label);
                first.clone()
            }
            "label_of" => {
                let wanted = identity(first);
                let found = self.host.labels.iter().find(|it| it.0 == wanted);
                found.map_or(Value::None, |it| Value::Str(it.1.clone()))
            }
            "host_global" => {
                let global = self.inferred_id(Subject::Global(0, call.text(self, 0)?.clone()));
                self.global_if_bound(global)?
            }
            "host_input" => self.host_input(call)?,
            "paired_leaves" => self.paired_leaves(call)?,
            "is_frozen" => Value::bool(call.reference(self, 0)?.sharing == Sharing::Frozen),
            "stored_names" => {
                let names = self.stored_fields(call.reference(self, 0)?.site);
                Value::tuple(names.into_iter().map(Value::Str))
            }
            // It is only noted here. The library's other use of it is to name segments.
            "entropy" => {
                let module = &self.modules[self.frame().at.module].name;
                self.host.takes_seed |= module.contains("random");
                return Ok(None);
            }
            _ => return Ok(None),
        }))
    }

    /// Each value is in a tuple, so that a union arrives as it is.
    fn paired_leaves(&mut self, call: &Call) -> Flow<Value> {
        let (a, b) = (call.value(self, 0)?, call.value(self, 1)?);
        let Some(ty) = self.join(&a.exact_type(), &b.exact_type(), Rule::Exact) else {
            return Ok(Value::None);
        };
        let [a, b] = [self.coerce(a, &ty)?, self.coerce(b, &ty)?].map(|value| {
            let mut leaves = Vec::new();
            value.map(&mut |leaf| {
                let kind = if let Leaf::Scalar(it) = &leaf { it.kind } else { Kind::Pointer };
                leaves.push(Value::scalar(kind, leaf.operand()));
            });
            leaves
        });
        Ok(Value::tuple(a.into_iter().zip(b).map(|pair| Value::tuple([pair.0, pair.1]))))
    }

    /// Its memory is the reference to nothing, so it is never freed or used again.
    fn host_input(&mut self, call: &Call) -> Flow<Value> {
        let (name, data_type) = (call.text(self, 0)?.clone(), self.data_type_argument(call, 1)?);
        let (tag, array) = (data_type.tag(), Some(data_type));
        let input = Input { name, tag, default: None, array, may_have_fewer: false };
        let writes = [(); 2].map(|()| self.new_register(None));
        self.emit(Action::Input(Rc::new(input)), &[], &writes);
        self.pass.layout.has_blocks = true;
        Ok(Value::tuple([
            Value::Reference(Reference { site: MEMORY, reg: None, sharing: Sharing::Private }),
            Value::scalar(Kind::Pointer, Operand::Reg(writes[0])),
            crate::emit::natural(Operand::Reg(writes[1])),
        ]))
    }
}
