"""Roots, exponentials, logarithms, and the trigonometric and hyperbolic ufuncs."""

from typing import Any

from xvmlib.numpy.converting import operand
from xvmlib.numpy.elementwise import elementwise

from xvmlib import math
from xvmlib.cmath import kernels
from xvmlib.machine import instruction, lazy
from xvmlib.numpy.ufuncs.loops import inexact, inexact_ufunc, real_ufunc, ufunc_of

__all__ = [
    "acos",
    "acosh",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "cbrt",
    "cos",
    "cosh",
    "deg2rad",
    "degrees",
    "exp",
    "exp2",
    "expm1",
    "hypot",
    "log",
    "log1p",
    "log2",
    "log10",
    "logaddexp",
    "logaddexp2",
    "rad2deg",
    "radians",
    "sin",
    "sinc",
    "sinh",
    "sqrt",
    "tan",
    "tanh",
]


def _complex_exp2(z: complex) -> complex:
    return kernels.exp(complex(z.real * kernels.LN2, z.imag * kernels.LN2))


def _complex_expm1(z: complex) -> complex:
    half = instruction("Sin", 0.5 * z.imag)
    real = instruction("Expm1", z.real) * instruction("Cos", z.imag) - 2.0 * half * half
    return complex(real, instruction("Exp", z.real) * instruction("Sin", z.imag))


def _complex_log2(z: complex) -> complex:
    w = kernels.log(z)
    return complex(w.real / kernels.LN2, w.imag / kernels.LN2)


def _complex_log1p(z: complex) -> complex:
    # NumPy too loses a small real part.
    x = z.real + 1.0
    return complex(instruction("Log", math.hypot(x, z.imag)), math.atan2(z.imag, x))


# These three follow C where a part is not finite, and `cmath` does not.


def _complex_sin(z: complex) -> complex:
    w = kernels.sin(z)
    return complex(w.real, math.fabs(w.imag)) if math.isnan(w.real) else w


def _complex_tanh(z: complex) -> complex:
    if math.isinf(z.real) and math.isinf(z.imag):
        return complex(math.copysign(1.0, z.real), math.copysign(0.0, z.imag))
    return complex(z.real, math.nan) if z.real == 0.0 and not math.isfinite(z.imag) else kernels.tanh(z)


def _complex_tan(z: complex) -> complex:
    w = _complex_tanh(complex(-z.imag, z.real))
    return complex(w.imag, -w.real)


def _log_of_sum(x: float, y: float, exponential: str, log_of_base: float) -> float:
    # Equal infinities have no difference.
    gap = 0.0 if x == y else math.fabs(x - y)
    excess = instruction("Log1p", instruction(exponential, -gap)) / log_of_base
    return instruction("Max", x, y) + excess


sqrt = inexact_ufunc("sqrt", "Sqrt", kernels.sqrt)
cbrt = real_ufunc("cbrt", 1, math.cbrt)
hypot = real_ufunc("hypot", 2, math.hypot)

exp = inexact_ufunc("exp", "Exp", kernels.exp)
exp2 = inexact_ufunc("exp2", "Exp2", _complex_exp2)
expm1 = inexact_ufunc("expm1", "Expm1", _complex_expm1)
log = inexact_ufunc("log", "Log", kernels.log)
log2 = inexact_ufunc("log2", "Log2", _complex_log2)
log10 = inexact_ufunc("log10", "Log10", kernels.log10)
log1p = inexact_ufunc("log1p", "Log1p", _complex_log1p)
logaddexp = real_ufunc("logaddexp", 2, lambda x, y: _log_of_sum(x, y, "Exp", 1.0))
logaddexp2 = real_ufunc("logaddexp2", 2, lambda x, y: _log_of_sum(x, y, "Exp2", kernels.LN2))

sin = inexact_ufunc("sin", "Sin", _complex_sin)
cos = inexact_ufunc("cos", "Cos", kernels.cos)
tan = inexact_ufunc("tan", "Tan", _complex_tan)
arcsin = inexact_ufunc("arcsin", "Asin", kernels.asin)
arccos = inexact_ufunc("arccos", "Acos", kernels.acos)
arctan = inexact_ufunc("arctan", "Atan", kernels.atan)
arctan2 = real_ufunc("arctan2", 2, math.atan2)
degrees = ufunc_of("biuf", "degrees", 1, lambda x: x * (180.0 / x.dtype.type(math.pi)), inexact)
radians = ufunc_of("biuf", "radians", 1, lambda x: x * (x.dtype.type(math.pi) / 180.0), inexact)

sinh = inexact_ufunc("sinh", "Sinh", kernels.sinh)
cosh = inexact_ufunc("cosh", "Cosh", kernels.cosh)
tanh = inexact_ufunc("tanh", "Tanh", _complex_tanh)
arcsinh = inexact_ufunc("arcsinh", "Asinh", kernels.asinh)
arccosh = inexact_ufunc("arccosh", "Acosh", kernels.acosh)
arctanh = inexact_ufunc("arctanh", "Atanh", kernels.atanh)

asin = arcsin
acos = arccos
atan = arctan
atan2 = arctan2
asinh = arcsinh
acosh = arccosh
atanh = arctanh
rad2deg = degrees
deg2rad = radians


def _sinc(x: Any) -> Any:
    angle = math.pi * x
    return angle.dtype.type(1.0) if angle == 0.0 else sin(angle) / angle


@lazy
def sinc(x: Any) -> Any:
    return elementwise(_sinc, operand(x))
