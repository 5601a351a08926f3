"""`fork`, and the segments through which running tasks exchange values."""

from typing import Any

from xvmlib.builtins.operators import as_index
from xvmlib.machine import (
    entropy,
    global_generators,
    join,
    put_value,
    read_only,
    record,
    routine,
    spawn,
    take_value,
    unsplit,
)
from xvmlib.xvm.transfer import check_apart, pack, unpack


@record
class Task:
    place: Any
    blank: Any
    # Empty until the task is joined.
    results: list[Any]

    def result(self) -> Any:
        if len(self.results) == 0:
            self.results.append(unpack(join(self.place, self.blank)))
        return self.results[0]


@routine
def _forked(call: Any) -> Any:
    function, arguments, keywords = read_only(call)
    for generator in global_generators():
        generator.__enter_iteration__(generator.__enter_loop__(), entropy())
    result = function(*arguments, **keywords)
    check_apart(result)
    return pack(result)


def fork(function: Any, /, *arguments: Any, node: Any = None, requires: Any = None, rank: Any = None, **keywords: Any) -> Task:
    # The generators must have their state before the task is copied.
    global_generators()
    place, blank = spawn(_forked, (node, requires, rank), True, (function, arguments, keywords))
    return Task(place, blank, list())


@unsplit
def put(key: Any, value: Any, *at: Any, takes: Any = 1) -> None:
    times = 0 if takes == "all" else as_index(takes)
    if takes != "all" and times < 1:
        raise ValueError("`takes` must be at least 1")
    check_apart(value)
    put_value(key, pack(value, times), times, *tuple(as_index(part) for part in at))


def take(key: Any, *at: Any) -> Any:
    return unpack(take_value(key, *tuple(as_index(part) for part in at)))
