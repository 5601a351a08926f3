//! Follows a plan: checks each value that a call can reach, and gathers its numbers and arrays.
//!
//! The numbers start with a flag, and for each table its place and its count of objects. Those of the
//! steps follow, and then the tables. There each object is its count of items, and those.

use crate::arrays::{ANY_ORDER, C_ORDER, Geometry, Pin};
use crate::lending::Lending;
use crate::pattern::{Pattern, Plan, Source};
use foldhash::HashMap;
use numpy::PyUntypedArray;
use pyo3::exceptions::{PyAttributeError, PyKeyError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyComplex, PyDict, PyFloat, PyInt, PyList, PyTuple, PyType};
use xvm::{DataType, Value};
use xvm_jobs::call::Arguments;

/// What is needed again when a call has ended.
#[derive(Default)]
pub struct Held {
    pub lending: Lending,
    /// Those of the tables, in order.
    pub objects: Vec<Py<PyAny>>,
    /// Each array that could not be lent, with its copy.
    pub stand_ins: Option<Py<PyList>>,
}

#[derive(Default)]
struct Rows {
    numbers: Vec<Value>,
    objects: Vec<Py<PyAny>>,
}

struct Reader<'a> {
    plan: &'a Plan,
    /// The numbers of the steps, or of the table that is being read.
    numbers: Vec<Value>,
    /// That table's position, counted from 1.
    section: usize,
    tables: Vec<Rows>,
    /// The table and the position of each object, by its address.
    places: Option<HashMap<usize, (usize, usize)>>,
    held: Held,
}

/// `None` if the plan is not for this call. The arguments must be dropped first.
pub fn bind(
    plan: &Plan,
    positional: &Bound<PyTuple>,
    keywords: Option<&Bound<PyDict>>,
) -> PyResult<Option<(Arguments, Held)>> {
    if plan.counts != (positional.len(), keywords.map_or(0, |it| it.len())) {
        return Ok(None);
    }
    let mut arguments = Arguments::default();
    let mut reader = Reader {
        plan,
        numbers: std::mem::take(&mut arguments.numbers),
        section: 0,
        tables: plan.tables.iter().map(|_| Rows::default()).collect(),
        places: None,
        held: Held::default(),
    };
    reader.numbers.resize(1 + 2 * plan.tables.len(), Value::int(0));
    for (source, pattern) in &plan.steps {
        let is_match = match fetch(source, positional, keywords)? {
            Some(value) => reader.read(pattern, &value)?,
            None => matches!(pattern, Pattern::Missing),
        };
        if !is_match {
            return Ok(None);
        }
    }
    let Reader { mut numbers, mut tables, mut held, .. } = reader;
    for (table, rows) in tables.iter_mut().enumerate() {
        numbers[1 + 2 * table] = Value::int(numbers.len() as i64);
        numbers[2 + 2 * table] = Value::int(rows.objects.len() as i64);
        numbers.append(&mut rows.numbers);
        held.objects.append(&mut rows.objects);
    }
    held.lending.lend(positional.py(), &mut arguments)?;
    for array in &held.lending.arrays {
        let (section, position) = array.slot;
        let first = if section == 0 { 0 } else { numbers[2 * section - 1].bits as usize };
        numbers[first + position] = Value::int(array.start as i64);
    }
    arguments.numbers = numbers;
    Ok(Some((arguments, held)))
}

fn fetch<'py>(
    source: &Source,
    positional: &Bound<'py, PyTuple>,
    keywords: Option<&Bound<'py, PyDict>>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let py = positional.py();
    let found = match source {
        Source::Argument(position) => positional.get_item(*position),
        Source::Keyword(name) => return keywords.map_or(Ok(None), |it| it.get_item(name)),
        Source::Item(mapping, key) => match mapping.bind(py).cast_exact::<PyDict>() {
            Ok(dict) => return dict.get_item(key),
            Err(_) => mapping.bind(py).get_item(key),
        },
        Source::Attribute(owner, name) => owner.bind(py).getattr(name),
        Source::Length(sized) => Ok(PyInt::new(py, sized.bind(py).len()?).into_any()),
        Source::Object(object) => Ok(object.bind(py).clone()),
    };
    // An empty cell of a closure raises `ValueError`.
    let is_missing = |error: &PyErr| {
        error.is_instance_of::<PyKeyError>(py)
            || error.is_instance_of::<PyAttributeError>(py)
            || error.is_instance_of::<PyValueError>(py)
    };
    found.map(Some).or_else(|error| if is_missing(&error) { Ok(None) } else { Err(error) })
}

fn has_class(value: &Bound<PyAny>, class: &Py<PyType>) -> bool {
    value.get_type_ptr().cast() == class.as_ptr()
}

