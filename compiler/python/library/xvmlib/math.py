"""The `math` module: the machine's functions of floats, with CPython's exceptions."""

from typing import Any

from xvmlib.machine import instruction, lazy, routine, type_name, wrong_type

pi = 3.141592653589793
tau = 6.283185307179586
e = 2.718281828459045
inf = 1e999
nan = inf - inf


def _real(x: Any) -> float:
    if isinstance(x, str):
        wrong_type("must be real number, not str")
    return float(x)


def as_integer(n: Any) -> int:
    name = type_name(n)
    if not (isinstance(n, int) or "numpy.int" in name or "numpy.uint" in name):
        wrong_type(f"'{name}' object cannot be interpreted as an integer", "convert it with int()")
    return int(n)


def _check_domain(is_outside: bool) -> None:
    if is_outside:
        raise ValueError("math domain error")


def _in_range(result: float, x: float) -> float:
    if isinf(result) and isfinite(x):
        raise OverflowError("math range error")
    return result


# Kinds of floats, and their parts


def isnan(x: Any, /) -> bool:
    x = _real(x)
    return x != x  # noqa: PLR0124


def isinf(x: Any, /) -> bool:
    return fabs(x) == inf


def isfinite(x: Any, /) -> bool:
    return fabs(x) < inf


def isclose(a: Any, b: Any, *, rel_tol: Any = 1e-09, abs_tol: Any = 0.0) -> bool:
    a, b, rel_tol, abs_tol = _real(a), _real(b), _real(rel_tol), _real(abs_tol)
    if rel_tol < 0.0 or abs_tol < 0.0:
        raise ValueError("tolerances must be non-negative")
    if a == b or isinf(a) or isinf(b):
        return a == b
    gap = fabs(a - b)
    return gap <= fabs(rel_tol * a) or gap <= fabs(rel_tol * b) or gap <= abs_tol


def fabs(x: Any, /) -> float:
    return instruction("Abs", _real(x))


def copysign(x: Any, y: Any, /) -> float:
    return instruction("CopySign", _real(x), _real(y))


def nextafter(x: Any, y: Any, /) -> float:
    return instruction("NextAfter", _real(x), _real(y))


def ulp(x: Any, /) -> float:
    exponent = instruction("Max", instruction("Logb", _real(x)), -1022.0)
    return instruction("Ldexp", 1.0, exponent - 52.0)


def frexp(x: Any, /) -> tuple[float, int]:
    x = _real(x)
    if x == 0.0 or not isfinite(x):
        return x, 0
    exponent = instruction("Logb", x) + 1.0
    return instruction("Ldexp", x, -exponent), int(exponent)


def ldexp(x: Any, i: Any, /) -> float:
    if not isinstance(i, int):
        wrong_type("Expected an int as second argument to ldexp.", "convert it with int()")
    x = _real(x)
    return _in_range(instruction("Ldexp", x, float(i)), x)


def modf(x: Any, /) -> tuple[float, float]:
    x = _real(x)
    whole = instruction("Trunc", x)
    return copysign(0.0 if x == whole else x - whole, x), whole


def floor(x: Any, /) -> int:
    return int(x if isinstance(x, int) else instruction("Floor", _real(x)))


def ceil(x: Any, /) -> int:
    return int(x if isinstance(x, int) else instruction("Ceil", _real(x)))


def trunc(x: Any, /) -> int:
    if type_name(x) not in ("bool", "int", "float", "numpy.float64"):
        wrong_type(f"type {type_name(x)} doesn't define __trunc__ method", "use int()")
    return int(x)


def fmod(x: Any, y: Any, /) -> float:
    x, y = _real(x), _real(y)
    result = instruction("Mod", x, y)
    _check_domain(isnan(result) and not isnan(x) and not isnan(y))
    return result


def remainder(x: Any, y: Any, /) -> float:
    x, y = _real(x), fabs(y)
    below = fmod(fabs(x), y)
    above = y - below
    # A tie goes to the even quotient.
    goes_up = above < below or (above == below and fmod(fabs(x), 2.0 * y) > y)
    return copysign(1.0, x) * (-above if goes_up else below)


