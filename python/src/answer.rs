//! Makes Python's values of what a call hands back. `xvmlib/xvm/passing.py` writes that.

use crate::arrays::{self, Axes, Base};
use crate::binding::Held;
use foldhash::HashMap;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyComplex, PyList, PyTuple};
use std::ops::Range;
use xvm::{DataType, Tag, Value};
use xvm_bytecode::Element;
use xvm_jobs::call::{Answer, Content, OwnedArray};

/// No type of a program's nests so deep.
const MAX_DEPTH: usize = 200;

type Any<'py> = Bound<'py, PyAny>;

/// What makes and changes containers and objects: a `Builder` of `_objects.py`.
pub enum Builder<'a, 'py> {
    Made(Any<'py>),
    /// Most calls need none, so it is asked of this host only then.
    Wanted(&'a Bound<'py, PyAny>),
}

struct Decoder<'a, 'py> {
    py: Python<'py>,
    answer: Answer,
    next: usize,
    held: Option<&'a Held>,
    builder: Builder<'a, 'py>,
    objects: HashMap<u64, Any<'py>>,
    /// The memory of each new array, and the cell at which it starts, by the position of its cells.
    bases: HashMap<usize, (Base<'py>, i64)>,
    /// The new arrays so far, so that one which comes twice is one object.
    arrays: HashMap<(DataType, i64, Axes), Any<'py>>,
}

fn garbled() -> PyErr {
    PyValueError::new_err("the call's answer is garbled")
}

/// The call's result. What it has changed is changed too, if this process has `held` that.
pub fn decode<'py>(
    py: Python<'py>,
    answer: Answer,
    held: Option<&Held>,
    builder: Builder<'_, 'py>,
) -> PyResult<Any<'py>> {
    let (objects, bases, arrays) = Default::default();
    let mut decoder = Decoder { py, answer, next: 0, held, builder, objects, bases, arrays };
    decoder.gather_memory()?;
    let result = decoder.value(0)?;
    while held.is_some() && decoder.name(decoder.next).is_some_and(|it| !it.starts_with("memory:"))
    {
        decoder.value(0)?;
    }
    Ok(result)
}

fn scalar<'py>(py: Python<'py>, data_type: DataType, parts: &[Value]) -> PyResult<Any<'py>> {
    let plain = match (data_type, parts) {
        (DataType::UInt64, [bits]) => bits.bits.into_bound_py_any(py)?,
        _ => number(py, parts)?,
    };
    numpy::PyArrayDescrMethods::typeobj(arrays::descriptor(py, data_type)?).call1((plain,))
}

pub fn number<'py>(py: Python<'py>, parts: &[Value]) -> PyResult<Any<'py>> {
    let double = |part: &Value| xvm_bytecode::arith::quiet(part.as_double());
    match parts {
        [int] if int.tag == Tag::Int => int.as_int().into_bound_py_any(py),
        [float] => double(float).into_bound_py_any(py),
        [real, imag] => Ok(PyComplex::from_doubles(py, double(real), double(imag)).into_any()),
        _ => Err(garbled()),
    }
}

