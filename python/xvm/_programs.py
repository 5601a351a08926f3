"""`load`: a whole program, with named inputs and outputs."""

import io
import os
from typing import Any

from xvm import _jobs, _rows
from xvm._native import Code, Work
from xvm._options import present


def _input(name: str, value: Any) -> str | bytes:
    """A number as on a command line, or an array as a `.npy` file."""
    import numpy as np

    array = np.asarray(value)
    if array.dtype.kind not in "biufc":
        raise TypeError(f"the input `{name}` must be a number or an array of numbers, not {value!r:.60}")
    if array.ndim == 0:
        return repr(array.item() + 0 if array.dtype.kind == "b" else array.item())
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


class _Host:
    """What a job's errors and checkpoints need to know of a program with its inputs."""

    exceptions: dict[str, type[BaseException]] = {}

    def __init__(self, code: Code, folder: str, inputs: dict[str, str | bytes]) -> None:
        self._code, self._folder, self._inputs = code, folder, inputs

    def frame_at(self, document: str, line: int) -> tuple[str, str]:
        return os.path.join(self._folder, document), self._code.name

    def identity(self) -> tuple[Any, ...]:
        return (self._code.to_bytes(), sorted(self._inputs.items()))

    def code(self, requires: str | None, rank: str | None) -> Code:
        if requires is not None or rank is not None:
            raise ValueError("`requires` and `rank` are for functions; a program places its own tasks")
        return self._code


class Program:
    """Calling it with its inputs by name runs it, and gives a dict of its outputs."""

    __module__ = "xvm"

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = os.path.abspath(path)
        # For the error that Python gives.
        os.stat(self._path)
        self._code = Code.load(self._path)
        self.__doc__ = self._code.description

    def _work(self, positional: tuple[Any, ...], inputs: dict[str, Any]) -> Work:
        given = {name: _input(name, value) for name, value in inputs.items()}
        return Work(self._code, _Host(self._code, os.path.dirname(self._path), given), given)

    def __call__(self, /, **inputs: Any) -> dict[str, Any]:
        return _jobs.run(self._work((), inputs), present())

    def submit(self, /, **inputs: Any) -> _jobs.Job[dict[str, Any]]:
        """Starts it, here or on the cluster, and does not wait."""
        return _jobs.start(self._work((), inputs), present())

    def map(self, /, **columns: Any) -> _rows.Rows[dict[str, Any]]:
        """Runs it once for each row, as `Function.map` does."""
        return _rows.run(self._work, (), columns)

    def __reduce__(self) -> tuple[Any, ...]:
        return Program, (self._path,)

    def __repr__(self) -> str:
        return f"xvm.load({self._path!r})"


def load(path: str | os.PathLike[str]) -> Program:
    """Compiles an XML-VM or Python file, or reads a `.xvb`."""
    return Program(path)
