"""Numba's names, which mean xvm's."""

from xvmlib.numpy.dtypes import bool_ as boolean
from xvmlib.numpy.dtypes import complex64, complex128, float32, float64, int8, int16, int32, int64
from xvmlib.numpy.dtypes import uint8, uint16, uint32, uint64
from xvmlib.xvm import jit, prange
from xvmlib.xvm import jit as njit


def void(*parameters: object) -> None: ...


__all__ = [
    "boolean", "complex64", "complex128", "float32", "float64", "int8", "int16", "int32", "int64", "jit", "njit", "prange",
    "uint8", "uint16", "uint32", "uint64", "void",
]
