"""The operators on complex scalars, Python's and NumPy's, and how Python's are printed."""

from typing import Any

from xvmlib.builtins.text import show_value

from xvmlib import cmath, math
from xvmlib.cmath import kernels
from xvmlib.machine import (
    convert,
    instruction,
    is_constant,
    make_complex,
    parts,
    promote,
    refuse,
    routine,
    show,
    type_name,
    wrong_type,
)

_ORDERINGS = ("<", "<=", ">", ">=")


def _name(x: Any) -> str:
    return type_name(x).removeprefix("numpy.")


def _is_numpy(x: Any) -> bool:
    return type_name(x).startswith("numpy.")


def _of_type(name: str, real: Any, imag: Any) -> Any:
    if name == "complex":
        return make_complex(name, float(real), float(imag))
    part = "float32" if name == "complex64" else "float64"
    return make_complex(name, convert(real, part, False), convert(imag, part, False))


def _converted(name: str, x: Any) -> Any:
    if _name(x).startswith("complex"):
        return _of_type(name, *parts(x))
    return _of_type(name, x, 0.0)


def _result_name(op: str, a: Any, b: Any) -> str:
    # A `float64` is a `float`, so a Python complex on its left does not hand the operation over.
    is_float = type_name(b) == "numpy.float64" and op not in _ORDERINGS
    if not _is_numpy(a) and (not _is_numpy(b) or is_float):
        return "complex"
    return promote(_name(a), _name(b))


def complex_binary(op: str, a: Any, b: Any) -> Any:
    name = _result_name(op, a, b)
    if name == "complex" and op in ("==", "!="):
        # An int is compared exactly.
        is_equal = bool(a.real == b.real and a.imag == b.imag)
        return is_equal if op == "==" else not is_equal
    z, w = _converted(name, a), _converted(name, b)
    if op == "+":
        return make_complex(name, z.real + w.real, z.imag + w.imag)
    if op == "-":
        return make_complex(name, z.real - w.real, z.imag - w.imag)
    if op == "*":
        real = z.real * w.real - z.imag * w.imag
        return make_complex(name, real, z.real * w.imag + z.imag * w.real)
    if op == "/":
        return _quotient(name, z, w)
    if op == "**":
        is_square = is_constant(b) and b == 2
        if name == "complex":
            return _without_overflow((1 + 0j) * (z * z) if is_square else _python_power(z, w))
        return z * z if is_square else _numpy_power(z, w)
    if op == "==":
        return (z.real == w.real) & (z.imag == w.imag)
    if op == "!=":
        return (z.real != w.real) | (z.imag != w.imag)
    if op not in _ORDERINGS:
        wrong_type(f"unsupported operand type(s) for {op}: '{type_name(a)}' and '{type_name(b)}'")
    if name == "complex":
        wrong_type(
            f"'{op}' not supported between instances of '{type_name(a)}' and '{type_name(b)}'",
            "compare abs() or .real",
        )
    if op in (">", ">="):
        z, w = w, z
    breaks_tie = z.imag < w.imag if op in ("<", ">") else z.imag <= w.imag
    return (z.real < w.real) | ((z.real == w.real) & breaks_tie)


def _quotient(name: str, z: Any, w: Any) -> Any:
    """Smith's method, which squares nothing."""
    if w.real == 0.0 and w.imag == 0.0:
        if name == "complex":
            raise ZeroDivisionError("complex division by zero")
        return make_complex(name, z.real / 0.0, z.imag / 0.0)
    if abs(w.real) >= abs(w.imag):
        ratio = w.imag / w.real
        divisor = w.real + w.imag * ratio
        real, imag = z.real + z.imag * ratio, z.imag - z.real * ratio
    else:
        # The divisor is zero only beside a NaN, where Python must not raise.
        ratio = w.real if w.imag == 0.0 else w.real / w.imag
        divisor = w.real * ratio + w.imag
        real, imag = z.real * ratio + z.imag, z.imag * ratio - z.real
    if name == "complex":
        return make_complex(name, real / divisor, imag / divisor)
    scale = 1.0 / divisor
    return make_complex(name, real * scale, imag * scale)