impl<'py> Decoder<'_, 'py> {
    fn name(&self, position: usize) -> Option<&str> {
        (position < self.answer.returned.outputs.len()).then(|| self.answer.name(position))
    }

    fn numbers(&self, position: usize) -> PyResult<&[Value]> {
        match self.answer.returned.outputs.get(position) {
            Some((_, Content::Numbers(at))) => Ok(&self.answer.returned.numbers[at.clone()]),
            _ => Err(garbled()),
        }
    }

    fn take_array(&mut self, position: usize) -> Option<OwnedArray> {
        match &mut self.answer.returned.outputs[position].1 {
            Content::Array(array) => array.take(),
            Content::Numbers(_) => None,
        }
    }

    /// Arrays that overlapped in the job get one memory here too.
    fn gather_memory(&mut self) -> PyResult<()> {
        let mut parts: Vec<(Range<i64>, usize, OwnedArray)> = Vec::new();
        for position in 1..self.answer.returned.outputs.len() {
            if self.answer.name(position).starts_with("cells:")
                && let Some(array) = self.take_array(position)
            {
                let low = self.numbers(position - 1)?.last().ok_or_else(garbled)?.bits as u32;
                parts.push((
                    low.into()..i64::from(low) + array.items().count() as i64,
                    position,
                    array,
                ));
            }
        }
        parts.sort_by_key(|(cells, ..)| (cells.start, -cells.end));
        let mut parts = parts.into_iter().peekable();
        while let Some((first, position, mut memory)) = parts.next() {
            let (mut end, mut others) = (first.end, Vec::new());
            let element = memory.items().element();
            while let Some(part) =
                parts.next_if(|it| it.0.start < end && it.2.items().element() == element)
            {
                end = end.max(part.0.end);
                others.push(part);
            }
            if end > first.end {
                let all =
                    others.iter().map(|it| (it.0.start, &it.2)).chain([(first.start, &memory)]);
                memory = joined(element, first.start..end, all)
                    .ok_or_else(|| PyMemoryError::new_err("there is no memory for the result"))?;
            }
            let positions = Vec::from_iter(others.into_iter().map(|it| it.1).chain([position]));
            let base = Base::owning(self.py, memory)?;
            self.bases.extend(positions.into_iter().map(|it| (it, (base.clone(), first.start))));
        }
        Ok(())
    }

    fn builder(&mut self) -> PyResult<Any<'py>> {
        let made = match &self.builder {
            Builder::Made(builder) => return Ok(builder.clone()),
            Builder::Wanted(host) => {
                let objects = self.held.map(|held| &held.objects[..]).unwrap_or_default();
                host.call_method1("builder", (PyList::new(self.py, objects)?,))?
            }
        };
        self.builder = Builder::Made(made.clone());
        Ok(made)
    }

    fn values(&mut self, count: u64, depth: usize) -> PyResult<Vec<Any<'py>>> {
        (0..count).map(|_| self.value(depth + 1)).collect()
    }

    fn value(&mut self, depth: usize) -> PyResult<Any<'py>> {
        let (py, position) = (self.py, self.next);
        let name = self.name(position).filter(|_| depth < MAX_DEPTH).ok_or_else(garbled)?;
        let (kind, detail) = name.split_once(':').unwrap_or((name, ""));
        let numbers = self.numbers(position)?;
        let data_type = || detail.parse::<DataType>().map_err(|_| garbled());
        let plain = match (kind, numbers) {
            ("none", _) => py.None().into_bound(py),
            ("bool", [truth]) => (truth.bits != 0).into_bound_py_any(py)?,
            ("number", _) => number(py, numbers)?,
            ("scalar", _) => scalar(py, data_type()?, numbers)?,
            ("str", _) => detail.into_bound_py_any(py)?,
            ("seen", [id]) => self.objects.get(&id.bits).ok_or_else(garbled)?.clone(),
            ("array", _) => return self.array(data_type()?),
            ("tuple", &[count]) => {
                self.next += 1;
                return Ok(PyTuple::new(py, self.values(count.bits, depth)?)?.into_any());
            }
            ("built", &[id, count]) => {
                let label = detail.into_bound_py_any(py)?;
                self.next += 1;
                let items = self.values(count.bits, depth)?;
                let built = self.builder()?.call_method1("build", (label, id.as_int(), items))?;
                self.objects.insert(id.bits, built.clone());
                return Ok(built);
            }
            _ => return Err(garbled()),
        };
        self.next += 1;
        Ok(plain)
    }

    /// Its numbers are its start, whether it is writable, its shape, its steps, and the first of the
    /// cells that follow. That is negative for a view of the arguments, which has none.
    fn array(&mut self, data_type: DataType) -> PyResult<Any<'py>> {
        let (py, position) = (self.py, self.next);
        let [start, is_writable, lengths @ .., low] = self.numbers(position)? else {
            return Err(garbled());
        };
        let (shape, steps) = lengths.split_at(lengths.len() / 2);
        let axes =
            Axes::from_iter(shape.iter().zip(steps).map(|it| (it.0.bits as _, it.1.as_int() as _)));
        let (start, is_writable, is_argument) =
            (start.as_int(), is_writable.bits != 0, low.as_int() < 0);
        self.next += if is_argument { 1 } else { 2 };
        if let Some(held) = self.held.filter(|_| is_argument)
            && let Some(view) = held.lending.view(py, data_type, start as u64, &axes, is_writable)
        {
            return view;
        }
        if axes.iter().any(|axis| axis.0 == 0) {
            let shape = Vec::from_iter(axes.iter().map(|axis| axis.0));
            return py
                .import("numpy")?
                .call_method1("empty", (shape, arrays::descriptor(py, data_type)?));
        }
        let cells = if is_argument { self.copied_arguments(data_type)? } else { position + 1 };
        let (base, first) = self.bases.get(&cells).ok_or_else(garbled)?;
        let view = base.view(data_type, start.wrapping_sub(*first) as isize, &axes, is_writable)?;
        if is_argument || !is_writable || self.bases.len() == 1 {
            return Ok(view);
        }
        Ok(self.arrays.entry((data_type, start, axes)).or_insert(view).clone())
    }

    /// The position of the job's own copy of the arguments, for a process that never had them.
    fn copied_arguments(&mut self, data_type: DataType) -> PyResult<usize> {
        let is_wanted = |position: &usize| {
            let name = self.answer.name(*position).strip_prefix("memory:");
            name.and_then(|it| it.parse().ok()).map(DataType::element) == Some(data_type.element())
        };
        let position =
            (0..self.answer.returned.outputs.len()).rfind(is_wanted).ok_or_else(garbled)?;
        if let Some(memory) = self.take_array(position) {
            self.bases.insert(position, (Base::owning(self.py, memory)?, 0));
        }
        Ok(position)
    }
}

fn joined<'a>(
    element: Element,
    cells: Range<i64>,
    parts: impl Iterator<Item = (i64, &'a OwnedArray)>,
) -> Option<OwnedArray> {
    let mut all = OwnedArray::zeros(element, (cells.end - cells.start) as usize).ok()?;
    let mut items = all.items_mut().ok()?;
    for (start, part) in parts {
        let at = (start - cells.start) as usize;
        items.slice(at..at + part.items().count()).copy_from(part.items());
    }
    Some(all)
}
