"""Parallel loops whose iterations are independent, and forks of functions that change nothing."""

from generator.arrays import spelled
from generator.assignments import store
from generator.definitions import arguments, callable_functions
from generator.kinds import FLOAT, INT, INT64, Array, Dict, Kind, List, Maybe, Record, Set, Tuple
from generator.scalars import condition
from generator.writer import HOT, WARM, Lines, Variable, Writer, indented, statement


def own_part(w: Writer, name: str, i: str, count: int) -> tuple[Kind, str, Lines]:
    """An array in which each iteration has an element, a row or a column."""
    item, length = w.pick(w.dtypes), w.pick(w.lengths)
    choices = [((count,), i, item), ((count,), f"{count - 1} - {i}", item)]
    choices += [((count, length), f"{i}, {length - 1}", item), ((count * 2,), f"2 * {i} + 1", item)]
    if w.scope.repeats <= HOT:
        row = Array(item, (length,))
        choices += [((count, length), i, row), ((length, count), f":, {i}", row)] * 2
    shape, index, part = w.pick(choices)
    lines = store(w, f"{name}[{index}]", part) or [f"{name}[{index}] = {w.expr(part)}"]
    return Array(item, shape), f"np.ones({spelled(w, shape)}, dtype={item.name})", lines


def reduction(w: Writer, name: str, i: str, count: int) -> tuple[Kind, str, Lines]:
    """One whose result is the same in any order."""
    value = f"{w.expr(INT)} % 1009"
    kind, start, line = w.pick(
        [
            (INT, "5", f"{name} += {value}"),
            (INT, "0", f"{name} {w.pick('|^')}= {value}"),
            (INT, "500", f"{name} = {w.pick(['min', 'max'])}({name}, {value})"),
            (FLOAT, "0.5", f"{name} += {value} / 8"),
            (Array(INT64, (5,)), "np.zeros(5, dtype=int)", f"{name}[{value} % 5] += {i}"),
        ]
    )
    return kind, start, [line]


@statement(2)
def parallel_loop(w: Writer) -> Lines | None:
    if not w.may_nest() or w.scope.repeats > WARM:
        return None
    count = w.pick([2, 9, 100, 1500]) // w.scope.repeats + 1
    before, results = [], []
    with w.inner(count, is_pure=True, can_break=False, result=None):
        w.restrict(assignable=False, writable=False)
        i = w.declare(INT, "i", assignable=False)
        w.scope.variables += w.scope.variables[-1:] * 2
        body = w.statements(2)
        for _ in range(w.random.randint(1, 2)):
            name = w.name("out")
            kind, start, lines = w.pick([own_part, reduction])(w, name, i, count)
            body += [f"if {condition(w)}:", *indented(lines)] if w.chance(0.2) else lines
            before.append(f"{name} = {start}")
            results.append(Variable(name, kind))
    w.scope.variables += results
    return [*before, f"for {i} in prange({count}):", *indented(body)]


def mutable_values(kind: Kind) -> int:
    """How many a value of this kind may consist of."""
    if isinstance(kind, List | Dict):
        return 1 + 2 * mutable_values(kind.item)
    if isinstance(kind, Tuple):
        return sum(map(mutable_values, kind.items))
    if isinstance(kind, Record):
        return kind.is_mutable + sum(mutable_values(field) for _, field in kind.fields)
    return mutable_values(kind.item) if isinstance(kind, Maybe) else isinstance(kind, Array | Set)


@statement(2)
def fork_and_join(w: Writer) -> Lines | None:
    function = w.pick([it for it in callable_functions(w) if it.is_pure and not it.owner])
    if not function or w.scope.repeats > WARM or not w.may_nest():
        return None
    task = w.name("task")
    given = arguments(w, function)
    start, end = f"fork({', '.join([function.name, *given])})", ".result()"
    # A task's result must not hold one of them twice.
    if mutable_values(function.result) > 1:
        start, end = f"{function.name}({', '.join(given)})", ""
    lines = [f"{task} = {start}"]
    with w.inner(can_break=False, result=None):
        lines += w.statements(2)
    return [*lines, f"{w.declare(function.result)} = {task}{end}"]
