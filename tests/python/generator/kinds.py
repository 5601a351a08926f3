"""The types of values. NumPy itself says what an operator makes of them."""

from dataclasses import dataclass
from functools import cache
from itertools import product
from math import prod

import numpy as np


@dataclass(frozen=True)
class Scalar:
    name: str
    """As a program spells it."""
    family: str
    """NumPy's letter: `b`, `i`, `u`, `f` or `c`."""

    @property
    def is_numpy(self) -> bool:
        return self.name.startswith("np.")

    @property
    def is_integer(self) -> bool:
        return self.family in "iu"


@dataclass(frozen=True)
class Array:
    item: Scalar
    shape: tuple[int, ...]

    @property
    def size(self) -> int:
        return prod(self.shape)


@dataclass(frozen=True)
class Number:
    """An `int` on some paths and a `float` on others."""


@dataclass(frozen=True)
class Maybe:
    """`None` on some paths."""

    item: "Kind"


@dataclass(frozen=True)
class List:
    """Is never empty, and never longer than `LONGEST`."""

    item: "Kind"


@dataclass(frozen=True)
class Dict:
    """Has the key 0, and others below `LONGEST`."""

    item: "Kind"


@dataclass(frozen=True)
class Set:
    """Of ints below `LONGEST`."""


@dataclass(frozen=True)
class Tuple:
    items: tuple["Kind", ...]


@dataclass(frozen=True)
class Record:
    name: str
    fields: tuple[tuple[str, "Kind"], ...]
    is_mutable: bool


Kind = Scalar | Array | Number | Maybe | List | Dict | Set | Tuple | Record

LONGEST = 6
BOOL, INT = Scalar("bool", "b"), Scalar("int", "i")
FLOAT, COMPLEX = Scalar("float", "f"), Scalar("complex", "c")
DTYPES = {
    name: Scalar(f"np.{name}", np.dtype(name).kind)
    for name in "bool_ int8 int16 int32 int64 uint8 uint16 uint32 uint64".split()
    + "float32 float64 complex64 complex128".split()
}
MASK, INT64, FLOAT64 = DTYPES["bool_"], DTYPES["int64"], DTYPES["float64"]
SCALARS = {eval(it.name): it for it in (BOOL, INT, FLOAT, COMPLEX, *DTYPES.values())}


@cache
def operands_by_result(form: str, are_arrays: tuple[bool, ...]) -> dict[Scalar, list[tuple]]:
    """For each type of item that a form such as `{} + {}` can give, the operands' types."""
    names = "xy"[: len(are_arrays)]
    function = eval(f"lambda {', '.join(names)}: {form.format(*names)}")
    samples = [
        [
            (kind, np.ones(1, make) if is_array else make(1))
            for make, kind in SCALARS.items()
            if kind.is_numpy or not is_array
        ]
        for is_array in are_arrays
    ]
    table: dict[Scalar, list[tuple]] = {}
    for operands in product(*samples):
        kinds, values = zip(*operands)
        try:
            with np.errstate(all="ignore"):
                result = function(*values)
        except (TypeError, AttributeError, ValueError):
            continue
        result_type = result.dtype.type if isinstance(result, np.ndarray) else type(result)
        if result_type in SCALARS:
            table.setdefault(SCALARS[result_type], []).append(kinds)
    return table
