"""Settings for the calls inside a `with`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Literal, TypedDict, get_type_hints

from xvm._native import Options

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Settings(TypedDict, total=False):
    engine: Literal["auto", "interp", "jit", "reference"] | None
    threads: int | None
    seed: int | None
    timeout: float | None
    max_memory: int | None
    checkpoint: str | os.PathLike[str] | None
    checkpoint_every: float | None
    cluster: str | os.PathLike[str] | None
    requires: str | None
    rank: str | None


_present = ContextVar("xvm.options", default=Options({}))  # noqa: B039
present = _present.get


@contextmanager
def options(**settings: "Unpack[Settings]") -> Iterator[None]:
    """Applies to the calls that this thread makes inside the `with`. `None` restores a default.

    engine: "auto", "interp", "jit" or "reference". Each gives the same bytes.
    threads: how many run a call's tasks. By default there is one for each core.
    seed: what a generator with no seed starts from. By default each call has a new one.
    timeout: the seconds after which a call raises `TimeoutError`.
    max_memory: the bytes past which a call raises `MemoryError`.
    checkpoint: a folder. When the script is run again, its calls go on from where they were.
    checkpoint_every: the seconds between checkpoints, by default 30.
    cluster: the file that `xvm hub` has written. Calls then run there.
    requires, rank: ClassAd expressions that choose among a cluster's nodes.
    """
    values = {**present().values, **settings}
    for name, value in values.items():
        if name not in Settings.__optional_keys__:
            raise TypeError(f"options() has no `{name}`; it has {', '.join(get_type_hints(Settings))}")
        if name in ("checkpoint", "cluster") and value is not None:
            # The script may change its folder later.
            values[name] = os.path.abspath(value)
    token = _present.set(Options(values))
    try:
        yield
    finally:
        _present.reset(token)
