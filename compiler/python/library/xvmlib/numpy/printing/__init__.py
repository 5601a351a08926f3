"""Prints arrays and NumPy's scalars."""

from xvmlib.numpy.printing.options import set_printoptions

__all__ = ["set_printoptions"]
