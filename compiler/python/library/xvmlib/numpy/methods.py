"""The operators and methods that arrays and lazy arrays share."""

from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from xvmlib.machine import count, is_unrolled, lazy, record, type_name, wrong_type
from xvmlib.numpy.shapes import size_of
from xvmlib.numpy.ufuncs.arithmetic import power_operator


@lazy
def _is_operand(x: Any) -> bool:
    is_number = np.isscalar(x) and type_name(x) != "str"
    return type_name(x) == "numpy.ndarray" or is_number or is_unrolled(x) or isinstance(x, (list, tuple, range))


def _direct(function: Any) -> Any:
    return lazy(lambda a, b: function(a, b) if _is_operand(b) else NotImplemented)


def _reflected(function: Any) -> Any:
    return lazy(lambda a, b: function(b, a) if _is_operand(b) else NotImplemented)


@record
class ArrayMethods:
    __hidden__ = "at is_last_innermost kernel memory operands set_at start steps"

    if TYPE_CHECKING:
        # The fields, which only the subclasses declare.
        def __getattr__(self, name: str) -> Any: ...

    @property
    @lazy
    def ndim(self: Any) -> int:
        return count(self.shape)

    @property
    @lazy
    def size(self: Any) -> int:
        return size_of(self.shape)

    @property
    @lazy
    def itemsize(self: Any) -> int:
        return self.dtype.itemsize

    @property
    @lazy
    def nbytes(self: Any) -> int:
        return self.size * self.itemsize

    @lazy
    def __len__(self: Any) -> int:
        if self.ndim == 0:
            wrong_type("len() of unsized object", "use `np.atleast_1d` first")
        return self.shape[0]

    @lazy
    def __bool__(self: Any) -> Any:
        if self.size != 1:
            raise ValueError(
                "The truth value of an array with other than one element is ambiguous. Use a.any() or a.all()"
            )
        return self.at((0,) * self.ndim) != 0

    def _only(self) -> Any:
        if self.ndim > 0:
            wrong_type("only 0-dimensional arrays can be converted to Python scalars", "use `.item()`")
        return self.item()

    def __float__(self) -> Any:
        return float(self._only())

    def __int__(self) -> Any:
        return int(self._only())

    def __index__(self) -> Any:
        return self._only()

    __add__ = _direct(np.add)
    __radd__ = _reflected(np.add)
    __sub__ = _direct(np.subtract)
    __rsub__ = _reflected(np.subtract)
    __mul__ = _direct(np.multiply)
    __rmul__ = _reflected(np.multiply)
    __truediv__ = _direct(np.divide)
    __rtruediv__ = _reflected(np.divide)
    __floordiv__ = _direct(np.floor_divide)
    __rfloordiv__ = _reflected(np.floor_divide)
    __mod__ = _direct(np.remainder)
    __rmod__ = _reflected(np.remainder)
    __and__ = _direct(np.bitwise_and)
    __rand__ = _reflected(np.bitwise_and)
    __or__ = _direct(np.bitwise_or)
    __ror__ = _reflected(np.bitwise_or)
    __xor__ = _direct(np.bitwise_xor)
    __rxor__ = _reflected(np.bitwise_xor)
    __lshift__ = _direct(np.left_shift)
    __rlshift__ = _reflected(np.left_shift)
    __rshift__ = _direct(np.right_shift)
    __rrshift__ = _reflected(np.right_shift)
    __lt__ = _direct(np.less)
    __le__ = _direct(np.less_equal)
    __gt__ = _direct(np.greater)
    __ge__ = _direct(np.greater_equal)
    __eq__ = _direct(np.equal)
    __ne__ = _direct(np.not_equal)
    __pow__ = _direct(power_operator)
    __rpow__ = _reflected(np.power)
    __matmul__ = _direct(np.matmul)
    __rmatmul__ = _reflected(np.matmul)
    __neg__ = lazy(lambda a: np.negative(a))
    __pos__ = lazy(lambda a: np.positive(a))
    __abs__ = lazy(lambda a: np.absolute(a))
    __invert__ = lazy(lambda a: np.invert(a))
    conj = conjugate = lazy(lambda a: np.conjugate(a) if a.dtype.kind == "c" else a)

    all = np.all
    any = np.any
    argmax = np.argmax
    argmin = np.argmin
    astype = np.astype
    clip = np.clip
    copy: ClassVar[Any] = lazy(lambda a, order="C": np.copy(a, order))
    cumprod = np.cumprod
    cumsum = np.cumsum
    dot = np.dot
    max = np.max
    mean = np.mean
    min = np.min
    prod = np.prod
    round = np.round
    std = np.std
    sum = np.sum
    var = np.var
