"""Statistics, and calculus on samples."""

from xvmlib.numpy.statistics.fitting import *
from xvmlib.numpy.statistics.histograms import *
from xvmlib.numpy.statistics.polynomials import *
from xvmlib.numpy.statistics.quantiles import *
from xvmlib.numpy.statistics.samples import *
