"""The parameters of a distribution, which may be arrays, and the shape of its draws."""

from collections.abc import Callable
from typing import Any

import numpy as np
from xvmlib.numpy.converting import asarray

from xvmlib.machine import instruction, raw, type_name, typed, wrong_type
from xvmlib.numpy.arrays import c_steps, view
from xvmlib.numpy.elementwise import stretched
from xvmlib.numpy.shapes import as_shape, broadcast_shapes, indexes

LARGEST_POISSON_MEAN = 9.223372006484771e18


def is_real(value: Any) -> bool:
    return isinstance(value, (int, float, np.integer, np.floating, np.bool_))


def _as_array(value: Any, kinds: str, dtype: Any) -> Any:
    if value is None or isinstance(value, (str, complex, np.complexfloating)):
        wrong_type(f"a parameter must be a real number, not '{type_name(value)}'")
    array = asarray(value)
    if array.dtype.kind not in kinds:
        wrong_type(f"a parameter of type {array.dtype.name} cannot be cast to {dtype}")
    return asarray(array, dtype)


def reals(value: Any) -> Any:
    """A Python float, or an array of `float64`."""
    return float(value) if is_real(value) else _as_array(value, "biuf", "float64")


def counts(value: Any) -> Any:
    """A Python int, or an array of `int64`, that is not negative."""
    n = int(value) if is_real(value) else _as_array(value, "biu", "int64")
    if holds_anywhere(lambda x: x < 0, n):
        raise ValueError("n < 0")
    return n


def holds_anywhere(condition: Callable[..., Any], *parameters: Any) -> bool:
    if are_scalars(parameters):
        return condition(*parameters)
    shape = shape_of_draws(None, parameters)
    spread = spread_over(shape, parameters)
    for index in indexes(shape):
        if condition(*values_at(spread, index)):
            return True
    return False


def is_negative(x: float) -> bool:
    """True of -0.0, and not of NaN."""
    return x <= 0.0 and instruction("CopySign", 1.0, x) < 0.0


def non_negative(value: Any, name: str) -> Any:
    parameter = reals(value)
    if holds_anywhere(is_negative, parameter):
        raise ValueError(f"{name} < 0")
    return parameter


def positive(value: Any, name: str) -> Any:
    parameter = reals(value)
    if holds_anywhere(lambda x: x <= 0.0, parameter):
        raise ValueError(f"{name} <= 0")
    return parameter


def probability(value: Any, name: str) -> Any:
    parameter = reals(value)
    if holds_anywhere(lambda x: not 0.0 <= x <= 1.0, parameter):
        verb = "is NaN" if is_real(parameter) else "contains NaNs"
        raise ValueError(f"{name} < 0, {name} > 1 or {name} {verb}")
    return parameter


def positive_probability(value: Any, name: str) -> Any:
    parameter = reals(value)
    if holds_anywhere(lambda x: not 0.0 < x <= 1.0, parameter):
        raise ValueError(f"{name} <= 0, {name} > 1 or {name} contains NaNs")
    return parameter


def compensated_sum(values: Any, count: int) -> float:
    """Kahan's sum of the first values, by which NumPy judges probabilities."""
    total, error = 0.0, 0.0
    for k in range(count):
        term = raw(values.at((k,))) - error
        following = total + term
        error = (following - total) - term
        total = following
    return total


def are_scalars(parameters: tuple[Any, ...]) -> bool:
    return len(tuple(p for p in parameters if not is_real(p))) == 0


def shape_of_draws(size: Any, parameters: tuple[Any, ...]) -> tuple[int, ...]:
    shape = () if size is None else as_shape(size)
    whole = shape
    for parameter in parameters:
        if not is_real(parameter):
            whole = broadcast_shapes(whole, parameter.shape)
    if size is None:
        return whole
    if not are_scalars(parameters) and whole != shape:
        raise ValueError(
            f"Output size {shape} is not compatible with broadcast dimensions of inputs {whole}."
        )
    return shape


def spread_over(shape: tuple[int, ...], parameters: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(p if is_real(p) else stretched(p, shape) for p in parameters)


def values_at(spread: tuple[Any, ...], index: tuple[int, ...]) -> tuple[Any, ...]:
    return tuple(p if is_real(p) else raw(p.at(index)) for p in spread)


def cells_of(array: Any) -> Any:
    """A contiguous array as a vector."""
    return view(array, (array.size,), c_steps((array.size,), array.dtype))


def filled(shape: tuple[int, ...], dtype: Any, fill: Callable[[Any], None]) -> Any:
    """A new array, whose cells the function gets as a vector."""
    result = np.empty(shape if len(shape) > 0 else 1, dtype)
    fill(cells_of(result))
    return result if len(shape) > 0 else result.at((0,))


def draw(sample: Callable[..., Any], size: Any, *parameters: Any, dtype: str = "float64") -> Any:
    """Calls `sample` with the parameters of each element in turn."""
    if size is None and are_scalars(parameters):
        return sample(*parameters)
    shape = shape_of_draws(size, parameters)
    if len(shape) == 0:
        return typed(dtype, sample(*parameters))
    result = np.empty(shape, dtype)
    spread = spread_over(shape, parameters)
    for index in indexes(shape):
        result.set_at(index, typed(dtype, sample(*values_at(spread, index))))
    return result


def transform(
    standard: Callable[[Any], Any], formula: Callable[..., float], size: Any, *parameters: Any
) -> Any:
    """Draws `standard(size)` in bulk, and applies the formula to each variate and its parameters."""
    if size is None and are_scalars(parameters):
        return formula(standard(None), *parameters)
    shape = shape_of_draws(size, parameters)
    result = standard(shape)
    if len(shape) == 0:
        return typed("float64", formula(raw(result), *parameters))
    spread = spread_over(shape, parameters)
    for index in indexes(shape):
        value = formula(raw(result.at(index)), *values_at(spread, index))
        result.set_at(index, typed("float64", value))
    return result
