"""The options for printing arrays."""

import math
from typing import Any

from xvmlib.numpy.shaping.arguments import as_int


class _Options:
    def __init__(self) -> None:
        self.precision = 8
        self.edgeitems = 3
        self.suppress = False
        # These are floats because programs set them to infinity.
        self.threshold = 1000.0
        self.linewidth = 75.0


options = _Options()


def set_printoptions(
    precision: Any = None,
    threshold: Any = None,
    edgeitems: Any = None,
    linewidth: Any = None,
    suppress: Any = None,
) -> None:
    if precision is not None:
        if precision < 0:
            raise ValueError("precision must be >= 0")
        options.precision = as_int(precision)
    if threshold is not None:
        if math.isnan(threshold):
            raise ValueError(
                "threshold must be non-NAN, try sys.maxsize for untruncated representation"
            )
        options.threshold = float(threshold)
    if edgeitems is not None:
        if edgeitems < 1:
            raise ValueError("xvm needs edgeitems to be at least 1")
        options.edgeitems = as_int(edgeitems)
    if linewidth is not None:
        options.linewidth = float(linewidth)
    if suppress is not None:
        options.suppress = bool(suppress)
