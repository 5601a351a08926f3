"""Sorting, searching and sets of elements."""

from xvmlib.numpy.searching.locating import *
from xvmlib.numpy.searching.sets import *
from xvmlib.numpy.searching.sorting import *
