"""Expressions that make, view, select from and reduce arrays."""

from generator.kinds import FLOAT64, INT, INT64, MASK, Array, Scalar, operands_by_result
from generator.operators import broadcastable, item_of, without_negative_zero
from generator.scalars import index
from generator.writer import HOT, LARGE, WARM, Writer, expression, literal


def spelled(w: Writer, shape: tuple[int, ...]) -> str:
    """Some of its lengths are not known to the compiler."""
    return "(" + "".join(f"{n}{' + INTS[0]' * w.chance(0.3)}, " for n in shape) + ")"


@literal(Array)
def new_array(w: Writer, kind: Array) -> str:
    item, shape = kind.item, spelled(w, kind.shape)
    if w.chance(0.15):
        return f"np.full({shape}, {w.leaf(item)})"
    if w.chance(0.05):
        return f"np.{w.pick(['zeros', 'ones'])}({shape}, dtype={item.name})"
    values = f"np.arange({kind.size}) * {w.random.randint(2, 40)} % {w.pick([7, 23, 251])}"
    values += {"b": " % 2", "i": " - 5", "u": "", "f": " * 0.3 - 1", "c": " * (0.5 - 1j) + 1"}[
        item.family
    ]
    text = f"({values}){f'.astype({item.name})' * (item not in (INT64, FLOAT64))}"
    return f"{text}.reshape({shape})" if len(kind.shape) > 1 else text


def slice_of(w: Writer, length: int, count: int) -> str:
    if count == length:
        return w.pick([":", ":", ":", "::-1", f":{length + 2}"])
    step = w.pick([it for it in (1, 1, 2, 3) if (count - 1) * it < length])
    span = (count - 1) * step + 1
    first = w.pick([0, length - span, w.random.randint(0, length - span)])
    if w.chance(0.25):
        return f"{first + span - 1}:{first - 1 if first else ''}:{-step}"
    stop = w.pick([first + span, first + span - length or ""])
    return f"{first or ''}{' + INTS[0]' * w.chance(0.2)}:{stop}{f':{step}' * (step > 1)}"


def view(w: Writer, name: str, base: tuple[int, ...], shape: tuple[int, ...]) -> str | None:
    """A view of that shape, or an element if it has no axes."""
    if len(base) > 1 and shape and w.chance(0.25):
        name, base = f"{name}.T", base[::-1]
    parts, wanted = [], list(shape)
    for axis, length in enumerate(base):
        while wanted[:1] == [1] and (len(wanted) > len(base) - axis or w.chance(0.2)):
            wanted.pop(0)
            parts.append("None")
        can_skip = len(wanted) < len(base) - axis
        if wanted and wanted[0] <= length and not (can_skip and w.chance(0.5)):
            parts.append(slice_of(w, length, wanted.pop(0)))
        else:
            parts.append(index(w, length))
    if any(n != 1 for n in wanted):
        return None
    parts += ["None"] * len(wanted)
    if parts[0] == ":" and w.chance(0.3):
        parts[0] = "..."
    elif not shape and w.chance(0.2):
        return name + "".join(f"[{it}]" for it in parts)
    return f"{name}[{', '.join(parts)}]"


@expression(12, Scalar, Array)
def part(w: Writer, kind: Scalar | Array) -> str | None:
    base = w.pick([it for it in w.variables(Array) if it.kind.item == item_of(kind)])
    return base and view(w, base.name, base.kind.shape, getattr(kind, "shape", ()))


@expression(3, Scalar)
def element_as_python_number(w: Writer, kind: Scalar) -> str | None:
    families = "iu" if kind == INT else kind.family
    base = w.pick([it for it in w.variables(Array) if it.kind.item.family in families])
    if not base or kind.is_numpy:
        return None
    return f"{kind.name}({view(w, base.name, base.kind.shape, ())}{' % 101' * (kind == INT)})"


def indexes(w: Writer, length: int, shape: tuple[int, ...]) -> str:
    if len(shape) == 1 and shape[0] < 5 and w.chance(0.3):
        return f"[{', '.join(index(w, length) for _ in range(shape[0]))}]"
    return f"({w.expr(Array(INT64, shape))} % {length + w.dares()})"


@expression(2, Array)
def gathered(w: Writer, kind: Array) -> str:
    length = w.pick(w.lengths)
    first = w.random.randrange(len(kind.shape))
    last = w.random.randint(first + 1, len(kind.shape))
    source = w.expr(Array(kind.item, (*kind.shape[:first], length, *kind.shape[last:])))
    return f"{source}[{':, ' * first}{indexes(w, length, kind.shape[first:last])}]"


