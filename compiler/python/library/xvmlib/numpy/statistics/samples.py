"""Differences, integrals, interpolation and convolution of sampled functions."""

import math
from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.dtypes import cast, result_type
from xvmlib.numpy.elementwise import elementwise
from xvmlib.numpy.shapes import indexes, replaced, static_axis

from xvmlib.machine import is_unrolled, refuse, routine, unrolled, wrong_type
from xvmlib.numpy.lines import axis_last
from xvmlib.numpy.products import sum_of_products
from xvmlib.numpy.searching.locating import as_vector, insertion_point
from xvmlib.numpy.shaping.arguments import as_array, section

__all__ = ["convolve", "correlate", "diff", "gradient", "interp", "trapezoid", "unwrap"]


def _neighbours(a: Any, axis: int) -> tuple[Any, Any]:
    """Views without the last and without the first element along an axis."""

    def along(k: int) -> tuple[Any, Any]:
        length = max(a.shape[k] - 1, 0)
        return section(a, k, 0, length), section(a, k, min(length, 1), length)

    return static_axis(axis, a.ndim, along)


def _border(values: Any, a: Any, axis: int) -> tuple[Any, ...]:
    if values is None:
        return ()
    values = asarray(values)
    if values.ndim > 0:
        return (values,)
    return (np.full(static_axis(axis, a.ndim, lambda k: replaced(a.shape, k, 1)), values),)


