"""The limits of each type, and what happens when an int passes them."""

from typing import Any

from xvmlib.machine import fixed, make, record, refuse, wrong_type
from xvmlib.numpy.dtypes import cast, dtype


@record
class iinfo:
    dtype: Any

    def __new__(cls, int_type: Any) -> Any:
        if dtype(int_type).kind not in "iu":
            raise ValueError(f"Invalid integer data type '{dtype(int_type).kind}'.")
        return make(cls, dtype(int_type))

    @property
    def bits(self) -> Any:
        return 8 * self.dtype.itemsize

    @property
    def min(self) -> Any:
        return 0 if self.dtype.kind == "u" else -(1 << self.bits - 1)

    @property
    def max(self) -> Any:
        return self.min + (1 << self.bits) - 1


@record
class finfo:
    dtype: Any

    def __new__(cls, float_type: Any) -> Any:
        given = dtype(float_type)
        if given.kind not in "fc":
            wrong_type(f"data type {given.name} not inexact")
        return make(cls, cast(0, given).real.dtype)

    def _either(self, single: float, double: float) -> Any:
        return cast(single if self.dtype.name == "float32" else double, self.dtype)

    @property
    def bits(self) -> Any:
        return 8 * self.dtype.itemsize

    @property
    def eps(self) -> Any:
        return self._either(1.1920928955078125e-07, 2.220446049250313e-16)

    @property
    def resolution(self) -> Any:
        return self._either(1e-6, 1e-15)

    @property
    def max(self) -> Any:
        return self._either(3.4028234663852886e38, 1.7976931348623157e308)

    @property
    def min(self) -> Any:
        return -self.max

    @property
    def tiny(self) -> Any:
        return self._either(1.1754943508222875e-38, 2.2250738585072014e-308)

    @property
    def smallest_normal(self) -> Any:
        return self.tiny


def _check_quiet(*choices: Any) -> None:
    if any(choice not in (None, "ignore", "warn") for choice in choices):
        refuse("xvm cannot raise or call back on a floating-point error", "test the result with `np.isfinite`")


@record
class errstate:
    choice: Any

    def __new__(cls, *, all: Any = None, divide: Any = None, over: Any = None, under: Any = None, invalid: Any = None) -> Any:
        _check_quiet(all, divide, over, under, invalid)
        return make(cls, all if over is None else over)

    @property
    def __wraps__(self) -> Any:
        return None if self.choice is None else fixed(self.choice == "ignore")


def seterr(all: Any = None, divide: Any = None, over: Any = None, under: Any = None, invalid: Any = None) -> None:
    """No warning is printed in any case. An int scalar wraps only inside `errstate`."""
    _check_quiet(all, divide, over, under, invalid)
