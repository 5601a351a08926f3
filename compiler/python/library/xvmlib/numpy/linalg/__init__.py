"""`numpy.linalg`. As in NumPy, factorisations are made in double precision."""

from xvmlib.numpy.linalg.elimination import *
from xvmlib.numpy.linalg.hermitian import *
from xvmlib.numpy.linalg.matrices import *
from xvmlib.numpy.linalg.norms import *
from xvmlib.numpy.linalg.reflections import *
from xvmlib.numpy.linalg.singular import *
