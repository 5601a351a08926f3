"""Distributions whose variates are vectors, which lie along the last axis."""

from typing import Any

import numpy as np

from xvmlib.machine import raw, refuse, routine, wrong_type
from xvmlib.numpy.random import continuous, discrete
from xvmlib.numpy.random.arithmetic import divide
from xvmlib.numpy.random.parameters import (
    cells_of,
    compensated_sum,
    counts,
    holds_anywhere,
    is_real,
    probability,
    reals,
    shape_of_draws,
    spread_over,
    values_at,
)
from xvmlib.numpy.shapes import indexes


def _check_vector(parameter: Any, name: str) -> None:
    if is_real(parameter):
        wrong_type(f"{name} must be a 1-d sequence")
    if parameter.ndim != 1:
        refuse(f"{name} must have one axis", "draw for each row in a loop")


@routine
def _share_out(bits: Any, n: int, chances: Any, cells: Any, start: int) -> None:
    remaining = 1.0
    for k in range(len(chances) - 1):
        chance = raw(chances.at((k,)))
        count = discrete.binomial(bits, n, divide(chance, remaining), "current")
        cells[start + k] = count
        n -= count
        if n <= 0:
            return
        remaining -= chance
    cells[start + len(chances) - 1] = n


def multinomial(bits: Any, n: Any, pvals: Any, size: Any) -> Any:
    chances = probability(pvals, "pvals")
    _check_vector(chances, "pvals")
    if len(chances) == 0:
        raise ValueError("the last dimension of pvals must be greater than 0")
    if compensated_sum(chances, len(chances) - 1) > 1.0 + 1e-12:
        raise ValueError("sum(pvals[:-1]) > 1.0")
    trials = (counts(n),)
    shape = shape_of_draws(size, trials)
    result = np.zeros((*shape, len(chances)), np.int64)
    cells, spread = cells_of(result), spread_over(shape, trials)
    start = 0
    for index in indexes(shape):
        _share_out(bits, values_at(spread, index)[0], chances, cells, start)
        start += len(chances)
    return result


@routine
def _normalise_gammas(rng: Any, alpha: Any, cells: Any) -> None:
    for start in range(0, len(cells), len(alpha)):
        total = 0.0
        for k in range(len(alpha)):
            x = continuous.gamma(rng, float(alpha[k]))
            cells[start + k] = x
            total += x
        for k in range(len(alpha)):
            cells[start + k] *= divide(1.0, total)


@routine
def _break_sticks(rng: Any, alpha: Any, cells: Any) -> None:
    """For small parameters, whose gamma variates may all be 0."""
    tails = [0.0] * (len(alpha) + 1)
    for k in range(len(alpha) - 1, -1, -1):
        tails[k] = tails[k + 1] + float(alpha[k])
    if tails[0] == 0.0:
        return
    for start in range(0, len(cells), len(alpha)):
        rest = 1.0
        for k in range(len(alpha) - 1):
            share = continuous.beta(rng, float(alpha[k]), tails[k + 1])
            cells[start + k] = rest * share
            rest *= 1.0 - share
            if tails[k + 1] == 0.0:
                break
        cells[start + len(alpha) - 1] = rest


def dirichlet(rng: Any, alpha: Any, size: Any) -> Any:
    shapes = reals(alpha)
    _check_vector(shapes, "alpha")
    if rng.is_legacy and holds_anywhere(lambda x: x <= 0.0, shapes):
        raise ValueError("alpha <= 0")
    if holds_anywhere(lambda x: x < 0.0, shapes):
        raise ValueError("alpha < 0")
    result = np.zeros((*shape_of_draws(size, ()), len(shapes)))
    if len(shapes) == 0:
        return result
    if rng.is_legacy or holds_anywhere(lambda x: not x < 0.1, shapes):
        _normalise_gammas(rng, shapes, cells_of(result))
    else:
        _break_sticks(rng, shapes, cells_of(result))
    return result


def multivariate_normal(rng: Any, mean: Any, cov: Any, size: Any, method: str) -> Any:
    if method != "cholesky":
        refuse(
            "the numbers of this `multivariate_normal` depend on the signs that LAPACK chooses",
            'call it on a `default_rng` with `method="cholesky"`',
        )
    centre, covariance = reals(mean), reals(cov)
    _check_vector(centre, "mean")
    if covariance.ndim != 2 or covariance.shape[0] != covariance.shape[1]:
        raise ValueError("cov must be 2 dimensional and square")
    if len(centre) != len(covariance):
        raise ValueError("mean and cov must have same length")
    normals = rng.standard_normal((*shape_of_draws(size, ()), len(centre)))
    rows = centre + normals.reshape(-1, len(centre)) @ np.linalg.cholesky(covariance).T
    return rows.reshape(normals.shape)