def _is_whole(w: Any, limit: float) -> bool:
    return w.imag == 0.0 and abs(w.real) <= limit and w.real == instruction("Floor", w.real)


def _by_squaring(z: Any, exponent: int) -> Any:
    result = _converted(_name(z), 1.0)
    while exponent > 0:
        if exponent & 1:
            result = result * z
        z = z * z
        exponent >>= 1
    return result


def _without_overflow(power: complex) -> complex:
    if cmath.isinf(power):
        raise OverflowError("complex exponentiation")
    return power


@routine
def _python_power(z: complex, w: complex) -> complex:
    if _is_whole(w, 100.0):
        power = _by_squaring(z, int(abs(w.real)))
        if w.real >= 0.0:
            return power
        if power != 0.0:
            return 1.0 / power
    elif z != 0.0:
        length, angle = math.hypot(z.real, z.imag), cmath.phase(z)
        scale, turn = instruction("Pow", length, w.real), angle * w.real
        if w.imag != 0.0:
            scale = instruction("Div", scale, instruction("Exp", angle * w.imag))
            turn += w.imag * instruction("Log", length)
        # CPython takes any domain error for the one below.
        if not math.isinf(turn):
            return complex(scale * instruction("Cos", turn), scale * instruction("Sin", turn))
    elif w.imag == 0.0 and not w.real < 0.0:
        return 0j
    raise ZeroDivisionError("0.0 to a negative or complex power")


@routine
def _numpy_power(z: Any, w: Any) -> Any:
    name = _name(z)
    if z == 0.0 and w != 0.0:
        part = 0.0 if w.real > 0.0 else math.nan
        return _of_type(name, part, part)
    if not _is_whole(w, 99.0):
        return _converted(name, kernels.exp(complex(w) * kernels.log(complex(z))))
    exponent = int(w.real)
    # Starting from one would change infinities and the signs of zeros.
    if 1 <= exponent <= 3:
        return z if exponent == 1 else z * z if exponent == 2 else z * (z * z)
    power = _by_squaring(z, abs(exponent))
    return 1.0 / power if exponent < 0 else power


def complex_abs(z: Any) -> Any:
    length = math.hypot(z.real, z.imag)
    if _is_numpy(z):
        return convert(length, _name(z.real), False)
    if length == math.inf and cmath.isfinite(z):
        raise OverflowError("absolute value too large")
    return length


def complex_neg(z: Any) -> Any:
    return make_complex(_name(z), -z.real, -z.imag)


def conjugate(z: Any) -> Any:
    return make_complex(_name(z), z.real, -z.imag)


def _show_part(x: float) -> None:
    if abs(x) < 1e16 and x == instruction("Floor", x):
        show("{:.0f}", x)
    else:
        show_value(x, True)


@routine
def show_complex(z: complex) -> None:
    has_real = z.real != 0.0 or math.copysign(1.0, z.real) < 0.0
    if has_real:
        show("(")
        _show_part(z.real)
        if math.copysign(1.0, z.imag) > 0.0:
            show("+")
    _show_part(z.imag)
    show("j")
    if has_real:
        show(")")


def show_complex_formatted(z: Any, spec: str) -> None:
    sign = spec[:1] if spec[:1] in ("+", "-", " ") else ""
    rest = spec[len(sign) :]
    has_only_precision = len(rest) == 1 or (rest[:1] == "." and rest[1:-1].isdigit())
    if not has_only_precision or rest[-1:] not in ("e", "E", "f", "F", "g", "G"):
        refuse(
            f"the format '{spec}' is not supported for a complex number",
            "use a precision and a type, as in '.3f', or format .real and .imag",
        )
    show("{:" + spec + "}{:+" + rest + "}j", float(z.real), float(z.imag))
