"""Takes the values of a call from the running Python that has asked for it, and hands the result back.

The entry that the package writes for the call imports this as `_xvm`. It reads each value from the
input `numbers`, at a position that it knows. All arrays of one element lie in one more input.

What goes back is a row of outputs, whose names say what they hold, so a process that has never seen
the call can read it. The result comes first, and then whatever the call may have changed.
"""

import math
from collections import Counter, defaultdict, deque
from typing import Any

import numpy as np
from xvmlib import machine
from xvmlib.machine import (
    address,
    class_of,
    field_names,
    fixed,
    frozen,
    get,
    has,
    instruction,
    is_constant,
    is_plain,
    is_unrolled,
    label_of,
    lazy,
    load,
    make_complex,
    natural,
    output_array,
    output_number,
    parts,
    raw,
    rebuild,
    record,
    refuse,
    type_name,
    unrolled,
    unsplit,
)
from xvmlib.numpy.arrays import array_of, c_steps, cells_of, extent
from xvmlib.xvm import generators

C_ORDER = -2
NO_ID = -1

new_generator = generators.new_generator


@record
class Inputs:
    memory: Any
    numbers: Any
    # For each element of the arrays: the name of a type that has it, the first cell, and the length.
    arrays: Any


def inputs(*elements: Any) -> Inputs:
    memory, numbers, _ = machine.host_input("numbers", "int64")
    return Inputs(memory, numbers, tuple((name, *machine.host_input(name, name)[1:]) for name in elements))


def define(position: int, label: str) -> Any:
    return machine.host_label(machine.host_unit(position), label)


def labelled(value: Any, label: str) -> Any:
    return machine.host_label(value, label)


def unusable(number: int, message: str, help: str, label: str) -> Any:
    return machine.host_label(machine.host_obstacle(number, message, help), label)


def place(requires: Any, rank: Any) -> None:
    machine.migrate((None, requires, rank))


def number(given: Inputs, at: int, name: str) -> Any:
    """`name` is that of one of Python's types."""
    if name == "complex":
        return make_complex(name, number(given, at, "float"), number(given, at + 1, "float"))
    found = raw(load(given.memory, given.numbers, at, "float64" if name == "float" else "int64"))
    return found != 0 if name == "bool" else found


def count(given: Inputs, at: int) -> int:
    return natural(number(given, at, "int"))


def scalar(given: Inputs, at: int, name: str) -> Any:
    if "complex" in name:
        part = "float32" if name == "complex64" else "float64"
        return make_complex(name, scalar(given, at, part), scalar(given, at + 1, part))
    return load(given.memory, given.numbers, at, name)


def _first_cell(given: Inputs, name: str) -> Any:
    for element, start, _ in given.arrays:
        if element == name:
            return start
    return None


def _element(name: str) -> str:
    for other, element in (("bool", "uint8"), ("uint64", "int64"), ("complex64", "float32"), ("complex128", "float64")):
        if name == other:
            return element
    return name


def array(given: Inputs, at: int, name: str, ndim: int, layout: int, is_writable: bool) -> Any:
    """`layout` is `C_ORDER`, or the axis whose elements are known to be next to each other."""
    dtype = np.dtype(name)
    shape = tuple(count(given, at + 1 + axis) for axis in unrolled(ndim))
    if layout == C_ORDER:
        steps = c_steps(shape, dtype)
    else:
        steps = tuple(
            fixed(cells_of(dtype)) if axis == layout else number(given, at + 1 + ndim + axis, "int")
            for axis in unrolled(ndim)
        )
    start = instruction("Add", _first_cell(given, _element(name)), count(given, at))
    result = array_of(given.memory, start, shape, steps, dtype)
    return result if is_writable else frozen(result)


def instance(cls: Any, names: Any, values: Any) -> Any:
    return rebuild(cls, names, values)


@record
class Table:
    """Objects that the call may change, with what each held at first."""

    objects: Any
    contents: Any


