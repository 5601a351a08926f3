//! Why the translator does not go on: the path has ended, or the program is refused.

use crate::ir::Action;
use crate::translator::Translator;
use crate::value::{Form, Kind, ModuleId, Value};
use ruff_text_size::TextRange;
use xvm_bytecode::Complaint;

pub type Flow<T> = Result<T, Stop>;

#[derive(Debug)]
pub enum Stop {
    /// Control does not come out here, as after a `raise`.
    Unreachable,
    /// The statement is given up. `None` if the cause has been reported already.
    Refused(Option<Box<Refusal>>),
    /// The whole program is given up.
    TooLarge(Box<Refusal>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub module: ModuleId,
    pub range: TextRange,
}

#[derive(Clone, Debug)]
pub struct Refusal {
    pub complaint: Complaint,
    pub at: Position,
    /// Each is a phrase that a place completes.
    pub notes: Vec<(String, Position)>,
    /// What CPython would raise here, if it too would not go on.
    pub exception: Option<&'static str>,
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Stop {
        Stop::Refused(Some(Box::new(refusal)))
    }
}

/// `None` where control does not come out.
pub fn reached<T>(flow: Flow<T>) -> Flow<Option<T>> {
    match flow {
        Err(Stop::Unreachable) => Ok(None),
        other => other.map(Some),
    }
}

impl Translator<'_> {
    pub fn refusal(&self, message: impl Into<String>, help: impl Into<String>) -> Refusal {
        let help = Some(help.into()).filter(|help| !help.is_empty());
        let calls = self.callers.iter().rev().filter(|at| !self.modules[at.module].is_library);
        let mut notes = Vec::from_iter(calls.take(6).map(|&at| ("called at".to_owned(), at)));
        if cfg!(debug_assertions) && std::env::var_os("XVM_LIBRARY_LINES").is_some() {
            let frames = self.routine.frames.iter().rev().map(|frame| frame.at);
            notes.extend(frames.map(|at| ("through".to_owned(), at)));
        }
        Refusal {
            complaint: Complaint { message: message.into(), help },
            at: self.at,
            notes,
            exception: None,
        }
    }

    /// For what CPython accepts.
    pub fn refuse<T>(&self, message: impl Into<String>, help: impl Into<String>) -> Flow<T> {
        Err(self.refusal(message, help).into())
    }

    /// For what CPython rejects whenever it runs.
    pub fn wrong_type<T>(&self, message: impl Into<String>, help: impl Into<String>) -> Flow<T> {
        let message: String = message.into();
        let (exception, message) = match message.strip_prefix("IndexError: ") {
            Some(rest) => ("IndexError", rest),
            None if message.contains("has no attribute") => ("AttributeError", &*message),
            None => ("TypeError", &*message),
        };
        Err(Refusal { exception: Some(exception), ..self.refusal(message, help) }.into())
    }

    pub fn too_large<T>(&self, message: impl Into<String>, help: &str) -> Flow<T> {
        Err(Stop::TooLarge(Box::new(self.refusal(message, help))))
    }

    /// Gives `None` for what is refused, and keeps the reason among the ops. So the program's other
    /// faults are found too, and none is reported from code that is thrown away.
    pub fn recovering<T>(
        &mut self,
        translate: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<Option<T>> {
        let checkpoint = self.checkpoint();
        let refusal = match translate(self) {
            Err(Stop::Refused(refusal)) => refusal,
            other => return other.map(Some),
        };
        // The functions that it called may have refusals of their own.
        let callees = self.callees_since(&checkpoint);
        self.roll_back(&checkpoint);
        callees.into_iter().for_each(|callee| self.emit(Action::Call(callee), &[], &[]));
        self.report(refusal);
        Ok(None)
    }

    pub fn report(&mut self, refusal: Option<Box<Refusal>>) {
        let position = refusal.is_some().then_some(self.pass.refusals.len());
        self.pass.refusals.extend(refusal.map(|refusal| *refusal));
        self.emit(Action::Refusal(position), &[], &[]);
    }

    /// Refuses a value that nothing can be done with.
    pub fn check_usable(&self, value: &Value) -> Flow<()> {
        let Value::Foreign(foreign) = value else {
            return if *value == Value::Refused { Err(Stop::Refused(None)) } else { Ok(()) };
        };
        let (name, imported_at) = &**foreign;
        if let Some(it) = name.split('.').next().and_then(|name| self.host.obstacles.get(name)) {
            return self.refuse(&it.message, it.help.clone().unwrap_or_default());
        }
        let help = match name.split('.').next().unwrap_or(name) {
            "time" | "datetime" | "timeit" => {
                "a result cannot depend on the clock; `xvm run --profile` shows where the time goes"
            }
            "sys" | "argparse" => {
                "define `main` with parameters, which become the program's inputs"
            }
            "os" | "pathlib" | "csv" | "json" | "pickle" | "pandas" => {
                "a program reaches no files; take tables as parameters of `main`, and return its results"
            }
            "matplotlib" | "seaborn" => {
                "return the numbers from `main`, and plot them in another script"
            }
            package if self.module_ids.get(package).is_some_and(Option::is_some) => {
                "the manual's page on Python lists what this module has"
            }
            package => &format!(
                "there is no {package}.py beside this file, and xvm has only `numpy` and a part of the standard library"
            ),
        };
        let mut refusal = self.refusal(format!("`{name}` is not available in xvm"), help);
        refusal.notes.insert(0, ("imported at".into(), *imported_at));
        Err(refusal.into())
    }

    /// As CPython's messages name it.
    pub fn type_name(&self, value: &Value) -> String {
        let name = match value {
            Value::None => "NoneType",
            Value::Ellipsis => "ellipsis",
            Value::Str(_) | Value::Compound(Form::Text | Form::Choice, _) => "str",
            Value::Big(_) => "int",
            Value::Class(_) => "type",
            Value::Module(_) | Value::Foreign(_) => "module",
            &Value::Scalar(crate::value::Scalar { kind, .. })
            | &Value::Compound(Form::Complex(kind), _) => {
                let prefix = if matches!(kind, Kind::Numpy(_)) { "numpy." } else { "" };
                return format!("{prefix}{}", kind.name());
            }
            Value::Union(_, members) => {
                return Vec::from_iter(members.iter().map(|member| self.type_name(member)))
                    .join(" or ");
            }
            Value::Compound(Form::Tuple, _) => "tuple",
            Value::Compound(Form::List, _) => "list",
            Value::Compound(Form::Generator | Form::Comprehension(..), _) => "generator",
            Value::Compound(Form::Function(_) | Form::Method, _) | Value::Primitive(_) => {
                "function"
            }
            _ => match self.declared_class(value).map(|class| self.classes[class].name) {
                Some("ndarray" | "LazyArray") => "numpy.ndarray",
                name => name.unwrap_or("object"),
            },
        };
        name.into()
    }
}

/// Advice for a name that is not among `known`.
pub fn suggestion<'n>(name: &str, known: impl IntoIterator<Item = &'n str>) -> Option<String> {
    let distances = known.into_iter().map(|other| (strsim::osa_distance(name, other), other));
    let (_, closest) = distances.filter(|it| (1..=(name.len() + 1) / 3).contains(&it.0)).min()?;
    Some(format!("did you mean `{closest}`?"))
}
