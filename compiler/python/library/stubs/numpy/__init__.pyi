"""Tells the type checker that in the library `import numpy` finds the library's own."""

from xvmlib.numpy import *
from xvmlib.numpy import fft as fft
from xvmlib.numpy import linalg as linalg
from xvmlib.numpy import random as random
