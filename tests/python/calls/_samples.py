"""The arguments of the calls, and how a result is printed. Both CPython and xvm run this module."""

import numpy as np

PLAIN, GAPS, SPECIAL, EXTREME = 0, 1, 2, 3


def unusual_floats(content, dtype):
    if content == SPECIAL:
        return np.array([np.inf, -0.0, 1.0, np.nan, 0.0, -np.inf, -1.0, 0.5, -2.5, 2.0, -0.0])
    limits = np.finfo(dtype)
    most, tiny = float(limits.max), float(limits.tiny)
    return np.array([most, tiny, -3e9, 710.5, -most, tiny / 8, 1e-9, -1e22, 1 - 2**-20, -90.0, 0.1])


def unusual_ints(dtype):
    least = np.array([np.iinfo(dtype).min], dtype)
    small = np.array([1, 0, -1, 2, 63, 7, 64]).astype(dtype)
    return np.concatenate((~least, small[:3], least, small[3:], least + 1, ~least - 1))


def plain(count, seed):
    """Whole numbers from -9 to 13, which repeat, and make no small matrix singular."""
    k = np.arange(count) + 5 * seed
    return (k * k * k * 7 + k * k * 3 + k * 11 + 14) % 101 % 23 - 9


def reals(count, content, seed, dtype):
    if content >= SPECIAL:
        return unusual_floats(content, dtype)[(np.arange(count) * (seed + 1) + seed) % 11]
    values = plain(count, seed) * 0.3
    if content == GAPS:
        values[seed % 2 + 1 :: 5] = np.nan
    return values


def numbers(count, content, seed, dtype):
    kind = np.dtype(dtype).kind
    if kind == "b":
        return plain(count, seed + content) > 1
    if kind == "f":
        return reals(count, content, seed, dtype).astype(dtype)
    if kind == "c":
        values = reals(count, content, seed, dtype).astype(dtype)
        values.imag[:] = reals(count, PLAIN if content == GAPS else content, seed + 2, dtype)
        return values
    if content >= SPECIAL:
        return unusual_ints(dtype)[(np.arange(count) * (seed + 1) + seed + content - SPECIAL) % 11]
    values = plain(count, seed + content)
    return (values + 9 if kind == "u" or content == GAPS else values).astype(dtype)


def vector(lengths, content, is_view, seed, dtype):
    if is_view:
        return numbers(2 * lengths[0], content, seed, dtype)[::-2]
    return numbers(lengths[0], content, seed, dtype)


def matrix(lengths, content, is_view, seed, dtype):
    rows, columns = lengths[:2]
    # A square view has no gaps, so it is contiguous in Fortran's order.
    values = vector((rows * columns,), content, is_view and rows != columns, seed, dtype)
    return values.reshape(columns, rows).T if is_view else values.reshape(rows, columns)


def cube(lengths, content, is_view, seed, dtype):
    i, j, k = lengths
    values = vector((i * j * k,), content, is_view, seed, dtype)
    return values.reshape(j, k, i).transpose(2, 0, 1) if is_view else values.reshape(i, j, k)


def scalar(lengths, content, is_view, seed, dtype):
    return vector(lengths, content, is_view, seed, dtype)[-1]


def point(lengths, content, is_view, seed, dtype):
    return vector(lengths, content, is_view, seed, dtype)[-1, ...]


def number(lengths, content, is_view, seed, dtype):
    return scalar(lengths, content, is_view, seed, dtype).item()


def items(lengths, content, is_view, seed, dtype):
    return vector(lengths, content, is_view, seed, dtype).tolist()


def nested(lengths, content, is_view, seed, dtype):
    return matrix(lengths, content, is_view, seed, dtype).tolist()


def show_elements(name, x):
    flat = np.ravel(x)
    if flat.dtype.kind == "c":
        print(name, np.shape(x), ":", flat.real.tolist() + flat.imag.tolist())
    elif flat.dtype.kind == "f":
        print(name, np.shape(x), ":", flat.tolist())
    else:
        print(name, np.shape(x), ":", flat.astype(np.int64).tolist())


def show(x):
    """A line for each array or number, with its type, its shape and its elements."""
    if isinstance(x, (tuple, list)):
        print("tuple" if isinstance(x, tuple) else "list", len(x))
        for item in x:
            show(item)
    elif isinstance(x, (np.ndarray, np.generic)):
        print("an array" if isinstance(x, np.ndarray) else "a scalar")
        show_elements(x.dtype, x)
    elif isinstance(x, (float, complex)):
        show_elements("Python", x)
    else:
        print(x)


def report(result, a):
    """Also its layout, whether it is a view of the first argument, and what that holds now."""
    show(result)
    if isinstance(result, np.ndarray) and result.ndim > 1:
        print("C order" if np.may_share_memory(result, result.ravel()) else "another order")
    if isinstance(a, np.ndarray):
        if isinstance(result, np.ndarray):
            print("view" if np.may_share_memory(result, a) else "copy")
        show(a)
