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
