"""The primitives that the compiler gives the library."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, NoReturn, TypeVar, dataclass_transform

_T = TypeVar("_T")

# Decorators

def routine(function: _T) -> _T:
    """Is called, and not inlined."""

def lazy(function: _T) -> _T:
    """Takes lazy arrays, generators and the like as they are, and keeps them so in its variables."""

@dataclass_transform()
def record(cls: type[_T]) -> type[_T]:
    """An immutable value. One with a `__force__` method is lazy."""

# Questions that are answered when compiling

def refuse(message: str, help: str) -> NoReturn: ...
def wrong_type(message: str, help: str = "") -> NoReturn: ...
def type_name(value: Any) -> str:
    """As a message names it: `int`, `list`, `numpy.float32`."""

def is_constant(value: Any) -> bool: ...
def is_unrolled(value: Any) -> bool:
    """Whether it is a tuple, or a list whose length is known."""

def is_shared(value: Any) -> bool:
    """Whether this code is in a `prange` or a fork, and the value was made outside it."""

def is_wrapping() -> bool: ...
def unrolled(count: int) -> tuple[int, ...]: ...
def fixed(number: _T) -> _T:
    """A constant that stays one in routines, loops and fields."""

def natural(number: int) -> int:
    """Promises that it is not negative, which saves a check where it is an index."""

def force(value: Any) -> Any:
    """Computes a lazy value now."""

def result_of(function: Callable[[], Any]) -> Any:
    """A value of the type that the function returns, with zeros in it. The call is not made."""

def promote(first: str, second: str) -> str:
    """NumPy's promotion, by type names. Python's own types are `int`, `float` and `complex`."""

def wrapping() -> AbstractContextManager[None]: ...

# Numbers

def instruction(name: str, *operands: Any) -> Any:
    """A `UnaryOp` or `BinaryOp` of the bytecode, such as `Sqrt`, `Atan2`, `WrappingMul` or `Shr`.

    It takes the bits of any real scalars, and gives a Python int or float.
    """

def is_below(first: Any, second: Any) -> bool:
    """Compares two ints as unsigned."""

def raw(scalar: Any) -> Any:
    """A real scalar as a Python int or float. A `uint64` keeps its bits, so it may look negative."""

def typed(name: str, value: Any) -> Any:
    """The scalar of that NumPy type which holds these bits. It converts and checks nothing."""

def convert(scalar: Any, name: str, wraps: bool) -> Any:
    """`CONV` of a real scalar to a real NumPy type."""

def make_complex(name: str, real: Any, imag: Any) -> Any:
    """A `complex`, `complex64` or `complex128`, from parts that are floats already."""

def parts(number: Any) -> tuple[Any, Any]:
    """Those of a complex number: Python floats, or NumPy's of its precision."""

def round_decimal(number: float, digits: int) -> float:
    """Python's `round`, but infinite where that overflows."""

def shorten(number: Any) -> float:
    """The float whose shortest digits are those of this `float32`."""

def entropy() -> int:
    """63 random bits from the task's own generator, which the job's seed starts."""

def address(value: Any) -> int:
    """Where an object or a buffer lies."""

# Text

def show(format: str, *values: Any) -> None:
    """`SHOW` with this constant format and no line end. A field may hold `{}` for its width or precision."""

def text(*pieces: Any) -> Any:
    """Strings, and values with `__show__`, as one text."""

def pieces(text: Any) -> tuple[Any, ...]:
    """Those of a text that `is_pattern`. For any other string, itself and its `repr`."""

def is_pattern(value: Any) -> bool: ...
def characters(constant: Any) -> tuple[Any, ...]: ...
def string_method(name: Any, constant: Any, *others: Any) -> Any: ...
def parse_float(constant: Any) -> Any: ...
def format_text(format: Any, positional: Any, keywords: Any) -> Any: ...
def known_texts() -> tuple[Any, ...]:
    """Each constant that a string which is chosen at run time may be."""

# For the core of the library

def unsplit(function: _T) -> _T:
    """Takes a union, or a number that may be an int or a float, as it is."""

def compare(op: Any, first: Any, second: Any) -> Any:
    """`CMP` of two scalars' bits."""

def is_natural(number: Any) -> bool: ...
def unknown(value: Any) -> Any:
    """Any value of this type. Only for use inside `result_of`."""

def count(items: Any) -> Any: ...
def tuple_of(iterable: Any) -> Any:
    """`None` unless the number of its items is known when compiling."""

def list_of(items: Any) -> Any: ...
def is_instance(value: Any, classes: Any) -> bool: ...
def is_subclass(cls: Any, classes: Any) -> bool: ...
def is_callable(value: Any) -> bool: ...
def is_plain(value: Any) -> bool:
    """Whether it refers to nothing on the heap."""

def is_library(cls: Any) -> bool: ...
def class_of(value: Any) -> Any: ...
def has(value: Any, name: Any) -> bool:
    """Whether its class defines this."""

def get(value: Any, name: Any) -> Any: ...
def make(cls: Any, *fields: Any) -> Any:
    """A record, without its `__new__`."""

