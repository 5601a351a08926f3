//! What a call reads, and what each value must look like for one program to take it.

use crate::code::Code;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple, PyType};
use xvm::DataType;

/// Where a value is found.
pub enum Source {
    Argument(usize),
    Keyword(Py<PyString>),
    Item(Py<PyAny>, Py<PyAny>),
    Attribute(Py<PyAny>, Py<PyString>),
    Length(Py<PyAny>),
    Object(Py<PyAny>),
}

/// Each takes a fixed count of the call's numbers. `_shapes.py` has the code that reads them.
pub enum Pattern {
    Missing,
    Same(Py<PyAny>),
    Equal(Py<PyAny>),
    Bool,
    Int,
    Float,
    Complex,
    Scalar(Py<PyType>, DataType),
    Array {
        data_type: DataType,
        axes: usize,
        layout: i64,
        is_writable: bool,
        is_exact: bool,
    },
    Tuple(Py<PyType>, Vec<Pattern>),
    /// An object that can change, as its position in this table.
    Table(usize),
    /// No value is even on the outside like two of the members. The width counts the tag too.
    Union(Vec<Pattern>, usize),
    /// What a function makes of a value of this type. It gives `None` for one that it cannot take.
    Converted(Py<PyType>, Py<PyAny>, Box<Pattern>),
}

/// Objects of one class, whose items all match one pattern.
pub struct Table {
    pub class: Py<PyType>,
    /// Gives an object's items, or `None` if it does not belong here.
    pub items_of: Py<PyAny>,
    pub item: Option<Pattern>,
}

/// How to make some calls of a function.
#[pyclass(frozen, module = "xvm._native")]
pub struct Plan {
    /// How many arguments are given by position, and by name.
    pub counts: (usize, usize),
    pub steps: Vec<(Source, Pattern)>,
    pub tables: Vec<Table>,
    #[pyo3(get)]
    pub code: Py<Code>,
    /// Knows the functions and the classes that the program may hand back.
    #[pyo3(get)]
    pub host: Py<PyAny>,
}

type Parts<'py> = Bound<'py, PyTuple>;

fn part<'py, T: FromPyObjectOwned<'py>>(parts: &Parts<'py>, position: usize) -> PyResult<T> {
    parts.get_item(position)?.extract().map_err(Into::into)
}

fn unknown(name: &str) -> PyErr {
    PyValueError::new_err(format!("a plan has no `{name}`"))
}

impl Source {
    fn new(it: &Parts) -> PyResult<Source> {
        Ok(match &*part::<String>(it, 0)? {
            "argument" => Source::Argument(part(it, 1)?),
            "keyword" => Source::Keyword(part(it, 1)?),
            "item" => Source::Item(part(it, 1)?, part(it, 2)?),
            "attribute" => Source::Attribute(part(it, 1)?, part(it, 2)?),
            "length" => Source::Length(part(it, 1)?),
            "object" => Source::Object(part(it, 1)?),
            other => return Err(unknown(other)),
        })
    }
}

impl Pattern {
    fn new(it: &Parts) -> PyResult<Pattern> {
        let all =
            |at| part::<Vec<Parts>>(it, at)?.iter().map(Pattern::new).collect::<PyResult<_>>();
        let data_type = |at| part::<String>(it, at).and_then(|it| it.parse().or(Err(unknown(&it))));
        Ok(match &*part::<String>(it, 0)? {
            "missing" => Pattern::Missing,
            "same" => Pattern::Same(part(it, 1)?),
            "equal" => Pattern::Equal(part(it, 1)?),
            "bool" => Pattern::Bool,
            "int" => Pattern::Int,
            "float" => Pattern::Float,
            "complex" => Pattern::Complex,
            "scalar" => Pattern::Scalar(part(it, 1)?, data_type(2)?),
            "array" => Pattern::Array {
                data_type: data_type(1)?,
                axes: part(it, 2)?,
                layout: part(it, 3)?,
                is_writable: part(it, 4)?,
                is_exact: part(it, 5)?,
            },
            "tuple" => Pattern::Tuple(part(it, 1)?, all(2)?),
            "table" => Pattern::Table(part(it, 1)?),
            "union" => Pattern::Union(all(1)?, part(it, 2)?),
            "converted" => {
                let inner = Box::new(Pattern::new(&part(it, 3)?)?);
                Pattern::Converted(part(it, 1)?, part(it, 2)?, inner)
            }
            other => return Err(unknown(other)),
        })
    }
}

#[pymethods]
impl Plan {
    #[new]
    fn new(
        counts: (usize, usize),
        steps: Vec<(Parts, Parts)>,
        tables: Vec<(Py<PyType>, Py<PyAny>, Option<Parts>)>,
        code: Py<Code>,
        host: Py<PyAny>,
    ) -> PyResult<Plan> {
        let steps = steps.iter().map(|it| Ok((Source::new(&it.0)?, Pattern::new(&it.1)?)));
        let tables = tables.into_iter().map(|(class, items_of, item)| {
            Ok(Table { class, items_of, item: item.as_ref().map(Pattern::new).transpose()? })
        });
        let (steps, tables) = (steps.collect::<PyResult<_>>()?, tables.collect::<PyResult<_>>()?);
        Ok(Plan { counts, steps, tables, code, host })
    }
}
