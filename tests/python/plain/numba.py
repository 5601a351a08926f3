"""Numba's names, which mean xvm's."""

from xvm import jit, prange

__all__ = ["jit", "njit", "prange"]

njit = jit
