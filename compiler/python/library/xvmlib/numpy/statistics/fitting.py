"""Covariance, correlation and polynomial fits."""

from typing import Any

import numpy as np
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.dtypes import result_type

from xvmlib.machine import routine, wrong_type
from xvmlib.numpy.linalg.matrices import epsilon
from xvmlib.numpy.shaping.arguments import copied
from xvmlib.numpy.searching.locating import as_vector

__all__ = ["corrcoef", "cov", "polyfit"]


def _variables(m: Any, y: Any, rowvar: bool) -> Any:
    """A copy with a row for each variable."""
    if m.ndim > 2:
        wrong_type("m has more than 2 dimensions")
    rows = m[None, :] if m.ndim == 1 else m if rowvar else m.T
    if len(rows) == 0:
        raise ValueError("the result for this empty array has another type in NumPy; give a variable")
    if y is not None:
        more = np.atleast_2d(y)
        rows = np.concatenate((rows, more if rowvar or len(more) == 1 else more.T))
    elif m.ndim == 2 and len(rows) == 1:
        raise ValueError("the result for one variable is a scalar, so give it as a vector")
    return copied(rows, result_type(rows.dtype, np.float64))


def _weights(given: Any, count: int) -> Any:
    if given is None:
        return np.ones(count)
    weights = as_vector(given).astype(np.float64)
    if weights.size != count:
        raise RuntimeError("incompatible numbers of samples and weights")
    if np.any(weights < 0):
        raise ValueError("weights cannot be negative")
    return weights


@routine
def _covariances(rows: Any, ddof: int, fweights: Any, aweights: Any) -> Any:
    count = rows.shape[1]
    if fweights is None and aweights is None:
        rows -= rows.mean(axis=1)[:, None]
        weighted, freedom = rows, np.float64(count - ddof)
    else:
        frequencies, importances = _weights(fweights, count), _weights(aweights, count)
        if np.any(frequencies != np.rint(frequencies)):
            raise TypeError("fweights must be integer")
        weights = frequencies * importances
        total = weights.sum()
        if total == 0:
            raise ZeroDivisionError("Weights sum to zero, can't be normalized")
        rows -= (rows @ weights / total)[:, None]
        weighted, freedom = rows * weights, total - ddof * (weights @ importances) / total
    return (rows @ (np.conj(weighted.T) if rows.dtype.kind == "c" else weighted.T)) * (1 / np.maximum(freedom, 0.0))


def cov(
    m: Any,
    y: Any = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: Any = None,
    aweights: Any = None,
) -> Any:
    m = asarray(m)
    if ddof is None:
        ddof = 0 if bias else 1
    if ddof != int(ddof):
        raise ValueError("ddof must be integer")
    frequencies = None if fweights is None else asarray(fweights)
    importances = None if aweights is None else asarray(aweights)
    result = _covariances(_variables(m, y, rowvar), int(ddof), frequencies, importances)
    return result.reshape(()) if m.ndim == 1 and y is None else result


def corrcoef(x: Any, y: Any = None, rowvar: bool = True) -> Any:
    c = cov(x, y, rowvar)
    if c.ndim == 0:
        return c / c
    deviations = np.sqrt(np.diagonal(c).real)
    c = c / deviations[:, None] / deviations
    for part in (c.real, c.imag) if c.dtype.kind == "c" else (c,):
        part[...] = np.clip(part, -1.0, 1.0)
    return c


def polyfit(
    x: Any, y: Any, deg: int, rcond: Any = None, full: bool = False, w: Any = None, cov: Any = False
) -> Any:
    x, y = asarray(x) + 0.0, asarray(y) + 0.0
    if x.ndim != 1:
        wrong_type("expected 1D vector for x")
    if y.ndim not in (1, 2):
        wrong_type("expected 1D or 2D array for y")
    if deg < 0:
        raise ValueError("expected deg >= 0")
    if x.size == 0:
        raise TypeError("expected non-empty vector for x")
    if x.size != len(y):
        raise TypeError("expected x and y to have same length")
    if rcond is None:
        rcond = x.size * epsilon(x.dtype)
    order = int(deg) + 1
    powers = np.vander(x, order)
    if w is not None:
        weights = as_vector(w)
        if weights.size != x.size:
            raise TypeError("expected w and y to have the same length")
        powers *= weights[:, None]
        y *= weights if y.ndim == 1 else weights[:, None]
    # Columns of equal length make the problem better conditioned.
    scale = np.sqrt(np.sum(powers * powers, axis=0))
    powers /= scale
    solution, residuals, rank, singular_values = np.linalg.lstsq(powers, y, rcond)
    coefficients = solution / (scale if y.ndim == 1 else scale[:, None])
    if full:
        return coefficients, residuals, rank, singular_values, rcond
    if not cov:
        return coefficients
    unscaled = np.linalg.inv(powers.T @ powers) / np.outer(scale, scale)
    if y.ndim == 2:
        unscaled = unscaled[:, :, None]
    if isinstance(cov, str) and cov == "unscaled":
        return coefficients, unscaled
    if x.size <= order:
        raise ValueError(
            "the number of data points must exceed order to scale the covariance matrix"
        )
    return coefficients, unscaled * (residuals / (x.size - order))
