"""Normal and exponential variates by Marsaglia and Tsang's ziggurat method.

`kind` is "normal" or "exponential", and `precision` is "float32" or "float64".
"""

from typing import Any

import numpy as np

from xvmlib.machine import instruction, raw, round_decimal, routine, typed
from xvmlib.numpy.random.arithmetic import exp, floor, log1p, rounded, shift_right
from xvmlib.numpy.random.edges import EXPONENTIAL_EDGES, NORMAL_EDGES

LAYERS = 256
# The columns of a table: the scale of a word's magnitude, the magnitude below which a point is
# surely under the curve, and the density at the layer's edge.
WIDTH = 0
LIMIT = 1
HEIGHT = 2


def _magnitude_bits(kind: str, precision: str) -> int:
    if precision == "float32":
        return 23
    return 52 if kind == "normal" else 53


def _density(x: float, kind: str) -> float:
    return exp(-0.5 * x * x) if kind == "normal" else exp(-x)


def _edges(kind: str) -> Any:
    return NORMAL_EDGES if kind == "normal" else EXPONENTIAL_EDGES


def _tabulated(x: float, kind: str, precision: str) -> float:
    if kind == "exponential" and precision == "float32":
        # NumPy rounds these to nine digits first.
        x = round_decimal(x, 8 - int(floor(instruction("Log10", x))))
    return rounded(x, precision)


@routine
def _make_table(kind: str, precision: str) -> Any:
    edges = _edges(kind)
    scale = float(1 << _magnitude_bits(kind, precision))
    table = np.empty((LAYERS, 3))
    for layer in range(LAYERS):
        edge = float(edges[layer])
        inner_edge = 0.0 if layer == 1 else float(edges[layer - 1])
        height = 1.0 if layer == 0 else _density(edge, kind)
        table[layer, WIDTH] = _tabulated(edge / scale, kind, precision)
        table[layer, LIMIT] = instruction("Round", inner_edge / edge * scale)
        table[layer, HEIGHT] = _tabulated(height, kind, precision)
    return table


NORMAL_64 = _make_table("normal", "float64")
NORMAL_32 = _make_table("normal", "float32")
EXPONENTIAL_64 = _make_table("exponential", "float64")
EXPONENTIAL_32 = _make_table("exponential", "float32")


def _table(kind: str, precision: str) -> Any:
    if kind == "normal":
        return NORMAL_64 if precision == "float64" else NORMAL_32
    return EXPONENTIAL_64 if precision == "float64" else EXPONENTIAL_32


def _next_word(bits: Any, precision: str) -> int:
    return bits.next64() if precision == "float64" else bits.next32()


def word_to_single(word: int) -> float:
    return shift_right(word, 8) * (1.0 / 16777216.0)


def next_uniform(bits: Any, precision: str) -> float:
    return bits.next_double() if precision == "float64" else word_to_single(bits.next32())


def _point(table: Any, word: int, kind: str, precision: str) -> tuple[float, int, bool]:
    """The abscissa that a word picks, its layer, and whether it is surely under the curve."""
    if kind == "normal":
        layer = word & 0xFF
        magnitude = shift_right(word, 9) & ((1 << _magnitude_bits(kind, precision)) - 1)
    else:
        unused = 3 if precision == "float64" else 1
        layer = shift_right(word, unused) & 0xFF
        magnitude = shift_right(word, unused + 8)
    x = rounded(float(magnitude) * raw(table.at((layer, WIDTH))), precision)
    if kind == "normal":
        x *= float(1 - (shift_right(word, 7) & 2))
    return x, layer, float(magnitude) < raw(table.at((layer, LIMIT)))


def _exponential_by_inversion(bits: Any, precision: str) -> float:
    return rounded(-log1p(-next_uniform(bits, precision)), precision)


def _tail(bits: Any, word: int, kind: str, precision: str) -> float:
    edge = float(_edges(kind)[LAYERS - 1])
    start = rounded(edge, precision)
    if kind == "exponential":
        return rounded(start + _exponential_by_inversion(bits, precision), precision)
    slope = rounded(1.0 / edge, precision)
    while True:
        excess = rounded(slope * _exponential_by_inversion(bits, precision), precision)
        if 2.0 * _exponential_by_inversion(bits, precision) > rounded(excess * excess, precision):
            x = rounded(start + excess, precision)
            return -x if word & (1 << 17) else x


@routine
def _settle(bits: Any, word: int, kind: str, precision: str) -> float:
    """The variate for a word whose point may be above the curve."""
    table = _table(kind, precision)
    while True:
        x, layer, is_under = _point(table, word, kind, precision)
        if is_under:
            return x
        if layer == 0:
            return _tail(bits, word, kind, precision)
        bottom = raw(table.at((layer, HEIGHT)))
        depth = rounded(raw(table.at((layer - 1, HEIGHT))) - bottom, precision)
        y = rounded(rounded(depth * next_uniform(bits, precision), precision) + bottom, precision)
        curve = _density(x, kind)
        if y < (curve if kind == "normal" else rounded(curve, precision)):
            return x
        word = _next_word(bits, precision)


def next_variate(bits: Any, kind: str, precision: str) -> float:
    word = _next_word(bits, precision)
    x, _, is_under = _point(_table(kind, precision), word, kind, precision)
    return x if is_under else _settle(bits, word, kind, precision)


@routine
def fill_variates(bits: Any, cells: Any, kind: str) -> None:
    count = len(cells)
    if cells.dtype == np.float32:
        for k in range(count):
            cells.set_at((k,), typed("float32", next_variate(bits, kind, "float32")))
        return
    table = _table(kind, "float64")
    k = 0
    while k < count:
        doubtful_word = 0
        for word in bits.words64(count - k):
            x, _, is_under = _point(table, word, kind, "float64")
            if not is_under:
                doubtful_word = word
                break
            cells.set_at((k,), typed("float64", x))
            k += 1
        if k < count:
            cells.set_at((k,), typed("float64", _settle(bits, doubtful_word, kind, "float64")))
            k += 1
