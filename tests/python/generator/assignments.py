"""Statements that set variables and change arrays, containers and records."""

from generator.arrays import indexes, view
from generator.containers import key, members
from generator.kinds import FLOAT, INT, LONGEST, MASK, Array, Dict, Kind, List, Number, Record
from generator.kinds import Scalar, Set, Tuple
from generator.operators import broadcastable, update
from generator.writer import HOT, LARGE, WARM, Lines, Variable, Writer, statement


def stored(w: Writer, kind: Kind) -> str:
    """A value that cannot grow without bound in a loop."""
    text = w.expr(kind)
    if w.scope.repeats > 1 and kind in (INT, FLOAT, Number()) and not w.dares():
        return f"{text} % 1009"
    return text


def is_affordable(w: Writer, kind: Kind) -> bool:
    if isinstance(kind, Array):
        return w.scope.repeats <= (HOT if kind.size < LARGE else WARM)
    return isinstance(kind, Scalar | Number) or w.scope.repeats <= HOT


def assignable(w: Writer, cls: type = object) -> list[Variable]:
    return [it for it in w.variables(cls, assignable=True) if is_affordable(w, it.kind)]


def store(w: Writer, place: str, kind: Kind) -> Lines | None:
    if isinstance(kind, Scalar | Array) and w.chance(0.5):
        line = update(w, place, kind)
        return line and [line]
    return [f"{place} = {stored(w, kind)}"]


@statement(8)
def new_variable(w: Writer) -> Lines:
    kind = w.kind()
    value = w.expr(kind)
    return [f"{w.declare(kind)} = {value}"]


@statement(8)
def assignment(w: Writer) -> Lines | None:
    target = w.pick(assignable(w))
    if target and isinstance(target.kind, Array) and not target.writable:
        return [f"{target.name} = {w.expr(target.kind)}"]
    return target and store(w, target.name, target.kind)


@statement(1)
def change_of_type(w: Writer) -> Lines | None:
    target = w.pick([it for it in assignable(w) if it.name not in w.captured])
    # A function that reads a global is compiled for every type that it ever has.
    if not target or w.scope.nesting or w.scope.locals_from is None:
        return None
    kind = w.kind()
    value = w.expr(kind)
    w.scope.variables[w.scope.variables.index(target)] = Variable(target.name, kind)
    return [f"{target.name} = {value}"]


@statement(2)
def several_at_once(w: Writer) -> Lines | None:
    first = w.pick(assignable(w))
    if not first:
        return None
    second = w.pick([it for it in assignable(w) if it.kind == first.kind])
    a, b, value = first.name, second.name, stored(w, first.kind)
    return [w.pick([f"{a}, {b} = {b}, {a}", f"{a}, {b} = {value}, {a}", f"{a} = {b} = {value}"])]


@statement(1)
def unpacking(w: Writer) -> Lines | None:
    source = w.pick(w.variables(Tuple))
    if not source:
        return None
    value = w.expr(source.kind)
    return [f"{', '.join(w.declare(it) for it in source.kind.items)} = {value}"]


def sub_shape(w: Writer, shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(w.pick([n, max(n - 1, 1), (n + 1) // 2]) for n in shape if w.chance(0.8))


@statement(3)
def alias(w: Writer) -> Lines | None:
    base = w.pick(w.variables(Array))
    shape = base and sub_shape(w, base.kind.shape)
    value = shape and view(w, base.name, base.kind.shape, shape)
    return value and [f"{w.declare(Array(base.kind.item, shape))} = {value}"]


@statement(12)
def store_in_array(w: Writer) -> Lines | None:
    base = w.pick(w.variables(Array, writable=True))
    if not base:
        return None
    item, whole = base.kind.item, base.kind.shape
    shape = sub_shape(w, whole) if is_affordable(w, base.kind) and w.chance(0.6) else ()
    place = view(w, base.name, whole, shape)
    if not place or not shape:
        return place and store(w, place, item)
    overlapping = view(w, base.name, whole, shape)
    if overlapping and w.chance(0.3):
        return [f"{place} {w.pick(['=', '+='])} {overlapping}"]
    if w.chance(0.2):
        return [f"{place} = {w.expr(w.pick([item, Array(item, broadcastable(w, shape))]))}"]
    if w.chance(0.1):
        return [f"np.add({w.expr(Array(item, shape))}, {w.expr(item)}, out={place})"]
    return store(w, place, Array(item, shape))


@statement(4)
def store_in_selection(w: Writer) -> Lines | None:
    base = w.pick([it for it in w.variables(Array, writable=True) if is_affordable(w, it.kind)])
    if not base:
        return None
    name, item, shape = base.name, base.kind.item, base.kind.shape
    symbol = w.pick(["=", "+="])
    if w.chance(0.5):
        count = w.pick(w.lengths)
        value = w.expr(w.pick([item, Array(item, (count, *shape[1:]))]))
        return [f"{name}[{indexes(w, shape[0], (count,))}] {symbol} {value}"]
    mask, axes = w.name("mask"), w.random.randint(1, len(shape))
    value = w.pick([w.expr(item), f"{w.leaf(base.kind)}[{mask}]"])
    selection = w.expr(Array(MASK, shape[:axes]))
    return [f"{mask} = {selection}.copy()", f"{name}[{mask}] {symbol} {value}"]


@statement(5)
def store_in_member(w: Writer) -> Lines | None:
    owners = w.variables(List | Dict | Record, writable=True)
    places = [m for it in owners if getattr(it.kind, "is_mutable", True) for m in members(it)]
    place, kind = w.pick([it for it in places if is_affordable(w, it[1])]) or (None, None)
    return place and store(w, place.format(w.expr(INT)), kind)


@statement(5)
def change_container(w: Writer) -> Lines | None:
    target = w.pick(w.variables(List | Dict | Set, writable=True))
    if not target:
        return None
    name, kind = target.name, target.kind
    if isinstance(kind, Set):
        return [f"{name}.{w.pick(['add', 'add', 'discard'])}({key(w)})"]
    if not is_affordable(w, kind.item):
        return None
    value = stored(w, kind.item)
    if isinstance(kind, Dict):
        removal = [f"if 3 in {name}:", f"    del {name}[3]"]
        return w.pick([[f"{name}[{key(w)}] = {value}"]] * 3 + [removal])
    grow = w.pick([f"{name}.append({value})", f"{name}.insert({w.leaf(INT)}, {value})"])
    bounded = [grow, f"del {name}[:-{LONGEST}]"]
    shorter = [f"if len({name}) > 1:", f"    {name}.pop({w.pick(['', 0, -2])})"]
    reordered = [f"{name}.{'sort' if kind.item == INT else 'reverse'}()"]
    return w.pick([bounded, bounded, bounded, shorter, reordered])
