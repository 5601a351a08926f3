"""Arrays go in and out with no copy, and behave as in NumPy."""

import gc

import numpy as np
import pandas as pd
import pytest

import xvm

TYPES = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 complex64 complex128".split()
VIEWS = [
    lambda a: a,
    lambda a: a.T,
    lambda a: a[::2, ::-1],
    lambda a: a[1:, 1:3],
    lambda a: a[:, 2],
    lambda a: a[:0],
    lambda a: a[1, 1, ...],
    lambda a: a.reshape(2, 1, 2, 1, 2, 3).swapaxes(0, 4),
]


def double(a):
    a += a
    return a * a, a.sum()


@pytest.mark.parametrize("dtype", TYPES)
def test_each_type(same, dtype):
    same(double, np.arange(6).reshape(2, 3).astype(dtype))


@pytest.mark.parametrize("view", VIEWS)
def test_each_layout_changes_only_its_own_elements(view):
    found, expected = np.arange(24.0).reshape(4, 6), np.arange(24.0).reshape(4, 6)
    for a, b in zip(xvm.jit(double)(view(found)), double(view(expected))):
        np.testing.assert_array_equal(a, b, strict=True)
    np.testing.assert_array_equal(found, expected)


def test_an_argument_comes_back_as_itself_and_a_view_as_a_view():
    a = np.arange(10.0)
    whole, part = xvm.jit(lambda a: (a, a[2::3]))(a)
    assert whole is a
    part[:] = -1
    assert a.tolist() == [0, 1, -1, 3, 4, -1, 6, 7, -1, 9]


def test_results_that_overlap_share_memory_and_outlive_the_function():
    def make(n):
        a = np.arange(n)
        return a, a[1:], a

    a, rest, again = xvm.jit(make)(5)
    gc.collect()
    rest[0] = 9
    assert a.tolist() == [0, 9, 2, 3, 4] and again is a


@pytest.mark.parametrize("submits", [False, True])
def test_overlapping_arguments(submits):
    def shift(to, source):
        for i in xvm.prange(len(to)):
            to[i] = source[i] + 1
        to += source

    found, expected = np.arange(50.0), np.arange(50.0)
    compiled = xvm.jit(shift)
    compiled.submit(found[1:], found[:-1]).result() if submits else compiled(found[1:], found[:-1])
    shift(expected[1:], expected[:-1])
    np.testing.assert_array_equal(found, expected)


def test_a_read_only_array_can_be_read_and_not_written():
    a = np.broadcast_to(np.arange(3.0), (2, 3))
    assert xvm.jit(lambda a: a.sum())(a) == 6
    assert not xvm.jit(lambda a: a[0])(a).flags.writeable
    with pytest.raises(ValueError, match="read-only"):
        xvm.jit(double)(a)
    assert a.sum() == 6


def test_arrays_with_odd_bytes_are_changed_in_place():
    records = np.zeros(4, [("flag", "u1"), ("x", "f8")])
    records["x"] = swapped = np.arange(4.0).astype(">f8")
    for a in (records["x"], swapped):
        assert xvm.jit(double)(a)[1] == 12
        assert a.tolist() == [0, 2, 4, 6]


def test_a_mapped_file_is_changed_in_place(tmp_path):
    mapped = np.memmap(tmp_path / "a", np.int32, "w+", shape=5)
    mapped[:] = 3
    xvm.jit(double)(mapped)
    mapped.flush()
    assert np.fromfile(tmp_path / "a", np.int32).tolist() == [6] * 5


def test_a_column_and_a_list_are_taken_as_numpy_takes_them():
    dot = xvm.jit(lambda a, b: np.dot(a, b) + np.mean(a))
    table = pd.DataFrame({"x": [1.0, 2.0, 3.0], "n": [4, 5, 6]})
    assert dot(table["x"], table["n"]) == dot([1.0, 2, 3], [4, 5, 6]) == 34
    assert xvm.jit(lambda rows: np.sum(rows))(table) == 21


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.zeros(2, np.float16), "float16"),
        (np.array(["a"]), "<U1"),
        (np.zeros((1,) * 7), "7 axes"),
        (np.ma.ones(2), "MaskedArray"),
    ],
)
def test_an_array_that_xvm_lacks_is_refused(array, cause):
    with pytest.raises(xvm.CompileError, match=cause):
        xvm.jit(lambda a: a + a)(array)


def test_writes_before_an_error_stay():
    def fill(a):
        for i in range(10):
            a[i] = 1

    a = np.zeros(3)
    with pytest.raises(IndexError):
        xvm.jit(fill)(a)
    assert a.tolist() == [1, 1, 1]


def test_no_array_is_copied_and_an_expression_makes_only_its_result():
    a = np.ones(4_000_000)
    with xvm.options(max_memory=a.nbytes * 5 // 4):
        found = xvm.jit(lambda a: np.sqrt(a * a + 3 * a) - a / 2)(a)
    assert (found == 1.5).all() and not found.flags.owndata
