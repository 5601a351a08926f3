"""`hash`, with CPython's numbers. Dicts and sets use a quicker function of their own."""

import math
from typing import Any

import numpy as np

from xvmlib.machine import has, instruction, refuse, type_name

# A number's hash is its value modulo this prime.
MODULUS = 2**61 - 1
# The primes of xxHash, as signed ints.
PRIME_1 = -7046029288634856825
PRIME_2 = -4417276706812531889
PRIME_5 = 2870177450012600261


def _rotated(bits: int, places: int, width: int) -> int:
    return instruction("Shl", bits, places) | instruction("Shr", bits, width - places)


def _signed(residue: int, is_negative: bool) -> int:
    """CPython keeps -1 for errors."""
    if not is_negative:
        return residue
    return -2 if residue == 1 else -residue


def _float_hash(x: float) -> int:
    if math.isnan(x):
        raise ValueError("the hash of NaN is its address in CPython")
    if math.isinf(x):
        return _signed(314159, x < 0.0)
    fraction, exponent = math.frexp(abs(x))
    # Modulo this prime, doubling rotates the bits.
    residue = _rotated(int(math.ldexp(fraction, 53)), (exponent - 53) % 61, 61) & MODULUS
    return _signed(residue, x < 0.0)


def _tuple_hash(items: Any) -> int:
    total = PRIME_5
    for item in items:
        total = instruction("WrappingAdd", total, instruction("WrappingMul", hash(item), PRIME_2))
        total = instruction("WrappingMul", _rotated(total, 31, 64), PRIME_1)
    total = instruction("WrappingAdd", total, len(items) ^ PRIME_5 ^ 3527539)
    return 1546275796 if total == -1 else total


def hash(value: Any, /) -> int:
    if isinstance(value, (int, np.integer, np.bool_)):
        return _signed(abs(instruction("Mod", int(value), MODULUS)), int(value) < 0)
    if isinstance(value, (float, np.floating)):
        return _float_hash(float(value))
    if isinstance(value, tuple):
        return _tuple_hash(value)
    if not has(value, "__hash__"):
        refuse(
            f"the hash of a '{type_name(value)}' is not available in xvm",
            "hash a number or a tuple of numbers",
        )
    own = value.__hash__()
    return -2 if own == -1 else own
