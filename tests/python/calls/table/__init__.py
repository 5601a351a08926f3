"""The calls to compare, and the departures from NumPy that are allowed."""

from calls.table import algebra, elementwise, making, reducing, searching, shaping

TABLE = [
    *making.ROWS,
    *shaping.ROWS,
    *elementwise.ROWS,
    *reducing.ROWS,
    *searching.ROWS,
    *algebra.ROWS,
]

# Where NumPy has a result, xvm may fail only with one of these messages.
LIMITS = (
    "xvm has no float16",
    "np.reciprocal of integers is not supported",
    "`eig` is not supported",
    "`eigvals` is not supported",
    "these must be integers, not float64",
    "this needs an array, not a number",
    "an empty array has no quantiles",
    "the result for this empty array has another type in NumPy",
    "in a plane, write a[0] * b[1] - a[1] * b[0]",
    "the result for one variable is a scalar",
    "`unwrap` works on floats in xvm",
)

# These give no result to compare. The cases in `library` have them.
CHECKED_ELSEWHERE = {"np.set_printoptions", "np.seterr", "np.partition", "np.argpartition"}
