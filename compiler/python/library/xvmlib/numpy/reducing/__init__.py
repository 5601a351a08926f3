"""The functions that reduce or accumulate an array along its axes."""

from xvmlib.numpy.reducing.extremes import *
from xvmlib.numpy.reducing.methods import ufunc_accumulate as ufunc_accumulate
from xvmlib.numpy.reducing.methods import ufunc_reduce as ufunc_reduce
from xvmlib.numpy.reducing.moments import *
from xvmlib.numpy.reducing.running import *
from xvmlib.numpy.reducing.sums import *
