"""Sorting, searching, histograms and calculus on samples."""

from calls.closeness import equal, solved, summed, ulps
from calls.rows import rows

ANY = "vector matrix cube lazy scalar list"
FEW = "vector matrix list"
UNUSUAL = "f:special f:extreme c:special c:extreme"

ROWS = [
    *rows("", "np.sort(a)", "np.sort(a, axis=0)", "np.sort(a, None)", on=ANY, closeness=equal),
    *rows("", "(a.sort(), a)", on="vector matrix", closeness=equal),
    *rows("", "np.argsort(a, kind='stable')", "np.argsort(a, 0, stable=True)", on=f"{FEW} cube lazy"),
    # The order of equal elements depends on NumPy's processor.
    *rows("", "a[a.argsort()]", on="vector", closeness=equal),
    *rows("", "np.lexsort((a, o))", on="vector list"),
    *rows("nonzero flatnonzero argwhere where", "np.@f(a)", on=ANY),
    *rows("", "a.nonzero()", on="matrix"),
    *rows("", "np.searchsorted(np.sort(a), o)", "np.sort(a).searchsorted(b, 'right')", on=FEW),
    *rows("", "np.searchsorted(a, 1.5, sorter=np.argsort(a))", on="vector"),
    *rows("", "np.digitize(a, [-1, 0, 2.5])", "np.digitize(a, [3, 1, 0], right=True)", on=ANY),
    *rows("", "np.unique(a)", on=ANY, closeness=equal, skip="c:special c:gaps"),
    *rows("", "np.unique(a, True, True, True)", on=ANY, closeness=equal, skip="c:special"),
    *rows("", "np.unique(a, return_counts=True, axis=0)", on="matrix cube", closeness=equal, skip="c:special"),
    *rows("isin union1d intersect1d setdiff1d", "np.@f(a, b)", "np.@f(a, o)", on=FEW, closeness=equal, skip="c:special c:gaps"),
    *rows("", "np.bincount(a)", "np.bincount(a, o, 30)", on=FEW, skip="special extreme c:empty"),
    *rows("", "np.histogram(a)", "np.histogram(a, 4, (-1, 3))", "np.histogram(a, [0, 1, 2.5, 9])", on=ANY, closeness=ulps, skip="c extreme"),
    *rows("", "np.histogram(a, 3, weights=o)", "np.histogram(a, 5, density=True)", on=FEW, closeness=summed, skip="c special extreme"),
    *rows("auto fd sturges sqrt rice scott", "np.histogram_bin_edges(a, '@f')", on="vector", skip="c special extreme"),
    *rows("", "np.histogram2d(a, o, 3)", "np.histogram2d(a, b, (2, [0, 1, 5]), density=True)", on="vector list", closeness=ulps, skip="c special extreme"),
    *rows("", "np.diff(a)", "np.diff(a, 2, axis=0)", "np.diff(a, prepend=0, append=b)", on=ANY),
    # For bools that are also too few, xvm raises the other of the two errors.
    *rows("", "np.gradient(a)", on=ANY, closeness=summed, skip=f"b {UNUSUAL}"),
    *rows("", "np.gradient(a, 0.5, axis=0, edge_order=2)", on=ANY, closeness=summed, skip=UNUSUAL),
    *rows("", "np.gradient(a, np.arange(len(a)) ** 2, axis=0)", on=FEW, closeness=summed, skip=UNUSUAL),
    *rows("", "np.trapezoid(a)", "np.trapezoid(a, o)", "np.trapezoid(a, dx=0.1, axis=0)", on=ANY, closeness=summed, skip=UNUSUAL),
    *rows("", "np.interp(a, [-1, 0.5, 4], [3, 1, 2])", on=ANY, closeness=ulps),
    *rows("", "np.interp([-5, 0.25, 2, 7.5], np.arange(len(a)), a, -1)", on="vector list", closeness=summed, skip="f:extreme c:extreme"),
    *rows("", "np.interp(a, [0, 1, 2], [5, 3, 4], period=2.5)", on="vector", closeness=summed, skip="c"),
    *rows("convolve correlate", "np.@f(a, o)", "np.@f(a, b[:4], 'same')", "np.@f(a[:2], b, 'full')", "np.@f(a[:4], b, 'same')", on="vector list", closeness=summed, skip="f:extreme c:extreme c:special"),
    *rows("cov corrcoef", "np.@f(a)", "np.@f(a, o)", "np.@f(a, rowvar=False)", on="matrix vector list lazy", closeness=summed, skip="extreme c:special"),
    *rows("", "np.cov(a, ddof=0)", "np.cov(a, b, aweights=np.arange(np.shape(a)[-1]) + 1)", on="matrix vector", closeness=summed, skip="special extreme"),
    *rows("polyadd polysub polymul", "np.@f(a[:3], o)", on="vector list", closeness=summed, skip="special extreme"),
    *rows("", "np.unwrap(a)", "np.unwrap(a, axis=0, period=4.0)", on=FEW, closeness=summed, skip="extreme"),
    *rows("polyder polyint vander", "np.@f(a)", "np.@f(a, 2)", on="vector list", closeness=summed, skip="special extreme"),
    *rows(
        "",
        "np.poly1d(a[:3])(o)",
        "(np.poly1d(a).order, np.poly1d(a).c)",
        "np.poly1d(a).deriv().coeffs",
        "np.poly1d(a).integ().coeffs",
        on="vector list",
        closeness=summed,
        skip="special extreme",
    ),
    *rows("assert_allclose assert_array_equal", "np.testing.@f(a, a)", "np.testing.@f(a, o)", on="vector matrix number list"),
    *rows("", "np.polyfit(np.arange(len(a)), a, 2)", "np.polyfit(a, b, 1, cov=True)", on=FEW, closeness=solved, skip="gaps special extreme"),
]
