"""The Mersenne Twister, for `RandomState`, for Python's `random`, and as a bit generator."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from xvmlib.machine import entropy, raw, routine, typed
from xvmlib.numpy.random.arithmetic import (
    GOLDEN_RATIO,
    MASK_32,
    add,
    multiply,
    scramble,
    shift_left,
    shift_right,
)
from xvmlib.numpy.random.seeding import as_seed_sequence
from xvmlib.numpy.random.streams import BitGenerator

WORDS = 624
LAG = 397
TOP_BIT = 0x80000000
FIRST_BATCH = 4


def _temper(word: int) -> int:
    word ^= shift_right(word, 11)
    word ^= shift_left(word, 7) & 0x9D2C5680
    word ^= shift_left(word, 15) & 0xEFC60000
    return word ^ shift_right(word, 18)


def _twisted(word: int, following: int, lagged: int) -> int:
    joined = (word & TOP_BIT) | (following & (TOP_BIT - 1))
    return lagged ^ shift_right(joined, 1) ^ multiply(following & 1, 0x9908B0DF)


def _spread(word: int, factor: int) -> int:
    return multiply(word ^ shift_right(word, 30), factor)


def _get(words: Any, k: int) -> int:
    return raw(words.at((k,)))


def _set(words: Any, k: int, word: int) -> None:
    words.set_at((k,), typed("int64", word))


def _to_double(first: int, second: int) -> float:
    bits = shift_left(shift_right(first, 5), 26) | shift_right(second, 6)
    return bits * (1.0 / 9007199254740992.0)


class Twister(BitGenerator):
    """To seed all the words would cost too much for an iteration that draws a few numbers.

    So `start_stream` fills none. They come from a counter, in batches that grow until one is a
    whole state. After that `batch` is 0, and the words are twisted as usual.
    """

    def __init__(self) -> None:
        self.start_outside_loops()
        self.words = np.zeros(WORDS, np.int64)
        self.start_stream(0)

    def start_stream(self, word: int) -> None:
        self.counter = word
        self.batch = FIRST_BATCH
        self.position = WORDS

    def seed_from_entropy(self) -> None:
        self.start_stream(entropy())
        self.note_new_state()

    @routine
    def seed_from_word(self, word: int) -> None:
        words = self.words
        for k in range(WORDS):
            _set(words, k, word)
            word = add(_spread(word, 1812433253), k + 1) & MASK_32
        self.batch = 0
        self.position = WORDS
        self.note_new_state()

    @routine
    def seed_from_words(self, key: list[int]) -> None:
        self.seed_from_word(19650218)
        words = self.words
        keyed_steps = max(WORDS, len(key))
        k = 1
        for step in range(keyed_steps + WORDS - 1):
            if step < keyed_steps:
                j = step % len(key)
                word = (_get(words, k) ^ _spread(_get(words, k - 1), 1664525)) + key[j] + j
            else:
                word = (_get(words, k) ^ _spread(_get(words, k - 1), 1566083941)) - k
            _set(words, k, word & MASK_32)
            k += 1
            if k == WORDS:
                _set(words, 0, _get(words, WORDS - 1))
                k = 1
        _set(words, 0, TOP_BIT)

    def digest(self) -> int:
        word = self.position
        if self.batch != 0:
            return scramble(self.counter) ^ word
        for own in self.words:
            word = scramble(word ^ raw(own))
        return word

    def saved_state(self) -> tuple[Any, int]:
        if self.batch != 0:
            self.batch = WORDS
            self._refill()
        return (self.words.astype(np.uint32), self.position)

    def restore_state(self, state: Any) -> None:
        for k in range(WORDS):
            _set(self.words, k, int(state[0][k]) & MASK_32)
        self.position = int(state[1])
        self.batch = 0

    @routine
    def _refill(self) -> None:
        words = self.words
        if self.batch != 0:
            self.position = WORDS - self.batch
            counter = self.counter
            for k in range(self.position, WORDS, 2):
                counter = add(counter, GOLDEN_RATIO)
                word = scramble(counter)
                _set(words, k, word & MASK_32)
                _set(words, k + 1, shift_right(word, 32))
            self.counter = counter
            self.batch = 0 if self.batch == WORDS else min(2 * self.batch, WORDS)
            return
        for k in range(WORDS - LAG):
            _set(words, k, _twisted(_get(words, k), _get(words, k + 1), _get(words, k + LAG)))
        for k in range(WORDS - LAG, WORDS - 1):
            _set(words, k, _twisted(_get(words, k), _get(words, k + 1), _get(words, k + LAG - WORDS)))
        _set(words, WORDS - 1, _twisted(_get(words, WORDS - 1), _get(words, 0), _get(words, LAG - 1)))
        self.position = 0

    def next32(self) -> int:
        position = self.position
        if position == WORDS:
            self._refill()
            position = self.position
        word = self._word(position)
        self.position = position + 1
        return word

    def _word(self, position: int) -> int:
        return _temper(_get(self.words, position))

    def next64(self) -> int:
        high = self.next32()
        return shift_left(high, 32) | self.next32()

    def next_double(self) -> float:
        position = self.position
        if position > WORDS - 2:
            return self._double_at_end()
        first, second = self._word(position), self._word(position + 1)
        self.position = position + 2
        return _to_double(first, second)

    @routine
    def _double_at_end(self) -> float:
        first = self.next32()
        return _to_double(first, self.next32())

    def words32(self, count: int) -> Iterator[int]:
        """The reader must take them all."""
        words = self.words
        while count > 0:
            if self.position == WORDS:
                self._refill()
            start = self.position
            end = min(start + count, WORDS)
            self.position = end
            count -= end - start
            for k in range(start, end):
                yield _temper(_get(words, k))

    def doubles(self, count: int) -> Iterator[float]:
        words = self.words
        while count > 0:
            start = self.position
            pairs = min(count, (WORDS - start) >> 1)
            self.position = start + 2 * pairs
            for pair in range(pairs):
                k = start + 2 * pair
                yield _to_double(_temper(_get(words, k)), _temper(_get(words, k + 1)))
            count -= pairs
            if count > 0:
                count -= 1
                yield self.next_double()


class MT19937(Twister):
    def __init__(self, seed: Any = None) -> None:
        Twister.__init__(self)
        self.seed_seq = as_seed_sequence(seed)
        # NumPy starts at the last word, and not after it.
        self.restore_state((self.seed_seq.state_words(WORDS), WORDS - 1))
        _set(self.words, 0, TOP_BIT)

    def spawn(self, n_children: int) -> list["MT19937"]:
        return [MT19937(child) for child in self.seed_seq.spawn(n_children)]
