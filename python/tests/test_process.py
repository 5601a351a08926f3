"""Threads, signals, other processes, and what a call prints."""

import pickle
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import xvm


@xvm.jit
def roots(n):
    total = 0.0
    for i in xvm.prange(n):
        total += np.sqrt(i)
    return total


def test_each_engine_and_thread_count_gives_the_same_bytes():
    def under(engine, threads):
        with xvm.options(engine=engine, threads=threads):
            return roots(300_000)

    settings = [(engine, threads) for engine in ("auto", "interp", "jit", "reference") for threads in (1, 2)]
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(under, *zip(*settings))) == {roots(300_000)}


def test_lines_go_to_pythons_stream(capsys):
    xvm.jit(lambda a: print(f"größe {a.size}", a))(np.ones(2))
    assert capsys.readouterr().out == "größe 2 [1. 1.]\n"


def test_a_call_lets_other_threads_run_and_its_array_cannot_be_resized(monkeypatch):
    def wait(flag):
        print("started")
        while flag[0] == 0:
            # Nothing is kept in a register across this.
            xvm.progress(0, 1)

    flag, started = np.zeros(1), threading.Event()
    monkeypatch.setattr(
        "sys.stdout", type("Stream", (), {"write": lambda *_: started.set(), "flush": lambda _: None})()
    )
    with ThreadPoolExecutor() as pool:
        call = pool.submit(xvm.jit(wait), flag)
        try:
            assert started.wait(60)
            with pytest.raises(ValueError, match="resize"):
                flag.resize(10**6, refcheck=False)
        finally:
            flag[0] = 1
        call.result()


@pytest.mark.parametrize("loop", ["range", "xvm.prange"])
def test_ctrl_c(script, loop):
    script.write(f"""
        import xvm

        @xvm.jit
        def spin(n):
            print("started")
            for i in {loop}(n):
                while i >= 0:
                    pass

        try:
            spin(8)
        except KeyboardInterrupt:
            print("stopped", spin(0))
    """)
    with script.start() as process:
        assert process.stdout.readline() == "started\n"
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[0] == "started\nstopped None\n"


def test_a_function_of_a_module_is_pickled_by_name():
    assert pickle.loads(pickle.dumps(roots)) is roots


def test_multiprocessing_joblib_and_fork(script):
    script.write("""
        import multiprocessing, os, joblib, xvm

        def square(i):
            return i * i

        @xvm.jit
        def total(n):
            result = 0
            for i in xvm.prange(n):
                result += square(i % 1000)
            return result

        if __name__ == "__main__":
            sizes = [10, 3_000_000]
            expected = [total(n) for n in sizes]
            for method in ("fork", "spawn"):
                with multiprocessing.get_context(method).Pool(2) as pool:
                    print(pool.map(total, sizes) == expected, pool.map(xvm.jit(square), [3]))
            print(joblib.Parallel(2)(joblib.delayed(total)(n) for n in sizes) == expected)
            if os.fork() == 0:
                os._exit(total(sizes[1]) != expected[1])
            print(os.wait()[1])
    """)
    assert script.run() == "True [9]\nTrue [9]\nTrue\n0\n"


def test_importing_leaves_numpy_alone_and_the_names_work_with_no_compiler(script):
    script.write("""
        import sys, xvm

        def add(k):
            return k + xvm.take("x")

        def main(a: xvm.Matrix[int] = None):
            tasks = [xvm.fork(add, k) for k in xvm.prange(2, rank="Memory")]
            xvm.put("x", 10, takes=2)
            print([task.result() for task in tasks])

        main()
        print("numpy" in sys.modules)
        xvm.jit(main)()
    """)
    assert script.run() == "[10, 11]\nFalse\n[10, 11]\n"


def test_explain_tells_of_each_loop_and_changes_nothing():
    def loops(a, b):
        for i in xvm.prange(len(a)):
            a[i] = 2 * b[i]
        for i in xvm.prange(len(a)):
            if a[i] < 0:
                break
        for i in range(1, len(a)):
            a[i] = np.sqrt(a[i - 1])

    def said(text, offset):
        return [
            it.partition(": ")[2]
            for it in text.splitlines()
            if it.startswith(f"{__file__}:{loops.__code__.co_firstlineno + offset}:")
        ]

    a = np.ones(400_000)
    text = xvm.jit(loops).explain(a, a.copy())
    assert said(text, 1)[0] == "in parallel" and said(text, 1)[1].startswith("in batches")
    assert said(text, 3)[0] == "not in parallel: it has a `break` or a `return`"
    assert said(text, 6)[0].startswith("not in batches: ")
    assert "overlap" in said(xvm.jit(loops).explain(a[1:], a[:-1]), 1)[0]
    assert (a == 1).all()


def test_a_prange_that_calls_several_functions_of_np_random_is_parallel():
    def draws(n):
        sums = np.empty(n)
        for k in xvm.prange(n):
            np.random.seed(k)
            sums[k] = np.random.normal() + np.random.random()
        return sums

    text = xvm.jit(draws).explain(40)
    assert text.splitlines()[0].endswith(": in parallel") and "<call>" not in text
    np.testing.assert_allclose(xvm.jit(draws)(40), draws(40))


def test_the_manuals_examples_print_what_their_comments_say(script):
    manual = (Path(__file__).parents[2] / "docs/package.md").read_text()
    code = "".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    script.write(code)
    assert script.run().splitlines() == re.findall(r"^print.*# (.*)", code, re.MULTILINE)
