//! Classes, and the making of their instances.

mod attributes;

use crate::calls::{Arguments, Parameter};
use crate::flow::Keeps;
use crate::heap::SiteKind;
use crate::names::Members;
use crate::refusal::{Flow, Position};
use crate::syntax::{Body, NameSet, Names, surely_assigned};
use crate::translator::{Subject, Translator, digest};
use crate::value::{ClassId, Form, Kind, ModuleId, Reference, Scalar, Value};
use ruff_python_ast::{Expr, Stmt, StmtClassDef};
use ruff_text_size::Ranged;

pub struct Class<'a> {
    pub name: &'a str,
    pub module: ModuleId,
    pub bases: Vec<ClassId>,
    /// What the library's classes define. A program's keep theirs in globals, which `own` names.
    pub members: Members<'a>,
    pub own: NameSet<'a>,
    /// The annotated names, in order.
    pub fields: Vec<&'a str>,
    /// The fields that every object which its constructor makes has, before anything can read them.
    pub sure_fields: NameSet<'a>,
    pub is_library: bool,
    /// Whether an instance is its fields, with no place on the heap.
    pub is_record: bool,
    pub is_named_tuple: bool,
}

impl<'a> Translator<'a> {
    pub fn new_class(
        &mut self,
        name: &'a str,
        at: Position,
        bases: Vec<ClassId>,
        own_fields: Vec<&'a str>,
    ) -> ClassId {
        *self.definitions.entry((at.module, at.range)).or_insert_with(|| {
            let is_named_tuple = bases.iter().any(|&base| self.classes[base].name == "NamedTuple");
            let inherited = bases.iter().flat_map(|&base| &self.classes[base].fields).copied();
            let class = Class {
                name,
                module: at.module,
                members: Members::default(),
                own: NameSet::default(),
                fields: NameSet::from_iter(inherited.chain(own_fields)).into_iter().collect(),
                sure_fields: NameSet::default(),
                is_library: self.modules[at.module].is_library,
                is_record: is_named_tuple || bases.iter().any(|&base| self.classes[base].is_record),
                is_named_tuple,
                bases,
            };
            self.classes.push(class);
            self.classes.len() - 1
        })
    }

    pub fn define_class(&mut self, it: &'a StmtClassDef) -> Flow<Value> {
        let (module, is_library) = (self.frame().at.module, self.frame().is_library);
        if self.frame().kind != crate::flow::FrameKind::Module {
            return self.refuse(
                "a class cannot be defined inside a function",
                "move it to the top level of the file",
            );
        }
        let mut bases = Vec::new();
        for base in it
            .bases()
            .iter()
            .filter(|base| base.as_name_expr().is_none_or(|name| name.id != "object"))
        {
            bases.extend(self.within(base.range(), |this| this.base_class(base, it))?);
        }
        let is_field =
            |annotation: &Expr| !self.modules[module].text[annotation.range()].contains("ClassVar");
        let annotated = it
            .body
            .iter()
            .filter_map(Stmt::as_ann_assign_stmt)
            .filter(|it| is_field(&it.annotation));
        let fields =
            annotated.filter_map(|field| Some(field.target.as_name_expr()?.id.as_str())).collect();
        let class = self.new_class(&it.name, Position { module, range: it.range }, bases, fields);
        if is_library {
            self.classes[class].members = Members::of(&it.body);
        }
        for statement in it.body.iter().filter(|_| !is_library) {
            self.recovering(|this| {
                this.within(statement.range(), |this| this.class_statement(class, statement))
            })?;
        }
        let value = self.decorate(&it.decorator_list, Value::Class(class))?;
        let mut methods = it.body.iter().filter_map(Stmt::as_function_def_stmt);
        let Class { own, fields, .. } = &self.classes[class];
        self.classes[class].sure_fields = match methods.rfind(|def| &def.name == "__init__") {
            Some(init) if !is_library => surely_assigned(init, own),
            _ if own.contains("__init__") || !self.descends_from(class, "Dataclass") => {
                NameSet::default()
            }
            _ => fields.iter().copied().collect(),
        };
        Ok(value)
    }

    fn base_class(&mut self, base: &'a Expr, class: &StmtClassDef) -> Flow<Option<ClassId>> {
        let value = self.expression(base)?;
        let (is_library, has_methods) =
            (self.frame().is_library, class.body.iter().any(Stmt::is_function_def_stmt));
        match value {
            Value::Class(base) if is_library || self.classes[base].name == "NamedTuple" => {
                Ok(Some(base))
            }
            Value::Class(base) if self.descends_from(base, "BaseException") && !has_methods => {
                Ok(Some(base))
            }
            _ if is_library => Ok(None),
            _ => self.refuse(
                "inheritance is not supported",
                "keep the other object in a field, or write the shared code as a function",
            ),
        }
    }

