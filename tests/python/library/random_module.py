import random

# %% integers and floats
for seed in [0, 1, -7, 2**40 + 3]:
    random.seed(seed)
    print(random.random(), random.uniform(-1, 3), random.randint(1, 6), random.randrange(10**15))
    print(random.randrange(5, 50, 7), random.randrange(9, -9, -4), random.randrange(1))
    print([random.getrandbits(k) for k in [0, 1, 31, 32, 33, 63]], random.randrange(2**62 - 1))
print(sum(random.randrange(1000) for _ in range(5000)))
# %% sequences
r = random.Random(5)
items = list(range(12))
r.shuffle(items)
print(items, r.choice(items), r.choice((0.5, 1.5)), r.choice(range(3, 30, 3)))
print(r.choices(items, k=4), r.choices([1, 2, 3], [0.2, 0.5, 0.3], k=6))
print(r.choices((1, 2), cum_weights=[1, 9], k=5), r.sample([1, 2], 4, counts=[3, 2]))
for n, k in [(10, 10), (21, 5), (22, 5), (85, 6), (86, 6), (1000, 22), (3, 0)]:
    print(r.sample(range(n), k))
# %% distributions
r = random.Random(11)


def check(draw):
    print(round(sum(draw() for _ in range(501)), 7), r.random())


check(lambda: r.gauss(1, 2))
check(lambda: r.normalvariate(1, 2))
check(lambda: r.lognormvariate(0, 0.5))
check(lambda: r.expovariate(3))
check(lambda: r.triangular(0, 4, 1) + r.triangular())
check(lambda: r.paretovariate(3) + r.weibullvariate(2, 1.5))
check(lambda: r.vonmisesvariate(1, 2) + r.vonmisesvariate(1, 0))
for alpha in [0.3, 1.0, 4.5]:
    check(lambda: r.gammavariate(alpha, 2) + r.betavariate(alpha, 2))
# %% no seed
print(0 <= random.random() < 1, random.Random().random() != random.Random().random())
# %% an empty range
print(random.randint(3, 2))
# %% an empty sequence
print(random.choice(range(0)))
# %% too large a sample
print(random.sample([1, 2], 3))
# %% too many bits
print(random.getrandbits(100))  # xvm: raises OverflowError
