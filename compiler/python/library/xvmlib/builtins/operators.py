"""The operators on real scalars that need more than an instruction. The compiler has the others."""

from typing import Any

from xvmlib.machine import (
    compare,
    convert,
    has,
    instruction,
    is_below,
    is_constant,
    is_natural,
    is_wrapping,
    natural,
    raw,
    record,
    routine,
    type_name,
    typed,
    unsplit,
    wrong_type,
)
from xvmlib.numpy.dtypes import result_type

# Every int up to this is a float too.
EXACT = 1 << 53
INFINITY = 1e999
MAX_PRODUCTS = 14
SMALLEST = -9223372036854775807 - 1


@record
class Wrapping:
    __wraps__ = True


def _is_numpy(a: Any, b: Any) -> bool:
    return "numpy" in type_name(a) or "numpy" in type_name(b)


@unsplit
def _double(x: Any) -> Any:
    return instruction("ToDouble", x)


def _is_exact(n: int) -> bool:
    return -EXACT <= n <= EXACT


def _in_common(a: Any, b: Any) -> tuple[Any, Any, Any]:
    """The bits of both in NumPy's type for them, and that type."""
    dtype = result_type(a, b)
    if dtype.kind == "b":
        dtype = result_type(dtype, convert(0, "int8", False))
    return raw(convert(a, dtype.name, False)), raw(convert(b, dtype.name, False)), dtype


@unsplit
def truediv(a: Any, b: Any) -> Any:
    if compare("==", b, 0):
        are_ints = isinstance(a, int) and isinstance(b, int)
        raise ZeroDivisionError("division by zero" if are_ints else "float division by zero")
    x, y = _double(a), _double(b)
    if isinstance(a, int) and isinstance(b, int):
        top, bottom = instruction("ToInt", a), instruction("ToInt", b)
        if not _is_exact(top) or not _is_exact(bottom):
            return _long_quotient(top, bottom)
    return instruction("Div", x, y)


@routine
def _long_quotient(a: int, b: int) -> Any:
    """Rounded once, where the operands would each be rounded as floats."""
    sign = -1.0 if (a < 0) != (b < 0) else 1.0
    if a == 0:
        return 0.0 * sign
    top = instruction("WrappingMul", a, -1 if a < 0 else 1)
    bottom = instruction("WrappingMul", b, -1 if b < 0 else 1)
    digits, rest, scale = instruction("DivUnsigned", top, bottom), instruction("ModUnsigned", top, bottom), 0
    while is_below(digits, 1 << 56):
        digits, rest, scale = 2 * digits, instruction("Shl", rest, 1), scale - 1
        if not is_below(rest, bottom):
            digits, rest = digits + 1, instruction("WrappingSub", rest, bottom)
    rounded = raw(convert(typed("uint64", digits | int(rest != 0)), "float64", False))
    return sign * instruction("Ldexp", rounded, scale)


def floordiv(a: Any, b: Any) -> Any:
    if not _is_numpy(a, b):
        if "float" in type_name(a) + type_name(b) and b == 0:
            raise ZeroDivisionError("float floor division by zero")
        whole = instruction("FloorDiv", a, b)
        return natural(whole) if is_natural(a) and is_natural(b) else whole
    x, y, dtype = _in_common(a, b)
    if dtype.kind == "f":
        return convert(instruction("FloorDiv", x, y), dtype.name, False)
    if y == 0:
        return typed(dtype.name, 0)
    if dtype.name == "uint64":
        return typed(dtype.name, instruction("DivUnsigned", x, y))
    if is_wrapping() and dtype.name == "int64" and y == -1:
        return typed(dtype.name, instruction("WrappingMul", x, -1))
    return convert(instruction("FloorDiv", x, y), dtype.name, is_wrapping())


def mod(a: Any, b: Any) -> Any:
    if not _is_numpy(a, b):
        if "float" in type_name(a) + type_name(b):
            if b == 0:
                raise ZeroDivisionError("float modulo")
            return instruction("FloorMod", a, b)
        rest = instruction("FloorMod", a, b)
        return natural(rest) if is_natural(b) else rest
    x, y, dtype = _in_common(a, b)
    if dtype.kind == "f":
        return convert(instruction("FloorMod", x, y), dtype.name, False)
    if y == 0:
        return typed(dtype.name, 0)
    return typed(dtype.name, instruction("ModUnsigned" if dtype.name == "uint64" else "FloorMod", x, y))


def pow(a: Any, b: Any) -> Any:
    if _is_numpy(a, b):
        return _numpy_power(a, b)
    if isinstance(a, int) and isinstance(b, int) and b >= 0:
        return a * a if is_constant(b) and b == 2 else instruction("Pow", a, b)
    x, y = _double(a), _double(b)
    result = real_power(x, y)
    if not instruction("Abs", result) < INFINITY:
        _check_power(x, y, result)
    return result


