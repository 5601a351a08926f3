"""Functions, closures and classes, and calls of them."""

from dataclasses import replace

from generator.assignments import is_affordable
from generator.kinds import INT, Kind, Record, Scalar
from generator.writer import WARM, Function, Lines, Writer, expression, indented, statement


def useful_kind(w: Writer) -> Kind:
    known = w.pick([it for it in w.variables() if is_affordable(w, it.kind)])
    return known.kind if known and w.chance(0.6) else w.kind()


def open_function(w: Writer) -> Lines:
    """Makes the outer variables read-only, but for some that it declares."""
    scope = w.scope
    w.captured.update(it.name for it in scope.variables)
    shared = [] if scope.is_pure else w.variables(assignable=True)
    chosen = w.random.sample(shared, min(len(shared), w.random.randint(0, 2)))
    boundary = len(scope.variables) if scope.locals_from is None else scope.locals_from
    lines = [
        f"{'global' if scope.variables.index(it) < boundary else 'nonlocal'} {it.name}"
        for it in chosen
    ]
    scope.locals_from = boundary
    scope.variables = [
        replace(it, assignable=it in chosen, writable=it.writable and not scope.is_pure)
        for it in scope.variables
    ]
    return lines


def define(w: Writer, owner: Record | None = None) -> tuple[Function, Lines]:
    name, repeats = w.name("f"), w.scope.repeats * w.pick([3, WARM, WARM, 3000])
    is_pure, is_recursive = w.scope.is_pure or w.chance(0.4), not owner and w.chance(0.15)
    with w.inner(is_pure=is_pure, can_break=False):
        w.scope.repeats = repeats
        w.scope.result = result = useful_kind(w)
        kinds = [useful_kind(w) for _ in range(w.random.randint(0, 3))]
        has_default = bool(kinds) and isinstance(kinds[-1], Scalar) and w.chance(0.4)
        default = f"={w.leaf(kinds[-1])}" if has_default else ""
        body = open_function(w)
        names = [w.declare(owner, "self", assignable=False)] if owner else []
        names += [w.declare(it, "p") for it in kinds]
        parameters = tuple(w.scope.variables[len(w.scope.variables) - len(kinds) :])
        signature = ", ".join(names) + default
        body += w.statements()
        if is_recursive:
            signature += f"{', ' * bool(names)}depth=2"
            again = ", ".join([*map(w.expr, kinds), "depth - 1"])
            body += ["if depth > 0:", f"    {w.declare(result)} = {name}({again})"]
            body += [f"    return {w.expr(result)}"]
            w.scope.variables.pop()
        body.append(f"return {w.expr(result)}")
    function = Function(name, parameters, has_default, result, repeats, is_pure, owner)
    return function, [f"def {name}({signature}):", *indented(body)]


def callable_functions(w: Writer) -> list[Function]:
    return [
        it
        for it in w.scope.functions
        if it.repeats >= w.scope.repeats and it.is_pure >= w.scope.is_pure
    ]


def arguments(w: Writer, function: Function) -> list[str]:
    given = function.parameters[: len(function.parameters) - function.defaults * w.chance(0.5)]
    by_place = w.random.randint(0, len(given)) if w.chance(0.3) else len(given)
    by_name = w.random.sample(given[by_place:], len(given) - by_place)
    return [w.expr(it.kind) for it in given[:by_place]] + [
        f"{it.name}={w.expr(it.kind)}" for it in by_name
    ]


def call_of(w: Writer, function: Function) -> str:
    owner = f"{w.leaf(function.owner)}." if function.owner else ""
    return f"{owner}{function.name}({', '.join(arguments(w, function))})"


@expression(6)
def call(w: Writer, kind: Kind) -> str | None:
    function = w.pick([it for it in callable_functions(w) if it.result == kind])
    return function and call_of(w, function)


@expression(0.3)
def call_of_lambda(w: Writer, kind: Kind) -> str:
    argument = w.leaf(INT)
    with w.inner():
        name = w.declare(INT, "p", assignable=False)
        return f"apply(lambda {name}: {w.expr(kind)}, {argument})"


def keep_result(w: Writer, function: Function) -> Lines:
    value = call_of(w, function)
    return [f"{w.declare(function.result)} = {value}"]


@statement(4)
def call_statement(w: Writer) -> Lines | None:
    function = w.pick(callable_functions(w))
    return function and keep_result(w, function)


@statement(4)
def function_definition(w: Writer) -> Lines | None:
    is_at_top = w.scope.nesting == (w.scope.locals_from is not None)
    if not is_at_top or not w.may_nest() or w.scope.repeats > WARM:
        return None
    function, lines = define(w)
    w.scope.functions.append(function)
    return lines + keep_result(w, function)


@statement(1.5)
def class_definition(w: Writer) -> Lines | None:
    if w.scope.nesting:
        return None
    style = w.pick(["plain", "dataclass", "NamedTuple"])
    fields = tuple((w.name("a"), w.kind(1)) for _ in range(w.random.randint(1, 3)))
    record = Record(w.name("C"), fields, style != "NamedTuple")
    names = [name for name, _ in fields]
    if style == "plain":
        body = [f"def __init__(self, {', '.join(names)}):"]
        body += [f"    self.{it} = {it}" for it in names]
    else:
        body = [f"{name}: {getattr(kind, 'name', 'object')}" for name, kind in fields]
    method, lines = define(w, record)
    w.records.append(record)
    w.scope.functions.append(method)
    head = ["@dataclass"] * (style == "dataclass")
    head.append(f"class {record.name}{'(NamedTuple)' * (style == 'NamedTuple')}:")
    value = w.expr(record)
    return [*head, *indented(body + lines), f"{w.declare(record)} = {value}"]
