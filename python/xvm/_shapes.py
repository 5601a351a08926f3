"""Works out the shape of values that are data: numbers, arrays, containers and objects."""

import collections
import sys
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Protocol

import numpy as np

from xvm import _arrays
from xvm._entry import Entry, Parts, Shape, Unusable, constant, tuple_text
from xvm._names import unmangled
from xvm._native import layout_of

MAX_DEPTH = 40
MAX_TYPES = 256
# A longer tuple is read as a list is, and so are tuples of more lengths than this in one place.
MAX_TUPLE = 64
MAX_TUPLE_LENGTHS = 4
_ELEMENTS = {"bool": "uint8", "uint64": "int64", "complex64": "float32", "complex128": "float64"}
_TYPE_ADVICE = "xvm has bools, ints, float32, float64 and their complex types; convert it with `astype`"


class Definitions(Protocol):
    def variable_for(self, value: Any) -> str:
        """For a function, a class or a module, or for a value that cannot be used."""

    def is_data_class(self, cls: type) -> bool:
        """Whether its instances are their fields."""

    def obstacle(self, value: Any, why: Unusable) -> str: ...


class Regroup(Exception):
    """Objects that were put in two tables must be in one."""


def _grouped(values: Iterable[Any], key: Callable[[Any], Hashable]) -> dict[Any, list[Any]]:
    groups: dict[Any, list[Any]] = {}
    for value in values:
        groups.setdefault(key(value), []).append(value)
    return groups


def _wrapped(cls: type, convert: Callable[[Any, Any], Any], inner: Shape, call: str) -> Shape:
    return Shape(("converted", cls, convert, inner.pattern), inner.width, lambda at: call.format(inner.read(at)))


def _in_a_row(shapes: list[Shape], at: str) -> str:
    offsets = [sum(it.width for it in shapes[:position]) for position in range(len(shapes))]
    return tuple_text(shape.read(f"{at} + {offset}") for shape, offset in zip(shapes, offsets))


def _union(members: list[Shape]) -> Shape:
    if len(members) == 1:
        return members[0]
    if len(members) > MAX_TYPES:
        raise Unusable(f"it holds over {MAX_TYPES} different strings, functions or types", "use ints as codes")

    def read(at: str) -> str:
        *first, last = (it.read(f"{at} + 1") for it in members)
        return (
            "("
            + "".join(f"{it} if _xvm.count(_given, {at}) == {tag} else " for tag, it in enumerate(first))
            + f"{last})"
        )

    width = 1 + max(it.width for it in members)
    return Shape(("union", [it.pattern for it in members], width), width, read)


def _fields(instance: Any) -> dict[str, Any]:
    slots = (name for name, it in vars(type(instance)).items() if type(it).__name__ == "member_descriptor")
    return {name: getattr(instance, name) for name in slots if hasattr(instance, name)} | getattr(
        instance, "__dict__", {}
    )