# Powers and logarithms


def sqrt(x: Any, /) -> float:
    x = _real(x)
    _check_domain(x < 0.0)
    return instruction("Sqrt", x)


def cbrt(x: Any, /) -> float:
    return instruction("Cbrt", _real(x))


def pow(x: Any, y: Any, /) -> float:
    x, y = _real(x), _real(y)
    result = instruction("Pow", x, y)
    if not isfinite(result) and isfinite(x) and isfinite(y):
        _check_domain(isnan(result) or x == 0.0)
        raise OverflowError("math range error")
    return result


def _growing(name: str, x: Any) -> float:
    x = _real(x)
    return _in_range(instruction(name, x), x)


def exp(x: Any, /) -> float:
    return _growing("Exp", x)


def exp2(x: Any, /) -> float:
    return _growing("Exp2", x)


def expm1(x: Any, /) -> float:
    return _growing("Expm1", x)


def _above(bound: float, name: str, x: Any) -> float:
    x = _real(x)
    _check_domain(x <= bound)
    return instruction(name, x)


def log(x: Any, base: Any = None, /) -> float:
    if base is None:
        return _above(0.0, "Log", x)
    return _above(0.0, "Log", x) / _above(0.0, "Log", base)


def log2(x: Any, /) -> float:
    return _above(0.0, "Log2", x)


def log10(x: Any, /) -> float:
    return _above(0.0, "Log10", x)


def log1p(x: Any, /) -> float:
    return _above(-1.0, "Log1p", x)


# Angles


def _periodic(name: str, x: Any) -> float:
    x = _real(x)
    _check_domain(isinf(x))
    return instruction(name, x)


def sin(x: Any, /) -> float:
    return _periodic("Sin", x)


def cos(x: Any, /) -> float:
    return _periodic("Cos", x)


def tan(x: Any, /) -> float:
    return _periodic("Tan", x)


def asin(x: Any, /) -> float:
    _check_domain(fabs(x) > 1.0)
    return instruction("Asin", _real(x))


def acos(x: Any, /) -> float:
    _check_domain(fabs(x) > 1.0)
    return instruction("Acos", _real(x))


def atan(x: Any, /) -> float:
    return instruction("Atan", _real(x))


def atan2(y: Any, x: Any, /) -> float:
    return instruction("Atan2", _real(y), _real(x))


def degrees(x: Any, /) -> float:
    return _real(x) * (180.0 / pi)


def radians(x: Any, /) -> float:
    return _real(x) * (pi / 180.0)


def hypot(*coordinates: Any) -> float:
    if len(coordinates) == 2:
        return instruction("Hypot", _real(coordinates[0]), _real(coordinates[1]))
    return dist(coordinates, (0.0,) * len(coordinates))


def dist(p: Any, q: Any, /) -> float:
    if len(p) != len(q):
        raise ValueError("both points must have the same number of dimensions")
    squares = 0.0
    for a, b in zip(p, q):
        gap = _real(a) - _real(b)
        squares += gap * gap
    if 1e-280 < squares < inf:
        return instruction("Sqrt", squares)
    # The squares may have overflowed or lost digits.
    length = 0.0
    for a, b in zip(p, q):
        length = instruction("Hypot", length, _real(a) - _real(b))
    return length


# Hyperbolic and special functions


def sinh(x: Any, /) -> float:
    return _growing("Sinh", x)


def cosh(x: Any, /) -> float:
    return _growing("Cosh", x)


def tanh(x: Any, /) -> float:
    return instruction("Tanh", _real(x))


def asinh(x: Any, /) -> float:
    return instruction("Asinh", _real(x))


def acosh(x: Any, /) -> float:
    _check_domain(_real(x) < 1.0)
    return instruction("Acosh", _real(x))


def atanh(x: Any, /) -> float:
    _check_domain(fabs(x) >= 1.0)
    return instruction("Atanh", _real(x))


