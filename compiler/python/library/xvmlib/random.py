"""Python's `random`, with CPython's numbers."""

import math
from bisect import bisect_right
from itertools import accumulate
from typing import Any

import numpy as np

from xvmlib.machine import instruction, refuse, routine, type_name, wrong_type
from xvmlib.numpy.random.arithmetic import shift_left, shift_right
from xvmlib.numpy.random.mt19937 import Twister
from xvmlib.numpy.random.seeding import append_words


def _bit_length(n: int) -> int:
    """Of a positive int."""
    length = int(instruction("Logb", float(n))) + 1
    # The float may have been rounded up to a power of two.
    return length - int(shift_right(n, length - 1) == 0)


def _next_bits(bits: Twister, count: int) -> int:
    """From 1 to 64 bits."""
    word = bits.next32()
    if count <= 32:
        return shift_right(word, 32 - count)
    return word | shift_left(shift_right(bits.next32(), 64 - count), 32)


def _next_below(bits: Twister, n: int) -> int:
    count = _bit_length(n)
    while True:
        number = _next_bits(bits, count)
        if number < n:
            return number


def _as_int(number: Any) -> int:
    if not isinstance(number, (int, np.integer)):
        refuse(f"`randrange` takes integers, not '{type_name(number)}'", "convert it with `int`")
    return int(number)


@routine
def _distinct_below(bits: Twister, n: int, k: int) -> list[int]:
    if not 0 <= k <= n:
        raise ValueError("Sample larger than population or is negative")
    # CPython chooses the method by the memory that its set would take.
    table_size = 0
    if k > 5:
        table_size = 4
        while table_size < 3 * k:
            table_size *= 4
    picks: list[int] = []
    if n <= 21 + table_size:
        pool = list(range(n))
        for left in range(n, n - k, -1):
            place = _next_below(bits, left)
            picks.append(pool[place])
            pool[place] = pool[left - 1]
        return picks
    taken: set[int] = set()
    while len(picks) < k:
        pick = _next_below(bits, n)
        if pick not in taken:
            taken.add(pick)
            picks.append(pick)
    return picks


@routine
def _large_gamma(bits: Twister, alpha: Any) -> Any:
    """Cheng's method."""
    root = math.sqrt(2.0 * alpha - 1.0)
    while True:
        u = bits.next_double()
        if not 1e-7 < u < 0.9999999:
            continue
        z = u * u * (1.0 - bits.next_double())
        v = math.log(u / (1.0 - u)) / root
        x = alpha * math.exp(v)
        r = alpha - math.log(4.0) + (alpha + root) * v - x
        if r + (1.0 + math.log(4.5)) - 4.5 * z >= 0.0 or r >= math.log(z):
            return x


@routine
def _small_gamma(bits: Twister, alpha: Any) -> Any:
    """Ahrens and Dieter's method GS."""
    area = (math.e + alpha) / math.e
    while True:
        p = area * bits.next_double()
        x = p ** (1.0 / alpha) if p <= 1.0 else -math.log((area - p) / alpha)
        if bits.next_double() <= (math.exp(-x) if p <= 1.0 else x ** (alpha - 1.0)):
            return x


