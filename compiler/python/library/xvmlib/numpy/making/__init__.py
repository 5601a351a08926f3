"""Makes new arrays."""

from xvmlib.numpy.making.filled import *
from xvmlib.numpy.making.grids import *
from xvmlib.numpy.making.ranges import *
from xvmlib.numpy.making.windows import *
