"""The part of the package that is written in Rust."""

import os
from typing import Any, TextIO

VERSION: str
ENTRY: str
"""The name of the module that reads a call's values and makes the call."""

_Parts = tuple[Any, ...]
_Unit = tuple[str, tuple[str, str] | None, list[tuple[str, str]]]

def after_fork() -> None: ...
def run_command(is_compiler: bool, arguments: list[str]) -> int: ...
def layout_of(array: Any) -> tuple[str, int] | None:
    """The name of an array's type and its layout, or `None` unless a job can use it where it lies."""

class Code:
    """A compiled program."""

    name: str
    description: str
    generators: list[str]
    """The modules whose own generator it uses."""
    takes_seed: bool
    """Whether its result may depend on the job's seed."""

    @staticmethod
    def compile(name: str, entry: str, units: list[_Unit], requires: str | None, rank: str | None) -> Code: ...
    @staticmethod
    def load(path: str | os.PathLike[str]) -> Code: ...
    def to_bytes(self) -> bytes: ...

class Options:
    values: dict[str, Any]
    is_direct: bool
    """Whether a call runs on this machine with no checkpoints."""

    def __init__(self, values: dict[str, Any]) -> None: ...

class Plan:
    """What some calls of a function read, what each value must look like, and their program."""

    def __init__(
        self, counts: tuple[int, int], steps: list[tuple[_Parts, _Parts]], tables: list[_Parts], code: Code, host: Any
    ) -> None: ...

class Dispatcher:
    """Follows the first plan that fits a call. A subclass has `_make_plan` and `_run_on_copies`."""

    def __call__(self, *positional: Any, **keywords: Any) -> Any: ...
    def _prepare(self, positional: _Parts, keywords: dict[str, Any] | None) -> Work: ...

class Cluster:
    def __init__(self, file: str | os.PathLike[str]) -> None: ...
    def cancel(self, id: str) -> bool: ...
    def mark_delivered(self, id: str) -> None: ...

class Control:
    """Where a run's lines go, by default to `sys.stdout`, and the means to end it from any thread."""

    def __init__(self, stream: TextIO | None, has_bar: bool) -> None: ...
    def stop(self) -> None: ...

class Work:
    """A job with copies of its inputs. It runs once, and changes nothing of Python's until `finish`."""

    code: Code
    host: Any
    digest: bytes

    def __init__(self, code: Code | None, host: Any, given: dict[str, str | bytes]) -> None: ...
    def run(self, options: Options, control: Control, folder: os.PathLike[str] | None, resumes: bool) -> None: ...
    def submit(self, cluster: Cluster, code: Code, options: Options) -> str: ...
    def wait(self, options: Options, control: Control, cluster: Cluster, id: str) -> None: ...
    def explain(self, options: Options, control: Control) -> tuple[str, bool]: ...
    def finish(self) -> Any: ...
