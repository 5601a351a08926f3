"""Statistics, and calculus on samples."""

from xvmlib.numpy.statistics.fitting import *
from xvmlib.numpy.statistics.histograms import *
from xvmlib.numpy.statistics.quantiles import *
from xvmlib.numpy.statistics.samples import *

__all__ = [
    "convolve",
    "corrcoef",
    "correlate",
    "cov",
    "diff",
    "gradient",
    "histogram",
    "histogram2d",
    "histogram_bin_edges",
    "interp",
    "median",
    "nanmedian",
    "nanpercentile",
    "nanquantile",
    "percentile",
    "polyfit",
    "quantile",
    "trapezoid",
]
