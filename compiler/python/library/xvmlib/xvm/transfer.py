"""Sends a value to another task. Its arrays and lists go ahead as segments, and the rest is numbers."""

from typing import Any

import numpy as np
from xvmlib.builtins.attributes import converted, held_fields, held_names
from xvmlib.machine import (
    address,
    blank_item,
    class_of,
    entropy,
    is_plain,
    make,
    put_cells,
    put_items,
    rebuild_some,
    record,
    refuse,
    take_cells,
    take_items,
    type_name,
    unsplit,
)
from xvmlib.numpy.arrays import cells_of, extent, new_array


@record
class PackedArray:
    name: int
    shape: Any
    dtype: Any


@record
class PackedList:
    name: int
    count: int
    blank: Any


@record
class PackedObject:
    cls: Any
    names: Any
    fields: Any


@record
class PackedTuple:
    items: Any


@unsplit
def pack(value: Any, takes: int = 1) -> Any:
    return value if is_plain(value) else _packed(value, takes)


def check_apart(value: Any) -> None:
    """Each array, list and object goes as a copy of its own, so no two may have anything in common."""
    if is_plain(value) or isinstance(value, np.ndarray):
        return
    places = [(0, 0)]
    _note_places(value, places)
    places.sort()
    for k in range(1, len(places)):
        if places[k][0] < places[k - 1][1]:
            raise ValueError("a value that goes to another task holds one array, list or object twice, or views that overlap; send copies")


def _note_places(value: Any, places: list[tuple[int, int]]) -> None:
    if is_plain(value):
        return
    if isinstance(value, np.ndarray):
        if value.size > 0:
            places.append(extent(value))
        return
    is_tuple = isinstance(value, tuple)
    if not is_tuple:
        places.append((address(value), address(value) + 1))
    if is_tuple or isinstance(value, list):
        for part in value:
            _note_places(part, places)
    else:
        converted(held_fields(value), lambda field: _note_places(field, places))


def _packed(value: Any, takes: int) -> Any:
    if is_plain(value):
        return value
    if isinstance(value, np.ndarray):
        a, name = np.ascontiguousarray(value), entropy()
        if a.size > 0:
            put_cells(a.memory, name, takes, a.start, a.size * cells_of(a.dtype))
        return PackedArray(name, value.shape, a.dtype)
    if isinstance(value, list):
        # Each item takes a cell at least.
        items: Any = [(pack(item, takes), 0) for item in value]
        name = entropy()
        if len(items) > 0:
            put_items(items.buffer, name, takes, len(items))
        return PackedList(name, len(items), blank_item(items.buffer))
    if type_name(value) == "tuple":
        return PackedTuple(tuple(pack(item, takes) for item in value))
    if class_of(value) is None or isinstance(value, str):
        refuse(f"a '{type_name(value)}' that holds arrays or lists cannot go to another task", "send those themselves")
    return PackedObject(class_of(value), held_names(value), converted(held_fields(value), lambda field: pack(field, takes)))


def unpack(packed: Any) -> Any:
    if isinstance(packed, PackedArray):
        a = new_array(packed.shape, packed.dtype, False)
        if a.size > 0:
            take_cells(a.memory, packed.name, a.start, a.size * cells_of(a.dtype))
        return a
    if isinstance(packed, PackedList):
        result: list[Any] = []
        if len(packed.blank) == 1 and packed.count > 0:
            for item, _ in make(list, take_items(packed.blank[0], packed.name, packed.count)):
                result.append(unpack(item))
        return result
    if isinstance(packed, PackedTuple):
        return tuple(unpack(item) for item in packed.items)
    if isinstance(packed, PackedObject):
        return rebuild_some(packed.cls, packed.names, converted(packed.fields, unpack))
    return packed
