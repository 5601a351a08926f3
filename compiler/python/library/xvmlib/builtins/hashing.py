"""The hash table under dicts and sets, which keeps its keys in the order of insertion."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from xvmlib.builtins.operators import as_index
from xvmlib.dataclasses import Equal, Frozen, _values
from xvmlib.machine import address, class_of, has, instruction, is_library, is_unrolled, natural, raw, record, refuse, routine, type_name, wrong_type

GOLDEN_RATIO = -0x61C8864680B583EB
TWO_TO_63 = 9223372036854775808.0
MIN_SLOTS = 8
# A slot holds a hash in its upper half and the number of an entry in its lower half.
ENTRY_MASK = 0xFFFFFFFF
EMPTY = -1
DELETED = -1


def _scramble(bits: int) -> int:
    product = instruction("WrappingMul", bits, GOLDEN_RATIO)
    return instruction("WrappingMul", product ^ instruction("Shr", product, 32), GOLDEN_RATIO)


@routine
def _float_bits(x: float) -> int:
    """A whole number gives the bits of the equal `int` or `uint64`."""
    if x - x != 0.0:
        return 1
    if -TWO_TO_63 <= x < 2.0 * TWO_TO_63 and instruction("Floor", x) == x:
        return int(x if x < TWO_TO_63 else x - 2.0 * TWO_TO_63)
    exponent = instruction("Logb", x)
    return int(instruction("Ldexp", x, 62.0 - exponent)) ^ int(exponent)


def _key_bits(key: Any) -> int:
    if isinstance(key, (int, np.integer, np.bool_)):
        return raw(key)
    if isinstance(key, (float, np.floating)):
        return _float_bits(raw(key))
    if isinstance(key, (complex, np.complexfloating)):
        return _key_bits(key.real) ^ _scramble(_key_bits(key.imag))
    if key is None or isinstance(key, str):
        return 0
    if isinstance(key, tuple):
        bits = 0
        for item in key:
            bits = _scramble(bits) ^ _key_bits(item)
        return bits
    if type_name(key) == "frozenset":
        return sum(hash_of(item) for item in key)
    if isinstance(key, (list, Table, np.ndarray)):
        wrong_type(f"unhashable type: '{type_name(key)}'", "use a tuple")
    if class_of(key) is None or is_library(class_of(key)):
        refuse(
            f"a '{type_name(key)}' cannot be a key of a dict or an item of a set",
            "use a number, or a tuple or NamedTuple of numbers",
        )
    if has(key, "__hash__"):
        return as_index(key.__hash__())
    if isinstance(key, Frozen) and isinstance(key, Equal):
        return _key_bits(_values(key))
    if has(key, "__eq__"):
        wrong_type(
            f"unhashable type: '{type_name(key)}'",
            "make it a `@dataclass(frozen=True)`, or give it a `__hash__`",
        )
    return address(key)


def holds_nan(value: Any) -> bool:
    if isinstance(value, (float, complex, np.inexact)):
        return bool(value != value)
    if isinstance(value, (tuple, list)):
        for item in value:
            if holds_nan(item):
                return True
    return False


def _is_printable(key: Any) -> bool:
    if is_unrolled(key):
        return all(_is_printable(item) for item in key)
    cls = class_of(key)
    return cls is None or is_library(cls) or has(key, "__show__") or has(key, "__repr__")


def key_error(key: Any) -> KeyError:
    return KeyError(key) if _is_printable(key) else KeyError()


def hash_of(key: Any) -> int:
    """31 bits, which are the same for equal keys."""
    return instruction("Shr", _scramble(_key_bits(key)), 33)


class Table:
    """Entries are appended to lists, and found through slots by linear probing.

    Nothing that only reads a table changes it, so parallel iterations may share one.
    """

    key_list: list[Any]
    hashes: list[int]
    slots: list[int]
    live_count: int
    first_entry: int
    changes: int

    def start_empty(self) -> None:
        self.key_list = []
        self.hashes = []
        self.slots = [EMPTY] * MIN_SLOTS
        self.live_count = 0
        self.first_entry = 0
        self.changes = 0

    def columns(self) -> tuple[list[Any], ...]:
        """The lists that have an item for each entry."""
        return (self.hashes, self.key_list)

    def raise_changed(self, old_count: int) -> None:
        raise RuntimeError("Set changed size during iteration")

    def __len__(self) -> int:
        return self.live_count

    def __bool__(self) -> bool:
        return self.live_count != 0

    def __contains__(self, key: Any) -> bool:
        return self.entry_of(key) >= 0

    def __iter__(self) -> Iterator[Any]:
        for entry in self.entries():
            yield self.key_at(entry)

    def __sequence__(self) -> "Entries":
        return self.sequence_of(lambda entry: self.key_at(entry))

    def clear(self) -> None:
        if self.live_count != 0:
            self.changes += 1
        self.live_count = 0
        self._truncate(0)
        self._make_slots()

    def key_at(self, entry: int) -> Any:
        return self.key_list[natural(entry)]

    def entries(self) -> Iterator[int]:
        changes, count = self.changes, self.live_count
        for entry in range(self.first_entry, len(self.hashes)):
            if self.hashes[natural(entry)] != DELETED:
                yield entry
                if self.changes != changes:
                    self.raise_changed(count)

    def sequence_of(self, read: Callable[[int], Any]) -> "Entries":
        return Entries(self, [entry for entry in self.entries()], self.changes, read)

    def entry_of(self, key: Any) -> int:
        """Negative if there is none."""
        return self.find(key, hash_of(key))

    def find(self, key: Any, code: int) -> int:
        mask = len(self.slots) - 1
        place = code & mask
        while True:
            slot = self.slots[natural(place)]
            if slot == EMPTY:
                return -1
            if slot >> 32 == code and self.key_at(slot & ENTRY_MASK) == key:
                return slot & ENTRY_MASK
            place = (place + 1) & mask

    @routine
    def append_key(self, key: Any, code: int) -> None:
        """Adds an entry for a key that has none."""
        if holds_nan(key):
            # CPython tells one NaN from another by its address.
            raise ValueError("NaN cannot be a key of a dict or an item of a set")
        self.key_list.append(key)
        self.hashes.append(code)
        self.live_count += 1
        self.changes += 1
        if 2 * self.live_count > len(self.slots):
            self._make_slots()
        else:
            self._fill_slot(code, len(self.hashes) - 1)

    @routine
    def delete_entry(self, entry: int) -> None:
        """Leaves the first and the last entry live, so that either is found at once."""
        self._empty_slot(self.hashes[entry], entry)
        self.hashes[entry] = DELETED
        self.live_count -= 1
        self.changes += 1
        end = len(self.hashes)
        while end > 0 and self.hashes[end - 1] == DELETED:
            end -= 1
        self._truncate(end)
        while self.first_entry < end and self.hashes[self.first_entry] == DELETED:
            self.first_entry += 1
        if end > 2 * self.live_count + MIN_SLOTS:
            self.compact()

    def compact(self) -> None:
        """Drops the deleted entries from the lists."""
        if self.live_count == len(self.hashes):
            return
        end = 0
        for entry in range(self.first_entry, len(self.hashes)):
            if self.hashes[entry] != DELETED:
                for column in self.columns():
                    column[end] = column[entry]
                end += 1
        self._truncate(end)
        self.first_entry = 0
        self._make_slots()

    def _truncate(self, end: int) -> None:
        for column in self.columns():
            while len(column) > end:
                column.pop()
        self.first_entry = min(self.first_entry, end)

    @routine
    def _make_slots(self) -> None:
        size = MIN_SLOTS
        while size < 3 * self.live_count:
            size *= 2
        self.slots = [EMPTY] * size
        for entry in range(self.first_entry, len(self.hashes)):
            if self.hashes[entry] != DELETED:
                self._fill_slot(self.hashes[entry], entry)

    def _fill_slot(self, code: int, entry: int) -> None:
        mask = len(self.slots) - 1
        place = code & mask
        while self.slots[natural(place)] != EMPTY:
            place = (place + 1) & mask
        self.slots[natural(place)] = instruction("Shl", code, 32) | entry

    def _empty_slot(self, code: int, entry: int) -> None:
        slots = self.slots
        mask = len(slots) - 1
        gap = code & mask
        while slots[gap] & ENTRY_MASK != entry:
            gap = (gap + 1) & mask
        # A later slot moves into the gap if its search would pass there.
        place = (gap + 1) & mask
        while slots[place] != EMPTY:
            if (place - (slots[place] >> 32)) & mask >= (place - gap) & mask:
                slots[gap] = slots[place]
                gap = place
            place = (place + 1) & mask
        slots[gap] = EMPTY


@record
class Entries:
    """A table's live entries by position, for `zip` and `reversed`."""

    table: Table
    live: list[int]
    changes: int
    read: Callable[[int], Any]

    def __len__(self) -> int:
        self._check()
        return len(self.live)

    def __getitem__(self, position: int) -> Any:
        self._check()
        return self.read(self.live[position])

    def _check(self) -> None:
        if self.table.changes != self.changes:
            self.table.raise_changed(len(self.live))
