"""A row of the table, and the calls that it stands for."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from calls.closeness import Closeness, exact
from calls.forms import DTYPES, FORMS, Sample


@dataclass(frozen=True)
class Row:
    expression: str
    """Of `a` and `b`, which have one type and shape, and `o`, which has another type."""
    forms: tuple[str, ...]
    """With none, the expression has no arguments."""
    closeness: Closeness
    skip: frozenset[str]
    """Tags of samples, kinds of dtype, or both, as in `c:special`."""


def forms_for(pattern: str, forms: list[str]) -> tuple[str, ...]:
    """A point goes wherever a scalar does, and a list wherever an array is a whole argument."""
    is_whole = not re.search(r"\b[abo]\b[^,)]|[^( ]\b[abo]\b|[^,] [abo]\b|^[^n]", pattern)
    more = ["point"] * ("scalar" in forms) + ["list"] * ("vector" in forms and is_whole)
    more += ["nested"] * ("matrix" in forms and is_whole)
    return tuple(dict.fromkeys(forms + more))


def rows(
    names: str, *patterns: str, on: str = "", closeness: Closeness = exact, skip: str = ""
) -> list[Row]:
    """A row for each name in each pattern, in place of its `@f`."""
    return [
        Row(pattern.replace("@f", name), forms_for(pattern, on.split()), closeness, frozenset(skip.split()))
        for name in names.split() or [""]
        for pattern in patterns
    ]


@dataclass(frozen=True)
class Call:
    row: Row
    form: str
    dtype: str

    def source(self) -> str:
        spelling = FORMS[self.form].spelling
        return re.sub(r"\b[abo]\b", lambda name: spelling.format(name[0]), self.row.expression)

    def other_dtype(self) -> str:
        dtypes = FORMS[self.form].dtypes
        turn = zlib.crc32(self.row.expression.encode()) % (len(dtypes) - 1)
        return dtypes[(dtypes.index(self.dtype) + 1 + turn) % len(dtypes)]

    def dtypes(self) -> list[str]:
        has_other = re.search(r"\bo\b", self.row.expression)
        return [self.dtype, self.other_dtype()] if has_other else [self.dtype]

    def samples(self) -> dict[int, Sample]:
        def is_skipped(sample: Sample) -> bool:
            kinds = {dtype[0] for dtype in self.dtypes()}
            both = {f"{kind}:{tag}" for kind in kinds for tag in sample.tags()}
            return bool(self.row.skip & (sample.tags() | kinds | both))

        samples = FORMS[self.form].samples[: None if self.row.forms else 1]
        return {k: sample for k, sample in enumerate(samples) if not is_skipped(sample)}


def calls_of(row: Row, is_full: bool) -> Iterator[Call]:
    """Unless `is_full`, only lists and the first form have every dtype. The others have two."""
    if not row.forms:
        yield Call(row, "vector", DTYPES[0])
    for place, form in enumerate(row.forms):
        dtypes = FORMS[form].dtypes
        if place > 0 and form != "list" and not is_full:
            turn = zlib.crc32(f"{row.expression} {form}".encode()) % (len(dtypes) - 1)
            dtypes = (dtypes[0], dtypes[1 + turn])
        yield from (Call(row, form, dtype) for dtype in dtypes)