def diff(a: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Any:
    a = asarray(a)
    if a.ndim == 0:
        wrong_type("diff requires input that is at least one dimensional")
    if n < 0:
        raise ValueError(f"order must be non-negative but got {n}")
    if n == 0:
        return a
    if prepend is not None or append is not None:
        a = np.concatenate(_border(prepend, a, axis) + (a,) + _border(append, a, axis), axis)
    for _ in range(n):
        before, after = _neighbours(a, axis)
        a = after != before if a.dtype.kind == "b" else after - before
    return a


def unwrap(p: Any, discont: Any = None, axis: int = -1, *, period: Any = math.tau) -> Any:
    steps = diff(p, axis=axis)
    dtype = result_type(steps, period)
    if dtype.kind != "f":
        refuse("`unwrap` works on floats in xvm", "give the period as a float")
    half = period / 2
    wrapped = (steps + half) % period - half
    # A step of exactly half a period keeps its sign.
    wrapped[(wrapped == -half) & (steps > 0)] = half
    jumps = wrapped - steps
    jumps[abs(steps) < (half if discont is None else discont)] = 0
    result = np.array(p, dtype)
    _neighbours(result, axis)[1][...] += jumps.cumsum(axis)
    return result


def trapezoid(y: Any, x: Any = None, dx: Any = 1.0, axis: int = -1) -> Any:
    y = as_array(y)
    if x is not None:
        x = asarray(x)
        if x.ndim == 1:
            steps = diff(x)
            ones = (1,) * y.ndim
            dx = steps.reshape(static_axis(axis, y.ndim, lambda k: replaced(ones, k, steps.size)))
        else:
            dx = diff(x, axis=axis)
    before, after = _neighbours(y, axis)
    return np.sum(dx * (after + before) / 2.0, axis=axis)


def gradient(f: Any, *varargs: Any, axis: Any = None, edge_order: int = 1) -> Any:
    f = asarray(f)
    if f.dtype.kind == "b":
        wrong_type("numpy boolean subtract, the `-` operator, is not supported")
    if f.dtype.kind in "iu":
        f = f.astype(np.float64)
    axes = unrolled(f.ndim) if axis is None else axis if is_unrolled(axis) else (axis,)
    if len(varargs) == len(axes):
        spacings = varargs
    elif len(varargs) == 0:
        spacings = (1.0,) * len(axes)
    elif len(varargs) == 1 and asarray(varargs[0]).ndim == 0:
        spacings = varargs * len(axes)
    else:
        wrong_type("invalid number of arguments", "give one spacing, or one for each axis")
    if edge_order > 2:
        raise ValueError("'edge_order' greater than 2 not supported")
    results = tuple(_derivative(f, k, dx, edge_order) for k, dx in zip(axes, spacings))
    return results[0] if len(results) == 1 else results


def _derivative(f: Any, axis: int, spacing: Any, edge_order: int) -> Any:
    result = np.empty_like(f)
    lines, slopes = axis_last(f, axis), axis_last(result, axis)
    places = asarray(spacing)
    if places.ndim == 1 and places.size == lines.shape[-1] < 2:
        raise IndexError("index 0 is out of bounds for axis 0 with size 0")
    if lines.shape[-1] < (2 if edge_order == 1 else 3):
        raise ValueError(
            "Shape of array too small to calculate a numerical gradient, "
            "at least (edge_order + 1) elements are required."
        )
    if places.ndim == 0:
        _even_slopes(lines, spacing, edge_order, slopes)
        return result
    if places.ndim > 1:
        wrong_type("distances must be either scalars or 1d")
    if places.size != lines.shape[-1]:
        raise ValueError("when 1d, distances must match the length of the corresponding dimension")
    gaps = diff(places if places.dtype.kind in "fc" else places.astype(np.float64))
    if np.all(gaps == gaps[0]):
        _even_slopes(lines, gaps[0], edge_order, slopes)
    else:
        _uneven_slopes(lines, gaps, edge_order, slopes)
    return result


def _stencil(f: Any, line: tuple[int, ...], start: int, a: Any, b: Any, c: Any) -> Any:
    first, second, third = tuple(f.at(line + (start + k,)) for k in unrolled(3))
    return cast(a * first + b * second + c * third, f.dtype)


def _secant(f: Any, line: tuple[int, ...], start: int, stop: int, distance: Any) -> Any:
    return cast((f.at(line + (stop,)) - f.at(line + (start,))) / distance, f.dtype)


@routine
def _even_slopes(f: Any, dx: Any, edge_order: int, slopes: Any) -> None:
    last = f.shape[-1] - 1
    for line in indexes(f.shape[:-1]):
        for i in range(1, last):
            slopes.set_at(line + (i,), _secant(f, line, i - 1, i + 1, 2.0 * dx))
        if edge_order == 1:
            left, right = _secant(f, line, 0, 1, dx), _secant(f, line, last - 1, last, dx)
        else:
            left = _stencil(f, line, 0, -1.5 / dx, 2.0 / dx, -0.5 / dx)
            right = _stencil(f, line, last - 2, 0.5 / dx, -2.0 / dx, 1.5 / dx)
        slopes.set_at(line + (0,), left)
        slopes.set_at(line + (last,), right)


@routine
def _uneven_slopes(f: Any, gaps: Any, edge_order: int, slopes: Any) -> None:
    """The slopes of the parabolas through each three points, whose gaps are `g` and `h`."""
    last = f.shape[-1] - 1
    for line in indexes(f.shape[:-1]):
        for i in range(1, last):
            g, h = gaps[i - 1], gaps[i]
            weights = -h / (g * (g + h)), (h - g) / (g * h), g / (h * (g + h))
            slopes.set_at(line + (i,), _stencil(f, line, i - 1, *weights))
        if edge_order == 1:
            left = _secant(f, line, 0, 1, gaps[0])
            right = _secant(f, line, last - 1, last, gaps[-1])
        else:
            g, h = gaps[0], gaps[1]
            weights = -(2.0 * g + h) / (g * (g + h)), (g + h) / (g * h), -g / (h * (g + h))
            left = _stencil(f, line, 0, *weights)
            g, h = gaps[-2], gaps[-1]
            weights = h / (g * (g + h)), -(g + h) / (g * h), (2.0 * h + g) / (h * (g + h))
            right = _stencil(f, line, last - 2, *weights)
        slopes.set_at(line + (0,), left)
        slopes.set_at(line + (last,), right)


def interp(
    x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None, period: Any = None
) -> Any:
    points, knots, values = asarray(x), as_vector(xp), as_vector(fp)
    if np.iscomplexobj(points) or np.iscomplexobj(knots):
        wrong_type("`interp` cannot cast complex places to float64 safely")
    if knots.size != values.size:
        raise ValueError("fp and xp are not of the same length.")
    if knots.size == 0:
        raise ValueError("array of sample points is empty")
    if period is not None:
        return _periodic_interp(points, knots, values, abs(period))
    dtype = result_type(values.dtype, np.float64)
    below = cast(values[0] if left is None else left, dtype)
    above = cast(values[-1] if right is None else right, dtype)
    results = elementwise(lambda p: _interpolated(np.float64(p), knots, values, below, above), points)
    return asarray(results, order="C")


def _periodic_interp(points: Any, knots: Any, values: Any, period: Any) -> Any:
    if period == 0:
        raise ValueError("period must be a non-zero value")
    phases = knots.astype(np.float64) % period
    order = np.argsort(phases)
    order = np.concatenate((order[-1:], order, order[:1]))
    phases = phases[order]
    phases[0] -= period
    phases[-1] += period
    return interp(asarray(points, np.float64) % period, phases, values[order])


def _interpolated(x: Any, knots: Any, values: Any, below: Any, above: Any) -> Any:
    last = knots.size - 1
    if x > knots.at((last,)):
        return above
    if x < knots.at((0,)):
        return below
    if np.isnan(x) and last > 0:
        return cast(x, below.dtype)
    i = max(insertion_point(knots, x, "right") - 1, 0)
    x0, y0 = np.float64(knots.at((i,))), cast(values.at((i,)), below.dtype)
    if i == last or x == x0:
        return y0
    x1, y1 = np.float64(knots.at((i + 1,))), cast(values.at((i + 1,)), below.dtype)
    if below.dtype.kind == "c":
        real, imag = _on_line(x, x0, x1, y0.real, y1.real), _on_line(x, x0, x1, y0.imag, y1.imag)
        return np.complex128(complex(real, imag))
    return _on_line(x, x0, x1, y0, y1)


def _on_line(x: Any, x0: Any, x1: Any, y0: Any, y1: Any) -> Any:
    slope = (y1 - y0) / (x1 - x0)
    y = slope * (x - x0) + y0
    if np.isnan(y):
        # One end is infinite, so the other may still give a value.
        y = y0 if y0 == y1 else slope * (x - x1) + y1
    return y


def _signal(a: Any) -> Any:
    a = asarray(a)
    return np.ravel(a) if a.ndim == 0 else as_vector(a)


def convolve(a: Any, v: Any, mode: str = "full") -> Any:
    a, v = _signal(a), _signal(v)
    if a.size == 0:
        raise ValueError("a cannot be empty")
    if v.size == 0:
        raise ValueError("v cannot be empty")
    return _convolution(a, v, *_window(a.size, v.size, mode, False))


def correlate(a: Any, v: Any, mode: str = "valid") -> Any:
    a, v = as_vector(a), as_vector(v)
    if a.size == 0:
        raise ValueError("first array argument cannot be empty")
    if v.size == 0:
        raise ValueError("second array argument cannot be empty")
    flipped = v[::-1].conj()
    return _convolution(a, flipped, *_window(a.size, v.size, mode, v.size > a.size))


def _window(m: int, n: int, mode: str, leans_right: bool) -> tuple[int, int]:
    """The start and the length of the part of a full convolution that a mode keeps."""
    short, long = min(m, n), max(m, n)
    if mode == "full":
        return 0, long + short - 1
    if mode == "same":
        return short // 2 if leans_right else (short - 1) // 2, long
    if mode == "valid":
        return short - 1, long - short + 1
    wrong_type("mode must be one of 'valid', 'same', or 'full'")


@routine
def _convolution(first: Any, second: Any, start: int, length: int) -> Any:
    dtype = result_type(first.dtype, second.dtype)
    a, v = asarray(first, dtype), asarray(second, dtype)
    if v.size > a.size:
        a, v = v, a
    result = new_array((length,), dtype)

    def put(i: int, low: int, high: int) -> None:
        offset = i - v.size + 1
        total = sum_of_products(
            low, high, lambda k: a.at((offset + k,)), lambda k: v.at((v.size - 1 - k,)), dtype
        )
        result.set_at((i - start,), total)

    for i in range(start, v.size - 1):
        put(i, v.size - 1 - i, v.size)
    for i in range(v.size - 1, a.size):
        put(i, 0, v.size)
    for i in range(a.size, start + length):
        put(i, 0, a.size + v.size - 1 - i)
    return result
