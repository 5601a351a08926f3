import numpy as np


def both(a):
    print(a)
    print(repr(a))


# %% floats
for a in [
    np.array([0.0, -0.0, 1.5, 100.25]),
    np.array([1 / 3, 2 / 3, 0.999999999]),
    np.array([1e-5, 1.0]),
    np.array([1e-4, 0.1]),
    np.array([1.0, 1000.5]),
    np.array([99999999.0, 5e7]),
    np.array([1e8, -1.2345678912e9]),
    np.array([9.9999999999e99, 1.5e-7]),
    np.array([5e-324, 1.7976931348623157e308, 0.0]),
    np.array([np.nan, 1.0]),
    np.array([np.nan, np.inf]),
    np.array([-np.inf, 1e-9, -np.nan]),
    np.arange(40) / 8,
    np.arange(2000) / 7,
]:
    both(a)

# %% float32
for a in [
    np.array([0.1, 123.456]),
    np.array([1e-5, 1.2345678]),
    np.array([1e-4, 1e-3]),
    np.array([999999.0, 1000.1]),
    np.array([1e6, 2e6]),
    np.arange(12) / 7,
]:
    both(a.astype(np.float32))

# %% complex
for a in [
    np.array([1 + 2j, -0.5 - 0.25j]),
    np.array([1e-9 + 1j, complex(np.nan, np.inf), complex(1, np.nan)]),
    np.arange(12) * (0.5 + 0.125j),
]:
    both(a)
    both(a.astype(np.complex64))

# %% ints and bools
both(np.array([-9223372036854775807 - 1, 5]))
both(np.array([-1, 5]).astype(np.uint64))
both(np.array([[True, False]]))
for n in range(14, 19):
    both(np.arange(n, dtype=np.int8))
both(np.arange(100) - 50)

# %% axes
both(np.arange(60).reshape(2, 30) / 4)
both(np.arange(12).reshape(2, 3, 2).T)
both(np.arange(4).reshape(1, 2, 1, 1, 2, 1))
both(np.arange(1100).reshape(100, 11) / 4)
both(np.arange(1400, dtype=np.int32).reshape(7, 2, 100))
print([np.eye(2), np.eye(1)], (np.arange(2), 1), f"{np.arange(3) / 2}")

# %% empty
both(np.zeros(0))
both(np.zeros((2, 0), int))

# %% options
x = np.array([1e-7, 0.125, 2 / 3, 1234.5])
for precision in (0, 2, 12, 17):
    np.set_printoptions(precision=precision, suppress=False)
    both(x)
    np.set_printoptions(suppress=True)
    both(x)
np.set_printoptions(precision=3, linewidth=20, threshold=5, edgeitems=2)
both(np.arange(50).reshape(5, 10) / 3)
np.set_printoptions(threshold=np.inf, linewidth=200)
both(np.arange(1001) % 2)

# %% a formatter
np.set_printoptions(formatter={"float": lambda x: f"{x:.2f}"})  # xvm: refused

# %% scalars
for x in [0.0, -0.0, 0.1, 1e-4, 1.5e-7, 999999.0, 1e6, 1e16, 1 / 3, np.nan, -np.inf]:
    both(np.float32(x))
    both(np.float64(x))
    for z in [complex(x, 2.0), complex(0.0, x), complex(1.5, x)]:
        both(np.complex64(z))
        both(np.complex128(z))