def real_power(x: float, y: float) -> float:
    """A small constant exponent takes a few products, which are far quicker and differ only in the last bits."""
    if is_constant(y) and not is_constant(x) and 0.0 < instruction("Abs", y) <= MAX_PRODUCTS:
        halves = instruction("ToInt", 2.0 * instruction("Abs", y))
        if halves == 2.0 * instruction("Abs", y):
            product = _product(x, halves)
            if y > 0.0 and halves % 2 == 0:
                return product
            # Zeros, infinities and what is near them have rules of their own.
            if instruction("Abs", product) > 1e-300 and instruction("Abs", product) < 1e300:
                return product if y > 0.0 else instruction("Div", 1.0, product)
    return instruction("Pow", x, y)


def _product(x: float, halves: int) -> float:
    if halves <= 2:
        return x if halves == 2 else instruction("Sqrt", x)
    if halves % 4 != 0:
        last = 1 if halves % 2 == 1 else 2
        return _product(x, halves - last) * _product(x, last)
    root = _product(x, halves // 2)
    return root * root


def _check_power(x: float, y: float, result: float) -> None:
    if instruction("Abs", x) < INFINITY and instruction("Abs", y) < INFINITY:
        if x == 0.0:
            raise ZeroDivisionError("0.0 cannot be raised to a negative power")
        if result != result:
            raise ValueError(
                "a negative float to a fractional power is complex; write complex(x) ** y for that"
            )
        raise OverflowError("(34, 'Numerical result out of range')")


def _numpy_power(a: Any, b: Any) -> Any:
    x, y, dtype = _in_common(a, b)
    if dtype.kind == "f":
        return convert(real_power(x, y), dtype.name, False)
    if dtype.kind == "i" and y < 0:
        raise ValueError("Integers to negative integer powers are not allowed.")
    # NumPy gives no warning here, even for scalars.
    if is_constant(y) and y == 2:
        return convert(instruction("WrappingMul", x, x), dtype.name, True)
    result = 1
    while y != 0:
        if y & 1:
            result = instruction("WrappingMul", result, x)
        x, y = instruction("WrappingMul", x, x), instruction("Shr", y, 1)
    return convert(result, dtype.name, True)


def _check_shift(op: str, a: Any, b: Any) -> None:
    is_float = "float" in type_name(a) + type_name(b)
    if is_float or _is_numpy(a, b) and result_type(a, b).kind == "f":
        wrong_type(f"unsupported operand type(s) for {op}: '{type_name(a)}' and '{type_name(b)}'")
    if not _is_numpy(a, b) and b < 0:
        raise ValueError("negative shift count")


def lshift(a: Any, b: Any) -> Any:
    _check_shift("<<", a, b)
    if _is_numpy(a, b):
        x, y, dtype = _in_common(a, b)
        return convert(instruction("Shl", x, y) if is_below(y, 64) else 0, dtype.name, True)
    places = instruction("Min", b, 63)
    shifted = instruction("Shl", a, places)
    if instruction("Sar", shifted, places) != a or b > 63 and a != 0:
        raise OverflowError("the result does not fit in 64 bits")
    return shifted


def rshift(a: Any, b: Any) -> Any:
    _check_shift(">>", a, b)
    if not _is_numpy(a, b):
        shifted = instruction("Sar", a, instruction("Min", b, 63))
        return natural(shifted) if is_natural(a) else shifted
    x, y, dtype = _in_common(a, b)
    if dtype.kind == "u":
        return typed(dtype.name, instruction("Shr", x, y) if is_below(y, 64) else 0)
    return typed(dtype.name, instruction("Sar", x, y if is_below(y, 64) else 63))


@unsplit
def compare_mixed(op: str, a: Any, b: Any) -> Any:
    """An int with a float, exactly."""
    if instruction("Abs", _double(a)) >= _double(EXACT):
        return compare(op, _difference(a, b), 0.0)
    return compare(op, a, b)


@routine
def _difference(a: Any, b: Any) -> Any:
    """A float with the sign of `a - b`."""
    x, y = _double(a), _double(b)
    if x != y:
        return x - y
    if x >= -_double(SMALLEST):
        return _double(int(isinstance(a, float)) - int(isinstance(b, float)))
    if x == -INFINITY or isinstance(a, float) and isinstance(b, float):
        return 0.0
    return _double(instruction("ToInt", a) - instruction("ToInt", b))


def compare_signs(op: str, a: Any, b: Any) -> Any:
    """A `uint64` with a signed int."""
    if raw(a) < 0 or raw(b) < 0:
        return compare(op, 1, 0) if type_name(a) == "numpy.uint64" else compare(op, 0, 1)
    return compare(op, a, b)


def as_index(x: Any) -> int:
    """A Python int for an int of any type."""
    if isinstance(x, int) or "numpy.int" in type_name(x) or "numpy.uint" in type_name(x):
        return raw(convert(x, "int64", False))
    if has(x, "__index__"):
        return as_index(x.__index__())
    wrong_type(
        f"'{type_name(x)}' object cannot be interpreted as an integer",
        "convert it with `int(…)`, or divide with `//`" if "float" in type_name(x) else "",
    )
