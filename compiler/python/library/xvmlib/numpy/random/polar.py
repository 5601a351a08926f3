"""The older generator's normal variates, by Marsaglia's polar method, which makes two at a time."""

from typing import Any

from xvmlib.machine import natural, raw, routine, typed
from xvmlib.numpy.random.arithmetic import divide, log, sqrt
from xvmlib.numpy.random.distributions import fill_uniform

# So many points stay in the cache between the passes over them.
_POINTS = 1024


def _factor(square: float) -> float:
    return sqrt(divide(-2.0 * log(square), square))


@routine
def _first_of_pair(bits: Any) -> float:
    while True:
        x = 2.0 * bits.next_double() - 1.0
        y = 2.0 * bits.next_double() - 1.0
        square = x * x + y * y
        if 0.0 < square < 1.0:
            factor = _factor(square)
            bits.spare_normal = factor * x
            bits.has_spare_normal = True
            return factor * y


def next_normal(bits: Any) -> float:
    if not bits.has_spare_normal:
        return _first_of_pair(bits)
    spare = bits.spare_normal
    bits.has_spare_normal, bits.spare_normal = False, 0.0
    return spare


def _pair(cells: Any, k: int) -> tuple[float, float]:
    return raw(cells.at((2 * k,))), raw(cells.at((2 * k + 1,)))


def _set_pair(cells: Any, k: int, first: float, second: float) -> None:
    cells.set_at((2 * k,), typed("float64", first))
    cells.set_at((2 * k + 1,), typed("float64", second))


def _fill_some(bits: Any, cells: Any) -> int:
    """Tries one point for each two cells, so it never draws too many. Gives the number of variates."""
    fill_uniform(bits, cells)
    kept = 0
    for k in range(len(cells) >> 1):
        u, v = _pair(cells, k)
        x, y = 2.0 * u - 1.0, 2.0 * v - 1.0
        _set_pair(cells, natural(kept), y, x)
        square = x * x + y * y
        kept += int(square > 0.0) & int(square < 1.0)
    for k in range(kept):
        y, x = _pair(cells, k)
        factor = _factor(x * x + y * y)
        _set_pair(cells, k, factor * y, factor * x)
    return 2 * kept


@routine
def fill_normals(bits: Any, cells: Any) -> None:
    done, count = 0, len(cells)
    while done < count:
        points = min((count - done) >> 1, _POINTS)
        if bits.has_spare_normal or points < 8:
            cells.set_at((done,), typed("float64", next_normal(bits)))
            done += 1
        else:
            done += _fill_some(bits, cells[done : done + 2 * points])
