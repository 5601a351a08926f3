"""The methods that `Generator` and `RandomState` both have."""

from typing import Any

from xvmlib.machine import routine, typed
from xvmlib.numpy.random import continuous, discrete, vectors
from xvmlib.numpy.random.arithmetic import divide, exp, expm1, power, sqrt
from xvmlib.numpy.random.parameters import (
    LARGEST_POISSON_MEAN,
    counts,
    draw,
    holds_anywhere,
    is_negative,
    is_real,
    non_negative,
    positive,
    positive_probability,
    probability,
    reals,
    transform,
)
from xvmlib.numpy.random.ziggurat import word_to_single


@routine
def fill_uniform(bits: Any, cells: Any) -> None:
    k = 0
    if cells.dtype.name == "float64":
        for x in bits.doubles(len(cells)):
            cells.set_at((k,), typed("float64", x))
            k += 1
    else:
        for word in bits.words32(len(cells)):
            cells.set_at((k,), typed("float32", word_to_single(word)))
            k += 1


class Distributions:
    """A subclass has `random`, `standard_normal` and `standard_exponential`.

    It also has `next_normal` and `next_exponential`, which draw from a bit generator that is ready.
    """

    bits: Any
    is_legacy: bool

    def uniform(self: Any, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        lows, highs = reals(low), reals(high)
        if holds_anywhere(lambda a, b: (b - a) * 0.0 != 0.0, lows, highs):
            raise OverflowError("Range exceeds valid bounds")
        if not self.is_legacy and holds_anywhere(lambda a, b: is_negative(b - a), lows, highs):
            raise ValueError("high - low < 0")
        return transform(self.random, lambda u, a, b: a + (b - a) * u, size, lows, highs)

    def triangular(self: Any, left: Any, mode: Any, right: Any, size: Any = None) -> Any:
        lefts, modes, rights = reals(left), reals(mode), reals(right)
        if holds_anywhere(lambda a, b: a > b, lefts, modes):
            raise ValueError("left > mode")
        if holds_anywhere(lambda a, b: a > b, modes, rights):
            raise ValueError("mode > right")
        if holds_anywhere(lambda a, b: a == b, lefts, rights):
            raise ValueError("left == right")
        return transform(self.random, continuous.triangular, size, lefts, modes, rights)

    def normal(self: Any, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        parameters = (reals(loc), non_negative(scale, "scale"))
        return transform(self.standard_normal, lambda z, m, s: m + s * z, size, *parameters)

    def lognormal(self: Any, mean: Any = 0.0, sigma: Any = 1.0, size: Any = None) -> Any:
        parameters = (reals(mean), non_negative(sigma, "sigma"))
        return transform(self.standard_normal, lambda z, m, s: exp(m + s * z), size, *parameters)

    def exponential(self: Any, scale: Any = 1.0, size: Any = None) -> Any:
        scales = non_negative(scale, "scale")
        return transform(self.standard_exponential, lambda x, s: s * x, size, scales)

    def rayleigh(self: Any, scale: Any = 1.0, size: Any = None) -> Any:
        scales = non_negative(scale, "scale")
        return transform(self.standard_exponential, lambda x, s: s * sqrt(2.0 * x), size, scales)

    def pareto(self: Any, a: Any, size: Any = None) -> Any:
        def formula(x: float, shape: float) -> float:
            return exp(x / shape) - 1.0 if self.is_legacy else expm1(x / shape)

        return transform(self.standard_exponential, formula, size, positive(a, "a"))

    def power(self: Any, a: Any, size: Any = None) -> Any:
        def formula(x: float, shape: float) -> float:
            return power(1.0 - exp(-x) if self.is_legacy else -expm1(-x), 1.0 / shape)

        return transform(self.standard_exponential, formula, size, positive(a, "a"))

    def weibull(self: Any, a: Any, size: Any = None) -> Any:
        def sample(shape: float) -> float:
            return 0.0 if shape == 0.0 else power(self.next_exponential(), 1.0 / shape)

        self.bits.ready()
        return draw(sample, size, non_negative(a, "a"))

    def gamma(self, shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
        self.bits.ready()
        parameters = (non_negative(shape, "shape"), non_negative(scale, "scale"))
        return draw(lambda k, s: s * continuous.gamma(self, k), size, *parameters)

    def beta(self, a: Any, b: Any, size: Any = None) -> Any:
        self.bits.ready()
        parameters = (positive(a, "a"), positive(b, "b"))
        return draw(lambda x, y: continuous.beta(self, x, y), size, *parameters)

    def chisquare(self, df: Any, size: Any = None) -> Any:
        self.bits.ready()
        return draw(lambda n: continuous.chisquare(self, n), size, positive(df, "df"))

    def noncentral_chisquare(self, df: Any, nonc: Any, size: Any = None) -> Any:
        self.bits.ready()
        parameters = (positive(df, "df"), non_negative(nonc, "nonc"))
        return draw(lambda n, c: continuous.noncentral_chisquare(self, n, c), size, *parameters)

    def f(self, dfnum: Any, dfden: Any, size: Any = None) -> Any:
        self.bits.ready()
        parameters = (positive(dfnum, "dfnum"), positive(dfden, "dfden"))
        return draw(lambda m, n: continuous.fisher(self, m, n), size, *parameters)

    def standard_t(self, df: Any, size: Any = None) -> Any:
        self.bits.ready()
        return draw(lambda n: continuous.student(self, n), size, positive(df, "df"))

    def standard_cauchy(self: Any, size: Any = None) -> Any:
        self.bits.ready()
        return draw(lambda: divide(self.next_normal(), self.next_normal()), size)

    def laplace(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        bits = self.bits.ready()
        parameters = (reals(loc), non_negative(scale, "scale"))
        return draw(lambda m, s: continuous.laplace(bits, m, s), size, *parameters)

    def logistic(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        bits = self.bits.ready()
        parameters = (reals(loc), non_negative(scale, "scale"))
        return draw(lambda m, s: continuous.logistic(bits, m, s), size, *parameters)

    def gumbel(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        bits = self.bits.ready()
        parameters = (reals(loc), non_negative(scale, "scale"))
        return draw(lambda m, s: continuous.gumbel(bits, m, s), size, *parameters)

    def wald(self, mean: Any, scale: Any, size: Any = None) -> Any:
        self.bits.ready()
        parameters = (positive(mean, "mean"), positive(scale, "scale"))
        return draw(lambda m, s: continuous.wald(self, m, s), size, *parameters)

    def vonmises(self, mu: Any, kappa: Any, size: Any = None) -> Any:
        self.bits.ready()
        parameters = (reals(mu), non_negative(kappa, "kappa"))
        return draw(lambda m, k: continuous.vonmises(self, m, k), size, *parameters)

    def poisson(self, lam: Any = 1.0, size: Any = None) -> Any:
        bits = self.bits.ready()
        means = reals(lam)
        if holds_anywhere(lambda x: not x >= 0.0, means):
            verb = "is NaN" if is_real(means) else "contains NaNs"
            raise ValueError(f"lam < 0 or lam {verb}")
        if holds_anywhere(lambda x: x > LARGEST_POISSON_MEAN, means):
            raise ValueError("lam value too large")
        return draw(lambda mean: discrete.poisson(bits, mean), size, means, dtype="int64")

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        def sample(chance: float, trials: int) -> int:
            method = "legacy" if self.is_legacy else "current"
            return discrete.binomial(self.bits, trials, chance, method)

        self.bits.ready()
        return draw(sample, size, probability(p, "p"), counts(n), dtype="int64")

    def negative_binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        def is_too_large(count: float, chance: float) -> bool:
            mean = (1.0 - chance) / chance * (count + 10.0 * sqrt(count))
            return not mean <= LARGEST_POISSON_MEAN

        def sample(count: float, chance: float) -> int:
            mean = (1.0 - chance) / chance * continuous.gamma(self, count)
            return discrete.poisson(self.bits, mean)

        self.bits.ready()
        parameters = (positive(n, "n"), positive_probability(p, "p"))
        if holds_anywhere(is_too_large, *parameters):
            raise ValueError("n too large or p too small")
        return draw(sample, size, *parameters, dtype="int64")

    def geometric(self, p: Any, size: Any = None) -> Any:
        self.bits.ready()
        chances = positive_probability(p, "p")
        return draw(lambda x: discrete.geometric(self, x), size, chances, dtype="int64")

    def zipf(self, a: Any, size: Any = None) -> Any:
        self.bits.ready()
        exponents = reals(a)
        if holds_anywhere(lambda x: not x > 1.0, exponents):
            raise ValueError("a <= 1 or a is NaN")
        return draw(lambda x: discrete.zipf(self, x), size, exponents, dtype="int64")

    def multinomial(self, n: Any, pvals: Any, size: Any = None) -> Any:
        return vectors.multinomial(self.bits.ready(), n, pvals, size)

    def dirichlet(self, alpha: Any, size: Any = None) -> Any:
        self.bits.ready()
        return vectors.dirichlet(self, alpha, size)
