"""One variate of each discrete distribution.

`rng` is a `Generator` or a `RandomState`. Where the two differ, each keeps NumPy's numbers.
"""

from typing import Any

from xvmlib.machine import instruction, routine
from xvmlib.numpy.random.arithmetic import (
    LARGEST_INT,
    TWO_TO_63,
    divide,
    exp,
    floor,
    log,
    log1p,
    multiply,
    power,
    sqrt,
)

# Stirling's series for the logarithm of the gamma function, from its last term to its first.
STIRLING_TERMS = (
    -1.39243221690590,
    1.796443723688307e-01,
    -2.955065359477124e-02,
    6.410256410256410e-03,
    -1.917526917526918e-03,
    8.417508417508418e-04,
    -5.952380952380952e-04,
    7.936507936507937e-04,
    -2.777777777777778e-03,
    8.333333333333333e-02,
)
HALF_LOG_TWO_PI = 0.9189385332046727


def _log_gamma(x: float) -> float:
    """For a large mean the roundings decide whether a variate is accepted, so they are NumPy's."""
    if x < 7.0:
        return instruction("LogGamma", x)
    series = 0.0
    for term in STIRLING_TERMS:
        series = series * ((1.0 / x) * (1.0 / x)) + term
    return series / x + HALF_LOG_TWO_PI + (x - 0.5) * log(x) - x


@routine
def _large_poisson(bits: Any, mean: float) -> int:
    """Hörmann's transformed rejection with squeeze."""
    b = 0.931 + 2.53 * sqrt(mean)
    a = -0.059 + 0.02483 * b
    squeeze = 0.9277 - 3.6224 / (b - 2.0)
    while True:
        u = bits.next_double() - 0.5
        v = bits.next_double()
        margin = 0.5 - abs(u)
        k = floor((divide(2.0 * a, margin) + b) * u + mean + 0.43)
        if margin >= 0.07 and v <= squeeze:
            return int(k)
        if not 0.0 <= k < TWO_TO_63 or (margin < 0.013 and v > margin):
            continue
        hat = log(v) + log(1.1239 + 1.1328 / (b - 3.4)) - log(a / (margin * margin) + b)
        if hat <= -mean + k * log(mean) - _log_gamma(k + 1.0):
            return int(k)


def poisson(bits: Any, mean: float) -> int:
    if mean >= 10.0:
        return _large_poisson(bits, mean)
    if mean == 0.0:
        return 0
    threshold = exp(-mean)
    product = 1.0
    count = 0
    while True:
        product *= bits.next_double()
        if not product > threshold:
            return count
        count += 1


def _binomial_by_inversion(bits: Any, n: int, p: float, method: str) -> int:
    q = 1.0 - p
    chance_of_none = exp(n * (log(q) if method == "legacy" else log1p(-p)))
    bound = min(float(n), n * p + 10.0 * sqrt(n * p * q + 1.0))
    while True:
        u = bits.next_double()
        chance = chance_of_none
        count = 0
        while u > chance and count <= bound:
            count += 1
            u -= chance
            chance = divide((n - count + 1) * p * chance, count * q)
        if count <= bound:
            return count


def _stirling_error(x: float) -> float:
    square = x * x
    series = 462.0 - (132.0 - (99.0 - 140.0 / square) / square) / square
    return (13680.0 - series / square) / x / 166320.0


