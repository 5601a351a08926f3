"""`numpy.fft`."""

from xvmlib.numpy.fft.frequencies import *
from xvmlib.numpy.fft.transforms import *
