"""How near to NumPy's result xvm's must be. Each function takes NumPy's elements first."""

from collections.abc import Callable

import numpy as np

Closeness = Callable[[np.ndarray, np.ndarray, float], bool]
"""Its last argument is the spacing of floats at 1."""


def same_parts(wanted: np.ndarray, got: np.ndarray) -> np.ndarray:
    def same(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return (x == y) | np.isnan(x) & np.isnan(y)

    return same(wanted.real, got.real) & same(wanted.imag, got.imag)


def exact(wanted: np.ndarray, got: np.ndarray, eps: float) -> bool:
    """The same bits, but for those of a NaN."""
    return repr(wanted.tolist()) == repr(got.tolist())


def equal(wanted: np.ndarray, got: np.ndarray, eps: float) -> bool:
    """A zero may have either sign and a complex NaN any parts, since ties go either way."""
    return bool(((wanted == got) | np.isnan(wanted) & np.isnan(got)).all())


def within(wanted: np.ndarray, got: np.ndarray, error: np.ndarray | float) -> np.ndarray:
    return same_parts(wanted, got) | np.isfinite(wanted) & (abs(wanted - got) <= error)


def ulps(wanted: np.ndarray, got: np.ndarray, eps: float) -> bool:
    """Each element differs only in its last bits. A real zero has NumPy's sign."""
    least = np.finfo(np.float32 if eps > 1e-10 else np.float64).tiny
    parts = ((wanted.real, got.real), (wanted.imag, got.imag))
    sizes = [np.nan_to_num(abs(part), posinf=0) for part, _ in parts]
    error = 16 * eps * np.maximum(np.maximum(*sizes), least)
    zeros = (wanted == 0) & (got == 0) & (wanted.dtype.kind == "f")
    has_signs = np.array_equal(np.signbit(wanted.real[zeros]), np.signbit(got.real[zeros]))
    return has_signs and all(within(*pair, error).all() for pair in parts)


def summed(wanted: np.ndarray, got: np.ndarray, eps: float) -> bool:
    """The error is small beside the largest element, or beside 1, since terms may cancel."""
    size = abs(wanted[np.isfinite(wanted)]).max(initial=1)
    is_lost = (wanted.dtype.kind == "c") & ~np.isfinite(wanted) & ~np.isfinite(got)
    return bool((within(wanted, got, 200 * eps * size) | is_lost).all())


def solved(wanted: np.ndarray, got: np.ndarray, eps: float) -> bool:
    """As `summed`, with room for a matrix's condition."""
    return summed(wanted, got, 50 * eps)


def elements(line: str) -> np.ndarray:
    head, _, body = line.partition(" : ")
    values = np.array([float(word) for word in body[1:-1].split(", ")])
    is_complex = "complex" in head or head.startswith("Python") and len(values) == 2
    return values.reshape(2, -1).T.copy().view(complex)[:, 0] if is_complex else values


def lines_agree(wanted: str, got: str, closeness: Closeness, is_single: bool) -> bool:
    """For two lines that `_samples.show` printed. `is_single` if an argument has 32-bit floats."""
    if wanted == got:
        return True
    head = wanted.partition(" : ")[0]
    if head != got.partition(" : ")[0] or not head.startswith(("float", "complex", "Python")):
        return False
    is_single = is_single or head.startswith(("float32", "complex64"))
    with np.errstate(all="ignore"):
        return closeness(elements(wanted), elements(got), 2.0**-23 if is_single else 2.0**-52)
