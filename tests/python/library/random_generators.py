import numpy as np


def digest(a):
    flat = a.ravel().astype(np.float64)
    print(a.shape, a.dtype, f"{(flat * np.arange(1, a.size + 1)).sum():.10e}")


def integers(draw):
    print(draw(10), draw(-5, 5, 7), draw(3, 4), draw(2**32), draw(2**40, size=2), draw(2.9, 7.9))
    print(draw(-(2**63), 2**63 - 1, 2), draw(0, 3 * 2**30, (2, 3)), draw(0, 0, 0), repr(draw(9)))
    print(draw([1, 10, 100]), draw([[0], [5]], [10, 2**40]), draw(0, [3, 9], (2, 2), np.uint8))
    for dtype in (np.int8, np.uint16, np.int32, np.uint64):
        digest(draw(3, 100, 1001, dtype))
        print(repr(draw(100, dtype=dtype)))
    print(draw(2, size=40, dtype=bool), draw(2, dtype=bool), draw(-128, 128, 5, np.int8))
    print(draw(np.uint64(5), np.uint64(18446744073709551615), 2, np.uint64))


def continuous(rng):
    digest(rng.uniform(-1, 2, (30, 31)))
    digest(rng.normal(1, 2, 30001))
    digest(rng.exponential(2, 30001))
    digest(rng.normal([[0], [10]], [1, 2, 3]))
    digest(rng.uniform([0, 1], 5, (4, 2)))
    print(rng.random(), round(rng.normal(), 9), round(rng.exponential(), 9), rng.uniform(2, 3))
    for a in [0.001, 0.4, 1.0, 2.5]:
        digest(rng.gamma(a, 2, 500))
        digest(rng.beta(a, 0.7, 500))
        digest(rng.dirichlet([a, a / 2, a], 50))
    print(rng.random())


def neighbours(rng):
    samples = [
        rng.lognormal(0, 0.5, 99),
        rng.chisquare(3, 99),
        rng.noncentral_chisquare([0.5, 3], 2, (50, 2)).ravel(),
        rng.f(3, 7, 99),
        rng.standard_t(4, 99),
        rng.standard_cauchy(99),
        rng.standard_gamma(3, 99),
        rng.laplace(1, 2, 99),
        rng.logistic(1, 2, 99),
        rng.gumbel(1, 2, 99),
        rng.rayleigh(2, 99),
        rng.pareto(3, 99),
        rng.power(3, 99),
        rng.weibull(1.5, 99),
        rng.triangular(0, 1, 4, 99),
        rng.wald(1, 2, 99),
        rng.vonmises(1, [0, 1e-6, 2, 1e7], (25, 4)).ravel(),
    ]
    for sample in samples:
        digest(sample)
    print(rng.random())


def discrete(rng):
    for mean in [0.0, 0.5, 9.9, 10.0, 77.0, 1e6]:
        digest(rng.poisson(mean, 2000))
    for n, p in [(0, 0.5), (9, 0.0), (9, 1.0), (20, 0.3), (100, 0.4), (1000, 0.9), (10**6, 0.2)]:
        digest(rng.binomial(n, p, 2000))
    print(rng.poisson(3), rng.binomial(10, 0.5), rng.poisson([1, 50]), rng.binomial([5, 500], 0.5))
    digest(rng.geometric([0.01, 0.5, 1], (100, 3)))
    digest(rng.negative_binomial(3, 0.2, 300))
    digest(rng.zipf(2.5, 300))
    print(rng.multinomial(20, [0.2, 0.3, 0.5]), rng.multinomial(500, [0.5, 0, 0.5], 2))
    print(rng.random())


def samples(rng):
    p = [0.1, 0.2, 0.0, 0.3, 0.4]
    print(repr(rng.choice(5)), rng.choice(5, 4), rng.choice(5, p=p), rng.choice(5, (2, 3), p=p))
    print(repr(rng.choice([0.5, 1.5])), rng.choice(np.arange(9) * 2, (2, 2), replace=False))
    print(rng.choice(5, 4, False, p), rng.choice(50, 50, False), rng.choice(9, replace=False))
    digest(rng.choice(20000, 500, replace=False))
    items, grid = [1, 2, 3, 4, 5], np.arange(12).reshape(4, 3)
    rng.shuffle(items)
    rng.shuffle(grid)
    rng.shuffle(grid[:, 1])
    print(items, grid, rng.permutation(7), rng.permutation(grid), rng.permutation([0.5, 1.5, 2.5]))


