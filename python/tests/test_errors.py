"""Errors are Python's exceptions, at the compiled lines."""

import time
import traceback

import numpy as np
import pytest

import xvm


class Diverged(ArithmeticError):
    pass


def last(items):
    return items[len(items)]


def spin():
    while True:
        pass


def endless(n):
    return endless(n + 1)


def diverge(n):
    raise Diverged(f"at step {n}")


def test_the_traceback_has_the_compiled_lines():
    def outer(items):
        return xvm.fork(last, items).result()

    with pytest.raises(IndexError, match="^list index out of range$") as raised:
        xvm.jit(outer)([1])
    frames = [(it.name, it.line) for it in traceback.extract_tb(raised.tb)]
    assert frames[-2:] == [("outer", "return xvm.fork(last, items).result()"), ("last", "return items[len(items)]")]


@pytest.mark.parametrize(
    "function", [diverge, lambda n: 1 / (n - n), lambda n: {1: 2}[n], lambda n: np.linalg.inv(np.zeros((n, n)))]
)
def test_an_exception_is_cpythons(function):
    with pytest.raises(Exception) as expected:
        function(3)
    with pytest.raises(expected.type) as found:
        xvm.jit(function)(3)
    assert (found.type, found.value.args) == (expected.type, expected.value.args)


def test_limits():
    with pytest.raises(OverflowError):
        xvm.jit(lambda n: n * n)(2**40)
    with pytest.raises(RecursionError):
        xvm.jit(endless)(0)
    with xvm.options(timeout=0.05), pytest.raises(TimeoutError):
        xvm.jit(spin)()
    with xvm.options(max_memory=10**7), pytest.raises(MemoryError):
        xvm.jit(lambda n: np.arange(n).cumsum())(10**7)


def test_a_refusal_shows_each_line_and_nothing_of_the_packages_own():
    def slips(x):
        time.sleep(1)
        return np.linspase(x)

    with pytest.raises(xvm.CompileError) as raised:
        xvm.jit(slips)(1)
    message = str(raised.value)
    assert "time.sleep(1)" in message and "did you mean `linspace`?" in message and "<call>" not in message


def test_wrong_arguments():
    with pytest.raises(TypeError, match="last") as raised:
        xvm.jit(last)()
    assert "<call>" not in str(raised.value)


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"thread": 1}, TypeError),
        ({"threads": 0}, ValueError),
        ({"engine": "fast"}, ValueError),
        ({"timeout": -1}, ValueError),
    ],
)
def test_a_wrong_option(settings, error):
    with pytest.raises(error, match=next(iter(settings))), xvm.options(**settings):
        pass
