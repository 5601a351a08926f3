"""`Generator` and `default_rng`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from xvmlib.machine import refuse, type_name, wrong_type
from xvmlib.numpy.arrays import is_contiguous
from xvmlib.numpy.random import sampling, vectors
from xvmlib.numpy.random.bounded import draw_integers
from xvmlib.numpy.random.distributions import Distributions, fill_uniform
from xvmlib.numpy.random.legacy import RandomState
from xvmlib.numpy.random.parameters import cells_of, filled
from xvmlib.numpy.random.pcg64 import PCG64
from xvmlib.numpy.random.streams import BitGenerator
from xvmlib.numpy.random.ziggurat import fill_variates, next_uniform, next_variate
from xvmlib.numpy.shapes import as_shape


def _precision(dtype: Any) -> str:
    if np.dtype(dtype).kind != "f":
        wrong_type(f"Unsupported dtype {np.dtype(dtype).name} for random floats")
    return np.dtype(dtype).name


def _standard(
    sample: Callable[[], float], fill: Callable[[Any], None], size: Any, dtype: Any, out: Any
) -> Any:
    if out is None:
        return sample() if size is None else filled(as_shape(size), _precision(dtype), fill)
    if out.dtype.name != _precision(dtype):
        wrong_type(f"Supplied output array has the wrong type. Expected {_precision(dtype)}")
    if not is_contiguous(out):
        raise ValueError("Supplied output array must be C-contiguous")
    if size is not None and as_shape(size) != out.shape:
        raise ValueError("size must match out.shape when used together")
    fill(cells_of(out))
    return out


class Generator(Distributions):
    is_legacy = False
    bounding = "lemire"

    def __init__(self, bit_generator: Any) -> None:
        if not isinstance(bit_generator, BitGenerator):
            wrong_type(
                f"a Generator needs a bit generator, not '{type_name(bit_generator)}'",
                "write `np.random.default_rng(seed)`",
            )
        self.bits = bit_generator

    @property
    def bit_generator(self) -> Any:
        return self.bits

    def spawn(self, n_children: int) -> list["Generator"]:
        return [Generator(child) for child in self.bits.spawn(n_children)]

    def next_normal(self) -> float:
        return next_variate(self.bits, "normal", "float64")

    def next_exponential(self) -> float:
        return next_variate(self.bits, "exponential", "float64")

    def random(self, size: Any = None, dtype: Any = np.float64, out: Any = None) -> Any:
        bits = self.bits.ready()
        return _standard(
            lambda: next_uniform(bits, _precision(dtype)),
            lambda cells: fill_uniform(bits, cells),
            size,
            dtype,
            out,
        )

    def _from_ziggurat(self, kind: str, size: Any, dtype: Any, out: Any) -> Any:
        bits = self.bits.ready()
        return _standard(
            lambda: next_variate(bits, kind, _precision(dtype)),
            lambda cells: fill_variates(bits, cells, kind),
            size,
            dtype,
            out,
        )

    def standard_normal(self, size: Any = None, dtype: Any = np.float64, out: Any = None) -> Any:
        return self._from_ziggurat("normal", size, dtype, out)

    def standard_exponential(
        self, size: Any = None, dtype: Any = np.float64, method: str = "zig", out: Any = None
    ) -> Any:
        if method != "zig":
            refuse("only the method 'zig' is supported", "write `-np.log1p(-rng.random(size))`")
        return self._from_ziggurat("exponential", size, dtype, out)

    def standard_gamma(self, shape: Any, size: Any = None, dtype: Any = np.float64) -> Any:
        if _precision(dtype) != "float64":
            refuse("`standard_gamma` draws only `float64`", "convert the result with `astype`")
        return self.gamma(shape, 1.0, size)

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = np.int64,
        endpoint: bool = False,
    ) -> Any:
        return draw_integers(self.bits.ready(), low, high, size, dtype, endpoint, self.bounding)

    def choice(
        self,
        a: Any,
        size: Any = None,
        replace: bool = True,
        p: Any = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        self.bits.ready()
        return sampling.choice(self, a, size, replace, p, axis, shuffle)

    def shuffle(self, x: Any, axis: int = 0) -> None:
        sampling.shuffle(self.bits.ready(), x, axis)

    def permutation(self, x: Any, axis: int = 0) -> Any:
        return sampling.permutation(self.bits.ready(), x, axis)

    def permuted(self, x: Any, *, axis: Any = None) -> Any:
        return sampling.permuted(self.bits.ready(), x, axis)

    def multivariate_normal(
        self, mean: Any, cov: Any, size: Any = None, *, method: str = "svd"
    ) -> Any:
        return vectors.multivariate_normal(self, mean, cov, size, method)


def default_rng(seed: Any = None) -> Generator:
    if isinstance(seed, Generator):
        return seed
    if isinstance(seed, RandomState):
        return Generator(seed.bits)
    return Generator(seed if isinstance(seed, BitGenerator) else PCG64(seed))
