"""Expressions that make and read containers and records, and those that give any kind."""

from generator.kinds import BOOL, INT, LONGEST, Dict, Kind, List, Maybe, Record, Scalar, Set, Tuple
from generator.scalars import condition
from generator.writer import HOT, WARM, Variable, Writer, expression, literal


def key(w: Writer) -> str:
    return f"{w.expr(INT)} % {LONGEST}"


@literal(List)
def list_display(w: Writer, kind: List) -> str:
    return f"[{', '.join(w.leaf(kind.item) for _ in range(w.random.randint(1, 3)))}]"


@literal(Dict)
def dict_display(w: Writer, kind: Dict) -> str:
    return f"{{{key(w)}: {w.leaf(kind.item)}, 0: {w.leaf(kind.item)}}}"


@literal(Set)
def set_display(w: Writer, kind: Set) -> str:
    return f"{{{key(w)}, {key(w)}}}"


@literal(Tuple)
def tuple_display(w: Writer, kind: Tuple) -> str:
    return f"({''.join(w.expr(it) + ', ' for it in kind.items)})"


@literal(Record)
def instance(w: Writer, kind: Record) -> str:
    by_name = w.chance(0.3)
    fields = (f"{f'{name}=' * by_name}{w.expr(it)}" for name, it in kind.fields)
    return f"{kind.name}({', '.join(fields)})"


@literal(Maybe)
def none_or_value(w: Writer, kind: Maybe) -> str:
    return "None" if w.chance(0.4) else w.expr(kind.item)


@expression(1)
def conditional(w: Writer, kind: Kind) -> str:
    return f"({w.expr(kind)} if {condition(w)} else {w.expr(kind)})"


@expression(2)
def value_or_default(w: Writer, kind: Kind) -> str | None:
    variable = w.pick(w.variables(kind=Maybe(kind)))
    return variable and f"({w.expr(kind)} if {variable.name} is None else {variable.name})"


def members(variable: Variable) -> list[tuple[str, Kind]]:
    """The places in it, with `{}` for an int that chooses among them."""
    name, kind = variable.name, variable.kind
    match kind:
        case List():
            return [(f"{name}[{{}} % len({name})]", kind.item), (f"{name}[-1]", kind.item)]
        case Dict():
            return [(f"{name}[0]", kind.item)]
        case Tuple():
            return [(f"{name}[{k}]", it) for k, it in enumerate(kind.items)]
        case Record():
            return [(f"{name}.{field}", it) for field, it in kind.fields]
    return []


@expression(5)
def member(w: Writer, kind: Kind) -> str | None:
    place = w.pick([text for it in w.variables() for text, k in members(it) if k == kind])
    return place and place.format(w.expr(INT))


@expression(1)
def lookup(w: Writer, kind: Kind) -> str | None:
    table = w.pick(w.variables(kind=Dict(kind)))
    if table and w.dares():
        return f"{table.name}[{key(w)}]"
    return table and f"{table.name}.get({key(w)}, {w.expr(kind)})"


@expression(2, List)
def derived_list(w: Writer, kind: List) -> str:
    it = w.expr(kind)
    forms = [f"{it}[::-1]", f"{it}[:2]", f"{it}[-3:]", f"{it}.copy()", f"list(reversed({it}))"]
    forms += [f"list({it})", f"({it} * 2)[:{LONGEST}]", f"({it} + {w.leaf(kind)})[:{LONGEST}]"]
    if kind.item == INT:
        forms += [f"sorted({it})", f"sorted({it}, key=lambda k: k % 3, reverse=True)"] * 2
    return w.pick(forms)


@expression(3, List, Dict)
def comprehension(w: Writer, kind: List | Dict) -> str | None:
    if w.scope.repeats > WARM:
        return None
    with w.inner(LONGEST):
        k = w.declare(INT, "k", assignable=False)
        clauses = f"for {k} in range({w.random.randint(1, LONGEST)})"
        if w.chance(0.4):
            clauses += f" if {k} == 0 or {condition(w)}"
        item = w.expr(kind.item)
    return f"[{item} {clauses}]" if isinstance(kind, List) else f"{{{k}: {item} {clauses}}}"


@expression(1, Scalar)
def generator_argument(w: Writer, kind: Scalar) -> str | None:
    if kind not in (INT, BOOL) or w.scope.repeats > WARM:
        return None
    source = w.pick([List(INT), *(it.kind for it in w.variables(List))])
    items = w.expr(source)
    with w.inner(LONGEST):
        name = w.declare(source.item, "k", assignable=False)
        function = w.pick(["sum", "min", "max"] if kind == INT else ["any", "all"])
        return f"{function}({w.expr(kind)}{' % 1009' * (kind == INT)} for {name} in {items})"


@expression(2, Scalar)
def question(w: Writer, kind: Scalar) -> str | None:
    variable = w.pick(w.variables(List | Dict | Set | Maybe))
    if not variable or kind not in (INT, BOOL):
        return None
    if isinstance(variable.kind, Maybe):
        return f"{kind.name}({variable.name} is not None)"
    if kind == INT:
        return f"len({variable.name})"
    has_ints = variable.kind == List(INT) or not isinstance(variable.kind, List)
    return f"({key(w)} {w.pick(['in', 'not in'])} {variable.name})" if has_ints else None


@expression(2, Set)
def set_operation(w: Writer, kind: Set) -> str | None:
    if w.scope.repeats > HOT:
        return None
    return f"({w.expr(kind)} {w.pick('|&-^')} {w.expr(kind)})"