class Shapes:
    """`together` has the objects that must share a table, and grows with each `Regroup`."""

    def __init__(self, entry: Entry, definitions: Definitions, together: list[dict[int, Any]]) -> None:
        self._entry, self._definitions, self._together = entry, definitions, together
        # The objects of each table and its shape, by each one's id. That is `None` until its items have theirs.
        self._tables: dict[int, tuple[dict[int, Any], Shape | None]] = {}
        self._depth = 0

    def of(self, values: list[Any], is_constant: bool = False) -> Shape:
        """One shape for all of them. `is_constant` compiles ints and bools in."""
        self._depth += 1
        try:
            if self._depth > MAX_DEPTH:
                raise Unusable("it is nested too deeply", "use indexes into a list in place of references")
            classes = dict.fromkeys(map(type, values))
            groups = dict.fromkeys(classes, values) if len(classes) == 1 else _grouped(values, type)
            return _union([shape for cls, alike in groups.items() for shape in self._of_class(cls, alike, is_constant)])
        finally:
            self._depth -= 1

    def _of_class(self, cls: Any, values: list[Any], is_constant: bool) -> list[Shape]:
        if cls in (bool, int, float, complex):
            return self._numbers(cls, values, is_constant and cls in (bool, int))
        if cls in (str, type(None), type(...)):
            return [constant(("equal", it), "..." if it is ... else ascii(it)) for it in dict.fromkeys(values)]
        if issubclass(cls, np.generic) and (layout := layout_of(np.asarray(values[0]))):
            width = 1 + ("complex" in layout[0])
            return [Shape(("scalar", cls, layout[0]), width, lambda at: f"_xvm.scalar(_given, {at}, {layout[0]!r})")]
        if issubclass(cls, np.dtype) and all(layout_of(np.empty(0, it)) for it in values):
            return [constant(("equal", values[0]), f"{self._entry.module('numpy')}.dtype({values[0].name!r})")]
        if _arrays.is_array_like(cls):
            return self._array_likes(cls, values)
        if cls in (range, slice):
            bounds = self.of([(it.start, it.stop, it.step) for it in values])
            return [_wrapped(cls, lambda it, _: (it.start, it.stop, it.step), bounds, cls.__name__ + "(*{})")]
        if cls is tuple or issubclass(cls, tuple) and self._definitions.is_data_class(cls):
            return self._tuples(cls, values, is_constant)
        return self._containers(cls, values) or [
            constant(("same", it), self._definitions.variable_for(it)) for it in {id(it): it for it in values}.values()
        ]

    def _numbers(self, cls: type, values: list[Any], is_constant: bool) -> list[Shape]:
        def literal(number: int) -> Shape:
            why = Unusable("it is an int that does not fit in 64 bits", "use a float, or several ints")
            return constant(
                ("equal", number),
                repr(number) if number.bit_length() < 127 else self._definitions.obstacle(number, why),
            )

        name = cls.__name__
        is_wide = cls is int and not -(1 << 63) <= min(values) <= max(values) < 1 << 63
        if is_constant or is_wide and len(values) == 1:
            return [literal(values[0])]
        if is_wide:
            raise Unusable("it holds an int that does not fit in 64 bits", "use floats, or an array of uint64")
        return [Shape((name,), 1 + (cls is complex), lambda at: f"_xvm.number(_given, {at}, {name!r})")]

    def _array_likes(self, cls: type, values: list[Any]) -> list[Shape]:
        groups = _grouped(values, lambda it: cls is np.ndarray and layout_of(it) is not None)
        converted = []
        for value in groups.get(False, []):
            converted.append(array := _arrays.lendable(value, []))
            if array is None or layout_of(array) is None:
                array = np.asarray(value)
                if array.ndim > _arrays.MAX_AXES:
                    raise Unusable(f"it has {array.ndim} axes", f"an array may have {_arrays.MAX_AXES}; reshape it")
                raise Unusable(f"its elements are of the type `{array.dtype}`", _TYPE_ADVICE)
        wrapped = [_wrapped(cls, _arrays.lendable, shape, "{}") for shape in self._arrays(converted)]
        return self._arrays(groups.get(True, [])) + wrapped

    def _arrays(self, arrays: list[Any]) -> list[Shape]:
        groups = _grouped(arrays, lambda it: (it.dtype, it.ndim, it.flags.writeable))
        return [self._array(alike) for alike in groups.values()]

    def _array(self, alike: list[Any]) -> Shape:
        found = list(filter(None, map(layout_of, alike)))
        name, ndim, is_writable = found[0][0], alike[0].ndim, alike[0].flags.writeable
        layouts = {layout for _, layout in found}
        self._entry.elements.add(_ELEMENTS.get(name, name))
        layout = min(layouts) if len(layouts) == 1 else _arrays.ANY_ORDER
        return Shape(
            ("array", name, ndim, layout, is_writable, len(layouts) == 1),
            1 + ndim * (1 if layout == _arrays.C_ORDER else 2),
            lambda at: f"_xvm.array(_given, {at}, {name!r}, {ndim}, {layout}, {is_writable})",
        )

    def _tuples(self, cls: type, values: list[Any], is_constant: bool) -> list[Shape]:
        groups = _grouped(values, len)
        longest = sys.maxsize if cls is not tuple else MAX_TUPLE if len(groups) <= MAX_TUPLE_LENGTHS else -1
        shapes = [self._tuple(cls, alike, is_constant) for length, alike in groups.items() if length <= longest]
        if long := [list(it) for it in values if len(it) > longest]:
            shapes.append(
                _wrapped(cls, lambda it, _: list(it) if len(it) > longest else None, self.of(long), "tuple({})")
            )
        return shapes

    def _tuple(self, cls: type, values: list[Any], is_constant: bool) -> Shape:
        items = [self.of(list(column), is_constant) for column in zip(*values)]
        call = "{}" if cls is tuple else f"_xvm.instance({self._definitions.variable_for(cls)}, (), {{}})"
        pattern = ("tuple", cls, [it.pattern for it in items])
        return Shape(pattern, sum(it.width for it in items), lambda at: call.format(_in_a_row(items, at)))

    def _containers(self, cls: type, values: list[Any]) -> list[Shape]:
        """Nothing for values that cannot change, or that xvm does not know."""

        def tables(
            key: Callable[[Any], Any], items_of: Callable[[Any], Any], make: Callable[[Any], str]
        ) -> list[Shape]:
            def table(wanted: Any, alike: list[Any]) -> Shape:
                return self._table(cls, alike, lambda it: items_of(it) if key(it) == wanted else None, make(wanted))

            return [table(*group) for group in _grouped(values, key).items()]

        def pairs(it: Any) -> list[Any]:
            return list(it.items())

        def collection(call: str) -> str:
            return f"{self._entry.module('collections')}.{call}"

        if cls in (list, set, frozenset):
            return tables(type, list, lambda _: "items" if cls is list else f"{cls.__name__}(items)")
        if cls in (dict, collections.Counter):
            return tables(type, pairs, lambda _: "dict(items)" if cls is dict else collection("Counter(dict(items))"))
        if cls is collections.deque:
            return tables(lambda it: it.maxlen, list, lambda limit: collection(f"deque(items, {limit})"))
        if cls is collections.defaultdict:
            factory = self._definitions.variable_for
            return tables(
                lambda it: it.default_factory, pairs, lambda it: collection(f"defaultdict({it and factory(it)}, items)")
            )
        if cls.__module__.partition(".")[0] in ("numpy", "random") and "random" in cls.__module__:
            from xvm._generators import kind_of, state_of

            if all(kind_of(it) and state_of(it) for it in values):
                return tables(
                    kind_of, lambda it: [state_of(it)], lambda kind: f"_xvm.new_generator({kind!r}, items[0])"
                )
        if self._definitions.is_data_class(cls):
            own = self._definitions.variable_for(cls)
            return tables(
                lambda it: tuple(_fields(it)),
                lambda it: [tuple(_fields(it).values())],
                lambda names: f"_xvm.instance({own}, {tuple(unmangled(it, cls) for it in names)!a}, items[0])",
            )
        return []

    def _table(self, cls: type, values: list[Any], items_of: Callable[[Any], Any], make: str) -> Shape:
        objects = {id(it): it for it in values}
        for group in self._together:
            objects |= {} if objects.keys().isdisjoint(group) else group
        if (known := next((self._tables[it] for it in objects if it in self._tables), None)) is not None:
            if known[1] is None:
                raise Unusable(
                    "it contains itself, or another of its kind", "use indexes into a list in place of references"
                )
            if not objects.keys() <= known[0].keys():
                self._together.append(known[0] | objects)
                raise Regroup
            return known[1]
        self._tables |= dict.fromkeys(objects, (objects, None))
        try:
            items = [item for it in objects.values() for item in items_of(it)]
            item = self.of(items) if items else None
        finally:
            for key in objects:
                del self._tables[key]
        entry, position = self._entry, len(self._entry.tables)
        pattern: Parts = ("table", position)
        entry.tables.append((cls, items_of, item and item.pattern))
        width, read = (item.width, f"lambda at: {item.read('at')}") if item else (0, "None")
        entry.lines.append(f"_t{position} = _xvm.table(_given, {position}, {width}, {read}, lambda items: {make})")
        shape = Shape(pattern, 1, lambda at: f"_xvm.member(_t{position}, _given, {at})")
        self._tables |= dict.fromkeys(objects, (objects, shape))
        return shape