class Random:
    def __init__(self, x: Any = None) -> None:
        self.bits = Twister()
        self.seed(x)

    def seed(self, a: Any = None) -> None:
        if a is None:
            self.bits.seed_from_entropy()
        elif isinstance(a, int):
            key: list[int] = []
            append_words(key, abs(a))
            self.bits.seed_from_words(key)
        elif isinstance(a, (float, str)):
            refuse(f"a '{type_name(a)}' is not supported as a seed", "use an int")
        else:
            wrong_type(f"a '{type_name(a)}' cannot be a seed", "convert it with `int`")

    def random(self) -> float:
        return self.bits.ready().next_double()

    def getrandbits(self, k: int) -> int:
        count = _as_int(k)
        if count < 0:
            raise ValueError("number of bits must be non-negative")
        if count == 0:
            return 0
        number = -1 if count > 64 else _next_bits(self.bits.ready(), count)
        if number < 0:
            raise OverflowError(f"{count} random bits do not fit in an int")
        return number

    def randrange(self, start: Any, stop: Any = None, step: Any = 1) -> int:
        if stop is None and step != 1:
            raise TypeError("Missing a non-None stop argument")
        first = 0 if stop is None else _as_int(start)
        end = _as_int(start if stop is None else stop)
        if step == 0:
            raise ValueError("zero step for randrange()")
        count = end - first if step == 1 else -((first - end) // _as_int(step))
        if count <= 0:
            if stop is not None and step == 1:
                raise ValueError(f"empty range for randrange() ({first}, {end}, {count})")
            raise ValueError("empty range for randrange()")
        return first + _as_int(step) * _next_below(self.bits.ready(), count)

    def randint(self, a: Any, b: Any) -> int:
        return self.randrange(a, b + 1)

    def choice(self, seq: Any) -> Any:
        if len(seq) == 0:
            raise IndexError("Cannot choose from an empty sequence")
        return seq[_next_below(self.bits.ready(), len(seq))]

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        n = len(population)
        if weights is None and cum_weights is None:
            return [population[int(self.random() * n)] for _ in range(k)]
        if weights is not None and cum_weights is not None:
            wrong_type("Cannot specify both weights and cumulative weights")
        sums = cum_weights if weights is None else list(accumulate(weights))
        if len(sums) != n:
            raise ValueError("The number of weights does not match the population")
        total = sums[-1] + 0.0
        if total <= 0.0:
            raise ValueError("Total of weights must be greater than zero")
        if not math.isfinite(total):
            raise ValueError("Total of weights must be finite")
        return [population[bisect_right(sums, self.random() * total, 0, n - 1)] for _ in range(k)]

    def shuffle(self, x: Any) -> None:
        bits = self.bits.ready()
        for i in range(len(x) - 1, 0, -1):
            j = _next_below(bits, i + 1)
            x[i], x[j] = x[j], x[i]

    def sample(self, population: Any, k: int, *, counts: Any = None) -> list[Any]:
        if not isinstance(population, (list, tuple, range)):
            wrong_type("Population must be a sequence", "make a list of it")
        bits = self.bits.ready()
        if counts is None:
            return [population[pick] for pick in _distinct_below(bits, len(population), _as_int(k))]
        sums = list(accumulate(counts))
        if len(sums) != len(population):
            raise ValueError("The number of counts does not match the population")
        total = sums.pop()
        if not isinstance(total, int):
            raise TypeError("Counts must be integers")
        if total <= 0:
            raise ValueError("Total of counts must be greater than zero")
        picks = _distinct_below(bits, total, _as_int(k))
        return [population[bisect_right(sums, pick)] for pick in picks]

    def uniform(self, a: Any, b: Any) -> Any:
        return a + (b - a) * self.random()

    def triangular(self, low: Any = 0.0, high: Any = 1.0, mode: Any = None) -> Any:
        u = self.random()
        # NumPy's scalars divide by zero without an error, which CPython does not expect.
        if mode is not None and high == low and not isinstance(mode + low + high, np.generic):
            return low
        share = 0.5 if mode is None else (mode - low) / (high - low)
        if u > share:
            return high + (low - high) * math.sqrt((1.0 - u) * (1.0 - share))
        return low + (high - low) * math.sqrt(u * share)

    def normalvariate(self, mu: Any = 0.0, sigma: Any = 1.0) -> Any:
        """Kinderman and Monahan's ratio of uniforms."""
        while True:
            u, v = self.random(), 1.0 - self.random()
            z = 1.7155277699214135 * (u - 0.5) / v
            if z * z / 4.0 <= -math.log(v):
                return mu + z * sigma

    def gauss(self, mu: Any = 0.0, sigma: Any = 1.0) -> Any:
        """Box and Muller's method, which leaves a spare variate."""
        bits = self.bits.ready()
        z = bits.spare_normal
        if not bits.has_spare_normal:
            angle = bits.next_double() * math.tau
            radius = math.sqrt(-2.0 * math.log(1.0 - bits.next_double()))
            z, bits.spare_normal = math.cos(angle) * radius, math.sin(angle) * radius
        bits.has_spare_normal = not bits.has_spare_normal
        return mu + z * sigma

    def lognormvariate(self, mu: Any, sigma: Any) -> float:
        return math.exp(self.normalvariate(mu, sigma))

    def expovariate(self, lambd: Any = 1.0) -> Any:
        return -math.log(1.0 - self.random()) / lambd

    def paretovariate(self, alpha: Any) -> Any:
        return (1.0 - self.random()) ** (-1.0 / alpha)

    def weibullvariate(self, alpha: Any, beta: Any) -> Any:
        return alpha * self.expovariate() ** (1.0 / beta)

    def gammavariate(self, alpha: Any, beta: Any) -> Any:
        if alpha <= 0.0 or beta <= 0.0:
            raise ValueError("gammavariate: alpha and beta must be > 0.0")
        if alpha == 1.0:
            return self.expovariate() * beta
        bits = self.bits.ready()
        return (_large_gamma(bits, alpha) if alpha > 1.0 else _small_gamma(bits, alpha)) * beta

    def betavariate(self, alpha: Any, beta: Any) -> Any:
        x = self.gammavariate(alpha, 1.0)
        return 0.0 if x == 0.0 else x / (x + self.gammavariate(beta, 1.0))

    def vonmisesvariate(self, mu: Any, kappa: Any) -> Any:
        """Best and Fisher's method."""
        if kappa <= 1e-6:
            return math.tau * self.random()
        s = 0.5 / kappa
        r = s + math.sqrt(1.0 + s * s)
        while True:
            z = math.cos(math.pi * self.random())
            d = z / (r + z)
            u = self.random()
            if u < 1.0 - d * d or u <= (1.0 - d) * math.exp(d):
                break
        turn = math.acos((1.0 / r + z) / (1.0 + 1.0 / r * z))
        return (mu + turn if self.random() > 0.5 else mu - turn) % math.tau


_state = Random()

betavariate = _state.betavariate
choice = _state.choice
choices = _state.choices
expovariate = _state.expovariate
gammavariate = _state.gammavariate
gauss = _state.gauss
getrandbits = _state.getrandbits
lognormvariate = _state.lognormvariate
normalvariate = _state.normalvariate
paretovariate = _state.paretovariate
randint = _state.randint
random = _state.random
randrange = _state.randrange
sample = _state.sample
seed = _state.seed
shuffle = _state.shuffle
triangular = _state.triangular
uniform = _state.uniform
vonmisesvariate = _state.vonmisesvariate
weibullvariate = _state.weibullvariate
