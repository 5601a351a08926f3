"""Prints arrays and NumPy's scalars."""

from xvmlib.numpy.printing.layout import show_array
from xvmlib.numpy.printing.options import set_printoptions
from xvmlib.numpy.printing.scalars import show_scalar

__all__ = ["set_printoptions", "show_array", "show_scalar"]
