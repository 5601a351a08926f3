# Each loop is optimised for ordinary values before it meets those at an edge.
# %% or-equal comparisons with a constant
import math
edges = [0.0, -0.0, 5e-324, -5e-324, 1.0, math.nextafter(1, 2), math.nextafter(1, 0), 1.7976931348623157e308, math.inf, -math.inf, math.nan]
counts = [0] * 6
for k in range(5500):
    x = edges[k % 11]
    for place, holds in enumerate((x >= 0.0, x <= 0.0, 1.0 >= x, 1.0 <= x, x <= 1.7976931348623157e308, x >= math.inf)):
        counts[place] += holds * (k % 11 + 1)
print(counts)
# %% a dividend that turns negative
rests = quotients = 0
for k in range(3000, -3000, -1):
    rests += k * 7919 % 1000003
    quotients += k * 7919 // 1000003
print(rests, quotients)
# %% an int that outgrows an element at the top
import numpy as np
a = np.zeros(4000, np.int16)
for k in range(4000):
    a[k] = k * 16 + 15
    if k > 2044:
        print(a[k])
# %% an int that outgrows an element at the bottom
import numpy as np
a = np.zeros(4000, np.uint16)
for k in range(4000):
    a[k] = 3000 - k
    if k > 2997:
        print(a[k])
# %% a quotient of ints that outgrow floats
total = 0.0
for k in range(3000):
    total += (2**53 - 2000 + k) / 3 - 3002399751579000
print(total)
# %% every other element, and columns
import numpy as np
z = np.arange(3000) * (1 + 2j)
grid = np.arange(9000).reshape(3000, 3)
for _ in range(3):
    z[1:] = z[:-1] * 0.5j + z[1:]
    grid[:, 2] = grid[:, 0] - grid[::-1, 1]
print(z[-2:], z[0], grid[0], grid[-1], grid.sum())
# %% arrays whose shapes change as they are swapped
import numpy as np
a, b, total = np.ones(3), np.ones(3), 0.0
for k in range(3000):
    for x in a:
        total += x
    a, b = b, (np.full(5, 2.0) if k == 2000 else a)
print(total)
