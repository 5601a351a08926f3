"""NumPy."""

from xvmlib.numpy.arrays import may_share_memory, ndarray
from xvmlib.numpy.converting import astype, copyto, fromiter
from xvmlib.numpy.dtypes import *
from xvmlib.numpy.elementwise import broadcast_to, ufunc
from xvmlib.numpy.indexing import index_exp, s_
from xvmlib.numpy.limits import errstate, finfo, iinfo, seterr
from xvmlib.numpy.making import *
from xvmlib.numpy.no_axes import *
from xvmlib.numpy.ufuncs import *
from xvmlib.numpy.ufuncs import absolute as abs
from xvmlib.numpy.reducing import *
from xvmlib.numpy.shaping import *
from xvmlib.numpy.products import *
from xvmlib.numpy.searching import *
from xvmlib.numpy.statistics import *
from xvmlib.numpy.printing import *
from xvmlib.numpy.shapes import broadcast_shapes
from xvmlib.numpy.subscripts import einsum

e = 2.718281828459045
euler_gamma = 0.5772156649015329
inf = 1e999
nan = inf - inf
newaxis = None
pi = 3.141592653589793
