"""Statements that print values, with their types and all their digits."""

from generator.kinds import FLOAT, INT, Array, Dict, Kind, List, Maybe, Record, Set, Tuple
from generator.writer import WARM, Lines, Writer, indented, statement

SPECIFICATIONS = {INT: ["5d", "+,", "x", "<4", "08b", ".2f"], FLOAT: [".3f", "10.2e", "g", ".1%"]}


def shown(w: Writer, value: str, kind: Kind) -> Lines:
    match kind:
        case Array():
            return [f"show({value})"]
        case Set():
            return [f"print(sorted({value}))"]
        case Maybe():
            return [f"if {value} is not None:", *indented(shown(w, value, kind.item))]
        case List() | Dict() if isinstance(kind.item, Array | Record | List | Dict | Tuple):
            item, items = w.name("item"), value + ".values()" * isinstance(kind, Dict)
            return [f"for {item} in {items}:", *indented(shown(w, item, kind.item))]
        case Tuple():
            return [
                it for k, item in enumerate(kind.items) for it in shown(w, f"{value}[{k}]", item)
            ]
        case Record():
            return [it for name, item in kind.fields for it in shown(w, f"{value}.{name}", item)]
    return [f"print(({value},))"]


@statement(3)
def print_variable(w: Writer) -> Lines | None:
    variable = w.pick(w.variables())
    if not variable or w.scope.repeats > (1 if isinstance(variable.kind, Array) else WARM):
        return None
    return shown(w, variable.name, variable.kind)


@statement(2)
def print_expressions(w: Writer) -> Lines | None:
    if w.scope.repeats > WARM:
        return None
    kind = w.pick([INT, FLOAT])
    formatted = f'"{{:{w.pick(SPECIFICATIONS[kind])}}}".format({w.expr(kind)})'
    return [f"print({w.expr(w.scalar_kind())}, {formatted})"]
