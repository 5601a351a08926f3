import copy
import signal
import subprocess
import sys
import textwrap

import numpy as np
import pytest

import xvm

# A shell starts a job in the background with SIGINT ignored, which scripts would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


def assert_alike(found, expected):
    assert type(found) is type(expected)
    if isinstance(expected, np.ndarray):
        np.testing.assert_array_equal(found, expected, strict=True)
    elif isinstance(expected, dict):
        assert_alike(list(found.items()), list(expected.items()))
    elif isinstance(expected, (list, tuple)):
        assert len(found) == len(expected)
        for pair in zip(found, expected):
            assert_alike(*pair)
    elif hasattr(expected, "__dict__") and not callable(expected):
        assert_alike(dict(sorted(vars(found).items())), dict(sorted(vars(expected).items())))
    else:
        assert repr(found) == repr(expected)


@pytest.fixture(params=["direct", "submitted"])
def same(request):
    """Checks that a function gives, and does to its arguments, what it does under CPython."""

    def check(function, *arguments, **keywords):
        own, own_keywords = copy.deepcopy((arguments, keywords))
        expected, compiled = function(*own, **own_keywords), xvm.jit(function)
        if request.param == "direct":
            found = compiled(*arguments, **keywords)
        else:
            found = compiled.submit(*arguments, **keywords).result()
        assert_alike((found, arguments, keywords), (expected, own, own_keywords))
        return found

    return check


class Script:
    def __init__(self, folder):
        self.folder = folder

    def write(self, text, name="script.py"):
        (self.folder / name).write_text(textwrap.dedent(text))

    def start(self, *arguments):
        command = [sys.executable, "-B", "-u", "script.py", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.folder, text=True, **pipes)

    def run(self, *arguments):
        with self.start(*arguments) as process:
            printed, errors = process.communicate(timeout=300)
        assert process.returncode == 0, errors
        return printed


@pytest.fixture
def script(tmp_path):
    return Script(tmp_path)
