"""The types of arrays, and NumPy's scalars."""

import builtins
from typing import TYPE_CHECKING, Any

import numpy as np
from xvmlib.builtins import complexes
from xvmlib.builtins.operators import as_index
from xvmlib.machine import (
    convert,
    instruction,
    is_wrapping,
    lazy,
    make,
    make_complex,
    parts,
    promote,
    raw,
    record,
    refuse,
    show,
    type_name,
    typed,
    wrong_type,
)
from xvmlib.numpy.printing.scalars import show_scalar

__all__ = [
    "False_", "True_", "bool", "bool_", "byte", "cdouble", "complex64", "complex128", "complexfloating", "csingle",
    "double", "dtype", "float32", "float64", "floating", "generic", "inexact", "int8", "int16", "int32", "int64",
    "int_", "intc", "integer", "intp", "isscalar", "issubdtype", "longlong", "number", "promote_types", "result_type", "short",
    "signedinteger", "single", "ubyte", "uint", "uint8", "uint16", "uint32", "uint64", "unsignedinteger",
]

NAMES = (
    ("float64", "float", "f8", "d", "double"),
    ("int64", "int", "i8", "l", "intp"),
    ("bool", "?"),
    ("float32", "f4", "f", "single"),
    ("int32", "i4", "i"),
    ("complex128", "complex", "c16", "D"),
    ("uint8", "u1", "B"),
    ("int8", "i1", "b"),
    ("int16", "i2"),
    ("uint16", "u2"),
    ("uint32", "u4"),
    ("uint64", "u8"),
    ("complex64", "c8"),
)


def _name_of(kind: Any) -> Any:
    """`None` for what is no type."""
    if isinstance(kind, dtype):
        return kind.name
    if kind is None:
        return "float64"
    if isinstance(kind, type):
        return kind.type_name if issubclass(kind, generic) else _name_of(kind.__name__)
    if isinstance(kind, str):
        for spellings in NAMES:
            if kind in spellings:
                return spellings[0]
    return None


@record
class dtype:
    name: Any

    def __new__(cls, kind: Any) -> Any:
        name = _name_of(kind)
        if name is None:
            refuse(
                "this is not one of xvm's types of array",
                "use bool, an int type of 8 to 64 bits, float32, float64, complex64 or complex128",
            )
        return make(cls, name)

    def __class_getitem__(cls, key: Any) -> Any:
        return key

    @property
    def kind(self) -> Any:
        name = self.name
        if "int" in name:
            return "u" if "uint" in name else "i"
        return "f" if "float" in name else "b" if name == "bool" else "c"

    @property
    def itemsize(self) -> int:
        name = self.name
        if "64" in name:
            return 8
        return 16 if "128" in name else 4 if "32" in name else 2 if "16" in name else 1

    @property
    def type(self) -> Any:
        return builtins.type(cast(0, self))

    def __eq__(self, other: Any) -> Any:
        return self.name == _name_of(other)

    def __show__(self, is_repr: Any) -> None:
        show("dtype('" + self.name + "')" if is_repr else self.name)


def named(name: Any) -> Any:
    return make(dtype, name)


def _promotion_name(x: Any) -> Any:
    """`int`, `float` and `complex` stand for Python's own numbers."""
    name = type_name(x)
    if name == "int" or name == "float" or name == "complex" or name == "bool":
        return name
    return x.dtype.name if isinstance(x, generic) or name == "numpy.ndarray" else dtype(x).name


@lazy
def result_type(*things: Any) -> Any:
    return _promoted(None, things[0], things[1:])


@lazy
def _promoted(name: Any, thing: Any, rest: Any) -> Any:
    own = thing.dtype.name if type_name(thing) == "numpy.ndarray" else _promotion_name(thing)
    both = own if name is None else promote(name, own)
    return _promoted(both, rest[0], rest[1:]) if len(rest) > 0 else _strong(both)


def _strong(name: Any) -> Any:
    return named("int64" if name == "int" else "float64" if name == "float" else "complex128" if name == "complex" else name)


def promote_types(first: Any, second: Any) -> Any:
    return result_type(dtype(first), dtype(second))


@lazy
def isscalar(x: Any) -> Any:
    return isinstance(x, (generic, int, float, complex, str))


@lazy
def has_no_axes(x: Any) -> Any:
    return type_name(x) == "numpy.ndarray" and x.ndim == 0


def issubdtype(kind: Any, other: Any) -> Any:
    is_abstract = isinstance(other, type) and issubclass(other, generic) and other.type_name is None
    return issubclass(dtype(kind).type, other if is_abstract else dtype(other).type)


def cast(x: Any, to: Any) -> Any:
    """As `astype` converts. A float that the type cannot hold raises, where NumPy's result depends on the processor."""
    name, own = _name_of(to), type_name(x)
    if own == "numpy.ndarray":
        return cast(x[()], to)
    if "complex" in own:
        real, imag = parts(x)
        if "complex" in name:
            return make_complex(name, real, imag)
        return typed("bool", real != 0 or imag != 0) if name == "bool" else cast(real, to)
    if "complex" in name:
        return make_complex(name, convert(x, "float32" if name == "complex64" else "float64", False), 0.0)
    if "float" in own and "int" in name:
        is_narrow = "8" in name or "16" in name
        return convert(convert(x, "int32", False), name, True) if is_narrow else convert(x, name, False)
    return convert(x, name, True)


