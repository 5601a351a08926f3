"""Products, `linalg` and `fft`."""

from calls.closeness import solved, summed
from calls.rows import rows

ANY = "vector matrix cube lazy scalar number list"
LINES = "vector matrix lazy list"
STACKS = "matrix cube lazy vector"
PRODUCT = {"closeness": summed, "skip": "f:extreme c:extreme c:special"}
# Where LAPACK and the passes of a transform leave NaNs depends on how they are built.
FINITE = {"closeness": solved, "skip": "f:gaps c:gaps special extreme"}

SQUARE = "(a + 40 * np.eye(np.shape(a)[-1], dtype=a.dtype))"
POSITIVE = "(a + 120 * np.eye(np.shape(a)[-1], dtype=np.int8))"

ROWS = [
    *rows("dot inner vdot outer kron matmul", "np.@f(a, o)", on=ANY, **PRODUCT),
    *rows("", "a @ b.T", "a.T.dot(o)", "a @ b[0]", "a[:, 0] @ b", on="matrix cube lazy", **PRODUCT),
    *rows("", "np.matmul(a, b, out=a)", "np.dot(a, 2)", on="matrix", **PRODUCT),
    *rows("", "np.tensordot(a, b)", "np.tensordot(a, o, (0, 0))", on="matrix cube", **PRODUCT),
    *rows("", "np.cross(a, o)", "np.cross(a, b, axis=0)", on="vector matrix cube written", **PRODUCT),
    *rows("i,i i,j i,i->i", "np.einsum('@f', a, o)", on="vector list", **PRODUCT),
    *rows("ii ii->i ji ij->j ...j->... ij->ji", "np.einsum('@f', a)", on="matrix lazy", closeness=summed, skip=f"{PRODUCT['skip']} empty"),
    *rows("ji ij->j", "np.einsum('@f', a[:0])", on="matrix"),
    *rows("ij,kj ij,ij->i ...i,...i ij,ik->kj", "np.einsum('@f', a, o)", on="matrix", **PRODUCT),
    *rows("bij,bkj->bik ...ij,...kj", "np.einsum('@f', a, b)", on="cube", **PRODUCT),
    *rows("", "np.trace(a)", "a.trace(1)", on=STACKS, **PRODUCT),
    *rows("", "np.linalg.norm(a)", "np.linalg.norm(a, axis=-1, keepdims=True)", on=ANY, **PRODUCT),
    *rows("1 np.inf -np.inf 0 3", "np.linalg.norm(a, @f)", on="vector matrix", **PRODUCT),
    *rows("2 -2 'fro' 'nuc' -1", "np.linalg.norm(a, @f, (-2, -1))", on="matrix cube", **FINITE),
    *rows("det slogdet inv cond", f"np.linalg.@f({SQUARE})", on=STACKS, **FINITE),
    *rows("det inv", "np.linalg.@f(a)", on="matrix", closeness=solved, skip="special extreme b"),
    # Eigenvalues come in no promised order, and in conjugate pairs whose real parts are equal.
    *rows("", "np.sort(abs(np.linalg.eigvals(a)))", on="matrix", **FINITE),
    *rows("", "np.sort(abs(np.linalg.eig(a).eigenvalues))", on="matrix", **FINITE),
    *rows("eigvalsh svdvals pinv matrix_rank qr", "np.linalg.@f(a)", on=STACKS, **FINITE),
    *rows(
        "",
        f"np.linalg.solve({SQUARE}, o)",
        f"np.linalg.solve({SQUARE}, np.arange(np.shape(a)[-1]))",
        f"np.linalg.cholesky({POSITIVE})",
        f"np.linalg.cholesky({POSITIVE}, upper=True)",
        "np.linalg.cholesky(a)",
        "np.linalg.eigh(a)",
        "np.linalg.eigh(a, 'U').eigenvalues",
        "np.linalg.lstsq(a, o)",
        "np.linalg.lstsq(a, np.arange(len(a)), rcond=None)",
        "np.linalg.matrix_power(a, 3)",
        f"np.linalg.matrix_power({SQUARE}, -2)",
        "np.linalg.qr(a, 'complete')",
        "np.linalg.svd(a, compute_uv=False)",
        on=STACKS,
        **FINITE,
    ),
    *rows("fft ifft rfft", "np.fft.@f(a)", "np.fft.@f(a, 5, 0, 'ortho')", on=LINES, **FINITE),
    *rows("", "np.fft.irfft(a)", on=LINES, **FINITE),
    # For an empty array, NumPy reads memory that it has not written.
    *rows("", "np.fft.irfft(a, 5, 0, 'ortho')", on=LINES, closeness=solved, skip=f"{FINITE['skip']} empty"),
    *rows("fft2 ifft2 rfft2 irfft2 fftn ifftn rfftn irfftn", "np.fft.@f(a)", on="matrix cube", **FINITE),
    *rows("fft2 irfftn", "np.fft.@f(a, (3, 4), (1, 0), 'forward')", on="list matrix cube", **FINITE),
    *rows("", "np.fft.fft(a, 67)", "np.fft.ifft(a, 154)", on="list", **FINITE),
    *rows("fftshift ifftshift", "np.fft.@f(a)", "np.fft.@f(a, axes=0)", on="list vector matrix"),
    *rows("fftfreq rfftfreq", "np.fft.@f(len(a))", "np.fft.@f(len(a), 0.1)", on="list vector"),
]
