"""Python's built-in names."""

from xvmlib.builtins.aggregates import all, any, max, min, sorted, sum
from xvmlib.builtins.attributes import getattr, hasattr
from xvmlib.builtins.dicts import dict
from xvmlib.builtins.exceptions import *
from xvmlib.builtins.hashes import hash
from xvmlib.builtins.iteration import enumerate, filter, iter, len, map, next, reversed, zip
from xvmlib.builtins.lists import list
from xvmlib.builtins.numbers import abs, bool, complex, divmod, float, int, pow, round
from xvmlib.builtins.ranges import range, slice
from xvmlib.builtins.sets import frozenset, set
from xvmlib.builtins.text import bin, format, hex, oct, print, repr, str
from xvmlib.builtins.tuples import tuple, type
from xvmlib.machine import as_class_method as classmethod
from xvmlib.machine import as_property as property
from xvmlib.machine import as_static as staticmethod
from xvmlib.machine import is_callable as callable
from xvmlib.machine import is_instance as isinstance
from xvmlib.machine import is_subclass as issubclass

Ellipsis = ...
