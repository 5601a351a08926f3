"""The bit generator PCG64: a 128-bit congruence, with the XSL RR output function."""

from collections.abc import Iterator
from typing import Any

from xvmlib.machine import is_below, routine
from xvmlib.numpy.random.arithmetic import (
    GOLDEN_RATIO,
    MASK_32,
    add,
    multiply,
    multiply_high,
    scramble,
    shift_left,
    shift_right,
)
from xvmlib.numpy.random.seeding import as_seed_sequence, long_word
from xvmlib.numpy.random.streams import BitGenerator

# A 128-bit number is a pair of words, the high one first.
MULTIPLIER = (0x2360ED051FC65DA4, 0x4385DF649FCCF645)
NO_HALF = -1


def _sum(a: tuple[int, int], b: tuple[int, int]) -> tuple[int, int]:
    low = add(a[1], b[1])
    return add(add(a[0], b[0]), int(is_below(low, b[1]))), low


def _step(state: tuple[int, int], increment: tuple[int, int]) -> tuple[int, int]:
    high, low = state
    crossed = add(multiply(high, MULTIPLIER[1]), multiply(low, MULTIPLIER[0]))
    product = (add(crossed, multiply_high(low, MULTIPLIER[1])), multiply(low, MULTIPLIER[1]))
    return _sum(product, increment)


def _output(state: tuple[int, int]) -> int:
    word, turn = state[0] ^ state[1], shift_right(state[0], 58)
    return shift_right(word, turn) | shift_left(word, (64 - turn) & 63)


def _to_double(word: int) -> float:
    return shift_right(word, 11) * (1.0 / 9007199254740992.0)


class PCG64(BitGenerator):
    def __init__(self, seed: Any = None) -> None:
        self.start_outside_loops()
        self.seed_seq = as_seed_sequence(seed)
        self._seed(self.seed_seq.state_words(8))

    @routine
    def _seed(self, words: list[int]) -> None:
        high, low = long_word(words, 2), long_word(words, 3)
        self.increment = (shift_left(high, 1) | shift_right(low, 63), shift_left(low, 1) | 1)
        start = (long_word(words, 0), long_word(words, 1))
        self.value = _step(_sum(self.increment, start), self.increment)
        # The upper half of a word is kept for the next 32-bit draw.
        self.spare_half = NO_HALF

    def spawn(self, n_children: int) -> list["PCG64"]:
        return [PCG64(child) for child in self.seed_seq.spawn(n_children)]

    def digest(self) -> int:
        return scramble(scramble(self.value[0]) ^ self.value[1]) ^ self.spare_half

    def start_stream(self, word: int) -> None:
        self.value = (word, scramble(add(word, GOLDEN_RATIO)))
        self.spare_half = NO_HALF

    def saved_state(self) -> tuple[int, ...]:
        return (*self.value, *self.increment, self.spare_half)

    def restore_state(self, state: Any) -> None:
        self.value, self.increment, self.spare_half = state[:2], state[2:4], state[4]

    def next64(self) -> int:
        value = _step(self.value, self.increment)
        self.value = value
        return _output(value)

    def next32(self) -> int:
        half = self.spare_half
        if half != NO_HALF:
            self.spare_half = NO_HALF
            return half
        word = self.next64()
        self.spare_half = shift_right(word, 32)
        return word & MASK_32

    def next_double(self) -> float:
        return _to_double(self.next64())

    def words64(self, count: int) -> Iterator[int]:
        value, increment = self.value, self.increment
        for _ in range(count):
            value = _step(value, increment)
            self.value = value
            yield _output(value)

    def words32(self, count: int) -> Iterator[int]:
        """The reader must take them all."""
        if count > 0 and self.spare_half != NO_HALF:
            count -= 1
            yield self.next32()
        for word in self.words64(count >> 1):
            yield word & MASK_32
            yield shift_right(word, 32)
        if count & 1:
            yield self.next32()

    def doubles(self, count: int) -> Iterator[float]:
        for word in self.words64(count):
            yield _to_double(word)
