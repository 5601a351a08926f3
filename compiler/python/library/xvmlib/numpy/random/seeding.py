"""`SeedSequence`, which hashes a seed into the state of a bit generator."""

from typing import Any

import numpy as np

from xvmlib import machine
from xvmlib.machine import raw, routine, type_name, typed, wrong_type
from xvmlib.numpy.random.arithmetic import MASK_32, multiply, shift_left, shift_right, subtract

POOL_SIZE = 4
INPUT_START = 0x43B0D7E5
INPUT_FACTOR = 0x931E8875
OUTPUT_START = 0x8B51F9DD
OUTPUT_FACTOR = 0x58F38DED


def append_words(words: list[int], seed: Any) -> None:
    """Splits an int, or each int of a sequence, into 32-bit words, lowest first."""
    if isinstance(seed, (int, np.integer)):
        if seed < 0:
            raise ValueError("expected non-negative integer")
        words.append(raw(seed) & MASK_32)
        if shift_right(raw(seed), 32) != 0:
            words.append(shift_right(raw(seed), 32))
    elif isinstance(seed, (list, tuple, range, np.ndarray)):
        for item in seed:
            append_words(words, item)
    else:
        wrong_type(f"SeedSequence expects int or sequence of ints, not {type_name(seed)}")


def _fold(word: int) -> int:
    word &= MASK_32
    return word ^ (word >> 16)


def _hash(word: int, constant: int, factor: int) -> tuple[int, int]:
    """Gives the hash and the next constant."""
    following = multiply(constant, factor) & MASK_32
    return _fold(multiply(word ^ constant, following)), following


@routine
def _mixed_pool(seed_words: list[int], key_words: list[int]) -> list[int]:
    words = seed_words.copy()
    while len(words) < POOL_SIZE:
        words.append(0)
    words.extend(key_words)
    constant = INPUT_START
    for k in range(POOL_SIZE):
        words[k], constant = _hash(words[k], constant, INPUT_FACTOR)
    # The first words are the pool. Every word is mixed into each of them but itself.
    for source in range(len(words)):
        for target in range(POOL_SIZE):
            if source != target:
                hashed, constant = _hash(words[source], constant, INPUT_FACTOR)
                mixed = subtract(multiply(0xCA01F9DD, words[target]), multiply(0x4973F715, hashed))
                words[target] = _fold(mixed)
    return words


class SeedSequence:
    def __init__(
        self, entropy: Any = None, *, spawn_key: Any = (), n_children_spawned: int = 0
    ) -> None:
        self.entropy = machine.entropy() if entropy is None else entropy
        self.n_children_spawned = n_children_spawned
        self._key_words: list[int] = []
        append_words(self._key_words, spawn_key)

    @routine
    def state_words(self, count: int) -> list[int]:
        seed_words: list[int] = []
        append_words(seed_words, self.entropy)
        pool = _mixed_pool(seed_words, self._key_words)
        words = [0] * count
        constant = OUTPUT_START
        for k in range(count):
            words[k], constant = _hash(pool[k % POOL_SIZE], constant, OUTPUT_FACTOR)
        return words

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Any:
        name = np.dtype(dtype).name
        if name not in ("uint32", "uint64"):
            raise ValueError("only support uint32 or uint64")
        state = np.empty(n_words, dtype)
        words = self.state_words(2 * len(state))
        for k in range(len(state)):
            state[k] = typed(name, words[k] if name == "uint32" else long_word(words, k))
        return state

    def spawn(self, n_children: int) -> list["SeedSequence"]:
        if n_children < 0:
            raise ValueError("n_children must be non-negative")
        first = self.n_children_spawned
        self.n_children_spawned += int(n_children)
        return [
            SeedSequence(self.entropy, spawn_key=(self._key_words, child))
            for child in range(first, self.n_children_spawned)
        ]


def as_seed_sequence(seed: Any) -> SeedSequence:
    return seed if isinstance(seed, SeedSequence) else SeedSequence(seed)


def long_word(words: list[int], k: int) -> int:
    return words[2 * k] | shift_left(words[2 * k + 1], 32)
