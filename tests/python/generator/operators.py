"""Operators and ufuncs, on numbers and on arrays of every type.

They are those whose bits are the same everywhere. So NumPy's complex numbers are not multiplied,
which it may do with fused instructions, and the sign of a zero that `minimum` picks is dropped.
"""

from generator.kinds import BOOL, INT, Array, Kind, Scalar, operands_by_result
from generator.writer import Writer, expression

ARITHMETIC = "+ + + - - * * * / / // % & | ^ << >>".split()
COMPARISONS = "< <= > >= == !=".split()
UNARY = ["(-{})", "(+{})", "(~{})", "abs({})", "{}.real", "{}.imag", "np.sqrt({})", "np.floor({})"]
UNARY += ["np.isnan({})", "np.logical_not({})", "np.conj({})", "np.rint({})"]
FOR_COMPLEX = {"(-{})", "(+{})", "{}.real", "{}.imag", "np.conj({})", "np.isnan({})"}
BINARY = ["np.minimum({}, {})", "np.maximum({}, {})", "np.add({}, {})", "np.logical_and({}, {})"]


def item_of(kind: Scalar | Array) -> Scalar:
    return kind.item if isinstance(kind, Array) else kind


def broadcastable(w: Writer, shape: tuple[int, ...]) -> tuple[int, ...]:
    if w.chance(0.7):
        return shape
    return tuple(1 if w.chance(0.3) else n for n in shape[w.random.randrange(len(shape)) :])


def operand_kinds(w: Writer, form: str, result: Scalar | Array) -> list[Kind] | None:
    shapes: list[tuple[int, ...]] = [()] * form.count("{}")
    if isinstance(result, Array):
        others = [w.pick([(), broadcastable(w, result.shape)]) for _ in shapes[1:]]
        shapes = w.random.sample([result.shape, *others], len(shapes))
    choices = operands_by_result(form, tuple(map(bool, shapes))).get(item_of(result), [])
    if w.chance(0.9):
        choices = [it for it in choices if all(k in w.dtypes or not k.is_numpy for k in it)]
    items = w.pick(choices)
    return items and [Array(k, shape) if shape else k for k, shape in zip(items, shapes)]


def is_exact(symbol: str, kinds: list) -> bool:
    items = [item_of(it) for it in kinds]
    if all(it.family != "c" for it in items) or symbol in ("+", "-", "==", "!="):
        return True
    return symbol in ("*", "/") and not any(it.is_numpy for it in items)


def guarded(w: Writer, symbol: str, result: Scalar | Array, kind: Kind, is_right: bool) -> str:
    """An operand for which the operator does not raise."""
    text, item, result_item = w.expr(kind), item_of(kind), item_of(result)
    if is_right and symbol in ("<<", ">>") and item.is_integer:
        # A constant shift is folded with more than 64 bits, and overflows later or never.
        return f"({text} & {'INTS[3]' if symbol == '<<' and result == INT else 3})"
    if w.dares():
        return text
    if result_item.is_numpy and result_item.is_integer and item.is_integer:
        can_overflow = isinstance(result, Scalar) and symbol in ("+", "-", "*")
        return f"({text} % 11)" if can_overflow or kind == INT else text
    if is_right and symbol in ("/", "//", "%") and not item.is_numpy:
        return f"({text} or {'True' if item == BOOL else f'{item.name}(3)'})"
    return text


def is_safe(w: Writer, symbol: str, result: Scalar | Array) -> bool:
    return not (symbol == "-" and isinstance(result, Scalar) and result.family == "u") or w.dares()


@expression(14, Scalar, Array)
def binary(w: Writer, result: Scalar | Array) -> str | None:
    symbol = w.pick(COMPARISONS + ["&", "^"] if item_of(result).family == "b" else ARITHMETIC)
    kinds = operand_kinds(w, f"{{}} {symbol} {{}}", result)
    if not kinds or not is_exact(symbol, kinds) or not is_safe(w, symbol, result):
        return None
    left, right = (guarded(w, symbol, result, it, bool(k)) for k, it in enumerate(kinds))
    if result == INT and symbol == "*" and not w.dares():
        return f"({left} * {right} % 10007)"
    return f"({left} {symbol} {right})"


@expression(3, Scalar, Array)
def unary(w: Writer, result: Scalar | Array) -> str | None:
    form = w.pick(UNARY)
    kinds = operand_kinds(w, form, result)
    if not kinds or not is_safe(w, form[1], result):
        return None
    family = item_of(kinds[0]).family
    # The imaginary part of a real array is read-only.
    if form not in FOR_COMPLEX if family == "c" else form == "{}.imag":
        return None
    return form.format(w.expr(kinds[0]))


@expression(1, Scalar, Array)
def ufunc(w: Writer, result: Scalar | Array) -> str | None:
    form = w.pick(BINARY)
    kinds = operand_kinds(w, form, result)
    if not kinds or not is_exact(form, kinds):
        return None
    text = form.format(*(guarded(w, form, result, it, False) for it in kinds))
    return without_negative_zero(text, item_of(result))


def without_negative_zero(text: str, item: Scalar) -> str:
    return f"({text} + 0.0)" if item.family == "f" else text


def update(w: Writer, target: str, kind: Scalar | Array) -> str | None:
    """An augmented assignment that keeps the target's type."""
    symbol, item = w.pick(ARITHMETIC), item_of(kind)
    shape = w.pick([(), kind.shape, broadcastable(w, kind.shape)]) if kind != item else ()
    table = operands_by_result(f"{{}} {symbol} {{}}", (kind != item, bool(shape)))
    rights = [b for a, b in table.get(item, []) if a == item and (b in w.dtypes or not b.is_numpy)]
    right = w.pick(rights)
    if not right or not is_exact(symbol, [item, right]):
        return None
    if kind == item and item.is_integer and not w.dares():
        is_wide = item.name in ("int", "np.int32")
        if symbol in ("*", "<<") or symbol in "+-" and not is_wide:
            return None
        if symbol in "+-":
            return f"{target} {symbol}= {w.expr(INT)} % 100"
    value = guarded(w, symbol, kind, Array(right, shape) if shape else right, True)
    return f"{target} {symbol}= {value}"