def _is_under_binomial(v: float, y: int, mode: int, n: int, p: float) -> bool:
    """Whether `v` is at most the chance of `y`, as a share of the chance of the mode."""
    q = 1.0 - p
    variance = n * p * q
    k = abs(y - mode)
    if k <= 20 or k >= variance / 2.0 - 1.0:
        odds = p / q
        scaled_odds = odds * (n + 1)
        share = 1.0
        for i in range(mode + 1, y + 1):
            share *= scaled_odds / i - odds
        for i in range(y + 1, mode + 1):
            share /= scaled_odds / i - odds
        return not v > share
    slack = (k / variance) * ((k * (k / 3.0 + 0.625) + 1.0 / 6.0) / variance + 0.5)
    estimate = multiply(-k, k) / (2.0 * variance)
    log_v = log(v)
    if log_v < estimate - slack:
        return True
    if log_v > estimate + slack:
        return False
    hits, mode_hits = y + 1.0, mode + 1.0
    misses, mode_misses = float(n) - y + 1.0, float(n) + 1.0 - mode
    log_share = (
        (mode + 0.5) * log(mode_hits / hits)
        + (n - mode + 0.5) * log(mode_misses / misses)
        + (y - mode) * log(misses * p / (hits * q))
    )
    for x in (mode_hits, mode_misses, hits, misses):
        log_share += _stirling_error(x)
    return not log_v > log_share


def _binomial_by_rejection(bits: Any, n: int, p: float) -> int:
    """Kachitvichyanukul and Schmeiser's BTPE: a triangle, two parallelograms and two tails."""
    q = 1.0 - p
    peak = n * p + p
    mode = int(peak)
    radius = floor(2.195 * sqrt(n * p * q) - 4.6 * q) + 0.5
    middle = mode + 0.5
    left, right = middle - radius, middle + radius
    height = 0.134 + 20.5 / (15.3 + mode)
    slope = (peak - left) / (peak - left * p)
    left_rate = slope * (1.0 + slope / 2.0)
    slope = (right - peak) / (right * q)
    right_rate = slope * (1.0 + slope / 2.0)
    central_area = radius * (1.0 + 2.0 * height)
    area_with_left = central_area + height / left_rate
    area = area_with_left + height / right_rate
    while True:
        u = bits.next_double() * area
        v = bits.next_double()
        if u <= radius:
            return int(floor(middle - radius * v + u))
        if u <= central_area:
            x = left + (u - radius) / height
            v = v * height + 1.0 - abs(mode - x + 0.5) / radius
            if v > 1.0:
                continue
        elif u <= area_with_left:
            x = left + log(v) / left_rate
            v = v * (u - central_area) * left_rate
        else:
            x = right - log(v) / right_rate
            v = v * (u - area_with_left) * right_rate
        if 0.0 <= x and floor(x) <= n and _is_under_binomial(v, int(x), mode, n, p):
            return int(x)


@routine
def binomial(bits: Any, n: int, p: float, method: str) -> int:
    """`method` is "legacy" for `RandomState.binomial`, which draws even if the result is sure."""
    if method != "legacy" and (n == 0 or p == 0.0):
        return 0
    lesser = p if p <= 0.5 else 1.0 - p
    if lesser * n > 30.0:
        count = _binomial_by_rejection(bits, n, lesser)
    else:
        count = _binomial_by_inversion(bits, n, lesser, method)
    return count if p <= 0.5 else n - count


def geometric(rng: Any, p: float) -> int:
    if p >= 1.0 / 3.0:
        u = rng.bits.next_double()
        trials, chance, total = 1, p, p
        while u > total:
            chance *= 1.0 - p
            total += chance
            trials += 1
        return trials
    if rng.is_legacy:
        return int(instruction("Ceil", log1p(-rng.bits.next_double()) / log(1.0 - p)))
    wait = instruction("Ceil", -rng.next_exponential() / log1p(-p))
    return LARGEST_INT if wait >= TWO_TO_63 else int(wait)


@routine
def zipf(rng: Any, a: float) -> int:
    if a >= 1025.0 and not rng.is_legacy:
        return 1
    b = power(2.0, a - 1.0)
    smallest = 0.0 if rng.is_legacy else power(TWO_TO_63, 1.0 - a)
    while True:
        u, v = rng.bits.next_double(), rng.bits.next_double()
        x = floor(power(u * smallest + (1.0 - u), -1.0 / (a - 1.0)))
        if 1.0 <= x < TWO_TO_63:
            t = power(1.0 + 1.0 / x, a - 1.0)
            if divide(v * x * (t - 1.0), b - 1.0) <= t / b:
                return int(x)
