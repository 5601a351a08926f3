"""Reductions, running totals and quantiles."""

from calls.closeness import equal, exact, summed
from calls.rows import rows

ANY = "vector matrix lazy scalar number list"
ALONG = "matrix vector cube lazy"
# Whether a sum of the largest floats overflows depends on its order.
HUGE = "f:extreme c:extreme"
# So does what is left of the largest ints, once they are floats and cancel.
CANCELS = f"{HUGE} i:special i:extreme"

GROUPS = (
    ("sum std var", summed, HUGE),
    ("mean", summed, CANCELS),
    ("prod", summed, f"{HUGE} c:special"),
    ("min max", equal, ""),
    ("any all argmin argmax", exact, ""),
)


def reductions(names: str, closeness, skip: str) -> list:
    options = {"closeness": closeness, "skip": skip}
    return [
        *rows(names, "np.@f(a)", on=ANY, **options),
        *rows(names, "np.@f(a, axis=0)", on=ALONG, **options),
        *rows(names, "np.@f(a, -1, keepdims=True)", on=f"list {ALONG}", **options),
    ]


ROWS = [
    *(row for names, closeness, skip in GROUPS for row in reductions(names, closeness, skip)),
    *(
        row
        for names, closeness, skip in GROUPS
        for row in rows(
            names,
            "a.@f()",
            "a.@f(axis=(0, -1))",
            "a.@f(axis=a.size % 2, keepdims=True)",
            "a.@f(0, out=b.@f(0))",
            on="list matrix cube scalar",
            closeness=closeness,
            skip=skip,
        )
    ),
    *reductions("nansum nanstd nanvar", summed, HUGE),
    *reductions("nanmean average", summed, CANCELS),
    *reductions("nanprod", summed, f"{HUGE} c:special"),
    *reductions("nanmin ptp", equal, ""),
    # In a list, but not in an array, NumPy lets a complex NaN beat -inf - 1j.
    *reductions("nanmax", equal, "c:special"),
    *reductions("nanargmin nanargmax count_nonzero", exact, ""),
    *reductions("median nanmedian", summed, "c:special c:extreme"),
    *rows("amin amax", "np.@f([[1, 5], [4, 2]], 1)"),
    *rows("std var nanstd nanvar", "np.@f(a, 0, ddof=1)", on=ALONG, closeness=summed, skip=HUGE),
    *rows(
        "sum prod mean var cumsum",
        "np.@f(a, dtype=np.float32)",
        "np.@f(a, 0, dtype=complex)",
        on="matrix",
        closeness=summed,
        skip="special extreme",
    ),
    *rows("sum prod mean cumsum", "np.@f(a, dtype=np.int8)", on="vector", skip="f c"),
    *rows("sum mean std any all", "np.@f(a, 0, where=b != 0)", on="matrix", closeness=summed, skip=HUGE),
    *rows("sum max min", "np.@f(a, -1, initial=2, where=a != b)", on="matrix", closeness=summed, skip=HUGE),
    *rows(
        "",
        "np.average(a, weights=o)",
        "np.average(a, 0, b, returned=True)",
        "np.average(a, -1, np.arange(np.shape(a)[-1]) + 1)",
        "np.average(a, 0, returned=True)",
        on="matrix vector list",
        closeness=summed,
        skip="special extreme",
    ),
    *rows("cumsum nancumsum", "np.@f(a)", "np.@f(a, axis=0)", on=f"{ANY} cube"),
    *rows("cumprod nancumprod", "np.@f(a)", "np.@f(a, -1)", on=f"{ANY} cube", closeness=summed, skip="c:special c:extreme"),
    *rows("cumsum cumprod", "a.@f(1)", on="matrix", skip="c"),
    *rows(
        "add multiply maximum subtract logical_and bitwise_xor hypot",
        "np.@f.reduce(a)",
        "np.@f.accumulate(a, -1)",
        on="matrix vector",
        closeness=summed,
        skip=f"{HUGE} c:special",
    ),
    *rows("percentile nanpercentile", "np.@f(a, 30)", "np.@f(a, [0, 62.5, 100], axis=0)", on=f"{ANY} cube", closeness=equal, skip="b:empty"),
    *rows("quantile nanquantile", "np.@f(a, 0.7, -1, keepdims=True)", on=ALONG, closeness=equal, skip="b:empty"),
    *rows("", "np.quantile(a, 1)", on=ALONG, closeness=equal),
    *rows("", "np.nanquantile(a, 1)", on=ALONG, closeness=equal, skip="b:empty i:empty u:empty"),
    *rows("lower higher nearest midpoint", "np.quantile(a, [0.25, 0.5], method='@f')", on="vector", closeness=equal),
    *rows("", "np.quantile(a, np.linspace(0, 1, 7))", "np.quantile(a, np.float32(0.3))", on="vector", closeness=equal),
    *rows("", "np.median(a, (0, 2))", "np.percentile(a, 101)", on="list cube", closeness=summed, skip="b c empty"),
    *rows("median nanmedian sum std", "np.@f(a, 1)", on="cube", closeness=summed, skip="c special"),
]
