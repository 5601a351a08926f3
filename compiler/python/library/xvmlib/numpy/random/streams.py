"""What all bit generators share: a stream of its own for each iteration of a `prange`."""

from collections.abc import Iterator
from typing import Any

from xvmlib.machine import is_shared
from xvmlib.numpy.random.arithmetic import GOLDEN_RATIO, add, multiply, scramble


class BitGenerator:
    """A subclass has `next32`, `next64`, `next_double` and `words32`, and for loops:

    - `digest()`, a word that stands for its state;
    - `start_stream(word)`, which seeds it quickly;
    - `saved_state()` and `restore_state(state)`.
    """

    __generator__ = True

    def start_outside_loops(self) -> None:
        # The older normal samplers make two numbers at a time.
        self.has_spare_normal = False
        self.spare_normal = 0.0
        self.loop_key = 0
        self.loop_depth = 0
        self.iteration = 0
        self.awaits_stream = False
        self.was_used = False

    def ready(self: Any) -> Any:
        """Every method that draws gets the bit generator through this."""
        if is_shared(self):
            self._own_stream()
        return self

    def note_new_state(self) -> None:
        self.has_spare_normal = False
        self.spare_normal = 0.0
        self.awaits_stream = False
        if is_shared(self):
            self.was_used = True

    def _stream_seed(self) -> int:
        return scramble(add(self.loop_key, multiply(self.iteration, GOLDEN_RATIO)))

    def _own_stream(self: Any) -> None:
        if self.awaits_stream:
            self.start_stream(self._stream_seed())
            self.note_new_state()

    def __enter_loop__(self: Any) -> tuple[int, int]:
        # Until an outer iteration has drawn, the state is whatever its chunk has left there.
        word = self._stream_seed() if self.awaits_stream else self.digest()
        return (scramble(word), self.loop_depth + 1)

    def __enter_iteration__(self, key: tuple[int, int], i: int) -> None:
        if self.loop_depth != key[1]:
            self.loop_depth = key[1]
            self.was_used = False
        self.loop_key = key[0]
        self.iteration = i
        self.awaits_stream = True

    def __leave_chunk__(self: Any) -> Any:
        self.awaits_stream = False
        if not self.was_used:
            return None
        self.was_used = False
        return (self.has_spare_normal, self.spare_normal) + self.saved_state()

    def __adopt__(self: Any, state: Any) -> None:
        self.restore_state(state[2:])
        self.note_new_state()
        self.has_spare_normal, self.spare_normal = state[:2]

    def words64(self: Any, count: int) -> Iterator[int]:
        """The reader may stop early, but must not draw otherwise before it has."""
        for _ in range(count):
            yield self.next64()

    def doubles(self: Any, count: int) -> Iterator[float]:
        for _ in range(count):
            yield self.next_double()
