import numpy as np

x = np.array([3.0, -1.5, 4.0, 1.0, 5.5, 9.0, 2.0, 6.0])
m = np.arange(24).reshape(2, 3, 4) * 7 % 11
holes = np.array([[1.0, np.nan, 4.0, 2.0], [np.nan, np.nan, np.nan, np.nan], [3.0, 1.0, 2.0, 8.0]])

# %% median
print(repr(np.median(x)), np.median(x[1:]), np.median(x[:0]), np.median([1, 2]), np.median(m > 4))
print(np.median(m, axis=1), np.median(m, (0, 2), keepdims=True), np.median(m, keepdims=True))
print(np.median(holes, axis=1), np.nanmedian(holes, axis=1), np.nanmedian(holes))
print(repr(np.median(x.astype(np.float32))), np.median(np.array([1.0, np.inf, np.inf, 0.0])))

# %% selection over many lengths
for n in [1, 2, 9, 10, 57, 1000, 4001]:
    pipe = np.minimum(np.arange(n), np.arange(n)[::-1]) * 1.0
    for data in [np.arange(n) * 7919 % 1009 * 1.0, np.ones(n), pipe]:
        print(np.median(data), np.percentile(data, [99, 3]), np.quantile(data, np.linspace(0, 1, 6)))

# %% quantiles
print(repr(np.percentile(x, 30)), np.percentile(m, [0, 12.5, 100], axis=-1))
print(np.quantile(m, [0.3], axis=0, keepdims=True).shape, repr(np.quantile(m, 1)))
print(np.percentile(holes, 40, axis=1), np.nanpercentile(holes, [40, 60], axis=1))
single = x.astype(np.float32)
print(repr(np.nanquantile(single, 0.3)), repr(np.quantile(single, [0.3])))

# %% methods of quantiles
for method in ("lower", "higher", "nearest", "midpoint"):
    print(repr(np.percentile(m, [10, 50, 77], method=method)))

# %% a percentile out of range
print(np.percentile(x, 101))

# %% a percentile of nothing
print(np.percentile(x[:0], 50))

# %% histogram
print(np.histogram(x), np.histogram(m, 4), np.histogram(x, 3, (0, 6)), sep="\n")
print(np.histogram(x, [0, 1, 4, 9]), np.histogram(x, 3, weights=x), np.histogram(m, 2, weights=m))
print(np.histogram(x, [0, 1, 4, 9], density=True)[0], np.histogram(holes, 2, range=[0, 4]))
print(np.histogram(x[:0], 2), np.histogram(np.ones(3), 2), np.histogram(x.astype(np.float32), 3))
print(np.histogram(np.arange(101) / 100, 100)[0], np.histogram(m, range(0, 12, 3)))

# %% estimated bins
for rule in ("auto", "sqrt", "scott", "rice"):
    print(np.histogram_bin_edges(np.arange(200.0) ** 1.5, rule).size)

# %% a histogram of NaN
print(np.histogram(holes))

# %% histogram2d
print(np.histogram2d(x, x[::-1], 2), np.histogram2d(x, x * x, (2, 3), [[0, 6], [0, 30]]))
print(np.histogram2d(x, x, [0, 2, 9], weights=x), np.histogram2d(x, x, [x[1:3], 2], density=True))

# %% diff and trapezoid
print(np.diff(x), np.diff(x, 2), np.diff(x, 9), np.diff(m, axis=1), np.diff(x > 2))
print(np.diff(x, prepend=0), np.diff(m[0], axis=0, append=0.5), np.diff(m[0, 0].astype(np.uint8)))
print(np.trapezoid(x), np.trapezoid(x, x * x), np.trapezoid(m, dx=0.5, axis=1), np.trapezoid(x[:1]))
print(np.trapezoid(m[0], [0, 1, 3], axis=0), np.trapezoid(m, m))

# %% gradient
places = np.cumsum(np.abs(x))
print(np.gradient(x), np.gradient(x, 0.5, edge_order=2), np.gradient(m[0]), np.gradient(m[0], 2, 4))
print(np.gradient(x, places), np.gradient(x, places, edge_order=2), np.gradient(x, np.arange(8) * 2))
print(repr(np.gradient(m.astype(np.float32), 0.1, axis=1)))

# %% a gradient of too few samples
print(np.gradient(x[:1]))

# %% interp
print(np.interp(x, [0, 2, 6], [1, 5, -1]), repr(np.interp(1, [0, 2], [1, 2])))
print(np.interp(holes, [2, 3], [0, 1], left=-1, right=9), np.interp(x, [1], [2]))
print(np.interp(x, [3, 1], [1, 2], period=4), np.interp([0.5, 1], [0, 1], [1j, 2]))
print(np.interp([0.5, 1.0, 1.5], [0, 1, 2], [np.inf, np.inf, 0]))

# %% convolve and correlate
for mode in ("full", "same", "valid"):
    for n in range(1, 9):
        print(np.convolve(x[:4], x[-n:], mode), np.correlate(x[:4], x[-n:], mode))
print(np.convolve([1, 2, 3], [0, 1]), np.correlate([1j, 2, 3], [1j, 1]))

# %% a convolution of nothing
print(np.convolve(x, x[:0]))

# %% cov and corrcoef
print(np.cov(m[0]), np.cov(x), np.cov(x, x * x, ddof=0), np.cov(m[0], rowvar=False, bias=True))
print(np.cov(m[0], fweights=[1, 2, 1, 3], aweights=[0.5, 1, 1, 2]), np.cov(x + 1j * x[::-1], x))
print(np.corrcoef(m[0]), np.corrcoef(x, -x), np.corrcoef(x), np.corrcoef(x, np.ones(8)))

# %% polyfit
t = np.arange(8)
print(np.polyfit(t, x, 2).round(8), np.polyfit(t, x, 1, w=t + 1).round(8))
print(np.polyfit(t, np.stack((x, x * x), axis=1), 1).round(8))
print(np.polyfit(t, x, 1, cov=True)[1].round(8), np.polyfit(t, x, 3, full=True)[1].round(8))
