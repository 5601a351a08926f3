"""`jit`, and the function that it gives."""

import functools
import io
import sys
import threading
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar, overload

from xvm import _sources
from xvm._native import Control, Dispatcher, Plan, Work
from xvm._options import present

if TYPE_CHECKING:
    from xvm._jobs import Job
    from xvm._rows import Rows

_P = ParamSpec("_P")
_R = TypeVar("_R")

# The seconds for which `explain` lets a call run.
EXPLAIN_TIME = 5.0


class _Text(str):
    def __repr__(self) -> str:
        return self


def _blank() -> "Function[Any, Any]":
    return Function.__new__(Function)


class Function(Dispatcher, Generic[_P, _R]):
    """A function that is compiled, with all that it calls, for the values of each call.

    `py_func` is the function as CPython runs it.
    """

    __module__ = "xvm"
    __name__: str
    __qualname__: str

    def __init__(self, function: Callable[_P, _R]) -> None:
        functools.update_wrapper(self, function)
        self.py_func = function
        if isinstance(function, FunctionType):
            # The file may be edited before the first call.
            _sources.remember(function)

    if TYPE_CHECKING:

        def __call__(self, *positional: _P.args, **keywords: _P.kwargs) -> _R: ...

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __repr__(self) -> str:
        return f"xvm.jit({self.py_func!r})"

    def submit(self, /, *positional: _P.args, **keywords: _P.kwargs) -> "Job[_R]":
        """Starts a call on copies of its arguments, here or on the cluster, and does not wait.

        What the call changes is changed when it ends.
        """
        from xvm._jobs import start

        return start(self._work(positional, keywords), present())

    def map(self, /, *columns: Any, **keyword_columns: Any) -> "Rows[_R]":
        """Calls the function once for each row, in parallel, with the results of a plain loop.

        Each argument is an iterable with an item for each row, or a number or a string for all rows.
        A row that fails costs only itself: its exception is raised when that row is asked for.
        """
        from xvm._rows import run

        return run(self._work, columns, keyword_columns)

    def explain(self, /, *positional: _P.args, **keywords: _P.kwargs) -> str:
        """Says which loops run in batches and in parallel, and why others do not.

        It runs the call on copies of its arguments, for at most five seconds, and changes nothing.
        """
        work, control = self._prepare(positional, keywords), Control(io.StringIO(), False)
        timer = threading.Timer(EXPLAIN_TIME, control.stop)
        timer.start()
        try:
            text, has_ended = work.explain(present(), control)
        finally:
            timer.cancel()
        return _Text(text if has_ended else f"{text}\nThis is of the call's first {EXPLAIN_TIME:g} seconds.")

    def _make_plan(self, positional: tuple[Any, ...], keywords: dict[str, Any] | None) -> Plan:
        from xvm._planning import make_plan

        return make_plan(self, positional, keywords or {})

    def _work(self, positional: tuple[Any, ...], keywords: dict[str, Any] | None) -> Work:
        from xvm._checkpoints import settle_global_seed

        work = self._prepare(positional, keywords)
        return self._prepare(positional, keywords) if settle_global_seed(work, present()) else work

    def _run_on_copies(self, positional: tuple[Any, ...], keywords: dict[str, Any] | None) -> Any:
        from xvm._jobs import run

        return run(self._work(positional, keywords), present())

    def __reduce__(self) -> str | tuple[Any, ...]:
        from xvm._planning import reached_sources

        function = self.py_func
        path = getattr(self, "__qualname__", "").split(".")
        owner: Any = functools.reduce(lambda it, name: getattr(it, name, None), path, sys.modules.get(self.__module__))
        if owner is self and self.__module__ != "__main__":
            return self.__qualname__
        if owner is self:
            function = self._twin
        return _blank, (), (function, reached_sources(self))

    def __setstate__(self, state: tuple[Callable[_P, _R], dict[Any, _sources.Source]]) -> None:
        function, sources = state
        _sources.adopt(sources)
        Function.__init__(self, function)

    @functools.cached_property
    def _twin(self) -> Any:
        """`py_func` under a name that leads to it. pickle sends that name, and cloudpickle the code."""
        own: Any = self.py_func
        twin = FunctionType(own.__code__, own.__globals__, own.__name__, own.__defaults__, own.__closure__)
        twin.__kwdefaults__, twin.__qualname__ = own.__kwdefaults__, f"{self.__qualname__}._twin"
        return twin


@overload
def jit(function: Callable[_P, _R], /, **numba_options: Any) -> Function[_P, _R]: ...
@overload
def jit(signature: Any = None, /, **numba_options: Any) -> Callable[[Callable[_P, _R]], Function[_P, _R]]: ...
def jit(function: Any = None, /, **numba_options: Any) -> Any:
    """Compiles a function when it is called, with the functions and classes that it uses.

    Numba's signatures and options are accepted, and change nothing.
    """
    if isinstance(function, Function):
        return function
    is_signature = type(function).__module__.startswith("numba.core.typing")
    return Function(function) if callable(function) and not is_signature else jit
