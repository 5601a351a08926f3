"""Changes the shapes of arrays, and rearranges their elements."""

from xvmlib.numpy.shaping.assembling import *
from xvmlib.numpy.shaping.axes import *
from xvmlib.numpy.shaping.diagonals import *
from xvmlib.numpy.shaping.joining import *
from xvmlib.numpy.shaping.picking import *
from xvmlib.numpy.shaping.positions import *
from xvmlib.numpy.shaping.repeating import *
from xvmlib.numpy.shaping.reshaping import *
from xvmlib.numpy.shaping.selecting import *
