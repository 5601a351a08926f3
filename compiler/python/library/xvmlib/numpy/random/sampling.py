"""Shuffles, and samples from a population."""

from bisect import bisect_right
from typing import Any

import numpy as np
from xvmlib.numpy.converting import asarray

from xvmlib.machine import raw, refuse, routine, type_name, typed, wrong_type
from xvmlib.numpy.random.arithmetic import divide
from xvmlib.numpy.random.bounded import fill_integers, next_offset
from xvmlib.numpy.random.parameters import compensated_sum, filled, holds_anywhere, is_real, reals
from xvmlib.numpy.shapes import as_shape, indexes, inserted, size_of, static_axis, without

# The square roots of the machine epsilons.
DOUBLE_TOLERANCE = 1.4901161193847656e-08
SINGLE_TOLERANCE = 0.0003452669770922512


def _swap(array: Any, first: tuple[int, ...], second: tuple[int, ...]) -> None:
    item = array.at(first)
    array.set_at(first, array.at(second))
    array.set_at(second, item)


@routine
def _shuffle_rows(bits: Any, array: Any, last: int, method: str) -> None:
    """Fisher and Yates's shuffle of the first axis, from its end down to `last`."""
    for i in range(len(array) - 1, last - 1, -1):
        j = next_offset(bits, i, method)
        for index in indexes(array.shape[1:]):
            _swap(array, (i, *index), (j, *index))


@routine
def _shuffle_list(bits: Any, items: list[Any]) -> None:
    for i in range(len(items) - 1, 0, -1):
        j = next_offset(bits, i, "masked")
        items[i], items[j] = items[j], items[i]


def shuffle(bits: Any, x: Any, axis: Any) -> None:
    if isinstance(x, np.ndarray):
        rows = np.swapaxes(x, 0, axis)
        if x.size != 0:
            _shuffle_rows(bits, rows, 1, "masked")
    elif isinstance(x, list):
        if axis != 0:
            raise NotImplementedError("Axis argument is only supported on ndarray objects")
        _shuffle_list(bits, x)
    else:
        wrong_type(f"a '{type_name(x)}' cannot be shuffled", "shuffle a list or an array")


def permutation(bits: Any, x: Any, axis: Any) -> Any:
    if isinstance(x, (int, np.integer)):
        if isinstance(x, np.uint64):
            refuse("`permutation` does not take a `uint64`", "convert it with `int`")
        order = np.arange(int(x))
        _shuffle_rows(bits, order, 1, "masked")
        return order
    if is_real(x):
        wrong_type("x must be an integer or at least 1-dimensional")
    array = asarray(x)
    if array.ndim == 1:
        result = array.copy()
        shuffle(bits, result, axis)
        return result
    length = len(np.swapaxes(array, 0, axis))
    return np.take(array, permutation(bits, length, 0), axis=axis)


def permuted(bits: Any, x: Any, axis: Any) -> Any:
    result = np.array(x)
    if axis is None and result.ndim > 1:
        refuse(
            "`permuted` without an axis depends on the order of the array in memory",
            "write `rng.permutation(x.ravel()).reshape(x.shape)`",
        )
    static_axis(0 if axis is None else axis, result.ndim, lambda k: _shuffle_lanes(bits, result, k))
    return result


def _shuffle_lanes(bits: Any, array: Any, axis: int) -> None:
    for lane in indexes(without(array.shape, axis)):
        for i in range(array.shape[axis] - 1, 0, -1):
            j = next_offset(bits, i, "masked")
            _swap(array, inserted(lane, axis, i), inserted(lane, axis, j))


def _checked_chances(p: Any, population: int, is_legacy: bool) -> Any:
    subject = "probabilities" if is_legacy else "Probabilities"
    chances = reals(p)
    if is_real(chances):
        wrong_type("p must be a sequence")
    if chances.ndim != 1:
        raise ValueError("p must be 1-dimensional")
    if len(chances) != population:
        raise ValueError("a and p must have same size")
    total = compensated_sum(chances, population)
    if total != total:
        raise ValueError(f"{subject} contain NaN")
    if holds_anywhere(lambda x: x < 0.0, chances):
        raise ValueError(f"{subject} are not non-negative")
    is_single = isinstance(p, np.ndarray) and p.dtype == np.float32
    if abs(total - 1.0) > (SINGLE_TOLERANCE if is_single else DOUBLE_TOLERANCE):
        raise ValueError(f"{subject} do not sum to 1")
    return chances


