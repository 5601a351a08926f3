import math
import random
import statistics

import numpy as np


def describe(data):
    print(repr(statistics.mean(data)), statistics.fmean(data), repr(statistics.median(data)))
    print(repr(statistics.variance(data)), statistics.pvariance(data), statistics.mode(data))
    print(repr(statistics.stdev(data)), statistics.pstdev(data))
    print(statistics.median_low(data), statistics.median_high(data))


# %% ints
for data in [[1, 2, 3], [1, 2, 3, 4], [-5, -5], [0, 0], [2**60 + 1, 2**60 + 3], [True, False]]:
    describe(data)
# %% floats of every size
random.seed(1)
for scale in [1.0, 1e-320, 1e-160, 1e150]:
    for n in range(2, 12):
        describe([random.uniform(-1, 2) * scale for _ in range(n)])
describe([1e100, 1.0, -1e100, 1e-100])
describe([1e9 + random.random() for _ in range(200)])
print(statistics.mean([1.7e308, 1.7e308]), statistics.stdev([1e308, -1e308]))
# %% other data
describe([1, 2.5, 4])
describe(np.linspace(0, 1, 7))
print(statistics.mean(k / 7 for k in range(9)), statistics.mean(range(5)), statistics.mean((1, 2)))
print(statistics.mean([1.0, math.inf]), statistics.mean([math.inf, -math.inf]))
# %% too little data
statistics.stdev([1.0])
# %% no data
statistics.median(range(0))
# %% a variance that overflows
statistics.variance([1e308, -1e308])