def table(given: Inputs, position: int, width: int, read: Any, make: Any) -> Table:
    """`read` gives the item at a position, and `make` the object for a list of them."""
    objects, contents = [], []
    at = count(given, 1 + 2 * position)
    for _ in range(count(given, 2 + 2 * position)):
        length = count(given, at)
        made = make([] if read is None else [read(at + 1 + k * width) for k in range(length)])
        objects.append(made)
        contents.append(None if generators.is_generator(made) else [item for item in _contents(made)])
        at += 1 + length * width
    return Table(objects, contents)


def member(of: Table, given: Inputs, at: int) -> Any:
    return of.objects[count(given, at)]


def _is_programs(value: Any) -> bool:
    return class_of(value) is not None and not machine.is_library(class_of(value))


def _fields(value: Any) -> Any:
    return tuple(machine.field_if_set(value, name) for name in machine.stored_names(value))


def _contents(value: Any) -> Any:
    return (_fields(value),) if _is_programs(value) else value.items() if isinstance(value, dict) else value


def _is_same_leaf(a: Any, b: Any) -> Any:
    if isinstance(a, (float, np.floating)) and isinstance(b, (float, np.floating)):
        return a != a and b != b or a == b and math.copysign(1.0, a) == math.copysign(1.0, b)
    return isinstance(a, float) == isinstance(b, float) and machine.compare("==", a, b)


def _has_changed(value: Any, before: Any) -> bool:
    if before is None:
        return True
    position = 0
    for item in _contents(value):
        if position == len(before):
            return True
        pairs = machine.paired_leaves((item,), (before[position],))
        if pairs is None or not all(_is_same_leaf(a, b) for a, b in pairs):
            return True
        position += 1
    return position != len(before)


class Known:
    """Numbers the objects that go back, so that each goes once. Those that were given come first."""

    def __init__(self) -> None:
        self.ids: dict[int, int] = {}
        self.is_written: list[bool] = []
        # Arrays that lie at one place go back as one, so none may be freed meanwhile.
        self.states: list[Any] = []

    def id_of(self, value: Any) -> int:
        place = address(value)
        if place not in self.ids:
            self.ids[place] = len(self.is_written)
            self.is_written.append(False)
        return self.ids[place]


def _holds_objects(value: Any) -> bool:
    if is_plain(value) or isinstance(value, np.ndarray):
        return False
    if is_unrolled(value):
        for item in value:
            if _holds_objects(item):
                return True
        return False
    return True


@lazy
def _write_items(label: str, id: int, items: Any, length: int, known: Any) -> None:
    output_number(f"xvm:built:{label}", None, id, length)
    for item in items:
        _write(item, known)


def _write_array(a: Any, given: Inputs) -> None:
    name, is_writable = a.dtype.name, not machine.is_frozen(a.memory)
    first = _first_cell(given, _element(name))
    if first is not None and address(a.memory) == 0:
        start = instruction("ToInt", a.start) - instruction("ToInt", first)
        output_number(f"xvm:array:{name}", None, start, is_writable, *a.shape, *a.steps, -1)
        return
    start = instruction("ToInt", a.start)
    low, high = (start, start) if a.size == 0 else extent(a)
    output_number(f"xvm:array:{name}", None, start, is_writable, *a.shape, *a.steps, low)
    _write_cells("cells", _element(name), a.memory, instruction("Add", a.start, low - start), high - low)


def _write_cells(kind: str, element: str, memory: Any, start: Any, cells: int) -> None:
    output_array(f"xvm:{kind}:{element}", element, memory, start, cells, cells)


def _write_text(text: Any) -> None:
    if machine.is_pattern(text):
        refuse("a formatted string cannot be returned or kept", "return its numbers, or print it")
    for known in (text,) if is_constant(text) else machine.known_texts():
        if text == known:
            output_number(f"xvm:str:{known}", None, 0)
            return
    raise RuntimeError("xvm cannot return this string")


