"""The forms that an argument takes. A call is compiled once for each, and run on all its samples."""

from dataclasses import dataclass

from calls._samples import EXTREME, GAPS, PLAIN, SPECIAL

DTYPES = (
    *("float64", "int64", "complex128", "bool", "float32", "uint8", "int32"),
    *("complex64", "uint64", "int8", "uint16", "int16", "uint32"),
)
PYTHON_TYPES = DTYPES[:4]
CONTENTS = {PLAIN: "plain", GAPS: "gaps", SPECIAL: "special", EXTREME: "extreme"}


@dataclass(frozen=True)
class Sample:
    lengths: tuple[int, ...]
    content: int = PLAIN
    is_view: bool = False

    def tags(self) -> set[str]:
        return {CONTENTS[self.content]} | ({"empty"} if 0 in self.lengths else set())

    def arguments(self) -> tuple:
        return (self.lengths + (1, 1))[:3], self.content, self.is_view

    def __str__(self) -> str:
        return f"{CONTENTS[self.content]} {self.lengths}" + " view" * self.is_view


@dataclass(frozen=True)
class Form:
    maker: str
    """A function of `_samples`."""
    samples: tuple[Sample, ...]
    spelling: str = "{0}"
    """How an argument is written in the call."""
    dtypes: tuple[str, ...] = DTYPES


VECTORS = (
    *(Sample((n,)) for n in (7, 0, 1, 3, 150)),
    Sample((6,), PLAIN, True),
    Sample((8,), GAPS),
    Sample((11,), SPECIAL),
    Sample((3,), SPECIAL, True),
    Sample((11,), EXTREME),
)
MATRICES = (
    *(Sample(shape) for shape in ((3, 4), (4, 4), (0, 3), (3, 0), (1, 1), (1, 3), (2, 17))),
    Sample((3, 3), PLAIN, True),
    Sample((5, 2), PLAIN, True),
    Sample((4, 5), GAPS),
    Sample((3, 3), SPECIAL),
    Sample((4, 3), EXTREME, True),
)
CUBES = (
    *(Sample(shape) for shape in ((2, 3, 4), (2, 0, 3), (1, 2, 1))),
    Sample((2, 3, 3), PLAIN, True),
    Sample((3, 2, 2), GAPS),
    Sample((2, 2, 3), SPECIAL, True),
)
SCALARS = (
    *(Sample((n,)) for n in (1, 2, 3)),
    *(Sample((n,), SPECIAL) for n in (1, 2, 4, 5, 6)),
    *(Sample((n,), EXTREME) for n in (1, 2)),
)
FILLED = tuple(it for it in VECTORS if it.lengths[0] >= 3)

FORMS = {
    "vector": Form("vector", VECTORS),
    "matrix": Form("matrix", MATRICES),
    "cube": Form("cube", CUBES),
    "lazy": Form("matrix", MATRICES, "np.where(True, {0}, {0})"),
    "scalar": Form("scalar", SCALARS),
    "point": Form("point", SCALARS),
    "number": Form("number", SCALARS, dtypes=PYTHON_TYPES),
    "list": Form("items", FILLED, dtypes=PYTHON_TYPES),
    "nested": Form("nested", tuple(it for it in MATRICES if 0 not in it.lengths), dtypes=PYTHON_TYPES),
    "written": Form("items", FILLED, "[{0}[0], {0}[1], {0}[2]]", PYTHON_TYPES),
}
