"""The names that a function's code uses."""

import dis
from types import CodeType
from typing import NamedTuple


class Names(NamedTuple):
    globals: dict[str, None]
    # The globals and the variables of outer functions that it assigns.
    assigned: set[str]
    attributes: set[str]
    assigned_attributes: set[str]
    # Each with its level, which counts its leading dots.
    imports: set[tuple[str, int]]


def names_of(code: CodeType) -> Names:
    """With those of the functions inside it."""
    names = Names({}, set(), set(), set(), set())
    instructions = [it for it in dis.get_instructions(code) if it.opname != "EXTENDED_ARG"]
    for position, it in enumerate(instructions):
        if it.opname in ("LOAD_GLOBAL", "LOAD_NAME", "STORE_GLOBAL"):
            names.globals[it.argval] = None
        if it.opname == "STORE_GLOBAL" or it.opname == "STORE_DEREF" and it.argval in code.co_freevars:
            names.assigned.add(it.argval)
        if it.opname in ("LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR", "IMPORT_FROM"):
            names.attributes.add(it.argval)
        if it.opname == "STORE_ATTR":
            names.assigned_attributes.add(it.argval)
        if it.opname == "IMPORT_NAME":
            names.imports.add((it.argval, instructions[position - 2].argval))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            inner = names_of(constant)
            names.globals.update(inner.globals)
            names.assigned.update(inner.assigned - set(code.co_cellvars))
            for own, more in zip(names[2:], inner[2:]):
                own.update(more)  # type: ignore[attr-defined]
        elif isinstance(constant, str):
            # For `operator.attrgetter`.
            names.attributes.add(constant)
    return names


def unmangled(name: str, cls: type) -> str:
    """As it is written in the class."""
    prefix = f"_{cls.__name__.lstrip('_')}"
    return name.removeprefix(prefix) if name.startswith(f"{prefix}__") else name


def mangled(name: str, cls: type) -> str:
    is_private = name.startswith("__") and not name.endswith("__")
    return f"_{cls.__name__.lstrip('_')}{name}" if is_private else name
