"""A program's inputs and outputs."""

from typing import Any

import numpy as np
from xvmlib.machine import (
    field_names,
    fixed,
    get,
    has,
    input_array,
    input_number,
    is_constant,
    is_pattern,
    is_unrolled,
    known_texts,
    output_array,
    output_number,
    parts,
    record,
    refuse,
    type_name,
    unrolled,
)
from xvmlib.numpy.arrays import array_of, c_steps, cells_of
from xvmlib.numpy.dtypes import has_no_axes
from xvmlib.numpy.dtypes import stored

# An input whose annotation gives no number of axes may have up to so many.
MOST_AXES = 3


@record
class ArrayType:
    """The annotation of an array. `None` is any number of axes, and `float64`."""

    ndim: Any
    dtype: Any

    @staticmethod
    def of(key: Any) -> Any:
        """For `np.ndarray[tuple[int, int], np.dtype[np.float64]]`."""
        shape, dtype = key if isinstance(key, tuple) and len(key) == 2 else (None, key)
        ndim = fixed(len(shape)) if isinstance(shape, tuple) and ... not in shape else None
        return ArrayType(ndim, None)[dtype]

    def __or__(self, other: Any) -> Any:
        """As the compiler gives `int | None`."""
        return (self, other)

    def __getitem__(self, dtype: Any) -> Any:
        is_abstract = isinstance(dtype, type) and issubclass(dtype, np.generic) and dtype.type_name is None
        if is_abstract:
            return ArrayType(self.ndim, np.dtype(int if issubclass(dtype, np.integer) else float))
        return ArrayType(self.ndim, np.dtype(dtype if isinstance(dtype, (type, np.dtype)) else float))


def _read_array(name: str, ndim: Any, dtype: Any) -> Any:
    (memory, start), lengths = input_array(name, dtype.name, MOST_AXES if ndim is None else ndim, ndim is None)
    if ndim is not None:
        return array_of(memory, start, lengths, c_steps(lengths, dtype), dtype)
    for axes in unrolled(MOST_AXES):
        shape = lengths[: axes + 1]
        if axes + 1 == MOST_AXES or lengths[-1] == axes + 1:
            return array_of(memory, start, shape, c_steps(shape, dtype), dtype)


def read_input(name: str, annotation: Any, default: tuple[Any, ...]) -> Any:
    """`default` has one value or none."""
    given = default[0] if len(default) == 1 else None
    kind = type(given) if annotation is None and given is not None else annotation
    if isinstance(kind, tuple) and len(kind) == 2 and kind[1] is None:
        kind = kind[0]
    is_number = isinstance(kind, type) and issubclass(kind, (int, float, np.bool_, np.integer, np.floating))
    if len(default) == 1 and not (is_number and given is not None):
        # Only a number can be left out of a command line.
        return given
    if kind is np.ndarray or isinstance(kind, ArrayType):
        wanted = ArrayType(None, None) if kind is np.ndarray else kind
        return _read_array(name, wanted.ndim, np.dtype(wanted.dtype))
    if not is_number:
        refuse(
            f"the input `{name}` {'needs a type' if kind is None else 'cannot have this type'}",
            "annotate it with `int`, `float`, `bool`, `xvm.Vector[float]` or `xvm.Matrix[int]`, or give it a default",
        )
    if not is_constant(given):
        refuse(f"the default of the input `{name}` is not known when compiling", "write a number")
    is_float = issubclass(kind, (float, np.floating))
    if not is_float and isinstance(given, float):
        refuse(f"the default of the input `{name}` is no int", "annotate it with `float`")
    number = input_number(name, "float64" if is_float else "int64", given)
    return stored(number, np.dtype(kind)) if issubclass(kind, np.generic) else kind(number)


def output(name: Any, value: Any) -> None:
    if not is_constant(name) or is_pattern(name):
        refuse("the name of an output must be a constant string", "write it out in the call; a repeated name adds rows")
    if type_name(value) in ("int", "float", "bool"):
        output_number(name, None, value)
    elif np.isscalar(value) and not isinstance(value, str) or has_no_axes(value):
        number = np.asarray(value)[()]
        output_number(name, number.dtype.name, *(parts(number) if number.dtype.kind == "c" else (number,)))
    else:
        _check_output(value)
        _output_array(name, np.ascontiguousarray(value))


def _check_output(value: Any) -> None:
    """Now, and not when the job has done all its work."""
    advice = "return a dict or a `NamedTuple` with a name for each number or array"
    if not isinstance(value, (np.ndarray, list, tuple, range)):
        refuse(f"an output is a number or an array, and not a '{type_name(value)}'", advice)
    if is_unrolled(value):
        for item in value:
            if np.ndim(item) != np.ndim(value[0]):
                refuse("the items of this output do not make one array", advice)


def _output_array(name: str, a: Any) -> None:
    output_array(name, a.dtype.name, a.memory, a.start, a.size * cells_of(a.dtype), *a.shape)


def write_result(result: Any) -> None:
    if isinstance(result, dict):
        for key, value in result.items():
            _write_entry(key, (value,))
    elif is_unrolled(result) and has(result, "_fields"):
        for name in field_names(result):
            output(name, get(result, name))
    elif result is not None:
        output("result", result)


def _write_entry(key: Any, boxed: tuple[Any]) -> None:
    if not isinstance(key, str):
        refuse("the keys of the dict that `main` returns name its outputs", "make them strings")
    for name in (key,) if is_constant(key) else known_texts():
        if key == name:
            output(name, boxed[0])
