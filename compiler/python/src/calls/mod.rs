//! Calls. The library's functions are inlined, and the program's become a routine for each set of
//! argument types.

mod arguments;
mod definitions;
mod routines;
mod spreading;

pub use arguments::{Arguments, Parameter, Passing};
pub use definitions::Def;
pub use routines::{Callee, Instances, is_huge};

use crate::flow::{Consumer, Frame, FrameKind, Keeps, has_members, resolved};
use crate::refusal::{Flow, Position};
use crate::syntax::Body;
use crate::translator::Translator;
use crate::value::{DefId, Form, Value};

/// How many of the library's calls may be inlined in each other.
const MAX_INLINED: usize = 200;

impl<'a> Translator<'a> {
    pub fn call_with(
        &mut self,
        callee: &Value,
        positional: impl IntoIterator<Item = Value>,
    ) -> Flow<Value> {
        self.call(
            callee,
            Arguments { positional: positional.into_iter().collect(), keywords: Vec::new() },
        )
    }

    pub fn call_method(
        &mut self,
        object: &Value,
        name: &str,
        positional: impl IntoIterator<Item = Value>,
    ) -> Flow<Value> {
        let method = self.attribute(object, name)?;
        self.call_with(&method, positional)
    }

    pub fn call(&mut self, callee: &Value, mut arguments: Arguments) -> Flow<Value> {
        self.check_usable(callee)?;
        match resolved(callee) {
            union @ Value::Union(..) => {
                self.split_union(union, &mut |this, member| this.call(&member, arguments.clone()))
            }
            function @ &Value::Compound(Form::Function(def), _) => {
                self.call_function(def, function, arguments)
            }
            Value::Compound(Form::Method, parts) => {
                arguments.positional.insert(0, parts[1].clone());
                self.call(&parts[0], arguments)
            }
            &Value::Class(class) => self.construct(class, arguments),
            Value::Primitive(name) => self.primitive(name, arguments),
            other => match self.special_method(other, "__call__")? {
                Some(method) => self.call(&method, arguments),
                None => self
                    .wrong_type(format!("'{}' object is not callable", self.type_name(other)), ""),
            },
        }
    }

    fn call_function(
        &mut self,
        def: DefId,
        function: &Value,
        mut arguments: Arguments,
    ) -> Flow<Value> {
        let &Def { is_library, keeps, module, .. } = &self.defs[def];
        // Only NumPy reads a written-out list to its depth. Others hand its items on, perhaps twice.
        if keeps == Keeps::All && !self.frame().is_library && !self.modules[module].is_numpy() {
            let keywords = arguments.keywords.iter_mut().map(|it| &mut it.1);
            for (position, value) in arguments.positional.iter_mut().chain(keywords).enumerate() {
                *value = self.along(position, |this| this.force_items(value.clone()))?;
            }
        }
        let mut values = self.bind_arguments(def, function, arguments)?;
        for (position, value) in values.iter_mut().enumerate() {
            *value = self.along(position, |this| this.keep(resolved(value).clone(), keeps))?;
        }
        if is_library {
            self.call_members(def, function, values, 0)
        } else {
            let result = self.call_routine(def, function, values)?;
            // Its `yield` has been refused.
            Ok(if self.defs[def].scope.names.has_yield { Value::Refused } else { result })
        }
    }

    /// Calls a function of the library once for each member of its arguments from `first` on.
    fn call_members(
        &mut self,
        def: DefId,
        function: &Value,
        values: Vec<Value>,
        first: usize,
    ) -> Flow<Value> {
        let it = &self.defs[def];
        if let Some(position) =
            (first..values.len()).find(|&position| it.splits && has_members(&values[position]))
        {
            return self.split(&values[position], &mut |this, member| {
                let mut values = values.clone();
                values[position] = member;
                this.call_members(def, function, values, position + 1)
            });
        }
        match it {
            Def { is_routine: true, .. } => self.call_routine(def, function, values),
            _ if it.scope.names.has_yield => {
                Ok(Value::compound(Form::Generator, [function.clone()].into_iter().chain(values)))
            }
            _ => self.inline(def, function, values, None),
        }
    }

    pub fn run_generator(&mut self, call: &[Value], consumer: Consumer<'a>) -> Flow<()> {
        let &Value::Compound(Form::Function(def), _) = &call[0] else {
            unreachable!("a generator has a function")
        };
        self.inline(def, &call[0], call[1..].to_vec(), Some(consumer)).map(drop)
    }

    fn inline(
        &mut self,
        def: DefId,
        function: &Value,
        values: Vec<Value>,
        consumer: Option<Consumer<'a>>,
    ) -> Flow<Value> {
        if self.routine.frames.len() > MAX_INLINED {
            return self.refuse(
                "this value is nested too deeply, or contains itself",
                "use indexes into a list in place of references",
            );
        }
        self.along(self.here(), |this| {
            let ends = this.gather(|this, returns_to| {
                let (frame, values) = this.frame_for(def, function, values, returns_to, consumer);
                this.in_frame(frame, values, |this| this.function_body(def))
            })?;
            this.resume(ends)
        })
    }

    /// With the values that its variables start with.
    fn frame_for(
        &self,
        def: DefId,
        function: &Value,
        mut values: Vec<Value>,
        returns_to: u32,
        consumer: Option<Consumer<'a>>,
    ) -> (Frame<'a>, Vec<Value>) {
        let (it, Value::Compound(_, held)) = (&self.defs[def], function) else {
            unreachable!("it is a function")
        };
        values.resize(it.names.len(), Value::Unbound);
        for (&slot, captured) in it.captures.iter().zip(&held[held.len() - it.captures.len()..]) {
            values[slot] = captured.clone();
        }
        it.own_slot.into_iter().for_each(|slot| values[slot] = function.clone());
        let &Def { is_library, keeps, module, range, .. } = it;
        let (kind, names, at) =
            (FrameKind::Function(def), it.names.clone(), Position { module, range });
        (Frame { kind, names, at, is_library, keeps, returns_to, consumer }, values)
    }

    fn function_body(&mut self, def: DefId) -> Flow<Value> {
        match self.defs[def].body {
            _ if let Some(body) = self.defs[def].parallel.clone() => self.parallel_body(&body),
            Body::Statements(statements) => self.block(statements).map(|()| Value::None),
            Body::Expression(expression) if self.frame().is_library => {
                let value = self.expression(expression)?;
                self.returned(value)
            }
            Body::Expression(expression) => {
                let value = self.recovering(|this| this.forced(expression))?;
                Ok(value.unwrap_or(Value::Refused))
            }
        }
    }

    /// The value as it may leave the present function.
    pub fn returned(&mut self, value: Value) -> Flow<Value> {
        let frame = self.routine.frame;
        let needs_frame = value.any(&mut |it| matches!(it, &Value::Compound(Form::Comprehension(_, own), _) if own >= frame));
        if frame == 0 || needs_frame { self.force(value) } else { Ok(value) }
    }
}
