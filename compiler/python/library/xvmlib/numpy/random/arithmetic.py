"""Arithmetic that never raises: on 64-bit words, and on floats as C does it."""

from xvmlib.machine import instruction

MASK_32 = 0xFFFFFFFF
LARGEST_INT = 0x7FFFFFFFFFFFFFFF
TWO_TO_63 = 9223372036854775808.0
GOLDEN_RATIO = -0x61C8864680B583EB
PI = 3.141592653589793


def add(a: int, b: int) -> int:
    return instruction("WrappingAdd", a, b)


def subtract(a: int, b: int) -> int:
    return instruction("WrappingSub", a, b)


def multiply(a: int, b: int) -> int:
    return instruction("WrappingMul", a, b)


def multiply_high(a: int, b: int) -> int:
    return instruction("MulHighUnsigned", a, b)


def shift_left(word: int, count: int) -> int:
    return instruction("Shl", word, count)


def shift_right(word: int, count: int) -> int:
    return instruction("Shr", word, count)


def covering_mask(word: int) -> int:
    """Sets every bit below the highest that is set."""
    for count in (1, 2, 4, 8, 16, 32):
        word |= shift_right(word, count)
    return word


def scramble(word: int) -> int:
    """SplitMix64's output function."""
    word = multiply(word ^ shift_right(word, 30), -0x40A7B892E31B1A47)
    word = multiply(word ^ shift_right(word, 27), -0x6B2FB644ECCEEE15)
    return word ^ shift_right(word, 31)


def divide(a: float, b: float) -> float:
    return instruction("Div", float(a), float(b))


def power(base: float, exponent: float) -> float:
    return instruction("Pow", base, exponent)


def sqrt(x: float) -> float:
    return instruction("Sqrt", x)


def exp(x: float) -> float:
    return instruction("Exp", x)


def expm1(x: float) -> float:
    return instruction("Expm1", x)


def log(x: float) -> float:
    return instruction("Log", x)


def log1p(x: float) -> float:
    return instruction("Log1p", x)


def floor(x: float) -> float:
    return instruction("Floor", x)


def rounded(x: float, precision: str) -> float:
    """To `float32` or `float64`."""
    return instruction("ToSingle", x) if precision == "float32" else x
