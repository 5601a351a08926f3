"""Python's number types, and the built-in functions on numbers."""

from typing import Any

from xvmlib.builtins import complexes
from xvmlib.builtins.operators import INFINITY, as_index
from xvmlib.machine import (
    compare,
    convert,
    has,
    instruction,
    is_constant,
    make_complex,
    natural,
    parse_float,
    parts,
    raw,
    refuse,
    round_decimal,
    routine,
    type_name,
    unsplit,
    wrong_type,
)


def is_real(x: Any) -> Any:
    name = type_name(x)
    return name in ("bool", "int", "float") or has(x, "type_name") and "complex" not in name


def _parsed(text: Any) -> Any:
    if not is_constant(text):
        refuse("strings are not data in xvm", "keep the number itself")
    number = parse_float(text)
    if number is None:
        raise ValueError(f"could not convert string to float: {text!r}")
    return number


class int:
    def __new__(cls, x: Any = 0) -> Any:
        if isinstance(x, str):
            refuse("strings are not data in xvm", "write the number itself")
        if not is_real(x):
            if not has(x, "__int__"):
                wrong_type(f"int() argument must be a real number, not '{type_name(x)}'")
            return x.__int__()
        if type_name(x) == "int":
            return x
        if "float" in type_name(x):
            if compare("!=", x, x):
                raise ValueError("cannot convert float NaN to integer")
            return instruction("ToInt", x)
        return raw(convert(x, "int64", False))

    @property
    def real(self) -> Any:
        return raw(self)

    @property
    def imag(self) -> Any:
        return 0

    def conjugate(self) -> Any:
        return raw(self)

    def bit_length(self: Any) -> Any:
        length, rest = 0, instruction("WrappingMul", self, -1 if self < 0 else 1)
        while rest != 0:
            length, rest = length + 1, instruction("Shr", rest, 1)
        return length

    def bit_count(self: Any) -> Any:
        ones, rest = 0, instruction("WrappingMul", self, -1 if self < 0 else 1)
        while rest != 0:
            ones, rest = ones + 1, rest & instruction("WrappingSub", rest, 1)
        return ones


class bool(int):
    @unsplit
    def __new__(cls, x: Any = False) -> Any:
        return not (not x)


class float:
    def __new__(cls, x: Any = 0.0) -> Any:
        if is_real(x):
            return raw(convert(x, "float64", False))
        if isinstance(x, str):
            return _parsed(x)
        if not has(x, "__float__"):
            wrong_type(f"float() argument must be a real number, not '{type_name(x)}'")
        return x.__float__()

    @property
    def real(self) -> Any:
        return self

    @property
    def imag(self) -> Any:
        return 0.0

    def conjugate(self) -> Any:
        return self

    def is_integer(self: Any) -> Any:
        return instruction("Floor", self) - raw(self) == 0.0


class complex:
    def __new__(cls, real: Any = 0.0, imag: Any = None) -> Any:
        if is_real(real) and (imag is None or is_real(imag)):
            return make_complex("complex", float(real), 0.0 if imag is None else float(imag))
        if "complex" not in type_name(real) and not is_real(real):
            wrong_type(f"complex() argument must be a number, not '{type_name(real)}'")
        if imag is None:
            return make_complex("complex", *parts(real))
        a, b = complex(real), complex(imag)
        return make_complex("complex", a.real - b.imag, b.real if is_real(real) else a.imag + b.real)

    @property
    def real(self) -> Any:
        return parts(self)[0]

    @property
    def imag(self) -> Any:
        return parts(self)[1]

    def conjugate(self) -> Any:
        return complexes.conjugate(self)

    def __bool__(self) -> Any:
        return parts(self)[0] != 0 or parts(self)[1] != 0


def abs(x: Any) -> Any:
    if type_name(x) in ("bool", "int"):
        return natural(instruction("Abs", x))
    if type_name(x) == "float":
        return instruction("Abs", x)
    if type_name(x) == "complex":
        return complexes.complex_abs(x)
    if not has(x, "__abs__"):
        wrong_type(f"bad operand type for abs(): '{type_name(x)}'")
    return x.__abs__()


def round(number: Any, ndigits: Any = None) -> Any:
    if has(number, "__round__"):
        return number.__round__() if ndigits is None else number.__round__(ndigits)
    if isinstance(number, int):
        return raw(number) if ndigits is None else _rounded_int(raw(number), as_index(ndigits))
    if not isinstance(number, float):
        wrong_type(f"type {type_name(number)} doesn't define __round__ method")
    if ndigits is None:
        return int(instruction("Round", number))
    rounded = round_decimal(raw(number), as_index(ndigits))
    if abs(rounded) == INFINITY and abs(number) < INFINITY:
        raise OverflowError("rounded value too large to represent")
    return rounded


def _rounded_int(number: Any, digits: Any) -> Any:
    if digits >= 0:
        return number
    unit = instruction("Pow", 10, -digits)
    whole, rest = number // unit, number % unit
    return (whole + (2 * rest > unit or 2 * rest == unit and whole % 2 == 1)) * unit


def divmod(a: Any, b: Any) -> Any:
    return a // b, a % b


def pow(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    if not all(isinstance(x, int) for x in (base, exp, mod)):
        wrong_type("pow() 3rd argument not allowed unless all arguments are integers")
    if mod == 0:
        raise ValueError("pow() 3rd argument cannot be 0")
    size = abs(mod)
    return _modular_power(base % size if exp >= 0 else _inverse(base, size), abs(exp), size) % mod


@routine
def _modular_power(base: Any, exponent: Any, modulus: Any) -> Any:
    result = 1
    while exponent != 0:
        if exponent & 1:
            result = _modular_product(result, base, modulus)
        base, exponent = _modular_product(base, base, modulus), exponent >> 1
    return result


def _modular_product(a: Any, b: Any, modulus: Any) -> Any:
    if instruction("MulHighUnsigned", a, b) == 0:
        return instruction("ModUnsigned", instruction("WrappingMul", a, b), modulus)
    product = 0
    while b != 0:
        if b & 1:
            product = instruction("ModUnsigned", instruction("WrappingAdd", product, a), modulus)
        a, b = instruction("ModUnsigned", instruction("Shl", a, 1), modulus), b >> 1
    return product


@routine
def _inverse(number: Any, modulus: Any) -> Any:
    a, b, x, y = number % modulus, modulus, 1, 0
    while b != 0:
        a, b, x, y = b, a % b, y, x - a // b * y
    if a != 1:
        raise ValueError("base is not invertible for the given modulus")
    return x % modulus
