"""Prints NumPy's float and complex scalars."""

import math
from typing import Any

from xvmlib.machine import parts, routine, show, type_name
from xvmlib.numpy.printing.digits import (
    LARGE_FLOAT32,
    SMALL,
    decimals_of,
    exponent_of,
    has_minus,
    shortest,
)


@routine
def _show_float32(x: float, keeps_point: bool) -> None:
    short = shortest(x, True)
    if math.isfinite(x) and x != 0.0 and not SMALL <= abs(x) < LARGE_FLOAT32:
        show("{:.{}e}", short, decimals_of(short, exponent_of(short)))
    else:
        _show_float64(short, keeps_point)


def _show_float64(x: float, keeps_point: bool) -> None:
    if not keeps_point and abs(x) < 1e16 and x % 1.0 == 0.0:
        show("{:.0f}", x)
    else:
        show("{}", x)


def _show_float(x: Any, keeps_point: bool) -> None:
    if type_name(x) == "numpy.float32":
        _show_float32(float(x), keeps_point)
    else:
        _show_float64(float(x), keeps_point)


@routine
def _show_complex(z: Any, has_brackets: bool) -> None:
    real, imag = parts(z)
    has_real = real != 0.0 or has_minus(float(real))
    if has_real:
        if has_brackets:
            show("(")
        _show_float(real, False)
        if not has_minus(float(imag)):
            show("+")
    _show_float(imag, False)
    show("j")
    if has_real and has_brackets:
        show(")")


def show_scalar(x: Any, is_repr: bool) -> None:
    if is_repr:
        show("np." + x.dtype.name + "(")
    if x.dtype.kind == "c":
        _show_complex(x, not is_repr)
    else:
        _show_float(x, True)
    if is_repr:
        show(")")
