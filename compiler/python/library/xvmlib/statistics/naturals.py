"""Natural numbers of any size, as lists of digits from the lowest, with no zero at the top."""

import math

from xvmlib.machine import routine

DIGIT_BITS = 30
DIGIT_MASK = 2**DIGIT_BITS - 1
# A float's 53 bits, and enough below them to round by.
ROOT_BITS = 57


@routine
def add_at(digits: list[int], amount: int, shift: int) -> None:
    """Adds `amount * 2**shift`. The amount may be negative if the sum is not."""
    place, bits = divmod(shift, DIGIT_BITS)
    carry = 0
    while amount != 0 or carry != 0:
        while place >= len(digits):
            digits.append(0)
        rest, part = divmod(amount, 2**DIGIT_BITS) if amount != -1 else (0, -1)
        carry += digits[place] + part * (1 << bits)
        digits[place] = carry & DIGIT_MASK
        amount, carry, place = rest, carry >> DIGIT_BITS, place + 1
    while digits and digits[-1] == 0:
        digits.pop()


def natural_of(amount: int, shift: int = 0) -> list[int]:
    digits: list[int] = []
    add_at(digits, amount, shift)
    return digits


@routine
def add_product(total: list[int], first: list[int], second: list[int], sign: int) -> None:
    for i, a in enumerate(first):
        for j, b in enumerate(second):
            if a != 0 and b != 0:
                add_at(total, sign * a * b, (i + j) * DIGIT_BITS)


def product(first: list[int], second: list[int]) -> list[int]:
    total: list[int] = []
    add_product(total, first, second, 1)
    return total


@routine
def compare(first: list[int], second: list[int]) -> int:
    """Has the sign of their difference."""
    if len(first) != len(second):
        return len(first) - len(second)
    for place in range(len(first) - 1, -1, -1):
        if first[place] != second[place]:
            return first[place] - second[place]
    return 0


def _bit_length(digits: list[int]) -> int:
    return (len(digits) - 1) * DIGIT_BITS + digits[-1].bit_length()


@routine
def truncated_root(top: list[int], bottom: list[int], degree: int, shift: int) -> tuple[int, bool]:
    """The whole part of `(top / bottom) ** (1 / degree) / 2**shift`, and whether that is all."""
    top = product(top, natural_of(1, max(-shift * degree, 0)))
    bottom = product(bottom, natural_of(1, max(shift * degree, 0)))
    root, is_exact = 0, len(top) == 0
    for bit in range(62, -1, -1):
        trial, power = natural_of(root | 1 << bit), bottom
        for _ in range(degree):
            power = product(power, trial)
        order = compare(power, top)
        if order <= 0:
            root, is_exact = root | 1 << bit, order == 0
    return root, is_exact


@routine
def rounded_root(top: list[int], bottom: list[int], degree: int, exponent: int) -> float:
    """The float nearest to `(top / bottom) ** (1 / degree) * 2**exponent`."""
    if len(top) == 0:
        return 0.0
    shift = (_bit_length(top) - _bit_length(bottom)) // degree - ROOT_BITS
    root, is_exact = truncated_root(top, bottom, degree, shift)
    # A float near zero has fewer bits.
    dropped = min(max(root.bit_length() - 53, -1074 - exponent - shift), 61)
    kept, rest = divmod(root | int(not is_exact), 1 << dropped)
    half = 1 << (dropped - 1)
    kept += int(rest > half or (rest == half and kept % 2 == 1))
    return math.ldexp(kept, exponent + shift + dropped)
