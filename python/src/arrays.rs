//! NumPy's arrays as memory: lending them to a job, and making them from what a job hands back.
#![allow(unsafe_code)]

use numpy::npyffi::{self, NPY_ARRAY_WRITEABLE, NpyTypes, PY_ARRAY_API};
use numpy::{PyArrayDescr, PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyMemoryView, PyWeakrefReference};
use smallvec::SmallVec;
use std::ops::Range;
use xvm::DataType;
use xvm_bytecode::{Element, by_element};
use xvm_jobs::call::{Lent, OwnedArray};

pub const MAX_AXES: usize = 6;
/// The layouts of an array that are not an axis whose elements are next to each other.
pub const C_ORDER: i64 = -2;
pub const ANY_ORDER: i64 = -1;

/// An array's shape, with its steps in cells.
pub type Axes = SmallVec<[(usize, isize); MAX_AXES]>;

/// Where an array's elements lie.
pub struct Geometry {
    pub data_type: DataType,
    pub address: usize,
    pub axes: Axes,
    pub layout: i64,
    pub is_writable: bool,
    /// Whether it has every cell between its first and its last.
    pub is_dense: bool,
}

fn data_type(descriptor: &Bound<PyArrayDescr>) -> Option<DataType> {
    use DataType::*;
    let found = match (descriptor.kind(), descriptor.itemsize()) {
        (b'f', 8) => Float64,
        (b'f', 4) => Float32,
        (b'b', 1) => Bool,
        (b'c', 8) => Complex64,
        (b'c', 16) => Complex128,
        (b'i', size @ (1 | 2 | 4 | 8)) => [Int8, Int16, Int32, Int64][size.ilog2() as usize],
        (b'u', size @ (1 | 2 | 4 | 8)) => [UInt8, UInt16, UInt32, UInt64][size.ilog2() as usize],
        _ => return None,
    };
    (descriptor.is_native_byteorder() != Some(false)).then_some(found)
}

pub fn descriptor(py: Python<'_>, data_type: DataType) -> PyResult<&Bound<'_, PyArrayDescr>> {
    static ALL: PyOnceLock<Vec<Py<PyArrayDescr>>> = PyOnceLock::new();
    let one = |&it: &DataType| PyArrayDescr::new(py, <&str>::from(it)).map(Bound::unbind);
    let all = ALL.get_or_try_init(py, || DataType::ALL.iter().map(one).collect())?;
    Ok(all[data_type as usize].bind(py))
}

/// The cells that an array reaches, counted from its first element. `None` if they are too many.
pub fn reach(axes: &[(usize, isize)], data_type: DataType) -> Option<Range<isize>> {
    if axes.iter().any(|axis| axis.0 == 0) {
        return Some(0..0);
    }
    axes.iter().try_fold(0..data_type.cells() as isize, |Range { start, end }, &(length, step)| {
        let far = isize::try_from(length - 1).ok()?.checked_mul(step)?;
        Some(start.checked_add(far.min(0))?..end.checked_add(far.max(0))?)
    })
}

impl Geometry {
    /// `None` unless a job can use the array where it lies.
    pub fn of(array: &Bound<PyUntypedArray>) -> Option<Geometry> {
        let data_type = data_type(&array.dtype())?;
        // SAFETY: it is an array, and this thread is attached.
        let fields = unsafe { &*npyffi::_PyArray_GET_ITEM_DATA(array.as_array_ptr()) };
        let (address, shift) = (fields.data as usize, data_type.element().bytes().ilog2());
        let (mut axes, mut low_bits) = (Axes::new(), address);
        for (&length, &stride) in array.shape().iter().zip(array.strides()) {
            low_bits |= if length > 1 { stride as usize } else { 0 };
            axes.push((length, stride >> shift));
        }
        if low_bits.trailing_zeros() < shift || axes.len() > MAX_AXES {
            return None;
        }
        let is_unit = |&axis: &usize| axes[axis].1 == data_type.cells() as isize;
        let layout = match array.is_c_contiguous() {
            true => C_ORDER,
            false => {
                [axes.len() - 1, 0].into_iter().find(is_unit).map_or(ANY_ORDER, |it| it as i64)
            }
        };
        let is_writable = fields.flags & NPY_ARRAY_WRITEABLE != 0;
        let is_dense = array.is_contiguous();
        Some(Geometry { data_type, address, axes, layout, is_writable, is_dense })
    }

    /// The addresses of its bytes, and of those between them.
    pub fn bytes(&self) -> Range<usize> {
        let cells = reach(&self.axes, self.data_type).unwrap_or(0..0);
        let size = self.data_type.element().bytes() as isize;
        let at = |cell: isize| self.address.wrapping_add_signed(cell.wrapping_mul(size));
        at(cells.start)..at(cells.end)
    }
}

/// The name of an array's type and its layout, or `None` unless a job can use it where it lies.
#[pyfunction]
pub fn layout_of(array: &Bound<PyUntypedArray>) -> Option<(&'static str, i64)> {
    Geometry::of(array).map(|it| (it.data_type.into(), it.layout))
}

/// Keeps an array's memory where it is. NumPy resizes no array that has a weak reference, even when
/// told not to check, and Python closes or resizes no buffer that has a `memoryview`.
pub struct Pin {
    pub array: Py<PyUntypedArray>,
    _hold: Option<Py<PyAny>>,
}

impl Pin {
    pub fn new(array: &Bound<PyUntypedArray>) -> PyResult<Pin> {
        let mut owner = array.clone();
        let hold = loop {
            // SAFETY: it is an array, whose base is null or an object that it keeps alive.
            let base = unsafe {
                let fields = &*npyffi::_PyArray_GET_ITEM_DATA(owner.as_array_ptr());
                Bound::from_borrowed_ptr_or_opt(array.py(), fields.base)
            };
            match base.map(Bound::cast_into::<PyUntypedArray>) {
                None => break Some(PyWeakrefReference::new(&owner)?.into_any()),
                Some(Ok(base)) => owner = base,
                Some(Err(other)) => {
                    let other =
                        Some(other.into_inner()).filter(|it| !it.is_instance_of::<Memory>());
                    break other.and_then(|it| PyMemoryView::from(&it).ok()).map(Bound::into_any);
                }
            }
        };
        Ok(Pin { array: array.clone().unbind(), _hold: hold.map(Bound::unbind) })
    }
}

struct Span<T>(*mut [T]);

// SAFETY: it is plain numbers, which belong to no thread.
unsafe impl<T> Send for Span<T> {}

impl<T> AsMut<[T]> for Span<T> {
    fn as_mut(&mut self) -> &mut [T] {
        // SAFETY: `lend` requires that the numbers are there and aligned. Python may write to them
        // meanwhile, as it may while NumPy computes. Any bits are a number, and a job checks each
        // address that it makes from one. A loan writes only to what is writable.
        unsafe { &mut *self.0 }
    }
}

/// # Safety
/// `bytes` must be aligned for the element, and lie within arrays that stay [pinned](Pin) for as long
/// as the result is in use.
pub unsafe fn lend(bytes: Range<usize>, element: Element) -> Lent {
    let len = bytes.len() / element.bytes();
    by_element!(element, T => {
        Lent::new(Span(std::ptr::slice_from_raw_parts_mut(bytes.start as *mut T, len)))
    })
}

/// The memory of arrays that a compiled function has made.
#[pyclass(frozen, module = "xvm._native")]
struct Memory {
    _array: OwnedArray,
}

/// Memory of which arrays can be made, with what keeps it alive.
#[derive(Clone)]
pub struct Base<'py> {
    owner: Bound<'py, PyAny>,
    bytes: Range<usize>,
}

