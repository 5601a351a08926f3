"""The fast Fourier transform: Stockham's passes, and Bluestein's method for large prime factors.

Complex vectors are *planes*: a pair of float vectors, so that loops read adjacent cells.
"""

import math
from typing import Any

import numpy as np

from xvmlib.machine import fixed, routine, unrolled

# A pass takes time in proportion to its radix, so beyond this a convolution is faster.
_LARGEST_RADIX = 61


def _planes(size: int) -> tuple[Any, Any]:
    return np.zeros(size), np.zeros(size)


def _load(planes: Any, i: int) -> complex:
    return complex(planes[0].at((i,)), planes[1].at((i,)))


def _store(planes: Any, i: int, z: complex) -> None:
    planes[0].set_at((i,), np.float64(z.real))
    planes[1].set_at((i,), np.float64(z.imag))


def _scaled(z: complex, factor: float) -> complex:
    return complex(z.real * factor, z.imag * factor)


def _plus_and_minus_i(a: complex, b: complex) -> tuple[complex, complex]:
    """`a + ib` and `a - ib`."""
    return complex(a.real - b.imag, a.imag + b.real), complex(a.real + b.imag, a.imag - b.real)


@routine
def _roots_of_unity(n: int) -> tuple[Any, Any]:
    """`exp(-2πik/n)`, from the angle to the nearest axis, so that the symmetries are exact."""
    roots = _planes(n)
    for k in range(n // 2 + 1):
        quarters = int(8 * k > n) + int(8 * k >= 3 * n)
        rest = 4 * k - quarters * n
        angle = rest * (0.5 * math.pi / n)
        c, s = float(np.cos(angle)), float(np.sin(angle))
        if 2 * abs(rest) == n:
            s = math.copysign(c, s)
        real = c if quarters == 0 else 0.0 - s if quarters == 1 else -c
        imag = 0.0 - s if quarters == 0 else -c if quarters == 1 else s
        _store(roots, k, complex(real, imag))
    for k in range(n // 2 + 1, n):
        _store(roots, k, _load(roots, n - k).conjugate())
    return roots


def _butterfly(x: tuple[complex, ...], roots: tuple[complex, ...]) -> tuple[complex, ...]:
    """The transform of two to five values."""
    if len(x) == 2:
        return x[0] + x[1], x[0] - x[1]
    if len(x) == 4:
        even, odd = x[0] + x[2], x[1] + x[3]
        last, first = _plus_and_minus_i(x[0] - x[2], x[1] - x[3])
        return even + odd, first, even - odd, last
    if len(x) == 3:
        both = x[1] + x[2]
        first, last = _plus_and_minus_i(
            x[0] - _scaled(both, 0.5), _scaled(x[1] - x[2], roots[1].imag)
        )
        return x[0] + both, first, last
    outer, inner, outer_gap, inner_gap = x[1] + x[4], x[2] + x[3], x[1] - x[4], x[2] - x[3]
    u, v = roots[1], roots[2]
    first, fourth = _plus_and_minus_i(
        x[0] + _scaled(outer, u.real) + _scaled(inner, v.real),
        _scaled(outer_gap, u.imag) + _scaled(inner_gap, v.imag),
    )
    second, third = _plus_and_minus_i(
        x[0] + _scaled(outer, v.real) + _scaled(inner, u.real),
        _scaled(outer_gap, v.imag) - _scaled(inner_gap, u.imag),
    )
    return x[0] + outer + inner, first, second, third, fourth


@routine
def _small_pass(radix: int, source: Any, target: Any, roots: Any, done: int) -> None:
    """Joins transforms of length `done`, `radix` at a time. Each has `width` interleaved."""
    stride, width = roots[0].size // (done * radix), source[0].size // (done * radix)
    turns = tuple(_load(roots, q * done * stride) for q in unrolled(radix))
    for k in range(done):
        twiddles = tuple(_load(roots, q * k * stride) for q in unrolled(radix))
        for j in range(width):
            x = tuple(_load(source, (k * radix + q) * width + j) for q in unrolled(radix))
            turned = x[:1] + tuple(z * w for z, w in zip(x[1:], twiddles[1:]))
            for q, z in enumerate(_butterfly(turned, turns)):
                _store(target, (q * done + k) * width + j, z)


@routine
def _odd_pass(radix: int, source: Any, target: Any, roots: Any, done: int) -> None:
    """The same for any odd radix. It overwrites the source."""
    stride, width = roots[0].size // (done * radix), source[0].size // (done * radix)
    for k in range(done):
        start = k * radix * width
        for q in range(1, radix // 2 + 1):
            u, v = _load(roots, q * k * stride), _load(roots, (radix - q) * k * stride)
            for j in range(start, start + width):
                low, high = j + q * width, j + (radix - q) * width
                a, b = _load(source, low) * u, _load(source, high) * v
                _store(source, low, a + b)
                _store(source, high, a - b)
        for p in range(radix // 2 + 1):
            for j in range(width):
                even, odd, turn = _load(source, start + j), 0j, 0
                for q in range(1, radix // 2 + 1):
                    turn = turn + p - radix if turn + p >= radix else turn + p
                    w = _load(roots, turn * done * stride)
                    even += _scaled(_load(source, start + q * width + j), w.real)
                    odd += _scaled(_load(source, start + (radix - q) * width + j), w.imag)
                first, last = _plus_and_minus_i(even, odd)
                _store(target, ((radix - p) % radix * done + k) * width + j, last)
                _store(target, (p * done + k) * width + j, first)


def _next_radix(n: int) -> int:
    """The radix of a pass for this length, or 0 if it has no small factor."""
    if n % 4 == 0:
        return 4
    for radix in range(2, _LARGEST_RADIX + 1):
        if n % radix == 0:
            return radix
    return 0


def _has_small_factors(n: int) -> bool:
    while n > 1:
        radix = _next_radix(n)
        if radix == 0:
            return False
        n //= radix
    return True


@routine
def _stockham(data: Any, roots: Any) -> None:
    """Transforms interleaved sequences in place. There are as many roots as each has elements."""
    n, size = roots[0].size, data[0].size
    source, target = data, _planes(size)
    done, is_in_place = 1, True
    while done < n:
        radix = _next_radix(n // done)
        for small in (2, 3, 4, 5):
            if radix == small:
                _small_pass(fixed(small), source, target, roots, done)
        if radix > 5:
            _odd_pass(radix, source, target, roots, done)
        source, target = target, source
        done, is_in_place = done * radix, not is_in_place
    if not is_in_place:
        for i in range(size):
            _store(data, i, _load(source, i))


def _bluestein(data: Any, n: int, count: int) -> None:
    """The transform as a convolution with a chirp, whose length is a power of two."""
    size = 1
    while size < 2 * n - 1:
        size *= 2
    roots, half_turns = _roots_of_unity(size), _roots_of_unity(2 * n)
    chirp, kernel, work = _planes(n), _planes(size), _planes(size * count)
    for k in range(n):
        w = _load(half_turns, k * k % (2 * n))
        _store(chirp, k, w)
        _store(kernel, k, w.conjugate())
        _store(kernel, (size - k) % size, w.conjugate())
        for i in range(k * count, (k + 1) * count):
            _store(work, i, _load(data, i) * w)
    _stockham(kernel, roots)
    _stockham(work, roots)
    for k in range(size):
        for i in range(k * count, (k + 1) * count):
            _store(work, i, _load(work, i) * _scaled(_load(kernel, k), 1 / size))
    _stockham((work[1], work[0]), roots)
    for k in range(n):
        for i in range(k * count, (k + 1) * count):
            _store(data, i, _load(work, i) * _load(chirp, k))


@routine
def transform_columns(real: Any, imag: Any) -> None:
    """The forward transform of each column, in place. Both matrices are in C order."""
    n, count = real.shape
    data = real.reshape(n * count), imag.reshape(n * count)
    if _has_small_factors(n):
        _stockham(data, _roots_of_unity(n))
    else:
        _bluestein(data, n, count)
