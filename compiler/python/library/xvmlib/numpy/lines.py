"""The lines of an array along an axis, for functions that treat each line alone."""

from typing import Any

from xvmlib.numpy.arrays import view
from xvmlib.numpy.shapes import static_axis, without


def axis_last(a: Any, axis: int) -> Any:
    """A view in which this axis is the last."""
    return static_axis(
        axis,
        a.ndim,
        lambda k: view(a, without(a.shape, k) + (a.shape[k],), without(a.steps, k) + (a.steps[k],)),
    )


def line_at(a: Any, index: tuple[int, ...]) -> Any:
    """A view along the last axis, at this index of the others."""
    offset = 0
    for i, step in zip(index, a.steps[:-1]):
        offset += i * step
    return view(a, a.shape[-1:], a.steps[-1:], offset)


def shaped(values: Any, shape: tuple[int, ...]) -> Any:
    """The values in this shape, or the only one if it has no axes."""
    return values.at((0,) * values.ndim) if len(shape) == 0 else values.reshape(shape)
