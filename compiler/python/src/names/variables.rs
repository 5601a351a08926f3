//! Reading and assigning names. Each of a program's variables has registers of its own, its *home*.
//! The library's have none: they stand for whatever registers hold their value.

use crate::flow::{FrameKind, Slot, resolved};
use crate::ir::{Action, Operand, Register};
use crate::refusal::{Flow, suggestion};
use crate::syntax::Scope;
use crate::translator::{Subject, Translator};
use crate::value::{Form, Leaf, Scalar, Value};

impl<'a> Translator<'a> {
    pub fn find_slot(&self, name: &str) -> Option<Slot> {
        let mut frame = self.routine.frame;
        loop {
            let it = &self.routine.frames[frame];
            match (it.names.get_index_of(name), it.kind) {
                (Some(slot), _) => return Some((frame, slot)),
                (None, FrameKind::Comprehension(outer)) => frame = outer,
                _ => return None,
            }
        }
    }

    pub fn scope_of(&self, frame: usize) -> Option<&Scope<'a>> {
        let frame = &self.routine.frames[frame];
        match frame.kind {
            FrameKind::Function(def) => Some(&self.defs[def].scope),
            FrameKind::Module => self.modules[frame.at.module].scope.as_deref(),
            FrameKind::Comprehension(_) => None,
        }
    }

    pub fn may_be_read_unbound(&self, (frame, slot): Slot) -> bool {
        let name = self.routine.frames[frame].names[slot];
        self.scope_of(frame).is_some_and(|scope| scope.maybe_unbound.contains(name))
    }

    fn has_home(&self, (frame, _): Slot) -> bool {
        frame == 0 && !self.routine.frames[0].is_library
    }

    /// The type, with the registers of the variable's home if it has one.
    pub fn at_home(&mut self, slot: Option<Slot>, ty: &Value) -> Value {
        match slot.filter(|&slot| self.has_home(slot)) {
            Some((_, slot)) => self.placed(slot, self.routine.frames[0].names[slot].into(), ty),
            None => ty.exact_type(),
        }
    }

    fn placed(&mut self, slot: usize, name: String, ty: &Value) -> Value {
        match ty {
            Value::Compound(form, items) => {
                let items = items.iter().enumerate().map(|(position, item)| {
                    let name = match *form {
                        Form::Record(class) => {
                            match self.classes[class].fields.get(position).copied() {
                                Some("start" | "buffer") if self.classes[class].is_library => {
                                    name.clone()
                                }
                                field => format!("{name}_{}", field.unwrap_or("value")),
                            }
                        }
                        Form::Complex(_) => format!("{name}_{}", ["real", "imag"][position]),
                        _ => format!("{name}_{position}"),
                    };
                    self.placed(slot, name, item)
                });
                Value::Compound(*form, items.collect())
            }
            Value::Union(tag, members) => {
                let tag = self
                    .placed(slot, format!("{name}_type"), &Value::Scalar(*tag))
                    .as_scalar()
                    .unwrap_or(*tag);
                let is_optional = members
                    .iter()
                    .filter(|member| !matches!(member, Value::None | Value::Unbound))
                    .count()
                    < 2;
                let members = members.iter().enumerate().map(|(position, member)| {
                    self.placed(
                        slot,
                        if is_optional { name.clone() } else { format!("{name}_as{position}") },
                        member,
                    )
                });
                Value::Union(tag, members.collect())
            }
            _ => ty.map(&mut |mut leaf| {
                let (routine, site) = (&mut self.routine, leaf.site());
                let reg = *routine.homes.entry((slot, name.clone(), site)).or_insert_with(|| {
                    routine.registers.push(Register { name: Some(name.as_str().into()), site });
                    routine.registers.len() as u32 - 1
                });
                routine.home_slots.insert(reg, slot);
                *leaf.reg() = Some(reg);
            }),
        }
    }

    /// The value, copied out of the homes of variables that are about to change.
    pub fn detach(&mut self, value: &Value, slots: &[Slot]) -> Value {
        value.map(&mut |mut leaf: Leaf| {
            let is_doomed = |reg: &u32| {
                self.routine.home_slots.get(reg).is_some_and(|&slot| slots.contains(&(0, slot)))
            };
            if let Some(reg) = leaf.reg().filter(is_doomed) {
                *leaf.reg() = (!leaf.is_constant()).then(|| self.copy_register(reg));
            }
        })
    }

    /// Raises where the value is unbound.
    pub fn bound_value(&mut self, value: &Value, exception: &str, message: &str) -> Flow<Value> {
        if !value.members().contains(&Value::Unbound) {
            return Ok(resolved(value).clone());
        }
        self.split_union(value, &mut |this, member| match member {
            Value::Unbound => this.raise(exception, message),
            member => Ok(member),
        })
    }

    pub fn none_if_unbound(&mut self, value: &Value) -> Flow<Value> {
        self.split_union(value, &mut |_, member| {
            Ok(if member == Value::Unbound { Value::None } else { member })
        })
    }

    fn bound_variable(&mut self, value: &Value, (frame, _): Slot, name: &str) -> Flow<Value> {
        let unset = "where it is not associated with a value";
        let (exception, message) = match self.routine.frames[frame].kind {
            FrameKind::Module => ("NameError", format!("name '{name}' is not defined")),
            FrameKind::Function(def)
                if self.defs[def].parallel.is_none()
                    && !self.defs[def].scope.locals.contains(name) =>
            {
                (
                    "NameError",
                    format!("cannot access free variable '{name}' {unset} in enclosing scope"),
                )
            }
            _ => ("UnboundLocalError", format!("cannot access local variable '{name}' {unset}")),
        };
        self.bound_value(value, exception, &message)
    }

    fn is_global(&self, (frame, _): Slot, name: &str) -> bool {
        let frame = &self.routine.frames[frame];
        frame.kind == FrameKind::Module && self.modules[frame.at.module].rebound.contains(name)
    }

    pub fn read_name(&mut self, name: &str) -> Flow<Value> {
        let Some(slot) = self.find_slot(name).filter(|&slot| !self.is_global(slot, name)) else {
            return self.outer_name(name);
        };
        let is_top_level = self.routine.frames[slot.0].kind == FrameKind::Module;
        let value = match self.slot(slot).clone() {
            Value::Compound(Form::Boxed, boxed) => {
                let value = self.load_boxed(&boxed[0], name)?;
                return self.bound_variable(&value, slot, name);
            }
            Value::Unreadable(reason) => return self.refuse_read(reason),
            Value::Unbound if is_top_level && let Some(value) = self.inherited_name(name)? => {
                return Ok(value);
            }
            value @ (Value::Union(..) | Value::Unbound) => {
                let bound = self.bound_variable(&value, slot, name)?;
                if let Value::Union(tag, members) = &value
                    && let [Value::Unbound, _] | [_, Value::Unbound] = &members[..]
                {
                    let member =
                        crate::emit::int(Operand::int((members[0] == Value::Unbound).into()));
                    let reg = tag
                        .reg
                        .filter(|_| tag.constant().is_none_or(|it| Some(it) == member.constant()));
                    self.set_slot(slot, Value::Union(Scalar { reg, ..member }, members.clone()));
                }
                bound
            }
            value => value,
        };
        let changes_midway = self.has_home(slot)
            && self.scope_of(0).is_some_and(|scope| scope.names.named.contains(name));
        Ok(if changes_midway { self.detach(&value, &[slot]) } else { value })
    }

    fn refuse_read<T>(&mut self, reason: usize) -> Flow<T> {
        if let Some(&body) = self.pass.loop_variables.get(&reason) {
            self.pass.is_stale |= self.parallelism.in_order.insert(body);
        }
        let cause = &self.pass.refusals[reason];
        let mut refusal = self
            .refusal(&cause.complaint.message, cause.complaint.help.clone().unwrap_or_default());
        refusal.notes.insert(0, ("it is assigned in the statement at".into(), cause.at));
        Err(refusal.into())
    }

    /// A name that no frame of the routine has.
    fn outer_name(&mut self, name: &str) -> Flow<Value> {
        let module = self.frame().at.module;
        if let Some(value) = self.own_member(module, name)? {
            return Ok(value);
        }
        if let Some(value) = self.inherited_name(name)? {
            return Ok(value);
        }
        let help = match name {
            "open" | "input" => {
                "a program reaches no files; take numbers and tables as parameters of `main`, and return its results"
            }
            "eval" | "exec" | "compile" | "globals" | "locals" | "vars" | "setattr"
            | "__import__" => "all names must be known when compiling; write the code itself",
            "chr" | "ord" | "bytes" | "bytearray" | "id" => {
                "strings are not data here; use ints, or an array of `uint8`"
            }
            "super" => "classes have no inheritance; keep the other object in a field",
            "exit" | "quit" => "put the code in a function, and `return`",
            "memoryview" | "object" | "breakpoint" | "help" | "dir" | "__file__" => "leave it out",
            _ => return self.undefined(name),
        };
        self.refuse(format!("`{name}` is not available in xvm"), help)
    }

    fn undefined<T>(&mut self, name: &str) -> Flow<T> {
        let builtins = self
            .find_module("xvmlib.builtins")?
            .map(|module| self.library_names(module))
            .transpose()?;
        let globals =
            self.modules[self.frame().at.module].scope.iter().flat_map(|scope| &scope.locals);
        let known =
            self.frame().names.iter().chain(globals).copied().chain(builtins.into_iter().flatten());
        let help = match name {
            "np" => "add `import numpy as np`".into(),
            "numpy" | "math" | "cmath" | "random" | "heapq" | "bisect" | "xvm" => {
                format!("add `import {name}`")
            }
            "prange" | "fork" => format!("add `from xvm import {name}`"),
            _ => suggestion(name, known).unwrap_or_default(),
        };
        self.refuse(format!("name '{name}' is not defined"), help)
    }

    /// What a module has without binding it.
    fn inherited_name(&mut self, name: &str) -> Flow<Option<Value>> {
        let module = self.frame().at.module;
        match name {
            "__name__" => return Ok(Some(Value::str(&self.modules[module].name))),
            "NotImplemented" => return Ok(Some(Value::NotImplemented)),
            _ => {}
        }
        if let Some(value) = self.starred_name(module, name)? {
            return Ok(Some(value));
        }
        self.find_module("xvmlib.builtins")?
            .map_or(Ok(None), |builtins| self.library_member(builtins, None, name))
    }

    pub fn write_name(&mut self, name: &str, value: Value) -> Flow<()> {
        if matches!(value, Value::Compound(Form::Comprehension(..), _)) && !self.frame().is_library
        {
            return self.refuse(
                "a generator expression can only be an argument",
                "write a list comprehension, with `[` and `]`",
            );
        }
        let value = self.keep(value, self.frame().keeps)?;
        let (module, slot) = (self.frame().at.module, self.find_slot(name));
        let is_top_level =
            slot.is_some_and(|slot| self.routine.frames[slot.0].kind == FrameKind::Module);
        let it = &self.modules[module];
        let is_shared = it.file != Some(0) || it.shared.contains(name) || it.rebound.contains(name);
        if slot.is_none() || is_top_level && is_shared {
            let global = self.inferred_id(Subject::Global(module, name.into()));
            self.store_global(global, &value)?;
            self.describe_global(global, name, slot.is_none_or(|slot| self.is_global(slot, name)));
        }
        match slot.filter(|&slot| !self.is_global(slot, name)) {
            Some(slot) if let Value::Compound(Form::Boxed, boxed) = self.slot(slot).clone() => {
                self.store_boxed(&boxed[0], name, &value)
            }
            Some(slot) => {
                self.bind(slot, value);
                Ok(())
            }
            None => Ok(()),
        }
    }

    /// Moves the value to the variable's home, if it has one.
    pub fn bind(&mut self, slot: Slot, value: Value) {
        if !self.has_home(slot) {
            return self.set_slot(slot, value);
        }
        self.note_kept(&value);
        let value = resolved(&value);
        let (placed, mut sources, mut homes) =
            (self.at_home(Some(slot), value), Vec::new(), Vec::new());
        value.map(&mut |leaf| sources.push(leaf.operand()));
        placed.map(&mut |mut leaf| homes.extend(*leaf.reg()));
        self.move_all(Action::Assign, homes.into_iter().zip(sources).collect());
        self.set_slot(slot, placed);
        self.describe_variable(slot);
    }
}
