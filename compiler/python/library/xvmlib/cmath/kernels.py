"""Complex functions with C99's branch cuts and special values. They never raise."""

from xvmlib.machine import instruction, routine
from xvmlib.math import atan2, copysign, fabs, hypot, inf, isfinite, isinf, isnan, nan, pi

LN2 = 0.6931471805599453
LN10 = 2.302585092994046
# Beyond this a square overflows, and adding one changes nothing.
_LARGE = 1e150
# Beyond this `exp` overflows, though its product with a sine may not.
_LARGE_EXPONENT = 709.0


def _times_i(z: complex) -> complex:
    return complex(-z.imag, z.real)


def _over_i(z: complex) -> complex:
    return complex(z.imag, -z.real)


def _is_large(z: complex) -> bool:
    return fabs(z.real) > _LARGE or fabs(z.imag) > _LARGE


@routine
def sqrt(z: complex) -> complex:
    x, y = z.real, z.imag
    if isinf(y):
        return complex(inf, y)
    if x == 0.0 and y == 0.0:
        return complex(0.0, y)
    scale = 1.0
    if _is_large(z):
        scale = 0.25
    elif fabs(x) < 1e-300 and fabs(y) < 1e-300:
        scale = 2.0**60
    scaled = fabs(x) * scale * scale
    half_sum = 0.5 * (scaled + hypot(scaled, y * scale * scale))
    major = inf if isinf(x) else instruction("Sqrt", half_sum) / scale
    minor = fabs(y) / (2.0 * major)
    if x >= 0.0:
        return complex(major, copysign(minor, y))
    return complex(minor, copysign(major, y))


def exp(z: complex) -> complex:
    x, y = z.real, z.imag
    if not (x < _LARGE_EXPONENT and isfinite(y)):
        return _scaled_exp(x, y, 1.0)
    length = instruction("Exp", x)
    return complex(length * instruction("Cos", y), length * instruction("Sin", y))


@routine
def _scaled_exp(x: float, y: float, scale: float) -> complex:
    """`scale * exp(x + yj)`, where `x` is large or a part is not finite."""
    if isinf(x) and not isfinite(y):
        return complex(inf, nan) if x > 0.0 else complex(0.0, 0.0)
    root = instruction("Exp", 0.5 * x)
    real = scale * root * instruction("Cos", y) * root
    return complex(real, y if y == 0.0 else scale * root * instruction("Sin", y) * root)


@routine
def log(z: complex) -> complex:
    x, y = z.real, z.imag
    length = hypot(x, y)
    if 0.7 < length < 1.7:
        major, minor = max(fabs(x), fabs(y)), min(fabs(x), fabs(y))
        real = 0.5 * instruction("Log1p", (major - 1.0) * (major + 1.0) + minor * minor)
    elif length == inf:
        real = instruction("Log", hypot(0.5 * x, 0.5 * y)) + LN2
    elif length < 1e-300:
        real = instruction("Log", hypot(2.0**60 * x, 2.0**60 * y)) - 60.0 * LN2
    else:
        real = instruction("Log", length)
    return complex(real, atan2(y, x))


def log10(z: complex) -> complex:
    w = log(z)
    return complex(w.real / LN10, w.imag / LN10)


@routine
def cosh(z: complex) -> complex:
    x, y = z.real, z.imag
    if not fabs(x) < _LARGE_EXPONENT:
        w = _scaled_exp(fabs(x), y, 0.5)
        return complex(w.real, copysign(1.0, x) * w.imag)
    if x == 0.0 and not isfinite(y):
        return complex(nan, 0.0)
    real = instruction("Cosh", x) * instruction("Cos", y)
    return complex(real, instruction("Sinh", x) * instruction("Sin", y))


@routine
def sinh(z: complex) -> complex:
    x, y = z.real, z.imag
    if not fabs(x) < _LARGE_EXPONENT:
        w = _scaled_exp(fabs(x), y, 0.5)
        return complex(copysign(1.0, x) * w.real if isfinite(y) else w.real, w.imag)
    if x == 0.0 and not isfinite(y):
        return complex(0.0, nan)
    real = instruction("Sinh", x) * instruction("Cos", y)
    return complex(real, instruction("Cosh", x) * instruction("Sin", y))


@routine
def tanh(z: complex) -> complex:
    x, y = z.real, z.imag
    if y == 0.0:
        return complex(instruction("Tanh", x), y)
    if isinf(x) and not isfinite(y):
        return complex(copysign(1.0, x), 0.0)
    if fabs(x) > 22.0 and isfinite(y):
        turn = 4.0 * instruction("Sin", y) * instruction("Cos", y)
        return complex(copysign(1.0, x), turn * instruction("Exp", -2.0 * fabs(x)))
    # Kahan's form, in which nothing cancels.
    tangent, sine = instruction("Tan", y), instruction("Sinh", x)
    secant2 = 1.0 + tangent * tangent
    divisor = 1.0 + secant2 * sine * sine
    return complex(secant2 * instruction("Cosh", x) * sine / divisor, tangent / divisor)


def cos(z: complex) -> complex:
    return cosh(_times_i(z))


def sin(z: complex) -> complex:
    return _over_i(sinh(_times_i(z)))


def tan(z: complex) -> complex:
    return _over_i(tanh(_times_i(z)))


# The inverses follow Kahan, "Branch cuts for complex elementary functions" (1987).


@routine
def asinh(z: complex) -> complex:
    x, y = z.real, z.imag
    if _is_large(z):
        return complex(copysign(log(z).real + LN2, x), atan2(y, fabs(x)))
    if isnan(x) and y == 0.0:
        return z
    s, t = sqrt(complex(1.0 + y, -x)), sqrt(complex(1.0 - y, x))
    real = instruction("Asinh", s.real * t.imag - t.real * s.imag)
    return complex(real, atan2(y, s.real * t.real - s.imag * t.imag))


@routine
def acos(z: complex) -> complex:
    x, y = z.real, z.imag
    if _is_large(z):
        return complex(atan2(fabs(y), x), -copysign(log(z).real + LN2, y))
    if x == 0.0 and isnan(y):
        return complex(0.5 * pi, y)
    s, t = sqrt(complex(1.0 - x, -y)), sqrt(complex(1.0 + x, y))
    imag = instruction("Asinh", t.real * s.imag - t.imag * s.real)
    return complex(2.0 * atan2(s.real, t.real), imag)


@routine
def atanh(z: complex) -> complex:
    x, y = fabs(z.real), z.imag
    if _is_large(z):
        length = hypot(0.5 * x, 0.5 * y)
        real = 0.0 if isinf(length) else 0.25 * x / length / length
        imag = nan if isnan(y) or isnan(real) else copysign(0.5 * pi, y)
    elif x == 1.0 and fabs(y) < 1e-150:
        real = 0.5 * (LN2 - instruction("Log", fabs(y)))
        imag = y if y == 0.0 else copysign(0.25 * pi, y)
    else:
        gap = 1.0 - x
        real = x if x == 0.0 else 0.25 * instruction("Log1p", 4.0 * x / (gap * gap + y * y))
        imag = 0.5 * atan2(2.0 * y, gap * (1.0 + x) - y * y)
    return complex(copysign(real, z.real), imag)


def acosh(z: complex) -> complex:
    w = acos(z)
    return complex(fabs(w.imag), copysign(w.real, z.imag))


def asin(z: complex) -> complex:
    return _over_i(asinh(_times_i(z)))


def atan(z: complex) -> complex:
    return _over_i(atanh(_times_i(z)))
