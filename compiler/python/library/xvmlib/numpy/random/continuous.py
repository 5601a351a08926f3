"""One variate of each continuous distribution that takes more than a formula.

`rng` is a `Generator` or a `RandomState`. Where the two differ, each keeps NumPy's numbers.
"""

from typing import Any

from xvmlib.machine import instruction, routine
from xvmlib.numpy.random import discrete
from xvmlib.numpy.random.arithmetic import PI, divide, exp, log, log1p, power, sqrt

# Below this, a beta variate is 0 or 1.
TINY_BETA_SHAPE = 3e-103


def _nonzero_double(bits: Any) -> float:
    while True:
        u = bits.next_double()
        if u > 0.0:
            return u


def _small_gamma(rng: Any, shape: float) -> float:
    while True:
        u = rng.bits.next_double()
        bound = rng.next_exponential()
        base = u
        if u > 1.0 - shape:
            y = -log((1.0 - u) / shape)
            base = 1.0 - shape + shape * y
            bound += y
        x = power(base, 1.0 / shape)
        if x <= bound:
            return x


def _large_gamma(rng: Any, shape: float) -> float:
    """Marsaglia and Tsang's method."""
    d = shape - 1.0 / 3.0
    c = divide(1.0, sqrt(9.0 * d))
    while True:
        x = rng.next_normal()
        v = 1.0 + c * x
        if v <= 0.0:
            continue
        v = v * v * v
        u = rng.bits.next_double()
        if u < 1.0 - 0.0331 * (x * x) * (x * x) or log(u) < 0.5 * x * x + d * (1.0 - v + log(v)):
            return d * v


@routine
def gamma(rng: Any, shape: float) -> float:
    if shape == 0.0:
        return 0.0
    if shape == 1.0:
        return rng.next_exponential()
    return _small_gamma(rng, shape) if shape < 1.0 else _large_gamma(rng, shape)


def chisquare(rng: Any, df: float) -> float:
    return 2.0 * gamma(rng, df / 2.0)


def noncentral_chisquare(rng: Any, df: float, nonc: float) -> float:
    if nonc != nonc:
        raise ValueError("nonc must not be NaN")
    if nonc == 0.0:
        return chisquare(rng, df)
    if df > 1.0:
        central = chisquare(rng, df - 1.0)
        x = rng.next_normal() + sqrt(nonc)
        return central + x * x
    return chisquare(rng, df + 2 * discrete.poisson(rng.bits, nonc / 2.0))


def fisher(rng: Any, dfnum: float, dfden: float) -> float:
    return divide(chisquare(rng, dfnum) * dfden, chisquare(rng, dfden) * dfnum)


def student(rng: Any, df: float) -> float:
    return divide(sqrt(df / 2.0) * rng.next_normal(), sqrt(gamma(rng, df / 2.0)))


@routine
def _small_beta(rng: Any, a: float, b: float) -> float:
    """Jöhnk's method."""
    if not rng.is_legacy and a < TINY_BETA_SHAPE and b < TINY_BETA_SHAPE:
        return float((a + b) * rng.bits.next_double() < a)
    while True:
        u, v = rng.bits.next_double(), rng.bits.next_double()
        x, y = power(u, divide(1.0, a)), power(v, divide(1.0, b))
        if x + y > 1.0:
            continue
        if x + y > 0.0 if rng.is_legacy else x > 0.0 and y > 0.0:
            return x / (x + y)
        # The powers have underflowed, but their logarithms have not.
        log_ratio = divide(log(u), a) - divide(log(v), b)
        if log_ratio > 0.0:
            return exp(-log1p(exp(-log_ratio)))
        return exp(log_ratio - log1p(exp(log_ratio)))


def beta(rng: Any, a: float, b: float) -> float:
    if a <= 1.0 and b <= 1.0:
        return _small_beta(rng, a, b)
    x = gamma(rng, a)
    return divide(x, x + gamma(rng, b))


def laplace(bits: Any, loc: float, scale: float) -> float:
    u = _nonzero_double(bits)
    return loc - scale * log(2.0 - u - u) if u >= 0.5 else loc + scale * log(u + u)


def logistic(bits: Any, loc: float, scale: float) -> float:
    u = _nonzero_double(bits)
    return loc + scale * log(u / (1.0 - u))


def gumbel(bits: Any, loc: float, scale: float) -> float:
    return loc - scale * log(-log(1.0 - _nonzero_double(bits)))


def triangular(u: float, left: float, mode: float, right: float) -> float:
    base = right - left
    if u <= divide(mode - left, base):
        return left + sqrt(u * ((mode - left) * base))
    return right - sqrt((1.0 - u) * ((right - mode) * base))


def wald(rng: Any, mean: float, scale: float) -> float:
    z = rng.next_normal()
    y = mean * z * z
    if rng.is_legacy:
        x = mean + mean / (2.0 * scale) * (y - sqrt(4.0 * scale * y + y * y))
    else:
        x = mean * (1.0 - 2.0 / (1.0 + sqrt(1.0 + divide(4.0 * scale, y))))
    return x if rng.bits.next_double() <= divide(mean, mean + x) else divide(mean * mean, x)


@routine
def vonmises(rng: Any, mu: float, kappa: float) -> float:
    """Best and Fisher's method."""
    bits = rng.bits
    if kappa != kappa:
        return kappa
    if kappa < 1e-8:
        return PI * (2.0 * bits.next_double() - 1.0)
    if not rng.is_legacy and kappa > 1e6:
        angle = mu + sqrt(1.0 / kappa) * rng.next_normal()
        if angle < -PI:
            return angle + 2.0 * PI
        return angle - 2.0 * PI if angle > PI else angle
    s = 1.0 / kappa + kappa
    if kappa >= 1e-5:
        r = 1.0 + sqrt(1.0 + 4.0 * kappa * kappa)
        rho = (r - sqrt(2.0 * r)) / (2.0 * kappa)
        s = divide(1.0 + rho * rho, 2.0 * rho)
    while True:
        z = instruction("Cos", PI * bits.next_double())
        w = divide(1.0 + s * z, s + z)
        y = kappa * (s - w)
        v = bits.next_double()
        if y * (2.0 - y) - v >= 0.0 or log(divide(y, v)) + 1.0 - y >= 0.0:
            break
    turn = instruction("Acos", w)
    angle = mu - turn if bits.next_double() < 0.5 else mu + turn
    wrapped = instruction("Mod", abs(angle) + PI, 2.0 * PI) - PI
    return -wrapped if angle < 0.0 else wrapped
