import random

import numpy as np
from xvm import prange


def is_uniform(a):
    is_independent = abs(np.mean((a[1:] - 0.5) * (a[:-1] - 0.5))) < 0.01
    return abs(a.mean() - 0.5) < 0.03 and is_independent and len(set(a)) == len(a)


def fill(rng, count):
    a = np.empty((count, 3))
    for i in prange(count):
        for j in range(3):
            a[i, j] = rng.random()
    return a.ravel()


# %% iterations that seed
a = np.empty(50)
for i in prange(50):
    np.random.seed(i)
    random.seed(i)
    a[i] = np.random.randn() + random.random() + np.random.default_rng(i).random()
print(a.round(9), round(np.random.randn(), 9), random.random())
# %% iterations that draw from an outer generator
rng = np.random.default_rng(1)
first, second = fill(rng, 1000), fill(rng, 1000)
print(is_uniform(np.concatenate((first, second))))
print((fill(np.random.default_rng(1), 1000) == first).all())
print(is_uniform(fill(np.random.RandomState(1), 2000)), is_uniform(fill(random.Random(1), 2000)))
# %% long streams from the module's generator
np.random.seed(1)
a = np.empty((8, 1500))
for i in prange(8):
    a[i] = np.random.rand(1500)
print(is_uniform(np.concatenate((a.ravel(), np.random.rand(1000)))))
# %% a loop that draws nothing
rng = np.random.default_rng(1)
a = np.zeros(9)
for i in prange(9):
    if a[i] > 0:
        a[i] = rng.random()
print(rng.random())
