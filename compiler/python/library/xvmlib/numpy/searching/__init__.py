"""Sorting, searching and sets of elements."""

from xvmlib.numpy.searching.locating import *
from xvmlib.numpy.searching.sets import *
from xvmlib.numpy.searching.sorting import *
from xvmlib.numpy.searching.sorting import sort_in_place

__all__ = [
    "argpartition",
    "argsort",
    "argwhere",
    "bincount",
    "digitize",
    "flatnonzero",
    "intersect1d",
    "isin",
    "lexsort",
    "nonzero",
    "partition",
    "searchsorted",
    "setdiff1d",
    "sort",
    "sort_in_place",
    "union1d",
    "unique",
]
