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
)

# These give no result to compare. The cases in `library` have them.
CHECKED_ELSEWHERE = {"np.set_printoptions", "np.seterr", "np.partition", "np.argpartition"}
