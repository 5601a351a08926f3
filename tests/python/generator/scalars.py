"""Expressions that give one number."""

from generator.kinds import BOOL, COMPLEX, FLOAT, INT, Number, Scalar
from generator.writer import Writer, expression, literal

# The compiler knows the value of a literal, and not that of a list's item.
INTS = [0, 1, 2, 3, -1, 7, -5, 12, 100, -77, 255, 4099]
FLOATS = [0.0, 0.5, 1.0, -1.5, 0.1, 2.75, -0.3, 7.0, 1e-3, 123.456, -0.0, 3e5]
EDGES = {
    "i": ["9223372036854775807", "-9223372036854775807", "9007199254740993", "2147483648"],
    "f": ["math.inf", "-math.inf", "math.nan", "1e308", "5e-324", "1e16"],
}


@literal(Scalar)
def scalar_literal(w: Writer, kind: Scalar) -> str:
    if kind.is_numpy:
        if kind.is_integer:
            return f"{kind.name}({w.leaf(INT)} % 120{' - 60' * (kind.family == 'i')})"
        return f"{kind.name}({w.leaf({'b': BOOL, 'f': FLOAT, 'c': COMPLEX}[kind.family])})"
    if kind == BOOL:
        return w.pick(["True", "False", f"({w.leaf(INT)} > 2)"])
    if kind == COMPLEX:
        return w.pick([f"complex({w.leaf(FLOAT)}, {w.leaf(FLOAT)})", "1j", "(0.5 - 2j)"])
    if w.dares():
        return f"({w.pick(EDGES[kind.family])})"
    name, values = ("INTS", INTS) if kind == INT else ("FLOATS", FLOATS)
    return w.pick([f"{name}[{w.random.randrange(len(values))}]", f"({w.pick(values)})"])


def index(w: Writer, length: int) -> str:
    """An int that is in range, from either end."""
    if w.chance(0.4):
        return f"({w.random.randrange(-length, length)})"
    return f"({w.expr(INT)} % {length + w.dares()}{f' - {length}' * w.chance(0.15)})"


def condition(w: Writer) -> str:
    return w.expr(BOOL if w.chance(0.8) else w.scalar_kind())


@expression(2, Scalar)
def conversion(w: Writer, kind: Scalar) -> str:
    source = w.scalar_kind("biufc" if kind.family in "bc" else "biuf")
    value = w.expr(source)
    if not kind.is_integer or source.family == "b":
        return f"{kind.name}({value})"
    if source.family == "f":
        # NumPy's result for a float that does not fit depends on the processor.
        if kind.is_numpy or not w.dares():
            value = f"whole({value})"
        return f"{kind.name}({value})"
    return f"{kind.name}({value}{' % 101' * (not w.dares())})"


@expression(3, Scalar)
def built_in(w: Writer, kind: Scalar) -> str | None:
    if kind == INT:
        a, b = w.expr(INT), w.leaf(INT)
        forms = [f"min({a}, {b})", f"max({a}, {b}, 3)", f"divmod({a}, 7)[{w.pick([0, 1])}]"]
        forms += [f"math.gcd({a}, {b})", f"({a} or {b})", f"({a} and {b})", f"(({a} % 9) ** 3)"]
        forms += [f"pow({a}, {b} % 50, 1009)", f"math.isqrt(abs({a}))"]
        return w.pick(forms + [f"{it}({a} / 4)" for it in ("round", "math.floor", "math.ceil")])
    if kind == FLOAT:
        a, b = w.expr(FLOAT), w.leaf(FLOAT)
        forms = [f"min({a}, {b})", f"max({a}, {b})", f"({a} or {b})", f"round({a}, 2)"]
        forms += [f"math.sqrt({a if w.dares() else f'abs({a})'})", f"math.fabs({a})"]
        return w.pick(forms + [f"round(math.{it}({a}), 4)" for it in ("tanh", "atan")])
    return None


@expression(8, Scalar)
def logic(w: Writer, kind: Scalar) -> str | None:
    if kind != BOOL:
        return None
    form = w.pick(["({} and {})", "({} or {})", "(not {})", "({} < {} <= {})", "({} != {} > {})"])
    operands = [INT, FLOAT, Number()] if "=" in form else [BOOL]
    return form.format(*(w.expr(w.pick(operands)) for _ in range(form.count("{}"))))


@literal(Number)
def int_or_float(w: Writer, kind: Number) -> str:
    return w.expr(w.pick([INT, FLOAT]))


@expression(3, Number)
def mixed_arithmetic(w: Writer, kind: Number) -> str:
    form = w.pick(["({} + {})", "({} - {})", "({} * {} % 97)", "min({}, {})", "({} // 2 + {})"])
    return form.format(w.expr(kind), w.expr(kind))


@expression(1, Scalar)
def from_mixed(w: Writer, kind: Scalar) -> str | None:
    variable = w.pick(w.variables(Number))
    if variable and kind == FLOAT:
        return w.pick(["float({})", "({} / 4)", "({} * 0.5)"]).format(variable.name)
    return None
