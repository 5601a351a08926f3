"""The functions that change shapes and rearrange elements."""

from calls.rows import rows

ANY = "matrix vector cube lazy scalar number list written"
ARRAYS = "matrix vector cube lazy"
FEW = "matrix vector cube"
PLAIN = "gaps special extreme"


def light(*patterns: str, on: str = ARRAYS) -> list:
    """These only move elements, so a list's four dtypes will do for the first form."""
    return rows("", *patterns, on=f"list {on}")


ROWS = [
    *rows("shape size ndim ravel transpose squeeze flip", "np.@f(a)", on=ANY),
    *rows("atleast_1d atleast_2d atleast_3d diag diagflat triu tril", "np.@f(a)", on=ANY),
    *rows("concatenate stack hstack vstack dstack column_stack", "np.@f((a, o))", on=ANY),
    *rows("", "np.reshape(a, -1)", "np.tile(a, 2)", "np.repeat(a, 2)", "np.roll(a, 2)", on=ANY),
    *rows("", "np.append(a, o)", "np.pad(a, 1)", "np.expand_dims(a, 0)", on=ANY),
    *rows("flatten ravel transpose squeeze diagonal", "a.@f()", on=FEW),
    *rows("", "a.T", "a.real", "a.imag", "a.reshape(-1, 1)", "a.repeat(2, 0)", on=f"{FEW} scalar"),
    *rows("", "a.swapaxes(0, -1)", "a.take([0, -1])", "a.flatten('F')", on=FEW),
    *rows("", "np.pad(a, (1, 2), constant_values=(1.5, 7))", "np.insert(a, 1, 2.5)", on=FEW),
    *rows("", "(np.fill_diagonal(a, 3), a)", "(np.fill_diagonal(a, b[0]), a)", on="matrix cube"),
    *rows("", "np.concatenate((a, b), dtype=np.float32)", on="vector"),
    *rows("", "np.take(np.arange(30), a)", "np.repeat(b, a)", on="vector", skip="special extreme"),
    *rows("", "np.unravel_index(a, (4, 6))", "np.ravel_multi_index((a, b), (5, 7), 'wrap')", on="vector scalar", skip="special extreme"),
    *light(
        "np.size(a, -1)",
        "np.reshape(a, (2, -1))",
        "np.reshape(a, (-1, 3), order='F')",
        "np.ravel(a, 'F')",
        "np.transpose(a, (1, 0))",
        "np.transpose(a, (1, -1, 0))",
        "np.swapaxes(a, 0, 1)",
        "np.moveaxis(a, 0, -1)",
        "np.squeeze(a, 0)",
        "np.expand_dims(a, (0, -1))",
        "np.broadcast_to(a, (2, 3, 3))",
        "np.flip(a, -1)",
        "np.flipud(a)",
        "np.fliplr(a)",
        "np.rot90(a)",
        "np.rot90(a, -1, (1, 0))",
        "np.concatenate([a, b, a], axis=-1)",
        "np.concatenate((a, b), axis=None)",
        "np.concatenate(a)",
        "np.concatenate([a for _ in range(3)])",
        "np.stack([a, b], axis=-1)",
        "np.stack([a for _ in range(2)], 1)",
        "np.vstack(a)",
        "np.hstack([a, 1])",
        "np.append(a, b, axis=0)",
        "np.split(a, 2)",
        "np.split(a, [1, -1], axis=-1)",
        "np.array_split(a, 3)",
        "np.hsplit(a, [2])",
        "np.vsplit(a, 3)",
        "np.tile(a, (2, 1, 2))",
        "np.tile(a, 0)",
        "np.tile(a, -1)",
        "np.repeat(a, 3, axis=-1)",
        "np.repeat(a, [2, 0, 1], axis=0)",
        "np.repeat(a, -1)",
        "np.resize(a, (2, 5))",
        "np.roll(a, -4, axis=0)",
        "np.roll(a, (1, 2), axis=(0, -1))",
        "np.pad(a, ((1, 0), (0, 2)))",
        *(f"np.pad(a, (2, 5), '{mode}')" for mode in ("edge", "wrap", "reflect", "symmetric")),
        "np.diag(a, -1)",
        "np.diagonal(a, 1, -1, 0)",
        "np.triu(a, 1)",
        "np.tril(a, -2)",
        "np.take(a, 1, axis=-1)",
        "np.take(a, [[0, 9], [-7, 1]], 0, mode='wrap')",
        "np.take(a, [5, -1], mode='clip')",
        "np.delete(a, 1)",
        "np.delete(a, [0, -1], axis=0)",
        "np.delete(a, slice(None, None, 2), -1)",
        "np.insert(a, 1, 5, axis=-1)",
        "np.insert(a, [2, 0, 2], [7, 8, 9])",
        "np.insert(a, 0, b[0], 0)",
        "list(np.ndindex(np.shape(a)))",
        "list(np.ndenumerate(a))",
    ),
    *rows("diag_indices_from triu_indices_from tril_indices_from", "np.@f(a)", on="list matrix"),
    *rows("triu_indices tril_indices", "np.@f(3)", "np.@f(4, -1, 2)", "np.@f(0)"),
    *rows("", "np.diag_indices(3)", "np.unravel_index(7, (2, 3))", "list(np.ndindex(2, 1))"),
]