impl<'py> Base<'py> {
    pub fn owning(py: Python<'py>, mut array: OwnedArray) -> PyResult<Base<'py>> {
        let full = |_| PyMemoryError::new_err("there is no memory for the result");
        array.items_mut().map_err(full)?.quiet();
        let bytes = array.items_mut().map_err(full)?.bytes().as_mut_ptr_range();
        let owner = Bound::new(py, Memory { _array: array })?.into_any();
        Ok(Base { owner, bytes: bytes.start as usize..bytes.end as usize })
    }

    /// `bytes` must lie within the memory that the pinned array is a view of.
    pub fn within(py: Python<'py>, pin: &Pin, bytes: Range<usize>) -> Base<'py> {
        Base { owner: pin.array.bind(py).clone().into_any(), bytes }
    }

    /// An array whose first element is the cell `start`.
    pub fn view(
        &self,
        data_type: DataType,
        start: isize,
        axes: &[(usize, isize)],
        is_writable: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, size) = (self.owner.py(), data_type.element().bytes() as isize);
        // The answer may come from a checkpoint or from another machine.
        let is_inside = |cells: Range<isize>| {
            let room = self.bytes.len() as isize / size;
            (0..room).contains(&start) && -start <= cells.start && cells.end <= room - start
        };
        if axes.len() > MAX_AXES || !reach(axes, data_type).is_some_and(is_inside) {
            return Err(PyValueError::new_err("the call has returned an impossible array"));
        }
        let (mut shape, mut strides) = ([0; MAX_AXES], [0; MAX_AXES]);
        for (axis, &(length, step)) in axes.iter().enumerate() {
            (shape[axis], strides[axis]) = (length as isize, step.wrapping_mul(size));
        }
        let descriptor = descriptor(py, data_type)?.clone().into_dtype_ptr();
        // SAFETY: the elements lie in the memory, which the base keeps alive. Both calls take over
        // the references that they are given.
        unsafe {
            let array = PY_ARRAY_API.PyArray_NewFromDescr(
                py,
                npyffi::get_type_object(py, NpyTypes::PyArray_Type),
                descriptor,
                axes.len() as _,
                shape.as_mut_ptr(),
                strides.as_mut_ptr(),
                (self.bytes.start + (start * size) as usize) as *mut _,
                if is_writable { NPY_ARRAY_WRITEABLE } else { 0 },
                std::ptr::null_mut(),
            );
            let array = Bound::from_owned_ptr_or_err(py, array)?;
            let owner = self.owner.clone().into_ptr();
            match PY_ARRAY_API.PyArray_SetBaseObject(py, array.as_ptr().cast(), owner) {
                0 => Ok(array),
                _ => Err(PyErr::fetch(py)),
            }
        }
    }
}
