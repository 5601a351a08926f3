"""Branches, loops and the ways out of them."""

from generator.kinds import FLOAT, INT, LONGEST, Array, Dict, Kind, List, Maybe, Scalar, Set
from generator.scalars import condition
from generator.writer import HOT, WARM, Lines, Variable, Writer, indented, statement


@statement(4)
def branch(w: Writer) -> Lines | None:
    if not w.may_nest():
        return None
    lines = [f"if {condition(w)}:", *w.block()]
    if w.chance(0.2):
        lines += [f"elif {condition(w)}:", *w.block()]
    return lines + ["else:", *w.block()] if w.chance(0.5) else lines


@statement(1)
def set_on_both_paths(w: Writer) -> Lines:
    kind = w.kind()
    test, first, second = condition(w), w.expr(kind), w.expr(kind)
    name = w.declare(kind)
    return [f"if {test}:", f"    {name} = {first}", "else:", f"    {name} = {second}"]


@statement(2)
def unless_none(w: Writer) -> Lines | None:
    variable = w.pick(w.variables(Maybe))
    if not variable or not w.may_nest():
        return None
    with w.inner():
        name = w.declare(variable.kind.item)
        body = [f"{name} = {variable.name}", *w.statements(2)]
    return [f"if {variable.name} is not None:", *indented(body)]


def sequence(w: Writer) -> tuple[str, Kind, int]:
    """Something to iterate over, the kind of its items, and a bound on their number."""
    source = w.pick(w.variables(List | Dict | Set | Array))
    if source and w.chance(0.6):
        name, kind = source.name, source.kind
        if isinstance(kind, List):
            return name, kind.item, LONGEST
        if not isinstance(kind, Array):
            return f"{'list' if isinstance(kind, Dict) else 'sorted'}({name})", INT, LONGEST
        if kind.shape[0] <= WARM or w.scope.repeats == 1:
            length, *rest = kind.shape
            return name, Array(kind.item, tuple(rest)) if rest else kind.item, length
    bounds = w.pick(["{}", "1, {}", "{}, -1, -1", "-3, {}, 2"]).format(f"{w.expr(INT)} % 6")
    return f"range({bounds})", INT, LONGEST


def loop_else(w: Writer) -> Lines:
    return ["else:", *w.block()] if w.chance(0.15) else []


@statement(4)
def for_loop(w: Writer) -> Lines | None:
    if not w.may_nest() or w.scope.repeats > HOT:
        return None
    items, kind, count = sequence(w)
    kinds = [kind]
    if w.chance(0.15):
        items = f"reversed({items})"
    elif w.chance(0.2):
        items, kinds = f"enumerate({items}{w.pick(['', ', 1'])})", [INT, kind]
    elif w.chance(0.2):
        others, other, _ = sequence(w)
        items, kinds = f"zip({items}, {others})", [kind, other]
    with w.inner(count, can_break=True):
        targets = ", ".join(w.declare(it, "x") for it in kinds)
        body = indented(w.statements())
    return [f"for {targets} in {items}:", *body, *loop_else(w)]


@statement(4)
def counted_loop(w: Writer) -> Lines | None:
    """May be hot enough to be optimised."""
    if not w.may_nest() or w.scope.repeats > HOT:
        return None
    count = w.pick([10, 150, 1200, 2500, 2500]) // w.scope.repeats + 1
    with w.inner(count, can_break=True):
        i = w.declare(INT, "i", assignable=False)
        # The counter is listed again so that more expressions use it.
        w.scope.variables += w.scope.variables[-1:] * 2
        body = w.statements()
        # So that each iteration shows in the output, and not only the last.
        numbers = [it.name for it in w.variables(Scalar) if it.kind.family != "c"]
        total, term = w.name("total"), w.pick([w.expr(FLOAT), f"float({numbers[-1]})"])
    if w.chance(0.7):
        head = [f"for {i} in range({count}):"]
    else:
        head = [f"{i} = 0", f"while {i} < {count}:", f"    {i} += 1"]
    lines = [f"{total} = 0.0", *head, *indented([*body, f"{total} += {term}"]), *loop_else(w)]
    w.scope.variables.append(Variable(total, FLOAT))
    return lines


@statement(2)
def early_exit(w: Writer) -> Lines | None:
    exits = ["break", "continue"] * w.scope.can_break
    if w.scope.result:
        exits.append(f"return {w.expr(w.scope.result)}")
    test = w.pick([condition(w), f"{w.leaf(INT)} % 701 == 700"])
    return exits and [f"if {test}:", f"    {w.pick(exits)}"]


@statement(2)
def failure(w: Writer) -> Lines | None:
    if not w.risk or not w.chance(0.2):
        return None
    error = w.pick(["ValueError", "RuntimeError", "ArithmeticError"])
    test = w.pick([condition(w), f"{w.leaf(INT)} > 600"])
    return w.pick([[f"assert not {test}"], [f"if {test}:", f'    raise {error}("stop")']])