def _cumulative(chances: Any) -> list[float]:
    sums = [0.0] * len(chances)
    total = 0.0
    for k in range(len(chances)):
        total += raw(chances.at((k,)))
        sums[k] = total
    for k in range(len(chances)):
        sums[k] = divide(sums[k], total)
    return sums


@routine
def _pick_weighted(bits: Any, picks: Any, chances: Any) -> None:
    sums = _cumulative(chances)
    for k in range(len(picks)):
        picks.set_at((k,), typed("int64", bisect_right(sums, bits.next_double())))


@routine
def _pick_weighted_distinct(bits: Any, picks: Any, chances: Any) -> None:
    """Each round draws as many as are missing, and keeps those that are new."""
    possible = 0
    for chance in chances:
        possible += int(chance > 0.0)
    if possible < len(picks):
        raise ValueError("Fewer non-zero entries in p than size")
    remaining = chances.copy()
    count = 0
    while count < len(picks):
        sums = _cumulative(remaining)
        for _ in range(len(picks) - count):
            pick = bisect_right(sums, bits.next_double())
            if remaining[pick] > 0.0:
                remaining[pick] = 0.0
                picks[count] = pick
                count += 1


@routine
def _pick_distinct(bits: Any, picks: Any, population: int, shuffles: bool) -> None:
    """Shuffles the end of a whole population for a large sample, and else uses Floyd's method."""
    skipped = population - len(picks)
    if population > 10000 and len(picks) > population // (50 if shuffles else 20):
        order = np.arange(population)
        _shuffle_rows(bits, order, max(skipped, 1), "lemire")
        picks[:] = order[skipped:]
        return
    taken: set[int] = set()
    for limit in range(skipped, population):
        pick = next_offset(bits, limit, "lemire")
        if pick in taken:
            pick = limit
        taken.add(pick)
        picks[limit - skipped] = pick
    if shuffles:
        _shuffle_rows(bits, picks, 1, "lemire")


def _pick(rng: Any, picks: Any, population: int, replace: Any, p: Any, shuffles: Any) -> None:
    if not replace and len(picks) > population:
        raise ValueError("Cannot take a larger sample than population when replace is False")
    if p is not None:
        chances = _checked_chances(p, population, rng.is_legacy)
        if replace:
            _pick_weighted(rng.bits, picks, chances)
        else:
            _pick_weighted_distinct(rng.bits, picks, chances)
    elif replace:
        fill_integers(rng.bits, picks, 0, population - 1, rng.bounding)
    elif rng.is_legacy:
        picks[:] = permutation(rng.bits, population, 0)[: len(picks)]
    else:
        _pick_distinct(rng.bits, picks, population, bool(shuffles))


def _choose_indexes(
    rng: Any, population: int, size: Any, replace: Any, p: Any, shuffles: Any
) -> Any:
    shape = () if size is None else as_shape(size)
    if population <= 0 and size_of(shape) != 0:
        raise ValueError("a cannot be empty unless no samples are taken")
    if size is None and p is None and replace:
        return next_offset(rng.bits, population - 1, rng.bounding)
    picks = filled(
        shape, np.int64, lambda cells: _pick(rng, cells, population, replace, p, shuffles)
    )
    return int(picks) if size is None else picks


def choice(rng: Any, a: Any, size: Any, replace: Any, p: Any, axis: Any, shuffles: Any) -> Any:
    if isinstance(a, (int, np.integer)):
        return _choose_indexes(rng, int(a), size, replace, p, shuffles)
    if is_real(a):
        raise ValueError("a must be a sequence or an integer")
    array = asarray(a)
    if rng.is_legacy and array.ndim != 1:
        raise ValueError("a must be 1-dimensional")
    picks = _choose_indexes(rng, array.shape[axis], size, replace, p, shuffles)
    return array[picks] if array.ndim == 1 else np.take(array, picks, axis=axis)