def erf(x: Any, /) -> float:
    return instruction("Erf", _real(x))


def erfc(x: Any, /) -> float:
    return instruction("Erfc", _real(x))


def _is_pole(x: float) -> bool:
    return x <= 0.0 and x == instruction("Floor", x)


def gamma(x: Any, /) -> float:
    _check_domain(_is_pole(_real(x)))
    return _growing("Gamma", x)


def lgamma(x: Any, /) -> float:
    _check_domain(_is_pole(_real(x)) and isfinite(x))
    return _growing("LogGamma", x)


# Sums and products


@lazy
def prod(iterable: Any, /, *, start: Any = 1) -> Any:
    for x in iterable:
        start = start * x
    return start


@lazy
def fsum(seq: Any, /) -> float:
    partials = [0.0]
    infinities = 0.0
    has_nan = False
    for item in seq:
        x = _real(item)
        if isfinite(x):
            _add_exactly(partials, x)
            continue
        partials.clear()
        if isnan(x):
            has_nan = True
        else:
            infinities += x
    if isnan(infinities):
        raise ValueError("-inf + inf in fsum")
    if has_nan:
        return nan
    return infinities if infinities != 0.0 else _rounded_sum(partials)


@routine
def _add_exactly(partials: list[float], x: float) -> None:
    """Shewchuk's expansion: floats in rising magnitude whose digits do not overlap."""
    count = 0
    for k in range(len(partials)):
        y = partials[k]
        total = x + y
        error = y - (total - x) if fabs(x) >= fabs(y) else x - (total - y)
        if error != 0.0:
            partials[count] = error
            count += 1
        x = total
    if not isfinite(x):
        raise OverflowError("intermediate overflow in fsum")
    while len(partials) > count:
        partials.pop()
    if x != 0.0:
        partials.append(x)


@routine
def _rounded_sum(partials: list[float]) -> float:
    total = error = 0.0
    while partials and error == 0.0:
        x = partials.pop()
        error = x - ((total + x) - total)
        total += x
    # What looked like a tie is none if the rest lies on the same side.
    if partials and (error < 0.0) == (partials[-1] < 0.0):
        neighbour = total + 2.0 * error
        if neighbour - total == 2.0 * error:
            return neighbour
    return total


# Integers


def isqrt(n: Any, /) -> int:
    n = as_integer(n)
    if n < 0:
        raise ValueError("isqrt() argument must be nonnegative")
    root = int(instruction("Sqrt", float(n)))
    # Rounding a large n to a float may carry it up to a square.
    return root - 1 if root * root > n else root


def gcd(*integers: Any) -> int:
    a = 0
    for n in integers:
        b = as_integer(n)
        while b != 0:
            a, b = b, instruction("Mod", a, b)
    return abs(a)


def lcm(*integers: Any) -> int:
    multiple = 1
    for n in integers:
        b = as_integer(n)
        multiple = 0 if b == 0 else abs(multiple // gcd(multiple, b) * b)
    return multiple


def factorial(n: Any, /) -> int:
    n = as_integer(n)
    if n < 0:
        raise ValueError("factorial() not defined for negative values")
    return perm(n, n)


def _counts(n: Any, k: Any) -> tuple[int, int]:
    n, k = as_integer(n), as_integer(k)
    if n < 0:
        raise ValueError("n must be a non-negative integer")
    if k < 0:
        raise ValueError("k must be a non-negative integer")
    return n, k


def perm(n: Any, k: Any = None, /) -> int:
    if k is None:
        return factorial(n)
    n, k = _counts(n, k)
    if k > n:
        return 0
    ways = 1
    for taken in range(k):
        ways *= n - taken
    return ways


@routine
def comb(n: Any, k: Any, /) -> int:
    n, k = _counts(n, k)
    if k > n:
        return 0
    ways = 1
    for taken in range(min(k, n - k)):
        # Dividing first keeps each product within the result.
        whole, rest = divmod(ways, taken + 1)
        ways = whole * (n - taken) + rest * (n - taken) // (taken + 1)
    return ways
