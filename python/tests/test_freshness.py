"""A call sees the present values of all that it uses."""

import sys

import numpy as np
import pytest

import xvm

SIZE = 3
rate = 0.5
TABLE = np.arange(3.0)
calls = 0


def helper(x):
    return x + 1


@xvm.jit
def use_all(x, extra=1):
    return helper(x) * SIZE * rate + TABLE[1] + abs(extra)


def test_globals_helpers_defaults_and_built_in_names(monkeypatch):
    module = sys.modules[__name__]
    changes = [
        (module, "SIZE", 4), (module, "rate", 2), (module, "rate", -0.0), (module, "TABLE", [5, 6]), (module, "rate", 1.5),
        (helper, "__code__", (lambda x: x * 9).__code__), (module, "helper", lambda x: -x), (module, "abs", lambda x: 100),
        (use_all.py_func, "__defaults__", (7,)),
    ]  # fmt: skip
    assert use_all(2.0) == use_all.py_func(2.0)
    for change in changes:
        monkeypatch.setattr(*change, raising=False)
        assert use_all(2.0) == use_all.py_func(2.0)


def test_a_change_inside_a_global():
    before = use_all(2.0)
    TABLE[1] += 10
    assert use_all(2.0) == before + 10


def test_closures_and_assignments():
    step, total = 1, 0

    @xvm.jit
    def count():
        global calls
        nonlocal total
        calls += 1
        total += step

    count()
    step = 0.5
    count()
    assert (calls, total) == (2, 1.5)


def test_recursion():
    @xvm.jit
    def fibonacci(n):
        return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

    assert fibonacci(20) == 6765


def test_modules_of_the_users(script):
    script.write("GAIN = 2\ndef scale(x): return GAIN * x\ndef plot(): import matplotlib", "tools.py")
    script.write("def three(): return 3", "late.py")
    script.write("""
        import importlib, pathlib, tools, xvm

        @xvm.jit
        def f(x):
            from late import three
            return tools.scale(x) + three()

        print(f(1))
        tools.GAIN = 10
        print(f(1))
        pathlib.Path("tools.py").write_text("def scale(x):\\n    return -x")
        print(f(1))
        importlib.reload(tools)
        print(f(1))
    """)
    assert script.run().split() == ["5", "13", "13", "2"]


def test_a_file_that_is_edited_is_never_mistaken_for_the_code_that_runs(script):
    script.write("def g(x): return x + 1", "tools.py")
    script.write("""
        import pathlib, tools, xvm

        @xvm.jit
        def f(x):
            return x * 3

        for file in map(pathlib.Path, (__file__, "tools.py")):
            file.write_text(file.read_text().replace("x * 3", "x * 30").replace("x + 1", "x - 1"))
        print(f(1))
        try:
            xvm.jit(tools.g)(1)
        except xvm.CompileError as error:
            print("import it again" in str(error))
    """)
    assert script.run().split() == ["3", "True"]


def test_a_function_with_no_source_is_refused():
    with pytest.raises(xvm.CompileError, match="source cannot be found"):
        xvm.jit(eval("lambda: 1"))()
