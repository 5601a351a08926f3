"""NumPy's spelling of an array's type, for the parameters of `main`."""

from xvmlib.xvm.interface import ArrayType

NDArray = ArrayType(None, None)
ArrayLike = NDArray
