"""`RandomState`, NumPy's older generator."""

from typing import Any

import numpy as np

from xvmlib.machine import type_name, wrong_type
from xvmlib.numpy.random import polar, sampling, vectors
from xvmlib.numpy.random.arithmetic import MASK_32, log
from xvmlib.numpy.random.bounded import draw_integers
from xvmlib.numpy.random.distributions import Distributions, fill_uniform
from xvmlib.numpy.random.mt19937 import WORDS, Twister
from xvmlib.numpy.random.parameters import filled, is_real, transform
from xvmlib.numpy.random.streams import BitGenerator
from xvmlib.numpy.shapes import as_shape


def _seed_word(seed: Any) -> int:
    if not isinstance(seed, (int, np.integer)):
        wrong_type(f"a seed must be an integer, not '{type_name(seed)}'")
    if not 0 <= int(seed) <= MASK_32:
        raise ValueError("Seed must be between 0 and 2**32 - 1")
    return int(seed)


class RandomState(Distributions):
    is_legacy = True
    bounding = "masked"

    def __init__(self, seed: Any = None) -> None:
        if isinstance(seed, BitGenerator):
            self.bits = seed
        else:
            self.bits = Twister()
            self.seed(seed)

    def _twister(self) -> Twister:
        if not isinstance(self.bits, Twister):
            wrong_type("only the state of an MT19937 bit generator can be seeded, read or set")
        return self.bits

    def seed(self, seed: Any = None) -> None:
        if seed is None:
            self._twister().seed_from_entropy()
        elif is_real(seed):
            self._twister().seed_from_word(_seed_word(seed))
        else:
            key = [_seed_word(item) for item in seed]
            if len(key) == 0:
                raise ValueError("Seed must be non-empty")
            # NumPy squeezes an array, but not a list.
            if isinstance(seed, np.ndarray) and len(key) == 1:
                self._twister().seed_from_word(key[0])
            else:
                self._twister().seed_from_words(key)

    def get_state(self) -> tuple[Any, ...]:
        bits = self._twister().ready()
        return ("MT19937", *bits.saved_state(), int(bits.has_spare_normal), bits.spare_normal)

    def set_state(self, state: tuple[Any, ...]) -> None:
        name, words, position, has_spare_normal, spare_normal = state
        if name != "MT19937" or len(words) != WORDS or not 0 <= position <= WORDS:
            raise ValueError("set_state can only be used with legacy MT19937 state instances.")
        self._twister().__adopt__((bool(has_spare_normal), float(spare_normal), words, position))

    def next_normal(self) -> float:
        return polar.next_normal(self.bits)

    def next_exponential(self) -> float:
        return -log(1.0 - self.bits.next_double())

    def random(self, size: Any = None) -> Any:
        bits = self.bits.ready()
        if size is None:
            return bits.next_double()
        return filled(as_shape(size), np.float64, lambda cells: fill_uniform(bits, cells))

    def random_sample(self, size: Any = None) -> Any:
        return self.random(size)

    def rand(self, *shape: int) -> Any:
        return self.random(shape if len(shape) > 0 else None)

    def standard_normal(self, size: Any = None) -> Any:
        bits = self.bits.ready()
        if size is None:
            return polar.next_normal(bits)
        return filled(as_shape(size), np.float64, lambda cells: polar.fill_normals(bits, cells))

    def randn(self, *shape: int) -> Any:
        return self.standard_normal(shape if len(shape) > 0 else None)

    def standard_exponential(self, size: Any = None) -> Any:
        return transform(self.random, lambda u: -log(1.0 - u), size)

    def standard_gamma(self, shape: Any, size: Any = None) -> Any:
        return self.gamma(shape, 1.0, size)

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        return draw_integers(self.bits.ready(), low, high, size, dtype, False, self.bounding)

    def random_integers(self, low: Any, high: Any = None, size: Any = None) -> Any:
        if high is None:
            return self.randint(1, int(low) + 1, size, np.int64)
        return self.randint(low, int(high) + 1, size, np.int64)

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        self.bits.ready()
        return sampling.choice(self, a, size, replace, p, 0, True)

    def shuffle(self, x: Any) -> None:
        sampling.shuffle(self.bits.ready(), x, 0)

    def permutation(self, x: Any) -> Any:
        return sampling.permutation(self.bits.ready(), x, 0)

    def multivariate_normal(self, mean: Any, cov: Any, size: Any = None) -> Any:
        return vectors.multivariate_normal(self, mean, cov, size, "svd")
