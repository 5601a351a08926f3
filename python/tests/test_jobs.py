"""`submit`, `map`, `load`, checkpoints and the cluster."""

import itertools
import json
import os
import signal
import subprocess
import sys
from concurrent import futures

import numpy as np
import pytest

import xvm

LONG_CALL = """
    import os, sys, numpy as np, xvm

    @xvm.jit
    def walk(a, steps):
        mark = np.random.default_rng().integers(2**62)
        for step in range(steps):
            a += np.random.rand()
            if step == 5:
                xvm.checkpoint()
                print(mark)
        return mark

    a = np.zeros(3)
    with xvm.options(checkpoint="job"):
        for steps in map(int, sys.argv[1:]):
            print(walk(a, steps), a[0])
"""


@xvm.jit
def inverse(x, scale=1):
    print("row", x)
    return scale / x


@xvm.jit
def spin():
    while True:
        pass


def test_a_job_is_a_future_that_can_be_cancelled_while_it_runs():
    endless, short, failing = spin.submit(), inverse.submit(4), inverse.submit(0)
    assert short.result() == 0.25 and isinstance(failing.exception(), ZeroDivisionError)
    assert endless.running() and endless.cancel()
    assert futures.wait([endless], timeout=60).done == {endless}


def test_map_keeps_the_good_rows_and_their_order(capsys):
    rows = inverse.map([1, 0, 4], scale=2)
    assert (len(rows), rows[0], rows[-1], list(rows.errors)) == (3, 2, 0.5, [1])
    with pytest.raises(ZeroDivisionError):
        list(rows)
    assert capsys.readouterr().out == "row 1\nrow 0\nrow 4\n"
    with pytest.raises(ValueError, match="one length"):
        inverse.map([1, 2], [1])


def test_rows_that_share_what_they_change_act_as_a_plain_loop():
    def draw(rng, a, k):
        a[0] += k
        return rng.random() + a[0]

    rng, a = np.random.default_rng(1), np.zeros(1)
    found = xvm.jit(draw).map(itertools.repeat(np.random.default_rng(1)), itertools.repeat(np.zeros(1)), range(12))
    assert list(found) == [draw(rng, a, k) for k in range(12)]


def test_load(script):
    script.write(
        "import xvm\ndef main(a: xvm.Matrix[int], k=1.0):\n    'Scales.'\n    return {'scaled': k * a, 'n': a.size}"
    )
    program = xvm.load(script.folder / "script.py")
    found = program(a=[[1, 2], [3, 4]], k=0.5)
    assert (found["scaled"].tolist(), found["n"], program.__doc__) == ([[0.5, 1], [1.5, 2]], 4, "Scales.")
    with pytest.raises(ValueError, match="`a`"):
        program(k=2)
    script.write(
        '<XMLVM><START/><INPUT name="n" type="int" to="r1"/><OUTPUT name="m" from="r1"/><QUIT/></XMLVM>', "same.xml"
    )
    assert list(xvm.load(script.folder / "same.xml").map(n=[3, 4])) == [{"m": 3}, {"m": 4}]


def state_of(folder):
    report = subprocess.run(command("inspect", folder, "--json"), capture_output=True, check=True)
    return json.loads(report.stdout)


def command(*arguments):
    return [sys.executable, "-c", "import sys, xvm._commands as c; sys.exit(c.xvm())", *map(str, arguments)]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_script_that_is_stopped_goes_on_inside_its_call(script, stop):
    script.write(LONG_CALL)

    def first_lines():
        with script.start(10, 10**15) as process:
            lines = [process.stdout.readline() for _ in range(3)]
            # The line may come before the checkpoint is on the disk.
            while any(state_of(it)["checkpoint"] < 1 for it in script.folder.glob("job/walk-*")):
                pass
            process.send_signal(stop)
        return lines

    first = first_lines()
    script.write("\n\n" + LONG_CALL + "\n    print('an edit elsewhere')")
    assert first_lines() == first and first[0] != first[2]
    assert len(list(script.folder.glob("job/walk-*"))) == 2


def test_other_code_or_arguments_start_anew(script):
    script.write(LONG_CALL)
    first = script.run(10)
    assert script.run(10) == first
    assert script.run(11).split()[0] != first.split()[0]
    for old, new in [
        ("zeros(3)", "ones(3)"),
        ("step == 5", "step == 6"),
        ("a = np.zeros", "np.random.seed(1); a = np.zeros"),
    ]:
        script.write(LONG_CALL.replace(old, new))
        assert script.run(10).split()[0] != first.split()[0]


def test_equal_calls_that_draw_unseeded_numbers_stay_apart(tmp_path):
    draw = xvm.jit(lambda: np.random.default_rng().random())
    with xvm.options(checkpoint=tmp_path):
        assert draw() != draw()


@pytest.fixture
def cluster():
    if "XVM_TEST_CLUSTER" not in os.environ:
        pytest.skip("`cargo test` starts the cluster")
    with xvm.options(cluster=os.environ["XVM_TEST_CLUSTER"]):
        yield


def test_calls_on_a_cluster(cluster, capsys):
    def fill(a, log):
        for i in xvm.prange(len(a)):
            a[i] = i * i
        log.append(len(a))
        return a[1:], a.sum()

    a, log = np.zeros(4, int), [0]
    with xvm.options(requires="Memory >= 1", rank="Memory"):
        job = xvm.jit(fill).submit(a, log)
    view, total = job.result()
    assert (a.tolist(), log, total, view.base is a) == ([0, 1, 4, 9], [0, 4], 14, True)
    assert xvm.attach(job.id).result()[0].tolist() == [1, 4, 9]
    assert list(inverse.map([1, 2])) == [1, 0.5] and capsys.readouterr().out == "row 1\nrow 2\n"
    with pytest.raises(ZeroDivisionError):
        inverse(0)


def test_cancelling_ends_the_job_on_the_cluster(cluster):
    job = spin.submit()
    assert job.cancel()
    with pytest.raises(futures.CancelledError):
        xvm.attach(job.id).result()


def test_a_checkpoint_folder_remembers_a_clusters_job(cluster, tmp_path):
    with xvm.options(checkpoint=tmp_path):
        first = inverse.submit(8)
        assert first.result() == 0.125
        assert inverse.submit(8).id == first.id != inverse.submit(2).id


def test_only_the_functions_that_a_call_reaches_leave_the_process():
    (unit,) = inverse._prepare((1,), {}).host.units
    assert unit.source.text.strip() == 'def inverse(x, scale=1):\n    print("row", x)\n    return scale / x'