def _joined(names: Any) -> str:
    return "" if len(names) == 0 else f"{names[0]} {_joined(names[1:])}"


def _write_object(value: Any, id: int, known: Any) -> None:
    if _is_programs(value):
        names = machine.stored_names(value)
        _write_items(f"object {label_of(class_of(value))} {_joined(names)}", id, _fields(value), len(names), known)
    elif isinstance(value, defaultdict):
        _write_items("defaultdict", id, (value.default_factory, list(value.items())), 2, known)
    elif isinstance(value, dict):
        _write_items("Counter" if isinstance(value, Counter) else "dict", id, value.items(), len(value), known)
    elif isinstance(value, deque):
        _write_items("deque", id, (value.maxlen, list(value)), 2, known)
    elif isinstance(value, (list, set, frozenset)):
        _write_items(type_name(value), id, value, len(value), known)
    elif generators.is_generator(value):
        state = generators.state_of(value)
        known[1].states.extend([part for part in state if isinstance(part, np.ndarray)])
        _write_items(type_name(value), id, state, len(state), known)
    else:
        refuse(f"a '{type_name(value)}' cannot be returned or kept", "make a list or an array of it")


def _write(value: Any, context: tuple[Inputs, Any]) -> None:
    given, known = context
    label = label_of(value)
    if label is not None:
        output_number(f"xvm:built:constant {label}", None, NO_ID, 0)
    elif value is None:
        output_number("xvm:none", None, 0)
    elif type_name(value) in ("bool", "int", "float", "complex"):
        numbers = parts(value) if isinstance(value, complex) else (value,)
        output_number("xvm:bool" if isinstance(value, bool) else "xvm:number", None, *numbers)
    elif isinstance(value, np.ndarray):
        _write_array(value, given)
    elif isinstance(value, np.generic):
        numbers = parts(value) if value.dtype.kind == "c" else (value,)
        output_number(f"xvm:scalar:{value.dtype.name}", None, *numbers)
    elif isinstance(value, str):
        _write_text(value)
    elif isinstance(value, tuple) and has(value, "_fields"):
        label = f"tuple {label_of(class_of(value))} {type_name(value)} {_joined(field_names(value))}"
        _write_items(label, NO_ID, tuple(get(value, it) for it in field_names(value)), len(value), context)
    elif isinstance(value, tuple):
        output_number("xvm:tuple", None, len(value))
        for item in value:
            _write(item, context)
    elif isinstance(value, (range, slice)):
        _write_items(type_name(value), NO_ID, (value.start, value.stop, value.step), 3, context)
    elif isinstance(value, np.dtype):
        _write_items("dtype", NO_ID, (value.name,), 1, context)
    elif type_name(value) == "function":
        output_number("xvm:built:function", None, NO_ID, 0)
    elif is_plain(value) or known is None:
        refuse(f"a '{type_name(value)}' cannot be returned or kept", "return numbers, arrays or containers of them")
    else:
        id = known.id_of(value)
        if known.is_written[id]:
            output_number("xvm:seen", None, id)
        else:
            known.is_written[id] = True
            _write_object(value, id, context)


def variable(name: str) -> Any:
    return machine.host_global(name)


@unsplit
def finish(given: Inputs, result: Any, tables: Any, assigned: Any, values: Any) -> None:
    """`assigned` names what the call may have assigned."""
    known = Known() if len(tables) > 0 or _holds_objects((result, values)) else None
    if known is not None:
        for table in tables:
            for value in table.objects:
                known.id_of(value)
    _write(result, (given, known))
    for table in tables:
        for value, before in zip(table.objects, table.contents):
            if _has_changed(value, before):
                _write(value, (given, known))
    for name, value in zip(assigned, values):
        _write_items(f"assigned {name}", NO_ID, (value,), 1, (given, known))
    if number(given, 0, "bool"):
        for element, start, cells in given.arrays:
            _write_cells("memory", element, given.memory, start, cells)
