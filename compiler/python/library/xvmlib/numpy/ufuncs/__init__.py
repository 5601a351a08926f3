"""The functions that work element by element."""

from xvmlib.numpy.ufuncs.arithmetic import *
from xvmlib.numpy.ufuncs.choosing import *
from xvmlib.numpy.ufuncs.complexes import *
from xvmlib.numpy.ufuncs.floats import *
from xvmlib.numpy.ufuncs.logic import *
from xvmlib.numpy.ufuncs.mapping import *
from xvmlib.numpy.ufuncs.transcendental import *
