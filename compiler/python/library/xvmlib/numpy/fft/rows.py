"""The Fourier transform of rows of any length, from those that `FFT` takes.

`name` is "Fourier" or "InverseFourier". A source holds `float64` or `complex128`, and a target `complex128`.
"""

import math
from typing import Any

import numpy as np

from xvmlib.machine import routine
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.kernels import LARGEST_FACTOR, MOST_CELLS, row_blocks, run_kernel

_LONGEST = MOST_CELLS // 2


def new_rows(shape: tuple[int, ...]) -> Any:
    return new_array(shape, np.dtype(np.complex128), False)


def _has_small_factors(n: int) -> bool:
    for factor in range(2, LARGEST_FACTOR + 1):
        while n % factor == 0:
            n //= factor
        if n == 1:
            return True
    return False


def _root(name: str, power: int, n: int) -> complex:
    """A power, below `n`, of the root of unity that the transform uses."""
    angle = (power - n * int(2 * power > n)) * ((-2 if name == "Fourier" else 2) * math.pi / n)
    return complex(np.cos(angle), np.sin(angle))


def _transform_short(name: str, target: Any, source: Any) -> None:
    for results, rows in row_blocks(target, source, _LONGEST):
        run_kernel(name, results, rows)


def _transform_long(name: str, target: Any, source: Any) -> None:
    """Cooley and Tukey's step, for a vector: its interleaved parts are transformed, turned, and joined."""
    n = source.size
    parts = (n - 1) // _LONGEST + 1
    while n % parts != 0:
        parts += 1
    spectra = new_rows((parts, n // parts))
    _transform_short(name, spectra, source.reshape((n // parts, parts)).T)
    for part in range(1, parts):
        for k in range(n // parts):
            spectra.set_at((part, k), spectra.at((part, k)) * _root(name, part * k, n))
    _transform_short(name, target.reshape(spectra.shape).T, spectra.T)


@routine
def _transform_smooth(name: str, target: Any, source: Any) -> None:
    """For a length that has only small factors."""
    if source.shape[1] <= _LONGEST:
        _transform_short(name, target, source)
    else:
        for i in range(len(source)):
            _transform_long(name, target[i], source[i])


def _bluestein(name: str, target: Any, source: Any) -> None:
    """The transform as a convolution with a chirp."""
    height, n = source.shape
    size = 1
    while 8 * size < 2 * n:
        size *= 2
    size *= (2 * n - 1) // size + 1
    # The last row is the filter, so that one call transforms both.
    chirp, signals = new_rows((n,)), np.zeros((height + 1, size), np.complex128)
    for k in range(n):
        chirp.set_at((k,), _root(name, k * k % (2 * n), 2 * n))
    signals[:height, :n] = source * chirp
    signals[height, :n] = chirp.conj() * (1 / size)
    signals[height, size - n + 1 :] = signals[height, n - 1 : 0 : -1]
    spectra = new_rows(signals.shape)
    _transform_smooth("Fourier", spectra, signals)
    spectra[:height] *= spectra[height].copy()
    _transform_smooth("InverseFourier", signals[:height], spectra[:height])
    target[...] = signals[:height, :n] * chirp


def transform_rows(name: str, target: Any, source: Any) -> None:
    if _has_small_factors(source.shape[1]):
        _transform_smooth(name, target, source)
    else:
        _bluestein(name, target, source)