@expression(3, Array)
def rearranged(w: Writer, kind: Array) -> str:
    shape, axis = kind.shape, w.random.randrange(len(kind.shape))
    forms = [("{}.T", shape[::-1]), ("{}.copy()", shape), (f"np.flip({{}}, {axis})", shape)]
    forms += [(f"np.roll({{}}, {w.leaf(INT)} % 9, axis={axis})", shape), ("np.array({})", shape)]
    forms += [(f"{{}}.reshape({spelled(w, shape)})", w.pick([(kind.size,), shape[::-1]]))]
    if len(shape) == 1:
        rows = w.pick([n for n in range(1, 8) if kind.size % n == 0])
        forms += [(it, (rows, kind.size // rows)) for it in ("{}.ravel()", "{}.flatten()")]
    form, source = w.pick(forms)
    return form.format(w.expr(Array(kind.item, source)))


@expression(1, Array)
def joined(w: Writer, kind: Array) -> str | None:
    axis = w.random.randrange(len(kind.shape))
    length = kind.shape[axis]
    if length < 2:
        return None
    cut = w.random.randrange(1, length)
    shapes = [(*kind.shape[:axis], n, *kind.shape[axis + 1 :]) for n in (cut, length - cut)]
    parts = ", ".join(w.expr(Array(kind.item, it)) for it in shapes)
    return f"np.concatenate(({parts}), axis={axis})"


@expression(2, Array)
def chosen(w: Writer, kind: Array) -> str:
    other = w.pick([kind.item, Array(kind.item, broadcastable(w, kind.shape))])
    mask = w.expr(Array(MASK, broadcastable(w, kind.shape)))
    return f"np.where({mask}, {w.expr(kind)}, {w.expr(other)})"


@expression(2, Array)
def cast(w: Writer, kind: Array) -> str | None:
    source = w.pick([*w.dtypes, MASK])
    # NumPy's result for a float that does not fit depends on the processor.
    if source.family in "fc" and kind.item.is_integer or source.family == "c" != kind.item.family:
        return None
    return f"{w.expr(Array(source, kind.shape))}.astype({kind.item.name})"


def summable(w: Writer, kind: Array) -> str:
    """An array whose sum has the same bits in any order."""
    if kind.item.family in "biu":
        return w.expr(kind)
    return f"({w.expr(Array(INT64, kind.shape))} % 64 / 4).astype({kind.item.name})"


def reduced(w: Writer, method: str, source: Array, axis: str = "") -> str:
    operand = summable(w, source) if method in ("sum", "mean", "cumsum") else w.expr(source)
    return w.pick([f"{operand}.{method}({axis})", f"np.{method}({operand}, {axis})"])


@expression(4, Scalar, Array)
def reduction(w: Writer, kind: Scalar | Array) -> str | None:
    method = w.pick("sum sum sum min max argmin argmax any all".split())
    table = operands_by_result(f"{{}}.{method}()", (True,))
    item = w.pick([it for (it,) in table.get(item_of(kind), []) if it in (*w.dtypes, MASK)])
    if not item or w.scope.repeats > HOT or item.family == "c" and method != "sum":
        return None
    if isinstance(kind, Array):
        axis = w.random.randint(0, len(kind.shape))
        shape = (*kind.shape[:axis], w.pick(w.lengths), *kind.shape[axis:])
        text = reduced(w, method, Array(item, shape), f"axis={axis - w.pick([0, len(shape)])}")
    else:
        base = w.pick(w.variables(Array))
        fits = base and (base.kind.size < LARGE or w.scope.repeats <= WARM)
        text = reduced(w, method, Array(item, (base.kind if fits else w.array_kind()).shape))
    return without_negative_zero(text, item_of(kind))


@expression(1, Array)
def scanned(w: Writer, kind: Array) -> str | None:
    axis = f"axis={w.random.randrange(len(kind.shape))}"
    if kind.item in (INT64, FLOAT64) and w.chance(0.5):
        return reduced(w, "cumsum", kind, axis)
    if kind.item.family == "c":
        return None
    return without_negative_zero(f"np.sort({w.expr(kind)}, {axis})", kind.item)


@expression(1, Scalar, Array)
def product(w: Writer, kind: Scalar | Array) -> str | None:
    item, shape, inner = item_of(kind), getattr(kind, "shape", ()), (w.pick(w.lengths),)
    if item not in (INT64, FLOAT64) or len(shape) > 2 or w.scope.repeats > HOT:
        return None
    left, right = Array(item, shape[:1] + inner), Array(item, inner + shape[1:])
    return f"({summable(w, left)} @ {summable(w, right)})"


@expression(1, Scalar)
def measure(w: Writer, kind: Scalar) -> str | None:
    base = w.pick(w.variables(Array))
    if not base or kind != INT:
        return None
    forms = ["len({})", "{}.size", "{}.ndim", "{}.shape[-1]"]
    if w.scope.repeats <= WARM and w.chance(0.5):
        return f"len({base.name}[{w.expr(Array(MASK, base.kind.shape))}])"
    return w.pick(forms).format(base.name)
