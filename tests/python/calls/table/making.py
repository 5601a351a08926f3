"""The functions that make arrays, and those that ask about types."""

from calls.closeness import summed, ulps
from calls.rows import rows

ANY = "vector matrix cube lazy scalar number list written"
UNUSUAL = "gaps special extreme"

ROWS = [
    *rows("array asarray asanyarray ascontiguousarray asfortranarray copy", "np.@f(a)", on=ANY),
    *rows("zeros_like ones_like", "np.@f(a)", "np.@f(a, np.int8, shape=(2, 1))", on=ANY),
    *rows("", "np.empty_like(a).shape", "np.full_like(a, 2.5)", "np.full((2, 3), a)", on=ANY),
    *rows(
        "",
        "np.array(a, ndmin=2)",
        "np.array([a, b])",
        "np.array((a, o))",
        "np.asarray(a, np.float32)",
        "np.array(a, complex)",
        on=ANY,
    ),
    *rows("", "a.astype(o.dtype)", "np.astype(a, bool)", "a.copy()", on="vector matrix scalar"),
    *rows("", "a.astype(a.dtype, copy=False)", "np.fromiter(a, a.dtype)", on="vector"),
    *rows("", "(np.copyto(a, o), a)", "(a.fill(3), a)", "a.item(0)", on="vector", skip="u:special u:extreme"),
    *rows("zeros ones", "np.@f(a.shape, a.dtype)", "np.@f(2, dtype=a.dtype)", on="matrix"),
    *rows(
        "",
        "np.empty(a.shape, a.dtype).shape",
        "np.full(a.shape, 7, a.dtype)",
        "np.eye(*a.shape, k=1, dtype=a.dtype)",
        "np.identity(len(a), a.dtype)",
        "np.tri(*a.shape, -1, a.dtype)",
        "np.indices(a.shape, a.dtype)",
        "np.arange(a.size, dtype=a.dtype)",
        "np.arange(1, a.size, 3, a.dtype)",
        "np.linspace(0, 9, a.size, dtype=a.dtype)",
        "np.fromfunction(lambda i, j: i + j, a.shape, dtype=a.dtype)",
        on="matrix",
    ),
    *rows("", "np.arange(a)", on="scalar number", skip=f"c {UNUSUAL}"),
    # The difference of unsigned ends may wrap, and NumPy then fills all memory.
    *rows("", "np.arange(a, b)", "np.arange(a, 9, o)", on="scalar number", skip=f"c u {UNUSUAL}"),
    *rows("", "np.linspace(a, b, 5)", "np.linspace(a, o, 4, False, True)", on="scalar number vector", skip="c"),
    *rows("", "np.linspace(a, b, 3, axis=-1)", on="vector", closeness=ulps, skip=UNUSUAL),
    *rows(
        "logspace geomspace",
        "np.@f(a, b, 4)",
        "np.@f(a, 3, 3, endpoint=False)",
        on="scalar number vector",
        closeness=summed,
        skip=UNUSUAL,
    ),
    *rows("", "np.meshgrid(a, o)", "np.meshgrid(a, b, indexing='ij', sparse=True)", on="vector list scalar"),
    *rows("", "np.ix_(a, b)", on="vector list"),
    *rows(
        "",
        "np.mgrid[0:3, -1:1:0.5]",
        "np.mgrid[0:1:5j]",
        "np.ogrid[1:4, 0:1:3j]",
        "np.linspace(0, 1, 0)",
        "np.linspace(2, 3, 1, retstep=True)",
        "np.arange(0, 1, 0.1)",
        "np.arange(5, 0, 0)",
        "np.zeros(-1)",
        "np.eye(2, 3, -5)",
        "np.broadcast_shapes((2, 1), (3,))",
        "np.broadcast_shapes(2, (3, 1))",
    ),
    *rows("bartlett blackman hamming hanning", "np.@f(len(a))", on="vector", closeness=summed, skip="b u i c"),
    *rows("", "np.r_[a, o, 1]", "np.c_[a, b]", "np.r_[0:1:3j, a, 2:5]", "np.r_[a, 0.5]", on=ANY),
    *rows("", "np.block([a, o])", "np.block([[a, b], [b, a]])", on="vector matrix cube scalar"),
    *rows("", "a[np.s_[::-2]]", "a[np.index_exp[1:]]", "a.flat[-1]", "a[:2].tolist()", on="vector matrix", skip="u:special u:extreme"),
    *rows("", "np.zeros((), a.dtype)", "np.full((), a)", on="scalar"),
    *rows("", "np.result_type(a, o).name", "np.isscalar(a)", on="vector scalar number"),
    *rows(
        "",
        "np.promote_types(a.dtype, o.dtype).name",
        "(np.issubdtype(a.dtype, np.integer), np.issubdtype(a.dtype, np.floating))",
        "(a.shape, a.size, a.ndim, a.itemsize, a.nbytes)",
        "(np.may_share_memory(a, a[1:]), np.may_share_memory(a, b))",
        on="vector",
    ),
]