    /// The class's earlier names are visible here, but not inside its methods.
    fn in_class(&mut self, class: ClassId, expression: &'a Expr) -> Flow<Value> {
        let mut names = Names::of(Body::Expression(expression)).read;
        names.retain(|name| self.classes[class].own.contains(name));
        let values =
            names.iter().map(|name| Ok(self.class_member(class, name)?.unwrap_or_default()));
        let values = values.collect::<Flow<_>>()?;
        self.in_inner_frame(names, values, |this| this.forced(expression))
    }

    fn class_statement(&mut self, class: ClassId, statement: &'a Stmt) -> Flow<()> {
        let (name, value) = match statement {
            Stmt::FunctionDef(def) => {
                let function = self.undecorated_function(def)?;
                let value =
                    def.decorator_list.iter().rev().try_fold(function, |value, decorator| {
                        let decorator = self.in_class(class, &decorator.expression)?;
                        self.call_with(&decorator, [value])
                    })?;
                // A setter completes the property of the same name.
                let is_setter =
                    matches!(&value, Value::Compound(Form::Property, parts) if parts.len() == 2);
                match value {
                    Value::Compound(_, parts) if is_setter => {
                        (self.sources.keep(format!("{}=", def.name)), parts[1].clone())
                    }
                    value => (def.name.as_str(), value),
                }
            }
            Stmt::Assign(it) if let [Expr::Name(name)] = &it.targets[..] => {
                (name.id.as_str(), self.in_class(class, &it.value)?)
            }
            Stmt::AnnAssign(it)
                if let (Expr::Name(name), Some(value)) = (&*it.target, &it.value) =>
            {
                (name.id.as_str(), self.in_class(class, value)?)
            }
            Stmt::AnnAssign(_) | Stmt::Pass(_) => return Ok(()),
            Stmt::Expr(it) if it.value.is_literal_expr() => return Ok(()),
            _ => {
                return self.refuse(
                    "a class can hold only methods and simple assignments",
                    "move this out of the class",
                );
            }
        };
        if matches!(
            name,
            "__new__" | "__del__" | "__getattr__" | "__getattribute__" | "__setattr__"
        ) {
            return self.refuse(
                format!("`{name}` is not supported"),
                "use `__init__`, plain fields and properties",
            );
        }
        self.classes[class].own.insert(name);
        self.store_class_member(class, name, &value)
    }

    pub fn member_global(&mut self, class: ClassId, name: &str) -> usize {
        self.inferred_id(Subject::Global(
            self.classes[class].module,
            format!("{class}.{name}").into(),
        ))
    }

    pub fn store_class_member(&mut self, class: ClassId, name: &str, value: &Value) -> Flow<()> {
        let global = self.member_global(class, name);
        self.store_global(global, value)
    }

    pub fn class_member(&mut self, class: ClassId, name: &str) -> Flow<Option<Value>> {
        let it = &self.classes[class];
        if it.own.contains(name) {
            let global = self.member_global(class, name);
            return self.load_global(global, name).map(Some);
        }
        let mut found =
            if it.is_library { self.library_member(it.module, Some(class), name)? } else { None };
        for position in 0..self.classes[class].bases.len() {
            found = match found {
                None => self.class_member(self.classes[class].bases[position], name)?,
                found => found,
            };
        }
        Ok(found)
    }

    pub fn is_subclass(&self, class: ClassId, other: ClassId) -> bool {
        class == other
            || self.classes[class].bases.iter().any(|&base| self.is_subclass(base, other))
    }

    /// Whether it is, or derives from, the library's class of this name.
    pub fn descends_from(&self, class: ClassId, name: &str) -> bool {
        let it = &self.classes[class];
        it.is_library && it.name == name
            || it.bases.iter().any(|&base| self.descends_from(base, name))
    }

    /// That of a record or an object.
    pub fn declared_class(&self, value: &Value) -> Option<ClassId> {
        match *value {
            Value::Compound(Form::Record(class), _) => Some(class),
            Value::Reference(it) if let SiteKind::Object(class) = self.heap.kind(it.site) => {
                Some(class)
            }
            _ => None,
        }
    }