def stored(x: Any, to: Any) -> Any:
    """As assigning it to an element converts."""
    own = type_name(x)
    if not isinstance(x, (generic, int, float, complex)):
        if has_no_axes(x):
            return cast(x, to)
        wrong_type(f"an array holds numbers, and no '{own}'")
    if own == "complex" and to.kind not in "cb":
        wrong_type("a complex number cannot be stored in a real array", "store its `.real`")
    if to.kind not in "iu" or "complex" in own or "numpy" in own and to.kind == "u":
        return cast(x, to)
    if "float" in own and x != x:
        raise ValueError("cannot convert float NaN to integer")
    return convert(x, to.name, False)


class generic:
    __hidden__ = "at type_name"
    type_name: Any = None
    ndim = 0
    size = 1
    shape = ()

    if TYPE_CHECKING:
        # The compiler has these.
        __add__: Any
        __and__: Any
        __eq__: Any
        __float__: Any
        __int__: Any
        __invert__: Any
        __lt__: Any
        __or__: Any
        __xor__: Any

    @lazy
    def __new__(cls, x: Any = 0, *others: Any) -> Any:
        to = dtype(cls)
        if isinstance(x, type):
            # One of Numba's signatures, which xvm does not need.
            return None
        if len(others) > 0:
            wrong_type(f"{cls.__name__}() takes at most 1 argument")
        if isinstance(x, generic) or has_no_axes(x):
            return cast(x, to)
        if isinstance(x, str):
            return stored(float(x), to)
        return stored(x, to) if isscalar(x) else np.array(x, to)

    @property
    def dtype(self) -> Any:
        return named(self.type_name)

    @property
    def itemsize(self) -> Any:
        return self.dtype.itemsize

    @property
    def real(self) -> Any:
        return parts(self)[0] if "complex" in self.type_name else self

    @property
    def imag(self) -> Any:
        return parts(self)[1] if "complex" in self.type_name else cast(0, self.dtype)

    @property
    def T(self) -> Any:
        return self

    def at(self, index: Any) -> Any:
        return self

    def copy(self) -> Any:
        return self

    def conjugate(self) -> Any:
        return complexes.conjugate(self) if "complex" in self.type_name else self

    def conj(self) -> Any:
        return self.conjugate()

    def astype(self, dtype: Any) -> Any:
        return cast(self, np.dtype(dtype))

    def item(self) -> Any:
        kind = self.dtype.kind
        if kind == "b":
            return builtins.bool(self)
        return complex(self) if kind == "c" else float(self) if kind == "f" else int(self)

    def tolist(self) -> Any:
        return self.item()

    def __abs__(self: Any) -> Any:
        kind = self.dtype.kind
        if kind == "c":
            return complexes.complex_abs(self)
        if kind == "f":
            return typed(self.type_name, instruction("Abs", self))
        if kind != "i":
            return self
        if is_wrapping():
            return -self if self < 0 else self
        return convert(instruction("Abs", self), self.type_name, False)

    def __round__(self: Any, ndigits: Any = None) -> Any:
        if self.dtype.kind in "bc":
            wrong_type(f"type {type_name(self)} doesn't define __round__ method")
        if ndigits is not None:
            return np.round(self, as_index(ndigits))
        return int(instruction("Round", self) if self.dtype.kind == "f" else self)

    def __show__(self: Any, is_repr: Any) -> None:
        name = self.type_name
        if name == "bool":
            show("np.{}_" if is_repr else "{}", "True" if self else "False")
        elif name == "float64" or "int" in name:
            digits = "{:u}" if name == "uint64" else "{}"
            show("np." + name + "(" + digits + ")" if is_repr else digits, raw(self))
        else:
            show_scalar(self, is_repr)

    def reshape(self, *shape: Any) -> Any:
        return np.array(self).reshape(*shape)

    all = np.all
    any = np.any
    argmax = np.argmax
    argmin = np.argmin
    clip = np.clip
    flatten = np.ravel
    max = np.max
    mean = np.mean
    min = np.min
    prod = np.prod
    ravel = np.ravel
    repeat = np.repeat
    round = np.round
    squeeze = np.squeeze
    std = np.std
    sum = np.sum
    var = np.var


class number(generic): ...


class integer(number): ...


class signedinteger(integer): ...


class unsignedinteger(integer): ...


class inexact(number): ...


class floating(inexact):
    def is_integer(self: Any) -> Any:
        return float(self).is_integer()


class complexfloating(inexact):
    __bool__ = complex.__bool__


class bool_(generic):
    type_name = "bool"


class int8(signedinteger):
    type_name = "int8"


class int16(signedinteger):
    type_name = "int16"


class int32(signedinteger):
    type_name = "int32"


class int64(signedinteger):
    type_name = "int64"


class uint8(unsignedinteger):
    type_name = "uint8"


class uint16(unsignedinteger):
    type_name = "uint16"


class uint32(unsignedinteger):
    type_name = "uint32"


class uint64(unsignedinteger):
    type_name = "uint64"


class float32(floating):
    type_name = "float32"


class float64(floating, float):
    type_name = "float64"


class complex64(complexfloating):
    type_name = "complex64"


class complex128(complexfloating, complex):
    type_name = "complex128"


bool = bool_
byte = int8
short = int16
intc = int32
int_ = intp = longlong = int64
ubyte = uint8
uint = uint64
single = float32
double = float64
csingle = complex64
cdouble = complex128
True_ = typed("bool", 1)
False_ = typed("bool", 0)
