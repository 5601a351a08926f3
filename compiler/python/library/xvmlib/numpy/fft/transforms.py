"""Discrete Fourier transforms along axes: their lengths, scales and types."""

import math
from typing import Any

import numpy as np
from xvmlib.numpy.assigning import write
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.dtypes import result_type
from xvmlib.numpy.elementwise import elementwise
from xvmlib.numpy.kernels import row_blocks
from xvmlib.numpy.shapes import replaced, static_axis

from xvmlib.machine import is_unrolled, refuse, routine, unrolled, wrong_type
from xvmlib.numpy.fft.rows import new_rows, transform_rows
from xvmlib.numpy.linalg.matrices import real_type
from xvmlib.numpy.lines import axis_last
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

# So many numbers are transformed at a time, which bounds the room for the work.
_BLOCK = 1 << 17


def _scale(n: int, norm: str | None, is_inverse: bool) -> float:
    if norm not in (None, "backward", "ortho", "forward"):
        wrong_type('Invalid norm value; should be "backward", "ortho" or "forward".')
    if norm == "ortho":
        return 1 / math.sqrt(n)
    return 1 / n if is_inverse != (norm == "forward") else 1.0


def _fitted(rows: Any, n: int) -> Any:
    """The first `n` columns in double precision, with zeros beyond those that it has."""
    dtype = result_type(rows.dtype, np.float64)
    if n <= rows.shape[1]:
        return asarray(rows[:, :n], dtype)
    padded = np.zeros((len(rows), n), dtype)
    padded[:, : rows.shape[1]] = rows
    return padded


def _whole_spectra(halves: Any, n: int) -> Any:
    """Those of real rows of this length."""
    spectra, kept = new_rows((len(halves), n)), n // 2 + 1
    given = _fitted(halves, kept)
    spectra[:, :kept] = given
    spectra[:, kept:] = given[:, n - kept : 0 : -1].conj()
    _clear_unpaired(spectra, n)
    return spectra


def _clear_unpaired(spectra: Any, n: int) -> None:
    """The spectrum of real data is real at the frequencies that are their own negatives."""
    imag = spectra.imag
    for i in range(len(spectra)):
        imag[i, 0] = 0.0
        if n % 2 == 0:
            imag[i, n // 2] = 0.0


@routine
def _transform_lines(result: Any, a: Any, n: int, scale: float, kind: str) -> None:
    """Along the last axis."""
    is_direct = kind in ("fft", "ifft") and result.dtype == np.complex128
    for target, rows in row_blocks(result, a, _BLOCK):
        work = target if is_direct else new_rows((len(rows), n))
        source = _whole_spectra(rows, n) if kind == "irfft" else _fitted(rows, n)
        transform_rows("Fourier" if kind in ("fft", "rfft") else "InverseFourier", work, source)
        if kind == "rfft":
            _clear_unpaired(work, n)
        if kind == "irfft":
            target[...] = work.real * scale
        elif not is_direct or scale != 1:
            kept = work[:, : target.shape[1]]
            write(target, elementwise(lambda z: complex(z.real * scale, z.imag * scale), kept))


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
    result = np.empty_like(a, dtype if kind == "irfft" else result_type(dtype, np.complex64), shape=shape)
    scale = _scale(length, norm, kind in ("ifft", "irfft"))
    _transform_lines(axis_last(result, axis), axis_last(a, axis), length, scale, kind)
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