impl Reader<'_> {
    /// Whether the value matches.
    fn read(&mut self, pattern: &Pattern, value: &Bound<PyAny>) -> PyResult<bool> {
        let py = value.py();
        Ok(match pattern {
            Pattern::Missing => false,
            Pattern::Same(object) => value.is(object),
            Pattern::Equal(other) => {
                let other = other.bind(py);
                value.is(other)
                    || value.get_type_ptr() == other.get_type_ptr() && value.eq(other)?
            }
            Pattern::Bool => self
                .push(value.cast_exact::<PyBool>().ok().map(|it| Value::int(it.is_true().into()))),
            Pattern::Int => {
                let int = value.cast_exact::<PyInt>().ok().and_then(|it| it.extract().ok());
                self.push(int.map(Value::int))
            }
            Pattern::Float => {
                self.push(value.cast_exact::<PyFloat>().ok().map(|it| float(it.value())))
            }
            Pattern::Complex => {
                value.is_exact_instance_of::<PyComplex>()
                    && self.scalar(DataType::Complex128, value)?
            }
            Pattern::Scalar(class, data_type) => {
                has_class(value, class) && self.scalar(*data_type, value)?
            }
            Pattern::Array { .. } => self.array(pattern, value)?,
            Pattern::Tuple(class, items) => {
                let tuple = value.cast::<PyTuple>().ok().filter(|_| has_class(value, class));
                let Some(tuple) = tuple.filter(|it| it.len() == items.len()) else {
                    return Ok(false);
                };
                for (pattern, item) in items.iter().zip(tuple.iter_borrowed()) {
                    if !self.read(pattern, &item)? {
                        return Ok(false);
                    }
                }
                true
            }
            Pattern::Table(table) => {
                let position = self.object(*table, value)?;
                self.push(position.map(|it| Value::int(it as i64)))
            }
            Pattern::Union(members, width) => {
                let start = self.numbers.len();
                for (tag, member) in (0..).zip(members) {
                    self.numbers.truncate(start);
                    self.numbers.push(Value::int(tag));
                    if self.read(member, value)? {
                        self.numbers.resize(start + width, Value::int(0));
                        return Ok(true);
                    }
                }
                false
            }
            Pattern::Converted(class, convert, inner) if has_class(value, class) => {
                let stand_ins =
                    self.held.stand_ins.get_or_insert_with(|| PyList::empty(py).unbind());
                let converted = convert.bind(py).call1((value, &*stand_ins))?;
                !converted.is_none() && self.read(inner, &converted)?
            }
            Pattern::Converted(..) => false,
        })
    }

    fn push(&mut self, number: Option<Value>) -> bool {
        self.numbers.extend(number);
        number.is_some()
    }

    fn scalar(&mut self, data_type: DataType, value: &Bound<PyAny>) -> PyResult<bool> {
        let number = match data_type {
            DataType::Bool => Value::int(value.is_truthy()?.into()),
            DataType::UInt64 => Value::int(value.extract::<u64>()? as i64),
            DataType::Float32 | DataType::Float64 => float(value.extract()?),
            DataType::Complex64 | DataType::Complex128 => {
                self.numbers.push(float(value.getattr("real")?.extract()?));
                float(value.getattr("imag")?.extract()?)
            }
            _ => Value::int(value.extract()?),
        };
        Ok(self.push(Some(number)))
    }

    fn array(&mut self, pattern: &Pattern, value: &Bound<PyAny>) -> PyResult<bool> {
        let &Pattern::Array { data_type, axes, layout, is_writable, is_exact } = pattern else {
            return Ok(false);
        };
        let Ok(array) = value.cast_exact::<PyUntypedArray>() else { return Ok(false) };
        // Making the pin may run any Python code, so the array is looked at only after it.
        let pin = Pin::new(array)?;
        let Some(it) = Geometry::of(array) else { return Ok(false) };
        let is_looser = layout == ANY_ORDER || it.layout == C_ORDER && layout == axes as i64 - 1;
        if (it.data_type, it.axes.len(), it.is_writable) != (data_type, axes, is_writable)
            || it.layout != layout && (is_exact || !is_looser)
        {
            return Ok(false);
        }
        let slot = (self.section, self.numbers.len());
        self.numbers.push(Value::int(0));
        self.numbers.extend(it.axes.iter().map(|axis| Value::int(axis.0 as i64)));
        if layout != C_ORDER {
            self.numbers.extend(it.axes.iter().map(|axis| Value::int(axis.1 as i64)));
        }
        self.held.lending.add(pin, it, slot);
        Ok(true)
    }

    /// The object's position in the table, if it belongs there.
    fn object(&mut self, table: usize, value: &Bound<PyAny>) -> PyResult<Option<usize>> {
        let it = &self.plan.tables[table];
        if !has_class(value, &it.class) {
            return Ok(None);
        }
        let address = value.as_ptr().addr();
        if let Some(&(own, position)) = self.places.get_or_insert_default().get(&address) {
            return Ok((own == table).then_some(position));
        }
        let items = match value.is_exact_instance_of::<PyList>() {
            true => value.clone(),
            false => it.items_of.bind(value.py()).call1((value,))?,
        };
        let Ok(items) = items.cast_into::<PyList>() else { return Ok(None) };
        let position = self.tables[table].objects.len();
        self.tables[table].objects.push(value.clone().unbind());
        self.places.get_or_insert_default().insert(address, (table, position));
        let outer = std::mem::replace(&mut self.section, table + 1);
        std::mem::swap(&mut self.numbers, &mut self.tables[table].numbers);
        let is_match = self.items(it.item.as_ref(), &items);
        std::mem::swap(&mut self.numbers, &mut self.tables[table].numbers);
        self.section = outer;
        Ok(is_match?.then_some(position))
    }

    fn items(&mut self, pattern: Option<&Pattern>, items: &Bound<PyList>) -> PyResult<bool> {
        let count = self.numbers.len();
        self.numbers.push(Value::int(0));
        for item in items {
            if !pattern.map_or(Ok(false), |pattern| self.read(pattern, &item))? {
                return Ok(false);
            }
            self.numbers[count].bits += 1;
        }
        Ok(true)
    }
}

fn float(number: f64) -> Value {
    Value::double(xvm_bytecode::arith::quiet(number))
}

impl Held {
    /// Changes the arrays that could not be lent, as their copies have been changed.
    pub fn put_back(&self, py: Python) -> PyResult<()> {
        match self.stand_ins.as_ref().filter(|it| !it.bind(py).is_empty()) {
            Some(pairs) => py.import("xvm._arrays")?.call_method1("put_back", (pairs,)).map(drop),
            None => Ok(()),
        }
    }
}