def field_names(value: Any) -> tuple[Any, ...]: ...
def rebuild(cls: Any, names: Any, values: Any) -> Any:
    """A record or an object with these fields, without its `__init__`."""

def field_if_set(value: Any, name: Any) -> tuple[Any, ...]:
    """`(field,)`, or `()` if this object has not been given it. The class's attributes do not count."""

def rebuild_some(cls: Any, names: Any, fields: Any) -> Any:
    """As `rebuild`, from what `field_if_set` gives."""

def inherit(cls: Any, base: Any) -> Any: ...
def named_tuple(name: Any, base: Any, *fields: Any) -> Any: ...
def as_property(getter: Any) -> Any: ...
def as_static(function: Any) -> Any: ...
def as_class_method(function: Any) -> Any: ...

# Buffers, which hold a list's items. No index is checked.

def new_buffer() -> Any: ...
def length(buffer: Any) -> Any: ...
def item(buffer: Any, index: Any) -> Any: ...
def set_item(buffer: Any, index: Any, value: Any) -> None: ...
def push(buffer: Any, *values: Any) -> None: ...
def pop(buffer: Any) -> Any: ...
def item_types(buffer: Any) -> tuple[Any, ...]:
    """A zero of each type that its items may have."""

# The memory of arrays. Each access names the memory, which keeps that alive.

def allocate(cells: Any, name: Any) -> tuple[Any, Any, bool]:
    """The memory, the index of its first cell, and whether it has been used. If not, its cells are zeros."""

def load(memory: Any, start: Any, offset: Any, name: Any) -> Any: ...
def store(memory: Any, start: Any, offset: Any, value: Any) -> None: ...
def fill_cells(memory: Any, start: Any, cells: Any, value: Any) -> None: ...
def empty_cells(memory: Any, start: Any, cells: Any) -> None: ...
def copy_cells(memory: Any, start: Any, source_start: Any, cells: Any, source: Any) -> None: ...
def kernel(name: str, type: str, *operands: Any) -> None:
    """A `KernelOp` of the bytecode, such as `Product` or `Sort`.

    The operands are the memory, start and two steps of the result and of each input, and the shape.
    """

def indexed(memory: Any, index: Any, axis: int) -> Any:
    """Tells a `prange` that what follows lies at this index of the axis."""

def frozen(array: _T) -> _T:
    """A view to which nothing can be written."""

def part_of(memory: Any) -> Any:
    """Tells a `prange` that it now belongs to a view."""

# Tasks

def spawn(function: Any, placement: Any, is_fork: bool, *arguments: Any) -> tuple[Any, Any]:
    """`FORK`. Gives where the result will be, and a tuple with a zero of its type, which must be plain, if it returns."""

def wait(place: Any) -> None:
    """Until the task has ended. Its result stays for `join`."""

def join(place: Any, blank: Any) -> Any: ...
def read_only(value: _T) -> _T: ...
def iteration(index: int) -> int:
    """Marks the variable of a `prange`."""

def global_generators() -> tuple[Any, ...]: ...
def put_value(key: Any, plain: Any, takes: int, *at: int) -> None:
    """`PUT`. A constant 0 for `takes` means all."""

def take_value(key: Any, *at: int) -> Any: ...
def put_cells(memory: Any, name: int, takes: int, start: Any, cells: int) -> None: ...
def take_cells(memory: Any, name: int, start: Any, cells: int) -> None: ...
def put_items(buffer: Any, name: int, takes: int, count: int) -> None: ...
def take_items(blank: Any, name: int, count: int) -> Any: ...
def blank_item(buffer: Any) -> tuple[Any, ...]:
    """A zero of its items' type, or nothing if none is ever stored."""

def host_unit(position: int) -> Any:
    """A function or a module of the running Python that has asked for this call."""

def host_obstacle(number: int, message: str, help: str) -> Any:
    """A value of the host's, whose use is refused in these words."""

def host_label(value: _T, label: str) -> _T: ...
def label_of(value: Any) -> Any:
    """What `host_label` has given a function, a class or a module, or `None`."""

def host_global(name: str) -> Any:
    """A variable of the entry, or `None` if it is unbound."""

def host_input(name: str, type: str) -> tuple[Any, Any, int]:
    """Memory that is never freed, the index of its first cell, and its length."""

def paired_leaves(first: tuple[Any], second: tuple[Any]) -> Any:
    """The numbers and addresses that two values consist of, in pairs. `None` if their types have nothing in common."""

def is_frozen(memory: Any) -> bool: ...
def stored_names(instance: Any) -> tuple[Any, ...]:
    """The fields that have been assigned."""

def migrate(placement: Any) -> None: ...
def checkpoint() -> None: ...
def progress(done: Any, total: Any) -> None: ...
def input_number(name: Any, type: Any, default: Any) -> Any: ...
def input_array(name: Any, type: Any, axes: int, may_have_fewer: bool) -> tuple[Any, Any]:
    """The memory with the index of its first cell, and the shape; after that, if it may have fewer, the number of axes."""

def output_number(name: Any, type: Any, *parts: Any) -> None: ...
def output_array(name: Any, type: Any, memory: Any, start: Any, cells: int, *shape: int) -> None: ...
