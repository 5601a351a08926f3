"""The functions that reduce or accumulate an array along its axes."""

from xvmlib.numpy.reducing.extremes import *
from xvmlib.numpy.reducing.moments import *
from xvmlib.numpy.reducing.running import *
from xvmlib.numpy.reducing.sums import *
