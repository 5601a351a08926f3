"""Discrete Fourier transforms along axes: their lengths, scales and types."""

import math
from typing import Any

import numpy as np
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.dtypes import result_type
from xvmlib.numpy.shapes import replaced, size_of, static_axis

from xvmlib.machine import is_unrolled, refuse, routine, unrolled, wrong_type
from xvmlib.numpy.fft.passes import transform_columns
from xvmlib.numpy.linalg.matrices import real_type
from xvmlib.numpy.shaping.arguments import as_int

__all__ = [
    "fft",
    "fft2",
    "fftn",
    "ifft",
    "ifft2",
    "ifftn",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftn",
]


def _scale(n: int, norm: str | None, is_inverse: bool) -> float:
    if norm not in (None, "backward", "ortho", "forward"):
        wrong_type('Invalid norm value; should be "backward", "ortho" or "forward".')
    if norm == "ortho":
        return 1 / math.sqrt(n)
    return 1 / n if is_inverse != (norm == "forward") else 1.0


@routine
def _transform_first_axis(a: Any, n: int, scale: float, kind: str, result: Any) -> None:
    """Fills `result` from the first `n` elements along the first axis, or zeros beyond them."""
    real, imag = np.zeros((n,) + a.shape[1:]), np.zeros((n,) + a.shape[1:])
    used = min(len(a), n // 2 + 1 if kind == "irfft" else n)
    real[:used] = a[:used].real
    if a.dtype.kind == "c":
        imag[:used] = a[:used].imag
    shape = (n, size_of(a.shape[1:]))
    x, y = real.reshape(shape), imag.reshape(shape)
    if kind == "irfft":
        _clear_unpaired(y)
        for k in range(1, (n + 1) // 2):
            for j in range(shape[1]):
                x[n - k, j], y[n - k, j] = x[k, j], -y[k, j]
    if kind in ("ifft", "irfft"):
        # Exchanging the parts before and after reverses the direction.
        transform_columns(y, x)
    else:
        transform_columns(x, y)
    if kind == "rfft":
        _clear_unpaired(y)
    if kind == "irfft":
        result[...] = real * scale
    else:
        result.real[...] = real[: len(result)] * scale
        result.imag[...] = imag[: len(result)] * scale


def _clear_unpaired(imag: Any) -> None:
    """The spectrum of real data is real at the frequencies that are their own negatives."""
    n, count = imag.shape
    for j in range(count):
        imag[0, j] = 0.0
        if n % 2 == 0:
            imag[n // 2, j] = 0.0


def _transform(a: Any, n: Any, axis: int, norm: str | None, kind: str) -> Any:
    a = asarray(a)
    if kind == "rfft" and a.dtype.kind == "c":
        wrong_type("`rfft` does not take complex numbers", "use `fft`, or take `.real`")
    if n is None:
        n = 2 * (a.shape[axis] - 1) if kind == "irfft" else a.shape[axis]
    length = as_int(n)
    if length < 1:
        raise ValueError(f"Invalid number of FFT data points ({length}) specified.")
    kept = length // 2 + 1 if kind == "rfft" else length
    shape = static_axis(axis, a.ndim, lambda k: replaced(a.shape, k, kept))
    dtype = real_type(a.dtype)
    result = np.zeros_like(a, dtype if kind == "irfft" else result_type(dtype, np.complex64), shape=shape)
    scale = _scale(length, norm, kind in ("ifft", "irfft"))
    _transform_first_axis(
        np.swapaxes(a, 0, axis), length, scale, kind, np.swapaxes(result, 0, axis)
    )
    return result


def fft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None) -> Any:
    return _transform(a, n, axis, norm, "fft")


def ifft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None) -> Any:
    return _transform(a, n, axis, norm, "ifft")


def rfft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None) -> Any:
    return _transform(a, n, axis, norm, "rfft")


def irfft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None) -> Any:
    return _transform(a, n, axis, norm, "irfft")


def _lengths_and_axes(a: Any, s: Any, axes: Any) -> tuple[tuple[Any, int], ...]:
    if not ((s is None or is_unrolled(s)) and (axes is None or is_unrolled(axes))):
        refuse("the number of axes of a transform must be known when compiling", "give tuples")
    if axes is None:
        axes = unrolled(a.ndim) if s is None else tuple(k - len(s) for k in unrolled(len(s)))
    if s is None:
        return tuple((None, axis) for axis in axes)
    if len(s) != len(axes):
        wrong_type("Shape and axes have different lengths.")
    return tuple((a.shape[axis] if n == -1 else n, axis) for n, axis in zip(s, axes))


def _each_axis(a: Any, steps: Any, norm: str | None, kind: str) -> Any:
    for n, axis in reversed(steps):
        a = _transform(a, n, axis, norm, kind)
    return a


def fftn(a: Any, s: Any = None, axes: Any = None, norm: str | None = None) -> Any:
    a = asarray(a)
    return _each_axis(a, _lengths_and_axes(a, s, axes), norm, "fft")


def ifftn(a: Any, s: Any = None, axes: Any = None, norm: str | None = None) -> Any:
    a = asarray(a)
    return _each_axis(a, _lengths_and_axes(a, s, axes), norm, "ifft")


def rfftn(a: Any, s: Any = None, axes: Any = None, norm: str | None = None) -> Any:
    a = asarray(a)
    steps = _lengths_and_axes(a, s, axes)
    n, axis = steps[-1]
    return _each_axis(rfft(a, n, axis, norm), steps[:-1], norm, "fft")


def irfftn(a: Any, s: Any = None, axes: Any = None, norm: str | None = None) -> Any:
    a = asarray(a)
    steps = _lengths_and_axes(a, s, axes)
    n, axis = steps[-1]
    return irfft(_each_axis(a, steps[:-1], norm, "ifft"), n, axis, norm)


def fft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: str | None = None) -> Any:
    return fftn(a, s, axes, norm)


def ifft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: str | None = None) -> Any:
    return ifftn(a, s, axes, norm)


def rfft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: str | None = None) -> Any:
    return rfftn(a, s, axes, norm)


def irfft2(a: Any, s: Any = None, axes: Any = (-2, -1), norm: str | None = None) -> Any:
    return irfftn(a, s, axes, norm)