    pub fn class_of(&mut self, value: &Value) -> Flow<Option<ClassId>> {
        let (module, name) = match *value {
            Value::Scalar(Scalar { kind, .. }) | Value::Compound(Form::Complex(kind), _)
                if kind.is_number() =>
            {
                match kind {
                    Kind::Numpy(xvm_bytecode::DataType::Bool) => ("xvmlib.numpy.dtypes", "bool_"),
                    Kind::Numpy(_) => ("xvmlib.numpy.dtypes", kind.name()),
                    _ => ("xvmlib.builtins", kind.name()),
                }
            }
            Value::Big(_) => ("xvmlib.builtins", "int"),
            Value::Str(_) | Value::Compound(Form::Text | Form::Choice, _) => {
                ("xvmlib.builtins", "str")
            }
            Value::Compound(Form::Tuple, _) => ("xvmlib.builtins", "tuple"),
            Value::Compound(Form::List, _) => ("xvmlib.builtins", "list"),
            Value::Class(_) => ("xvmlib.builtins", "type"),
            _ => return Ok(self.declared_class(value)),
        };
        Ok(if let Value::Class(class) = self.library(module, name)? { Some(class) } else { None })
    }

    pub fn construct(&mut self, class: ClassId, mut arguments: Arguments) -> Flow<Value> {
        if let Some(new) =
            self.class_member(class, "__new__")?.filter(|_| !self.classes[class].is_named_tuple)
        {
            arguments.positional.insert(0, Value::Class(class));
            return self.call(&new, arguments);
        }
        let it = &self.classes[class];
        if it.is_record {
            return Ok(Value::compound(
                Form::Record(class),
                self.field_arguments(class, arguments)?,
            ));
        }
        let all =
            arguments.positional.iter().chain(arguments.keywords.iter().map(|keyword| &keyword.1));
        let key = match it.is_library {
            true => self.here(),
            false => all.fold(digest(self.routine.context.region), |all, it| {
                digest((all, self.digest_without_sites(it, 2)))
            }),
        };
        let object = self.new_instance(class, key);
        let value = Value::Reference(object);
        if let Some(init) = self.special_method(&value, "__init__")? {
            self.call(&init, arguments)?;
        } else if self.descends_from(class, "Dataclass") {
            let fields = self.classes[class].fields.clone();
            for (name, field) in fields.into_iter().zip(self.field_arguments(class, arguments)?) {
                self.store_field(object, name, &field)?;
            }
            self.special_method(&value, "__post_init__")?
                .map(|method| self.call_with(&method, []))
                .transpose()?;
        } else if !arguments.positional.is_empty() || !arguments.keywords.is_empty() {
            return self.wrong_type(
                format!("{}() takes no arguments", self.classes[class].name),
                "give it an `__init__`, or make it a `@dataclass`",
            );
        }
        Ok(value)
    }

    pub fn new_instance(&mut self, class: ClassId, key: u64) -> Reference {
        let site = self.heap.site(SiteKind::Object(class), key);
        self.new_object(site)
    }

    /// A value for each field, or `Unbound` for one that `__post_init__` is to set.
    fn field_arguments(&mut self, class: ClassId, arguments: Arguments) -> Flow<Vec<Value>> {
        let &Class { name, is_library, is_named_tuple, .. } = &self.classes[class];
        let (mut parameters, mut values) = (Vec::new(), Vec::new());
        for field in self.classes[class].fields.clone() {
            let is_given = match self.field_options(class, field)? {
                Some(options) => self.attribute(&options, "init")?.as_int() != Some(0),
                None => true,
            };
            parameters.extend(is_given.then(|| Parameter::named(field)));
            values.push(if is_given {
                None
            } else {
                Some(self.field_default(class, field)?.unwrap_or_default())
            });
        }
        let given =
            self.match_arguments(name, is_library, &parameters, arguments, |this, position| {
                this.field_default(class, parameters[position].name)
            })?;
        let mut given = given.into_iter();
        let values = values.into_iter().filter_map(|value| value.or_else(|| given.next()));
        let keeps = if is_library && !is_named_tuple { Keeps::All } else { Keeps::Nothing };
        values
            .enumerate()
            .map(|(position, value)| self.along(position, |this| this.keep(value, keeps)))
            .collect()
    }

    /// What `dataclasses.field` has given for it.
    fn field_options(&mut self, class: ClassId, name: &str) -> Flow<Option<Value>> {
        let member = self.classes[class].own.contains(name).then(|| self.class_member(class, name));
        let is_options = |it: &Value| {
            self.declared_class(it).is_some_and(|it| self.descends_from(it, "FieldOptions"))
        };
        Ok(member.transpose()?.flatten().filter(is_options))
    }

    fn field_default(&mut self, class: ClassId, name: &str) -> Flow<Option<Value>> {
        let it = &self.classes[class];
        if !it.is_library && !it.own.contains(name) {
            return Ok(None);
        }
        let Some(options) = self.field_options(class, name)? else {
            return self.class_member(class, name);
        };
        match self.attribute(&options, "make")? {
            Value::None => Ok(None),
            make => self
                .along(name, |this| this.call_with(&make, []).and_then(|it| this.force(it)))
                .map(Some),
        }
    }
}