# %% seeds
for seed in [0, 42, 2**32, 2**63 - 1]:
    print(np.random.default_rng(seed).random())
print(np.random.default_rng([1, 2**40, 3, 4, 5]).random(), np.random.default_rng((1, 2)).random())
print(np.random.default_rng(np.arange(3)).random(), np.random.default_rng(np.uint8(3)).random())
print(np.random.default_rng().random() != np.random.default_rng().random())
print(np.random.Generator(np.random.PCG64(1)).random(2))
print(np.random.Generator(np.random.MT19937(1)).normal(size=3).round(9))
# %% spawning
sequence = np.random.SeedSequence(12)
print(sequence.entropy, sequence.generate_state(3), sequence.generate_state(2, np.uint64))
print([np.random.default_rng(child).random() for child in sequence.spawn(2) + sequence.spawn(1)])
print([child.spawn(1)[0].random() for child in np.random.default_rng(3).spawn(2)])
# %% older seeds and names
np.random.seed(3)
print(np.random.rand(), np.random.rand(2, 2), np.random.randn(3).round(9), np.random.sample(1))
state = np.random.get_state()
print(round(np.random.randn(), 9), np.random.random_sample(), np.random.randint(5))
np.random.set_state(state)
print(round(np.random.randn(), 9), np.random.ranf())
for seed in ([1, 2, 3], [5], np.array([5]), 2**32 - 1):
    print(np.random.RandomState(seed).rand())
# %% integers
rng = np.random.default_rng(1)
integers(rng.integers)
print(rng.integers(1, 6, 9, endpoint=True), rng.integers(255, size=3, dtype="uint8", endpoint=True))
# %% older integers
integers(np.random.RandomState(1).randint)
# %% continuous
continuous(np.random.default_rng(2))
# %% older continuous
continuous(np.random.RandomState(2))
# %% neighbours
neighbours(np.random.default_rng(3))
# %% older neighbours
neighbours(np.random.RandomState(3))
# %% discrete
discrete(np.random.default_rng(4))
# %% older discrete
discrete(np.random.RandomState(4))
# %% samples
rng = np.random.default_rng(5)
samples(rng)
grid = np.arange(12).reshape(3, 4)
print(rng.choice(grid), rng.choice(grid, 2, axis=1), rng.choice(9, 4, False, shuffle=False))
rng.shuffle(grid, axis=1)
print(grid, rng.permutation(grid, axis=-1), rng.permuted(grid, axis=0))
# %% older samples
samples(np.random.RandomState(5))
# %% float32 and out
rng = np.random.default_rng(6)
print(rng.random(3, np.float32), rng.random(dtype=np.float32), rng.random(), rng.random(2, "float32"))
print(rng.standard_normal(30001, np.float32)[-3:], rng.standard_exponential(30001, np.float32)[-3:])
out = np.zeros((2, 2))
rng.random(out=out)
rng.standard_normal(out=out[1])
print(out.round(9))
print(rng.multivariate_normal([1, 2], [[2, 1], [1, 3]], 2, method="cholesky").round(9))
# %% older normals in bulk leave the generator where single ones do
np.random.seed(5)
for size in (1, 16, 17, 0, 5001, 40):
    z = np.random.randn(size)
    print(z[-2:].round(9), round(z @ np.arange(size), 6), np.random.get_state()[2:4])
# %% a negative seed
np.random.default_rng(-1)
# %% too large an older seed
np.random.seed(2**32)
# %% an empty range
np.random.default_rng(1).integers(5, 5)
# %% a bound beyond the type
np.random.default_rng(1).integers(0, 257, 3, np.uint8)
# %% a negative scale
np.random.default_rng(1).normal(0, [1, -1])
# %% a size that does not fit the parameters
np.random.default_rng(1).normal(np.zeros((2, 3)), size=3)
# %% a negative size
np.random.default_rng(1).random((-1, -1))
# %% probabilities that do not sum to 1
np.random.choice(2, p=[0.5, 0.6])
# %% too large a sample
np.random.default_rng(1).choice(3, 4, replace=False)
# %% factors with LAPACK's signs
np.random.multivariate_normal([0, 0], np.eye(2))  # xvm: refused
